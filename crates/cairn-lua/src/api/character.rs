//! `cairn.character2d` and `cairn.character3d`.

use super::Scripted;
use super::arguments::{Point, Vector};
use super::declare::{Module, Outcome, decline};
use super::filter::Filter;
use super::found::{Ground, Hit};
use super::query::QUERY_WORK;
use super::replies::{Array, record};
use cairn_scene::{Entity, Scene};
use cairn_sim::{Bump, Character, CharacterSettings, Shape};

record!(CharacterState { velocity: Array, grounded: bool, ground: Option<Ground>, });
record!(Slide { position: Array, displacement: Array, grounded: bool, ground: Option<Ground>, bumps: Vec<Hit>, });
record!(AxisMove {
    position: Array,
    velocity: Array,
    on_floor: bool,
    on_ceiling: bool,
    on_wall: bool,
    bumps: Vec<Hit>,
});

fn character<D: Scripted>(scene: &Scene, id: Entity) -> Outcome<&Character<D>> {
    scene.character(id).ok_or_else(|| decline(format!("the entity has no active {}", D::CHARACTER)))
}

fn ground<D: Scripted>(scene: &Scene, ground: Option<cairn_sim::Ground<D>>) -> Option<Ground> {
    ground.map(|ground| Ground::new(scene.synced_space::<D>().shape(ground.shape).entity, &ground))
}

pub fn state<D: Scripted>(scene: &mut Scene, id: Entity) -> Outcome<CharacterState> {
    D::settle(scene);
    let character = character::<D>(scene, id)?;
    let velocity = Array::vector::<D>(character.velocity());
    Ok(CharacterState { velocity, grounded: character.is_grounded(), ground: ground(scene, character.ground()) })
}

fn bumps<D: Scripted>(scene: &Scene, bumps: Vec<Bump<D>>) -> Vec<Hit> {
    let hit = |bump: Bump<D>| {
        let shape = scene.synced_space::<D>().shape(bump.shape);
        Hit { part: bump.part.map(Into::into), ..Hit::on_shape::<D>(scene, shape, bump.point, bump.normal) }
    };
    bumps.into_iter().map(hit).collect()
}

fn slide<D: Scripted>(scene: &Scene, slide: cairn_sim::Slide<D>) -> Slide {
    Slide {
        position: Array::point::<D>(slide.position),
        displacement: Array::vector::<D>(slide.displacement),
        grounded: slide.grounded,
        ground: ground(scene, slide.ground),
        bumps: bumps(scene, slide.bumps),
    }
}

pub fn module<D: Scripted>() -> Module {
    let mut module = D::module("cairn.character");
    module.add(
        "walk(id, _)",
        "Has it walk at this velocity during the next step.",
        |scene, (id, velocity): (_, Vector<D>)| Ok(scene.walk::<D>(id, velocity.0)?),
    );
    module.add(
        "jump(id, speed)",
        "Has it jump in the next step. False unless it is on the ground.",
        |scene, (id, speed)| Ok(scene.jump::<D>(id, speed)?),
    );
    module.add("drop_through(id)", "Lets its next move pass through one-way platforms.", |scene, id| {
        Ok(scene.drop_through::<D>(id)?)
    });
    module.add("state(id)", "Its velocity and its ground.", state::<D>);
    module.work = 4 * QUERY_WORK;
    module.add("move(id, _)", "Moves it at once, as far as it can slide.", |scene, (id, by): (_, Vector<D>)| {
        Ok(scene.move_character::<D>(id, by.0).map(|moved| slide(scene, moved))?)
    });
    module.add(
        "move_by_axes(id, velocity, dt)",
        "Moves it at once, one axis after another, without stepping or snapping.",
        |scene, (id, velocity, dt): (_, Vector<D>, _)| {
            let moved = scene.move_character_by_axes::<D>(id, velocity.0, dt)?;
            let (position, velocity) = (Array::point::<D>(moved.position), Array::vector::<D>(moved.velocity));
            let cairn_sim::AxisMove { on_floor, on_ceiling, on_wall, .. } = moved;
            Ok(AxisMove { position, velocity, on_floor, on_ceiling, on_wall, bumps: bumps(scene, moved.bumps) })
        },
    );
    module.add("resize(id, shape)", "Gives it another shape. False if there is no room.", |scene, (id, shape)| {
        Ok(scene.resize_character::<D>(id, shape)?)
    });
    module.add(
        "slide(shape, _, displacement, filter?, like?)",
        "Where a shape would end if it moved as a character, with the settings of the character `like`. Nothing changes.",
        |scene, (shape, from, by, filter, like): (Shape<D>, Point<D>, Vector<D>, Filter, Option<Entity>)| {
            D::settle(scene);
            let like = like.map(|id| character::<D>(scene, id)).transpose()?;
            let settings = like.map_or_else(CharacterSettings::new, |character| *character.settings());
            let moved = scene.synced_space().slide(&shape, (from.0, Default::default()), by.0, &settings, filter.get())?;
            Ok(slide(scene, moved))
        },
    );
    module
}
