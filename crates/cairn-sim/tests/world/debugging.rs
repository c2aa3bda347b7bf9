//! Explanations and debug drawings.

use crate::brute_force::{Kind, any_shape};
use crate::support::*;

in_2d_and_3d!(
    each_hindrance_is_named_in_a_sentence,
    an_explanation_agrees_with_what_the_step_does,
    of_several_shapes_those_that_touch_or_are_nearest_are_explained,
    every_shape_is_drawn_on_its_surface_and_closed,
    contacts_joints_and_bounds_are_drawn_where_they_are,
    a_drawing_can_keep_to_the_part_around_a_far_camera,
);

fn each_hindrance_is_named_in_a_sentence<D: Space>() {
    let check = |edit: &dyn Fn(&mut Scene<D>, BodyId, BodyId) -> Reason, sentence: &str| {
        let mut scene = Scene::<D>::weightless();
        let (a, b) = (scene.add(fixed(D::cube(1.0), 0.0, 0.0)), scene.add(dynamic(D::cube(1.0), 0.0, -1.0)));
        let reason = edit(&mut scene, a, b);
        let explanation = scene.explain(a, b);
        assert_eq!((explanation.reason, scene.explain(b, a).reason), (reason, reason));
        assert!(explanation.to_string().contains(sentence), "{explanation}");
    };
    let with = |reason: Reason, done: Result<(), Error>| done.map(|()| reason).unwrap();
    check(&|_, _, _| Reason::Touching, "They collide: the first body and the second body touch.");
    check(&|scene, _, b| with(Reason::Apart, scene.set_position(b, D::point(0.0, 3.5, 0.0))), "are 2.500 m apart.");
    check(&|scene, _, b| with(Reason::Removed(b), scene.remove_body(b)), "the second body has been removed");
    check(&|scene, a, _| with(Reason::Disabled(a), scene.set_enabled(a, false)), "the first body is disabled");
    check(&|scene, a, _| with(Reason::NoShapes(a), scene.remove_shape(a, 0).map(drop)), "has no shapes");
    check(&|scene, _, b| with(Reason::Sensor(b), scene.set_sensor(b, true)), "the second body is a sensor");
    check(
        &|scene, a, b| with(Reason::BothSensors, scene.set_sensor(a, true).and(scene.set_sensor(b, true))),
        "both sensors",
    );
    check(
        &|scene, _, b| with(Reason::BodyTypes, scene.set_body_type(b, BodyType::Kinematic)),
        "the second is kinematic",
    );
    check(
        &|scene, _, b| with(Reason::Layers(b), scene.set_filter(b, Filter::new(1, 6))),
        "the mask of the second body (0x6) has none of the layers of the first body (0x1)",
    );
    let group = Filter::default().group(4);
    check(&|scene, a, b| with(Reason::Group(4), scene.set_filter(a, group).and(scene.set_filter(b, group))), "group 4");
    check(
        &|scene, a, b| Reason::Joint(scene.add_joint(JointDef::revolute(a, b)).unwrap()),
        "a revolute joint links them",
    );
    check(&|scene, a, _| with(Reason::OneWay(a), scene.set_shape(a, 0, D::cube(1.0).one_way(OneWay::Up))), "one-way");
    check(&|scene, a, _| with(Reason::Behind(a), scene.set_shape(a, 0, D::tiled_floor(2.0, 1.0))), "is behind it");
    let refuse = |scene: &mut Scene<D>, _, _| {
        scene.step_with_hooks(&Executor::single(), &Hooks::new().should_collide(&|_: &ShapeRef, _: &ShapeRef| false));
        Reason::Hook
    };
    check(&refuse, "a hook refused");

    let mut scene = Scene::<D>::new();
    let id = scene.add(dynamic(D::cube(1.0), 0.0, 0.0));
    assert_eq!(scene.explain(id, id).reason, Reason::SameBody);
}

fn an_explanation_agrees_with_what_the_step_does<D: Space>() {
    let (mut rng, mut counts) = (Rng::with_seed(1), [0; 2]);
    for _ in 0..600 {
        let mut scene = Scene::<D>::weightless();
        let [a, b] = [0.0, [0.99, -0.99, 1.1][rng.usize(..3)]].map(|y| {
            let filter = if rng.u8(..3) == 0 {
                Filter::new(rng.u64(1..4), rng.u64(..4)).group(rng.u32(..2))
            } else {
                Filter::default()
            };
            let one_way = if rng.u8(..4) == 0 { OneWay::Up } else { OneWay::Off };
            let def = dynamic(D::cube(1.0).filter(filter).sensor(rng.u8(..8) == 0).one_way(one_way), 0.0, y);
            scene.add(def.body_type([BodyType::Static, BodyType::Kinematic, BodyType::Dynamic][rng.usize(..5).min(2)]))
        });
        let explanation = scene.explain(a, b);
        scene.run(1);
        assert_eq!(explanation.collide(), scene.log.iter().any(|event| !event.sensor), "{explanation}");
        counts[usize::from(explanation.collide())] += 1;
    }
    assert!(counts.iter().all(|&count| count > 80), "{counts:?}");
}

fn of_several_shapes_those_that_touch_or_are_nearest_are_explained<D: Space>() {
    let mut scene = Scene::<D>::with_floor();
    let floor = scene.bodies().next().unwrap().id();
    let id = scene.add(dynamic(Shape::ball(1.0).sensor(true), 0.0, 3.0).shape(D::cube(1.0)));
    let falling = scene.explain(id, floor);
    assert_eq!((falling.reason, falling.shapes, falling.distance), (Reason::Sensor(id), Some([0, 0]), Some(2.0)));
    scene.run_until_asleep();
    assert_eq!(
        scene.explain(id, floor).to_string(),
        "They collide: shape 1 of the first body and the second body touch."
    );
}

fn drawn<D: Space>(world: &World<D>, options: DebugOptions<D>) -> DebugDrawing {
    let mut drawing = DebugDrawing::default();
    // The second time replaces the first.
    (0..2).for_each(|_| world.debug_draw(options, &mut drawing).unwrap());
    drawing
}

fn every_shape_is_drawn_on_its_surface_and_closed<D: Space>() {
    let mut rng = Rng::with_seed(2);
    for kind in Kind::all::<D>().into_iter().flat_map(|kind| [kind; 10]) {
        let shape = any_shape::<D>(kind, &mut rng).offset(D::vector(1.0, 2.0, 3.0)).rotation(D::any_rotation(&mut rng));
        let mut scene = Scene::<D>::new();
        let id = scene.add(dynamic(shape, 2.0, -1.0).rotation(D::any_rotation(&mut rng)));
        let DebugDrawing { lines, triangles, .. } = drawn(&scene, DebugOptions::new().faces(true).sides(16));
        let gap = |point| scene.closest_to_point(D::place(point), 1.0, QueryFilter::new()).unwrap().unwrap().distance;
        let points =
            lines.iter().flat_map(|line| line.ends).chain(triangles.iter().flat_map(|triangle| triangle.corners));
        // The middle of a cylinder's cap is on its surface, but a circle's spoke starts inside.
        let inside = points.filter(|&point| gap(point).abs() > 2e-5).count();
        assert_eq!(inside, usize::from(kind == Kind::Ball && D::DIMENSIONS == 2), "{kind:?}");
        assert!(!lines.is_empty() && lines.iter().all(|line| (line.kind, line.body) == (DebugKind::Dynamic, id)));

        let size = |&DebugTriangle { corners: [a, b, c], .. }: &DebugTriangle| {
            let normal = (b - a).cross(c - a).as_dvec3();
            (if D::DIMENSIONS == 2 { normal.z / 2.0 } else { normal.dot(a.as_dvec3()) / 6.0 }) as f32
        };
        let mass = if kind == Kind::Segment { 0.0 } else { scene[id].mass() };
        assert_near!(triangles.iter().map(size).sum::<f32>(), mass, 0.015 * mass, "{kind:?}");
    }
}

fn contacts_joints_and_bounds_are_drawn_where_they_are<D: Space>() {
    let mut scene = Scene::<D>::new();
    let ground = scene.add(BodyDef::fixed().shape(D::tiled_floor(2.0, 1.0)).shape(D::cube(1.0).sensor(true)));
    let (ball, bob) = (scene.add(dynamic(Shape::ball(0.5), 0.3, 0.5)), scene.add(dynamic(D::cube(0.5), 5.0, 2.0)));
    scene.add_joint(JointDef::revolute(ground, bob).at(D::point(5.0, 4.0, 0.0))).unwrap();
    scene.add(kinematic(D::cube(1.0), 0.0, 9.0).enabled(false));
    scene.run_until_asleep();
    let lines = drawn(&scene, DebugOptions::new().bounds(true)).lines;
    let of = |kind: DebugKind| lines.iter().filter(move |line| line.kind == kind);
    let has = |kind, [from, to]: [Vec3; 2]| {
        of(kind).any(|line| line.ends[0].distance(from) + line.ends[1].distance(to) < 0.01)
    };
    assert!(has(DebugKind::Contact, [vec3(0.3, 0.0, 0.0), vec3(0.3, 0.2, 0.0)]));
    assert!(has(DebugKind::Joint, [vec3(5.0, 2.0, 0.0), vec3(5.0, 4.0, 0.0)]));
    let around_ball = of(DebugKind::Bounds).filter(|line| line.body == ball).flat_map(|line| line.ends);
    assert_near!(around_ball.reduce(Vec3::max).unwrap(), D::flatten(vec3(0.8, 1.0, 0.5)), 0.01);
    let kinds = [DebugKind::Static, DebugKind::Sensor, DebugKind::Sleeping, DebugKind::Dynamic, DebugKind::Kinematic];
    assert_eq!(kinds.map(|kind| of(kind).count() > 0), [true, true, true, false, false]);
    assert_eq!(drawn(&scene, DebugOptions::new().shapes(false).contacts(false).joints(false)), DebugDrawing::default());
}

fn a_drawing_can_keep_to_the_part_around_a_far_camera<D: Space>() {
    let (mut scene, camera) = (Scene::<D>::new(), D::lower_point(DVec3::splat(1e5 + 0.001)));
    scene.add(BodyDef::fixed().at(camera).shape(D::tiled_floor(500.0, 1.0)));
    scene.add(dynamic(D::cube(1.0), 0.0, 0.0));
    let lines = drawn(&scene, DebugOptions::new().origin(camera).max_distance(5.0)).lines;
    assert!(
        lines.iter().all(|line| line.ends[0].length() < 7.0) && lines.iter().any(|line| line.ends[0].length() < 1e-6)
    );
    let mut drawing = DebugDrawing::default();
    assert_eq!(
        refused_field(scene.debug_draw(DebugOptions::new().max_distance(f32::NAN), &mut drawing)),
        "max_distance"
    );
}
