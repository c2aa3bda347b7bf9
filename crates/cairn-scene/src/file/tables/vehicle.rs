//! `Vehicle`.

use super::layers::Bits;
use super::prelude::*;
use cairn_components::Vehicle;
use cairn_sim::WheelDef;

impl Table for Vehicle {
    const ABOUT: &str = "Puts wheels on the entity's 3D rigidbody, and drives it.";

    fn blank() -> Self {
        Self::default()
    }

    #[rustfmt::skip]
    fn fields(&mut self, form: &mut Form) {
        let (Self { def, input, .. }, layers) = (&mut *self, &Bits(&form.context.scene.settings().layers));
        let (share, strength, wheels) = (Between(0.0, 1.0), Between(0.0, 1e3), List(nested(WheelDef::default(), wheel)));
        form.field("throttle", &mut input.throttle, Any, "From -1, in reverse, to 1. Inputs are clamped.");
        form.field("steering", &mut input.steering, Any, "From -1, to the left, to 1.");
        form.field("brake", &mut input.brake, Any, "From 0 to 1.");
        form.field("handbrake", &mut input.handbrake, Any, "From 0 to 1.");
        form.field("wheels", &mut def.wheels, wheels, "If there are none, four are fitted to the body's shapes.");
        form.field("up", &mut def.up, vec3(Any), "The way that the wheels rise.");
        form.field("forward", &mut def.forward, vec3(Any), "The way that it drives.");
        form.field("acceleration", &mut def.acceleration, strength, "At full throttle from rest, in 9.81 m/s².");
        form.field("top_speed", &mut def.top_speed, Optional(Positive), "Where the drive has faded. Unset, 50 m/s.");
        form.field("braking", &mut def.braking, strength, "Of the brake, and of the handbrake, in 9.81 m/s².");
        form.field("anti_lock", &mut def.anti_lock, FLAG, "Whether the brake keeps the wheels turning.");
        form.field("steering_speed", &mut def.steering_speed, Between(0.0, 1e6), "In full locks a second.");
        form.field("ackermann", &mut def.ackermann, share, "At 1 all wheels circle one point. At 0 they stay parallel.");
        form.field("stability", &mut def.stability, share, "0 tips over as a real vehicle would, and 1 never leans.");
        form.field("layer", &mut self.layer, layers, "The layers that the wheels are in.");
        form.field("collides_with", &mut self.collides_with, Optional(layers), "Replaces what those collide with.");
        form.field("group", &mut self.group, Count(0, u32::MAX), "Unless 0, the wheels pass through this group.");
    }
}

#[rustfmt::skip]
fn wheel(wheel: &mut WheelDef, form: &mut Form) {
    let (share, part) = (Between(0.0, 1.0), Between(0.0, 1e3));
    form.required("position", &mut wheel.position, vec3(Any), "Its centre at the top of its travel.");
    form.field("radius", &mut wheel.radius, Positive, "To the tread.");
    form.field("width", &mut wheel.width, Optional(Positive), "Unset, 0.6 radii.");
    form.field("travel", &mut wheel.travel, Optional(Positive), "How far it can drop. Unset, 0.8 radii.");
    form.field("frequency", &mut wheel.frequency, Optional(Between(0.01, 1e3)), "In hertz. Unset, it sags by 40%.");
    form.field("damping_ratio", &mut wheel.damping_ratio, Between(0.0, 100.0), "1 just does not overshoot.");
    form.field("anti_roll", &mut wheel.anti_roll, Between(0.0, 10.0), "The stiffness of its bar over its spring's.");
    form.field("steering", &mut wheel.steering, Between(-1.5, 1.5), "The angle at full lock, in radians.");
    form.field("drive", &mut wheel.drive, part, "Its part of the drive, in proportion to the other wheels'.");
    form.field("brake", &mut wheel.brake, part, "Its part of the brake.");
    form.field("handbrake", &mut wheel.handbrake, part, "Its part of the handbrake.");
    form.field("friction", &mut wheel.friction, part, "Mixes with the ground's as their geometric mean.");
    form.field("peak_slip", &mut wheel.peak_slip, share, "The sliding, over the travel, at which it has its full grip.");
    form.field("rolling_resistance", &mut wheel.rolling_resistance, share, "As a share of the load.");
    form.field("mass_share", &mut wheel.mass_share, Between(1e-4, 1.0), "Of the body's mass, for its spin.");
}
