//! Files that appear whole or not at all.

use std::fs::File;
use std::io;
use std::path::Path;
use tempfile::{Builder, NamedTempFile};

/// Opens a draft beside `path`. It is deleted if it is dropped before [`publish`] succeeds.
pub(crate) fn open(path: &Path) -> io::Result<NamedTempFile> {
    // `create_new` gives the permissions of an ordinary file, where a temporary one would be private.
    Builder::new().make_in(path.parent().unwrap_or(path), |draft| File::create_new(draft))
}

pub(crate) fn publish(draft: NamedTempFile, path: &Path) -> io::Result<()> {
    draft.as_file().sync_all()?;
    draft.persist(path)?;
    Ok(())
}
