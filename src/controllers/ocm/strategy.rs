//! The rollout strategy of one placementRef.

use jiff::SignedDuration;
use serde_json::Value;

use crate::k8s::{IntOrString, duration};
use crate::words;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    All,
    Progressive,
    ProgressivePerGroup,
}

impl Style {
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

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum GroupKey {
    Name(String),
    Index(i64),
}

#[derive(Clone, Debug)]
pub struct Strategy {
    pub style: Style,
    /// False if the hub would give up on the ref before it looks at any cluster.
    pub is_usable: bool,
    pub mandatory: Vec<GroupKey>,
    pub max_concurrency: IntOrString,
    pub max_failures: IntOrString,
    pub deadline: Option<SignedDuration>,
    pub soak: SignedDuration,
    /// Blocks with settings that are not read, because `type` names another.
    pub ignored: Vec<Style>,
    pub has_own_block: bool,
}

pub struct InvalidDeadline;

/// The schema's pattern, whose alternation binds so loosely that it checks only one end.
pub fn fits_deadline_pattern(text: &str) -> bool {
    let unit = text.trim_start_matches(|c: char| c.is_ascii_digit());
    (unit.len() < text.len() && unit.starts_with(['h', 'm', 's', '|'])) || text.ends_with("None")
}

pub fn deadline(text: &str) -> Result<Option<SignedDuration>, InvalidDeadline> {
    match text {
        "" | "None" => Ok(None),
        _ => duration::parse(text)
            .filter(|_| fits_deadline_pattern(text))
            .map(Some)
            .ok_or(InvalidDeadline),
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
    Some(
        usize::try_from(asked(value, total)?)
            .ok()
            .filter(|size| (1..=total).contains(size))
            .unwrap_or(default),
    )
}

impl Strategy {
    /// `value` has been through the schema.
    pub fn new(value: &Value) -> Self {
        let style = Style::ALL
            .into_iter()
            .find(|style| value["type"] == style.name());
        let block = &value[style.unwrap_or(Style::All).block()];
        let number = |key: &str| IntOrString::from_value(&block[key]).unwrap_or_default();
        let deadline = deadline(block["progressDeadline"].as_str().unwrap_or_default());
        let is_staged = matches!(style, Some(Style::Progressive | Style::ProgressivePerGroup));
        let soak = block["minSuccessTime"]
            .as_str()
            .and_then(duration::parse)
            .filter(|_| is_staged);
        let key = |group: &Value| match group["groupName"].as_str().filter(|name| !name.is_empty())
        {
            Some(name) => GroupKey::Name(name.to_owned()),
            None => GroupKey::Index(group["groupIndex"].as_i64().unwrap_or(0)),
        };
        let has_settings = |other: &Style| {
            let is_default = |value: &Value| *value == 0 || *value == "0" || *value == "None";
            value[other.block()]
                .as_object()
                .is_some_and(|block| *other != Style::All || !block.values().all(is_default))
        };
        Self {
            style: style.unwrap_or(Style::All),
            is_usable: style.is_some()
                && deadline.is_ok()
                && (!is_staged || asked(&number("maxFailures"), 0).is_some()),
            mandatory: block["mandatoryDecisionGroups"]
                .as_array()
                .into_iter()
                .flatten()
                .map(key)
                .collect(),
            max_concurrency: number("maxConcurrency"),
            max_failures: number("maxFailures"),
            deadline: deadline.ok().flatten(),
            soak: soak.unwrap_or_default(),
            ignored: Style::ALL
                .into_iter()
                .filter(|other| style.is_some_and(|own| own != *other))
                .filter(has_settings)
                .collect(),
            has_own_block: block.is_object(),
        }
    }

    pub fn is_staged(&self) -> bool {
        self.style != Style::All
    }

    pub fn tolerates_failures(&self) -> bool {
        self.is_staged() && asked(&self.max_failures, 100).is_some_and(|most| most > 0)
    }

    /// Percentages become numbers where the selected and the non-mandatory clusters are known.
    pub fn describe(&self, counts: Option<(usize, usize)>) -> String {
        let number = |value: &IntOrString, total: Option<usize>, default: Option<usize>| match total
            .and_then(|total| size(value, total, default.unwrap_or(total)))
        {
            Some(size) if value.percent().is_some() => format!("{size} ({value})"),
            Some(0) if default.is_some() => format!("0 (not {value})"),
            _ => value.to_string(),
        };
        let mut parts = vec![self.style.name().to_owned()];
        if !self.mandatory.is_empty() {
            let names: Vec<String> = self.mandatory.iter().map(ToString::to_string).collect();
            parts.push(format!("{} first", names.join(" and ")));
        }
        match (self.style, asked(&self.max_concurrency, 100)) {
            (Style::All, _) => parts.push("every cluster at once".into()),
            (Style::ProgressivePerGroup, _) => parts.push("a group at a time".into()),
            (Style::Progressive, Some(..=0)) => parts.push("no limit on concurrency".into()),
            (Style::Progressive, _) => parts.push(format!(
                "{} at a time",
                number(&self.max_concurrency, counts.map(|c| c.1), None)
            )),
        }
        match (self.style, asked(&self.max_failures, 100)) {
            (Style::All, _) => {}
            (_, Some(..=0)) => parts.push("no failures allowed".into()),
            (Style::Progressive, _) => parts.push(format!(
                "{} may fail",
                number(&self.max_failures, counts.map(|c| c.0), Some(0))
            )),
            (Style::ProgressivePerGroup, _) => {
                parts.push(format!("{} may fail in each", self.max_failures))
            }
        }
        parts.extend(
            self.soak
                .is_positive()
                .then(|| format!("{} soak", words::span(self.soak))),
        );
        parts.extend(
            self.deadline
                .map(|deadline| format!("{} deadline", words::span(deadline))),
        );
        parts.join(", ")
    }
}

impl std::fmt::Display for GroupKey {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Name(name) => f.write_str(name),
            Self::Index(index) => write!(f, "group {index}"),
        }
    }
}
