//! Measures a joint: up to three coordinates in 2D and six in 3D, each with its Jacobian.
//!
//! The translations come first, then the rotations, and the last is the angle about Z. A kind that has one
//! coordinate of its own, such as a distance, puts it in place of the first.

use super::Curve;
use crate::Dim;
use crate::body::Pose;
use crate::engine::Engine;
use crate::lanes::{Lanes, Mask, gather, record, scatter};
use crate::math::{Angular, Basis, Linear, Position, Rotation, Twist, Vector, cross, tangents};

/// One value for each coordinate.
pub(crate) type Coordinates<D, T = f32> = Vector<T, <D as Engine>::Freedoms>;

/// How the first coordinates are measured.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Gauge {
    /// The second anchor in the first frame.
    #[default]
    Frames,
    /// The second anchor from a point of the world, along the world's axes.
    Mouse,
    /// The second anchor along and across a curve.
    Path,
    Distance,
    Pulley,
    /// How far the teeth have slipped, which is summed from the motion since the poses do not show whole turns.
    Gear,
    Rack,
}

record! {
    /// Where a joint sits on its bodies.
    struct Mounts {
        /// From each centre of mass, in that body's frame.
        anchors: [Linear<D, L>; 2],
        /// In each body's frame.
        frames: [Rotation<D, L>; 2],
        /// The points of the world that a pulley hangs from. The second is also a mouse's target.
        grounds: [Position<D, L>; 2],
        ratio: L,
        /// The [`Gauge`], as a number.
        gauge: L,
        /// 1 if the rotations are a swing and then a twist that counts whole turns. With 0 they are one rotation
        /// vector, which treats all axes alike and has no pole.
        twists: L,
        /// The share of each body's inverse inertia that the joint acts with. Below 1 only at an extreme leverage.
        agility: [L; 2],
    }
}

record! {
    /// What the poses alone do not tell.
    struct Progress {
        angle: L,
        /// The distance along a path, or the slip of a gear.
        travel: L,
        /// The force and the torque about the second anchor that the second body got, averaged over the last step.
        load: Wrench<D, L>,
        /// 1 if a speed motor was making headway, else 0.
        running: L,
    }
}

record! {
    /// A force or impulse, and a torque.
    struct Wrench {
        linear: Linear<D, L>,
        angular: Angular<D, L>,
    }
}

impl<D: Dim, L: Lanes> Wrench<D, L> {
    #[inline(always)]
    fn at(arm: Linear<D, L>, linear: Linear<D, L>) -> Self {
        Self { linear, angular: cross::<D, L>(arm, linear) }
    }

    #[inline(always)]
    fn about(angular: Angular<D, L>) -> Self {
        Self { linear: Vector::zero(), angular }
    }

    #[inline(always)]
    pub fn plus(self, other: Self) -> Self {
        Self { linear: self.linear + other.linear, angular: self.angular + other.angular }
    }

    #[inline(always)]
    pub fn scaled(self, factor: L) -> Self {
        Self { linear: self.linear * factor, angular: self.angular * factor }
    }

    #[inline(always)]
    fn power(&self, velocity: &Twist<D, L>) -> L {
        self.linear.dot(velocity.linear) + self.angular.dot(velocity.angular)
    }
}

/// What a unit impulse on a coordinate takes from the first body and gives to the second.
pub(crate) type Jacobian<D, L> = [Wrench<D, L>; 2];

/// How fast a coordinate changes.
#[inline(always)]
pub(crate) fn speed_of<D: Dim, L: Lanes>(jacobian: &Jacobian<D, L>, velocities: &[Twist<D, L>; 2]) -> L {
    jacobian[1].power(&velocities[1]) - jacobian[0].power(&velocities[0])
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Reading<D: Dim, L: Lanes> {
    pub positions: Coordinates<D, L>,
    /// Of the translations.
    pub jacobians: Vector<Jacobian<D, L>, D::Axes>,
    /// Those of the rotations are a torque about these.
    pub axes: Vector<Angular<D, L>, D::Spins>,
    /// From each centre of mass to its anchor.
    pub arms: [Linear<D, L>; 2],
}

record! {
    /// A rider's place on a curve, or before that is known, the rider itself.
    struct Station {
        point: Linear<D, L>,
        tangent: Linear<D, L>,
        distance: L,
    }
}

impl<D: Dim, L: Lanes> Mounts<D, L> {
    #[inline(always)]
    pub fn is(&self, gauge: Gauge) -> L::Mask {
        (self.gauge - L::splat(f32::from(gauge as u8))).abs().below(L::splat(0.5))
    }
}

impl<D: Dim, L: Lanes> Reading<D, L> {
    /// How fast the first `count` coordinates change. The rest are 0.
    #[inline(always)]
    pub fn speeds(&self, velocities: &[Twist<D, L>; 2], count: usize) -> Coordinates<D, L> {
        let (mut speeds, spin) = (Coordinates::<D, L>::zero(), velocities[1].angular - velocities[0].angular);
        for i in 0..count.min(D::AXES) {
            speeds[i] = speed_of(&self.jacobians[i], velocities);
        }
        for i in D::AXES..count {
            speeds[i] = self.axes[i - D::AXES].dot(spin);
        }
        speeds
    }

    /// The torque that impulses on the rotations add up to.
    #[inline(always)]
    pub fn torque(&self, impulses: Coordinates<D, L>) -> Angular<D, L> {
        let mut torque = self.axes[0] * impulses[D::AXES];
        for i in 1..D::SPINS {
            torque += self.axes[i] * impulses[D::AXES + i];
        }
        torque
    }

    /// What impulses on the first `count` coordinates add up to.
    #[inline(always)]
    pub fn combine(&self, impulses: Coordinates<D, L>, count: usize) -> Jacobian<D, L> {
        let mut sum = [self.jacobians[0][0].scaled(impulses[0]), self.jacobians[0][1].scaled(impulses[0])];
        for i in 1..count.min(D::AXES) {
            let [a, b] = &self.jacobians[i];
            sum = [sum[0].plus(a.scaled(impulses[i])), sum[1].plus(b.scaled(impulses[i]))];
        }
        if count > D::AXES {
            let torque = self.torque(impulses);
            sum[0].angular += torque;
            sum[1].angular += torque;
        }
        sum
    }

    /// Measures, and brings `progress` up to date but for a gear's slip. `curve` gives a lane's path.
    /// The rotations are left at 0 unless it `rotates`.
    #[inline(always)]
    pub fn take<'a>(
        &mut self,
        mounts: &Mounts<D, L>,
        [a, b]: &[Pose<D, L>; 2],
        rotates: bool,
        progress: &mut Progress<D, L>,
        curve: &dyn Fn(usize) -> Option<&'a Curve<D>>,
    ) {
        let arms = [a.rotation.apply(mounts.anchors[0]), b.rotation.apply(mounts.anchors[1])];
        let frames = [a.rotation.after(&mounts.frames[0]), b.rotation.after(&mounts.frames[1])];
        let basis = frames[0].basis();
        // The first body is pushed where the second anchor is, so that the pair keeps its angular momentum.
        let levers = [b.position.minus(&a.position) + arms[1], arms[1]];
        let gap = levers[0] - arms[0];
        self.arms = arms;
        for i in 0..D::AXES {
            (self.positions[i], self.jacobians[i]) = (basis[i].dot(gap), along(levers, basis[i]));
        }
        if rotates {
            self.take_rotations(&frames, &basis, mounts.twists.positive(), progress);
        } else {
            for i in 0..D::SPINS {
                (self.positions[D::AXES + i], self.axes[i]) = (L::zero(), Vector::zero());
            }
        }

        let (x, ratio) = (Vector::unit(0), mounts.ratio);
        if mounts.is(Gauge::Distance).any() {
            self.replace(0, mounts.is(Gauge::Distance), gap.length(), along(levers, gap.direction_or(x)));
        }
        if (mounts.is(Gauge::Mouse) | mounts.is(Gauge::Pulley)).any() {
            let hanging =
                [a.position.minus(&mounts.grounds[0]) + arms[0], b.position.minus(&mounts.grounds[1]) + arms[1]];
            for i in 0..D::AXES {
                let pull = [Wrench::about(Vector::zero()), Wrench::at(arms[1], Vector::unit(i))];
                self.replace(i, mounts.is(Gauge::Mouse), hanging[1][i], pull);
            }
            let ropes = [-hanging[0].direction_or(x), hanging[1].direction_or(x) * ratio];
            let pulls = [Wrench::at(arms[0], ropes[0]), Wrench::at(arms[1], ropes[1])];
            self.replace(0, mounts.is(Gauge::Pulley), hanging[0].length() + hanging[1].length() * ratio, pulls);
        }
        if (mounts.is(Gauge::Gear) | mounts.is(Gauge::Rack)).any() {
            let second = frames[1].basis();
            let (own, other) = (Wrench::about(-spin_axis::<D, L>(&basis)), spin_axis::<D, L>(&second));
            self.replace(0, mounts.is(Gauge::Gear), progress.travel, [own, Wrench::about(other * ratio)]);
            // Both motions count against the other body, so whatever carries the two may move as it likes.
            let teeth = second[0] * -ratio;
            let mesh = [own.plus(Wrench::at(arms[0], teeth)), own.plus(Wrench::at(arms[1] - gap, teeth))];
            self.replace(0, mounts.is(Gauge::Rack), progress.travel, mesh);
        }
        let riding = mounts.is(Gauge::Path);
        if riding.any() {
            let rider = Station::<D, L> { point: basis.resolve(gap), tangent: x, distance: progress.travel };
            let mut stations = scatter::<L, Station<D>>(&rider);
            follow_curves(&mut stations[..L::WIDTH], curve);
            let station = gather::<L, _>(|lane| &stations[lane]);
            let (off, across) = (rider.point - station.point, tangents::<D, L>(station.tangent));
            let position = station.distance + off.dot(station.tangent);
            self.replace(0, riding, position, along(levers, basis.combine(station.tangent)));
            for i in 1..D::AXES {
                self.replace(i, riding, off.dot(across[i - 1]), along(levers, basis.combine(across[i - 1])));
            }
            progress.travel = L::select(riding, position, progress.travel);
        }
    }

    #[inline(always)]
    fn replace(&mut self, index: usize, lanes: L::Mask, position: L, jacobian: Jacobian<D, L>) {
        self.positions[index] = L::select(lanes, position, self.positions[index]);
        for side in 0..2 {
            let wrench = &mut self.jacobians[index][side];
            wrench.linear = Vector::select(lanes, jacobian[side].linear, wrench.linear);
            wrench.angular = Vector::select(lanes, jacobian[side].angular, wrench.angular);
        }
    }

    #[inline(always)]
    fn take_rotations(
        &mut self,
        frames: &[Rotation<D, L>; 2],
        basis: &Basis<D, L>,
        twists: L::Mask,
        progress: &mut Progress<D, L>,
    ) {
        let relative = frames[0].inverse().after(&frames[1]);
        if twists.any() {
            progress.angle = relative.twist_near(progress.angle).zero_unless(twists);
        }
        if D::AXES == 2 {
            self.positions[2] =
                if (!twists).any() { L::select(twists, progress.angle, relative.twist()) } else { progress.angle };
            self.axes[0] = Vector::unit(0);
            return;
        }
        // The swing takes the first Z axis to the second by the shortest way: by `angle` about `hinge`. Its
        // coordinates are that rotation vector, which a spin about `hinge` lengthens, and a spin about the
        // second axis crossed with `hinge` moves sideways by angle / sin(angle). All is in the first frame.
        let (tip, one) = (relative.basis()[2], L::one());
        let sideways: Linear<D, L> = Vector::leading([-tip[1], tip[0], L::zero()]);
        let hinge = sideways.direction_or(Vector::unit(0));
        let (vector, w) = (relative.axis, relative.w);
        let swing_sine = (vector[0] * vector[0] + vector[1] * vector[1]).sqrt();
        let swing_cosine = (vector[2] * vector[2] + w * w).sqrt();
        let (sine, cosine) = (L::select(twists, swing_sine, vector.length()), L::select(twists, swing_cosine, w.abs()));
        let angle = Rotation::<D, L> { axis: Vector::filled(sine), w: cosine }.twist();
        // The two bounds matter only near the pole, half a turn away, where a swing has no direction.
        let stretch = ((angle + L::splat(1e-6)) / (sideways.length() + L::splat(1e-6))).lesser(L::splat(20.0));
        let across: Linear<D, L> = tip.cross::<_, D::Axes>(hinge) * stretch;
        let halfway = (tip + Vector::unit(2)) * (one / (one + tip[2]).greater(L::splat(0.01)));
        let axes = [hinge * hinge[0] - across * hinge[1], hinge * hinge[1] + across * hinge[0], halfway];
        let positions = [hinge[0] * angle, hinge[1] * angle, progress.angle];
        let whole = vector * (angle * w.sign() * sine.inverse_or_zero());
        for i in 0..3 {
            self.positions[3 + i] = L::select(twists, positions[i], whole[i]);
            self.axes[i] = Vector::select(twists, basis.combine(axes[i]), basis[i]).resized();
        }
    }
}

/// For a push along `axis` at the end of each body's lever.
#[inline(always)]
fn along<D: Dim, L: Lanes>(levers: [Linear<D, L>; 2], axis: Linear<D, L>) -> Jacobian<D, L> {
    [Wrench::at(levers[0], axis), Wrench::at(levers[1], axis)]
}

/// A frame's Z axis.
#[inline(always)]
fn spin_axis<D: Dim, L: Lanes>(basis: &Basis<D, L>) -> Angular<D, L> {
    if D::AXES == 2 { Vector::unit(0) } else { basis[2].resized() }
}

#[inline(never)]
fn follow_curves<'a, D: Dim>(stations: &mut [Station<D>], curve: &dyn Fn(usize) -> Option<&'a Curve<D>>) {
    for (lane, station) in stations.iter_mut().enumerate() {
        if let Some(knot) = curve(lane).map(|curve| curve.follow(station.point, station.distance)) {
            *station = Station { point: knot.point, tangent: knot.tangent, distance: knot.distance };
        }
    }
}
