//! Keeps the interpreter's panics and deep recursion from ending the program.

use std::sync::Once;
use std::{panic, thread};

use super::Error;
use super::compile::MOST_BYTES;

const THREAD: &str = "cel";
/// Enough for the deepest nesting allowed. Only the pages that are touched take memory.
const STACK_BYTES: usize = 16 << 20;
/// That limit does not count a chain such as `1+1+…`, which takes about 36 KiB of stack for each
/// byte of source in a debug build.
const STACK_BYTES_PER_BYTE: usize = 64 << 10;

/// Runs the work on a thread with stack enough for the source, where a panic is a silent error.
///
/// Dropping a syntax tree recurses too, so one that leaves the work comes back to be dropped.
pub fn run<T: Send>(
    source: &str,
    work: impl FnOnce() -> Result<T, Error> + Send,
) -> Result<T, Error> {
    static SILENCE: Once = Once::new();
    SILENCE.call_once(silence_own_panics);

    let parsed_bytes = source.len().min(MOST_BYTES);
    let builder = thread::Builder::new()
        .name(THREAD.into())
        .stack_size(STACK_BYTES + STACK_BYTES_PER_BYTE * parsed_bytes);
    thread::scope(|scope| {
        let started = builder.spawn_scoped(scope, work);
        let thread = started.map_err(|_| Error::InterpreterStopped)?;
        thread.join().map_err(|_| Error::InterpreterStopped)?
    })
}

/// The hook is the whole process's, so other threads' panics go on to the one that was there.
fn silence_own_panics() {
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if thread::current().name() != Some(THREAD) {
            report(panic);
        }
    }));
}

#[cfg(test)]
mod tests {
    use std::env;
    use std::process::Command;

    use super::*;

    #[test]
    fn a_panic_is_an_error_and_later_work_still_runs() {
        let stopped = run::<()>("", || panic!("inside the guard"));
        assert_eq!(stopped, Err(Error::InterpreterStopped));
        assert_eq!(run("", || Ok(1)), Ok(1));
        assert!(
            thread::spawn(|| panic!("outside the guard"))
                .join()
                .is_err()
        );
    }

    /// Runs the test above in a process of its own, to read its stderr.
    #[test]
    fn only_the_panics_of_other_threads_are_printed() {
        let output = Command::new(env::current_exe().unwrap())
            .args(["--nocapture", "a_panic_is_an_error_and_later_work"])
            .output()
            .unwrap();
        let printed = String::from_utf8_lossy(&output.stderr);
        assert!(printed.contains("outside the guard"), "{printed}");
        assert!(!printed.contains("inside the guard"), "{printed}");
    }
}
