//! The time of each call on one body, and of snapshots, in a small world and a large one.
//!
//! `cargo bench -p cairn-sim --bench calls`

use cairn_sim::glam::{Vec3, vec3};
use cairn_sim::*;
use std::hint::black_box;
use std::time::Instant;

const SIZES: [usize; 2] = [1_000, 100_000];

/// Each row's name, and its microseconds.
#[derive(Default)]
struct Times(Vec<(&'static str, f64)>);

impl Times {
    fn once<T>(&mut self, name: &'static str, calls: usize, work: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = black_box(work());
        self.0.push((name, 1e6 * start.elapsed().as_secs_f64() / calls as f64));
        result
    }

    fn each<T: Copy, R>(&mut self, name: &'static str, items: &[T], mut call: impl FnMut(T) -> R) {
        self.once(name, items.len(), || items.iter().for_each(|&item| _ = black_box(call(item))));
    }
}

/// Boxes in stacks of two on one floor, all awake.
fn measure(count: usize) -> Times {
    let (mut times, mut world, executor) = (Times::default(), World::<D3>::new(), Executor::single());
    let (side, cube) = ((count / 2).isqrt() + 1, Shape::cuboid(1.0, 1.0, 1.0));
    let place = |i: usize| vec3(2.0 * (i / 2 % side) as f32, 0.5 + (i % 2) as f32, 2.0 * (i / 2 / side) as f32);
    let floor = world.add_body(BodyDef::fixed().at([0.0, -1.0, 0.0]).shape(Shape::cuboid(2e3, 2.0, 2e3))).unwrap();
    let (indices, mut bodies): (Vec<usize>, _) = ((0..count).collect(), Vec::new());
    times.each("add_body", &indices, |i| {
        bodies.push(world.add_body(BodyDef::dynamic().at(place(i)).shape(cube.clone())).unwrap())
    });
    world.step_with(&executor);
    let events = world.events().contacts();
    times.once("read an event", events.len(), || events.iter().map(|event| event.impulse).sum::<f32>());
    world.step_with(&executor);
    times.once("whole step", 1, || world.step_with(&executor));

    let mut snapshot = times.once("whole snapshot", 1, || world.snapshot());
    times.each("whole snapshot_into", &[(); 3], |()| world.snapshot_into(&mut snapshot));
    times.each("whole restore", &[(); 3], |()| world.restore(&snapshot));
    let bytes = times.once("whole to_bytes", 1, || snapshot.to_bytes());
    times.once("whole from_bytes", 1, || Snapshot::<D3>::from_bytes(&bytes).unwrap());
    times.0.push(("(bytes per body)", bytes.len() as f64 / count as f64));

    times.once("pose of a moved body", count, || {
        world.moved_bodies().for_each(|body| _ = black_box((body.position(), body.rotation())))
    });
    times.each("pose by id", &bodies, |body| (world[body].position(), world[body].rotation()));
    world.advance_with(0.025, &executor, &Hooks::new(), |_| {}).unwrap();
    times.each("drawn_pose", &bodies, |body| world.drawn_pose(body));
    times.each("are_touching", &bodies, |body| world.are_touching(floor, body));
    times.each("contacts_of", &bodies, |body| world.contacts_of(body));
    times.each("apply_force", &bodies, |body| world.apply_force(body, Vec3::X));
    times.each("apply_impulse", &bodies, |body| world.apply_impulse(body, 0.1 * Vec3::X));
    times.each("set_velocity", &bodies, |body| world.set_velocity(body, Vec3::X));
    times.each("set_position, near", &indices, |i| world.set_position(bodies[i], place(i) + 0.3 * Vec3::X));
    times.each("set_mass", &bodies, |body| world.set_mass(body, 2.0));
    world.step_with(&executor);
    times.each("set_position, far", &indices, |i| world.set_position(bodies[i], place(i * 7919 % count)));
    world.restore(&snapshot);
    times.each("sleep", &bodies, |body| world.sleep(body));
    world.step_with(&executor);
    times.each("wake", &bodies, |body| world.wake(body));
    times.each("remove_body", &bodies, |body| world.remove_body(body));

    times.each("add_shape, static body", &indices, |i| world.add_shape(floor, cube.clone().offset(place(i))));
    let some: Vec<u32> = (0..100).map(|i| (i * count / 100) as u32).collect();
    times.each("edit_shape of that body", &some, |index| world.edit_shape(floor, index, |shape| shape.sensor = true));
    times
}

fn main() {
    measure(SIZES[0]);
    let [small, large] = SIZES.map(measure);
    println!("{:26}{:>12}{:>12}", "microseconds with bodies:", SIZES[0], SIZES[1]);
    for ((name, small), (_, large)) in small.0.into_iter().zip(large.0) {
        println!("{name:26}{small:12.3}{large:12.3}");
    }
}
