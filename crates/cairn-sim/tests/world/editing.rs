//! Any order of edits and steps leaves a sound world.

use crate::support::*;
use std::collections::HashSet;

in_2d_and_3d!(random_edits_keep_every_invariant, a_ragdoll_comes_apart_in_any_order);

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

fn any_place<D: Space>(rng: &mut Rng) -> D::Point {
    D::place(any_vector(rng) * vec3(4.0, 1.5, 1.0) + 2.0 * Vec3::Y)
}

fn any_body<D: Space>(rng: &mut Rng) -> BodyDef<D> {
    let mut def = match rng.u32(..10) {
        0 => BodyDef::fixed(),
        1 => BodyDef::kinematic(),
        _ => BodyDef::dynamic().lock_rotation(rng.u32(..10) == 0),
    };
    if def.body_type != BodyType::Dynamic && rng.bool() {
        def = def.shape(D::tiled_floor(1.0, 0.5));
    }
    for _ in 0..rng.choice([0, 1, 1, 1, 1, 2, 3]).unwrap() {
        let shape = Convex::ALL[rng.usize(..4)].shape::<D>(0.4 + 0.6 * rng.f32());
        let bounce = if rng.u32(..5) == 0 { rng.f32() } else { 0.0 };
        def = def.shape(shape.offset(D::lower_vector(0.4 * any_vector(rng))).restitution(bounce));
    }
    def.at(any_place::<D>(rng)).rotation(D::any_rotation(rng))
}

/// A joint that is at rest where the bodies now are.
fn any_joint<D: Space>(rng: &mut Rng, scene: &Scene<D>, a: BodyId, b: BodyId) -> JointDef<D> {
    let middle = scene.position(a).midpoint(scene.position(b));
    let anchor = |body| D::lower_vector(scene[body].quaternion().inverse() * (middle - scene.position(body)));
    let hinge = JointDef::revolute(a, b).anchors(anchor(a), anchor(b)).collide_connected(rng.bool());
    match rng.u32(..3) {
        0 => hinge.limits(-rng.f32(), rng.f32()),
        1 if D::DIMENSIONS == 3 => JointDef { kind: JointKind::Spherical, ..hinge },
        _ => hinge,
    }
}

fn edit_at_random<D: Space>(rng: &mut Rng, scene: &mut Scene<D>, bodies: &mut Vec<BodyId>, joints: &mut Vec<JointId>) {
    let roll = if bodies.len() < 4 { 0 } else { rng.u32(..20) };
    rng.shuffle(bodies);
    match roll {
        0..4 => bodies.push(scene.add(any_body(rng))),
        4..7 => scene.remove_body(bodies.swap_remove(0)).unwrap(),
        7 => scene.set_pose(bodies[0], any_place::<D>(rng), D::any_rotation(rng)).unwrap(),
        8 | 9 if scene[bodies[0]].body_type() == BodyType::Dynamic => {
            let joint = any_joint(rng, scene, bodies[0], bodies[1]);
            joints.push(scene.add_joint(joint).unwrap());
        }
        10 if !joints.is_empty() => scene.remove_joint(joints.swap_remove(rng.usize(..joints.len()))).unwrap(),
        11 | 12 if scene[bodies[0]].body_type() != BodyType::Static => {
            let speed = rng.choice([0.0, 3.0]).unwrap();
            scene.set_velocity(bodies[0], D::lower_vector(speed * any_vector(rng))).unwrap();
            scene.set_angular_velocity(bodies[0], D::lower_spin(speed * any_vector(rng))).unwrap();
        }
        // Long enough for some bodies to fall asleep.
        13 => scene.watch(60, |scene| scene.validate().unwrap()),
        _ => scene.run(1),
    }
    joints.retain(|&joint| scene.joint(joint).is_some());
}

fn random_edits_keep_every_invariant<D: Space>() {
    for seed in 0..12 {
        let mut rng = Rng::with_seed(seed);
        let mut scene = Scene::<D>::with_floor();
        let (mut bodies, mut joints) = (Vec::new(), Vec::new());
        for call in 0..400 {
            edit_at_random(&mut rng, &mut scene, &mut bodies, &mut joints);
            assert_eq!(scene.validate(), Ok(()), "seed {seed}, call {call}");
            assert_eq!((scene.body_count(), scene.joints().count()), (bodies.len() + 1, joints.len()));
            assert_eq!(scene.bodies().count(), scene.body_count());
            assert!(bodies.iter().all(|&body| scene.position(body).is_finite()), "seed {seed}, call {call}");
        }
        bodies.into_iter().for_each(|body| scene.remove_body(body).unwrap());
        scene.run(1);
        assert_every_enter_has_its_exit(&scene.log, &format!("seed {seed}"));
    }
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
