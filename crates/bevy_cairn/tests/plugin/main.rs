//! The plugin in an app without a window, on a clock that the tests set.

mod bodies;
mod characters;
mod drawing;
mod events;
mod meshes;

use bevy_app::prelude::*;
use bevy_cairn::PhysicsFault;
use bevy_cairn::prelude::*;
use bevy_ecs::prelude::*;
use bevy_ecs::system::RunSystemOnce;
use bevy_math::prelude::*;
use bevy_time::{Fixed, Time, TimePlugin, TimeUpdateStrategy};
use bevy_transform::prelude::*;
use std::time::Duration;

const STEP: Duration = Duration::from_micros(15_625);

/// Each later update is one step.
fn game() -> App {
    let mut app = App::new();
    app.add_plugins((TimePlugin, TransformPlugin, CairnPlugin))
        .insert_resource(TimeUpdateStrategy::ManualDuration(STEP));
    app.update();
    app
}

fn run(app: &mut App, frames: usize) {
    (0..frames).for_each(|_| app.update());
}

fn spawn(app: &mut App, bundle: impl Bundle) -> Entity {
    app.world_mut().spawn(bundle).id()
}

/// Its top is at 0.
fn floor() -> impl Bundle {
    (Collider3D::new(ColliderShape::cuboid(40.0, 1.0, 40.0)), Transform::from_xyz(0.0, -0.5, 0.0))
}

fn cube() -> Collider3D {
    Collider3D::new(ColliderShape::cuboid(1.0, 1.0, 1.0))
}

fn crate_at(x: f32, y: f32) -> impl Bundle {
    (Rigidbody3D::default(), cube(), Transform::from_xyz(x, y, 0.0))
}

fn position(app: &App, entity: Entity) -> Vec3 {
    app.world().get::<Transform>(entity).unwrap().translation
}

fn transform(app: &mut App, entity: Entity) -> Mut<'_, Transform> {
    app.world_mut().get_mut::<Transform>(entity).unwrap()
}

fn ask<T: 'static>(app: &mut App, question: impl Fn(Physics<D3>) -> T + Send + Sync + 'static) -> T {
    app.world_mut()
        .run_system_once(move |physics: Physics<D3>| (question(physics),))
        .map(|answer: (T,)| answer.0)
        .unwrap()
}

fn body_count(app: &mut App) -> usize {
    ask(app, |physics| physics.space().world().body_count())
}

/// Runs frames, and collects their messages.
fn messages<M: Message>(app: &mut App, frames: usize) -> Vec<M> {
    let frame = |_| {
        app.update();
        app.world_mut().resource_mut::<Messages<M>>().drain().collect::<Vec<_>>()
    };
    (0..frames).flat_map(frame).collect()
}

#[track_caller]
fn assert_near(found: Vec3, expected: [f32; 3], tolerance: f32) {
    assert!(found.distance(expected.into()) <= tolerance, "{found} is not {expected:?}");
}
