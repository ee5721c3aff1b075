//! `mwrs health`: a row for each moment.

use super::page::{Page, Span, Tone, text};
use super::{View, parts};
use crate::k8s::workload::Moment;
use crate::report::{HealthMoment, Report, Rollout, RuleResult};
use crate::words;

/// The whole error is in the finding.
const MOST_ERROR: usize = 36;

pub fn page(report: &Report, view: &View) -> Page {
    let mut page = Page::default();
    for rollout in &report.rollouts {
        let moments = rollout.health.as_deref().unwrap_or_default();
        page.gap();
        page.essential(|page| verdict(page, rollout, moments));
        table(&mut page, moments, view);
        for finding in &rollout.findings {
            parts::brief(&mut page, finding);
            page.field(1, "Fix", &finding.fix);
        }
        parts::assumptions(&mut page, rollout);
    }
    parts::footer(&mut page, report, parts::brief);
    page
}

fn verdict(page: &mut Page, rollout: &Rollout, moments: &[HealthMoment]) {
    let built = || moments.iter().filter(|it| it.moment.is_some());
    let count = |right| built().filter(|it| it.right == right).count();
    let all = words::count(built().count(), "situation");
    let verdict = match (count(Some(false)), count(None)) {
        (0, 0) if built().any(|it| it.moment == Some(Moment::Broken)) => {
            Tone::Good.on(format!("The rules give the right status in all {all}."))
        }
        (0, 0) => Tone::Warn.on("No workload starts here, so no rule can stop a bad release."),
        (0, unknown) => Tone::Warn.on(format!("{unknown} of {all} cannot be judged.")),
        (wrong, _) => Tone::Bad.on(format!(
            "The rules give the wrong status in {wrong} of {all}."
        )),
    };
    page.heading([Tone::Strong.on(rollout.id()), text("  "), verdict]);
}

fn table(page: &mut Page, moments: &[HealthMoment], view: &View) {
    let mut conditions = vec!["Progressing", "Degraded"];
    for rule in moments.iter().flat_map(|moment| &moment.rules) {
        if !conditions.contains(&rule.condition.as_str()) {
            conditions.push(&rule.condition);
        }
    }
    let broken = moments.iter().filter_map(|it| it.workload.as_ref());
    let has_several = broken.clone().any(|it| Some(it) != broken.clone().next());
    let row = |moment: &HealthMoment| {
        let name = (moment
            .moment
            .map(|it| it.to_string())
            .or(moment.file.clone()))
        .unwrap_or_default();
        let workload = moment.workload.as_ref().filter(|_| has_several);
        let mut cells = vec![
            text(moment.step.map_or("live".into(), |it| it.to_string())),
            text(workload.map_or(name.clone(), |it| format!("{name} {it}"))),
        ];
        cells.extend(conditions.iter().map(|it| results(moment, it, view)));
        cells.push(moment.status.map_or(Tone::Dim.on("unknown"), Span::from));
        cells.push(judgement(moment));
        cells
    };
    let titles = [&["step", "moment"], &conditions[..], &["hub sees", "right"]].concat();
    page.table(&titles, moments.iter().map(row).collect());
}

/// One word if every object gives the same; else each object with its own.
fn results(moment: &HealthMoment, condition: &str, view: &View) -> Span {
    let rules = moment.rules.iter().filter(|it| it.condition == condition);
    let word = |rule: &RuleResult| match (&rule.error, rule.result) {
        (Some(error), _) if view.wide => format!("error: {error}"),
        (Some(error), _) => words::clip(&format!("error: {error}"), MOST_ERROR),
        (None, Some(result)) => result.to_string(),
        (None, None) => "not run".into(),
    };
    let first = rules.clone().next().map(word).unwrap_or_default();
    let has_error = rules.clone().any(|rule| rule.error.is_some());
    let tone = if has_error { Tone::Bad } else { Tone::Plain };
    if rules.clone().all(|rule| word(rule) == first) {
        return tone.on(first);
    }
    // What is false has the least to tell.
    let telling = rules
        .clone()
        .filter(|rule| rule.result != Some(false) || rule.error.is_some());
    let each: Vec<String> = telling
        .map(|it| format!("{} {}", it.object, word(it)))
        .collect();
    let rest = match each.len() < rules.count() {
        true => ", else false",
        false => "",
    };
    tone.on(words::list(&each, if view.wide { usize::MAX } else { 2 }) + rest)
}

fn judgement(moment: &HealthMoment) -> Span {
    match (moment.right, moment.moment) {
        (Some(true), _) => Tone::Good.on("yes"),
        (Some(false), Some(Moment::Healthy)) => Tone::Bad.on("NO, it is healthy"),
        (Some(false), Some(Moment::Broken)) => Tone::Bad.on("NO, it is broken"),
        (Some(false), Some(Moment::Starting)) => Tone::Bad.on("NO, it is starting"),
        (Some(false), _) => Tone::Bad.on("NO, too early"),
        (None, Some(_)) => Tone::Dim.on("unknown"),
        (None, None) => text(""),
    }
}
