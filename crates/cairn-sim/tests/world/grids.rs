//! Tilemaps and height fields, the side of a chain, and the names of facets.

use crate::support::*;
use std::collections::HashMap;

fn mesh<D: Dim>(shape: &Shape<D>) -> &Mesh<D> {
    let Geometry::Mesh(mesh) = &shape.geometry else { unreachable!("not a mesh") };
    mesh
}

/// Each facet's corners, and what it is part of.
fn named<D: Dim>(shape: &Shape<D>) -> Vec<([D::Vector; 3], MeshPart)> {
    let (facets, parts) = (mesh(shape).facets(), (0..10_000).filter_map(|facet| shape.part(facet)));
    assert_eq!(parts.clone().count(), mesh(shape).facets().count());
    facets.zip(parts).collect()
}

fn tiles(columns: usize, rows: usize, size: [f32; 2], is_solid: impl FnMut(usize, usize) -> bool) -> Shape<D2> {
    Shape::tilemap(Tilemap::from_fn(columns, rows, size, is_solid).unwrap())
}

/// One contact begins, none ends, and nothing catches.
fn assert_box_lands_and_slides<D: Space>(ground: Shape<D>, way: Vec3, down: Vec3) {
    let mut scene = Scene::<D>::new().with(|settings| settings.gravity = D::lower_vector(GRAVITY * down));
    scene.add(BodyDef::fixed().shape(ground));
    let def = BodyDef::dynamic().at(D::place(-down)).shape(D::cube(1.0).friction(0.0));
    let id = scene.add(def.velocity(D::lower_vector(3.0 * way)));
    scene.run(40);
    scene.watch(200, |scene| assert_near!(scene.velocity(id), 3.0 * way, 0.02));
    assert_near!(scene.position(id), 12.0 * way - 0.5 * down, 0.05);
    assert_eq!(scene.phases(), [Phase::Enter]);
}

#[test]
fn a_box_slides_along_every_side_of_a_tilemap_with_one_contact_event() {
    let block = |x: f32, y: f32| tiles(160, 160, [0.25, 0.25], |_, _| true).offset([x, y]);
    for way in [-1.0, 1.0] {
        assert_box_lands_and_slides(block(-20.0, -40.0), way * Vec3::X, Vec3::NEG_Y);
        assert_box_lands_and_slides(block(-20.0, 0.0), way * Vec3::X, Vec3::Y);
        assert_box_lands_and_slides(block(0.0, -20.0), way * Vec3::Y, Vec3::X);
        assert_box_lands_and_slides(block(-40.0, -20.0), way * Vec3::Y, Vec3::NEG_X);
    }
    assert_box_lands_and_slides(tiles(160, 1, [0.25, -0.25], |_, _| true).offset([-2.0, 0.0]), Vec3::X, Vec3::NEG_Y);
}

#[test]
fn a_box_slides_over_a_height_field_with_one_contact_event() {
    let field = Shape::height_field(&[0.0; 121 * 121], 121, [0.25, 0.25]).unwrap();
    for way in [Vec3::X, Vec3::NEG_Z, vec3(0.6, 0.0, 0.8)] {
        assert_box_lands_and_slides(field.clone(), way, Vec3::NEG_Y);
    }
}

#[test]
fn a_sleeper_falls_when_its_tile_is_dug_out_and_lands_on_one_that_is_laid() {
    let mut scene = Scene::<D2>::new();
    let level = scene.add(fixed(tiles(5, 6, [1.0, -1.0], |_, row| row == 0), -2.5, 0.0));
    let id = scene.add(dynamic(D2::cube(0.8), 0.0, 0.4));
    scene.run_until_asleep();
    scene.edit_shape(level, 0, |map| map.set_tile(2, 0, false).and(map.set_tile(2, 4, true))).unwrap().unwrap();
    scene.run_until_asleep();
    assert_near!(scene.position(id), vec3(0.0, -3.6, 0.0), 0.01);
}

#[test]
fn a_tilemap_has_one_facet_for_each_open_side_through_any_edits() {
    let mut rng = Rng::with_seed(1);
    for size in [[0.5, 2.0], [1.0, -1.0], [-1.0, -3.0]] {
        let mut grid: HashMap<_, _> = (0..13 * 10).map(|i| ((i % 13, i / 13), rng.bool())).collect();
        let mut shape = tiles(13, 10, size, |column, row| grid[&(column, row)]);
        for _ in 0..100 {
            let (before, facets_before) = (shape.clone(), named(&shape));
            let (column, row, solid) = (rng.usize(..13), rng.usize(..10), rng.bool());
            shape.set_tile(column, row, solid).unwrap();
            grid.insert((column, row), solid);
            assert_eq!(named(&before), facets_before);
            // Down to how each facet joins its neighbours.
            let fresh = tiles(13, 10, size, |column, row| grid[&(column, row)]);
            assert!(format!("{shape:?}") == format!("{fresh:?}"));

            let (map, is_solid) = (shape.tiles().unwrap(), |tile| grid.get(&tile) == Some(&true));
            for ([start, end, _], part) in named(&shape) {
                let (middle, out) = (0.5 * (start + end), -0.01 * (end - start).perp());
                let (column, row) = map.tile_at(middle - out).unwrap();
                assert_eq!(part, MeshPart::Tile { column, row });
                assert!(is_solid((column, row)) && !map.tile_at(middle + out).is_some_and(is_solid));
            }
            let around =
                |&(x, y): &(usize, usize)| [(x + 1, y), (x, y + 1), (x.wrapping_sub(1), y), (x, y.wrapping_sub(1))];
            let sides = grid.keys().filter(|&&tile| is_solid(tile)).flat_map(around).filter(|&tile| !is_solid(tile));
            assert_eq!(named(&shape).len(), sides.count());
        }
    }
}

#[test]
fn shapes_stay_inside_a_tiled_room_at_any_speed() {
    let (mut scene, mut rng) = (Scene::<D2>::new(), Rng::with_seed(2));
    let room = tiles(12, 12, [1.0, 1.0], |x, y| x % 11 == 0 || y % 11 == 0 || (y < 5 && (x + y) % 2 == 0 && x > 6));
    scene.add(BodyDef::fixed().shape(room.clone()));
    let ids: Vec<_> = (0..16)
        .map(|i| {
            let def = dynamic(Convex::ALL[i % 4].shape(0.4), 2.0 + (i / 2) as f32, 7.0 + (i % 2) as f32);
            scene.add(def.velocity(60.0 * any_vector(&mut rng).truncate()))
        })
        .collect();
    let map = room.tiles().unwrap();
    scene.watch(300, |scene| {
        for &id in &ids {
            assert!(map.tile_at(scene.position(id).truncate()).is_some_and(|(column, row)| !map.is_solid(column, row)));
        }
    });
}

#[test]
fn a_height_field_passes_through_its_samples_and_names_its_cells() {
    let heights: Vec<f32> = (0..20).map(|i| (i * i % 7) as f32).collect();
    for cell in [vec2(2.0, 0.5), vec2(-2.0, 0.5)] {
        let facets = named(&Shape::height_field(&heights, 5, cell).unwrap());
        assert_eq!(facets.len(), 2 * 4 * 3);
        for ([a, b, c], part) in facets {
            let sample = |corner: Vec3| vec2(corner.x, corner.z) / cell + vec2(2.0, 1.5);
            assert!([a, b, c].iter().all(|&at| at.y == heights[sample(at).dot(vec2(1.0, 5.0)) as usize]));
            let middle = sample((a + b + c) / 3.0);
            assert_eq!(part, MeshPart::Cell { column: middle.x as usize, row: middle.y as usize });
            assert!((b - a).cross(c - a).y > 0.0);
        }
    }
}

#[test]
fn facets_keep_the_numbers_of_the_edges_and_triangles_as_given() {
    fn parts<D: Dim>(shape: &Shape<D>) -> Vec<MeshPart> {
        named(shape).into_iter().map(|(_, part)| part).collect()
    }
    let chain = Shape::chain(&[Vec2::ZERO, Vec2::X, Vec2::X, Vec2::Y, Vec2::ZERO], true).unwrap();
    for chain in [chain.reversed().unwrap(), chain.scaled([-2.0, 1.0]).unwrap(), chain] {
        assert_eq!(parts(&chain), [0, 2, 3].map(MeshPart::Edge));
    }
    let vertices = [Vec3::ZERO, Vec3::X, 2.0 * Vec3::X, Vec3::Z];
    let mesh = Shape::mesh(&vertices, &[[0, 0, 1], [0, 3, 1], [0, 1, 2], [1, 3, 2]]).unwrap();
    assert_eq!(parts(&mesh), [1, 3].map(MeshPart::Triangle));
    assert_eq!((mesh.part(u32::MAX), tiles(3, 3, [1.0; 2], |_, _| true).part(u32::MAX)), (None, None));
}

#[test]
fn a_loop_keeps_bodies_out_or_in_by_its_side_however_it_is_turned_or_mirrored() {
    let square = [vec2(-2.0, -2.0), vec2(2.0, -2.0), vec2(2.0, 2.0), vec2(-2.0, 2.0)];
    let wall = Shape::chain(&square, true).unwrap();
    let pen = wall.reversed().unwrap();
    let cases = [(wall.clone(), true), (pen.reversed().unwrap(), true), (pen, false)];
    for (chain, keeps_out) in cases {
        for (scale, turn) in [([1.0, 1.0], 0.0), ([-1.0, 1.0], FRAC_PI_2), ([1.0, -1.0], 0.0), ([-1.0, -1.0], PI)] {
            for way in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
                let mut scene = Scene::<D2>::weightless();
                scene.add(BodyDef::fixed().rotation(turn).shape(chain.scaled(scale).unwrap()));
                let ball = |place: Vec2| BodyDef::dynamic().at(place).shape(Shape::ball(0.2));
                let leaving = scene.add(ball(way.perp()).velocity(3.0 * way));
                let entering = scene.add(ball(3.0 * way).velocity(-3.0 * way));
                scene.run(60);
                let is_out = |id| scene.position(id).truncate().dot(way) > 2.0;
                assert_eq!([is_out(leaving), is_out(entering)], [keeps_out; 2]);
            }
        }
    }
}

#[test]
fn bad_grids_are_refused_by_the_name_of_their_field() {
    for (heights, columns) in [(&[0.0; 5][..], 2), (&[0.0; 4], 0), (&[0.0; 4], 4), (&[0.0, 0.0, 0.0, f32::NAN], 2)] {
        assert_eq!(refused_field(Shape::height_field(heights, columns, [1.0, 1.0])), "heights");
    }
    for bad in [0.0, f32::NAN, f32::INFINITY] {
        assert_eq!(refused_field(Shape::height_field(&[0.0; 4], 2, [1.0, bad])), "cell_size");
        assert_eq!(refused_field(Tilemap::from_fn(2, 2, [bad, 1.0], |_, _| true)), "tile_size");
    }
    for (columns, rows) in [(0, 1), (usize::MAX, usize::MAX), (2049, 2048)] {
        assert_eq!(refused_field(Tilemap::from_fn(columns, rows, [1.0, 1.0], |_, _| true)), "tiles");
    }
    let mut empty = tiles(2, 3, [1.0, 1.0], |_, _| false);
    assert_eq!(refused_field(empty.set_tile(2, 0, true)), "column");
    assert_eq!(refused_field(empty.set_tile(0, 3, true)), "row");
    assert_eq!(refused_field(Shape::rect(1.0, 1.0).set_tile(0, 0, true)), "shape");
    assert_eq!(refused_field(empty.reversed()), "shape");
    assert_eq!(refused_field(Mesh::<D3>::from_source(mesh(&empty).source().clone())), "shape");
    assert_eq!(refused_field(World::new().add_body(BodyDef::dynamic().shape(empty.clone()))), "shape");
    World::new().add_body(BodyDef::kinematic().shape(empty)).unwrap();
}
