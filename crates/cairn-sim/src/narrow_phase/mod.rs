//! Where two convex shapes touch, for one pair per lane.
//!
//! First find the axis along which they are furthest apart, which is the contact's normal. Then clip the
//! two faces that look along it against each other, and keep the points that span the most.
//! All of it happens in the world's orientation, about the second shape's centre.

mod batch;
mod boxes;
mod clip;
mod convex;
mod facet;
mod gjk;
mod manifold;
mod polygons;
mod polytopes;
mod rounded;
mod smooth;

pub(crate) use batch::{Batch, MeasureBuffers, Outcomes, measure};
pub(crate) use convex::Detail;
pub(crate) use facet::edge_inward;
pub(crate) use manifold::{Manifold, Merger};

use crate::Dim;
use crate::lanes::{Lanes, MAX_WIDTH, Mask, gather, record};
use crate::math::{Linear, Vector};
use crate::storage::{Kind, Solid};
use crate::tuning::{FAR, MARGIN, SMOOTH_DRIFT_SHARE};
use clip::{Clipper, Face};
use convex::Convex;
use manifold::Candidates;

/// Crossing a plane by this little is not worth a closer look.
const GRAZE: f32 = 1e-4;

/// Two shapes to test, the first of no lower [`Kind`] than the second.
#[derive(Clone, Copy)]
pub(crate) struct Probe<'a, D: Dim> {
    pub solids: [&'a Solid<D>; 2],
    pub details: [Detail<'a>; 2],
    pub hint: &'a Hint<D>,
}

record! {
    /// What the last test of a pair found, for the next to start from.
    struct Hint {
        /// Zero if unknown.
        normal: Linear<D, L>,
        /// 1 if the shapes had a contact, else 0.
        in_contact: L,
    }
}

record! {
    struct Outcome {
        manifold: Manifold<D, L>,
        /// At most the distance between the shapes; negative if they overlap.
        separation: L,
        /// The most that they will move against each other in the next step.
        motion: L,
        /// How far they may move before the manifold is out of date.
        drift: L,
    }
}

/// A direction from the first core to the second.
#[derive(Clone, Copy)]
struct Axis<D: Dim, L: Lanes> {
    normal: Linear<D, L>,
    /// How far apart the cores are along it.
    separation: L,
    /// A point of each core where they are closest.
    witnesses: [Linear<D, L>; 2],
    /// The lanes in which the witnesses make a contact point.
    witnessed: L::Mask,
}

#[derive(Default)]
pub(crate) struct Buffers<D: Dim, L: Lanes> {
    /// Units per metre, which the caller sets.
    pub unit: f32,
    /// Each core's corners, and in 2D the normal of the edge that starts at each.
    corners: [Vec<Linear<D, L>>; 2],
    normals: [Vec<Linear<D, L>>; 2],
    faces: [Face<D, L>; 2],
    clipper: Clipper<D, L>,
    candidates: Candidates<D, L>,
}

/// Tests the shapes where they will be after the share `time` of the next step, and says when to test again.
///
/// A plane found while shapes are apart is wrong for where they meet, and may stop one that would have missed.
/// So while they are set to cross the plane well to the side, move them up to it and look again.
/// With `exact`, distant pairs are measured as carefully as near ones, a facet stands alone, and nothing moves.
#[inline(always)]
fn collide<D: Dim, L: Lanes>(
    kinds: [Kind; 2],
    probes: &[Probe<D>; MAX_WIDTH],
    time: L,
    exact: bool,
    buffers: &mut Buffers<D, L>,
) -> (Outcome<D, L>, L) {
    let (mut first, mut second) =
        (gather::<L, _>(|lane| probes[lane].solids[0]), gather::<L, _>(|lane| probes[lane].solids[1]));
    let (unit, margin) = (buffers.unit, L::splat(MARGIN * buffers.unit));
    let travel = second.placement.travel - first.placement.travel;
    let swing = first.placement.swing + second.placement.swing;
    let (motion, radii) = (travel.length() + swing, first.form.radius + second.form.radius);
    let later = time.positive().any();
    if later {
        first.turn_ahead(time);
        second.turn_ahead(time);
    }
    let mut a = Convex::new(kinds[0], &first, first.offset_from(&second) - travel * time, probes, 0);
    let b = Convex::new(kinds[1], &second, Vector::zero(), probes, 1);
    if a.kind == Kind::Box {
        a.crop(b.reach.times(2.0) + b.radius + motion + margin);
    }

    let mut axis = if a.kind <= Kind::Capsule {
        rounded::separate(&a, &b)
    } else if const { D::AXES == 2 } {
        polygons::separate([&a, &b], buffers)
    } else if b.kind == Kind::Box && a.kind == Kind::Box {
        boxes::separate(&a, &b, unit)
    } else {
        let far_enough = if exact { L::splat(FAR) } else { radii + (motion + margin).times(2.0) };
        polytopes::separate([&a, &b], &gather::<L, _>(|lane| probes[lane].hint), far_enough, buffers)
    };
    let separation = axis.separation - radii;

    let mut manifold = Manifold::<D, L> {
        normal: axis.normal,
        points: Vector::filled(Vector::zero()),
        gaps: Vector::filled(L::splat(FAR)),
        between: second.placement.center_of_mass.minus(&first.placement.center_of_mass),
        friction: (first.form.friction * second.form.friction).sqrt(),
    };
    let drift = first.form.drift.lesser(second.form.drift);
    let remaining = travel * (L::one() - time).greater(L::zero());
    let mut limit = reach_of_contact::<D, L>(axis.normal, remaining, swing + margin);
    let mut near = separation.below(limit);

    let mut next_time = time;
    if !exact && (near & separation.positive()).any() {
        let closing = -axis.normal.dot(travel);
        // A turning point leaves its tangent by half the square of the angle. Where that is too much,
        // it may be heading for the plane at any speed that the turn allows.
        let curving = first.placement.turn.length() * first.placement.swing
            + second.placement.turn.length() * second.placement.swing;
        let swinging = swing.zero_unless(curving.above(drift.times(4.0)));
        let (sideways, closing) = ((travel + axis.normal * closing).length() + swinging, closing + swinging);
        // More than one step, since the solver looks a substep past its end.
        let horizon = L::select(swinging.positive(), L::splat(1.25), L::splat(2.0)) - time;
        let crosses = near
            & separation.positive()
            & closing.positive()
            & (closing * horizon).above(separation + L::splat(GRAZE * unit));
        let wait = separation / closing;
        next_time = L::select(crosses & (sideways * wait).above(drift), time + wait, time);
    }

    if near.any() {
        let mut rules = clip::Rules::plain(unit);
        if a.kind == Kind::Mesh && !exact {
            let in_front;
            (rules, in_front) = facet::correct([&a, &b], &mut axis, motion + margin, buffers);
            (near, limit) = (near & in_front, reach_of_contact::<D, L>(axis.normal, remaining, swing + margin));
        }
        let candidates = &mut buffers.candidates;
        candidates.start(axis.normal, L::select(near, limit, L::splat(-FAR)), radii);
        if a.kind == Kind::Capsule && b.kind == Kind::Capsule {
            rounded::add_ends(&a, &b, candidates);
        } else if a.kind > Kind::Capsule && (b.kind != Kind::Ball || a.kind == Kind::Mesh) {
            for side in 0..2 {
                let (outward, face) = (if side == 0 { axis.normal } else { -axis.normal }, &mut buffers.faces[side]);
                if const { D::AXES == 2 } {
                    polygons::edge_toward(outward, &buffers.corners[side], &buffers.normals[side], face);
                } else {
                    polytopes::face_toward([&a, &b], side, outward, axis.witnesses[side], face);
                }
            }
            buffers.clipper.clip(&buffers.faces, &rules, candidates);
            if const { D::AXES == 3 } && a.kind.is_smooth() {
                smooth::add_ends([a, b], candidates);
            }
        }
        if axis.witnessed.any() {
            let [on_a, on_b] = axis.witnesses;
            let mut wanted = axis.witnessed;
            if const { D::AXES == 3 } && a.kind > Kind::Capsule && b.kind > Kind::Capsule {
                // A search that strayed from its best normal leaves witnesses that do not face each other.
                let facing = candidates.tangents.resolve(on_b - on_a).length_squared().below(drift * drift);
                wanted = wanted & (facing | candidates.lacking());
            }
            candidates.add_point(on_b, (on_b - on_a).dot(axis.normal), wanted);
        }
        manifold.normal = Vector::select(near, axis.normal, manifold.normal);
        candidates.reduce(drift, second.placement.offset - axis.normal * b.radius, &mut manifold);
        if later {
            let depth = L::select(time.positive(), drift, L::splat(FAR));
            manifold.rewind(travel * time, [first.placement.turn * time, second.placement.turn * time], depth);
        }
    }
    let separation = separation.zero_unless(!time.positive());
    let drift = if a.kind.is_smooth() || b.kind.is_smooth() { drift.times(SMOOTH_DRIFT_SHARE) } else { drift };
    (Outcome { manifold, separation, motion, drift }, next_time)
}

/// The widest gap that may close in the next step, and the margin.
#[inline(always)]
fn reach_of_contact<D: Dim, L: Lanes>(normal: Linear<D, L>, travel: Linear<D, L>, leeway: L) -> L {
    leeway - normal.dot(travel).lesser(L::zero())
}
