//! What a character controller needs of casts and overlaps.

use crate::queries::{ANY, down, solids};
use crate::support::*;

in_2d_and_3d!(
    a_cast_stops_on_a_wall_with_its_normal_at_any_angle,
    a_start_in_touch_blocks_only_moves_into_the_surface,
    a_deep_start_gives_the_depth_and_the_way_out,
    no_seam_stops_a_shape_that_slides_but_a_ledge_does,
    a_corner_gives_one_plane_for_each_wall,
    a_one_way_platform_stops_only_what_comes_from_its_solid_side,
    a_shape_keeps_its_offset_and_rotation,
    a_touch_is_as_wide_in_pixels_as_in_metres,
    a_speck_stops_on_a_continent_and_a_continent_on_a_speck,
    a_slide_by_casts_never_sticks_or_sinks,
);

/// Each reaches 0.5 below its origin.
fn movers<D: Space>() -> impl Iterator<Item = Shape<D>> {
    let upright = solids::<D>().into_iter().filter(|shape| shape.geometry.source().is_none());
    upright.map(|shape| shape.scaled(D::vector(1.0, -1.0, 1.0)).unwrap()).chain([Shape::capsule(0.25, 0.25)])
}

/// Each is level at y = 0 from x = -10 to 10.
fn floors<D: Space>() -> Vec<Vec<Shape<D>>> {
    let at = |shape: Shape<D>, x: f32, y: f32| shape.offset(D::vector(x, y, 0.0));
    let row = |tile: Shape<D>| (0..20).map(|i| at(tile.clone(), i as f32 - 9.5, -0.5)).collect();
    let source = match D::DIMENSIONS {
        2 => MeshSource::Tilemap(Tilemap::from_fn(80, 9, [0.25, -0.25], |_, _| true).unwrap()),
        _ => {
            MeshSource::HeightField(HeightField { heights: vec![0.0; 81 * 17], columns: 81, scale: Vec3::splat(0.25) })
        }
    };
    vec![
        vec![at(D::block(20.0, 2.0, 20.0), 0.0, -1.0)],
        row(D::block(1.0, 1.0, 4.0)),
        row(D::hull(&box_corners(vec3(0.5, 0.5, 2.0))).unwrap()),
        vec![at(D::tiled_floor(18.0, 0.5), -8.0, 0.0)],
        vec![at(
            Shape::new(Mesh::from_source(source).unwrap().into()),
            if D::DIMENSIONS == 2 { -10.0 } else { 0.0 },
            0.0,
        )],
    ]
}

/// A floor and a shape above it, turned as one.
struct Stage<D: Space> {
    scene: Scene<D>,
    mover: Shape<D>,
    rotation: D::Rotation,
}

impl<D: Space> Stage<D> {
    fn all() -> Vec<Self> {
        let (mut rng, mut stages) = (Rng::with_seed(1), Vec::new());
        for (shapes, mover) in floors::<D>().iter().flat_map(|floor| movers::<D>().map(move |mover| (floor, mover))) {
            for rotation in [D::turn(0.0), D::turn(FRAC_PI_2), D::any_rotation(&mut rng)] {
                let mut scene = Scene::<D>::new();
                scene.add(BodyDef { shapes: shapes.clone(), ..BodyDef::fixed().rotation(rotation) });
                stages.push(Self { scene, mover: mover.clone(), rotation });
            }
        }
        stages
    }

    fn turned(&self, vector: Vec3) -> Vec3 {
        D::lift_rotation(self.rotation) * D::flatten(vector)
    }

    /// From a gap above the floor.
    fn cast(&self, gap: f32, travel: Vec3, filter: QueryFilter) -> Option<Hit<D>> {
        let path = Ray::along(self.turned(vec3(-4.1, 0.5 + gap, 0.1)), self.turned(travel)).unwrap();
        self.scene.cast_shape(&self.mover, self.rotation, path, filter).unwrap()
    }

    #[track_caller]
    fn assert_is_up(&self, normal: D::Vector) {
        assert_near!(D::lift_vector(normal), self.turned(Vec3::Y), 2e-4, "for {}", self.name());
    }

    fn name(&self) -> String {
        let floor: Vec<_> = self.scene.shapes(self.scene.bodies().next().unwrap().id()).collect();
        format!(
            "{:.60} on {} of {:.60} at {:?}",
            format!("{:?}", self.mover.geometry),
            floor.len(),
            format!("{:?}", floor[0].geometry),
            self.rotation
        )
    }
}

fn a_cast_stops_on_a_wall_with_its_normal_at_any_angle<D: Space>() {
    for stage in Stage::<D>::all() {
        for (sin, cos) in [0.3_f32, 1.0, 5.0, 45.0, 90.0].map(|degrees| degrees.to_radians().sin_cos()) {
            let hit = stage.cast(0.05, 12.0 * vec3(cos, -sin, 0.0), ANY).unwrap();
            assert_near!(hit.distance * sin, 0.05, 2e-5, "at {sin} for {}", stage.name());
            assert_near!(D::lift_point(hit.point).as_vec3().dot(stage.turned(Vec3::Y)), 0.0, 1e-5);
            stage.assert_is_up(hit.normal);
            assert!(!hit.starts_inside);
        }
    }
}

fn a_start_in_touch_blocks_only_moves_into_the_surface<D: Space>() {
    for stage in Stage::<D>::all() {
        for gap in [0.0, 1e-5, -1e-4] {
            for travel in [vec3(8.0, 0.0, 0.3), vec3(-3.0, 0.0, 0.0), vec3(5.0, 0.01, 0.0), Vec3::Y, Vec3::ZERO] {
                assert_eq!(stage.cast(gap, travel, ANY), None, "by {travel} from {gap} for {}", stage.name());
            }
            for travel in [-Vec3::Y, vec3(5.0, -0.1, 0.0)] {
                let hit = stage.cast(gap, travel, ANY).unwrap();
                assert!(hit.distance < 1e-3 && !hit.starts_inside, "{hit:?} for {}", stage.name());
                stage.assert_is_up(hit.normal);
            }
        }
    }
}

fn a_deep_start_gives_the_depth_and_the_way_out<D: Space>() {
    for stage in Stage::<D>::all() {
        for travel in [Vec3::X, Vec3::Y, -Vec3::Y, Vec3::ZERO] {
            let hit = stage.cast(-0.1, travel, ANY).unwrap();
            assert_eq!((hit.distance, hit.fraction, hit.starts_inside), (0.0, 0.0, true));
            assert_near!(hit.depth, 0.1, 1e-4, "for {}", stage.name());
            stage.assert_is_up(hit.normal);
        }
        assert_eq!(stage.cast(-0.1, Vec3::Y, ANY.may_leave(true)), None, "{}", stage.name());
        assert!(stage.cast(-0.1, -Vec3::Y, ANY.may_leave(true)).unwrap().starts_inside);
    }
}

fn no_seam_stops_a_shape_that_slides_but_a_ledge_does<D: Space>() {
    for mut stage in Stage::<D>::all() {
        let ledge = D::block(1.0, 0.004, 4.0).offset(D::vector(6.0, 0.0, 0.0));
        let ledge = stage.scene.add(BodyDef::fixed().rotation(stage.rotation).shape(ledge));
        let hit = stage.cast(0.0, 12.0 * Vec3::X, ANY).unwrap();
        assert!(hit.shape.body == ledge && (8.5..9.6).contains(&hit.distance), "{hit:?} for {}", stage.name());
    }
}

fn a_corner_gives_one_plane_for_each_wall<D: Space>() {
    let floor = (0..=8).map(|i| vec2(0.25 * i as f32 - 2.0, 0.0));
    let profile: Vec<_> = floor.chain((1..=8).map(|i| vec2(0.0, 0.25 * i as f32))).collect();
    let mut scene = Scene::<D>::new();
    scene.add(BodyDef::fixed().shape(D::surface(&profile, 0.4)));
    for (shape, gap) in [Shape::ball(0.5), D::cube(1.0)].iter().flat_map(|shape| [(shape, 0.01), (shape, -0.05)]) {
        let near = scene.near_shape(shape, D::point(-0.5 - gap, 0.5 + gap, 0.03), D::turn(0.0), 0.1, ANY).unwrap();
        let count = |way: Vec3| near.iter().filter(|plane| D::lift_vector(plane.normal).distance(way) < 1e-5).count();
        assert!(
            count(Vec3::Y) > 0 && count(-Vec3::X) > 0 && count(Vec3::Y) + count(-Vec3::X) == near.len(),
            "{near:?}"
        );
        near.iter().for_each(|plane| assert_near!(plane.distance, gap, 1e-5));
    }
}

#[test]
fn a_thin_plank_with_its_middle_above_a_hollow_is_led_out_upward() {
    let mut scene = Scene::<D2>::new();
    scene.add(BodyDef::fixed().shape(D2::surface(&[vec2(-1.0, 0.02), Vec2::ZERO, vec2(1.0, 0.02)], 0.0)));
    let near = scene.near_shape(&Shape::rect(1.6, 0.001), [0.0, 0.004], 0.0, 0.0, ANY).unwrap();
    assert_eq!(near.len(), 2);
    assert!(
        near.iter().all(|way| way.normal.y > 0.999 && !way.behind && (way.distance + 0.0125).abs() < 1e-4),
        "{near:?}"
    );
}

fn a_one_way_platform_stops_only_what_comes_from_its_solid_side<D: Space>() {
    let mut scene = Scene::<D>::new();
    scene.add(fixed(D::block(4.0, 0.5, 4.0).one_way(OneWay::Up), 0.0, -0.25));
    let from = |x: f32, y: f32, travel: [f32; 2]| Ray::along([x, y], travel).unwrap();
    let (above, standing, below) =
        (from(0.0, 2.0, [1.0, -3.0]), from(0.0, 0.49, [0.0, -1.0]), from(0.0, -2.0, [0.0, 4.0]));
    let (beside, halfway) = (from(-4.0, -0.25, [8.0, 0.0]), from(0.0, 0.2, [0.0, -1.0]));
    for (platforms, expected) in [(Platforms::Solid, 5), (Platforms::OneWay, 2), (Platforms::Ignored, 0)] {
        let filter = ANY.platforms(platforms);
        for (index, path) in [above, standing, below, beside, halfway].into_iter().enumerate() {
            let hit = scene.cast_shape(&D::cube(1.0), D::turn(0.0), path, filter).unwrap();
            assert_eq!(hit.is_some(), index < expected, "{platforms:?} {path:?}");
            let near = scene.near_shape(&D::cube(1.0), D::lower_point(path.origin()), D::turn(0.0), 2.0, filter);
            assert_eq!(near.unwrap().len(), usize::from(index < expected));
        }
        assert_eq!([above, below].map(|ray| scene.cast_ray(ray, filter).is_some()), [expected > 0, expected > 2]);
        assert_eq!(scene.overlap_point(D::point(0.0, -0.1, 0.0), filter).unwrap().len(), usize::from(expected == 5));
    }
}

fn a_shape_keeps_its_offset_and_rotation<D: Space>() {
    let scene = Scene::<D>::with_floor();
    let arm = D::hull(&box_corners(vec3(0.25, 1.0, 0.25)).map(|corner| corner + Vec3::Y)).unwrap();
    let arm = arm.rotation(D::turn(FRAC_PI_2)).offset(D::vector(-1.0, 0.0, 0.0));
    let hit = scene.cast_shape(&arm, D::turn(FRAC_PI_2), down(0.0), ANY).unwrap().unwrap();
    assert_near!(hit.distance, 2.0, 1e-5);
}

fn a_touch_is_as_wide_in_pixels_as_in_metres<D: Space>() {
    let mut world = World::<D>::with_settings(Settings::pixels()).unwrap();
    world.add_body(fixed(D::block(6400.0, 64.0, 6400.0), 0.0, 32.0)).unwrap();
    let cast = |depth: f32| {
        let path = Ray::along([0.0, 64.0 * depth - 32.0], [640.0, 0.0]).unwrap();
        world.cast_shape(&D::cube(64.0), D::turn(0.0), path, ANY).unwrap().is_some()
    };
    assert_eq!([cast(2e-4), cast(3e-4)], [false, true]);
}

fn a_speck_stops_on_a_continent_and_a_continent_on_a_speck<D: Space>() {
    let scaled = |shape: &Shape<D>, size: f32| shape.scaled(D::vector(size, size, size)).unwrap();
    for (mover, target) in
        movers::<D>().flat_map(|mover| solids::<D>().into_iter().map(move |target| (mover.clone(), target)))
    {
        for [own, other] in [[1.0 / 512.0, 8192.0], [8192.0, 1.0 / 512.0], [1.0 / 512.0; 2], [8192.0; 2]] {
            let mut scene = Scene::<D>::new();
            scene.add(fixed(scaled(&target, other), 0.0, -0.5 * other));
            let path = Ray::new([0.0, 0.5 * f64::from(own) + 3.0], [0.0, -1.0], f32::MAX).unwrap();
            let hit = scene.cast_shape(&scaled(&mover, own), D::turn(0.0), path, ANY).unwrap();
            let context = format!("{hit:?} for {:?} of {own} on {:?} of {other}", mover.geometry, target.geometry);
            assert_near!(hit.expect(&context).distance, 3.0, 1e-6 + 1e-7 * own.max(other), "{context}");
            assert_near!(D::lift_vector(hit.unwrap().normal), Vec3::Y, 2e-3, "{context}");
        }
    }
}

/// The plainest controller, with no gap of its own: cast, move to the hit, and go on along it.
fn a_slide_by_casts_never_sticks_or_sinks<D: Space>() {
    for stage in Stage::<D>::all() {
        let mut position = stage.turned(vec3(-8.0, 0.6, -0.5));
        for _ in 0..100 {
            let mut travel = stage.turned(vec3(0.15, -0.02, 0.01));
            for _ in 0..2 {
                let path = Ray::along(position, travel).unwrap();
                let hit = stage.scene.cast_shape(&stage.mover, stage.rotation, path, ANY).unwrap();
                assert!(!hit.is_some_and(|hit| hit.starts_inside), "{hit:?} for {}", stage.name());
                let (share, normal) = hit.map_or((1.0, Vec3::ZERO), |hit| (hit.fraction, D::lift_vector(hit.normal)));
                position += share * travel;
                travel = (1.0 - share) * (travel - normal * normal.dot(travel));
            }
        }
        assert_near!(position, stage.turned(vec3(7.0, 0.5, 0.5)), 1e-3, "for {}", stage.name());
    }
}
