//! Keeps bodies from catching where separate pieces of the ground meet flush.
//!
//! A shape is tested against each piece alone, so it finds the sides and edges that are buried in a seam. A contact is
//! buried if a step along its normal leads into another piece, or across a face of one. The exposed face of its own
//! piece then takes its place, unless that falls away from the seam.

mod faces;
mod plane;

use super::update::Updater;
use crate::Dim;
use crate::lanes::Lanes;
use crate::math::{Linear, Vector};
use crate::narrow_phase::{Manifold, MeasureBuffers, Outcome};
use crate::storage::{Collider, Kind, Traits};
use crate::tuning::{FAR, MARGIN, SEAM_HEIGHT};
use faces::{Face, face_toward, face_under, has_faces, may_be_on_rim};
use plane::against_plane;

/// The sines of the angles within which a normal is a face's own, and two faces are level with each other.
const SQUARE: f32 = 2e-4;
const LEVEL: f32 = 2e-3;

#[derive(Default)]
pub(super) struct Buffers<D: Dim> {
    facets: Vec<u32>,
    narrow_phase: MeasureBuffers<D>,
}

fn is_square<D: Dim>(a: Linear<D>, b: Linear<D>) -> bool {
    (a - b).length_squared() < SQUARE * SQUARE
}

/// A manifold's points on its first shape, from that shape's centre.
fn points_on<D: Dim>(piece: &Collider<D>, manifold: &Manifold<D>) -> impl Iterator<Item = Linear<D>> {
    let origin = manifold.between - piece.solid.placement.offset;
    (0..D::POINTS)
        .take_while(|&i| manifold.gaps[i] < FAR)
        .map(move |i| origin + manifold.points[i] - manifold.normal * manifold.gaps[i])
}

impl<D: Dim> Updater<'_, D> {
    /// The outcome is for the pair at this place of the watch list. Says whether it changed.
    #[inline(always)]
    pub(super) fn smooth_seams(&self, place: u32, outcome: &mut Outcome<D>, buffers: &mut Buffers<D>) -> bool {
        if !self.watched[place as usize].traits.contains(Traits::GROUND) || outcome.manifold.is_empty() {
            return false;
        }
        let [a, b] = self.colliders_at(place);
        let piece_first = a.traits.contains(Traits::GROUND);
        let [piece, shape] = if piece_first { [a, b] } else { [b, a] };
        if self.ground_pairs.get(shape.body.index()) <= Some(&1) || !has_faces(piece) {
            return false;
        }
        let in_order = |manifold: Manifold<D>| if piece_first { manifold } else { manifold.reversed() };
        let height = (0.25 * shape.mount.inner_radius).within(0.1 * SEAM_HEIGHT * self.unit, SEAM_HEIGHT * self.unit);
        let (manifold, stride) = (in_order(outcome.manifold), 4.0 * height);
        let suspect = Suspect { updater: self, piece, shape, manifold, height, stride };
        let mended = suspect.mend(outcome, buffers).or_else(|| suspect.widen(buffers));
        mended.map(|mended| outcome.manifold = in_order(mended)).is_some()
    }
}

/// A contact that may be in a seam. Points are from the piece's centre.
struct Suspect<'a, D: Dim> {
    updater: &'a Updater<'a, D>,
    piece: &'a Collider<D>,
    shape: &'a Collider<D>,
    /// From the piece to the shape.
    manifold: Manifold<D>,
    /// Of the highest step that counts as flush.
    height: f32,
    /// How far from a point the ground is probed.
    stride: f32,
}

impl<D: Dim> Suspect<'_, D> {
    fn points(&self) -> impl Iterator<Item = Linear<D>> {
        points_on(self.piece, &self.manifold)
    }

    /// The other pieces of ground that the shape is near.
    fn neighbours(&self) -> impl Iterator<Item = &Collider<D>> {
        let (Updater { adjacency, pairs, colliders, step, .. }, own) = (self.updater, self.shape.key);
        // A shape on its way through a row of one-way pieces must not catch on the next.
        let one_way = self.piece.traits.contains(Traits::ONE_WAY);
        let pairs = adjacency.edges(self.shape.body).map(|pair| &pairs[pair as usize]);
        let solid =
            pairs.filter(move |pair| pair.is_grounded() && !pair.muted && (one_way || !pair.was_refused_before(*step)));
        let others =
            solid.filter_map(move |pair| Some(pair.colliders[1 - pair.colliders.iter().position(|&key| key == own)?]));
        others.map(|key| key.pick(colliders)).filter(|other| other.key != self.piece.key && has_faces(other))
    }

    /// The face of `other` that lies under a step from the point, if the point is no higher than that face.
    fn under(
        &self,
        other: &Collider<D>,
        (point, step): (Linear<D>, Linear<D>),
        facets: &mut Vec<u32>,
    ) -> Option<Face<D>> {
        let ahead = point + step + self.piece.solid.offset_from(&other.solid);
        face_under(other, ahead, step.length() + self.stride, 0.025 * self.height, facets)
            .filter(|face| face.clearance - step.dot(face.normal) <= self.height)
    }

    fn is_buried(&self, point: Linear<D>, facets: &mut Vec<u32>) -> bool {
        let normal = self.manifold.normal;
        let mut faces = self.neighbours().filter_map(|other| self.under(other, (point, normal * self.stride), facets));
        faces.any(|face| !is_square::<D>(normal, face.normal))
    }

    /// What takes the manifold's place, if it is buried.
    #[inline(never)]
    fn mend(&self, outcome: &mut Outcome<D>, buffers: &mut Buffers<D>) -> Option<Manifold<D>> {
        let Self { piece, shape, manifold, stride, .. } = self;
        let (first, ahead) = (self.points().next()?, manifold.normal * *stride);
        // A fast shape may be set to meet the piece after it has passed the surface: below a thin neighbour, or on
        // the piece's own face with another normal.
        let foreseen = outcome.motion > *stride && manifold.gaps[0] > 0.0;
        let askew = |face: Face<D>| face.normal.dot(manifold.normal) < 0.99;
        let buried = self
            .points()
            .any(|point| may_be_on_rim(piece, point, *stride) && self.is_buried(point, &mut buffers.facets))
            || (foreseen && self.under(piece, (first, ahead), &mut buffers.facets).is_some_and(askew));

        // The sides between the other pieces are buried too. Their surface is what can be seen from inside the shape,
        // so the probes step toward its centre along each of its axes, or else straight ahead, or else all the way.
        let (placement, most) = (&shape.solid.placement, Vector::filled(*stride));
        let inward = self.points().enumerate().map(|(i, point)| {
            let frame = placement.rotation.basis();
            (
                point,
                ahead + frame.combine(frame.resolve(placement.offset - manifold.points[i]).greater(-most).lesser(most)),
            )
        });
        let near = inward.chain(self.points().map(|point| (point, ahead))).take_while(|_| buried);
        for probe @ (point, step) in
            near.chain(foreseen.then(|| (first, shape.solid.offset_from(&piece.solid) - first)))
        {
            let is_near = |face: Face<D>| face.clearance <= 0.2 * self.height;
            if self.neighbours().any(|other| self.under(other, probe, &mut buffers.facets).is_some_and(is_near)) {
                continue;
            }
            for other in self.neighbours() {
                let Some(Face { normal: up, clearance }) = self.under(other, probe, &mut buffers.facets) else {
                    continue;
                };
                let depth = step.dot(up) - clearance;
                if (buried || depth > self.height)
                    && let Some(mended) = self.replace(point, (up, depth), outcome, buffers)
                {
                    return Some(mended);
                }
            }
        }
        None
    }

    /// What takes the manifold's place if one of its points is at `depth` below a surface that faces `up`.
    fn replace(
        &self,
        point: Linear<D>,
        (up, depth): (Linear<D>, f32),
        outcome: &mut Outcome<D>,
        buffers: &mut Buffers<D>,
    ) -> Option<Manifold<D>> {
        let (normal, unit, lean) = (self.manifold.normal, self.updater.unit, self.manifold.normal.dot(up));
        // The contact is a real one if it has a lower point with no surface over it.
        let depths = self.points().map(|other| (other, depth - (other - point).dot(up)));
        let mut lower = depths.filter(|&(_, depth)| depth > self.height).map(|(other, depth)| other + up * depth);
        let is_behind = (self.shape.solid.offset_from(&self.piece.solid) - point).dot(up) < depth;
        if lean < -0.9
            || is_behind
            || is_square::<D>(normal, up)
            || lower.any(|point| !self.is_buried(point, &mut buffers.facets))
        {
            return None;
        }
        let (face, crest) = face_toward(self.piece, up, (point, self.height + depth.greater(0.0)), &mut buffers.facets);
        let (toward, stands_out) = ((normal - up * lean).direction_or(Vector::zero()), crest - depth > self.height);
        let plane = |face: Face<D>| (point - face.normal * face.clearance, face.normal);
        let mut whole = |face| against_plane([self.piece, self.shape], plane(face), unit, &mut buffers.narrow_phase);
        // A shape that is deep in the piece must be pushed out of it, one way or another.
        let deep = outcome.separation < -MARGIN * unit;
        match face.filter(|face| !is_square::<D>(normal, face.normal)).map(|face| (face, face.normal.dot(toward))) {
            Some((face, rise)) if rise.abs() <= LEVEL && deep => Some(whole(face)),
            Some((face, rise)) if rise.abs() <= LEVEL => Some(self.within_reach(plane(face), outcome, buffers)),
            _ if deep => None,
            Some((face, rise)) if rise > 0.0 && stands_out => Some(whole(face)),
            None if stands_out || (face.is_some() && lean > 0.9) => None,
            _ => Some(self.emptied()),
        }
    }

    /// For a face that lies across a seam between like pieces: its contact with all of them. If each piece held only
    /// its own part, the one that is solved first would turn a hard landing into a spin.
    fn widen(&self, buffers: &mut Buffers<D>) -> Option<Manifold<D>> {
        let (Self { piece, shape, .. }, up) = (self, self.manifold.normal);
        let lies = shape.kind != Kind::Ball && shape.solid.placement.swing < self.stride;
        let mut rim = self.points().filter(|&point| lies && may_be_on_rim(piece, point, self.stride));
        let seam = rim.find(|&point| self.is_on(self.like_neighbours(), (point, up), &mut buffers.facets))?;
        let whole = against_plane([piece, shape], (seam, up), self.updater.unit, &mut buffers.narrow_phase);
        self.is_carried(&whole, &mut buffers.facets).then_some(whole)
    }

    /// Those that act on the shape just as the piece does.
    fn like_neighbours(&self) -> impl Iterator<Item = &Collider<D>> {
        let material = |c: &Collider<D>| (c.solid.form.friction, c.restitution, c.traits, c.shape.rolling_resistance);
        let piece = self.piece;
        self.neighbours().filter(move |other| {
            (other.body == piece.body || (other.body.is_static() && piece.body.is_static()))
                && material(other) == material(piece)
                && !piece.traits.intersects(Traits::CONVEYOR | Traits::PRE_SOLVE)
        })
    }

    /// Whether the point lies on a face of one of the pieces that looks `up`.
    fn is_on<'a>(
        &self,
        pieces: impl Iterator<Item = &'a Collider<D>>,
        (point, up): (Linear<D>, Linear<D>),
        facets: &mut Vec<u32>,
    ) -> bool {
        let mut faces = pieces.filter_map(|piece| self.under(piece, (point, up * self.stride), facets));
        faces.any(|face| is_square::<D>(up, face.normal) && (face.clearance - self.stride).abs() <= 0.1 * self.height)
    }

    fn is_carried(&self, whole: &Manifold<D>, facets: &mut Vec<u32>) -> bool {
        let pieces = || std::iter::once(self.piece).chain(self.like_neighbours());
        !whole.is_empty()
            && points_on(self.piece, whole).all(|point| self.is_on(pieces(), (point, whole.normal), facets))
    }

    fn emptied(&self) -> Manifold<D> {
        Manifold { gaps: Vector::filled(FAR), ..self.manifold }
    }

    /// The points of the contact with a level plane that can come to the seam in this step. The plane must not carry
    /// what hangs over the far side of the neighbour.
    fn within_reach(
        &self,
        plane @ (_, up): (Linear<D>, Linear<D>),
        outcome: &mut Outcome<D>,
        buffers: &mut Buffers<D>,
    ) -> Manifold<D> {
        let from_seam = |place: Linear<D>| {
            let level = self.points().map(|point| (point - place) - up * up.dot(point - place));
            level.map(Vector::length).fold(FAR, f32::lesser)
        };
        let (shape, reach) = (&self.shape.solid, outcome.motion + self.height);
        let least = from_seam(shape.offset_from(&self.piece.solid)) - shape.form.reach;
        if least >= reach {
            outcome.drift = outcome.drift.lesser(least);
            return self.emptied();
        }
        let whole = against_plane([self.piece, self.shape], plane, self.updater.unit, &mut buffers.narrow_phase);
        let (mut kept, mut count) = (Manifold { gaps: Vector::filled(FAR), ..whole }, 0);
        for (i, distance) in points_on(self.piece, &whole).map(from_seam).enumerate() {
            if distance < reach {
                (kept.points[count], kept.gaps[count], count) = (whole.points[i], whole.gaps[i], count + 1);
            } else {
                outcome.drift = outcome.drift.lesser(distance);
            }
        }
        if count > 0 && self.is_carried(&whole, &mut buffers.facets) { whole } else { kept }
    }
}
