//! What scripts said, what happened in the steps, and what went wrong.

use crate::entities::name;
use cairn_scene::{App, Level, Scene};
use cairn_sim::Phase;
use std::collections::VecDeque;

const MOST_LINES: usize = 2000;
/// More in one frame are only counted. Nobody could read them, and writing them would cost more than the step.
const MOST_EVENTS_IN_A_FRAME: usize = 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    Message,
    Event,
    Fault,
}

pub struct Line {
    pub step: u64,
    pub source: Source,
    pub text: String,
}

#[derive(Default)]
pub struct Log {
    /// Apart, so that a flood of events does not push the rest out.
    pub messages: VecDeque<Line>,
    pub events: VecDeque<Line>,
}

impl Log {
    pub fn add(&mut self, step: u64, source: Source, text: &str) {
        let lines = if source == Source::Event { &mut self.events } else { &mut self.messages };
        lines.extend(text.lines().map(|text| Line { step, source, text: text.into() }));
        lines.drain(..lines.len().saturating_sub(MOST_LINES));
    }

    pub fn take_messages(&mut self, app: &mut App) {
        let step = app.scene().step_count();
        for message in app.context_mut().log.drain(..) {
            self.add(step, if message.level == Level::Error { Source::Fault } else { Source::Message }, &message.text);
        }
    }

    pub fn add_events(&mut self, scene: &Scene) {
        let events = scene.events();
        let contacts = events.contacts().filter(|contact| contact.phase != Phase::Stay).map(|contact| {
            let [a, b] = [contact.a, contact.b].map(|entity| name(scene, entity));
            let text = match (contact.sensor, contact.phase) {
                (true, Phase::Enter) => format!("{b} entered {a}"),
                (true, _) => format!("{b} left {a}"),
                (false, Phase::Enter) => format!("{a} touched {b}"),
                (false, _) => format!("{a} parted from {b}"),
            };
            (contact.step, text)
        });
        let breaks = events.joints_broken().map(|joint| {
            (joint.step, format!("The joint of {} broke at a force of {:.1}", name(scene, joint.entity), joint.force))
        });
        for (count, (step, text)) in breaks.chain(contacts).take(MOST_EVENTS_IN_A_FRAME + 1).enumerate() {
            self.add(step, Source::Event, if count < MOST_EVENTS_IN_A_FRAME { &text } else { "… and more" });
        }
    }
}
