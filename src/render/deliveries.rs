//! What a merge does through Policies and the other objects that reach all their clusters at once.

use std::collections::BTreeSet;

use super::page::{Page, Tone, text};
use super::{View, diff};
use crate::report::{Action, Delivery, Remediation, Report, Verb};
use crate::words;

const MOST_DELIVERIES: usize = 25;
const MOST_DELETIONS: usize = 20;
const MOST_LEAVING: usize = 100;

/// Those of which no Placement's part of the report tells, the worst first.
pub fn told(report: &Report) -> Vec<&Delivery> {
    let is_told = |it: &&Delivery| {
        !it.follows_placement || (it.removals().next().is_none() && !it.deletions.is_empty())
    };
    let mut all = Vec::from_iter(report.deliveries.iter().filter(is_told));
    all.sort_by_key(|it| {
        (
            it.deletions.is_empty(),
            it.deletes_nothing(),
            it.enforces.is_empty(),
        )
    });
    all
}

/// `3 clusters`, and words for those that are not known.
fn clusters<'a>(actions: impl Iterator<Item = &'a Action>) -> String {
    let targets = BTreeSet::from_iter(actions.map(|it| it.target.as_ref()));
    match (targets.iter().flatten().count(), targets.contains(&None)) {
        (0, _) => "clusters that are not known".into(),
        (count, false) => words::count(count, "cluster"),
        (count, true) => words::count(count, "cluster") + " and others that are not known",
    }
}

/// `Policy shop/till`, `3 Policies`, or `2 Policies and 1 Subscription`.
fn subject(all: &[&Delivery]) -> String {
    if let [one] = all {
        return one.title();
    }
    let kinds = BTreeSet::from_iter(all.iter().map(|it| it.kind.as_str())).into_iter();
    let counts = kinds.map(
        |kind| match all.iter().filter(|it| it.kind == kind).count() {
            count @ 2.. if kind == "Policy" => format!("{count} Policies"),
            count => words::count(count, kind),
        },
    );
    Vec::from_iter(counts).join(" and ")
}

/// `Enforces 1 changed object on 40 clusters at once; deletes none.`
pub fn sentence(report: &Report, may_clear: bool) -> Option<String> {
    let all = told(report);
    let those =
        |is: &dyn Fn(&Delivery) -> bool| Vec::from_iter(all.iter().copied().filter(|it| is(it)));
    let mut clauses = Vec::new();
    let removed = those(&|it| it.removals().next().is_some());
    if !removed.is_empty() {
        let from = clusters(removed.iter().flat_map(|it| it.removals()));
        clauses.push(format!("removes {} from {from}", subject(&removed)));
    }
    for (is_certain, verb) in [(true, "deletes"), (false, "may delete")] {
        let deletions = all.iter().flat_map(|it| &it.deletions);
        let subjects = BTreeSet::from_iter(
            deletions
                .filter(|it| it.certain == is_certain)
                .map(|it| &it.subject),
        );
        clauses.extend(subjects.first().map(|first| match subjects.len() - 1 {
            0 => format!("{verb} {first}"),
            more => format!("{verb} {first}, and {more} more"),
        }));
    }
    let enforcing = those(&|it| !it.enforces.is_empty());
    if !enforcing.is_empty() {
        let objects = BTreeSet::from_iter(enforcing.iter().flat_map(|it| &it.enforces));
        let on = clusters(enforcing.iter().flat_map(|it| it.writes()));
        clauses.push(format!(
            "enforces {} on {on} at once",
            words::count(objects.len(), "changed object")
        ));
    }
    for (verb, does, place) in [
        (Verb::Update, "updates", "on"),
        (Verb::Create, "deploys", "to"),
    ] {
        let own = those(&|it| it.enforces.is_empty() && it.writes().any(|it| it.action == verb));
        let actions = own
            .iter()
            .flat_map(|it| it.writes())
            .filter(|it| it.action == verb);
        let informs = own
            .iter()
            .all(|it| it.remediation_action == Some(Remediation::Inform));
        let only = if informs { ", to inform only" } else { "" };
        if !own.is_empty() {
            clauses.push(format!(
                "{does} {} {place} {} at once{only}",
                subject(&own),
                clusters(actions)
            ));
        }
    }
    clauses.first()?;
    if all.iter().all(|it| it.deletes_nothing()) {
        match all.iter().any(|it| it.has_unread_source) {
            true => clauses.push("what the new source holds was not read".into()),
            false => clauses.extend(may_clear.then(|| "deletes none".into())),
        }
    }
    Some(words::capitalise(&clauses.join("; ")) + ".")
}

pub fn add(page: &mut Page, report: &Report, view: &View) {
    let all = told(report);
    let most = if view.wide {
        all.len()
    } else {
        MOST_DELIVERIES
    };
    for delivery in all.iter().take(most) {
        page.gap();
        match delivery.deletes_nothing() {
            true => summary(page, delivery, view),
            false => page.essential(|page| summary(page, delivery, view)),
        }
        for note in &delivery.notes {
            page.line(1, [Tone::Dim.on(note)]);
        }
        diff::changes(page, &delivery.changes, view);
    }
    if let Some(rest) = all.get(most..).filter(|it| !it.is_empty()) {
        page.gap();
        let line = format!("… and {}; -o wide shows all", subject(rest));
        page.essential(|page| page.say(Tone::Plain, line));
    }
}

fn summary(page: &mut Page, delivery: &Delivery, view: &View) {
    let mode = match delivery.remediation_action {
        Some(Remediation::Enforce) => Tone::Warn.on("  enforce"),
        Some(Remediation::Inform) => text("  inform"),
        None => text(""),
    };
    page.heading([Tone::Strong.on(delivery.title()), mode]);
    for (verb, label) in [
        (Verb::Delete, "Removed from"),
        (Verb::Create, "Deployed to"),
        (Verb::Update, "Updated on"),
    ] {
        let own = || delivery.actions.iter().filter(move |it| it.action == verb);
        let named = |it: &Action| {
            let replicas = it
                .replicas
                .map(|it| format!(" ({})", words::count(it.unsigned_abs() as usize, "replica")));
            Some(it.target.clone()? + &replicas.unwrap_or_default())
        };
        let names = Vec::from_iter(own().filter_map(named));
        let most = view.most_names().max(if verb == Verb::Delete {
            MOST_LEAVING
        } else {
            0
        });
        if !names.is_empty() {
            page.field(
                1,
                &format!("{label} ({})", names.len()),
                words::list(&names, most),
            );
        }
        for among in own().filter_map(|it| it.among.as_ref()) {
            page.field(1, label, format!("{among}, which are not known"));
        }
    }
    let most = if view.wide {
        usize::MAX
    } else {
        MOST_DELETIONS
    };
    for deletion in delivery.deletions.iter().take(most) {
        let verb = if deletion.certain {
            "Deletes"
        } else {
            "May delete"
        };
        let (subject, targets) = (&deletion.subject, words::few(&deletion.targets));
        let line = format!(
            "{verb} {subject} on {targets}, because {}.",
            deletion.because
        );
        page.line(1, [Tone::Bad.on(line)]);
    }
    if let Some(rest) = delivery.deletions.get(most..).filter(|it| !it.is_empty()) {
        let rest = words::count(rest.len(), "more deletion");
        page.line(
            1,
            [Tone::Dim.on(format!("… and {rest}; -o wide shows all"))],
        );
    }
}
