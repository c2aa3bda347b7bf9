//! Colliders from Bevy's meshes.

use crate::plugin::Simulation;
use bevy_app::prelude::*;
use bevy_asset::{AssetId, Assets};
use bevy_ecs::prelude::*;
use bevy_mesh::{Mesh, Mesh3d, MeshAccessError, PrimitiveTopology};
use cairn_components::{Collider3D, ColliderShape, Fault};
use cairn_sim::glam::Vec3;
use cairn_sim::{D3, Geometry, Hull, Shape};
use std::collections::HashMap;

/// Once the entity's `Mesh3d` has loaded, a [`Collider3D`] of that mesh takes this component's place.
///
/// The mesh must stay in the main world, as it does by default.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ColliderFromMesh {
    /// Its triangles, for a static or kinematic body.
    Triangles,
    /// The convex hull of its vertices.
    ConvexHull,
}

impl ColliderFromMesh {
    /// The shape of a mesh, for a collider that needs more than the defaults.
    pub fn shape(self, mesh: &Mesh) -> Result<ColliderShape<D3>, Fault> {
        let unreadable = |error: MeshAccessError| Fault::new("mesh", format!("cannot be read: {error}"));
        let positions = mesh.try_attribute(Mesh::ATTRIBUTE_POSITION).map_err(unreadable)?.as_float3();
        let positions = positions.ok_or_else(|| Fault::new("mesh", "must have positions of three `f32`"))?;
        let points: Vec<_> = positions.iter().copied().map(Vec3::from).collect();
        if self == Self::ConvexHull {
            return Ok(Geometry::from(Hull::<D3>::new(&points)?).into());
        }
        let corners: Vec<_> = match mesh.try_indices_option().map_err(unreadable)? {
            Some(indices) => indices.iter().map(|index| index as u32).collect(),
            None => (0..points.len() as u32).collect(),
        };
        let triangles = match mesh.primitive_topology() {
            PrimitiveTopology::TriangleList => corners.as_chunks().0.to_vec(),
            // Every other one is wound the opposite way.
            PrimitiveTopology::TriangleStrip => (2..corners.len())
                .map(|last| [last - 2 + last % 2, last - 1 - last % 2, last].map(|at| corners[at]))
                .collect(),
            other => return Err(Fault::new("mesh", format!("must have triangles, but is a {other:?}"))),
        };
        Ok(Shape::<D3>::mesh(&points, &triangles)?.geometry.into())
    }
}

pub(crate) fn register(app: &mut App) {
    let system = build.run_if(resource_exists::<Assets<Mesh>>).in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop);
    app.add_systems(RunFixedMainLoop, system);
}

fn build(
    waiting: Query<(Entity, &ColliderFromMesh, &Mesh3d)>,
    meshes: Res<Assets<Mesh>>,
    mut simulation: ResMut<Simulation>,
    mut commands: Commands,
) {
    // The entities of one frame share what is made of a mesh.
    let mut made = HashMap::<(AssetId<Mesh>, ColliderFromMesh), _>::new();
    for (entity, &conversion, handle) in &waiting {
        let Some(mesh) = meshes.get(handle.id()) else { continue };
        commands.entity(entity).try_remove::<ColliderFromMesh>();
        match made.entry((handle.id(), conversion)).or_insert_with(|| conversion.shape(mesh)).clone() {
            Ok(shape) => _ = commands.entity(entity).try_insert(Collider3D::new(shape)),
            Err(fault) => simulation.refuse(Some(entity), fault.within("ColliderFromMesh")),
        }
    }
}
