//! `cairn render`: plays a scene and draws it.

use crate::arguments::{Output, RenderOptions};
use crate::player::Player;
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
    let passes = if matches!(options.output, Output::Gif(_)) { 2 } else { 1 };
    let progress = terminal::progress(passes * u64::from(options.play.steps));
    let studio = Studio { options, executor: options.play.executor()?, progress };
    let (player, path) = match &options.output {
        Output::Png(path) => (studio.photograph(path)?, path),
        Output::Gif(path) => (studio.film(path)?, path),
    };
    drop(studio);
    let printed = terminal::print(&format!("Wrote {}", path.display()));
    player.finish()?;
    Ok(printed?)
}

struct Studio<'a> {
    options: &'a RenderOptions,
    executor: Executor,
    progress: ProgressBar,
}

impl Studio<'_> {
    fn player(&self) -> Result<Player> {
        let mut player = Player::new(&self.options.play, &self.executor)?;
        player.set_viewport(self.options.width, self.options.height);
        player.start();
        Ok(player)
    }

    fn photograph(&self, path: &Path) -> Result<Player> {
        let (mut player, mut view) = (self.player()?, View::new(self.options)?);
        self.play(&mut player, 1, |player| {
            player.print_log(&self.progress);
            Ok(())
        })?;
        view.include(player.scene());
        view.draw(player.scene()).save_png(path)?;
        Ok(player)
    }

    /// Plays the scene twice, which gives the same motion: once to aim the camera at all of it, then to draw.
    fn film(&self, path: &Path) -> Result<Player> {
        let (mut rehearsal, mut player, mut view) = (self.player()?, self.player()?, View::new(self.options)?);
        let timestep = player.scene().settings().fixed_timestep;
        let stride = ((1.0 / FRAME_RATE / timestep).round() as u32).max(1);
        self.play(&mut rehearsal, stride, |rehearsal| {
            rehearsal.drop_log();
            view.include(rehearsal.scene());
            Ok(())
        })?;
        let samples = [view.draw(player.scene()), view.draw(rehearsal.scene())];
        let mut gif = Gif::create(path, &samples, timestep * stride as f32)?;
        self.play(&mut player, stride, |player| {
            player.print_log(&self.progress);
            Ok(gif.add(&view.draw(player.scene()))?)
        })?;
        gif.finish()?;
        Ok(player)
    }

    /// Shows the player to `watch` at the start, after every `stride` steps, and at the end.
    fn play(&self, player: &mut Player, stride: u32, mut watch: impl FnMut(&mut Player) -> Result<()>) -> Result<()> {
        for step in 0..self.options.play.steps {
            if step % stride == 0 {
                watch(player)?;
            }
            player.step();
            self.progress.inc(1);
        }
        watch(player)
    }
}

/// Shows each dimension that has had bodies. If both have, they stand side by side.
struct View {
    whole: Cameras,
    halves: Cameras,
    has_bodies: [bool; 2],
}

type Cameras = (Camera<D2>, Camera<D3>);

impl View {
    fn new(&RenderOptions { width, height, .. }: &RenderOptions) -> Result<Self> {
        let whole = (Camera::new(width, height)?, Camera::new(width, height)?);
        let halves = (Camera::new(width / 2, height)?, Camera::new(width - width / 2, height)?);
        Ok(Self { whole, halves, has_bodies: [false; 2] })
    }

    fn include(&mut self, scene: &Scene) {
        self.has_bodies[0] |= scene.world::<D2>().body_count() > 0;
        self.has_bodies[1] |= scene.world::<D3>().body_count() > 0;
        for (flat, solid) in [&mut self.whole, &mut self.halves] {
            flat.include(scene.world());
            solid.include(scene.world());
        }
    }

    fn draw(&mut self, scene: &Scene) -> Picture {
        let (flat, solid) = if self.has_bodies == [true; 2] { &mut self.halves } else { &mut self.whole };
        // A camera takes the picture's size from itself.
        let viewpoint = scene.camera().and_then(|camera| scene.viewpoint(camera, [1.0; 2]));
        flat.look_through(viewpoint);
        solid.look_through(viewpoint);
        match self.has_bodies {
            [_, false] => flat.draw(scene.world()),
            [false, true] => solid.draw(scene.world()),
            [true, true] => flat.draw(scene.world()).beside(&solid.draw(scene.world())),
        }
    }
}
