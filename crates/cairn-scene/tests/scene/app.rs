//! The order of a frame, its input and its handlers.

use crate::*;
use cairn_scene::{App, Context, EntityFilter, Error, PhysicsModule, System};
use cairn_sim::{D2, Phase, Ray, Topic};
use std::cell::RefCell;
use std::rc::Rc;

type Notes = Rc<RefCell<Vec<String>>>;

/// Notes each hook with its scene's name and step count.
pub struct Diary(pub Notes);

impl Diary {
    pub fn join(app: &mut App) -> Notes {
        let notes = Notes::default();
        app.add_system(Self(notes.clone()));
        notes
    }

    fn note(&self, hook: &str, game: &Context) {
        self.0.borrow_mut().push(format!(
            "{hook} {}{}",
            game.scenes.name(game.scene_id()).unwrap(),
            game.scene().step_count()
        ));
    }
}

impl System for Diary {
    fn start(&mut self, game: &mut Context) {
        self.note("start", game);
    }
    fn fixed_update(&mut self, game: &mut Context) {
        self.note("fixed", game);
    }
    fn after_step(&mut self, game: &mut Context) {
        self.note("events", game);
    }
    fn update(&mut self, game: &mut Context) {
        self.note("update", game);
    }
    fn stop(&mut self, game: &mut Context) {
        self.note("stop", game);
    }
}

fn falling() -> App {
    App::new(load(json!([floor(), cargo("box", 0.0, 0.6)])))
}

#[test]
fn a_frame_runs_its_steps_and_then_its_frame_hooks() {
    let mut app = falling();
    let notes = Diary::join(&mut app);
    assert_eq!([0.04, 0.001].map(|time| app.frame(time).unwrap()), [2, 0]);
    app.stop().unwrap();
    let expected =
        "start main0, fixed main0, events main1, fixed main1, events main2, update main2, update main2, stop main2";
    assert_eq!(notes.take().join(", "), expected);
    assert!(app.frame(f32::NAN).is_err() && notes.take().is_empty());
    assert_eq!(app.frame(1.0).unwrap(), 5);
    assert_near(app.scene().clock().dropped_time(), 55.0 / 60.0, 1e-5);
}

#[test]
fn a_fixed_hook_sees_the_last_steps_transform_and_its_write_is_never_lost() {
    let mut app = App::new(load_weightless(json!([with(
        cargo("box", 0.0, 0.0),
        "components/Rigidbody2D/velocity",
        json!([60, 0])
    )])));
    app.on_fixed_update(|game| {
        assert_near(position(game.scene(), "box").x, game.scene().step_count() as f64, 1e-4);
        shift(game.scene_mut(), "box", 0.0, 1.0);
        Ok(())
    });
    app.on_update(|game| {
        shift(game.scene_mut(), "box", 0.0, 100.0);
        Ok(())
    });
    [0.05, 0.001, 0.05].into_iter().for_each(|time| _ = app.frame(time).unwrap());
    assert_near(body_position::<D2>(app.scene(), "box").y, 306.0, 1e-4);
}

#[test]
fn a_press_waits_for_the_next_step_and_is_seen_once() {
    let (mut app, seen) = (falling(), Notes::default());
    let watch = |hook: &'static str, seen: Notes| {
        move |game: &mut Context| {
            let input = &game.input;
            seen.borrow_mut().extend(
                input
                    .was_pressed("space")
                    .then(|| format!("{hook} {} {}", input.is_down("space"), input.was_released("space"))),
            );
            Ok(())
        }
    };
    app.on_fixed_update(watch("step", seen.clone()));
    app.on_update(watch("frame", seen.clone()));
    app.context_mut().input.press("space");
    app.frame(0.001).unwrap();
    app.context_mut().input.release("space");
    [0.001, 0.05, 0.05].into_iter().for_each(|time| _ = app.frame(time).unwrap());
    assert_eq!(seen.take(), ["frame true false", "step false true"]);
}

#[test]
fn a_frames_events_stay_until_the_next_and_name_what_is_gone() {
    let mut app = App::new(load_with(
        json!({ "layers": ["cargo"] }),
        json!([floor(), with(cargo("box", 0.0, 0.5), "components/Collider2D/layer", json!("cargo"))]),
    ));
    let (main, cargo) = (app.context().scene_id(), find(app.scene(), "box"));
    app.subscribe(main, Topic::collisions().phase(Phase::Enter), |game, contact| game.scene_mut().despawn(contact.b));
    app.frame(0.05).unwrap();
    let seen: Vec<_> = app
        .scene()
        .contacts()
        .map(|contact| (contact.step, contact.phase, contact.b, contact.shapes[1].layer))
        .collect();
    assert_eq!(seen, [(1, Phase::Enter, cargo, 2), (2, Phase::Exit, cargo, 2)]);
    assert_eq!((app.scene().id(cargo).as_deref(), app.scene().step_events().contacts().count()), (Some("box"), 0));
    app.frame(0.001).unwrap();
    assert!(app.scene().contacts().next().is_none() && app.scene().id(cargo).is_none());
}

#[test]
fn a_handler_sees_its_entitys_side_and_may_query_and_spawn() {
    let mut app = falling();
    let (main, cargo) = (app.context().scene_id(), find(app.scene(), "box"));
    let unwanted = app.subscribe(main, Topic::all(), |_, _| panic!("it was unsubscribed"));
    app.subscribe(main, Topic::triggers(), |_, _| panic!("there is no sensor"));
    app.subscribe(main, Topic::all().of(cargo), move |game, contact| {
        assert_eq!((contact.a, contact.normal.y.round()), (cargo, -1.0));
        let down = Ray::new(contact.point.unwrap() + DVec3::Y, [0.0, -1.0], 2.0)?;
        assert_eq!(
            game.scene_mut().space::<D2>().cast_ray(down, EntityFilter::new().ignore(cargo)).unwrap().entity,
            contact.b
        );
        game.scene_mut().spawn_with_id("dust").map(drop)
    });
    assert_eq!([app.unsubscribe(unwanted), app.unsubscribe(unwanted)], [true, false]);
    (0..30).for_each(|_| app.step().unwrap());
    assert!(app.scene().find("dust").is_some());
}

#[test]
fn a_failing_hook_ends_the_frame_with_its_error_after_all_has_run() {
    let mut app = falling();
    app.on_fixed_update(|game| game.scene_mut().spawn_with_id("box").map(drop));
    assert_eq!(app.frame(0.05), Err(Error::DuplicateId("box".into())));
    assert_eq!((app.scene().step_count(), app.context().log.len()), (3, 2));
}

#[test]
fn physics_is_disabled_enabled_and_removed_as_one() {
    let mut app = falling();
    let notes = Diary::join(&mut app);
    let steps_in_a_frame = |app: &mut App| {
        let before = app.scene().step_count();
        app.frame(0.05).unwrap();
        assert_eq!(notes.take().iter().filter(|note| note.starts_with("fixed")).count(), 3);
        app.scene().step_count() - before
    };
    app.set_enabled::<PhysicsModule>(false);
    assert_eq!((steps_in_a_frame(&mut app), position(app.scene(), "box").y), (0, 0.6));
    app.set_enabled::<PhysicsModule>(true);
    assert_eq!(steps_in_a_frame(&mut app), 3);
    let physics = app.remove_system::<PhysicsModule>().unwrap();
    assert_eq!(steps_in_a_frame(&mut app), 0);
    app.add_system(physics);
    assert_eq!(steps_in_a_frame(&mut app), 3);
}

#[test]
fn an_app_moves_bodies_as_bare_steps_do_and_a_steady_frame_allocates_nothing() {
    let entities = json!([floor(), cargo("box", 0.0, 3.0), cargo("lid", 0.3, 5.0), platform::<D2>("lift", 9.0, 9.0)]);
    let mut bare = load_with(json!({ "allow_sleep": false }), entities);
    let mut app = App::new(bare.clone());
    app.system_mut::<PhysicsModule>().unwrap().executor = cairn_sim::Executor::single();
    let mut frames = || (0..200).for_each(|_| _ = app.frame(0.023).unwrap());
    frames();
    assert_eq!(allocation_counter::measure(frames).count_total, 0);
    play(&mut bare, app.scene().step_count() as u32);
    assert_eq!(app.scene().state_hash(), bare.state_hash());
}

#[test]
fn a_log_that_nobody_takes_out_stops_growing() {
    let mut app = App::new(Scene::new());
    app.on_update(|game| {
        let message = cairn_scene::Message { level: cairn_scene::Level::Error, text: String::new() };
        game.log.extend(std::iter::repeat_n(message, 70_000));
        Ok(())
    });
    (0..4).for_each(|_| app.step().unwrap());
    assert_eq!(app.context().log.len(), 32_768 + 70_000);
}

#[test]
fn a_removed_body_without_an_id_still_reports_no_contacts() {
    let mut scene = Scene::new();
    let quiet = scene.spawn();
    scene.insert(quiet, cairn_scene::Rigidbody2D { report_contacts: false, ..Default::default() }).unwrap();
    scene.despawn(quiet).unwrap();
    assert!(!scene.reports_contacts(quiet));
}
