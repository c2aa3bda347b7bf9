//! Lift and drag.

use super::{calm, pool, solids, wet};
use crate::support::*;

in_2d_and_3d!(
    the_wet_volume_and_its_centre_match_a_count_of_points,
    a_box_that_is_nearly_level_is_measured_like_its_hull,
    every_solid_rests_with_the_inverse_of_its_buoyancy_under,
    buoyancy_of_one_hovers_and_less_sinks_at_the_net_weight,
    only_dynamic_bodies_with_buoyancy_and_a_solid_feel_water,
    drag_follows_facing_area_and_speed_squared,
    angular_drag_follows_mass_fraction_width_and_spin,
    no_drag_reverses_motion,
    a_tilted_slab_settles_level,
    a_light_body_is_not_thrown_clear,
    a_light_raft_carries_heavy_cargo_at_the_right_draft,
    a_body_floats_alike_in_pixels_with_y_down,
    extreme_bodies_stay_finite,
);

fn the_wet_volume_and_its_centre_match_a_count_of_points<D: Space>() {
    let mut rng = Rng::with_seed(1);
    for (kind, def) in solids::<D>().into_iter().enumerate() {
        let mut dry = Scene::<D>::new();
        dry.add(def.clone());
        let side = if D::DIMENSIONS == 2 { 200_usize } else { 50 };
        let cell = |i: usize| vec3((i % side) as f32, (i / side % side) as f32, (i / side / side) as f32);
        let grid = (0..side.pow(D::DIMENSIONS as u32))
            .map(|i| (cell(i) + 0.5 + 0.5 * any_vector(&mut rng)) * 2.0 / side as f32 - 1.0);
        let is_inside = |point: &Vec3| !dry.overlap_point(D::place(*point), QueryFilter::new()).unwrap().is_empty();
        let inside: Vec<Vec3> = grid.map(D::flatten).filter(is_inside).collect();
        for trial in 0..12 {
            let rotation = if trial < 2 { D::turn(trial as f32 * FRAC_PI_2) } else { D::any_rotation(&mut rng) };
            let mut scene = calm::<D>();
            let def = def.clone().at(D::point(0.0, 0.6 * rng.f32() - 0.3, 0.0)).rotation(rotation);
            let id = scene.add(
                def.mass(2.0)
                    .inertia(D::lower_inertia(glam::Mat3::IDENTITY))
                    .buoyancy(1.2)
                    .water_drag(0.0)
                    .water_angular_drag(0.0),
            );
            let center = D::lift_point(scene[id].center_of_mass()).as_vec3();
            let under: Vec<Vec3> =
                inside.iter().map(|&point| scene.locate(id, point)).filter(|point| point.y < 0.0).collect();
            let share = under.len() as f32 / inside.len() as f32;
            let moment = under.iter().map(|&point| point - center).sum::<Vec3>() / inside.len() as f32;
            let fraction = wet(&scene, id);
            assert_near!(fraction, share, 0.012, "for solid {kind}");
            scene.run(1);
            assert_near!(
                scene.velocity(id) / (STEP * GRAVITY),
                Vec3::Y * (1.2 * fraction - 1.0),
                1e-3,
                "for solid {kind}"
            );
            assert_near!(
                scene.spin(id) / (STEP * GRAVITY * 2.0 * 1.2),
                moment.cross(Vec3::Y),
                0.006,
                "for solid {kind}"
            );
        }
    }
}

fn a_box_that_is_nearly_level_is_measured_like_its_hull<D: Space>() {
    let mut rng = Rng::with_seed(2);
    let hull = D::hull(&box_corners(vec3(2.0, 0.1, 0.5))).unwrap();
    for trial in 0..300 {
        let tilt = any_vector(&mut rng) * 0.1_f32.powi(trial % 9);
        let rotation = D::lower_rotation(Quat::from_scaled_axis(D::lift_spin(D::lower_spin(tilt))));
        let (y, mut results) = (0.18 * rng.f32() - 0.09, Vec::new());
        for shape in [D::block(4.0, 0.2, 1.0), hull.clone()] {
            let mut scene = calm::<D>();
            let id = scene.add(dynamic(shape, 0.0, y).rotation(rotation).buoyancy(2.0));
            scene.run(1);
            results.push([scene.velocity(id), scene.spin(id)]);
        }
        (0..2).for_each(|part| assert_near!(results[0][part], results[1][part], 1e-4, "at the tilt {tilt}"));
    }
}

fn every_solid_rests_with_the_inverse_of_its_buoyancy_under<D: Space>() {
    for buoyancy in [1.4, 2.0, 10.0] {
        let mut scene = calm::<D>();
        let place =
            |(i, def): (usize, BodyDef<D>)| def.at(D::point(5.0 * i as f32 - 22.0, 1.0, 0.0)).buoyancy(buoyancy);
        let ids: Vec<_> = solids().into_iter().enumerate().map(place).map(|def| scene.add(def)).collect();
        scene.run(1800);
        for (kind, &id) in ids.iter().enumerate() {
            assert_near!(wet(&scene, id), 1.0 / buoyancy, 0.01, "for solid {kind}");
        }
    }
}

fn buoyancy_of_one_hovers_and_less_sinks_at_the_net_weight<D: Space>() {
    for def in solids::<D>() {
        for buoyancy in [1.0, 0.8, 0.5] {
            let mut scene = calm::<D>();
            let id = scene.add(def.clone().at(D::point(0.0, -3.0, 0.0)).buoyancy(buoyancy).water_drag(0.0));
            scene.run(60);
            assert_near!(scene.velocity(id), Vec3::Y * GRAVITY * (buoyancy - 1.0), 0.002);
        }
    }
}

fn only_dynamic_bodies_with_buoyancy_and_a_solid_feel_water<D: Space>() {
    let def = BodyDef::<D>::dynamic();
    assert_eq!([def.buoyancy, def.water_drag, def.water_angular_drag], [0.0, 0.5, 0.01]);
    let mut scene = calm::<D>();
    let stone = scene.add(dynamic(D::cube(1.0), 0.0, -2.0));
    let ghost = scene.add(dynamic(D::cube(1.0).sensor(true), 3.0, -2.0).buoyancy(2.0));
    let sub = scene.add(kinematic(D::cube(1.0), 6.0, -2.0).buoyancy(2.0).velocity(D::vector(1.0, 0.0, 0.0)));
    let weightless = scene.add(dynamic(D::cube(1.0), -3.0, -2.0).buoyancy(2.0).gravity_scale(0.0));
    let pile = scene.add(fixed(D::cube(1.0), -6.0, 0.25));
    scene.run(60);
    [stone, ghost].into_iter().for_each(|id| assert_near!(scene.velocity(id).y, -GRAVITY, 1e-3));
    assert_eq!([scene.velocity(sub), scene.velocity(weightless)], [Vec3::X, Vec3::ZERO]);
    assert_eq!([stone, ghost, sub, pile].map(|id| wet(&scene, id)), [1.0, 0.0, 1.0, 0.25]);
    // The next body in a floating one's place inherits nothing.
    scene.remove_body(weightless).unwrap();
    let heir = scene.add(dynamic(D::cube(1.0), -3.0, -2.0));
    scene.set_buoyancy(stone, 3.0).unwrap();
    scene.run(60);
    assert!(scene.velocity(stone).y > 1.0 && scene.velocity(heir).y < -9.8);
}

fn drag_follows_facing_area_and_speed_squared<D: Space>() {
    let ball = if D::DIMENSIONS == 2 { 4.0 / PI } else { 1.5 };
    let plank = D::block(2.0, 0.5, 1.0);
    let hull = D::hull(&box_corners(vec3(1.0, 0.25, 0.5))).unwrap();
    // With each, its facing area over its volume.
    for (shape, area) in
        [(plank.clone(), 2.0), (plank.rotation(D::turn(FRAC_PI_2)), 0.5), (hull, 2.0), (Shape::ball(0.5), ball)]
    {
        let mut scene = pool(WaterDef::calm()).0;
        let sinker = scene.add(dynamic(shape.clone().density(7.0), 0.0, -2.0).buoyancy(0.8).water_drag(0.7));
        let def = dynamic(shape, 9.0, -2.0).buoyancy(1.0).velocity(D::vector(0.0, -3.0, 0.0));
        let coaster = scene.add(def);
        scene.run(900);
        assert_near!(scene.velocity(sinker), -Vec3::Y * (0.2 * GRAVITY / (0.5 * 0.8 * 0.7 * area)).sqrt(), 0.003);
        assert_near!(scene.velocity(coaster), -Vec3::Y * 3.0 / (1.0 + 0.25 * area * 3.0 * 15.0), 0.001);
    }
}

fn angular_drag_follows_mass_fraction_width_and_spin<D: Space>() {
    let block_width = if D::DIMENSIONS == 2 { 1.25 } else { 3.5 / 3.0 };
    let cases = [
        (Shape::ball(0.5), 0.0, 0.5, 1.0, D::BALL_INERTIA / 4.0),
        (D::block(2.0, 0.5, 1.0), -3.0, 1.0, block_width, 4.25 / 12.0),
    ];
    for (shape, y, fraction, width, inertia) in cases {
        let mut scene = calm::<D>();
        let def = dynamic(shape, 0.0, y).mass(5.0).buoyancy(1.0 / fraction).water_drag(0.0).water_angular_drag(0.1);
        let id = scene.add(def.angular_velocity(D::spin(2.0)));
        scene.run(60);
        assert_near!(scene.spin(id), Vec3::Z * 2.0 * (-0.1 * fraction * width * width / inertia).exp(), 0.005);
    }
}

fn no_drag_reverses_motion<D: Space>() {
    for drag in [1.0, 100.0, 1e6] {
        let mut scene = calm::<D>();
        let def = dynamic(D::block(3.0, 0.05, 0.05), 0.0, -9.0).buoyancy(1.0).water_drag(drag).water_angular_drag(drag);
        let id = scene.add(def.velocity(D::vector(0.0, -80.0, 0.0)).angular_velocity(D::spin(9.0)));
        let mut before = [80.0, 9.0];
        scene.watch(30, |scene| {
            let now = [-scene.velocity(id).y, scene.spin(id).z];
            assert!((0..2).all(|i| (-1e-4..=before[i] + 1e-4).contains(&now[i])), "{before:?} to {now:?} at {drag}");
            before = now;
        });
    }
}

fn a_tilted_slab_settles_level<D: Space>() {
    let cases = [
        (2.0, 0.5, 250.0, 20.0, 1.0),
        (2.0, 0.5, 600.0, -35.0, 3.0),
        (4.0, 0.2, 100.0, 10.0, 2.0),
        (0.4, 0.1, 500.0, 30.0, 1.0),
        (1.0, 0.02, 300.0, 20.0, 1.0),
    ];
    for (width, height, density, degrees, drop) in cases {
        let mut scene = calm::<D>();
        let slab = dynamic(D::block(width, height, width).density(density), 0.0, drop);
        let id = scene.add(slab.rotation(D::turn(f32::to_radians(degrees))).buoyancy(1000.0 / density));
        scene.run(1200);
        assert_near!(scene.position(id).y, height * (0.5 - density / 1000.0), 0.004);
        assert!(scene.tilt(id).min(180.0 - scene.tilt(id)) < 1.0, "a slab of {width} m leans by {}°", scene.tilt(id));
        // Drag by the square of the speed leaves it a slow drift.
        assert!(scene.velocity(id).y.abs() + scene.spin(id).length() < 0.005);
    }
}

fn a_light_body_is_not_thrown_clear<D: Space>() {
    let shapes = [
        (Shape::ball(0.25), 0.25),
        (Shape::ball(0.03), 0.03),
        (Shape::ball(2.0), 2.0),
        (D::cube(0.5), 0.25),
        (D::block(1.0, 0.01, 1.0), 0.005),
        (Convex::Capsule.shape(0.4), 0.2),
    ];
    for (shape, half_height) in shapes {
        for (density, start) in [(10.0, 1.0), (10.0, 0.0), (1.0, 1.0), (1.0, 0.0), (100.0, 1.0)] {
            let mut scene = calm::<D>();
            let id =
                scene.add(dynamic(shape.clone().density(density), 0.0, start * half_height).buoyancy(1000.0 / density));
            let mut highest = 0.0_f32;
            scene.watch(600, |scene| highest = highest.max(scene.position(id).y - half_height));
            let case = format!("{:?} of density {density} from {start}", shape.geometry);
            // Lift and drag have no length of their own, so the leap of one that is released half under grows with it.
            let limit = if start == 0.0 { 0.05 * (half_height / 0.25).max(1.0) } else { 0.05 };
            assert!(highest < limit, "{case} hops {highest}");
            assert!(scene.velocity(id).length() < 0.03, "{case} still moves at {}", scene.velocity(id));
        }
    }
}

fn a_light_raft_carries_heavy_cargo_at_the_right_draft<D: Space>() {
    let mut scene = calm::<D>();
    let area = if D::DIMENSIONS == 2 { 4.0 } else { 16.0 };
    let raft = scene.add(dynamic(D::block(4.0, 0.2, 4.0).density(20.0), 0.0, 0.1).buoyancy(50.0));
    let cargo = scene.add(dynamic(D::block(1.0, 0.4, 1.0), 0.0, 0.4).mass(96.0 * area));
    scene.run(1800);
    assert_near!(wet(&scene, raft), 0.5, 0.02);
    assert_near!(scene.position(cargo), vec3(0.0, 0.3, 0.0), 0.02);
}

fn a_body_floats_alike_in_pixels_with_y_down<D: Space>() {
    let [metres, pixels] = [(1.0, 1.0), (64.0, -1.0)].map(|(unit, up): (f32, f32)| {
        let mut scene = Scene::<D>::new();
        scene
            .add_water(WaterDef::new().size([50.0 * unit; 2]).wave_height(0.2 * unit).wave_length(6.0 * unit))
            .unwrap();
        scene.set_settings(Settings::in_units(unit, D::vector(0.0, up, 0.0))).unwrap();
        let id = scene.add(dynamic(D::block(2.0 * unit, 0.5 * unit, unit), unit, up * unit).buoyancy(3.0));
        scene.run(200);
        scene.position(id) * vec3(1.0, up, 1.0) / unit
    });
    assert_near!(pixels, metres, 0.002);
}

fn extreme_bodies_stay_finite<D: Space>() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..300 {
        let mut pick = |values: &[f32]| values[rng.usize(..values.len())];
        let def = WaterDef::new().wave_height(pick(&[0.0, 1.0, 1e9])).wave_length(pick(&[1e-4, 6.0, 1e9]));
        let mut scene = pool::<D>(def.wave_speed(pick(&[0.0, -1.0, 1e9])).wave_steepness(pick(&[0.0, 1.0]))).0;
        let [a, b] = [pick(&[1e-3, 1.0, 1e4]), pick(&[1e-3, 1.0, 1e4])];
        let shape = [D::block(a, b, a), Shape::ball(a), Shape::capsule(a, b)][pick(&[0.0, 1.0, 2.0]) as usize].clone();
        let def = dynamic(shape, 0.0, 0.0).mass(pick(&[1e-6, 1.0, 1e9])).buoyancy(pick(&[1e-9, 2.0, 1e6]));
        let def = def.water_drag(pick(&[0.0, 0.5, 1e6])).water_angular_drag(pick(&[0.0, 0.01, 1e6]));
        let id = scene.add(def.gravity_scale(pick(&[0.0, 1.0, -1e3])).rotation(D::any_rotation(&mut rng)));
        scene.run(20);
        assert!((scene.position(id) + scene.velocity(id) + scene.spin(id)).is_finite());
        assert!((0.0..=1.0).contains(&wet(&scene, id)));
    }
}
