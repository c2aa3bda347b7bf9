//! Adding, rebuilding and removing bodies.

use super::World;
use crate::broad_phase::{Aabb, Placer};
use crate::lanes::Lanes;
use crate::storage::{Collider, Key, NONE, Track, put};
use crate::{Body, BodyDef, BodyId, BodyType, Contact, Dim, Error, Phase, Shape};

/// A touch that was reported before a body was rebuilt, with the other body's collider.
type Touch<D> = (Contact<D>, Key);

impl<D: Dim> World<D> {
    pub(super) fn create_body(&mut self, def: BodyDef<D>) -> Result<BodyId, Error> {
        let key = self.free_key(def.body_type);
        let id = BodyId { serial: self.serial + 1, key };
        let (body, colliders) = self.assemble(def, id, key)?;
        self.serial += 1;
        self.occupy(body);
        self.attach(key, colliders);
        Ok(id)
    }

    pub(super) fn destroy_body(&mut self, id: BodyId) -> Result<(), Error> {
        let key = self.live(id)?.key;
        while let Some(joint) = self.first_joint(key) {
            self.destroy_joint(self.joints[joint as usize].id)?;
        }
        self.detach(key).into_iter().for_each(|(contact, _)| self.events.push(Phase::Exit, contact));
        self.vacate(key);
        self.stores.relocated.remove(&id.serial);
        self.targets.remove(&id);
        Ok(())
    }

    pub(super) fn definition(&self, id: BodyId) -> Option<BodyDef<D>> {
        Some(BodyDef { shapes: self.shapes(id).cloned().collect(), ..self.body(id)?.definition() })
    }

    /// Every change of a body's make-up takes this one way: out of the world, and back in as `def` has it.
    pub(super) fn rebuild_body(&mut self, id: BodyId, def: BodyDef<D>) -> Result<(), Error> {
        let old = self.live(id)?.clone();
        let same_store = old.key.is_static() == (def.body_type == BodyType::Static);
        let key = if same_store { old.key } else { self.free_key(def.body_type) };
        let (stays, keeps_velocity) =
            ((def.position, def.rotation) == (old.position(), old.rotation()), def.velocity == old.velocity());
        let (mut body, colliders) = self.assemble(def, id, key)?;
        if stays {
            body.take_place_of(&old, keeps_velocity);
        }
        if body.body_type() != BodyType::Kinematic || !keeps_velocity {
            self.targets.remove(&id);
        }

        self.rouse_jointed(old.key);
        self.untie_joints(old.key);
        let touches = self.detach(old.key);
        if same_store {
            self.stores.edit(key.is_static()).bodies[key.index()] = body;
        } else {
            self.occupy(body);
            self.rekey_joints(old.key, key);
            self.vacate(old.key);
            self.stores.relocated.insert(id.serial, key);
        }
        self.attach(key, colliders);
        self.rebase_joints(key);
        self.retie_joints(key);
        if !stays {
            self.clock.forget_pose(key);
        }
        self.resume_touches(key, touches);
        Ok(())
    }

    pub(crate) fn is_enabled(&self, body: Key) -> bool {
        self.stores.of(body).bodies[body.index()].is_enabled()
    }

    fn free_key(&self, body_type: BodyType) -> Key {
        let is_static = body_type == BodyType::Static;
        Key::new(is_static, self.stores.of(Key::new(is_static, 0)).bodies.next_index())
    }

    /// Checks a definition and builds its parts, without changing the world.
    fn assemble(&self, def: BodyDef<D>, id: BodyId, key: Key) -> Result<(Body<D>, Vec<Collider<D>>), Error> {
        let unit = self.settings.units_per_meter;
        let mut body = Body::new(&def, id, key, unit)?;
        body.state.velocity = self.settings.limited(&body.state.velocity);
        let colliders = (0..def.shapes.len()).map(|index| Collider::new(&def, index, &body, unit));
        let colliders = colliders.collect::<Result<Vec<_>, _>>()?;
        let solid = colliders.iter().filter(|collider| !collider.shape.sensor);
        let reach = solid.map(|collider| collider.mount.swing_radius + collider.solid.form.radius).reduce(f32::greater);
        // A body without shapes still counts as turning.
        body.dynamics.reach = reach.unwrap_or(unit);
        Ok((body, colliders))
    }

    fn occupy(&mut self, body: Body<D>) {
        let key = body.key;
        self.stores.edit(key.is_static()).bodies.insert(body);
        if let Some(index) = key.moving() {
            self.islands.add_body(index);
            self.contacts.adjacency.add_moving_body(index);
            self.joint_adjacency.add_moving_body(index);
        }
    }

    fn vacate(&mut self, key: Key) {
        let store = self.stores.edit(key.is_static());
        let body = &mut store.bodies[key.index()];
        (body.id.serial, body.sleeping) = (0, false);
        store.bodies.release(key.index() as u32);
        self.forces.forget(key);
        self.clock.forget_pose(key);
    }

    fn attach(&mut self, key: Key, colliders: Vec<Collider<D>>) {
        let (store, mut first) = (self.stores.edit(key.is_static()), NONE);
        for collider in colliders.into_iter().rev() {
            let own_key = Key::new(key.is_static(), store.colliders.next_index());
            first = store.colliders.insert(Collider { next: first, key: own_key, ..collider });
            put(&mut store.tracks, first, Track { bounds: Aabb::EMPTY.bounds(), ..Track::default() });
        }
        let body = &mut store.bodies[key.index()];
        body.first_collider = first;
        if let Some(index) = key.moving().filter(|_| body.is_enabled()) {
            self.locked_bodies += usize::from(body.has_locks_to_apply());
            self.islands.enter(index, body.mass(), body.substeps());
        }
        self.place_shapes(key);
    }

    /// Wakes what the body touched. Its joints are untied.
    fn detach(&mut self, key: Key) -> Vec<Touch<D>> {
        let mut touches = Vec::new();
        self.rouse(key);
        self.for_each_pair(key, |world, index| {
            let pair = world.contacts.pairs[index as usize].clone();
            if world.contacts.patches_of(index).next().is_some() {
                pair.bodies.into_iter().for_each(|body| world.rouse(body));
            }
            if let Some(contact) = world.contacts.retract(index, &world.stores) {
                touches.push((contact, pair.colliders[usize::from(pair.bodies[0] == key)]));
            }
            world.contacts.remove_pair(index, &world.stores, &mut world.islands, &mut world.events);
        });
        let store = self.stores.edit(key.is_static());
        let (enabled, locked) =
            (store.bodies[key.index()].is_enabled(), store.bodies[key.index()].has_locks_to_apply());
        if let Some(index) = key.moving().filter(|_| enabled) {
            self.locked_bodies -= usize::from(locked);
            self.islands.leave(index);
        }
        self.scratch.colliders.extend(store.colliders_of(key.index()));
        for collider in self.scratch.colliders.drain(..) {
            if enabled {
                store.tree.remove(collider);
            }
            // Lets go of shared geometry.
            store.colliders[collider as usize].shape = Shape::ball(1.0);
            store.colliders.release(collider);
        }
        store.tree.refresh();
        touches
    }

    /// A touch goes on without an event if its shapes can still touch, unless the next step finds that they do not.
    fn resume_touches(&mut self, key: Key, touches: Vec<Touch<D>>) {
        let (id, own): (_, Vec<_>) =
            (self.stores.of(key).bodies[key.index()].id, self.stores.of(key).colliders_of(key.index()).collect());
        for (before, other) in touches {
            let name = if before.a.body == id { before.a } else { before.b };
            let collider = own.get(name.index as usize).map(|&collider| Key::new(key.is_static(), collider));
            let collider = collider.filter(|_| self.is_enabled(key) && !(key.is_static() && other.is_static()));
            let pair = collider.and_then(|collider| self.add_pair([collider, other]));
            if !pair.is_some_and(|pair| self.contacts.resume(pair, &before, &self.stores)) {
                self.events.push(Phase::Exit, before);
            }
            self.contacts.ahead_of_search |= pair.is_some();
        }
    }

    /// After an awake body's state was changed outside the solver.
    pub(super) fn refresh_body(&mut self, body: Key) {
        self.for_each_pair(body, |world, pair| world.contacts.watch(pair));
        self.place_shapes(body);
    }

    pub(super) fn place_shapes(&mut self, body: Key) {
        if !self.is_enabled(body) {
            return;
        }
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
