//! A camera that aims itself, unless it is given a viewpoint.

use crate::bounds::Bounds;
use crate::figure::{figures, pins};
use crate::framing::points_of_interest;
use crate::solid::{Lens, View};
use crate::{Error, Picture, flat, solid, water};
use cairn_sim::{Dim, Viewpoint, World};
use glam::{DVec2, DVec3};
use std::marker::PhantomData;

const LONGEST_SIDE: u16 = 4096;

/// Draws worlds from one place, which is as close as it can be while all the action that it was shown is in view.
///
/// It looks at 2D along -Z, and at 3D from above, in front (+Z) and to the right (+X). Y is up.
#[derive(Clone, Debug)]
pub struct Camera<D> {
    width: u16,
    height: u16,
    subject: Bounds,
    lens: Lens,
    viewpoint: Option<Viewpoint>,
    dimension: PhantomData<D>,
}

impl<D: Dim> Camera<D> {
    /// A camera for pictures of this size, with sides of 1 to 4096 pixels.
    pub fn new(width: u16, height: u16) -> Result<Self, Error> {
        if ![width, height].iter().all(|side| (1..=LONGEST_SIDE).contains(side)) {
            let reason = format!("a picture's sides must be 1 to {LONGEST_SIDE} pixels, but are {width} and {height}");
            return Err(Error::Invalid(reason));
        }
        let lens = Lens::new(f64::from(width) / f64::from(height));
        Ok(Self { width, height, subject: Bounds::EMPTY, lens, viewpoint: None, dimension: PhantomData })
    }

    /// Widens the view to hold the world's moving bodies as they are now, and the scenery close to them.
    /// For an animation, call it for every frame before drawing any.
    pub fn include(&mut self, world: &World<D>) {
        self.include_points(points_of_interest(&figures(world)));
    }

    /// Draws from this place and through this projection from now on, or aims itself again with `None`.
    ///
    /// The picture keeps its size, whatever the viewport. A 2D world is drawn as if the camera faced it squarely.
    /// Shadows still fall only near what was included.
    pub fn look_through(&mut self, viewpoint: Option<Viewpoint>) {
        self.viewpoint = viewpoint;
    }

    /// Draws the world: filled shapes and joint pins in 2D, lit solids with shadows in 3D.
    pub fn draw(&self, world: &World<D>) -> Picture {
        if self.subject.is_empty() {
            let mut at_origin = self.clone();
            at_origin.include_points(Bounds::around(DVec3::ZERO, DVec3::splat(5.0)).corners().into());
            return at_origin.draw(world);
        }
        let mut picture = Picture::blank(self.width.into(), self.height.into());
        let size = DVec2::new(self.width.into(), self.height.into());
        match D::DIMENSIONS {
            2 => {
                let upward = if D::lift_vector(world.settings().up).y < 0.0 { -1.0 } else { 1.0 };
                let (window, subject) = match &self.viewpoint {
                    Some(viewpoint) => {
                        let window = flat::Window::through(viewpoint, size);
                        (window, window.bounds(size))
                    }
                    None => (flat::Window::around(&self.subject, upward, size), self.subject),
                };
                let waters = water::outlines(world, &subject, upward);
                flat::paint(&mut picture.pixmap, window, &figures(world), &pins(world), &waters);
            }
            _ => {
                let tiles = water::tiles(world, &self.subject);
                let view =
                    |size| self.viewpoint.as_ref().map_or_else(|| self.lens.view(size), |at| View::through(at, size));
                solid::paint(&mut picture.pixmap, &self.subject, view, &figures(world), &tiles);
            }
        }
        picture
    }

    fn include_points(&mut self, points: Vec<DVec3>) {
        for point in points {
            self.subject = self.subject.with(point);
            self.lens.include(point);
        }
    }
}
