//! What a body's definition said, as far as the body does not hold it in another form.

use crate::math::Symmetric;
use crate::{BodyDef, Dim, Locks};

#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
#[serde(bound = "")]
pub(super) struct Options<D: Dim> {
    /// The mass and the inertia that it has, whether given or found.
    pub mass: f32,
    pub moments: Symmetric<f32, D::Spins>,
    pub locks: Locks,
    pub substeps: u32,
    pub gravity_scale: f32,
    pub damping: [f32; 2],
    /// The buoyancy, the drag and the angular drag.
    pub water: [f32; 3],
    continuous: bool,
    given_mass: f32,
    friction: Option<f32>,
    restitution: Option<f32>,
    center_of_mass: Option<D::Vector>,
    inertia: Option<D::Inertia>,
}

impl<D: Dim> Options<D> {
    /// As yet without mass or inertia.
    pub fn of(def: &BodyDef<D>) -> Self {
        let BodyDef {
            locks,
            substeps,
            gravity_scale,
            continuous,
            mass: given_mass,
            friction,
            restitution,
            center_of_mass,
            inertia,
            ..
        } = *def;
        let damping = [def.linear_damping, def.angular_damping];
        let (water, mass, moments) = ([def.buoyancy, def.water_drag, def.water_angular_drag], 0.0, Symmetric::zero());
        Self {
            mass,
            moments,
            locks,
            substeps,
            gravity_scale,
            damping,
            water,
            continuous,
            given_mass,
            friction,
            restitution,
            center_of_mass,
            inertia,
        }
    }

    /// With the default for all else.
    pub fn definition(&self) -> BodyDef<D> {
        let Self {
            locks,
            substeps,
            gravity_scale,
            continuous,
            given_mass: mass,
            friction,
            restitution,
            center_of_mass,
            inertia,
            ..
        } = *self;
        let ([linear_damping, angular_damping], [buoyancy, water_drag, water_angular_drag]) =
            (self.damping, self.water);
        let plain =
            BodyDef { locks, substeps, gravity_scale, continuous, mass, friction, restitution, ..BodyDef::default() };
        BodyDef {
            center_of_mass,
            inertia,
            linear_damping,
            angular_damping,
            buoyancy,
            water_drag,
            water_angular_drag,
            ..plain
        }
    }
}

impl<D: Dim> PartialEq for Options<D> {
    fn eq(&self, other: &Self) -> bool {
        let given =
            |of: &Self| (of.continuous, of.given_mass, of.friction, of.restitution, of.center_of_mass, of.inertia);
        let rest = |of: &Self| (of.locks, of.substeps, of.gravity_scale, of.damping, of.water);
        self.mass == other.mass
            && (0..D::SPINS).all(|i| (0..=i).all(|j| self.moments[[i, j]] == other.moments[[i, j]]))
            && rest(self) == rest(other)
            && given(self) == given(other)
    }
}
