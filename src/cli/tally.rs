//! What the passes over a repository come to, for `check` and `fix`.

use std::sync::Arc;

use super::input::Input;
use crate::controller::{Context, is_written_by_hand, kinds_of};
use crate::k8s::{Manifests, Object, Store};
use crate::merge::Ledger;
use crate::problem::{Problem, Problems};
use crate::report::{Finding, Outcome};
use crate::rules::common;
use crate::source::{Pass, Repository, Unread};

#[derive(Default)]
pub struct Tally {
    pub outcome: Outcome,
    /// That of the main pass.
    pub store: Store,
    pub checked: usize,
    pub unjudged: usize,
    pub problems: Vec<Problem>,
}

impl Tally {
    /// Leaves out, and notes in `unread`, each file that has a fault and nothing to check.
    pub fn skipping(
        files: &mut Repository,
        input: &Input<'_>,
        unread: &mut Unread,
    ) -> Result<Self, Problems> {
        loop {
            let tally = Self::of(files, input)?;
            let skipped = Vec::from_iter(tally.problems.iter().filter_map(|it| files.skip(it)));
            if skipped.is_empty() {
                return Ok(tally);
            }
            unread.files.extend(skipped.into_iter().map(Into::into));
        }
    }

    fn of(files: &Repository, input: &Input<'_>) -> Result<Self, Problems> {
        let mut tally = Self::default();
        for pass in files.passes() {
            let mut store = files.store(&pass, &input.source)?;
            store.manifests = Manifests::Unapplied;
            tally.add(&pass, &store, input);
            if pass.is_main() {
                tally.store = store;
            }
        }
        Ok(tally)
    }

    fn add(&mut self, pass: &Pass, store: &Store, input: &Input<'_>) {
        let cx = input.context(store);
        let is_due = |finding: &Finding| {
            let title = finding.object.as_deref().unwrap_or_default();
            pass.answers_for(finding.input().map(String::as_str), title)
        };
        let mut outcome = common::of_ledger(Ledger::of_files(&input.models(), store));
        self.unjudged += outcome.findings.iter().filter(|it| is_due(it)).count();
        for controller in &input.controllers {
            match controller.check(cx, input.settings(), &|it| pass.holds(it)) {
                Ok(more) => outcome.extend(more),
                Err(problem) if self.problems.contains(&problem) => {}
                Err(problem) => self.problems.push(problem),
            }
        }
        let objects = checked(input, cx).into_iter();
        self.checked += objects.filter(|object| pass.holds(object)).count();
        outcome.findings.retain(is_due);
        let of_rollouts = outcome.rollouts.iter_mut().flat_map(|it| &mut it.findings);
        (of_rollouts.chain(&mut outcome.findings))
            .for_each(common::unknown_field::soften_for_files);
        if !pass.is_main() {
            outcome.notes.clear();
            outcome.passed_over.clear();
        }
        self.outcome.extend(outcome);
    }
}

/// The objects that `check` judges.
fn checked<'c>(input: &Input<'_>, cx: Context<'c>) -> Vec<&'c Arc<Object>> {
    let kinds = kinds_of(input.controllers.iter().map(|it| it.about().kinds)).into_iter();
    let of_kinds = (kinds.filter(|kind| kind.is_checked() || kind.is_consumer()))
        .flat_map(|kind| cx.in_scope(kind));
    let by_hand = |object: &&Arc<Object>| {
        input
            .controllers
            .iter()
            .any(|it| is_written_by_hand(*it, object))
    };
    of_kinds.chain(cx.store.objects().filter(by_hand)).collect()
}
