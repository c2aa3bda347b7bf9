//! Colliders from OBJ, glTF and PNG files.

use crate::disk::{Folder, assert_says};
use crate::{assert_near, find, play, position};
use base64::Engine;
use cairn_scene::{Collider3D, Scene};
use cairn_sim::{D3, Geometry, MeshSource};
use glam::Vec3;
use serde_json::{Value, json};
use std::sync::Arc;

/// A floor of one quad that faces up, and a cube of 1 m above it.
const MODEL: &str = "mtllib none.mtl
o Floor
v -5 0 -5\nv -5 0 5\nv 5 0 5\nv 5 0 -5 # a comment
vn 0 1 0
usemtl stone
f 1//1 2//1 3//1 4//1
o Würfel
v 0 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 1 1\nv 1 1 1\nv 1 2 1\nv 0 2 1
f -8 -5 -6 -7\nf 9 10 11 12\nf 5 6 10 9\nf 8 12 11 7\nf 5 9 12 8\nf 6 7 \\\n11 10
";

fn solid(id: &str, collider: Value) -> Value {
    json!({ "id": id, "components": { "Collider3D": collider } })
}

fn load(folder: &Folder, collider: Value) -> Scene {
    folder.write_entities("scene.json", json!([solid("it", collider)])).load("scene.json")
}

#[track_caller]
fn assert_refused(folder: &Folder, shape: &str, file: &str, expected: &str) {
    let error = folder
        .write_entities("scene.json", json!([solid("it", json!({ "shape": shape, "file": file }))]))
        .refusal("scene.json");
    assert_says(&error, &format!("entity \"it\": `Collider3D.file` is {file:?}, which "));
    assert_says(&error, expected);
}

fn geometry(scene: &Scene, id: &str) -> Geometry<D3> {
    scene.get::<Collider3D>(find(scene, id)).unwrap().parts[0].shape.pieces()[0].clone()
}

fn triangles(scene: &Scene) -> Vec<[Vec3; 3]> {
    let Geometry::Mesh(mesh) = geometry(scene, "it") else { panic!("it is no mesh") };
    mesh.facets().collect()
}

/// Twice the area, along the normal.
fn area([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a)
}

#[test]
fn an_obj_gives_a_mesh_and_a_hull_that_are_shared_and_saved_as_its_path() {
    let folder = Folder::new();
    let part = |shape, node| json!({ "shape": shape, "file": "art/level.obj", "node": node });
    let mut cube = solid("cube", part("convex_hull", "Würfel"));
    cube["components"]["Rigidbody3D"] = json!({});
    let entities = json!([solid("floor", part("mesh", "Floor")), solid("twin", part("mesh", "Floor")), cube]);
    let mut scene = folder.write("art/level.obj", MODEL).write_entities("scene.json", entities).load("scene.json");
    let [Geometry::Mesh(floor), Geometry::Mesh(twin)] = ["floor", "twin"].map(|id| geometry(&scene, id)) else {
        panic!()
    };
    assert!(Arc::ptr_eq(&floor, &twin));
    assert_near(scene.body::<D3>(find(&scene, "cube")).unwrap().mass(), 1.0, 1e-5);

    folder.assert_round_trip(&mut scene, "saves/scene.ron");
    assert_says(std::fs::read_to_string(folder.path("saves/scene.ron")).unwrap(), "file: \"../art/level.obj\"");
    play(&mut scene, 60);
    assert_near(position(&scene, "cube").y, -1.0, 0.02);
}

#[test]
fn an_obj_is_the_same_however_it_was_saved() {
    let folder = Folder::new();
    let read =
        |bytes: &[u8]| triangles(&load(folder.write("a.OBJ", bytes), json!({ "shape": "mesh", "file": "a.OBJ" })));
    let (clean, bare) = (read(MODEL.as_bytes()), &MODEL[MODEL.find("v -5").unwrap()..]);
    assert_eq!(clean.len(), 14);
    for text in
        [format!("\u{feff}{bare}"), MODEL.replace('\n', "\r\n"), MODEL.replace('\n', "\r"), MODEL.replace(' ', " \t")]
    {
        assert_eq!(read(text.as_bytes()), clean, "{text:?}");
    }
    assert_eq!(read(&[b"# caf\xe9\n", MODEL.as_bytes()].concat()), clean);
}

#[test]
fn a_concave_face_keeps_its_hollow() {
    let folder = Folder::new();
    folder.write("l.obj", "v 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nv 2 0 0\nf 1 2 3 4 5 6\n");
    let faces = triangles(&load(&folder, json!({ "shape": "mesh", "file": "l.obj" })));
    assert!(faces.iter().all(|&face| area(face).z > 0.0));
    assert_eq!(faces.into_iter().map(area).sum::<Vec3>(), Vec3::Z * 6.0);
}

#[test]
fn a_changed_model_is_read_again() {
    let (folder, collider) = (Folder::new(), json!({ "shape": "mesh", "file": "a.obj" }));
    let mut scene = load(folder.write("a.obj", MODEL), collider.clone());
    folder.write("a.obj", &MODEL[..MODEL.find("o Wü").unwrap()]);
    scene.set_component_value(find(&scene, "it"), "Collider3D", &collider).unwrap();
    assert_eq!(triangles(&scene).len(), 2);
}

#[test]
fn a_missing_or_broken_model_names_itself() {
    let folder = Folder::new();
    assert_refused(&folder, "mesh", "none.obj", "cannot be read");
    assert_refused(folder.write("a.fbx", MODEL), "mesh", "a.fbx", ".obj, .gltf or .glb");
    folder.path("folder.obj/inside");
    assert_refused(&folder, "mesh", "folder.obj", "not a plain file");
    for (text, expected) in [
        ("", "has no faces"),
        ("v 0 0 0\nv 1,5 0 0\n", "not a sound OBJ"),
        ("v 0 0 0\nf 1 2 3\n", "not a sound OBJ"),
        ("v 0 0 0\nv 1 0 0\nv 0 nan 0\nf 1 2 3\n", "NaN"),
        ("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", "at least 4 points"),
        ("v\0 \0", "UTF-16"),
    ] {
        assert_refused(folder.write("a.obj", text), "convex_hull", "a.obj", expected);
    }
    let mut scene = load(folder.write("a.obj", MODEL), json!({ "shape": "mesh", "file": "a.obj" }));
    assert_says(
        scene.set_field(find(&scene, "it"), "Collider3D", "node", &json!("floor")).unwrap_err(),
        "mean \"Floor\"?",
    );
}

/// One triangle that faces +Z, under a node that is moved and turned, and again under one that mirrors it.
fn gltf() -> (Value, Vec<u8>) {
    let corners = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0].map(f32::to_le_bytes);
    let bytes = [corners.as_flattened(), [0, 1, 2, 0].map(u16::to_le_bytes).as_flattened()].concat();
    let json = json!({
        "asset": { "version": "2.0" },
        "extensionsRequired": ["KHR_materials_unlit"],
        "scenes": [{ "nodes": [0, 2] }],
        "nodes": [
            { "name": "arm", "translation": [10, 0, 0], "rotation": [0, 0, 0.5f32.sqrt(), 0.5f32.sqrt()], "children": [1] },
            { "mesh": 0, "scale": [2, 1, 1] },
            { "name": "mirror", "mesh": 0, "matrix": [-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 3, 1] },
        ],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "indices": 1 }] }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0] },
            { "bufferView": 1, "componentType": 5123, "count": 3, "type": "SCALAR" },
        ],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }, { "buffer": 0, "byteOffset": 36, "byteLength": 6 }],
        "buffers": [{ "byteLength": 44, "uri": "my%20model.bin" }],
    });
    (json, bytes)
}

#[test]
fn gltf_nodes_move_turn_and_mirror_their_meshes_wherever_the_buffer_is() {
    let (folder, (mut json, bytes)) = (Folder::new(), gltf());
    folder.write("art/my model.bin", &bytes).write("art/beside.gltf", json.to_string());
    json["buffers"][0]["uri"] =
        format!("data:application/octet-stream;base64,{}", base64::prelude::BASE64_STANDARD.encode(&bytes)).into();
    folder.write("inside.gltf", format!("\u{feff}{json}"));
    json["buffers"][0] = json!({ "byteLength": 44 });
    let text = format!("{:1$}", json.to_string(), json.to_string().len().next_multiple_of(4));
    let word = |number: usize| (number as u32).to_le_bytes();
    let head = [*b"glTF", word(2), word(28 + text.len() + 44), word(text.len()), *b"JSON"];
    folder.write("whole.glb", [head.as_flattened(), text.as_bytes(), &word(44), b"BIN\0", &bytes].concat());

    let expected =
        [[[10.0, 0.0, 0.0], [10.0, 2.0, 0.0], [9.0, 0.0, 0.0]], [[0.0, 0.0, 3.0], [0.0, 1.0, 3.0], [-1.0, 0.0, 3.0]]];
    for file in ["art/beside.gltf", "inside.gltf", "whole.glb"] {
        let faces = triangles(&load(&folder, json!({ "shape": "mesh", "file": file })));
        assert_eq!(faces.len(), 2);
        assert!(
            faces.as_flattened().iter().zip(expected.as_flattened()).all(|(a, &b)| a.distance(b.into()) < 1e-6),
            "{faces:?}"
        );
        assert_eq!(triangles(&load(&folder, json!({ "shape": "mesh", "file": file, "node": "arm" }))), faces[..1]);
    }
}

#[test]
fn a_broken_gltf_names_the_cause() {
    let (folder, (json, bytes)) = (Folder::new(), gltf());
    folder.write("my model.bin", bytes);
    for (pointer, value, expected) in [
        ("/buffers/0/uri", json!("gone.bin"), "needs \"gone.bin\", which cannot be read"),
        ("/nodes/0/children/0", json!(0), "no tree"),
        ("/nodes/1/mesh", json!(7), "not a sound glTF"),
        ("/meshes/0/primitives/0/attributes/POSITION", json!(7), "not there"),
        ("/accessors/0/count", json!(2), "names no vertex"),
        ("/accessors/0/count", json!(9), "cut short"),
        ("/accessors/1/count", json!(1u64 << 40), "limit"),
        ("/accessors/1/componentType", json!(5126), "wrong type"),
        ("/extensionsRequired/0", json!("KHR_draco_mesh_compression"), "without compression"),
    ] {
        let mut broken = json.clone();
        *broken.pointer_mut(pointer).unwrap() = value;
        assert_refused(folder.write("a.gltf", broken.to_string()), "mesh", "a.gltf", expected);
    }
    assert_refused(folder.write("a.glb", "glTF\x02"), "mesh", "a.glb", "not a sound glTF");
}

fn picture(size: [u32; 2], colour: png::ColorType, depth: png::BitDepth, data: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, size[0], size[1]);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    _ = encoder.write_header().unwrap().write_image_data(data);
    bytes
}

#[test]
fn a_grey_picture_of_any_depth_is_a_height_field() {
    use png::BitDepth::{Eight, Sixteen};
    use png::ColorType::{Grayscale, Rgb, Rgba};
    let folder = Folder::new();
    let field = |bytes: Vec<u8>| {
        let collider = json!({ "shape": "height_field", "file": "a.png", "cell_size": [2, 3], "height_scale": 10 });
        let geometry = geometry(&load(folder.write("a.png", bytes), collider), "it");
        let Some(MeshSource::HeightField(field)) = geometry.source() else { panic!("it is no height field") };
        assert_eq!((field.columns, field.scale), (3, Vec3::new(2.0, 10.0, 3.0)));
        field.heights.clone()
    };
    let (levels, heights) = ([0, 51, 255, 102, 0, 0], [0.0, 0.2, 1.0, 0.4, 0.0, 0.0]);
    assert_eq!(field(picture([3, 2], Grayscale, Eight, &levels)), heights);
    assert_eq!(field(picture([3, 2], Rgba, Eight, levels.map(|grey| [grey, grey, grey, 9]).as_flattened())), heights);
    let fine = [0, 1, 65535, 256, 0, 0];
    assert_eq!(
        field(picture([3, 2], Grayscale, Sixteen, fine.map(u16::to_be_bytes).as_flattened())),
        fine.map(|level| f32::from(level) / 65535.0)
    );

    for (bytes, expected) in [
        (picture([2, 2], Rgb, Eight, &[1, 2, 3].repeat(4)), "must be grey"),
        (picture([1, 1], Grayscale, Eight, &[0]), "at least 2 by 2"),
        (picture([60_000, 60_000], Grayscale, Eight, &[]), "limit of 2000000"),
        (picture([3, 2], Grayscale, Eight, &levels)[..45].to_vec(), "not a sound PNG"),
    ] {
        assert_refused(folder.write("a.png", bytes), "height_field", "a.png", expected);
    }
}

#[cfg(feature = "decomposition")]
#[test]
fn a_decomposition_is_saved_with_its_hulls_until_the_model_changes() {
    let prism = |reach: f32| {
        let outline = [[reach, 1.0], [1.0, 1.0], [1.0, 3.0], [0.0, 3.0], [0.0, 0.0], [reach, 0.0]];
        let vertices = [1, 0].into_iter().flat_map(|z| outline.map(|[x, y]| format!("v {x} {y} {z}\n")));
        let sides = (1..=6).map(|a| format!("f {a} {} {} {}\n", a + 6, a % 6 + 7, a % 6 + 1));
        vertices.chain(sides).chain(["f 1 2 3 4 5 6\nf 12 11 10 9 8 7\n".into()]).collect::<String>()
    };
    let folder = Folder::new();
    let mut body = solid("it", json!({ "shape": "convex_decomposition", "file": "l.obj", "tolerance": 0.05 }));
    body["components"]["Rigidbody3D"] = json!({});
    let mass = |scene: &Scene| scene.body::<D3>(find(scene, "it")).unwrap().mass();
    let mut scene = folder.write("l.obj", prism(3.0)).write_entities("scene.json", json!([body])).load("scene.json");
    assert_near(mass(&scene), 5.0, 0.6);
    folder.assert_round_trip(&mut scene, "scene.json");

    let mut file = folder.json("scene.json");
    let hulls = &mut file["entities"][0]["components"]["Collider3D"]["baked"]["hulls"];
    assert!(hulls.as_array().unwrap().len() > 1);
    *hulls = json!([[[0, 0, 0], [6, 0, 0], [0, 1, 0], [0, 0, 1]]]);
    assert_near(mass(&folder.write("scene.json", file.to_string()).load("scene.json")), 1.0, 1e-4);
    assert_near(mass(&folder.write("l.obj", prism(5.0)).load("scene.json")), 7.0, 0.9);
}
