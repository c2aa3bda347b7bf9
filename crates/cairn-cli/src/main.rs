//! The `cairn` command: runs, checks, renders and edits scene files.
//!
//! `cairn new DIR` writes a small project to start from, and `cairn help` lists the rest.

mod arguments;
mod events;
mod input;
mod new;
mod player;
mod render;
mod report;
mod run;
#[cfg_attr(not(feature = "lua"), path = "no_scripting.rs")]
mod scripting;
mod terminal;

use anyhow::{Result, bail};
use arguments::{Arguments, Command};
use cairn_scene::{LoadError, Scene};
use clap::Parser;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

fn main() -> ExitCode {
    let arguments = Arguments::try_parse().unwrap_or_else(|error| terminal::exit_with_usage(&error));
    let outcome = match arguments.command {
        Command::Run(options) => run::run(&options),
        Command::Check { scene } => check(&scene),
        #[cfg(feature = "editor")]
        Command::Edit { scene } => edit(scene.as_deref()),
        Command::Schema => schema(),
        Command::Types => types(),
        Command::New { folder } => new::new(&folder),
        Command::Render(options) => render::render(&options),
    };
    match outcome {
        Err(error) if !is_closed_pipe(&error) => {
            match error.downcast_ref::<LoadError>() {
                Some(refusal) => refusal.report().lines().for_each(terminal::print_error),
                None => terminal::print_error(&format!("error: {error:#}")),
            }
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

fn check(path: &Path) -> Result<()> {
    let scene = Scene::load(path)?;
    if let [others @ .., last] = &scripting::faults(&scene)[..] {
        others.iter().for_each(|fault| terminal::print_error(&format!("error: {fault}")));
        bail!("{last}");
    }
    let count = scene.entity_count();
    Ok(terminal::print(&format!("{} is valid: {}", path.display(), terminal::count(count, "entity", "entities")))?)
}

#[cfg(feature = "editor")]
fn edit(path: Option<&Path>) -> Result<()> {
    use cairn_editor::Editor;
    Ok(cairn_editor::run(path.map_or_else(|| Ok(Editor::with_gallery()), Editor::open)?)?)
}

fn schema() -> Result<()> {
    Ok(format!("{:#}", cairn_scene::schema()).lines().try_for_each(terminal::print)?)
}

fn types() -> Result<()> {
    Ok(io::stdout().write_all(scripting::type_definitions()?.as_bytes())?)
}

/// A reader such as `head` that has seen enough is no failure.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
