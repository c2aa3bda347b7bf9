//! Pictures into a looping GIF.

use crate::{Error, Picture, draft};
use color_quant::NeuQuant;
use gif::{DisposalMethod, Encoder, Frame, Repeat};
use std::fmt;
use std::io::BufWriter;
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

/// The palette's last entry, which lets the frame before show through. Still parts then take almost no room.
const UNCHANGED: u8 = 255;
/// Colours are told apart by this many bits of each channel.
const BITS: usize = 6;

/// A GIF that is being written. The file appears only when [`Gif::finish`] succeeds.
pub struct Gif {
    path: PathBuf,
    encoder: Encoder<BufWriter<NamedTempFile>>,
    size: (u16, u16),
    /// The palette's nearest entry to each colour, by [`bucket`].
    nearest: Vec<u8>,
    shown: Vec<u8>,
    frame_seconds: f64,
    frames: u32,
}

impl Gif {
    /// Starts a GIF whose frames each last `frame_seconds`, or a fiftieth of a second if that is more.
    ///
    /// Its size and its one palette come from `samples`, which should show the colours that frames will have.
    pub fn create(path: impl AsRef<Path>, samples: &[Picture], frame_seconds: f32) -> Result<Self, Error> {
        let path = path.as_ref();
        let size = samples.first().map(Picture::size).and_then(|(w, h)| w.try_into().ok().zip(h.try_into().ok()));
        let size = size.ok_or_else(|| Error::Invalid("a GIF needs a sample of at most 65535 pixels a side".into()))?;
        if !(frame_seconds > 0.0 && frame_seconds <= 600.0) {
            return Err(Error::Invalid(format!("a frame must last above 0 and up to 600 s, not {frame_seconds}")));
        }
        let quantizer = train_palette(samples);
        let file = draft::open(path).map_err(|cause| Error::write(path, cause))?;
        let encoder = Encoder::new(BufWriter::new(file), size.0, size.1, &quantizer.color_map_rgb())
            .and_then(|mut encoder| encoder.set_repeat(Repeat::Infinite).map(|()| encoder))
            .map_err(|cause| Error::write(path, cause))?;
        Ok(Self {
            path: path.into(),
            encoder,
            size,
            nearest: (0..1 << (3 * BITS)).map(|bucket| quantizer.index_of(&colour_of(bucket)) as u8).collect(),
            shown: vec![UNCHANGED; samples[0].pixels().len()],
            frame_seconds: f64::from(frame_seconds).max(0.02),
            frames: 0,
        })
    }

    /// Adds a frame, which must be of the samples' size.
    pub fn add(&mut self, picture: &Picture) -> Result<(), Error> {
        let (width, height) = self.size;
        if picture.size() != (width.into(), height.into()) {
            return Err(Error::Invalid(format!("a frame must be {:?} pixels, not {:?}", self.size, picture.size())));
        }
        let changes = picture.pixels().iter().zip(&mut self.shown).map(|(pixel, shown)| {
            let entry = self.nearest[bucket(pixel)];
            if std::mem::replace(shown, entry) == entry { UNCHANGED } else { entry }
        });
        let mut frame = Frame::from_indexed_pixels(width, height, changes.collect::<Vec<_>>(), Some(UNCHANGED));
        // Delays are whole hundredths of a second. Rounding the running time keeps their sum true.
        let hundredths = |frames: u32| (f64::from(frames) * self.frame_seconds * 100.0).round();
        frame.delay = (hundredths(self.frames + 1) - hundredths(self.frames)) as u16;
        frame.dispose = DisposalMethod::Keep;
        self.frames += 1;
        self.encoder.write_frame(&frame).map_err(|cause| Error::write(&self.path, cause))
    }

    /// Ends the GIF and puts the file in place.
    pub fn finish(self) -> Result<(), Error> {
        let buffered = self.encoder.into_inner().map_err(|cause| Error::write(&self.path, cause))?;
        let file = buffered.into_inner().map_err(|failure| failure.into_error());
        file.and_then(|file| draft::publish(file, &self.path)).map_err(|cause| Error::write(&self.path, cause))
    }
}

impl fmt::Debug for Gif {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Gif").field("path", &self.path).field("frames", &self.frames).finish_non_exhaustive()
    }
}

/// Weighs each colour by the square root of its area, or the sky would take the entries that small bodies need.
fn train_palette(samples: &[Picture]) -> NeuQuant {
    const LEAST_TRAINING_PIXELS: usize = 60_000;
    let mut areas = vec![0_usize; 1 << (3 * BITS)];
    samples.iter().flat_map(Picture::pixels).for_each(|pixel| areas[bucket(pixel)] += 1);
    let weighted =
        areas.iter().enumerate().flat_map(|(bucket, area)| std::iter::repeat_n(colour_of(bucket), area.isqrt()));
    let weighted: Vec<_> = weighted.collect();
    NeuQuant::new(1, UNCHANGED.into(), weighted.repeat(LEAST_TRAINING_PIXELS.div_ceil(weighted.len())).as_flattened())
}

fn bucket(pixel: &[u8; 4]) -> usize {
    pixel[..3].iter().fold(0, |bucket, &channel| bucket << BITS | usize::from(channel) >> (8 - BITS))
}

/// The colour in the middle of a bucket.
fn colour_of(bucket: usize) -> [u8; 4] {
    let channel = |place: usize| ((bucket >> (place * BITS)) << (8 - BITS)) as u8 | 1 << (7 - BITS);
    [channel(2), channel(1), channel(0), u8::MAX]
}
