//! The disk: finding, reading and replacing files, and keeping what was made from them.

use super::Format;
use crate::Scene;
use std::any::Any;
use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

pub(super) const MOST_MEBIBYTES: u64 = 256;

/// What a scene keeps of the files that it came from.
#[derive(Clone, Default)]
pub(crate) struct Origin {
    /// The text that it was loaded from, whose spelling a save keeps.
    pub(super) document: Option<(Arc<String>, Format)>,
    pub(super) is_confined: bool,
    /// Whether a file counts as it was when last read, whatever has happened to it since.
    pub(super) is_frozen: bool,
    /// By a file, and by what was made from it.
    made: Arc<Mutex<HashMap<(PathBuf, String), Made>>>,
}

/// With the file's length and time.
type Made = ((u64, Option<SystemTime>), Arc<dyn Any + Send + Sync>);

/// The files that a scene names. Each `Err` is the rest of a sentence about the file.
#[derive(Clone, Copy)]
pub(super) struct Files<'a> {
    folder: Option<&'a Path>,
    origin: &'a Origin,
}

impl Scene {
    /// Makes every call refuse models, maps and scenes outside the scene's [folder](Scene::folder), or lets them in
    /// again. It returns the former setting. Scripts run with it on.
    pub fn confine_files(&mut self, confined: bool) -> bool {
        std::mem::replace(&mut self.origin.is_confined, confined)
    }

    pub(in crate::file) fn files(&self) -> Files<'_> {
        Files { folder: self.folder(), origin: &self.origin }
    }
}

impl Files<'_> {
    /// A path that starts in `inner`, as one that starts in the scene's folder. So does `inner`.
    pub(super) fn join(self, inner: &str, path: &str) -> String {
        if inner.is_empty() || path.is_empty() || Path::new(path).has_root() {
            return path.into();
        }
        let (outer, last) = inner.rsplit_once('/').unwrap_or(("", inner));
        match path.strip_prefix("../") {
            Some(rest) if !matches!(last, "." | "..") && !self.locate(inner).is_symlink() => self.join(outer, rest),
            _ => format!("{inner}/{path}"),
        }
    }

    pub(super) fn locate(self, path: &str) -> PathBuf {
        self.folder.unwrap_or(Path::new("")).join(path.replace('\\', "/"))
    }

    /// What `make` makes of a file. It is asked again only once the file has changed.
    pub(super) fn make<T: Any + Send + Sync>(
        self,
        path: &Path,
        variant: &str,
        make: impl FnOnce() -> Result<T, String>,
    ) -> Result<Arc<T>, String> {
        let made = || self.origin.made.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (path.to_owned(), variant.to_owned());
        let known = made().get(&key).cloned().and_then(|(stamp, made)| Some((stamp, made.downcast::<T>().ok()?)));
        if let Some((_, known)) = known.as_ref().filter(|_| self.origin.is_frozen) {
            return Ok(known.clone());
        }
        let metadata = self.admit(path)?;
        let stamp = (metadata.len(), metadata.modified().ok());
        if let Some((_, known)) = known.filter(|(then, _)| *then == stamp) {
            return Ok(known);
        }
        let fresh = Arc::new(make()?);
        made().insert(key, (stamp, fresh.clone()));
        Ok(fresh)
    }

    pub(super) fn read(self, path: &Path, most_mebibytes: u64) -> Result<Vec<u8>, String> {
        self.admit(path).and_then(|_| read(path, most_mebibytes))
    }

    fn admit(self, path: &Path) -> Result<fs::Metadata, String> {
        if self.origin.is_confined {
            // A missing file is judged by its nearest folder, so that the answer tells nothing of what is outside.
            let real = path.ancestors().find_map(|path| path.canonicalize().ok());
            let folder = self.folder.and_then(|folder| or_here(folder).canonicalize().ok());
            let real = real.or_else(|| Path::new(".").canonicalize().ok());
            if !real.zip(folder).is_some_and(|(real, folder)| real.starts_with(folder)) {
                return Err("is outside the scene's folder".into());
            }
        }
        match fs::metadata(path) {
            Ok(metadata) if metadata.is_file() => Ok(metadata),
            // A pipe or a device might never end.
            Ok(_) => Err("is not a plain file".into()),
            Err(error) => Err(format!("cannot be read at {}: {error}", path.display())),
        }
    }
}

pub(super) fn read(path: &Path, most_mebibytes: u64) -> Result<Vec<u8>, String> {
    let unreadable = |error| format!("cannot be read: {error}");
    let file = File::open(path).map_err(unreadable)?;
    let length = file.metadata().map_err(unreadable)?.len();
    check_size(length, most_mebibytes)?;
    // A pipe has no length to ask for, so the read is bounded too.
    let mut bytes = Vec::with_capacity(length as usize);
    file.take((most_mebibytes << 20) + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    check_size(bytes.len() as u64, most_mebibytes).map(|()| bytes)
}

pub(super) fn check_size(bytes: u64, most_mebibytes: u64) -> Result<(), String> {
    if bytes > most_mebibytes << 20 { Err(format!("is larger than the limit of {most_mebibytes} MiB")) } else { Ok(()) }
}

pub(super) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

pub(super) fn folder_of(path: &Path) -> &Path {
    or_here(path.parent().unwrap_or(path))
}

pub(super) fn or_here(folder: &Path) -> &Path {
    if folder.as_os_str().is_empty() { Path::new(".") } else { folder }
}

/// Writes a file beside the old one, and then gives it that one's name.
pub(super) fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    const MOST_LINKS: usize = 40;
    let follow = |path: &PathBuf| Some(folder_of(path).join(path.read_link().ok()?));
    let path = std::iter::successors(Some(path.to_owned()), follow).take(MOST_LINKS).last().unwrap_or_default();
    let permissions = match fs::metadata(&path) {
        Ok(old) if !old.is_file() => return Err(io::Error::other("it is not a plain file")),
        Ok(old) if old.permissions().readonly() => return Err(io::Error::other("it is read-only")),
        Ok(old) => Some(old.permissions()),
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    // Made so, it has the permissions of any new file, and not those of a temporary one.
    let mut draft = tempfile::Builder::new().make_in(folder_of(&path), |path| File::create_new(path))?;
    permissions.map(|permissions| draft.as_file().set_permissions(permissions)).transpose()?;
    draft.write_all(contents)?;
    draft.as_file().sync_all()?;
    draft.persist(&path).map(drop).map_err(|error| error.error)
}
