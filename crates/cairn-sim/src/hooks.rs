//! A game's say in a step.

use crate::{Contact, Dim, ShapeRef};

type ShouldCollide<'a> = &'a dyn Fn(&ShapeRef, &ShapeRef) -> bool;
type PreSolve<'a, D> = &'a dyn Fn(&Contact<D>) -> bool;

/// Functions that a step asks about contacts. They may borrow the game's state, and run on the calling thread.
///
/// They are asked about awake bodies only. If an answer changes for a body that sleeps, wake it.
///
/// ```
/// use cairn_sim::*;
///
/// let mut world = World::<D2>::new();
/// let teams = [0, 0, 1]; // By user data.
/// let foes = |a: &ShapeRef, b: &ShapeRef| teams[a.body_user_data as usize] != teams[b.body_user_data as usize];
/// world.step_with_hooks(&Executor::default(), &Hooks::new().should_collide(&foes));
/// ```
#[derive(Clone, Copy, Default)]
pub struct Hooks<'a, D: Dim> {
    pub(crate) should_collide: Option<ShouldCollide<'a>>,
    pub(crate) pre_solve: Option<PreSolve<'a, D>>,
}

impl<'a, D: Dim> Hooks<'a, D> {
    /// No hooks.
    pub fn new() -> Self {
        Self::default()
    }

    /// Asked in every step about each two shapes that their filters let touch, sensors too. False keeps them apart.
    pub fn should_collide(self, hook: &'a impl Fn(&ShapeRef, &ShapeRef) -> bool) -> Self {
        Self { should_collide: Some(hook), ..self }
    }

    /// Shown in every step each contact of a shape with [`pre_solve`](crate::Shape::pre_solve), before it acts.
    /// The shapes may still be a little apart. False disables the contact for this step.
    pub fn pre_solve(self, hook: &'a impl Fn(&Contact<D>) -> bool) -> Self {
        Self { pre_solve: Some(hook), ..self }
    }

    /// The hook always gets the older body's shape first.
    pub(crate) fn allow(&self, a: &ShapeRef, b: &ShapeRef) -> bool {
        self.should_collide.is_none_or(|hook| if a.body < b.body { hook(a, b) } else { hook(b, a) })
    }
}

impl<D: Dim> std::fmt::Debug for Hooks<'_, D> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let mut fields = f.debug_struct("Hooks");
        fields.field("should_collide", &self.should_collide.is_some());
        fields.field("pre_solve", &self.pre_solve.is_some()).finish()
    }
}
