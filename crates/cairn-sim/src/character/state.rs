//! What a world remembers of its characters, beside their bodies.

use super::{CharacterSettings, Ground};
use crate::dim::reported;
use crate::error::ensure;
use crate::{BodyId, Contact, Dim, ShapeRef};
use glam::{DVec3, Quat};
use std::sync::OnceLock;

/// A character in a world. Its pose and shape are those of the kinematic body with the same id.
#[derive(Debug, educe::Educe, serde::Serialize, serde::Deserialize)]
#[educe(Clone)]
#[serde(bound = "")]
pub struct Character<D: Dim> {
    pub(crate) id: BodyId,
    pub(crate) settings: CharacterSettings<D>,
    /// Where its last move left it. If the body is elsewhere, it was teleported.
    pub(crate) position: DVec3,
    pub(crate) ground: Option<Ground<D>>,
    /// The ground's centre of mass and rotation, as of the last move.
    pub(crate) ground_pose: (DVec3, Quat),
    /// Along up.
    pub(crate) rise: f64,
    /// Across up: the velocity of the ground that it has left.
    pub(crate) drift: DVec3,
    pub(crate) velocity: DVec3,
    /// How far it has moved since the last step.
    pub(crate) travel: DVec3,
    /// The sum of the displacements that the game has asked for since the last step.
    pub(crate) asked: DVec3,
    /// The impulse that it has spent on pushing since then.
    pub(crate) effort: f64,
    pub(crate) orders: Orders,
    pub(crate) load: Load,
    /// How far it must still sink before one-way platforms carry it again.
    pub(crate) dropping: Option<f64>,
    /// Whether it has moved since the last step, with nothing near that the step can move.
    pub(crate) is_settled: bool,
    /// Whether it has yet to look at its surroundings for the first time.
    pub(crate) is_new: bool,
    /// What it has run into since the last step.
    pub(crate) met: Vec<Touch>,
    /// What it touched at the end of its last move.
    pub(crate) touching: Vec<Touch>,
    /// The touches that have had their enter, in order. One of two characters is kept by the older.
    pub(crate) reported: Vec<Touch>,
    /// What its last move has yet to pass on to dynamic bodies.
    #[serde(skip)]
    pub(crate) shoves: Vec<Shove>,
}

/// What the game has asked for the next step.
#[derive(Clone, Copy, Debug, Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct Orders {
    pub walk: DVec3,
    pub jump: f64,
}

/// How a character with mass pressed on its ground in the last step.
#[derive(Clone, Copy, Debug, Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct Load {
    pub on: Option<BodyId>,
    pub force: f64,
    /// Its speed along up before that step.
    pub rise: f64,
}

#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub(crate) struct Touch {
    pub own: ShapeRef,
    pub other: ShapeRef,
    pub point: DVec3,
    /// Toward the character.
    pub normal: DVec3,
    /// Whether either shape asks for stay events.
    pub stays: bool,
}

impl Touch {
    pub fn rank(&self) -> (BodyId, u32) {
        (self.other.body, self.other.index)
    }

    pub fn reversed(&self) -> Self {
        Self { own: self.other, other: self.own, normal: -self.normal, ..*self }
    }

    /// With the older body first. An exit has no point.
    pub fn contact<D: Dim>(&self, with_point: bool) -> Contact<D> {
        let Self { own, other, point, normal, .. } =
            if self.other.body < self.own.body { *self } else { self.reversed() };
        let contact = Contact::between([other, own], false);
        if with_point { contact.with_point(point, normal.as_vec3() + 0.0) } else { contact }
    }
}

/// A wish that a point of a dynamic body move at `speed` along `direction`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shove {
    pub body: BodyId,
    pub point: DVec3,
    pub direction: DVec3,
    pub speed: f64,
    pub most_impulse: f64,
}

impl<D: Dim> Character<D> {
    pub(crate) fn new(id: BodyId, settings: CharacterSettings<D>, position: DVec3) -> Self {
        Self {
            id,
            settings,
            position,
            ground: None,
            ground_pose: Default::default(),
            rise: 0.0,
            drift: DVec3::ZERO,
            velocity: DVec3::ZERO,
            travel: DVec3::ZERO,
            asked: DVec3::ZERO,
            effort: 0.0,
            orders: Orders::default(),
            load: Load::default(),
            dropping: None,
            is_settled: false,
            is_new: true,
            met: Vec::new(),
            touching: Vec::new(),
            reported: Vec::new(),
            shoves: Vec::new(),
        }
    }

    /// Its id, which is also that of its body.
    pub fn id(&self) -> BodyId {
        self.id
    }

    /// How it moves.
    pub fn settings(&self) -> &CharacterSettings<D> {
        &self.settings
    }

    /// Whether its last move or step left it on ground.
    pub fn is_grounded(&self) -> bool {
        self.ground.is_some()
    }

    /// That ground.
    pub fn ground(&self) -> Option<Ground<D>> {
        self.ground
    }

    /// How fast it really went in the last step, with the moves before it and with the ground that carried it.
    /// For a driven character in the air, the part along up is its speed at the end of that step.
    pub fn velocity(&self) -> D::Vector {
        reported::<D>(self.velocity)
    }

    /// All numbers that decide its next move, but for its pose and settings.
    pub(crate) fn fingerprint(&self) -> impl Iterator<Item = f64> {
        let load = [self.load.force, self.load.rise].into_iter().filter(|_| self.settings.mass > 0.0);
        let vectors = [self.velocity, self.drift, self.orders.walk].into_iter().flat_map(<[f64; 3]>::from);
        vectors
            .chain([self.rise, self.orders.jump, self.dropping.unwrap_or(0.0), self.is_grounded().into()])
            .chain(load)
    }
}

/// The oldest first. A character whose body is removed stays until the next step has reported its exits.
#[derive(Default, educe::Educe, serde::Serialize, serde::Deserialize)]
#[educe(Clone)]
#[serde(bound = "")]
pub(crate) struct Characters<D: Dim> {
    /// These stay in the world while `list` is lent to those who move it.
    pub ids: Vec<BodyId>,
    pub list: Vec<Character<D>>,
    /// Whether static shapes were placed, or any were taken out, since the last step. Then no character is settled.
    pub disturbed: bool,
    /// Each reported touch as the other body and the character's index, in order. Made when it is first asked for.
    #[serde(skip)]
    pub by_other: OnceLock<Vec<(BodyId, usize)>>,
}

impl<D: Dim> Characters<D> {
    #[inline]
    pub fn index_of(&self, id: BodyId) -> Option<usize> {
        self.ids.binary_search(&id).ok()
    }

    /// Whether a contact is one that a character reports, in place of the narrow phase.
    pub fn owns(&self, contact: &Contact<D>) -> bool {
        !contact.sensor && [contact.a, contact.b].iter().any(|shape| self.index_of(shape.body).is_some())
    }

    /// The reported touches of one body, or of all.
    pub fn touches(&self, of: Option<BodyId>) -> impl Iterator<Item = &Touch> {
        let (own, others) = match of {
            None => (0..self.list.len(), &[][..]),
            Some(id) => (self.index_of(id).map_or(0..0, |index| index..index + 1), self.keepers_of(id)),
        };
        let all = own.chain(others.iter().map(|&(_, index)| index)).flat_map(|index| &self.list[index].reported);
        all.filter(move |touch| of.is_none_or(|id| touch.own.body == id || touch.other.body == id))
    }

    /// The entries of `by_other` for one body.
    fn keepers_of(&self, other: BodyId) -> &[(BodyId, usize)] {
        let all = self.by_other.get_or_init(|| {
            let touches =
                self.list.iter().zip(0..).flat_map(|(character, index)| {
                    character.reported.iter().map(move |touch| (touch.other.body, index))
                });
            let mut all: Vec<_> = touches.collect();
            all.sort_unstable();
            all.dedup();
            all
        });
        &all[all.partition_point(|&(body, _)| body < other)..all.partition_point(|&(body, _)| body <= other)]
    }

    pub fn check(&self) -> Result<(), String> {
        let ids = self.list.iter().map(Character::id);
        ensure!(self.ids.is_sorted_by(|a, b| a < b) && ids.eq(self.ids.iter().copied()), "characters are out of order");
        for character in &self.list {
            character.settings.check().map_err(|error| error.to_string())?;
            ensure!(character.fingerprint().all(f64::is_finite), "a character's motion is not finite");
        }
        Ok(())
    }
}
