//! A stack of boxes settles while a ball lands on it.
//!
//! `cargo run -p cairn-physics --example stack`

use cairn::prelude::*;

const NAMES: [&str; 5] = ["the floor", "the lowest box", "the middle box", "the top box", "the ball"];

fn main() -> Result<(), cairn::Error> {
    let world = settle()?;
    for body in world.bodies().filter(|body| body.body_type() == BodyType::Dynamic) {
        println!("{} rests at a height of {:.2} m", NAMES[body.user_data() as usize], body.position().y);
    }
    Ok(())
}

/// Runs until every body sleeps, and tells what happens on the way. User data is an index of `NAMES`.
fn settle() -> Result<World<D3>, cairn::Error> {
    let mut world = World::<D3>::new();
    world.add_body(BodyDef::fixed().at([0.0, -0.5, 0.0]).shape(Shape::cuboid(20.0, 1.0, 20.0)))?;
    for level in 1..=3 {
        let place = [0.0, 1.1 * level as f32 - 0.5, 0.0];
        world.add_body(BodyDef::dynamic().at(place).shape(Shape::cuboid(1.0, 1.0, 1.0)).user_data(level))?;
    }
    let ball = Shape::ball(0.3).restitution(0.3).rolling_resistance(0.05).hit_events(true);
    world.add_body(BodyDef::dynamic().at([0.0, 6.0, 0.0]).shape(ball).user_data(4))?;

    while world.awake_count() > 0 && world.step_count() < 1200 {
        world.step();
        let time = world.step_count() as f32 * world.settings().fixed_timestep;
        for hit in world.events().hits() {
            let [struck, striker] = [hit.a, hit.b].map(|side| NAMES[side.body_user_data as usize]);
            println!("{time:.2} s: {striker} hits {struck} at {:.1} m/s", hit.speed);
        }
        for change in world.events().sleep_changes() {
            let verb = if change.asleep { "falls asleep" } else { "wakes" };
            println!("{time:.2} s: {} {verb}", NAMES[change.user_data as usize]);
        }
    }
    Ok(world)
}

#[test]
fn the_ball_comes_to_rest_on_the_stack() {
    let world = settle().unwrap();
    assert_eq!(world.awake_count(), 0);
    for body in world.bodies() {
        let height = [-0.5, 0.5, 1.5, 2.5, 3.3][body.user_data() as usize];
        assert!((body.position().y - height).abs() < 0.02, "{body:?}");
    }
}
