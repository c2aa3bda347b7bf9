//! Rapier as a rival, and its collision detection as the tape that measures every engine's overlap.
#![allow(
    clippy::duplicate_mod,
    reason = "the two crates share their API but no trait, so engine.rs is compiled for each"
)]

mod d2;
mod d3;

pub use d2::engine::Rapier as Rapier2d;
pub use d3::engine::Rapier as Rapier3d;

/// The calling thread is one of the workers, which saves Rapier a hand-off in each step.
fn start_threads(threads: usize) {
    static STARTED: std::sync::Once = std::sync::Once::new();
    let pool = rapier3d::rayon::ThreadPoolBuilder::new().num_threads(threads).use_current_thread();
    STARTED.call_once(|| pool.build_global().expect("nothing else starts rayon's pool"));
}
