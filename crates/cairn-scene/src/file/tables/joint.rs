//! `Joint2D` and `Joint3D`.

use super::prelude::*;
use cairn_components::Joint;
use cairn_sim::{Curve, Freedom, Goal, JointKind, Motor, Spring};
use hecs::Entity;
use std::f64::consts::PI;

impl<D: Dimension> Table for Joint<D, Entity> {
    const ABOUT: &str = "Joins the bodies of two entities. It may sit on either, or on any other entity.";

    fn blank() -> Self {
        Self::new(JointKind::Fixed, Entity::DANGLING, Entity::DANGLING)
    }

    #[rustfmt::skip]
    fn fields(&mut self, form: &mut Form) {
        let kinds = JointKind::ALL.into_iter().filter(|kind| kind.exists_in(D::DIMENSIONS));
        let kinds: Vec<_> = kinds.map(|kind| (kind.name(), kind)).collect();
        form.required("type", &mut self.kind, Choice(&kinds), "What it holds, and what it leaves free.");
        form.required("body_a", &mut self.body_a, REFERENCE, "The first body.");
        form.required("body_b", &mut self.body_b, REFERENCE, "The second body.");
        form.rebase(self, |joint| Self::new(joint.kind, joint.body_a, joint.body_b));

        let (local, turn, spring) = (&Optional(vector::<D>()), &Optional(rotation::<D>()), &Optional(spring()));
        let (world, force) = (&Optional(point::<D>()), &Optional(NotNegative));
        form.field("anchor_a", &mut self.anchor_a, local, "Where it holds the first body, in that entity's frame.");
        form.field("anchor_b", &mut self.anchor_b, local, "Where it holds the second body, in that entity's frame.");
        form.field("pivot", &mut self.pivot, world, "A point of the world that stands for each unset anchor.");
        form.field("axis", &mut self.axis, local, "To turn about or slide along, in the first body's frame.");
        form.field("axis_b", &mut self.axis_b, local, "The same in the second body's frame.");
        form.field("frame_a", &mut self.frame_a, turn, "Its whole orientation on the first body, in place of `axis`.");
        form.field("frame_b", &mut self.frame_b, turn, "The same on the second body.");
        form.field("start_angle", &mut self.start_angle, Any, "The angle starts within half a turn of this.");
        form.field("limits", &mut self.limits, Optional(floats(Any)), "The least and greatest angle, travel or length.");
        swing(self, form);
        form.field("linear_axes", &mut self.linear_axes, freedoms(), "The translations of a six-DOF joint.");
        form.field("angular_axes", &mut self.angular_axes, freedoms(), "The rotations of a six-DOF joint.");
        form.field("limit_spring", &mut self.limit_spring, spring, "Makes every limit a spring.");
        form.field("spring", &mut self.spring, spring, "Of a fixed, distance, wheel or mouse joint.");
        form.field("angular_spring", &mut self.angular_spring, spring, "Lets a fixed joint bend.");
        form.field("motor", &mut self.motor, motor(Any, Any), "Drives its angle or its travel.");
        form.field("linear_motor", &mut self.linear_motor, motor(vector::<D>(), vector::<D>()), "Drives its offset.");
        form.field("angular_motor", &mut self.angular_motor, motor(rotation::<D>(), spin::<D>()), "Drives its turn.");
        form.field("friction", &mut self.friction, NotNegative, "The torque or force that resists free motion.");
        form.field("linear_friction", &mut self.linear_friction, NotNegative, "Of a motor or six-DOF joint.");
        form.field("length", &mut self.length, force, "Of a distance joint or pulley. If unset, as placed.");
        form.field("rope", &mut self.rope, FLAG, "Lets a distance joint get shorter.");
        form.field("ratio", &mut self.ratio, Any, "Of a gear, a pulley, or a rack and pinion.");
        form.field("ground_anchors", &mut self.ground_anchors, two_points::<D>(), "What a pulley hangs from.");
        form.field("target", &mut self.target, world, "The point of the world that a mouse joint pulls to.");
        form.field("max_force", &mut self.max_force, force, "The greatest force of a mouse joint.");
        form.field("path", &mut self.path, curve::<D>(), "The curve of a path joint, in the first body's frame.");
        form.field("break_force", &mut self.break_force, force, "It breaks under a greater force.");
        form.field("break_torque", &mut self.break_torque, force, "It breaks under a greater torque.");
        form.field("collide_connected", &mut self.collide_connected, FLAG, "Whether the two bodies collide.");
        form.field("user_data", &mut self.user_data, USER_DATA, "The game's own.");
        form.conditions(|field| {
            let takes = |kind: JointKind| match field {
                "half_angle" => kind == JointKind::Cone,
                "swing_limits" => kind == JointKind::SwingTwist,
                _ => kind.takes(field, D::DIMENSIONS),
            };
            let names: Vec<_> = kinds.iter().filter(|kind| takes(kind.1)).map(|kind| kind.0).collect();
            (names.len() < kinds.len()).then(|| json!({ "type": { "enum": names } }))
        });
    }
}

/// A cone's two limits are equal, and are written as one.
fn swing<D: Dimension>(joint: &mut Joint<D, Entity>, form: &mut Form) {
    let (is_cone, range) = (joint.kind == JointKind::Cone, Between(0.0, PI));
    let mut half_angle = joint.swing_limits.take_if(|_| is_cone && form.is_writing()).map(|[angle, _]| angle);
    form.field("half_angle", &mut half_angle, Optional(range), "A cone's greatest swing.");
    let about = "A swing-twist joint's greatest swings about X and Y.";
    form.field("swing_limits", &mut joint.swing_limits, Optional(floats(range)), about);
    match half_angle.filter(|_| !form.is_writing()) {
        Some(_) if !is_cone || form.is_given("swing_limits") => {
            form.refuse(Fault::new("half_angle", "is only for a cone joint without `swing_limits`"));
        }
        Some(angle) if !(0.0..=PI as f32).contains(&angle) => {
            form.refuse(Fault::new("half_angle", format!("must be from 0 to π, but is {angle}")));
        }
        Some(angle) => joint.swing_limits = Some([angle; 2]),
        None if is_cone && form.is_sound() && joint.swing_limits.is_none() => {
            form.refuse(Fault::new("half_angle", "is missing"));
        }
        None => {}
    }
}

fn spring_fields(spring: &mut Spring, form: &mut Form) {
    form.field("frequency", &mut spring.frequency, Positive, "Oscillations per second.");
    form.field("damping_ratio", &mut spring.damping_ratio, NotNegative, "0 rings on, and 1 settles soonest.");
}

fn spring() -> impl Kind<Spring> {
    nested(Spring::default(), spring_fields)
}

fn motor<P: Copy, S: Copy>(position: impl Kind<P>, speed: impl Kind<S>) -> impl Kind<Option<Motor<P, S>>> {
    let flat = nested((None, None, Spring::default(), None), move |(to_speed, to_position, spring, most), form| {
        form.field("speed", to_speed, Optional(&speed), "It drives to this speed, as hard as it may.");
        form.field("position", to_position, Optional(&position), "Or it springs to this position.");
        if to_speed.is_none() {
            spring_fields(spring, form);
        }
        form.field("max_force", most, Optional(NotNegative), "The greatest force, or torque if it turns.");
    });
    Optional(via(
        flat,
        |(speed, position, spring, max_force)| match (speed, position) {
            (Some(speed), None) => Ok(Motor { goal: Goal::Speed(speed), spring, max_force }),
            (None, Some(position)) => Ok(Motor { goal: Goal::Position(position), spring, max_force }),
            _ => Err("must be an object with either a `speed` or a `position`".into()),
        },
        |&Motor { goal, spring, max_force }| match goal {
            Goal::Speed(speed) => (Some(speed), None, spring, max_force),
            Goal::Position(position) => (None, Some(position), spring, max_force),
        },
    ))
}

fn freedoms() -> impl Kind<[Freedom; 3]> {
    const NAMED: Choice<Freedom> = Choice(&[("locked", Freedom::Locked), ("free", Freedom::Free)]);
    const FREEDOM: Custom<Freedom> = Custom {
        read: |value, context| match value.is_list() {
            true => floats(Any).read(value, context).map(|[low, high]| Freedom::Limited(low, high)),
            false => NAMED.read(value, context),
        },
        write: |freedom, context| match *freedom {
            Freedom::Limited(low, high) => floats(Any).write(&[low, high], context),
            _ => NAMED.write(freedom, context),
        },
        schema: |context| json!({ "anyOf": [NAMED.schema(context), floats::<2>(Any).schema(context)] }),
    };
    nested([Freedom::Locked; 3], |axes, form| {
        for (name, axis) in ["x", "y", "z"].into_iter().zip(axes) {
            form.field(name, axis, FREEDOM, "Locked, free, or limited from low to high.");
        }
    })
}

fn two_points<D: Dimension>() -> impl Kind<Option<[D::Point; 2]>> {
    let pair = |points: Vec<_>| {
        points.try_into().map_err(|all: Vec<_>| format!("must be a list of 2 points, but is a list of {}", all.len()))
    };
    Optional(via(List(point::<D>()), pair, |pair: &[D::Point; 2]| pair.to_vec()))
}

fn curve<D: Dimension>() -> impl Kind<Option<Curve<D>>> {
    let flat = nested((Vec::new(), false), |(points, looped), form| {
        form.required("points", points, List(vector::<D>()), "The curve runs smoothly through them.");
        form.field("loop", looped, FLAG, "Whether it leads back to the first.");
    });
    Optional(via(
        flat,
        |(points, looped)| Curve::new(&points, looped).map_err(|error| Fault::from(error).reason),
        |curve| (curve.points().to_vec(), curve.is_looped()),
    ))
}
