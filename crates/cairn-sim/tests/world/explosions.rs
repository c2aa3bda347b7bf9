//! Blasts against known answers.

use crate::brute_force::{Kind, any_shape};
use crate::support::*;

in_2d_and_3d!(
    a_blast_pushes_by_facing_area_and_fades_with_distance,
    the_facing_area_of_every_shape_is_what_parallel_rays_hit,
    a_blast_at_the_end_of_a_plank_spins_it,
    a_blast_wakes_what_it_reaches_and_obeys_its_filter,
    a_blast_inside_a_body_or_of_any_size_stays_finite,
    a_blast_gives_the_same_motion_in_pixels,
    bad_blasts_are_refused_and_change_nothing,
);

fn blast<D: Space>(radius: f32, impulse: f32) -> Explosion<'static, D> {
    Explosion::new(D::point(0.0, 0.0, 0.0), radius, impulse)
}

fn a_blast_pushes_by_facing_area_and_fades_with_distance<D: Space>() {
    let mut scene = Scene::<D>::weightless();
    let plate = |x, y| dynamic(D::block(0.5, 2.0, 1.0), x, y).user_data(3);
    let ids = [plate(2.0, 0.0), plate(0.0, 2.0), plate(-6.25, 0.0), plate(0.0, -9.01)].map(|def| scene.add(def));
    let blasts = scene.explode(blast(4.0, 10.0).falloff(4.0)).unwrap();
    for (id, velocity) in ids.into_iter().zip([20.0 * Vec3::X, 5.0 * Vec3::Y, -10.0 * Vec3::X, Vec3::ZERO]) {
        assert_near!(scene.velocity(id), velocity, 1e-4);
        assert_near!(scene.spin(id), Vec3::ZERO, 1e-4);
    }
    let listed: Vec<_> = blasts.iter().map(|blast| (blast.body, blast.user_data, blast.distance)).collect();
    assert_eq!(listed, [(ids[0], 3, 1.75), (ids[1], 3, 1.0), (ids[2], 3, 6.0)]);
    scene.explode(blast(4.0, -10.0).falloff(4.0)).unwrap();
    ids.into_iter().for_each(|id| assert_near!(scene.velocity(id), Vec3::ZERO, 1e-4));
}

fn the_facing_area_of_every_shape_is_what_parallel_rays_hit<D: Space>() {
    let mut rng = Rng::with_seed(1);
    let (rows, columns) = if D::DIMENSIONS == 2 { (4000, 1) } else { (200, 200) };
    let middle = |index: usize, count: usize| 4.0 * (index as f32 + 0.5) / count as f32 - 2.0;
    let ray = |i| Ray::along([0.0, middle(i % rows, rows), middle(i / rows, columns)], [2e4, 0.0, 0.0]).unwrap();
    let rays: Vec<_> = (0..rows * columns).map(ray).collect();
    let cell = (4.0 / rows as f32).powi(D::DIMENSIONS as i32 - 1);
    for kind in Kind::all::<D>().into_iter().flat_map(|kind| [kind; 4]) {
        let mut scene = Scene::<D>::weightless();
        scene.add(dynamic(any_shape(kind, &mut rng), 1e4, 0.0).rotation(D::any_rotation(&mut rng)));
        let area = cell * scene.cast_rays(&rays, QueryFilter::new()).iter().flatten().count() as f32;
        let impulse = scene.explode(blast(2e4, 1.0)).unwrap()[0].impulse;
        assert_near!(D::lift_vector(impulse), area * Vec3::X, 0.01 * area + 0.003, "{kind:?}");
    }
}

fn a_blast_at_the_end_of_a_plank_spins_it<D: Space>() {
    let mut scene = Scene::<D>::weightless();
    let id = scene.add(dynamic(D::block(4.0, 1.0, 1.0), -1.5, 2.0));
    scene.explode(blast(2.0, 1.0)).unwrap();
    assert_near!(scene.velocity(id), Vec3::Y, 1e-5);
    assert_near!(scene.spin(id), Vec3::Z * (4.0 * 1.5) / (4.0 * 17.0 / 12.0), 1e-5);
}

fn a_blast_wakes_what_it_reaches_and_obeys_its_filter<D: Space>() {
    let mut scene = Scene::<D>::with_floor();
    let [near, far, immune, lift] = [
        dynamic(D::cube(1.0), 2.0, 0.5),
        dynamic(D::cube(1.0), 9.0, 0.5).shape(Shape::ball(8.0).sensor(true)),
        dynamic(D::cube(1.0).filter(Filter::new(2, u64::MAX)), -2.0, 0.5),
        kinematic(D::cube(1.0), 0.0, 3.0),
    ]
    .map(|def| scene.add(def));
    scene.run_until_asleep();
    let blasts = scene.explode(blast(5.0, 3.0).filter(QueryFilter::new().mask(1))).unwrap();
    assert_eq!(blasts.iter().map(|blast| blast.body).collect::<Vec<_>>(), [near]);
    assert_eq!([near, far, immune].map(|id| scene[id].is_sleeping()), [false, true, true]);
    scene.run(30);
    assert!(scene.position(near).x > 2.2 && scene.velocity(lift) == Vec3::ZERO);
}

fn a_blast_inside_a_body_or_of_any_size_stays_finite<D: Space>() {
    let mut scene = Scene::<D>::weightless();
    let ids = [0.0, 0.25].map(|x| scene.add(dynamic(D::cube(1.0), x, 0.0)));
    scene.explode(blast(0.0, 2.0)).unwrap();
    assert_eq!(ids.map(|id| scene.velocity(id)), [2.0 * Vec3::Y, 2.0 * Vec3::X]);
    let slab = scene.add(dynamic(D::cube(1e3), 600.0, 400.0));
    scene.explode(blast(1e9, 1e9).falloff(1e9)).unwrap();
    assert!(scene.velocity(slab).x > 0.0);
    scene.run(5);
}

fn a_blast_gives_the_same_motion_in_pixels<D: Space>() {
    let speed = |unit: f32| {
        let mut world = World::<D>::with_settings(Settings::in_units(unit, D::vector(0.0, 1.0, 0.0))).unwrap();
        let id = world.add_body(dynamic(Shape::ball(0.5 * unit), 3.0 * unit, 0.0)).unwrap();
        world.explode(blast(unit, 2.0 * unit).falloff(3.0 * unit)).unwrap();
        D::lift_vector(world[id].velocity()) / unit
    };
    assert_near!(speed(64.0), speed(1.0), 1e-5);
}

fn bad_blasts_are_refused_and_change_nothing<D: Space>() {
    let mut scene = Scene::<D>::weightless();
    scene.add(dynamic(D::cube(1.0), 1.0, 0.0));
    let before = scene.state_hash();
    for bad in [f32::NAN, f32::INFINITY] {
        assert_eq!(refused_field(scene.explode(Explosion::new(D::point(bad, 0.0, 0.0), 2.0, 1.0))), "center");
        assert_eq!(refused_field(scene.explode(blast(bad, 1.0))), "radius");
        assert_eq!(refused_field(scene.explode(blast(2.0, bad))), "impulse_per_area");
    }
    assert_eq!(refused_field(scene.explode(blast(2.0, 1.0).falloff(-1.0))), "falloff");
    assert_eq!(scene.state_hash(), before);
}
