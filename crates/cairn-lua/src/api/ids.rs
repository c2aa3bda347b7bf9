//! Between entities and the strings that scripts know them by.

use cairn_scene::{Entity, Scene};
use mlua::LuaString;
use rustc_hash::FxHashMap;
use std::ffi::c_void;

/// Each holds one of the million references that Rust may have into a Lua state.
const MOST_KNOWN: usize = 200_000;

/// An entity that Rust spawned without an id goes by `#` and its bits.
pub fn with_id<T>(scene: &Scene, entity: Entity, read: impl FnOnce(&str) -> T) -> T {
    match scene.id(entity) {
        Some(id) => read(&id),
        None => read(&format!("#{}", entity.to_bits())),
    }
}

pub fn id_of(scene: &Scene, entity: Entity) -> String {
    with_id(scene, entity, str::to_owned)
}

pub fn find(scene: &Scene, id: &str) -> Option<Entity> {
    let unnamed = || Entity::from_bits(id.strip_prefix('#')?.parse().ok()?).filter(|&entity| scene.contains(entity));
    scene.find(id).or_else(unnamed)
}

/// The ids that scripts have passed. Luau keeps one copy of each string, so its address stands for its text, and
/// reading that through mlua would allocate.
#[derive(Default)]
pub struct KnownIds {
    /// Holding the string keeps its address from being used again.
    by_address: FxHashMap<*const c_void, (Entity, LuaString)>,
    next_sweep: usize,
}

impl KnownIds {
    #[inline]
    pub fn find(&mut self, scene: &Scene, id: &LuaString) -> Option<Entity> {
        let known = self.by_address.get(&id.to_pointer()).map(|known| known.0);
        known.filter(|&entity| scene.contains(entity)).or_else(|| self.learn(scene, id))
    }

    fn learn(&mut self, scene: &Scene, id: &LuaString) -> Option<Entity> {
        let entity = find(scene, &id.to_str().ok()?)?;
        if self.by_address.len() >= self.next_sweep {
            let is_full = self.by_address.len() >= MOST_KNOWN;
            self.by_address.retain(|_, known| !is_full && scene.contains(known.0));
            self.next_sweep = (2 * self.by_address.len()).clamp(64, MOST_KNOWN);
        }
        self.by_address.insert(id.to_pointer(), (entity, id.clone()));
        Some(entity)
    }
}
