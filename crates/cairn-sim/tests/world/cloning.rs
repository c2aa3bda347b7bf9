//! A clone of a world is a snapshot.

use crate::support::*;

in_2d_and_3d!(a_clone_continues_bit_for_bit, a_clone_is_untouched_by_its_original, the_hash_sees_the_smallest_change);

/// A kinematic pusher about to plough into 200 bodies, some jointed and some asleep.
fn plough<D: Space>() -> (Scene<D>, Vec<BodyId>) {
    let mut scene = Scene::<D>::with_floor();
    scene.add(fixed(D::tiled_floor(10.0, 1.0), 5.0, 0.05));
    let def = |i: usize| dynamic(Convex::ALL[i / 5 % 4].shape(0.5), 1.1 * (i / 5) as f32, 0.3 + 0.5 * (i % 5) as f32);
    let bodies: Vec<BodyId> = (0..200).map(|i| scene.add(def(i))).collect();
    for pair in bodies.chunks(10) {
        let hinge = JointDef::revolute(pair[0], pair[1]).anchors(D::vector(0.0, 0.25, 0.0), D::vector(0.0, -0.25, 0.0));
        scene.add_joint(hinge.limits(-0.5, 0.5)).unwrap();
    }
    scene.add(kinematic(D::block(1.0, 4.0, 6.0), -4.0, 2.0).velocity(D::vector(4.0, 0.0, 0.0)));
    (scene, bodies)
}

/// Plays on with spawns and removals. Returns all that a game could see of it.
fn play<D: Space>(scene: &mut Scene<D>, bodies: &[BodyId]) -> Vec<(BodyId, u64, String)> {
    let mut seen = Vec::new();
    for round in 0..15 {
        scene.remove_body(bodies[7 * round]).unwrap();
        let new = scene.add(dynamic(Shape::ball(0.3), round as f32, 4.0));
        scene.log.clear();
        scene.run(10);
        seen.push((new, scene.state_hash(), format!("{:?}", scene.log)));
    }
    seen
}

fn a_clone_continues_bit_for_bit<D: Space>() {
    let (mut scene, bodies) = plough::<D>();
    scene.run(90);
    assert!((10..200).contains(&scene.awake_count()), "{} bodies are awake", scene.awake_count());
    // The exits of this removal are still to be reported when the clone is made.
    scene.remove_body(bodies[1]).unwrap();
    let mut clone = scene.clone();
    assert_eq!(play(&mut scene, &bodies), play(&mut clone, &bodies));
}

fn a_clone_is_untouched_by_its_original<D: Space>() {
    let mut scene = Scene::<D>::new();
    let floor = scene.add(BodyDef::fixed().shape(D::floor()));
    let body = scene.add(dynamic(D::cube(1.0), 0.0, 2.0));
    scene.run(1);
    let mut clone = scene.clone();
    scene.set_pose(floor, D::point(0.0, -1.0, 0.0), D::turn(0.0)).unwrap();
    scene.run_until_asleep();
    clone.run_until_asleep();
    assert_near!(scene.position(body).y, -0.5, 0.005);
    assert_near!(clone.position(body).y, 0.5, 0.005);
}

fn the_hash_sees_the_smallest_change<D: Space>() {
    let hash = |[x, angle, speed, rate]: [f32; 4]| {
        let mut scene = Scene::<D>::new();
        let def = dynamic(D::cube(1.0), x, 0.0).rotation(D::turn(angle));
        scene.add(def.velocity(D::vector(speed, 0.0, 0.0)).angular_velocity(D::spin(rate)));
        scene.state_hash()
    };
    assert_eq!(hash([1.0; 4]), hash([1.0; 4]));
    for part in 0..4 {
        let mut changed = [1.0; 4];
        changed[part] += 4.0 * f32::EPSILON;
        assert_ne!(hash(changed), hash([1.0; 4]), "for part {part}");
    }
}
