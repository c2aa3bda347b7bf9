//! The order of a frame.

use super::scenes::Standing;
use super::{App, Context, SceneId, Slot, System};
use crate::{Error, Proxy, Scene, Tracked, Transform};
use cairn_components::{Entities, Pose};
use hecs::Entity;

const MOST_MESSAGES: usize = 1 << 16;

type Hook = fn(&mut dyn System, &mut Context);

impl App {
    /// Runs a frame of this many seconds: in each scene the whole steps that fit, then the frame hooks. Returns the
    /// most steps that a scene ran.
    ///
    /// # Errors
    /// If the time is negative or not finite, and then nothing runs. Otherwise the whole frame runs, and the error is
    /// the first that a hook returned, or the first body or joint that could not be built.
    pub fn frame(&mut self, frame_time: f32) -> Result<u32, Error> {
        cairn_sim::FrameClock::default().advance(frame_time, 1.0, 1)?;
        self.run_frame(Some(frame_time))
    }

    /// Runs a frame of exactly one step in each scene. What it leaves is drawn at the step's poses.
    pub fn step(&mut self) -> Result<(), Error> {
        self.run_frame(None).map(drop)
    }

    /// Runs the start hooks that have not run yet. A frame does this by itself.
    pub fn start(&mut self) -> Result<(), Error> {
        self.start_systems();
        self.finish()
    }

    fn run_frame(&mut self, frame_time: Option<f32>) -> Result<u32, Error> {
        if self.context.log.len() > MOST_MESSAGES {
            self.context.log.drain(..self.context.log.len() - MOST_MESSAGES / 2);
        }
        self.start_systems();
        let mut steps = 0;
        for index in 0..self.running.len() {
            let (id, due) = &mut self.running[index];
            *due = self.context.scenes.get_mut(*id).map_or(Ok(0), |scene| scene.begin_frame(frame_time))?;
            steps = steps.max(*due);
        }
        (0..steps).for_each(|step| self.run_step(step));
        self.for_each_scene(None, |app| {
            let step = app.context.dt;
            (app.context.dt, app.context.input.seen) = (frame_time.unwrap_or(step), app.input_seen);
            app.run(|system, context| system.update(context));
            app.context.settle();
        });
        self.input_seen = self.context.input.changes;
        self.finish().map(|()| steps)
    }

    fn run_step(&mut self, step: u32) {
        self.for_each_scene(Some(step), |app| app.run(|system, context| system.fixed_update(context)));
        self.for_each_scene(Some(step), |app| app.track_proxies());
        self.for_each_scene(Some(step), |app| {
            app.context.settle();
            let due = app.context.scene().physics.steps_due();
            app.run(|system, context| system.simulate(context));
            if app.context.scene().physics.steps_due() == due {
                app.context.scene_mut().physics.skip_step();
            }
        });
        self.for_each_scene(Some(step), |app| {
            app.run(|system, context| system.after_step(context));
            app.context.scenes.all[app.context.current].0.input_seen = app.context.input.changes;
        });
    }

    /// Also lists the scenes of this frame.
    fn start_systems(&mut self) {
        self.drop_unloaded_scenes();
        self.running.clear();
        for (place, _) in self.context.scenes.all.iter_mut().filter(|(place, _)| place.standing == Standing::Attached) {
            // A scene that has just joined sees only the presses since the last frame.
            if place.input_seen == u64::MAX {
                place.input_seen = self.input_seen;
            }
            self.running.push((place.id, 0));
        }
        self.for_each_scene(None, |app| {
            let id = app.context.scene_id();
            for slot in app.systems.iter_mut().filter(|slot| slot.enabled && !slot.started.contains(&id)) {
                app.context.settle();
                slot.started.push(id);
                slot.system.start(&mut app.context);
            }
        });
    }

    /// Makes each scene current in turn that is still attached, and that has this step in the frame.
    fn for_each_scene(&mut self, step: Option<u32>, work: impl Fn(&mut Self)) {
        for index in 0..self.running.len() {
            let (id, due) = self.running[index];
            if step.is_none_or(|step| step < due) && self.context.scenes.is_attached(id) {
                self.context.enter(id);
                work(self);
            }
        }
        self.context.current = 0;
    }

    fn run(&mut self, hook: Hook) {
        let id = self.context.scene_id();
        for slot in self.systems.iter_mut().filter(|slot| slot.enabled && slot.started.contains(&id)) {
            hook(&mut *slot.system, &mut self.context);
        }
    }

    /// Sends each proxy to where its original will be after the step.
    fn track_proxies(&mut self) {
        let (scenes, scene) = (&self.context.scenes, self.context.scene());
        let goal = |(entity, proxy): (Entity, &Tracked<Proxy>)| {
            let home = scenes.find(&proxy.scene)?;
            let (other, time) = (scenes.get(home)?, if scenes.is_attached(home) { self.context.dt } else { 0.0 });
            let time = if other.is_paused() { 0.0 } else { time };
            Some((
                entity,
                local_transform(
                    scene,
                    entity,
                    &other.physics.pose_ahead(&other.store, other.find(&proxy.entity)?, time),
                ),
            ))
        };
        self.proxies.extend(scene.query::<(Entity, &Tracked<Proxy>)>().iter().filter_map(goal));
        for (entity, transform) in self.proxies.drain(..) {
            self.context.scene_mut().insert(entity, transform).unwrap_or_else(|error| self.context.fail(error));
        }
    }

    pub(super) fn finish(&mut self) -> Result<(), Error> {
        self.drop_unloaded_scenes();
        self.context.error.take().map_or(Ok(()), Err)
    }

    fn drop_unloaded_scenes(&mut self) {
        while let Some(index) =
            self.context.scenes.all.iter().position(|(place, _)| place.standing == Standing::Leaving)
        {
            let id = self.context.scenes.all[index].0.id;
            self.systems.iter_mut().for_each(|slot| slot.stop(&mut self.context, |started| started == id));
            self.context.scenes.all.remove(index);
        }
    }
}

fn local_transform(scene: &Scene, entity: Entity, pose: &Pose) -> Transform {
    let parent = scene.parent(entity).and_then(|parent| scene.world_pose(parent)).unwrap_or(Pose::IDENTITY);
    let (position, rotation) =
        (parent.point_to_local(pose.position), parent.rotation_to_local(pose.rotation).as_quat());
    Transform { position, rotation, ..scene.store.transform(entity) }
}

impl Slot {
    /// Runs the stop hook for those of its scenes that are chosen.
    pub(super) fn stop(&mut self, context: &mut Context, chosen: impl Fn(SceneId) -> bool) {
        for id in self.started.extract_if(.., |id| chosen(*id)) {
            context.enter(id);
            self.system.stop(context);
        }
        context.current = 0;
    }
}

impl Context {
    fn enter(&mut self, id: SceneId) {
        self.current = self.scenes.index(id).unwrap_or(0);
        let (place, scene) = &self.scenes.all[self.current];
        (self.dt, self.input.seen) = (scene.settings().fixed_timestep, place.input_seen);
    }
}
