//! A scene in an engine.

use crate::{Edit, Engine, Scene, State};

pub struct World<'a, E: Engine> {
    // First, so that it is dropped before the forms that it may point to.
    pub engine: E,
    pub ids: Vec<E::Id>,
    forms: Vec<E::Form>,
    scene: &'a Scene,
}

impl<'a, E: Engine> World<'a, E> {
    /// Fills an empty engine.
    pub fn load(mut engine: E, scene: &'a Scene) -> Self {
        let forms: Vec<_> = scene.forms.iter().map(|parts| E::prepare(parts)).collect();
        let ids: Vec<_> = scene.bodies.iter().map(|body| engine.add_body(body, &forms[body.form])).collect();
        engine.add_joints(&scene.joints, &ids);
        engine.finish_loading();
        Self { engine, ids, forms, scene }
    }

    pub(crate) fn edit(&mut self, index: usize, edit: Edit) {
        match edit {
            Edit::Launch(velocity) => self.engine.set_velocity(self.ids[index], velocity),
            Edit::Respawn => {
                let body = &self.scene.bodies[index];
                self.engine.remove_body(self.ids[index]);
                self.ids[index] = self.engine.add_body(body, &self.forms[body.form]);
            }
        }
    }

    pub(crate) fn run(&mut self, steps: usize) {
        (0..steps).for_each(|_| self.engine.step());
    }

    pub(crate) fn states(&self) -> Vec<State> {
        self.ids.iter().map(|&id| self.engine.state(id)).collect()
    }
}
