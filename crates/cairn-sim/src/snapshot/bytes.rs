//! A snapshot as bytes: a mark, the version, a [`Header`] and the state, in `postcard`.

use super::geometry::KnownGeometry;
use super::sharing::scope;
use crate::Error;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

const MARK: &[u8] = b"cairn snapshot\0";
/// Any other version may lay its state out differently, or step it to other bits.
const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The length and checksum are of all that follows.
#[derive(Serialize, Deserialize)]
struct Header<'a> {
    kind: &'a str,
    length: u64,
    checksum: [u8; 8],
}

impl KnownGeometry {
    /// Turns any state into bytes as [`Snapshot::to_bytes_without`](crate::Snapshot::to_bytes_without) does. It may
    /// hold snapshots and shapes, whose hulls and meshes are written once in all. `kind` names it, such as "saved game".
    ///
    /// # Errors
    /// If the state's own `Serialize` fails, or needs a format that describes itself.
    pub fn pack(&self, kind: &str, state: &impl Serialize) -> Result<Vec<u8>, Error> {
        let unfit = |error| Error::invalid("state", format!("cannot be written: {error}"));
        let mut bytes = scope(self, || postcard::to_allocvec(state)).0.map_err(unfit)?;
        let header = Header { kind, length: bytes.len() as u64, checksum: xxh3_64(&bytes).to_le_bytes() };
        bytes.splice(..0, postcard::to_extend(&(VERSION, header), MARK.to_vec()).map_err(unfit)?);
        Ok(bytes)
    }

    /// Reads what [`pack`](Self::pack) wrote.
    ///
    /// # Errors
    /// If the bytes are cut short or damaged, are of another version or kind, or leave out geometry that is not here.
    pub fn unpack<'a, T: Deserialize<'a>>(&self, kind: &str, bytes: &'a [u8]) -> Result<T, Error> {
        let contents = open(bytes, kind)?;
        let (state, reason) = scope(self, || postcard::from_bytes(contents));
        state.map_err(|error| refusal(reason.unwrap_or_else(|| format!("do not hold a sound {kind}: {error}"))))
    }
}

fn refusal(reason: impl Into<String>) -> Error {
    Error::invalid("bytes", reason)
}

/// What follows the header, if it is whole and of this version and kind.
fn open<'a>(bytes: &'a [u8], kind: &str) -> Result<&'a [u8], Error> {
    let broken = |_| refusal("are cut short or damaged in their header");
    let rest = bytes.strip_prefix(MARK).ok_or_else(|| refusal("do not begin as a Cairn snapshot does"))?;
    let (version, rest): (&str, _) = postcard::take_from_bytes(rest).map_err(broken)?;
    if version != VERSION {
        return Err(refusal(format!("are from Cairn {}, but this is {VERSION}", printable(version))));
    }
    let (header, rest): (Header, _) = postcard::take_from_bytes(rest).map_err(broken)?;
    match rest.len() as u64 {
        length if length < header.length => Err(refusal(format!("are cut short by {}", header.length - length))),
        length if length > header.length => Err(refusal(format!("go on for {} past the end", length - header.length))),
        _ if xxh3_64(rest).to_le_bytes() != header.checksum => Err(refusal("are damaged: their checksum is wrong")),
        _ if header.kind != kind => Err(refusal(format!("hold a {}, not a {kind}", printable(header.kind)))),
        _ => Ok(rest),
    }
}

fn printable(text: &str) -> String {
    text.escape_default().take(32).collect()
}
