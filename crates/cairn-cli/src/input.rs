//! The file of `--input`: what the player does before each step.

use anyhow::{Context, Result};
use cairn_scene::Input;
use serde::Deserialize;
use std::collections::VecDeque;
use std::num::NonZeroU32;
use std::path::Path;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with a step")]
struct Cue {
    step: NonZeroU32,
    #[serde(default)]
    press: Vec<String>,
    #[serde(default)]
    release: Vec<String>,
    pointer: Option<[f32; 2]>,
}

/// In the order of the steps.
#[derive(Default)]
pub struct Recording(VecDeque<Cue>);

impl Recording {
    pub fn load(path: &Path) -> Result<Self> {
        let read = || -> Result<Vec<Cue>> {
            Ok(serde_json::from_str(std::fs::read_to_string(path)?.trim_start_matches('\u{feff}'))?)
        };
        let mut cues = read().with_context(|| format!("cannot read the input {}", path.display()))?;
        cues.sort_by_key(|cue| cue.step);
        Ok(Self(cues.into()))
    }

    pub fn apply(&mut self, step: u32, input: &mut Input) {
        while let Some(cue) = self.0.pop_front_if(|cue| cue.step.get() <= step) {
            cue.press.iter().for_each(|key| input.press(key));
            cue.release.iter().for_each(|key| input.release(key));
            cue.pointer.into_iter().for_each(|pointer| input.set_pointer(pointer));
        }
    }
}
