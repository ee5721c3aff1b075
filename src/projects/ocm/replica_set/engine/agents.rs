//! Stand-ins for the work agents, which report as real ones would for this template.

use std::rc::Rc;

use jiff::Timestamp;

use super::setup::Setup;
use super::state::ReplicaSetEngine;
use super::work::{AgentReport, RuleError, Work};
use crate::engine::{Event, Health, TargetId};
use crate::k8s::Truth;
use crate::projects::ocm::api::release::Release;
use crate::projects::ocm::work::{Apply, Reading};

/// One agent at one moment.
struct Agent<'e> {
    setup: &'e Setup,
    release: Release,
    now: Timestamp,
}

pub fn observe(engine: &mut ReplicaSetEngine, cluster: TargetId, event: Event, now: Timestamp) {
    let agent = Agent {
        setup: &engine.setup,
        release: engine.release,
        now,
    };
    let works = &mut engine.works[cluster];
    let is_current = |work: &&mut Work| work.is_up_to_date && !work.is_foreign;
    let is_new =
        |work: &&mut Work| is_current(work) && work.deleted.is_none() && work.written == Some(now);
    match event {
        Event::TakesTurn(_) => return,
        Event::Reconnected => engine.unreachable[cluster] = false,
        Event::CleanedUp => works.retain(|work| work.deleted.is_none()),
        Event::PickedUp(health) => (works.iter_mut().map(Rc::make_mut).filter(is_new))
            .for_each(|work| agent.start(work, health)),
        Event::Lingers => {
            (works.iter_mut().map(Rc::make_mut).filter(is_new)).for_each(|work| agent.linger(work))
        }
        Event::Reported(health) => (works.iter_mut().map(Rc::make_mut).filter(is_current))
            .for_each(|work| agent.finish(work, health)),
    }
    engine.refresh(cluster);
}

/// Whether the hub counts the cluster as succeeded at the agent's first look.
pub fn is_instant(engine: &ReplicaSetEngine, cluster: TargetId, health: Health) -> bool {
    let mut current = engine.works[cluster]
        .iter()
        .filter(|work| work.is_up_to_date && work.is_live());
    engine.release.reads_progressing()
        && current.any(|work| {
            let forecast = &engine.setup.forecasts[work.delta];
            forecast.apply == Apply::Succeeds
                && !engine.setup.is_frozen(work)
                && forecast.readings(engine.release, health).is_instant()
        })
}

impl Agent<'_> {
    /// The agent picks the work up, and from then on a deadline can run.
    fn start(&self, work: &mut Work, health: Health) {
        let forecast = &self.setup.forecasts[work.delta];
        (work.id, work.has_finalizer) = (None, true);
        if health == Health::Failing {
            self.force(work, false);
        } else if self.apply(work, forecast.apply == Apply::Fails) {
            // A success is held back until the rest of the wave reports.
            let starting = forecast.readings(self.release, health).starting;
            if !starting.is_success() {
                self.report(work, starting);
            }
        }
    }

    fn linger(&self, work: &mut Work) {
        if work.is_reported() && super::is(work.reports.applied, Truth::True) {
            self.force(work, false);
        }
    }

    fn finish(&self, work: &mut Work, health: Health) {
        let forecast = &self.setup.forecasts[work.delta];
        work.id = None;
        let generation = work.generation;
        self.set(
            &mut work.reports.available,
            Some(health != Health::Failing),
            generation,
        );
        if health == Health::Failing {
            return self.force(work, true);
        }
        // A bad release can be past the cluster before a later apply fails.
        let fails = forecast.apply == Apply::Fails
            || (forecast.apply == Apply::FailsLater && health == Health::Healthy);
        let reading = match self.apply(work, fails) {
            true if work.is_wedged => match forecast.readings(self.release, Health::Broken).end {
                // Another workload's rules may be what misses a bad release.
                end if end.is_success() => forecast.readings(self.release, health).starting,
                end => end,
            },
            true => forecast.readings(self.release, health).end,
            false => forecast.at_rest[self.release as usize],
        };
        self.report(work, reading);
    }

    /// Whether the objects are now as the template has them.
    fn apply(&self, work: &mut Work, fails: bool) -> bool {
        if self.setup.is_frozen(work) {
            self.set(&mut work.reports.complete, Some(true), work.generation);
            return false;
        }
        work.reports.complete = None;
        self.set(&mut work.reports.applied, Some(!fails), work.generation);
        !fails
    }

    /// A what-if overrides the rules: the cluster is Progressing, wherever a rule could say so.
    fn force(&self, work: &mut Work, is_degraded: bool) {
        let (rules, generation, reports) = (self.setup.rules, work.generation, &mut work.reports);
        self.set(&mut reports.applied, Some(true), generation);
        self.set(
            &mut reports.progressing,
            rules.progressing.then_some(true),
            generation,
        );
        self.set(
            &mut reports.degraded,
            rules.degraded.then_some(is_degraded),
            generation,
        );
        work.rule_error = None;
    }

    fn report(&self, work: &mut Work, reading: Reading) {
        // The agent of a release that does not read them sets no conditions from rules.
        let reading = if self.release.reads_progressing() {
            reading
        } else {
            Reading::default()
        };
        self.set(
            &mut work.reports.progressing,
            reading.progressing,
            work.generation,
        );
        self.set(
            &mut work.reports.degraded,
            reading.degraded,
            work.generation,
        );
        work.rule_error = reading.has_error.then_some(RuleError::OfProgressing);
    }

    /// A condition's time moves only when its status does, as in Kubernetes.
    fn set(&self, report: &mut Option<AgentReport>, value: Option<bool>, generation: i64) {
        *report = value.map(|value| {
            let status = if value { Truth::True } else { Truth::False };
            let unchanged = report.filter(|old| old.status == status);
            AgentReport {
                status,
                generation,
                since: unchanged.map_or(self.now, |old| old.since),
            }
        });
    }
}
