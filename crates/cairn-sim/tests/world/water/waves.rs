//! The surface, and what it does to bodies.

use super::{pool, wet};
use crate::support::*;
use std::f64::consts::TAU;

in_2d_and_3d!(
    the_defaults_are_a_gentle_sea,
    the_surface_is_four_gerstner_waves,
    steep_waves_do_not_fold,
    the_debug_drawing_follows_the_surface,
    moving_the_area_leaves_the_waves,
    a_raft_bobs_and_tilts_with_the_waves,
    no_solid_is_thrown_by_the_usual_waves,
    a_pontoon_bridge_lies_still_under_a_load,
    waves_keep_a_floating_body_awake_but_not_a_sunken_one,
);

fn the_defaults_are_a_gentle_sea<D: Space>() {
    let def = WaterDef::<D>::new();
    assert_eq!((def.size, def.depth, def.buoyancy), (vec2(50.0, 50.0), 0.0, true));
    let waves = [def.wave_height, def.wave_length, def.wave_speed, def.wave_steepness, def.wave_direction];
    assert_eq!(waves, [0.2, 6.0, 1.0, 0.6, 0.0]);
}

/// Where the particle is that rests at `x` and `z`.
fn particle<D: Space>(def: &WaterDef<D>, [x, z]: [f64; 2], time: f64) -> DVec3 {
    let amplitude = f64::from(def.wave_height) / 2.23;
    let steepness = f64::from(def.wave_steepness).min(0.9 * f64::from(def.wave_length) / (4.0 * TAU * amplitude));
    let waves = [(1.0, 0.0), (0.61, 0.47), (0.38, -0.39), (0.24, 0.83)].map(|(share, angle): (f64, f64)| {
        let (k, (sin, cos)) =
            (TAU / (share * f64::from(def.wave_length)), (angle + f64::from(def.wave_direction)).sin_cos());
        let phase = k * (cos * x + sin * z) - f64::from(def.wave_speed) * (9.81 * k).sqrt() * time;
        share * amplitude * (DVec3::new(cos, 0.0, sin) * steepness * phase.cos() + DVec3::Y * phase.sin())
    });
    DVec3::new(x, D::lift_point(def.position).y, z) + waves.into_iter().sum::<DVec3>()
}

fn check_surface<D: Space>(def: WaterDef<D>, far: f64, tolerance: f32) {
    let (mut rng, (mut scene, water)) = (Rng::with_seed(1), pool(def));
    scene.run(30);
    assert_near!(scene.wave_time() as f32, 0.5, 1e-6);
    for _ in 0..2000 {
        let time = far * rng.f64();
        scene.set_wave_time(time).unwrap();
        let mut rest = [far * rng.f64(), far * rng.f64()];
        // The plane of 2D cuts the surface at z = 0.
        (0..if D::DIMENSIONS == 2 { 150 } else { 0 }).for_each(|_| rest[1] -= particle(&def, rest, time).z);
        let [at, along, across] =
            [[0.0, 0.0], [1e-4, 0.0], [0.0, 1e-4]].map(|[x, z]| particle(&def, [rest[0] + x, rest[1] + z], time));
        let normal = D::flatten((across - at).cross(along - at).normalize().as_vec3()).normalize();
        let probe = D::lower_point(at - DVec3::Y);
        let surface = scene.water_surface(water, probe).unwrap();
        assert_near!((scene.water_height(water, probe).unwrap() - at.y) as f32, 0.0, tolerance);
        assert_near!(surface.depth, 1.0, tolerance);
        assert_near!(D::lift_vector(scene.water_normal(water, probe).unwrap()), normal, 50.0 * tolerance);
    }
}

fn the_surface_is_four_gerstner_waves<D: Space>() {
    check_surface(WaterDef::<D>::new(), 30.0, 2e-4);
    check_surface(WaterDef::<D>::new().wave_steepness(0.0).at(D::point(3.0, 7.0, 1.0)), 30.0, 2e-4);
    check_surface(
        WaterDef::<D>::new().wave_height(1.5).wave_length(20.0).wave_speed(0.4).wave_direction(2.0),
        1e6,
        2e-4,
    );
}

fn steep_waves_do_not_fold<D: Space>() {
    for height in [0.3, 0.45, 1.0] {
        check_surface(WaterDef::<D>::new().wave_height(height).wave_steepness(1.0), 30.0, 5e-4);
    }
}

fn the_debug_drawing_follows_the_surface<D: Space>() {
    let (scene, water) = pool::<D>(WaterDef::new().at(D::point(3.0, 1.0, 0.0)).size([10.0, 4.0]));
    let mut drawing = DebugDrawing::default();
    scene.debug_draw(DebugOptions::new(), &mut drawing).unwrap();
    let ends = drawing.water.as_flattened();
    ends.iter().for_each(|&end| assert_near!(scene.water_surface(water, D::place(end)).unwrap().depth, 0.0, 1e-4));
    assert_near!(
        ends.iter().fold(Vec3::MIN, |most, &end| most.max(end)).with_y(0.0),
        D::flatten(vec3(8.0, 0.0, 2.0)),
        1e-4
    );
}

fn moving_the_area_leaves_the_waves<D: Space>() {
    let (mut scene, first) = pool::<D>(WaterDef::new());
    scene.run(20);
    let second = scene.add_water(WaterDef::new().at(D::point(17.0, 2.0, -4.0)).heading(1.0).size([3.0, 9.0])).unwrap();
    let [low, high] = [first, second].map(|water| scene.water_height(water, D::point(1.0, 0.0, 2.0)).unwrap());
    assert!(low.abs() > 1e-3 && (high - low - 2.0).abs() < 1e-6);
}

fn a_raft_bobs_and_tilts_with_the_waves<D: Space>() {
    let (mut scene, water) = pool::<D>(WaterDef::new().wave_length(40.0).wave_height(1.0));
    let raft = scene.add(dynamic(D::block(1.0, 0.2, 1.0), 0.0, 0.0).buoyancy(2.0));
    scene.run(300);
    let (mut highest, mut steepest) = (0.0_f32, 0.0_f32);
    scene.watch(900, |scene| {
        let surface = scene.water_surface(water, scene[raft].position()).unwrap();
        assert_near!(surface.depth, 0.0, 0.09);
        assert_near!(scene[raft].quaternion() * Vec3::Y, D::lift_vector(surface.normal), 0.08);
        (highest, steepest) = (highest.max(scene.position(raft).y), steepest.max(scene.tilt(raft)));
    });
    assert!(highest > 0.5 && steepest > 8.0, "it rose {highest} and leant {steepest}°");
}

fn waves_keep_a_floating_body_awake_but_not_a_sunken_one<D: Space>() {
    let (mut scene, water) = pool::<D>(WaterDef::calm());
    scene.add(fixed(D::floor(), 0.0, -3.0));
    let buoy = scene.add(dynamic(D::block(2.0, 0.5, 2.0), 0.0, 0.0).buoyancy(2.0));
    let wreck = scene.add(dynamic(D::cube(1.0), 5.0, -2.5).buoyancy(0.5));
    scene.run_until_asleep();
    // These waves are too slow for their speed to keep it awake.
    scene.edit_water(water, |def| (def.wave_height, def.wave_speed) = (0.05, 0.02)).unwrap();
    scene.watch(200, |scene| assert!(!scene[buoy].is_sleeping()));
    assert!(scene[wreck].is_sleeping());
    scene.sleep(buoy).unwrap();
    scene.run(2);
    assert!(!scene[buoy].is_sleeping());
    scene.edit_water(water, |def| def.wave_speed = 0.0).unwrap();
    scene.run(300);
    scene.run_until_asleep();
    assert_near!(wet(&scene, buoy), 0.5, 0.02);
}

fn no_solid_is_thrown_by_the_usual_waves<D: Space>() {
    for (size, buoyancy) in [(1.0, 2.0), (1.0, 100.0), (0.1, 4.0), (0.1, 100.0), (4.0, 10.0)] {
        let (mut scene, water) = pool::<D>(WaterDef::new().size([1e4; 2]));
        let place = |(i, def): (usize, BodyDef<D>)| {
            let shapes = def.shapes.iter().map(|shape| shape.scaled(D::vector(size, size, size)).unwrap()).collect();
            BodyDef { shapes, ..def.at(D::point(200.0 * i as f32, size, 0.0)).buoyancy(buoyancy) }
        };
        let ids: Vec<_> = super::solids().into_iter().enumerate().map(place).map(|def| scene.add(def)).collect();
        scene.run(300);
        scene.watch(1500, |scene| {
            for (kind, &id) in ids.iter().enumerate() {
                let depth = scene.water_surface(water, scene[id].center_of_mass()).unwrap().depth;
                let speed = scene.velocity(id).length();
                assert!(depth.abs() < size + 0.3 && speed < 4.0, "{kind} {size} {buoyancy}: {depth} m, {speed} m/s");
            }
        });
    }
}

fn a_pontoon_bridge_lies_still_under_a_load<D: Space>() {
    let mut scene = pool::<D>(WaterDef::calm()).0;
    let pontoon = |i: usize| dynamic(D::block(0.9, 0.4, 2.0), i as f32, 0.18).mass(20.0).buoyancy(25.0);
    let pontoons: Vec<_> = (0..12).map(|i| scene.add(pontoon(i))).collect();
    for (i, pair) in pontoons.windows(2).enumerate() {
        let hinge = JointDef {
            pivot: Some(D::point(i as f32 + 0.5, 0.18, 0.0)),
            ..JointDef::new(JointKind::Revolute, pair[0], pair[1])
        };
        scene.add_joint(if D::DIMENSIONS == 2 { hinge } else { hinge.axis(D::vector(0.0, 0.0, 1.0)) }).unwrap();
    }
    scene.add(dynamic(D::block(0.6, 0.3, 1.0), 5.0, 0.6).mass(300.0));
    scene.run(1200);
    let borne: f32 = pontoons.iter().map(|&id| 500.0 * wet(&scene, id)).sum();
    assert_near!(borne, 540.0, 15.0);
    assert_eq!(scene.awake_count(), 0);
}
