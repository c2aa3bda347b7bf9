//! Why two bodies do or do not collide.

use crate::math::Vector;
use crate::storage::{Collider, Kind, Traits};
use crate::tuning::{MARGIN, PARTING_GAP, TOUCH_GAP};
use crate::{BodyId, Dim, JointId, Proximity, World};
use std::fmt;

/// What decides whether two bodies collide.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// They touch, and push on each other.
    Touching,
    /// Nothing keeps them from colliding but the distance between them.
    Apart,
    /// Both ids name one body.
    SameBody,
    /// This one has been removed.
    Removed(BodyId),
    /// This one is disabled.
    Disabled(BodyId),
    /// This one has no shape.
    NoShapes(BodyId),
    /// The mask of this one's shape has none of the layers of the other's.
    Layers(BodyId),
    /// Their shapes share this group.
    Group(u32),
    /// This one's shape is a sensor.
    Sensor(BodyId),
    /// Both shapes are sensors.
    BothSensors,
    /// Neither is dynamic.
    BodyTypes,
    /// They were told to [pass through each other](World::set_passing).
    Passing,
    /// This joint links them, and does not allow it.
    Joint(JointId),
    /// This one's shape is a one-way platform, and the other is not on its solid side.
    OneWay(BodyId),
    /// This one's shape is a chain, mesh or height field, and the other is behind it.
    Behind(BodyId),
    /// A hook refused the contact in the last step.
    Hook,
}

/// The answer of [`World::explain`]. It displays as one sentence.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Explanation {
    /// What decides.
    pub reason: Reason,
    /// The indices of the two shapes that it is about, if it is about shapes.
    pub shapes: Option<[u32; 2]>,
    /// The gap between those, negative where they overlap. Two surfaces have none.
    pub distance: Option<f32>,
    sentence: String,
}

impl Explanation {
    /// Whether they collide now, or will in the next step.
    pub fn collide(&self) -> bool {
        self.reason == Reason::Touching
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.sentence)
    }
}

impl<D: Dim> World<D> {
    /// Says why two bodies do or do not collide.
    ///
    /// Of bodies with several shapes it tells of two that touch, or else of the nearest two. It measures every pair.
    ///
    /// ```
    /// use cairn_sim::*;
    ///
    /// let mut world = World::<D2>::new();
    /// let wall = world.add_body(BodyDef::fixed().shape(Shape::rect(1.0, 4.0)))?;
    /// let door = world.add_body(BodyDef::kinematic().shape(Shape::rect(1.0, 2.0)))?;
    /// assert_eq!(
    ///     world.explain(wall, door).to_string(),
    ///     "They do not collide, because neither is dynamic: the first body is static and the second is kinematic."
    /// );
    /// # Ok::<(), Error>(())
    /// ```
    pub fn explain(&self, a: BodyId, b: BodyId) -> Explanation {
        (D::entry().explain)(self, [a, b])
    }
}

pub(crate) fn explain<D: Dim>(world: &World<D>, ids: [BodyId; 2]) -> Explanation {
    let of_bodies = |reason, cause: String| Explanation {
        reason,
        shapes: None,
        distance: None,
        sentence: format!("They do not collide, because {cause}."),
    };
    for (id, name) in ids.into_iter().zip(NAMES) {
        match world.body(id) {
            None => return of_bodies(Reason::Removed(id), format!("{name} has been removed")),
            Some(_) if ids[0] == ids[1] => return of_bodies(Reason::SameBody, "they are one body".into()),
            Some(body) if !body.is_enabled() => return of_bodies(Reason::Disabled(id), format!("{name} is disabled")),
            Some(_) if world.shapes(id).next().is_none() => {
                return of_bodies(Reason::NoShapes(id), format!("{name} has no shapes"));
            }
            Some(_) => {}
        }
    }
    let pairs = world.enabled_colliders(ids[0]).flat_map(|a| world.enabled_colliders(ids[1]).map(move |b| [a, b]));
    let cases = pairs.map(|colliders| {
        let case = Case { world, colliders, gap: world.gap_between(colliders, f32::MAX) };
        (case.reason(), case.gap.map_or(f32::MAX, |gap| gap.distance), case)
    });
    let is_hindered = |reason| reason != Reason::Touching;
    let (reason, _, case) = cases
        .min_by(|a, b| is_hindered(a.0).cmp(&is_hindered(b.0)).then(a.1.total_cmp(&b.1)))
        .expect("both bodies have shapes");
    let (shapes, distance) =
        (Some(case.colliders.map(|collider| collider.name.index)), case.gap.map(|gap| gap.distance));
    Explanation { reason, shapes, distance, sentence: case.sentence(reason) }
}

const NAMES: [&str; 2] = ["the first body", "the second body"];

/// A shape of each body.
struct Case<'a, D: Dim> {
    world: &'a World<D>,
    colliders: [&'a Collider<D>; 2],
    /// The first against the second.
    gap: Option<Proximity<D>>,
}

impl<D: Dim> Case<'_, D> {
    fn reason(&self) -> Reason {
        let (world, [a, b]) = (self.world, self.colliders);
        let first = |test: &dyn Fn(&Collider<D>, &Collider<D>) -> bool| {
            [[a, b], [b, a]].into_iter().find(|[own, other]| test(own, other)).map(|[own, _]| own.name.body)
        };
        if a.shape.sensor && b.shape.sensor {
            return Reason::BothSensors;
        }
        if let Some(body) = first(&|own, other| own.shape.filter.mask & other.shape.filter.membership == 0) {
            return Reason::Layers(body);
        }
        if !a.shape.filter.allows(&b.shape.filter) {
            return Reason::Group(a.shape.filter.group);
        }
        if let Some(body) = first(&|own, _| own.shape.sensor) {
            return Reason::Sensor(body);
        }
        // Only static and kinematic bodies have surfaces, so any other two have a gap.
        let Some(gap) = self.gap.filter(|_| !(a.traits & b.traits).contains(Traits::GROUND)) else {
            return Reason::BodyTypes;
        };
        if world.passed_by(a.name.body).contains(&b.name.body) {
            return Reason::Passing;
        }
        let forbids = |&id: &JointId| {
            world.joint(id).is_some_and(|def| !def.collide_connected && [def.body_a, def.body_b].contains(&b.name.body))
        };
        if let Some(joint) = world.joints_of(a.name.body).filter(forbids).min() {
            return Reason::Joint(joint);
        }

        let pair =
            world.contacts.find_pair(&world.stores, [a.key, b.key]).map(|pair| &world.contacts.pairs[pair as usize]);
        let (unit, has_entered) = (world.settings.units_per_meter, pair.is_some_and(|pair| pair.reported));
        if has_entered && gap.distance <= PARTING_GAP * unit {
            return Reason::Touching;
        }
        let lets_through = |platform: &Collider<D>, _: &Collider<D>| {
            let outward = Vector::lower(D::lift_vector(gap.normal)) * if platform.key == b.key { 1.0 } else { -1.0 };
            platform.solid_toward(outward, &world.settings).is_some_and(|solid| !solid || gap.distance < -MARGIN * unit)
        };
        if let Some(body) = first(&lets_through) {
            Reason::OneWay(body)
        } else if let Some(body) = first(&|own, _| gap.behind && own.kind == Kind::Mesh) {
            Reason::Behind(body)
        } else if pair.is_some_and(|pair| pair.refused_in != 0 && pair.refused_in == world.step_count() as u32) {
            Reason::Hook
        } else if gap.distance > TOUCH_GAP * unit {
            Reason::Apart
        } else {
            Reason::Touching
        }
    }

    /// A body of one shape stands for it.
    fn name(&self, side: usize) -> String {
        let shape = self.colliders[side].name;
        let is_alone = self.world.shapes(shape.body).nth(1).is_none();
        if is_alone { NAMES[side].into() } else { format!("shape {} of {}", shape.index, NAMES[side]) }
    }

    fn sentence(&self, reason: Reason) -> String {
        let side_of = |body: BodyId| usize::from(body == self.colliders[1].name.body);
        let names = |body: BodyId| [side_of(body), 1 - side_of(body)].map(|side| self.name(side));
        let (both, distance) =
            (format!("{} and {}", self.name(0), self.name(1)), self.gap.map_or(0.0, |gap| gap.distance));
        let unit = if self.world.settings.units_per_meter == 1.0 { "m" } else { "units" };
        let cause = match reason {
            Reason::Touching => return format!("They collide: {both} touch."),
            Reason::Apart => return format!("They can collide, but {both} are {distance:.3} {unit} apart."),
            Reason::Layers(body) => {
                let ([own, other], side) = (names(body), side_of(body));
                let (mask, layers) =
                    (self.colliders[side].shape.filter.mask, self.colliders[1 - side].shape.filter.membership);
                format!("the mask of {own} ({mask:#x}) has none of the layers of {other} ({layers:#x})")
            }
            Reason::Group(group) => format!("{both} are both in group {group}"),
            Reason::Sensor(body) => format!("{} is a sensor, which reports overlaps and never pushes", names(body)[0]),
            Reason::BothSensors => format!("{both} are both sensors, which neither push nor report each other"),
            Reason::BodyTypes => {
                let [a, b] =
                    self.colliders.map(|collider| if collider.body.is_static() { "static" } else { "kinematic" });
                format!("neither is dynamic: the first body is {a} and the second is {b}")
            }
            Reason::Passing => "they pass through each other, as a body does through one that it follows".into(),
            Reason::Joint(joint) => {
                let kind = self.world.joint(joint).map_or("", |def| def.kind.name());
                format!("a {kind} joint links them, and its `collide_connected` is off")
            }
            Reason::OneWay(body) => {
                let [own, other] = names(body);
                format!("{own} is a one-way platform, and {other} is not on its solid side")
            }
            Reason::Behind(body) => {
                let [own, other] = names(body);
                format!("{own} is a one-sided surface, and {other} is behind it")
            }
            Reason::Hook => "a hook refused their contact in the last step".into(),
            Reason::SameBody | Reason::Removed(_) | Reason::Disabled(_) | Reason::NoShapes(_) => {
                unreachable!("those are not about shapes")
            }
        };
        format!("They do not collide, because {cause}.")
    }
}
