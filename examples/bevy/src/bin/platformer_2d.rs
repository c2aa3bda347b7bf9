//! Walk with the arrow keys, jump with space, ride the lift and collect the coins.

use bevy::prelude::*;
use bevy_cairn::prelude::*;

#[derive(Component)]
struct Hero;

#[derive(Component)]
struct Lift;

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, CairnPlugin))
        .add_systems(Startup, build_level)
        .add_systems(FixedUpdate, (steer, move_lift))
        .run();
}

fn block(color: Color, [x, y]: [f32; 2], [width, height]: [f32; 2]) -> impl Bundle {
    let collider = Collider2D::new(ColliderShape::rect(width, height));
    (Sprite::from_color(color, Vec2::new(width, height)), collider, Transform::from_xyz(x, y, 0.0))
}

fn build_level(mut commands: Commands) {
    let view = OrthographicProjection { scale: 1.0 / 50.0, ..OrthographicProjection::default_2d() };
    commands.spawn((Camera2d, Projection::Orthographic(view), Transform::from_xyz(0.0, 5.5, 0.0)));

    let (grass, wood, gold) = (Color::srgb(0.3, 0.55, 0.3), Color::srgb(0.7, 0.5, 0.3), Color::srgb(1.0, 0.8, 0.2));
    commands.spawn(block(grass, [0.0, -1.0], [26.0, 2.0]));
    commands.spawn(block(grass, [9.0, 5.0], [6.0, 0.6]));
    commands.spawn((
        Lift,
        Rigidbody2D::new(BodyType::Kinematic),
        block(Color::srgb(0.55, 0.45, 0.85), [4.0, 0.2], [3.0, 0.4]),
    ));
    for row in 0..4 {
        for column in 0..4 - row {
            let place = [-4.0 + 0.9 * (column as f32 + 0.5 * row as f32), 0.5 + 0.9 * row as f32];
            commands.spawn((Rigidbody2D::default(), block(wood, place, [0.8, 0.8])));
        }
    }
    for x in [7.5, 9.0, 10.5] {
        let sensor = Collider2D::new(ColliderPart { sensor: true, ..ColliderShape::ball(0.25).into() });
        commands
            .spawn((Sprite::from_color(gold, Vec2::splat(0.4)), sensor, Transform::from_xyz(x, 6.2, 0.0)))
            .observe(|touch: On<ContactStarted>, mut commands: Commands| commands.entity(touch.entity).try_despawn());
    }
    let look = Sprite::from_color(Color::srgb(0.9, 0.35, 0.3), Vec2::new(0.6, 1.8));
    commands.spawn((Hero, look, CharacterController2D::default(), Transform::from_xyz(-9.0, 1.0, 0.0)));
}

fn steer(hero: Single<Entity, With<Hero>>, keys: Res<ButtonInput<KeyCode>>, mut physics: Physics<D2>) -> Result {
    let across = f32::from(keys.pressed(KeyCode::ArrowRight)) - f32::from(keys.pressed(KeyCode::ArrowLeft));
    physics.walk(*hero, Vec2::new(5.0 * across, 0.0))?;
    if keys.pressed(KeyCode::Space) {
        physics.jump(*hero, 6.0)?;
    }
    Ok(())
}

fn move_lift(mut lift: Single<&mut Transform, With<Lift>>, time: Res<Time>) {
    lift.translation.y = 2.65 - 2.45 * ops::cos(0.6 * time.elapsed_secs());
}
