//! Thousands of random calls, with bad numbers and stale ids among them.
//!
//! `CAIRN_SEEDS=100..2000` runs other seeds than the usual few.

mod dice;
mod playthings;
mod vehicles;

use crate::support::*;
use dice::{BAD, Dice, EXTREME};
use playthings::{Playthings, call_on_character};
use std::any::Any;
use std::collections::HashSet;

in_2d_and_3d!(random_calls_keep_every_promise);

/// A world, with all the ids that it ever gave.
#[derive(Clone)]
struct Game<D: Space> {
    world: World<D>,
    bodies: Vec<BodyId>,
    joints: Vec<JointId>,
    playthings: Playthings,
    /// The pairs that have had an enter and no exit.
    touching: HashSet<String>,
    sleeping: HashSet<BodyId>,
    /// Whether it is free of hooks and extreme numbers, so that geometry alone says what a sensor sees.
    plain: bool,
}

fn name<D: Space>(contact: &Contact<D>) -> String {
    format!("{:?} {:?} {}", contact.a, contact.b, contact.sensor)
}

impl<D: Space> Game<D> {
    fn new(plain: bool) -> Self {
        let mut world = World::new();
        let floor = world.add_body(BodyDef::fixed().shape(D::floor())).unwrap();
        Self {
            world,
            bodies: vec![floor],
            joints: Vec::new(),
            playthings: Playthings::default(),
            touching: HashSet::new(),
            sleeping: HashSet::new(),
            plain,
        }
    }

    /// Now and then a stale one. The floor, which is the first, is mostly spared.
    fn any_body(&self, dice: &mut Dice) -> BodyId {
        let alive: Vec<_> = self.bodies[1..].iter().copied().filter(|&body| self.world.body(body).is_some()).collect();
        if alive.is_empty() || dice.one_in(15) { dice.pick(&self.bodies) } else { dice.pick(&alive) }
    }

    /// Makes one call, and describes what it returned.
    fn call(&mut self, dice: &mut Dice, executor: &Executor) -> Result<String, Error> {
        let (body, other, index) = (self.any_body(dice), self.any_body(dice), dice.pick(&[0, 0, 0, 1, 2]));
        match dice.rng.u32(..12) {
            0 => return self.playthings.call_on_water(&mut self.world, dice, body),
            1 | 2 => return call_on_character(&mut self.world, dice, &mut self.bodies, body),
            _ => {}
        }
        let joint = self.joints.get(self.joints.len().wrapping_sub(dice.rng.usize(1..6))).copied();
        let surface = dice.one_in(3);
        let roll = if dice.rng.usize(..24) > self.world.body_count() + 8 { 0 } else { dice.rng.u32(..54) };
        let world = &mut self.world;
        match (roll, joint) {
            (0..2, _) => self.bodies.push(world.add_body(dice.body()?)?),
            (2..4, _) => world.remove_body(body)?,
            (4, _) => world.set_body_type(body, dice.body_type())?,
            (5, _) => world.set_enabled(body, !dice.one_in(3))?,
            (6, _) => world.set_sensor(body, dice.one_in(3))?,
            (7, _) => world.set_filter(body, dice.maybe(2, Dice::filter).unwrap_or_default())?,
            (8, _) => world.set_locks(body, dice.maybe(2, Dice::locks).unwrap_or_default())?,
            (9, _) => world.set_mass(body, dice.number(0.0, 20.0))?,
            (10, _) => dice.body().and_then(|new| world.edit_body(body, |def| *def = new))?,
            (11, _) => _ = world.add_shape(body, dice.shape(surface)?)?,
            (12, _) => world.set_shape(body, index, dice.shape(surface)?)?,
            (13, _) => _ = world.remove_shape(body, index)?,
            (14, _) => world.edit_shape(body, index, |shape| shape.friction = Some(dice.number(0.0, 1.0)))?,
            (15, _) => world.set_pose(body, dice.point::<D>(), dice.rotation::<D>())?,
            (16, _) => world.set_velocity(body, dice.maybe(2, |dice| dice.vector::<D>(30.0)).unwrap_or_default())?,
            (17, _) => {
                world.set_angular_velocity(body, dice.maybe(2, |dice| dice.spin::<D>(9.0)).unwrap_or_default())?
            }
            (18, _) => world.apply_force_at(body, dice.vector::<D>(50.0), dice.point::<D>())?,
            (19, _) => world.push(body, Push::impulse(dice.vector::<D>(2.0)).at(dice.point::<D>()).without_waking())?,
            (20, _) => world.move_kinematic(body, dice.point::<D>(), dice.rotation::<D>(), dice.number(0.0, 0.5))?,
            (21..24, _) => world.sleep(body)?,
            (24, _) => world.wake(body)?,
            (25, _) => world.set_gravity_scale(body, dice.number(0.0, 2.0))?,
            (26, _) => world.set_damping(body, dice.number(0.0, 5.0), dice.number(0.0, 5.0))?,
            (27, _) => world.set_settings(Settings {
                gravity: D::vector(0.0, dice.number(-12.0, -5.0), 0.0),
                fixed_timestep: dice.number(0.008, 0.025),
                substeps: dice.number(2.0, 7.0) as u32,
                allow_sleep: !dice.one_in(6),
                sleep_speed: dice.number(0.03, 1.0),
                sleep_time: dice.number(0.02, 0.3),
                ..Settings::default()
            })?,
            (28..31, _) => self.joints.push(world.add_joint(dice.joint(body, other)?)?),
            (31 | 32, Some(joint)) => world.remove_joint(joint)?,
            (33, Some(joint)) => world.edit_joint(joint, |def| dice.change_joint(def))?,
            (34 | 35, _) => {
                return Ok(format!(
                    "{:?}",
                    (world.contacts_of(body), world.drawn_pose(body), world.explain(body, other))
                ));
            }
            (36 | 37, _) => {
                let steps = world.advance_with(dice.number(0.0, 0.06), executor, &Hooks::new(), |_| {})?;
                return Ok(self.take_events(steps > 0));
            }
            (38..41, _) => return self.query(dice),
            (41, _) => {
                _ = world.explode(Explosion::new(dice.point::<D>(), dice.number(0.5, 3.0), dice.number(-2.0, 5.0)))?
            }
            (48.., _) if D::DIMENSIONS == 3 => {
                return vehicles::call((world as &mut dyn Any).downcast_mut().unwrap(), body, dice);
            }
            _ => return Ok(self.run(dice, executor)),
        }
        Ok(format!("{:?} {:?}", self.bodies.last(), self.joints.last()))
    }

    fn query(&self, dice: &mut Dice) -> Result<String, Error> {
        let (world, filter) = (&self.world, QueryFilter::new().sensors(dice.rng.bool()));
        let (start, rotation) = (dice.point::<D>(), dice.rotation::<D>());
        let ray = Ray::between(D::lift_point(start), D::lift_point(dice.point::<D>()))?;
        let shape = dice.shape(false)?;
        let (mut hits, near) = (world.cast_ray_all(ray, filter), world.overlap_shape(&shape, start, rotation, filter)?);
        hits.extend(world.cast_shape(&shape, rotation, ray, filter)?);
        for found in hits.iter().map(|hit| &hit.shape).chain(&near) {
            assert!(world[found.body].is_enabled() && world.shape(found.body, found.index).is_some());
        }
        assert!(hits.iter().all(|hit| D::lift_point(hit.point).is_finite() && D::lift_vector(hit.normal).is_finite()));
        Ok(format!("{hits:?} {near:?}"))
    }

    /// Against the distance between each two convex shapes.
    fn check_sensors(&self) {
        let (world, contacts) = (&self.world, self.world.contacts());
        let enabled = world.bodies().filter(|body| body.is_enabled());
        let shapes =
            enabled.flat_map(|body| world.shapes(body.id()).zip(0..).map(move |(shape, index)| (body, shape, index)));
        let (sensors, solids): (Vec<_>, Vec<_>) = shapes.partition(|(_, shape, _)| shape.sensor);
        for (&(a, sensor, i), &(b, solid, j)) in sensors.iter().flat_map(|a| solids.iter().map(move |b| (a, b))) {
            let Ok(gap) = distance(sensor, (a.position(), a.rotation()), solid, (b.position(), b.rotation())) else {
                continue;
            };
            let is_pair = |found: &Contact<D>| {
                (found.a.body, found.a.index, found.b.body, found.b.index) == (a.id(), i, b.id(), j)
            };
            let one_moves = [a, b].iter().any(|body| body.body_type() != BodyType::Static);
            let may_see = a.id() != b.id() && one_moves && sensor.filter.allows(&solid.filter);
            let sound = match contacts.iter().any(is_pair) {
                // What passed through within the step has only just entered.
                true => {
                    may_see && (gap.distance < 0.01 || world.events().contacts_started().any(|enter| is_pair(enter)))
                }
                false => !may_see || gap.distance > -0.01,
            };
            assert!(sound, "at a distance of {}, {a:?} is wrong about {b:?}", gap.distance);
        }
    }

    fn run(&mut self, dice: &mut Dice, executor: &Executor) -> String {
        let salt = dice.rng.u64(..);
        let allow = |a: &ShapeRef, b: &ShapeRef| !(a.body_user_data ^ b.body_user_data ^ salt).is_multiple_of(4);
        let pre_solve = |contact: &Contact<D>| allow(&contact.a, &contact.b);
        let hooks = [Hooks::new().should_collide(&allow), Hooks::new().pre_solve(&pre_solve)];
        let hooks = hooks.get(dice.rng.usize(..4)).filter(|_| !self.plain).copied().unwrap_or_default();
        let step = |_| {
            self.world.step_with_hooks(executor, &hooks);
            self.take_events(true)
        };
        // Long enough, at times, for bodies to fall asleep.
        (0..dice.pick(&[1, 1, 1, 1, 2, 3, 25])).map(step).collect()
    }

    /// Checks that events alternate, and that they add up to what the world says.
    fn take_events(&mut self, stepped: bool) -> String {
        let events = self.world.events();
        for event in events.contacts() {
            let in_turn = match event.phase {
                Phase::Enter => self.touching.insert(name(event)),
                Phase::Stay => self.touching.contains(&name(event)),
                Phase::Exit => self.touching.remove(&name(event)),
            };
            assert!(in_turn, "{event:?} is out of turn");
        }
        for change in events.sleep_changes() {
            let in_turn =
                if change.asleep { self.sleeping.insert(change.body) } else { self.sleeping.remove(&change.body) };
            assert!(in_turn, "{change:?} is out of turn");
        }
        if stepped && self.plain {
            self.check_sensors();
        }
        if stepped {
            assert_eq!(self.touching, self.world.contacts().iter().map(name).collect());
            assert!(self.world.bodies().all(|body| body.is_sleeping() == self.sleeping.contains(&body.id())));
        }
        format!("{:?}", (events.contacts(), events.hits(), events.sleep_changes(), events.joints_broken()))
    }
}

fn play<D: Space>(seed: u64, calls: usize) {
    let (mut rng, mut game) = (Rng::with_seed(seed), Game::<D>::new(seed.is_multiple_of(2)));
    // The twin makes the same calls on narrower lanes, from a restored world.
    let (mut twin, narrow) = (game.clone(), Executor::single().with_simd(Simd::Sse));
    let (mut saved, mut bytes) = ((game.clone(), game.world.snapshot()), game.world.snapshot().to_bytes());
    for call in 0..calls {
        let odd = [BAD, if seed % 4 == 3 { EXTREME } else { BAD }].get(rng.usize(..10)).copied().unwrap_or_default();
        let (call_seed, context) = (rng.u64(..), format!("at call {call} of seed {seed}"));
        let dice = || Dice { rng: Rng::with_seed(call_seed), odd };
        let result = game.call(&mut dice(), &Executor::single());
        assert_eq!(game.world.validate(), Ok(()), "{context}");
        assert!(twin.call(&mut dice(), &narrow) == result, "the twin answers otherwise {context}");

        let before = std::mem::replace(&mut bytes, game.world.snapshot().to_bytes());
        assert!(result.is_ok() || bytes == before, "{result:?} changed the world {context}");
        assert!(twin.world.snapshot().to_bytes() == bytes, "the twin has other bytes {context}");
        match rng.u32(..100) {
            0..3 => twin.world = Snapshot::from_bytes(&bytes).expect(&context).into(),
            3..5 => twin.world.restore(&game.world.snapshot()),
            5..9 => saved = (game.clone(), game.world.snapshot()),
            9 => {
                for game in [&mut game, &mut twin] {
                    *game = Game { world: std::mem::take(&mut game.world), ..saved.0.clone() };
                    game.world.restore(&saved.1);
                }
                bytes = saved.1.to_bytes();
            }
            _ => {}
        }
    }
    game.bodies.iter().for_each(|&body| _ = game.world.remove_body(body));
    game.world.step();
    game.take_events(true);
    assert_eq!((game.touching.len(), game.world.body_count(), game.world.joints().count()), (0, 0, 0));
    assert_eq!(game.world.validate(), Ok(()));
}

fn random_calls_keep_every_promise<D: Space>() {
    let seeds = std::env::var("CAIRN_SEEDS").unwrap_or("0..8".into());
    let (first, end) = seeds.split_once("..").expect("a range of seeds");
    let fails = |&seed: &u64| std::panic::catch_unwind(|| play::<D>(seed, 650)).is_err();
    let failed: Vec<u64> = (first.parse().unwrap()..end.parse().unwrap()).filter(fails).collect();
    assert_eq!(failed, [], "these seeds fail");
}
