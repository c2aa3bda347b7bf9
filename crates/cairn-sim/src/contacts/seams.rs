//! Keeps bodies from catching where separate pieces of the ground meet flush.
//!
//! A shape is tested against each piece alone, so it finds the sides and edges that are buried in a seam. A contact is
//! buried if a step along its normal leads into another piece, or across a face of one. The exposed face of its own
//! piece then takes its place, unless that falls away from the seam.

use super::update::Updater;
use crate::Dim;
use crate::lanes::{Lanes, Quad};
use crate::math::{Bounds, Linear, Rotation, Vector, tangents};
use crate::narrow_phase::{self, Detail, Hint, Manifold, Outcome, Outcomes, Probe, edge_inward, measure};
use crate::shape::Facet;
use crate::storage::{Collider, Kind, Placement, Solid, Traits};
use crate::tuning::{FAR, MARGIN, SEAM_HEIGHT};

/// The sines of the angles within which a normal is a face's own, and two faces are level with each other.
const SQUARE: f32 = 2e-4;
const LEVEL: f32 = 2e-3;

#[derive(Default)]
pub(super) struct Buffers<D: Dim> {
    facets: Vec<u32>,
    narrow_phase: (narrow_phase::Buffers<D, f32>, Outcomes<D>),
}

/// A face of a piece, and how far a given point is above it.
#[derive(Clone, Copy)]
struct Face<D: Dim> {
    normal: Linear<D>,
    clearance: f32,
}

fn is_square<D: Dim>(a: Linear<D>, b: Linear<D>) -> bool {
    (a - b).length_squared() < SQUARE * SQUARE
}

fn has_faces<D: Dim>(piece: &Collider<D>) -> bool {
    matches!(piece.kind, Kind::Hull | Kind::Box | Kind::Mesh)
}

/// Visits the faces of a convex piece, or the facets within `range` of the point, in the piece's frame.
fn for_each_face<D: Dim>(
    piece: &Collider<D>,
    (point, range): (Linear<D>, f32),
    facets: &mut Vec<u32>,
    mut visit: impl FnMut(Face<D>, Option<&Facet>),
) {
    let form = &piece.solid.form;
    let face = |normal: Linear<D>, height: f32| Face { normal, clearance: point.dot(normal) - height - form.radius };
    match (piece.kind, piece.detail()) {
        (Kind::Mesh, _) => {
            piece.mesh().find::<f32, _>(&Bounds::around(point, Vector::filled(range)), facets, |facet| facet);
            facets.sort_unstable();
            for facet in facets.drain(..).map(|facet| piece.mesh().facet(facet)) {
                let normal = Vector::leading(facet.normal);
                visit(face(normal, normal.dot(Vector::leading(facet.corners[0]))), Some(facet));
            }
        }
        (_, Detail::Hull(hull)) if D::AXES == 2 => {
            for &[x, y, out_x, out_y] in &hull.corners {
                visit(face(Vector::leading([out_x, out_y]), x * out_x + y * out_y), None);
            }
        }
        (_, Detail::Hull(hull)) => {
            hull.planes.iter().for_each(|&plane| visit(face(Vector::leading(plane), plane[3]), None))
        }
        _ => {
            for (axis, side) in (0..D::AXES).flat_map(|axis| [(axis, -1.0), (axis, 1.0)]) {
                visit(face(Vector::unit(axis) * side, form.half_extents[axis]), None);
            }
        }
    }
}

/// The face that the point is over or, inside the piece, is nearest to. The point is from the piece's centre.
fn face_under<D: Dim>(
    piece: &Collider<D>,
    point: Linear<D>,
    range: f32,
    height: f32,
    facets: &mut Vec<u32>,
) -> Option<Face<D>> {
    let (Solid { form, placement }, slack) = (&piece.solid, 0.025 * height);
    let frame = placement.rotation.basis();
    let (point, mut best) = (frame.resolve(point), None::<Face<D>>);
    let is_over = |facet: &Facet| {
        let corners = facet.corners.map(Vector::leading);
        (0..D::AXES).all(|edge| {
            let inward = edge_inward::<D, f32>(&corners, edge, Vector::leading(facet.normal));
            (point - corners[edge]).dot(inward) >= -slack * inward.length()
        })
    };
    let in_box = |point: Linear<D>, by: f32| point.abs().at_most(form.half_extents + Vector::filled(form.radius + by));
    if piece.kind != Kind::Mesh && !in_box(point, range) {
        return None;
    }
    for_each_face(piece, (point, range), facets, |face, facet| {
        if best.is_none_or(|best| face.clearance > best.clearance)
            && facet.is_none_or(|facet| face.clearance.abs() <= range && is_over(facet))
        {
            best = Some(face);
        }
    });
    let face = best?;
    if piece.kind != Kind::Mesh {
        // The box bounds a segment, whose faces do not.
        let foot = point - face.normal * face.clearance;
        let mut inside = in_box(foot, slack);
        for_each_face(piece, (foot, 0.0), facets, |face, _| inside &= face.clearance <= slack);
        inside.then_some(())?;
    }
    Some(Face { normal: frame.combine(face.normal), ..face })
}

/// The face that looks most along `up` among those within `range` of the point, and how far the piece rises above it.
fn face_toward<D: Dim>(
    piece: &Collider<D>,
    up: Linear<D>,
    (point, range): (Linear<D>, f32),
    facets: &mut Vec<u32>,
) -> (Option<Face<D>>, f32) {
    let (form, frame) = (&piece.solid.form, piece.solid.placement.rotation.basis());
    let (up, point) = (frame.resolve(up), frame.resolve(point));
    let highest =
        |corners: &[Quad]| corners.iter().map(|&corner| up.dot(Vector::leading(corner))).fold(-FAR, f32::greater);
    let mut crest = match (piece.kind, piece.detail()) {
        (Kind::Mesh, _) => -FAR,
        (_, Detail::Hull(hull)) => highest(&hull.corners),
        _ => up.abs().dot(form.half_extents),
    };
    // A face that is steeper than this is a wall.
    let (mut best, mut alignment) = (None, 0.1);
    for_each_face(piece, (point, range), facets, |face, facet| {
        if face.clearance.abs() <= range {
            crest = facet.map_or(crest, |facet| highest(&facet.corners).greater(crest));
            if face.normal.dot(up) > alignment {
                (best, alignment) = (Some(face), face.normal.dot(up));
            }
        }
    });
    (best.map(|face| Face { normal: frame.combine(face.normal), ..face }), crest + form.radius - point.dot(up))
}

/// A step from a point of the shape, given from its centre of mass, toward its centre along each of its axes.
fn step_inward<D: Dim>(placement: &Placement<D>, point: Linear<D>, length: f32) -> Linear<D> {
    let (frame, most) = (placement.rotation.basis(), Vector::filled(length));
    frame.combine(frame.resolve(placement.offset - point).greater(-most).lesser(most))
}

/// A manifold's points on its first shape, from that shape's centre.
fn points_on<D: Dim>(piece: &Collider<D>, manifold: &Manifold<D>) -> impl Iterator<Item = Linear<D>> {
    let origin = manifold.between - piece.solid.placement.offset;
    (0..D::POINTS)
        .take_while(|&i| manifold.gaps[i] < FAR)
        .map(move |i| origin + manifold.points[i] - manifold.normal * manifold.gaps[i])
}

/// What a shape would have with a piece that was all of the plane through `point`.
fn against_plane<D: Dim>(
    [piece, shape]: [&Collider<D>; 2],
    (point, normal): (Linear<D>, Linear<D>),
    unit: f32,
    buffers: &mut Buffers<D>,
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
    measure([Kind::Mesh, shape.kind], probe, unit, &mut buffers.narrow_phase).manifold
}

impl<D: Dim> Updater<'_, D> {
    /// The outcome is for the pair at this place of the watch list. Says whether it changed.
    #[inline(always)]
    pub(super) fn smooth_seams(&self, place: u32, outcome: &mut Outcome<D>, buffers: &mut Buffers<D>) -> bool {
        if self.watched[place as usize].traits.contains(Traits::GROUND) && !outcome.manifold.is_empty() {
            let [a, b] = self.colliders_at(place);
            let [piece, shape] = if a.traits.contains(Traits::GROUND) { [a, b] } else { [b, a] };
            if self.ground_pairs.get(shape.body.index()) > Some(&1) && has_faces(piece) {
                let in_order = |manifold: Manifold<D>| if piece.key == a.key { manifold } else { manifold.reversed() };
                if let Some(mended) = self.mend([piece, shape], &in_order(outcome.manifold), outcome, buffers) {
                    outcome.manifold = in_order(mended);
                    return true;
                }
            }
        }
        false
    }

    /// The other pieces of ground that the shape's body is near.
    fn neighbours(&self, [piece, shape]: [&Collider<D>; 2]) -> impl Iterator<Item = &Collider<D>> {
        let pairs = self.adjacency.edges(shape.body).map(|pair| &self.pairs[pair as usize]);
        pairs.filter(|pair| pair.is_grounded() && !pair.muted && !pair.was_refused_before(self.step)).filter_map(
            |pair| {
                let [own, other] = if pair.colliders[0] == shape.key {
                    pair.colliders
                } else {
                    [pair.colliders[1], pair.colliders[0]]
                };
                Some(other.pick(&self.colliders))
                    .filter(|other| own == shape.key && other.key != piece.key && has_faces(other))
            },
        )
    }

    /// What takes the place of a manifold from the piece to the shape, if it is buried.
    #[inline(never)]
    fn mend(
        &self,
        pair @ [piece, shape]: [&Collider<D>; 2],
        manifold: &Manifold<D>,
        outcome: &mut Outcome<D>,
        buffers: &mut Buffers<D>,
    ) -> Option<Manifold<D>> {
        let height = (0.25 * shape.mount.inner_radius).within(0.1 * SEAM_HEIGHT * self.unit, SEAM_HEIGHT * self.unit);
        let (normal, stride) = (manifold.normal, 4.0 * height);
        // The face of another piece that lies under a step from the point, if the point is no higher.
        let under = |other: &Collider<D>, point: Linear<D>, step: Linear<D>, facets: &mut Vec<u32>| {
            let ahead = point + step + piece.solid.offset_from(&other.solid);
            face_under(other, ahead, step.length() + stride, height, facets)
                .filter(|face| face.clearance - step.dot(face.normal) <= height)
        };
        let is_buried = |point: Linear<D>, facets: &mut Vec<u32>| {
            let mut faces = self.neighbours(pair).filter_map(|other| under(other, point, normal * stride, facets));
            faces.any(|face| !is_square::<D>(normal, face.normal))
        };
        // A fast shape may be set to meet the piece after it has passed the surface: below a thin neighbour, or on
        // the piece's own face with another normal.
        let (first, foreseen) = (points_on(piece, manifold).next()?, outcome.motion > stride && manifold.gaps[0] > 0.0);
        let buried = points_on(piece, manifold).any(|point| is_buried(point, &mut buffers.facets))
            || (foreseen
                && under(piece, first, normal * stride, &mut buffers.facets)
                    .is_some_and(|face| face.normal.dot(normal) < 0.99));
        (buried || foreseen).then_some(())?;
        // A shape that is deep in the piece must be pushed out of it, one way or another.
        let deep = outcome.separation < -MARGIN * self.unit;
        // The sides between the other pieces are buried too. Only their surface can be seen from inside the shape.
        let inward =
            |(i, point)| (point, normal * stride + step_inward(&shape.solid.placement, manifold.points[i], stride));
        let steps = points_on(piece, manifold).enumerate().map(inward);
        let straight = points_on(piece, manifold).map(|point| (point, normal * stride));
        let to_center = foreseen.then(|| (first, shape.solid.offset_from(&piece.solid) - first));
        for (point, step) in steps.chain(straight).filter(|_| buried).chain(to_center) {
            let mut faces = self.neighbours(pair).filter_map(|other| under(other, point, step, &mut buffers.facets));
            if faces.any(|face| face.clearance <= 0.2 * height) {
                continue;
            }
            drop(faces);
            for other in self.neighbours(pair) {
                let Some(Face { normal: up, clearance }) = under(other, point, step, &mut buffers.facets) else {
                    continue;
                };
                let (depth, lean) = (step.dot(up) - clearance, normal.dot(up));
                // The contact is a real one if it has a lower point with no surface over it.
                let depths = points_on(piece, manifold).map(|other| (other, depth - (other - point).dot(up)));
                let mut lower = depths.filter(|&(_, depth)| depth > height).map(|(other, depth)| other + up * depth);
                if lean < -0.9
                    || !(buried || depth > height)
                    || is_square::<D>(normal, up)
                    || lower.any(|point| !is_buried(point, &mut buffers.facets))
                {
                    continue;
                }
                let (face, crest) = face_toward(piece, up, (point, height + depth.greater(0.0)), &mut buffers.facets);
                let (toward, stands_out) = ((normal - up * lean).direction_or(Vector::zero()), crest - depth > height);
                let plane = |face: Face<D>| (point - face.normal * face.clearance, face.normal);
                match face
                    .filter(|face| !is_square::<D>(normal, face.normal))
                    .map(|face| (face, face.normal.dot(toward)))
                {
                    Some((face, rise)) if rise.abs() <= LEVEL => {
                        let whole = against_plane(pair, plane(face), self.unit, buffers);
                        return Some(if deep { whole } else { within_reach(piece, &whole, manifold, outcome, height) });
                    }
                    _ if deep => {}
                    Some((face, rise)) if rise > 0.0 && stands_out => {
                        return Some(against_plane(pair, plane(face), self.unit, buffers));
                    }
                    None if stands_out || face.is_some_and(|_| lean > 0.9) => {}
                    _ => return Some(Manifold { gaps: Vector::filled(FAR), ..*manifold }),
                }
            }
        }
        None
    }
}

/// The points of `whole` that can come to the seam in this step. The plane of a piece must not carry what hangs over
/// the far side of its neighbour.
fn within_reach<D: Dim>(
    piece: &Collider<D>,
    whole: &Manifold<D>,
    seam: &Manifold<D>,
    outcome: &mut Outcome<D>,
    leeway: f32,
) -> Manifold<D> {
    let (mut kept, mut count) = (Manifold { gaps: Vector::filled(FAR), ..*whole }, 0);
    for (i, foot) in points_on(piece, whole).enumerate() {
        let distance = points_on(piece, seam).map(|point| (point - foot).length()).fold(FAR, f32::lesser);
        if distance < outcome.motion + leeway {
            (kept.points[count], kept.gaps[count], count) = (whole.points[i], whole.gaps[i], count + 1);
        } else {
            outcome.drift = outcome.drift.lesser(distance);
        }
    }
    kept
}
