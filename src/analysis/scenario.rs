//! The what-ifs of a simulation.

use std::fmt;
use std::str::FromStr;

use globset::{Glob, GlobMatcher};
use jiff::SignedDuration;

use super::clock::StandIn;
use crate::controller::Wording;
use crate::engine::Health;
use crate::k8s::{LabelSelector, Labels};
use crate::words;

#[derive(Clone, Debug)]
pub struct Scenario {
    /// How long a target takes to report.
    pub duration: SignedDuration,
    pub fail: Vec<Pattern>,
    pub offline: Vec<Pattern>,
    pub slow: Vec<(Pattern, SignedDuration)>,
    /// The worst of what the release changes breaks, on every target that gets it.
    pub bad_release: bool,
    /// Targets that are failing or silent today succeed too.
    pub recover: bool,
}

impl Default for Scenario {
    fn default() -> Self {
        Self {
            duration: SignedDuration::from_mins(5),
            fail: Vec::new(),
            offline: Vec::new(),
            slow: Vec::new(),
            bad_release: false,
            recover: false,
        }
    }
}

impl Scenario {
    pub fn patterns(&self) -> impl Iterator<Item = &Pattern> {
        self.fail
            .iter()
            .chain(&self.offline)
            .chain(self.slow.iter().map(|(pattern, _)| pattern))
    }

    /// For the target that `matches` speaks for. `is_lost` says that it is out of touch today.
    pub(super) fn stand_in(&self, matches: impl Fn(&Pattern) -> bool, is_lost: bool) -> StandIn {
        let slow = self.slow.iter().rfind(|(pattern, _)| matches(pattern));
        let health = if self.offline.iter().any(&matches) {
            None
        } else if self.fail.iter().any(&matches) {
            Some(Health::Failing)
        } else if is_lost && !self.recover && slow.is_none() {
            None
        } else if self.bad_release {
            Some(Health::Broken)
        } else {
            Some(Health::Healthy)
        };
        StandIn {
            health,
            takes: slow.map_or(self.duration, |(_, takes)| *takes),
            is_slow: slow.is_some(),
        }
    }

    /// A sentence for each assumption.
    pub(super) fn describe<R: Wording>(&self) -> Vec<String> {
        let (noun, release, failure) = (R::NOUN, R::RELEASE, R::FAILURE);
        let outcome = if self.bad_release {
            "fails"
        } else {
            "succeeds"
        };
        let takes = words::span(self.duration);
        let mut lines = vec![format!(
            "Each {noun} {outcome} {takes} after it gets {release}, and the hub acts at once."
        )];
        for pattern in &self.fail {
            lines.push(format!(
                "{pattern} fails when it gets {release}: {failure}."
            ));
        }
        for pattern in &self.offline {
            lines.push(format!("{pattern} never reports."));
        }
        for (pattern, takes) in &self.slow {
            lines.push(format!("{pattern} takes {}.", words::span(*takes)));
        }
        lines
    }
}

/// Picks targets by name, glob or label selector.
#[derive(Clone, Debug)]
pub enum Pattern {
    Names(Vec<GlobMatcher>),
    Labels(LabelSelector),
}

impl Pattern {
    pub fn matches(&self, name: &str, labels: Option<&Labels>) -> bool {
        match self {
            Self::Names(globs) => globs.iter().any(|glob| glob.is_match(name)),
            Self::Labels(selector) => labels.is_some_and(|labels| selector.matches(labels)),
        }
    }

    /// `a,b` as `a` and `b`, so that a typo in one name is not hidden by the others.
    pub fn parts(&self) -> Vec<Self> {
        match self {
            Self::Names(globs) => globs
                .iter()
                .map(|glob| Self::Names(vec![glob.clone()]))
                .collect(),
            Self::Labels(_) => vec![self.clone()],
        }
    }
}

impl FromStr for Pattern {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text.contains(['=', '(']) || text.starts_with('!') {
            return text.parse().map(Self::Labels);
        }
        let globs = text
            .split(|c| c == ',' && !text.contains('{'))
            .map(|glob| Glob::new(glob).map(|g| g.compile_matcher()));
        globs
            .collect::<Result<_, _>>()
            .map(Self::Names)
            .map_err(|error| error.to_string())
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Names(globs) => f.write_str(
                &globs
                    .iter()
                    .map(|g| g.glob().glob())
                    .collect::<Vec<_>>()
                    .join(","),
            ),
            Self::Labels(selector) => selector.fmt(f),
        }
    }
}
