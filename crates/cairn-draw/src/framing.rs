//! Decides what a picture is about: the moving bodies, and the scenery that is near them and of their scale.

use crate::bounds::Bounds;
use crate::figure::Figure;
use cairn_sim::{BodyType, Dim};
use glam::DVec3;

/// Points that should be in view.
pub(crate) fn points_of_interest<D: Dim>(figures: &[Figure<D>]) -> Vec<DVec3> {
    let is_loose = |figure: &Figure<D>| figure.body_type == BodyType::Dynamic && !figure.jointed;
    // A body that has fallen past everything that could hold it would drag the camera down for ever.
    let supports: Bounds = figures.iter().filter(|figure| !is_loose(figure)).flat_map(Figure::corners).collect();
    let is_lost =
        |figure: &Figure<D>| is_loose(figure) && !supports.is_empty() && figure.bounds().high.y < supports.low.y;
    let (scenery, moving): (Vec<_>, Vec<_>) = figures.iter().partition(|figure| figure.body_type == BodyType::Static);
    let actors: Vec<_> = moving.iter().filter(|figure| !is_lost(figure)).collect();
    if actors.is_empty() {
        return scenery.into_iter().flat_map(Figure::corners).collect();
    }

    let mut points: Vec<_> = actors.iter().flat_map(|figure| figure.corners()).collect();
    let action: Bounds = points.iter().copied().collect();
    // A lone body needs some surroundings to show where it is.
    let least_radius = actors.iter().map(|figure| figure.bounds().radius()).fold(f64::INFINITY, f64::min);
    let surroundings = Bounds::around(action.centre(), DVec3::splat(2.5 * least_radius));
    points.extend(surroundings.corners());

    let radius = action.radius().max(surroundings.radius());
    let nearby = Bounds::around(action.centre(), action.size() / 2.0 + 0.5 * radius);
    let belongs = |bounds: Bounds| bounds.meets(&nearby) && bounds.radius() < radius;
    points.extend(scenery.into_iter().filter(|figure| belongs(figure.bounds())).flat_map(Figure::corners));
    points
}
