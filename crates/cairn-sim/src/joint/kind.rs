//! The kinds of joint.

/// What a joint holds and what it leaves free. All but `Spherical`, `Cone` and `SwingTwist` work in both dimensions.
///
/// A joint has a frame on each body. Sliding is along the first frame's X axis, and turning about its Z axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum JointKind {
    /// A weld: no motion.
    Fixed,
    /// A ball and socket: all rotation.
    Spherical,
    /// A hinge: rotation about one axis.
    Revolute,
    /// A slider: travel along one axis.
    Prismatic,
    /// A rod, rope or spring between the anchors.
    Distance,
    /// Pulls the second body's anchor to a point of the world. The first body feels nothing.
    Mouse,
    /// Sprung travel along one axis, and free spin.
    Wheel,
    /// Holds nothing, but drives the second body to an offset and rotation from the first.
    Motor,
    /// A ball and socket whose two axes stay within a half angle.
    Cone,
    /// A ball and socket with two limits on its swing and a range for its twist.
    SwingTwist,
    /// Each translation and rotation is free, locked or limited.
    SixDof,
    /// Keeps the second body's anchor on a curve that is fixed to the first. Rotation is free.
    Path,
    /// Keeps the first body's angle plus `ratio` times the second's constant. Each needs a hinge of its own.
    Gear,
    /// Keeps the first body's angle at `ratio` times the second's travel. They need a hinge and a slider of their own.
    RackAndPinion,
    /// Hangs the bodies from two points of the world, by one rope.
    Pulley,
}

impl JointKind {
    /// Every kind.
    pub const ALL: [Self; 15] = [
        Self::Fixed,
        Self::Spherical,
        Self::Revolute,
        Self::Prismatic,
        Self::Distance,
        Self::Mouse,
        Self::Wheel,
        Self::Motor,
        Self::Cone,
        Self::SwingTwist,
        Self::SixDof,
        Self::Path,
        Self::Gear,
        Self::RackAndPinion,
        Self::Pulley,
    ];

    /// Its name in scene files and messages.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Fixed => "fixed",
            Self::Spherical => "spherical",
            Self::Revolute => "revolute",
            Self::Prismatic => "prismatic",
            Self::Distance => "distance",
            Self::Mouse => "mouse",
            Self::Wheel => "wheel",
            Self::Motor => "motor",
            Self::Cone => "cone",
            Self::SwingTwist => "swing_twist",
            Self::SixDof => "six_dof",
            Self::Path => "path",
            Self::Gear => "gear",
            Self::RackAndPinion => "rack_and_pinion",
            Self::Pulley => "pulley",
        }
    }

    /// Whether it exists in 2 or in 3 dimensions.
    pub fn exists_in(self, dimensions: usize) -> bool {
        dimensions == 3 || !self.is_socket()
    }

    /// Whether its `limits` and position are angles, rather than lengths.
    pub fn is_angular(self) -> bool {
        self == Self::Revolute || self.is_socket()
    }

    /// Whether its `axis` is a direction of travel, rather than of rotation.
    pub fn slides(self) -> bool {
        matches!(self, Self::Prismatic | Self::Wheel)
    }

    pub(super) fn is_socket(self) -> bool {
        matches!(self, Self::Spherical | Self::Cone | Self::SwingTwist)
    }
}

/// What a six-DOF joint does with one translation or rotation.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Freedom {
    /// It stays at 0.
    #[default]
    Locked,
    /// It may have any value.
    Free,
    /// It stays from the first value to the second.
    Limited(f32, f32),
}
