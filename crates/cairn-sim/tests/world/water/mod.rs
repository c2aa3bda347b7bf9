//! Water against known answers and brute force.

mod exactness;
mod floating;
mod places;
mod state;
mod waves;

use crate::support::*;

fn pool<D: Space>(def: WaterDef<D>) -> (Scene<D>, WaterId) {
    let mut scene = Scene::new();
    let water = scene.add_water(def).unwrap();
    (scene, water)
}

fn calm<D: Space>() -> Scene<D> {
    pool(WaterDef::calm()).0
}

fn wet<D: Space>(scene: &Scene<D>, id: BodyId) -> f32 {
    scene.submerged_fraction(id).unwrap()
}

/// A body of each kind of solid, and a compound. All lie within 1 m of their origin.
fn solids<D: Space>() -> Vec<BodyDef<D>> {
    let lumps = [vec3(0.6, 0.0, 0.1), vec3(-0.3, 0.5, 0.2), vec3(-0.4, -0.3, 0.4), vec3(0.1, -0.4, -0.5)];
    let mut shapes =
        vec![D::block(1.2, 0.4, 0.7), Shape::ball(0.5), Shape::capsule(0.3, 0.5), D::hull(&lumps).unwrap()];
    shapes.push(D::block(0.8, 0.4, 0.5).rotation(D::turn(0.6)).offset(D::vector(0.2, 0.1, 0.1)));
    shapes.push(Convex::Hull.shape(0.9));
    if D::DIMENSIONS == 2 {
        shapes.push(Shape::new(Geometry::RoundedBox { half_extents: D::vector(0.5, 0.2, 0.0), radius: 0.2 }));
    } else {
        shapes.push(Shape::new(Geometry::Cylinder { radius: 0.4, half_height: 0.6 }));
        for (top_radius, half_height) in [(0.15, 0.4), (0.7, 0.1)] {
            shapes.push(Shape::new(Geometry::TaperedCapsule { top_radius, bottom_radius: 0.45, half_height }));
        }
    }
    let mut bodies: Vec<_> = shapes.into_iter().map(|shape| BodyDef::dynamic().shape(shape)).collect();
    let (left, right) = (D::vector(-0.45, 0.0, 0.0), D::vector(0.45, 0.1, 0.0));
    bodies.push(BodyDef::dynamic().shape(Shape::ball(0.4).offset(left).density(3.0)).shape(D::cube(0.6).offset(right)));
    bodies
}
