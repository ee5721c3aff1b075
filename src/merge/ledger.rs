//! Settles each entry of a merge: predicted, inert or Unknown.

use std::cell::LazyCell;
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use super::base::Base;
use super::references::References;
use super::{
    CREATION, Change, DELETION, Entry, Gap, Incomplete, Merge, Models, NotJudged, Sides, changes,
    claims, drift, gitops, kept, shadowed, templates,
};
use crate::controller::delivery::Copied;
use crate::controller::{Context, Controller, fields};
use crate::k8s::{Kind, KindKey, Object, ObjectKey, Role};
use crate::problem::Problem;
use crate::report::{self, Outcome, Verdict};

const SYNC_OPTIONS: &str = "metadata.annotations.argocd.argoproj.io/sync-options";

/// A controller's part in the ledger.
pub trait Claimant: Controller {
    /// Claims or doubts what depends on more than an entry's kind and paths.
    fn examine(&self, _ledger: &mut Ledger, _cx: &Context<'_>) {}
}

/// Each with the object to point at, unless it is about the whole input.
type Gaps = Vec<(Option<Arc<Object>>, Gap)>;

#[derive(Default)]
pub struct Ledger {
    pub entries: Vec<Entry>,
    pub notes: Vec<String>,
    /// The fields that manifests leave out and that are taken to stay, each with its object's title.
    pub kept: Vec<String>,
    /// The changed files that are not read as manifests. No model looks at these.
    templates: Vec<Entry>,
    /// The gaps that are about no one entry.
    others: Gaps,
    /// The place of each rollout and each delivery among the entries.
    rollouts: HashMap<(KindKey, ObjectKey), usize>,
    is_out_of_scope: bool,
    pub knows_earlier_files: bool,
}

impl Ledger {
    pub fn of_merge(models: &Models, sides: Sides<'_>) -> Result<Self, Problem> {
        let mut ledger = Self {
            entries: changes::entries(sides.merge),
            templates: templates::entries(models, &sides.merge.templates),
            knows_earlier_files: sides.merge.previous.everything().next().is_some()
                || !sides.merge.previous.unmodelled.is_empty(),
            ..Self::default()
        };
        for entry in &mut ledger.entries {
            entry.is_read = models.is_read(&entry.object, sides.after.store);
        }
        let read = || {
            ledger
                .entries
                .iter()
                .filter(|it| it.is_read)
                .map(|it| &it.object)
        };
        if read().next().is_some() && !read().any(|it| models.is_in_scope(it, sides.after)) {
            models.refuse_empty_scope(&Vec::from_iter(read().map(|it| it.title())))?;
            ledger.entries.retain(|entry| !entry.is_read);
            ledger.is_out_of_scope = true;
        }
        let mut base = Base::new(models, sides);
        for entry in ledger.entries.iter_mut().filter(|it| it.is_changed()) {
            open(entry, models, &base, sides);
        }
        let others = [sides.after.store, &sides.merge.previous].into_iter();
        let others = others.flat_map(|store| store.unmodelled.iter().chain(store.consumers()));
        ledger.follow(others.filter(|it| models.is_of_a_project(it)));
        ledger.examine(models, &sides.after);
        for (place, entry) in ledger.entries.iter_mut().enumerate() {
            close(entry, &mut base);
            if entry.awaits_run {
                let object = &entry.object;
                (ledger.rollouts).insert((object.kind.key(), object.key()), place);
            }
        }
        ledger.add_gaps_of_input(models, sides.merge);
        Ok(ledger)
    }

    /// Lets each controller look at the entries, whether it is wanted or not.
    pub(super) fn examine(&mut self, models: &Models, cx: &Context<'_>) {
        models.all.iter().for_each(|it| it.examine(self, cx));
        let is_wanted = |name: &str| models.wanted.iter().any(|it| it.about().name == name);
        for entry in &mut self.entries {
            if entry.copied_by.take_if(|name| !is_wanted(name)).is_some() {
                entry.doubt("it is selected by a rollout that --controller excludes");
            }
        }
    }

    pub fn changed(&mut self) -> impl Iterator<Item = &mut Entry> {
        self.entries.iter_mut().filter(|entry| entry.is_changed())
    }

    /// Doubts each changed object that no model reads, and that one of `holders` names or selects.
    pub fn follow<'h>(&mut self, holders: impl Iterator<Item = &'h Arc<Object>>) {
        let is_open = |entry: &Entry| !entry.is_read && entry.unclaimed().is_none();
        if !self.changed().any(|entry| is_open(entry)) {
            return;
        }
        let references = References::of(holders.map(Arc::as_ref));
        for entry in self.changed().filter(|entry| is_open(entry)) {
            let holders = references.holders_of(&entry.object);
            if let Some(holder) = holders.first() {
                entry.doubt(NotJudged::ReadBy(holder.title()));
            }
            (entry.readers).extend(holders.iter().map(|it| it.identity().map(String::from)));
        }
    }

    /// Doubts each changed template, for a hub where `copier` may take any object to clusters.
    pub fn follow_templates(&mut self, copier: &Object) {
        for entry in &mut self.templates {
            let what = format!("objects that {} may select", copier.title());
            entry.doubt(NotJudged::Yields(what));
        }
    }

    /// Doubts each cluster of `kind` that one of `selectors`, which are not modelled, may gain or lose.
    pub fn follow_selectors(&mut self, kind: &Kind, selectors: &[&Arc<Object>]) {
        // Many clusters change the same label, so each key is looked for once.
        let specs = LazyCell::new(|| {
            Vec::from_iter(selectors.iter().map(|it| it.content()["spec"].to_string()))
        });
        let mut by_label = HashMap::new();
        for entry in self.changed().filter(|it| it.object.kind == kind) {
            let mut reading = |key: &str| {
                let find = || {
                    specs
                        .iter()
                        .position(|it| crate::words::names_label(it, key))
                        .and_then(|at| selectors.get(at))
                };
                *by_label.entry(key.to_owned()).or_insert_with(find)
            };
            let selector = match entry.change {
                Change::Edited => entry.changed_labels().find_map(&mut reading),
                _ => selectors.first(),
            };
            if let Some(selector) = selector {
                entry.doubt(NotJudged::SelectedBy(selector.title()));
            }
        }
    }

    fn add_gaps_of_input(&mut self, models: &Models, merge: &Merge) {
        let mut gaps = merge.doubts.clone();
        let shadowed = (merge.feeds.as_ref()).map(|[old, new]| shadowed::edits(old, new));
        gaps.extend(
            shadowed
                .filter(|it| !it.is_empty())
                .map(Incomplete::Shadowed),
        );
        self.notes.extend(merge.notes.iter().cloned());
        self.kept.extend(kept::of(models, merge));
        gaps.extend(drift::tell(merge, &self.entries, &mut self.notes));
        (self.others).extend(gaps.into_iter().map(|gap| (None, gap.into())));
        // Manifests are never the whole of a hub, and a Namespace takes with it whatever is there.
        let needs_hub = |entry: &&Entry| match entry.object.is_modelled() {
            true if entry.needs_no_hub => false,
            true => entry.is_changed() && !entry.object.kind.is_commonplace(),
            false => entry.change == Change::Removed && entry.object.kind_name() == "Namespace",
        };
        let unseen = Vec::from_iter(self.entries.iter().filter(needs_hub).map(|it| &it.object));
        if let Some(first) = unseen.first().filter(|_| !merge.has_hub) {
            let gap = Incomplete::NoHub(unseen.iter().map(|it| it.title()).collect());
            self.others.push((Some(Arc::clone(first)), gap.into()));
        }
    }

    /// Records that a rollout went through its engine. Until then, none of its claims counts.
    pub fn ran(&mut self, rollout: &Object) {
        let place = self.rollouts.get(&(rollout.kind.key(), rollout.key()));
        if let Some(entry) = place.and_then(|place| self.entries.get_mut(*place)) {
            entry.awaits_run = false;
        }
    }

    /// The same for the controller's deliveries, but for those with a reason why they were not judged.
    pub fn ran_deliveries(
        &mut self,
        controller: &dyn Controller,
        gaps: Vec<(Arc<Object>, String)>,
    ) {
        let about = controller.about();
        for entry in &mut self.entries {
            let kind = entry.object.kind;
            entry.awaits_run &= kind.role == Role::Rollout || !about.kinds.contains(&kind);
        }
        for (object, why) in gaps {
            match self.rollouts.get(&(object.kind.key(), object.key())) {
                Some(place) => self.entries[*place].doubt(why),
                None => self.doubt(&object, why),
            }
        }
    }

    /// For each delivery, the labels and annotations that the merge edits and its model claims.
    pub fn claimed_metadata(&self) -> HashMap<(KindKey, ObjectKey), Vec<String>> {
        let edited = self
            .entries
            .iter()
            .filter(|it| it.object.kind.is_consumer());
        let claimed = edited.filter_map(|entry| {
            let own = entry.fields.iter();
            let own =
                own.filter(|it| it.verdict == Verdict::Predicted && it.metadata_key().is_some());
            let paths = Vec::from_iter(own.map(|it| it.path.clone()));
            (!paths.is_empty()).then(|| ((entry.object.kind.key(), entry.object.key()), paths))
        });
        claimed.collect()
    }

    /// By the identity of each object that reads them, the edits that its model follows.
    pub fn followed_inputs(&self, show_secrets: bool) -> HashMap<[String; 4], Vec<report::Change>> {
        let mut inputs = HashMap::<_, Vec<_>>::new();
        for entry in self
            .entries
            .iter()
            .filter(|it| it.copied_by.is_some() && !it.readers.is_empty())
        {
            let Some(kind) = entry.report().map(|it| it.change) else {
                continue;
            };
            let old = entry.before.iter().map(|it| it.content());
            let fields =
                old.flat_map(|old| fields::compare(&old, &entry.object.content(), show_secrets));
            let change = report::Change::new(entry.object.title(), kind, fields.collect());
            for reader in &entry.readers {
                inputs
                    .entry(reader.clone())
                    .or_default()
                    .push(change.clone());
            }
        }
        inputs
    }

    /// For a gap that shows only once an object's rollout has been run.
    pub fn doubt(&mut self, object: &Arc<Object>, gap: impl Into<Gap>) {
        self.others.push((Some(object.clone()), gap.into()));
    }

    pub fn copies(&self, controller: &str) -> Vec<Copied> {
        let own = self
            .entries
            .iter()
            .filter(|it| it.copied_by == Some(controller));
        let copied = |entry: &Entry| {
            Some(Copied {
                change: entry.change.kind()?,
                object: entry.object.clone(),
                before: entry.before.clone(),
            })
        };
        own.filter_map(copied).collect()
    }

    /// Whether rollouts of the controller copy any object in the files.
    pub fn has_copies(&self, controller: &str) -> bool {
        (self.entries.iter()).any(|entry| entry.copied_by == Some(controller))
    }

    /// Every gap, and the rest of what the ledger adds to a report.
    pub fn finish(self) -> (Gaps, Outcome) {
        let mut outcome = Outcome {
            notes: self.notes,
            is_out_of_scope: self.is_out_of_scope,
            ..Outcome::default()
        };
        let mut gaps = Vec::new();
        // Earlier files that lack an object show that they never set its fields.
        if !self.kept.is_empty() && !self.knows_earlier_files {
            let omitted = BTreeSet::from_iter(self.kept).into_iter().collect();
            gaps.push((None, Incomplete::Omitted(omitted).into()));
        }
        for mut entry in self.entries.into_iter().chain(self.templates) {
            if let Some(why) = entry.unclaimed() {
                entry.doubt(why);
            }
            outcome.ledger.extend(entry.report());
            let is_untouched = self.knows_earlier_files && !entry.is_changed();
            match entry.gap {
                Some(gap) => gaps.push((Some(entry.object), gap)),
                None if is_untouched || entry.is_read || entry.copied_by.is_some() => {}
                None => outcome.pass_over(entry.object.kind_name()),
            }
        }
        gaps.extend(self.others);
        (gaps, outcome)
    }
}

/// Applies what is declared of a changed object's kind.
fn open(entry: &mut Entry, models: &Models, base: &Base<'_>, sides: Sides<'_>) {
    let object = entry.object.clone();
    if entry.change == Change::Removed && entry.is_read && !base.has(&object) {
        entry.settle(Verdict::Inert("the hub does not have the object"), |_| true);
        return (base.lacks_removed(&object).into_iter()).for_each(|gap| entry.doubt(gap));
    }
    if entry.is_read && !models.is_in_scope(&object, sides.after) {
        entry.doubt(Incomplete::OutOfScope);
    }
    // What becomes of a rollout that starts to be modelled is in the report.
    let earlier = (entry.before.as_ref()).filter(|it| it.kind.role != Role::Rollout);
    if let Some(why) = (models.left_out(&object)).or_else(|| models.left_out(earlier?)) {
        entry.doubt(why);
    }
    if let Some(held) = base.held_by(&object).filter(|_| entry.touches(DELETION)) {
        entry.doubt(NotJudged::Takes(held));
    }
    if entry.is_read {
        if entry.touches(SYNC_OPTIONS) && object.head.contains("Force=true") {
            entry.doubt("with Force=true, Argo CD deletes it and creates it again, and that is not modelled");
        }
        entry.awaits_run = object.kind.role == Role::Rollout || models.is_delivery(&object);
        (models.readers(object.kind)).for_each(|it| claims::settle(it.about().claims, entry));
        // What only a dump brings is the hub's state, and no one's edit.
        if object.stored && sides.merge.previous.version_of(&object).is_none() {
            entry.predict(CREATION);
        }
    } else if object.is_kustomization() {
        entry.doubt(match entry.unclaimed() {
            Some(inputs @ NotJudged::Inputs(_)) => inputs,
            _ => NotJudged::NotRendered,
        });
    } else if gitops::is_applier(object.group(), object.kind_name()) {
        gitops::settle(entry);
    } else if !models.is_of_a_project(&object) {
        let why = "nothing in the input selects it, names it or reads it";
        entry.settle(Verdict::Inert(why), |_| true);
    }
}

/// Checks that the base can show what is claimed of an entry.
fn close(entry: &mut Entry, base: &mut Base<'_>) {
    if !entry.is_changed() || entry.is_drift {
        // The merge is not to blame for what no model knows of an object that it leaves alone.
        entry.gap.take_if(|gap| matches!(gap, Gap::NotJudged(_)));
        entry.settle(Verdict::Inert("the merge does not edit it"), |_| true);
        entry.awaits_run = false;
    }
    let is_claimed = (entry.fields.iter()).all(|field| field.verdict != Verdict::Unknown);
    let is_inert = |verdict| matches!(verdict, Verdict::Inert(_));
    let matters = entry.fields.is_empty() || !entry.fields.iter().all(|it| is_inert(it.verdict));
    if entry.is_read && entry.is_changed() && is_claimed && matters && entry.gap.is_none() {
        entry.gap = base.cannot_show(entry).map(Gap::from);
    }
}
