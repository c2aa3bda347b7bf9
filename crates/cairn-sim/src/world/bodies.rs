//! Adding, rebuilding and removing bodies.

use super::World;
use crate::contacts::{Pair, Touch};
use crate::lanes::Lanes;
use crate::math::Twist;
use crate::storage::{Collider, Key, put};
use crate::{Body, BodyDef, BodyId, BodyType, Dim, Error, Phase, Shape};

/// From the centre of mass to the shape's furthest point, unless it is a sensor.
fn solid_reach<D: Dim>(collider: &Collider<D>) -> Option<f32> {
    (!collider.shape.sensor).then_some(collider.mount.swing_radius + collider.solid.form.radius)
}

impl<D: Dim> World<D> {
    pub(super) fn create_body(&mut self, def: BodyDef<D>) -> Result<BodyId, Error> {
        let key = self.free_key(def.body_type);
        let id = BodyId { serial: self.serial + 1, key };
        let body = self.assemble(&def, id, key)?;
        self.serial += 1;
        self.occupy(body);
        self.attach(key);
        Ok(id)
    }

    pub(super) fn destroy_body(&mut self, id: BodyId) -> Result<(), Error> {
        let key = self.live(id)?.key;
        while let Some(joint) = self.first_joint(key) {
            self.destroy_joint(self.joints[joint as usize].id)?;
        }
        self.remove_exclusions_of(id)?;
        if self.vehicles.place_of(id).is_ok() {
            self.put_vehicle(id, None);
        }
        self.detach(key).into_iter().for_each(|touch| self.events.push(Phase::Exit, touch.contact));
        self.vacate(key);
        self.stores.relocated.remove(&{ id.serial });
        self.targets.remove(&id);
        self.forget_passing(id);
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
        let stays = (def.position, def.rotation) == (old.position(), old.rotation());
        let (keeps_velocity, keeps_spin) =
            (def.velocity == old.velocity(), def.angular_velocity == old.angular_velocity());
        let mut body = self.assemble(&def, id, key)?;
        if stays {
            body.take_place_of(&old, keeps_velocity);
        }
        let keeps_center = (body.local_center - old.local_center).abs().sum() == 0.0;
        if body.body_type() != BodyType::Kinematic || !keeps_velocity || !keeps_spin {
            self.targets.remove(&id);
        } else if !stays && self.targets.remove(&id).is_some() {
            body.state.velocity = Twist::default();
        }

        self.rouse_jointed(old.key);
        self.untie_joints(old.key);
        let mut touches = self.detach(old.key);
        if body.mass() != old.mass() {
            // What carried a heavier body would throw this one.
            touches.iter_mut().flat_map(|touch| &mut touch.patches).for_each(|patch| patch.state.scale_impulses(0.0));
        }
        if same_store {
            self.stores.edit(key.is_static()).bodies[key.index()] = body;
        } else {
            self.occupy(body);
            self.rekey_joints(old.key, key);
            self.vacate(old.key);
            self.stores.relocated.insert(id.serial, key);
        }
        self.attach(key);
        self.rebase_joints(key);
        self.retie_joints(key);
        self.refit_vehicle(&old, stays);
        if !(stays && keeps_center) {
            self.clock.forget_pose(key);
        }
        let colliders: Vec<u32> = self.stores.of(key).colliders_of(key.index()).collect();
        self.resume_touches([old.key, key], touches, |index| colliders.get(index as usize).copied());
        Ok(())
    }

    /// Replaces the shape with this index, or adds one if that is the number of shapes.
    ///
    /// Only a change of mass reaches the other shapes. So a level can be one body with any number of them.
    pub(super) fn put_shape(&mut self, id: BodyId, index: u32, shape: Shape<D>) -> Result<(), Error> {
        let body = self.live(id)?;
        if body.body_type() == BodyType::Dynamic {
            let mut def = BodyDef { shapes: self.shapes(id).cloned().collect(), ..body.definition() };
            put(&mut def.shapes, index, shape);
            return self.rebuild_body(id, def);
        }
        shape.check()?;
        let (key, enabled) = (body.key, body.is_enabled());
        let mut collider = Collider::new(
            &body.definition().shape(shape),
            0,
            body,
            self.stores.of(key),
            self.settings.units_per_meter,
        )?;
        collider.name.index = index;
        let old = self.stores.of(key).collider_at(key.index(), index);

        self.rouse(key);
        let body = &mut self.stores.edit(key.is_static()).bodies[key.index()];
        body.dynamics.reach = body.dynamics.reach.greater(solid_reach(&collider).unwrap_or(0.0));
        let (slot, touches) = match old {
            None => (self.stores.edit(key.is_static()).append(collider), Vec::new()),
            Some(slot) => {
                let own_key = Key::new(key.is_static(), slot);
                let touches = self.drop_pairs(key, |pair| pair.colliders.contains(&own_key));
                self.stores.edit(key.is_static()).replace(slot, collider);
                (slot, touches)
            }
        };
        if enabled {
            self.scratch.colliders.push(slot);
            self.place_listed_colliders(key.is_static());
        }
        self.resume_touches([key; 2], touches, |_| Some(slot));
        Ok(())
    }

    pub(crate) fn is_enabled(&self, body: Key) -> bool {
        self.body_at(body).is_enabled()
    }

    fn free_key(&self, body_type: BodyType) -> Key {
        let is_static = body_type == BodyType::Static;
        Key::new(is_static, self.stores.of(Key::new(is_static, 0)).bodies.next_index())
    }

    /// Checks a definition and builds its parts, without changing the world. The colliders wait for [`Self::attach`].
    fn assemble(&mut self, def: &BodyDef<D>, id: BodyId, key: Key) -> Result<Body<D>, Error> {
        let (store, unit, colliders) =
            (self.stores.of(key), self.settings.units_per_meter, &mut self.scratch.assembled);
        let mut body = Body::new(def, id, key, &store.bodies, unit)?;
        colliders.clear();
        for index in 0..def.shapes.len() {
            colliders.push(Collider::new(def, index, &body, store, unit)?);
        }
        let reach = colliders.iter().filter_map(solid_reach).reduce(f32::greater);
        // A body without shapes still counts as turning.
        body.dynamics.reach = reach.unwrap_or(unit);
        body.state.velocity = self.settings.limited(&body.state.velocity, body.dynamics.reach);
        Ok(body)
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

    fn attach(&mut self, key: Key) {
        let store = self.stores.edit(key.is_static());
        self.scratch.assembled.drain(..).for_each(|collider| _ = store.append(collider));
        crate::scratch::trim(&mut self.scratch.assembled);
        let body = &store.bodies[key.index()];
        if let Some(index) = key.moving().filter(|_| body.is_enabled()) {
            self.locked_bodies += usize::from(body.has_locks_to_apply());
            self.islands.enter(index, body.mass(), body.first_collider != body.last_collider, body.substeps());
        }
        self.measure_floater(key);
        self.place_shapes(key);
    }

    /// Removes those of a body's pairs that are `chosen`, and wakes what they touched.
    fn drop_pairs(&mut self, key: Key, chosen: impl Fn(&Pair) -> bool) -> Vec<Touch<D>> {
        let mut touches = Vec::new();
        self.characters.disturbed = true;
        self.vehicles.disturbed |= key.is_static();
        self.for_each_pair(key, |world, index| {
            let pair = world.contacts.pairs[index as usize].clone();
            if !chosen(&pair) {
                return;
            }
            if world.contacts.patches_of(index).next().is_some() {
                pair.bodies.into_iter().for_each(|body| world.rouse(body));
            }
            touches.extend(world.contacts.retract(index, &world.stores));
            world.contacts.remove_pair(index, &world.stores, &mut world.islands, &mut world.events);
        });
        touches
    }

    /// Takes a body's shapes out of the world. Its joints are untied.
    fn detach(&mut self, key: Key) -> Vec<Touch<D>> {
        self.rouse(key);
        self.untie_wheels(key);
        let touches = self.drop_pairs(key, |_| true);
        let body = self.body_at(key);
        if let Some(index) = key.moving().filter(|_| body.is_enabled()) {
            self.locked_bodies -= usize::from(body.has_locks_to_apply());
            self.islands.leave(index);
        }
        self.stores.edit(key.is_static()).remove_colliders(key.index());
        touches
    }

    /// A touch goes on without an event if its shapes can still touch, unless the next step finds that they do not.
    fn resume_touches(
        &mut self,
        [old_key, key]: [Key; 2],
        touches: Vec<Touch<D>>,
        collider_of_shape: impl Fn(u32) -> Option<u32>,
    ) {
        let id = self.body_at(key).id;
        for touch in touches {
            let before = touch.contact;
            let leads = touch.pair.bodies[0] == old_key;
            let other = touch.pair.colliders[usize::from(leads)];
            let name = if before.a.body == id { before.a } else { before.b };
            let collider = collider_of_shape(name.index).map(|collider| Key::new(key.is_static(), collider));
            let collider = collider.filter(|_| self.is_enabled(key) && !(key.is_static() && other.is_static()));
            let pair =
                collider.and_then(|collider| self.add_pair(if leads { [collider, other] } else { [other, collider] }));
            if !pair.is_some_and(|pair| self.contacts.resume(pair, &touch, &self.stores, &mut self.islands)) {
                self.events.push(Phase::Exit, before);
            }
            self.contacts.ahead_of_search |= pair.is_some();
        }
    }
}
