//! Queries by entity, bounds and cameras.

use crate::*;
use cairn_scene::{Bounds, Camera, Collider, EntityFilter, Lens, RayTarget, rotation_about_z};
use cairn_sim::{D2, MeshPart, Ray, Shape};
use glam::Vec3;

in_2d_and_3d!(
    a_ray_names_the_body_the_collider_and_its_part,
    filters_choose_by_entity,
    queries_see_every_change_without_a_step,
    casts_overlaps_and_distances_answer_by_entity,
    contacts_are_listed_from_the_entitys_side,
    water_is_read_by_entity,
    a_mirrored_childs_wedge_is_hit_as_a_hull_and_as_a_mesh,
);

fn rightward(y: f64) -> Ray {
    Ray::new([-10.0, y], [1.0, 0.0], 40.0).unwrap()
}

fn bodies<D: Dimension>() -> RayTarget {
    if D::DIMENSIONS == 2 { RayTarget::Bodies2D } else { RayTarget::Bodies3D }
}

/// Along X: a sensor, a cart's bumper, the cart, and a wall in its own layer.
fn street<D: Dimension>() -> Scene {
    load_with(
        json!({ "layers": ["walls"], "gravity_2d": [0, 0], "gravity_3d": [0, 0, 0] }),
        json!([
            block::<D>("coin", [-5.0, 0.0], Value::Null, json!({ "sensor": true })),
            block::<D>("cart", [0.0, 0.0], json!({ "user_data": 4 }), json!({})),
            under("cart", block::<D>("bumper", [-2.0, 0.0], Value::Null, json!({ "user_data": 7 }))),
            block::<D>("wall", [5.0, 0.0], Value::Null, json!({ "layer": "walls" })),
        ]),
    )
}

fn a_ray_names_the_body_the_collider_and_its_part<D: Dimension>() {
    let mut scene = street::<D>();
    let [cart, bumper] = ["cart", "bumper"].map(|id| find(&scene, id));
    let add_horn = |collider: &mut Collider<D>| {
        let mut horn = collider.parts[0].clone();
        (horn.id, horn.offset) = (Some("horn".into()), vector::<D>(-1.0, 0.0));
        collider.parts.push(horn);
    };
    scene.edit(bumper, add_horn).unwrap();
    let hit = scene.cast_ray(rightward(0.0), bodies::<D>(), EntityFilter::new()).unwrap();
    let shape = hit.shape.unwrap();
    assert_eq!((hit.entity, hit.distance, hit.fraction, hit.normal), (cart, 6.5, 6.5 / 40.0, Vec3::NEG_X));
    assert_eq!((shape.collider, shape.index, shape.part, shape.user_data, shape.body_user_data), (bumper, 2, 1, 7, 4));
    assert_eq!(scene.part_id::<D>(&shape).as_deref(), Some("horn"));
    let other = if D::DIMENSIONS == 2 { RayTarget::Bodies3D } else { RayTarget::Bodies2D };
    assert_eq!(scene.cast_ray(rightward(0.0), other, EntityFilter::new()), None);
}

fn filters_choose_by_entity<D: Dimension>() {
    let mut scene = street::<D>();
    let [coin, cart, bumper, wall] = ["coin", "cart", "bumper", "wall"].map(|id| find(&scene, id));
    let (all, walls, both) = (EntityFilter::new(), scene.settings().layers.find("walls").unwrap(), [cart, wall]);
    for (filter, expected) in [
        (all, &[bumper, cart, wall][..]),
        (all.sensors(true), &[coin, bumper, cart, wall]),
        (all.ignore(cart), &[wall]),
        (all.ignore(bumper), &[cart, wall]),
        (all.ignore_all(&both).sensors(true), &[coin]),
        (all.mask(walls), &[wall]),
        (all.only(cart), &[bumper, cart]),
        (EntityFilter { only_shape: Some(0), ..all.only(cart) }, &[cart]),
        (EntityFilter { only_shape: Some(9), ..all.only(cart) }, &[]),
        (all.only(Entity::DANGLING), &[]),
    ] {
        let space = scene.space::<D>();
        let hits = space.cast_ray_all(rightward(0.0), filter);
        assert_eq!(hits.iter().map(|hit| hit.shape.collider).collect::<Vec<_>>(), expected);
        assert_eq!(space.cast_rays(&[rightward(0.0)], filter), [hits.first().copied()]);
        assert!(
            hits.iter()
                .all(|hit| (hit.shape.sensor, hit.shape.layer == walls) == (hit.entity == coin, hit.entity == wall))
        );
    }
}

fn queries_see_every_change_without_a_step<D: Dimension>() {
    let mut scene = Scene::new();
    let distance =
        |scene: &mut Scene| scene.space::<D>().cast_ray(rightward(0.0), EntityFilter::new()).map(|hit| hit.distance);
    let ball = scene.spawn();
    scene.insert(ball, Collider::new(Shape::<D>::ball(1.0).geometry)).unwrap();
    let before = scene.snapshot();
    assert_eq!(distance(&mut scene), Some(9.0));
    scene.insert(ball, Transform { scale: Vec3::splat(2.0), ..Transform::at(3.0, 0.0, 0.0) }).unwrap();
    assert_eq!(distance(&mut scene), Some(11.0));
    scene.despawn(ball).unwrap();
    assert_eq!(distance(&mut scene), None);
    scene.restore(&before);
    assert_eq!(distance(&mut scene), Some(9.0));
}

fn casts_overlaps_and_distances_answer_by_entity<D: Dimension>() {
    let mut scene = street::<D>();
    let [cart, bumper, wall] = ["cart", "bumper", "wall"].map(|id| find(&scene, id));
    let (space, all, ball, level) =
        (scene.space::<D>(), EntityFilter::new(), Shape::<D>::ball(0.5), Default::default());
    let entities = |shapes: Result<Vec<cairn_scene::EntityShape>, cairn_sim::Error>| -> Vec<_> {
        shapes.unwrap().iter().map(|shape| shape.entity).collect()
    };
    let hit = space.cast_ball(0.5, rightward(0.0), all).unwrap().unwrap();
    assert_eq!(space.cast_shape(&ball, level, rightward(0.0), all).unwrap(), Some(hit));
    assert_near(hit.distance, 7.0, 1e-3);
    assert_eq!(space.cast_shape_all(&ball, level, rightward(0.0), all).unwrap().last().unwrap().entity, wall);
    assert_eq!(entities(space.overlap_point(point::<D>(-2.0, 0.0), all)), [cart]);
    assert_eq!(entities(space.overlap_ball(9.0, point::<D>(0.0, 0.0), all)), [cart, wall]);
    assert_eq!(entities(space.overlap_shape(&ball, point::<D>(4.1, 0.0), level, all)), [wall]);
    assert_eq!(entities(space.overlap_bounds(point::<D>(3.0, 0.0), point::<D>(9.0, 1.0), all)), [wall]);
    let near = space.closest_to_point(point::<D>(-2.0, 2.0), 9.0, all).unwrap().unwrap();
    assert_eq!((near.shape.collider, near.distance), (bumper, 1.5));
    assert_eq!(space.closest_to_shape(&ball, point::<D>(7.0, 0.0), level, 9.0, all).unwrap().unwrap().entity, wall);
    assert_eq!(space.near_shape(&ball, point::<D>(2.5, 0.0), level, 2.0, all).unwrap().len(), 2);
    assert_near(space.distance_between(bumper, wall).unwrap().distance, 4.0, 1e-4);
    assert_near(D::lift_point(space.bounds(cart).unwrap()[0]).x, -2.5, 1e-3);
    assert!(!space.explain(cart, wall).unwrap().collide());
}

fn contacts_are_listed_from_the_entitys_side<D: Dimension>() {
    let foot = under("box", block::<D>("foot", [0.0, -1.0], Value::Null, json!({})));
    let hat = under("box", block::<D>("hat", [0.0, 1.0], Value::Null, json!({})));
    let mut scene = load(json!([ground::<D>(json!({})), loose::<D>("box", 0.0, 1.5), foot, hat]));
    let [ground, cargo, foot, hat] = ["ground", "box", "foot", "hat"].map(|id| find(&scene, id));
    play(&mut scene, 10);
    let space = scene.space::<D>();
    assert_eq!([cargo, foot, hat].map(|entity| space.are_touching(ground, entity)), [true, true, false]);
    let [contact] = space.contacts_of(cargo)[..] else { panic!("one contact") };
    assert_eq!((contact.a, contact.other(foot), contact.normal.y.round()), (cargo, Some(ground), -1.0));
    assert_eq!((space.contacts(), space.contacts_of(hat)), (vec![contact.reversed()], vec![]));
    assert_eq!(space.ground_by_ray(cargo, 0.1).unwrap().unwrap().entity, ground);
    assert_eq!(space.ground_by_contacts(cargo).unwrap().entity, ground);
}

fn water_is_read_by_entity<D: Dimension>() {
    let sea =
        json!({ "id": "sea", "components": { "Transform": { "position": [0, 2] }, "Water": { "wave_height": 0 } } });
    let mut scene = load(json!([sea, block::<D>("raft", [0.0, 2.0], json!({ "buoyancy": 2 }), json!({}))]));
    let [sea, raft] = ["sea", "raft"].map(|id| find(&scene, id));
    play(&mut scene, 10);
    let space = scene.space::<D>();
    assert_eq!(space.water_at(point::<D>(1.0, 0.0)), Some(sea));
    assert_near(space.water_surface(sea, point::<D>(1.0, 0.5)).unwrap().unwrap().depth, 1.5, 1e-5);
    assert_near(space.submerged_fraction(raft).unwrap(), 0.5, 1e-3);
}

fn a_mirrored_childs_wedge_is_hit_as_a_hull_and_as_a_mesh<D: Dimension>() {
    let corners = [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]];
    let prism: Vec<_> = [-0.5, 0.5].iter().flat_map(|&z| corners.map(|[x, y]| [x, y, z])).collect();
    let triangles = [[0, 2, 1], [3, 4, 5], [0, 1, 4], [0, 4, 3], [1, 2, 5], [1, 5, 4], [2, 0, 3], [2, 3, 5]];
    let (hull, mesh, mass) = match D::DIMENSIONS {
        2 => (
            json!({ "shape": "polygon", "points": corners }),
            json!({ "shape": "chain", "points": corners, "loop": true }),
            2.0,
        ),
        _ => (
            json!({ "shape": "convex_hull", "points": prism }),
            json!({ "shape": "mesh", "vertices": prism, "triangles": triangles }),
            4.0,
        ),
    };
    for (collider, rigidbody) in [(hull, json!({})), (mesh, Value::Null)] {
        let mut scene = load(json!([
            { "id": "mirror", "components": { "Transform": { "scale": [-2, 2, 2] } } },
            { "id": "wedge", "parent": "mirror", "components": {
                "Transform": { "position": [1, 0, 0] }, D::RIGIDBODY: rigidbody, D::COLLIDER: collider } },
        ]));
        let down = Ray::new([-3.0, 5.0], [0.0, -1.0], 9.0).unwrap();
        let hit = scene.cast_ray(down, bodies::<D>(), EntityFilter::new()).unwrap();
        assert_near(hit.point.y, 1.0, 1e-3);
        assert_near(hit.normal.distance(Vec3::new(-0.707, 0.707, 0.0)), 0.0, 1e-3);
        if rigidbody.is_object() {
            let body = scene.body::<D>(hit.entity).unwrap();
            assert_near(body.mass(), mass, 1e-3);
            assert_near(D::lift_point(body.center_of_mass()).x, -2.667, 1e-3);
        }
    }
}

#[test]
fn hits_and_events_name_the_tile() {
    let level =
        json!({ "id": "level", "components": { "Collider2D": { "shape": "tilemap", "tiles": ["#....", "#####"] } } });
    let walker =
        json!({ "id": "walker", "components": { "Transform": { "position": [2.5, 1] }, "CharacterController2D": {} } });
    let mut scene = load(json!([level, loose::<D2>("box", 4.4, 0.0), walker]));
    let hit = scene.cast_ray(rightward(-0.5), RayTarget::Bodies2D, EntityFilter::new());
    assert_eq!(hit.unwrap().part, Some(MeshPart::Tile { column: 0, row: 0 }));
    let parts: Vec<_> = (0..60)
        .flat_map(|_| scene.step().map(|()| scene.contacts().collect::<Vec<_>>()).unwrap())
        .map(|contact| contact.part)
        .collect();
    assert_eq!(parts, [4, 2].map(|column| Some(MeshPart::Tile { column, row: 1 })));
}

#[test]
fn a_bounds_ray_finds_the_nearest_world_box_as_testing_each_does() {
    let (mut scene, mut rng) = (Scene::new(), fastrand::Rng::with_seed(3));
    let mut any = |size: f32| Vec3::from([(); 3].map(|()| size * (2.0 * rng.f32() - 1.0)));
    let mut visuals = Vec::new();
    for index in 0..200 {
        let (entity, rotation) =
            (scene.spawn(), glam::DQuat::from_vec4(any(1.0).extend(0.5).as_dvec4()).normalize().as_quat());
        scene.insert(entity, Transform { position: any(9.0).into(), rotation, scale: any(0.5) + 1.0 }).unwrap();
        scene.insert(entity, Bounds { offset: any(1.0), half_extents: any(1.0).abs() }).unwrap();
        scene.set_parent(entity, (index % 5 == 4).then(|| visuals[index - 1])).unwrap();
        visuals.push(entity);
    }
    scene.set_active(visuals[3], false).unwrap();
    let mut hits = 0;
    for _ in 0..300 {
        let ray = Ray::between(any(15.0), any(15.0)).unwrap();
        let each = visuals[5..].iter().filter_map(|&entity| {
            let [low, high] = scene.get::<Bounds>(entity)?.in_world(&scene.world_pose(entity)?);
            ray.cast_at_bounds(low, high).unwrap().map(|hit| (entity, hit.distance, hit.normal))
        });
        let expected = each.min_by(|a, b| a.1.total_cmp(&b.1));
        let hit = scene.cast_ray(ray, RayTarget::Bounds, EntityFilter::new().mask(0).ignore_all(&visuals[..3]));
        assert_eq!(hit.map(|hit| (hit.entity, hit.distance, hit.normal)), expected);
        hits += usize::from(hit.is_some());
    }
    assert!(hits > 150);
}

#[test]
fn a_camera_picks_the_box_around_a_turned_sprite() {
    let mut scene = Scene::new();
    let [spare, camera, sprite] = [(); 3].map(|()| scene.spawn());
    for entity in [spare, camera] {
        scene.insert(entity, Camera { projection: Lens::Orthographic, ..Camera::default() }).unwrap();
        scene.insert(entity, Transform::at(0.0, 0.0, 9.0)).unwrap();
    }
    scene.set_active(spare, false).unwrap();
    scene.insert(sprite, Bounds { half_extents: Vec3::new(1.0, 1.0, 0.0), ..Bounds::default() }).unwrap();
    scene
        .insert(
            sprite,
            Transform { rotation: rotation_about_z(std::f64::consts::FRAC_PI_4), ..Transform::at(3.0, 2.0, 0.0) },
        )
        .unwrap();
    assert_eq!(scene.camera(), Some(camera));
    for (pixel, expected) in [([143.0, 17.0], Some((sprite, 9.0, Vec3::Z))), ([145.0, 17.0], None)] {
        let ray = scene.camera_ray(camera, [200.0, 100.0], pixel, 20.0).unwrap();
        let hit = scene.cast_ray(ray, RayTarget::Bounds, EntityFilter::new());
        assert_eq!(hit.map(|hit| (hit.entity, hit.distance, hit.normal)), expected);
    }
}
