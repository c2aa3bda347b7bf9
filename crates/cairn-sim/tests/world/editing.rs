//! Any order of removals leaves a sound world.

use crate::support::*;
use std::collections::HashSet;

in_2d_and_3d!(a_ragdoll_comes_apart_in_any_order);

/// Asserts that enters and exits alternate for each pair of shapes, and that none is left touching.
fn assert_every_enter_has_its_exit<D: Space>(log: &[ContactEvent<D>], case: &str) {
    let mut touching = HashSet::new();
    for event in log {
        let pair = (event.a.body, event.a.index, event.b.body, event.b.index);
        let alternates = if event.phase == Phase::Enter { touching.insert(pair) } else { touching.remove(&pair) };
        assert!(alternates, "{case}: {event:?} is out of turn");
    }
    assert!(!log.is_empty() && touching.is_empty(), "{case}: no exit for {touching:?}");
}

#[derive(Clone, Copy)]
enum Part {
    Body(BodyId),
    Joint(JointId),
}

fn a_ragdoll_comes_apart_in_any_order<D: Space>() {
    let mut awake = Scene::<D>::with_floor();
    let limbs: Vec<BodyId> = (0..10).map(|i| awake.add(dynamic(D::block(0.9, 0.3, 0.3), i as f32, 0.2))).collect();
    let mut parts: Vec<Part> = limbs.iter().map(|&limb| Part::Body(limb)).collect();
    for pair in limbs.windows(2) {
        let hinge = JointDef::revolute(pair[0], pair[1]).anchors(D::vector(0.5, 0.0, 0.0), D::vector(-0.5, 0.0, 0.0));
        parts.push(Part::Joint(awake.add_joint(hinge.limits(-1.0, 1.0)).unwrap()));
    }
    awake.run(10);
    let mut asleep = awake.clone();
    asleep.run_until_asleep();

    for seed in 0..200 {
        let mut scene = if seed % 2 == 0 { awake.clone() } else { asleep.clone() };
        Rng::with_seed(seed).shuffle(&mut parts);
        for &part in &parts {
            match part {
                Part::Body(body) => scene.remove_body(body).unwrap(),
                Part::Joint(joint) => assert_eq!(scene.joint(joint).is_some(), scene.remove_joint(joint).is_ok()),
            }
            scene.run(usize::from(seed % 4 >= 2));
        }
        scene.run(1);
        assert_eq!((scene.body_count(), scene.awake_count(), scene.joints().count()), (1, 0, 0), "seed {seed}");
        assert_every_enter_has_its_exit(&scene.log, &format!("seed {seed}"));
    }
}
