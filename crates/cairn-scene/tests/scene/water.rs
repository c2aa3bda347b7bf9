//! Water and its exclusions as components.

use crate::{assert_near, block, find, in_2d_and_3d, load, xy};
use cairn_scene::{Dimension, Scene, Transform, Water, WaterExclusion};
use cairn_sim::{D3, WaterDef};
use glam::{DVec3, Vec2};
use serde_json::{Value, json};

in_2d_and_3d!(a_body_follows_its_water_as_that_is_edited, an_exclusion_follows_its_entity_and_spares_its_owner);

fn pond() -> Value {
    json!({ "id": "pond", "components": { "Water": { "wave_height": 0 } } })
}

fn fraction<D: Dimension>(scene: &mut Scene, id: &str) -> f32 {
    scene.sync().unwrap();
    scene.world::<D>().submerged_fraction(scene.body::<D>(find(scene, id)).unwrap().id()).unwrap()
}

fn a_body_follows_its_water_as_that_is_edited<D: Dimension>() {
    let rigidbody = json!({ "buoyancy": 4, "water_drag": 0.7, "water_angular_drag": 0.2, "lock_rotation": true });
    let mut scene = load(json!([pond(), block::<D>("crate", [0.0, 1.0], rigidbody, json!({}))]));
    let (pond, cargo) = (find(&scene, "pond"), find(&scene, "crate"));
    for level in [0.0, 2.0] {
        scene.insert(pond, Transform::at(0.0, level, 0.0)).unwrap();
        (0..900).for_each(|_| scene.step().unwrap());
        assert_near(scene.get::<Transform>(cargo).unwrap().position.y, level + 0.25, 0.01);
    }
    let body = scene.body::<D>(cargo).unwrap();
    assert_eq!([body.water_drag(), body.water_angular_drag()], [0.7, 0.2]);
    for on in [false, true] {
        scene.edit::<Water>(pond, |water| water.buoyancy = on).unwrap();
        assert_eq!(fraction::<D>(&mut scene, "crate") > 0.0, on);
    }
    for on in [false, true] {
        scene.set_active(pond, on).unwrap();
        assert_eq!(fraction::<D>(&mut scene, "crate") > 0.0, on);
    }
    scene.despawn(pond).unwrap();
    assert_eq!(fraction::<D>(&mut scene, "crate"), 0.0);
}

fn an_exclusion_follows_its_entity_and_spares_its_owner<D: Dimension>() {
    let [round, hull] = if D::DIMENSIONS == 2 { ["ellipse", "polygon"] } else { ["ellipsoid", "convex_hull"] };
    let tips: Vec<_> =
        DVec3::AXES.iter().flat_map(|&tip| [tip, -tip]).map(|tip| json!(tip.to_array()[..D::DIMENSIONS])).collect();
    let ones = vec![1; D::DIMENSIONS];
    for mut shape in [
        json!({ "shape": "box", "half_extents": ones }),
        json!({ "shape": round, "radii": ones }),
        json!({ "shape": hull, "points": tips }),
    ] {
        shape["offset"] = xy::<D>(0.5, 0.0);
        let hold = json!({ "id": "hold", "parent": "boat", "components": {
            "Transform": { "scale": 3 }, WaterExclusion::<D>::NAME: shape } });
        let body = |id, x| block::<D>(id, [x, -5.0], json!({ "buoyancy": 1 }), json!({}));
        let mut scene = load(json!([pond(), body("boat", 0.0), hold, body("near", 4.0), body("far", 10.0)]));
        let fractions = |scene: &mut Scene| ["boat", "near", "far"].map(|id| fraction::<D>(scene, id).round());
        assert_eq!(fractions(&mut scene), [1.0, 0.0, 1.0]);
        let boat = find(&scene, "boat");
        scene.set_active(boat, false).unwrap();
        assert_eq!(fraction::<D>(&mut scene, "near"), 1.0);
        scene.set_active(boat, true).unwrap();
        scene.set_velocity::<D>(boat, D::lower_vector(glam::Vec3::Y)).unwrap();
        scene.insert(boat, Transform::at(7.0, -5.0, 0.0)).unwrap();
        assert_eq!(fractions(&mut scene), [1.0, 1.0, 0.0]);
        scene.remove::<WaterExclusion<D>>(find(&scene, "hold")).unwrap();
        assert_eq!(fractions(&mut scene), [1.0; 3]);
    }
}

#[test]
fn the_transform_moves_turns_and_scales_the_area_but_not_the_waves() {
    let water = json!({ "size": [4, 6], "depth": 2, "buoyancy": false, "wave_height": 1, "wave_length": 9,
        "wave_speed": 2, "wave_steepness": 0.5, "wave_direction": 3 });
    let transform =
        json!({ "position": [1, 2, 3], "rotation": [0, 0.5_f64.sqrt(), 0, 0.5_f64.sqrt()], "scale": [2, 5, 3] });
    let mut scene = load(json!([
        { "id": "bay", "components": { "Transform": transform, "Water": water } },
        { "id": "sea", "components": { "Water": {} } },
    ]));
    scene.step().unwrap();
    let world = scene.world::<D3>();
    let [bay, sea] = ["bay", "sea"].map(|id| *world.water(scene.water::<D3>(find(&scene, id)).unwrap()).unwrap());
    assert_eq!(sea, WaterDef::new());
    assert_near(bay.heading, std::f64::consts::FRAC_PI_2, 1e-6);
    let waves =
        WaterDef::new().wave_height(1.0).wave_length(9.0).wave_speed(2.0).wave_steepness(0.5).wave_direction(3.0);
    assert_eq!(
        bay,
        waves.at([1.0, 2.0, 3.0]).size(Vec2::new(8.0, 18.0)).depth(2.0).buoyancy(false).heading(bay.heading)
    );
    assert_near(world.wave_time(), 1.0 / 60.0, 1e-6);
}

#[test]
fn bad_water_is_refused_by_name() {
    let ball = json!({ "shape": "sphere", "radius": 1 });
    for (components, field) in [
        (json!({ "Water": { "size": [1, 0] } }), "Water.size"),
        (json!({ "Water": { "wave_steepness": 2 } }), "Water.wave_steepness"),
        (json!({ "Water": { "waves": 2 } }), "Water.waves"),
        (json!({ "Rigidbody3D": { "buoyancy": -1 }, "Collider3D": ball }), "Rigidbody3D.buoyancy"),
        (json!({ "WaterExclusion2D": { "shape": "ellipse", "radii": [1, 0] } }), "WaterExclusion2D.radii"),
        (json!({ "WaterExclusion3D": { "shape": "convex_hull", "points": [] } }), "WaterExclusion3D.points"),
    ] {
        let file = json!({ "format": 1, "entities": [{ "id": "bad", "components": components }] });
        let error = Scene::from_json(file.to_string()).err().unwrap().to_string();
        assert!(error.contains(field), "{error}");
    }
}
