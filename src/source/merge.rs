//! Loads the two sides of a merge.

use std::path::PathBuf;

use jiff::{SignedDuration, Timestamp};

use super::{Feed, Source, drift, kept, layers, shadowed, since};
use crate::k8s::{ManifestEdit, Store, apply};
use crate::problem::{Problem, Problems};
use crate::words;

/// How long a hub is given to receive a commit. Argo CD and Flux poll every few minutes.
const SYNC_TIME: SignedDuration = SignedDuration::from_mins(10);

pub struct MergePaths<'a> {
    /// Empty for the live hub, or, without one, for the manifests before the merge.
    pub base: &'a [PathBuf],
    pub new: &'a [Feed],
    pub before: Before<'a>,
    pub may_be_empty: bool,
}

/// The manifests before the merge. Those that the new ones lack are deleted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Before<'a> {
    Unknown,
    Files(&'a [PathBuf]),
    /// The same feeds, at the merge base of this revision and HEAD.
    Since(&'a str),
}

/// A sign that the input hides a part of the merge.
pub enum Doubt {
    /// Manifests that the change deletes or moves, and that no feed reads. From the repository's top.
    Unnamed(Vec<String>),
    /// The command of this label gave nothing then, as a script does that fails in silence.
    EmptyRender(String),
    /// Objects that the merge edits in one feed, while another feed has them too.
    Shadowed(Vec<String>),
    /// Objects that the merge edits, whose earlier version a base that may be too old lacks.
    StaleBase(Vec<String>),
}

pub struct Merge {
    pub before: Store,
    pub after: Store,
    /// The merge's own files.
    pub incoming: Store,
    /// The same before the merge, where they were given.
    pub previous: Store,
    /// What this run did not look at.
    pub notes: Vec<String>,
    pub doubts: Vec<Doubt>,
}

impl Merge {
    pub fn load(source: &mut Source, paths: &MergePaths<'_>) -> Result<Self, Problems> {
        let mut base = source.read(&Feed::files(paths.base), paths.may_be_empty)?;
        let (mut doubts, mut committed_at) = (Vec::new(), None);
        let (old, feeds, notes) = match paths.before {
            Before::Unknown => {
                let note =
                    "mwrs did not check for removed objects: that needs --previous or --since.";
                (Vec::new(), paths.new.to_vec(), vec![note.to_owned()])
            }
            // A first commit has no previous manifests.
            Before::Files(old) => (
                source.read(&Feed::files(old), true)?,
                paths.new.to_vec(),
                Vec::new(),
            ),
            Before::Since(revision) => {
                let earlier = since::read(source, paths.new, revision)?;
                (doubts, committed_at) = (earlier.doubts, earlier.committed_at);
                (earlier.layers, earlier.remaining, earlier.notes)
            }
        };
        let mut new = source.read(
            &feeds,
            paths.may_be_empty || paths.before != Before::Unknown,
        )?;
        source.tell_skipped();
        let previous = layers::union(&old);
        if !paths.may_be_empty && new.iter().all(is_empty) {
            refuse_empty(paths.before, &previous)?;
        }
        if matches!(paths.before, Before::Since(_)) {
            let titles = shadowed::edits(&old, &new);
            doubts.extend((!titles.is_empty()).then_some(Doubt::Shadowed(titles)));
        }
        if source.hub.is_some() {
            base.push(source.read_hub(&layers::union(new.iter().chain([&previous])))?);
        } else if paths.base.is_empty() {
            base = old;
        }
        source.protect(base.iter_mut().chain(&mut new))?;
        let mut before = source.stack(base)?;
        // A base need not hold consumers, and the repository's were there before the merge too.
        for consumer in previous.consumers() {
            if before.version_of(consumer).is_none() {
                before.insert(consumer.clone());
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
        let mut merge = Self {
            before,
            after,
            incoming,
            previous,
            notes,
            doubts,
        };
        merge.notes.extend(kept::note(&merge));
        merge.tell_drift(source, committed_at)?;
        Ok(merge)
    }

    /// A base that shows the hub after the earlier commit is the truth. Any other may be too old.
    fn tell_drift(
        &mut self,
        source: &Source,
        committed_at: Option<Timestamp>,
    ) -> Result<(), Problem> {
        let mut previous = self.previous.clone();
        source.protect([&mut previous])?;
        self.notes.extend(drift::unedited_note(self, &previous));
        let titles = drift::hidden_edits(self, &previous);
        if titles.is_empty() {
            return Ok(());
        }
        let is_older_than = |commit| {
            let mut snapshot = source.snapshot.iter();
            source.hub.is_none()
                && snapshot.all(|it| it.captured_at.duration_since(commit) < SYNC_TIME)
        };
        if committed_at.is_some_and(is_older_than) {
            self.doubts.push(Doubt::StaleBase(titles));
        } else {
            self.notes.push(format!(
                "The merge edits {}, and the base does not have the earlier version. The report starts from the base. If that version reaches the hub first, the merge can do more.",
                words::few(&titles)
            ));
        }
        Ok(())
    }
}

fn is_empty(store: &Store) -> bool {
    store.objects().next().is_none() && store.unmodelled.is_empty()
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
