//! Which definitions can be simulated.

use super::JointKind::*;
use super::{Freedom, JointDef, JointKind};
use crate::error::{direction, finite, not_negative, positive, require};
use crate::shape::unit_rotation;
use crate::{Dim, Error};
use std::f32::consts::PI;

impl JointKind {
    /// Whether a joint of this kind may set the field of [`JointDef`] with this name, in 2 or 3 dimensions.
    #[doc(hidden)] // For `cairn-scene`, whose files name fields by strings.
    pub fn takes(self, field: &str, dimensions: usize) -> bool {
        const LIMITED: &[JointKind] = &[Revolute, Prismatic, Distance, Wheel, SwingTwist, Path];
        let is = |kinds: &[JointKind]| kinds.contains(&self);
        let has_axis = self.slides() || dimensions == 3 && (self.is_angular() || is(&[SixDof, Gear, RackAndPinion]));
        match field {
            "axis" => has_axis,
            "axis_b" => has_axis || self == RackAndPinion,
            "limits" => is(LIMITED),
            "swing_limits" => is(&[Cone, SwingTwist]),
            "linear_axes" | "angular_axes" => self == SixDof,
            "limit_spring" => is(LIMITED) || is(&[Cone, SixDof, Pulley]),
            "spring" => is(&[Fixed, Distance, Wheel, Mouse]),
            "angular_spring" => self == Fixed,
            "motor" => is(&[Revolute, Prismatic, Distance, Wheel, Path]),
            "linear_motor" | "linear_friction" => is(&[Motor, SixDof]),
            "angular_motor" => self.is_socket() || is(&[Motor, SixDof]),
            "friction" => !is(&[Fixed, Mouse, Gear, RackAndPinion]),
            "length" => is(&[Distance, Pulley]),
            "rope" => self == Distance,
            "ratio" => is(&[Gear, RackAndPinion, Pulley]),
            "ground_anchors" => self == Pulley,
            "target" | "max_force" => self == Mouse,
            "path" => self == Path,
            _ => true,
        }
    }
}

impl<D: Dim, B: PartialEq> JointDef<D, B> {
    /// Finds the first field that a world would refuse, without a world.
    pub fn check(&self) -> Result<(), Error> {
        forbid(!self.kind.exists_in(D::AXES), "type", "is for 3D only; use revolute")?;
        forbid(self.body_a == self.body_b, "body_b", "must differ from `body_a`")?;
        self.check_uses()?;
        self.check_frames()?;
        self.check_limits()?;
        self.check_drives()
    }

    /// A field that would be ignored is most likely a mistake.
    fn check_uses(&self) -> Result<(), Error> {
        let (kind, locked) = (self.kind, [Freedom::Locked; 3]);
        let given = [
            ("axis", self.axis.is_some()),
            ("axis_b", self.axis_b.is_some()),
            ("limits", self.limits.is_some()),
            ("swing_limits", self.swing_limits.is_some()),
            ("linear_axes", self.linear_axes != locked),
            ("angular_axes", self.angular_axes != locked),
            ("limit_spring", self.limit_spring.is_some()),
            ("spring", self.spring.is_some()),
            ("angular_spring", self.angular_spring.is_some()),
            ("motor", self.motor.is_some()),
            ("linear_motor", self.linear_motor.is_some()),
            ("angular_motor", self.angular_motor.is_some()),
            ("friction", self.friction != 0.0),
            ("linear_friction", self.linear_friction != 0.0),
            ("length", self.length.is_some()),
            ("rope", self.rope),
            ("ratio", self.ratio != 1.0),
            ("ground_anchors", self.ground_anchors.is_some()),
            ("target", self.target.is_some()),
            ("max_force", self.max_force.is_some()),
            ("path", self.path.is_some()),
        ];
        if let Some((field, _)) = given.into_iter().find(|&(field, given)| given && !kind.takes(field, D::AXES)) {
            return Err(Error::invalid(field, format!("does not apply to a {}D {} joint", D::AXES, kind.name())));
        }
        forbid(kind == Path && self.path.is_none(), "path", "is missing")?;
        forbid(kind == Pulley && self.ground_anchors.is_none(), "ground_anchors", "is missing")?;
        forbid(kind == Cone && self.swing_limits.is_none(), "swing_limits", "is missing")
    }

    fn check_frames(&self) -> Result<(), Error> {
        for (field, anchor) in [("anchor_a", self.anchor_a), ("anchor_b", self.anchor_b)] {
            finite(field, D::lift_vector(anchor.unwrap_or_default()).to_array())?;
        }
        let [ground_a, ground_b] = self.ground_anchors.unwrap_or_default().map(|point| ("ground_anchors", Some(point)));
        for (field, point) in [("pivot", self.pivot), ("target", self.target), ground_a, ground_b] {
            finite(field, D::lift_point(point.unwrap_or_default()).to_array())?;
        }
        for (field, axis, frame_field, frame) in
            [("axis", self.axis, "frame_a", self.frame_a), ("axis_b", self.axis_b, "frame_b", self.frame_b)]
        {
            axis.map(|axis| direction(field, D::lift_vector(axis))).transpose()?;
            unit_rotation(frame_field, D::lift_rotation(frame.unwrap_or_default()))?;
            if axis.is_some() && frame.is_some() {
                return Err(Error::invalid(field, format!("cannot be given with `{frame_field}`")));
            }
        }
        finite("start_angle", [self.start_angle])?;
        finite("ratio", [self.ratio])?;
        let size = if self.kind == Pulley { self.ratio } else { self.ratio.abs() };
        require(
            (1e-6..=1e6).contains(&size),
            "ratio",
            "must be from 1e-6 to 1e6 in size, and positive for a pulley",
            self.ratio,
        )
    }

    fn check_limits(&self) -> Result<(), Error> {
        let range = |field, low: f32, high: f32| {
            finite(field, [low, high])?;
            require(low <= high, field, &format!("must be low then high, and so start at {high} or less"), low)
        };
        if let Some([low, high]) = self.limits {
            range("limits", low, high)?;
            require(self.kind != Distance || high > 0.0, "limits", "must end above 0", high)?;
            forbid(self.rope, "limits", "cannot be given with `rope`")?;
            if let Some(length) = self.path.as_ref().filter(|path| !path.is_looped()).map(|path| path.length()) {
                forbid(high < 0.0 || low > length, "limits", "must include a part of the path")?;
            }
        }
        for (field, axes) in [("linear_axes", self.linear_axes), ("angular_axes", self.angular_axes)] {
            for (axis, freedom) in axes.into_iter().enumerate() {
                let swing = field == "angular_axes" && axis < 2;
                let absent = D::AXES == 2 && (swing || (field == "linear_axes" && axis == 2));
                forbid(absent && freedom != Freedom::Locked, field, "must lock what leaves the plane")?;
                if let Freedom::Limited(low, high) = freedom {
                    range(field, low, high)?;
                    forbid(swing && (low < -PI || high > PI), field, "must limit a swing to within ±π")?;
                }
            }
        }
        let [x, y] = self.swing_limits.unwrap_or_default();
        for angle in [x, y] {
            require((0.0..=PI).contains(&angle), "swing_limits", "must be from 0 to π", angle)?;
        }
        forbid(self.kind == Cone && x != y, "swing_limits", "must be equal for a cone; use a swing-twist joint")?;
        let check_length = if self.spring.is_some() || self.limits.is_some() { not_negative } else { positive };
        self.length.map_or(Ok(()), |length| check_length("length", length))
    }

    fn check_drives(&self) -> Result<(), Error> {
        for (field, spring) in
            [("spring", self.spring), ("angular_spring", self.angular_spring), ("limit_spring", self.limit_spring)]
        {
            spring.unwrap_or_default().check(field)?;
        }
        let number = |value| finite("", [value]);
        let vector = |value| finite("", D::lift_vector(value).to_array());
        let rotation = |value| unit_rotation("", D::lift_rotation(value)).map(drop);
        let spin = |value| finite("", D::lift_spin(value).to_array());
        self.motor.map_or(Ok(()), |motor| motor.map(number, number).check("motor"))?;
        self.linear_motor.map_or(Ok(()), |motor| motor.map(vector, vector).check("linear_motor"))?;
        self.angular_motor.map_or(Ok(()), |motor| motor.map(rotation, spin).check("angular_motor"))?;
        let both = self.kind == Distance && self.spring.is_some() && self.motor.is_some();
        forbid(both, "motor", "cannot be given with `spring`; a position motor is a spring")?;
        forbid(self.rope && self.spring.is_some(), "spring", "would push; a rope stretches by `limit_spring`")?;
        let forces = [
            ("friction", Some(self.friction)),
            ("linear_friction", Some(self.linear_friction)),
            ("max_force", self.max_force),
            ("break_force", self.break_force),
            ("break_torque", self.break_torque),
        ];
        forces.into_iter().try_for_each(|(field, force)| not_negative(field, force.unwrap_or(0.0)))
    }
}

fn forbid(wrong: bool, field: &'static str, reason: &str) -> Result<(), Error> {
    if wrong { Err(Error::invalid(field, reason)) } else { Ok(()) }
}
