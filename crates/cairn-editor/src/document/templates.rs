//! What the Add menu makes.

use cairn_scene::{Entity, Error, PhysicsSettings, Scene};
use glam::DVec3;
use serde_json::{Value, json};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Template {
    Box,
    Ball,
    Capsule,
    Ground,
    Platform,
    Sensor,
    Character,
    Water,
    Camera,
    EmptyBody,
    Empty,
}

impl Template {
    pub const ALL: [Self; 11] = [
        Self::Box,
        Self::Ball,
        Self::Capsule,
        Self::Ground,
        Self::Platform,
        Self::Sensor,
        Self::Character,
        Self::Water,
        Self::Camera,
        Self::EmptyBody,
        Self::Empty,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Box => "Box",
            Self::Ball => "Ball",
            Self::Capsule => "Capsule",
            Self::Ground => "Ground",
            Self::Platform => "Kinematic platform",
            Self::Sensor => "Sensor",
            Self::Character => "Character",
            Self::Water => "Water",
            Self::Camera => "Camera",
            Self::EmptyBody => "Empty body",
            Self::Empty => "Empty entity",
        }
    }

    pub fn spawn(self, scene: &mut Scene, dimensions: usize, position: DVec3) -> Result<Entity, Error> {
        let unit = f64::from(scene.settings().units_per_meter);
        let [body, collider, character] =
            ["Rigidbody", "Collider", "CharacterController"].map(|kind| format!("{kind}{dimensions}D"));
        let block =
            |half: [f64; 3]| json!({ "shape": "box", "half_extents": half.map(|half| half * unit)[..dimensions] });
        let mut components = match self {
            Self::Box => json!({ body: {}, collider: block([0.5; 3]) }),
            Self::Ball => {
                json!({ body: {}, collider: { "shape": if dimensions == 2 { "circle" } else { "sphere" }, "radius": 0.5 * unit } })
            }
            Self::Capsule => {
                json!({ body: {}, collider: { "shape": "capsule", "radius": 0.3 * unit, "half_height": 0.5 * unit } })
            }
            Self::Ground => json!({ collider: block([10.0, 0.5, 10.0]) }),
            Self::Platform => json!({ body: { "body_type": "kinematic" }, collider: block([1.5, 0.15, 1.5]) }),
            Self::Sensor => {
                let mut shape = block([1.0; 3]);
                shape["sensor"] = true.into();
                json!({ collider: shape })
            }
            Self::Character => json!({ character: {} }),
            Self::Water => {
                json!({ "Water": { "size": [20.0 * unit, 20.0 * unit], "wave_height": 0.2 * unit, "wave_length": 6.0 * unit } })
            }
            Self::Camera => {
                json!({ "Camera": { "projection": if dimensions == 2 { "orthographic" } else { "perspective" }, "height": 10.0 * unit } })
            }
            Self::EmptyBody => json!({ body: {} }),
            Self::Empty => json!({}),
        };
        components["Transform"] = json!({ "position": position.to_array()[..dimensions] });
        let stem = self.name().rsplit(' ').next().unwrap_or_default().to_lowercase();
        scene.spawn_value(&json!({ "id": free_id(scene, &stem), "components": components }))
    }
}

/// Adds an entity with a joint between two others.
pub fn join(scene: &mut Scene, kind: &str, ends: [Entity; 2]) -> Result<Entity, Error> {
    let has = |name: &&str| ends.iter().all(|&end| scene.component_names(end).iter().any(|own| own.ends_with(name)));
    let suffix = ["3D", "2D"].into_iter().find(has);
    let suffix =
        suffix.ok_or_else(|| Error::Refused("a joint needs two bodies or colliders of one dimension".into()))?;
    let [a, b] = ends.map(|end| scene.id(end).map_or(end.to_bits().get().into(), |id| Value::from(&*id)));
    let joint = json!({ format!("Joint{suffix}"): { "type": kind, "body_a": a, "body_b": b } });
    scene.spawn_value(&json!({ "id": free_id(scene, "joint"), "components": joint }))
}

/// `wanted`, or that with the next free number at its end.
pub fn free_id(scene: &Scene, wanted: &str) -> String {
    let stem = wanted.rsplit_once('_').filter(|(_, end)| end.parse::<u32>().is_ok()).map_or(wanted, |(stem, _)| stem);
    let mut ids = std::iter::once(wanted.into()).chain((2..).map(|number| format!("{stem}_{number}")));
    ids.find(|id: &String| scene.find(id).is_none()).expect("the numbers have no end")
}

/// A new scene: only the ground.
pub fn starter(dimensions: usize, settings: PhysicsSettings) -> Scene {
    let (mut scene, below) = (Scene::new(), settings.up_2d.extend(0.0) * (-0.5 * settings.units_per_meter));
    scene
        .set_settings(settings)
        .and_then(|()| Template::Ground.spawn(&mut scene, dimensions, below.as_dvec3() + 0.0))
        .and_then(|_| scene.sync())
        .expect("the template is sound");
    scene
}
