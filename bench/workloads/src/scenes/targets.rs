//! What queries are aimed at, and from where. None starts inside a shape, where engines answer differently.

use crate::builder::*;
use crate::{Body, BodyType};
use glam::Vec3;

/// Between scattered bodies.
const GAP: f32 = 3.0;

#[derive(Clone, Copy)]
pub enum Target {
    Bodies(usize),
    Terrain,
}

impl Target {
    pub fn build(self, b: &mut Builder) {
        match self {
            Self::Bodies(count) => scatter(b, count),
            Self::Terrain => large_terrain(b),
        }
    }

    /// A free place and a direction.
    pub fn any_aim(self, b: &mut Builder) -> (Vec3, Vec3) {
        let direction = b.any_direction();
        match self {
            Self::Bodies(_) => {
                let body = b.rng.usize(..b.scene.bodies.len());
                let cell = (b.scene.bodies[body].position / GAP).round();
                (b.flatten(GAP * (cell + 0.5)), direction)
            }
            Self::Terrain => {
                let height = 2.0 + b.any_number(0.7);
                let place = b.any_vector(0.5 * terrain_half(b) as f32).with_y(height);
                (place, (direction - 0.5 * Vec3::Y).normalize())
            }
        }
    }
}

/// Things of about 1 m, each near a multiple of `GAP`. A quarter are dynamic, and float.
fn scatter(b: &mut Builder, count: usize) {
    b.scene.gravity = Vec3::ZERO;
    // An odd number puts the lattice on the multiples.
    let across = b.side_of(count) | 1;
    let forms: Vec<_> = (0..32).map(|_| b.assorted(0.6)).collect();
    let forms: Vec<_> = forms.into_iter().map(|geometry| b.form(geometry)).collect();
    for place in b.lattice(count, across, Vec3::splat(GAP), 0.0) {
        let body = Body {
            body_type: if b.rng.u8(..4) == 0 { BodyType::Dynamic } else { BodyType::Static },
            form: forms[b.rng.usize(..forms.len())],
            position: place + b.any_vector(0.5),
            rotation: b.any_rotation(),
            ..Body::default()
        };
        b.scene.bodies.push(body);
    }
}

/// A chain of 20,000 edges, or a mesh of 320,000 triangles.
pub fn large_terrain(b: &mut Builder) {
    b.terrain(terrain_half(b));
}

fn terrain_half(b: &Builder) -> i32 {
    b.pick(10_000, 200)
}
