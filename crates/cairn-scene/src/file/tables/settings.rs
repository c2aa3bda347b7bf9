//! `physics`.

use super::layers;
use super::prelude::*;
use cairn_components::PhysicsSettings;

impl Table for PhysicsSettings {
    const ABOUT: &str = "The settings that the scene's worlds share. The defaults follow from the unit and from up.";

    fn blank() -> Self {
        Self::default()
    }

    #[rustfmt::skip]
    fn fields(&mut self, form: &mut Form) {
        let has_preset = preset(self, form);
        form.field("units_per_meter", &mut self.units_per_meter, Between(1e-3, 1e4), "The unit of every length.");
        form.field("up_2d", &mut self.up_2d, vec2(Any), "The solid side of one-way platforms in 2D.");
        form.field("up_3d", &mut self.up_3d, vec3(Any), "The solid side of one-way platforms in 3D.");
        if !has_preset {
            form.rebase(self, |given| Self::in_units(given.units_per_meter, given.up_2d, given.up_3d));
        }
        form.field("gravity_2d", &mut self.gravity_2d, vec2(Any), "Gravity in the 2D world.");
        form.field("gravity_3d", &mut self.gravity_3d, vec3(Any), "Gravity in the 3D world.");
        form.field("fixed_timestep", &mut self.fixed_timestep, Between(1e-5, 1.0), "The seconds that a step covers.");
        form.field("substeps", &mut self.substeps, Count(1, 128), "More are stiffer, and cost time.");
        form.field("allow_sleep", &mut self.allow_sleep, FLAG, "Whether bodies at rest may sleep.");
        form.field("sleep_speed", &mut self.sleep_speed, NotNegative, "A slower body is at rest.");
        form.field("sleep_time", &mut self.sleep_time, Positive, "Bodies sleep once they have rested this long.");
        form.field("hit_speed", &mut self.hit_speed, NotNegative, "The least approach speed that makes a hit.");
        form.field("bounce_speed", &mut self.bounce_speed, NotNegative, "Slower impacts do not bounce.");
        form.field("max_speed", &mut self.max_speed, Positive, "No body gets faster.");
        form.field("max_steps_per_frame", &mut self.max_steps_per_frame, Count(1, u32::MAX), "Further time is dropped.");
        form.field("interpolate", &mut self.interpolate, FLAG, "Whether drawn poses lie between the last two steps.");
        layers::fields(&mut self.layers, form);
    }
}

/// A file has the preset wherever that gives the same unit and up.
fn preset(settings: &mut PhysicsSettings, form: &mut Form) -> bool {
    let basis = |of: &PhysicsSettings| (of.units_per_meter, of.up_2d, of.up_3d);
    let fits = form.context.saving.is_some() && basis(settings) == basis(&PhysicsSettings::pixels());
    let mut preset = (form.is_writing() && fits).then_some(());
    let about = "Pixels are 64 to the metre, with Y down and a gravity of 980.";
    form.field("preset", &mut preset, Optional(Choice(&[("pixels", ())])), about);
    if preset.is_some() {
        form.rebase(settings, |_| PhysicsSettings::pixels());
        if let Some(name) = ["units_per_meter", "up_2d", "up_3d"].into_iter().find(|name| form.is_given(name)) {
            form.refuse(Fault::new(name, "cannot be given with `preset`"));
        }
    }
    preset.is_some()
}
