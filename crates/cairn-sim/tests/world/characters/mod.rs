//! Characters, as a game uses them.

mod arcade;
mod bodies;
mod driven;
mod guises;
mod input;
mod loads;
mod platforms;
mod play;
mod sliding;
mod terrain;
mod wandering;

use crate::support::*;
use std::ops::{Deref, DerefMut};

const SKIN: f32 = 0.02;
/// From a character's centre to its soles.
const HALF: f32 = 0.9;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Build {
    Capsule,
    Box,
}

const BUILDS: [Build; 2] = [Build::Capsule, Build::Box];

impl Build {
    /// 1.8 tall and 0.6 wide.
    fn shape<D: Space>(self) -> Shape<D> {
        if self == Self::Capsule { Shape::capsule(0.3, 0.6) } else { D::block(0.6, 1.8, 0.6) }
    }

    /// Driven, and with its skin on `ground`.
    fn def<D: Space>(self, ground: Vec3) -> CharacterDef<D> {
        let def = CharacterDef::new(self.shape()).at(D::place(ground + Vec3::Y * (HALF + SKIN)));
        def.max_slope_degrees(45.0).step_offset(0.35).driven(true).gravity(-GRAVITY)
    }
}

/// A scene with one character in it.
#[derive(Clone)]
struct Game<D: Space> {
    scene: Scene<D>,
    player: BodyId,
}

impl<D: Space> Game<D> {
    fn new(mut scene: Scene<D>, def: CharacterDef<D>) -> Self {
        let player = scene.add_character(def).unwrap();
        Self { scene, player }
    }

    /// The character has fallen from `ground` and stands.
    fn landed(scene: Scene<D>, build: Build, ground: Vec3) -> Self {
        let mut game = Self::new(scene, build.def(ground));
        game.go(Vec3::ZERO, 40);
        assert!(game.grounded(), "{build:?} is at {}", game.feet());
        game
    }

    /// Where its skin meets level ground.
    fn feet(&self) -> Vec3 {
        self.position(self.player) - Vec3::Y * (HALF + SKIN)
    }

    fn state(&self) -> &Character<D> {
        self.character(self.player).unwrap()
    }

    fn grounded(&self) -> bool {
        self.state().is_grounded()
    }

    fn tune(&mut self, edit: impl FnOnce(&mut CharacterSettings<D>)) {
        self.scene.edit_character(self.player, edit).unwrap();
    }

    fn go(&mut self, velocity: Vec3, steps: usize) {
        self.follow(velocity, steps, |_| {});
    }

    /// Walks, and shows the game after each step.
    fn follow(&mut self, velocity: Vec3, steps: usize, mut look: impl FnMut(&Self)) {
        for _ in 0..steps {
            self.scene.walk(self.player, D::lower_vector(velocity)).unwrap();
            self.scene.step_with(&Executor::single());
            let events = self.events().contacts().to_vec();
            self.scene.log.extend(events);
            look(self);
        }
        self.validate().unwrap();
    }

    fn shift(&mut self, displacement: Vec3) -> Slide<D> {
        self.scene.move_character(self.player, D::lower_vector(displacement)).unwrap()
    }

    /// From its shape, without the skin, to the nearest other one, up to a metre.
    fn clearance(&self) -> f32 {
        let (body, filter) = (&self[self.player], QueryFilter::new().ignore(self.player));
        let nearest =
            self.closest_to_shape(self.shape(self.player, 0).unwrap(), body.position(), body.rotation(), 1.0, filter);
        nearest.unwrap().map_or(1.0, |nearest| nearest.distance)
    }

    fn phases_with(&self, other: BodyId) -> Vec<Phase> {
        let events = self.log.iter().filter(|event| event.other(self.player).is_some_and(|shape| shape.body == other));
        events.map(|event| event.phase).collect()
    }
}

impl<D: Space> Deref for Game<D> {
    type Target = Scene<D>;

    fn deref(&self) -> &Scene<D> {
        &self.scene
    }
}

impl<D: Space> DerefMut for Game<D> {
    fn deref_mut(&mut self) -> &mut Scene<D> {
        &mut self.scene
    }
}

/// The ground under a profile that runs toward +X: one chain or mesh, or else a hull under each of its pieces.
fn terrain<D: Space>(profile: &[Vec2], as_mesh: bool) -> Scene<D> {
    let mut scene = Scene::new();
    if as_mesh {
        scene.add(BodyDef::fixed().shape(D::surface(profile, 10.0)));
        return scene;
    }
    for ends in profile.windows(2).filter(|ends| ends[1].x > ends[0].x) {
        let outline = [ends[0], ends[1], ends[0].with_y(-30.0), ends[1].with_y(-30.0)];
        let corners = [-20.0, 20.0].map(|z| outline.map(|corner| corner.extend(z))).concat();
        scene.add(BodyDef::fixed().shape(D::hull(&corners).unwrap()));
    }
    scene
}

/// Each build of character, on a mesh and on solids.
fn variants() -> impl Iterator<Item = (Build, bool)> {
    BUILDS.into_iter().flat_map(|build| [(build, true), (build, false)])
}

/// A wall whose near face is at `x`.
fn wall<D: Space>(x: f32) -> BodyDef<D> {
    fixed(D::block(1.0, 20.0, 40.0), x + 0.5, 5.0)
}
