//! Solves pins. Unlike a contact's, a joint's arms turn in every substep, or chains would stretch.

mod hinge;

use super::Solver;
use super::bodies::Bodies;
use super::ends::{Ends, Twists};
use super::rows::Ties;
use super::softness::Tempo;
use crate::Dim;
use crate::islands::Cost;
use crate::joint::PinState;
use crate::lanes::{Lanes, gather, lanes_of, unroll};
use crate::math::{Angular, Linear, Rotation, Symmetric, Vector, cross, spin_cross};
use hinge::HingeRow;

#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub(super) struct PinRow<D: Dim, L: Lanes> {
    /// Whether any lane has a hinge. A lane without one gets no impulse from it.
    hinged: bool,
    ends: Ends<D, L>,
    /// From each centre of mass to its anchor.
    arms: [Linear<D, L>; 2],
    mass: Symmetric<L, D::Axes>,
    impulse: Linear<D, L>,
    /// From the first anchor to the second.
    error: Linear<D, L>,
    /// The bodies' warm start repeats the impulses along the Jacobians that they were applied with.
    /// These angular impulses make up the difference to the present ones.
    correction: [Angular<D, L>; 2],
    start_arms: [Linear<D, L>; 2],
    /// From the first centre of mass to the second, when the step began.
    start_between: Linear<D, L>,
    /// The impulses of all substeps so far.
    total: Linear<D, L>,
    hinge: HingeRow<L>,
}

/// The velocity of the point at `arm` for a unit impulse there along each axis, through rotation alone.
#[inline(always)]
fn point_response<D: Dim, L: Lanes>(inertia: &Symmetric<L, D::Spins>, arm: Linear<D, L>) -> Symmetric<L, D::Axes> {
    let mut response = Symmetric::zero();
    unroll!(for j in [0, 1, 2] {
        if j < D::AXES {
            // The inverse inertia times `arm × axis`, without the terms that are zero.
            let (p, q, mut spin) = ((j + 1) % 3, (j + 2) % 3, Angular::<D, L>::zero());
            for i in 0..D::SPINS {
                spin[i] = match (D::AXES, j) {
                    (2, 0) => -(inertia[[0, 0]] * arm[1]),
                    (2, _) => inertia[[0, 0]] * arm[0],
                    _ => inertia[[i, p]] * arm[q] - inertia[[i, q]] * arm[p],
                };
            }
            let velocity = spin_cross::<D, L>(spin, arm);
            for i in j..D::AXES {
                response[[i, j]] = velocity[i];
            }
        }
    });
    response
}

impl<D: Dim, L: Lanes> PinRow<D, L> {
    #[inline(always)]
    fn is_hinged(&self) -> bool {
        D::AXES == 2 && self.hinged
    }

    #[inline(always)]
    fn aim(&mut self, arms: [Linear<D, L>; 2], between: Linear<D, L>) {
        (self.arms, self.error) = (arms, between + (arms[1] - arms[0]));
    }

    #[inline(always)]
    fn weigh(&mut self) {
        let ([a, b], arms) = (&self.ends.response, self.arms);
        let turning = point_response::<D, L>(&a.inverse_inertia, arms[0])
            .plus(point_response::<D, L>(&b.inverse_inertia, arms[1]));
        self.mass = turning.plus_diagonal(self.ends.inverse_masses()).inverse_or_zero();
    }

    #[inline(always)]
    fn apply(&self, velocities: &mut Twists<D, L>, impulse: Linear<D, L>) {
        let angular = [cross::<D, L>(self.arms[0], impulse), cross::<D, L>(self.arms[1], impulse)];
        self.ends.apply(velocities, impulse, angular);
    }

    /// Reads the joints, and applies the impulses that they ended the last step with.
    #[inline(always)]
    pub fn prepare(&mut self, solver: &Solver<D>, bodies: &Bodies<D>, tempo: &Tempo, ties: &Ties, spare: u32) {
        let joints = lanes_of::<L, _>(|lane| &solver.joints[ties.ids[lane] as usize]);
        let pose = |lane: usize, side: usize| solver.pose(joints[lane].bodies[side]);
        let (a, b) = (gather::<L, _>(|lane| pose(lane, 0)), gather::<L, _>(|lane| pose(lane, 1)));
        let pin = gather::<L, _>(|lane| &joints[lane].pin);
        self.ends.set(bodies, ties, spare);
        self.start_arms = [a.rotation.apply(pin.anchors[0]), b.rotation.apply(pin.anchors[1])];
        self.start_between = b.position.minus(&a.position);
        (self.impulse, self.total) = (pin.state.force * L::splat(tempo.substep), Vector::zero());
        self.correction = [Vector::zero(); 2];
        self.aim(self.start_arms, self.start_between);
        self.weigh();

        let mut velocities = self.ends.load(bodies.velocity);
        self.apply(&mut velocities, self.impulse);
        self.hinged = D::AXES == 2 && joints.iter().any(|joint| joint.cost == Cost::High);
        if self.is_hinged() {
            let hinge = gather::<L, _>(|lane| &joints[lane].hinge);
            self.hinge = HingeRow::new(&hinge, [a.rotation, b.rotation], &self.ends, tempo);
            self.ends.turn(&mut velocities, [self.hinge.torque::<D>(); 2]);
        }
        self.ends.store(bodies, &velocities);
    }

    /// Follows the bodies to where they have moved.
    #[inline(always)]
    fn follow(&mut self, moved: &Twists<D, L>) {
        let turns = [Rotation::<D, L>::by(moved[0].angular), Rotation::by(moved[1].angular)];
        let arms = [turns[0].apply(self.start_arms[0]), turns[1].apply(self.start_arms[1])];
        for side in 0..2 {
            self.correction[side] = cross::<D, L>(arms[side] - self.arms[side], self.impulse);
        }
        self.aim(arms, self.start_between + (moved[1].linear - moved[0].linear));
        if self.is_hinged() {
            self.hinge.follow(moved[1].angular[0] - moved[0].angular[0]);
        }
    }

    /// The pass before the bodies move if `PUSH`, else the one after. The rows share no body.
    #[inline(always)]
    pub fn solve<const PUSH: bool>(rows: &mut [Self], bodies: &Bodies<D>, tempo: &Tempo) {
        if !PUSH {
            for row in &mut *rows {
                row.follow(&row.ends.load(bodies.moved));
            }
            for row in &mut *rows {
                row.weigh();
            }
        }
        for row in rows {
            row.solve_velocities::<PUSH>(bodies, tempo);
        }
    }

    #[inline(always)]
    fn solve_velocities<const PUSH: bool>(&mut self, bodies: &Bodies<D>, tempo: &Tempo) {
        let mut velocities = self.ends.load(bodies.velocity);
        if PUSH {
            self.ends.turn(&mut velocities, self.correction);
        }
        if self.is_hinged() {
            self.hinge.solve::<D, PUSH>(&self.ends, tempo, &mut velocities);
        }
        let speed = velocities[1].at(self.arms[1]) - velocities[0].at(self.arms[0]);
        let impulse = tempo.joint.splat().two_sided::<PUSH, _>(self.impulse, &self.mass, self.error, speed);
        let change = impulse - std::mem::replace(&mut self.impulse, impulse);
        self.apply(&mut velocities, change);
        self.ends.store(bodies, &velocities);
        if !PUSH {
            self.total += impulse;
        }
    }

    #[inline(always)]
    pub fn finish(&self, solver: &Solver<D>, tempo: &Tempo, ties: &Ties) {
        let id = |lane: usize| ties.ids[lane] as usize;
        let force = (self.impulse * L::splat(tempo.substep_rate)).snapped();
        let state = PinState { force, load: (self.total * L::splat(1.0 / tempo.step)).snapped() };
        solver.joints.scatter_field::<L, _>(ties.len, id, |joint| &mut joint.pin.state, &state);
        if self.is_hinged() {
            solver.joints.scatter_field::<L, _>(ties.len, id, |joint| &mut joint.hinge.state, &self.hinge.state(tempo));
        }
    }
}
