//! An axis-aligned box.

use glam::{BVec3, DVec3};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Bounds {
    pub(crate) low: DVec3,
    pub(crate) high: DVec3,
}

impl Bounds {
    pub(crate) const EMPTY: Self = Self { low: DVec3::INFINITY, high: DVec3::NEG_INFINITY };

    pub(crate) fn around(centre: DVec3, half_extents: DVec3) -> Self {
        Self { low: centre - half_extents, high: centre + half_extents }
    }

    pub(crate) fn with(self, point: DVec3) -> Self {
        Self { low: self.low.min(point), high: self.high.max(point) }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.low.x > self.high.x
    }

    pub(crate) fn centre(&self) -> DVec3 {
        (self.low + self.high) / 2.0
    }

    pub(crate) fn size(&self) -> DVec3 {
        self.high - self.low
    }

    pub(crate) fn radius(&self) -> f64 {
        self.size().length() / 2.0
    }

    pub(crate) fn meets(&self, other: &Self) -> bool {
        self.low.cmple(other.high).all() && other.low.cmple(self.high).all()
    }

    /// Bits 0, 1 and 2 of a corner's index say whether it is high on X, Y and Z.
    pub(crate) fn corners(&self) -> [DVec3; 8] {
        std::array::from_fn(|i| DVec3::select(BVec3::new(i & 1 > 0, i & 2 > 0, i & 4 > 0), self.high, self.low))
    }
}

impl FromIterator<DVec3> for Bounds {
    fn from_iter<I: IntoIterator<Item = DVec3>>(points: I) -> Self {
        points.into_iter().fold(Self::EMPTY, Self::with)
    }
}
