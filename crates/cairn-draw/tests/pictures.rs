//! What pictures show, and how they reach their files.

use cairn_draw::{Camera, Gif, Picture};
use cairn_sim::{BodyDef, D2, D3, Dim, Projection, QueryFilter, Shape, Tilemap, Viewpoint, World};
use glam::{DVec3, Quat, Vec2, Vec3};

fn world_of<D: Dim>(bodies: impl IntoIterator<Item = BodyDef<D>>) -> World<D> {
    let mut world = World::new();
    bodies.into_iter().for_each(|body| _ = world.add_body(body).unwrap());
    world
}

fn aimed_at<D: Dim>(world: &World<D>) -> Camera<D> {
    let mut camera = Camera::new(96, 64).unwrap();
    camera.include(world);
    camera
}

fn picture_of<D: Dim>(world: &World<D>) -> Picture {
    aimed_at(world).draw(world)
}

fn middle(picture: &Picture) -> [u8; 4] {
    picture.pixels()[32 * 96 + 48]
}

/// The column and row of each pixel that differs.
fn differences(a: &Picture, b: &Picture) -> Vec<(usize, usize)> {
    (0..96 * 64).filter(|&i| a.pixels()[i] != b.pixels()[i]).map(|i| (i % 96, i / 96)).collect()
}

fn assert_framed<D: Dim>(world: &World<D>) {
    let camera = aimed_at(world);
    let drawn = differences(&camera.draw(world), &camera.draw(&World::new()));
    assert!(drawn.iter().all(|(column, row)| (1..95).contains(column) && (1..63).contains(row)));
    assert!(drawn.iter().any(|&(column, _)| column < 16) && drawn.iter().any(|&(column, _)| column > 80));
}

#[test]
fn the_camera_fills_the_picture_with_the_bodies_even_far_from_the_origin() {
    let places = [1e6 - 8.0, 1e6 + 8.0];
    assert_framed(&world_of::<D2>(places.map(|x| BodyDef::dynamic().at([x, 0.0]).shape(Shape::capsule(0.5, 0.5)))));
    assert_framed(&world_of::<D3>(places.map(|x| BodyDef::dynamic().at([x, 0.0, 0.0]).shape(Shape::ball(1.0)))));
}

#[test]
fn every_kind_of_shape_is_drawn_and_a_disabled_body_is_not() {
    fn check<D: Dim>(shapes: Vec<Shape<D>>) {
        let pictures = shapes.into_iter().map(|shape| {
            let body = BodyDef::fixed().shape(shape);
            let (world, disabled) = (world_of([body.clone()]), world_of([body.enabled(false)]));
            let (picture, sky) = (picture_of(&world), aimed_at(&world).draw(&World::new()));
            assert!(differences(&picture, &sky).len() > 60 && aimed_at(&world).draw(&disabled) == sky);
            picture
        });
        let pictures: Vec<_> = pictures.collect();
        assert!((0..pictures.len()).all(|index| !pictures[..index].contains(&pictures[index])));
    }
    let (wedge, corners) = ([Vec2::X, Vec2::Y, -Vec2::X], [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z]);
    check(vec![
        Shape::rect(1.0, 2.0),
        Shape::rounded_rect(1.0, 2.0, 0.3),
        Shape::ball(1.0),
        Shape::capsule(0.5, 0.5),
        Shape::convex_hull(&wedge).unwrap(),
        Shape::segment(Vec2::ZERO, Vec2::ONE).unwrap(),
        Shape::chain(&wedge, false).unwrap(),
        Shape::tilemap(Tilemap::from_fn(3, 3, Vec2::ONE, |column, row| column != row).unwrap()),
    ]);
    check(vec![
        Shape::cuboid(1.0, 2.0, 1.0),
        Shape::ball(1.0),
        Shape::capsule(0.5, 0.5),
        Shape::tapered_capsule(0.2, 0.5, 0.5),
        Shape::cylinder(0.5, 0.5),
        Shape::convex_hull(&corners).unwrap(),
        Shape::mesh(&corners, &[[0, 1, 2], [0, 3, 1]]).unwrap(),
        Shape::height_field(&[0.0, 0.5, 0.0, 0.0], 2, Vec2::ONE).unwrap(),
    ]);
}

#[test]
fn a_body_that_fell_off_the_world_does_not_move_the_camera() {
    let kept =
        [BodyDef::fixed().shape(Shape::rect(50.0, 1.0)), BodyDef::dynamic().at([0.0, 1.0]).shape(Shape::ball(0.5))];
    let lost = BodyDef::dynamic().at([0.0, -900.0]).shape(Shape::ball(0.5));
    assert!(picture_of(&world_of(kept.clone())) == picture_of(&world_of(kept.into_iter().chain([lost]))));
}

#[test]
fn a_near_solid_hides_a_far_one_whichever_is_drawn_first() {
    let ball = || BodyDef::<D3>::dynamic().shape(Shape::ball(3.0));
    let camera = aimed_at(&world_of([BodyDef::dynamic().shape(Shape::ball(1.0))]));
    let block = |along: f64| BodyDef::fixed().at([0.42 * along, 0.44 * along, 0.8 * along]).shape(Shape::ball(2.5));
    let alone = middle(&camera.draw(&world_of([ball()])));
    assert_eq!(middle(&camera.draw(&world_of([ball(), block(-6.0)]))), alone);
    assert_ne!(middle(&camera.draw(&world_of([ball(), block(6.0)]))), alone);
}

#[test]
fn a_wall_in_front_of_the_action_is_drawn_as_a_frame() {
    let ball = || BodyDef::<D3>::dynamic().shape(Shape::ball(1.0));
    let wall = BodyDef::fixed().at([0.0, 0.0, 4.0]).shape(Shape::cuboid(9.0, 9.0, 0.2));
    let camera = aimed_at(&world_of([ball()]));
    let (open, walled) = (camera.draw(&world_of([ball()])), camera.draw(&world_of([ball(), wall])));
    assert_eq!(middle(&open), middle(&walled));
    assert!(open != walled);
}

#[test]
fn a_solid_casts_a_shadow_on_the_floor() {
    let floor = || BodyDef::fixed().shape(Shape::cuboid(1000.0, 0.1, 1000.0));
    let world = world_of([floor(), BodyDef::dynamic().at([0.0, 2.0, 0.0]).shape(Shape::cuboid(1.0, 1.0, 1.0))]);
    let camera = aimed_at(&world);
    let (with, without) = (camera.draw(&world), camera.draw(&world_of([floor()])));
    // The floor is grey and bodies are not, so a darker grey is shadow.
    let is_shadow = |(now, was): (&[u8; 4], &[u8; 4])| now[0].abs_diff(now[2]) < 30 && now[1] < was[1] - 40;
    assert!(with.pixels().iter().zip(without.pixels()).filter(|&pair| is_shadow(pair)).count() > 20);
}

#[test]
fn a_png_holds_the_pixels_and_an_empty_world_is_all_sky() {
    let folder = tempfile::tempdir().unwrap();
    let picture = picture_of(&World::<D3>::new()).beside(&picture_of(&World::<D2>::new()));
    picture.save_png(folder.path().join("sky.png")).unwrap();
    let read = tiny_skia::Pixmap::load_png(folder.path().join("sky.png")).unwrap();
    assert_eq!((read.width(), read.height(), read.data()), (192, 64, picture.pixels().as_flattened()));
    assert!(picture.pixels().iter().all(|pixel| pixel.iter().all(|&channel| channel > 190)));
}

#[test]
fn a_gif_plays_its_frames_in_real_time() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("fall.gif");
    let mut world = world_of([BodyDef::<D2>::dynamic().shape(Shape::ball(0.5))]);
    let camera = aimed_at(&world);
    let mut gif = Gif::create(&path, &[camera.draw(&world)], 1.0 / 30.0).unwrap();
    for _ in 0..30 {
        world.step();
        gif.add(&camera.draw(&world)).unwrap();
    }
    gif.finish().unwrap();

    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let (mut screen, mut delays) = (vec![[0; 4]; 96 * 64], Vec::new());
    for frame in options.read_info(std::fs::File::open(path).unwrap()).unwrap() {
        let frame = frame.unwrap();
        let changes = screen.iter_mut().zip(frame.buffer.as_chunks().0).filter(|(_, pixel)| pixel[3] > 0);
        changes.for_each(|(shown, pixel)| *shown = *pixel);
        delays.push(frame.delay);
    }
    assert_eq!((delays.len(), delays.iter().sum::<u16>()), (30, 100));
    let last = camera.draw(&world);
    assert!(
        screen
            .as_flattened()
            .iter()
            .zip(last.pixels().as_flattened())
            .all(|(shown, drawn)| shown.abs_diff(*drawn) < 40)
    );
}

#[test]
fn an_unfinished_gif_leaves_the_old_file_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("old.gif");
    std::fs::write(&path, "old").unwrap();
    let picture = picture_of(&World::<D2>::new());
    let mut gif = Gif::create(&path, std::slice::from_ref(&picture), 0.1).unwrap();
    gif.add(&picture).unwrap();
    assert!(gif.add(&picture.beside(&picture)).unwrap_err().to_string().contains("a frame must be (96, 64)"));
    drop(gif);
    assert_eq!((std::fs::read(&path).unwrap(), folder.path().read_dir().unwrap().count()), (b"old".into(), 1));
}

#[test]
fn sizes_out_of_range_are_refused() {
    assert!(Camera::<D2>::new(0, 10).is_err() && Camera::<D3>::new(10, 4097).is_err());
}

#[test]
fn up_is_toward_the_top_also_with_y_down() {
    for up in [1.0f32, -1.0] {
        let mut world = World::<D2>::with_settings(cairn_sim::Settings::in_units(1.0, [0.0, up])).unwrap();
        let [low, high] = [0.0, 4.0 * up].map(|y| BodyDef::kinematic().at([0.0, y]).shape(Shape::rect(1.0, 1.0)));
        let [_, high] = [low, high].map(|body| world.add_body(body).unwrap());
        let camera = aimed_at(&world);
        let both = camera.draw(&world);
        world.remove_body(high).unwrap();
        let changed = differences(&both, &camera.draw(&world));
        assert!(!changed.is_empty() && changed.iter().all(|&(_, row)| row < 32), "{up}");
    }
}

#[test]
fn through_a_viewpoint_a_body_covers_the_pixels_whose_rays_meet_it() {
    fn check<D: Dim>(world: &World<D>, viewpoint: Viewpoint, meets: impl Fn(cairn_sim::Ray) -> bool) {
        let mut camera = aimed_at(world);
        camera.look_through(Some(viewpoint));
        let drawn = differences(&camera.draw(world), &camera.draw(&World::new()));
        let is_met = |&(column, row): &(usize, usize)| {
            meets(viewpoint.ray([column as f32 + 0.5, row as f32 + 0.5], 99.0).unwrap())
        };
        let met: Vec<_> = (0..96 * 64).map(|i| (i % 96, i / 96)).filter(is_met).collect();
        // The outline is drawn too.
        let is_near = |a: &(usize, usize)| met.iter().any(|b| a.0.abs_diff(b.0) <= 2 && a.1.abs_diff(b.1) <= 2);
        assert!(met.len() > 50 && met.iter().all(|pixel| drawn.contains(pixel)) && drawn.iter().all(is_near));
    }
    let flat = world_of::<D2>([BodyDef::dynamic().at([3.0, 2.0]).shape(Shape::rect(3.0, 1.0))]);
    let solid = world_of::<D3>([BodyDef::dynamic().at([3.0, 2.0, 0.0]).shape(Shape::cuboid(3.0, 1.0, 2.0))]);
    for projection in [Projection::Orthographic { height: 9.0 }, Projection::Perspective { vertical_fov: 0.9 }] {
        for (z, turn) in [(8.0, Quat::IDENTITY), (-8.0, Quat::from_xyzw(1.0, 0.0, 0.0, 0.0))] {
            let (position, rotation) = (DVec3::new(1.0, 0.5, z), turn * Quat::from_rotation_z(0.4));
            let viewpoint = Viewpoint { position, rotation, projection, viewport: Vec2::new(96.0, 64.0) };
            check(&flat, viewpoint, |ray| {
                let point = ray.cast_at_plane(Vec3::ZERO, Vec3::Z).unwrap().unwrap().point.truncate();
                !flat.overlap_point(point, QueryFilter::new()).unwrap().is_empty()
            });
            let tilted = Viewpoint { rotation: rotation * Quat::from_rotation_x(0.1), ..viewpoint };
            check(&solid, tilted, |ray| solid.cast_ray(ray, QueryFilter::new()).is_some());
        }
    }
}
