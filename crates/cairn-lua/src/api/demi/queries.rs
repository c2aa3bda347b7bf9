//! `demi.physics.query2d` and `demi.physics.query3d`.

use crate::api::arguments::{Point, Vector};
use crate::api::declare::{Module, Outcome};
use crate::api::found::Hit;
use crate::api::query::{Path, QUERY_WORK, ids, ray};
use crate::api::{Scripted, filter, find};
use cairn_scene::{Entity, EntityFilter, EntityShape, Scene};
use cairn_sim::{Geometry, Shape};
use mlua::Table;

/// A layer or an id. Nil and the empty string stand for none.
type Name = Option<String>;

/// It sees sensors. An unknown layer matches nothing, and an unknown id ignores nothing.
fn seeing(scene: &Scene, layer: &Name, ignored: &Name) -> EntityFilter<'static> {
    let mask = layer.as_deref().filter(|name| !name.is_empty()).map(|name| filter::layer(scene, name).unwrap_or(0));
    let ignore = ignored.as_deref().and_then(|id| find(scene, id));
    EntityFilter { ignore, ..EntityFilter::new().sensors(true).mask(mask.unwrap_or(u64::MAX)) }
}

fn cast_ray<D: Scripted>(scene: &mut Scene, path: Path<D>, layer: Name, ignored: Name) -> Outcome<Option<Hit>> {
    let filter = seeing(scene, &layer, &ignored);
    Ok(scene.space::<D>().cast_ray(path.0, filter).map(|hit| Hit::of_cast(scene, hit)))
}

fn in_ball<D: Scripted>(
    scene: &mut Scene,
    center: D::Point,
    radius: f32,
    layer: Name,
    ignored: Name,
) -> Outcome<Vec<EntityShape>> {
    let filter = seeing(scene, &layer, &ignored);
    Ok(scene.space::<D>().overlap_ball(radius, center, filter)?)
}

fn in_box<D: Scripted>(
    scene: &mut Scene,
    center: D::Point,
    size: D::Vector,
    filter: EntityFilter,
) -> Outcome<Vec<EntityShape>> {
    let shape = Shape::new(Geometry::Box { half_extents: D::lower_vector(D::lift_vector(size) / 2.0) });
    Ok(scene.space::<D>().overlap_shape(&shape, center, Default::default(), filter)?)
}

/// Each at the point of its surface that is nearest to the centre.
fn hits<D: Scripted>(scene: &Scene, center: D::Point, shapes: Vec<EntityShape>) -> Outcome<Vec<Hit>> {
    let hit = |shape: EntityShape| {
        let only =
            EntityFilter { only_shape: Some(shape.index), ..EntityFilter::new().sensors(true).only(shape.entity) };
        Ok(match scene.synced_space::<D>().closest_to_point(center, 1e9, only)? {
            Some(near) => Hit { distance: near.distance.clamp(0.0, f32::MAX), ..Hit::of_proximity(scene, near) },
            None => Hit::on_shape::<D>(scene, shape, center, Default::default()),
        })
    };
    shapes.into_iter().map(hit).collect()
}

fn common<D: Scripted>(ball_signature: &'static str) -> Module {
    let mut module = D::module("demi.physics.query");
    module.work = QUERY_WORK;
    module.add(
        ball_signature,
        "A hit for each body that overlaps it.",
        |scene, (Point(center), radius, layer, ignored): (Point<D>, _, _, _)| {
            in_ball::<D>(scene, center, radius, layer, ignored).and_then(|shapes| hits::<D>(scene, center, shapes))
        },
    );
    module.add(
        "overlap_box_all(_, size, layer?, ignored_id?)",
        "A hit for each body that overlaps a box of this centre and full size.",
        |scene, (Point(center), Vector(size), layer, ignored): (Point<D>, Vector<D>, _, _)| {
            let filter = seeing(scene, &layer, &ignored);
            in_box::<D>(scene, center, size, filter).and_then(|shapes| hits::<D>(scene, center, shapes))
        },
    );
    module
}

pub fn flat<D: Scripted>() -> Module {
    let mut module = common::<D>("overlap_circle_all(_, radius, layer?, ignored_id?)");
    module.add("raycast(_, layer?, ignored_id?)", "The closest hit.", |scene, (path, layer, ignored)| {
        cast_ray::<D>(scene, path, layer, ignored)
    });
    module.add(
        "overlap_box(_, size, ignored_id?)",
        "Whether any solid overlaps a box of this centre and full size.",
        |scene, (center, size, ignored): (Point<D>, Vector<D>, _)| {
            let filter = seeing(scene, &None, &ignored).sensors(false);
            Ok(!in_box::<D>(scene, center.0, size.0, filter)?.is_empty())
        },
    );
    module.add(
        "overlap_circle(_, radius, layer?, ignored_id?)",
        "The bodies that overlap it.",
        |scene, (center, radius, layer, ignored): (Point<D>, _, _, _)| {
            in_ball::<D>(scene, center.0, radius, layer, ignored).map(ids)
        },
    );
    module.add_with_host("contacts(id)", "Its contacts in the last step. Normals point toward it.", |call, id| {
        let mut scene = call.host.scene();
        D::settle(&mut scene);
        Ok(call.host.contacts.borrow().of(&scene, &scene.synced_space::<D>(), id))
    });
    module.add(
        "has_contact(id, filter?)",
        "Whether a contact has the `layer`, `normal_x_min`, `normal_x_max`, `normal_y_min` and `normal_y_max` given. \
         Sensors count with `include_triggers`.",
        has_contact::<D>,
    );
    module
}

fn has_contact<D: Scripted>(scene: &mut Scene, (id, filter): (Entity, Option<Table>)) -> Outcome<bool> {
    fn field<T: mlua::FromLua>(filter: &Option<Table>, name: &str) -> Option<T> {
        filter.as_ref()?.raw_get::<Option<T>>(name).ok()?
    }
    let mask = seeing(scene, &field(&filter, "layer"), &None).shapes.mask;
    let sensors = field(&filter, "include_triggers").unwrap_or(false);
    let range = |low, high| field(&filter, low).unwrap_or(f32::MIN)..=field(&filter, high).unwrap_or(f32::MAX);
    let (across, upward) = (range("normal_x_min", "normal_x_max"), range("normal_y_min", "normal_y_max"));
    Ok(scene.space::<D>().contacts_of(id).iter().any(|contact| {
        (sensors || !contact.sensor)
            && (mask == u64::MAX || contact.shapes[1].layer & mask != 0)
            && across.contains(&-contact.normal.x)
            && upward.contains(&-contact.normal.y)
    }))
}

pub fn solid<D: Scripted>() -> Module {
    let mut module = common::<D>("overlap_sphere_all(_, radius, layer?, ignored_id?)");
    module.add("raycast(_, ignored_id?)", "The closest hit.", |scene, (path, ignored)| {
        cast_ray::<D>(scene, path, None, ignored)
    });
    module.add(
        "sphere_cast(_, radius, direction, distance, layer?, ignored_id?, include_triggers?)",
        "The first hit of a moving sphere.",
        |scene, (from, radius, way, distance, layer, ignored, sensors): (Point<D>, _, Vector<D>, _, _, _, Option<bool>)| {
            let filter = seeing(scene, &layer, &ignored).sensors(sensors.unwrap_or(true));
            let hit = scene.space::<D>().cast_ball(radius, ray(from.0, way.0, distance)?, filter)?;
            Ok(hit.map(|hit| Hit::of_cast(scene, hit)))
        },
    );
    module.add(
        "overlap_sphere(_, radius, ignored_id?)",
        "The bodies that overlap it.",
        |scene, (center, radius, ignored): (Point<D>, _, _)| {
            in_ball::<D>(scene, center.0, radius, None, ignored).map(ids)
        },
    );
    module
}
