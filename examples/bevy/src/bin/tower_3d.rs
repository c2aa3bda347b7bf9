//! Click a block to knock it away. G shows and hides what is simulated.

use bevy::prelude::*;
use bevy_cairn::prelude::*;

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, CairnPlugin))
        .add_systems(Startup, build_tower)
        .add_systems(Update, (knock, toggle_gizmos))
        .run();
}

fn build_tower(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    commands.spawn((Camera3d::default(), Transform::from_xyz(8.0, 7.0, 11.0).looking_at(3.0 * Vec3::Y, Vec3::Y)));
    let sun = DirectionalLight { illuminance: 4000.0, shadow_maps_enabled: true, ..default() };
    commands.spawn((sun, Transform::from_xyz(2.0, 8.0, 5.0).looking_at(Vec3::ZERO, Vec3::Y)));

    let ground = Mesh3d(meshes.add(Plane3d::default().mesh().size(40.0, 40.0)));
    commands.spawn((ground, MeshMaterial3d(materials.add(Color::srgb(0.35, 0.5, 0.35))), ColliderFromMesh::Triangles));
    let block = Mesh3d(meshes.add(Cuboid::new(3.0, 0.5, 0.9)));
    for layer in 0..12 {
        let turn = Quat::from_rotation_y(std::f32::consts::FRAC_PI_2 * layer as f32);
        let paint = MeshMaterial3d(materials.add(Color::hsl(20.0 + 3.0 * layer as f32, 0.6, 0.6)));
        for side in [-1.0, 0.0, 1.0] {
            let place =
                Transform::from_translation(turn * Vec3::new(0.0, 0.25 + 0.5 * layer as f32, side)).with_rotation(turn);
            let collider = Collider3D::new(ColliderShape::cuboid(3.0, 0.5, 0.9));
            commands.spawn((block.clone(), paint.clone(), place, Rigidbody3D::default(), collider));
        }
    }
}

fn knock(
    buttons: Res<ButtonInput<MouseButton>>,
    window: Single<&Window>,
    camera: Single<(&Camera, &GlobalTransform)>,
    mut physics: Physics<D3>,
) -> Result {
    let Some(pointer) = window.cursor_position().filter(|_| buttons.just_pressed(MouseButton::Left)) else {
        return Ok(());
    };
    let ray = camera.0.viewport_to_world(camera.1, pointer)?;
    if let Some(hit) = physics.cast_ray(ray.origin, *ray.direction, 100.0, EntityFilter::new())? {
        physics.push(hit.entity, Push::impulse((70.0 * ray.direction).to_cairn()).at(hit.point))?;
    }
    Ok(())
}

fn toggle_gizmos(keys: Res<ButtonInput<KeyCode>>, shown: Option<Res<ShowPhysics>>, mut commands: Commands) {
    match (keys.just_pressed(KeyCode::KeyG), shown) {
        (true, Some(_)) => commands.remove_resource::<ShowPhysics>(),
        (true, None) => commands.init_resource::<ShowPhysics>(),
        (false, _) => {}
    }
}
