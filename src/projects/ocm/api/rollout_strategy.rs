//! A `rolloutStrategy` as it is written, and what its timers make of a cluster's status.

use jiff::{SignedDuration, Timestamp};
use serde_json::Value;

use crate::engine::{TargetStatus, Timer, TimerKind};
use crate::k8s::{IntOrString, duration};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StrategyType {
    All,
    Progressive,
    ProgressivePerGroup,
}

impl StrategyType {
    pub const ALL: [Self; 3] = [Self::All, Self::Progressive, Self::ProgressivePerGroup];

    pub fn name(self) -> &'static str {
        match self {
            Self::All => "All",
            Self::Progressive => "Progressive",
            Self::ProgressivePerGroup => "ProgressivePerGroup",
        }
    }

    /// The key of its settings.
    pub fn block(self) -> &'static str {
        match self {
            Self::All => "all",
            Self::Progressive => "progressive",
            Self::ProgressivePerGroup => "progressivePerGroup",
        }
    }
}

/// An entry of `mandatoryDecisionGroups`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum GroupKey {
    Name(String),
    Index(i64),
}

impl GroupKey {
    fn new(entry: &Value) -> Self {
        match entry["groupName"].as_str().filter(|name| !name.is_empty()) {
            Some(name) => Self::Name(name.to_owned()),
            None => Self::Index(entry["groupIndex"].as_i64().unwrap_or(0)),
        }
    }

    pub fn names(&self, index: i64, name: &str) -> bool {
        match self {
            Self::Name(own) => own == name,
            Self::Index(own) => *own == index,
        }
    }
}

#[derive(Clone, Debug)]
pub struct RolloutStrategy {
    pub kind: StrategyType,
    /// False if the hub would give up on it before it looks at any cluster.
    pub is_usable: bool,
    pub mandatory: Vec<GroupKey>,
    pub max_concurrency: IntOrString,
    pub max_failures: IntOrString,
    pub deadline: Option<SignedDuration>,
    pub soak: SignedDuration,
    /// Blocks with settings that are not read, because `type` names another.
    pub ignored: Vec<StrategyType>,
    pub has_own_block: bool,
}

/// What a cluster reports: its status before any deadline, and when that began.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Observed {
    pub status: TargetStatus,
    pub since: Timestamp,
}

/// What the strategy makes of that at one moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Standing {
    pub status: TargetStatus,
    /// Whether it takes up a slot.
    pub is_active: bool,
}

pub struct InvalidDeadline;

/// The schema's pattern, whose alternation binds so loosely that it checks only one end.
pub fn fits_deadline_pattern(text: &str) -> bool {
    let unit = text.trim_start_matches(|c: char| c.is_ascii_digit());
    (unit.len() < text.len() && unit.starts_with(['h', 'm', 's', '|'])) || text.ends_with("None")
}

pub fn parse_deadline(text: &str) -> Result<Option<SignedDuration>, InvalidDeadline> {
    match (text, duration::parse(text)) {
        ("" | "None", _) => Ok(None),
        (_, Some(deadline)) if fits_deadline_pattern(text) => Ok(Some(deadline)),
        _ => Err(InvalidDeadline),
    }
}

/// The number that a setting asks for. `None` for a string that is no percentage.
pub fn asked(value: &IntOrString, total: usize) -> Option<i64> {
    match value {
        IntOrString::Int(number) => Some(*number),
        // The order of the operations matters: in floating point, 28% of 25 is 8.
        IntOrString::String(_) => Some((value.percent()? / 100.0 * total as f64).ceil() as i64),
    }
}

/// What the hub makes of a setting: anything outside `1..=total` becomes `default`.
pub fn size(value: &IntOrString, total: usize, default: usize) -> Option<usize> {
    let asked = usize::try_from(asked(value, total)?).ok();
    Some(
        asked
            .filter(|size| (1..=total).contains(size))
            .unwrap_or(default),
    )
}

/// The schema fills in an `all` block where there is no strategy, so its defaults do not count.
fn has_settings(strategy: &Value, kind: StrategyType) -> bool {
    let is_default = |value: &Value| *value == 0 || *value == "0" || *value == "None";
    let block = strategy[kind.block()].as_object();
    block.is_some_and(|block| kind != StrategyType::All || !block.values().all(is_default))
}

/// OCM cannot pause a rollout, but no cluster gets past so long a soak. It is added to the
/// strategy's own, which can thus be restored.
const PAUSE: SignedDuration = SignedDuration::from_hours(87_600);

fn soak_text(soak: SignedDuration) -> Value {
    duration::print(soak.as_secs().unsigned_abs()).into()
}

/// Returns the `minSuccessTime` that pauses the strategy, or that resumes it.
pub fn soak_when(strategy: &Value, is_paused: bool) -> Value {
    let strategy = RolloutStrategy::new(strategy);
    soak_text(match (strategy.is_paused(), is_paused) {
        (false, true) => strategy.soak.saturating_add(PAUSE),
        (true, false) => strategy.soak - PAUSE,
        _ => strategy.soak,
    })
}

pub fn resume(value: &mut Value) {
    let strategy = RolloutStrategy::new(value);
    if strategy.is_paused() {
        value[strategy.kind.block()]["minSuccessTime"] = soak_when(value, false);
    }
}

impl RolloutStrategy {
    pub fn is_paused(&self) -> bool {
        self.soak >= PAUSE
    }

    /// `value` has been through the schema.
    pub fn new(value: &Value) -> Self {
        let named = StrategyType::ALL
            .into_iter()
            .find(|kind| value["type"] == kind.name());
        let kind = named.unwrap_or(StrategyType::All);
        let is_staged = kind != StrategyType::All;
        let block = &value[kind.block()];
        let number = |key: &str| IntOrString::from_value(&block[key]).unwrap_or_default();
        let deadline = parse_deadline(block["progressDeadline"].as_str().unwrap_or_default());
        let soak = block["minSuccessTime"].as_str().and_then(duration::parse);
        let mandatory = block["mandatoryDecisionGroups"]
            .as_array()
            .into_iter()
            .flatten();
        let has_budget = !is_staged || asked(&number("maxFailures"), 0).is_some();
        let is_ignored =
            |other: &StrategyType| named.is_some() && *other != kind && has_settings(value, *other);
        Self {
            kind,
            is_usable: named.is_some() && deadline.is_ok() && has_budget,
            mandatory: mandatory.map(GroupKey::new).collect(),
            max_concurrency: number("maxConcurrency"),
            max_failures: number("maxFailures"),
            deadline: deadline.ok().flatten(),
            soak: soak.filter(|_| is_staged).unwrap_or_default(),
            ignored: StrategyType::ALL.into_iter().filter(is_ignored).collect(),
            has_own_block: block.is_object(),
        }
    }

    pub fn is_staged(&self) -> bool {
        self.kind != StrategyType::All
    }

    pub fn tolerates_failures(&self) -> bool {
        self.is_staged() && asked(&self.max_failures, 100).is_some_and(|most| most > 0)
    }

    /// When the soak ends or the deadline passes, which may be in the past.
    pub fn timer(&self, observed: Observed) -> Option<Timer> {
        let (wait, kind) = match observed.status {
            TargetStatus::Succeeded => (self.soak, TimerKind::Decides),
            TargetStatus::Progressing => (self.deadline?, TimerKind::Decides),
            TargetStatus::Failed => (self.deadline?, TimerKind::Relabels),
            _ => return None,
        };
        Some(Timer {
            at: duration::after(observed.since, wait),
            kind,
        })
    }

    /// Even with no soak, a success that an agent's fast clock dates in the future holds its slot.
    pub fn standing(&self, observed: Observed, now: Timestamp) -> Standing {
        let has_ended = self.timer(observed).is_some_and(|timer| timer.at <= now);
        let is_timed_out = has_ended && observed.status != TargetStatus::Succeeded;
        Standing {
            status: if is_timed_out {
                TargetStatus::TimeOut
            } else {
                observed.status
            },
            is_active: !has_ended,
        }
    }
}

/// In any block of a `rolloutStrategy`, also one that its type does not use.
pub fn has_unreadable_soak(strategy: &Value) -> bool {
    let blocks = StrategyType::ALL.map(|kind| &strategy[kind.block()]);
    let mut soaks = blocks
        .iter()
        .filter_map(|block| block["minSuccessTime"].as_str());
    soaks.any(|soak| duration::parse(soak).is_none())
}
