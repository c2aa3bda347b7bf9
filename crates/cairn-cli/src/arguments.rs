//! The command line. The comments on its fields are the help text.

use cairn_sim::{Executor, Simd};
use clap::{Args, Parser, Subcommand, ValueEnum, value_parser};
use std::path::PathBuf;

/// Runs, checks and renders the scene files of Cairn, a 2D and 3D physics engine.
#[derive(Parser)]
#[command(name = "cairn", version)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Play a scene and report how it ends
    Run(RunOptions),
    /// List the faults of a scene and its scripts without playing it
    Check {
        /// The scene file
        scene: PathBuf,
    },
    /// Print the JSON Schema of scene files, for editors
    Schema,
    /// Print the types of the Lua modules, for editors
    Types,
    /// Play a scene and draw its end as a PNG, or all of it as a GIF
    Render(RenderOptions),
    /// Open the editor, to build a scene, play it and look into it
    #[cfg(feature = "editor")]
    Edit {
        /// The scene file. Without one, the editor starts with a gallery
        scene: Option<PathBuf>,
    },
    /// Write a small project: a scene, a script, and what editors need
    New {
        /// Where to write it. No file there is overwritten
        #[arg(value_name = "DIR")]
        folder: PathBuf,
    },
}

#[derive(Args)]
pub struct PlayOptions {
    /// The scene file
    pub scene: PathBuf,
    /// How many fixed steps to play
    #[arg(long, value_name = "N", default_value_t = 600)]
    pub steps: u32,
    /// A JSON list of what to press and release, and where to point, before each step
    #[arg(long, value_name = "FILE")]
    pub input: Option<PathBuf>,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "T", value_parser = value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
    /// The widest instruction set to use
    #[arg(long, value_name = "LEVEL", default_value = "auto")]
    simd: SimdCap,
}

#[derive(Args)]
pub struct RunOptions {
    #[command(flatten)]
    pub play: PlayOptions,
    /// List each enter and exit, hit and broken joint
    #[arg(long)]
    pub events: bool,
    /// List the position and load of each joint at the end
    #[arg(long)]
    pub joints: bool,
    /// Print one JSON object and nothing else
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct RenderOptions {
    #[command(flatten)]
    pub play: PlayOptions,
    /// The file to write, ending in .png or .gif
    #[arg(short, long, value_name = "FILE", value_parser = parse_output)]
    pub output: Output,
    /// The width in pixels
    #[arg(long, value_name = "W", default_value_t = 960, value_parser = value_parser!(u16).range(16..=4096))]
    pub width: u16,
    /// The height in pixels
    #[arg(long, value_name = "H", default_value_t = 540, value_parser = value_parser!(u16).range(16..=4096))]
    pub height: u16,
}

#[derive(Clone, Copy, ValueEnum)]
enum SimdCap {
    Scalar,
    Sse,
    Avx2,
    Avx512,
    Auto,
}

#[derive(Clone)]
pub enum Output {
    Png(PathBuf),
    Gif(PathBuf),
}

fn parse_output(text: &str) -> Result<Output, &'static str> {
    let path = PathBuf::from(text);
    match path.extension() {
        Some(extension) if extension.eq_ignore_ascii_case("png") => Ok(Output::Png(path)),
        Some(extension) if extension.eq_ignore_ascii_case("gif") => Ok(Output::Gif(path)),
        _ => Err("the name must end in .png or .gif"),
    }
}

impl PlayOptions {
    pub fn executor(&self) -> Result<Executor, cairn_sim::Error> {
        let executor = self.threads.map_or_else(|| Ok(Executor::default()), |threads| Executor::new(threads.into()))?;
        Ok(executor.with_simd(match self.simd {
            SimdCap::Scalar => Simd::Scalar,
            SimdCap::Sse => Simd::Sse,
            SimdCap::Avx2 => Simd::Avx2,
            SimdCap::Avx512 => Simd::Avx512,
            SimdCap::Auto => Simd::best(),
        }))
    }
}
