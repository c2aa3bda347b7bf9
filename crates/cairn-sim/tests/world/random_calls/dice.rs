//! Random arguments, of which some are bad or extreme.

use crate::support::*;

pub struct Dice {
    pub rng: Rng,
    /// What one number in ten is replaced by, if anything.
    pub odd: &'static [f32],
}

pub const BAD: &[f32] = &[f32::NAN, f32::INFINITY, f32::NEG_INFINITY, 1e30, -1e30, 0.0, -0.0];
pub const EXTREME: &[f32] = &[1e-30, 1e-9, 2e-4, 1e-2, 1e2, 1e4, 1e6, 1e9, -1.0, -1e4, -1e9];

impl Dice {
    pub fn one_in(&mut self, count: u32) -> bool {
        self.rng.u32(..count) == 0
    }

    pub fn maybe<T>(&mut self, one_in: u32, make: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.one_in(one_in).then(|| make(self))
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    pub fn number(&mut self, low: f32, high: f32) -> f32 {
        if !self.odd.is_empty() && self.one_in(10) { self.pick(self.odd) } else { low + (high - low) * self.rng.f32() }
    }

    fn triple(&mut self, most: f32) -> Vec3 {
        Vec3::from_array([(); 3].map(|()| self.number(-most, most)))
    }

    pub fn vector<D: Space>(&mut self, most: f32) -> D::Vector {
        D::lower_vector(self.triple(most))
    }

    pub fn spin<D: Space>(&mut self, most: f32) -> D::Spin {
        D::lower_spin(self.triple(most))
    }

    pub fn point<D: Space>(&mut self) -> D::Point {
        D::place(self.triple(1.0) * vec3(4.0, 1.5, 1.0) + 2.0 * Vec3::Y)
    }

    pub fn rotation<D: Space>(&mut self) -> D::Rotation {
        D::lower_rotation(Quat::from_vec4(self.triple(1.0).extend(self.number(-1.0, 1.0))))
    }

    pub fn body_type(&mut self) -> BodyType {
        self.pick(&[BodyType::Static, BodyType::Kinematic, BodyType::Dynamic, BodyType::Dynamic, BodyType::Dynamic])
    }

    pub fn filter(&mut self) -> Filter {
        Filter::new(self.rng.u64(..4), self.rng.u64(..4)).group(self.rng.u32(..3))
    }

    pub fn locks(&mut self) -> Locks {
        Locks::from_bits_truncate(self.rng.u8(..))
    }

    /// Any kind that the dimension has.
    pub fn geometry<D: Space>(&mut self, surface: bool) -> Result<Geometry<D>, Error> {
        let [a, b, c] = [(); 3].map(|()| self.number(0.15, 0.6));
        let (half_extents, flat) = (D::vector(a, b, c), D::DIMENSIONS == 2);
        Ok(match self.rng.u32(..if surface { 11 } else { 7 }) {
            0 | 1 => Geometry::Box { half_extents },
            2 => Geometry::Ball { radius: a },
            3 => Geometry::Capsule { radius: a, half_height: b },
            4 => Hull::new(&[(); 9].map(|()| self.vector::<D>(0.6)))?.into(),
            5 if flat => Geometry::RoundedBox { half_extents, radius: 0.3 * c },
            6 if flat => Hull::segment(half_extents, self.vector::<D>(1.0))?.into(),
            5 => Geometry::Cylinder { radius: a, half_height: b },
            6 => Geometry::TaperedCapsule { top_radius: a, bottom_radius: b, half_height: c },
            7 | 8 => D::tiled_floor(1.0, 0.5).scaled(D::vector(2.0 * a, 1.0, -c))?.geometry,
            _ if flat => {
                Mesh::from_source(MeshSource::Tilemap(Tilemap::from_fn(6, 3, [a, -b], |_, _| self.rng.bool())?))?.into()
            }
            _ => {
                let heights = (0..16).map(|_| self.number(0.0, 1.0)).collect();
                Mesh::from_source(MeshSource::HeightField(HeightField { heights, columns: 4, scale: vec3(a, b, c) }))?
                    .into()
            }
        })
    }

    pub fn shape<D: Space>(&mut self, surface: bool) -> Result<Shape<D>, Error> {
        Ok(Shape {
            geometry: self.geometry(surface)?,
            offset: self.maybe(2, |dice| dice.vector::<D>(0.4)).unwrap_or_default(),
            rotation: self.maybe(2, Self::rotation::<D>).unwrap_or_default(),
            density: self.number(0.5, 5.0),
            friction: self.maybe(3, |dice| dice.number(0.0, 1.5)),
            restitution: self.maybe(5, |dice| dice.number(0.0, 1.0)),
            rolling_resistance: self.maybe(3, |dice| dice.number(0.0, 0.3)).unwrap_or_default(),
            surface_velocity: self.maybe(15, |dice| dice.vector::<D>(2.0)).unwrap_or_default(),
            filter: self.maybe(6, Self::filter).unwrap_or_default(),
            sensor: self.one_in(6),
            one_way: self.maybe(12, |dice| OneWay::Toward(dice.vector::<D>(1.0))).unwrap_or_default(),
            stay_events: self.one_in(6),
            hit_events: self.one_in(4),
            pre_solve: self.one_in(6),
            user_data: self.rng.u64(..2),
        })
    }

    pub fn body<D: Space>(&mut self) -> Result<BodyDef<D>, Error> {
        let (body_type, count) = (self.body_type(), self.pick(&[0, 1, 1, 1, 1, 2, 3]));
        Ok(BodyDef {
            buoyancy: self.maybe(2, |dice| dice.number(0.0, 5.0)).unwrap_or_default(),
            water_drag: self.number(0.0, 2.0),
            water_angular_drag: self.number(0.0, 0.5),
            body_type,
            shapes: (0..count).map(|_| self.shape(body_type != BodyType::Dynamic)).collect::<Result<_, _>>()?,
            position: self.point::<D>(),
            rotation: self.rotation::<D>(),
            velocity: self.maybe(4, |dice| dice.vector::<D>(3.0)).unwrap_or_default(),
            angular_velocity: self.maybe(4, |dice| dice.spin::<D>(3.0)).unwrap_or_default(),
            mass: self.maybe(5, |dice| dice.number(0.1, 50.0)).unwrap_or_default(),
            center_of_mass: self.maybe(10, |dice| dice.vector::<D>(0.3)),
            inertia: self.maybe(10, |dice| D::lower_inertia(glam::Mat3::IDENTITY * dice.number(0.1, 2.0))),
            gravity_scale: self.maybe(5, |dice| dice.number(-0.2, 2.0)).unwrap_or(1.0),
            linear_damping: self.number(0.0, 1.0),
            angular_damping: self.number(0.0, 2.0),
            friction: self.maybe(6, |dice| dice.number(0.0, 1.0)),
            restitution: self.maybe(10, |dice| dice.number(0.0, 1.0)),
            locks: self.maybe(8, Self::locks).unwrap_or_default(),
            allow_sleep: !self.one_in(20),
            continuous: self.one_in(5),
            enabled: !self.one_in(12),
            substeps: self.maybe(15, |dice| dice.number(0.0, 20.0) as u32).unwrap_or_default(),
            user_data: self.rng.u64(..),
        })
    }

    pub fn joint<D: Space>(&mut self, a: BodyId, b: BodyId) -> Result<JointDef<D>, Error> {
        let mut def = match self.pick(&JointKind::ALL) {
            JointKind::Mouse => JointDef::mouse(a, b, self.point::<D>()),
            JointKind::Cone => JointDef::cone(a, b, self.number(0.0, 3.0)),
            JointKind::Path => {
                JointDef::path(a, b, Curve::new(&[(); 4].map(|()| self.vector::<D>(3.0)), self.rng.bool())?)
            }
            JointKind::Gear => JointDef::gear(a, b, self.number(0.5, 2.0)),
            JointKind::Pulley => JointDef::pulley(a, b, self.point::<D>(), self.point::<D>()),
            kind => JointDef::new(kind, a, b),
        };
        def.pivot = self.maybe(2, Self::point::<D>);
        for _ in 0..3 {
            let mut changed = def.clone();
            self.change_joint(&mut changed);
            // Most fields apply to few kinds.
            def = if changed.check().is_ok() || self.one_in(20) { changed } else { def };
        }
        Ok(def)
    }

    pub fn change_joint<D: Space>(&mut self, def: &mut JointDef<D>) {
        let spring = Spring::new(self.number(0.5, 10.0), self.number(0.0, 2.0));
        let (low, high) = (self.number(-1.0, 0.0), self.number(0.0, 2.0));
        match self.rng.u32(..11) {
            0 | 1 => def.limits = self.rng.bool().then_some([low, high]),
            2 => def.motor = Some(Motor::speed(low).max_force(10.0 * high)),
            3 => def.motor = self.rng.bool().then_some(Motor::position(low).spring(spring)),
            4 => def.spring = Some(spring),
            5 => def.limit_spring = Some(spring),
            6 => def.friction = high,
            7 => def.break_force = Some(50.0 * high),
            8 => (def.linear_axes[0], def.angular_axes[2]) = (Freedom::Limited(low, high), Freedom::Free),
            9 => def.anchor_b = Some(self.vector::<D>(0.5)),
            _ => def.collide_connected ^= true,
        }
    }
}
