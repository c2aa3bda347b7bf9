//! Gives running scripts their new code when their files change.

use crate::document::Document;
use crate::log::{Log, Source};
use cairn_lua::Scripts;
use eframe::egui;
use std::collections::BTreeMap;
use std::time::SystemTime;

const SECONDS_BETWEEN_LOOKS: f64 = 0.25;

/// It looks at the few files in use, which also serves editors that save by replacing a file.
#[derive(Default)]
pub(super) struct Watcher {
    /// The time and length of each file, if it is there.
    seen: BTreeMap<String, Option<(SystemTime, u64)>>,
    next_look: f64,
}

impl Watcher {
    pub(super) fn look(&mut self, document: &mut Document, log: &mut Log, context: &egui::Context) {
        let (now, step) = (context.input(|input| input.time), document.scene().step_count());
        context.request_repaint_after_secs(SECONDS_BETWEEN_LOOKS as f32);
        let Some((scripts, game)) = document.app.system_and_context::<Scripts>().filter(|_| now >= self.next_look)
        else {
            return;
        };
        self.next_look = now + SECONDS_BETWEEN_LOOKS;
        for file in scripts.files(game.scene_id()) {
            let facts = std::fs::metadata(game.scene().folder().unwrap_or(".".as_ref()).join(&file));
            let state = facts.and_then(|facts| Ok((facts.modified()?, facts.len()))).ok();
            if self.seen.insert(file.clone(), state).is_some_and(|before| before != state) {
                match scripts.reload(game, &file) {
                    Ok(()) => log.add(step, Source::Message, &format!("Reloaded {file}")),
                    Err(error) => log.add(step, Source::Fault, &error.to_string()),
                }
                document.version += 1;
            }
        }
    }
}
