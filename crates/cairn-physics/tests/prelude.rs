//! The prelude is all that a game has to import.

use cairn::prelude::*;

#[test]
fn a_3d_world_needs_only_the_prelude() {
    let mut world = World::<D3>::new();
    world.add_body(BodyDef::fixed().shape(Shape::cuboid(20.0, 1.0, 20.0))).unwrap();
    let ball = world.add_body(BodyDef::dynamic().at(Vec3::Y * 2.0).shape(Shape::ball(0.5))).unwrap();
    (0..120).for_each(|_| world.step());
    assert!(world[ball].position().distance(DVec3::Y) < 0.02);
}
