//! Rays and other queries, at bodies and at the bounds of visuals.

use crate::store::{Family, Identity};
use crate::{Bounds, Camera, Collider, EntityFilter, EntityShape, Error, Scene, Space, Tracked, Transform};
use cairn_components::{Dimension, DimensionVisitor, Pose, for_each_dimension, world_pose};
use cairn_sim::{MeshPart, Ray, Viewpoint};
use glam::{DVec3, Vec2, Vec3};
use hecs::{Entity, Satisfies};
use std::sync::Arc;

/// What [`Scene::cast_ray`] tests.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RayTarget {
    /// The 2D bodies. The ray's Z is dropped.
    Bodies2D,
    /// The 3D bodies.
    Bodies3D,
    /// The axis-aligned boxes around the [`Bounds`] of active entities. Of the filter, only what it ignores applies.
    Bounds,
}

/// Where a ray meets something in a scene. In 2D, Z is 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SceneHit {
    /// The entity of the body or the bounds.
    pub entity: Entity,
    /// The shape, unless bounds were hit.
    pub shape: Option<EntityShape>,
    /// The triangle, edge, cell or tile, if the shape has such parts.
    pub part: Option<MeshPart>,
    /// The ray's point at `distance`.
    pub point: DVec3,
    /// The unit normal there. Zero for a ray that starts inside.
    pub normal: Vec3,
    /// From the ray's origin.
    pub distance: f32,
    /// That distance as a share of the ray's length, from 0 to 1.
    pub fraction: f32,
}

impl Scene {
    /// The queries of one dimension. They see all changes so far, whether or not the scene has stepped.
    ///
    /// ```
    /// use cairn_scene::*;
    /// use cairn_sim::{D2, Ray};
    ///
    /// let mut scene = Scene::new();
    /// let wall = scene.spawn();
    /// scene.insert(wall, Collider2D::new(ColliderShape::rect(2.0, 2.0)))?;
    /// let ray = Ray::new([-5.0, 0.0], [1.0, 0.0], 10.0)?;
    /// let hit = scene.space::<D2>().cast_ray(ray, EntityFilter::new()).unwrap();
    /// assert_eq!((hit.entity, hit.distance), (wall, 4.0));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn space<D: Dimension>(&mut self) -> Space<'_, D> {
        self.physics.settle(&self.store);
        self.physics.space()
    }

    /// The same through a shared reference. They see the changes up to the last step or sync.
    pub fn synced_space<D: Dimension>(&self) -> Space<'_, D> {
        self.physics.space()
    }

    /// The `id` of the collider part that a shape comes from.
    pub fn part_id<D: Dimension>(&self, shape: &EntityShape) -> Option<Arc<str>> {
        self.get::<Collider<D>>(shape.collider)?.parts.get(shape.part as usize)?.id.clone()
    }

    /// The closest hit of a ray. A ray at a dimension that this build leaves out misses.
    pub fn cast_ray(&mut self, ray: Ray, target: RayTarget, filter: EntityFilter) -> Option<SceneHit> {
        struct Cast<'a>(&'a mut Scene, Ray, usize, EntityFilter<'a>, Option<SceneHit>);
        impl DimensionVisitor for Cast<'_> {
            fn visit<D: Dimension>(&mut self) {
                let Self(scene, ray, dimensions, filter, closest) = self;
                if *dimensions == D::DIMENSIONS {
                    *closest = scene.space::<D>().cast_ray(*ray, *filter).map(|hit| SceneHit {
                        entity: hit.entity,
                        shape: Some(hit.shape),
                        part: hit.part,
                        point: D::lift_point(hit.point),
                        normal: D::lift_vector(hit.normal),
                        distance: hit.distance,
                        fraction: hit.fraction,
                    });
                }
            }
        }
        match target {
            RayTarget::Bodies2D => for_each_dimension(Cast(self, ray, 2, filter, None)).4,
            RayTarget::Bodies3D => for_each_dimension(Cast(self, ray, 3, filter, None)).4,
            RayTarget::Bounds => self.cast_at_bounds(ray, &filter),
        }
    }

    fn cast_at_bounds(&self, ray: Ray, filter: &EntityFilter) -> Option<SceneHit> {
        type Visual<'a> = (Entity, &'a Identity, &'a Tracked<Transform>, &'a Tracked<Bounds>, Satisfies<&'a Family>);
        let mut visuals = self.store.world.query::<Visual>();
        let hits = visuals.iter().filter_map(|(entity, identity, transform, bounds, is_related)| {
            if !is_related && !bounds.may_meet(transform, &ray) {
                return None;
            }
            let pose = if is_related { world_pose(&self.store, entity) } else { Pose::IDENTITY.then(transform) };
            let [low, high] = bounds.in_world(&pose);
            let hit = ray.cast_at_bounds(low, high).ok()??;
            (!filter.ignores(&entity) && self.is_active_in_hierarchy(entity)).then_some((
                identity.creation_order,
                entity,
                hit,
            ))
        });
        let (_, entity, hit) = hits.min_by(|a, b| a.2.distance.total_cmp(&b.2.distance).then(a.0.cmp(&b.0)))?;
        let cairn_sim::RayHit { point, normal, distance, fraction } = hit;
        Some(SceneHit { entity, shape: None, part: None, point, normal, distance, fraction })
    }

    /// The scene's camera: the oldest active entity with one.
    pub fn camera(&self) -> Option<Entity> {
        let mut cameras = self.store.world.query::<(Entity, &Identity)>().with::<&Tracked<Camera>>();
        let active = cameras.iter().filter(|&(entity, _)| self.is_active_in_hierarchy(entity));
        active.min_by_key(|(_, identity)| identity.creation_order).map(|(entity, _)| entity)
    }

    /// What an entity's camera sees from its drawn pose, on a picture of this size in pixels.
    pub fn viewpoint(&self, camera: Entity, viewport: impl Into<Vec2>) -> Option<Viewpoint> {
        Some(self.get::<Camera>(camera)?.viewpoint(&self.drawn_pose(camera)?, viewport.into()))
    }

    /// The ray of an entity's camera through a pixel. See [`Viewpoint::ray`].
    pub fn camera_ray(
        &self,
        camera: Entity,
        viewport: impl Into<Vec2>,
        pixel: impl Into<Vec2>,
        max_distance: f32,
    ) -> Result<Ray, Error> {
        Ok(self.viewpoint(camera, viewport).ok_or_else(|| self.missing::<Camera>(camera))?.ray(pixel, max_distance)?)
    }
}
