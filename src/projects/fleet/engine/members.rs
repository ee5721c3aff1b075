//! How the hub and a member agent answer a write to a binding, in a simulation.

use jiff::{SignedDuration, Timestamp};

use super::binding::{Binding, BindingReport, BindingState};
use super::rollout::{AgentView, Bindings};
use crate::engine::{Event, Health, TargetId, Timer, TimerKind};
use crate::k8s::duration;

/// A waiting period must be over, not just reached.
const A_MOMENT: SignedDuration = SignedDuration::from_secs(1);

/// The binding that the scheduler makes in place of an evicted one.
#[derive(Clone, Copy)]
pub struct Successor {
    pub evicted: TargetId,
    pub binding: Binding,
}

impl Bindings {
    /// Lets the hub write the conditions that need no news from a member.
    pub fn refresh(&mut self) {
        for binding in &mut self.all {
            if let Some((_, report)) = binding.refresh.take_if(|(due, _)| *due <= self.now) {
                binding.report = report;
            }
        }
    }

    pub fn next_timer(&self) -> Option<Timer> {
        let times = self.all.iter().flat_map(|binding| {
            let ready = binding.report.waits_until;
            let ready = ready.map(|end| duration::after(end, A_MOMENT));
            ready.into_iter().chain(binding.refresh.map(|(due, _)| due))
        });
        Some(Timer {
            at: times.filter(|time| *time > self.now).min()?,
            kind: TimerKind::Decides,
        })
    }

    pub fn observe(&mut self, cluster: TargetId, event: Event, now: Timestamp) {
        let setup = self.setup.clone();
        for id in setup.of_cluster.get(cluster.0).into_iter().flatten() {
            let Some(at) = self.place(*id) else {
                continue;
            };
            let binding = &mut self.all[at];
            match event {
                Event::Reconnected => binding.is_unreachable = false,
                Event::CleanedUp if binding.deleted.is_some() => drop(self.all.remove(at)),
                Event::Reported(health) if binding.is_awaited() => {
                    binding.report = setup.agent_view.report(health, now, setup.waiting_period);
                    (binding.refresh, binding.last_event) = (None, Some(now));
                    binding.is_unreachable = false;
                }
                _ => {}
            }
        }
    }

    pub fn add(&mut self, binding: Binding) {
        let at = self.all.partition_point(|other| other.id < binding.id);
        self.all.insert(at, binding);
    }
}

impl Binding {
    fn is_awaited(&self) -> bool {
        self.state != BindingState::Scheduled && self.deleted.is_none() && !self.report.is_available
    }
}

impl AgentView {
    fn report(self, health: Health, now: Timestamp, period: SignedDuration) -> BindingReport {
        let nothing = BindingReport::default();
        let is_noticed = match health {
            Health::Healthy => false,
            Health::Failing => true,
            Health::Broken => !self.hides_faults && !self.only_diffs,
        };
        if self.only_diffs {
            BindingReport {
                diff_reported: Some(!is_noticed),
                ..nothing
            }
        } else if is_noticed {
            BindingReport {
                is_broken: true,
                ..nothing
            }
        } else {
            BindingReport {
                is_available: true,
                available_since: Some(now),
                waits_until: self.has_untrackable.then(|| duration::after(now, period)),
                ..nothing
            }
        }
    }
}
