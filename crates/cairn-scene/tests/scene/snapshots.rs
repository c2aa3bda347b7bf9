//! Snapshots of scenes and apps, play and stop, and the game's own components.

use crate::*;
use cairn_scene::{App, Collider, Context, Error, Rigidbody, System, SystemState, Tracked};
use cairn_sim::{D2, D3, Shape};
use serde::{Deserialize, Serialize};
use std::any::Any;

in_2d_and_3d!(
    a_restored_scene_repeats_its_future_in_memory_and_through_bytes,
    stop_returns_the_authored_scene_and_play_repeats_the_run,
    wrong_bytes_under_a_right_checksum_do_not_panic,
);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Fuse {
    left: f32,
}

/// A pile with a joint, a hull, a sensor, a character, water, a follower and a platform.
fn yard<D: Dimension>() -> Scene {
    let hull = match D::DIMENSIONS {
        2 => json!({ "shape": "polygon", "points": [[0, 0], [1, 0], [0, 1]] }),
        _ => json!({ "shape": "convex_hull", "points": [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]] }),
    };
    let mut scene = load(json!([
        ground::<D>(json!({ "user_data": 3 })),
        platform::<D>("plough", -4.0, 0.5),
        under("plough", platform::<D>("roof", 0.0, 5.0)),
        loose::<D>("a", 0.0, 0.5),
        with(loose::<D>("b", 1.2, 0.5), &format!("components/{}", D::JOINT), json!({ "type": "distance", "body_a": "a", "body_b": "b" })),
        { "id": "wedge", "components": { "Transform": { "position": [0.2, 2], "scale": 1.5 }, D::RIGIDBODY: { "buoyancy": 2 }, D::COLLIDER: hull } },
        block::<D>("gate", [2.5, 0.5], Value::Null, json!({ "sensor": true })),
        { "id": "hopper", "components": { "Transform": { "position": [9, 1] }, D::CHARACTER: { "jump_speed": 4 } } },
        { "id": "sea", "components": { "Water": {} } },
    ]));
    scene.register::<Fuse>("Fuse").unwrap();
    scene
}

/// Spawns and removes, in the order of a query. Returns all that a game could see.
fn play_game<D: Dimension>(scene: &mut Scene, frames: u32) -> String {
    let mut seen = String::new();
    for _ in 0..frames {
        shift(scene, "plough", 0.04, 0.0);
        let burn = |(entity, fuse): (Entity, &mut Fuse)| {
            fuse.left -= 0.07;
            (fuse.left < 0.0).then_some(entity)
        };
        let spent: Vec<_> = scene.query_mut::<(Entity, &mut Fuse)>().into_iter().filter_map(burn).collect();
        spent.iter().for_each(|&entity| scene.despawn(entity).unwrap());
        if scene.step_count().is_multiple_of(3) {
            let spark = scene.spawn();
            scene.insert(spark, Transform::at(0.3, 1.3, 0.0)).unwrap();
            scene.insert_own(spark, Fuse { left: 1.0 }).unwrap();
            scene.insert(spark, Rigidbody::<D>::default()).unwrap();
            scene.insert(spark, Collider::new(Shape::<D>::ball(0.2).geometry)).unwrap();
        }
        scene.advance(0.023).unwrap();
        let poses: Vec<_> = scene
            .query::<(Entity, &Tracked<Transform>)>()
            .iter()
            .map(|(entity, _)| (entity, scene.drawn_pose(entity)))
            .collect();
        seen += &format!("{:?}\n", (scene.state_hash(), poses, scene.contacts().collect::<Vec<_>>()));
    }
    seen
}

fn a_restored_scene_repeats_its_future_in_memory_and_through_bytes<D: Dimension>() {
    let mut scene = yard::<D>();
    play_game::<D>(&mut scene, 50);
    scene.despawn(find(&scene, "gate")).unwrap();
    shift(&mut scene, "a", 0.0, 0.1);
    let snapshot = scene.snapshot();
    let future = play_game::<D>(&mut scene, 60);

    let mut twin = Scene::new();
    twin.register::<Fuse>("Fuse").unwrap();
    let read = twin.read_snapshot(&snapshot.to_bytes().unwrap()).unwrap();
    for (scene, snapshot) in [(&mut scene, &snapshot), (&mut twin, &read), (&mut Scene::new(), &snapshot)] {
        scene.restore(snapshot);
        assert_eq!(scene.contacts().count(), 0);
        assert!(play_game::<D>(scene, 60) == future);
    }
}

fn stop_returns_the_authored_scene_and_play_repeats_the_run<D: Dimension>() {
    let mut scene = yard::<D>();
    let state = |scene: &Scene| (scene.state_hash(), scene.step_count(), scene.entities(), position(scene, "wedge"));
    let authored = state(&scene);
    let runs = [(); 2].map(|()| {
        scene.play();
        let run = play_game::<D>(&mut scene, 40);
        scene.despawn(find(&scene, "a")).unwrap();
        scene.restore(&scene.snapshot());
        assert!(scene.is_playing() && state(scene.authored()) == authored);
        scene.stop();
        assert!(!scene.is_playing() && state(&scene) == authored);
        run
    });
    assert!(runs[0] == runs[1]);

    // An editor's detours leave no trace in the run.
    let (a, mut fresh) = (find(&scene, "a"), yard::<D>());
    for active in [false, true] {
        scene.set_active(a, active).unwrap();
        scene.sync().unwrap();
    }
    scene.play();
    play(&mut scene, 90);
    play(&mut fresh, 90);
    assert_eq!(scene.state_hash(), fresh.state_hash());
}

fn wrong_bytes_under_a_right_checksum_do_not_panic<D: Dimension>() {
    let mut scene = yard::<D>();
    play_game::<D>(&mut scene, 5);
    let (bytes, checksum) =
        (scene.snapshot().to_bytes().unwrap(), |bytes: &[u8]| xxhash_rust::xxh3::xxh3_64(bytes).to_le_bytes());
    let start = (8..64).find(|&start| bytes[start - 8..start] == checksum(&bytes[start..])).unwrap();
    let (mut rng, mut refused) = (fastrand::Rng::with_seed(5), 0);
    for _ in 0..1500 {
        let mut wrong = bytes.clone();
        wrong[rng.usize(start..bytes.len())] ^= rng.choice([1, 1, 2, 4, 64, 128]).unwrap();
        let sum = checksum(&wrong[start..]);
        wrong[start - 8..start].copy_from_slice(&sum);
        let Ok(snapshot) = scene.read_snapshot(&wrong).inspect_err(|_| refused += 1) else { continue };
        let mut twin = snapshot.scene().clone();
        _ = twin.step();
        twin.entities().into_iter().for_each(|entity| _ = (twin.drawn_pose(entity), twin.despawn(entity)));
        _ = twin.step();
    }
    assert!(refused > 100);
}

#[test]
fn bytes_hold_a_mesh_once_or_leave_it_out() {
    let level = || {
        let terrain = json!({ "shape": "height_field", "heights": vec![vec![0.25; 100]; 100] });
        load(json!([{ "id": "terrain", "components": { "Collider3D": terrain } }, loose::<D3>("box", 0.0, 2.0)]))
    };
    let (mut server, mut client) = (level(), level());
    play(&mut server, 50);
    let bytes = server.snapshot().to_bytes_without(&server.known_geometry()).unwrap();
    assert!(bytes.len() < 8000 && (40_000..50_000).contains(&server.snapshot().to_bytes().unwrap().len()));
    assert!(client.read_snapshot(&bytes).unwrap_err().to_string().contains("leave out a hull or mesh"));
    client.restore(&client.read_snapshot_with(&bytes, &client.known_geometry()).unwrap());
    assert_eq!(client.state_hash(), server.state_hash());
}

#[test]
fn what_bytes_cannot_hold_is_named() {
    let mut scene = Scene::new();
    let entity = scene.spawn();
    scene.insert_own(entity, Fuse { left: f32::NAN }).unwrap();
    let refusal = |scene: &Scene| scene.snapshot().to_bytes().unwrap_err().to_string();
    assert!(refusal(&scene).contains("Fuse") && refusal(&scene).contains("not registered"));
    scene.register::<Fuse>("Fuse").unwrap();
    assert!(refusal(&scene).contains("left"));
    scene.get_own_mut::<Fuse>(entity).unwrap().left = 1.0;
    let bytes = scene.snapshot().to_bytes().unwrap();
    assert!(Scene::new().read_snapshot(&bytes).unwrap_err().to_string().contains("\"Fuse\""));
    let world = cairn_sim::World::<D2>::new().snapshot().to_bytes();
    assert!(scene.read_snapshot(&world).unwrap_err().to_string().contains("hold a 2D world, not a scene"));
}

#[test]
fn a_named_component_is_json_until_its_type_is_registered() {
    let mut scene = Scene::new();
    let [bomb, dud] = ["bomb", "dud"].map(|id| scene.spawn_with_id(id).unwrap());
    scene.set_own_value(bomb, "Fuse", Some(json!({ "left": 2 }))).unwrap();
    scene.set_own_value(dud, "Fuse", Some(json!({ "left": "none" }))).unwrap();
    assert!(scene.register::<Fuse>("Fuse").unwrap_err().to_string().contains("\"dud\""));
    assert_eq!(scene.own_value(bomb, "Fuse").unwrap(), Some(json!({ "left": 2 })));
    scene.set_own_value(dud, "Fuse", None).unwrap();
    scene.play();
    scene.register::<Fuse>("Fuse").unwrap();
    scene.get_own_mut::<Fuse>(bomb).unwrap().left = 0.5;
    assert_eq!(Value::Object(scene.own_values(bomb).unwrap()), json!({ "Fuse": { "left": 0.5 } }));
    scene.stop();
    assert_eq!(scene.get_own::<Fuse>(bomb).as_deref(), Some(&Fuse { left: 2.0 }));
}

/// Kicks a box harder each time that a key is pressed.
#[derive(Clone, Default)]
struct Kicker(u8);

impl SystemState for Kicker {
    fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        Ok(vec![self.0])
    }
}

impl System for Kicker {
    fn start(&mut self, _: &mut Context) {
        self.0 = 1;
    }
    fn fixed_update(&mut self, game: &mut Context) {
        if game.input.was_pressed("kick") {
            self.0 += 1;
            let a = find(game.scene(), "a");
            game.scene_mut().apply_impulse::<D2>(a, [0.0, self.0.into()]).unwrap();
        }
    }
    fn snapshot(&mut self, _: &mut Context) -> Result<Option<Box<dyn SystemState>>, Error> {
        Ok(Some(Box::new(self.clone())))
    }
    fn restore(&mut self, _: &mut Context, state: &dyn SystemState) -> Result<(), Error> {
        self.clone_from((state as &dyn Any).downcast_ref().unwrap());
        Ok(())
    }
    fn read_state(&self, bytes: &[u8]) -> Result<Box<dyn SystemState>, Error> {
        Ok(Box::new(Self(bytes[0])))
    }
}

#[test]
fn an_app_repeats_after_a_restore_and_after_a_stop() {
    let new_app = |scene| {
        let mut app = App::new(scene);
        app.add_system(Kicker::default());
        app
    };
    let run = |app: &mut App| {
        for _ in 0..5 {
            (0..7).for_each(|_| _ = app.frame(0.013).unwrap());
            app.context_mut().input.release("kick");
            app.context_mut().input.press("kick");
        }
        app.context()
            .scenes
            .iter()
            .map(|(id, name, scene)| (id, name.to_owned(), scene.state_hash()))
            .collect::<Vec<_>>()
    };
    let mut app = new_app(yard::<D2>());
    app.play().unwrap();
    let first = run(&mut app);
    app.context_mut().scenes.add("annex", yard::<D2>()).unwrap();
    let (snapshot, future) = (app.snapshot().unwrap(), run(&mut app));
    app.restore(&snapshot).unwrap();
    assert_eq!(run(&mut app), future);

    let (mut twin, bytes) = (new_app(Scene::new()), snapshot.to_bytes().unwrap());
    twin.restore(&twin.read_snapshot(&bytes).unwrap()).unwrap();
    assert_eq!(run(&mut twin), future);
    assert!(App::new(Scene::new()).read_snapshot(&bytes).is_err());

    app.stop().unwrap();
    assert_eq!((app.context().scenes.iter().count(), app.scene().step_count(), app.is_playing()), (1, 0, false));
    app.play().unwrap();
    assert_eq!(run(&mut app), first);
}
