//! Scenes of other shapes and sizes than the classic ones.

use super::classic::{rolling_ball, tiled};
use crate::builder::*;
use crate::{Body, Edit, Geometry, Part};
use glam::{Vec3, vec3};

/// Hulls of 0.4 to 2 m, with up to as many corners as every engine takes.
pub fn mixed_hulls(b: &mut Builder) {
    b.pit(b.pick(106.0, 11.0), 25.0);
    for place in b.loose_lattice(b.pick(2000, 1000), b.pick(100, 10), Vec3::splat(2.1), 1.1) {
        let (radius, count) = (0.2 * 5_f32.powf(b.rng.f32()), b.rng.usize(b.pick(3..=8, 6..=40)));
        let points = b.corners(radius, count);
        b.dynamic(place, Geometry::Hull { points });
    }
}

/// Tables, dumbbells and crosses.
pub fn compounds(b: &mut Builder) {
    let legs = [(-0.6, -0.4), (0.6, -0.4), (-0.6, 0.4), (0.6, 0.4)].into_iter().take(b.pick(2, 4));
    let legs = legs.map(|(x, z)| cuboid(0.1, 0.3, 0.1).at(vec3(x, -0.1, z)));
    let forms: [Vec<Part>; 3] = [
        legs.chain([cuboid(0.7, 0.1, 0.5).at(0.3 * Vec3::Y)]).collect(),
        vec![capsule(0.12, 0.4).at(Vec3::ZERO), ball(0.3).at(0.6 * Vec3::Y), ball(0.3).at(-0.6 * Vec3::Y)],
        vec![cuboid(0.8, 0.15, 0.15).at(Vec3::ZERO), cuboid(0.15, 0.8, 0.15).at(Vec3::ZERO)],
    ];
    b.pit(b.pick(102.0, 9.0), 20.0);
    for place in b.loose_lattice(b.pick(1500, 600), b.pick(100, 8), Vec3::splat(2.0), 1.1) {
        let (form, rotation) = (b.rng.usize(..forms.len()), b.any_rotation());
        b.add(place, forms[form].clone(), Body { rotation, ..Body::default() });
    }
}

/// 3,000 balls at 40 m/s in a large room. A tenth of them are swept against the others.
pub fn fast_bodies(b: &mut Builder) {
    gas(b, 3000, b.pick(30.0, 8.0), 40.0);
    let balls: Vec<_> = b.scene.moving().step_by(10).collect();
    balls.into_iter().for_each(|index| b.scene.bodies[index].continuous = true);
}

/// Weightless balls that bounce about a closed room. Returns where they start.
pub fn gas(b: &mut Builder, count: usize, gap: f32, speed: f32) -> Vec<Vec3> {
    (b.scene.gravity, b.scene.restitution, b.scene.allow_sleep) = (Vec3::ZERO, 0.9, false);
    let across = b.side_of(count);
    let half = 0.5 * (across + 1) as f32 * gap;
    for wall in b.walls(half, 4.0) {
        b.fixed(wall.offset + half * Vec3::Y, wall.geometry);
    }
    let places = b.loose_lattice(count, across, Vec3::splat(gap), gap);
    for &place in &places {
        let velocity = speed * b.any_direction();
        b.thrown(place, ball(0.25), velocity);
    }
    places
}

/// Small pyramids that fall asleep, and are all jolted awake every 100 steps.
pub fn mass_waking(b: &mut Builder) {
    for foot in b.shelves(b.pick(600, 300), b.pick(100, 18), Vec3::splat(6.0)) {
        b.pyramid(4, foot);
    }
    let jolts: Vec<_> = b.scene.moving().map(|index| (index, Edit::Launch(0.5 * Vec3::Y))).collect();
    b.repeat(100, 100, jolts);
}

/// A pyramid of ten, and ten things that are tossed up every two seconds.
pub fn twenty_bodies(b: &mut Builder) {
    b.pit(b.pick(8.0, 4.0), 5.0);
    b.pyramid(4, Vec3::ZERO);
    let places = b.loose_lattice(10, b.pick(10, 3), Vec3::splat(1.5), 5.0);
    let tosses: Vec<_> =
        places.into_iter().map(|place| (b.loose_thing(place, 0.4), Edit::Launch(6.0 * Vec3::Y))).collect();
    b.repeat(110, 120, tosses);
}

/// `BODIES` in stacks of four boxes and a loose thing, all awake.
pub fn stacks<const BODIES: usize>(b: &mut Builder) {
    b.scene.allow_sleep = false;
    for foot in b.shelves(BODIES / 5, b.pick(200, 100), vec3(1.5, 7.0, 1.5)) {
        for level in 0..4 {
            let shift = b.any_vector(0.05).with_y(level as f32 + 0.5);
            b.dynamic(foot + shift, cube(0.5));
        }
        b.loose_thing(foot + 4.4 * Vec3::Y, 0.4);
    }
}

/// A million tiles, and a thousand balls that roll on them.
pub fn million_static(b: &mut Builder) {
    tiled(b, 1_000_000, 1000, |b, index, above| {
        if index.is_multiple_of(997) {
            rolling_ball(b, above);
        }
    });
}
