//! One substep of a wheel's spin and its tyre's friction, which are solved together.
//!
//! Within its grip the tyre's force grows with the ratio of sliding to travel, so at a standstill it holds like any
//! contact. Past that it is the most that friction allows, against the sliding.

use crate::lanes::Lanes;
use glam::Vec2;

/// All is as seen at the rim, and each pair is forward and to the left.
pub(super) struct Tyre {
    /// The velocity of the hub over the ground without this tyre's impulse, and what a unit of that adds to it.
    pub velocity: Vec2,
    pub response: Vec2,
    /// The speed of the rim after the drive has acted, the mass that the wheel's inertia amounts to there, and its inverse.
    pub rim_speed: f32,
    pub rim_mass: f32,
    pub rim_give: f32,
    /// The most impulse of friction, and of the brakes.
    pub grip: f32,
    pub brake: f32,
    /// The speed of sliding at which it has its full grip.
    pub peak_slide: f32,
    /// The brakes do not slow the rim past this.
    pub braked_speed: f32,
}

impl Tyre {
    /// The ground's impulse, and the new speed of the rim.
    #[inline(always)]
    pub fn solve(&self, is_likely_held: bool) -> (Vec2, f32) {
        let Self { rim_speed, rim_mass, braked_speed, brake, .. } = *self;
        let way = if braked_speed != 0.0 { braked_speed.sign() } else { rim_speed.sign() };
        if !is_likely_held {
            let (impulse, speed) = self.rolling(-way * brake);
            if (speed - braked_speed) * way > 0.0 {
                return (impulse, speed);
            }
        }
        // The problem is convex, so if holding the rim takes more than the brakes have, they give their all.
        let impulse = self.friction(braked_speed, 0.0);
        let needed = impulse.x + (braked_speed - rim_speed) * rim_mass;
        // Anti-lock brakes can let go, but cannot drive.
        let helping = if braked_speed == 0.0 { brake } else { 0.0 };
        let braking = way * (way * needed).within(-brake, helping);
        if braking == needed { (impulse, braked_speed) } else { self.rolling(braking) }
    }

    /// With this impulse of the brakes on the rim.
    #[inline(always)]
    fn rolling(&self, braking: f32) -> (Vec2, f32) {
        let speed = self.rim_speed + braking * self.rim_give;
        let impulse = self.friction(speed, self.rim_give);
        (impulse, speed - impulse.x * self.rim_give)
    }

    /// With a rim that has this speed, and loses `give` of it for each unit of impulse.
    ///
    /// The impulse is p = −slide / (response + c). c is the tyre's own compliance, or as much more as makes |p| the grip.
    /// The sliding that is left is then −c p. 1/|p| is nearly linear in c, so Newton's method finds that at once.
    #[inline(always)]
    fn friction(&self, rim_speed: f32, give: f32) -> Vec2 {
        let slide = self.velocity - Vec2::new(rim_speed, 0.0);
        let (response, grip) = (self.response + Vec2::new(give, 0.0), self.grip);
        if grip <= 0.0 {
            return Vec2::ZERO;
        }
        // Everything is in shares of the grip, whose square could overflow.
        let mut softness = response * grip + self.peak_slide;
        let mut share = -slide / softness;
        if share.length_squared() <= 1.0 {
            return share * grip;
        }
        for _ in 0..2 {
            let square = share.length_squared();
            softness += (square.sqrt() - 1.0) * square / (share * share / softness).element_sum();
            share = -slide / softness;
        }
        share.normalize_or_zero() * grip
    }
}
