//! A grey PNG as heights from 0 to 1.

use crate::file::files::{Files, MOST_MEBIBYTES};
use cairn_sim::HeightField;
use glam::Vec3;
use std::io::Cursor;
use std::path::Path;

/// As many as a height field can have.
const MOST_PIXELS: u64 = 2_000_000;

pub(super) fn read(path: &Path, files: Files) -> Result<HeightField, String> {
    let broken = |error| format!("is not a sound PNG picture: {error}");
    let mut decoder = png::Decoder::new(Cursor::new(files.read(path, MOST_MEBIBYTES)?));
    decoder.set_transformations(png::Transformations::EXPAND);
    let (width, height) = decoder.read_header_info().map_err(broken)?.size();
    if u64::from(width) * u64::from(height) > MOST_PIXELS {
        return Err(format!("is {width} by {height} pixels, more than the limit of {MOST_PIXELS}"));
    }
    let mut reader = decoder.read_info().map_err(broken)?;
    let mut bytes = vec![0; reader.output_buffer_size().unwrap_or_default()];
    let frame = reader.next_frame(&mut bytes).map_err(broken)?;

    let (size, samples) = (if frame.bit_depth == png::BitDepth::Sixteen { 2 } else { 1 }, frame.color_type.samples());
    let level = |pixel: &[u8]| {
        let grey = &pixel[..size];
        if samples >= 3 && pixel.chunks(size).take(3).any(|channel| channel != grey) {
            return Err("has colours, but a height map must be grey".to_string());
        }
        // A byte twice over is the same share of 65535 as it is of 255.
        Ok(f32::from(u16::from_be_bytes([grey[0], grey[size - 1]])) / 65535.0)
    };
    let heights = bytes[..frame.buffer_size()].chunks_exact(size * samples).map(level).collect::<Result<_, _>>()?;
    Ok(HeightField { heights, columns: frame.width as usize, scale: Vec3::ONE })
}
