#![no_main]

use cairn_fuzz::seed;
use cairn_scene::Scene;
use serde_json::json;
use std::path::Path;

const OBJ: &[u8] =
    b"o a\nv 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nv 2 0 1\nvt 0 0\nf 1 2 3 4 5 6\ng b\nf -1/1 1/1 2/1\n";
const GLTF: &[u8] = br#"{"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],
"nodes":[{"name":"a","rotation":[0,0,0,1],"children":[1]},{"mesh":0,"scale":[-2,1,1]}],
"meshes":[{"primitives":[{"attributes":{"POSITION":0},"indices":1,"mode":5}]}],
"accessors":[{"bufferView":0,"byteOffset":0,"componentType":5126,"count":3,"type":"VEC3","min":[0,0,0],"max":[1,1,0],
"sparse":{"count":1,"indices":{"bufferView":1,"componentType":5123},"values":{"bufferView":0}}},
{"bufferView":1,"componentType":5123,"count":3,"type":"SCALAR"}],
"bufferViews":[{"buffer":0,"byteLength":36,"byteStride":12},{"buffer":0,"byteOffset":36,"byteLength":6}],
"buffers":[{"byteLength":42,"uri":"data:;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAAAAABAAIA"}]}"#;
const PNG: &[u8] = b"\x89PNG\x0d\x0a\x1a\x0a\0\0\0\x0dIHDR\0\0\0\x02\0\0\0\x02\x08\0\0\0\0W\xddR\xf8\
\0\0\0\x0eIDAT\x78\x9c\x63\x60\xf8\xcf\xd0\xe0\0\0\x05B\x01\xc0\x70\x36\x36\xd6\0\0\0\0IEND\xaeB\x60\x82";
const TMX: &[u8] = br#"<map version="1.10" orientation="orthogonal" width="2" height="2" tilewidth="16" tileheight="16">
<tileset firstgid="1" name="t" tilewidth="16" tileheight="16" tilecount="2" columns="2"><image source="a" width="32" height="16"/>
<tile id="1"><objectgroup><object id="1" x="0" y="16"><polygon points="0,0 16,0 16,-16"/></object></objectgroup></tile></tileset>
<group offsetx="3"><layer name="a" width="2" height="2"><properties><property name="one_way" type="bool" value="true"/></properties>
<data encoding="csv">1,2,0,2147483650</data></layer></group><objectgroup>
<object id="1" gid="2" x="1" y="2" width="9" height="9" rotation="30"/><object id="2" width="8" height="4"><ellipse/></object>
</objectgroup></map>"#;

libfuzzer_sys::fuzz_target!(init: seed("import", [OBJ, GLTF, PNG, TMX].map(Vec::from)), |bytes: &[u8]| {
    let collider = |shape, file| (file, json!({ "Collider3D": { "shape": shape, "file": file } }));
    let (file, components) = match bytes.first() {
        Some(b'{' | b'g') => collider("mesh", "a.gltf"),
        Some(0x89) => collider("height_field", "a.png"),
        Some(b'<') => ("a.tmx", json!({ "TiledMap": { "file": "a.tmx" } })),
        _ => collider("mesh", "a.obj"),
    };
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("target/import_{}", std::process::id()));
    std::fs::create_dir_all(&folder).and_then(|()| std::fs::write(folder.join(file), bytes)).unwrap();
    let mut scene = Scene::new();
    scene.set_folder(folder);
    scene.confine_files(true);
    if scene.spawn_value(&json!({ "id": "it", "components": components })).is_ok() {
        _ = scene.step();
    }
});
