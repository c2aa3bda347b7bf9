//! Adding, removing and moving bodies between steps.

use super::World;
use crate::broad_phase::{Aabb, Placer};
use crate::error::finite;
use crate::lanes::Lanes;
use crate::math::{Vector, spin_of};
use crate::storage::{Collider, Key, Track, put};
use crate::{Body, BodyDef, BodyId, BodyType, Dim, Error, Shape, ShapeRef};
use glam::Vec3;

/// A change of velocity.
#[derive(Clone, Copy)]
pub(super) enum Kick {
    Velocity,
    Spin,
    Impulse,
}

impl<D: Dim> World<D> {
    pub(super) fn create_body(&mut self, def: BodyDef<D>) -> Result<BodyId, Error> {
        let is_static = def.body_type == BodyType::Static;
        let index = self.stores.of(Key::new(is_static, 0)).bodies.next_index();
        let id = BodyId { serial: self.serial + 1, key: Key::new(is_static, index) };
        let mut body = Body::new(&def, id, self.settings.units_per_meter)?;
        body.state.velocity = self.settings.limited(&body.state.velocity);
        let colliders = (0..).zip(def.shapes).map(|(index, shape)| {
            let name = ShapeRef { body: id, index, body_user_data: def.user_data, user_data: shape.user_data };
            Collider::new(shape, name, body.local_center, self.settings.units_per_meter)
        });
        let colliders = colliders.collect::<Result<Vec<_>, _>>()?;

        let store = self.stores.edit(is_static);
        for collider in colliders.into_iter().rev() {
            body.dynamics.reach = body.dynamics.reach.greater(collider.mount.swing_radius + collider.solid.form.radius);
            body.first_collider = store.colliders.insert(Collider { next: body.first_collider, ..collider });
            put(&mut store.tracks, body.first_collider, Track { bounds: Aabb::EMPTY.bounds(), ..Track::default() });
        }
        // A body without shapes still counts as turning.
        body.dynamics.reach = if body.dynamics.reach > 0.0 { body.dynamics.reach } else { 1.0 };
        store.bodies.insert(body);
        self.serial += 1;
        if !is_static {
            self.islands.add_body(index, def.body_type == BodyType::Dynamic);
            self.contacts.adjacency.add_moving_body(index);
            self.joint_adjacency.add_moving_body(index);
        }
        self.place_shapes(id.key);
        Ok(id)
    }

    pub(super) fn destroy_body(&mut self, id: BodyId) -> Result<(), Error> {
        self.live(id)?;
        while let Some(joint) = self.first_joint(id.key) {
            self.destroy_joint(self.joints[joint as usize].id)?;
        }
        self.rouse(id.key);
        self.for_each_pair(id.key, |world, pair| {
            if world.contacts.patches_of(pair).next().is_some() {
                world.contacts.pairs[pair as usize].bodies.into_iter().for_each(|body| world.rouse(body));
            }
            world.contacts.remove_pair(pair, &world.stores, &mut world.islands, &mut world.events);
        });
        if let Some(body) = id.key.moving() {
            self.islands.remove_body(body);
        }
        let store = self.stores.edit(id.key.is_static());
        self.scratch.colliders.extend(store.colliders_of(id.key.index()));
        for collider in self.scratch.colliders.drain(..) {
            store.tree.remove(collider);
            // Lets go of shared geometry.
            store.colliders[collider as usize].shape = Shape::ball(1.0);
            store.colliders.release(collider);
        }
        store.tree.refresh();
        let body = &mut store.bodies[id.key.index()];
        (body.id.serial, body.sleeping) = (0, false);
        store.bodies.release(id.key.index() as u32);
        Ok(())
    }

    pub(super) fn teleport(&mut self, id: BodyId, position: D::Point, rotation: D::Rotation) -> Result<(), Error> {
        let pose = self.live(id)?.pose_at(position, rotation)?;
        self.rouse(id.key);
        for joint in self.joint_adjacency.edges(id.key).collect::<Vec<_>>() {
            self.joints[joint as usize].bodies.into_iter().for_each(|body| self.rouse(body));
        }
        self.for_each_pair(id.key, |world, pair| {
            // A sleeper that a static body now overlaps would otherwise never be tested against it.
            world.contacts.pairs[pair as usize].bodies.into_iter().for_each(|body| world.rouse(body));
            world.contacts.watch(pair);
            world.contacts.forget_normal(pair);
        });
        self.stores.edit(id.key.is_static()).bodies[id.key.index()].state.pose = pose;
        self.place_shapes(id.key);
        Ok(())
    }

    pub(super) fn kick(&mut self, id: BodyId, kick: Kick, value: Vec3) -> Result<(), Error> {
        let body = self.live(id)?;
        let mut velocity = body.state.velocity;
        let field = match kick {
            Kick::Velocity => "velocity",
            Kick::Spin => "angular_velocity",
            Kick::Impulse => "impulse",
        };
        finite(field, value.to_array())?;
        match kick {
            Kick::Velocity => velocity.linear = Vector::lower(value),
            Kick::Spin if body.lock_rotation => {}
            Kick::Spin => velocity.angular = spin_of::<D>(value),
            Kick::Impulse => velocity.linear += Vector::lower(value) * body.dynamics.response.inverse_mass,
        }
        let still = velocity.linear.abs().sum() + velocity.angular.abs().sum() == 0.0;
        if id.key.is_static() || (still && body.sleeping) {
            return Ok(());
        }
        if !still {
            self.rouse(id.key);
        }
        self.stores.moving.bodies[id.key.index()].state.velocity = self.settings.limited(&velocity);
        self.refresh_body(id.key);
        Ok(())
    }

    pub(super) fn is_enabled(&self, _body: Key) -> bool {
        true
    }

    /// After an awake body's state was changed outside the solver.
    pub(super) fn refresh_body(&mut self, body: Key) {
        self.for_each_pair(body, |world, pair| world.contacts.watch(pair));
        self.place_shapes(body);
    }

    pub(super) fn place_shapes(&mut self, body: Key) {
        self.scratch.make_room_for(1);
        let (store, colliders) = (self.stores.edit(body.is_static()), &mut self.scratch.colliders);
        let placed = &mut self.scratch.reports[0].placed;
        colliders.extend(store.colliders_of(body.index()));
        Placer::new(store, &self.settings).place::<f32>(colliders, placed);
        for collider in colliders.drain(..) {
            let track = &mut store.tracks[collider as usize];
            // The caller has the body's pairs tested anew, so they owe nothing for the jump.
            track.motion.wander = store.colliders[collider as usize].solid.placement.swing;
        }
        for collider in placed.reboxed.drain(..) {
            store.tree.set(collider, Aabb::new(&store.tracks[collider as usize].bounds));
        }
        store.tree.refresh();
        placed.fast.clear();
    }

    /// Calls `visit` with each pair that `body` is part of now.
    pub(super) fn for_each_pair(&mut self, body: Key, mut visit: impl FnMut(&mut Self, u32)) {
        let start = self.scratch.pairs.len();
        self.scratch.pairs.extend(self.contacts.adjacency.edges(body));
        // The list is a stack, since `visit` may come back here.
        for index in start..self.scratch.pairs.len() {
            visit(self, self.scratch.pairs[index]);
        }
        self.scratch.pairs.truncate(start);
    }
}
