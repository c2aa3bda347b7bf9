//! Who touches whom, without events.

use super::World;
use crate::{Among, BodyId, Contact, ContactEvent, Dim, Geometry, MeshPart, QueryFilter, ShapeRef};

impl<D: Dim> World<D> {
    /// What a body touches or overlaps as of the last step, with the body as `a`.
    ///
    /// These are the pairs that have had their enter and not their exit, in the order of the events.
    pub fn contacts_of(&self, id: BodyId) -> Vec<Contact<D>> {
        (D::entry().list_contacts)(self, Some(id))
    }

    /// All shapes that touch or overlap as of the last step, in the order of the events.
    pub fn contacts(&self) -> Vec<Contact<D>> {
        (D::entry().list_contacts)(self, None)
    }

    /// Whether two bodies touch, or one overlaps a sensor of the other, as of the last step.
    pub fn are_touching(&self, a: BodyId, b: BodyId) -> bool {
        let (Some(a), Some(b)) = (self.body(a), self.body(b)) else { return false };
        if self.characters.index_of(a.id).or(self.characters.index_of(b.id)).is_some() {
            // A character touches few things, and its floor may bear thousands.
            let (few, other) = if self.characters.index_of(a.id).is_some() { (a.id, b.id) } else { (b.id, a.id) };
            return self.contacts_of(few).iter().any(|contact| contact.b.body == other);
        }
        let mut pairs =
            self.contacts.adjacency.edges_near([a.key, b.key]).map(|pair| &self.contacts.pairs[pair as usize]);
        pairs.any(|pair| pair.reported && (pair.bodies == [a.key, b.key] || pair.bodies == [b.key, a.key]))
    }

    /// The triangle, edge, cell or tile at a contact's point, if it has one and either shape has such parts.
    ///
    /// It looks at the shape as it is now, so ask before changing that.
    pub fn part_touched(&self, contact: &Contact<D>) -> Option<MeshPart> {
        let is_mesh = |side: &ShapeRef| {
            self.shape(side.body, side.index).is_some_and(|shape| matches!(shape.geometry, Geometry::Mesh(_)))
        };
        let (point, mesh) = (contact.point()?, [contact.a, contact.b].into_iter().find(is_mesh)?);
        let filter = QueryFilter::new().among(Among::Shape(mesh.body, mesh.index));
        self.closest_to_point(point, self.settings.units_per_meter, filter).ok()??.part
    }

    /// The contact events that no earlier call has returned. They stay in [`events`](Self::events).
    pub fn drain_events(&mut self) -> &[ContactEvent<D>] {
        self.events.drain()
    }

    pub(super) fn list_contacts(&self, of: Option<BodyId>) -> Vec<Contact<D>> {
        let touching = |pair: u32| {
            let contact =
                self.contacts.pairs[pair as usize].reported.then(|| self.contacts.describe(pair, &self.stores));
            contact.filter(|contact| !self.characters.owns(contact))
        };
        let mut contacts: Vec<_> = match of {
            Some(id) => {
                let pairs = self.body(id).into_iter().flat_map(|body| self.contacts.adjacency.edges(body.key));
                pairs.filter_map(touching).filter_map(|contact| contact.seen_from(id)).collect()
            }
            None => (0..self.contacts.pairs.len() as u32).filter_map(touching).collect(),
        };
        let touches = self.characters.touches(of).map(|touch| touch.contact(true));
        let touches = touches.filter(|contact| self.body(contact.a.body).and(self.body(contact.b.body)).is_some());
        contacts.extend(touches.filter_map(|contact| of.map_or(Some(contact), |id| contact.seen_from(id))));
        contacts.sort_unstable_by_key(Contact::rank);
        contacts
    }
}
