//! A temporary folder that only its owner can read, and that goes even if the run is interrupted.

use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::interrupt::Hold;

pub struct Scratch {
    _folder: TempDir,
    real: PathBuf,
}

impl Scratch {
    pub fn new() -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        // A checkout holds whatever Secrets the repository does.
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let hold = Hold::new()?;
        let folder = builder.prefix("mwrs-").tempdir()?;
        let real = dunce::canonicalize(folder.path())?;
        hold.remove_on_signal(real.clone());
        Ok(Self {
            _folder: folder,
            real,
        })
    }

    pub fn path(&self) -> &Path {
        &self.real
    }
}
