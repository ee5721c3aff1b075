//! Loads the two sides of a merge.

use std::path::PathBuf;
use std::sync::Arc;

use jiff::SignedDuration;

use super::deployed::Deployed;
use super::unread::{self, Skipped};
use super::{Feed, Folders, Source, feed, files, layers, queue, since};
use crate::controller::delivery::Commits;
use crate::k8s::{ManifestEdit, Object, Store, apply};
use crate::merge::Merge;
use crate::problem::{Problem, Problems};

/// How long a hub is given to receive a commit. Argo CD and Flux poll every few minutes.
const SYNC_TIME: SignedDuration = SignedDuration::from_mins(10);

pub struct MergePaths<'a> {
    /// Empty for the live hub, or, without one, for the manifests before the merge.
    pub base: &'a [PathBuf],
    pub new: &'a [Feed],
    pub before: Before<'a>,
    pub may_be_empty: bool,
    /// A revision that stands in for the working tree.
    pub until: Option<&'a str>,
}

/// The manifests before the merge. Those that the new ones lack are deleted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Before<'a> {
    Unknown,
    Files(&'a [PathBuf]),
    /// The same feeds, at the merge base of this revision and HEAD.
    Since(&'a str),
}

impl MergePaths<'_> {
    /// `hub` keeps what was read of a live hub, so that a second merge is judged on the same state.
    pub fn load(&self, source: &mut Source, hub: &mut Option<Store>) -> Result<Merge, Problems> {
        source.options.folders = Folders::Manifests;
        let (mut doubts, mut committed_at, mut changes) = (Vec::new(), None, None);
        let (mut old, feeds, notes) = match self.before {
            Before::Unknown => {
                let note =
                    "mwrs did not check for removed objects: that needs --previous or --since.";
                (Vec::new(), self.new.to_vec(), vec![note.to_owned()])
            }
            // A first commit has no previous manifests.
            Before::Files(old) => (
                source.read(&Feed::files(old), true)?,
                self.new.to_vec(),
                Vec::new(),
            ),
            Before::Since(revision) => {
                let earlier = since::read(source, self.new, revision)?;
                (doubts, committed_at) = (earlier.doubts, earlier.committed_at);
                changes = earlier.changes.map(|it| (it, revision));
                (earlier.layers, earlier.remaining, earlier.notes)
            }
        };
        let skipped_before = std::mem::take(&mut source.unread.files);
        let templates_before = std::mem::take(&mut source.unread.templates);
        let mut new = match self.until {
            None => source.read(&feeds, self.may_be_empty || self.before != Before::Unknown)?,
            Some(revision) => {
                let ahead = queue::read(source, self.new, revision)?;
                // The doubts are about the working tree, so what follows the revision may be their cause.
                doubts.retain(|_| ahead.doubts.is_empty());
                ahead.layers
            }
        };
        self.judge_skipped(&skipped_before, &source.unread.files)?;
        let templates = [
            templates_before,
            std::mem::take(&mut source.unread.templates),
        ];
        let files = layers::union(new.iter().chain(&old));
        source.options.folders = Folders::OneHub;
        source.recorder.keep_whole_only(Some(&files));
        let mut base = source.read(&Feed::files(self.base), self.may_be_empty)?;
        source.recorder.keep_whole_only(None);
        source.tell_skipped();
        if !self.may_be_empty && new.iter().all(is_empty) {
            refuse_empty(self.before, &files)?;
        }
        if source.hub.is_some() && hub.is_none() {
            *hub = Some(source.read_hub(&files)?);
        }
        base.extend(hub.clone());
        source.protect(base.iter_mut().chain(&mut old).chain(&mut new))?;
        let (previous, has_hub) = (layers::union(&old), !base.is_empty());
        if !has_hub {
            base.clone_from(&old);
        }
        let mut before = source.stack(base)?;
        // A base need not hold deliveries, and the repository's were there before the merge too.
        let controllers = source.options.controllers.iter();
        let is_by_hand =
            |work: &&Arc<Object>| controllers.clone().any(|it| (it.about().is_by_hand)(work));
        let works = previous
            .objects()
            .filter(|_| source.hub.is_none())
            .filter(is_by_hand);
        for delivery in previous.consumers().chain(works) {
            let is_thin = before.predates_deliveries && delivery.kind.is_consumer();
            if is_thin || before.version_of(delivery).is_none() {
                before.insert(delivery.clone());
            }
        }
        let incoming = layers::union(&new);
        let mut after = before.clone();
        for layer in &new {
            layers::overlay(&mut after, layer, &previous, &source.scope)?;
        }
        source.refuse_malformed(&after)?;
        for object in previous.objects() {
            if incoming.version_of(object).is_none() {
                apply::delete(&mut after, object, source.now())?;
            }
        }
        (after.manifest_edits).extend(ManifestEdit::removed(&incoming, &previous));
        for consumer in previous.consumers() {
            if incoming.version_of(consumer).is_none() {
                after.remove(consumer);
            }
        }
        // A base that shows the hub after the earlier commit is the truth. Any other may be too old.
        let is_older_than = |commit| {
            let mut snapshot = source.snapshot.iter();
            source.hub.is_none()
                && snapshot.all(|it| it.captured_at.duration_since(commit) < SYNC_TIME)
        };
        let changes =
            changes.filter(|_| self.until.is_none() && after.consumers().next().is_some());
        let commits = changes
            .map(|(git, revision)| Deployed::new(git, revision))
            .transpose()?;
        Ok(Merge {
            commits: commits.map(|it| Box::new(it) as Box<dyn Commits>),
            before,
            after,
            incoming,
            previous,
            feeds: matches!(self.before, Before::Since(_)).then_some([old, new]),
            templates,
            has_hub,
            may_be_stale: committed_at.is_some_and(is_older_than),
            doubts,
            notes,
        })
    }

    /// A broken manifest is harmless only if the merge leaves it as it is.
    fn judge_skipped(&self, old: &[Skipped], new: &[Skipped]) -> Result<(), Problems> {
        let changed = [unread::changed(new, old), unread::changed(old, new)].concat();
        let why = match self.before {
            Before::Unknown => {
                "With --since or --previous, this file is skipped if the merge does not change it."
            }
            Before::Files(_) | Before::Since(_) => {
                "This file is not skipped, because the merge changes it."
            }
        };
        let faults = changed.iter().flat_map(|file| &file.faults);
        let explained = faults.map(|fault| Problem {
            hint: format!("{} {why}", fault.hint),
            ..fault.clone()
        });
        Problems::check(explained.collect())
    }
}

impl Source {
    /// The merge that applies a manifest of mwrs's own making.
    pub fn merge_of(&mut self, hub: &Store, manifest: &str) -> Result<Merge, Problems> {
        let origin = feed::derived("the new manifest");
        let layer = files::read_stream(manifest.as_bytes(), &origin, &self.recorder);
        Problems::check(layer.problems)?;
        let (mut after, incoming) = (hub.clone(), layer.store);
        layers::overlay(&mut after, &incoming, &Store::default(), &self.scope)?;
        Ok(Merge {
            before: hub.clone(),
            after,
            incoming,
            has_hub: true,
            ..Merge::default()
        })
    }
}

fn is_empty(store: &Store) -> bool {
    store.everything().next().is_none() && store.unmodelled.is_empty()
}

/// For new manifests that hold nothing, which is a change only if something was there.
fn refuse_empty(before: Before<'_>, previous: &Store) -> Result<(), Problem> {
    match before {
        Before::Unknown => Err(Problem::new(
            "the files given with -f contain only an empty List",
            "Check the command that wrote them. --allow-empty accepts this.",
        )),
        Before::Since(revision) if is_empty(previous) => Err(Problem::new(
            format!(
                "the input contains no Kubernetes object, neither now nor where HEAD branched from {revision}"
            ),
            "Check the path or the command. --allow-empty accepts this.",
        )),
        Before::Since(_) | Before::Files(_) => Ok(()),
    }
}
