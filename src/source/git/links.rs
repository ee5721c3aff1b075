//! Paths and symbolic links, between the working tree and its earlier copy.

#[cfg(unix)]
use std::os::unix::fs::symlink;
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

/// The way from `top` to an absolute `path`, which need not exist. `None` if it is outside.
///
/// A link inside the repository is not followed, as it may have led elsewhere before.
pub fn within(top: &Path, path: &Path) -> Option<PathBuf> {
    let real = |path: PathBuf| dunce::canonicalize(&path).unwrap_or(path);
    let mut at = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => {
                at = real(at);
                at.pop();
            }
            step => {
                at.push(step);
                if !at.starts_with(top) {
                    at = real(at);
                }
            }
        }
    }
    at.strip_prefix(top).ok().map(Path::to_owned)
}

/// Keeps a link of the copy from leading back to the working tree, or to nowhere. Returns where
/// in the repository it leads.
pub fn fix(top: &Path, copy: &Path, link: &Path) -> io::Result<Option<PathBuf>> {
    // Where git is told not to make links, it writes plain files.
    let Ok(target) = fs::read_link(copy.join(link)) else {
        return Ok(None);
    };
    let folder = link.parent().unwrap_or(link);
    let today = top.join(folder).join(&target);
    let inside = within(top, &today);
    if leaves(&folder.join(&target)) {
        let target = inside.as_ref().map_or(today, |path| copy.join(path));
        fs::remove_file(copy.join(link))?;
        symlink(target, copy.join(link))?;
    }
    Ok(inside)
}

/// Without the link, what it leads to would be missing from the earlier manifests in silence.
#[cfg(not(unix))]
fn symlink(_target: PathBuf, _link: PathBuf) -> io::Result<()> {
    Err(io::Error::other(
        "on this system, --since cannot follow a link that is absolute or leaves the repository",
    ))
}

/// Whether a path from the top ever steps out of it.
fn leaves(path: &Path) -> bool {
    let step = |depth: usize, component| match component {
        Component::Normal(_) => Some(depth + 1),
        Component::CurDir => Some(depth),
        Component::ParentDir => depth.checked_sub(1),
        Component::RootDir | Component::Prefix(_) => None,
    };
    path.components().try_fold(0, step).is_none()
}
