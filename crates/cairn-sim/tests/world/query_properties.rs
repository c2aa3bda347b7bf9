//! Queries against brute force, and against each other.

use crate::brute_force::*;
use crate::queries::ANY;
use crate::support::*;

in_2d_and_3d!(
    distances_and_depths_are_those_of_brute_force,
    shapes_on_a_lattice_have_the_distances_of_brute_force,
    a_cast_stops_at_the_first_touch_of_every_pair,
    casts_on_a_lattice_stop_at_the_first_touch,
    a_ray_stops_where_it_enters_every_shape,
    a_closed_surface_is_hit_and_measured_like_its_hull,
    casts_stop_on_bumpy_ground_with_a_normal_that_it_has,
    the_trees_lose_nothing_through_edits_and_steps,
);

/// `QUERY_CASES=100` runs a hundred times as many cases.
fn cases(usual: usize) -> usize {
    usual * std::env::var("QUERY_CASES").map_or(1, |factor| factor.parse().unwrap())
}

#[derive(Clone, Debug)]
struct Placed<D: Space> {
    shape: Shape<D>,
    position: DVec3,
    rotation: D::Rotation,
}

impl<D: Space> Placed<D> {
    fn any(kind: Kind, center: DVec3, spread: f32, rng: &mut Rng) -> Self {
        let position = D::lift_point(D::lower_point(center + (spread * any_vector(rng)).as_dvec3()));
        Self { shape: any_shape(kind, rng), position, rotation: D::any_rotation(rng) }
    }

    /// With sizes and places in quarters and turns in right angles, so that features coincide exactly.
    fn on_lattice(kind: Kind, spread: i32, rng: &mut Rng) -> Self {
        let size = Vec3::from([(); 3].map(|()| 0.25 * rng.i32(1..4) as f32));
        let half_extents = D::lower_vector(size);
        let geometry = match kind {
            Kind::Box => Geometry::Box { half_extents },
            Kind::RoundedBox => Geometry::RoundedBox { half_extents, radius: 0.25 },
            Kind::Ball => Geometry::Ball { radius: size.x },
            Kind::Capsule => Geometry::Capsule { radius: size.x, half_height: size.y - 0.25 },
            Kind::Cylinder => Geometry::Cylinder { radius: size.x, half_height: size.y },
            Kind::Tapered => {
                Geometry::TaperedCapsule { top_radius: size.x, bottom_radius: size.z, half_height: size.y - 0.25 }
            }
            Kind::Hull => D::hull(&box_corners(size)).unwrap().geometry,
            Kind::Segment => Hull::segment(D::vector(-size.x, 0.0, 0.0), D::vector(size.x, 0.0, 0.0)).unwrap().into(),
        };
        let position = D::flatten(Vec3::from([(); 3].map(|()| 0.25 * rng.i32(-spread..=spread) as f32))).as_dvec3();
        Self { shape: Shape::new(geometry), position, rotation: D::turn(FRAC_PI_2 * rng.i32(-1..2) as f32) }
    }

    fn pose(&self) -> (D::Point, D::Rotation) {
        (D::lower_point(self.position), self.rotation)
    }

    fn core(&self) -> Core {
        Core::of(&self.shape, self.pose().0, self.rotation)
    }

    fn moved(&self, by: DVec3) -> Self {
        Self { position: self.position + by, ..self.clone() }
    }

    fn gap_to(&self, other: &Self) -> f64 {
        distance(&self.shape, self.pose(), &other.shape, other.pose()).unwrap().distance.into()
    }

    fn alone(&self) -> World<D> {
        let mut world = World::new();
        world.add_body(BodyDef::fixed().at(self.pose().0).rotation(self.rotation).shape(self.shape.clone())).unwrap();
        world
    }

    fn gap_in(&self, world: &World<D>) -> Proximity<D> {
        world.closest_to_shape(&self.shape, self.pose().0, self.rotation, f32::MAX, ANY).unwrap().unwrap()
    }

    fn cast_in(&self, world: &World<D>, travel: DVec3, filter: QueryFilter) -> Option<Hit<D>> {
        world.cast_shape(&self.shape, self.rotation, Ray::along(self.position, travel).unwrap(), filter).unwrap()
    }
}

fn gap_of_point<D: Space>(world: &World<D>, point: D::Point) -> f32 {
    world.closest_to_point(point, f32::MAX, ANY).unwrap().unwrap().distance
}

fn wide<D: Space>(vector: D::Vector) -> DVec3 {
    D::lift_vector(vector).as_dvec3()
}

fn check_distance<D: Space>(own: &Placed<D>, other: &Placed<D>) {
    let found = distance(&own.shape, own.pose(), &other.shape, other.pose()).unwrap();
    let (gap, along) =
        (other.core().gap::<D>(&own.core()), other.core().gap_along(&own.core(), wide::<D>(found.normal)));
    let context = || format!("{gap} and {along} against {found:?} for {own:?} and {other:?}");
    // The gap along any normal is at most the true one, so only brute force can be too low. Two points that far
    // apart, one on each shape, then show that it is not too high.
    assert!(f64::from(found.distance) > gap - 2e-3 * gap.min(0.0).abs() - 1e-4, "{}", context());
    assert!((along - f64::from(found.distance)).abs() < 1e-4, "{}", context());
    assert_near!(D::lift_vector(found.normal).length(), 1.0, 1e-6, "{}", context());
    let tolerance = if gap < 0.0 { 5e-3 } else { 1e-4 };
    assert_near!(gap_of_point(&other.alone(), found.point), 0.0, tolerance, "{}", context());
    assert_near!(gap_of_point(&own.alone(), found.own_point), 0.0, tolerance, "{}", context());
    let overlaps = !other.alone().overlap_shape(&own.shape, own.pose().0, own.rotation, ANY).unwrap().is_empty();
    assert!(found.distance.abs() < 1e-5 || overlaps == (found.distance < 0.0), "{}", context());
}

fn distances_and_depths_are_those_of_brute_force<D: Space>() {
    let mut rng = Rng::with_seed(1);
    for [a, b] in all_pairs::<D>().flat_map(|kinds| vec![kinds; cases(20)]) {
        let (center, spread) = (1e5 * any_vector(&mut rng).as_dvec3(), 1.5 * rng.f32());
        check_distance::<D>(&Placed::any(a, center, spread, &mut rng), &Placed::any(b, center, 0.0, &mut rng));
    }
}

fn shapes_on_a_lattice_have_the_distances_of_brute_force<D: Space>() {
    let mut rng = Rng::with_seed(2);
    for [a, b] in all_pairs::<D>().flat_map(|kinds| vec![kinds; cases(20)]) {
        check_distance::<D>(&Placed::on_lattice(a, rng.i32(0..5), &mut rng), &Placed::on_lattice(b, 0, &mut rng));
    }
}

/// Says whether there was a hit on the way.
fn check_cast<D: Space>(own: &Placed<D>, other: &Placed<D>, travel: DVec3) -> bool {
    let (world, start) = (other.alone(), own.gap_to(other));
    let hit = own.cast_in(&world, travel, ANY);
    let context = || format!("{hit:?} from a gap of {start} for {own:?} by {travel} at {other:?}");
    let Some(hit) = hit else {
        let deepest = -peak(|place| -own.moved(travel * (0.5 + 0.5 * place)).gap_to(other)).0;
        assert!(deepest > -1.3e-3, "passed {deepest} deep: {}", context());
        return false;
    };
    assert_near!(D::lift_vector(hit.normal).length(), 1.0, 1e-6, "{}", context());
    if hit.starts_inside {
        assert!(start < 1e-4 && hit.distance == 0.0 && (f64::from(hit.depth) + start).abs() < 1e-4, "{}", context());
        return false;
    }
    assert!(start > -1.3e-3 && wide::<D>(hit.normal).dot(travel) < 0.0 && hit.fraction <= 1.0, "{}", context());
    let arrived = own.moved(travel * f64::from(hit.fraction));
    let (gap, along) = (arrived.gap_to(other), other.core().gap_along(&arrived.core(), wide::<D>(hit.normal)));
    assert!(gap < 1e-3 && gap > start.min(0.0) - 1e-5 && along > -1.3e-3, "{gap} and {along} after {}", context());
    assert_near!(gap_of_point(&world, hit.point), 0.0, 1e-4, "{}", context());
    assert_near!(gap_of_point(&arrived.alone(), hit.point), 0.0, 3e-3, "{}", context());
    assert_eq!(arrived.cast_in(&world, wide::<D>(hit.normal), ANY), None, "backing off after {}", context());
    true
}

fn a_cast_stops_at_the_first_touch_of_every_pair<D: Space>() {
    let (mut rng, mut hits) = (Rng::with_seed(3), 0);
    for [a, b] in all_pairs::<D>().flat_map(|kinds| vec![kinds; cases(100)]) {
        let center = 1e5 * any_vector(&mut rng).as_dvec3();
        let (own, other) = (Placed::<D>::any(a, center, 3.0, &mut rng), Placed::any(b, center, 0.0, &mut rng));
        let aim = other.position + D::flatten(any_vector(&mut rng)).as_dvec3();
        hits += usize::from(check_cast(&own, &other, (aim - own.position) * (0.5 + rng.f64())));
    }
    assert!(hits > 800, "{hits}");
}

fn casts_on_a_lattice_stop_at_the_first_touch<D: Space>() {
    let (mut rng, mut hits) = (Rng::with_seed(4), 0);
    for [a, b] in all_pairs::<D>().flat_map(|kinds| vec![kinds; cases(100)]) {
        let (own, other) = (Placed::<D>::on_lattice(a, 4, &mut rng), Placed::on_lattice(b, 0, &mut rng));
        let travel = D::flatten(Vec3::from([(); 3].map(|()| rng.i32(-1..2) as f32))).as_dvec3() * 2.0;
        hits += usize::from(check_cast(&own.moved(-travel * f64::from(rng.u8(..2))), &other, travel));
    }
    assert!(hits > 500, "{hits}");
}

fn a_ray_stops_where_it_enters_every_shape<D: Space>() {
    let (mut rng, mut counts) = (Rng::with_seed(5), [0; 3]);
    for (kind, case) in Kind::all::<D>().into_iter().flat_map(|kind| (0..cases(600)).map(move |case| (kind, case))) {
        let target = if case % 2 == 0 {
            Placed::<D>::any(kind, DVec3::ZERO, 0.0, &mut rng)
        } else {
            Placed::on_lattice(kind, 0, &mut rng)
        };
        let mut any = |scale: f32| {
            let point = D::flatten(scale * any_vector(&mut rng));
            if case % 2 == 0 { point } else { (4.0 * point).round() / 4.0 }.as_dvec3()
        };
        let (origin, travel) = if case % 4 == 1 { (any(1.0), 12.0 * any(0.25)) } else { (any(1.5), any(0.5)) };
        let travel = if case % 4 == 1 { travel } else { 1.5 * (travel - origin) };
        let (world, ray) = (target.alone(), Ray::along(origin, travel).unwrap());
        let (hit, gap_at) =
            (world.cast_ray(ray, ANY), |share: f64| gap_of_point(&world, D::lower_point(origin + travel * share)));
        let context = || format!("{hit:?} for {ray:?} at {target:?}");
        let deepest_until = |end: f32| -peak(|place| -f64::from(gap_at(f64::from(end) * (0.5 + 0.5 * place)))).0;
        match hit {
            None => assert!(travel == DVec3::ZERO || deepest_until(1.0) > -2e-5, "{}", context()),
            Some(hit) if hit.starts_inside => {
                assert!(gap_at(0.0) < 0.0 && hit.normal == Default::default(), "{}", context())
            }
            Some(hit) => {
                let (point, normal) = (D::lift_point(hit.point), wide::<D>(hit.normal));
                assert!(point.distance(origin + travel * f64::from(hit.fraction)) < 1e-6, "{}", context());
                assert!(target.core().gap_along(&Core::point(point), normal).abs() < 5e-5, "{}", context());
                assert!(
                    gap_of_point(&world, hit.point).abs() < 2e-5 && deepest_until(hit.fraction) > -2e-5,
                    "{}",
                    context()
                );
                assert_eq!(world.cast_ray(Ray::along(point, normal).unwrap(), ANY), None, "leaving {}", context());
            }
        }
        counts[hit.map_or(0, |hit| 1 + usize::from(hit.starts_inside))] += 1;
    }
    assert!(counts.iter().all(|&count| count > 50), "{counts:?}");
}

/// The surface of a hull, as a chain or mesh.
fn skin<D: Space>(shape: &Shape<D>) -> Shape<D> {
    let Geometry::Hull(hull) = &shape.geometry else { unreachable!() };
    let faces: Vec<Vec<Vec3>> = hull.faces().map(|face| face.into_iter().map(D::lift_vector).collect()).collect();
    let source = if D::DIMENSIONS == 2 {
        MeshSource::Chain {
            points: faces[0].iter().map(|point| point.truncate()).collect(),
            looped: true,
            reversed: false,
        }
    } else {
        let fans = faces.iter().flat_map(|face| face[1..].windows(2).flat_map(|edge| [face[0], edge[0], edge[1]]));
        let vertices: Vec<_> = fans.collect();
        let triangles = (0..vertices.len() as u32 / 3).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect();
        MeshSource::Triangles { vertices, triangles }
    };
    Shape::new(Mesh::from_source(source).unwrap().into())
}

fn a_closed_surface_is_hit_and_measured_like_its_hull<D: Space>() {
    let (mut rng, mut hits) = (Rng::with_seed(6), 0);
    for (kind, case) in Kind::all::<D>().into_iter().flat_map(|kind| (0..cases(400)).map(move |case| (kind, case))) {
        let (hull, own) = if case % 2 == 0 {
            (Placed::<D>::any(Kind::Hull, DVec3::ZERO, 0.0, &mut rng), Placed::any(kind, DVec3::ZERO, 3.0, &mut rng))
        } else {
            (Placed::on_lattice(Kind::Hull, 0, &mut rng), Placed::on_lattice(kind, 8, &mut rng))
        };
        let worlds = [hull.alone(), Placed { shape: skin(&hull.shape), ..hull.clone() }.alone()];
        let context = format!("{own:?} at {hull:?}");
        if own.gap_to(&hull) < 0.01 {
            continue;
        }
        let gaps = worlds.each_ref().map(|world| own.gap_in(world));
        assert_near!(gaps[1].distance, gaps[0].distance, 1e-5, "{context}");
        let near = worlds[1].near_shape(&own.shape, own.pose().0, own.rotation, 10.0, ANY).unwrap();
        assert_near!(near[0].distance, gaps[0].distance, 1e-5, "{context}");

        let travel = 2.0 * (D::flatten(0.6 * any_vector(&mut rng)).as_dvec3() - own.position);
        let rays = worlds.each_ref().map(|world| world.cast_ray(Ray::along(own.position, travel).unwrap(), ANY));
        if !rays[0].is_some_and(|hit| hit.starts_inside) {
            let [solid, hollow] = rays.map(|hit| {
                hit.map_or(Vec3::ZERO, |hit| D::lift_point(hit.point).as_vec3() + D::lift_vector(hit.normal))
            });
            assert_near!(hollow, solid, 1e-3, "{context}");
        }
        let casts = worlds.each_ref().map(|world| own.cast_in(world, travel, ANY));
        let [solid, hollow] = casts.map(|hit| hit.map_or(-1.0, |hit| hit.distance));
        assert_near!(hollow, solid, 2e-3, "{casts:?} by {travel} for {context}");
        hits += usize::from(solid > 0.0);
    }
    assert!(hits > 1000, "{hits}");
}

fn casts_stop_on_bumpy_ground_with_a_normal_that_it_has<D: Space>() {
    let mut rng = Rng::with_seed(7);
    for kind in Kind::all::<D>().into_iter().flat_map(|kind| vec![kind; cases(200)]) {
        let roughness = [0.0, 0.02, 0.6][rng.usize(..3)];
        let mut heights = |count: usize| (0..count).map(|_| roughness * rng.f32()).collect::<Vec<_>>();
        let source = if D::DIMENSIONS == 2 {
            let points = (0..).zip(heights(41)).map(|(i, height)| vec2(10.0 - 0.5 * i as f32, height)).collect();
            MeshSource::Chain { points, looped: false, reversed: false }
        } else {
            MeshSource::HeightField(HeightField { heights: heights(21 * 21), columns: 21, scale: vec3(0.7, 1.0, 0.7) })
        };
        let ground = Shape::<D>::new(Mesh::from_source(source).unwrap().into());
        let world = Placed { shape: ground, position: DVec3::ZERO, rotation: Default::default() }.alone();
        let own = Placed::<D>::any(kind, 3.0 * DVec3::Y, 0.5, &mut rng);
        let travel = D::flatten(3.0 * any_vector(&mut rng)).as_dvec3().with_y(-5.0);
        let hit = own.cast_in(&world, travel, ANY);
        let context = format!("{hit:?} for {own:?} by {travel} on {roughness}");
        let (hit, normal) = (hit.expect(&context), wide::<D>(hit.unwrap().normal));
        let arrived = own.moved(travel * f64::from(hit.fraction));
        assert!(
            (-1e-3..1e-3).contains(&arrived.gap_in(&world).distance),
            "{:?} after {context}",
            arrived.gap_in(&world)
        );
        assert!((1..10).all(|i| own.moved(travel * f64::from(0.1 * i as f32 * hit.fraction)).gap_in(&world).distance > -1.3e-3));
        assert!(roughness > 0.0 || normal.distance(DVec3::Y) < 1e-4, "{context}");

        // Sunk in, every way out leads up, and on level ground straight up.
        let sunk = arrived.moved(-0.01 * DVec3::Y);
        let near = world.near_shape(&sunk.shape, sunk.pose().0, sunk.rotation, 0.0, ANY).unwrap();
        for way in near.iter().filter(|way| !way.behind && roughness < 0.1) {
            let least = if roughness == 0.0 { 0.999_999 } else { 0.99 };
            assert!(
                D::lift_vector(way.normal).y > least && way.distance > -0.012 - 3.0 * roughness,
                "{way:?} after {context}"
            );
        }
        assert!(!near.is_empty() || roughness > 0.1 || kind == Kind::Segment, "{context}");
    }
}

fn the_trees_lose_nothing_through_edits_and_steps<D: Space>() {
    let (mut rng, mut world, mut ids) = (Rng::with_seed(8), World::<D>::new(), Vec::new());
    let (center, spread) = (DVec3::splat(3e4), if D::DIMENSIONS == 2 { 14.0 } else { 5.0 });
    let any = |rng: &mut Rng| Placed::<D>::any(Kind::all::<D>()[rng.usize(..6)], center, spread, rng);
    let mut found = 0;
    for round in 0..cases(60) {
        for _ in 0..if round == 0 { 100 } else { rng.usize(..6) } {
            let (placed, second) = (any(&mut rng), any(&mut rng).shape.offset(D::lower_vector(any_vector(&mut rng))));
            let body_type = [BodyType::Static, BodyType::Kinematic, BodyType::Dynamic][rng.usize(..3)];
            let def = BodyDef::default()
                .body_type(body_type)
                .at(placed.pose().0)
                .rotation(placed.rotation)
                .gravity_scale(0.1);
            let def = def.shape(placed.shape).shape(second).velocity(D::lower_vector(any_vector(&mut rng)));
            ids.push(world.add_body(def).unwrap());
        }
        for _ in 0..rng.usize(..3) {
            world.step();
        }
        for _ in 0..rng.usize(..6) {
            world.remove_body(ids.swap_remove(rng.usize(..ids.len()))).unwrap();
            let (id, placed) = (ids[rng.usize(..ids.len())], any(&mut rng));
            match rng.u8(..3) {
                0 => world.set_pose(id, placed.pose().0, placed.rotation),
                1 => world.set_shape(id, 0, placed.shape),
                _ => world.set_enabled(id, !world[id].is_enabled()),
            }
            .unwrap();
        }
        ids.sort();
        let each = || ids.iter().flat_map(|&id| [0, 1].map(|index| ANY.among(Among::Shape(id, index))));
        for _ in 0..8 {
            let (own, travel) = (any(&mut rng), D::flatten(spread * any_vector(&mut rng)).as_dvec3());
            let ray = Ray::along(own.position, travel).unwrap();
            let sorted = |mut hits: Vec<Hit<D>>| {
                hits.sort_by(|a, b| (a.distance - a.depth).total_cmp(&(b.distance - b.depth)));
                hits
            };
            let hits = sorted(each().filter_map(|filter| world.cast_ray(ray, filter)).collect());
            assert_eq!((world.cast_ray(ray, ANY), &world.cast_ray_all(ray, ANY)), (hits.first().copied(), &hits));
            let hits = sorted(each().filter_map(|filter| own.cast_in(&world, travel, filter)).collect());
            assert_eq!(own.cast_in(&world, travel, ANY), hits.first().copied());
            assert_eq!(world.cast_shape_all(&own.shape, own.rotation, ray, ANY).unwrap(), hits);

            // The bodies' own poses, by way of a query that has no world.
            let mut gaps = Vec::new();
            for &id in ids.iter().filter(|&&id| world[id].is_enabled()) {
                let pose = (world[id].position(), world[id].rotation());
                gaps.extend(
                    world.shapes(id).map(|shape| (id, distance(&own.shape, own.pose(), shape, pose).unwrap().distance)),
                );
            }
            let least = gaps.iter().map(|gap| gap.1).fold(f32::MAX, f32::min);
            assert_near!(own.gap_in(&world).distance, least, 1e-3);
            let near = world.near_shape(&own.shape, own.pose().0, own.rotation, 1.0, ANY).unwrap();
            let count = |limit: f32| gaps.iter().filter(|gap| gap.1 < limit).count();
            assert!((count(0.9999)..=count(1.0001)).contains(&near.len()));
            let mut overlapping: Vec<_> = gaps.iter().filter(|gap| gap.1 <= 0.0).map(|gap| gap.0).collect();
            overlapping.dedup();
            let listed = world.overlap_shape(&own.shape, own.pose().0, own.rotation, ANY).unwrap();
            assert!(count(-1e-5) != count(1e-5) || listed.iter().map(|shape| shape.body).eq(overlapping));
            found += hits.len().min(listed.len());
        }
    }
    assert!(found > 100, "{found}");
}
