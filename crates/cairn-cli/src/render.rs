//! `cairn render`: plays a scene and draws it.

use crate::arguments::{Output, PlayOptions, RenderOptions};
use crate::terminal;
use anyhow::Result;
use cairn_draw::{Camera, Gif, Picture};
use cairn_scene::Scene;
use cairn_sim::{D2, D3, Executor};
use indicatif::ProgressBar;
use std::path::Path;

/// About how many frames a second a GIF has. Viewers slow down those that are much faster.
const FRAME_RATE: f32 = 30.0;

pub fn render(options: &RenderOptions) -> Result<()> {
    let scene = Scene::load(&options.play.scene)?;
    let player = Player::new(&options.play, if matches!(options.output, Output::Gif(_)) { 2 } else { 1 })?;
    let view = View::new(&scene, options.width, options.height)?;
    let (Output::Png(path) | Output::Gif(path)) = &options.output;
    match options.output {
        Output::Png(_) => photograph(scene, &player, view, path)?,
        Output::Gif(_) => film(scene, &player, view, path)?,
    }
    drop(player);
    Ok(terminal::print(&format!("Wrote {}", path.display()))?)
}

fn photograph(mut scene: Scene, player: &Player, mut view: View, path: &Path) -> Result<()> {
    player.play(&mut scene, 1, |_| Ok(()))?;
    view.include(&scene);
    Ok(view.draw(&scene).save_png(path)?)
}

/// Plays the scene twice, which gives the same motion: once to aim the camera at all of it, then to draw.
fn film(mut rehearsal: Scene, player: &Player, mut view: View, path: &Path) -> Result<()> {
    let timestep = rehearsal.settings().fixed_timestep;
    let stride = ((1.0 / FRAME_RATE / timestep).round() as u32).max(1);
    let mut scene = Scene::load(&player.options.scene)?;
    player.play(&mut rehearsal, stride, |scene| {
        view.include(scene);
        Ok(())
    })?;
    let mut gif = Gif::create(path, &[view.draw(&scene), view.draw(&rehearsal)], timestep * stride as f32)?;
    player.play(&mut scene, stride, |scene| Ok(gif.add(&view.draw(scene))?))?;
    Ok(gif.finish()?)
}

struct Player<'a> {
    options: &'a PlayOptions,
    executor: Executor,
    progress: ProgressBar,
}

impl<'a> Player<'a> {
    fn new(options: &'a PlayOptions, passes: u64) -> Result<Self> {
        Ok(Self {
            options,
            executor: options.executor()?,
            progress: terminal::progress(passes * u64::from(options.steps)),
        })
    }

    /// Shows the scene to `watch` at the start, after every `stride` steps, and at the end.
    fn play(&self, scene: &mut Scene, stride: u32, mut watch: impl FnMut(&Scene) -> Result<()>) -> Result<()> {
        for step in 0..self.options.steps {
            if step % stride == 0 {
                watch(scene)?;
            }
            scene.step_with(&self.executor)?;
            self.progress.inc(1);
        }
        watch(scene)
    }
}

/// A camera for each dimension that has bodies. If both have, they stand side by side.
enum View {
    Flat(Camera<D2>),
    Solid(Camera<D3>),
    Both(Camera<D2>, Camera<D3>),
}

impl View {
    fn new(scene: &Scene, width: u16, height: u16) -> Result<Self> {
        Ok(match (scene.world::<D2>().body_count(), scene.world::<D3>().body_count()) {
            (_, 0) => Self::Flat(Camera::new(width, height)?),
            (0, _) => Self::Solid(Camera::new(width, height)?),
            _ => Self::Both(Camera::new(width / 2, height)?, Camera::new(width - width / 2, height)?),
        })
    }

    fn include(&mut self, scene: &Scene) {
        if let Self::Flat(camera) | Self::Both(camera, _) = self {
            camera.include(scene.world());
        }
        if let Self::Solid(camera) | Self::Both(_, camera) = self {
            camera.include(scene.world());
        }
    }

    fn draw(&self, scene: &Scene) -> Picture {
        match self {
            Self::Flat(camera) => camera.draw(scene.world()),
            Self::Solid(camera) => camera.draw(scene.world()),
            Self::Both(flat, solid) => flat.draw(scene.world()).beside(&solid.draw(scene.world())),
        }
    }
}
