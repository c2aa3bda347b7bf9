//! Precision far from the origin.

use crate::support::*;

in_2d_and_3d!(
    a_slow_drift_adds_up,
    a_stack_rests_as_at_the_origin,
    a_pendulum_swings_as_at_the_origin,
    a_ball_rolls_over_a_mesh_as_at_the_origin,
    a_bullet_stops_at_a_wall_as_at_the_origin,
);

/// Builds a scene about the origin and again 5 km and 100 km out on every axis, and asserts that the body which
/// `build` returns ends within a millimetre of the same place. Returns that place.
fn same_everywhere<D: Space>(steps: usize, build: impl Fn(&mut Scene<D>, &Shift<D>) -> BodyId) -> Vec3 {
    let [near, far, farther] = [0.0, 5_000.3, -100_000.7].map(|distance| {
        let origin = D::lift_point(D::lower_point(DVec3::splat(distance)));
        let mut scene = Scene::<D>::new();
        let shift =
            move |def: BodyDef<D>| BodyDef { position: D::lower_point(D::lift_point(def.position) + origin), ..def };
        let body = build(&mut scene, &shift);
        scene.run(steps);
        ((D::lift_point(scene[body].position()) - origin).as_vec3(), scene.awake_count())
    });
    assert_near!(far.0, near.0, 1e-3);
    assert_near!(farther.0, near.0, 1e-3);
    assert_eq!([far.1, farther.1], [near.1; 2], "the counts of awake bodies differ");
    near.0
}

type Shift<D> = dyn Fn(BodyDef<D>) -> BodyDef<D>;

fn a_slow_drift_adds_up<D: Space>() {
    let end = same_everywhere::<D>(600, |scene, shift| {
        scene.add(shift(dynamic(Shape::ball(0.5), 0.0, 0.0).gravity_scale(0.0).velocity(D::vector(0.1, 0.0, 0.0))))
    });
    assert_near!(end, Vec3::X, 1e-3);
}

fn a_stack_rests_as_at_the_origin<D: Space>() {
    let top = same_everywhere::<D>(300, |scene, shift| {
        scene.add(shift(BodyDef::fixed().shape(D::floor())));
        let stack: [BodyId; 10] = std::array::from_fn(|i| scene.add(shift(dynamic(D::cube(1.0), 0.0, i as f32 + 0.5))));
        stack[9]
    });
    assert_near!(top, 9.5 * Vec3::Y, 0.05);
}

fn a_pendulum_swings_as_at_the_origin<D: Space>() {
    let end = same_everywhere::<D>(100, |scene, shift| {
        let pivot = scene.add(shift(BodyDef::fixed()));
        let ball = scene.add(shift(dynamic(Shape::ball(0.2), 1.0, 0.0)));
        let hinge = JointDef::revolute(pivot, ball).anchors(D::vector(0.0, 0.0, 0.0), D::vector(-1.0, 0.0, 0.0));
        scene.add_joint(hinge).unwrap();
        ball
    });
    assert_near!(end.length(), 1.0, 0.005);
}

fn a_ball_rolls_over_a_mesh_as_at_the_origin<D: Space>() {
    let end = same_everywhere::<D>(120, |scene, shift| {
        scene.add(shift(BodyDef::fixed().shape(D::tiled_floor(4.0, 0.25))));
        let ball = dynamic(Shape::ball(0.1), 0.0, 0.1).velocity(D::vector(1.0, 0.0, 0.0));
        scene.add(shift(ball.angular_velocity(D::spin(-10.0))))
    });
    assert_near!(end, vec3(2.0, 0.1, 0.0), 0.02);
}

fn a_bullet_stops_at_a_wall_as_at_the_origin<D: Space>() {
    let end = same_everywhere::<D>(10, |scene, shift| {
        scene.add(shift(fixed(D::block(0.05, 4.0, 4.0), 0.025, 0.0)));
        scene.add(shift(dynamic(Shape::ball(0.02), -5.0, 0.0).gravity_scale(0.0).velocity(D::vector(120.0, 0.0, 0.0))))
    });
    assert_near!(end, -0.02 * Vec3::X, 0.01);
}
