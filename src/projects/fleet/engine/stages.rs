//! A staged update run that has yet to start: its stages in order, then its deletions.

use std::rc::Rc;

use jiff::{SignedDuration, Timestamp};

use super::binding::BindingState;
use super::rollout::{Bindings, Cause};
use crate::engine::{TargetId, Verb, Write};
use crate::k8s::duration;

/// An approval is assumed to be given as soon as it is asked for, but it never falls in one wave.
const APPROVAL: SignedDuration = SignedDuration::from_secs(1);

pub struct Stage {
    pub name: String,
    /// In the order in which they are updated.
    pub clusters: Vec<TargetId>,
    pub concurrency: usize,
    pub approval_before: bool,
    pub wait_after: SignedDuration,
    pub approval_after: bool,
}

#[derive(Clone)]
pub struct Stages {
    pub all: Rc<[Stage]>,
    pub current: usize,
    has_begun: bool,
    /// When the task before or after the current stage ends.
    pub resumes: Option<Timestamp>,
}

impl Stages {
    pub fn new(all: Vec<Stage>) -> Self {
        Self {
            all: all.into(),
            current: 0,
            has_begun: false,
            resumes: None,
        }
    }

    fn has_waited(&mut self, now: Timestamp, wait: SignedDuration, needs_approval: bool) -> bool {
        let wait = if needs_approval {
            wait.max(APPROVAL)
        } else {
            wait
        };
        self.resumes.get_or_insert(duration::after(now, wait));
        self.resumes.take_if(|end| *end <= now).is_some()
    }

    pub fn advance(&mut self, bindings: &mut Bindings) -> Vec<Write<Cause>> {
        let (all, now) = (self.all.clone(), bindings.now);
        while let Some(stage) = all.get(self.current) {
            self.has_begun =
                self.has_begun || self.has_waited(now, SignedDuration::ZERO, stage.approval_before);
            if !self.has_begun {
                return Vec::new();
            }
            let (writes, is_done) = stage.update(bindings);
            if !is_done || !self.has_waited(now, stage.wait_after, stage.approval_after) {
                return writes;
            }
            (self.current, self.has_begun) = (self.current + 1, false);
        }
        let mut writes = Vec::new();
        bindings.delete(|binding| {
            let goes = binding.state == BindingState::Unscheduled;
            writes.extend(goes.then(|| Write::delete(binding.cluster, Cause::Unscheduled)));
            goes
        });
        writes
    }
}

impl Stage {
    /// Writes to the first clusters that are not available yet, and tells whether none is left.
    fn update(&self, bindings: &mut Bindings) -> (Vec<Write<Cause>>, bool) {
        let (setup, mut writes, mut busy) = (bindings.setup.clone(), Vec::new(), 0);
        let ids = self
            .clusters
            .iter()
            .filter_map(|it| setup.of_cluster.get(it.0))
            .flatten();
        for id in ids {
            let Some(at) = bindings.place(*id) else {
                continue;
            };
            let binding = &mut bindings.all[at];
            let is_due = binding.is_outdated || binding.state == BindingState::Scheduled;
            let is_through =
                binding.report.is_available || binding.report.diff_reported == Some(true);
            if binding.deleted.is_some() || (!is_due && is_through) {
                continue;
            }
            if is_due {
                let verb = if binding.is_live() {
                    Verb::Update
                } else {
                    Verb::Create
                };
                writes.push(Write::put(
                    verb,
                    binding.cluster,
                    Cause::Rollout,
                    binding.wanted,
                ));
                binding.rewrite(bindings.now);
            }
            busy += 1;
            if busy >= self.concurrency {
                break;
            }
        }
        (writes, busy == 0)
    }
}
