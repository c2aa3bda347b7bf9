//! Gravity, units, limits and the step's own figures.

use crate::support::*;
use std::time::Duration;

in_2d_and_3d!(
    the_defaults_are_metres_with_y_up,
    a_change_of_gravity_wakes_nothing_until_all_are_woken,
    a_scene_plays_alike_in_any_unit,
    the_pixel_preset_falls_down_the_screen,
    the_unit_is_fixed_once_there_are_bodies,
    no_body_passes_the_speed_cap,
    sleep_follows_its_speed_and_time,
    the_step_can_change_while_bodies_rest,
    a_step_counts_its_pairs_and_tests,
    a_timed_step_gives_the_time_of_each_stage,
    positions_keep_their_precision_in_every_spelling,
);

fn the_defaults_are_metres_with_y_up<D: Space>() {
    let (mut other, world) = (World::<D>::new(), World::<D>::new());
    other.set_gravity(D::vector(1.0, 0.0, 0.0)).unwrap();
    assert_eq!((world.gravity(), other.gravity()), (D::vector(0.0, -9.81, 0.0), D::vector(1.0, 0.0, 0.0)));
    let Settings { up, units_per_meter, fixed_timestep, .. } = *world.settings();
    assert_eq!((up, units_per_meter, fixed_timestep), (D::vector(0.0, 1.0, 0.0), 1.0, STEP));
}

fn a_change_of_gravity_wakes_nothing_until_all_are_woken<D: Space>() {
    let mut scene = Scene::<D>::with_floor();
    let boxes = [0.0, 5.0].map(|x| scene.add_stack(x, 1)[0]);
    scene.run_until_asleep();
    scene.set_gravity(D::vector(0.0, 2.0, 0.0)).unwrap();
    scene.run(30);
    assert_eq!(scene.awake_count(), 0);
    scene.wake_all();
    scene.run(60);
    for body in boxes {
        assert_near!(scene.velocity(body), 2.0 * Vec3::Y, 0.02);
    }
}

/// Each body's place in metres, its mass, and every event with its step.
fn play_in_units<D: Space>(unit: f32) -> (Vec<(Vec3, f32)>, Vec<String>) {
    let mut scene = Scene::<D>::new().with(|settings| *settings = Settings::in_units(unit, D::vector(0.0, 1.0, 0.0)));
    let mut add = |def: BodyDef<D>| {
        let shapes = def.shapes.iter().map(|shape| shape.scaled(D::vector(unit, unit, unit)).unwrap()).collect();
        let position = D::lower_point(D::lift_point(def.position) * f64::from(unit));
        scene.add(BodyDef { shapes, position, velocity: D::lower_vector(D::lift_vector(def.velocity) * unit), ..def })
    };
    add(BodyDef::fixed().shape(D::block(60.0, 2.0, 8.0).offset(D::vector(0.0, -1.0, 0.0))));
    add(fixed(D::cube(1.0).sensor(true), -4.0, 0.5));
    add(fixed(D::block(2.0, 0.1, 2.0).one_way(OneWay::Up), 8.0, 1.5));
    add(fixed(D::block(0.05, 4.0, 4.0), 20.0, 2.0));
    let mut bodies: Vec<_> =
        (0..4).map(|i| add(dynamic(Convex::ALL[i / 3 * 3].shape(1.0), 0.0, 0.6 + 1.1 * i as f32))).collect();
    bodies.extend([
        add(dynamic(Shape::ball(0.25).restitution(0.5).hit_events(true), -4.0, 3.0)),
        add(dynamic(D::cube(0.5), 8.0, 0.3).velocity(D::vector(0.0, 7.0, 0.0))),
        add(dynamic(D::cube(0.5), -20.0, 0.25).velocity(D::vector(5.0, 0.0, 0.0))),
        add(dynamic(Shape::ball(0.1).friction(0.0), 12.0, 1.0).velocity(D::vector(200.0, 0.0, 0.0))),
        add(dynamic(D::cube(1.0), -10.0, 0.2)),
    ]);
    let bare = add(BodyDef::dynamic().gravity_scale(0.0));
    assert_near!(D::lift_inertia(scene[bare].inertia()).z_axis.z / (unit * unit), 0.25 * D::BALL_INERTIA, 1e-5);

    let mut events = Vec::new();
    scene.watch(240, |scene| {
        let (all, step) = (scene.events(), scene.step_count());
        events.extend(all.contacts().iter().map(|event| format!("{step} {:?} {:?}", event.phase, event.b.body)));
        events.extend(all.hits().iter().map(|hit| format!("{step} hit at {:.1}", hit.speed / unit)));
        events.extend(all.sleep_changes().iter().map(|change| format!("{change:?}")));
    });
    (bodies.into_iter().map(|body| (scene.position(body) / unit, scene[body].mass())).collect(), events)
}

fn a_scene_plays_alike_in_any_unit<D: Space>() {
    let (expected, expected_events) = play_in_units::<D>(1.0);
    // Powers of two round alike, so only a length that was not scaled can make a difference.
    for unit in [1.0 / 16.0, 64.0, 1024.0] {
        let (found, events) = play_in_units::<D>(unit);
        for (index, (found, expected)) in found.into_iter().zip(&expected).enumerate() {
            assert_near!(found.0, expected.0, 1e-4, "for body {index} at {unit} units to the metre");
            assert_near!(found.1, expected.1, 1e-5);
        }
        assert_eq!(events, expected_events, "at {unit} units to the metre");
    }
}

fn the_pixel_preset_falls_down_the_screen<D: Space>() {
    let mut scene = Scene::<D>::new().with(|settings| *settings = Settings::pixels());
    scene.add(fixed(D::block(640.0, 16.0, 640.0).one_way(OneWay::Up), 0.0, 408.0));
    let falling = scene.add(dynamic(D::cube(64.0), 0.0, 0.0));
    let jumping = scene.add(dynamic(D::cube(32.0), 200.0, 480.0).velocity(D::vector(0.0, -600.0, 0.0)));
    assert_near!(scene[falling].mass(), 1.0, 1e-6);
    scene.run(30);
    assert_near!(scene.velocity(falling).y, 490.0, 0.01);
    scene.run_until_asleep();
    assert_near!(scene.position(falling).y, 368.0, 0.3);
    assert_near!(scene.position(jumping).y, 384.0, 0.3);

    scene.apply_impulse(falling, D::vector(0.0, -100.0, 0.0)).unwrap();
    assert_near!(scene.velocity(falling).y, -100.0, 1e-3);
}

fn the_unit_is_fixed_once_there_are_bodies<D: Space>() {
    assert_eq!(refused_field(Scene::<D>::with_floor().set_settings(Settings::pixels())), "units_per_meter");
    for bad in [0.0, -1.0, f32::NAN] {
        let settings = Settings::<D>::in_units(bad, D::vector(0.0, 1.0, 0.0));
        assert_eq!(refused_field(World::with_settings(settings)), "units_per_meter");
    }
    assert_eq!(refused_field(World::with_settings(Settings::<D>::in_units(1.0, D::Vector::default()))), "up");
}

fn no_body_passes_the_speed_cap<D: Space>() {
    let mut scene = Scene::<D>::new().with(|settings| settings.max_speed = 5.0);
    let [falling, thrown, struck] = [0.0, 10.0, 20.0].map(|x| scene.add(dynamic(Shape::ball(0.5), x, 0.0)));
    scene.set_velocity(thrown, D::vector(30.0, 40.0, 0.0)).unwrap();
    scene.apply_impulse(struck, D::vector(1e15, 0.0, 0.0)).unwrap();
    assert_near!(scene.velocity(thrown), vec3(3.0, 4.0, 0.0), 1e-5);
    assert_near!(scene.velocity(struck), 5.0 * Vec3::X, 1e-5);
    scene.run(120);
    assert_near!(scene.velocity(falling), -5.0 * Vec3::Y, 1e-4);
}

fn sleep_follows_its_speed_and_time<D: Space>() {
    let asleep_after = |speed: f32, change: fn(&mut Settings<D>)| {
        let mut scene = Scene::<D>::weightless().with(change);
        let ball = scene.add(dynamic(Shape::ball(0.5), 0.0, 0.0).velocity(D::vector(speed, 0.0, 0.0)));
        (1..300).map(|step| step as f32 * STEP).find(|_| {
            scene.run(1);
            scene[ball].is_sleeping()
        })
    };
    assert_near!(asleep_after(0.02, |_| {}).unwrap(), 0.6, 0.1);
    assert_near!(asleep_after(0.02, |settings| settings.sleep_time = 2.0).unwrap(), 2.1, 0.1);
    assert_eq!(asleep_after(0.04, |_| {}), None);
    assert_near!(asleep_after(0.4, |settings| settings.sleep_speed = 0.5).unwrap(), 0.6, 0.1);
}

fn the_step_can_change_while_bodies_rest<D: Space>() {
    let mut scene = Scene::<D>::with_floor().sleepless();
    let top = scene.add_stack(0.0, 5)[4];
    scene.run(120);
    for (step, substeps) in [(1.0 / 240.0, 4), (1.0 / 30.0, 8), (STEP, 2), (STEP, 12)] {
        scene = scene.with(|settings| (settings.fixed_timestep, settings.substeps) = (step, substeps));
        scene.watch(60, |scene| assert_near!(scene.position(top), 4.5 * Vec3::Y, 0.05, "with steps of {step}"));
    }
}

fn a_step_counts_its_pairs_and_tests<D: Space>() {
    let mut scene = Scene::<D>::with_floor();
    scene.add_stack(0.0, 3);
    scene.add(dynamic(D::cube(1.0), 9.0, 9.0).gravity_scale(0.0));
    scene.run(1);
    assert_eq!((scene.stats().pairs, scene.stats().tests), (3, 3));
    scene.run_until_asleep();
    assert_eq!((scene.stats().pairs, scene.stats().tests), (0, 0));
}

fn a_timed_step_gives_the_time_of_each_stage<D: Space>() {
    let mut scene = Scene::<D>::with_floor();
    scene.add_stack(0.0, 50);
    let start = std::time::Instant::now();
    scene.step_with(&Executor::single().timed());
    let times = Stage::ALL.map(|stage| scene.stats().time(stage));
    assert!(times.iter().sum::<Duration>() <= start.elapsed());
    assert!(scene.stats().time(Stage::Solve) > Duration::ZERO && scene.stats().time(Stage::FindPairs) > Duration::ZERO);
    scene.run(1);
    assert_eq!(Stage::ALL.map(|stage| scene.stats().time(stage)), Stage::ALL.map(|_| Duration::ZERO));
}

fn positions_keep_their_precision_in_every_spelling<D: Space>() {
    let far = |x: f64, y: f64| D::lower_point(DVec3::new(x, y, 0.0) + 100_000.000_123);
    let distance = |a: D::Point, b: D::Point| D::lift_point(a).distance(D::lift_point(b)) as f32;
    let mut scene = Scene::<D>::new();
    scene.add(BodyDef::fixed().at(far(0.0, 0.0)).shape(D::floor()));
    let lift = scene.add(BodyDef::kinematic().at(far(9.0, 9.0)));
    let ball = scene.add(BodyDef::dynamic().shape(Shape::ball(0.5)));
    scene.set_position(ball, far(0.0004, 0.5)).unwrap();
    assert_near!(distance(scene[ball].position(), far(0.0004, 0.5)), 0.0, 1e-8);
    scene.move_kinematic(lift, far(9.0003, 9.0), D::turn(0.0), STEP).unwrap();
    scene.apply_impulse_at(ball, D::vector(0.0, -0.01, 0.0), far(0.0004, 1.0)).unwrap();
    assert_near!(scene.spin(ball), Vec3::ZERO, 1e-6);

    scene.advance(1.5 * STEP).unwrap();
    assert_near!(distance(scene[lift].position(), far(9.0003, 9.0)), 0.0, 1e-6);
    assert_near!(distance(scene.drawn_pose(lift).unwrap().0, far(9.00015, 9.0)), 0.0, 1e-6);
    assert_near!(distance(scene.events().contacts()[0].point().unwrap(), far(0.0004, 0.0)), 0.0, 3e-4);
    assert_near!(distance(scene[lift].world_point(scene[lift].local_point(far(8.0, 7.0))), far(8.0, 7.0)), 0.0, 1e-6);
}

#[test]
fn a_position_is_an_array_or_a_vector_of_either_width() {
    let (def, expected) = (BodyDef::<D3>::fixed, DVec3::new(1.0, 2.0, 3.0));
    let spelt =
        [def().at([1.0, 2.0, 3.0]), def().at([1.0_f32, 2.0, 3.0]), def().at(expected), def().at(vec3(1.0, 2.0, 3.0))];
    assert!(spelt.iter().all(|def| def.position == expected));
}
