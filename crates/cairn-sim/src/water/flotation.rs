//! Takes the floating bodies through a step's stages, a chunk at a time.
//!
//! The stages that need a body's motion have a body in each lane. Those that need its form have a shape in each lane,
//! sorted by family, so compounds and mixed scenes fill the lanes too.

use super::forces::{Batch, Setting};
use super::primitives::Wet;
use super::solids::{Family, Solids, Waterline};
use super::{ExclusionIndex, Waters};
use crate::exec::{Crew, Shared};
use crate::lanes::{Lanes, dispatch, gather, lanes_of, lanes_where, prefetch, scatter};
use crate::math::{Linear, Twist};
use crate::scratch::ByLanes;
use crate::storage::Store;
use crate::{Dim, Settings, Simd};

/// So many bodies stay in the nearest cache from the first stage to the last.
const CHUNK: usize = 64;

/// A body that a water holds.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Afloat {
    pub water: u32,
    pub body: u32,
}

/// A shape, and the place of its body in the chunk.
#[derive(Clone, Copy)]
struct Part {
    collider: u32,
    place: u8,
}

#[derive(Default)]
pub(crate) struct Workspace {
    batches: ByLanes,
    /// By family.
    parts: [Vec<Part>; Family::ALL.len()],
}

pub(crate) struct Flotation<'a, D: Dim> {
    pub settings: &'a Settings<D>,
    pub waters: &'a Waters<D>,
    pub exclusions: &'a ExclusionIndex,
    pub store: &'a Store<D>,
    /// The mass of the dynamic bodies that a body touches or is jointed to.
    pub load_of: &'a (dyn Fn(u32) -> f32 + Sync),
    /// By moving body. A task owns those of its part of the list.
    pub forces: Shared<'a, Twist<D>>,
    /// By place in the list: see [`Surface::restfulness`](super::Surface::restfulness).
    pub restfulness: Shared<'a, f32>,
    /// By worker.
    pub spaces: Shared<'a, Workspace>,
}

impl<D: Dim> Flotation<'_, D> {
    /// Adds to the forces of the listed bodies, which all have buoyancy.
    pub fn run(&self, bodies: &[u32], crew: Crew) {
        let simd = crew.simd;
        crew.split(0..bodies.len(), 4 * CHUNK, &|part, worker| {
            for (chunk, first) in bodies[part.clone()].chunks(CHUNK).zip(part.step_by(CHUNK)) {
                let mut afloat = [Afloat::default(); CHUNK];
                let count = self.find_waters(chunk, first, simd, &mut afloat);
                dispatch!(simd, L => self.float::<L>(&afloat[..count], self.spaces.claim(worker)));
            }
        });
    }

    /// Lists by water those of the bodies that one holds, and counts them. `first` is the chunk's place in the list.
    fn find_waters(&self, chunk: &[u32], first: usize, simd: Simd, afloat: &mut [Afloat; CHUNK]) -> usize {
        let mut count = 0;
        for (&index, restfulness) in chunk.iter().zip(self.restfulness.claim_range(first..first + chunk.len())) {
            let body = &self.store.bodies[index as usize];
            prefetch(&body.dynamics);
            prefetch(&self.waters.floaters[index as usize]);
            prefetch(self.store.colliders.as_ptr().wrapping_add(body.first_collider as usize).cast::<[u8; 160]>());
            self.forces.prefetch(index as usize);
            let center = body.state.pose.position.point();
            let Some(water) = self.waters.holder_of(center, simd) else { continue };
            if !self.exclusions.keep_dry(&self.waters.exclusions, body.id, center, simd) {
                *restfulness = self.waters.all[water].surface.restfulness(center, body.dynamics.reach);
                (afloat[count], count) = (Afloat { water: water as u32, body: index }, count + 1);
            }
        }
        if self.waters.all.len() > 1 {
            afloat[..count].sort_unstable();
        }
        count
    }

    #[inline(never)]
    fn float<L: Lanes>(&self, afloat: &[Afloat], Workspace { batches, parts }: &mut Workspace) {
        let batches = batches.get::<Vec<Batch<D, L>>>();
        batches.resize_with(CHUNK / L::WIDTH, Batch::default);
        let Self { settings, waters, store, load_of, .. } = *self;
        let gravity = Linear::<D>::lower(D::lift_vector(settings.gravity));
        let load_of = &|body: u32| {
            let pressed = self.forces[body as usize].linear.dot(gravity) * gravity.length_squared().inverse_or_zero();
            load_of(body) + pressed.within(0.0, 1e18)
        };
        let setting = Setting { settings, waters, store, load_of };
        let mut waterlines = [Waterline::<D>::default(); CHUNK];
        let mut wets = [Wet::<D>::default(); CHUNK];
        let mut flows = [Linear::<D>::zero(); CHUNK];
        let mut shadows = [0.0; CHUNK];

        /// Runs a stage for each batch of bodies, with the place of its first.
        macro_rules! for_bodies {
            (|$batch:ident, $bodies:pat_param, $first:ident| $stage:expr) => {
                L::enter(
                    #[inline(always)]
                    || {
                        for (index, ($batch, $bodies)) in batches.iter_mut().zip(afloat.chunks(L::WIDTH)).enumerate() {
                            let $first = index * L::WIDTH;
                            $stage;
                        }
                    },
                )
            };
        }
        /// Runs a stage for each batch of shapes, with the places of their bodies.
        macro_rules! for_shapes {
            (|$solids:ident, $places:ident| $stage:expr) => {
                L::enter(
                    #[inline(always)]
                    || {
                        for (family, parts) in Family::ALL.into_iter().zip(parts.iter()) {
                            for parts in parts.chunks(L::WIDTH) {
                                let count = parts.len();
                                let parts = lanes_of::<L, _>(|lane| parts[lane.min(count - 1)]);
                                let colliders =
                                    lanes_of::<L, _>(|lane| &store.colliders[parts[lane].collider as usize]);
                                let $places = lanes_of::<L, _>(|lane| usize::from(parts[lane].place) % CHUNK);
                                let $solids = Solids { family, colliders, count };
                                $stage;
                            }
                        }
                    },
                )
            };
        }

        for_bodies!(|batch, bodies, _first| batch.look_ahead(&setting, bodies));
        for_bodies!(|batch, bodies, _first| batch.find_surface(&setting, bodies));
        parts.iter_mut().for_each(Vec::clear);
        for_bodies!(|batch, bodies, first| {
            let found = scatter::<L, Waterline<D>>(&batch.waterline());
            waterlines[first..][..L::WIDTH].copy_from_slice(&found[..L::WIDTH]);
            for lane in lanes_where(batch.is_near(), bodies.len()) {
                for collider in store.colliders_of(bodies[lane].body as usize) {
                    if let Some(family) = Family::of(&store.colliders[collider as usize]) {
                        parts[family as usize].push(Part { collider, place: (first + lane) as u8 });
                    }
                }
            }
        });
        if parts.iter().all(Vec::is_empty) {
            return;
        }
        for_shapes!(|solids, places| {
            let found = scatter::<L, Wet<D>>(&solids.wet::<L>(gather::<L, _>(|lane| &waterlines[places[lane]])));
            for (place, wet) in places.into_iter().zip(found).take(solids.count) {
                wets[place] = Wet { volume: wets[place].volume + wet.volume, moment: wets[place].moment + wet.moment };
            }
        });
        for_bodies!(|batch, bodies, first| batch.lift(&setting, bodies, gather::<L, _>(|lane| &wets[first + lane])));
        for_bodies!(|batch, _, first| {
            let found = scatter::<L, Linear<D>>(&batch.find_flow(&setting));
            flows[first..][..L::WIDTH].copy_from_slice(&found[..L::WIDTH]);
        });
        for_shapes!(|solids, places| {
            let found = solids.shadow::<L>(gather::<L, _>(|lane| &flows[places[lane]])).to_array();
            for (place, area) in places.into_iter().zip(found).take(solids.count) {
                shadows[place] += area;
            }
        });
        for_bodies!(|batch, bodies, first| batch.apply(&setting, bodies, L::load(&shadows[first..]), self.forces));
    }
}
