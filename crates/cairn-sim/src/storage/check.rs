//! The rules that a store's indices keep.

use super::shapes::is_waypoint;
use super::{Key, Kind, NONE, Store, Traits};
use crate::error::ensure;
use crate::lanes::as_floats;
use crate::{BodyType, Dim, Shape};

impl<D: Dim> Store<D> {
    pub fn check(&self, is_static: bool) -> Result<(), String> {
        let (bodies, colliders, mut placed) = (self.bodies.occupancy()?, self.colliders.occupancy()?, 0);
        let mut waypoints = 0;
        ensure!(self.tracks.len() == colliders.len(), "a collider has no track");
        for ((index, body), used) in (0..).zip(self.bodies.iter()).zip(bodies) {
            let (id, ground) = (body.id, body.body_type() != BodyType::Dynamic);
            let at_home = body.key == Key::new(is_static, index) && is_static == (body.body_type() == BodyType::Static);
            ensure!(at_home && body.is_alive() == used, "{id:?} is misplaced");
            if !used {
                continue;
            }
            ensure!(body.substeps() <= 128 && ground != (body.mass() > 0.0), "{id:?} has a wrong mass or effort");
            let (mut last, mut next) = (NONE, body.first_collider);
            for shape in 0..body.shape_count {
                ensure!(colliders.get(next as usize) == Some(&true), "{id:?} lacks shape {shape}");
                let collider = &self.colliders[next as usize];
                let named =
                    (collider.key, collider.name.body, collider.name.index) == (Key::new(is_static, next), id, shape);
                let kinds = [&collider.geometry, &collider.shape.geometry].map(Kind::of);
                let typed = kinds == [collider.kind; 2] && collider.traits.contains(Traits::GROUND) == ground;
                let form = [collider.solid.form];
                let sized = as_floats(&form).iter().all(|&value| value >= 0.0 && value.is_finite())
                    && Shape::new(collider.geometry.clone()).check().is_ok();
                ensure!(named && typed && sized && collider.shape.check().is_ok(), "shape {shape} of {id:?} is wrong");
                if is_waypoint(shape) {
                    ensure!(self.waypoints.get(&(index as usize, shape)) == Some(&next), "{id:?} lacks a waypoint");
                    waypoints += 1;
                }
                (last, next, placed) = (next, collider.next, placed + usize::from(body.is_enabled()));
            }
            ensure!((last, next) == (body.last_collider, NONE), "{id:?} miscounts its shapes");
        }
        let count =
            |flag| self.colliders.iter().zip(&colliders).filter(|(c, used)| **used && c.traits.contains(flag)).count();
        let counts = [Traits::SENSOR, Traits::CONTINUOUS].map(count);
        ensure!(counts == [self.sensors, self.continuous], "the sensors or continuous shapes are miscounted");
        ensure!(waypoints == self.waypoints.len(), "a waypoint has leaked");
        ensure!(self.tree.has_size(D::AXES, placed), "the tree does not hold the {placed} enabled colliders");
        Ok(())
    }
}
