//! `cairn new`: writes a small project.

use crate::{scripting, terminal};
use anyhow::{Context, Result, bail};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

pub fn new(folder: &Path) -> Result<()> {
    let files = [
        ("scene.json", include_str!("../template/scene.json").into()),
        ("scripts/ball.lua", include_str!("../template/ball.lua").into()),
        ("input.json", include_str!("../template/input.json").into()),
        ("scene.schema.json", format!("{:#}\n", cairn_scene::schema())),
        ("cairn.d.luau", scripting::type_definitions()?),
        (".vscode/settings.json", include_str!("../template/settings.json").into()),
    ];
    let files = files.map(|(name, text): (_, String)| (folder.join(name), text));
    if let Some((path, _)) = files.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
        bail!("{} exists already, so nothing was written", path.display());
    }
    for (path, _) in &files {
        let parent = path.parent().unwrap_or(folder);
        fs::create_dir_all(parent).with_context(|| format!("cannot make the folder {}", parent.display()))?;
    }
    for (path, text) in &files {
        let write = || -> io::Result<()> { File::create_new(path)?.write_all(text.as_bytes()) };
        write().with_context(|| format!("cannot write {}", path.display()))?;
    }
    terminal::print(&format!("Wrote a project to {}. In that folder, try:", folder.display()))?;
    terminal::print("  cairn run scene.json --input input.json")?;
    Ok(terminal::print("  cairn render scene.json --input input.json --steps 240 -o run.gif")?)
}
