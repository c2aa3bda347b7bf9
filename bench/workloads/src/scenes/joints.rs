//! Scenes that are mostly joints.

use super::classic::net_of;
use crate::builder::*;
use crate::{JointKind, Motor};
use glam::Vec3;

/// 25 swinging chains of 100 links.
pub fn long_chains(b: &mut Builder) {
    const LINK: f32 = 0.5;
    b.scene.allow_sleep = false;
    for hook in b.lattice(25, b.pick(25, 5), Vec3::splat(20.0), 60.0) {
        let (mut above, swing) = (b.fixed(hook, ball(0.1)), b.any_vector(0.05).with_y(0.0));
        for index in 0..100 {
            let top = hook - index as f32 * LINK * Vec3::Y;
            let link = b.thrown(top - 0.5 * LINK * Vec3::Y, capsule(0.1, 0.15), index as f32 * swing);
            b.pin([above, link], top, None);
            above = link;
        }
    }
}

pub fn rods(b: &mut Builder) {
    net_of(b, 40, |b, knots, _| b.tie(knots, JointKind::Rod { length: 1.0 }));
}

/// Arms of two links that stick out from posts, with each kind of joint that all the engines have.
pub fn every_joint<const ARMS: usize>(b: &mut Builder) {
    use JointKind::*;
    let (limits, motor) = ([-0.2, 0.2], Motor { speed: 2.0, max_force: 10.0 });
    let hinge = Hinge { limits: None, motor: None };
    let arms = [
        [hinge, Weld],
        [Hinge { limits: Some([-0.5, 0.5]), motor: None }, Hinge { limits: None, motor: Some(motor) }],
        [Slider { limits, motor: Some(Motor { speed: 0.05, ..motor }) }, Slider { limits, motor: None }],
        [Weld, Wheel { limits, frequency: 4.0, damping_ratio: 0.7, motor }],
        [Rope { length: 1.2 }, Rope { length: 1.2 }],
        b.pick([hinge, hinge], [Cone { half_angle: 0.6 }, Socket]),
    ];
    b.scene.allow_sleep = false;
    for (mut place, kinds) in b.lattice(ARMS, b.pick(40, 12), Vec3::splat(7.0), 5.0).zip(arms.iter().cycle()) {
        let mut inner = b.fixed(place, ball(0.1));
        for &kind in kinds {
            place += Vec3::X;
            let velocity = b.any_vector(1.0);
            let link = b.thrown(place, cuboid(0.3, 0.2, 0.2), velocity);
            match kind {
                Rope { .. } => b.tie([inner, link], kind),
                Wheel { .. } => b.join([inner, link], place, kind),
                _ => b.join([inner, link], place - 0.5 * Vec3::X, kind),
            }
            inner = link;
        }
    }
}
