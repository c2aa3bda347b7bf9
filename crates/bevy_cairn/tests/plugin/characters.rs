use crate::*;

#[derive(Component)]
struct Lift;

fn hero_at(y: f32) -> impl Bundle {
    (CharacterController3D::default(), Transform::from_xyz(0.0, y, 0.0))
}

#[test]
fn a_character_rides_a_platform_that_a_system_moves() {
    let mut app = game();
    let deck = Collider3D::new(ColliderShape::cuboid(3.0, 1.0, 3.0));
    let lift = spawn(&mut app, (Lift, Rigidbody3D::new(BodyType::Kinematic), deck));
    let hero = spawn(&mut app, hero_at(1.42));
    run(&mut app, 10);
    let start = position(&app, hero);
    app.add_systems(FixedUpdate, |mut lift: Single<&mut Transform, With<Lift>>, time: Res<Time>| {
        lift.translation += Vec3::new(2.0, 1.0, 0.0) * time.delta_secs();
    });
    run(&mut app, 129);
    assert_near(position(&app, lift), [4.0, 2.0, 0.0], 1e-3);
    assert_near(position(&app, hero) - start, [4.0, 2.0, 0.0], 0.01);
    assert!(ask(&mut app, move |physics| physics.character(hero).unwrap().is_grounded()));
}

#[test]
fn a_character_walks_up_to_a_wall_and_jumps() {
    let mut app = game();
    spawn(&mut app, floor());
    spawn(&mut app, (Collider3D::new(ColliderShape::cuboid(2.0, 20.0, 20.0)), Transform::from_xyz(3.0, 0.0, 0.0)));
    let hero = spawn(&mut app, hero_at(1.0));
    app.add_systems(FixedUpdate, move |mut physics: Physics<D3>| -> Result { Ok(physics.walk(hero, 3.0 * Vec3::X)?) });
    run(&mut app, 100);
    assert_near(position(&app, hero), [1.7, 0.9, 0.0], 0.05);
    assert_eq!(ask(&mut app, move |mut physics| physics.jump(hero, 5.0)), Ok(true));
    // A quarter of a second to the top, under a character's gravity of 20.
    run(&mut app, 17);
    assert_near(position(&app, hero), [1.7, 0.9 + 25.0 / 40.0, 0.0], 0.05);
}
