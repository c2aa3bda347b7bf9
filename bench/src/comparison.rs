//! Cairn's measurement of a workload beside the rivals'.

use crate::contest::CAIRN;
use crate::results::Results;
use crate::rivals;
use workloads::{Measurement, Workload};

/// No workload counts for more than this in a mean.
pub const CAP: f64 = 8.0;

pub struct Comparison<'a> {
    pub workload: &'a Workload,
    pub cairn: Option<&'a Measurement>,
    pub rivals: Vec<(&'static str, &'a Measurement)>,
}

impl<'a> Comparison<'a> {
    pub fn new(workload: &'a Workload, results: &'a Results) -> Self {
        let names = rivals::names(workload.dimension).iter();
        let rivals = names.filter_map(|&name| Some((name, results.get(workload, name)?))).collect();
        Self { workload, cairn: results.get(workload, CAIRN), rivals }
    }

    /// The rival with the least of something, and its value.
    pub fn best_rival(&self, value: impl Fn(&Measurement) -> Option<f64>) -> Option<(&'static str, f64)> {
        self.rivals.iter().filter_map(|&(name, rival)| Some((name, value(rival)?))).min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// The fastest rival's time over Cairn's.
    pub fn ratio(&self) -> Option<f64> {
        Some(self.best_rival(|rival| Some(rival.seconds))?.1 / self.cairn?.seconds)
    }

    pub fn ratio_to(&self, name: &str) -> Option<f64> {
        Some(self.rivals.iter().find(|rival| rival.0 == name)?.1.seconds / self.cairn?.seconds)
    }
}

pub fn groups<'a, 'b>(comparisons: &'a [Comparison<'b>]) -> impl Iterator<Item = &'a [Comparison<'b>]> {
    comparisons.chunk_by(|a, b| a.workload.group == b.workload.group)
}

/// The geometric mean of the capped ratios.
pub fn mean_ratio(comparisons: &[Comparison]) -> Option<f64> {
    let logs: Vec<_> = comparisons.iter().filter_map(Comparison::ratio).map(|ratio| ratio.min(CAP).ln()).collect();
    (!logs.is_empty()).then(|| (logs.iter().sum::<f64>() / logs.len() as f64).exp())
}
