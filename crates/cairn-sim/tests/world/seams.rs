//! Ground made of separate pieces is as smooth as one piece.

use crate::support::*;

in_2d_and_3d!(
    every_shape_slides_over_flush_pieces,
    pieces_are_as_smooth_at_any_angle_and_far_away,
    a_ball_rolls_over_flush_boxes,
    landings_on_seams_do_not_snag,
    a_body_pressed_to_a_tiled_wall_falls_freely,
    a_box_slides_along_a_corridor_of_its_own_height,
    a_platform_of_kinematic_pieces_is_smooth,
    a_real_ledge_stops_a_box,
    a_fold_between_pieces_acts_like_a_fold_in_one_surface,
    a_box_rests_across_a_seam,
    a_flat_bounce_across_seams_makes_no_spin,
    a_heavy_box_lands_on_a_light_one_across_a_seam,
    a_box_tips_off_the_last_piece,
    round_shapes_roll_over_flush_pieces,
    a_box_crosses_the_rim_of_one_mesh_as_that_of_a_box,
);

#[derive(Clone, Copy, Debug)]
enum Pieces {
    Boxes,
    /// Each square is cut along a diagonal.
    Wedges,
    Meshes,
    /// Meshes with sides and a bottom.
    ClosedMeshes,
    Plates,
    /// All of those in turn.
    Mixed,
    /// Boxes on one body.
    Compound,
}

impl Pieces {
    const ALL: [Self; 7] =
        [Self::Boxes, Self::Wedges, Self::Meshes, Self::ClosedMeshes, Self::Plates, Self::Mixed, Self::Compound];

    /// Those that cover the square metre around the origin, with their top at y = 0.
    fn square<D: Space>(self, number: i32) -> Vec<Shape<D>> {
        let prism = |corners: [Vec3; 3]| {
            let sides = if D::DIMENSIONS == 2 {
                corners.map(|corner| vec3(corner.x, corner.z - 0.5, 0.0)).to_vec()
            } else {
                [corners, corners.map(|corner| corner - Vec3::Y)].concat()
            };
            D::hull(&sides).unwrap()
        };
        let [a, b, c, d] = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)].map(|(x, z)| vec3(x, 0.0, z));
        match self {
            Self::Boxes | Self::Compound => vec![D::cube(1.0).offset(D::vector(0.0, -0.5, 0.0))],
            Self::Wedges => vec![prism([a, b, c]), prism([a, c, d])],
            Self::Meshes => vec![D::surface(&[vec2(-0.5, 0.0), vec2(0.5, 0.0)], 0.25)],
            Self::ClosedMeshes => {
                let outline =
                    [(-0.5, -1.0), (-0.5, 0.0), (0.5, 0.0), (0.5, -1.0), (-0.5, -1.0)].map(|(x, y)| vec2(x, y));
                vec![D::surface(&outline, 0.25)]
            }
            Self::Plates => vec![D::block(1.0, 0.02, 1.0).offset(D::vector(0.0, -0.01, 0.0))],
            Self::Mixed => Self::ALL[number.rem_euclid(5) as usize].square(number),
        }
    }

    /// Covers x from -2 to `length`, and z from -2 to 8.
    fn lay<D: Space>(self, scene: &mut Scene<D>, length: i32, frame: Frame, body: BodyDef<D>) {
        let (body, rows) =
            (body.rotation(D::lower_rotation(frame.turn)), if D::DIMENSIONS == 2 { 0..=0 } else { -2..=8 });
        let mut compound = body.clone().at(frame.point::<D>(Vec3::ZERO));
        for (x, z) in (-2..=length).flat_map(|x| rows.clone().map(move |z| (x, z))) {
            let place = vec3(x as f32, 0.0, z as f32);
            for shape in self.square::<D>(x + z) {
                if let Self::Compound = self {
                    let offset = D::lower_vector(D::lift_vector(shape.offset) + place);
                    compound.shapes.push(shape.offset(offset));
                } else {
                    scene.add(body.clone().at(frame.point::<D>(place)).shape(shape));
                }
            }
        }
        scene.add(compound);
    }
}

/// Where a whole scene is put, with its gravity.
#[derive(Clone, Copy, Debug, Default)]
struct Frame {
    origin: DVec3,
    turn: Quat,
}

impl Frame {
    fn point<D: Space>(&self, local: Vec3) -> D::Point {
        D::lower_point(self.origin + self.turn.as_dquat().normalize() * local.as_dvec3())
    }

    fn scene<D: Space>(&self, pieces: Pieces, length: i32) -> Scene<D> {
        let mut scene =
            Scene::new().with(|settings| settings.gravity = D::lower_vector(self.turn * Vec3::Y * -GRAVITY));
        pieces.lay(&mut scene, length, *self, BodyDef::fixed());
        scene
    }
}

/// Each is 0.8 m tall.
fn sliders<D: Space>() -> Vec<(String, BodyDef<D>)> {
    let mut shapes = Convex::ALL.map(|kind| (format!("{kind:?}"), vec![kind.shape::<D>(0.8)])).to_vec();
    let runner = |x| D::block(0.3, 0.8, 0.8).offset(D::vector(x, 0.0, 0.0));
    shapes.push(("sledge".into(), vec![runner(-0.5), runner(0.5)]));
    if D::DIMENSIONS == 3 {
        shapes.push(("cylinder".into(), vec![Shape::new(Geometry::Cylinder { radius: 0.5, half_height: 0.4 })]));
    }
    shapes.into_iter().map(|(name, shapes)| (name, BodyDef { shapes, ..BodyDef::dynamic().friction(0.0) })).collect()
}

fn assert_glides<D: Space>(
    mut scene: Scene<D>,
    frame: Frame,
    def: &BodyDef<D>,
    velocity: Vec3,
    steps: usize,
    case: &str,
) {
    let (velocity, up) = (frame.turn * D::flatten(velocity), frame.turn * Vec3::Y);
    let def = def.clone().at(frame.point::<D>(0.4 * Vec3::Y)).rotation(D::lower_rotation(frame.turn));
    let body = scene.add(def.velocity(D::lower_vector(velocity)));
    scene.watch(steps, |scene| {
        let (change, step) = (scene.velocity(body) - velocity, scene.step_count());
        assert_near!(change.reject_from(up), Vec3::ZERO, 0.01 * velocity.length(), "{case}, step {step}");
        assert_near!(change.dot(up), 0.0, 0.02, "{case}, step {step}");
        assert_near!(scene[body].quaternion() * Vec3::Y, up, 0.5_f32.to_radians(), "{case}, step {step}");
    });
}

fn every_shape_slides_over_flush_pieces<D: Space>() {
    for pieces in Pieces::ALL {
        let (frame, scene) = (Frame::default(), Frame::default().scene::<D>(pieces, 40));
        for (name, def) in sliders() {
            let runs = [(vec3(5.0, 0.0, 0.0), 360), (vec3(0.5, 0.0, 0.4), 360), (vec3(30.0, 0.0, 5.0), 70)];
            for (velocity, steps) in runs {
                assert_glides(
                    scene.clone(),
                    frame,
                    &def,
                    velocity,
                    steps,
                    &format!("{name} on {pieces:?} at {velocity}"),
                );
            }
        }
    }
}

fn pieces_are_as_smooth_at_any_angle_and_far_away<D: Space>() {
    let mut rng = Rng::with_seed(1);
    for (pieces, distance) in Pieces::ALL.into_iter().flat_map(|pieces| [0.0, 0.0, 5000.0].map(|far| (pieces, far))) {
        let frame = Frame { origin: DVec3::splat(distance), turn: D::lift_rotation(D::any_rotation(&mut rng)) };
        let scene = frame.scene::<D>(pieces, 12);
        for (name, def) in sliders() {
            let velocity = vec3(4.0, 0.0, 3.0 * rng.f32());
            assert_glides(scene.clone(), frame, &def, velocity, 120, &format!("{name} on {pieces:?} in {frame:?}"));
        }
    }
}

fn a_ball_rolls_over_flush_boxes<D: Space>() {
    for restitution in [0.0, 0.8] {
        let mut scene = Scene::<D>::new();
        (0..20).for_each(|i| _ = scene.add(fixed(D::cube(2.0).restitution(restitution), 2.0 * i as f32, -1.0)));
        let ball = dynamic(Shape::ball(0.1).restitution(restitution), 0.0, 0.1).velocity(D::vector(4.0, 0.0, 0.0));
        let ball = scene.add(ball.angular_velocity(D::spin(-40.0)));
        scene.watch(480, |scene| assert_near!(scene.position(ball).y, 0.1, 0.002, "at {restitution}"));
        assert_near!(scene.velocity(ball), 4.0 * Vec3::X, 0.04, "at {restitution}");
    }
}

fn landings_on_seams_do_not_snag<D: Space>() {
    let mut rng = Rng::with_seed(2);
    for pieces in Pieces::ALL {
        let ground = Frame::default().scene::<D>(pieces, 16);
        for (name, def) in sliders::<D>().iter().cycle().take(200) {
            let mut scene = ground.clone();
            let start = vec3(rng.f32(), 0.42 + rng.f32(), rng.f32());
            let velocity = D::flatten(vec3(1.0 + 9.0 * rng.f32(), -8.0 * rng.f32(), 4.0 * rng.f32()));
            let body =
                scene.add(def.clone().lock_rotation(true).at(D::place(start)).velocity(D::lower_vector(velocity)));
            scene.run(60);
            let case = format!("{name} on {pieces:?} from {start} at {velocity}");
            assert_near!(scene.velocity(body), velocity.with_y(0.0), 0.01 * velocity.x + 0.01, "{case}");
        }
    }
}

fn a_body_pressed_to_a_tiled_wall_falls_freely<D: Space>() {
    for (name, def) in sliders::<D>() {
        let mut scene = Scene::<D>::new();
        let frame = Frame { turn: Quat::from_rotation_z(-FRAC_PI_2), ..Frame::default() };
        Pieces::Boxes.lay(&mut scene, 24, frame, BodyDef::fixed());
        let body = scene.add(def.lock_rotation(true).rotation(D::turn(-FRAC_PI_2)).at(D::point(0.45, 0.0, 0.0)));
        for _ in 0..120 {
            // As a platform game moves its player.
            let velocity = scene.velocity(body).with_x(-6.0);
            scene.set_velocity(body, D::lower_vector(velocity)).unwrap();
            scene.run(1);
        }
        assert_near!(scene.velocity(body).y, -2.0 * GRAVITY, 0.1, "for the {name}");
    }
}

fn a_box_slides_along_a_corridor_of_its_own_height<D: Space>() {
    let mut scene = Scene::<D>::new();
    for (x, y) in (-1..12).flat_map(|x| [(x, -0.5), (x, 1.5)]) {
        scene.add(fixed(D::cube(1.0), x as f32, y));
    }
    let body = scene.add(dynamic(D::cube(1.0).friction(0.0), 0.0, 0.5).velocity(D::vector(5.0, 0.0, 0.0)));
    scene.run(120);
    assert_near!(scene.velocity(body), 5.0 * Vec3::X, 0.05);
}

fn a_platform_of_kinematic_pieces_is_smooth<D: Space>() {
    let mut scene = Scene::<D>::new();
    Pieces::Boxes.lay(&mut scene, 12, Frame::default(), BodyDef::kinematic().velocity(D::vector(-4.0, 0.0, 0.0)));
    assert_glides(scene, Frame::default(), &sliders()[0].1, Vec3::X, 120, "a box");
}

fn a_real_ledge_stops_a_box<D: Space>() {
    for height in [0.01, 0.05] {
        let mut scene = Frame::default().scene::<D>(Pieces::Boxes, 4);
        scene.add(fixed(D::cube(1.0), 5.0, height - 0.5));
        let body = dynamic(D::cube(0.8).friction(0.0), 0.0, 0.4).velocity(D::vector(5.0, 0.0, 0.0));
        let body = scene.add(body.lock_rotation(true));
        scene.run(120);
        assert_near!(scene.position(body), vec3(4.1, 0.4, 0.0), 0.02, "at a ledge of {height}");
    }
}

fn a_fold_between_pieces_acts_like_a_fold_in_one_surface<D: Space>() {
    for degrees in [-30.0_f32, -5.0, -1.0, 1.0, 5.0, 15.0, 30.0] {
        let along = Vec2::from_angle(degrees.to_radians());
        let mut whole = Scene::<D>::new();
        whole.add(BodyDef::fixed().shape(D::surface(&[vec2(-10.0, 0.0), Vec2::ZERO, 10.0 * along], 1.0)));
        let mut pieces = Scene::<D>::new();
        for end in [vec2(-10.0, 0.0), 10.0 * along] {
            let corners = [Vec2::ZERO, end, end.with_y(-8.0), vec2(0.0, -8.0)];
            let corners = [-2.0, 2.0].map(|z| corners.map(|corner| corner.extend(z))).concat();
            pieces.add(BodyDef::fixed().shape(D::hull(&corners).unwrap()));
        }
        for (name, def) in sliders::<D>() {
            let def = def.lock_rotation(true).at(D::point(-2.0, 0.4, 0.0)).velocity(D::vector(6.0, 0.0, 0.0));
            let [expected, found] = [whole.clone(), pieces.clone()].map(|mut scene| {
                let body = scene.add(def.clone());
                scene.run(50);
                scene.velocity(body)
            });
            assert_near!(found, expected, 0.1, "for the {name} at {degrees}°");
        }
    }
}

fn a_box_rests_across_a_seam<D: Space>() {
    for pieces in Pieces::ALL {
        for x in [0.1, 0.101, 0.099, 0.5, 0.89] {
            let mut scene = Frame::default().scene::<D>(pieces, 2);
            let body = scene.add(BodyDef::dynamic().at(D::point(x, 0.41, x)).shape(D::cube(0.8)));
            scene.run_until_asleep();
            assert_near!(scene.position(body), D::flatten(vec3(x, 0.4, x)), 0.003, "on {pieces:?}");
        }
    }
}

fn round_shapes_roll_over_flush_pieces<D: Space>() {
    for (pieces, radius) in Pieces::ALL.into_iter().flat_map(|pieces| [0.03, 0.3].map(|radius| (pieces, radius))) {
        let mut shapes = vec![Shape::ball(radius)];
        if D::DIMENSIONS == 3 {
            let across = D::lower_rotation(Quat::from_rotation_x(FRAC_PI_2));
            let rollers =
                [Geometry::Cylinder { radius, half_height: 0.7 }, Geometry::Capsule { radius, half_height: 0.7 }];
            shapes.extend(rollers.map(|geometry| Shape::new(geometry).rotation(across)));
        }
        for ((number, shape), speed) in
            shapes.into_iter().enumerate().flat_map(|shape| [0.7, 5.0].map(|v| (shape.clone(), v)))
        {
            let mut scene = Frame::default().scene::<D>(pieces, 12);
            let def = dynamic(shape.restitution(0.5), 0.0, radius).velocity(D::vector(speed, 0.0, 0.0));
            let body = scene.add(def.angular_velocity(D::spin(-speed / radius)));
            let case = format!("shape {number} of radius {radius} on {pieces:?} at {speed}");
            scene.watch(120, |scene| assert_near!(scene.position(body).y, radius, 0.002, "{case}"));
            assert_near!(scene.velocity(body), speed * Vec3::X, 0.01 * speed, "{case}");
        }
    }
}

fn a_box_crosses_the_rim_of_one_mesh_as_that_of_a_box<D: Space>() {
    let outline = [vec2(0.0, -1.0), Vec2::ZERO, vec2(30.0, 0.0), vec2(30.0, -1.0)];
    let mut rng = Rng::with_seed(3);
    for (name, def) in sliders::<D>().iter().filter(|slider| slider.1.shapes.len() == 1).cycle().take(300) {
        let mut scene = Scene::<D>::new();
        scene.add(BodyDef::fixed().shape(D::surface(&outline, 2.0)));
        // It lands with its centre over the rim or just inside, and in 3D slides along it.
        let start = vec3(0.1 * rng.f32(), 0.4 + rng.f32().powi(3), -3.0);
        let velocity = D::flatten(vec3(3.0 * rng.f32().powi(3), -8.0 * rng.f32(), 8.0 * rng.f32()));
        let body = scene.add(def.clone().lock_rotation(true).at(D::place(start)).velocity(D::lower_vector(velocity)));
        scene.run(40);
        assert_near!(scene.velocity(body), velocity.with_y(0.0), 0.03, "{name} from {start} at {velocity}");
    }
}

fn a_flat_bounce_across_seams_makes_no_spin<D: Space>() {
    let mut rng = Rng::with_seed(4);
    for pieces in Pieces::ALL {
        let ground =
            Frame::default().scene::<D>(pieces, 12).with(|settings| settings.gravity = D::vector(0.0, 0.0, 0.0));
        for (kind, speed) in
            Convex::ALL.into_iter().flat_map(|kind| [3.0, 10.0, 40.0].repeat(3).into_iter().map(move |v| (kind, v)))
        {
            let (mut scene, start) = (ground.clone(), vec3(rng.f32(), 0.5 + rng.f32(), rng.f32()));
            let def = BodyDef::dynamic().at(D::place(start)).shape(kind.shape(0.8).friction(0.0).restitution(0.8));
            let body = scene.add(def.velocity(D::vector(0.3 * speed, -speed, 0.0)));
            scene.run((start.y / (speed * STEP)) as usize + 3);
            let case = format!("for a {kind:?} on {pieces:?} from {start} at {speed}");
            assert_near!(scene.velocity(body) / speed, vec3(0.3, 0.8, 0.0), 0.02, "{case}");
            assert_near!(0.4 * scene.spin(body) / speed, Vec3::ZERO, 0.02, "{case}");
        }
    }
}

fn a_heavy_box_lands_on_a_light_one_across_a_seam<D: Space>() {
    for (pieces, x) in Pieces::ALL.into_iter().flat_map(|pieces| [0.2, 0.5].map(|x| (pieces, x))) {
        let mut scene = Frame::default().scene::<D>(pieces, 2);
        let cube = |y: f32| BodyDef::dynamic().shape(D::cube(1.0)).at(D::point(x, y, x));
        let bodies = [(scene.add(cube(0.5)), 0.5), (scene.add(cube(2.0).mass(100.0)), 1.5)];
        scene.run_until_asleep();
        for (body, y) in bodies {
            assert_near!(scene.position(body), D::flatten(vec3(x, y, x)), 0.02, "on {pieces:?}");
        }
    }
}

fn a_box_tips_off_the_last_piece<D: Space>() {
    for (x, falls) in [(2.45, false), (2.55, true)] {
        let mut scene = Frame::default().scene::<D>(Pieces::Boxes, 2);
        let plank = scene.add(dynamic(D::block(3.0, 0.2, 1.5), x, 0.1));
        scene.run(180);
        assert_eq!(scene.position(plank).y < 0.09, falls, "from {x}");
    }
}
