//! Blasts that push bodies by their distance and the area that they turn to them.

use crate::body::setters;
use crate::broad_phase::Around;
use crate::error::{LARGEST, finite, not_negative};
use crate::query::geometry::Convex;
use crate::query::{Probe, Search, frame_of};
use crate::storage::{Collider, Traits};
use crate::{Among, BodyId, Dim, Error, IntoPoint, Push, QueryFilter, World};
use glam::DVec3;

/// A blast, for [`World::explode`].
#[derive(Clone, Copy, Debug)]
pub struct Explosion<'a, D: Dim> {
    /// Where it goes off.
    pub center: D::Point,
    /// A shape within this distance gets the full impulse.
    pub radius: f32,
    /// Over this further distance the impulse falls evenly to nothing. Default: 0.
    pub falloff: f32,
    /// For each square metre, or in 2D each metre, that a shape turns to the blast. A negative one pulls.
    pub impulse_per_area: f32,
    /// The shapes that it pushes. Default: all but sensors.
    pub filter: QueryFilter<'a>,
}

impl<'a, D: Dim> Explosion<'a, D> {
    /// A blast that is as strong throughout `radius`, and ends there.
    pub fn new(center: impl IntoPoint<D>, radius: f32, impulse_per_area: f32) -> Self {
        Self { center: center.into_point(), radius, falloff: 0.0, impulse_per_area, filter: QueryFilter::new() }
    }

    setters!(falloff: f32, filter: QueryFilter<'a>);
}

/// What an explosion did to one body.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Blast<D: Dim> {
    /// The body.
    pub body: BodyId,
    /// Its user data.
    pub user_data: u64,
    /// From the centre to its nearest shape, or 0 if the centre is inside.
    pub distance: f32,
    /// The sum of the impulses on its shapes.
    pub impulse: D::Vector,
}

/// A blast, with its moment about the body's centre of mass.
struct Share {
    body: BodyId,
    index: u32,
    distance: f64,
    impulse: DVec3,
    moment: DVec3,
}

impl<D: Dim> World<D> {
    /// Strikes each shape of a dynamic body in reach at its nearest point, away from the centre, and wakes the body.
    ///
    /// Nothing shields a shape. The result lists the bodies that were struck, the oldest first.
    ///
    /// ```
    /// use cairn_sim::*;
    ///
    /// let mut world = World::<D2>::new();
    /// let plank = world.add_body(BodyDef::dynamic().at([3.0, 0.0]).shape(Shape::rect(0.5, 2.0)))?;
    /// world.explode(Explosion::new([0.0, 0.0], 5.0, 4.0))?;
    /// assert_eq!(world[plank].velocity().x, 8.0); // 2 m of it face the blast, and it weighs 1 kg.
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// If a number is not finite, or a distance is negative.
    pub fn explode(&mut self, explosion: Explosion<D>) -> Result<Vec<Blast<D>>, Error> {
        (D::entry().explode)(self, &explosion)
    }
}

pub(crate) fn explode<D: Dim>(world: &mut World<D>, explosion: &Explosion<D>) -> Result<Vec<Blast<D>>, Error> {
    finite("center", D::lift_point(explosion.center).to_array())?;
    not_negative("radius", explosion.radius)?;
    not_negative("falloff", explosion.falloff)?;
    finite("impulse_per_area", [explosion.impulse_per_area])?;
    let probe = Probe::point::<D>(explosion.center, world.settings.units_per_meter)?;
    let among = if explosion.filter.among == Among::All { Among::Moving } else { explosion.filter.among };
    let mut shares = Vec::new();
    Search::run(world, &explosion.filter.among(among), |search| {
        search.limit.set(explosion.radius + explosion.falloff);
        search.colliders(&Around::new(probe.frame.origin, DVec3::ZERO), |collider| {
            shares.extend(explosion.share_of(collider, &probe, world));
        });
    });
    shares.sort_unstable_by_key(|share| (share.body, share.index));

    let blast = |shares: &[Share]| {
        // No velocity gets past its limit, so a larger impulse would change nothing.
        let sum = |part: fn(&Share) -> DVec3| shares.iter().map(part).sum::<DVec3>().clamp_length_max(0.5 * LARGEST);
        let (body, impulse) = (shares[0].body, D::lower_vector(sum(|share| share.impulse).as_vec3()));
        let angular = D::lower_spin(sum(|share| share.moment).as_vec3());
        world.push(body, Push { angular, ..Push::impulse(impulse) })?;
        let distance = shares.iter().map(|share| share.distance).min_by(f64::total_cmp).unwrap_or(0.0) as f32;
        Ok(Blast { body, user_data: world[body].user_data(), distance, impulse })
    };
    shares.chunk_by(|a, b| a.body == b.body).map(blast).collect()
}

impl<D: Dim> Explosion<'_, D> {
    fn share_of(&self, collider: &Collider<D>, probe: &Probe, world: &World<D>) -> Option<Share> {
        let convex = Convex::of(&collider.shape.geometry).filter(|_| !collider.traits.contains(Traits::GROUND))?;
        let (frame, [radius, falloff]) = (frame_of(collider), [self.radius, self.falloff].map(f64::from));
        let probe = probe.within(&frame);
        let gap = probe.against(convex).gap(radius + falloff)?;
        // From inside, it pushes the shape's middle, and from that very middle it pushes up.
        let (distance, point, direction) = if gap.distance > 0.0 {
            (gap.distance, gap.point, -gap.normal)
        } else {
            let up = frame.vector_in(world.settings.unit_up());
            (
                0.0,
                DVec3::ZERO,
                if probe.frame.origin.length() > probe.touch { -probe.frame.origin.normalize() } else { up },
            )
        };
        let strength = if distance > radius { 1.0 - (distance - radius) / falloff } else { 1.0 };
        let unit = f64::from(world.settings.units_per_meter);
        let area = convex.shadow(direction) / if D::AXES == 2 { unit } else { unit * unit };
        let impulse = frame.basis * direction * (f64::from(self.impulse_per_area) * strength * area);
        let arm = frame.point_out(point) - collider.solid.placement.center_of_mass.point();
        let (body, index) = (collider.name.body, collider.name.index);
        Some(Share { body, index, distance, impulse, moment: arm.cross(impulse) })
    }
}
