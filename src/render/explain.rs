//! `mwrs explain`, for the person on call: the cause first, then what to do.

use jiff::Timestamp;

use super::page::{Block, Page, Tone, text};
use super::{View, overview, parts, targets};
use crate::report::{
    Action, Aim, Concern, Finding, Phase, Report, Rollout, Target, TargetStatus, WayOut,
};
use crate::words;

pub fn page(report: &Report, focus: Option<&str>, view: &View) -> Page {
    let mut page = Page::default();
    if let Some(name) = focus {
        let there = (report.rollouts.iter()).filter(|it| it.rows_of(name).next().is_some());
        if there.count() > 1 && !view.wide {
            overview::of_target(&mut page, report, name, view);
        } else {
            for rollout in parts::by_urgency(report) {
                story(&mut page, rollout, name, report.now, view);
            }
        }
        page.gap();
        report.gaps().for_each(|gap| parts::brief(&mut page, gap));
        parts::closing(&mut page, report);
        return page;
    }
    parts::fleet_verdict(&mut page, report);
    let is_quiet = |it: &&Rollout| {
        report.rollouts.len() > 1
            && it.phase.is_done()
            && !it.findings.iter().any(Finding::is_present_trouble)
    };
    let (done, open): (Vec<_>, Vec<_>) = parts::by_urgency(report).into_iter().partition(is_quiet);
    if open.len() > 1 && !view.wide {
        overview::by_cause(&mut page, report, view);
    } else {
        for rollout in open {
            page.gap();
            explain(&mut page, rollout, report.now, view);
        }
        page.gap();
        overview::fold(&mut page, done.into_iter(), "Done");
    }
    parts::footer(&mut page, report, parts::brief);
    page
}

fn explain(page: &mut Page, rollout: &Rollout, now: Timestamp, view: &View) {
    let is_halted = matches!(rollout.phase, Phase::Stuck | Phase::Unknown);
    let cause = rollout.worst().filter(|_| is_halted);
    page.essential(|page| {
        parts::verdict(page, rollout);
        if let Some(cause) = cause {
            page.gap();
            page.line(
                0,
                [
                    Tone::Bad.on("Cause:"),
                    text(format!(" {}", cause.message)).quoting(),
                    Tone::Dim.on(format!(" [{}]", cause.code)),
                ],
            );
        }
    });
    match cause {
        Some(cause) => {
            details(page, cause, rollout, now, view);
            if let Some(place) = cause.place() {
                page.field(1, "Where", place);
            }
            if !rollout.actions.is_empty() {
                parts::next_wave(page, rollout, now, view);
            }
        }
        None => {
            parts::next_wave(page, rollout, now, view);
            let is_busy = |t: &Target| {
                t.reason.concern != Concern::Routine
                    || (t.since.is_some() && t.status != TargetStatus::Succeeded)
            };
            page.fold("In progress", |page| {
                targets::table(page, rollout, is_busy, now, view)
            });
        }
    }
    page.gap();
    parts::counts(page, rollout);
    parts::versions(page, rollout, view);
    for fact in rollout.facts.iter().filter(|it| view.wide || !it.is_minor) {
        page.quote(1, &fact.label, &fact.text);
    }
    let mut offered = Vec::new();
    if let Some(cause) = cause {
        ways_out(page, cause, &mut offered);
    }
    for finding in rollout
        .findings
        .iter()
        .filter(|finding| cause.is_none_or(|cause| !std::ptr::eq(cause, *finding)))
    {
        page.gap();
        if finding.is_present_trouble() {
            parts::brief(page, finding);
            page.fold(format!("More on {}", finding.code), |page| {
                details(page, finding, rollout, now, view);
                ways_out(page, finding, &mut offered);
            });
        } else if finding.ways_out.iter().any(|it| it.command.is_some()) {
            parts::brief(page, finding);
            ways_out(page, finding, &mut offered);
        } else {
            parts::with_fix(page, finding);
        }
    }
    one_at_a_time(page, &offered);
    parts::assumptions(page, rollout);
}

fn details(page: &mut Page, finding: &Finding, rollout: &Rollout, now: Timestamp, view: &View) {
    if !finding.targets.is_empty() {
        let label = words::capitalise(&words::count(finding.targets.len(), rollout.noun));
        page.field(1, &label, words::list(&finding.targets, view.most_names()));
    }
    if let Some(since) = finding.since {
        page.field(1, "Since", words::moment(since, now));
    }
    page.field(1, "Clears by itself", clears(finding, rollout, now));
    for evidence in &finding.evidence {
        page.quote(1, "Evidence", evidence);
    }
}

fn clears(finding: &Finding, rollout: &Rollout, now: Timestamp) -> String {
    let named = rollout.named_by(finding);
    let all = |is_so: fn(&&Target) -> bool| !named.is_empty() && named.iter().all(is_so);
    // A hub forgets a timeout as soon as the cluster succeeds. A machine is replaced instead.
    let can_recover =
        rollout.noun == "cluster" && named.iter().any(|it| it.status == TargetStatus::TimeOut);
    match finding.clears_at {
        Some(time) => format!("yes, at {}", words::moment(time, now)),
        None if can_recover => {
            "possibly. A cluster that is past its deadline still succeeds if it becomes healthy"
                .into()
        }
        None if all(|it| it.is_out_of_touch()) => "only if the agent reports again".into(),
        None => "no".into(),
    }
}

/// `offered` are the ways out that the page has already, for another finding.
fn ways_out<'f>(page: &mut Page, finding: &'f Finding, offered: &mut Vec<&'f WayOut>) {
    page.gap();
    page.field(0, "Fix", &finding.fix);
    for way in &finding.ways_out {
        if offered.contains(&way) {
            page.field(1, "Or, as above", &way.action);
            continue;
        }
        offered.push(way);
        page.field(1, "Or", &way.action);
        if let Some(result) = &way.result {
            page.line(2, [text(result)]);
        }
        page.line(2, [Tone::Warn.on("Cost:"), text(format!(" {}", way.cost))]);
        page.blocks.extend(
            way.command
                .iter()
                .map(|it| Block::Command(Tone::Busy.on(it))),
        );
    }
}

fn story(page: &mut Page, rollout: &Rollout, name: &str, now: Timestamp, view: &View) {
    let about = |finding: &&Finding| finding.targets.iter().any(|target| target == name);
    let targets: Vec<&Target> = rollout
        .targets
        .iter()
        .filter(|target| target.name == name)
        .collect();
    let findings: Vec<&Finding> = rollout.findings.iter().filter(about).collect();
    if targets.is_empty() && findings.is_empty() {
        return;
    }
    page.gap();
    for target in &targets {
        let detail = text(format!("  {}", targets::describe(target))).quoting();
        page.verdict([
            Tone::Strong.on(name),
            text("  "),
            target.status.into(),
            detail,
        ]);
        page.line(
            1,
            [
                Tone::Strong.on("Rollout:"),
                text(format!(" {}, which is ", rollout.id())),
                rollout.phase.into(),
            ],
        );
        if let Some(since) = target.since {
            page.field(1, "Since", words::moment(since, now));
        }
        let mut versions = rollout.versions.iter();
        if let Some(version) = versions.find(|it| it.targets.iter().any(|it| it == name)) {
            let age = if version.current {
                "the current one"
            } else {
                "an earlier one"
            };
            page.field(1, "Version", format!("{}, {age}", version.name));
        }
        for fact in &target.story {
            page.quote(1, &fact.label, &fact.text);
        }
    }
    if targets.is_empty() {
        page.verdict([
            Tone::Strong.on(name),
            text(format!("  is not selected by {}", rollout.id())),
        ]);
    }
    let is_for = |action: &&Action| {
        let candidates = action.any_of.as_deref().unwrap_or_default();
        action.target.iter().chain(candidates).any(|it| it == name)
    };
    let actions = Vec::from_iter(rollout.actions.iter().filter(is_for));
    if !actions.is_empty() {
        page.gap();
        page.field(0, "In the next wave", "");
        parts::actions(page, actions, rollout.noun, view);
    }
    let holds_all = rollout
        .worst()
        .filter(|cause| rollout.phase <= Phase::Unknown && !about(cause));
    let mut offered = Vec::new();
    for finding in findings.into_iter().chain(holds_all) {
        page.gap();
        parts::brief(page, finding);
        ways_out(page, finding, &mut offered);
    }
    one_at_a_time(page, &offered);
}

/// Two patches that each create the same list overwrite each other.
fn one_at_a_time(page: &mut Page, offered: &[&WayOut]) {
    if offered
        .iter()
        .filter(|way| way.command.is_some() && way.aim != Aim::RollBack)
        .count()
        > 1
    {
        page.gap();
        let caution = "Run only one of these commands, then run mwrs explain again. Each is written for the hub as it is now, and can undo another.";
        page.say(Tone::Warn, caution);
    }
}
