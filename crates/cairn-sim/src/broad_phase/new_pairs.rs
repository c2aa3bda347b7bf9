//! A pair is new if its boxes overlap now and did not before. No table of known pairs is needed.

use super::Tree;
use crate::Dim;
use crate::exec::{Crew, Shared};
use crate::lanes::{Lanes, dispatch};
use crate::storage::{Key, Stores};

/// Leaves the new pairs of colliders in `found[0]`, sorted, each as the lower key above the higher one.
/// `found` has one list per worker.
pub(crate) fn find_new_pairs<D: Dim>(stores: &mut Stores<D>, crew: Crew, found: &mut [Vec<u64>]) {
    found.iter_mut().for_each(Vec::clear);
    let statics_changed = !stores.statics.tree.is_settled();
    let changed = if statics_changed { &[false, true][..] } else { &[false] };

    changed.iter().for_each(|&is_static| stores.edit(is_static).tree.refresh());
    let (moving, statics) = (&stores.moving.tree, &stores.statics.tree);
    let (lists, simd) = (Shared::new(found), crew.simd);
    for (side, others) in [((moving, false), &[moving, statics][..]), ((statics, true), &[moving])] {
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

/// `others` is the moving tree, and perhaps the static one.
fn search<D: Dim, L: Lanes>((tree, is_static): (&Tree, bool), leaves: &[u32], others: &[&Tree], found: &mut Vec<u64>) {
    L::enter(
        #[inline(always)]
        || {
            for &leaf in leaves {
                tree.for_each_new_pair::<D, L>(leaf, others, |own, other_tree, other| {
                    let (a, b) = (Key::new(is_static, own).0, Key::new(other_tree == 1, other).0);
                    // A shape that is new to the tree finds itself.
                    if a != b {
                        found.push(u64::from(a.min(b)) << 32 | u64::from(a.max(b)));
                    }
                });
            }
        },
    );
}
