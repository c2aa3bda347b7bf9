//! The figures that follow from the bodies' states alone. Overlap needs collision detection, so `rivals` measures it.

use crate::{Figure, Joint, JointKind, Scene, State};
use glam::Vec3;
use std::collections::BTreeMap;

/// A body below this height has fallen out of the world.
const ABYSS: f32 = -20.0;

pub fn judge(scene: &Scene, states: &[State]) -> BTreeMap<Figure, f64> {
    let (kept, lost): (Vec<_>, Vec<_>) = scene.moving().partition(|&index| states[index].position.y >= ABYSS);
    let travels = kept.iter().map(|&index| states[index].position.distance(scene.bodies[index].position));
    let speeds = kept.iter().map(|&index| states[index].velocity.length());
    BTreeMap::from([
        (Figure::JointGap, 1e3 * worst_hundredth(scene.joints.iter().map(|joint| gap(joint, states)))),
        (Figure::Drift, 1e3 * f64::from(travels.clone().fold(0.0, f32::max))),
        (Figure::Speed, 1e3 * root_mean_square(speeds)),
        (Figure::Travel, 1e3 * root_mean_square(travels)),
        (Figure::Lost, lost.len() as f64),
    ])
}

/// How far the second anchor is from where the joint allows it to be.
fn gap(joint: &Joint, states: &[State]) -> f32 {
    let [a, b] = joint.bodies.map(|index| states[index]);
    let offset = b.position + b.rotation * joint.anchors[1] - (a.position + a.rotation * joint.anchors[0]);
    match joint.kind {
        JointKind::Weld | JointKind::Hinge { .. } | JointKind::Socket | JointKind::Cone { .. } => offset.length(),
        JointKind::Rod { length } => (offset.length() - length).abs(),
        JointKind::Rope { length } => offset.length() - length,
        JointKind::Slider { limits: [low, high], .. } | JointKind::Wheel { limits: [low, high], .. } => {
            let axis = a.rotation * joint.kind.frame() * Vec3::X;
            offset.distance(axis * offset.dot(axis).clamp(low, high))
        }
    }
}

/// The mean of the largest hundredth, which is steadier than the maximum. Negative values count as 0.
pub fn worst_hundredth(values: impl Iterator<Item = f32>) -> f64 {
    let mut values: Vec<f64> = values.map(|value| value.max(0.0).into()).collect();
    values.sort_by(|a, b| b.total_cmp(a));
    let count = values.len().div_ceil(100);
    values[..count].iter().fold(0.0, |sum, value| sum + value) / count.max(1) as f64
}

fn root_mean_square(values: impl ExactSizeIterator<Item = f32>) -> f64 {
    let count = values.len().max(1) as f64;
    (values.map(|value| f64::from(value * value)).sum::<f64>() / count).sqrt()
}
