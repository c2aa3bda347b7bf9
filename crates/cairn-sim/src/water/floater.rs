//! What water needs to know of a body, worked out when the body is built.

use super::solids::{solids_of, volume_of};
use crate::lanes::{Lanes, record};
use crate::math::{Linear, Vector};
use crate::query::geometry::Convex;
use crate::storage::{Collider, Store};
use crate::{BodyType, Dim};

record! {
    /// All zero if water does not act on the body.
    struct Floater {
        buoyancy: L,
        inverse_volume: L,
        /// About how deep it floats, lying flat.
        draft: L,
        /// The deceleration per facing area and speed squared.
        drag: L,
        /// The torque per spin, fully submerged.
        angular_drag: L,
        /// Fills the last quad in 3D.
        padding: Linear<D, L>,
    }
}

impl<D: Dim> Floater<D> {
    pub fn of(store: &Store<D>, index: usize) -> Self {
        let body = &store.bodies[index];
        let floats = body.buoyancy() > 0.0 && body.body_type() == BodyType::Dynamic;
        if !floats || solids_of(store, index).next().is_none() {
            return Self::default();
        }
        let (inverse_volume, sizes) = (volume_of(store, index).inverse_or_zero(), sizes_of(store, index));
        let width = sizes.sum() / D::AXES as f32;
        Self {
            buoyancy: body.buoyancy(),
            inverse_volume,
            draft: sizes.least().greater(0.0) / body.buoyancy().greater(1.0),
            drag: 0.5 * body.buoyancy() * body.water_drag() * inverse_volume,
            angular_drag: (body.water_angular_drag() * body.mass() * width * width).lesser(1e30),
            padding: Vector::zero(),
        }
    }
}

/// Along the body's own axes.
fn sizes_of<D: Dim>(store: &Store<D>, body: usize) -> Linear<D> {
    let extent = |direction: Linear<D>| {
        let reach = |collider: &Collider<D>| {
            let local = collider.mount.rotation.basis().resolve(direction).lift().as_dvec3();
            let convex = Convex::of(&collider.shape.geometry)?;
            Some(collider.mount.offset.dot(direction) + (convex.support(local).dot(local) + convex.radius) as f32)
        };
        solids_of(store, body).filter_map(reach).fold(f32::MIN, f32::greater)
    };
    let mut sizes = Linear::<D>::zero();
    (0..D::AXES).for_each(|axis| sizes[axis] = extent(Vector::unit(axis)) + extent(-Vector::unit(axis)));
    sizes
}
