//! The triangles of waters, with their waves.

use super::Vertex;
use crate::viewport::Lens;
use cairn_draw::water_stations;
use cairn_sim::{D2, D3, World};
use glam::{DQuat, DVec3, Vec3};

/// Along each side of a water.
const PIECES_IN_2D: usize = 400;
const PIECES_IN_3D: usize = 96;

fn add_quad(vertices: &mut Vec<Vertex>, corners: [Vertex; 4]) {
    vertices.extend([0, 1, 2, 0, 2, 3].map(|corner| corners[corner]));
}

/// From the surface to the bottom, or else past the edge of the picture.
pub(super) fn add_flat(world: &World<D2>, lens: &Lens, origin: DVec3, vertices: &mut Vec<Vertex>) {
    let downward = -f64::from(world.settings().up.y.signum());
    for (id, water) in world.waters() {
        let depth =
            if water.depth > 0.0 { water.depth.into() } else { (lens.focus.y - water.position.y).abs() + lens.span() };
        let column = |offset: f64| {
            let top = world.water_surface(id, water.position + glam::DVec2::X * offset).ok()?.point;
            Some(
                [top, top.with_y(water.position.y + downward * depth)]
                    .map(|end| Vertex::new((end.extend(0.0) - origin).as_vec3(), Vec3::ZERO)),
            )
        };
        let stations = water_stations(water.size.x, lens.focus.x - water.position.x, lens.span(), PIECES_IN_2D);
        let columns: Vec<_> = stations.into_iter().filter_map(column).collect();
        columns.windows(2).for_each(|pair| add_quad(vertices, [pair[0][0], pair[0][1], pair[1][1], pair[1][0]]));
    }
}

/// Without the pieces that lie in an exclusion.
pub(super) fn add_surfaces(world: &World<D3>, lens: &Lens, origin: DVec3, vertices: &mut Vec<Vertex>) {
    let level = DQuat::from_rotation_arc(DVec3::Y, world.settings().up.as_dvec3().normalize_or(DVec3::Y));
    for (id, water) in world.waters() {
        let turn = level * DQuat::from_rotation_y(water.heading.into());
        let middle = turn.conjugate() * (lens.focus - water.position);
        let [xs, zs] = [(water.size.x, middle.x), (water.size.y, middle.z)]
            .map(|(size, middle)| water_stations(size, middle, 0.7 * lens.span(), PIECES_IN_3D));
        let sample = |x: f64, z: f64| {
            let surface = world.water_surface(id, water.position + turn * DVec3::new(x, 0.0, z)).ok()?;
            Some((
                Vertex::new((surface.point - origin).as_vec3(), surface.normal),
                world.exclusion_at(surface.point).is_some(),
            ))
        };
        let rows: Vec<Vec<_>> = zs.iter().filter_map(|&z| xs.iter().map(|&x| sample(x, z)).collect()).collect();
        for (far, near) in rows.iter().zip(rows.iter().skip(1)) {
            let quads = (1..xs.len()).map(|x| [far[x - 1], near[x - 1], near[x], far[x]]);
            quads
                .filter(|quad| quad.iter().filter(|corner| corner.1).count() < 2)
                .for_each(|quad| add_quad(vertices, quad.map(|corner| corner.0)));
        }
    }
}
