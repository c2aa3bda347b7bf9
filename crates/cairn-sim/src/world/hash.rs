//! A fingerprint of a world's state.

use super::World;
use crate::Dim;
use crate::lanes::{Record, as_floats};
use xxhash_rust::xxh3::Xxh3;

fn add<R: Record>(hasher: &mut Xxh3, record: &R) {
    as_floats(std::slice::from_ref(record)).iter().for_each(|value| hasher.update(&value.to_le_bytes()));
}

impl<D: Dim> World<D> {
    pub(super) fn hash_state(&self) -> u64 {
        let mut hasher = Xxh3::new();
        for body in self.bodies() {
            add(&mut hasher, &body.state.pose);
            add(&mut hasher, &body.state.velocity);
            hasher.update(&[body.sleeping.into()]);
        }
        let characters = self.characters().flat_map(|character| character.fingerprint());
        let vehicles = self.vehicles.all.iter().flat_map(|vehicle| vehicle.fingerprint()).map(f64::from);
        characters.chain(vehicles).for_each(|value| hasher.update(&(value + 0.0).to_le_bytes()));
        for joint in self.joints.iter().filter(|joint| joint.is_alive()) {
            add(&mut hasher, &joint.progress());
            match &joint.rig {
                Some(rig) => add(&mut hasher, &rig.held),
                None => {
                    add(&mut hasher, &joint.pin.state);
                    add(&mut hasher, &joint.hinge.state);
                }
            }
        }
        if !self.waters.all.is_empty() {
            let waters: Vec<_> = self.waters.all.iter().map(|water| &water.def).collect();
            let exclusions: Vec<_> = self.waters.exclusions.iter().map(|exclusion| &exclusion.def).collect();
            hasher.update(&postcard::to_allocvec(&(self.waters.time, waters, exclusions)).unwrap_or_default());
        }
        hasher.digest()
    }
}
