//! Moves that go axis by axis.

use super::*;

in_2d_and_3d!(sweeps_across_and_then_down, neither_steps_nor_snaps, tells_floors_walls_and_ceilings_at_45_degrees);

fn by_axes<D: Space>(game: &mut Game<D>, velocity: Vec3, dt: f32) -> AxisMove<D> {
    game.scene.move_character_by_axes(game.player, D::lower_vector(velocity), dt).unwrap()
}

fn sweeps_across_and_then_down<D: Space>() {
    let mut scene = Scene::<D>::with_floor();
    scene.add(wall(4.0));
    // The straight line would meet this.
    scene.add(fixed(D::cube(1.0), 2.0, 2.0));
    let mut game = Game::new(scene, Build::Box.def(Vec3::Y * 3.0).driven(false));
    let free = by_axes(&mut game, vec3(1.0, 2.0, 0.0), 0.25);
    assert_near!(game.feet(), vec3(0.25, 3.5, 0.0), 1e-5);
    assert!(free.velocity == D::vector(1.0, 2.0, 0.0) && free.bumps.is_empty() && !free.on_floor);

    let moved = by_axes(&mut game, vec3(10.0, -10.0, 1.0), 1.0);
    assert_near!(game.feet(), D::flatten(vec3(3.68, 0.0, 1.0)), 1e-4);
    assert_eq!(moved.position, game[game.player].position());
    assert_near!(D::lift_vector(moved.velocity), D::flatten(Vec3::Z), 1e-5);
    assert!(moved.on_floor && moved.on_wall && !moved.on_ceiling && game.grounded() && moved.bumps.len() == 2);
    assert_near!(D::lift_vector(moved.bumps[0].normal), -Vec3::X, 1e-5);
    assert_near!(D::lift_vector(moved.bumps[1].normal), Vec3::Y, 1e-5);
}

fn neither_steps_nor_snaps<D: Space>() {
    let scene = terrain::<D>(
        &[vec2(-9.0, -0.1), vec2(-1.0, -0.1), vec2(-1.0, 0.0), vec2(1.0, 0.0), vec2(1.0, 0.05), vec2(9.0, 0.05)],
        false,
    );
    let mut game = Game::new(scene, Build::Box.def(Vec3::ZERO).driven(false));
    assert!(by_axes(&mut game, vec3(3.0, -1.0, 0.0), 1.0).on_wall);
    assert_near!(game.feet(), Vec3::X * 0.68, 1e-4);
    assert!(!by_axes(&mut game, vec3(-3.0, -0.01, 0.0), 1.0).on_floor);
    game.run(5);
    assert_near!(game.feet(), vec3(-2.32, -0.01, 0.0), 1e-4);
}

fn tells_floors_walls_and_ceilings_at_45_degrees<D: Space>() {
    for (degrees, side) in [(0.0, 0), (44.0, 0), (46.0, 1), (134.0, 1), (136.0, 2), (180.0f32, 2)] {
        let mut scene = Scene::<D>::new();
        scene.add(BodyDef::fixed().shape(D::floor()).rotation(D::turn(degrees.to_radians())));
        let above = Vec3::Y * if degrees < 90.0 { 5.0 } else { -5.0 };
        let mut game = Game::new(scene, CharacterDef::new(D::cube(1.0)).at(D::place(above)));
        let moved = by_axes(&mut game, -above, 1.0);
        assert_eq!(
            [moved.on_floor, moved.on_wall, moved.on_ceiling],
            [0, 1, 2].map(|index| index == side),
            "{degrees}"
        );
    }
}

#[test]
fn crosses_a_tilemap_in_pixels() {
    let mut world = World::<D2>::with_settings(Settings::pixels()).unwrap();
    let tiles = Tilemap::from_fn(40, 10, [16.0, 16.0], |column, row| row == 9 || column == 39).unwrap();
    world.add_body(BodyDef::fixed().shape(Shape::tilemap(tiles))).unwrap();
    let player =
        world.add_character(CharacterDef::new(Shape::rect(12.0, 14.0)).at([20.0, 150.0]).skin_width(0.1)).unwrap();
    let mut x = 20.0;
    for _ in 0..400 {
        let moved = world.move_character_by_axes(player, [120.0, 20.0], STEP).unwrap();
        x = (x + 2.0f32).min(617.9);
        assert_near!(moved.position.as_vec2().extend(0.0), vec3(x, 136.9, 0.0), 1e-3);
        assert_eq!((moved.on_floor, moved.on_wall), (true, x == 617.9));
    }
}
