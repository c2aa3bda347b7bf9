//! Pixels, and their way into a PNG file.

use crate::{Error, draft};
use std::io::Write;
use std::path::Path;
use tiny_skia::{Pixmap, PixmapPaint, Transform};

/// What a [`Camera`](crate::Camera) drew.
#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    pub(crate) pixmap: Pixmap,
}

impl Picture {
    pub(crate) fn blank(width: u32, height: u32) -> Self {
        Self { pixmap: Pixmap::new(width, height).expect("a camera's sides are above 0 and bounded") }
    }

    /// Its width and height in pixels.
    pub fn size(&self) -> (u32, u32) {
        (self.pixmap.width(), self.pixmap.height())
    }

    /// Red, green, blue and alpha of each pixel, in rows from the top.
    pub fn pixels(&self) -> &[[u8; 4]] {
        self.pixmap.data().as_chunks().0
    }

    /// This picture with another on its right.
    pub fn beside(&self, right: &Self) -> Self {
        let ((left_width, left_height), (right_width, right_height)) = (self.size(), right.size());
        let mut both = Self::blank(left_width + right_width, left_height.max(right_height));
        for (x, part) in [(0, self), (left_width as i32, right)] {
            both.pixmap.draw_pixmap(x, 0, part.pixmap.as_ref(), &PixmapPaint::default(), Transform::identity(), None);
        }
        both
    }

    /// Writes a PNG file. It appears whole or not at all.
    pub fn save_png(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        let bytes = self.pixmap.encode_png().map_err(|cause| Error::write(path, cause))?;
        let written = draft::open(path).and_then(|mut file| {
            file.write_all(&bytes)?;
            draft::publish(file, path)
        });
        written.map_err(|cause| Error::write(path, cause))
    }
}
