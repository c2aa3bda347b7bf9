//! Where an entity is and was. Four passes of each frame go through these, so they hold nothing else.

use crate::ToBevy;
use bevy_ecs::entity::Entity;
use bevy_math::{Quat, Vec3};
use cairn_components::Transform;
use cairn_sim::glam;

/// What physics writes of a Bevy `Transform`.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Pose {
    pub translation: Vec3,
    pub rotation: Quat,
}

impl Pose {
    /// This, but with the coordinates and the rotation of `to` where they differ from those of `from`.
    #[inline]
    pub fn with_changes(self, from: Self, to: Self) -> Self {
        Self {
            translation: Vec3::select(to.translation.cmpeq(from.translation), self.translation, to.translation),
            rotation: if to.rotation == from.rotation { self.rotation } else { to.rotation },
        }
    }
}

/// The entities that have moved since the last fixed step began.
#[derive(Default)]
pub(crate) struct Moves {
    pub entities: Vec<Entity>,
    /// How many fixed steps have begun.
    round: u64,
    /// The share of the last step at which their `Transform`s show them. `None` is its end.
    pub shown_at: Option<f32>,
}

impl Moves {
    /// Call it once the `Transform`s show the end of the last step.
    pub fn begin_round(&mut self) {
        self.entities.clear();
        self.round += 1;
    }
}

pub(crate) struct Placement {
    pub entity: Entity,
    position: glam::DVec3,
    rotation: glam::Quat,
    /// Where its move is drawn to start.
    before: Pose,
    /// The round in which it last moved.
    round: u64,
    /// Whether a sound `Transform` was read last.
    pub is_sound: bool,
    /// Whether its `Transform` lags behind [`Placement::drawn`]. Its row then knows what that holds.
    pub is_ahead: bool,
    /// Whether it has a parent or a child.
    pub is_related: bool,
}

impl Placement {
    pub fn new(entity: Entity) -> Self {
        let Transform { position, rotation, .. } = Transform::default();
        let [is_sound, is_ahead, is_related] = [false; 3];
        let before = Pose::default();
        Self { entity, position, rotation, before, round: u64::MAX, is_sound, is_ahead, is_related }
    }

    #[inline]
    pub fn transform(&self, scale: glam::Vec3) -> Transform {
        Transform { position: self.position, rotation: self.rotation, scale }
    }

    #[inline]
    pub fn has_moved(&self, moves: &Moves) -> bool {
        self.round == moves.round
    }

    /// Unless the move is smooth, what it changes is drawn as done, and the rest keeps its pace.
    #[inline]
    pub fn move_to(&mut self, transform: Transform, is_smooth: bool, moves: &mut Moves) {
        let former = self.rounded();
        if !self.has_moved(moves) {
            moves.entities.push(self.entity);
            (self.round, self.before) = (moves.round, former);
        }
        (self.position, self.rotation) = (transform.position, transform.rotation);
        if !is_smooth {
            self.before = self.before.with_changes(former, self.rounded());
        }
    }

    pub fn finish_move(&mut self) {
        self.before = self.rounded();
    }

    /// What its `Transform` should hold.
    #[inline]
    pub fn drawn(&self, moves: &Moves) -> Pose {
        let (before, now) = (self.before, self.rounded());
        match moves.shown_at.filter(|_| self.has_moved(moves)) {
            // What has not changed keeps its last bit, which `lerp` would not.
            Some(share) => Pose {
                translation: before.translation + (now.translation - before.translation) * share,
                rotation: if before.rotation == now.rotation {
                    now.rotation
                } else {
                    before.rotation.lerp(now.rotation, share)
                },
            },
            None => now,
        }
    }

    #[inline]
    pub fn rounded(&self) -> Pose {
        Pose { translation: self.position.to_bevy(), rotation: self.rotation.to_bevy() }
    }
}
