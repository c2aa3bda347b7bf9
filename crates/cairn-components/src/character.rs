//! An entity that a game steers.

use crate::fault::{finite, require};
use crate::{ColliderPart, ColliderShape, Dimension, Entities, Fault, Rigidbody};
use cairn_sim::{BodyType, CharacterDef, CharacterSettings, Geometry, Shape};

/// Makes an entity a character. It needs no rigidbody or collider.
///
/// The colliders of the entity and of its descendants go along with it, and never block it.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
#[serde(bound = "")]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::prelude::Component))]
pub struct CharacterController<D: Dimension> {
    /// Its convex shape, with that shape's offset, layers and user data. It scales with the entity.
    pub collider: ColliderPart<D>,
    /// How it moves. These lengths do not scale.
    pub settings: CharacterSettings<D>,
    /// Unless this is zero, a driven character walks so in every step, whatever the game asks. In world space.
    pub velocity: D::Vector,
    /// Unless this is 0, a driven character jumps at this speed whenever it is on the ground.
    pub jump_speed: f32,
}

impl<D: Dimension> Default for CharacterController<D> {
    /// A driven capsule, 1.8 tall and 0.6 wide.
    fn default() -> Self {
        Self::new(Geometry::Capsule { radius: 0.3, half_height: 0.6 })
    }
}

impl<D: Dimension> CharacterController<D> {
    /// A driven character of this shape.
    pub fn new(collider: impl Into<ColliderPart<D>>) -> Self {
        let settings = CharacterSettings::new().driven(true);
        Self { collider: collider.into(), settings, velocity: Default::default(), jump_speed: 0.0 }
    }

    /// Finds the first field that cannot be simulated.
    pub fn check(&self) -> Result<(), Fault> {
        self.check_fields().map_err(|fault| fault.within(D::CHARACTER))
    }

    fn check_fields(&self) -> Result<(), Fault> {
        self.collider.check()?;
        CharacterDef::new(Shape::new(self.geometry()?.clone()).sensor(self.collider.sensor))
            .settings(self.settings)
            .check()?;
        finite("velocity", &D::lift_vector(self.velocity).to_array())?;
        finite("jump_speed", &[self.jump_speed])?;
        require(self.jump_speed >= 0.0, "jump_speed", || format!("must be 0 or more, but is {}", self.jump_speed))?;
        let field = if self.jump_speed > 0.0 { "jump_speed" } else { "velocity" };
        require(self.settings.driven || !self.has_routine(), field, || "is only for a driven character".into())
    }

    pub(crate) fn geometry(&self) -> Result<&Geometry<D>, Fault> {
        match (&self.collider.shape, self.collider.shape.pieces()) {
            (ColliderShape::Whole(_) | ColliderShape::Imported(_), [geometry]) => Ok(geometry),
            _ => Err(Fault::new("shape", "must be convex for a character")),
        }
    }

    /// Whether it walks or jumps by itself.
    pub(crate) fn has_routine(&self) -> bool {
        self.velocity != D::Vector::default() || self.jump_speed > 0.0
    }
}

/// The entity's rigidbody, or else the one that its character stands for.
pub(crate) fn rigidbody_of<D: Dimension, E: Entities>(entities: &E, entity: E::Key) -> Option<Rigidbody<D>> {
    entities.rigidbody(entity).or_else(|| entities.character::<D>(entity).map(|_| Rigidbody::new(BodyType::Kinematic)))
}
