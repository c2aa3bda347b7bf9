//! Rays, shape casts and overlaps, one at a time on one thread.

use super::{fastest, time};
use crate::builder::{Builder, ball, capsule, cube};
use crate::scenes::targets::Target;
use crate::{Engine, Figure, Hit, Measurement, Options, World};
use glam::Vec3;
use std::hint::black_box;

const QUERIES: usize = 20_000;
const ROUNDS: usize = 4;
/// Engines improve their trees as they step.
const WARM_UP: usize = 4;
const RAY_LENGTH: f32 = 50.0;
const CAST_LENGTH: f32 = 5.0;

/// Casts and overlaps take turns with a ball, a capsule and a box.
#[derive(Clone, Copy)]
pub enum Query {
    Ray,
    Cast,
    Overlap,
}

pub fn ask<E: Engine>(builder: &mut Builder, options: Options, target: Target, query: Query) -> Measurement {
    let aims: Vec<_> = (0..QUERIES).map(|_| target.any_aim(builder)).collect();
    let mut world = World::load(E::new(&builder.scene, options), &builder.scene);
    world.run(WARM_UP);
    let engine = &world.engine;
    let probes = |size: f32| [ball(size), capsule(0.6 * size, size), cube(0.8 * size)].map(|shape| E::probe(&shape));
    let tally = |hit: Option<Hit>, length: f32| black_box(hit).map_or((0, 0.0), |hit| (1, hit.fraction * length));
    match query {
        Query::Ray => repeat(&aims, |_, origin, way| tally(engine.cast_ray(origin, RAY_LENGTH * way), RAY_LENGTH)),
        Query::Cast => {
            let probes = probes(0.35);
            repeat(&aims, |turn, origin, way| {
                tally(engine.cast_shape(&probes[turn], origin, CAST_LENGTH * way), CAST_LENGTH)
            })
        }
        Query::Overlap => {
            // Some engines report each facet of a surface, and may stop at the first.
            let (probes, most) = (probes(2.0), if matches!(target, Target::Terrain) { 1 } else { usize::MAX });
            repeat(&aims, |turn, place, _| (engine.count_overlaps(&probes[turn], place, most), 0.0))
        }
    }
}

/// `query` takes the probe's number and an aim, and gives the number of hits and their distance.
fn repeat(aims: &[(Vec3, Vec3)], query: impl Fn(usize, Vec3, Vec3) -> (usize, f32)) -> Measurement {
    let (mut hits, mut distance) = (0, 0.0);
    let seconds = fastest(ROUNDS, || {
        (hits, distance) = (0, 0.0);
        time(|| {
            for (index, &(origin, direction)) in aims.iter().enumerate() {
                let found = query(index % 3, origin, direction);
                hits += found.0;
                distance += f64::from(found.1);
            }
        })
    });
    let figures = [(Figure::Hits, hits as f64), (Figure::Reach, 1e3 * distance / hits.max(1) as f64)];
    Measurement { seconds: seconds / aims.len() as f64, figures: figures.into(), ..Measurement::default() }
}
