//! Whether Cairn did the same work as the rivals, and as well.

use crate::comparison::Comparison;
use workloads::Figure;

/// The most that a figure may be, given the best rival's.
fn allowance(figure: Figure, best: f64) -> f64 {
    match figure {
        Figure::Lost => best,
        // A tall stack still rings when the run ends.
        Figure::Speed => 2.5 * best + 2.0,
        _ => 1.25 * best + 2.0,
    }
}

/// The factor by which a figure may lie outside the rivals' range, on top of their own disagreement.
fn spread(figure: Figure) -> f64 {
    match figure {
        Figure::Hits | Figure::Reach => 1.01,
        Figure::Speed | Figure::Touches => 1.4,
        _ => 1.15,
    }
}

/// Names each figure that falls short, with Cairn's value and the rivals'.
pub fn verdict(comparison: &Comparison) -> Option<String> {
    let (workload, cairn) = (comparison.workload, comparison.cairn?);
    if comparison.rivals.is_empty() || workload.low.is_empty() && workload.alike.is_empty() {
        return None;
    }
    let judge = |&figure: &Figure| {
        let theirs = comparison.rivals.iter().filter_map(|(_, rival)| rival.figures.get(&figure).copied());
        let (ours, least, most) =
            (cairn.figures.get(&figure), theirs.clone().reduce(f64::min), theirs.reduce(f64::max));
        let (Some(&ours), Some(least), Some(most)) = (ours, least, most) else {
            return Some(format!("{figure:?} not measured"));
        };
        if workload.low.contains(&figure) {
            return (ours > allowance(figure, least)).then(|| format!("{figure:?} {ours:.1} / {least:.1}"));
        }
        let room = spread(figure) * if least > 0.0 { most / least } else { 1.0 };
        (!(least / room..=most * room).contains(&ours))
            .then(|| format!("{figure:?} {ours:.0} / {least:.0} to {most:.0}"))
    };
    let shortfalls: Vec<_> = workload.low.iter().chain(workload.alike).filter_map(judge).collect();
    Some(if shortfalls.is_empty() { "ok".into() } else { shortfalls.join(", ") })
}
