//! Fills in what a definition leaves to the poses of its bodies. `glam`'s `f64` types are plain scalar code, so
//! every platform gets the same bits.

use super::{JointDef, JointKind, Motor};
use crate::{Dim, Error};
use glam::{DQuat, DVec3};

/// The shortest turn from one unit vector, X or Z, to a direction.
fn turn_between(from: DVec3, to: DVec3) -> DQuat {
    let to = to.normalize();
    match 1.0 + from.dot(to) {
        w if w < 1e-12 => DQuat::from_xyzw(from.z, 0.0, from.x, 0.0),
        w => DQuat::from_vec4(from.cross(to).extend(w)).normalize(),
    }
}

impl<D: Dim, B: PartialEq> JointDef<D, B> {
    /// The definition with its anchors, frames, length and targets filled in, for bodies at rest at these positions
    /// and rotations. [`World::add_joint`](crate::World::add_joint) does this with their present ones.
    pub fn at_rest(mut self, poses: [(D::Point, D::Rotation); 2]) -> Result<Self, Error> {
        self.check()?;
        let origins = poses.map(|pose| D::lift_point(pose.0));
        let rotations = poses.map(|pose| D::lift_rotation(pose.1).as_dquat().normalize());
        let to_world = |side: usize, local| origins[side] + rotations[side] * D::lift_vector(local).as_dvec3();
        let to_local = |side: usize, point: DVec3| {
            D::lower_vector((rotations[side].conjugate() * (point - origins[side])).as_vec3())
        };

        let given = [self.anchor_a, self.anchor_b];
        let placed = given[0].map(|anchor| to_world(0, anchor)).or(given[1].map(|anchor| to_world(1, anchor)));
        let shared = self.pivot.take().map(D::lift_point).or(match self.kind {
            kind if kind.is_angular() => placed.or(Some(origins[0])),
            JointKind::Fixed | JointKind::Prismatic | JointKind::Wheel | JointKind::SixDof => {
                placed.or(Some(origins[1]))
            }
            _ => self.target.map(D::lift_point),
        });
        let anchors = [0, 1].map(|side| given[side].or(shared.map(|point| to_local(side, point))).unwrap_or_default());
        [self.anchor_a, self.anchor_b] = anchors.map(Some);
        let points = [0, 1].map(|side| to_world(side, anchors[side]));

        let frames = self.fill_frames(rotations);
        match self.kind {
            JointKind::Distance => _ = self.length.get_or_insert(points[0].distance(points[1]) as f32),
            JointKind::Mouse => _ = self.target.get_or_insert(D::lower_point(points[1])),
            JointKind::Pulley => {
                let grounds = self.ground_anchors.unwrap_or_default().map(D::lift_point);
                let length = points[0].distance(grounds[0]) + f64::from(self.ratio) * points[1].distance(grounds[1]);
                self.length.get_or_insert(length as f32);
            }
            JointKind::Motor => {
                let offset = D::lower_vector((frames[0].conjugate() * (points[1] - points[0])).as_vec3());
                let rotation = D::lower_rotation((frames[0].conjugate() * frames[1]).as_quat());
                self.linear_motor.get_or_insert(Motor::position(offset));
                self.angular_motor.get_or_insert(Motor::position(rotation));
            }
            _ => {}
        }
        self.check()?;
        Ok(self)
    }

    /// Returns the frames in the world.
    fn fill_frames(&mut self, [a, b]: [DQuat; 2]) -> [DQuat; 2] {
        let (kind, lower) = (self.kind, |frame: DQuat| D::lower_rotation(frame.as_quat()));
        let lift = |frame| D::lift_rotation(frame).as_dquat().normalize();
        let widen = |axis| D::lift_vector(axis).as_dvec3();
        let own = if kind.slides() { DVec3::X } else { DVec3::Z };
        let axis = self.axis.take().map_or(if kind == JointKind::Wheel { DVec3::Y } else { own }, widen);
        let frame_a = a * lift(*self.frame_a.get_or_insert(lower(turn_between(own, axis))));
        let meeting = (b.conjugate() * frame_a).normalize();
        let frame_b = match (kind, self.axis_b.take().map(widen)) {
            (JointKind::RackAndPinion, axis) => turn_between(DVec3::X, axis.unwrap_or(DVec3::X)),
            (JointKind::Motor, _) => DQuat::IDENTITY,
            (_, Some(axis)) => meeting * turn_between(own, meeting.conjugate() * axis),
            (_, None) => meeting,
        };
        [frame_a, b * lift(*self.frame_b.get_or_insert(lower(frame_b)))]
    }
}
