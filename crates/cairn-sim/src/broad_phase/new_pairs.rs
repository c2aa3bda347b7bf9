//! A pair is new if its boxes overlap now and did not before. No table of known pairs is needed.

use super::Tree;
use super::tree::Aabb;
use crate::Dim;
use crate::exec::{Crew, Shared};
use crate::lanes::{Lanes, dispatch, set_bits};
use crate::math::Bounds;
use crate::storage::{Key, Stores};

/// A tree, and whether it is the static one.
type Side<'a> = (&'a Tree, bool);

/// Leaves the new pairs of colliders in `found[0]`, sorted, each as the lower key above the higher one.
/// `found` has one list per worker.
pub(crate) fn find_new_pairs<D: Dim>(stores: &mut Stores<D>, crew: Crew, found: &mut [Vec<u64>]) {
    found.iter_mut().for_each(Vec::clear);
    let statics_changed = !stores.statics.tree.is_settled();
    let changed = if statics_changed { &[false, true][..] } else { &[false] };

    let (moving, statics) = ((&stores.moving.tree, false), (&stores.statics.tree, true));
    let (lists, simd) = (Shared::new(found), crew.simd);
    for (side, others) in [(moving, &[moving, statics][..]), (statics, &[moving])] {
        let leaves = side.0.changed_leaves();
        crew.split(0..leaves.len(), 16, &|part, worker| {
            dispatch!(simd, L => search::<D, L>(side, &leaves[part], others, lists.claim(worker)));
        });
    }

    changed.iter().for_each(|&is_static| stores.edit(is_static).tree.settle());
    if let [all, others @ ..] = found {
        others.iter_mut().for_each(|list| all.append(list));
        all.sort_unstable();
        // Two shapes that both moved find each other.
        all.dedup();
    }
}

/// The moved shapes of a leaf are neighbours, so they share one walk through each tree.
fn search<D: Dim, L: Lanes>((tree, is_static): Side, leaves: &[u32], others: &[Side], found: &mut Vec<u64>) {
    L::enter(
        #[inline(always)]
        || {
            for &leaf in leaves {
                let (now, before) = (tree.boxes(leaf), tree.earlier_boxes(leaf));
                let moved = now.grown_from::<D, L>(before);
                let all = set_bits(moved).fold(Aabb::EMPTY, |all, lane| all.union(&now.get(lane)));
                for &(other, other_is_static) in others {
                    other.for_each_leaf::<D, L>(
                        &all.bounds(),
                        #[inline(always)]
                        |near, _| {
                            let (near_now, near_before) = (other.boxes(near), other.earlier_boxes(near));
                            let mut new = 0;
                            for lane in set_bits(moved) {
                                let overlap = near_now.overlapping::<D, L>(&Bounds::splat(&now.get(lane).bounds()));
                                let known = near_before.overlapping::<D, L>(&Bounds::splat(&before.get(lane).bounds()));
                                new |= u64::from(overlap & !known) << (8 * lane);
                            }
                            for bit in set_bits(new) {
                                let a = Key::new(is_static, tree.item(leaf, bit / 8)).0;
                                let b = Key::new(other_is_static, other.item(near, bit % 8)).0;
                                found.push(u64::from(a.min(b)) << 32 | u64::from(a.max(b)));
                            }
                        },
                    );
                }
            }
        },
    );
}
