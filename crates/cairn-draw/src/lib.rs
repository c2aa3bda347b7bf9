//! Pictures of a [`World`](cairn_sim::World), as PNG and GIF, without a window or a graphics card.
//!
//! Show a [`Camera`] what it should hold in view, and it draws a [`Picture`]. Save that, or add it to a [`Gif`].
//!
//! ```
//! use cairn_draw::Camera;
//! use cairn_sim::{BodyDef, D2, Shape, World};
//!
//! let mut world = World::<D2>::new();
//! world.add_body(BodyDef::dynamic().shape(Shape::ball(0.5)))?;
//!
//! let mut camera = Camera::new(320, 180)?;
//! camera.include(&world);
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("ball.png");
//! camera.draw(&world).save_png(path)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod animation;
mod bounds;
mod camera;
mod colours;
mod draft;
mod error;
mod figure;
mod flat;
mod framing;
mod picture;
mod solid;
mod water;

pub use animation::Gif;
pub use camera::Camera;
pub use error::Error;
pub use picture::Picture;
// Only so that the editor cuts its waters in the same way.
#[doc(hidden)]
pub use water::water_stations;
