//! Measures two shapes against each other, without a world.

use crate::narrow_phase::{self, Hint, Probe};
use crate::query::Posed;
use crate::storage::{Collider, Key, Kind, Store};
use crate::tuning::FAR;
use crate::{Body, BodyDef, BodyId, Dim, Error, Shape};

/// How two convex shapes lie against each other, as a step would find it.
#[derive(Clone, Debug, PartialEq)]
pub struct Separation<D: Dim> {
    /// The unit direction from the first shape to the second in which they are furthest apart or overlap least.
    pub normal: D::Vector,
    /// The gap along the normal, negative if they overlap. For two boxes or polygons that face each other
    /// corner to corner it is less than their distance.
    pub gap: f32,
    /// The contact points, midway between the surfaces, each with its own gap. None past 2 cm.
    pub points: Vec<(D::Point, f32)>,
}

/// Measures two convex shapes, each on a body with the given position and rotation.
pub fn separation<D: Dim>(
    a: &Shape<D>,
    pose_a: (D::Point, D::Rotation),
    b: &Shape<D>,
    pose_b: (D::Point, D::Rotation),
) -> Result<Separation<D>, Error> {
    (D::entry().separation)([(a, pose_a), (b, pose_b)])
}

fn place<D: Dim>((shape, (position, rotation)): Posed<D>) -> Result<Collider<D>, Error> {
    let id = BodyId { serial: 1, key: Key(0) };
    let def = BodyDef { position, rotation, ..BodyDef::fixed() }.shape(shape.clone());
    let body = Body::new(&def, id, id.key, &[], 1.0)?;
    let (mut collider, pose) = (Collider::new(&def, 0, &body, &Store::default(), 1.0)?, body.state.pose);
    if collider.kind == Kind::Mesh {
        return Err(Error::invalid("shape", "must be convex"));
    }
    collider.solid.placement = collider.mount.at(&pose);
    Ok(collider)
}

pub(crate) fn measure<D: Dim>([a, b]: [Posed<D>; 2]) -> Result<Separation<D>, Error> {
    let (a, b) = (place(a)?, place(b)?);
    let (first, second, sign) = if a.leads(&b) { (&a, &b, 1.0) } else { (&b, &a, -1.0) };
    let (solids, details) = ([&first.solid, &second.solid], [first.detail(), second.detail()]);
    let probe = Probe { solids, details, hint: &Hint::default() };
    let outcome = narrow_phase::measure([first.kind, second.kind], probe, 1.0, &mut Default::default());
    let (manifold, origin) = (&outcome.manifold, second.solid.placement.center_of_mass);
    let points = (0..D::POINTS).take_while(|&i| manifold.gaps[i] < FAR).map(|i| {
        let middle = origin.moved(manifold.points[i] - manifold.normal * (0.5 * manifold.gaps[i]));
        (D::lower_point(middle.point()), manifold.gaps[i])
    });
    let normal = D::lower_vector((manifold.normal * sign).lift());
    Ok(Separation { normal, gap: outcome.separation, points: points.collect() })
}
