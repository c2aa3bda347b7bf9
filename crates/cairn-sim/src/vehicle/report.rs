//! What a game reads of a wheel, for drawing and sound.

use super::{Axes, Vehicle, VehicleDef, Wheel};
use crate::lanes::Lanes;
use crate::math::{Rotation, spin_of};
use crate::query::geometry::Frame;
use crate::{BodyId, Dim, MeshPart, ShapeRef, World};
use glam::{DVec3, Quat, Vec3};

/// A wheel as the last step left it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WheelState {
    /// Of its centre, in the world.
    pub position: DVec3,
    /// In the world. Unsteered and unrolled it is that of the chassis, so by default the axle lies along X.
    pub rotation: Quat,
    /// `position` in the frame of the chassis, to go with [`World::drawn_pose`].
    pub local_position: Vec3,
    /// `rotation` in that frame.
    pub local_rotation: Quat,
    /// As defined, as is the next.
    pub radius: f32,
    /// From side to side.
    pub width: f32,
    /// In radians to the right.
    pub steering: f32,
    /// In radians per second, and positive when it rolls forward.
    pub spin: f32,
    /// From 0, hanging free, to 1, at the hard stop.
    pub compression: f32,
    /// Nothing in the air.
    pub contact: Option<WheelContact>,
}

/// Where a wheel meets the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WheelContact {
    /// What it stands on.
    pub shape: ShapeRef,
    /// The triangle or cell, if the shape has such parts.
    pub part: Option<MeshPart>,
    /// In the middle of the tread.
    pub point: DVec3,
    /// Out of the ground.
    pub normal: Vec3,
    /// The force along the normal.
    pub load: f32,
    /// The ground's force on the tyre, forward.
    pub forward_force: f32,
    /// The same to the right.
    pub side_force: f32,
    /// How fast the tread slides forward over the ground: positive under braking, and negative in wheelspin.
    pub forward_slip: f32,
    /// How fast it slides to the right.
    pub side_slip: f32,
    /// Whether the tyre is at the limit of its grip, where it would squeal and leave a mark.
    pub skidding: bool,
}

impl Vehicle {
    pub fn report<D: Dim>(&self, world: &World<D>, index: usize) -> WheelState {
        let (Wheel { role, motion, footing, .. }, def) = (&self.wheels[index], &self.def.wheels[index]);
        let (chassis, Axes { left, up, .. }) = (&world[self.chassis], self.axes);
        let (steering, drop) =
            (libm::atan2f(motion.heading.y, motion.heading.x), motion.reach.within(0.0, role.travel));
        let about = |axis: Vec3, angle: f32| Rotation::<D>::by(spin_of::<D>(axis * angle));
        let turn = about(up, -steering).after(&about(left, motion.angle)).normalized();
        let frame = Frame::new(chassis.state.pose.position.point(), chassis.quaternion());
        let position = frame.point_out((role.mount - up * drop).as_dvec3());
        let contact = footing.filter(|_| motion.reach <= role.travel).map(|footing| {
            let load = (motion.spring + motion.stop) * footing.gradient.length();
            let part = world.shape(footing.shape.body, footing.shape.index).and_then(|shape| shape.part(footing.facet));
            WheelContact {
                shape: footing.shape,
                part,
                point: position - (footing.normal * def.radius).as_dvec3(),
                normal: footing.normal,
                load,
                forward_force: motion.grip.x,
                side_force: -motion.grip.y,
                forward_slip: motion.slide.x,
                side_slip: -motion.slide.y,
                skidding: load > 0.0
                    && motion.grip.length() >= 0.999 * footing.friction * load
                    && motion.slide.length() > world.settings.sleep_speed,
            }
        });
        WheelState {
            position,
            rotation: chassis.state.pose.rotation.after(&turn).quaternion(),
            local_position: def.position - up * drop,
            local_rotation: turn.quaternion(),
            radius: def.radius,
            width: 2.0 * role.half_width,
            steering,
            spin: motion.spin,
            compression: 1.0 - drop / role.travel,
            contact,
        }
    }
}

/// A 2D world has no vehicles, but code that draws both dimensions may ask.
impl<D: Dim> World<D> {
    /// The definition of a body's vehicle, if it has one.
    pub fn vehicle(&self, chassis: BodyId) -> Option<&VehicleDef> {
        Some(&self.vehicles.all[self.vehicles.place_of(chassis).ok()?].def)
    }

    /// Every vehicle, that of the oldest body first.
    pub fn vehicles(&self) -> impl ExactSizeIterator<Item = (BodyId, &VehicleDef)> {
        self.vehicles.all.iter().map(|vehicle| (vehicle.chassis, &vehicle.def))
    }

    /// A vehicle's wheels, in the order of its definition. None if the body is no vehicle.
    pub fn wheels(&self, chassis: BodyId) -> impl Iterator<Item = WheelState> {
        (0..).map_while(move |index| self.wheel(chassis, index))
    }

    /// One wheel, unless the body is no vehicle or has no such wheel.
    pub fn wheel(&self, chassis: BodyId, index: usize) -> Option<WheelState> {
        let vehicle = &self.vehicles.all[self.vehicles.place_of(chassis).ok()?];
        (index < vehicle.wheels.len()).then(|| vehicle.report(self, index))
    }
}
