//! Puts a move in a game's terms.

use super::{Footing, Walker};
use crate::character::surroundings::Meeting;
use crate::dim::reported;
use crate::{Bump, Dim, Ground, Slide};
use glam::DVec3;

impl<D: Dim> Walker<'_, D> {
    pub fn describe_ground(&self, &Footing { meeting, normal, .. }: &Footing) -> Ground<D> {
        Ground::on(self.near.world(), self.near.collider(meeting.collider), meeting.point, normal)
    }

    pub fn describe_bump(&self, meeting: &Meeting) -> Bump<D> {
        let collider = self.near.collider(meeting.collider);
        let (point, normal) = (D::lower_point(meeting.point), reported::<D>(meeting.normal));
        Bump { shape: collider.name, part: collider.shape.part(meeting.facet), point, normal }
    }

    /// `position` is where the move leaves the shape's origin.
    pub fn report(&self, position: DVec3, footing: Option<Footing>) -> Slide<D> {
        Slide {
            position: D::lower_point(position),
            displacement: reported::<D>(self.center - self.near.probe.frame.origin),
            grounded: footing.is_some(),
            ground: footing.map(|footing| self.describe_ground(&footing)),
            bumps: self.describe_bumps(),
        }
    }

    /// Each face once, where it was last touched.
    fn describe_bumps(&self) -> Vec<Bump<D>> {
        let mut faces: Vec<Meeting> = Vec::new();
        for &bump in self.bumps.iter() {
            match faces.iter_mut().find(|face| face.collider == bump.collider && face.normal.dot(bump.normal) > 0.9999)
            {
                Some(face) => *face = bump,
                None => faces.push(bump),
            }
        }
        faces.iter().map(|face| self.describe_bump(face)).collect()
    }
}
