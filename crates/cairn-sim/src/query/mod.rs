//! Questions about where things are: rays, casts of shapes, overlaps and distances.

mod api;
mod camera;
mod casts;
mod filter;
pub(crate) mod geometry;
mod nearness;
mod primitives;
mod probe;
mod ray;
mod results;
mod search;

pub(crate) use api::QueryEntry;
pub use api::distance;
pub use camera::{Projection, Viewpoint};
pub use filter::{Among, Platforms, QueryFilter};
pub(crate) use nearness::bounds_of;
pub use primitives::RayHit;
pub(crate) use probe::{Posed, Probe, posed};
pub(crate) use ray::check_reach;
pub use ray::{Coordinates, Ray};
pub use results::{Hit, Proximity};
pub(crate) use search::{Candidates, Search, frame_of};

/// A shape that is no deeper than this in another only touches it, in metres.
const TOUCH: f64 = 2.5e-4;
/// A ray that starts within this of a surface starts on it, in metres.
const SKIN: f64 = 1e-5;
