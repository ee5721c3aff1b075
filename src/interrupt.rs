//! What Ctrl-C must remove, and what it must wait for. A signal runs no destructor.

use std::io;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

static STATE: Mutex<State> = Mutex::new(State {
    is_watched: false,
    temporary: Vec::new(),
});

struct State {
    is_watched: bool,
    temporary: Vec<PathBuf>,
}

/// While this lives, a signal waits.
pub struct Hold(MutexGuard<'static, State>);

impl Hold {
    pub fn new() -> io::Result<Self> {
        let mut state = lock();
        if !state.is_watched {
            #[cfg(unix)]
            watch()?;
            state.is_watched = true;
        }
        Ok(Self(state))
    }

    /// The file or folder should have been made during this hold.
    pub fn remove_on_signal(mut self, path: PathBuf) {
        self.0.temporary.push(path);
    }
}

fn lock() -> MutexGuard<'static, State> {
    STATE.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(unix)]
fn watch() -> io::Result<()> {
    use signal_hook::consts::{SIGINT, SIGTERM};
    use std::fs::{remove_dir_all, remove_file};
    const TRIES: usize = 100;

    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM])?;
    let watch = move || {
        for signal in signals.forever() {
            let state = lock();
            for path in &state.temporary {
                let remove = || remove_file(path).or_else(|_| remove_dir_all(path));
                // git may still be writing in a folder.
                (0..TRIES).find(|_| remove().is_ok() || !path.exists());
            }
            signal_hook::low_level::emulate_default_handler(signal).ok();
        }
    };
    std::thread::Builder::new().spawn(watch).map(drop)
}
