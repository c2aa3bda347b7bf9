//! Scenes in which the game does more than step.

use super::classic::{rolling_ball, tiled};
use super::own::gas;
use crate::builder::*;
use crate::{Body, BodyType, Edit, Geometry};
use glam::{Vec3, vec3};

/// Things that drop onto shelves. In every step a thirtieth of them are removed, and as many added.
pub fn respawn<const BODIES: usize>(b: &mut Builder) {
    let places = b.shelves(BODIES, b.pick(100, 30), vec3(1.5, 3.0, 1.5));
    let things = places.map(|place| b.loose_thing(place + 0.7 * Vec3::Y, 0.4)).collect();
    respawn_in_turns(b, things, 30);
}

/// 50,000 tiles, of which 200 are replaced in every step, and 200 rolling balls.
pub fn respawn_static(b: &mut Builder) {
    tiled(b, 50_000, b.pick(250, 224), |b, index, above| {
        if index % 250 == 125 {
            rolling_ball(b, above);
        }
    });
    let tiles =
        (0..b.scene.bodies.len()).filter(|&index| b.scene.bodies[index].body_type == BodyType::Static).collect();
    respawn_in_turns(b, tiles, 250);
}

fn respawn_in_turns(b: &mut Builder, mut bodies: Vec<usize>, period: usize) {
    b.rng.shuffle(&mut bodies);
    for (turn, batch) in bodies.chunks(bodies.len().div_ceil(period)).enumerate() {
        b.repeat(turn + 1, period, batch.iter().map(|&index| (index, Edit::Respawn)));
    }
}

/// Balls that fly through half as many static sensors.
pub fn sensors<const BALLS: usize>(b: &mut Builder) {
    b.scene.events = true;
    let sensor = Body { body_type: BodyType::Static, sensor: true, ..Body::default() };
    for place in gas(b, BALLS, 4.0, 6.0).into_iter().step_by(2) {
        b.add(place + 2.0, cube(1.0), sensor);
    }
}

/// A pile in the making, with an event for every contact that begins or ends.
pub fn contact_events(b: &mut Builder) {
    (b.scene.events, b.scene.allow_sleep) = (true, false);
    b.pit(b.pick(56.0, 7.0), 15.0);
    for place in b.loose_lattice(b.pick(2000, 1000), b.pick(100, 12), Vec3::splat(1.1), 1.0) {
        b.loose_thing(place, 0.5);
    }
}

/// Forms alone: rocks whose points are all corners.
pub fn small_hulls(b: &mut Builder) {
    for _ in 0..1000 {
        let rock = b.rock(1.0);
        b.form(rock);
    }
}

/// Forms alone: clouds of 1,000 points, about 40 of them corners.
pub fn large_hulls(b: &mut Builder) {
    for _ in 0..100 {
        let mut points = b.corners(1.0, 40);
        points.extend((0..960).map(|_| b.any_vector(0.45)));
        b.rng.shuffle(&mut points);
        b.form(Geometry::Hull { points });
    }
}
