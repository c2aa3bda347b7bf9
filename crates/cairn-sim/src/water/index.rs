//! Trees over waters and exclusions, so that a body tests only those near it.

use super::{Exclusion, Surface, Water};
use crate::broad_phase::{Aabb, Along, Around, Tree};
use crate::{BodyId, Dim, Simd};
use glam::DVec3;

/// Stands for the bottom of a bottomless water. It is below the end of the world.
const ABYSS: f64 = -4e9;

/// Rounded outward, by more than the sums that led here can have lost.
fn box_around(center: DVec3, half_extents: DVec3) -> Aabb {
    let half_extents = half_extents + (center.abs() + half_extents) * f64::from(f32::EPSILON) + 1e-6;
    Aabb { low: (center - half_extents).as_vec3().to_array(), high: (center + half_extents).as_vec3().to_array() }
}

/// The waters' bottoms, in a frame whose Y axis is up. The highest one below a point is the first on the way down.
pub(crate) struct WaterIndex(Tree);

impl WaterIndex {
    /// Up to this many waters are sooner tested one by one.
    pub const FEW: usize = 8;

    pub fn new<D: Dim>(waters: &[Water<D>]) -> Self {
        let bottoms = waters.iter().map(|water| Self::bottom_of::<D>(&water.surface));
        Self(Tree::from_boxes(D::AXES, &bottoms.map(|Aabb { low, high }| [low, high]).collect::<Vec<_>>()))
    }

    pub fn bottom_of<D: Dim>(surface: &Surface) -> Aabb {
        let sides = surface.sides[..D::AXES - 1].iter().map(|&(axis, half)| surface.levelled(axis).abs() * half);
        box_around(surface.levelled(surface.center).with_y(surface.bottom.max(ABYSS)), sides.sum::<DVec3>().with_y(0.0))
    }

    /// Offers all waters that may hold a point, in no set order. `offer` returns the highest bottom that does so far.
    pub fn search<D: Dim>(&self, point: DVec3, simd: Simd, mut offer: impl FnMut(usize) -> f64) {
        let path = Along::new(point, DVec3::ZERO, DVec3::NEG_Y);
        let limit = |bottom: f64| ((point.y - bottom.max(ABYSS)).max(0.0) as f32).next_up();
        self.0.search::<D, u8, 1>(simd, &path, limit(ABYSS), &[], &mut |water| limit(offer(water as usize)));
    }
}

/// The exclusions, where they were last seen.
#[derive(Default)]
pub(crate) struct ExclusionIndex {
    tree: Tree,
    /// By exclusion, as the tree has them.
    boxes: Vec<Aabb>,
    /// Around them all, if there are any.
    bounds: Option<Aabb>,
}

impl ExclusionIndex {
    pub fn update<D: Dim>(&mut self, exclusions: &[Exclusion<D>]) {
        if self.boxes.is_empty() || self.boxes.len() > exclusions.len() {
            self.tree = Tree::new(D::AXES);
            self.boxes.clear();
        }
        self.boxes.resize(exclusions.len(), Aabb::EMPTY);
        for ((index, exclusion), known) in (0..).zip(exclusions).zip(&mut self.boxes) {
            // One that excludes nothing may stay where it is.
            let Some((origin, _)) = exclusion.seen else { continue };
            let bounds = box_around(origin, DVec3::splat(1.001 * exclusion.def.shape.reach()));
            if std::mem::replace(known, bounds) != bounds {
                self.tree.set(index, bounds);
            }
        }
        self.bounds = self.boxes.iter().copied().reduce(|all, next| all.union(&next));
        self.tree.refresh();
        self.tree.settle();
    }

    #[inline(always)]
    pub fn keep_dry<D: Dim>(&self, exclusions: &[Exclusion<D>], body: BodyId, center: DVec3, simd: Simd) -> bool {
        let mut is_dry = false;
        let is_within =
            |Aabb { low, high }: Aabb| (0..D::AXES).all(|i| (low[i]..=high[i]).contains(&(center[i] as f32)));
        if self.bounds.is_some_and(is_within) {
            self.tree.search::<D, u8, 1>(simd, &Around::new(center, DVec3::ZERO), 0.0, &[], &mut |index| {
                let exclusion = &exclusions[index as usize];
                is_dry = exclusion.keeps_dry(&exclusion.seen, body, center);
                if is_dry { -1.0 } else { 0.0 }
            });
        }
        is_dry
    }
}
