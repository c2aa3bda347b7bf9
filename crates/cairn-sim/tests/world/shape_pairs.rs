//! Every pair of shapes, and the search for pairs, against brute force.

use crate::brute_force::*;
use crate::support::*;
use std::collections::BTreeSet;

in_2d_and_3d!(
    every_convex_pair_has_the_gap_and_points_of_brute_force,
    deep_overlaps_are_never_taken_for_shallower_ones,
    shapes_touch_a_mesh_exactly_where_they_reach_a_facet,
    touching_pairs_are_those_of_brute_force_through_any_edits,
    moving_bodies_never_overlap_unnoticed,
);

/// Two posed shapes whose gap is about the one asked for. A third of them have parallel faces.
struct Sample<D: Space> {
    found: Separation<D>,
    cores: [Core; 2],
    gap: f64,
}

fn sample<D: Space>(kinds: [Kind; 2], wanted: f64, rng: &mut Rng) -> Sample<D> {
    let [a, b] = kinds.map(|kind| any_shape::<D>(kind, rng));
    let (origin, turn_a) = (D::place(100.0 * any_vector(rng)), D::any_rotation(rng));
    let turn_b = if rng.u8(..3) == 0 { turn_a } else { D::any_rotation(rng) };
    let heading = D::flatten(any_vector(rng)).normalize().as_dvec3();
    let at = |distance: f64| D::lower_point(D::lift_point(origin) + heading * distance);
    let measure = |distance| separation(&a, (origin, turn_a), &b, (at(distance), turn_b)).unwrap();
    let (mut near, mut far) = (0.0, 5.0);
    for _ in 0..16 {
        let middle = 0.5 * (near + far);
        *(if f64::from(measure(middle).gap) < wanted { &mut near } else { &mut far }) = middle;
    }
    let cores = [Core::of(&a, origin, turn_a), Core::of(&b, at(far), turn_b)];
    Sample { found: measure(far), gap: cores[0].gap::<D>(&cores[1]), cores }
}

fn every_convex_pair_has_the_gap_and_points_of_brute_force<D: Space>() {
    const TOLERANCE: f64 = 1e-3;
    let mut rng = Rng::with_seed(1);
    for (kinds, case) in all_pairs::<D>().flat_map(|kinds| (0..CASES).map(move |case| (kinds, case))) {
        let wanted = if case % 4 == 0 { 0.5 * rng.f64() } else { 0.03 * rng.f64() - 0.015 };
        let Sample { found, cores: [a, b], gap } = sample::<D>(kinds, wanted, &mut rng);
        let (context, normal) = (format!("{kinds:?} {case}: {gap} against {found:?}"), D::lift_vector(found.normal));
        let cornered = |kind| kind == Kind::Box || (matches!(kind, Kind::Hull | Kind::Segment) && D::DIMENSIONS == 2);
        if gap > 0.0 && kinds.into_iter().all(cornered) {
            assert!(found.gap > 0.0 && f64::from(found.gap) < gap + TOLERANCE, "{context}");
        } else {
            assert!((f64::from(found.gap) - gap).abs() < TOLERANCE, "{context}");
            let deepest = found.points.iter().map(|point| f64::from(point.1)).fold(f64::MAX, f64::min);
            assert!(
                if gap < 0.019 {
                    (deepest - gap).abs() < 5.0 * TOLERANCE
                } else {
                    gap < 0.021 || found.points.is_empty()
                },
                "{context}"
            );
        }
        assert_near!(normal.length(), 1.0, 1e-4, "{context}");
        assert!((a.gap_along(&b, normal.as_dvec3()) - f64::from(found.gap)).abs() < TOLERANCE, "{context}");
        for &(point, point_gap) in &found.points {
            let distances = [&a, &b].map(|core| core.gap::<D>(&Core::point(D::lift_point(point))));
            let reach = 0.5 * f64::from(point_gap.abs()) + 2.0 * TOLERANCE;
            // Up a capsule's shaft, a point lies on one of the balls that make it up, and so may be inside.
            let is_shaft = |core: &Core| core.radius > 0.0 || core.rounds.iter().any(|round| round.axis == DVec3::ZERO);
            let on = |core: &Core, distance: f64| distance < reach && (distance > -reach || is_shaft(core));
            assert!(on(&a, distances[0]) && on(&b, distances[1]), "{distances:?} of {context}");
        }
    }
}
const CASES: usize = 60;

fn deep_overlaps_are_never_taken_for_shallower_ones<D: Space>() {
    let mut rng = Rng::with_seed(2);
    for kinds in all_pairs::<D>().flat_map(|kinds| [kinds; 15]) {
        let Sample { found, cores: [a, b], gap } = sample::<D>(kinds, -0.4 * rng.f64(), &mut rng);
        // In 3D, all but a box or ball that starts deep inside a shape takes a way out that is only locally the shortest.
        let detour = if D::DIMENSIONS == 3 && kinds.iter().any(|kind| !matches!(kind, Kind::Box | Kind::Ball)) {
            2.0
        } else {
            1.0
        };
        let along_normal = a.gap_along(&b, D::lift_vector(found.normal).as_dvec3());
        assert!((along_normal - f64::from(found.gap)).abs() < 1e-3, "{kinds:?}: {along_normal} against {found:?}");
        assert!(
            along_normal > gap.min(detour * gap) - 1e-3 && (gap > 0.0 || !found.points.is_empty()),
            "{kinds:?}: {gap} against {found:?}"
        );
    }
}

/// A world in which a step finds what touches, and moves nothing by a measurable amount.
fn frozen<D: Space>() -> World<D> {
    let still = Settings { gravity: D::vector(0.0, 0.0, 0.0), fixed_timestep: 1e-5, ..Settings::default() };
    World::with_settings(Settings { allow_sleep: false, ..still }).unwrap()
}

fn follow<D: Space>(touching: &mut BTreeSet<[BodyId; 2]>, events: &Events<D>) {
    for event in events.contacts() {
        let pair = [event.a.body, event.b.body];
        assert!(if event.phase == Phase::Enter { touching.insert(pair) } else { touching.remove(&pair) }, "{event:?}");
    }
}

fn shapes_touch_a_mesh_exactly_where_they_reach_a_facet<D: Space>() {
    let (mut rng, mut counts) = (Rng::with_seed(3), [0; 2]);
    for kind in Kind::all::<D>().into_iter().flat_map(|kind| [kind; 40]) {
        let profile: Vec<_> = (-4..=4).map(|i| vec2(0.6 * i as f32, 0.3 * rng.f32())).collect();
        let (ground, shape, rotation) =
            (D::surface(&profile, 1.2), any_shape::<D>(kind, &mut rng), D::any_rotation(&mut rng));
        let Geometry::Mesh(mesh) = &ground.geometry else { unreachable!() };
        let facets = mesh.facets().map(|corners| corners.map(|corner| D::lift_vector(corner).as_dvec3()).to_vec());
        let facets: Vec<_> = facets.map(|corners| Core::from_loops(&[corners], 0.0)).collect();
        let gap_at = |position| {
            let core = Core::of(&shape, D::lower_point(position), rotation);
            let bound = |facet: &&Core| {
                [DVec3::X, DVec3::NEG_X, DVec3::Z, DVec3::NEG_Z].iter().all(|&way| facet.gap_along(&core, way) < 0.1)
            };
            facets.iter().filter(bound).map(|facet| facet.gap::<D>(&core)).fold(f64::MAX, f64::min)
        };
        // Lower it until it is a little above or below the surface.
        let (mut position, wanted) =
            (0.5 * any_vector(&mut rng).as_dvec3() + 2.5 * DVec3::Y, [-0.004, 0.004][rng.usize(..2)]);
        let mut gap = gap_at(position);
        while gap > wanted + 1e-3 {
            position.y -= gap - wanted;
            gap = gap_at(position);
        }
        let mut world = frozen::<D>();
        world.add_body(BodyDef::fixed().shape(ground.clone())).unwrap();
        world
            .add_body(BodyDef::dynamic().at(D::lower_point(position)).rotation(rotation).shape(shape.clone()))
            .unwrap();
        world.step();
        assert_eq!(world.events().contacts().len(), usize::from(gap < 0.0), "{kind:?} at a gap of {gap}");
        counts[usize::from(gap < 0.0)] += 1;
    }
    assert!(counts.iter().all(|&count| count > 50), "{counts:?}");
}

fn gaps<D: Space>(world: &World<D>) -> Vec<([BodyId; 2], f32)> {
    let posed: Vec<_> = world.bodies().map(|body| (body, world.shapes(body.id()).next().unwrap())).collect();
    let pairs = posed.iter().flat_map(|a| posed.iter().map(move |b| (a, b))).filter(|((a, _), (b, _))| {
        let apart = D::lift_point(a.position()).distance(D::lift_point(b.position()));
        a.id() < b.id() && (a.mass() > 0.0 || b.mass() > 0.0) && apart < 4.0
    });
    let gap = |&(a, shape_a): &(&Body<D>, _), &(b, shape_b): &(&Body<D>, _)| {
        separation(shape_a, (a.position(), a.rotation()), shape_b, (b.position(), b.rotation())).unwrap().gap
    };
    pairs.map(|(a, b)| ([a.0.id(), b.0.id()], gap(a, b))).collect()
}

fn any_body<D: Space>(rng: &mut Rng, spread: f32) -> BodyDef<D> {
    let body_type = [BodyType::Static, BodyType::Kinematic, BodyType::Dynamic, BodyType::Dynamic][rng.usize(..4)];
    let shape = any_shape(Kind::all::<D>()[rng.usize(..6)], rng);
    BodyDef::default()
        .body_type(body_type)
        .at(D::place(spread * any_vector(rng)))
        .rotation(D::any_rotation(rng))
        .shape(shape)
}

fn touching_pairs_are_those_of_brute_force_through_any_edits<D: Space>() {
    let (mut rng, spread) = (Rng::with_seed(4), if D::DIMENSIONS == 2 { 12.0 } else { 4.0 });
    let (mut world, mut touching, mut ids) = (frozen::<D>(), BTreeSet::new(), Vec::new());
    for round in 0..60 {
        // First in bulk, then one by one, which takes both ways into the tree.
        for _ in 0..if round == 0 { 100 } else { rng.usize(..12) } {
            ids.push(world.add_body(any_body(&mut rng, spread)).unwrap());
        }
        for _ in 0..rng.usize(..8) {
            world.remove_body(ids.swap_remove(rng.usize(..ids.len()))).unwrap();
        }
        for _ in 0..rng.usize(..20) {
            let id = ids[rng.usize(..ids.len())];
            let nearby =
                D::lift_point(world[id].position()).as_vec3() + rng.f32().powi(3) * spread * any_vector(&mut rng);
            world.set_pose(id, D::place(nearby), world[id].rotation()).unwrap();
        }
        world.step();
        world.validate().unwrap();
        follow(&mut touching, world.events());
        let gaps = gaps(&world);
        let within = |limit: f32| gaps.iter().filter(|pair| pair.1 < limit).map(|pair| pair.0).collect::<BTreeSet<_>>();
        let missed: Vec<_> = gaps.iter().filter(|(pair, gap)| *gap < -0.001 && !touching.contains(pair)).collect();
        let shapes = |pair: [BodyId; 2]| {
            pair.map(|id| (world[id].body_type(), world.shapes(id).next().unwrap().geometry.clone()))
        };
        assert!(missed.is_empty(), "round {round} missed {missed:?}, the first of {:?}", shapes(missed[0].0));
        assert!(touching.is_subset(&within(0.011)), "round {round} invented a touch");
    }
    assert!(touching.len() > 10, "{}", touching.len());
}

fn moving_bodies_never_overlap_unnoticed<D: Space>() {
    let (mut rng, spread) = (Rng::with_seed(5), if D::DIMENSIONS == 2 { 10.0 } else { 4.0 });
    let mut world =
        World::<D>::with_settings(Settings { gravity: D::vector(0.0, -1.0, 0.0), ..Settings::default() }).unwrap();
    for _ in 0..150 {
        let (velocity, spin) = (D::lower_vector(2.0 * any_vector(&mut rng)), D::lower_spin(2.0 * any_vector(&mut rng)));
        world.add_body(any_body(&mut rng, spread).velocity(velocity).angular_velocity(spin)).unwrap();
    }
    let (mut touching, mut overlaps) = (BTreeSet::new(), 0);
    for step in 0..100 {
        let before = gaps(&world);
        world.step();
        follow(&mut touching, world.events());
        for (pair, gap) in gaps(&world).into_iter().filter(|pair| pair.1 < -0.01) {
            if before.iter().any(|earlier| earlier.0 == pair && earlier.1 < 0.0) {
                assert!(touching.contains(&pair), "step {step} missed {pair:?} at a gap of {gap}");
                overlaps += 1;
            }
        }
    }
    assert!(overlaps > 100, "{overlaps}");
}
