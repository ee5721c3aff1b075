//! Writes a file whole or not at all, and keeps its owner, group, mode and links.

use std::fs::{self, File, Metadata, OpenOptions};
use std::io::{self, BufWriter, Seek as _, SeekFrom, Write};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

use crate::interrupt::Hold;

/// These may lead to a regular file, but that one is open elsewhere and must not be replaced.
const DESCRIPTORS: [&str; 4] = ["/dev/fd", "/dev/stdout", "/dev/stderr", "/proc"];

/// New content that is ready to take the place of the old.
pub enum Staged {
    /// A copy beside the file, to be renamed over it.
    Copy(TempPath, PathBuf),
    /// A copy would lose the file's owner or its hard links, or cannot be made in its folder.
    InPlace(PathBuf, Vec<u8>),
    /// A device, a pipe or a file descriptor has taken it already.
    Sent,
}

/// Root may open any file, so the mode is asked first.
pub fn writable(path: &Path) -> io::Result<File> {
    if fs::metadata(path)?.permissions().readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    OpenOptions::new().write(true).open(path)
}

/// Changes no regular file. A new one will be for its owner alone.
pub fn stage(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> anyhow::Result<()>,
) -> anyhow::Result<Staged> {
    let old = match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        found => Some(found?),
    };
    let is_descriptor = DESCRIPTORS.iter().any(|place| path.starts_with(place));
    if is_descriptor || old.as_ref().is_some_and(|old| !old.is_file()) {
        buffered(&OpenOptions::new().append(true).open(path)?, fill)?;
        return Ok(Staged::Sent);
    }
    let path = past_links(path);
    let copy = match &old {
        None => Some(beside(&path)?),
        Some(old) => writable(&path).and_then(|_| twin(&path, old))?,
    };
    let Some(copy) = copy else {
        let mut bytes = Vec::new();
        fill(&mut bytes)?;
        return Ok(Staged::InPlace(path, bytes));
    };
    buffered(copy.as_file(), fill)?;
    if let Some(old) = old {
        copy.as_file().set_permissions(old.permissions())?;
    }
    copy.as_file().sync_all()?;
    Ok(Staged::Copy(copy.into_temp_path(), path))
}

impl Staged {
    /// The hold keeps Ctrl-C from stopping this halfway.
    pub fn commit(self, _: &Hold) -> io::Result<()> {
        match self {
            Self::Copy(copy, path) => Ok(copy.persist(path)?),
            Self::InPlace(path, bytes) => overwrite(writable(&path)?, &bytes),
            Self::Sent => Ok(()),
        }
    }
}

fn buffered(
    file: &File,
    fill: impl FnOnce(&mut dyn Write) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let mut out = BufWriter::new(file);
    fill(&mut out)?;
    Ok(out.flush()?)
}

/// Unlike `canonicalize`, this follows a link to a file that does not exist yet.
fn past_links(path: &Path) -> PathBuf {
    const MOST_LINKS: usize = 40;
    let next = |path: &PathBuf| Some(path.parent()?.join(path.read_link().ok()?));
    let chain = std::iter::successors(Some(Path::new(".").join(path)), next);
    chain.take(MOST_LINKS + 1).last().unwrap_or_default()
}

fn beside(path: &Path) -> io::Result<NamedTempFile> {
    let hold = Hold::new()?;
    let copy = NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    hold.remove_on_signal(copy.path().to_owned());
    Ok(copy)
}

/// An empty file that can stand in for the old one, if there can be such a file.
fn twin(path: &Path, old: &Metadata) -> io::Result<Option<NamedTempFile>> {
    match beside(path) {
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => Ok(None),
        copy => Ok(Some(copy?).filter(|copy| takes_identity(copy.as_file(), old))),
    }
}

#[cfg(unix)]
fn takes_identity(copy: &File, old: &Metadata) -> bool {
    use std::os::unix::fs::{MetadataExt as _, fchown};
    old.nlink() == 1 && fchown(copy, Some(old.uid()), Some(old.gid())).is_ok()
}

#[cfg(not(unix))]
fn takes_identity(_: &File, _: &Metadata) -> bool {
    true
}

/// The file grows first, so that a full disk shows before any old byte is lost.
fn overwrite(mut file: File, bytes: &[u8]) -> io::Result<()> {
    let length = file.seek(SeekFrom::End(0))?;
    let (head, tail) = bytes.split_at(length.min(bytes.len() as u64) as usize);
    if let Err(error) = file.write_all(tail) {
        return file.set_len(length).and(Err(error));
    }
    file.rewind()?;
    file.write_all(head)?;
    file.set_len(bytes.len() as u64)?;
    file.sync_all()
}
