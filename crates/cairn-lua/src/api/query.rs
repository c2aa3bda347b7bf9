//! `cairn.query2d` and `cairn.query3d`.

use super::Scripted;
use super::arguments::{Argument, Point, Reader, Vector};
use super::declare::{Call, Module, Outcome, decline};
use super::filter::Filter;
use super::found::{Hit, Touch};
use super::replies::{Array, record};
use cairn_scene::{Entity, EntityShape, Scene};
use cairn_sim::{Ray, Shape};
use serde_json::Value as Json;
use std::marker::PhantomData;

/// What any query counts as.
pub const QUERY_WORK: u64 = 50;

/// An origin, a direction and a distance.
pub struct Path<D>(pub Ray, pub PhantomData<D>);

/// `math.huge` is a natural way to ask for no limit.
pub fn ray(origin: impl cairn_sim::Coordinates, direction: impl cairn_sim::Coordinates, distance: f32) -> Outcome<Ray> {
    Ok(Ray::new(origin, direction, if distance == f32::INFINITY { 1e9 } else { distance })?)
}

impl<D: Scripted> Argument for Path<D> {
    const TYPE: &'static str = "number";

    fn suffixes() -> &'static [&'static str] {
        if D::DIMENSIONS == 2 {
            &["x", "y", "dx", "dy", "distance"]
        } else {
            &["x", "y", "z", "dx", "dy", "dz", "distance"]
        }
    }

    fn read(call: Call, reader: &mut Reader) -> Outcome<Self> {
        let (origin, direction) = (Point::<D>::read(call, reader)?, Vector::<D>::read(call, reader)?);
        Ok(Self(ray(origin.0, direction.0, f32::read(call, reader)?)?, PhantomData))
    }
}

/// A collider's table, as in a scene file. Its `rotation` turns it.
impl<D: Scripted> Argument for Shape<D> {
    const TYPE: &'static str = "{ [string]: any }";

    fn read(call: Call, reader: &mut Reader) -> Outcome<Self> {
        let json = Json::read(call, reader)?;
        Ok(call.host.scene().shape_from_value(&json)?)
    }
}

pub fn ids(shapes: Vec<EntityShape>) -> Vec<Entity> {
    shapes.into_iter().map(|shape| shape.entity).collect()
}

record!(Distance { distance: f32, point: Array, other_point: Array, normal: Array });

pub fn module<D: Scripted>() -> Module {
    let mut module = D::module("cairn.query");
    module.work = QUERY_WORK;
    casts::<D>(&mut module);
    overlaps::<D>(&mut module);
    distances::<D>(&mut module);
    module.add(
        "contacts_of(id)",
        "What it touches or overlaps as of the last step. Normals point toward it.",
        |scene, id| Ok(scene.space::<D>().contacts_of(id).into_iter().map(Touch::from).collect::<Vec<_>>()),
    );
    module.add("contacts()", "Each pair of shapes that touches or overlaps as of the last step.", |scene, ()| {
        Ok(scene.space::<D>().contacts().into_iter().map(Touch::from).collect::<Vec<_>>())
    });
    module.add("are_touching(id, other_id)", "Whether two entities are among those.", |scene, (a, b)| {
        Ok(scene.space::<D>().are_touching(a, b))
    });
    module.add(
        "explain(id, other_id)",
        "A sentence on why two bodies do or do not collide, and whether they do.",
        |scene, (a, b)| {
            let explanation =
                scene.space::<D>().explain(a, b).ok_or_else(|| decline("one of the entities has no active body"))?;
            Ok((explanation.to_string(), explanation.collide()))
        },
    );
    module
}

fn casts<D: Scripted>(module: &mut Module) {
    let all =
        |scene: &Scene, hits: Vec<_>| Ok(hits.into_iter().map(|hit| Hit::of_cast::<D>(scene, hit)).collect::<Vec<_>>());
    module.add("cast_ray(_, filter?)", "The closest hit of a ray.", |scene, (path, filter): (Path<D>, Filter)| {
        Ok(scene.space::<D>().cast_ray(path.0, filter.get()).map(|hit| Hit::of_cast(scene, hit)))
    });
    module.add(
        "cast_ray_all(_, filter?)",
        "All its hits, the closest first.",
        move |scene, (path, filter): (Path<D>, Filter)| {
            let hits = scene.space::<D>().cast_ray_all(path.0, filter.get());
            all(scene, hits)
        },
    );
    module.add(
        "cast_ball(radius, _, filter?)",
        "The first hit of a circle or sphere that moves along a ray.",
        |scene, (radius, path, filter): (_, Path<D>, Filter)| {
            Ok(scene.space::<D>().cast_ball(radius, path.0, filter.get())?.map(|hit| Hit::of_cast(scene, hit)))
        },
    );
    module.add(
        "cast_shape(shape, _, filter?)",
        "The first hit of a convex shape, written as a collider.",
        |scene, (shape, path, filter): (Shape<D>, Path<D>, Filter)| {
            let hit = scene.space().cast_shape(&shape, Default::default(), path.0, filter.get())?;
            Ok(hit.map(|hit| Hit::of_cast(scene, hit)))
        },
    );
    module.add(
        "cast_shape_all(shape, _, filter?)",
        "All its hits, the closest first.",
        move |scene, (shape, path, filter): (Shape<D>, Path<D>, Filter)| {
            let hits = scene.space().cast_shape_all(&shape, Default::default(), path.0, filter.get())?;
            all(scene, hits)
        },
    );
}

fn overlaps<D: Scripted>(module: &mut Module) {
    module.add(
        "overlap_point(_, filter?)",
        "The bodies that hold a point, oldest first.",
        |scene, (at, filter): (Point<D>, Filter)| Ok(ids(scene.space::<D>().overlap_point(at.0, filter.get())?)),
    );
    module.add(
        "overlap_ball(radius, _, filter?)",
        "Those that overlap a circle or sphere.",
        |scene, (radius, at, filter): (_, Point<D>, Filter)| {
            Ok(ids(scene.space::<D>().overlap_ball(radius, at.0, filter.get())?))
        },
    );
    module.add(
        "overlap_shape(shape, _, filter?)",
        "Those that overlap a convex shape.",
        |scene, (shape, at, filter): (Shape<D>, Point<D>, Filter)| {
            Ok(ids(scene.space().overlap_shape(&shape, at.0, Default::default(), filter.get())?))
        },
    );
    module.add(
        "overlap_bounds(low, high, filter?)",
        "Those whose bounds overlap an axis-aligned box.",
        |scene, (low, high, filter): (Point<D>, Point<D>, Filter)| {
            Ok(ids(scene.space::<D>().overlap_bounds(low.0, high.0, filter.get())?))
        },
    );
}

fn distances<D: Scripted>(module: &mut Module) {
    module.add(
        "closest_to_point(_, max_distance, filter?)",
        "The shape that is nearest to a point. The distance is negative inside it.",
        |scene, (at, reach, filter): (Point<D>, _, Filter)| {
            Ok(scene
                .space::<D>()
                .closest_to_point(at.0, reach, filter.get())?
                .map(|near| Hit::of_proximity(scene, near)))
        },
    );
    module.add(
        "closest_to_shape(shape, _, max_distance, filter?)",
        "The shape that is nearest to a convex shape.",
        |scene, (shape, at, reach, filter): (Shape<D>, Point<D>, _, Filter)| {
            let near = scene.space().closest_to_shape(&shape, at.0, Default::default(), reach, filter.get())?;
            Ok(near.map(|near| Hit::of_proximity(scene, near)))
        },
    );
    module.add(
        "near_shape(shape, _, max_distance, filter?)",
        "All that is near a convex shape.",
        |scene, (shape, at, reach, filter): (Shape<D>, Point<D>, _, Filter)| {
            let all = scene.space().near_shape(&shape, at.0, Default::default(), reach, filter.get())?;
            Ok(all.into_iter().map(|near| Hit::of_proximity(scene, near)).collect::<Vec<_>>())
        },
    );
    fn distance<D: Scripted, S>(near: cairn_sim::Proximity<D, S>) -> Distance {
        let [point, other_point] = [near.own_point, near.point].map(Array::point::<D>);
        Distance { distance: near.distance, point, other_point, normal: Array::vector::<D>(near.normal) }
    }
    module.add("distance_between(id, other_id)", "The gap between two bodies.", |scene, (a, b)| {
        Ok(scene.space::<D>().distance_between(a, b).map(|near| distance(near.answer)))
    });
    module.add(
        "distance(shape, _, other_shape, other)",
        "The gap between two convex shapes that need not be in the scene.",
        |_, (a, at_a, b, at_b): (Shape<D>, Point<D>, Shape<D>, Point<D>)| {
            Ok(distance(cairn_sim::distance(&a, (at_a.0, Default::default()), &b, (at_b.0, Default::default()))?))
        },
    );
}
