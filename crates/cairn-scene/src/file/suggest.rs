//! Guesses what a wrong name was meant to be.

use crate::error::quote;

/// Longer names are not compared, since that takes quadratic time.
const LONGEST: usize = 100;

/// Without case and word breaks.
pub(super) fn folded(name: &str) -> String {
    name.chars().filter(|mark| !matches!(mark, '_' | '-' | ' ')).flat_map(char::to_lowercase).collect()
}

/// The candidate that is a few slips of the hand away, or that `given` is a part of.
pub(super) fn nearest<S: AsRef<str>>(given: &str, candidates: impl IntoIterator<Item = S>) -> Option<S> {
    let given = folded(Some(given).filter(|given| given.len() <= LONGEST)?);
    let allowed = (given.chars().count() + 1).div_euclid(4).min(3);
    let distance = |candidate: &str| {
        let candidate = folded(Some(candidate).filter(|candidate| candidate.len() <= LONGEST)?);
        let close = candidate.len().abs_diff(given.len()) <= 2 * allowed;
        let slips = close.then(|| strsim::osa_distance(&given, &candidate)).filter(|&slips| slips <= allowed);
        slips.or_else(|| (given.len() >= 4 && candidate.contains(&given)).then_some(allowed + 1))
    };
    let scored = candidates.into_iter().filter_map(|candidate| Some((distance(candidate.as_ref())?, candidate)));
    scored.min_by_key(|&(distance, _)| distance).map(|(_, candidate)| candidate)
}

/// Such as `: did you mean "floor"?`, or nothing.
pub(super) fn hint<S: AsRef<str>>(given: &str, candidates: impl IntoIterator<Item = S>) -> String {
    nearest(given, candidates).map(|name| format!(": did you mean {}?", quote(name.as_ref()))).unwrap_or_default()
}

/// A hint, or else such as `: expected a, b or c`.
pub(super) fn hint_or_all(given: &str, candidates: &[&str]) -> String {
    let names: Vec<_> = candidates.iter().map(|name| quote(name).replace('"', "")).collect();
    match (hint(given, candidates), names.as_slice()) {
        (hint, _) if !hint.is_empty() => hint,
        (_, []) => String::new(),
        (_, [only]) => format!(": expected {only}"),
        (_, [rest @ .., last]) => format!(": expected {} or {last}", rest.join(", ")),
    }
}

/// Whether a component's name is a slip for a known one. It is stricter than [`nearest`], because any other name is
/// the game's own: `Sounds` is not `Bounds`, and `Waiter` is not `Water`.
pub(super) fn is_near_miss(given: &str, known: &str) -> bool {
    fn stem(name: &str) -> &str {
        name.strip_suffix("2d").or(name.strip_suffix("3d")).unwrap_or(name)
    }
    if given.len() > LONGEST || given.bytes().next().map(|b| b | 32) != known.bytes().next().map(|b| b | 32) {
        return false;
    }
    let (given, known) = (folded(given), folded(known));
    let (bare, wanted) = (stem(&given), stem(&known));
    let plausible = wanted.len() > 6 || bare.len() <= wanted.len() || bare.starts_with(wanted);
    let slip = |a: &str, b: &str| a.len().abs_diff(b.len()) <= 1 && strsim::osa_distance(a, b) <= 1;
    plausible && slip(bare, wanted) || wanted.len() < known.len() && slip(&given, &known)
}
