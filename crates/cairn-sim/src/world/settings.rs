//! The calls that read and change a world's settings.

use super::World;
use crate::storage::Key;
use crate::{Dim, Error, Settings};

impl<D: Dim> World<D> {
    /// The settings in use.
    pub fn settings(&self) -> &Settings<D> {
        &self.settings
    }

    /// Changes the settings from the next step on. Forbidding sleep wakes every body.
    pub fn set_settings(&mut self, settings: Settings<D>) -> Result<(), Error> {
        (D::entry().set_settings)(self, settings)
    }

    /// The acceleration of a free body.
    pub fn gravity(&self) -> D::Vector {
        self.settings.gravity
    }

    /// Changes gravity from the next step on. That wakes nothing; [`wake_all`](Self::wake_all) does.
    pub fn set_gravity(&mut self, gravity: impl Into<D::Vector>) -> Result<(), Error> {
        self.set_settings(Settings { gravity: gravity.into(), ..self.settings })
    }

    pub(super) fn change_settings(&mut self, settings: Settings<D>) -> Result<(), Error> {
        settings.check()?;
        if settings.units_per_meter != self.settings.units_per_meter && self.body_count() > 0 {
            return Err(Error::invalid("units_per_meter", "cannot change while the world has bodies"));
        }
        let before = std::mem::replace(&mut self.settings, settings);
        if self.waters.adapt(&before, &settings) {
            self.rouse_all();
        }
        let (wake, retime) =
            (before.allow_sleep && !settings.allow_sleep, before.fixed_timestep != settings.fixed_timestep);
        for index in 0..if wake || retime { self.stores.moving.bodies.len() } else { 0 } {
            let body = &self.stores.moving.bodies[index];
            if body.is_alive() && (wake || !body.sleeping) {
                self.rouse(Key(index as u32));
                self.refresh_body(Key(index as u32));
            }
        }
        Ok(())
    }
}
