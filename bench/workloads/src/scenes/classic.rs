//! The scenes that physics engines are usually compared on.

use crate::builder::*;
use crate::{Body, BodyType};
use glam::{Vec3, vec3};

pub fn pyramid(b: &mut Builder) {
    b.scene.allow_sleep = false;
    b.floor(100.0);
    b.pyramid(b.pick(100, 60), Vec3::ZERO);
}

pub fn many_pyramids(b: &mut Builder) {
    b.scene.allow_sleep = false;
    b.floor(b.pick(1400.0, 100.0));
    for foot in b.lattice(b.pick(200, 100), b.pick(200, 10), Vec3::splat(13.0), 0.0) {
        b.pyramid(10, foot);
    }
}

pub fn pile(b: &mut Builder) {
    b.pit(b.pick(70.0, 12.0), b.pick(60.0, 20.0));
    for place in b.loose_lattice(b.pick(6000, 4000), b.pick(120, 20), Vec3::splat(1.1), 1.0) {
        b.loose_thing(place, 0.5);
    }
}

/// Boxes churned in a turning container, so that contacts never settle.
pub fn drum(b: &mut Builder) {
    let (reach, half) = b.pick((10.0, 0.125), (5.0, 0.25));
    let turning = Body { body_type: BodyType::Kinematic, angular_velocity: 0.5 * Vec3::Z, ..Body::default() };
    b.add(Vec3::ZERO, b.walls(reach, 1.0), turning);
    for place in b.loose_lattice(b.pick(2500, 2000), b.pick(56, 15), Vec3::splat(2.6 * half), 0.5 - reach) {
        b.dynamic(place, cube(half));
    }
}

pub fn net(b: &mut Builder) {
    net_of(b, b.pick(70, 50), |b, knots, midway| b.pin(knots, midway, None));
}

/// Balls a metre apart that are linked to their neighbours, hung from the top row and set swinging.
pub fn net_of(b: &mut Builder, side: usize, link: fn(&mut Builder, [usize; 2], Vec3)) {
    b.scene.allow_sleep = false;
    for column in 0..side {
        b.fixed(vec3(column as f32, side as f32, 0.0), ball(0.3));
        for row in 1..side {
            let place = vec3(column as f32, (side - row) as f32, 0.0);
            let knot = b.thrown(place, ball(0.3), row as f32 * vec3(0.03, 0.0, 0.05));
            link(b, [knot - 1, knot], place + 0.5 * Vec3::Y);
            if column > 0 {
                link(b, [knot - side, knot], place - 0.5 * Vec3::X);
            }
        }
    }
}

pub fn ragdolls(b: &mut Builder) {
    b.terrain(b.pick(120, 20));
    for place in b.loose_lattice(b.pick(500, 300), b.pick(100, 10), vec3(1.5, 2.2, 1.5), 1.5) {
        ragdoll(b, place);
    }
}

fn ragdoll(b: &mut Builder, feet: Vec3) {
    let (at, limits) = (|x, y| feet + vec3(x, y, 0.0), Some([-1.0, 1.0]));
    let torso = b.dynamic(at(0.0, 1.25), capsule(0.16, 0.16));
    let head = b.dynamic(at(0.0, 1.72), ball(0.13));
    b.pin([torso, head], at(0.0, 1.58), limits);
    for (x, top, length, radius) in [(0.27, 1.5, 0.34, 0.06), (0.11, 0.92, 0.46, 0.08)] {
        for side in [-x, x] {
            let bone = capsule(radius, 0.5 * length - radius);
            let [upper, lower] = [0.5, 1.5].map(|down| b.dynamic(at(side, top - down * length), bone.clone()));
            b.pin([torso, upper], at(side, top), limits);
            b.pin([upper, lower], at(side, top - length), limits);
        }
    }
}

/// What a small game has: terrain, a few stacks and 150 loose things.
pub fn level(b: &mut Builder) {
    b.terrain(b.pick(60, 24));
    for x in [-12.0, 0.0, 12.0] {
        b.fixed(vec3(x, 0.5, 0.0), cuboid(3.0, 0.5, 3.0));
        b.pyramid(5, vec3(x, 1.0, 0.0));
    }
    for place in b.loose_lattice(150, b.pick(30, 8), vec3(1.9, 3.0, 1.9), 8.0) {
        b.loose_thing(place, 0.4);
    }
}

/// 50,000 static tiles, 5,000 crates that fall asleep and 200 balls that roll on.
pub fn open_world(b: &mut Builder) {
    tiled(b, 50_000, b.pick(250, 224), |b, index, above| {
        if index.is_multiple_of(10) {
            b.dynamic(above, cube(0.4));
        } else if index % 250 == 125 && above.z.abs() < 200.0 {
            rolling_ball(b, above);
        }
    });
}

/// Static tiles: a floor in 3D, and storeys in 2D. `furnish` gets each one's number, and a place 0.4 m above it.
pub fn tiled(b: &mut Builder, count: usize, across: usize, furnish: fn(&mut Builder, usize, Vec3)) {
    for (index, place) in b.lattice(count, across, vec3(2.0, 5.0, 2.0), -0.5).enumerate() {
        b.fixed(place, cuboid(1.0, 0.5, 1.0));
        furnish(b, index, place + 0.9 * Vec3::Y);
    }
}

/// It heads away from the nearer edge of the world.
pub fn rolling_ball(b: &mut Builder, place: Vec3) {
    b.thrown(place, ball(0.4), -0.8 * place.x.signum() * Vec3::X);
}
