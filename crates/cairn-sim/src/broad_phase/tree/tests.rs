//! What the public API cannot show without a clock: the work of keeping a tree fresh, and the tree that it leaves.

use super::{Aabb, NONE, Tree};

const COUNT: u32 = 100_000;

fn unit_box(low: [f32; 3]) -> Aabb {
    Aabb { low, high: low.map(|side| side + 1.0) }
}

/// How many nodes a search for `bounds` opens.
fn opened(tree: &Tree, node: u32, bounds: &Aabb) -> usize {
    let node = &tree.nodes[node as usize];
    let meets = |lane: &usize| {
        let other = node.boxes.get(*lane);
        node.height > 0
            && (0..3).all(|axis| other.low[axis] <= bounds.high[axis] && bounds.low[axis] <= other.high[axis])
    };
    1 + (0..node.count as usize).filter(meets).map(|lane| opened(tree, node.children[lane], bounds)).sum::<usize>()
}

/// Searches cost at most twice what they do in a tree built in one go.
fn assert_good(tree: &Tree, boxes: &[Aabb]) {
    let fresh = Tree::from_boxes(3, &boxes.iter().map(|bounds| [bounds.low, bounds.high]).collect::<Vec<_>>());
    let cost = |tree: &Tree| boxes.iter().step_by(37).map(|bounds| opened(tree, tree.root, bounds)).sum::<usize>();
    assert!(cost(tree) <= 2 * cost(&fresh), "{} against {} with {} items", cost(tree), cost(&fresh), boxes.len());
}

fn add_and_remove_one_at_a_time(boxes: &[Aabb]) {
    let (mut tree, mut rebuilt) = (Tree::new(3), 0);
    let mut refresh = |tree: &mut Tree| {
        tree.refresh();
        rebuilt += if tree.waste == 0.0 { tree.count } else { 0 };
    };
    for item in 0..COUNT {
        tree.set(item, boxes[item as usize]);
        refresh(&mut tree);
        if item % 10_000 == 9_999 {
            assert_good(&tree, &boxes[..=item as usize]);
        }
    }
    for item in 0..COUNT {
        if item % 10_000 == 5_000 {
            assert_good(&tree, &boxes[item as usize..]);
        }
        tree.remove(item);
        refresh(&mut tree);
    }
    assert_eq!(tree.root, NONE);
    assert!(rebuilt < 20 * COUNT as usize, "rebuilds handled {rebuilt} items");
}

#[test]
fn items_in_order_along_a_line_cost_linear_work_and_leave_a_good_tree() {
    add_and_remove_one_at_a_time(&(0..COUNT).map(|i| unit_box([1.5 * i as f32, 0.0, 0.0])).collect::<Vec<_>>());
}

#[test]
fn items_row_by_row_cost_linear_work_and_leave_a_good_tree() {
    let cell = |i: u32| unit_box([(i % 316) as f32 * 1.5, 0.0, (i / 316) as f32 * 1.5]);
    add_and_remove_one_at_a_time(&(0..COUNT).map(cell).collect::<Vec<_>>());
}

#[test]
fn scattered_items_cost_linear_work_and_leave_a_good_tree() {
    let mut rng = fastrand::Rng::with_seed(1);
    add_and_remove_one_at_a_time(
        &(0..COUNT).map(|_| unit_box([(); 3].map(|()| 200.0 * rng.f32()))).collect::<Vec<_>>(),
    );
}

#[cfg(feature = "3d")]
#[test]
fn an_infinite_box_finds_each_item_and_no_empty_lane() {
    let tree = Tree::from_boxes(3, &(0..21).map(|item| [[item as f32; 3]; 2]).collect::<Vec<_>>());
    let (everything, mut found) = (Aabb { low: [f32::NEG_INFINITY; 3], high: [f32::INFINITY; 3] }, Vec::new());
    tree.collect::<crate::D3, f32>(&everything.bounds(), &mut found);
    found.sort_unstable();
    assert!(found.drain(..).eq(0..21));

    let around = || super::Around::new(glam::DVec3::ZERO, glam::DVec3::INFINITY);
    tree.search::<crate::D3, u8, 1>(crate::Simd::best(), &around(), 1.0, &[], &mut |item| {
        found.push(item);
        1.0
    });
    let gauge = super::Touching(around());
    Tree::sweep_both::<crate::D3>([Some(&tree), None], crate::Simd::best(), &gauge, &mut |items| found.extend(items));
    found.sort_unstable();
    assert!(found.into_iter().eq((0..21).flat_map(|item| [item; 2])));
}
