//! The parts of a collider that are read in lanes.

use crate::Dim;
use crate::body::Pose;
use crate::lanes::{Lanes, record};
use crate::math::{Angular, Bounds, Linear, Position, Rotation, Vector};

record! {
    /// Where a shape is, and where it is going.
    struct Placement {
        center_of_mass: Position<D, L>,
        /// From there to the shape's centre.
        offset: Linear<D, L>,
        rotation: Rotation<D, L>,
        /// How far the centre of mass would move in the next step.
        travel: Linear<D, L>,
        /// The rotation vector of that step.
        turn: Angular<D, L>,
        /// How far rotation would move any point of the core in that step.
        swing: L,
    }
}

record! {
    /// A convex shape is a core (a point, segment or polytope) with a radius around it.
    struct Form {
        /// Of a box around the core.
        half_extents: Linear<D, L>,
        radius: L,
        /// From the centre to the furthest point of the core.
        reach: L,
        /// How far the shape may move before its contacts are recomputed.
        drift: L,
        friction: L,
    }
}

record! {
    /// All that the narrow phase reads of a shape, but for a hull's or mesh's corners.
    struct Solid {
        form: Form<D, L>,
        placement: Placement<D, L>,
    }
}

impl<D: Dim, L: Lanes> Solid<D, L> {
    /// As it will be turned after the share `time` of the next step.
    #[inline(always)]
    pub fn turn_ahead(&mut self, time: L) {
        let (placement, turn) = (self.placement, Rotation::<D, L>::by(self.placement.turn * time));
        (self.placement.rotation, self.placement.offset) =
            (turn.after(&placement.rotation), turn.apply(placement.offset));
    }

    /// From the centre of `other` to this shape's.
    #[inline(always)]
    pub fn offset_from(&self, other: &Self) -> Linear<D, L> {
        let (this, other) = (&self.placement, &other.placement);
        this.center_of_mass.minus(&other.center_of_mass) + (this.offset - other.offset)
    }
}

record! {
    /// How a shape sits on its body.
    struct Mount {
        /// From the centre of mass to the shape's centre.
        offset: Linear<D, L>,
        rotation: Rotation<D, L>,
        /// The middle of the box around the core, in the shape's frame. Zero but for a mesh.
        box_center: Linear<D, L>,
        /// From the centre of mass to the furthest point of the core.
        swing_radius: L,
        /// Of the largest ball about the shape's centre that lies inside it.
        inner_radius: L,
    }
}

impl<D: Dim, L: Lanes> Mount<D, L> {
    /// On a body that stands still in this pose.
    #[inline(always)]
    pub fn at(&self, pose: &Pose<D, L>) -> Placement<D, L> {
        let (offset, rotation) = (pose.rotation.apply(self.offset), pose.rotation.after(&self.rotation));
        Placement {
            center_of_mass: pose.position,
            offset,
            rotation,
            travel: Vector::zero(),
            turn: Vector::zero(),
            swing: L::zero(),
        }
    }
}

record! {
    /// What a shape's pairs spend of their budget in the next step.
    struct Motion {
        travel: Linear<D, L>,
        /// The swing, plus what the last step moved the shape beyond what was spent for it.
        wander: L,
        padding: Vector<L, D::Spare>,
    }
}

record! {
    /// What every pair reads of a shape in every step, kept apart so that it stays in cache.
    struct Track {
        motion: Motion<D, L>,
        /// The shape's box in the broad phase.
        bounds: Bounds<D, L>,
    }
}
