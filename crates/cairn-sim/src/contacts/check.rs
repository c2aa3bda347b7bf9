//! The rules that the indices of pairs and patches keep.

use super::Contacts;
use crate::Dim;
use crate::error::ensure;
use crate::storage::{Key, NONE, Stores, Traits};

impl<D: Dim> Contacts<D> {
    /// The stores have been checked. Returns by patch whether it is in use.
    pub fn check(&self, stores: &Stores<D>) -> Result<Vec<bool>, String> {
        let (pairs, patches) = (self.pairs.occupancy()?, self.patches.occupancy()?);
        self.adjacency.check(stores.moving.bodies.len(), &pairs, |pair| self.pairs[pair].bodies)?;
        let watched = [self.watched_colliders.len(), self.budgets.len()] == [self.watched.len(); 2];
        ensure!(watched && self.links.len() == patches.len(), "the arrays of contacts differ in length");
        let colliders = [stores.moving.colliders.occupancy()?, stores.statics.colliders.occupancy()?];
        let exists = |key: Key| colliders[usize::from(key.is_static())].get(key.index()) == Some(&true);

        let (mut unlisted, mut special) = (patches.clone(), 0);
        for ((index, pair), &used) in (0..).zip(self.pairs.iter()).zip(&pairs) {
            let stays = pair.reported && pair.traits.contains(Traits::STAY_EVENTS);
            ensure!(!stays || self.staying.contains(&index), "pair {index} misses its stay events");
            if !used {
                ensure!(!pair.reported && pair.touching == 0, "removed pair {index} still touches");
                continue;
            }
            ensure!(pair.colliders.into_iter().all(exists), "pair {index} lacks a collider");
            let [a, b] = pair.colliders.map(|key| stores.collider(key));
            let copied =
                (pair.bodies, pair.kinds, pair.traits) == ([a.body, b.body], [a.kind, b.kind], a.traits | b.traits);
            let enabled = |key: Key| stores.of(key).bodies.get(key.index()).is_some_and(|body| body.is_enabled());
            let possible = a.may_meet(b) && a.kind >= b.kind && pair.bodies.into_iter().all(enabled);
            ensure!(copied && possible, "pair {index} does not fit its colliders");
            if pair.place != NONE {
                let watch = self.watched.get(pair.place as usize).map(|watch| (watch.patch, watch.kinds, watch.traits));
                let copied = watch == Some((pair.patch, pair.kinds, pair.traits));
                ensure!(
                    copied && self.watched_colliders[pair.place as usize] == pair.colliders,
                    "pair {index} is wrongly watched"
                );
            }
            let mut next = pair.patch;
            while next != NONE {
                let id = next as usize;
                let own = unlisted.get_mut(id).is_some_and(std::mem::take) && self.links[id].pair == index;
                ensure!(own && !pair.is_sensor(), "pair {index} lists another's patch");
                let surfaced = self.patches[id].0.surfaced != 0.0 || pair.traits.intersects(Traits::SURFACED);
                ensure!(!surfaced || id < self.surfaces.len(), "patch {id} has no surface");
                next = self.links[id].next;
            }
            special += usize::from(pair.traits.intersects(Traits::SPECIAL));
        }
        ensure!(!unlisted.contains(&true), "a patch has leaked");
        ensure!(special == self.special_pairs, "the special pairs are miscounted");
        let is_reported = |&pair: &u32| self.pairs.get(pair as usize).is_some_and(|pair| pair.reported);
        let listed =
            self.staying.iter().all(is_reported) && self.unreported.iter().all(|&pair| (pair as usize) < pairs.len());
        ensure!(listed, "a listed pair does not exist");
        Ok(patches)
    }
}
