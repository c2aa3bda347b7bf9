//! The queries of a world. Each reads the world as it is now, needs no step first, and may run on any thread.

use super::nearness::{self, Subject};
use super::probe::{Posed, posed};
use super::{Hit, Proximity, QueryFilter, Ray, casts};
use crate::error::Outcome;
use crate::{BodyId, Dim, Error, Executor, IntoPoint, Shape, ShapeRef, World};

type Turned<'a, D> = (&'a Shape<D>, <D as Dim>::Rotation);

/// The queries' part of [`Entry`](crate::world::Entry).
#[expect(clippy::type_complexity, reason = "each is the signature of one method")]
pub(crate) struct QueryEntry<D: Dim> {
    ray: fn(&World<D>, &Ray, &QueryFilter) -> Option<Hit<D>>,
    ray_through_all: fn(&World<D>, &Ray, &QueryFilter) -> Vec<Hit<D>>,
    rays: fn(&World<D>, &[Ray], &QueryFilter, &Executor) -> Vec<Option<Hit<D>>>,
    shape: fn(&World<D>, Turned<D>, &Ray, &QueryFilter) -> Outcome<Option<Hit<D>>>,
    shape_through_all: fn(&World<D>, Turned<D>, &Ray, &QueryFilter) -> Outcome<Vec<Hit<D>>>,
    overlap_point: fn(&World<D>, D::Point, &QueryFilter) -> Outcome<Vec<ShapeRef>>,
    overlap_shape: fn(&World<D>, Turned<D>, D::Point, &QueryFilter) -> Outcome<Vec<ShapeRef>>,
    overlap_bounds: fn(&World<D>, [D::Point; 2], &QueryFilter) -> Outcome<Vec<ShapeRef>>,
    body_bounds: fn(&World<D>, BodyId) -> Option<[D::Point; 2]>,
    closest: fn(&World<D>, Subject<D>, f32, &QueryFilter) -> Outcome<Option<Proximity<D>>>,
    nearby: fn(&World<D>, Subject<D>, f32, &QueryFilter) -> Outcome<Vec<Proximity<D>>>,
    between_bodies: fn(&World<D>, [BodyId; 2]) -> Option<Proximity<D>>,
    between_shapes: fn([Posed<D>; 2]) -> Outcome<Proximity<D, ()>>,
}

impl<D: Dim> QueryEntry<D> {
    pub const NEW: Self = Self {
        ray: casts::ray,
        ray_through_all: casts::ray_through_all,
        rays: casts::rays,
        shape: casts::shape,
        shape_through_all: casts::shape_through_all,
        overlap_point: nearness::overlap_point,
        overlap_shape: nearness::overlap_shape,
        overlap_bounds: nearness::overlap_bounds,
        body_bounds: nearness::body_bounds,
        closest: nearness::closest,
        nearby: nearness::nearby,
        between_bodies: nearness::between_bodies,
        between_shapes: nearness::between_shapes,
    };
}

impl<D: Dim> World<D> {
    /// The first thing that a ray hits. Of tied hits, that of the oldest body.
    ///
    /// A ray that starts inside a solid hits it at distance 0, with a zero normal. One that starts on a surface hits
    /// it only if it heads in. A ray of no length misses.
    ///
    /// ```
    /// use cairn_sim::*;
    ///
    /// let mut world = World::<D3>::new();
    /// let block = world.add_body(BodyDef::fixed().shape(Shape::cuboid(1.0, 1.0, 1.0)))?;
    /// let down = Ray::new([0.0, 5.0, 0.0], [0.0, -1.0, 0.0], 100.0)?;
    /// let hit = world.cast_ray(down, QueryFilter::new()).unwrap();
    /// assert_eq!((hit.shape.body, hit.distance, hit.normal.y), (block, 4.5, 1.0));
    /// assert!(world.cast_ray(down, QueryFilter::new().ignore(block)).is_none());
    /// # Ok::<(), Error>(())
    /// ```
    #[inline]
    pub fn cast_ray(&self, ray: Ray, filter: QueryFilter) -> Option<Hit<D>> {
        (D::entry().queries.ray)(self, &ray, &filter)
    }

    /// Every place where a ray enters a shape or crosses a surface, the nearest first.
    pub fn cast_ray_all(&self, ray: Ray, filter: QueryFilter) -> Vec<Hit<D>> {
        (D::entry().queries.ray_through_all)(self, &ray, &filter)
    }

    /// The first hit of each ray, on the threads of rayon's global pool if there are enough rays for them.
    pub fn cast_rays(&self, rays: &[Ray], filter: QueryFilter) -> Vec<Option<Hit<D>>> {
        self.cast_rays_with(rays, filter, &Executor::default())
    }

    /// The first hit of each ray, on the given threads and instruction set. No choice of those changes a bit.
    pub fn cast_rays_with(&self, rays: &[Ray], filter: QueryFilter, executor: &Executor) -> Vec<Option<Hit<D>>> {
        (D::entry().queries.rays)(self, rays, &filter, executor)
    }

    /// The first thing that a convex shape hits, when a body with this rotation carries it along `path`.
    ///
    /// An overlap of up to 0.25 mm is only a touch, which blocks no move along or away from a surface. A shape that
    /// starts deeper hits at distance 0, with the depth and the way out. Of several such, the deepest is first.
    ///
    /// ```
    /// use cairn_sim::*;
    ///
    /// let mut world = World::<D2>::new();
    /// world.add_body(BodyDef::fixed().at([5.0, 0.0]).shape(Shape::rect(2.0, 20.0)))?;
    /// let path = Ray::along([0.0, 0.0], [10.0, 0.0])?;
    /// let hit = world.cast_shape(&Shape::capsule(0.5, 1.0), 0.0, path, QueryFilter::new())?.unwrap();
    /// assert_eq!((hit.distance, hit.normal.x), (3.5, -1.0));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// If the shape is not convex or not valid, or the rotation is none.
    pub fn cast_shape(
        &self,
        shape: &Shape<D>,
        rotation: D::Rotation,
        path: Ray,
        filter: QueryFilter,
    ) -> Result<Option<Hit<D>>, Error> {
        (D::entry().queries.shape)(self, (shape, rotation), &path, &filter)
    }

    /// The first hit on each shape that [`cast_shape`](Self::cast_shape) could hit, the nearest first.
    pub fn cast_shape_all(
        &self,
        shape: &Shape<D>,
        rotation: D::Rotation,
        path: Ray,
        filter: QueryFilter,
    ) -> Result<Vec<Hit<D>>, Error> {
        (D::entry().queries.shape_through_all)(self, (shape, rotation), &path, &filter)
    }

    /// [`cast_shape`](Self::cast_shape) with a circle or sphere.
    pub fn cast_ball(&self, radius: f32, path: Ray, filter: QueryFilter) -> Result<Option<Hit<D>>, Error> {
        self.cast_shape(&Shape::ball(radius), D::Rotation::default(), path, filter)
    }

    /// The bodies with a shape that holds a point, the oldest first. Each is listed once, by its first such shape.
    pub fn overlap_point(&self, point: impl IntoPoint<D>, filter: QueryFilter) -> Result<Vec<ShapeRef>, Error> {
        (D::entry().queries.overlap_point)(self, point.into_point(), &filter)
    }

    /// The bodies that a convex shape overlaps or touches, the oldest first. Each is listed once, by its first such shape.
    ///
    /// ```
    /// use cairn_sim::*;
    ///
    /// let mut world = World::<D2>::new();
    /// world.add_body(BodyDef::dynamic().at([2.0, 0.0]).shape(Shape::ball(0.5)).user_data(7))?;
    /// let found = world.overlap_shape(&Shape::rect(4.0, 1.0), [0.0, 0.0], 0.0, QueryFilter::new())?;
    /// assert_eq!(found[0].body_user_data, 7);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn overlap_shape(
        &self,
        shape: &Shape<D>,
        position: impl IntoPoint<D>,
        rotation: D::Rotation,
        filter: QueryFilter,
    ) -> Result<Vec<ShapeRef>, Error> {
        (D::entry().queries.overlap_shape)(self, (shape, rotation), position.into_point(), &filter)
    }

    /// [`overlap_shape`](Self::overlap_shape) with a circle or sphere.
    pub fn overlap_ball(
        &self,
        radius: f32,
        center: impl IntoPoint<D>,
        filter: QueryFilter,
    ) -> Result<Vec<ShapeRef>, Error> {
        self.overlap_shape(&Shape::ball(radius), center, D::Rotation::default(), filter)
    }

    /// The bodies with a shape whose bounds overlap the axis-aligned box between two corners, the oldest first.
    /// Each is listed once, by its first such shape.
    pub fn overlap_bounds(
        &self,
        low: impl IntoPoint<D>,
        high: impl IntoPoint<D>,
        filter: QueryFilter,
    ) -> Result<Vec<ShapeRef>, Error> {
        (D::entry().queries.overlap_bounds)(self, [low.into_point(), high.into_point()], &filter)
    }

    /// The low and high corner of the axis-aligned box around a body's shapes, if it is enabled and has any.
    pub fn bounds(&self, id: BodyId) -> Option<[D::Point; 2]> {
        (D::entry().queries.body_bounds)(self, id)
    }

    /// The nearest shape within `max_distance` of a point, or the one that the point is deepest in.
    pub fn closest_to_point(
        &self,
        point: impl IntoPoint<D>,
        max_distance: f32,
        filter: QueryFilter,
    ) -> Result<Option<Proximity<D>>, Error> {
        (D::entry().queries.closest)(self, Subject::Point(point.into_point()), max_distance, &filter)
    }

    /// The nearest shape within `max_distance` of a convex shape, or the one that it is deepest in.
    pub fn closest_to_shape(
        &self,
        shape: &Shape<D>,
        position: impl IntoPoint<D>,
        rotation: D::Rotation,
        max_distance: f32,
        filter: QueryFilter,
    ) -> Result<Option<Proximity<D>>, Error> {
        let subject = Subject::Shape(posed(shape, (position, rotation)));
        (D::entry().queries.closest)(self, subject, max_distance, &filter)
    }

    /// Every shape within `max_distance` of a convex shape, the deepest or nearest first.
    ///
    /// A surface is listed once for each facet that faces the shape, but not for the inner edges between facets. So
    /// the results are the planes that bound the shape's moves, and with 0 they are its overlaps.
    ///
    /// ```
    /// use cairn_sim::*;
    ///
    /// let mut world = World::<D2>::new();
    /// world.add_body(BodyDef::fixed().at([0.0, -1.0]).shape(Shape::rect(20.0, 2.0)))?;
    /// let sunk = world.near_shape(&Shape::ball(0.5), [0.0, 0.25], 0.0, 0.0, QueryFilter::new())?;
    /// assert_eq!((sunk[0].distance, sunk[0].normal.y), (-0.25, 1.0));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn near_shape(
        &self,
        shape: &Shape<D>,
        position: impl IntoPoint<D>,
        rotation: D::Rotation,
        max_distance: f32,
        filter: QueryFilter,
    ) -> Result<Vec<Proximity<D>>, Error> {
        let subject = Subject::Shape(posed(shape, (position, rotation)));
        (D::entry().queries.nearby)(self, subject, max_distance, &filter)
    }

    /// How the solid shapes of `body` lie against the nearest solid shape of `other`, whatever their layers.
    ///
    /// Nothing if they are one body, one is removed or disabled or has no solid shape, or both have only surfaces.
    pub fn distance_between(&self, body: BodyId, other: BodyId) -> Option<Proximity<D>> {
        (D::entry().queries.between_bodies)(self, [body, other])
    }

    /// How many shapes and facets the last query tested, on whichever thread. A batch of rays is one query.
    pub fn query_candidates(&self) -> usize {
        self.scratch.candidates.get()
    }
}

/// How one convex shape lies against another, each on a body with the given position and rotation. It needs no world.
///
/// ```
/// use cairn_sim::*;
///
/// let (ball, block) = (Shape::ball(1.0), Shape::<D2>::rect(2.0, 2.0));
/// let gap = distance(&ball, ([4.0, 5.0], 0.0), &block, ([0.0, 0.0], 0.0))?;
/// assert_eq!((gap.distance, gap.normal.to_array()), (4.0, [0.6, 0.8]));
/// # Ok::<(), Error>(())
/// ```
///
/// # Errors
/// If a shape is not convex or not valid, or a pose is none.
pub fn distance<D: Dim>(
    shape: &Shape<D>,
    pose: (impl IntoPoint<D>, D::Rotation),
    other: &Shape<D>,
    other_pose: (impl IntoPoint<D>, D::Rotation),
) -> Result<Proximity<D, ()>, Error> {
    (D::entry().queries.between_shapes)([posed(shape, pose), posed(other, other_pose)])
}
