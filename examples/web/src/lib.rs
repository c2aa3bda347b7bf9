//! What `page/main.js` calls to play a scene.

mod vertices;

use cairn::glam::DVec3;
use cairn::scene::{Dimension, Scene};
use cairn::{BodyType, D2, D3, DebugDrawing, DebugOptions};
use cairn_samples::SCENES;
use wasm_bindgen::prelude::*;

/// The names of the scenes that run without Lua, which a browser does not have.
#[wasm_bindgen]
pub fn scene_names() -> Vec<String> {
    SCENES.iter().filter(|file| !file.text.contains("LuaScript")).map(|file| file.name().into()).collect()
}

/// A scene, and how it looked after the last frame.
#[wasm_bindgen]
pub struct Player {
    scene: Scene,
    drawing: DebugDrawing,
}

#[wasm_bindgen]
impl Player {
    /// Loads one of [`scene_names`].
    #[wasm_bindgen(constructor)]
    pub fn new(name: &str) -> Result<Self, JsError> {
        let file = SCENES.iter().find(|file| file.name() == name);
        let scene = Scene::from_json(file.ok_or_else(|| JsError::new(&format!("no scene is named {name:?}")))?.text)?;
        Ok(Self { scene, drawing: DebugDrawing::default() })
    }

    /// Runs the steps that fit into a frame of so many seconds.
    pub fn advance(&mut self, frame_time: f32) -> Result<(), JsError> {
        self.scene.advance(frame_time)?;
        Ok(if self.is_3d() { self.draw::<D3>() } else { self.draw::<D2>() }?)
    }

    /// Whether its bodies are those of the 3D world.
    pub fn is_3d(&self) -> bool {
        self.scene.world::<D3>().body_count() > 0
    }

    /// The centre and the radius of a ball around the bodies that can move.
    pub fn extent(&self) -> Vec<f32> {
        let [low, high] = if self.is_3d() { self.corners::<D3>() } else { self.corners::<D2>() };
        low.midpoint(high).extend(0.5 * low.distance(high)).as_vec4().to_array().into()
    }

    /// A position and a colour for each corner of each face.
    pub fn triangles(&self) -> Vec<f32> {
        vertices::of_triangles(&self.drawing)
    }

    /// The same for each end of each line.
    pub fn lines(&self) -> Vec<f32> {
        vertices::of_lines(&self.drawing)
    }

    /// How many steps have run.
    pub fn step_count(&self) -> u64 {
        self.scene.step_count()
    }

    /// What `cairn run` prints after as many steps.
    pub fn hash(&self) -> String {
        format!("{:016x}", self.scene.state_hash())
    }

    fn draw<D: Dimension>(&mut self) -> Result<(), cairn::Error> {
        let options = DebugOptions::new().faces(true).contacts(false).sides(4);
        self.scene.world::<D>().debug_draw(options, &mut self.drawing)
    }

    fn corners<D: Dimension>(&self) -> [DVec3; 2] {
        let world = self.scene.world::<D>();
        let moving = world.bodies().filter(|body| body.body_type() != BodyType::Static);
        let points = moving.filter_map(|body| world.bounds(body.id())).flatten().map(D::lift_point);
        points.fold([DVec3::INFINITY, DVec3::NEG_INFINITY], |[low, high], point| [low.min(point), high.max(point)])
    }
}
