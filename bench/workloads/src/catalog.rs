//! Every workload, by group.

use crate::Figure::*;
use crate::builder::Builder;
use crate::scenes::targets::{Target, large_terrain};
use crate::scenes::{classic, edits, joints, own};
use crate::tasks::{Query, Recipe, Task};
use crate::{Dimension, Feature, Figure, Scene};

#[derive(Clone, Copy)]
pub struct Workload {
    pub group: &'static str,
    pub name: &'static str,
    pub dimension: Dimension,
    /// The figures that should be about as low as the best rival's.
    pub low: &'static [Figure],
    /// Those that should be like the rivals'.
    pub alike: &'static [Figure],
    pub(crate) needs: Option<Feature>,
    pub(crate) task: Task,
}

impl Workload {
    fn new(name: &'static str, task: Task) -> Self {
        Self { group: "", name, dimension: Dimension::Two, low: &[], alike: &[], needs: None, task }
    }

    fn judged(self, low: &'static [Figure], alike: &'static [Figure]) -> Self {
        Self { low, alike, ..self }
    }

    fn needs(self, feature: Feature) -> Self {
        Self { needs: Some(feature), ..self }
    }

    /// Such as `classic/pile_3d`.
    pub fn id(&self) -> String {
        format!("{}/{}_{}d", self.group, self.name, self.dimension as usize)
    }

    pub fn scene(&self, seed: u64) -> Scene {
        self.builder(seed).scene
    }

    pub(crate) fn builder(&self, seed: u64) -> Builder {
        let mut builder = Builder::new(self.dimension, seed);
        self.task.build(&mut builder);
        builder
    }
}

pub fn catalog() -> Vec<Workload> {
    let groups =
        [("classic", classic()), ("own", own()), ("queries", queries()), ("edits", edits()), ("rollback", rollback())];
    let mut all = Vec::new();
    for (group, workloads) in groups {
        for dimension in Dimension::ALL {
            all.extend(workloads.iter().map(|&workload| Workload { group, dimension, ..workload }));
        }
    }
    all
}

/// Without the first step, which belongs to building the world.
fn play(name: &'static str, recipe: Recipe, steps: usize) -> Workload {
    Workload::new(name, Task::Play { recipe, warm_up: 1, steps })
}

fn classic() -> Vec<Workload> {
    vec![
        play("pyramid", classic::pyramid, 300).judged(&[Drift, Speed, Overlap], &[]),
        play("many_pyramids", classic::many_pyramids, 200).judged(&[Drift, Speed, Overlap], &[]),
        play("pile", classic::pile, 300).judged(&[Overlap, Lost], &[Travel]),
        play("drum", classic::drum, 300).judged(&[Overlap, Lost], &[Travel, Speed]),
        play("net", classic::net, 300).judged(&[JointGap], &[Travel, Speed]),
        play("ragdolls", classic::ragdolls, 300).judged(&[JointGap, Overlap, Lost], &[Travel]),
        play("level", classic::level, 600).judged(&[Overlap, Lost], &[Travel]),
        play("open_world", classic::open_world, 600).judged(&[Overlap, Lost], &[Travel, Speed]),
    ]
}

fn own() -> Vec<Workload> {
    let jointed = |workload: Workload| workload.judged(&[JointGap], &[Travel, Speed]);
    let mass_waking = Task::Play { recipe: own::mass_waking, warm_up: 100, steps: 300 };
    vec![
        play("mixed_hulls", own::mixed_hulls, 240).judged(&[Overlap, Lost], &[Travel]),
        play("compounds", own::compounds, 240).judged(&[Overlap, Lost], &[Travel]),
        jointed(play("long_chains", joints::long_chains, 200)),
        play("fast_bodies", own::fast_bodies, 200).judged(&[Lost], &[Travel, Speed]),
        Workload::new("mass_waking", mass_waking).judged(&[Drift, Overlap], &[]),
        play("twenty_bodies", own::twenty_bodies, 5990).judged(&[Lost], &[Travel]),
        play("hundred_thousand", own::stacks::<100_000>, 12).judged(&[Overlap, Lost], &[Travel]),
        play("million_static", own::million_static, 100).judged(&[Lost], &[Travel, Speed]),
        jointed(play("every_joint_small", joints::every_joint::<30>, 600)),
        jointed(play("every_joint_large", joints::every_joint::<1500>, 150)),
        jointed(play("rods", joints::rods, 150)).needs(Feature::Rods),
    ]
}

fn queries() -> Vec<Workload> {
    let (small, large) = (Target::Bodies(100), Target::Bodies(100_000));
    let ask = |name, query, target| {
        let alike: &[_] = if matches!(query, Query::Overlap) { &[Hits] } else { &[Hits, Reach] };
        Workload::new(name, Task::Query { target, query }).judged(&[], alike)
    };
    vec![
        ask("rays_small", Query::Ray, small),
        ask("rays_large", Query::Ray, large),
        ask("rays_mesh", Query::Ray, Target::Terrain),
        ask("casts_small", Query::Cast, small),
        ask("casts_large", Query::Cast, large),
        ask("casts_mesh", Query::Cast, Target::Terrain),
        ask("overlaps_small", Query::Overlap, small),
        ask("overlaps_large", Query::Overlap, large),
        ask("overlaps_mesh", Query::Overlap, Target::Terrain),
    ]
}

fn edits() -> Vec<Workload> {
    let build = |name, recipe, rounds| Workload::new(name, Task::Build { recipe, rounds });
    let prepare = |name, recipe| Workload::new(name, Task::Prepare { recipe, rounds: 5 });
    vec![
        play("respawn_small", edits::respawn::<300>, 600).judged(&[Lost], &[Travel]),
        play("respawn_large", edits::respawn::<9000>, 60).judged(&[Lost], &[Travel]),
        play("respawn_static", edits::respawn_static, 100).judged(&[Lost], &[Travel]),
        build("build_small", classic::level, 20),
        build("build_large", own::stacks::<20_000>, 3),
        build("build_static", classic::open_world, 3),
        build("build_mesh", large_terrain, 2),
        prepare("build_small_hulls", edits::small_hulls),
        prepare("build_large_hulls", edits::large_hulls).needs(Feature::HullsOfManyPoints),
        play("sensors_small", edits::sensors::<100>, 1000).judged(&[Lost], &[Sensed]),
        play("sensors_large", edits::sensors::<4000>, 120).judged(&[Lost], &[Sensed]),
        play("contact_events", edits::contact_events, 150).judged(&[Overlap, Lost], &[Travel, Touches]),
    ]
}

fn rollback() -> Vec<Workload> {
    let snapshot = |name, recipe, warm_up, rounds| Workload::new(name, Task::Snapshot { recipe, warm_up, rounds });
    let frame = |name, recipe, warm_up, frames| {
        Workload::new(name, Task::Rollback { recipe, warm_up, frames }).judged(&[Lost], &[Travel])
    };
    let workloads = [
        snapshot("snapshot_small", classic::level, 120, 50),
        snapshot("snapshot_large", own::stacks::<10_000>, 4, 6),
        snapshot("snapshot_static", classic::open_world, 60, 6),
        frame("frame_small", classic::level, 120, 60),
        frame("frame_large", own::stacks::<10_000>, 4, 4),
    ];
    workloads.map(|workload| workload.needs(Feature::Snapshots)).into()
}
