//! What a game says to make a joint.

use super::{Curve, Freedom, JointKind, Motor, Spring};
use crate::body::setters;
use crate::{BodyId, Dim, IntoPoint};

/// Describes a joint to [`World::add_joint`](crate::World::add_joint).
///
/// What is left unset comes from the bodies' poses at that call, so that the joint starts at rest.
/// [`World::joint`](crate::World::joint) returns it filled in, and that builds the same joint from any poses.
/// A field that the kind has no use for must keep its default. `B` names a body.
///
/// ```
/// use cairn_sim::*;
///
/// let mut world = World::<D2>::new();
/// let wall = world.add_body(BodyDef::fixed())?;
/// let flap = world.add_body(BodyDef::dynamic().at([1.0, 0.0]).shape(Shape::rect(2.0, 0.1)))?;
/// let hinge = world.add_joint(JointDef::revolute(wall, flap).at([0.0, 0.0]).limits(-0.5, 0.5))?;
///
/// (0..120).for_each(|_| world.step());
/// assert!((world.joint_state(hinge).unwrap().position + 0.5).abs() < 0.01);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(bound(serialize = "B: serde::Serialize", deserialize = "B: serde::Deserialize<'de>"))]
pub struct JointDef<D: Dim, B = BodyId> {
    /// What it holds and what it leaves free.
    pub kind: JointKind,
    /// The first body.
    pub body_a: B,
    /// The second body.
    pub body_b: B,
    /// The origin of the first frame, in the first body's. If unset, where the other anchor is.
    ///
    /// If neither is set, a hinge or socket is at the first body's origin, and a fixed, prismatic, wheel or
    /// six-DOF joint at the second's. For the other kinds an unset anchor is its own body's origin.
    pub anchor_a: Option<D::Vector>,
    /// The origin of the second frame, in the second body's.
    pub anchor_b: Option<D::Vector>,
    /// A point of the world that stands for each unset anchor.
    pub pivot: Option<D::Point>,
    /// In the first body's frame: the direction of travel (default: X, or Y for a wheel), or else the axis of
    /// rotation or twist in 3D (default: Z). It is a short way to give `frame_a`.
    pub axis: Option<D::Vector>,
    /// In the second body's frame: the same for a body whose axis starts out another way, such as a bevel gear.
    /// For a rack it is the direction of travel (default: X). It is a short way to give `frame_b`.
    pub axis_b: Option<D::Vector>,
    /// How the first frame is turned in the first body's.
    pub frame_a: Option<D::Rotation>,
    /// How the second frame is turned in the second body's. If unset, so that it meets the first.
    pub frame_b: Option<D::Rotation>,
    /// The angle counts whole turns. It starts within half a turn of this, or of the limit nearest to this.
    pub start_angle: f32,

    /// The least and greatest position: the angle of a hinge, which may lie beyond ±π; the twist of a swing-twist
    /// joint; the travel of a slider or wheel; the length of a distance joint; or the distance along a path.
    pub limits: Option<[f32; 2]>,
    /// The greatest swing of a cone or swing-twist joint about the frame's X and Y axes, from 0 to π radians.
    /// Between those the bound is an ellipse. A cone's two are equal.
    pub swing_limits: Option<[f32; 2]>,
    /// The translations of a six-DOF joint along the first frame's X, Y and Z. Default: locked.
    pub linear_axes: [Freedom; 3],
    /// Its swings about X and Y, and its twist about Z. Only the twist can pass half a turn. Default: locked.
    pub angular_axes: [Freedom; 3],
    /// Makes every limit a spring. Default: they are hard.
    pub limit_spring: Option<Spring>,

    /// Makes a fixed or distance joint a spring. It is also a mouse's pull (default: 5 Hz, damping ratio 0.7), and
    /// a wheel's suspension (default: one on which the first body bounces at 2 Hz, with 2 wheels or in 3D with 4).
    pub spring: Option<Spring>,
    /// Takes the place of `spring` for the rotation of a fixed joint. Alone, it lets the joint bend but not part.
    pub angular_spring: Option<Spring>,
    /// Drives the angle of a hinge or wheel, or the position of a slider, distance or path joint.
    pub motor: Option<Motor>,
    /// Drives the offset of a motor or six-DOF joint, in the first frame.
    pub linear_motor: Option<Motor<D::Vector>>,
    /// Drives the rotation of a motor, six-DOF or socket joint, in the first frame.
    pub angular_motor: Option<Motor<D::Rotation, D::Spin>>,
    /// The torque that resists free rotation. For a slider, distance, path or pulley joint, the force against travel.
    pub friction: f32,
    /// The force that resists the translations of a motor or six-DOF joint.
    pub linear_friction: f32,

    /// Of a distance joint, or of a pulley's first side plus `ratio` times its second. If unset, as it is.
    pub length: Option<f32>,
    /// Lets a distance joint get shorter than its length.
    pub rope: bool,
    /// Of a gear, a pulley, or a rack and pinion in radians per unit of length. Default: 1.
    pub ratio: f32,
    /// The points of the world that a pulley's bodies hang from.
    pub ground_anchors: Option<[D::Point; 2]>,
    /// The point of the world that a mouse joint pulls to. If unset, where the second anchor is.
    pub target: Option<D::Point>,
    /// The greatest force of a mouse joint. Default: no limit.
    pub max_force: Option<f32>,
    /// The curve of a path joint, in the first frame.
    pub path: Option<Curve<D>>,

    /// The joint breaks when its force, averaged over a step, is greater.
    pub break_force: Option<f32>,
    /// The same for its torque.
    pub break_torque: Option<f32>,
    /// Whether the two bodies collide. Default: false, but true for a mouse joint and a pulley.
    pub collide_connected: bool,
    /// The game's own, returned in events.
    pub user_data: u64,
}

macro_rules! constructors {
    ($($(#[$doc:meta])* $name:ident: $kind:ident,)*) => {$(
        $(#[$doc])*
        pub fn $name(body_a: B, body_b: B) -> Self {
            Self::new(JointKind::$kind, body_a, body_b)
        }
    )*};
}

/// Like [`setters`], for fields that may be unset.
macro_rules! optional_setters {
    ($($field:ident: $kind:ty),*) => {$(
        #[doc = concat!("Sets [`", stringify!($field), "`](#structfield.", stringify!($field), ").")]
        pub fn $field(self, $field: $kind) -> Self {
            Self { $field: Some($field.into()), ..self }
        }
    )*};
}

impl<D: Dim, B> JointDef<D, B> {
    /// A joint of any kind, with the defaults.
    pub fn new(kind: JointKind, body_a: B, body_b: B) -> Self {
        Self {
            kind,
            body_a,
            body_b,
            anchor_a: None,
            anchor_b: None,
            pivot: None,
            axis: None,
            axis_b: None,
            frame_a: None,
            frame_b: None,
            start_angle: 0.0,
            limits: None,
            swing_limits: None,
            linear_axes: Default::default(),
            angular_axes: Default::default(),
            limit_spring: None,
            spring: None,
            angular_spring: None,
            motor: None,
            linear_motor: None,
            angular_motor: None,
            friction: 0.0,
            linear_friction: 0.0,
            length: None,
            rope: false,
            ratio: 1.0,
            ground_anchors: None,
            target: None,
            max_force: None,
            path: None,
            break_force: None,
            break_torque: None,
            collide_connected: matches!(kind, JointKind::Mouse | JointKind::Pulley),
            user_data: 0,
        }
    }

    constructors! {
        /// A weld.
        fixed: Fixed,
        /// A ball and socket.
        spherical: Spherical,
        /// A hinge.
        revolute: Revolute,
        /// A slider.
        prismatic: Prismatic,
        /// A rod. With `limits` its length is free within them, and with a `spring` it gives.
        distance: Distance,
        /// A wheel, the second body, on a suspension.
        wheel: Wheel,
        /// Drives the second body by its `linear_motor` and `angular_motor`. One that is unset holds the present pose.
        motor_joint: Motor,
        /// A ball and socket that takes `swing_limits`, and `limits` on its twist.
        swing_twist: SwingTwist,
        /// A joint that is locked until `linear_axes` or `angular_axes` free it.
        six_dof: SixDof,
    }

    /// A distance joint that may get shorter, but never longer.
    pub fn rope(body_a: B, body_b: B) -> Self {
        Self { rope: true, ..Self::distance(body_a, body_b) }
    }

    /// Takes hold of `body` at a point of the world, which is also the first target. `holder` is any other body.
    pub fn mouse(holder: B, body: B, point: impl IntoPoint<D>) -> Self {
        Self { target: Some(point.into_point()), ..Self::new(JointKind::Mouse, holder, body) }
    }

    /// A ball and socket whose axes stay within `half_angle` of each other.
    pub fn cone(body_a: B, body_b: B, half_angle: f32) -> Self {
        Self::new(JointKind::Cone, body_a, body_b).swing_limits(half_angle, half_angle)
    }

    /// Keeps `rider` on a curve that is fixed to `track`.
    pub fn path(track: B, rider: B, path: Curve<D>) -> Self {
        Self { path: Some(path), ..Self::new(JointKind::Path, track, rider) }
    }

    /// The first body turns `ratio` times as fast as the second, the other way.
    pub fn gear(body_a: B, body_b: B, ratio: f32) -> Self {
        Self { ratio, ..Self::new(JointKind::Gear, body_a, body_b) }
    }

    /// `pinion` turns by `ratio` radians for each unit that `rack` travels.
    pub fn rack_and_pinion(pinion: B, rack: B, ratio: f32) -> Self {
        Self { ratio, ..Self::new(JointKind::RackAndPinion, pinion, rack) }
    }

    /// Hangs each body from its point of the world.
    pub fn pulley(body_a: B, body_b: B, above_a: impl IntoPoint<D>, above_b: impl IntoPoint<D>) -> Self {
        let ground_anchors = Some([above_a.into_point(), above_b.into_point()]);
        Self { ground_anchors, ..Self::new(JointKind::Pulley, body_a, body_b) }
    }

    /// Puts both anchors at a point of the world.
    pub fn at(self, pivot: impl IntoPoint<D>) -> Self {
        Self { pivot: Some(pivot.into_point()), ..self }
    }

    /// Sets the anchors, each in its body's frame.
    pub fn anchors(self, anchor_a: impl Into<D::Vector>, anchor_b: impl Into<D::Vector>) -> Self {
        self.anchor_a(anchor_a).anchor_b(anchor_b)
    }

    /// Sets the least and greatest position.
    pub fn limits(self, low: f32, high: f32) -> Self {
        Self { limits: Some([low, high]), ..self }
    }

    /// Sets the greatest swings about X and Y.
    pub fn swing_limits(self, about_x: f32, about_y: f32) -> Self {
        Self { swing_limits: Some([about_x, about_y]), ..self }
    }

    optional_setters!(
        anchor_a: impl Into<D::Vector>, anchor_b: impl Into<D::Vector>, axis: impl Into<D::Vector>,
        axis_b: impl Into<D::Vector>, frame_a: D::Rotation, frame_b: D::Rotation, limit_spring: Spring, spring: Spring,
        angular_spring: Spring, motor: Motor, linear_motor: Motor<D::Vector>,
        angular_motor: Motor<D::Rotation, D::Spin>, length: f32, max_force: f32, break_force: f32, break_torque: f32
    );

    setters!(
        start_angle: f32, linear_axes: [Freedom; 3], angular_axes: [Freedom; 3], friction: f32, linear_friction: f32,
        ratio: f32, collide_connected: bool, user_data: u64
    );

    /// The same joint between other bodies, which may be named in another way.
    pub fn between<Other>(self, body_a: Other, body_b: Other) -> JointDef<D, Other> {
        macro_rules! keep {
            ($($field:ident)*) => { JointDef { body_a, body_b, $($field: self.$field),* } };
        }
        keep!(
            kind anchor_a anchor_b pivot axis axis_b frame_a frame_b start_angle limits swing_limits linear_axes
            angular_axes limit_spring spring angular_spring motor linear_motor angular_motor friction linear_friction
            length rope ratio ground_anchors target max_force path break_force break_torque collide_connected user_data
        )
    }
}
