//! A temporary folder that only its owner can read, and that goes even if the run is interrupted.

use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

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
        let folder = builder.prefix("mwrs-").tempdir()?;
        let real = dunce::canonicalize(folder.path())?;
        #[cfg(unix)]
        remove_on_signal(real.clone())?;
        Ok(Self {
            _folder: folder,
            real,
        })
    }

    pub fn path(&self) -> &Path {
        &self.real
    }
}

/// A signal runs no destructor. The thread stays, so that a later signal still ends the run.
#[cfg(unix)]
fn remove_on_signal(folder: PathBuf) -> io::Result<()> {
    use signal_hook::consts::{SIGINT, SIGTERM};
    const TRIES: usize = 100;

    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM])?;
    let watch = move || {
        for signal in signals.forever() {
            // git may still be writing there.
            (0..TRIES).find(|_| std::fs::remove_dir_all(&folder).is_ok() || !folder.exists());
            signal_hook::low_level::emulate_default_handler(signal).ok();
        }
    };
    std::thread::Builder::new().spawn(watch).map(drop)
}
