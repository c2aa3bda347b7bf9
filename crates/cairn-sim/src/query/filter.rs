//! What a query sees.

use crate::body::setters;
use crate::storage::{Collider, Traits};
use crate::{BodyId, Dim, Filter, ShapeRef};

/// The bodies that a query looks at.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Among {
    /// Every enabled body.
    #[default]
    All,
    /// The static ones.
    Static,
    /// The dynamic and kinematic ones, awake or asleep.
    Moving,
    /// This one. If it is removed or disabled, the query finds nothing.
    Body(BodyId),
    /// Its shape with this index. If there is none, the query finds nothing.
    Shape(BodyId, u32),
}

/// How a query treats [one-way platforms](crate::OneWay).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Platforms {
    /// Like any other shape.
    #[default]
    Solid,
    /// As a body would: they are hit and measured only from their solid side, and not from more than 2 cm inside.
    /// Tests of overlap skip them.
    OneWay,
    /// They are skipped, as by a character that drops through them.
    Ignored,
}

/// What a query sees. The default is every shape but sensors.
///
/// ```
/// use cairn_sim::*;
///
/// # let player = World::<D2>::new().add_body(BodyDef::dynamic())?;
/// const WALLS: u64 = 1 << 2;
/// let sight = QueryFilter::new().mask(WALLS).ignore(player);
/// let ground = QueryFilter::new().among(Among::Static).platforms(Platforms::OneWay);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct QueryFilter<'a> {
    /// It sees the shapes that are members of one of these layers. Default: all.
    pub mask: u64,
    /// If set, it sees only the shapes whose own mask has one of these layers.
    pub membership: Option<u64>,
    /// Unless this is 0, it skips the shapes of this group.
    pub group: u32,
    /// The bodies that it looks at.
    pub among: Among,
    /// Whether it sees sensors. Default: false.
    pub sensors: bool,
    /// How it treats one-way platforms.
    pub platforms: Platforms,
    /// Whether rays and casts also hit the backs of chains, meshes and height fields. Default: false.
    pub back_faces: bool,
    /// Whether a ray passes through the solid that it starts in, and a cast leaves an overlap that it does not
    /// deepen. Default: false, so both hit at distance 0.
    pub may_leave: bool,
    /// A body that it skips.
    pub ignore: Option<BodyId>,
    /// More bodies that it skips.
    pub ignore_all: &'a [BodyId],
    /// Asked about each nearby shape that the rest lets through, in no set order. False skips it.
    pub predicate: Option<&'a (dyn Fn(&ShapeRef) -> bool + Sync)>,
}

impl Default for QueryFilter<'_> {
    fn default() -> Self {
        Self::new()
    }
}

/// Sees what a shape with this filter would collide with.
impl From<Filter> for QueryFilter<'_> {
    fn from(Filter { membership, mask, group }: Filter) -> Self {
        Self { mask, membership: Some(membership), group, ..Self::new() }
    }
}

impl<'a> QueryFilter<'a> {
    /// Sees every shape but sensors.
    #[inline]
    pub const fn new() -> Self {
        Self {
            mask: u64::MAX,
            membership: None,
            group: 0,
            among: Among::All,
            sensors: false,
            platforms: Platforms::Solid,
            back_faces: false,
            may_leave: false,
            ignore: None,
            ignore_all: &[],
            predicate: None,
        }
    }

    setters!(
        mask: u64, membership: u64, group: u32, among: Among, sensors: bool, platforms: Platforms, back_faces: bool,
        may_leave: bool, ignore: BodyId, ignore_all: &'a [BodyId]
    );

    /// Sets [`predicate`](#structfield.predicate).
    pub fn predicate(self, predicate: &'a (impl Fn(&ShapeRef) -> bool + Sync)) -> Self {
        Self { predicate: Some(predicate), ..self }
    }

    /// All but `among`, which the search applies.
    #[inline(always)]
    pub(super) fn admits<D: Dim>(&self, collider: &Collider<D>) -> bool {
        let (traits, name) = (collider.traits, &collider.name);
        let own = if traits.contains(Traits::FILTERED) { collider.shape.filter } else { Filter::default() };
        (self.sensors || !traits.contains(Traits::SENSOR))
            && (self.platforms != Platforms::Ignored || !traits.contains(Traits::ONE_WAY))
            && (self.mask == u64::MAX || own.membership & self.mask != 0)
            && self.membership.is_none_or(|membership| own.allows(&Filter::new(membership, self.mask)))
            && (self.group == 0 || self.group != own.group)
            && self.ignore.is_none_or(|body| body != name.body)
            && self.ignore_all.iter().all(|&body| body != name.body)
            && self.predicate.is_none_or(|predicate| predicate(name))
    }
}

impl std::fmt::Debug for QueryFilter<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let mut fields = f.debug_struct("QueryFilter");
        fields.field("mask", &self.mask).field("membership", &self.membership).field("among", &self.among);
        fields.field("sensors", &self.sensors).field("ignore", &self.ignore).finish_non_exhaustive()
    }
}
