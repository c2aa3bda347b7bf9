//! A capsule walks, climbs stairs and a ramp, jumps a gap and meets a wall.
//!
//! `cargo run -p cairn-physics --example character`

use cairn::prelude::*;

/// Each block's name, size, centre and tilt. User data is an index of this list.
const COURSE: [(&str, [f32; 2], [f32; 2], f32); 7] = [
    ("the floor", [30.0, 1.0], [5.0, -0.5], 0.0),
    ("the first stair", [4.0, 0.25], [4.0, 0.125], 0.0),
    ("the second stair", [3.5, 0.25], [4.25, 0.375], 0.0),
    ("the ramp", [3.0, 0.2], [5.55, 0.85], 0.3),
    ("the landing", [2.0, 0.2], [7.95, 1.29], 0.0),
    ("the far ledge", [4.0, 0.2], [12.5, 1.29], 0.0),
    ("the wall", [1.0, 6.0], [14.5, 3.0], 0.0),
];

fn main() -> Result<(), cairn::Error> {
    println!("The capsule ends at {:.2}", play()?);
    Ok(())
}

/// Tells what happens on the way, and returns where the capsule ends.
fn play() -> Result<DVec3, cairn::Error> {
    let mut world = World::<D3>::new();
    for ((_, [width, height], [x, y], tilt), index) in COURSE.into_iter().zip(0..) {
        let block = BodyDef::fixed().at([x, y, 0.0]).rotation(Quat::from_rotation_z(tilt));
        world.add_body(block.shape(Shape::cuboid(width, height, 4.0)).user_data(index))?;
    }
    let player = world.add_character(CharacterDef::capsule(0.3, 0.6).at([0.0, 1.0, 0.0]).driven(true))?;

    for step in 1..=300 {
        let (time, position) = (step as f32 / 60.0, world[player].position());
        world.walk(player, [3.5, 0.0, 0.0])?;
        if (8.7..9.0).contains(&position.x) && world.jump(player, 7.0)? {
            println!("{time:.2} s: jumps from {position:.2}");
        }
        world.step();
        for block in world.events().contacts_started().filter_map(|touch| touch.other(player)) {
            println!(
                "{time:.2} s: reaches {} at {:.2}",
                COURSE[block.body_user_data as usize].0,
                world[player].position()
            );
        }
    }
    Ok(world[player].position())
}

#[test]
fn the_capsule_ends_on_the_far_ledge_at_the_wall() {
    assert!(play().unwrap().abs_diff_eq(DVec3::new(13.68, 2.31, 0.0), 1e-3));
}
