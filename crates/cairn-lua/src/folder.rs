//! Finds and reads scripts, and nothing outside the scene's folder.

use crate::ScriptError;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

const MOST_BYTES: u64 = 4 << 20;
const OUTSIDE: &str = "is outside the scene's folder";

/// The one spelling of a `LuaScript`'s module.
pub fn script_path(module: &str) -> Result<String, ScriptError> {
    normalize(module.strip_prefix("script://").unwrap_or(module)).ok_or_else(|| ScriptError::in_file(module, OUTSIDE))
}

/// `None` if it is absolute or climbs out.
fn normalize(path: &str) -> Option<String> {
    if path.starts_with(['/', '\\']) || path.contains(':') {
        return None;
    }
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop()?,
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

/// The files that `require(name)` may mean in the file `caller`, in the order in which they are tried.
pub fn candidates(name: &str, caller: &str) -> Result<Vec<String>, String> {
    let name = name.strip_prefix("script://").unwrap_or(name);
    let outside = || format!("the module {name:?} {OUTSIDE}");
    if name.starts_with(['/', '\\']) {
        return Err(outside());
    }
    let beside = caller.rsplit_once('/').map_or(".", |(folder, _)| folder);
    let is_relative = name.starts_with("./") || name.starts_with("../");
    let folders = if is_relative { &[beside][..] } else { &["scripts", ".", beside] };
    let stem = if name.contains(['/', '\\']) { name.into() } else { name.replace('.', "/") };
    let files = match Path::new(name).extension().and_then(|extension| extension.to_str()) {
        Some("lua" | "luau") => vec![name.into()],
        _ => [".lua", ".luau", "/init.lua", "/init.luau"].map(|ending| format!("{stem}{ending}")).into(),
    };
    let mut paths = Vec::new();
    for path in folders.iter().flat_map(|folder| files.iter().map(move |file| format!("{folder}/{file}"))) {
        paths.push(normalize(&path).ok_or_else(outside)?);
    }
    Ok(paths)
}

/// A script's text, without a byte-order mark.
pub fn read(folder: Option<&Path>, path: &str) -> Result<String, ScriptError> {
    let bytes = read_file(&locate(folder, path)?).map_err(|error| ScriptError::in_file(path, error))?;
    if bytes.starts_with(b"\xFF\xFE") || bytes.starts_with(b"\xFE\xFF") {
        return Err(ScriptError::in_file(path, "is UTF-16: save it as UTF-8"));
    }
    let line_at = |offset: usize| Some(1 + bytes[..offset].iter().filter(|&&byte| byte == b'\n').count() as u32);
    let text = std::str::from_utf8(&bytes).map_err(|error| ScriptError {
        line: line_at(error.valid_up_to()),
        ..ScriptError::in_file(path, "is not UTF-8")
    })?;
    if let Some(offset) = text.find('\0') {
        return Err(ScriptError { line: line_at(offset), ..ScriptError::in_file(path, "has a zero byte") });
    }
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"))
}

/// The real path of a file, once all links have been followed, if that is inside the folder.
pub fn locate(folder: Option<&Path>, path: &str) -> Result<PathBuf, ScriptError> {
    let refuse = |reason: &str| ScriptError::in_file(path, reason);
    let resolve = |path: PathBuf| {
        path.canonicalize().map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => refuse("the file does not exist"),
            _ => refuse(&error.to_string()),
        })
    };
    let folder =
        resolve(Path::new(".").join(folder.ok_or_else(|| refuse("cannot be found: the scene has no folder"))?))?;
    match resolve(folder.join(normalize(path).ok_or_else(|| refuse(OUTSIDE))?))? {
        file if !file.starts_with(&folder) => Err(refuse(OUTSIDE)),
        // Opening a pipe would block.
        file if !file.is_file() => Err(refuse("is not a file")),
        file => Ok(file),
    }
}

fn read_file(file: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(file)?.take(MOST_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MOST_BYTES { Err(io::Error::other("is larger than 4 MiB")) } else { Ok(bytes) }
}
