//! Scales and mirrors a joint with its entities.

use crate::pose::{narrow, widen};
use crate::{Dimension, Pose};
use cairn_sim::{Curve, Error, Freedom, JointDef, JointKind};
use glam::DVec3;

/// The joint between bodies with these world scales. A mirror turns each frame into its mirror image with the
/// reversed axes put back, so the coordinates along those change their sign.
pub(super) fn scaled<D: Dimension, B>(mut joint: JointDef<D, B>, scales: [DVec3; 2]) -> Result<JointDef<D, B>, Error> {
    if scales == [DVec3::ONE; 2] {
        return Ok(joint);
    }
    let (kind, [a, b]) = (joint.kind, scales.map(|scale| Pose { scale, ..Pose::IDENTITY }));
    let stretch = |vector, scale: DVec3| narrow::<D>(widen::<D>(vector) * scale);
    let turn =
        |rotation, pose: &Pose| D::lower_rotation(pose.mirror_turn(D::lift_rotation(rotation).as_dquat()).as_quat());
    joint.anchor_a = joint.anchor_a.map(|anchor| stretch(anchor, a.scale));
    joint.anchor_b = joint.anchor_b.map(|anchor| stretch(anchor, b.scale));
    joint.frame_a = joint.frame_a.map(|frame| turn(frame, &a));
    joint.frame_b = joint.frame_b.map(|frame| turn(frame, &b));
    if let Some(path) = &mut joint.path {
        let points: Vec<_> = path.points().iter().map(|&point| stretch(point, a.scale)).collect();
        *path = Curve::new(&points, path.is_looped())?;
    }

    // An axis that is given is mirrored itself, and its coordinate keeps its sign.
    let (mut linear, mut angular) = (a.scale.signum(), a.mirror_axis(DVec3::ONE));
    let rack = kind == JointKind::RackAndPinion;
    let mut second = if rack { b.scale.x.signum() } else { b.mirror_axis(DVec3::ONE).z };
    let mirror = |pose: &Pose, slides| if slides { pose.scale.signum() } else { pose.mirror_axis(DVec3::ONE) };
    if kind == JointKind::Wheel && joint.frame_a.is_none() {
        joint.axis.get_or_insert(narrow::<D>(DVec3::Y));
    }
    if let Some(axis) = &mut joint.axis {
        *axis = stretch(*axis, mirror(&a, kind.slides()));
        *(if kind.slides() { &mut linear.x } else { &mut angular.z }) = 1.0;
        second = if rack { second } else { 1.0 };
    }
    if let Some(axis) = &mut joint.axis_b {
        (*axis, second) = (stretch(*axis, mirror(&b, kind.slides() || rack)), 1.0);
    }

    let range = |[low, high]: [f32; 2], sign: f64| if sign < 0.0 { [-high, -low] } else { [low, high] };
    let travel = if kind.slides() { linear.x } else { 1.0 };
    let driven = if kind.is_angular() || kind == JointKind::Wheel { angular.z } else { travel } as f32;
    joint.limits = joint.limits.map(|limits| range(limits, if kind.is_angular() { angular.z } else { travel }));
    joint.start_angle *= angular.z as f32;
    joint.motor = joint.motor.map(|motor| motor.map(|position| position * driven, |speed| speed * driven));
    joint.linear_motor = joint.linear_motor.map(|motor| motor.map(|to| stretch(to, linear), |by| stretch(by, linear)));
    let spin = |spin| D::lower_spin(D::lift_spin(spin) * angular.as_vec3());
    joint.angular_motor = joint.angular_motor.map(|motor| motor.map(|rotation| turn(rotation, &a), spin));
    for (axes, signs) in [(&mut joint.linear_axes, linear), (&mut joint.angular_axes, angular)] {
        for (freedom, sign) in axes.iter_mut().zip(signs.to_array()) {
            if let Freedom::Limited(low, high) = freedom {
                [*low, *high] = range([*low, *high], sign);
            }
        }
    }
    if rack || kind == JointKind::Gear {
        joint.ratio *= (angular.z * second) as f32;
    }
    Ok(joint)
}
