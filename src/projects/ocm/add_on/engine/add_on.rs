//! One ManagedClusterAddOn, and how the hub keeps its `Progressing` condition.

use jiff::Timestamp;

use super::{ByHand, Config, Configs};
use crate::engine::{Health, TargetStatus};

#[derive(Clone, Debug, Default)]
pub struct AddOn {
    pub references: Vec<Reference>,
    /// The add-on's own configs, with their present hashes.
    pub own: Configs,
    pub has_unsupported_config: bool,
    /// Whether it has a `ManifestApplied` condition, true or false.
    pub has_first_report: bool,
    pub progressing: Option<Progressing>,
    pub works: Option<Works>,
    pub agent: Agent,
    /// Whether `Configured` is False, which stops the hub from rendering it.
    pub is_held: bool,
    pub created: Option<Timestamp>,
    pub deleted: Option<Timestamp>,
    pub has_finalizer: bool,
    pub by_hand: Option<ByHand>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reference {
    pub desired: Config,
    pub applied: Option<Config>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progressing {
    pub verdict: Verdict,
    /// When it last turned True or False.
    pub since: Timestamp,
}

/// The reason of the `Progressing` condition, which is True only for the one of that name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Unsupported,
    Waiting,
    Progressing,
    Completed,
    Failed,
}

/// All of an add-on's works, taken together.
#[derive(Clone, Debug)]
pub struct Works {
    /// What the works' annotations name, if they agree and can be read.
    pub configs: Option<Configs>,
    pub readiness: Readiness,
}

/// The worst is last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Readiness {
    Ready,
    Pending { since: Option<Timestamp> },
    Failed { since: Option<Timestamp> },
}

/// The `Available` condition, which the rollout never reads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Agent {
    #[default]
    Unknown,
    Available,
    Unavailable {
        since: Option<Timestamp>,
    },
}

impl AddOn {
    pub fn desired(&self) -> Configs {
        self.references.iter().map(|it| it.desired).collect()
    }

    pub fn has(&self, wanted: &Configs) -> bool {
        self.references.len() == wanted.all().len()
            && (self.references.iter()).all(|it| wanted.all().contains(&it.desired))
    }

    /// Also gives the time from which the soak or the deadline runs, if there is one.
    pub fn status(&self, wanted: &Configs) -> (TargetStatus, Option<Timestamp>) {
        let clock = |verdict| Some(self.progressing.filter(|it| it.verdict == verdict)?.since);
        if !self.has(wanted) {
            (TargetStatus::ToApply, None)
        } else if (self.references.iter()).all(|it| it.applied == Some(it.desired)) {
            (TargetStatus::Succeeded, clock(Verdict::Completed))
        } else if let Some(since) = clock(Verdict::Failed) {
            (TargetStatus::Failed, Some(since))
        } else {
            (TargetStatus::Progressing, clock(Verdict::Progressing))
        }
    }

    pub fn has_empty_hash(&self) -> bool {
        self.references.iter().any(|it| it.desired.hash.is_none())
    }

    /// Whether the agent has applied what the references name.
    pub fn is_ready(&self) -> bool {
        self.works.as_ref().is_some_and(|works| {
            works.readiness == Readiness::Ready
                && works.configs.as_ref().is_some_and(|it| self.has(it))
        })
    }

    /// Brings the `Progressing` condition up to date.
    pub fn judge(&mut self, now: Timestamp) {
        let verdict = if self.has_unsupported_config {
            Verdict::Unsupported
        } else if !self.has_first_report {
            Verdict::Waiting
        } else if self.has_empty_hash() || !self.is_ready() {
            Verdict::Progressing
        } else {
            Verdict::Completed
        };
        let is_true = |verdict| verdict == Verdict::Progressing;
        let earlier = (self.progressing).filter(|it| is_true(it.verdict) == is_true(verdict));
        let since = earlier.map_or(now, |it| it.since);
        self.progressing = Some(Progressing { verdict, since });
        if verdict == Verdict::Completed {
            for reference in &mut self.references {
                reference.applied = Some(reference.desired);
            }
        }
    }

    /// Sets the references, and tells whether the works change, so that the agent has to report.
    pub fn configure(&mut self, configs: &Configs, now: Timestamp) -> bool {
        let reference = |desired: &Config| {
            let mut earlier = self.references.iter();
            let earlier = earlier.find(|it| it.desired.name == desired.name);
            Reference {
                desired: *desired,
                applied: earlier.and_then(|it| it.applied),
            }
        };
        self.references = configs.all().iter().map(reference).collect();
        let is_same = |works: &Works| {
            works
                .configs
                .as_ref()
                .is_some_and(|it| it.has_content_of(configs))
        };
        let unchanged = self.works.take().filter(is_same);
        let waiting = Readiness::Pending { since: Some(now) };
        self.works = Some(Works {
            configs: Some(configs.clone()),
            readiness: unchanged.as_ref().map_or(waiting, |it| it.readiness),
        });
        unchanged.is_none()
    }

    /// The references, with the present hash for each of the add-on's own configs.
    pub fn with_own_hashes(&self) -> Configs {
        let current = |it: &Reference| self.own.named(it.desired.name).unwrap_or(it.desired);
        self.references.iter().map(current).collect()
    }

    pub fn report(&mut self, health: Health, now: Timestamp) {
        self.has_first_report = true;
        self.works = Some(Works {
            configs: Some(self.desired()),
            readiness: match health {
                Health::Healthy | Health::Broken => Readiness::Ready,
                Health::Failing => Readiness::Failed { since: Some(now) },
            },
        });
        self.agent = match health {
            Health::Healthy => Agent::Available,
            Health::Broken | Health::Failing => Agent::Unavailable { since: None },
        };
    }
}
