//! What characters refuse.

use super::*;

in_2d_and_3d!(bad_definitions_are_refused_by_name, bad_calls_change_nothing, only_a_live_character_moves);

fn bad_definitions_are_refused_by_name<D: Space>() {
    let (mut world, good) = (World::<D>::new(), || CharacterDef::<D>::capsule(0.3, 0.6));
    for (field, def) in [
        ("radius", CharacterDef::capsule(0.0, 0.6)),
        ("half_height", CharacterDef::capsule(0.3, f32::NAN)),
        ("shape", CharacterDef::new(D::tiled_floor(1.0, 1.0))),
        ("sensor", CharacterDef::new(Shape::ball(1.0).sensor(true))),
        ("position", good().at(D::point(f32::INFINITY, 0.0, 0.0))),
        ("rotation", good().rotation(D::turn(f32::NAN))),
        ("up", good().up(D::Vector::default())),
        ("max_slope_degrees", good().max_slope_degrees(91.0)),
        ("max_slope_degrees", good().max_slope_degrees(f32::NAN)),
        ("step_offset", good().step_offset(-1.0)),
        ("skin_width", good().skin_width(0.0)),
        ("snap_to_ground", good().snap_to_ground(f32::INFINITY)),
        ("gravity", good().gravity(f32::NAN)),
        ("push_force", good().push_force(-1.0)),
        ("mass", good().mass(f32::NAN)),
    ] {
        assert_eq!(refused_field(world.add_character(def)), field);
    }
    assert_eq!(world.body_count(), 0);
}

fn bad_calls_change_nothing<D: Space>() {
    let Game { mut scene, player } = Game::landed(Scene::<D>::with_floor(), Build::Capsule, Vec3::ZERO);
    let (before, bad, fine) = (scene.snapshot().to_bytes(), D::vector(f32::NAN, 0.0, 0.0), D::vector(1.0, 0.0, 0.0));
    assert_eq!(refused_field(scene.move_character(player, bad)), "displacement");
    assert_eq!(refused_field(scene.move_character_by_axes(player, bad, STEP)), "velocity");
    assert_eq!(refused_field(scene.move_character_by_axes(player, fine, -1.0)), "dt");
    assert_eq!(refused_field(scene.walk(player, bad)), "velocity");
    assert_eq!(refused_field(scene.set_velocity(player, bad)), "velocity");
    assert_eq!(refused_field(scene.jump(player, -1.0)), "speed");
    assert_eq!(refused_field(scene.edit_character(player, |settings| settings.skin_width = Some(-1.0))), "skin_width");
    assert_eq!(refused_field(scene.resize_character(player, Shape::ball(-1.0))), "radius");
    assert_eq!(refused_field(scene.ground_by_ray(player, f32::NAN)), "reach");
    let (pose, settings) = ((D::Point::default(), D::turn(0.0)), CharacterSettings::new());
    assert_eq!(refused_field(scene.slide(&Shape::ball(1.0), pose, bad, &settings, QueryFilter::new())), "displacement");
    assert_eq!(
        refused_field(scene.slide(&D::tiled_floor(1.0, 1.0), pose, fine, &settings, QueryFilter::new())),
        "shape"
    );
    assert!(scene.snapshot().to_bytes() == before);
}

fn only_a_live_character_moves<D: Space>() {
    let (mut scene, way) = (Scene::<D>::new(), D::vector(1.0, 0.0, 0.0));
    let body = scene.add(kinematic(D::cube(1.0), 9.0, 0.0));
    let player = scene.add_character(CharacterDef::capsule(0.3, 0.6)).unwrap();
    assert_eq!(refused_field(scene.move_character(body, way)), "id");
    assert_eq!(refused_field(scene.walk(player, way)), "driven");
    scene.set_enabled(player, false).unwrap();
    assert_eq!(refused_field(scene.move_character_by_axes(player, way, STEP)), "enabled");
    scene.set_enabled(player, true).unwrap();
    for body_type in [BodyType::Dynamic, BodyType::Static] {
        scene.set_body_type(player, body_type).unwrap();
        assert_eq!(refused_field(scene.move_character(player, way)), "body_type");
        scene.run(2);
    }
    scene.set_body_type(player, BodyType::Kinematic).unwrap();
    scene.remove_shape(player, 0).unwrap();
    assert_eq!(refused_field(scene.move_character(player, way)), "shape");
    scene.run(2);
    scene.remove_body(player).unwrap();
    assert_eq!(scene.move_character_by_axes(player, way, STEP), Err(Error::Stale("character")));
    assert!(scene.character(player).is_none());
    scene.run(1);
}
