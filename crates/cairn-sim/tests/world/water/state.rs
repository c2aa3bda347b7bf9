//! Snapshots, hashes and bad input.

use super::{pool, solids};
use crate::support::*;

in_2d_and_3d!(
    a_restore_in_mid_wave_continues_bit_for_bit,
    every_instruction_set_and_thread_count_gives_the_same_bits,
    the_hash_covers_water_and_wave_time,
    bad_water_is_refused_by_name_and_changes_nothing,
);

fn harbour<D: Space>(count: usize) -> Scene<D> {
    let (mut rng, mut scene) = (Rng::with_seed(1), pool(WaterDef::new().size([1e4, 50.0])).0);
    scene.add_water(WaterDef::new().size([30.0, 50.0]).depth(9.0).wave_height(0.6)).unwrap();
    for (i, def) in solids::<D>().into_iter().cycle().take(count).enumerate() {
        let def = def.at(D::point(1.7 * i as f32, rng.f32(), 0.0)).rotation(D::any_rotation(&mut rng));
        let id = scene.add(def.buoyancy(4.0 * rng.f32()));
        if i % 7 == 0 {
            let corners = box_corners(vec3(1.8, 1.0, 1.0)).map(D::lower_vector);
            scene.add_exclusion(ExclusionDef::convex_hull(&corners).unwrap().owner(id)).unwrap();
        }
    }
    scene
}

fn a_restore_in_mid_wave_continues_bit_for_bit<D: Space>() {
    let mut scene = harbour::<D>(30);
    scene.run(47);
    let snapshot = scene.snapshot();
    scene.run(90);
    let expected = scene.state_hash();
    for snapshot in [Snapshot::from_bytes(&snapshot.to_bytes()).unwrap(), snapshot] {
        scene.add_water(WaterDef::new().depth(1.0)).unwrap();
        scene.restore(&snapshot);
        scene.run(90);
        assert_eq!(scene.state_hash(), expected);
    }
}

fn every_instruction_set_and_thread_count_gives_the_same_bits<D: Space>() {
    let start = harbour::<D>(1500);
    let hash_with = |executor: Executor| {
        let mut scene = start.clone();
        (0..25).for_each(|_| scene.step_with(&executor));
        scene.state_hash()
    };
    let expected = hash_with(Executor::new(3).unwrap());
    Simd::available()
        .for_each(|level| assert_eq!(hash_with(Executor::single().with_simd(level)), expected, "{level:?}"));
}

fn the_hash_covers_water_and_wave_time<D: Space>() {
    let (mut scene, water) = pool::<D>(WaterDef::new());
    let mut hashes = vec![scene.state_hash()];
    scene.run(1);
    hashes.push(scene.state_hash());
    scene.edit_water(water, |def| def.depth = 2.0).unwrap();
    hashes.push(scene.state_hash());
    scene.add_exclusion(ExclusionDef::ellipsoid(D::vector(1.0, 1.0, 1.0))).unwrap();
    hashes.push(scene.state_hash());
    assert!(hashes.windows(2).all(|pair| pair[0] != pair[1]));
    scene.remove_water(water).unwrap();
    assert_eq!(scene.state_hash(), World::<D>::new().state_hash());
}

fn bad_water_is_refused_by_name_and_changes_nothing<D: Space>() {
    let (mut scene, water) = pool::<D>(WaterDef::new());
    let gone = scene.add(BodyDef::dynamic());
    scene.remove_body(gone).unwrap();
    let (def, hold) = (WaterDef::<D>::new(), ExclusionDef::<D>::cuboid(D::vector(1.0, 1.0, 1.0)));
    let before = scene.snapshot().to_bytes();
    for bad in [f32::NAN, f32::INFINITY, -1.0] {
        let wild = if bad < 0.0 { 1e10 } else { bad };
        let defs = [
            ("position", def.at(D::point(0.0, wild, 0.0))),
            ("heading", def.heading(wild)),
            ("size", def.size([bad, 1.0])),
            ("depth", def.depth(bad)),
            ("wave_height", def.wave_height(bad)),
            ("wave_length", def.wave_length(bad)),
            ("wave_length", def.wave_length(1e-9)),
            ("wave_speed", def.wave_speed(wild)),
            ("wave_steepness", def.wave_steepness(bad)),
            ("wave_steepness", def.wave_steepness(1.1)),
            ("wave_direction", def.wave_direction(wild)),
        ];
        for (field, def) in defs {
            assert_eq!([refused_field(scene.add_water(def)), refused_field(scene.set_water(water, def))], [field; 2]);
        }
        assert_eq!(refused_field(scene.add_body(BodyDef::dynamic().buoyancy(bad))), "buoyancy");
        assert_eq!(refused_field(scene.add_body(BodyDef::dynamic().water_drag(bad))), "water_drag");
        assert_eq!(refused_field(scene.add_body(BodyDef::dynamic().water_angular_drag(bad))), "water_angular_drag");
        assert_eq!(refused_field(scene.add_exclusion(ExclusionDef::cuboid(D::vector(bad, 1.0, 1.0)))), "half_extents");
        assert_eq!(refused_field(scene.add_exclusion(ExclusionDef::ellipsoid(D::vector(1.0, bad, 1.0)))), "radii");
        assert_eq!(refused_field(scene.add_exclusion(hold.clone().at(D::point(wild, 0.0, 0.0)))), "position");
        assert_eq!(refused_field(scene.water_surface(water, D::point(wild, 0.0, 0.0))), "point");
        assert_eq!(refused_field(scene.set_wave_time(wild.into())), "wave_time");
    }
    assert_eq!(scene.add_exclusion(hold.clone().owner(gone)), Err(Error::Stale("body")));
    assert_eq!(scene.submerged_fraction(gone), Err(Error::Stale("body")));
    assert_eq!(scene.snapshot().to_bytes(), before);

    let hold = scene.add_exclusion(hold).unwrap();
    assert_eq!([scene.remove_exclusion(hold), scene.remove_exclusion(hold)], [Ok(()), Err(Error::Stale("exclusion"))]);
    assert_eq!([scene.remove_water(water), scene.set_water(water, def)], [Ok(()), Err(Error::Stale("water"))]);
}
