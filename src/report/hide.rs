//! The last look at a report: no text in it repeats a credential of the run.

use super::{Change, Fact, Finding, Fix, Operation, Report, Rollout};
use crate::k8s::redact::Known;

impl Report {
    pub fn hide(&mut self, known: &Known) {
        self.notes.iter_mut().for_each(|it| known.hide(it));
        for finding in self.findings.iter_mut().chain(&mut self.waived) {
            in_finding(finding, known);
        }
        for rollout in &mut self.rollouts {
            in_rollout(rollout, known);
        }
        for delivery in &mut self.deliveries {
            (delivery.changes.iter_mut()).for_each(|it| in_change(it, known));
            let deletions = delivery.deletions.iter_mut();
            let texts = deletions.flat_map(|it| {
                [&mut it.subject, &mut it.because]
                    .into_iter()
                    .chain(&mut it.targets)
            });
            let targets = delivery.actions.iter_mut().flat_map(|it| &mut it.target);
            let subjects = delivery.changes.iter_mut().map(|it| &mut it.subject);
            (texts
                .chain(targets)
                .chain(subjects)
                .chain(&mut delivery.enforces))
            .for_each(|it| known.hide(it));
        }
    }
}

fn in_rollout(rollout: &mut Rollout, known: &Known) {
    let existing = rollout
        .merge
        .iter_mut()
        .flat_map(|it| &mut it.existing_findings);
    for finding in (rollout.findings.iter_mut().chain(&mut rollout.waived)).chain(existing) {
        in_finding(finding, known);
    }
    for change in rollout.changes.iter_mut().flatten() {
        in_change(change, known);
    }
    let in_facts = |facts: &mut [Fact]| facts.iter_mut().for_each(|it| known.hide(&mut it.text));
    in_facts(&mut rollout.facts);
    let names = rollout.versions.iter_mut().map(|it| &mut it.name);
    let earlier = rollout.merge.iter_mut().flat_map(|it| &mut it.returns_to);
    names.chain(earlier).for_each(|it| known.hide(it));
    for target in &mut rollout.targets {
        in_facts(&mut target.story);
        target.detail.iter_mut().for_each(|it| known.hide(it));
    }
    let rules = rollout
        .health
        .iter_mut()
        .flatten()
        .flat_map(|it| &mut it.rules);
    let errors = rules.flat_map(|it| &mut it.error);
    let next = rollout.next.iter_mut().map(|it| &mut it.message);
    (errors.chain(next).chain(&mut rollout.assumptions)).for_each(|it| known.hide(it));
}

fn in_change(change: &mut Change, known: &Known) {
    for field in &mut change.fields {
        for value in field.before.iter_mut().chain(&mut field.after) {
            known.hide_value(&field.path, value);
        }
        field.diff.iter_mut().for_each(|it| known.hide(it));
    }
}

fn in_finding(finding: &mut Finding, known: &Known) {
    known.hide(&mut finding.message);
    finding.evidence.iter_mut().for_each(|it| known.hide(it));
    if let Fix::Advice(advice) = &mut finding.fix {
        known.hide(advice);
    }
    let commands = finding
        .ways_out
        .iter_mut()
        .flat_map(|it| it.command.iter_mut().chain([&mut it.action, &mut it.cost]));
    commands.for_each(|it| known.hide(it));
    // An edit is printed, and would be wrong with a part hidden. It is left to a person.
    let repeats_one = finding.edits.iter().any(|edit| match &edit.operation {
        Operation::Add { value } | Operation::Replace { value } => {
            let mut shown = value.clone();
            known.hide_value(&edit.path.to_string(), &mut shown);
            shown != *value
        }
        Operation::Remove | Operation::Move { .. } => false,
    });
    if repeats_one {
        finding.edits.clear();
    }
}
