//! Wheels on an entity's body.

use crate::fault::finite;
use crate::{Dimension, Fault, Layers};
use cairn_sim::{Filter, Shape, VehicleDef, VehicleInput, WheelDef};
use glam::{Mat3, Vec3};

/// Puts wheels on the 3D rigidbody of its entity. Edit [`input`](Self::input) to drive it.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::prelude::Component))]
pub struct Vehicle {
    /// In the entity's frame, and scaled with it. Without wheels it gets those of [`VehicleDef::car`], fitted to the box
    /// around the body's solid shapes. The three fields below replace its `filter`.
    pub def: VehicleDef,
    /// The bits of the [`Layers`] that the wheels are in. 1 by default.
    pub layer: u64,
    /// The bits of the layers that they roll on. If unset, what the settings say of their own.
    pub collides_with: Option<u64>,
    /// Unless this is 0, they pass through the shapes of this group.
    pub group: u32,
    /// The pedals and the steering.
    pub input: VehicleInput,
}

impl Default for Vehicle {
    fn default() -> Self {
        Self::new(VehicleDef::new())
    }
}

impl Vehicle {
    /// Its name in scene files.
    pub const NAME: &'static str = "Vehicle";

    /// One that coasts.
    pub fn new(def: VehicleDef) -> Self {
        Self { def, layer: 1, collides_with: None, group: 0, input: VehicleInput::new() }
    }

    /// Finds the first field that cannot be simulated.
    pub fn check(&self) -> Result<(), Fault> {
        let VehicleInput { throttle, steering, brake, handbrake } = self.input;
        let inputs = [("throttle", throttle), ("steering", steering), ("brake", brake), ("handbrake", handbrake)];
        let checked = if self.def.wheels.is_empty() {
            self.def.clone().wheel(WheelDef::default()).check()
        } else {
            self.def.check()
        };
        checked
            .map_err(|error| match Fault::from(error) {
                // Some of a wheel's fields have the names of inputs, so the fault must not point at those.
                Fault { field, reason, .. } if reason.starts_with("of wheel") => {
                    Fault::new("wheels", format!("has a fault: `{field}` {reason}"))
                }
                fault => fault,
            })
            .and_then(|()| inputs.into_iter().try_for_each(|(field, value)| finite(field, &[value])))
            .map_err(|fault| fault.within(Self::NAME))
    }

    /// Whether they differ in more than their input.
    pub(crate) fn is_built_unlike(&self, other: &Self) -> bool {
        let Self { def, layer, collides_with, group, input: _ } = self;
        (def, layer, collides_with, group) != (&other.def, &other.layer, &other.collides_with, &other.group)
    }

    /// For a body with these shapes, whose entity has this scale in the world.
    pub(crate) fn definition<'a, D: Dimension>(
        &self,
        shapes: impl Iterator<Item = &'a Shape<D>>,
        scale: Vec3,
        layers: &Layers,
    ) -> Result<VehicleDef, Fault> {
        let [up, forward] =
            [self.def.up, self.def.forward].map(|axis| axis.as_dvec3().normalize().as_vec3() * scale.signum());
        let right = forward.cross(up).normalize();
        let [width, height] = [right, up].map(|axis| (axis * scale).length());
        let scaled = |wheel: &WheelDef| WheelDef {
            position: wheel.position * scale,
            radius: wheel.radius * height,
            width: wheel.width.map(|length| length * width),
            travel: wheel.travel.map(|length| length * height),
            ..*wheel
        };
        let wheels = match &self.def.wheels[..] {
            [] => fitted_wheels(shapes, Mat3::from_cols(right, up, right.cross(up)))?,
            wheels => wheels.iter().map(scaled).collect(),
        };
        let mask = self.collides_with.unwrap_or_else(|| layers.collides_with(self.layer));
        Ok(VehicleDef { wheels, up, forward, filter: Filter::new(self.layer, mask).group(self.group), ..self.def })
    }
}

/// `axes` takes the default car's frame to the body's.
fn fitted_wheels<'a, D: Dimension>(
    shapes: impl Iterator<Item = &'a Shape<D>>,
    axes: Mat3,
) -> Result<Vec<WheelDef>, Fault> {
    let (mut low, mut high) = (Vec3::MAX, Vec3::MIN);
    for shape in shapes.filter(|shape| !shape.sensor) {
        let (turn, offset) = (D::lift_rotation(shape.rotation).as_dquat().normalize(), D::lift_vector(shape.offset));
        shape.geometry.for_each_face(2, |face| {
            for corner in face {
                let point = axes.transpose() * ((turn * corner.as_dvec3()).as_vec3() + offset);
                (low, high) = (low.min(point), high.max(point));
            }
        });
    }
    if low.x > high.x {
        return Err(Fault::new("wheels", "must be given, since the body has no solid shape to fit them to"));
    }
    let (size, middle) = (high - low, 0.5 * (low + high));
    let placed = |wheel: WheelDef| WheelDef { position: axes * (wheel.position + middle), ..wheel };
    Ok(VehicleDef::car(size.x, size.y, size.z).wheels.into_iter().map(placed).collect())
}
