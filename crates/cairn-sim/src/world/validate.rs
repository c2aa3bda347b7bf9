//! Every rule that the world's structures keep between steps.

use super::World;
use crate::broad_phase::Aabb;
use crate::error::ensure;
use crate::islands::{OVERFLOW, TieKind};
use crate::lanes::as_floats;
use crate::storage::{Key, NONE};
use crate::{Body, BodyType, Dim};
use std::collections::BTreeSet;

impl<D: Dim> World<D> {
    pub(super) fn check_invariants(&self) -> Result<(), String> {
        self.check_indices()?;
        self.waters.check(&self.stores, &self.settings)?;
        self.check_bodies()?;
        self.check_groups()?;
        self.check_pairs()
    }

    /// Loaded bytes can hold any index. These checks follow none before they have tested it, so that the rest can.
    fn check_indices(&self) -> Result<(), String> {
        self.settings.check().map_err(|error| error.to_string())?;
        ensure!(self.step_count.max(self.serial) < 1 << 62, "a counter is about to overflow");
        let (stores, moving) = (&self.stores, self.stores.moving.bodies.len());
        self.characters.check()?;
        stores.moving.check(false)?;
        stores.statics.check(true)?;
        let is_named = |body: &Body<D>| {
            body.id.serial <= self.serial && self.body(body.id).is_some_and(|found| found.key == body.key)
        };
        ensure!(self.bodies().all(is_named), "a body cannot be found by its id");
        let locked = self.bodies().filter(|body| body.is_enabled() && body.has_locks_to_apply()).count();
        ensure!(locked == self.locked_bodies, "the locked bodies are miscounted");
        let mut listed = self.fell_asleep.iter().chain(&self.forced_asleep).chain(&self.rejointed);
        ensure!(listed.all(|&body| (body as usize) < moving) && self.forces.is_sound(), "a listed body does not exist");
        let is_kinematic = |&id| self.body(id).is_some_and(|body| body.body_type() == BodyType::Kinematic);
        ensure!(self.targets.keys().all(is_kinematic), "a target has no kinematic body");

        let joints = self.joints.occupancy()?;
        for (index, joint) in self.joints.iter().enumerate() {
            ensure!(
                joint.is_alive() == joints[index] && joint.id.index as usize == index,
                "joint {index} is misplaced"
            );
            let keys = [joint.def.body_a, joint.def.body_b].map(|id| self.body(id).map(|body| body.key));
            let whole = keys == joint.bodies.map(Some) && joint.rig.is_some() == joint.cost.is_rig();
            ensure!(if joints[index] { whole } else { !joint.tied }, "joint {index} lacks a body or its rig");
        }
        let watched = self.joints.iter().filter(|joint| joint.is_alive() && joint.watched).count();
        ensure!(watched == self.watched_joints, "the watched joints are miscounted");
        self.joint_adjacency.check(moving, &joints, |joint| self.joints[joint].bodies)?;

        let (patches, wheel_ties) = (self.contacts.check(stores)?, self.vehicles.check(stores)?);
        let role =
            |body: &Body<D>| (body.is_alive() && body.is_enabled()).then(|| body.body_type() == BodyType::Dynamic);
        self.islands.check(stores.moving.bodies.iter().map(role), |kind, tie| match (kind, tie.id as usize) {
            (TieKind::Joint, id) => self
                .joints
                .get(id)
                .is_some_and(|joint| joint.tied && (joint.bodies, joint.cost) == (tie.bodies, tie.cost)),
            (TieKind::Wheel, id) => wheel_ties.get(id) == Some(&true) && self.vehicles.ties[id] == tie.bodies,
            (TieKind::Patch, id) => {
                let pair = || &self.contacts.pairs[self.contacts.links[id].pair as usize];
                patches.get(id) == Some(&true) && !tie.cost.is_rig() && pair().bodies == tie.bodies
            }
        })
    }

    fn check_bodies(&self) -> Result<(), String> {
        let (mut bodies, mut colliders, forced) = (0, 0, BTreeSet::from_iter(&self.forced_asleep));
        for body in self.bodies() {
            let (id, store) = (body.id, self.stores.of(body.key));
            ensure!(as_floats(&[body.state]).iter().all(|value| value.is_finite()), "{id:?} is not finite");
            for collider in store.colliders_of(body.key.index()) {
                ensure!(store.colliders[collider as usize].body == body.key, "{id:?} lists another's collider");
                let bounds = Aabb::new(&store.tracks[collider as usize].bounds);
                ensure!(
                    !body.is_enabled() || store.tree.holds(collider, bounds),
                    "the tree has lost a collider of {id:?}"
                );
                colliders += 1;
            }
            if let Some(index) = body.key.moving().filter(|_| body.is_enabled()) {
                let group = &self.islands.groups[self.islands.members[index as usize].group as usize];
                let place = self.islands.places[index as usize] as usize;
                ensure!(group.bodies.get(place) == Some(&index), "{id:?} is not in its place");
                ensure!(
                    body.sleeping == self.islands.is_asleep(index) || forced.contains(&index),
                    "{id:?} and its group differ on sleep"
                );
            }
            bodies += 1;
        }
        ensure!(bodies == self.body_count(), "a body has leaked");
        ensure!(
            colliders == self.stores.moving.colliders.count() + self.stores.statics.colliders.count(),
            "a collider has leaked"
        );
        Ok(())
    }

    fn check_groups(&self) -> Result<(), String> {
        let islands = &self.islands;
        let held: usize = islands.groups.iter().map(|group| group.bodies.len()).sum();
        ensure!(
            held == self.bodies().filter(|body| body.is_enabled() && !body.key.is_static()).count(),
            "the groups hold {held} bodies"
        );
        let awake = self.bodies().filter(|body| self.is_awake(body.key)).count();
        ensure!(awake == islands.awake_count(), "the tiles do not hold the {awake} awake bodies");
        let joints = self.joints.iter().filter(|joint| joint.tied).count();
        let (patches, wheels) = (self.contacts.patches.count(), self.vehicles.ties.count());
        for (kind, expected) in [(TieKind::Joint, joints), (TieKind::Patch, patches), (TieKind::Wheel, wheels)] {
            let (mut colors, mut count) = (vec![0_u32; islands.members.len()], 0);
            for (index, group) in islands.groups.iter().enumerate() {
                for (place, tie) in group.ties[kind as usize].iter().enumerate() {
                    let id = tie.id as usize;
                    ensure!(islands.tie_places[kind as usize][id] as usize == place, "{kind:?} {id} is misplaced");
                    for body in tie.bodies.into_iter().filter_map(Key::moving).map(|body| body as usize) {
                        ensure!(islands.members[body].group as usize == index, "{kind:?} {id} spans two groups");
                        if islands.members[body].dynamic && usize::from(tie.color) != OVERFLOW {
                            ensure!(colors[body] >> tie.color & 1 == 0, "body {body} is twice in one colour");
                            colors[body] |= 1 << tie.color;
                        }
                    }
                    count += 1;
                }
            }
            ensure!(count == expected, "{count} of {expected} of kind {kind:?} are in groups");
            let recorded = islands.members.iter().map(|member| member.colors[kind as usize]);
            ensure!(recorded.eq(colors), "a body's record of its colours is wrong");
        }
        Ok(())
    }

    fn check_pairs(&self) -> Result<(), String> {
        let contacts = &self.contacts;
        let (mut seen, mut patches, mut watched) = (BTreeSet::new(), 0, 0);
        for body in self.bodies().map(|body| body.key) {
            for index in contacts.adjacency.edges(body) {
                let pair = &contacts.pairs[index as usize];
                ensure!(pair.bodies.contains(&body), "pair {index} is in the list of another body");
                if pair.bodies[0] != body {
                    continue;
                }
                let [a, b] = pair.colliders;
                ensure!(seen.insert((a.min(b), a.max(b))), "pair {index} exists twice");
                let heeds_joints = pair.is_sensor() || pair.muted == self.forbids_contact(pair.bodies);
                ensure!(heeds_joints, "pair {index} ignores its joints");
                let awake = pair.bodies.into_iter().any(|body| self.is_awake(body));
                ensure!(pair.place != NONE || !awake, "pair {index} is awake but not watched");
                if pair.place != NONE {
                    ensure!(contacts.watched[pair.place as usize].pair == index, "pair {index} is misplaced");
                    watched += 1;
                }
                let touching = contacts.patches_of(index).filter(|&id| contacts.patches[id as usize].0.is_touching());
                ensure!(
                    pair.is_sensor() || touching.count() == pair.touching as usize,
                    "pair {index} miscounts its touching patches"
                );
                patches += contacts.patches_of(index).count();
            }
        }
        ensure!(seen.len() == contacts.pairs.count(), "a pair has leaked");
        ensure!(watched == contacts.watched.len(), "a removed pair is watched");
        ensure!(patches == contacts.patches.count(), "a patch has leaked");
        Ok(())
    }
}
