//! How the manifests of two templates differ, as a report lists that.

use std::collections::BTreeMap;

use super::landing::{Landing, Outcome, Refusal, landings};
use super::prune::{End, Holding, Ownership, Pruned};
use crate::controller::fields;
use crate::engine::Workload;
use crate::projects::ocm::api::manifest::Manifest;
use crate::projects::ocm::api::template::Template;
use crate::report::{Change, ChangeKind};
use crate::words;

/// A manifest's identity, and how many before it have the same, so that a repeat is not lost.
type ManifestKey<'a> = ([&'a str; 4], usize);

pub fn added(manifest: Manifest<'_>) -> Change {
    Change::new(manifest.title(), ChangeKind::Added, Vec::new())
}

pub fn removal(pruned: &Pruned) -> Change {
    let (workload, note) = match &pruned.end {
        End::Deleted(Ownership::Inherited) => (
            Some(Workload::Deleted),
            Some("it is ReadOnly, but is still deleted if an earlier template wrote it".into()),
        ),
        End::Deleted(_) => (Some(Workload::Deleted), None),
        End::Orphaned => (Some(Workload::Orphaned), None),
        End::Replaced => (
            None,
            Some("a new Job replaces it, and no cluster reports that it still runs".into()),
        ),
        End::KeptBy(keeper) => (None, Some(format!("it stays, since {keeper} owns it too"))),
    };
    Change {
        workload,
        note,
        takes: takings(pruned),
        ..Change::new(&pruned.title, ChangeKind::Removed, Vec::new())
    }
}

/// What else is deleted with the object: `everything in it. That includes Deployment shop/web`.
pub fn takings(pruned: &Pruned) -> Option<String> {
    let contents: Vec<&String> = pruned.contents.iter().collect();
    let known =
        (!contents.is_empty()).then(|| format!(". That includes {}", words::list(&contents, 8)));
    Some(format!("{}{}", pruned.takes?, known.unwrap_or_default()))
}

pub const LOST_CLAIMS: &str = "the PersistentVolumeClaims of the pods that it loses";

/// How what lands on a cluster differs from what the manifest says.
fn note(landing: &Landing) -> Option<String> {
    if let Outcome::Refused(refusal) = &landing.outcome {
        let why = match refusal {
            Refusal::Immutable(field) => format!("{field} cannot change"),
            Refusal::Conflict(fields) => format!("another manager owns {}", words::few(fields)),
            Refusal::Required(field) => format!("{field} is left out"),
            Refusal::BadPath => "a jq expression under ignoreFields fails".into(),
        };
        return Some(format!("refused, because {why}"));
    }
    let missed = landing.missed.iter().map(|missed| {
        let extent = match landing.outcome {
            Outcome::LeftAlone => "left alone",
            _ => "updated in part",
        };
        format!(
            "{extent}, so the change of {} never arrives",
            words::few(&missed.fields)
        )
    });
    let lost = (!landing.lost.is_empty()).then(|| format!("loses {}", words::few(&landing.lost)));
    let claims = (landing.deletes_claims).then(|| "deletes PersistentVolumeClaims".into());
    let clauses = Vec::from_iter(missed.chain(lost).chain(claims));
    (!clauses.is_empty()).then(|| clauses.join("; "))
}

fn keyed(template: &Template) -> Vec<(ManifestKey<'_>, Manifest<'_>)> {
    let mut seen: BTreeMap<[&str; 4], usize> = BTreeMap::new();
    let mut keyed = Vec::new();
    for manifest in template.manifests() {
        let earlier = seen.entry(manifest.identity()).or_default();
        keyed.push(((manifest.identity(), *earlier), manifest));
        *earlier += 1;
    }
    keyed
}

pub fn of_manifests(
    old: &Template,
    new: &Template,
    pruned: &BTreeMap<&String, &Pruned>,
    show_secrets: bool,
) -> Vec<Change> {
    let (before, after) = (keyed(old), keyed(new));
    let was: BTreeMap<_, _> = before.iter().copied().collect();
    let is: BTreeMap<_, _> = after.iter().copied().collect();
    let mut changes = Vec::new();
    for (_, manifest) in before.iter().filter(|(key, _)| !is.contains_key(key)) {
        // A repeat that is dropped takes nothing from the clusters.
        changes.push(match pruned.get(&manifest.title()) {
            Some(pruned) => removal(pruned),
            None => Change::new(manifest.title(), ChangeKind::Removed, Vec::new()),
        });
    }
    for ((key, manifest), landing) in after.iter().zip(landings(old, new, |_| false)) {
        let Some(earlier) = was.get(key) else {
            changes.push(added(*manifest));
            continue;
        };
        // A change of its strategy alone can change the object.
        let note = note(&landing).or_else(|| {
            let depends = "grows only where it is bound and its StorageClass allows expansion; elsewhere the apply fails";
            super::immutable::shrinks_claim(*manifest, *earlier).then(|| depends.into())
        });
        if earlier.0 != manifest.0 || note.is_some() {
            let fields = fields::compare(earlier.0, manifest.0, show_secrets);
            changes.push(Change {
                note,
                takes: landing.deletes_claims.then(|| LOST_CLAIMS.into()),
                ..Change::new(manifest.title(), ChangeKind::Changed, fields)
            });
        }
    }
    let old_order = before
        .iter()
        .map(|(key, _)| key)
        .filter(|key| is.contains_key(key));
    let new_order = after
        .iter()
        .map(|(key, _)| key)
        .filter(|key| was.contains_key(key));
    if !old_order.eq(new_order) {
        let note = "nothing else changes, but the hub compares manifests in order, so this still restarts the rollout";
        let change = Change::new(
            "the order of the manifests",
            ChangeKind::Reordered,
            Vec::new(),
        );
        changes.push(Change {
            note: changes.is_empty().then(|| note.into()),
            ..change
        });
    }
    changes
}

/// Each pruned object by its title. What is deleted on any cluster counts as deleted.
pub fn worst_ends<'p>(
    all: impl IntoIterator<Item = &'p Pruned>,
) -> BTreeMap<&'p String, &'p Pruned> {
    let mut all = Vec::from_iter(all);
    all.sort_by(|one, other| other.end.cmp(&one.end));
    all.into_iter().map(|it| (&it.title, it)).collect()
}

/// For what an earlier merge took out of the template.
pub fn late_removal(pruned: &Pruned) -> Option<Change> {
    let change = removal(pruned);
    let note = "it was removed from an earlier template, and some clusters still have it";
    change.workload.map(|_| Change {
        note: Some(note.into()),
        ..change
    })
}

/// Ends the cause of a work's deletion with the Namespaces and CRDs that take more with them.
pub fn taken_with_work(holding: &Holding) -> Option<String> {
    let (titles, lodgers) = holding.containers();
    titles.first()?;
    let them = if titles.len() == 1 { "it" } else { "them" };
    let lodgers = Vec::from_iter(lodgers);
    let others = (!lodgers.is_empty()).then(|| format!(", including {}", words::few(&lodgers)));
    Some(format!(
        "; {} and everything in {them} are deleted too{}",
        words::few(&titles),
        others.unwrap_or_default()
    ))
}
