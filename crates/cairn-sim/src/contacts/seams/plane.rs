//! The contact that stands in for a buried one.

use crate::Dim;
use crate::math::{Linear, Rotation, Vector, tangents};
use crate::narrow_phase::{Detail, Hint, Manifold, MeasureBuffers, Probe, measure};
use crate::shape::Facet;
use crate::storage::{Collider, Kind, Placement, Solid};

/// What a shape would have with a piece that was all of the plane through `point`.
pub(super) fn against_plane<D: Dim>(
    [piece, shape]: [&Collider<D>; 2],
    (point, normal): (Linear<D>, Linear<D>),
    unit: f32,
    buffers: &mut MeasureBuffers<D>,
) -> Manifold<D> {
    let (ground, Solid { form, placement }) = (&piece.solid, &shape.solid);
    let size = 4.0 * (form.reach + form.radius + (placement.travel - ground.placement.travel).length());
    let (center, axes) = (shape.solid.offset_from(ground), tangents::<D, f32>(normal));
    let across = axes[D::TANGENTS - 1];
    let corners = if D::AXES == 2 {
        [-across, across, across]
    } else {
        [axes[0] * 2.0, across * 2.0 - axes[0], across * -2.0 - axes[0]]
    };
    let quad = |vector: Linear<D>| vector.lift().extend(0.0).to_array();
    let facet =
        Facet { corners: corners.map(|corner| quad(corner * size)), normal: quad(normal), wings: [[0.0; 4]; 3] };
    let offset = ground.placement.offset + center - normal * (center - point).dot(normal);
    let mut plane = *ground;
    plane.placement = Placement { offset, rotation: Rotation::by(Vector::zero()), ..ground.placement };
    plane.form.radius = 0.0;
    let details = [Detail::Facet(&facet), shape.detail()];
    let probe = Probe { solids: [&plane, &shape.solid], details, hint: &Hint::default() };
    measure([Kind::Mesh, shape.kind], probe, unit, buffers).manifold
}
