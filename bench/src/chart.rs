//! The ratios as a bar chart in SVG, with a panel for each dimension.

use crate::comparison::{CAP, Comparison, groups, mean_ratio};
use workloads::Dimension;

// The background is clear, and each colour has a contrast of 3.5 or more with both white and a dark page.
const INK: &str = "#747e8a";
const FASTER: &str = "#2f81d8";
const SLOWER: &str = "#d0602a";

const LABEL_WIDTH: f64 = 170.0;
/// Of a bar at the cap.
const BAR_WIDTH: f64 = 256.0;
/// With room for the number after the longest bar.
const PANEL_WIDTH: f64 = BAR_WIDTH + 54.0;
const WIDTH: f64 = LABEL_WIDTH + 2.0 * PANEL_WIDTH;
const ROW_HEIGHT: f64 = 19.0;
const BAR_HEIGHT: f64 = 12.0;

#[derive(Default)]
struct Chart {
    elements: Vec<String>,
    /// The baseline of the row that is being drawn.
    y: f64,
}

pub fn draw(comparisons: &[Comparison]) -> String {
    let mut chart = Chart { y: ROW_HEIGHT, ..Chart::default() };
    chart.text(0.0, r#"font-size="15" font-weight="bold""#, "Cairn's speed over that of the fastest rival");
    chart.y += ROW_HEIGHT;
    chart.text(0.0, "", &format!("The dashed line is equal speed. No bar counts for more than {CAP}×."));
    groups(comparisons).for_each(|group| chart.group(group));
    let height = chart.y + ROW_HEIGHT;
    let size = format!(r#"width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}""#);
    let style = format!(r#"font-family="Helvetica, Arial, sans-serif" font-size="13" fill="{INK}""#);
    format!("<svg xmlns=\"http://www.w3.org/2000/svg\" {size} {style}>\n{}\n</svg>\n", chart.elements.join("\n"))
}

fn x_of(dimension: Dimension, ratio: f64) -> f64 {
    LABEL_WIDTH + dimension.pick(0.0, PANEL_WIDTH) + BAR_WIDTH * ratio.min(CAP) / CAP
}

impl Chart {
    fn group(&mut self, group: &[Comparison]) {
        let Some(mean) = mean_ratio(group) else { return };
        let bold = r#"font-weight="bold""#;
        self.y += 1.7 * ROW_HEIGHT;
        self.text(0.0, bold, &format!("{}: mean {mean:.1}×", group[0].workload.group));
        for dimension in Dimension::ALL {
            self.text(x_of(dimension, 0.0), bold, dimension.pick("2D", "3D"));
        }
        let top = self.y + 5.0;
        for (index, first) in group.iter().enumerate() {
            let is_namesake = |other: &&Comparison| other.workload.name == first.workload.name;
            if !group[..index].iter().any(|earlier| is_namesake(&earlier)) {
                self.y += ROW_HEIGHT;
                self.text(0.0, "", &first.workload.name.replace('_', " "));
                group.iter().filter(is_namesake).for_each(|comparison| self.bar(comparison));
            }
        }
        for dimension in Dimension::ALL {
            let (x, bottom) = (x_of(dimension, 1.0), self.y + 5.0);
            self.elements
                .push(format!(r#"<path d="M{x} {top:.1}V{bottom:.1}" stroke="{INK}" stroke-dasharray="3 2"/>"#));
        }
    }

    fn bar(&mut self, comparison: &Comparison) {
        let (Some(ratio), dimension) = (comparison.ratio(), comparison.workload.dimension) else { return };
        let (x, y, colour) =
            (x_of(dimension, 0.0), self.y + 1.5 - BAR_HEIGHT, if ratio < 1.0 { SLOWER } else { FASTER });
        let width = x_of(dimension, ratio) - x;
        self.elements.push(format!(
            r#"<rect x="{x}" y="{y:.1}" width="{width:.1}" height="{BAR_HEIGHT}" rx="2" fill="{colour}"/>"#
        ));
        let decimals = usize::from(ratio < 10.0);
        self.text(x_of(dimension, ratio.max(1.0)) + 5.0, "", &format!("{ratio:.decimals$}×"));
    }

    fn text(&mut self, x: f64, attributes: &str, text: &str) {
        self.elements.push(format!(r#"<text x="{x:.1}" y="{:.1}" {attributes}>{text}</text>"#, self.y));
    }
}
