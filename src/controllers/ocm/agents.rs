//! Stand-ins for the work agents, which report as real ones would for this template.

use jiff::{SignedDuration, Timestamp};

use super::engine::Slot;
use super::template::Template;
use super::work::{Report, Work};
use crate::k8s::Truth;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Health {
    Healthy,
    /// Applied, but not Available.
    Failing,
    /// The objects exist, and the workload in them is broken.
    Broken,
    Offline,
}

#[derive(Clone, Copy, Debug)]
pub struct Agent {
    pub health: Health,
    pub takes: SignedDuration,
}

/// Which conditions the template has rules for.
#[derive(Clone, Copy)]
pub struct Rules {
    pub progressing: bool,
    pub degraded: bool,
}

impl Rules {
    pub fn of(template: &Template) -> Self {
        Self {
            progressing: template.reports("Progressing"),
            degraded: template.reports("Degraded"),
        }
    }

    /// On picking a work up: it is applied, and under way. From here a deadline can run.
    pub fn start(self, work: &mut Work, now: Timestamp) {
        work.has_finalizer = true;
        set(&mut work.reports.applied, Some(true), work.generation, now);
        set(
            &mut work.reports.progressing,
            self.progressing.then_some(true),
            work.generation,
            now,
        );
        set(
            &mut work.reports.degraded,
            self.degraded.then_some(false),
            work.generation,
            now,
        );
    }

    /// When its time is up: terminating works go, and the others show how they fare.
    pub fn finish(self, slot: &mut Slot, health: Health, has_news: bool, now: Timestamp) {
        slot.retain(|work| work.deleted.is_none());
        let is_ill = health != Health::Healthy;
        for work in slot
            .iter_mut()
            .filter(|work| has_news && work.is_up_to_date && !work.is_foreign)
        {
            set(&mut work.reports.applied, Some(true), work.generation, now);
            set(
                &mut work.reports.available,
                Some(health != Health::Failing),
                work.generation,
                now,
            );
            set(
                &mut work.reports.progressing,
                self.progressing.then_some(is_ill),
                work.generation,
                now,
            );
            set(
                &mut work.reports.degraded,
                self.degraded.then_some(is_ill),
                work.generation,
                now,
            );
        }
    }
}

/// As Kubernetes sets a condition: its time moves only when its status does.
fn set(report: &mut Option<Report>, value: Option<bool>, generation: i64, now: Timestamp) {
    *report = value.map(|value| {
        let status = if value { Truth::True } else { Truth::False };
        Report {
            status,
            generation,
            since: report
                .filter(|old| old.status == status)
                .map_or(now, |old| old.since),
        }
    });
}
