//! Building convex hulls from awkward points.

use crate::support::*;

in_2d_and_3d!(
    a_hull_holds_its_points_and_has_no_other_corners,
    a_turned_and_rounded_grid_gives_a_plain_box,
    the_order_of_the_points_changes_no_bit,
    a_thin_plate_keeps_its_volume,
    a_hundred_thousand_points_on_a_sphere_give_a_ball,
    flat_and_bad_clouds_are_refused,
);

fn faces<D: Space>(points: &[Vec3]) -> Vec<Vec<Vec3>> {
    let hull = Hull::<D>::new(&points.iter().map(|&point| D::lower_vector(point)).collect::<Vec<_>>()).unwrap();
    hull.faces().map(|face| face.into_iter().map(D::lift_vector).collect()).collect()
}

fn corner_counts<D: Space>(points: &[Vec3]) -> Vec<usize> {
    let mut counts: Vec<usize> = faces::<D>(points).iter().map(Vec::len).collect();
    counts.sort_unstable();
    counts
}

fn volume<D: Space>(points: &[Vec3]) -> f32 {
    let mut scene = Scene::<D>::new();
    let body = scene.add(BodyDef::dynamic().shape(D::hull(points).unwrap()));
    scene[body].mass()
}

/// Turns the points at random and moves them up to `distance` along each axis.
fn scatter<D: Space>(rng: &mut Rng, points: &[Vec3], distance: f32) -> Vec<Vec3> {
    let (turn, shift) = (D::lift_rotation(D::any_rotation(rng)), distance * any_vector(rng));
    points.iter().map(|&point| turn * point + shift).collect()
}

/// Points that fill a unit cube about the origin, five to a side.
fn grid() -> Vec<Vec3> {
    (0..125).map(|i| vec3((i % 5) as f32, (i / 5 % 5) as f32, (i / 25) as f32) / 4.0 - 0.5).collect()
}

fn a_hull_holds_its_points_and_has_no_other_corners<D: Space>() {
    let mut rng = Rng::with_seed(4);
    for case in 0..200 {
        let mut points: Vec<Vec3> = (0..rng.usize(12..60)).map(|_| D::flatten(2.0 * any_vector(&mut rng))).collect();
        if case % 2 == 0 {
            // On a coarse lattice, many points are equal, collinear or coplanar.
            points.iter_mut().for_each(|point| *point = point.round());
        }
        let mut total_area = Vec3::ZERO;
        for face in faces::<D>(&points) {
            let corner = |i: usize| face[i % face.len()];
            let area: Vec3 = (1..face.len()).map(|i| (corner(i) - face[0]).cross(corner(i + 1) - face[0])).sum();
            for i in 0..face.len() {
                let edge = corner(i + 1) - corner(i);
                assert!(edge.cross(corner(i + 2) - corner(i + 1)).dot(area) > 0.0, "case {case} has a dent");
                assert!(points.iter().any(|point| point.distance(corner(i)) < 1e-6), "case {case} has a stray corner");
                let outward = if D::DIMENSIONS == 2 { edge.cross(Vec3::Z) } else { area }.normalize();
                assert!(points.iter().all(|&point| outward.dot(point - corner(i)) < 1e-3), "case {case} lost a point");
            }
            total_area += area;
        }
        if D::DIMENSIONS == 3 {
            assert_near!(total_area, Vec3::ZERO, 1e-3, "so case {case} has a hole");
        }
    }
}

fn a_turned_and_rounded_grid_gives_a_plain_box<D: Space>() {
    let mut rng = Rng::with_seed(5);
    for distance in [0.0, 10.0, 1000.0] {
        for _ in 0..50 {
            let points = scatter::<D>(&mut rng, &grid(), distance);
            assert_eq!(corner_counts::<D>(&points), vec![4; if D::DIMENSIONS == 2 { 1 } else { 6 }]);
            assert_near!(volume::<D>(&points), 1.0, 1e-3);
        }
    }
}

#[test]
fn a_cylinder_keeps_whole_caps_and_sides() {
    let mut rng = Rng::with_seed(6);
    // The last point of each ring is its first again, but for rounding.
    let ring = |z| (0..=64).map(move |i| Vec2::from_angle(i as f32 / 64.0 * TAU).extend(z));
    let points: Vec<Vec3> = [-1.0, 0.0, 0.3, 1.0].into_iter().flat_map(ring).collect();
    for _ in 0..20 {
        assert_eq!(corner_counts::<D3>(&scatter::<D3>(&mut rng, &points, 5.0)), [vec![4; 64], vec![64; 2]].concat());
    }
}

fn the_order_of_the_points_changes_no_bit<D: Space>() {
    let mut rng = Rng::with_seed(7);
    let mut points = scatter::<D>(&mut rng, &grid(), 1.0);
    points.extend((0..30).map(|_| any_vector(&mut rng)));
    let expected = faces::<D>(&points);
    points.extend_from_within(..50);
    rng.shuffle(&mut points);
    assert_eq!(faces::<D>(&points), expected);
}

fn a_thin_plate_keeps_its_volume<D: Space>() {
    let mut rng = Rng::with_seed(8);
    let plate: Vec<Vec3> = grid().iter().map(|&point| point * vec3(10.0, 0.001, 1.0)).collect();
    for _ in 0..20 {
        assert_near!(volume::<D>(&scatter::<D>(&mut rng, &plate, 0.0)), 0.01, 1e-4);
    }
}

fn a_hundred_thousand_points_on_a_sphere_give_a_ball<D: Space>() {
    let mut rng = Rng::with_seed(9);
    let points: Vec<Vec3> = (0..100_000).map(|_| D::flatten(any_vector(&mut rng)).normalize()).collect();
    assert_near!(volume::<D>(&points), if D::DIMENSIONS == 2 { PI } else { 4.0 / 3.0 * PI }, 2e-3);
}

fn flat_and_bad_clouds_are_refused<D: Space>() {
    let mut rng = Rng::with_seed(10);
    let refuse = |points: &[Vec3]| assert_eq!(refused_field(D::hull(points)), "points");
    for squash in [Vec3::ZERO, Vec3::X, vec3(1.0, 0.0, 1.0), vec3(1000.0, 0.0, 1000.0)] {
        let flat: Vec<Vec3> = grid().iter().map(|&point| point * squash).collect();
        refuse(&flat);
        refuse(&scatter::<D>(&mut rng, &flat, 100.0));
    }
    for bad in [f32::NAN, f32::INFINITY, 1e20] {
        refuse(&[grid(), vec![Vec3::splat(bad)]].concat());
    }
    refuse(&[]);
    refuse(&[Vec3::X, Vec3::Y]);
    refuse(&grid().repeat(8001));
}
