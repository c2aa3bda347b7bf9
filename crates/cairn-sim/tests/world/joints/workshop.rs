//! One experiment in several guises: in other units, at other masses, and tilted far from the origin.
//!
//! A test speaks in the workshop's own metres, kilograms and axes, and must find the same in each.

pub use crate::support::*;
use std::ops::{Deref, DerefMut};

#[derive(Clone)]
pub struct Workshop<D: Space> {
    pub scene: Scene<D>,
    /// A static body without shapes, whose frame is the workshop's.
    pub ground: BodyId,
    origin: DVec3,
    tilt: Quat,
    /// A metre and a kilogram, in the world's units.
    pub meter: f32,
    pub kilogram: f32,
}

/// A joint's state in the workshop's terms.
#[derive(Clone, Copy, Debug)]
pub struct Reading {
    pub position: f32,
    pub speed: f32,
    pub angle: f32,
    pub angular_speed: f32,
    pub swing: Vec2,
    pub force: Vec3,
    pub torque: Vec3,
}

pub fn workshops<D: Space>(gravity: f32) -> impl Iterator<Item = Workshop<D>> {
    let askew = Quat::from_axis_angle(if D::DIMENSIONS == 2 { Vec3::Z } else { vec3(0.48, -0.6, 0.64) }, 2.1);
    let guises = [
        ("plain", 0.0, Quat::IDENTITY, 1.0, 1.0),
        ("pixels, light", 0.0, Quat::from_rotation_z(PI), 64.0, 0.01),
        ("far, tilted, heavy", 5000.0, askew, 1.0, 500.0),
    ];
    guises.into_iter().map(move |(name, far, tilt, meter, kilogram)| {
        println!("workshop: {name}");
        let (up, origin) = (tilt * Vec3::Y, DVec3::splat(far));
        let gravity = D::lower_vector(up * -gravity * meter);
        let mut scene =
            Scene::new().with(|all| *all = Settings { gravity, ..Settings::in_units(meter, D::lower_vector(up)) });
        let ground = scene.add(BodyDef::fixed().at(D::lower_point(origin)).rotation(D::lower_rotation(tilt)));
        Workshop { scene, ground, origin: D::lift_point(D::lower_point(origin)), tilt, meter, kilogram }
    })
}

impl<D: Space> Workshop<D> {
    pub fn point(&self, place: Vec3) -> D::Point {
        D::lower_point(self.origin + self.tilt.as_dquat() * (D::flatten(place) * self.meter).as_dvec3())
    }

    /// A length or velocity along the world's axes.
    pub fn vector(&self, vector: Vec3) -> D::Vector {
        D::lower_vector(self.tilt * D::flatten(vector) * self.meter)
    }

    /// A length or velocity in a body's frame.
    pub fn local(&self, vector: Vec3) -> D::Vector {
        D::lower_vector(vector * self.meter)
    }

    pub fn newtons(&self, force: f32) -> f32 {
        force * self.kilogram * self.meter
    }

    pub fn newton_meters(&self, torque: f32) -> f32 {
        self.newtons(torque) * self.meter
    }

    /// A dynamic box along the workshop's axes.
    pub fn describe(&self, size: Vec3, place: Vec3, mass: f32) -> BodyDef<D> {
        let size = size * self.meter;
        let body = BodyDef::dynamic().at(self.point(place)).rotation(D::lower_rotation(self.tilt));
        body.shape(D::block(size.x, size.y, size.z)).mass(mass * self.kilogram)
    }

    pub fn block(&mut self, size: Vec3, place: Vec3, mass: f32) -> BodyId {
        let def = self.describe(size, place, mass);
        self.add(def)
    }

    /// A cube of 0.2 m.
    pub fn weight(&mut self, place: Vec3, mass: f32) -> BodyId {
        self.block(Vec3::splat(0.2), place, mass)
    }

    /// A cube of 1 m with this inertia about every axis.
    pub fn wheel(&mut self, place: Vec3, inertia: f32) -> BodyId {
        self.block(Vec3::ONE, place, 6.0 * inertia)
    }

    /// A beam of 3 kg from the origin to 2 m along X. Its inertia about that end is [`BEAM_INERTIA`].
    pub fn beam(&mut self) -> BodyId {
        self.block(vec3(2.0, 0.1, 0.1), Vec3::X, 3.0)
    }

    #[track_caller]
    pub fn join(&mut self, def: JointDef<D>) -> JointId {
        self.add_joint(def).unwrap()
    }

    /// Joins a body to the ground at a place, with what `finish` adds.
    #[track_caller]
    pub fn mount(
        &mut self,
        kind: JointKind,
        body: BodyId,
        place: Vec3,
        finish: impl FnOnce(JointDef<D>, &Self) -> JointDef<D>,
    ) -> JointId {
        let def = finish(JointDef::new(kind, self.ground, body).at(self.point(place)), self);
        self.join(def)
    }

    pub fn launch(&mut self, body: BodyId, velocity: Vec3, spin: Vec3) {
        let (velocity, spin) = (self.vector(velocity), D::lower_spin(self.tilt * spin));
        self.set_velocity(body, velocity).unwrap();
        self.set_angular_velocity(body, spin).unwrap();
    }

    pub fn damp(&mut self, body: BodyId) {
        self.set_damping(body, 3.0, 3.0).unwrap();
    }

    pub fn position(&self, body: BodyId) -> Vec3 {
        self.tilt.inverse() * (D::lift_point(self[body].position()) - self.origin).as_vec3() / self.meter
    }

    pub fn rotation(&self, body: BodyId) -> Quat {
        self.tilt.inverse() * self[body].quaternion()
    }

    pub fn velocity(&self, body: BodyId) -> Vec3 {
        self.tilt.inverse() * self.scene.velocity(body) / self.meter
    }

    pub fn spin(&self, body: BodyId) -> Vec3 {
        self.tilt.inverse() * self.scene.spin(body)
    }

    pub fn mass(&self, body: BodyId) -> f32 {
        self[body].mass() / self.kilogram
    }

    /// About the body's own centre.
    pub fn spin_momentum(&self, body: BodyId) -> Vec3 {
        let (turn, inertia) = (self.rotation(body), D::lift_inertia(self[body].inertia()));
        turn * (inertia * (turn.inverse() * self.spin(body))) / self.newton_meters(1.0)
    }

    pub fn kinetic_energy(&self, body: BodyId) -> f32 {
        0.5 * (self.mass(body) * self.velocity(body).length_squared() + self.spin_momentum(body).dot(self.spin(body)))
    }

    pub fn read(&self, joint: JointId) -> Reading {
        let state = self.joint_state(joint).unwrap();
        let unit = if self.joint(joint).unwrap().kind.is_angular() { 1.0 } else { self.meter };
        Reading {
            position: state.position / unit,
            speed: state.speed / unit,
            angle: state.angle,
            angular_speed: state.angular_speed,
            swing: state.swing.into(),
            force: self.tilt.inverse() * D::lift_vector(state.force) / self.newtons(1.0),
            torque: self.tilt.inverse() * D::lift_spin(state.torque) / self.newton_meters(1.0),
        }
    }

    /// The distance between a joint's anchors.
    pub fn gap(&self, joint: JointId) -> f32 {
        let [a, b] = self.joint_state(joint).unwrap().anchors.map(D::lift_point);
        a.distance(b) as f32 / self.meter
    }

    /// Steps, and returns what `measure` finds after each step.
    pub fn trace<T>(&mut self, steps: usize, mut measure: impl FnMut(&Self) -> T) -> Vec<T> {
        let executor = Executor::single();
        let step = |_| {
            self.step_with(&executor);
            measure(self)
        };
        let found = (0..steps).map(step).collect();
        self.validate().unwrap();
        found
    }

    /// Steps, and returns the greatest that `measure` finds.
    pub fn peak(&mut self, steps: usize, measure: impl FnMut(&Self) -> f32) -> f32 {
        self.trace(steps, measure).into_iter().max_by(|a, b| a.total_cmp(b)).filter(|peak| peak.is_finite()).unwrap()
    }

    /// Steps, and returns the seconds between the rises of `measure` through 0.
    pub fn period(&mut self, steps: usize, measure: impl FnMut(&Self) -> f32) -> f32 {
        let values = self.trace(steps, measure);
        let rise = |(step, pair): (usize, &[f32])| {
            (pair[0] < 0.0 && pair[1] >= 0.0).then(|| step as f32 + pair[0] / (pair[0] - pair[1]))
        };
        let rises: Vec<f32> = values.windows(2).enumerate().filter_map(rise).collect();
        STEP * (rises[rises.len() - 1] - rises[0]) / (rises.len() - 1) as f32
    }

    /// A joint of any kind between two bodies that lie along X, which leaves them free to move where it can.
    pub fn any_joint(&self, kind: JointKind, a: BodyId, b: BodyId) -> JointDef<D> {
        let (from, to) = (self.position(a), self.position(b));
        let joint = JointDef::new(kind, a, b);
        let middle = joint.clone().at(self.point(from.midpoint(to)));
        match kind {
            JointKind::Distance | JointKind::Motor | JointKind::Gear => joint,
            JointKind::RackAndPinion => joint.ratio(1.0 / self.meter),
            JointKind::Mouse => JointDef::mouse(a, b, self.point(to)),
            JointKind::Pulley => JointDef::pulley(a, b, self.point(from + Vec3::Y), self.point(to + Vec3::Y)),
            JointKind::Path => {
                let points =
                    [vec3(-1.0, 0.5, 0.0), Vec3::ZERO, vec3(1.0, 0.5, 0.0)].map(|point| self.local(to - from + point));
                JointDef::path(a, b, Curve::new(&points, false).unwrap())
            }
            JointKind::Cone => middle.swing_limits(0.5, 0.5),
            JointKind::SwingTwist => middle.swing_limits(0.3, 0.9).limits(-0.5, 0.5),
            JointKind::SixDof => {
                let travel = Freedom::Limited(-0.2 * self.meter, 0.2 * self.meter);
                let turns = [Freedom::Locked, Freedom::Locked, Freedom::Limited(-1.0, 1.0)];
                middle.linear_axes([travel, travel, Freedom::Locked]).angular_axes(turns)
            }
            JointKind::Prismatic | JointKind::Wheel => middle.limits(-0.5 * self.meter, 0.5 * self.meter),
            _ => middle,
        }
    }
}

pub const BEAM_INERTIA: f32 = 3.0 + 3.0 * (4.0 + 0.01) / 12.0;

pub fn kinds<D: Space>() -> impl Iterator<Item = JointKind> {
    JointKind::ALL.into_iter().filter(|kind| kind.exists_in(D::DIMENSIONS)).inspect(|kind| println!("kind: {kind:?}"))
}

/// How far a spring of this frequency gives under the weight that it carries.
pub fn sag(frequency: f32) -> f32 {
    GRAVITY / (TAU * frequency).powi(2)
}

impl<D: Space> Deref for Workshop<D> {
    type Target = Scene<D>;

    fn deref(&self) -> &Scene<D> {
        &self.scene
    }
}

impl<D: Space> DerefMut for Workshop<D> {
    fn deref_mut(&mut self) -> &mut Scene<D> {
        &mut self.scene
    }
}
