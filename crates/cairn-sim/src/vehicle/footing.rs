//! Finds what each wheel of a vehicle stands on during a step.
//!
//! A wheel is lowered where it will be at the end of the step. The solver then takes it there from where it is along
//! a straight line, so a kerb is the same climb whether a step ends on its edge or skips it.

use super::lowering::{Landing, Lowering};
use super::{Vehicle, Wheel};
use crate::broad_phase::Around;
use crate::lanes::Lanes;
use crate::math::{Vector, spin_vector};
use crate::query::geometry::{Convex, Frame};
use crate::query::{Search, frame_of};
use crate::storage::{Collider, Key, NONE, Traits};
use crate::tuning::{LIGHTEST_GROUND, MARGIN};
use crate::{Body, Dim, Platforms, ShapeRef, Simd, World};
use glam::{DMat3, DVec3, Vec3};

/// What a wheel stands on in one step. Vectors are in the world's orientation.
#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
pub(crate) struct Footing {
    pub shape: ShapeRef,
    pub facet: u32,
    pub ground: Key,
    pub normal: Vec3,
    /// The wheel's reach changes by this times the velocity of the chassis over the ground, plus `lift`.
    pub gradient: Vec3,
    pub lift: f32,
    /// The reach at the start of the step.
    pub reach: f32,
    /// From the centres of mass of the chassis and the ground to the contact.
    pub arms: [Vec3; 2],
    /// From there to where the tyre's friction acts on the chassis.
    pub raise: Vec3,
    /// The way that the wheel rolls, along the ground.
    pub forward: Vec3,
    /// The velocity of a conveyor's surface.
    pub belt: Vec3,
    pub friction: f32,
    /// The share of the wheel's force that the ground feels.
    pub burden: f32,
}

/// One worker's buffers.
#[derive(Default)]
pub(crate) struct Scout {
    /// By wheel: its way down, and the velocity over the ground that this assumes.
    paths: Vec<(Lowering, Vec3)>,
    finds: Vec<Option<Find>>,
}

#[derive(Clone, Copy)]
struct Find {
    landing: Landing,
    collider: Key,
    shape: ShapeRef,
    facet: u32,
}

fn velocity_at<D: Dim>(body: &Body<D>, point: DVec3) -> Vec3 {
    let (velocity, arm) = (&body.state.velocity, (point - body.state.pose.position.point()).as_vec3());
    velocity.linear.lift() + spin_vector::<D>(velocity.angular).cross(arm)
}

/// Contacts are as stiff as their bodies are heavy, so a wheel's whole load would press a pebble through the road.
fn burden_on<D: Dim>(ground: &Body<D>, chassis: &Body<D>) -> f32 {
    if ground.mass() > 0.0 { (ground.mass() / (LIGHTEST_GROUND * chassis.mass())).lesser(1.0) } else { 1.0 }
}

/// Whether a body is loose and not much larger than `size`, so that its velocity says little about the road ahead.
fn is_debris<D: Dim>(body: &Body<D>, size: f32) -> bool {
    body.mass() > 0.0 && body.dynamics.reach < 2.0 * size
}

impl Scout {
    /// Gives each wheel's footing for the next step.
    pub fn survey<'a, D: Dim>(
        &'a mut self,
        world: &'a World<D>,
        chassis: &'a Body<D>,
        vehicle: &Vehicle,
        simd: Simd,
    ) -> impl Fn(&Vehicle, usize) -> Option<Footing> + use<'a, D> {
        self.plan(world, chassis, vehicle);
        self.lower(world, vehicle, simd);
        move |vehicle, index| Some(footing(world, chassis, vehicle, index, &self.paths[index], &self.finds[index]?))
    }

    fn plan<D: Dim>(&mut self, world: &World<D>, chassis: &Body<D>, vehicle: &Vehicle) {
        let (settings, axes) = (&world.settings, &vehicle.axes);
        let frame = Frame::new(chassis.state.pose.position.point(), chassis.quaternion());
        let [forward, left, up] = [axes.forward, axes.left, axes.up].map(|axis| frame.basis * axis.as_dvec3());
        self.paths.clear();
        for (Wheel { role, motion, footing, .. }, def) in vehicle.wheels.iter().zip(&vehicle.def.wheels) {
            let (mount, radius) = (frame.point_out(role.mount.as_dvec3()), f64::from(def.radius));
            // One that hangs free may have swung into the ground, so it starts from the top.
            let footing = footing.as_ref().filter(|_| !vehicle.is_new_here);
            let drop = f64::from(footing.map_or(0.0, |_| motion.reach.within(0.0, role.travel)));
            let tread = mount - up * (drop + radius);
            let carrier = footing.filter(|footing| !footing.ground.is_static());
            let carrier = carrier.and_then(|footing| world.body(footing.shape.body));
            let carrier = carrier.filter(|body| !is_debris(body, def.radius));
            let velocity = velocity_at(chassis, tread) - carrier.map_or(Vec3::ZERO, |body| velocity_at(body, tread));
            let motion_of_step = (velocity * settings.fixed_timestep).as_dvec3();
            let rise = motion_of_step.dot(up);
            let (shift, [cosine, sine]) = (motion_of_step - up * rise, motion.heading.as_dvec2().into());
            let basis = DMat3::from_cols(forward * cosine - left * sine, left * cosine + forward * sine, up);
            let frame = Frame { origin: mount + shift, basis };
            let most = f64::from(role.travel + MARGIN * settings.units_per_meter) - rise.min(0.0);
            let lowering = Lowering {
                frame,
                radius,
                half_width: role.half_width.into(),
                range: [-radius - shift.length(), most],
                hub: frame.vector_in(-shift - up * drop),
            };
            self.paths.push((lowering, velocity));
        }
    }

    /// The world's trees are searched once for all wheels, and that of a mesh for each.
    fn lower<D: Dim>(&mut self, world: &World<D>, vehicle: &Vehicle, simd: Simd) {
        let Self { paths, finds } = self;
        finds.clear();
        finds.resize(paths.len(), None);
        let [low, high] = paths.iter().fold([DVec3::MAX, DVec3::MIN], |[low, high], (path, _)| {
            let (center, half_extents) = path.bounds();
            [low.min(center - half_extents), high.max(center + half_extents)]
        });
        let filter = world.obstacles_to(vehicle.chassis, vehicle.def.filter).platforms(Platforms::OneWay);
        let search = Search::new(world, &filter, simd);
        search.colliders(&Around::new(0.5 * (low + high), 0.5 * (high - low)), |collider| {
            let frame = frame_of(collider);
            for ((path, _), find) in paths.iter().zip(finds.iter_mut()) {
                lower_onto(&search, collider, path, &Lowering { frame: path.frame.within(&frame), ..*path }, find);
            }
        });
    }
}

/// `local` is `path` in the collider's frame. Ties go to the older shape, so nothing depends on the order of visits.
#[inline]
fn lower_onto<D: Dim>(
    search: &Search<D>,
    collider: &Collider<D>,
    path: &Lowering,
    local: &Lowering,
    best: &mut Option<Find>,
) {
    let offer = |best: &mut Option<Find>, facet: u32, landing: Option<Landing>| {
        let Some(landing) = landing else { return };
        let find = Find { landing, collider: collider.key, shape: collider.name, facet };
        let rank = |find: &Find| (find.landing.drop, find.shape.body, find.shape.index, find.facet);
        if best.as_ref().is_none_or(|best| rank(&find) < rank(best))
            && search.blocks(collider, path.frame.basis * landing.normal, 0.0)
        {
            *best = Some(find);
        }
    };
    if let Some(convex) = Convex::of(&collider.shape.geometry) {
        let ((center, half_extents), form) = (local.bounds(), &collider.solid.form);
        if center.abs().cmple(half_extents + (form.half_extents.lift() + form.radius).as_dvec3()).all() {
            offer(best, NONE, local.onto_convex(convex));
        }
    } else {
        search.facets(collider.mesh(), &local.around(), |index, facet| {
            let limit = best.as_ref().map_or(path.range[1], |best| best.landing.drop);
            offer(best, index, local.onto_facet(facet, limit));
        });
    }
}

fn footing<D: Dim>(
    world: &World<D>,
    chassis: &Body<D>,
    vehicle: &Vehicle,
    index: usize,
    (path, assumed): &(Lowering, Vec3),
    find: &Find,
) -> Footing {
    let (wheel, def, step) = (&vehicle.wheels[index], &vehicle.def.wheels[index], world.settings.fixed_timestep);
    let collider = world.stores.collider(find.collider);
    let ground = world.body_at(collider.body);
    let (Landing { drop, normal: local, point }, basis) = (find.landing, path.frame.basis);
    let (normal, up, left) = ((basis * local).as_vec3(), basis.z_axis.as_vec3(), basis.y_axis.as_vec3());
    let across = |velocity: Vec3| velocity - up * velocity.dot(up);
    let mut gradient = normal * (1.0 / local.z as f32);

    // What the reach would be now if the ground were the plane that it ends on, and what it is.
    let shift = across(*assumed) * step;
    let on_plane = drop as f32 - gradient.dot(shift);
    let reach = match wheel.footing {
        _ if vehicle.is_new_here => on_plane.greater(drop as f32),
        Some(_) => wheel.motion.reach,
        None => on_plane.greater(wheel.role.travel),
    };
    let hub = path.frame.origin - (shift + up * reach.within(0.0, wheel.role.travel)).as_dvec3();
    let forward = left.cross(normal).normalize();
    let contact = hub - (forward.cross(left) * def.radius).as_dvec3();
    let mut lift = (on_plane - reach) / step;
    // A slope that is steeper than the whole climb would brake or launch the vehicle, so it is flattened to that.
    // At a crawl the plane is exact, and the quotient is not.
    let (travel, crawl) = (across(*assumed), def.radius / step * 0.02);
    let climb = gradient.dot(travel);
    let change = (climb + lift).within(climb.lesser(0.0), climb.greater(0.0)) - climb;
    let flattening = travel * (change / (travel.length_squared() + crawl * crawl));
    gradient += flattening;
    lift -= flattening.dot(travel);

    let (burden, arm) = (burden_on(ground, chassis), (contact - chassis.state.pose.position.point()).as_vec3());
    // The wheel may not have reached a small body yet, and would turn it with a lever that it does not have.
    let on_ground = if is_debris(ground, def.radius + shift.length()) { path.frame.point_out(point) } else { contact };
    let belt = if collider.traits.contains(Traits::CONVEYOR) {
        collider.solid.placement.rotation.apply(Vector::lower(D::lift_vector(collider.shape.surface_velocity))).lift()
    } else {
        Vec3::ZERO
    };
    Footing {
        shape: find.shape,
        facet: find.facet,
        ground: collider.body,
        normal,
        gradient,
        lift,
        reach,
        arms: [arm, (on_ground - ground.state.pose.position.point()).as_vec3()],
        raise: up * (-arm.dot(up) * vehicle.def.stability),
        forward: left.cross(gradient).normalize_or(forward),
        belt,
        friction: (def.friction * collider.solid.form.friction).sqrt(),
        burden,
    }
}
