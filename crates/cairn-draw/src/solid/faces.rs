//! What the painter derives from a figure's faces.

use crate::figure::Figure;
use cairn_sim::{Dim, Geometry};
use glam::DVec3;

/// Thin rods along the edges of a box, to stand for it where it would hide the action.
pub(super) fn frame_of<D: Dim>(figure: &Figure<D>, rod_radius: f32) -> Vec<Figure<D>> {
    let mut rods = Vec::new();
    figure.geometry.for_each_line(1, |[from, to]| {
        let geometry = Geometry::Box { half_extents: D::lower_vector((to - from).abs() / 2.0 + rod_radius) };
        rods.push(Figure { geometry, position: figure.to_world(from.midpoint(to).as_dvec3()), ..*figure });
    });
    rods
}

/// The outward unit normal, or zero if the face has no area.
pub(super) fn normal_of(corners: &[DVec3]) -> DVec3 {
    let fan = corners.windows(2).map(|edge| (edge[0] - corners[0]).cross(edge[1] - corners[0]));
    fan.sum::<DVec3>().normalize_or_zero()
}
