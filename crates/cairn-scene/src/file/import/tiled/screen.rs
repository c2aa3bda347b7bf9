//! Looks over a map's XML before the library does, which sets no limits and trusts the sizes that a file gives.

use base64::Engine;
use quick_xml::events::{BytesStart, Event};
use std::io::{self, Read};

const MOST_LEVELS: usize = 64;
/// Of all layers together.
pub(super) const MOST_CELLS: u64 = 32 << 20;
const MOST_TILESET_TILES: u64 = 1 << 20;
const MOST_COORDINATE: u64 = 1 << 20;

/// What the files of one map have come to so far.
#[derive(Default)]
pub(super) struct Screen {
    cells: u64,
    tileset_tiles: u64,
}

/// The tiles that are being read.
#[derive(Default)]
struct Grid {
    is_infinite: bool,
    expected: u64,
    encoding: String,
    compression: String,
    text: Vec<u8>,
}

fn attribute(element: &BytesStart, name: &str) -> String {
    let found = element.try_get_attribute(name).ok().flatten();
    found.and_then(|attribute| Some(attribute.unescape_value().ok()?.into_owned())).unwrap_or_default()
}

fn size(element: &BytesStart, name: &str) -> u64 {
    attribute(element, name).parse::<i64>().map_or(0, i64::unsigned_abs).min(u32::MAX.into())
}

impl Screen {
    pub(super) fn check(&mut self, text: &str) -> Result<(), String> {
        let mut reader = quick_xml::Reader::from_str(text);
        reader.expand_empty_elements(true);
        let (mut level, mut grid) = (0, Grid::default());
        loop {
            let event = reader.read_event().map_err(|error| {
                let line = 1 + text.bytes().take(reader.buffer_position()).filter(|&byte| byte == b'\n').count();
                format!("is not sound XML at line {line}: {error}")
            })?;
            match event {
                Event::Start(_) if level == MOST_LEVELS => {
                    return Err(format!("nests deeper than the limit of {MOST_LEVELS} levels"));
                }
                Event::Start(element) => {
                    level += 1;
                    self.open(&element, &mut grid)?;
                }
                Event::Text(text) => grid.text.extend(&*text),
                Event::CData(text) => grid.text.extend(&*text),
                Event::End(element) => {
                    level = level.saturating_sub(1);
                    if element.name().0 == if grid.is_infinite { &b"chunk"[..] } else { b"data" } {
                        grid.check()?;
                    }
                }
                Event::Eof if level > 0 => return Err("is cut short".into()),
                Event::Eof => return Ok(()),
                _ => {}
            }
        }
    }

    fn open(&mut self, element: &BytesStart, grid: &mut Grid) -> Result<(), String> {
        grid.text.clear();
        match element.name().0 {
            b"map" => grid.is_infinite = attribute(element, "infinite") == "1",
            b"data" => {
                (grid.encoding, grid.compression) = (attribute(element, "encoding"), attribute(element, "compression"))
            }
            b"layer" if grid.is_infinite => {}
            b"layer" | b"chunk" => {
                grid.expected = size(element, "width") * size(element, "height");
                // The library keeps whole blocks of 16 by 16.
                self.cells = self.cells.saturating_add(grid.expected.max(256));
                if self.cells > MOST_CELLS || size(element, "x").max(size(element, "y")) > MOST_COORDINATE {
                    return Err(format!("has more than the limit of {MOST_CELLS} tiles, or has them too far out"));
                }
            }
            b"tileset" => self.tileset_tiles += size(element, "tilecount"),
            _ => {}
        }
        if matches!(element.name().0, b"map" | b"tileset")
            && ["tilewidth", "tileheight"].iter().any(|name| attribute(element, name) == "0")
        {
            return Err("has tiles of no size".into());
        }
        if self.tileset_tiles > MOST_TILESET_TILES {
            return Err(format!("has more than the limit of {MOST_TILESET_TILES} tiles in its tilesets"));
        }
        Ok(())
    }
}

impl Grid {
    fn check(&self) -> Result<(), String> {
        let damaged = |error: &dyn std::fmt::Display| format!("has a damaged layer: {error}");
        let decoded =
            || base64::prelude::BASE64_STANDARD.decode(self.text.trim_ascii()).map_err(|error| damaged(&error));
        let count = |bytes: &mut dyn Read| {
            let length = io::copy(&mut bytes.take(4 * (self.expected + 1)), &mut io::sink());
            length.map(|length| length / 4).map_err(|error| damaged(&error))
        };
        let found = match (self.encoding.as_str(), self.compression.as_str()) {
            ("csv", "") => self.text.split(|&byte| byte == b',').count() as u64,
            ("base64", "") => count(&mut &decoded()?[..])?,
            ("base64", "zlib") => count(&mut flate2::bufread::ZlibDecoder::new(&decoded()?[..]))?,
            ("base64", "gzip") => count(&mut flate2::bufread::GzDecoder::new(&decoded()?[..]))?,
            _ => {
                return Err(
                    "has a tile layer format that Cairn does not read: choose CSV, or Base64 with zlib or gzip".into(),
                );
            }
        };
        if found == self.expected {
            Ok(())
        } else {
            Err(damaged(&format_args!("it should have {} tiles", self.expected)))
        }
    }
}
