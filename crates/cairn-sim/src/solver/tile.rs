//! One tile's step.

use super::bodies::Bodies;
use super::contact::{Carry, ContactRow};
use super::pin::PinRow;
use super::rig::RigRow;
use super::rows::{GROUP, Layout, Rows};
use super::softness::Tempo;
use super::{Report, Rolling, Solver, Workspace};
use crate::Dim;
use crate::contacts::Stored;
use crate::exec::{Crew, Shared};
use crate::islands::{Group, TieKind};
use crate::joint::Joint;
use crate::lanes::Lanes;
use crate::storage::Traits;
use crate::sweep::Obstacles;
use crate::tuning::BOUNCE_PASSES;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

struct Tile<'a, D: Dim, L: Lanes> {
    solver: &'a Solver<'a, D>,
    tempo: &'a Tempo,
    bodies: Bodies<'a, D>,
    pins: Rows<'a, PinRow<D, L>, Joint<D>>,
    rigs: Rows<'a, RigRow<D, L>, Joint<D>>,
    contacts: Rows<'a, ContactRow<D, L>, Stored<D>>,
    /// By worker.
    carries: Shared<'a, [Carry<D, L>; GROUP]>,
}

/// The buffers whose type depends on the lanes.
#[derive(Default)]
struct Buffers<D: Dim, L: Lanes> {
    pins: Layout<PinRow<D, L>>,
    rigs: Layout<RigRow<D, L>, true>,
    contacts: Layout<ContactRow<D, L>>,
    carries: Vec<[Carry<D, L>; GROUP]>,
}

pub(super) fn solve<D: Dim, L: Lanes>(
    solver: &Solver<D>,
    tempo: &Tempo,
    group: &mut Group,
    vehicles: &[Rolling],
    crew: Crew,
    workspace: &mut Workspace<D>,
) {
    group.update_schedules(solver.places, crew, &mut workspace.scheduler);
    let Buffers::<D, L> { pins, rigs, contacts, carries } = workspace.rows.get();
    carries.resize_with(solver.reports.len(), Default::default);
    let tile = Tile {
        solver,
        tempo,
        carries: Shared::new(carries),
        bodies: Bodies::new(&group.bodies, solver.reports.len(), solver.any_locks, &mut workspace.bodies),
        pins: pins.arrange(&group.schedules[TieKind::Joint as usize], solver.joints, L::WIDTH),
        rigs: rigs.arrange(&group.schedules[TieKind::Joint as usize], solver.joints, L::WIDTH),
        contacts: contacts.arrange(&group.schedules[TieKind::Patch as usize], solver.patches, L::WIDTH),
    };
    let bouncy = tile.prepare(crew);
    let mut wheels = (D::AXES == 3 && !vehicles.is_empty()).then_some(&mut workspace.wheels);
    wheels.iter_mut().for_each(|wheels| wheels.prepare(solver, &tile.bodies, tempo, vehicles));
    // Joints that get by with the usual four substeps bear too little for the order of turns to matter.
    let strained = D::AXES == 3 && tempo.substeps > 4 && !group.ties[TieKind::Joint as usize].is_empty();
    for substep in 0..tempo.substeps {
        if substep > 0 {
            tile.for_bodies(
                crew,
                CHEAP_GRAIN,
                #[inline(always)]
                |blocks, _| tile.bodies.accelerate(blocks),
            );
        }
        wheels.iter_mut().for_each(|wheels| wheels.solve(&tile.bodies, tempo, substep));
        tile.solve_constraints::<true>(crew);
        if strained && substep > 0 {
            crew.share(tile.bodies.blocks(), CHEAP_GRAIN, &|blocks, _| {
                tile.bodies.compose_turns(solver, tempo, blocks)
            });
        }
        tile.for_bodies(
            crew,
            CHEAP_GRAIN,
            #[inline(always)]
            |blocks, _| tile.bodies.advance(tempo, blocks),
        );
        wheels.iter_mut().for_each(|wheels| wheels.relax(&tile.bodies, tempo));
        tile.solve_constraints::<false>(crew);
    }
    wheels.iter_mut().for_each(|wheels| wheels.finish(solver, &tile.bodies, tempo, vehicles));
    // Before the bounce, whose impulses must not become the next step's warm start.
    tile.finish_joints(crew);
    if bouncy {
        tile.bounce(crew);
    }
    group.drowsy = tile.finish(crew);
}

/// The fewest blocks of bodies worth a task, for passes that do little and much with each.
const CHEAP_GRAIN: usize = 32;
const COSTLY_GRAIN: usize = 8;
/// So few blocks that the processor takes all the requests for their memory.
const FINISH_GRAIN: usize = 2;

impl<D: Dim, L: Lanes> Tile<'_, D, L> {
    fn for_bodies(&self, crew: Crew, grain: usize, kernel: impl Fn(Range<usize>, usize) + Sync) {
        crew.share(self.bodies.blocks(), grain, &|blocks, worker| {
            L::enter(
                #[inline(always)]
                || kernel(blocks, worker),
            )
        });
    }

    /// Says whether any contact has restitution.
    fn prepare(&self, crew: Crew) -> bool {
        let (Self { solver, tempo, bodies, .. }, bouncy) = (self, AtomicBool::new(false));
        self.for_bodies(
            crew,
            COSTLY_GRAIN,
            #[inline(always)]
            |blocks, _| bodies.load::<L>(solver, tempo, blocks),
        );
        self.pins.in_order::<L>(
            crew,
            #[inline(always)]
            |row, ties, worker| row.prepare(solver, bodies, tempo, ties, bodies.spare_slot(worker)),
        );
        self.rigs.in_order::<L>(
            crew,
            #[inline(always)]
            |row, ties, worker| row.prepare(solver, bodies, tempo, ties, bodies.spare_slot(worker)),
        );
        self.contacts.in_order::<L>(
            crew,
            #[inline(always)]
            |row, ties, worker| {
                row.prepare(solver, bodies, tempo, ties, bodies.spare_slot(worker));
                if row.is_bouncy() {
                    raise(&bouncy);
                }
            },
        );
        bouncy.into_inner()
    }

    /// Contacts come last, since an overlap is worse than a gap in a joint.
    fn solve_constraints<const PUSH: bool>(&self, crew: Crew) {
        let Self { bodies, tempo, carries, .. } = *self;
        self.solve_joints::<PUSH>(crew);
        self.contacts.in_groups::<L>(
            crew,
            #[inline(always)]
            move |rows, worker| ContactRow::solve::<PUSH>(rows, carries.claim(worker), &bodies, tempo),
        );
    }

    #[inline(never)]
    fn solve_joints<const PUSH: bool>(&self, crew: Crew) {
        let Self { bodies, tempo, .. } = *self;
        self.pins.in_groups::<L>(
            crew,
            #[inline(always)]
            move |rows, _| PinRow::solve::<PUSH>(rows, &bodies, tempo),
        );
        self.solve_rigs(crew, PUSH);
    }

    /// One kernel serves both passes, since it is large.
    #[inline(never)]
    fn solve_rigs(&self, crew: Crew, push: bool) {
        self.rigs.in_groups::<L>(
            crew,
            #[inline(always)]
            |rows, _| {
                for row in rows {
                    row.solve(self.solver, &self.bodies, self.tempo, push);
                }
            },
        );
    }

    fn bounce(&self, crew: Crew) {
        let Self { solver, tempo, bodies, .. } = self;
        crew.share(bodies.blocks(), CHEAP_GRAIN, &|blocks, _| bodies.recall_start(solver, blocks));
        let unsettled = AtomicBool::new(false);
        self.contacts.in_any_order::<L>(
            crew,
            #[inline(always)]
            |row, _, _| {
                if row.aim(bodies, tempo) {
                    raise(&unsettled);
                }
            },
        );
        for _ in 0..BOUNCE_PASSES {
            if !unsettled.swap(false, Relaxed) {
                break;
            }
            self.contacts.in_order::<L>(
                crew,
                #[inline(always)]
                |row, _, _| {
                    if row.bounce(bodies, tempo) {
                        raise(&unsettled);
                    }
                },
            );
            self.solve_joints::<false>(crew);
        }
    }

    fn finish_joints(&self, crew: Crew) {
        let solver = self.solver;
        self.pins.in_any_order::<L>(
            crew,
            #[inline(always)]
            |row, ties, _| row.finish(solver, self.tempo, ties),
        );
        self.rigs.in_any_order::<L>(
            crew,
            #[inline(always)]
            |row, ties, _| row.finish(solver, self.tempo, ties.len),
        );
    }

    /// Says whether any body has rested long enough to sleep.
    fn finish(&self, crew: Crew) -> bool {
        let (Self { solver, bodies, .. }, drowsy) = (self, AtomicBool::new(false));
        self.contacts.in_any_order::<L>(
            crew,
            #[inline(always)]
            |row, ties, worker| row.finish(solver, self.tempo, ties, &mut solver.reports.claim(worker).touches),
        );
        crew.split(bodies.blocks(), COSTLY_GRAIN, &|blocks, worker| {
            // A few at a time, so that the bodies are still in cache for their shapes.
            for first in blocks.clone().step_by(FINISH_GRAIN) {
                let (part, report) = (first..blocks.end.min(first + FINISH_GRAIN), solver.reports.claim(worker));
                self.list_shapes(bodies.ids(part.clone()), &mut report.colliders);
                if part.end < blocks.end {
                    bodies.prefetch(solver, part.end..blocks.end.min(part.end + FINISH_GRAIN));
                }
                if L::enter(
                    #[inline(always)]
                    || bodies.store::<L>(solver, part.clone()),
                ) {
                    raise(&drowsy);
                }
                self.move_shapes(report);
            }
        });
        drowsy.into_inner() && solver.settings.allow_sleep
    }

    /// Also asks for their memory, which arrives while their bodies are stored.
    fn list_shapes(&self, bodies: &[u32], colliders: &mut Vec<u32>) {
        let moving = self.solver.moving;
        colliders.clear();
        for body in bodies.iter().map(|&body| &moving.bodies[body as usize]) {
            let mut collider = body.first_collider;
            for shape in 0..body.shape_count {
                if shape > 0 {
                    collider = moving.colliders[collider as usize].next;
                }
                moving.prefetch(collider);
                colliders.push(collider);
            }
        }
    }

    fn move_shapes(&self, Report { placed, hits, colliders, sweeper, .. }: &mut Report<D>) {
        let moving = self.solver.moving;
        sweeper.unit = self.tempo.unit;
        let first = placed.dashes.len();
        moving.place::<L>(colliders, placed);
        let obstacles = Obstacles { store: self.solver.statics, dashes: &[], settings: self.solver.settings };
        for dash in placed.dashes[first..].iter().filter(|dash| dash.flies) {
            let collider = &moving.colliders[dash.collider as usize];
            if !collider.traits.intersects(Traits::GROUND | Traits::SENSOR) {
                sweeper.sweep::<L>(obstacles, collider, dash.path, hits);
            }
        }
    }
}

/// Reads first, so that threads do not keep taking the flag's cache line from each other.
#[inline(always)]
fn raise(flag: &AtomicBool) {
    if !flag.load(Relaxed) {
        flag.store(true, Relaxed);
    }
}
