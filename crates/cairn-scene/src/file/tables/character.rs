//! `CharacterController2D` and `CharacterController3D`.

use super::collider::common_fields;
use super::draft::{Draft, Sort};
use super::prelude::*;
use super::shape;
use cairn_components::CharacterController;

impl<D: Dimension> Table for CharacterController<D> {
    const ABOUT: &str = "Makes the entity a character. It needs no rigidbody or collider.";

    fn blank() -> Self {
        Self::default()
    }

    #[rustfmt::skip]
    fn fields(&mut self, form: &mut Form) {
        let mut draft = Draft { is_capsule_by_default: true, ..Draft::of(&self.collider.shape) };
        if form.is_fresh() {
            let meter = form.context.scene.settings().units_per_meter;
            (draft.radius, draft.half_height) = (0.3 * meter, 0.6 * meter);
            draft.sort = if form.is_given("half_extents") { Sort::Box } else { Sort::Capsule };
        }
        let convex: Vec<_> = shape::sorts::<D>().iter().copied().filter(|(_, sort)| sort.is_convex()).collect();
        draft.fields_of(&mut self.collider.shape, form, &convex);

        let settings = &mut self.settings;
        form.field("up", &mut settings.up, Optional(vector::<D>()), "Where its head points. If unset, the scene's up.");
        form.field("top_down", &mut settings.top_down, FLAG, "Everything is a wall: no ground, and no gravity.");
        form.field("max_slope_degrees", &mut settings.max_slope_degrees, Between(0.0, 90.0), "The steepest ground.");
        form.field("step_offset", &mut settings.step_offset, Optional(NotNegative), "The highest step. Unset, 0.3 m.");
        form.field("skin_width", &mut settings.skin_width, Optional(Positive), "The gap that it keeps. Unset, 0.02 m.");
        form.field("snap_to_ground", &mut settings.snap_to_ground, Optional(NotNegative), "How far. Unset, 0.3 m.");
        form.field("driven", &mut settings.driven, FLAG, "Whether each step moves it.");
        form.field("gravity", &mut settings.gravity, Optional(Any), "Along `up`. Unset, -20 m/s².");
        form.field("push_force", &mut settings.push_force, Optional(NotNegative), "On what is in its way. Unset, 500 N.");
        form.field("mass", &mut settings.mass, NotNegative, "In kg. It presses on dynamic ground.");
        form.field("velocity", &mut self.velocity, vector::<D>(), "Unless zero, it walks so in every step.");
        form.field("jump_speed", &mut self.jump_speed, NotNegative, "Unless 0, it jumps whenever it is on the ground.");
        common_fields(&mut self.collider, form);
    }
}
