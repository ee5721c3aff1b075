//! Each object of a merge, or of the files to check, is judged, named as a gap, or counted.

use std::sync::Arc;

use super::base::{Base, gap_in_base};
use super::unmodelled::{self, InMerge};
use super::{Analyse, Sides};
use crate::controller::{Context, Delivery, kinds_of, rollout_kinds};
use crate::k8s::{Edit, Kind, Object, Role, Store, Unmodelled, apply};
use crate::problem::Problem;
use crate::report::{Code, Finding, Outcome};
use crate::words;

pub struct Accountant<'a> {
    /// Every controller, wanted or not.
    pub all: &'a [&'a dyn Analyse],
    pub wanted: &'a [&'a dyn Analyse],
    /// Whether `-n` gives a namespace to objects that name none.
    pub is_namespace_named: bool,
    pub allows_empty: bool,
}

/// An object that is modelled in general, but not as it is. `why` follows its title.
pub fn not_judged(object: &Object, why: &str) -> Finding {
    gap_in_model(&object.title(), why).at(object, "")
}

pub fn gap_in_model(title: &str, why: &str) -> Finding {
    Finding::warning(
        Code::NOT_JUDGED,
        format!("{title} is not judged: {why}."),
        "Review it by hand. --waive not-judged then lets the gates pass without it.",
    )
}

impl Accountant<'_> {
    /// For `wait -f`: the objects that the hub can be seen to have, and the account of the others.
    pub fn of_wanted(&self, files: &Store, cx: Context<'_>) -> Result<(Store, Outcome), Problem> {
        let mut outcome = self.of_files(files, cx);
        for object in files.objects().filter(|object| self.also_checks(object)) {
            (outcome.findings).extend(self.left_out(object).map(|why| not_judged(object, why)));
        }
        (outcome.findings).extend(unmodelled::kustomizations(files));
        let mut wanted = Store::default();
        let is_read = |object: &&Arc<Object>| {
            !self.is_unrelated(object, files) && self.left_out(object).is_none()
        };
        for object in files.objects().filter(is_read) {
            if self.is_in_scope(object, cx) {
                wanted.insert(object.clone());
            } else if cx.scope.name.is_none() {
                let why = "-n, -l or --controller excludes it";
                outcome.findings.push(gap_in_base(
                    object,
                    why,
                    "Change or remove those flags, so that it is in scope.",
                ));
            }
        }
        // Only the hub can tell whether a rollout selects the rest.
        if self.wanted.iter().any(|controller| controller.delivers()) {
            let is_plain = |it: &&Arc<Unmodelled>| unmodelled::deciding(self.all, it).is_none();
            wanted.unmodelled = files.unmodelled.iter().filter(is_plain).cloned().collect();
            for object in files.objects().filter(|it| self.is_unrelated(it, files)) {
                wanted.unmodelled.push(self.as_unmodelled(object)?.into());
            }
        }
        if wanted.unmodelled.is_empty() && !files.objects().any(|it| self.is_unrelated(it, files)) {
            self.require_wanted(files, &wanted)?;
        }
        Ok((wanted, outcome))
    }

    /// For `wait -f`, once the hub is read: corrects the account for what its rollouts select.
    pub fn of_selected(
        &self,
        (files, wanted): (&Store, &Store),
        hub: Context<'_>,
        account: &mut Outcome,
    ) -> Result<(), Problem> {
        if wanted.unmodelled.is_empty() {
            return self.require_wanted(files, wanted);
        }
        let mut store = hub.store.clone();
        apply::overlay(&mut store, wanted, &Store::default())?;
        let delivered = self.delivered(&Context {
            store: &store,
            ..hub
        });
        account.passed_over.clear();
        for other in &wanted.unmodelled {
            // A name says that the other rollouts are not waited for.
            let may_be_missed = other.is_anywhere || hub.scope.name.is_none();
            match delivered.of(other) {
                Some(delivery) if delivery.is_predicted => {}
                Some(Delivery {
                    doubt: Some(why), ..
                }) if may_be_missed => {
                    account.findings.push(unmodelled::not_judged(other, why));
                }
                _ => account.pass_over(&other.kind),
            }
        }
        match wanted
            .unmodelled
            .iter()
            .any(|it| delivered.is_predicted(it))
        {
            true => Ok(()),
            false => self.require_wanted(files, wanted),
        }
    }

    /// Adds what only the hub shows to be a rollout's own, such as a MultiClusterService's Service.
    pub fn with_related(
        &self,
        (files, wanted): (&Store, &Store),
        hub: Context<'_>,
        account: &mut Outcome,
    ) -> Store {
        let mut all = wanted.clone();
        let is_related = |it: &&Arc<Object>| {
            self.is_unrelated(it, files)
                && !self.is_unrelated(it, hub.store)
                && self.is_in_scope(it, hub)
        };
        for object in files.objects().filter(is_related) {
            all.insert(object.clone());
            all.unmodelled
                .retain(|other| other.title() != object.title());
            let counted = account.passed_over.entry(object.kind_name.to_string());
            counted.and_modify(|count| *count = count.saturating_sub(1));
        }
        account.passed_over.retain(|_, count| *count > 0);
        all
    }

    fn require_wanted(&self, files: &Store, wanted: &Store) -> Result<(), Problem> {
        let has_any = files.objects().next().is_some() || !files.unmodelled.is_empty();
        if has_any && wanted.objects().next().is_none() && !self.allows_empty {
            let mut objects = files.objects();
            return Err(
                match objects.find_map(|it| Some((it, self.left_out(it)?))) {
                    Some((object, why)) => Problem::new(
                        format!(
                            "nothing in the files is modelled. {} is not modelled: {why}",
                            object.title()
                        ),
                        "Review it by hand. --allow-empty accepts this.",
                    ),
                    None => out_of_scope(files.objects().map(Arc::as_ref)),
                },
            );
        }
        Ok(())
    }

    /// For `check`, which compares with no base.
    pub fn of_files(&self, files: &Store, cx: Context<'_>) -> Outcome {
        let mut outcome = Outcome::default();
        for other in &files.unmodelled {
            match unmodelled::deciding(self.all, other) {
                Some(why) => outcome.findings.push(unmodelled::not_judged(other, &why)),
                None => outcome.pass_over(&other.kind),
            }
        }
        let manifests = (files.objects()).filter(|it| !it.stored && !self.also_checks(it));
        for object in manifests.filter(|object| object.kind.role != Role::Rollout) {
            if let Some(why) = self.left_out(object) {
                outcome.findings.push(not_judged(object, why));
            } else if self.is_unrelated(object, cx.store) {
                outcome.pass_over(&object.kind_name);
            }
        }
        outcome
    }

    pub fn of_merge(&self, sides: Sides<'_>) -> Result<Outcome, Problem> {
        let edits = sides.after.store.edits.since(&sides.before.store.edits);
        let others = InMerge::new(self.all, sides, self.delivered(&sides.after));
        let mut outcome = others.account(&edits);
        let named = sides.incoming.objects().chain(removed(sides));
        let (unrelated, related): (Vec<_>, Vec<_>) =
            named.partition(|object| self.is_unrelated(object, sides.after.store));
        for object in unrelated {
            let is_kept = sides.incoming.version_of(object).is_some();
            let mut own = edits.of_object(object);
            let is_changed = !is_kept || own.any(|edit| !is_as_before(sides, edit));
            let other = self.as_unmodelled(object)?;
            let why = match is_changed {
                true => others.of_edit(&other),
                false => None,
            };
            match why {
                Some(why) => outcome.findings.push(not_judged(object, &why)),
                None => others.pass_over(&other, &mut outcome),
            }
        }
        if !related
            .iter()
            .any(|object| self.is_in_scope(object, sides.after))
        {
            outcome.is_out_of_scope = !related.is_empty();
            return match related.is_empty() || self.allows_empty {
                true => Ok(outcome),
                false => Err(out_of_scope(related.into_iter().map(Arc::as_ref))),
            };
        }
        let mut base = Base::new(sides);
        for object in related {
            let gap = match edits.of_object(object).last() {
                Some(edit) if !is_as_before(sides, edit) => self.of_edit(edit, &mut base),
                None if sides.incoming.version_of(object).is_none() => base.lacks_removed(object),
                _ => None,
            };
            (outcome.findings).extend(gap.or_else(|| self.of_hidden_edit(sides, object)));
        }
        Ok(outcome)
    }

    fn of_hidden_edit(&self, sides: Sides<'_>, object: &Object) -> Option<Finding> {
        if !may_hide_edit(sides, object) {
            return None;
        }
        let unseen = || self.owners(object.kind).find_map(|it| it.unseen(object));
        Some(not_judged(object, self.left_out(object).or_else(unseen)?))
    }

    /// A Service that no rollout reads is judged as any other manifest is.
    fn as_unmodelled(&self, object: &Object) -> Result<Unmodelled, Problem> {
        let mut other = Unmodelled::of(object)?;
        other.is_anywhere = object.has_default_namespace() && !self.is_namespace_named;
        Ok(other)
    }

    fn of_edit(&self, edit: &Edit, base: &mut Base<'_>) -> Option<Finding> {
        let (object, cx) = (edit.object(), base.sides.after);
        let controller = self.owners(object.kind).next()?;
        if !self.is_in_scope(object, cx) {
            let why = "the merge changes it, and -n, -l or --controller excludes it";
            return Some(gap_in_base(
                object,
                why,
                "Change or remove those flags, so that it is in scope.",
            ));
        }
        let earlier = base.sides.before.store.version_of(object);
        if let Some(why) = self.left_out(object) {
            return Some(not_judged(object, why));
        } else if let Some(why) = earlier.and_then(|old| self.left_out(old)) {
            // What becomes of a rollout that starts to be modelled is in the report.
            return (object.kind.role != Role::Rollout).then(|| not_judged(object, why));
        }
        if let Some(why) = controller.unforeseen(cx.store, edit) {
            return Some(not_judged(object, why));
        }
        let is_new = earlier.is_none();
        is_new
            .then(|| base.doubts_namespace(object, self.is_namespace_named))
            .flatten()
            .or_else(|| base.lacks_namespaces(controller, object))
            .or_else(|| base.lacks_rollouts(controller, object))
            .or_else(|| base.lacks_objects(controller, object))
    }

    /// The objects that `check` judges.
    pub fn checked<'c>(&self, cx: Context<'c>) -> Vec<&'c Arc<Object>> {
        let kinds = kinds_of(self.wanted.iter().map(|it| it.kinds())).into_iter();
        let of_kinds = (kinds.filter(|kind| kind.is_checked())).flat_map(|kind| cx.in_scope(kind));
        let others = cx.store.objects().filter(|it| self.also_checks(it));
        of_kinds.chain(others).collect()
    }

    fn also_checks(&self, object: &Object) -> bool {
        (self.wanted.iter()).any(|controller| controller.also_checks(object))
    }

    fn owners<'s>(&'s self, kind: &'s Kind) -> impl Iterator<Item = &'s dyn Analyse> {
        let all = self.all.iter().copied();
        all.filter(move |controller| controller.kinds().contains(&kind))
    }

    fn left_out(&self, object: &Object) -> Option<&'static str> {
        self.owners(object.kind)
            .find_map(|controller| controller.leaves_out(object))
    }

    fn is_in_scope(&self, object: &Object, cx: Context<'_>) -> bool {
        let mut wanted = self.wanted.iter();
        wanted.any(|controller| controller.kinds().contains(&object.kind))
            && match object.kind.role {
                Role::Rollout => cx.scope.covers(object),
                _ => cx.scope.covers_namespace(object) || object.kind.is_per_cluster,
            }
    }

    /// A Service, say, with no rollout that could be about it.
    fn is_unrelated(&self, object: &Object, store: &Store) -> bool {
        let mut rollouts = self.owners(object.kind).flat_map(rollout_kinds);
        let may_be_about = |kind: &Kind| match object.kind.family {
            None if object.kind.namespaced => {
                let mut anywhere = store.all(kind).filter(|_| object.has_default_namespace());
                store.get(kind, &object.namespace, &object.name).is_some()
                    || anywhere.any(|rollout| rollout.name == object.name)
            }
            _ => store.count(kind) > 0,
        };
        object.kind.is_commonplace()
            && self.left_out(object).is_none()
            && !rollouts.any(may_be_about)
    }
}

/// Most likely a flag is wrong.
fn out_of_scope<'o>(objects: impl Iterator<Item = &'o Object>) -> Problem {
    let titles: Vec<String> = objects.map(Object::title).collect();
    let held = match titles.as_slice() {
        [] => "no kind that mwrs reads for a rollout, and nothing that a rollout selects".into(),
        titles => words::few(titles),
    };
    let hint = format!(
        "The files contain {held}. Check the name, -n, -l and --controller. --allow-empty accepts this."
    );
    Problem::new("nothing in the files is in scope", hint)
}

/// What the previous manifests have, and the new ones lack.
fn removed<'a>(sides: Sides<'a>) -> impl Iterator<Item = &'a Arc<Object>> {
    let previous = sides.previous.objects();
    previous.filter(move |object| sides.incoming.version_of(object).is_none())
}

/// Whether part of a manifest's spec was dropped as it was read, and may be what the merge edits.
fn may_hide_edit(sides: Sides<'_>, object: &Object) -> bool {
    let whole_spec = |object: &Object| object.authored.as_ref()?.whole_spec;
    match sides.previous.version_of(object) {
        Some(previous) => !object.stored && whole_spec(previous) != whole_spec(object),
        None => {
            let earlier = sides.before.store.version_of(object);
            whole_spec(object)
                .is_some_and(|spec| earlier.and_then(|it| whole_spec(it)) != Some(spec))
        }
    }
}

/// An object that only seems new, as the base does not cover it, while its file is untouched.
fn is_as_before(sides: Sides<'_>, edit: &Edit) -> bool {
    let Edit::Added(object) = edit else {
        return false;
    };
    let previous = sides.previous.version_of(object);
    previous.is_some_and(|previous| previous.same_content(object))
}
