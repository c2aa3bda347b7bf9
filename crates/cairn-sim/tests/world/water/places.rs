//! Which water a body is in, if any.

use super::{calm, pool, wet};
use crate::support::*;

in_2d_and_3d!(
    water_acts_where_the_centre_of_mass_is_over_its_area,
    buoyancy_can_be_off_and_the_bottom_is_no_floor,
    of_overlapping_waters_the_highest_bottom_below_counts,
    exclusions_of_each_shape_keep_bodies_dry,
    cargo_in_a_hold_weighs_on_the_boat,
    a_change_of_its_water_wakes_a_body,
    an_exclusion_that_comes_or_goes_wakes_a_body,
);

/// Whether a light body there starts upward.
fn rises<D: Space>(scene: &Scene<D>, position: Vec3) -> bool {
    let mut scene = scene.clone();
    let id = scene.add(BodyDef::dynamic().at(D::place(position)).shape(Shape::ball(0.2)).buoyancy(2.0));
    let fraction = wet(&scene, id);
    scene.run(1);
    assert_eq!(fraction > 0.5, scene.velocity(id).y > 0.0);
    fraction > 0.5
}

fn water_acts_where_the_centre_of_mass_is_over_its_area<D: Space>() {
    let (center, heading) = (vec3(100.0, 5.0, 30.0), 0.5);
    let scene = pool(WaterDef::<D>::calm().at(D::place(center)).size([10.0, 4.0]).heading(heading)).0;
    let turn = Quat::from_rotation_y(if D::DIMENSIONS == 2 { 0.0 } else { heading });
    let rises_at = |x, y, z| rises(&scene, center + turn * vec3(x, y, z));
    assert!(rises_at(4.95, -1.0, 1.95) && rises_at(-4.95, -900.0, -1.95));
    assert!(!rises_at(5.05, -1.0, 0.0) && !rises_at(-5.05, -1.0, 0.0) && !rises_at(0.0, 1.0, 0.0));
    assert_eq!(rises_at(0.0, -1.0, 2.05), D::DIMENSIONS == 2);
}

fn buoyancy_can_be_off_and_the_bottom_is_no_floor<D: Space>() {
    let (mut scene, water) = pool(WaterDef::<D>::calm().depth(3.0));
    assert!(rises(&scene, -2.95 * Vec3::Y) && !rises(&scene, -3.05 * Vec3::Y));
    let stone = scene.add(dynamic(Shape::ball(0.2), 5.0, -1.0).buoyancy(0.5));
    scene.run(120);
    let before = scene.velocity(stone).y;
    scene.run(60);
    assert_near!(scene.velocity(stone).y, before - GRAVITY, 1e-3);
    scene.edit_water(water, |def| def.buoyancy = false).unwrap();
    assert!(!rises(&scene, -Vec3::Y));
    assert_eq!(scene.water_height(water, D::point(0.0, 4.0, 0.0)), Ok(0.0));
}

fn of_overlapping_waters_the_highest_bottom_below_counts<D: Space>() {
    let (mut scene, sea) = pool(WaterDef::<D>::calm());
    let tank = scene.add_water(WaterDef::calm().at(D::point(0.0, 10.0, 0.0)).size([4.0, 4.0]).depth(2.0)).unwrap();
    let cave = scene.add_water(WaterDef::calm().at(D::point(0.0, -20.0, 0.0)).size([4.0, 4.0]).depth(2.0)).unwrap();
    let at = |x, y| scene.water_at(D::point(x, y, 0.0));
    assert_eq!([at(0.0, 9.0), at(0.0, 7.0), at(0.0, -23.0), at(3.0, 9.0)], [tank, cave, sea, sea].map(Some));
    assert_eq!(at(30.0, 0.0), None);
    assert!(!rises(&scene, -10.0 * Vec3::Y));
    let starts = [(0.0, 9.0, 10.0), (0.0, -21.0, -20.0), (5.0, -1.0, 0.0)];
    let ids = starts.map(|(x, y, _)| scene.add(dynamic(D::block(1.0, 0.4, 1.0), x, y).buoyancy(2.0)));
    scene.run(600);
    ids.into_iter().zip(starts).for_each(|(id, (.., level))| assert_near!(scene.position(id).y, level, 0.01));
}

fn exclusions_of_each_shape_keep_bodies_dry<D: Space>() {
    let diamond =
        [vec3(4.0, 0.0, 0.0), vec3(0.0, 2.0, 0.0), vec3(0.0, 0.0, 2.0)].map(|tip| [tip, -tip].map(D::lower_vector));
    let shapes = [
        (ExclusionDef::<D>::cuboid(D::vector(8.0, 4.0, 4.0)), 1.0),
        (ExclusionDef::ellipsoid(D::vector(4.0, 2.0, 2.0)), 0.5_f32.sqrt()),
        (ExclusionDef::convex_hull(diamond.as_flattened()).unwrap(), 0.5),
    ];
    for (def, edge) in shapes {
        let mut scene = calm::<D>();
        let owner = scene.add(BodyDef::kinematic().at(D::point(3.0, -20.0, 0.0)));
        let id = scene.add_exclusion(def.owner(owner).at(D::point(1.0, 0.0, 0.0)).rotation(D::turn(0.3))).unwrap();
        scene.add_exclusion(ExclusionDef::cuboid(D::vector(1.0, 1.0, 1.0)).at(D::point(-4.0, -2.0, 0.0))).unwrap();
        scene.set_pose(owner, D::point(-5.0, -12.0, 0.0), D::turn(1.0)).unwrap();
        let corner = Quat::from_rotation_z(0.3) * vec3(4.0, 2.0, 0.0) * edge;
        let [inside, outside] = [0.98, 1.02].map(|share| scene.locate(owner, Vec3::X + corner * share));
        assert!(!rises(&scene, inside) && rises(&scene, outside) && !rises(&scene, vec3(-4.0, -2.0, 0.0)));
        assert_eq!([inside, outside].map(|point| scene.exclusion_at(D::place(point))), [Some(id), None]);
        scene.set_enabled(owner, false).unwrap();
        assert!(rises(&scene, inside));
        scene.remove_body(owner).unwrap();
        assert!(scene.exclusion(id).is_none() && rises(&scene, inside));
    }
}

fn cargo_in_a_hold_weighs_on_the_boat<D: Space>() {
    let mut scene = calm::<D>();
    let deck = D::block(6.0, 0.5, 6.0);
    let posts = [-2.9, 2.9].map(|x| D::block(0.2, 1.0, 6.0).offset(D::vector(x, 0.75, 0.0)));
    let boat =
        scene.add(BodyDef { shapes: [&[deck][..], &posts].concat(), ..BodyDef::dynamic().mass(100.0).buoyancy(1.7) });
    scene
        .add_exclusion(ExclusionDef::cuboid(D::vector(5.6, 2.0, 6.0)).at(D::point(0.0, 0.75, 0.0)).owner(boat))
        .unwrap();
    let cargo = scene.add(dynamic(D::cube(0.4), 0.0, 0.45).mass(60.0).buoyancy(3.0));
    scene.run(3000);
    assert!(scene.position(cargo).y < 0.0 && wet(&scene, cargo) == 0.0);
    assert_near!(wet(&scene, boat), 1.6 / 1.7, 0.01);
}

fn sleeper<D: Space>() -> (Scene<D>, WaterId, BodyId) {
    let (mut scene, water) = pool(WaterDef::calm());
    let id = scene.add(dynamic(D::block(1.0, 0.4, 1.0), 0.0, 0.0).buoyancy(2.0));
    scene.run_until_asleep();
    (scene, water, id)
}

fn a_change_of_its_water_wakes_a_body<D: Space>() {
    let (mut scene, water, id) = sleeper::<D>();
    scene.set_water(water, WaterDef::calm()).unwrap();
    scene.add_water(WaterDef::new().at(D::point(90.0, 0.0, 0.0))).unwrap();
    assert!(scene[id].is_sleeping());
    let wakes = |change: &dyn Fn(&mut Scene<D>) -> Result<(), Error>| {
        let mut scene = scene.clone();
        change(&mut scene).unwrap();
        scene.run(30);
        assert!(scene.position(id).y.abs() > 0.1);
    };
    wakes(&|scene| scene.edit_water(water, |def| def.position = D::point(0.0, 1.0, 0.0)));
    wakes(&|scene| scene.edit_water(water, |def| def.position = D::point(0.0, -9.0, 0.0)));
    wakes(&|scene| scene.edit_water(water, |def| def.position = D::point(40.0, 0.0, 0.0)));
    wakes(&|scene| scene.edit_water(water, |def| def.buoyancy = false));
    wakes(&|scene| scene.remove_water(water));
    wakes(&|scene| scene.add_water(WaterDef::calm().at(D::point(0.0, 2.0, 0.0)).depth(5.0)).map(drop));
    // This one takes the body over from far below.
    wakes(&|scene| scene.add_water(WaterDef::calm().at(D::point(0.0, -9.0, 0.0)).depth(5.0)).map(drop));
}

fn an_exclusion_that_comes_or_goes_wakes_a_body<D: Space>() {
    let (mut scene, _, id) = sleeper::<D>();
    scene.add(fixed(D::floor(), 0.0, -1.0));
    let carrier = scene.add(BodyDef::kinematic().at(D::point(-4.0, 0.0, 0.0)));
    let def = ExclusionDef::cuboid(D::vector(4.0, 4.0, 4.0));
    let hold = scene.add_exclusion(def.clone().owner(carrier)).unwrap();
    assert!(scene[id].is_sleeping());
    scene.move_kinematic(carrier, D::point(0.0, 0.0, 0.0), D::turn(0.0), 1.0).unwrap();
    scene.run_until_asleep();
    assert_near!(scene.position(id).y, -0.8, 0.01);
    scene.set_exclusion(hold, def).unwrap();
    assert!(scene[id].is_sleeping());
    scene.remove_exclusion(hold).unwrap();
    scene.run(600);
    assert_near!(scene.position(id).y, 0.0, 0.01);
}
