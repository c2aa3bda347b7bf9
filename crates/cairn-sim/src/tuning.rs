//! The lengths and rates that trade speed against quality, in metres and seconds.
//! Each use multiplies a length or speed by the world's units per metre.

/// Stands for "no such point" and "no limit" in lanes, where infinity times zero would be NaN.
pub(crate) const FAR: f32 = 1e12;

/// Shapes get a contact when they are this close, plus what they may approach in one step.
pub(crate) const MARGIN: f32 = 0.02;

/// A contact is recomputed once its shapes have moved against each other by this share of the smaller one's
/// inner radius, or by [`MAX_DRIFT`]. Until then only its gaps change.
pub(crate) const DRIFT_SHARE: f32 = 0.03;
pub(crate) const MAX_DRIFT: f32 = 0.008;
/// A cylinder or tapered capsule gets this share of that. A contact that lags its curved side would keep it rocking.
pub(crate) const SMOOTH_DRIFT_SHARE: f32 = 0.05;

/// Shapes touch from the first gap until the second, so that jitter causes no events.
pub(crate) const TOUCH_GAP: f32 = 0.001;
pub(crate) const PARTING_GAP: f32 = 0.01;

/// A shape's box in the broad phase has this share of its reach to spare, up to [`MAX_SPARE`].
pub(crate) const SPARE_SHARE: f32 = 0.15;
pub(crate) const MAX_SPARE: f32 = 0.1;
/// That box also covers this many further steps at the present velocity.
pub(crate) const STEPS_AHEAD: f32 = 1.0;

/// A spring, with its frequency as a share of the substep rate.
#[derive(Clone, Copy)]
pub(crate) struct Spring {
    pub rate_share: f32,
    pub damping_ratio: f32,
}

pub(crate) const CONTACT_SPRING: Spring = Spring { rate_share: 0.125, damping_ratio: 10.0 };
/// Against a body that does not give way, so that nothing is pressed through the ground.
pub(crate) const GROUND_SPRING: Spring = Spring { rate_share: 0.25, damping_ratio: 5.0 };
pub(crate) const JOINT_SPRING: Spring = Spring { rate_share: 0.25, damping_ratio: 2.0 };

/// A patch is solved again if its points upset each other by the first speed, until they do so by the second.
pub(crate) const SWEEP_SPEEDS: [f32; 2] = [0.5, 0.02];
/// For an island that needs further substeps.
pub(crate) const CAREFUL_SWEEP_SPEEDS: [f32; 2] = [0.02, 0.005];

/// The fastest that overlapping shapes are pushed apart.
pub(crate) const MAX_PUSH_SPEED: f32 = 3.0;
/// The most passes that spread a bounce. Each halves what a ball loses to a supported body of its own mass.
pub(crate) const BOUNCE_PASSES: usize = 6;
/// A body turns by at most this many radians in one step, unless it is so small that its rim is then slower than
/// twice its own speed plus [`RIM_SPEED`]. So any ball can roll.
pub(crate) const MAX_TURN: f32 = std::f32::consts::PI;
pub(crate) const RIM_SPEED: f32 = 15.0;

/// Small islands are packed into tiles of about this many bodies, whose rows fit a core's cache.
pub(crate) const TILE_BODIES: usize = 256;
/// Steps between the searches for islands that can sleep or move to another tile.
pub(crate) const REGROUP_PERIOD: u64 = 8;
/// Steps between the searches for towers.
pub(crate) const TOWER_PERIOD: u64 = 32;

/// A step in the ground lower than this is a seam, which bodies pass without catching.
pub(crate) const SEAM_HEIGHT: f32 = 0.005;

/// An island gets at least these substeps if a contact or joint in it ties masses of this ratio. The choice
/// follows from its make-up and never from its errors, since that would feed energy in.
pub(crate) const CONTACT_EFFORT: [(f32, u32); 2] = [(24.0, 8), (200.0, 16)];
/// If the lighter body has several shapes, whose contacts upset each other.
pub(crate) const COMPOUND_EFFORT: [(f32, u32); 3] = [(6.0, 8), (24.0, 16), (96.0, 32)];
pub(crate) const JOINT_EFFORT: [(f32, u32); 2] = [(16.0, 16), (200.0, 32)];
/// It also gets more if a joint's burden passes this: the mass that it carries, over the reduced mass of its two
/// bodies and the metres between them. With four substeps such a joint hangs 1.2% longer.
pub(crate) const JOINT_BURDEN: f32 = 170.0;
/// What a carried body weighs beyond the links that carry it counts this many times more.
pub(crate) const JOINT_SNATCH: f32 = 4.0;
pub(crate) const MOST_JOINT_SUBSTEPS: u32 = 64;

/// Ground lighter than this share of a vehicle feels that much less of its wheels' forces.
pub(crate) const LIGHTEST_GROUND: f32 = 0.01;

/// A body that hangs by joints may pause at the end of a swing for this many sleep times, and stay awake.
pub(crate) const LONGEST_PAUSE: f32 = 10.0;
