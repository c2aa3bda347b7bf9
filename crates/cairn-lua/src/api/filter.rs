//! The table that says what a query sees.

use super::arguments::{Argument, Reader};
use super::declare::{Call, Outcome, Refusal, decline};
use super::find;
use cairn_scene::{Entity, EntityFilter, Scene};
use cairn_sim::{Among, Platforms, QueryFilter};
use serde_json::Value as Json;

pub const FILTER_TYPE: &str = r#"{
	layers: (string | { string })?,
	member_of: (string | { string })?,
	group: number?,
	sensors: boolean?,
	among: ("all" | "static" | "moving")?,
	ignore: (string | { string })?,
	only: string?,
	only_shape: number?,
	platforms: ("solid" | "one_way" | "ignored")?,
	back_faces: boolean?,
	may_leave: boolean?,
}"#;

#[derive(Default)]
pub struct Filter {
    shapes: QueryFilter<'static>,
    only: Option<Entity>,
    only_shape: Option<u32>,
    ignore: Vec<Entity>,
}

impl Filter {
    pub fn get(&self) -> EntityFilter<'_> {
        EntityFilter { only: self.only, only_shape: self.only_shape, ..self.shapes.into() }.ignore_all(&self.ignore)
    }

    /// `None` if there is no such key, or it cannot have this value.
    fn set(&mut self, scene: &Scene, key: &str, value: &Json) -> Option<Outcome> {
        let whole = || value.as_u64().and_then(|number| u32::try_from(number).ok());
        match (key, value.as_str()) {
            ("layers", _) => return Some(layers(scene, &names(value)?).map(|bits| self.shapes.mask = bits)),
            ("member_of", _) => {
                return Some(layers(scene, &names(value)?).map(|bits| self.shapes.membership = Some(bits)));
            }
            ("group", _) => self.shapes.group = whole()?,
            ("sensors", _) => self.shapes.sensors = value.as_bool()?,
            ("among", Some("all")) => self.shapes.among = Among::All,
            ("among", Some("static")) => self.shapes.among = Among::Static,
            ("among", Some("moving")) => self.shapes.among = Among::Moving,
            ("ignore", _) => self.ignore = names(value)?.iter().filter_map(|id| find(scene, id)).collect(),
            ("only", Some(id)) => self.only = Some(find(scene, id).unwrap_or(Entity::DANGLING)),
            ("only_shape", _) => self.only_shape = Some(whole()?),
            ("platforms", Some("solid")) => self.shapes.platforms = Platforms::Solid,
            ("platforms", Some("one_way")) => self.shapes.platforms = Platforms::OneWay,
            ("platforms", Some("ignored")) => self.shapes.platforms = Platforms::Ignored,
            ("back_faces", _) => self.shapes.back_faces = value.as_bool()?,
            ("may_leave", _) => self.shapes.may_leave = value.as_bool()?,
            _ => return None,
        }
        Some(Ok(()))
    }

    /// `position` is that of the argument.
    pub fn from_json(scene: &Scene, json: &Json, position: usize) -> Outcome<Self> {
        let mut filter = Self::default();
        let is_wrong = || Refusal::Mistyped(position, "must be a table of options".into());
        let fields = if json.is_null() { None } else { Some(json.as_object().ok_or_else(is_wrong)?) };
        for (key, value) in fields.into_iter().flatten() {
            filter
                .set(scene, key, value)
                .ok_or_else(|| Refusal::Mistyped(position, format!("cannot have {key} = {value}")))??;
        }
        Ok(filter)
    }
}

fn names(value: &Json) -> Option<Vec<&str>> {
    match value {
        Json::Array(items) => items.iter().map(Json::as_str).collect(),
        Json::Object(fields) if fields.is_empty() => Some(Vec::new()),
        single => Some(vec![single.as_str()?]),
    }
}

/// A layer without a name goes by its number.
pub fn layer(scene: &Scene, name: &str) -> Option<u64> {
    scene.settings().layers.find(name).or_else(|| 1u64.checked_shl(name.parse().ok()?))
}

fn layers(scene: &Scene, names: &[&str]) -> Outcome<u64> {
    let bit = |name| layer(scene, name).ok_or_else(|| decline(format!("there is no layer {name:?}")));
    names.iter().try_fold(0, |bits, name| Ok(bits | bit(name)?))
}

/// In a signature its name ends in `?`.
impl Argument for Filter {
    const TYPE: &'static str = "Filter";

    fn read(call: Call, reader: &mut Reader) -> Outcome<Self> {
        let json = <Json as Argument>::read(call, reader)?;
        Self::from_json(&call.host.scene(), &json, reader.position)
    }
}
