//! Several scenes at once.

use crate::app::Diary;
use crate::*;
use cairn_scene::{App, EntityFilter, Error, Proxy, RayTarget, SceneId};
use cairn_sim::{D2, Ray};

in_2d_and_3d!(a_proxy_pushes_and_its_original_feels_nothing, a_body_is_recreated_with_its_pose_and_velocities);

fn two(first: Scene, second: Scene) -> (App, [SceneId; 2]) {
    let mut app = App::new(first);
    let ids = [app.context().scene_id(), app.context_mut().scenes.add("other", second).unwrap()];
    (app, ids)
}

fn scene(app: &App, id: SceneId) -> &Scene {
    app.context().scenes.get(id).unwrap()
}

#[test]
fn all_fixed_hooks_run_before_any_world_steps_and_each_scene_has_its_own_rate() {
    let (mut app, _) = two(load(json!([])), load_with(json!({ "fixed_timestep": 0.03 }), json!([])));
    let notes = Diary::join(&mut app);
    app.on_fixed_update(|game| {
        assert!(game.scene().step_count() > 0 || game.scenes.iter().all(|(.., scene)| scene.step_count() == 0));
        Ok(())
    });
    app.frame(0.04).unwrap();
    let expected = "start main0, start other0, fixed main0, fixed other0, events main1, events other1, \
                    fixed main1, events main2, update main2, update other1";
    assert_eq!(notes.take().join(", "), expected);
}

#[test]
fn scenes_share_nothing_and_a_detached_one_is_frozen() {
    let (mut app, [main, other]) =
        two(load(json!([floor(), cargo("box", 0.0, 0.5)])), load(json!([cargo("box", 0.0, 0.5)])));
    let (notes, mut alone) = (Diary::join(&mut app), scene(&app, other).clone());
    let run = |app: &mut App| (0..30).for_each(|_| app.step().unwrap());
    run(&mut app);
    app.context_mut().scenes.detach(other).unwrap();
    run(&mut app);
    app.context_mut().scenes.attach(other).unwrap();
    run(&mut app);
    play(&mut alone, 60);
    assert_eq!(scene(&app, other).state_hash(), alone.state_hash());
    assert_near(position(scene(&app, main), "box").y, 0.5, 0.01);

    let scenes = &mut app.context_mut().scenes;
    assert!(scenes.add("other", Scene::new()).is_err());
    assert_eq!(
        (scenes.find("other"), scenes.iter().map(|scene| scene.1).collect::<Vec<_>>()),
        (Some(other), vec!["main", "other"])
    );
    scenes.unload(main).unwrap();
    assert!(scenes.unload(other).is_err() && scenes.find("main").is_none());
    notes.take();
    app.step().unwrap();
    assert_eq!(notes.take().join(", "), "stop main90, fixed other60, events other61, update other61");
    assert!(app.context().scenes.get(main).is_none());
}

#[test]
fn a_ray_at_several_scenes_gives_the_closest_hit_with_its_scene() {
    let (mut app, [main, other]) = two(load(json!([cargo("far", 9.0, 0.0)])), load(json!([cargo("near", 4.0, 0.0)])));
    let (ray, near) = (Ray::new([0.0, 0.0], [1.0, 0.0], 20.0).unwrap(), find(scene(&app, other), "near"));
    let mut cast = |filter| {
        let hit =
            app.context_mut().scenes.cast_ray([(main, EntityFilter::new()), (other, filter)], ray, RayTarget::Bodies2D);
        hit.map(|(scene, hit)| (scene, hit.distance))
    };
    assert_eq!(
        [cast(EntityFilter::new()), cast(EntityFilter::new().ignore(near))],
        [Some((other, 3.5)), Some((main, 8.5))]
    );
}

fn a_proxy_pushes_and_its_original_feels_nothing<D: Dimension>() {
    let home =
        load_weightless(json!([block::<D>("ship", [0.0, 0.0], json!({ "velocity": xy::<D>(3.0, 0.0) }), json!({}))]));
    let double = block::<D>("double", [0.0, 0.0], json!({ "body_type": "kinematic" }), json!({}));
    let mut away = load_weightless(json!([double, block::<D>("rock", [2.0, 0.0], json!({ "mass": 1000 }), json!({}))]));
    away.insert(find(&away, "double"), Proxy { scene: "main".into(), entity: "ship".into() }).unwrap();
    let (mut app, [main, other]) = two(home, away);
    for _ in 0..60 {
        app.frame(0.02).unwrap();
        assert_near(
            body_position::<D>(scene(&app, other), "double").distance(position(scene(&app, main), "ship")),
            0.0,
            1e-5,
        );
    }
    assert_eq!(velocity::<D>(scene(&app, main), "ship").x, 3.0);
    assert_near(velocity::<D>(scene(&app, other), "rock").x, 3.0, 0.1);
}

fn a_body_is_recreated_with_its_pose_and_velocities<D: Dimension>() {
    #[derive(Clone, PartialEq, Debug)]
    struct Health(u32);
    let cart = under(
        "frame",
        block::<D>("cart", [1.0, 0.0], json!({ "velocity": xy::<D>(2.0, 0.0) }), json!({ "layer": "carts" })),
    );
    let rope = json!({ "type": "distance", "body_a": "post", "body_b": "cart", "length": 99, "rope": true });
    let entities = json!([
        { "id": "frame", "components": { "Transform": { "position": [5, 0], "scale": 2 } } },
        with(cart, &format!("components/{}", D::JOINT), rope),
        under("cart", block::<D>("wheel", [0.0, -1.0], Value::Null, json!({}))),
        block::<D>("post", [0.0, 9.0], Value::Null, json!({})),
    ]);
    let (mut app, [main, other]) = two(
        load_with(json!({ "layers": ["carts"] }), entities),
        load_with(json!({ "layers": ["walls", "carts"] }), json!([])),
    );
    let cart = find(app.scene(), "cart");
    app.scene_mut().insert_own(cart, Health(7)).unwrap();
    (0..30).for_each(|_| app.step().unwrap());
    let (before, mass) = (app.scene().body_state::<D>(cart).unwrap(), app.scene().body::<D>(cart).unwrap().mass());

    let scenes = &mut app.context_mut().scenes;
    let strange = scenes.add("strange", Scene::new()).unwrap();
    assert!(scenes.transfer(main, cart, strange).unwrap_err().to_string().contains("\"carts\""));
    assert!(scenes.get(strange).unwrap().entities().is_empty());
    let copy = scenes.transfer(main, cart, other).unwrap();
    assert_eq!(scenes.transfer(main, cart, other), Err(Error::Removed(cart)));
    let target = scenes.get_mut(other).unwrap();
    target.validate().unwrap();
    let (after, body) = (target.body_state::<D>(copy).unwrap(), target.body::<D>(copy).unwrap());
    assert_near(D::lift_point(after.position).distance(D::lift_point(before.position)), 0.0, 1e-6);
    assert_eq!((after.velocity, body.mass(), target.world::<D>().joints().count()), (before.velocity, mass, 0));
    assert_eq!(target.world::<D>().shape(body.id(), 0).unwrap().filter.membership, 4);
    assert_eq!((target.find("cart"), target.get_own::<Health>(copy).as_deref()), (Some(copy), Some(&Health(7))));
    assert!(scene(&app, main).find("wheel").is_none() && scene(&app, main).world::<D2>().body_count() <= 1);
}

#[test]
fn the_wheels_of_a_recreated_vehicle_keep_the_names_of_their_layers() {
    let wheels = json!({ "layer": "tyres", "collides_with": "roads" });
    let car = with(block::<cairn_sim::D3>("car", [0.0, 1.0], json!({}), json!({})), "components/Vehicle", wheels);
    let source = load_with(json!({ "layers": ["tyres", "roads"] }), json!([car]));
    let mut target = load_with(json!({ "layers": ["walls", "roads", "tyres"] }), json!([]));
    let copy = target.recreate(&source, find(&source, "car")).unwrap();
    let vehicle = target.get::<cairn_scene::Vehicle>(copy).unwrap();
    assert_eq!((vehicle.layer, vehicle.collides_with), (8, Some(4)));
}
