use crate::*;
use bevy_asset::{Assets, RenderAssetUsages};
use bevy_mesh::{Mesh, Mesh3d, Meshable, PrimitiveTopology};

fn add(app: &mut App, mesh: impl Into<Mesh>) -> Mesh3d {
    Mesh3d(app.init_resource::<Assets<Mesh>>().world_mut().resource_mut::<Assets<Mesh>>().add(mesh))
}

fn square(topology: PrimitiveTopology) -> Mesh {
    let corners = vec![[-4.0_f32, 0.0, -4.0], [-4.0, 0.0, 4.0], [4.0, 0.0, -4.0], [4.0, 0.0, 4.0]];
    Mesh::new(topology, RenderAssetUsages::default()).with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, corners)
}

#[test]
fn hulls_land_on_lists_and_strips_of_triangles() {
    let plane = Mesh::from(Plane3d::default().mesh().size(8.0, 8.0).subdivisions(3));
    for ground in [plane.clone(), plane.with_duplicated_vertices(), square(PrimitiveTopology::TriangleStrip)] {
        let mut app = game();
        let (ground, block) = (add(&mut app, ground), add(&mut app, Cuboid::new(1.0, 0.5, 1.0)));
        spawn(&mut app, (ground, ColliderFromMesh::Triangles));
        let bodies = [-2.0, 2.0].map(|side| {
            let above = Transform::from_xyz(side, 1.0, side);
            (side, spawn(&mut app, (block.clone(), ColliderFromMesh::ConvexHull, Rigidbody3D::default(), above)))
        });
        run(&mut app, 100);
        bodies.into_iter().for_each(|(side, body)| assert_near(position(&app, body), [side, 0.25, side], 0.01));
    }
}

#[test]
fn a_collider_waits_for_its_mesh() {
    let mut app = game();
    let handle = app.init_resource::<Assets<Mesh>>().world().resource::<Assets<Mesh>>().reserve_handle();
    spawn(&mut app, (Mesh3d(handle.clone()), ColliderFromMesh::ConvexHull));
    run(&mut app, 3);
    assert_eq!(body_count(&mut app), 0);
    app.world_mut().resource_mut::<Assets<Mesh>>().insert(&handle, Sphere::new(1.0).into()).unwrap();
    run(&mut app, 1);
    assert_eq!(body_count(&mut app), 1);
}

#[test]
fn a_mesh_of_lines_is_refused_by_name() {
    let mut app = game();
    let lines = add(&mut app, square(PrimitiveTopology::LineList));
    spawn(&mut app, (lines, ColliderFromMesh::Triangles));
    let faults: Vec<_> = messages::<PhysicsFault>(&mut app, 3).iter().map(|it| it.fault.to_string()).collect();
    assert_eq!(faults, ["`ColliderFromMesh.mesh` must have triangles, but is a LineList"]);
}
