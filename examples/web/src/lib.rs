//! What `page/main.js` calls to play and draw a scene.

use cairn::scene::{Dimension, Scene};
use cairn::{D2, D3};
use cairn_draw::{Camera, Picture};
use cairn_samples::SCENES;
use wasm_bindgen::prelude::*;

/// The names of the scenes that run without Lua, which a browser does not have.
#[wasm_bindgen]
pub fn scene_names() -> Vec<String> {
    SCENES.iter().filter(|file| !file.text.contains("LuaScript")).map(|file| file.name().into()).collect()
}

type Painter = Box<dyn Fn(&Scene) -> Picture>;

/// Draws from a camera that has all bodies in view, as they are now.
fn painter<D: Dimension>(scene: &Scene, width: u16, height: u16) -> Result<Painter, JsError> {
    let mut camera = Camera::<D>::new(width, height)?;
    camera.include(scene.world());
    Ok(Box::new(move |scene| camera.draw(scene.world())))
}

/// A scene, and the view of it.
#[wasm_bindgen]
pub struct Player {
    scene: Scene,
    paint: Painter,
}

#[wasm_bindgen]
impl Player {
    /// Loads one of [`scene_names`], for pictures of this size.
    #[wasm_bindgen(constructor)]
    pub fn new(name: &str, width: u16, height: u16) -> Result<Self, JsError> {
        let file = SCENES.iter().find(|file| file.name() == name);
        let scene = Scene::from_json(file.ok_or_else(|| JsError::new(&format!("no scene is named {name:?}")))?.text)?;
        let painter = if scene.world::<D3>().body_count() > 0 { painter::<D3> } else { painter::<D2> };
        Ok(Self { paint: painter(&scene, width, height)?, scene })
    }

    /// Runs the steps that fit into a frame of so many seconds, and returns their number.
    pub fn advance(&mut self, frame_time: f32) -> Result<u32, JsError> {
        Ok(self.scene.advance(frame_time)?)
    }

    /// Rows of red, green, blue and alpha, from the top.
    pub fn pixels(&self) -> Vec<u8> {
        (self.paint)(&self.scene).pixels().as_flattened().to_vec()
    }

    /// How many steps have run.
    pub fn step_count(&self) -> u64 {
        self.scene.step_count()
    }

    /// What `cairn run` prints after as many steps.
    pub fn hash(&self) -> String {
        format!("{:016x}", self.scene.state_hash())
    }
}
