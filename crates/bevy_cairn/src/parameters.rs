//! The system parameters that ask and tell physics things.

use crate::ToCairn;
use crate::mirror::Mirror;
use crate::plugin::Simulation;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use cairn_components::{Dimension, Entities, Fault, Found, require};
use cairn_sim::{Blast, Body, BodyId, Character, Error, Explosion, Hit, JointState, Push, Ray, Slide, World};
use std::marker::PhantomData;

/// What a query sees.
pub type EntityFilter<'a> = cairn_components::EntityFilter<'a, Entity>;
/// Every query of one dimension, by entity.
pub type Space<'a, D> = cairn_components::Space<'a, D, Mirror>;

/// Reads the world of one dimension. Systems with it can run side by side.
///
/// It sees the components as they were when the fixed step began or, outside one, just before `Update`.
#[derive(SystemParam)]
pub struct Queries<'w, D: Dimension> {
    simulation: Res<'w, Simulation>,
    dimension: PhantomData<D>,
}

/// Pushes the bodies and steers the characters of one dimension. It reads as [`Queries`] does, and a system takes
/// only one of the two.
///
/// A call fails if the entity has no such body yet, or if a number cannot be simulated.
#[derive(SystemParam)]
pub struct Physics<'w, D: Dimension> {
    simulation: ResMut<'w, Simulation>,
    dimension: PhantomData<D>,
}

macro_rules! readers {
    ($($parameter:ident),*) => {$(
        impl<D: Dimension> $parameter<'_, D> {
            /// Shape casts, overlaps, distances, contacts, the ground and water. They take Cairn's vectors.
            pub fn space(&self) -> Space<'_, D> {
                self.simulation.physics.space()
            }

            /// The closest hit of a ray. The direction need not be of unit length.
            pub fn cast_ray<V: ToCairn<Cairn = D::Vector>>(
                &self,
                origin: V,
                direction: V,
                max_distance: f32,
                filter: EntityFilter,
            ) -> Result<Option<Found<Entity, Hit<D>>>, Fault> {
                Ok(self.space().cast_ray(Ray::new(origin.to_cairn(), direction.to_cairn(), max_distance)?, filter))
            }

            /// An entity's body, with its velocity, mass and sleep.
            pub fn body(&self, entity: Entity) -> Option<&Body<D>> {
                self.simulation.physics.body(entity)
            }

            /// An entity's character, with its ground and velocity.
            pub fn character(&self, entity: Entity) -> Option<&Character<D>> {
                self.space().world().character(self.body(entity)?.id())
            }

            /// The position, speed and load of an entity's joint, unless it is broken.
            pub fn joint_state(&self, entity: Entity) -> Option<JointState<D>> {
                self.simulation.physics.joint_state(entity)
            }
        }
    )*};
}

readers!(Queries, Physics);

impl<D: Dimension> Physics<'_, D> {
    /// Sets the velocity of a body. That of a kinematic one under a moving body is in its parent's frame.
    pub fn set_velocity(&mut self, entity: Entity, velocity: impl ToCairn<Cairn = D::Vector>) -> Result<(), Fault> {
        let Simulation { physics, mirror, .. } = &mut *self.simulation;
        physics.set_velocities::<D>(mirror, entity, Some(velocity.to_cairn()), None)
    }

    /// Sets the spin of a body, in the same way.
    pub fn set_angular_velocity(&mut self, entity: Entity, spin: impl ToCairn<Cairn = D::Spin>) -> Result<(), Fault> {
        let Simulation { physics, mirror, .. } = &mut *self.simulation;
        physics.set_velocities::<D>(mirror, entity, None, Some(spin.to_cairn()))
    }

    /// Applies any force, torque or impulse. See [`World::push`].
    pub fn push(&mut self, entity: Entity, push: Push<D>) -> Result<(), Fault> {
        self.drive(entity, |world, body| world.push(body, push))
    }

    /// Pushes a body's centre of mass throughout the next step, and no longer.
    pub fn apply_force(&mut self, entity: Entity, force: impl ToCairn<Cairn = D::Vector>) -> Result<(), Fault> {
        self.push(entity, Push::force(force.to_cairn()))
    }

    /// Turns a body throughout the next step.
    pub fn apply_torque(&mut self, entity: Entity, torque: impl ToCairn<Cairn = D::Spin>) -> Result<(), Fault> {
        self.push(entity, Push::torque(torque.to_cairn()))
    }

    /// Changes a body's velocity at once, by `impulse / mass`.
    pub fn apply_impulse(&mut self, entity: Entity, impulse: impl ToCairn<Cairn = D::Vector>) -> Result<(), Fault> {
        self.push(entity, Push::impulse(impulse.to_cairn()))
    }

    /// Pushes the bodies near a point. Returns what it did to each, after its entity. See [`World::explode`].
    pub fn explode(&mut self, explosion: Explosion<D>) -> Result<Vec<(Entity, Blast<D>)>, Fault> {
        let Simulation { physics, mirror, .. } = &mut *self.simulation;
        let blasts = physics.explode(mirror, explosion)?;
        Ok(blasts.into_iter().map(|blast| (Mirror::key_from_bits(blast.user_data), blast)).collect())
    }

    /// Puts an entity at a position in the world. Unlike a write of its `Transform`, this lets no kinematic body sweep.
    pub fn teleport(&mut self, entity: Entity, position: impl ToCairn<Cairn = D::Vector>) -> Result<(), Fault> {
        let Simulation { physics, mirror, .. } = &mut *self.simulation;
        let is_placed = mirror.shown(entity).is_some() && !mirror.unplaced.contains(&entity);
        require(is_placed, "entity", || "is not in the world yet, or has a new parent: write its `Transform`".into())?;
        physics.teleport::<D>(mirror, entity, D::lower_point(D::lift_vector(position.to_cairn()).into()), None)?;
        mirror.finish_move(entity);
        Ok(())
    }

    /// Wakes a body, and all that it touches.
    pub fn wake(&mut self, entity: Entity) -> Result<(), Fault> {
        self.drive(entity, World::wake)
    }

    /// Has a driven character walk during the next step. See [`World::walk`].
    pub fn walk(&mut self, entity: Entity, velocity: impl ToCairn<Cairn = D::Vector>) -> Result<(), Fault> {
        self.steer(entity, |world, id| world.walk(id, velocity.to_cairn()))
    }

    /// Has a driven character jump in the next step, and says whether it can. See [`World::jump`].
    pub fn jump(&mut self, entity: Entity, speed: f32) -> Result<bool, Fault> {
        self.steer(entity, |world, id| world.jump(id, speed))
    }

    /// See [`World::drop_through`].
    pub fn drop_through(&mut self, entity: Entity) -> Result<(), Fault> {
        self.steer(entity, World::drop_through)
    }

    /// Moves a character at once. Its `Transform` follows with the step. See [`World::move_character`].
    pub fn move_character(
        &mut self,
        entity: Entity,
        displacement: impl ToCairn<Cairn = D::Vector>,
    ) -> Result<Slide<D>, Fault> {
        self.steer(entity, |world, id| world.move_character(id, displacement.to_cairn()))
    }

    fn drive(
        &mut self,
        entity: Entity,
        call: impl FnOnce(&mut World<D>, BodyId) -> Result<(), Error>,
    ) -> Result<(), Fault> {
        let Simulation { physics, mirror, .. } = &mut *self.simulation;
        physics.drive(mirror, entity, call)
    }

    fn steer<T>(
        &mut self,
        entity: Entity,
        call: impl FnOnce(&mut World<D>, BodyId) -> Result<T, Error>,
    ) -> Result<T, Fault> {
        let Simulation { physics, mirror, .. } = &mut *self.simulation;
        physics.steer(mirror, entity, call)
    }
}
