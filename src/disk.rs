//! Writes a file whole or not at all, and keeps its owner, group, mode and attributes.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::{error, fmt};

use tempfile::{NamedTempFile, TempPath};

use crate::interrupt::Hold;

/// These may lead to a regular file, but that one is open elsewhere and must not be replaced.
const DESCRIPTORS: [&str; 4] = ["/dev/fd", "/dev/stdout", "/dev/stderr", "/proc"];

/// Elsewhere an ACL is no extended attribute, and only the file itself keeps it.
const COPIES_KEEP_ACLS: bool = cfg!(target_os = "linux");

/// New content that is ready to take the place of the old.
pub enum Staged {
    /// A copy beside the file, to be renamed over it.
    Copy(TempPath, PathBuf),
    /// A copy beside the file, to be written into it. It stays if that fails.
    Draft(TempPath, File),
    /// A device, a pipe or a file descriptor has taken it already.
    Sent,
}

/// Why no copy can take a file's place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    ReadOnly,
    Folder,
    #[cfg(unix)]
    HardLinks,
    #[cfg(unix)]
    Owner,
    Attributes,
}

impl Obstacle {
    pub fn sentence(self) -> &'static str {
        match self {
            Self::ReadOnly => "The file is read-only.",
            Self::Folder => "No file can be made in its folder, so it cannot be replaced safely.",
            #[cfg(unix)]
            Self::HardLinks => "The file has hard links, which replacing it would break.",
            #[cfg(unix)]
            Self::Owner => "Replacing the file as this user would change its owner or group.",
            Self::Attributes => "Replacing the file would change its mode, ACL or attributes.",
        }
    }
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.sentence())
    }
}

impl error::Error for Obstacle {}

/// Tries it with an empty copy. Any other fault shows when the file is staged.
pub fn obstacle(path: &Path) -> Option<Obstacle> {
    stage(path, |_| Ok(())).err()?.downcast().ok()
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
    let old = old.map(|old| writable(&path, &old)).transpose()?;
    let copy = match beside(&path) {
        Err(error) if old.is_some() && error.kind() == io::ErrorKind::PermissionDenied => {
            return Err(Obstacle::Folder.into());
        }
        copy => copy?,
    };
    buffered(copy.as_file(), fill)?;
    // After the content, because a write clears set-user-ID and capabilities.
    if let Some(old) = &old {
        take_identity(copy.as_file(), old)?;
    }
    copy.as_file().sync_all()?;
    Ok(match old {
        Some(old) if !COPIES_KEEP_ACLS => Staged::Draft(copy.into_temp_path(), old),
        _ => Staged::Copy(copy.into_temp_path(), path),
    })
}

impl Staged {
    /// The hold keeps Ctrl-C from stopping this halfway.
    pub fn commit(self, _: &Hold) -> io::Result<()> {
        match self {
            Self::Copy(copy, path) => Ok(copy.persist(path)?),
            Self::Draft(mut draft, file) => overwrite(&file, &draft).map_err(|error| {
                draft.disable_cleanup(true);
                let place = draft.display();
                io::Error::other(format!("{error}; its new content is in {place}"))
            }),
            Self::Sent => Ok(()),
        }
    }
}

fn overwrite(mut file: &File, draft: &Path) -> io::Result<()> {
    let length = io::copy(&mut File::open(draft)?, &mut file)?;
    file.set_len(length)?;
    file.sync_all()
}

/// Root may open any file, so the mode is asked too.
fn writable(path: &Path, old: &fs::Metadata) -> Result<File, Obstacle> {
    let file = OpenOptions::new().write(true).open(path).ok();
    (file.filter(|_| !old.permissions().readonly())).ok_or(Obstacle::ReadOnly)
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

fn take_identity(copy: &File, file: &File) -> anyhow::Result<()> {
    let old = file.metadata()?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt as _, fchown};
        anyhow::ensure!(old.nlink() <= 1, Obstacle::HardLinks);
        fchown(copy, Some(old.uid()), Some(old.gid())).map_err(|_| Obstacle::Owner)?;
        take_attributes(copy, file).map_err(|_| Obstacle::Attributes)?;
    }
    copy.set_permissions(old.permissions())?;
    // The system drops set-group-ID in silence for a user outside the group.
    let is_kept = copy.metadata()?.permissions() == old.permissions();
    anyhow::ensure!(is_kept, Obstacle::Attributes);
    Ok(())
}

/// On Linux the ACL is one of them. The copy must also lose any that it has from its folder.
#[cfg(unix)]
fn take_attributes(copy: &File, old: &File) -> io::Result<()> {
    use xattr::FileExt as _;
    /// The kernel derives these from the content.
    const OF_CONTENT: [&str; 2] = ["security.ima", "security.evm"];
    let names = match old.list_xattr() {
        Err(error) if error.kind() == io::ErrorKind::Unsupported => return Ok(()),
        names => names?.chain(copy.list_xattr()?),
    };
    for name in names.filter(|name| !OF_CONTENT.iter().any(|it| name == it)) {
        match old.get_xattr(&name)? {
            value if value == copy.get_xattr(&name)? => {}
            Some(value) => copy.set_xattr(&name, &value)?,
            None => copy.remove_xattr(&name)?,
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_draft_goes_into_the_file_itself_or_stays() {
        let folder = tempfile::tempdir().unwrap();
        let (path, twin) = (folder.path().join("web"), folder.path().join("twin"));
        fs::write(&path, "the old and longer text").unwrap();
        fs::hard_link(&path, &twin).unwrap();
        let commit = |file: File| {
            let draft = NamedTempFile::new_in(&folder).unwrap().into_temp_path();
            fs::write(&draft, "new").unwrap();
            let place = draft.to_path_buf();
            (
                Staged::Draft(draft, file).commit(&Hold::new().unwrap()),
                place,
            )
        };

        let (result, draft) = commit(File::open(&path).unwrap());
        assert!(
            result
                .unwrap_err()
                .to_string()
                .ends_with(draft.to_str().unwrap())
        );
        assert_eq!(fs::read_to_string(draft).unwrap(), "new");

        let (result, draft) = commit(OpenOptions::new().write(true).open(&path).unwrap());
        result.unwrap();
        assert_eq!(fs::read_to_string(twin).unwrap(), "new");
        assert!(!draft.exists());
    }
}
