//! A depth buffer that remembers which face is nearest at each sample.

use glam::{DVec2, DVec3};

#[derive(Clone, Copy)]
pub(super) struct Sample {
    /// Greater is nearer.
    pub(super) nearness: f32,
    pub(super) face: u32,
}

pub(super) struct Raster {
    width: usize,
    height: usize,
    samples: Vec<Sample>,
}

impl Raster {
    const NOTHING: Sample = Sample { nearness: f32::NEG_INFINITY, face: u32::MAX };

    pub(super) fn new(width: usize, height: usize) -> Self {
        Self { width, height, samples: vec![Self::NOTHING; width * height] }
    }

    pub(super) fn size(&self) -> DVec2 {
        DVec2::new(self.width as f64, self.height as f64)
    }

    /// What covers a sample. Past the border, the nearest sample stands in.
    pub(super) fn get(&self, column: usize, row: usize) -> Option<Sample> {
        let sample = self.samples[row.min(self.height - 1) * self.width + column.min(self.width - 1)];
        (sample.face != Self::NOTHING.face).then_some(sample)
    }

    /// Four samples of a row, from `column` on. They must lie within the border.
    pub(super) fn run_of_four(&self, column: usize, row: usize) -> &[Sample] {
        &self.samples[row * self.width + column..][..4]
    }

    /// Draws a convex polygon whose corners are column, row and nearness.
    pub(super) fn fill(&mut self, corners: &[DVec3], face: u32) {
        for edge in corners.windows(2).skip(1) {
            self.fill_triangle([corners[0], edge[0], edge[1]], face);
        }
    }

    fn fill_triangle(&mut self, [a, b, c]: [DVec3; 3], face: u32) {
        let plane = (b - a).cross(c - a);
        if plane.z == 0.0 {
            return;
        }
        let slope = -plane.truncate() / plane.z;
        // The samples whose centres lie from `low` up to `high`.
        let span = |low: f64, high: f64, count: usize| (low + 0.5) as usize..((high + 0.5) as usize).min(count);
        for row in span(a.y.min(b.y).min(c.y), a.y.max(b.y).max(c.y), self.height) {
            let y = row as f64 + 0.5;
            let (mut left, mut right) = (f64::INFINITY, f64::NEG_INFINITY);
            for (from, to) in [(a, b), (b, c), (c, a)].into_iter().filter(|(from, to)| (from.y < y) != (to.y < y)) {
                let x = from.x + (y - from.y) / (to.y - from.y) * (to.x - from.x);
                (left, right) = (left.min(x), right.max(x));
            }
            for column in span(left, right, self.width) {
                let nearness = (a.z + slope.dot(DVec2::new(column as f64 + 0.5, y) - a.truncate())) as f32;
                let sample = &mut self.samples[row * self.width + column];
                if nearness > sample.nearness {
                    *sample = Sample { nearness, face };
                }
            }
        }
    }
}
