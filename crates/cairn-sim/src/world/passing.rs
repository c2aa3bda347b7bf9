//! Pairs of bodies that pass through each other, whatever their layers.

use super::World;
use crate::storage::Key;
use crate::{BodyId, Dim, Error, Filter, QueryFilter};

impl<D: Dim> World<D> {
    /// Has two bodies pass through each other, or collide again. This holds for characters and wheels too. Sensors and
    /// queries still see both.
    pub fn set_passing(&mut self, a: BodyId, b: BodyId, passes: bool) -> Result<(), Error> {
        (D::entry().set_passing)(self, [a, b], passes)
    }

    /// The bodies that one passes through, the oldest first.
    pub fn passed_by(&self, id: BodyId) -> &[BodyId] {
        self.passing.get(&id).map_or(&[], Vec::as_slice)
    }

    /// Sees what a shape of this body, with these layers, can run into.
    #[inline]
    pub(crate) fn obstacles_to(&self, id: BodyId, layers: Filter) -> QueryFilter<'_> {
        QueryFilter::from(layers).ignore(id).ignore_all(self.passed_by(id))
    }

    pub(super) fn change_passing(&mut self, [a, b]: [BodyId; 2], passes: bool) -> Result<(), Error> {
        let keys = [self.live(a)?.key, self.live(b)?.key];
        if a == b {
            return Err(Error::invalid("b", "must differ from `a`"));
        }
        if self.passed_by(a).contains(&b) != passes {
            self.list_passing(a, b, passes);
            self.list_passing(b, a, passes);
            self.characters.disturbed = true;
            self.review_muting(keys);
        }
        Ok(())
    }

    /// Before a body is removed.
    pub(super) fn forget_passing(&mut self, id: BodyId) {
        self.passing.remove(&id).into_iter().flatten().for_each(|other| self.list_passing(other, id, false));
    }

    fn list_passing(&mut self, body: BodyId, other: BodyId, passes: bool) {
        let others = self.passing.entry(body).or_default();
        others.retain(|&listed| listed != other);
        if passes {
            others.insert(others.partition_point(|&listed| listed < other), other);
        } else if others.is_empty() {
            self.passing.remove(&body);
        }
    }

    /// Whether these bodies never collide, because they pass or a joint says so.
    pub(super) fn forbids_contact(&self, [a, b]: [Key; 2]) -> bool {
        let id = |key: Key| self.body_at(key).id;
        self.joint_forbids_contact([a, b]) || !self.passing.is_empty() && self.passed_by(id(a)).contains(&id(b))
    }
}
