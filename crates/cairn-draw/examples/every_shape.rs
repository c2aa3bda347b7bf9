//! Draws every kind of shape into the current folder: painted in `shapes.png`, and as debug lines in `debug.png`.

use cairn_draw::Camera;
use cairn_sim::*;
use glam::{Quat, Vec2, Vec3, vec2};
use tiny_skia::{Color, Paint, PathBuilder, Pixmap, Stroke, Transform};

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

fn main() -> Outcome<()> {
    let wedge = [vec2(-0.7, -0.5), vec2(0.7, -0.5), vec2(0.2, 0.7)];
    let tiles = Tilemap::from_fn(11, 3, [0.5, -0.5], |column, row| row == 0 || (column + row) % 4 < 2)?;
    let flat = settled::<D2>(
        [
            Shape::tilemap(tiles).offset([-6.0, 0.0]),
            Shape::chain(&[vec2(6.0, 1.0), vec2(5.0, 0.0), vec2(2.0, 0.0), vec2(-0.5, 0.0)], false)?,
            Shape::segment([-5.0, 3.0], [-2.0, 4.0])?,
        ],
        [
            Shape::rect(1.0, 1.0),
            Shape::rounded_rect(1.4, 1.0, 0.3),
            Shape::ball(0.6),
            Shape::capsule(0.4, 0.5),
            Shape::convex_hull(&wedge)?,
        ],
    )?;
    let heights: Vec<f32> = (0..28).map(|index| if index < 7 { 0.3 * (index % 3) as f32 } else { 0.0 }).collect();
    let solid = settled::<D3>(
        [
            Shape::height_field(&heights, 7, [2.0, 2.0])?,
            Shape::cuboid(2.0, 0.2, 1.0).offset([-4.0, 3.5, 0.0]),
            Shape::mesh(&[Vec3::ZERO, Vec3::X, Vec3::Y], &[[0, 1, 2]])?.offset([-1.5, 3.0, 0.0]),
        ],
        [
            Shape::cylinder(0.6, 0.5),
            Shape::tapered_capsule(0.3, 0.6, 0.3).rotation(Quat::from_rotation_z(2.0)),
            Shape::ball(0.6),
            Shape::capsule(0.4, 0.5),
            Shape::convex_hull(&[-0.5, 0.5].map(|z| wedge.map(|corner| corner.extend(z))).concat())?,
        ],
    )?;

    let mut cameras = (Camera::new(600, 340)?, Camera::new(600, 340)?);
    cameras.0.include(&flat);
    cameras.1.include(&solid);
    cameras.0.draw(&flat).beside(&cameras.1.draw(&solid)).save_png("shapes.png")?;

    let mut picture = Pixmap::new(1200, 340).ok_or("no room for the picture")?;
    picture.fill(Color::WHITE);
    trace(&flat, Quat::IDENTITY, vec2(290.0, 240.0), &mut picture)?;
    trace(&solid, Quat::from_rotation_x(0.4) * Quat::from_rotation_y(-0.2), vec2(890.0, 240.0), &mut picture)?;
    Ok(picture.save_png("debug.png")?)
}

/// The shapes in a row on the ground, with a sensor and a pendulum above them.
fn settled<D: Dim>(ground: [Shape<D>; 3], shapes: [Shape<D>; 5]) -> Outcome<World<D>> {
    let (mut world, at) = (World::new(), |x: f64, y: f64| D::lower_point([x, y, 0.0].into()));
    let ground = world.add_body(BodyDef { shapes: ground.into(), ..BodyDef::fixed() })?;
    for (index, shape) in (0..).zip(shapes) {
        world.add_body(BodyDef::dynamic().at(at(2.0 * f64::from(index) - 4.5, 1.0)).shape(shape))?;
    }
    world.add_body(BodyDef::fixed().at(at(1.0, 3.7)).shape(Shape::ball(0.7).sensor(true)))?;
    let bob = world.add_body(BodyDef::dynamic().at(at(5.5, 4.0)).shape(Shape::ball(0.3)))?;
    world.add_joint(JointDef::revolute(ground, bob).at(at(4.0, 5.0)))?;
    (0..70).for_each(|_| world.step());
    Ok(world)
}

fn trace<D: Dim>(world: &World<D>, view: Quat, middle: Vec2, picture: &mut Pixmap) -> Outcome<()> {
    let mut drawing = DebugDrawing::default();
    world.debug_draw(DebugOptions::new(), &mut drawing)?;
    for line in drawing.lines {
        let [from, to] = line.ends.map(|end| middle + (view * end).truncate() * vec2(44.0, -44.0));
        let (mut path, mut paint, [red, green, blue]) = (PathBuilder::new(), Paint::default(), line.kind.color());
        path.move_to(from.x, from.y);
        path.line_to(to.x, to.y);
        paint.set_color_rgba8(red, green, blue, 255);
        if let Some(path) = path.finish() {
            picture.stroke_path(&path, &paint, &Stroke::default(), Transform::identity(), None);
        }
    }
    Ok(())
}
