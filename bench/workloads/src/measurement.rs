//! What one run of a workload gives.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A measure of what an engine did, so that none wins by doing less.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Figure {
    /// The mean depth of the deepest hundredth of contacts, in mm.
    Overlap,
    /// The mean gap of the widest hundredth of joints, in mm.
    JointGap,
    /// The furthest that a body is from its start, in mm.
    Drift,
    /// The root mean square, in mm/s.
    Speed,
    /// The root mean square distance from the start, in mm.
    Travel,
    /// Bodies that fell out of the world.
    Lost,
    /// Of all queries together.
    Hits,
    /// How far the mean hit lies along its ray or cast, in mm.
    Reach,
    /// Contacts that began.
    Touches,
    /// Entries into sensors.
    Sensed,
}

/// A position and a quaternion.
pub type Pose = ([f32; 3], [f32; 4]);

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Measurement {
    /// For one step, query, build, snapshot or frame.
    pub seconds: f64,
    /// The 99th percentile of the steps, in seconds.
    pub slowest_step: Option<f64>,
    pub bytes_per_body: Option<f64>,
    pub figures: BTreeMap<Figure, f64>,
    /// The mean seconds of each.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub stages: Vec<(String, f64)>,
    /// Of the moving bodies at the end, from which the overlap is measured.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub poses: Vec<Pose>,
}
