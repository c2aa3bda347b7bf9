//! `cairn.world2d`, `cairn.world3d`, `cairn.water2d` and `cairn.water3d`.

use super::Scripted;
use super::arguments::{Point, Vector};
use super::declare::{Module, decline};
use super::filter::Filter;
use super::query::QUERY_WORK;
use super::replies::{Array, Sure, record};
use cairn_scene::Entity;
use cairn_sim::{DebugDrawing, DebugOptions, Explosion};

record!(Blast { entity_id: Entity, distance: f32, impulse: Array });
record!(Counters { bodies: u64, awake: u64, pairs: u64, tests: u64, query_candidates: u64 });
record!(Line { from: Array, to: Array, color: Array });
record!(WaterSurface { point: Array, normal: Array, depth: f32 });

pub fn module<D: Scripted>() -> Module {
    let mut module = D::module("cairn.world");
    module.add("get_gravity()", "The gravity of this dimension.", |scene, ()| {
        Ok(Vector::<D>(D::gravity_and_up(scene.settings())[0]))
    });
    module.add("counters()", "The bodies, and the work of the last step and the last query.", |scene, ()| {
        let world = scene.space::<D>().world();
        let counts = [
            world.body_count(),
            world.awake_count(),
            world.stats().pairs,
            world.stats().tests,
            world.query_candidates(),
        ];
        let [bodies, awake, pairs, tests, query_candidates] = counts.map(|count| count as u64);
        Ok(Sure(Counters { bodies, awake, pairs, tests, query_candidates }))
    });
    module.work = 4 * QUERY_WORK;
    module.add("set_gravity(_)", "Changes gravity. This wakes nothing.", |scene, Vector::<D>(gravity)| {
        let (mut settings, gravity) = (scene.settings().clone(), D::lift_vector(gravity));
        if D::DIMENSIONS == 2 {
            settings.gravity_2d = gravity.truncate()
        } else {
            settings.gravity_3d = gravity
        }
        Ok(scene.set_settings(settings)?)
    });
    module.add("moved()", "The bodies that moved in the last step.", |scene, ()| {
        Ok(scene.world::<D>().moved_bodies().filter_map(|body| Entity::from_bits(body.user_data())).collect::<Vec<_>>())
    });
    module.add(
        "explode(_, radius, impulse_per_area, falloff?, filter?)",
        "Pushes the bodies near a point, by their distance and the area that faces it.",
        |scene, (center, radius, strength, falloff, filter): (Point<D>, _, _, Option<f32>, Filter)| {
            let explosion = Explosion::<D>::new(center.0, radius, strength);
            let falloff = falloff.unwrap_or(explosion.falloff);
            let filter = filter.get();
            let admits = |shape: &cairn_sim::ShapeRef| {
                let [body, collider] = [shape.body_user_data, shape.user_data].map(Entity::from_bits);
                filter.only.is_none_or(|only| body == Some(only))
                    && !body.iter().chain(&collider).any(|it| filter.ignores(it))
            };
            let blasts = scene.explode(Explosion { falloff, filter: filter.shapes.predicate(&admits), ..explosion })?;
            let blast = |(entity_id, blast): (_, cairn_sim::Blast<D>)| Blast {
                entity_id,
                distance: blast.distance,
                impulse: Array::vector::<D>(blast.impulse),
            };
            Ok(blasts.into_iter().map(blast).collect::<Vec<_>>())
        },
    );
    module.add(
        "debug_lines()",
        "The outlines of the shapes, contacts and joints. Colours go from 0 to 255.",
        |scene, ()| {
            let mut drawing = DebugDrawing::default();
            scene.space::<D>().world().debug_draw(DebugOptions::new(), &mut drawing)?;
            let line = |line: &cairn_sim::DebugLine| {
                let [from, to] = line.ends.map(|end| Array::new(&end.to_array()[..D::DIMENSIONS]));
                Line { from, to, color: Array::new(&line.kind.color()) }
            };
            Ok(drawing.lines.iter().map(line).collect::<Vec<_>>())
        },
    );
    module
}

pub fn water<D: Scripted>() -> Module {
    let mut module = D::module("cairn.water");
    module.work = QUERY_WORK;
    module.add(
        "surface(id, _)",
        "The surface of the entity's water, above or below a point.",
        |scene, (id, at): (_, Point<D>)| {
            let surface =
                scene.space::<D>().water_surface(id, at.0)?.ok_or_else(|| decline("the entity has no active Water"))?;
            Ok(WaterSurface {
                point: Array::point::<D>(surface.point),
                normal: Array::vector::<D>(surface.normal),
                depth: surface.depth,
            })
        },
    );
    module.add("at(_)", "The entity whose water a body at this point would float in.", |scene, Point::<D>(at)| {
        Ok(scene.space::<D>().water_at(at))
    });
    module.add("is_excluded(_)", "Whether a point is in a water exclusion.", |scene, Point::<D>(at)| {
        Ok(scene.space::<D>().world().exclusion_at(at).is_some())
    });
    module.add("submerged_fraction(id)", "How much of a body is under water, from 0 to 1.", |scene, id| {
        Ok(scene.space::<D>().submerged_fraction(id))
    });
    module.add("wave_time()", "The seconds for which the waves have run.", |scene, ()| {
        Ok(Sure(scene.world::<D>().wave_time()))
    });
    module
}
