//! Carries a body's pose and velocity over to its shapes, and gives a new box to each that leaves its own.

use crate::body::BodyState;
use crate::exec::Shared;
use crate::lanes::{Lanes, Mask, gather, lanes_of, lanes_where, padded, scatter};
use crate::math::{Bounds, Linear, Rotation, Vector};
use crate::storage::{Collider, Motion, Placement, Solid, Store, Track};
use crate::tuning::{MARGIN, MAX_SPARE, SPARE_SHARE, STEPS_AHEAD};
use crate::{Body, Dim, Settings};

/// What placing found, in no set order.
#[derive(Default)]
pub(crate) struct Placed<D: Dim> {
    /// Colliders with a new box.
    pub reboxed: Vec<u32>,
    pub dashes: Vec<Dash<D>>,
}

/// The last move of a collider that went or turned far enough to pass through something.
#[derive(Clone, Copy)]
pub(crate) struct Dash<D: Dim> {
    pub collider: u32,
    /// Of its centre.
    pub path: Linear<D>,
    pub turn: Rotation<D>,
    /// Whether it is the path that is far enough, and whether it is the turn.
    pub flies: bool,
    pub whirls: bool,
}

/// In a turn of fewer radians, a contact's normal stays good enough.
const WHIRL: f32 = 0.05;

/// A task owns the colliders of the bodies that it moved.
#[derive(Clone, Copy)]
pub(crate) struct Placer<'a, D: Dim> {
    pub bodies: Shared<'a, Body<D>>,
    pub colliders: Shared<'a, Collider<D>>,
    pub tracks: Shared<'a, Track<D>>,
    timestep: f32,
    unit: f32,
}

impl<'a, D: Dim> Placer<'a, D> {
    pub fn new(store: &'a mut Store<D>, settings: &Settings<D>) -> Self {
        let (timestep, unit) = (settings.fixed_timestep, settings.units_per_meter);
        let (bodies, colliders) = (Shared::new(&mut store.bodies), Shared::new(&mut store.colliders));
        Self { bodies, colliders, tracks: Shared::new(&mut store.tracks), timestep, unit }
    }

    /// Asks for what [`Self::place`] reads of a collider.
    #[inline(always)]
    pub fn prefetch(self, collider: u32) {
        self.colliders.prefetch_head(collider as usize, std::mem::offset_of!(Collider<D>, next));
        self.tracks.prefetch(collider as usize);
    }

    pub fn place<L: Lanes>(self, colliders: &[u32], placed: &mut Placed<D>) {
        L::enter(
            #[inline(always)]
            || {
                for batch in colliders.chunks(L::WIDTH) {
                    self.place_batch::<L>(batch, placed);
                }
            },
        );
    }

    #[inline(always)]
    fn place_batch<L: Lanes>(self, batch: &[u32], placed: &mut Placed<D>) {
        let ids = padded::<L, _>(batch).map(|id| id as usize);
        let colliders = lanes_of::<L, _>(|lane| &self.colliders[ids[lane]]);
        let BodyState { pose, velocity, .. } = gather::<L, _>(|lane| &self.bodies[colliders[lane].body.index()].state);
        let Solid { form, placement: before } = gather::<L, _>(|lane| &colliders[lane].solid);
        let mount = gather::<L, _>(|lane| &colliders[lane].mount);
        let old_bounds = gather::<L, _>(|lane| &self.tracks[ids[lane]].bounds);

        let now = Placement::<D, L> {
            travel: velocity.linear * L::splat(self.timestep),
            turn: velocity.angular * L::splat(self.timestep),
            swing: velocity.angular.length().times(self.timestep).lesser(L::splat(2.0)) * mount.swing_radius,
            ..mount.at(&pose)
        };
        let traveled = now.center_of_mass.minus(&before.center_of_mass);
        let turned = now.rotation.distance(&before.rotation).lesser(L::splat(2.0));
        let swung = turned * mount.swing_radius;
        let unspent = (traveled - before.travel).length() + (swung - before.swing).greater(L::zero());

        let basis = now.rotation.basis();
        let in_box = Bounds::<D, L>::around(basis.combine(mount.box_center), basis.span(form.half_extents));
        let in_ball = Bounds::<D, L>::around(Vector::zero(), Vector::filled(form.reach));
        // Each of two shapes brings half the margin.
        let rim = form.radius + now.swing + L::splat(0.5 * MARGIN * self.unit);
        let needed = in_box.intersection(&in_ball).grown(rim).swept(now.travel);
        let needed = needed.shifted_outward(now.offset + pose.position.low).shifted_outward(pose.position.high);

        let spare = (form.reach + form.radius).times(SPARE_SHARE).lesser(L::splat(MAX_SPARE * self.unit));
        // A box that was made for a higher speed would keep needless pairs for good.
        let excess = spare.times(3.0) + now.travel.abs().sum().times(2.0 * STEPS_AHEAD);
        let outgrown = !(old_bounds.contains(&needed) & needed.grown(excess).contains(&old_bounds));
        let new_bounds = needed.grown(spare).swept(now.travel * L::splat(STEPS_AHEAD));

        let motion = Motion { travel: now.travel, wander: now.swing + unspent, padding: Vector::zero() };
        let track = Track { motion, bounds: Bounds::select(outgrown, &new_bounds, &old_bounds) };
        self.tracks.scatter_field::<L, _>(batch.len(), |lane| ids[lane], |track| track, &track);
        self.colliders.scatter_field::<L, _>(
            batch.len(),
            |lane| ids[lane],
            |collider| &mut collider.solid.placement,
            &now,
        );

        for lane in lanes_where(outgrown, batch.len()) {
            placed.reboxed.push(batch[lane]);
        }
        let path = traveled + (now.offset - before.offset);
        let far = mount.inner_radius.times(0.5);
        let (flies, whirls) =
            (path.length_squared().above(far * far), turned.above(L::splat(WHIRL)) & swung.above(far));
        if (flies | whirls).any() {
            let paths = scatter::<L, Linear<D>>(&path);
            let turns = scatter::<L, Rotation<D>>(&now.rotation.after(&before.rotation.inverse()));
            for lane in lanes_where(flies | whirls, batch.len()) {
                let [flies, whirls] = [flies, whirls].map(|lanes| lanes.bits() >> lane & 1 == 1);
                placed.dashes.push(Dash { collider: batch[lane], path: paths[lane], turn: turns[lane], flies, whirls });
            }
        }
    }
}
