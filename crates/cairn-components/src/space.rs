//! Questions to one world, asked and answered by entity.

use crate::sync::Simulation;
use crate::{Contact, Dimension, Entities, EntityFilter, EntityShape, Found};
use cairn_sim::{Among, BodyId, Error, Explanation, Ground, Hit, IntoPoint, Proximity, QueryFilter, Ray};
use cairn_sim::{Phase, Shape, ShapeRef, WaterSurface, World};

type Filter<'a, E> = EntityFilter<'a, <E as Entities>::Key>;
type Shapes<E> = Vec<EntityShape<<E as Entities>::Key>>;
type Struck<D, E> = Found<<E as Entities>::Key, Hit<D>>;
type Near<D, E> = Found<<E as Entities>::Key, Proximity<D>>;
type Footing<D, E> = Option<Found<<E as Entities>::Key, Ground<D>>>;

/// The bodies of one dimension, to be queried by entity, from any number of threads.
///
/// Each method does what the [`World`] method of its name does. Where one takes an entity, that needs a body, or a
/// collider that is part of one.
pub struct Space<'a, D: Dimension, E: Entities> {
    pub(crate) simulation: &'a Simulation<D, E>,
}

impl<'a, D: Dimension, E: Entities> Space<'a, D, E> {
    /// The world itself. The user data of its bodies and shapes are the bits of their entities.
    pub fn world(&self) -> &'a World<D> {
        self.simulation.world()
    }

    /// Puts a shape of that world in terms of entities, such as the ground of a character.
    pub fn shape(&self, shape: ShapeRef) -> EntityShape<E::Key> {
        self.simulation.entity_shape(shape, u64::MAX)
    }

    /// The closest hit.
    pub fn cast_ray(&self, ray: Ray, filter: Filter<E>) -> Option<Struck<D, E>> {
        self.ask(filter, |world, filter| world.cast_ray(ray, filter)).map(|hit| self.found(hit.shape, hit))
    }

    /// Every hit, the closest first.
    pub fn cast_ray_all(&self, ray: Ray, filter: Filter<E>) -> Vec<Struck<D, E>> {
        self.hits(self.ask(filter, |world, filter| world.cast_ray_all(ray, filter)))
    }

    /// The closest hit of each ray, found on several threads.
    pub fn cast_rays(&self, rays: &[Ray], filter: Filter<E>) -> Vec<Option<Struck<D, E>>> {
        let hits = self.ask(filter, |world, filter| world.cast_rays(rays, filter));
        hits.into_iter().map(|hit| hit.map(|hit| self.found(hit.shape, hit))).collect()
    }

    /// The first hit of a convex shape that moves along a ray.
    pub fn cast_shape(
        &self,
        shape: &Shape<D>,
        rotation: D::Rotation,
        path: Ray,
        filter: Filter<E>,
    ) -> Result<Option<Struck<D, E>>, Error> {
        let hit = self.ask(filter, |world, filter| world.cast_shape(shape, rotation, path, filter))?;
        Ok(hit.map(|hit| self.found(hit.shape, hit)))
    }

    /// All of its hits, the closest first.
    pub fn cast_shape_all(
        &self,
        shape: &Shape<D>,
        rotation: D::Rotation,
        path: Ray,
        filter: Filter<E>,
    ) -> Result<Vec<Struck<D, E>>, Error> {
        Ok(self.hits(self.ask(filter, |world, filter| world.cast_shape_all(shape, rotation, path, filter))?))
    }

    /// The first hit of a circle or sphere that moves along a ray.
    pub fn cast_ball(&self, radius: f32, path: Ray, filter: Filter<E>) -> Result<Option<Struck<D, E>>, Error> {
        let hit = self.ask(filter, |world, filter| world.cast_ball(radius, path, filter))?;
        Ok(hit.map(|hit| self.found(hit.shape, hit)))
    }

    /// A shape of each body that holds a point.
    pub fn overlap_point(&self, point: impl IntoPoint<D>, filter: Filter<E>) -> Result<Shapes<E>, Error> {
        self.shapes(self.ask(filter, |world, filter| world.overlap_point(point, filter)))
    }

    /// A shape of each body that overlaps a convex shape.
    pub fn overlap_shape(
        &self,
        shape: &Shape<D>,
        position: impl IntoPoint<D>,
        rotation: D::Rotation,
        filter: Filter<E>,
    ) -> Result<Shapes<E>, Error> {
        self.shapes(self.ask(filter, |world, filter| world.overlap_shape(shape, position, rotation, filter)))
    }

    /// A shape of each body that overlaps a circle or sphere.
    pub fn overlap_ball(&self, radius: f32, center: impl IntoPoint<D>, filter: Filter<E>) -> Result<Shapes<E>, Error> {
        self.shapes(self.ask(filter, |world, filter| world.overlap_ball(radius, center, filter)))
    }

    /// See [`World::overlap_bounds`].
    pub fn overlap_bounds(
        &self,
        low: impl IntoPoint<D>,
        high: impl IntoPoint<D>,
        filter: Filter<E>,
    ) -> Result<Shapes<E>, Error> {
        self.shapes(self.ask(filter, |world, filter| world.overlap_bounds(low, high, filter)))
    }

    /// The shape that is nearest to a point.
    pub fn closest_to_point(
        &self,
        point: impl IntoPoint<D>,
        max_distance: f32,
        filter: Filter<E>,
    ) -> Result<Option<Near<D, E>>, Error> {
        let near = self.ask(filter, |world, filter| world.closest_to_point(point, max_distance, filter))?;
        Ok(near.map(|near| self.found(near.shape, near)))
    }

    /// The shape that is nearest to a convex shape.
    pub fn closest_to_shape(
        &self,
        shape: &Shape<D>,
        position: impl IntoPoint<D>,
        rotation: D::Rotation,
        max_distance: f32,
        filter: Filter<E>,
    ) -> Result<Option<Near<D, E>>, Error> {
        let near =
            self.ask(filter, |world, filter| world.closest_to_shape(shape, position, rotation, max_distance, filter))?;
        Ok(near.map(|near| self.found(near.shape, near)))
    }

    /// All that is near a convex shape.
    pub fn near_shape(
        &self,
        shape: &Shape<D>,
        position: impl IntoPoint<D>,
        rotation: D::Rotation,
        max_distance: f32,
        filter: Filter<E>,
    ) -> Result<Vec<Near<D, E>>, Error> {
        let all =
            self.ask(filter, |world, filter| world.near_shape(shape, position, rotation, max_distance, filter))?;
        Ok(all.into_iter().map(|near| self.found(near.shape, near)).collect())
    }

    /// How far a shape can move as a character. It changes nothing.
    pub fn slide(
        &self,
        shape: &Shape<D>,
        pose: (impl IntoPoint<D>, D::Rotation),
        displacement: impl Into<D::Vector>,
        settings: &cairn_sim::CharacterSettings<D>,
        filter: Filter<E>,
    ) -> Result<cairn_sim::Slide<D>, Error> {
        self.ask(filter, |world, filter| world.slide(shape, pose, displacement, settings, filter))
    }

    /// The gap between the bodies of two entities.
    pub fn distance_between(&self, entity: E::Key, other: E::Key) -> Option<Near<D, E>> {
        let near = self.world().distance_between(self.body(entity)?, self.body(other)?)?;
        Some(self.found(near.shape, near))
    }

    /// The lowest and highest corner of the box around an entity's body.
    pub fn bounds(&self, entity: E::Key) -> Option<[D::Point; 2]> {
        self.world().bounds(self.body(entity)?)
    }

    /// Why the bodies of two entities do or do not collide.
    pub fn explain(&self, a: E::Key, b: E::Key) -> Option<Explanation> {
        Some(self.world().explain(self.body(a)?, self.body(b)?))
    }

    /// All shapes that touch or overlap as of the last step.
    pub fn contacts(&self) -> Vec<Contact<E::Key>> {
        self.world().contacts().iter().map(|contact| self.contact(contact)).collect()
    }

    /// What an entity's body or collider touches or overlaps as of the last step, with it as A.
    pub fn contacts_of(&self, entity: E::Key) -> Vec<Contact<E::Key>> {
        let all = self.body(entity).map(|body| self.world().contacts_of(body)).unwrap_or_default();
        all.iter().filter_map(|contact| self.contact(contact).seen_from(entity)).collect()
    }

    /// Whether two entities touch, or one overlaps a sensor of the other, as of the last step.
    pub fn are_touching(&self, a: E::Key, b: E::Key) -> bool {
        let both = self.body(a).zip(self.body(b));
        both.is_some_and(|(a, b)| self.world().are_touching(a, b))
            && self.contacts_of(a).iter().any(|contact| contact.shapes[1].is_on(b))
    }

    /// The ground straight below an entity's body.
    pub fn ground_by_ray(&self, entity: E::Key, reach: f32) -> Result<Footing<D, E>, Error> {
        let ground = self.body(entity).map_or(Ok(None), |body| self.world().ground_by_ray(body, reach))?;
        Ok(ground.map(|ground| self.found(ground.shape, ground)))
    }

    /// The ground that an entity's body touched in the last step.
    pub fn ground_by_contacts(&self, entity: E::Key) -> Footing<D, E> {
        let ground = self.world().ground_by_contacts(self.body(entity)?).ok()??;
        Some(self.found(ground.shape, ground))
    }

    /// How much of an entity's body is under water, from 0 to 1.
    pub fn submerged_fraction(&self, entity: E::Key) -> Option<f32> {
        self.world().submerged_fraction(self.body(entity)?).ok()
    }

    /// The entity whose water a body at this point would float in.
    pub fn water_at(&self, point: impl IntoPoint<D>) -> Option<E::Key> {
        self.simulation.water_entity(self.world().water_at(point)?)
    }

    /// The surface of an entity's water, above or below a point.
    pub fn water_surface(&self, entity: E::Key, point: impl IntoPoint<D>) -> Result<Option<WaterSurface<D>>, Error> {
        self.simulation.water(entity).map(|water| self.world().water_surface(water, point)).transpose()
    }

    fn body(&self, entity: E::Key) -> Option<BodyId> {
        self.simulation.owning_body(entity)
    }

    fn ask<T>(&self, filter: Filter<E>, query: impl FnOnce(&World<D>, QueryFilter) -> T) -> T {
        let mut shapes = filter.shapes;
        let only = filter.only.map(|entity| self.simulation.body(entity).map(|body| body.id()));
        if let Some(Some(body)) = only {
            shapes.among = filter.only_shape.map_or(Among::Body(body), |index| Among::Shape(body, index));
        }
        let admits = |shape: &ShapeRef| {
            only != Some(None)
                && ![shape.body_user_data, shape.user_data].iter().any(|&bits| filter.ignores(&E::key_from_bits(bits)))
                && filter.shapes.predicate.is_none_or(|predicate| predicate(shape))
        };
        let picky = only == Some(None) || filter.ignore.is_some() || !filter.ignore_all.is_empty();
        query(self.world(), if picky { shapes.predicate(&admits) } else { shapes })
    }

    fn found<T>(&self, shape: ShapeRef, answer: T) -> Found<E::Key, T> {
        let shape = self.shape(shape);
        Found { entity: shape.entity, shape, answer }
    }

    fn hits(&self, hits: Vec<Hit<D>>) -> Vec<Struck<D, E>> {
        hits.into_iter().map(|hit| self.found(hit.shape, hit)).collect()
    }

    fn shapes(&self, shapes: Result<Vec<ShapeRef>, Error>) -> Result<Shapes<E>, Error> {
        Ok(shapes?.into_iter().map(|shape| self.shape(shape)).collect())
    }

    fn contact(&self, contact: &cairn_sim::Contact<D>) -> Contact<E::Key> {
        self.simulation.by_entity(contact, Phase::Stay, self.world().step_count())
    }
}
