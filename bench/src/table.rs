//! The results as Markdown.

use crate::comparison::{Comparison, groups, mean_ratio};
use crate::rivals::RAPIER;
use crate::verdict::verdict;
use workloads::Measurement;

/// A heading, and the cell of a workload that has one.
type Column = (&'static str, fn(&Comparison) -> Option<String>);

const COLUMNS: [Column; 8] = [
    ("Workload", |row| Some(row.workload.id())),
    ("Cairn", |row| Some(duration(row.cairn?.seconds))),
    ("Fastest rival", |row| best_rival(row, |one| Some(one.seconds), duration)),
    ("Ratio", |row| Some(format!("{:.2}", row.ratio()?))),
    // Rapier's snapshot is a whole copy of the world in both dimensions. Jolt's is not.
    ("To Rapier", |row| Some(format!("{:.2}", row.ratio_to(RAPIER).filter(|_| row.workload.group == "rollback")?))),
    ("Slowest step in 100: Cairn / best", |row| side_by_side(row, |one| one.slowest_step, duration)),
    ("Bytes per body: Cairn / best", |row| side_by_side(row, |one| one.bytes_per_body, |bytes| format!("{bytes:.0}"))),
    ("Quality", verdict),
];

/// With three digits.
pub fn duration(seconds: f64) -> String {
    let units = [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs")];
    let (size, unit) = units.into_iter().find(|&(size, _)| seconds >= size).unwrap_or((1e-9, "ns"));
    let value = seconds / size;
    let decimals = usize::from(value < 10.0) + usize::from(value < 100.0);
    format!("{value:.decimals$} {unit}")
}

fn best_rival(row: &Comparison, value: fn(&Measurement) -> Option<f64>, show: fn(f64) -> String) -> Option<String> {
    row.best_rival(value).map(|(name, best)| format!("{} ({name})", show(best)))
}

fn side_by_side(row: &Comparison, value: fn(&Measurement) -> Option<f64>, show: fn(f64) -> String) -> Option<String> {
    let sides = [row.cairn.and_then(value).map(show), best_rival(row, value, show)];
    sides.iter().any(Option::is_some).then(|| sides.map(|side| side.unwrap_or("-".into())).join(" / "))
}

pub fn tables(comparisons: &[Comparison], with_stages: bool) -> String {
    let stages = with_stages.then(|| stage_table(comparisons)).flatten();
    groups(comparisons).map(group_table).chain(stages).chain(summary(comparisons)).collect::<Vec<_>>().join("\n")
}

fn group_table(group: &[Comparison]) -> String {
    let columns: Vec<_> = COLUMNS.iter().filter(|(_, cell)| group.iter().any(|row| cell(row).is_some())).collect();
    let rows = group.iter().map(|row| columns.iter().map(|(_, cell)| cell(row).unwrap_or_default()).collect());
    markdown(columns.iter().map(|column| column.0), rows.collect())
}

fn stage_table(comparisons: &[Comparison]) -> Option<String> {
    let timed = comparisons.iter().filter_map(|row| Some((row.workload.id(), &row.cairn?.stages)));
    let timed: Vec<_> = timed.filter(|(_, stages)| !stages.is_empty()).collect();
    let headings = ["Workload"].into_iter().chain(timed.first()?.1.iter().map(|stage| stage.0.as_str()));
    let rows = timed
        .iter()
        .map(|(id, stages)| [id.clone()].into_iter().chain(stages.iter().map(|stage| duration(stage.1))).collect());
    Some(markdown(headings, rows.collect()))
}

fn summary(comparisons: &[Comparison]) -> Option<String> {
    let summarize = |group: &[Comparison]| {
        let ratios = group.iter().filter_map(|row| Some((row.ratio()?, row.workload.id())));
        let (least, worst) = ratios.min_by(|a, b| a.0.total_cmp(&b.0))?;
        Some(vec![
            group[0].workload.group.into(),
            format!("{:.2}", mean_ratio(group)?),
            format!("{least:.2} ({worst})"),
        ])
    };
    let rows: Vec<_> = groups(comparisons).filter_map(summarize).collect();
    (!rows.is_empty()).then(|| markdown(["Group", "Mean ratio", "Least"].into_iter(), rows))
}

/// Padded, so that it reads well in a terminal too.
fn markdown<'a>(headings: impl Iterator<Item = &'a str>, mut rows: Vec<Vec<String>>) -> String {
    rows.insert(0, headings.map(String::from).collect());
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<_> = (0..rows[0].len()).map(width).collect();
    rows.insert(1, widths.iter().map(|&width| "-".repeat(width)).collect());
    let line = |row: &Vec<String>| {
        let cells: Vec<_> = row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:width$}")).collect();
        format!("| {} |\n", cells.join(" | "))
    };
    rows.iter().map(line).collect()
}
