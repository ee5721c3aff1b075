//! The what-ifs of a simulation.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use globset::{Glob, GlobMatcher};
use jiff::SignedDuration;

use super::clock::{Run, StandIn};
use crate::controller::{Assessment, LoadedRollout, Wording};
use crate::engine::{Engine as _, Health, Progress, TargetId};
use crate::k8s::{LabelSelector, Labels, Store};
use crate::words;

/// This keeps a made-up number of replicas from running the clock out.
const MOST_TURNS: i64 = 10_000;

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
    /// A gate needs both the time of a good release and the reach of a bad one.
    pub runs_both: bool,
    /// A bad release works on these targets, by `TargetId`.
    pub spared: Vec<bool>,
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
            runs_both: false,
            spared: Vec::new(),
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

pub fn run<R: Wording>(
    store: &Store,
    loaded: &R,
    start: &Assessment<'_, R::Engine>,
    scenario: &Scenario,
) -> Run<R::Engine> {
    let names = loaded.target_names();
    let mut is_lost = vec![false; names.len()];
    for target in &start.targets {
        is_lost[target.id] |= target.is_unreachable || target.progress == Progress::Silent;
    }
    let stand_in = |(id, (name, is_lost)): (usize, (&String, bool))| -> StandIn {
        let matches =
            |pattern: &Pattern| pattern.matches(name, labels(store, loaded, name).map(Arc::as_ref));
        let mut stand_in = scenario.stand_in(matches, is_lost);
        // A failure shows on the first machine.
        if stand_in.health == Some(Health::Healthy) && !stand_in.is_slow {
            let turns = start.step.before.turns(TargetId(id)).min(MOST_TURNS);
            stand_in.takes = stand_in.takes.saturating_mul(turns as i32);
        }
        if stand_in.health == Some(Health::Broken) && scenario.spared.get(id) == Some(&true) {
            stand_in.health = Some(Health::Healthy);
        }
        stand_in
    };
    Run::new(
        start,
        names
            .iter()
            .zip(is_lost)
            .enumerate()
            .map(stand_in)
            .collect(),
        // Of all patterns, only `*` is sure to match a name that is yet to be made up.
        scenario.stand_in(|pattern| pattern.matches("", None), false),
        scenario.recover,
    )
}

pub fn labels<'s, R: LoadedRollout>(
    store: &'s Store,
    loaded: &R,
    target: &str,
) -> Option<&'s Arc<Labels>> {
    let kind = R::TARGET_KIND?;
    let namespace = match kind.namespaced {
        true => loaded.object().namespace.as_str(),
        false => "",
    };
    Some(&store.get(kind, namespace, target)?.labels)
}
