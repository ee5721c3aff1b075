//! Replaces files, each whole or not at all.

use std::fs;
use std::io::{self, Write as _};
use std::path::Path;

use tempfile::{NamedTempFile, TempPath};

use super::Edited;
use crate::problem::Problem;
use crate::source::texts::Medium;
use crate::words;

/// No file is replaced until every new one is on the disk.
pub fn save(files: &[Edited]) -> Result<(), Problem> {
    let failure = |file: &Edited, error: io::Error, replaced: usize| {
        let state = match replaced {
            0 => "No file was changed.".into(),
            _ => format!(
                "The command stopped after {}.",
                words::count(replaced, "file")
            ),
        };
        Problem::new(
            format!("cannot write {}: {error}", file.name),
            format!("Check that its folder is writable, and run the command again. {state}"),
        )
    };
    let mut staged = Vec::new();
    for file in files {
        if let Medium::File(path) = &file.medium {
            let copy = stage(file, path).map_err(|error| failure(file, error, 0))?;
            staged.push((file, path, copy));
        }
    }
    for (replaced, (file, path, copy)) in staged.into_iter().enumerate() {
        (copy.persist(path)).map_err(|failed| failure(file, failed.error, replaced))?;
    }
    Ok(())
}

fn stage(file: &Edited, path: &Path) -> io::Result<TempPath> {
    if fs::read(path)? != file.old.as_bytes() {
        return Err(io::Error::other("it has changed since it was read"));
    }
    let metadata = fs::metadata(path)?;
    let mut copy = NamedTempFile::new_in(path.parent().unwrap_or(Path::new(".")))?;
    copy.write_all(file.new.as_bytes())?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt as _, fchown};
        // Only root may give a file away, and in a container that is who runs this.
        fchown(copy.as_file(), Some(metadata.uid()), Some(metadata.gid())).ok();
    }
    copy.as_file().set_permissions(metadata.permissions())?;
    copy.as_file().sync_all()?;
    Ok(copy.into_temp_path())
}
