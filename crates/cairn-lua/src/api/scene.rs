//! `cairn.scene`, which is the script's own, and `cairn.scenes`, which is all of the app's.

use super::arguments::{Argument, Reader};
use super::declare::{Call, Module, Outcome, decline};
use super::entity::{SPAWN_WORK, end_scripts};
use super::filter::Filter;
use super::id_of;
use super::replies::{Array, Sure, record};
use crate::folder;
use cairn_scene::{Entity, RayTarget, Scene, SceneId};
use cairn_sim::Ray;
use serde_json::Value as Json;

/// What a call that reads a file, or that visits every body, counts as at least.
const HEAVY_WORK: u64 = 5_000;

impl Argument for RayTarget {
    const TYPE: &'static str = r#""bodies_2d" | "bodies_3d" | "bounds""#;

    fn read(call: Call, reader: &mut Reader) -> Outcome<Self> {
        match String::read(call, reader)?.as_str() {
            "bodies_2d" => Ok(Self::Bodies2D),
            "bodies_3d" => Ok(Self::Bodies3D),
            "bounds" => Ok(Self::Bounds),
            _ => Err(reader.mistyped(format!("must be {}", Self::TYPE))),
        }
    }
}

impl Argument for SceneId {
    const TYPE: &'static str = "string";

    fn read(call: Call, reader: &mut Reader) -> Outcome<Self> {
        named(call, &String::read(call, reader)?)
    }
}

fn named(call: Call, name: &str) -> Outcome<SceneId> {
    call.host.context.borrow().scenes.find(name).ok_or_else(|| decline(format!("there is no scene {name:?}")))
}

record!(SceneHit { scene: String, entity_id: String, point: Array, normal: Array, distance: f32, fraction: f32 });

fn cast_ray(call: Call, targets: &[(SceneId, Filter)], ray: Ray, target: RayTarget) -> Option<SceneHit> {
    let scenes = &mut call.host.context.borrow_mut().scenes;
    let (id, hit) = scenes.cast_ray(targets.iter().map(|(id, filter)| (*id, filter.get())), ray, target)?;
    Some(SceneHit {
        scene: scenes.name(id)?.into(),
        entity_id: id_of(scenes.get(id)?, hit.entity),
        point: Array::new(&hit.point.to_array()),
        normal: Array::new(&hit.normal.to_array()),
        distance: hit.distance,
        fraction: hit.fraction,
    })
}

pub fn pausing(module: &mut Module, signatures: [&'static str; 2], paused_means: bool) {
    module.add(signatures[0], "Pauses or resumes the simulation. Hooks go on.", move |scene, flag: bool| {
        scene.set_paused(flag == paused_means);
        Ok(())
    });
    module.add(signatures[1], "Reads that.", move |scene, ()| Ok(scene.is_paused() == paused_means));
}

pub fn module() -> Module {
    let mut module = Module::new("cairn.scene");
    pausing(&mut module, ["set_paused(paused)", "is_paused()"], true);
    module.work = 200;
    module.add("camera()", "The oldest active entity with a camera.", |scene, ()| Ok(scene.camera()));
    module.add_with_host(
        "cast_ray(target, _, filter?)",
        "The closest hit among the bodies of one dimension, or among the bounds of visuals.",
        |call, (target, ray, filter)| {
            let own = call.host.context.borrow().scene_id();
            Ok(cast_ray(call, &[(own, filter)], ray, target))
        },
    );
    module.add("get_settings()", "A copy of the scene's `physics`, with every field.", |scene, ()| {
        Ok(scene.settings_value())
    });
    module.add("set_settings(fields)", "Changes these fields of it, and keeps the others.", |scene, changes: Json| {
        let (Json::Object(mut settings), Json::Object(changes)) = (scene.settings_value(), changes) else {
            return Err(decline("the settings must be a table with names as keys"));
        };
        settings.extend(changes);
        Ok(scene.set_settings_value(&settings.into())?)
    });
    module.work = HEAVY_WORK;
    module.add("wake_all()", "Wakes every body.", |scene, ()| {
        scene.wake_all();
        Ok(())
    });
    module.add("state_hash()", "Changes with any bit of any pose or velocity.", |scene, ()| {
        Ok(Sure(format!("{:016x}", scene.state_hash())))
    });
    module.add("problems()", "A sentence for each thing that cannot be simulated.", |scene, ()| {
        Ok(scene.problems().iter().map(ToString::to_string).collect::<Vec<_>>())
    });
    module.add_with_host(
        "instantiate(path, id_prefix, parent_id?)",
        "Adds the entities of a scene file, each with the prefix before its id.",
        |Call { lua, host }, (path, prefix, parent): (String, String, Option<Entity>)| {
            let entities = host.scene().instantiate(path, &prefix, parent)?;
            host.budget.charge(SPAWN_WORK * entities.len() as u64);
            entities.iter().for_each(|&entity| host.create(lua, entity));
            Ok(entities)
        },
    );
    module
}

pub fn scenes() -> Module {
    let mut module = Module::new("cairn.scenes");
    module.add_with_host("current()", "The name of this script's scene.", |call, ()| {
        let context = call.host.context.borrow();
        Ok(Sure(context.scenes.name(context.scene_id()).unwrap_or_default().to_owned()))
    });
    module.add_with_host("all()", "The names of all scenes, oldest first.", |call, ()| {
        Ok(call.host.context.borrow().scenes.iter().map(|(_, name, _)| name.to_owned()).collect::<Vec<_>>())
    });
    module.add_with_host("is_attached(name)", "Whether a scene runs.", |call, id| {
        Ok(call.host.context.borrow().scenes.is_attached(id))
    });
    module.add_with_host("detach(name)", "Freezes a scene.", |call, id| {
        Ok(call.host.context.borrow_mut().scenes.detach(id)?)
    });
    module.add_with_host("attach(name)", "Lets it run on.", |call, id| {
        Ok(call.host.context.borrow_mut().scenes.attach(id)?)
    });
    module.add_with_host("unload(name)", "Frees a scene by the end of the frame.", |call, id| {
        Ok(call.host.context.borrow_mut().scenes.unload(id)?)
    });
    module.work = SPAWN_WORK;
    module.add_with_host(
        "transfer(id, name)",
        "Moves an entity to another scene, where its script starts anew.",
        |call, (id, to)| {
            let mut context = call.host.context.borrow_mut();
            let from = context.scene_id();
            let scripts = super::entity::family(context.scene(), id);
            context.scenes.transfer(from, id, to)?;
            drop(context);
            scripts.into_iter().for_each(|entity| end_scripts(call, entity));
            Ok(())
        },
    );
    module.add_with_host(
        "cast_ray(names, target, _, filter?)",
        "The closest hit in any of these scenes.",
        |call, (names, target, ray, filter): (Json, _, _, Json)| {
            let names: Vec<String> =
                serde_json::from_value(names).map_err(|_| decline("the scenes must be a list of names"))?;
            let with_filter = |name: &String| {
                let (id, context) = (named(call, name)?, call.host.context.borrow());
                let scene = context.scenes.get(id).ok_or_else(|| decline("the scene is gone"))?;
                // The filter is argument 10, since a ray is seven numbers.
                Ok((id, Filter::from_json(scene, &filter, 10)?))
            };
            Ok(cast_ray(call, &names.iter().map(with_filter).collect::<Outcome<Vec<_>>>()?, ray, target))
        },
    );
    module.work = 4 * HEAVY_WORK;
    module.add_with_host(
        "load(name, path)",
        "Adds a scene file as a scene, which runs from the next frame.",
        |call, (name, path): (String, String)| {
            let file = folder::locate(call.host.scene().folder(), &path).map_err(decline)?;
            let scene = Scene::load(file).map_err(decline)?;
            call.host.budget.charge(SPAWN_WORK * scene.entity_count() as u64);
            Ok(call.host.context.borrow_mut().scenes.add(&name, scene).map(drop)?)
        },
    );
    module
}
