//! Replaces files, each whole or not at all.

use std::fmt::Display;
use std::fs;
use std::path::Path;

use super::Edited;
use crate::disk::{self, Staged};
use crate::interrupt::Hold;
use crate::problem::Problem;
use crate::source::texts::Medium;
use crate::words;

/// No file is replaced until every new one is ready.
pub fn save(files: &[Edited]) -> Result<(), Problem> {
    let failure = |file: &Edited, error: &dyn Display, replaced: usize| {
        let state = match replaced {
            0 => "No file was changed.".into(),
            _ => format!(
                "The command stopped after {}.",
                words::count(replaced, "file")
            ),
        };
        Problem::new(
            format!("cannot write {}: {error}", file.name),
            format!(
                "Check that the disk has room and that nothing else edits the file, and run the command again. {state}"
            ),
        )
    };
    let mut staged = Vec::new();
    for file in files {
        if let Medium::File(path) = &file.medium {
            let new = stage(file, path).map_err(|error| failure(file, &error, 0))?;
            staged.push((file, new));
        }
    }
    let Some((first, _)) = staged.first() else {
        return Ok(());
    };
    let hold = Hold::new().map_err(|error| failure(first, &error, 0))?;
    for (replaced, (file, new)) in staged.into_iter().enumerate() {
        (new.commit(&hold)).map_err(|error| failure(file, &error, replaced))?;
    }
    Ok(())
}

fn stage(file: &Edited, path: &Path) -> anyhow::Result<Staged> {
    let is_same = fs::read(path)? == file.old.as_bytes();
    anyhow::ensure!(is_same, "it has changed since it was read");
    disk::stage(path, |out| Ok(out.write_all(file.new.as_bytes())?))
}
