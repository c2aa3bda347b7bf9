//! Keeps a motion out of the surfaces that it has met.

use glam::DVec3;

/// The most surfaces that one part of a move slides along.
pub(super) const MOST_PLANES: usize = 6;

/// The normals that limit a motion.
#[derive(Default)]
pub(super) struct Planes {
    pub normals: [DVec3; MOST_PLANES],
    pub len: usize,
}

impl Planes {
    pub fn add(&mut self, normal: DVec3) {
        // That of a facet has only the length of an `f32` unit vector.
        self.normals[self.len] = normal.normalize_or_zero();
        self.len += 1;
    }

    /// The nearest vector to `wish` that goes into none of them: itself, on one plane, in a groove of two, or zero.
    pub fn clip(&self, wish: DVec3) -> DVec3 {
        let (normals, slack) = (&self.normals[..self.len], -1e-9 * wish.abs().max_element());
        let is_free = |way: &DVec3| normals.iter().all(|normal| normal.dot(*way) >= slack);
        if is_free(&wish) {
            return wish;
        }
        let on_planes = normals.iter().filter(|n| n.dot(wish) < 0.0).map(|&n| wish - n * n.dot(wish));
        let grooves = normals.iter().enumerate().flat_map(|(i, a)| normals[..i].iter().map(|&b| a.cross(b)));
        let in_grooves =
            grooves.filter(|groove| groove.length_squared() > 1e-16).map(|groove| wish.project_onto(groove));
        let longer = |best: DVec3, way: DVec3| if way.length_squared() > best.length_squared() { way } else { best };
        on_planes.chain(in_grooves).filter(is_free).fold(DVec3::ZERO, longer)
    }
}
