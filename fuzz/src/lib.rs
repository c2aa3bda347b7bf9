//! What the fuzz targets share: their first inputs, and a way past the checksum of a snapshot.

use cairn_scene::Scene;
use cairn_sim::KnownGeometry;
use serde::ser::{Serialize, SerializeTuple, Serializer};
use serde_json::{Value, json};
use std::path::Path;

pub const STEPS: usize = 3;

/// Adds inputs to a target's corpus.
pub fn seed(target: &str, inputs: impl IntoIterator<Item = Vec<u8>>) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(target);
    std::fs::create_dir_all(&folder).unwrap();
    for (number, input) in inputs.into_iter().enumerate() {
        std::fs::write(folder.join(format!("seed_{number}")), input).unwrap();
    }
}

/// Small scenes that have most components between them, in both dimensions.
pub fn scenes() -> Vec<Scene> {
    let mut scenes = Vec::new();
    for axes in [2, 3] {
        let name = |component: &str| format!("{component}{axes}D");
        let at = |x: f64, y: f64| json!([x, y, 0.0][..axes]);
        let cube = json!({ "shape": "box", "half_extents": vec![0.5; axes], "restitution": 0.2, "layer": "crates" });
        let capsule =
            json!({ "shape": "capsule", "radius": 0.3, "half_height": 0.2, "rotation": 1, "hit_events": true });
        let (grounds, odd) = if axes == 2 {
            let chain = json!({ "shape": "chain", "points": [[5, 0], [0, 0], [-5, 1]], "one_way": true });
            let tiles = json!({ "shape": "tilemap", "tiles": ["###.", "####"], "offset": [-1, 0] });
            ([chain, tiles], json!({ "shape": "concave_polygon", "points": [[0, 0], [1, 0], [0.3, 0.3], [0, 1]] }))
        } else {
            let mesh =
                json!({ "shape": "mesh", "vertices": [[0, 0, 9], [9, 0, 0], [-9, 0, -9]], "triangles": [[0, 1, 2]] });
            let field = json!({ "shape": "height_field", "heights": [[0, 0], [0, 0.1]], "cell_size": [9, 9] });
            ([mesh, field], json!({ "shape": "convex_hull", "points": [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]] }))
        };
        let body = |id: &str, position: Value, rigidbody: Value, collider: &Value| {
            json!({ "id": id, "components": {
                "Transform": { "position": position }, name("Rigidbody"): rigidbody, name("Collider"): collider } })
        };
        let joint = |mut fields: Value| {
            (fields["body_a"], fields["body_b"]) = ("a".into(), "b".into());
            json!({ "id": "joint", "components": { name("Joint"): fields } })
        };
        let extras = [
            joint(json!({ "type": "revolute", "limits": [-1, 1], "motor": { "speed": 1, "max_force": 9 } })),
            joint(json!({ "type": "six_dof", "linear_axes": { "x": [-1, 1] }, "break_force": 99 })),
            joint(json!({ "type": "path", "path": { "points": [at(0.0, 0.0), at(3.0, 1.0)] } })),
            joint(json!({ "type": "distance", "spring": { "frequency": 3 } })),
            json!({ "id": "walker", "components": { "Transform": { "position": at(-0.9, 0.9) },
                name("CharacterController"): { "velocity": at(1.0, 0.0) }, "Camera": {}, "Bounds": {} } }),
            json!({ "id": "sea", "components": { "Transform": { "position": [0, 0.5] }, "Water": { "depth": 3 },
                name("WaterExclusion"): { "shape": "box", "half_extents": vec![0.2; axes] } } }),
            json!({ "id": "eye", "parent": "a", "components": { "Transform": { "scale": [-2, 1] }, "Health": [1, {}],
                name("Collider"): { "shape": "capsule", "radius": 2, "half_height": 0, "sensor": true },
                "LuaScript": { "module": "a.lua", "properties": { "b": 1 } } } }),
            body("lift", at(1.0, 1.2), json!({ "body_type": "kinematic", "velocity": at(0.0, -1.0) }), &cube),
        ];
        for (number, extra) in extras.into_iter().enumerate() {
            let entities = [
                json!({ "id": "ground", "components": { name("Collider"): grounds[number % 2] } }),
                body("a", at(0.0, 0.5), json!({ "buoyancy": 2, "continuous": true }), &json!([cube, odd])),
                body("b", at(1.2, 0.3), json!({ "locks": ["x"] }), &capsule),
                extra,
            ];
            let physics = json!({ "layers": ["crates"], "collides_with": { "crates": [0, 1] }, "substeps": 2 });
            scenes.push(Scene::from_json(json!({ "physics": physics, "entities": entities }).to_string()).unwrap());
        }
    }
    scenes
}

/// The same, once they have contacts.
pub fn played_scenes() -> impl Iterator<Item = Scene> {
    scenes().into_iter().map(|mut scene| {
        (0..5).for_each(|_| scene.step().unwrap());
        scene
    })
}

/// Puts a right header before the contents of a snapshot.
pub fn with_header(kind: &str, contents: &[u8]) -> Vec<u8> {
    struct Bare<'a>(&'a [u8]);
    impl Serialize for Bare<'_> {
        fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
            let mut bytes = to.serialize_tuple(self.0.len())?;
            self.0.iter().try_for_each(|byte| bytes.serialize_element(byte))?;
            bytes.end()
        }
    }
    KnownGeometry::new().pack(kind, &Bare(contents)).unwrap()
}

/// The reverse of [`with_header`].
pub fn without_header(kind: &str, bytes: &[u8]) -> Vec<u8> {
    (0..100).map(|start| &bytes[start..]).find(|contents| with_header(kind, contents) == bytes).unwrap().to_vec()
}
