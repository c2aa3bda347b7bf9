//! Every rule that the world's structures keep between steps.

use super::World;
use crate::Dim;
use crate::broad_phase::Aabb;
use crate::islands::{OVERFLOW, TieKind};
use crate::lanes::as_floats;
use crate::storage::{Key, NONE};
use std::collections::BTreeSet;

macro_rules! ensure {
    ($holds:expr, $($rule:tt)*) => {
        if !$holds {
            return Err(format!($($rule)*));
        }
    };
}

impl<D: Dim> World<D> {
    pub(super) fn check_invariants(&self) -> Result<(), String> {
        self.check_bodies()?;
        self.check_groups()?;
        self.check_pairs()
    }

    fn check_bodies(&self) -> Result<(), String> {
        let (mut bodies, mut colliders) = (0, 0);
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
                let forced = self.forced_asleep.contains(&index);
                ensure!(
                    body.sleeping == self.islands.is_asleep(index) || forced,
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
        for (kind, expected) in [(TieKind::Joint, joints), (TieKind::Patch, self.contacts.patches.count())] {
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
                ensure!(pair.muted == self.joint_forbids_contact(pair.bodies), "pair {index} ignores its joints");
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
