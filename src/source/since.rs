//! `--since`: the same feeds, at the merge base of a revision and HEAD.

use std::collections::HashSet;
use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use jiff::Timestamp;

use super::feed::{self, Feed};
use super::files::Layer;
use super::git::{Changes, Checkout};
use super::{Source, folder, kustomization, sniff};
use crate::k8s::Store;
use crate::merge::Incomplete;
use crate::problem::{Problem, Problems};

#[derive(Default)]
pub struct Earlier {
    /// One for each feed that was there.
    pub layers: Vec<Store>,
    /// The feeds that still are.
    pub remaining: Vec<Feed>,
    pub notes: Vec<String>,
    pub doubts: Vec<Incomplete>,
    pub committed_at: Option<Timestamp>,
    pub changes: Option<Changes>,
}

/// The copy of the repository is gone by the time that this returns.
pub fn read(source: &mut Source, feeds: &[Feed], revision: &str) -> Result<Earlier, Problems> {
    if feeds.iter().any(Feed::is_stdin) {
        return Err(Problem::new(
            "--since cannot tell what stdin contained at an earlier commit",
            "Pass the command that writes it with --render, which then runs in both trees.",
        )
        .into());
    }
    let checkout = Checkout::new(revision, feeds)?;
    let commit = checkout.name();
    let mut earlier = Earlier {
        committed_at: checkout.committed_at()?,
        changes: Some(checkout.changes()),
        ..Earlier::default()
    };
    earlier.notes.push(match checkout.is_head {
        true => format!("Compared with {commit}, which is HEAD itself, because {revision} already contains it: only uncommitted changes are shown."),
        false if revision.starts_with(commit) => format!("Compared with {commit}."),
        false => format!("Compared with {commit}, the merge base of {revision} and HEAD."),
    });
    for feed in feeds {
        let (label, path) = (feed.label(), feed.path().unwrap_or(Path::new(".")));
        let place = checkout.place(path)?;
        if matches!(feed, Feed::Files(_)) && checkout.is_sparse_at(path)? {
            return Err(sparse(&label).into());
        }
        let (was_there, is_there) = (is_present(feed, &place), is_present(feed, path));
        match (was_there, is_there) {
            (true, true) => {}
            (true, false) => earlier.notes.push(format!(
                "{label} is gone, so everything that it contained at {commit} counts as removed."
            )),
            (false, true) if checkout.is_ignored(path)? => return Err(ignored(path).into()),
            (false, true) => earlier.notes.push(format!(
                "{label} is new, so there is no earlier version to compare with. If it was moved, name its old path too."
            )),
            (false, false) => return Err(nowhere(&label, commit).into()),
        }
        earlier.remaining.extend(is_there.then(|| feed.clone()));
        if was_there {
            let mut layer = read_one(source, feed, &checkout, &place);
            if !layer.has_objects && matches!(feed, Feed::Command { .. }) {
                earlier.doubts.push(Incomplete::EmptyRender(label));
            } else if !layer.has_objects && is_there {
                let note = format!(
                    "{label} produced no object at {commit}, so there is no earlier version to compare with."
                );
                earlier.notes.push(note);
            }
            source.accept(&mut layer, feed, true)?;
            earlier.layers.push(layer.store);
        }
    }
    let unnamed = unnamed_losses(source, feeds, &checkout)?;
    (earlier.doubts).extend((!unnamed.is_empty()).then_some(Incomplete::UnnamedFiles(unnamed)));
    Ok(earlier)
}

/// A new path may be an old one under another name, and a shell's `*.yaml` misses what is gone.
fn unnamed_losses(
    source: &Source,
    feeds: &[Feed],
    checkout: &Checkout,
) -> Result<Vec<String>, Problem> {
    let mut places = Vec::new();
    for path in feeds.iter().filter_map(Feed::path) {
        places.push((path, checkout.place(path)?));
    }
    let has_new_path = places.iter().any(|(_, place)| !place.exists());
    let of_files = places.iter().filter(|(path, _)| path.is_file());
    let beside_files: HashSet<_> = of_files.filter_map(|(_, place)| place.parent()).collect();
    if !has_new_path && beside_files.is_empty() {
        return Ok(Vec::new());
    }
    let is_manifest = |file: &Path| {
        let text = || sniff::text(file).unwrap_or_default();
        kustomization::has_name(file)
            || (folder::has_manifest_extension(file) && source.recorder.is_relevant(&text()))
    };
    let mut lost = checkout.lost_files()?;
    lost.retain(|(_, file)| {
        let is_named = places.iter().any(|(_, place)| file.starts_with(place));
        let is_near = has_new_path || file.parent().is_some_and(|it| beside_files.contains(it));
        !is_named && is_near && is_manifest(file)
    });
    Ok(lost
        .iter()
        .map(|(name, _)| name.display().to_string())
        .collect())
}

fn sparse(label: &str) -> Problem {
    Problem::new(
        format!("a sparse checkout leaves out files of {label}, so they would count as removed"),
        "Add the path to the sparse checkout, or run `git sparse-checkout disable`.",
    )
}

fn read_one(source: &Source, feed: &Feed, checkout: &Checkout, place: &Path) -> Layer {
    let then = |name: &str| feed::derived(&format!("{name} at {}", checkout.name()));
    let Feed::Files(path) = feed else {
        return source.render(feed, Some(checkout), &then(&feed.name()));
    };
    let origin = |file: &Path| {
        let rest = file.strip_prefix(place).unwrap_or(file);
        then(&path.join(rest).components().as_path().to_string_lossy())
    };
    source.reader().read(place, &origin)
}

/// A path that cannot be looked at counts as there, so that reading it says what is wrong.
fn is_present(feed: &Feed, path: &Path) -> bool {
    let absent = [ErrorKind::NotFound, ErrorKind::NotADirectory];
    let is_absent = fs::symlink_metadata(path).is_err_and(|error| absent.contains(&error.kind()));
    // git knows no empty folders, but deleting the files by hand leaves one.
    let is_emptied = matches!(feed, Feed::Kustomize(_))
        && fs::read_dir(path).is_ok_and(|mut entries| entries.next().is_none());
    !is_absent && !is_emptied
}

fn ignored(path: &Path) -> Problem {
    Problem::new(
        format!(
            "git ignores {}, so --since cannot tell what it contained before",
            path.display()
        ),
        "If it is generated, pass the command that prints it with --render. Pass a dump of the hub with --base.",
    )
}

fn nowhere(label: &str, commit: &str) -> Problem {
    Problem::new(
        format!("{label} is neither in the working tree nor at {commit}"),
        "Check the path, which is relative to the current folder. If an earlier change deleted it, leave it out.",
    )
}
