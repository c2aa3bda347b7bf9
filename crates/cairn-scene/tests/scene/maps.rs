//! Tiled maps.

use crate::disk::{Folder, assert_says};
use crate::{assert_near, find, play, position};
use base64::Engine;
use cairn_scene::{Collider2D, LuaScript, Scene};
use cairn_sim::{D2, MeshPart, QueryFilter, Ray};
use serde_json::{Value, json};
use std::io::Write;

/// By number in a map: 1 is full, 2 a ramp that rises to the right, 3 one-way, 4 a sensor, 5 not solid, and 6 the
/// left quarter of its cell.
const TILESET: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="tiles" tilewidth="16" tileheight="16" tilecount="6" columns="6">
 <image source="not-needed.png" width="96" height="16"/>
 <tile id="1"><objectgroup><object id="1" x="0" y="16"><polygon points="0,0 16,0 16,-16"/></object></objectgroup></tile>
 <tile id="2"><properties><property name="one_way" type="bool" value="true"/></properties></tile>
 <tile id="3" type="coin"><properties><property name="sensor" type="bool" value="true"/></properties></tile>
 <tile id="4"><properties><property name="solid" type="bool" value="false"/></properties></tile>
 <tile id="5"><objectgroup><object id="1" x="0" y="0" width="4" height="16"/></objectgroup></tile>
</tileset>"#;

const FLIP_H: u32 = 1 << 31;
const FLIP_V: u32 = 1 << 30;
const FLIP_D: u32 = 1 << 29;

fn map(layers: &str) -> String {
    format!(
        r#"<map version="1.10" orientation="orthogonal" width="4" height="3" tilewidth="16" tileheight="16">
           <tileset firstgid="1" source="../tiles.tsx"/>{layers}</map>"#
    )
}

fn layer(name: &str, tiles: [u32; 12]) -> String {
    let tiles = tiles.map(|tile| tile.to_string()).join(",");
    format!(r#"<layer name="{name}" width="4" height="3"><data encoding="csv">{tiles}</data></layer>"#)
}

fn folder_with(map: &str, physics: Value, mut link: Value) -> Folder {
    link["file"] = "maps/level.tmx".into();
    let scene = json!({ "physics": physics, "entities": [{ "id": "map", "components": { "TiledMap": link } }] });
    let folder = Folder::new();
    folder.write("tiles.tsx", TILESET).write("maps/level.tmx", map).write("scene.json", scene.to_string());
    folder
}

fn load(layers: &str) -> Scene {
    folder_with(&map(layers), json!({ "layers": ["ground", "water"] }), json!({})).load("scene.json")
}

/// How far a ray goes.
fn reach(scene: &Scene, from: [f32; 2], toward: [f32; 2]) -> Option<f32> {
    scene.world::<D2>().cast_ray(Ray::new(from, toward, 1000.0).unwrap(), QueryFilter::new()).map(|hit| hit.distance)
}

fn drop_ball(scene: &mut Scene, id: &str, at: [f64; 2], speed: f64) {
    let ball = json!({ "shape": "circle", "radius": 0.25 });
    let components =
        json!({ "Transform": { "position": at }, "Rigidbody2D": { "velocity": [0, speed] }, "Collider2D": ball });
    scene.spawn_value(&json!({ "id": id, "components": components })).unwrap();
}

#[test]
fn a_map_looks_in_the_world_as_it_does_in_tiled_and_a_hit_names_the_tile() {
    let text = map(&layer("ground", [0, 0, 5, 0, 0, 2, 0, 0, 1, 1, 1, 0]));
    for (physics, link, tile, down) in [
        (json!({}), json!({}), 1.0, -1.0),
        (json!({}), json!({ "pixels_per_unit": 32 }), 0.5, -1.0),
        (json!({ "preset": "pixels" }), json!({}), 16.0, 1.0),
    ] {
        let scene = folder_with(&text, physics, link).load("scene.json");
        let hit = |x: f32| {
            let ray = Ray::new([x * tile, -down * tile], [0.0, down], 1000.0).unwrap();
            scene.world::<D2>().cast_ray(ray, QueryFilter::new())
        };
        let parts = &scene.get::<Collider2D>(find(&scene, "map/ground")).unwrap().parts;
        let (flat, ramp) = (hit(2.5).unwrap(), hit(1.25).unwrap());
        assert_near(flat.distance / tile, 3.0, 1e-4);
        assert_near(ramp.distance / tile, 2.75, 1e-4);
        assert_eq!(flat.part, Some(MeshPart::Tile { column: 2, row: 2 }));
        assert_eq!(parts[ramp.shape.index as usize].id.as_deref(), Some("1,1"));
        assert!(hit(3.5).is_none());
    }
}

#[test]
fn flips_turn_a_tiles_shapes() {
    // The gaps from the cell's left, right, top and bottom side.
    for (flips, gaps) in [
        (0, [0.0, 0.75, 0.0, 0.0]),
        (FLIP_H, [0.75, 0.0, 0.0, 0.0]),
        (FLIP_D, [0.0, 0.0, 0.0, 0.75]),
        (FLIP_D | FLIP_H, [0.0, 0.0, 0.0, 0.75]),
        (FLIP_D | FLIP_V, [0.0, 0.0, 0.75, 0.0]),
    ] {
        let scene = load(&layer("a", [6 | flips, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]));
        let gap =
            |from: fn(f32) -> [f32; 2], toward| [0.1, 0.9].into_iter().find_map(|at| reach(&scene, from(at), toward));
        let found = [
            gap(|at| [-1.0, -at], [1.0, 0.0]),
            gap(|at| [2.0, -at], [-1.0, 0.0]),
            gap(|at| [at, 1.0], [0.0, -1.0]),
            gap(|at| [at, -2.0], [0.0, 1.0]),
        ];
        found.into_iter().zip(gaps).for_each(|(found, gap)| assert_near(found.unwrap() - 1.0, gap, 1e-4));
    }
}

#[test]
fn tiles_can_be_one_way_or_sensors() {
    let mut scene = load(&layer("a", [3, 0, 4, 0, 0, 0, 0, 0, 1, 1, 1, 1]));
    drop_ball(&mut scene, "jumper", [0.5, -1.5], 8.0);
    drop_ball(&mut scene, "faller", [2.5, 1.0], 0.0);
    let mut sensed = 0;
    for _ in 0..150 {
        play(&mut scene, 1);
        sensed += scene.contacts().filter(|contact| contact.sensor).count();
    }
    assert_near(position(&scene, "jumper").y, 0.25, 0.02);
    assert_near(position(&scene, "faller").y, -1.75, 0.02);
    assert_eq!(sensed, 2, "one enter and one exit");
}

#[test]
fn layers_are_chosen_by_name_and_groups_hand_down_offsets_and_properties() {
    let properties = r#"<properties><property name="layer" value="ground, water"/>
        <property name="friction" type="float" value="0.1"/></properties>"#;
    let text = map(&format!(
        r#"{}<group name="solid" offsetx="160">{properties}{}</group>"#,
        layer("sky", [1; 12]),
        layer("rock", [1; 12])
    ));
    let choose = |layers| folder_with(&text, json!({ "layers": ["ground", "water"] }), json!({ "layers": layers }));
    let scene = choose(["solid"]).load("scene.json");
    let field = |name| scene.field(find(&scene, "map/rock"), "Collider2D", name).unwrap();
    assert_eq!([field("layer"), field("friction")], [json!(["ground", "water"]), json!(0.1)]);
    assert_eq!((scene.find("map/sky"), reach(&scene, [-1.0, -1.5], [1.0, 0.0])), (None, Some(11.0)));
    assert_says(choose(["Rocks"]).refusal("scene.json"), "has no layer \"Rocks\": did you mean \"rock\"?");
    let error = folder_with(&text, json!({}), json!({})).refusal("scene.json");
    assert_says(error, "level.tmx: entity \"rock\": `Collider2D[0].layer[0]` is \"ground\", which is not in");
}

const OBJECTS: &str = r#"<objectgroup name="things">
  <object id="1" name="crate" type="loot" x="16" y="0" width="32" height="16" rotation="90"><properties>
    <property name="body_type" value="dynamic"/><property name="script" type="file" value="../crate.lua"/>
    <property name="gold" type="int" value="3"/></properties></object>
  <object id="2" name="start" x="8" y="24"><point/></object>
  <object id="3" name="start" x="160" y="0" width="16" height="16"><ellipse/></object>
  <object id="4" x="320" y="0"><polygon points="0,0 16,16 32,0 32,32 0,32"/></object>
  <object id="5" x="480" y="0"><polyline points="0,0 16,16 32,16"/></object>
  <object id="6" gid="2" x="640" y="32" width="32" height="32"/>
  <object id="7" name="coin" gid="4" x="800" y="16" width="16" height="16"/>
  <object id="8" x="960" y="0" width="64" height="16"><ellipse/></object>
</objectgroup>"#;

#[test]
fn objects_are_entities() {
    let scene = load(OBJECTS);
    let cargo = find(&scene, "map/crate");
    let body = scene.body::<D2>(cargo).unwrap();
    assert_eq!((body.position().to_array(), body.mass()), ([0.5, -1.0], 2.0));
    assert_near(body.rotation(), -std::f64::consts::FRAC_PI_2, 1e-6);
    assert_eq!(
        scene.component_value(cargo, "TiledObject").unwrap(),
        json!({ "class": "loot", "properties": { "gold": 3 } })
    );
    assert_eq!(scene.get::<LuaScript>(cargo).unwrap().module, "crate.lua");
    assert_eq!(position(&scene, "map/start").to_array(), [0.5, -1.5, 0.0]);
    assert_eq!(scene.component_names(find(&scene, "map/start")), ["Transform", "TiledObject"]);
    assert_eq!(scene.field(find(&scene, "map/start_3"), "Collider2D", "radius").unwrap(), 0.5);
    assert_eq!(scene.field(find(&scene, "map/coin"), "Collider2D", "sensor").unwrap(), true);
    assert_eq!(scene.field(find(&scene, "map/coin"), "TiledObject", "class").unwrap(), "coin");
    assert!(scene.find("map/object_4").is_some());
    for (x, depth) in [(20.75, 0.75), (30.5, 0.5), (31.5, 1.0), (40.5, 1.5), (62.0, 0.0)] {
        assert_near(reach(&scene, [x, 1.0], [0.0, -1.0]).unwrap() - 1.0, depth, 1e-3);
    }
}

#[test]
fn a_map_is_saved_as_its_reference_and_the_edits_to_it() {
    let folder = folder_with(&map(&(layer("a", [0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 1, 1]) + OBJECTS)), json!({}), json!({}));
    let mut scene = folder.load("scene.json");
    scene.despawn(find(&scene, "map/coin")).unwrap();
    folder.assert_round_trip(&mut scene, "scene.json");
    let link = json!({ "file": "maps/level.tmx", "overrides": { "coin": null } });
    assert_eq!(folder.json("scene.json")["entities"], json!([{ "id": "map", "components": { "TiledMap": link } }]));
}

fn packed(tiles: impl Iterator<Item = u32>) -> String {
    let mut packer = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(&tiles.flat_map(u32::to_le_bytes).collect::<Vec<_>>()).unwrap();
    base64::prelude::BASE64_STANDARD.encode(packer.finish().unwrap())
}

#[test]
fn an_infinite_map_may_be_packed_and_reach_past_its_origin() {
    let chunk = format!(
        r#"<chunk x="-16" y="16" width="16" height="16">{}</chunk>"#,
        packed((0..256).map(|cell| u32::from(cell == 18)))
    );
    let data = |chunks: &str| {
        format!(
            r#"<layer name="a" width="4" height="3"><data encoding="base64" compression="zlib">{chunks}</data></layer>"#
        )
    };
    let text = map(&(data(&chunk) + &data(""))).replace("<map ", "\u{feff}<map infinite=\"1\" ").replace('\n', "\r\n");
    let scene = folder_with(&text, json!({}), json!({})).load("scene.json");
    assert_eq!(reach(&scene, [-13.5, 0.0], [0.0, -1.0]), Some(17.0));
}

#[test]
fn a_broken_map_names_itself_and_the_cause() {
    let good = map(&layer("a", [1; 12]));
    let bomb = format!("\"base64\" compression=\"zlib\">{}<", packed(std::iter::repeat_n(0, 100_000)));
    for (text, expected) in [
        (good.replace("../tiles", "gone"), "needs \"gone.tsx\", which cannot be read"),
        (good.replace("orthogonal", "isometric"), "only orthogonal"),
        (good.replace("1,1<", "1<"), "should have 12 tiles"),
        (good.replace("\"csv\">1,1,1,1,1,1,1,1,1,1,1,1<", &bomb), "should have 12 tiles"),
        (good.replace("\"csv\"", "\"base64\" compression=\"zstd\""), "choose CSV"),
        (good.replace("\"a\" width=\"4\"", "\"a\" width=\"4000000000\""), "limit"),
        (good.replace("</map>", ""), "cut short"),
        (good.replace("</data>", "</date>"), "not sound XML at line 2"),
        (good.replace("tilewidth=\"16\"", "tilewidth=\"0\""), "no size"),
        (map(&"<group>".repeat(100_000)), "limit of 64 levels"),
        (String::new(), "not a sound Tiled map"),
    ] {
        let error = folder_with(&text, json!({}), json!({})).refusal("scene.json");
        assert_says(&error, "entity \"map\": `TiledMap.file` is \"maps/level.tmx\", which ");
        assert_says(&error, expected);
    }
    let folder =
        folder_with(&map(r#"<objectgroup><object id="1" template="a.tx"/></objectgroup>"#), json!({}), json!({}));
    let inner = r#"<tile id="0"><objectgroup><object id="1" template="a.tx"/></objectgroup></tile></tileset>"#;
    folder.write("maps/a.tx", r#"<template><tileset firstgid="1" source="b.tsx"/><object gid="1"/></template>"#);
    assert_says(
        folder.write("maps/b.tsx", TILESET.replace("</tileset>", inner)).refusal("scene.json"),
        "leads to itself",
    );
}

#[test]
fn a_confined_scene_reads_no_tileset_outside_its_folder() {
    let folder = folder_with(&map(""), json!({}), json!({}));
    let mut scene = Scene::new();
    scene.set_folder(folder.path("maps"));
    scene.confine_files(true);
    let entity = json!({ "id": "map", "components": { "TiledMap": { "file": "level.tmx" } } });
    assert_says(scene.spawn_value(&entity).unwrap_err(), "needs \"tiles.tsx\", which is outside");
}
