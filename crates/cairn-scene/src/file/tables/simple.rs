//! The components with only a few plain fields.

use super::prelude::*;
use crate::{Bounds, Camera, Lens, LuaScript, Proxy, Transform};

impl Table for Transform {
    const ABOUT: &str = "The entity's place in its parent's frame. It scales, then turns, then moves.";

    fn blank() -> Self {
        Self::default()
    }

    #[rustfmt::skip]
    fn fields(&mut self, form: &mut Form) {
        form.field("position", &mut self.position, position(), "A 2D body neither reads nor writes Z.");
        form.field("rotation", &mut self.rotation, QUATERNION, "Radians about Z, or a quaternion x, y, z, w.");
        form.field("scale", &mut self.scale, SCALE, "One factor, or one for each axis. A negative one mirrors.");
    }
}

impl Table for Camera {
    const ABOUT: &str = "Looks along the entity's -Z, with Y up.";

    fn blank() -> Self {
        Self::default()
    }

    #[rustfmt::skip]
    fn fields(&mut self, form: &mut Form) {
        let lenses = Choice(&[("perspective", Lens::Perspective), ("orthographic", Lens::Orthographic)]);
        form.field("projection", &mut self.projection, lenses, "How it maps the world to its picture.");
        form.field("vertical_fov", &mut self.vertical_fov, Positive, "In perspective, radians from top to bottom.");
        form.field("height", &mut self.height, Positive, "Otherwise, the length from top to bottom.");
    }
}

impl Table for Bounds {
    const ABOUT: &str = "The box around what the game draws for the entity. Rays find it without physics.";

    fn blank() -> Self {
        Self::default()
    }

    #[rustfmt::skip]
    fn fields(&mut self, form: &mut Form) {
        form.field("offset", &mut self.offset, vec2_or_3(Any, 0.0), "From the entity's origin to the box's centre.");
        form.field("half_extents", &mut self.half_extents, vec2_or_3(NotNegative, 0.0), "Half of its size.");
    }
}

impl Table for Proxy {
    const ABOUT: &str = "Has the entity's kinematic body track a body of another scene.";

    fn blank() -> Self {
        Self::default()
    }

    fn fields(&mut self, form: &mut Form) {
        form.required("scene", &mut self.scene, TEXT, "The name of the other scene.");
        form.required("entity", &mut self.entity, TEXT, "The id of the entity there.");
    }
}

impl Table for LuaScript {
    const ABOUT: &str = "Gives the entity an instance of a Lua script.";

    fn blank() -> Self {
        Self::default()
    }

    fn fields(&mut self, form: &mut Form) {
        form.required("module", &mut self.module, PATH, "The script's file.");
        form.field("properties", &mut self.properties, PROPERTIES, "What the instance starts with.");
    }
}
