//! Long random walks through clutter.

use super::*;

in_2d_and_3d!(never_ends_inside_falls_through_or_sticks);

const EXTENT: f32 = 12.0;

fn height(x: f32, z: f32) -> f32 {
    0.6 * (0.9 * x).sin() * (0.7 * z).cos() + 0.25 * (2.3 * x + 1.7 * z).sin()
}

trait Wild: Space {
    fn hills() -> Shape<Self>;
    /// A closed surface.
    fn rock(half_extents: Vec3) -> Shape<Self>;
}

impl Wild for D2 {
    fn hills() -> Shape<D2> {
        D2::surface(&(-30..=30).map(|i| 0.5 * i as f32).map(|x| vec2(x, height(x, 0.0))).collect::<Vec<_>>(), 0.0)
    }

    fn rock(half: Vec3) -> Shape<D2> {
        Shape::chain(&[Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y].map(|corner| corner * half.truncate()), true).unwrap()
    }
}

impl Wild for D3 {
    fn hills() -> Shape<D3> {
        let at = |i: usize| 0.5 * i as f32 - 15.0;
        Shape::height_field(&(0..61 * 61).map(|i| height(at(i % 61), at(i / 61))).collect::<Vec<_>>(), 61, [0.5, 0.5])
            .unwrap()
    }

    fn rock(half: Vec3) -> Shape<D3> {
        let corners = [Vec3::X, Vec3::Z, -Vec3::X, -Vec3::Z, Vec3::Y, -Vec3::Y].map(|corner| corner * half);
        let faces = (0..4).flat_map(|i| [[4, (i + 1) % 4, i], [5, i, (i + 1) % 4]]);
        Shape::mesh(&corners, &faces.collect::<Vec<_>>()).unwrap()
    }
}

fn clutter<D: Wild>(rng: &mut Rng) -> Scene<D> {
    let mut scene = Scene::<D>::new();
    scene.add(BodyDef::fixed().shape(D::hills()));
    for axis in &[Vec3::X, Vec3::Z][..D::DIMENSIONS - 1] {
        let size = 400.0 - *axis * 398.0;
        for side in [-1.0, 1.0] {
            scene.add(
                BodyDef::fixed().at(D::place(*axis * side * (EXTENT + 1.0))).shape(D::block(size.x, size.y, size.z)),
            );
        }
    }
    for index in 0..if D::DIMENSIONS == 2 { 16 } else { 200 } {
        let size = 0.05 + any_vector(rng).abs() * 1.5;
        let shape = match index % 5 {
            0 | 1 => D::block(size.x, size.y, size.z),
            2 | 3 => D::rock(size),
            _ => Convex::ALL[rng.usize(1..4)].shape(size.x),
        };
        let rotation = if index % 3 == 0 { D::turn(0.0) } else { D::any_rotation(rng) };
        let place = any_vector(rng) * vec3(EXTENT, 1.2, EXTENT) + Vec3::Y * 0.8;
        scene.add(BodyDef::fixed().at(D::place(place)).rotation(rotation).shape(shape));
    }
    scene
}

/// Whether no short move in any direction gets anywhere.
fn is_stuck<D: Space>(game: &Game<D>, rng: &mut Rng) -> bool {
    let (body, filter) = (&game[game.player], QueryFilter::new().ignore(game.player));
    let (shape, settings) = (game.shape(game.player, 0).unwrap(), game.state().settings());
    let ways = (0..40).map(|_| D::lower_vector(D::flatten(any_vector(rng)).normalize() * 0.2));
    ways.map(|way| game.slide(shape, (body.position(), body.rotation()), way, settings, filter).unwrap())
        .all(|slide| D::lift_vector(slide.displacement).length() < 0.01)
}

fn never_ends_inside_falls_through_or_sticks<D: Wild>() {
    let seeds = std::env::var("CAIRN_SEEDS")
        .ok()
        .and_then(|text| text.split_once("..").map(|(a, b)| a.parse().unwrap()..b.parse().unwrap()));
    // These graze the tip of a rock, and step into a pocket whose only way out is down.
    let rare = [29, 141, 106];
    for seed in seeds.map_or_else(|| (0..20).chain(rare).collect(), Vec::<u64>::from_iter) {
        let (rng, build) = (&mut Rng::with_seed(seed), BUILDS[seed as usize % 2]);
        let mut game = Game::new(clutter::<D>(rng), build.def(Vec3::Y * 5.0).driven(false));
        let (mut velocity, mut grounded, mut travelled) = (Vec3::ZERO, 0, 0.0);
        for index in 0..5000 {
            if rng.u32(..25) == 0 {
                velocity = (any_vector(rng) * [0.5, 4.0, 8.0, 60.0][rng.usize(..4)]).with_y(velocity.y);
            }
            velocity.y = if !game.grounded() {
                velocity.y - 20.0 * STEP
            } else if rng.u32(..30) == 0 {
                9.0 * rng.f32()
            } else {
                -0.3
            };
            let before = game.position(game.player);
            grounded += usize::from(game.shift(velocity * STEP).grounded);
            let (now, case) = (game.position(game.player), (seed, index));
            travelled += now.distance(before);
            assert!(game.clearance() > 0.9 * SKIN, "{case:?} is {} from a shape at {now}", game.clearance());
            assert!(
                now.y > height(now.x, now.z) + 0.5 && now.with_y(0.0).abs().max_element() < EXTENT,
                "{case:?} is out at {now}"
            );
            assert!(
                now.distance(before) < 2.0 * velocity.length() * STEP + 0.7,
                "{case:?} leapt from {before} to {now}"
            );
            assert!(now != before || !is_stuck(&game, rng), "{case:?} is stuck at {now}");
            assert!(velocity.y > -25.0, "{case:?} hangs at {now}");
        }
        assert!(grounded > 1000 && travelled > 50.0, "{seed}: {grounded} {travelled}");
    }
}
