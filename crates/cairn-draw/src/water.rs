//! The surfaces of a world's waters, as far as a picture needs them.

use crate::bounds::Bounds;
use cairn_sim::{Dim, WaterDef, WaterId, World};
use glam::{DQuat, DVec3};

/// The pieces along each side of a water.
const PIECES: usize = 360;

/// A four-sided piece of a surface, counter-clockwise seen from above.
pub(crate) type Tile = [DVec3; 4];

/// Where to cut a side of a water of this size into at most `pieces`, from its centre. The cuts lie closest together
/// within `radius` of `middle`, and reach eight times as far.
pub fn water_stations(size: f32, middle: f64, radius: f64, pieces: usize) -> Vec<f64> {
    let half = 0.5 * f64::from(size);
    let station = |index: usize| {
        let share = 2.0 * index as f64 / pieces as f64 - 1.0;
        (middle + radius * (share + 7.0 * libm::pow(share, 7.0))).clamp(-half, half)
    };
    let mut stations: Vec<_> = (0..=pieces).map(station).collect();
    stations.dedup();
    stations
}

fn stations(size: f32, middle: f64, subject: &Bounds) -> Vec<f64> {
    water_stations(size, middle, subject.radius(), PIECES)
}

fn surface<D: Dim>(world: &World<D>, id: WaterId, at: DVec3) -> DVec3 {
    world.water_surface(id, D::lower_point(at)).map_or(at, |surface| D::lift_point(surface.point))
}

/// The outline of each 2D water. `upward` is -1 if Y points down.
pub(crate) fn outlines<D: Dim>(world: &World<D>, subject: &Bounds, upward: f64) -> Vec<Vec<DVec3>> {
    let outline = |(id, def): (WaterId, &WaterDef<D>)| {
        let centre = D::lift_point(def.position);
        let stations = stations(def.size.x, subject.centre().x - centre.x, subject);
        let mut outline: Vec<_> = stations.iter().map(|&x| surface(world, id, centre + DVec3::X * x)).collect();
        let beyond_view = (centre.y - subject.centre().y).abs() + 8.0 * subject.radius();
        let depth = if def.depth > 0.0 { def.depth.into() } else { beyond_view };
        outline.extend([outline[stations.len() - 1], outline[0]].map(|end| end.with_y(centre.y - upward * depth)));
        outline
    };
    world.waters().map(outline).collect()
}

/// The tiles of every 3D water, but for those in an exclusion.
pub(crate) fn tiles<D: Dim>(world: &World<D>, subject: &Bounds) -> Vec<Tile> {
    let mut tiles = Vec::new();
    for (id, def) in world.waters() {
        let (sin, cos) = libm::sincos(0.5 * f64::from(def.heading));
        let (centre, turn) = (D::lift_point(def.position), DQuat::from_xyzw(0.0, sin, 0.0, cos));
        let middle = turn.conjugate() * (subject.centre() - centre);
        let (xs, zs) = (stations(def.size.x, middle.x, subject), stations(def.size.y, middle.z, subject));
        let row = |&z: &f64| xs.iter().map(|&x| surface(world, id, centre + turn * DVec3::new(x, 0.0, z))).collect();
        let rows: Vec<Vec<DVec3>> = zs.iter().map(row).collect();
        for (far, near) in rows.iter().zip(&rows[1..]) {
            let strip = (1..xs.len()).map(|i| [far[i - 1], near[i - 1], near[i], far[i]]);
            tiles.extend(strip.filter(|tile| world.exclusion_at(D::lower_point(tile[0].midpoint(tile[2]))).is_none()));
        }
    }
    tiles
}
