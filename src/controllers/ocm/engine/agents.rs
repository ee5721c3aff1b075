//! Stand-ins for the work agents, which report as real ones would for this template.

use jiff::Timestamp;

use super::setup::Rules;
use super::state::ReplicaSetEngine;
use super::work::{AgentReport, Work};
use crate::engine::{Event, Health, TargetId};
use crate::k8s::Truth;

pub fn observe(engine: &mut ReplicaSetEngine, cluster: TargetId, event: Event, now: Timestamp) {
    let (rules, works) = (engine.setup.rules, &mut engine.works[cluster]);
    match event {
        Event::Reconnected => engine.unreachable[cluster] = false,
        Event::CleanedUp => works.retain(|work| work.deleted.is_none()),
        Event::PickedUp => {
            let is_new = |work: &&mut Work| {
                work.is_up_to_date && work.deleted.is_none() && work.written == Some(now)
            };
            works
                .iter_mut()
                .filter(is_new)
                .for_each(|work| start(work, rules, now));
        }
        Event::Reported(health) => {
            let is_current = |work: &&mut Work| work.is_up_to_date && !work.is_foreign;
            works
                .iter_mut()
                .filter(is_current)
                .for_each(|work| finish(work, rules, health, now));
        }
    }
    engine.refresh(cluster);
}

/// It is applied, and under way. From here a deadline can run.
fn start(work: &mut Work, rules: Rules, now: Timestamp) {
    let (generation, reports) = (work.generation, &mut work.reports);
    set(&mut reports.applied, Some(true), generation, now);
    set(
        &mut reports.progressing,
        rules.progressing.then_some(true),
        generation,
        now,
    );
    set(
        &mut reports.degraded,
        rules.degraded.then_some(false),
        generation,
        now,
    );
    (work.id, work.has_finalizer) = (None, true);
}

fn finish(work: &mut Work, rules: Rules, health: Health, now: Timestamp) {
    let (generation, reports) = (work.generation, &mut work.reports);
    let is_ill = health != Health::Healthy;
    set(&mut reports.applied, Some(true), generation, now);
    set(
        &mut reports.available,
        Some(health != Health::Failing),
        generation,
        now,
    );
    set(
        &mut reports.progressing,
        rules.progressing.then_some(is_ill),
        generation,
        now,
    );
    set(
        &mut reports.degraded,
        rules.degraded.then_some(is_ill),
        generation,
        now,
    );
    work.id = None;
}

/// As Kubernetes sets a condition: its time moves only when its status does.
fn set(report: &mut Option<AgentReport>, value: Option<bool>, generation: i64, now: Timestamp) {
    *report = value.map(|value| {
        let status = if value { Truth::True } else { Truth::False };
        let unchanged = report.filter(|old| old.status == status);
        AgentReport {
            status,
            generation,
            since: unchanged.map_or(now, |old| old.since),
        }
    });
}
