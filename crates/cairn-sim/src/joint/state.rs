//! What a game can read of a joint.

use super::gauge::{Mounts, Progress, Reading};
use super::rig::{Rig, rotation};
use super::{Joint, JointId, JointKind};
use crate::body::Pose;
use crate::math::{Rotation, spin_vector};
use crate::{Body, BodyId, Dim};
use glam::Vec3;

/// A joint's pose, motion and load, from [`World::joint_state`](crate::World::joint_state). Angles are in radians.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct JointState<D: Dim> {
    /// What `limits` apply to: the angle of a hinge or socket, the travel of a slider or wheel, the length of a
    /// distance joint or pulley, or the distance along a path. For a gear or rack, how far its teeth have slipped.
    pub position: f32,
    /// How fast `position` changes.
    pub speed: f32,
    /// The second frame's counter-clockwise turn about the first's Z axis. It counts whole turns for a hinge, a wheel
    /// and a limited twist, except that a 2D hinge without limits, motor or friction stays within ±π.
    pub angle: f32,
    /// How fast `angle` changes.
    pub angular_speed: f32,
    /// The turn that takes the first frame's Z axis to the second's, as a rotation vector along its X and Y. 0 in 2D.
    pub swing: [f32; 2],
    /// The second anchor, in the first frame.
    pub offset: D::Vector,
    /// The second frame, in the first.
    pub rotation: D::Rotation,
    /// Where the anchors are in the world.
    pub anchors: [D::Point; 2],
    /// What the joint did to the second body, along the world's axes and averaged over the last step that moved it.
    /// Limits, motors and friction are part of it.
    pub force: D::Vector,
    /// The same for torque, about the second anchor.
    pub torque: D::Spin,
}

/// A joint's load passed its `break_force` or `break_torque`, and it has been removed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct JointBroken {
    /// The step that reports it, counted from 1.
    pub step: u64,
    /// Its id, which is now stale.
    pub joint: JointId,
    /// Its first body.
    pub body_a: BodyId,
    /// Its second body.
    pub body_b: BodyId,
    /// Its user data.
    pub user_data: u64,
    /// The size of its force in that step.
    pub force: f32,
    /// The size of its torque.
    pub torque: f32,
}

/// The rotations' coordinates, for a twist within half a turn.
pub(super) fn swing_and_twist<D: Dim>(relative: Rotation<D>) -> Vec3 {
    let (rest, mut reading) = (rotation::<D>(Default::default()), Reading::<D, f32>::default());
    let mounts = Mounts { frames: [rest, relative], twists: 1.0, ..Default::default() };
    reading
        .take(&mounts, &[Pose { rotation: rest, ..Default::default() }; 2], true, &mut Progress::default(), &|_| None);
    Vec3::from_array(std::array::from_fn(|axis| if axis < D::SPINS { reading.positions[D::AXES + axis] } else { 0.0 }))
}

impl<D: Dim> Joint<D> {
    pub fn state(&self, bodies: [&Body<D>; 2]) -> JointState<D> {
        let (def, poses) = (&*self.def, bodies.map(|body| body.state.pose));
        let mut mounts = Rig::new(def, bodies).mounts;
        // The solver's frame may be turned toward a motor's goal.
        (mounts.frames[1], mounts.twists) = (rotation::<D>(def.frame_b.unwrap_or_default()), 1.0);
        let (mut progress, mut reading) = (self.progress(), Reading::default());
        reading.take(&mounts, &poses, true, &mut progress, &|_| def.path.as_ref());

        let speeds = reading.speeds(&bodies.map(|body| body.state.velocity), D::FREEDOMS);
        let frames = [0, 1].map(|side| poses[side].rotation.after(&mounts.frames[side]));
        let anchors = [0, 1].map(|side| poses[side].position.moved(reading.arms[side]));
        let (twist, kind) = (D::FREEDOMS - 1, def.kind);
        let main = if kind.is_angular() { twist } else { 0 };
        JointState {
            position: reading.positions[main],
            speed: speeds[main],
            angle: reading.positions[twist],
            angular_speed: speeds[twist],
            swing: if D::AXES == 3 { [reading.positions[3], reading.positions[4]] } else { [0.0; 2] },
            offset: D::lower_vector(frames[0].inverse().apply(anchors[1].minus(&anchors[0])).lift()),
            rotation: D::lower_rotation(frames[0].inverse().after(&frames[1]).quaternion()),
            anchors: match (kind, def.target) {
                (JointKind::Mouse, Some(target)) => [target, D::lower_point(anchors[1].point())],
                _ => anchors.map(|anchor| D::lower_point(anchor.point())),
            },
            force: D::lower_vector(progress.load.linear.lift()),
            torque: D::lower_spin(spin_vector::<D>(progress.load.angular)),
        }
    }
}
