//! What to write in place of a faulty value or key, where there is one right answer.

use std::collections::HashMap;

use serde_json::{Map, Value};

use super::meant::{self, Scope};
use super::node::Field;
use super::{Correction, Fault, Issue, Meant};
use crate::k8s::{FieldPath, Segment, duration};

/// Elsewhere a zero may lift a limit, or scale something to nothing.
const SAFE_AT_ZERO: [&str; 4] = ["maxFailures", "maxSurge", "maxUnavailable", "groupIndex"];
/// Once in force, these delete what is running.
const DESTRUCTIVE_FIELDS: [&str; 1] = ["ttlSecondsAfterFinished"];
/// A CRD may take any string for a duration, and the controller then fails on a bare number.
const DURATION_ENDINGS: [&str; 7] = [
    "timeout", "time", "duration", "deadline", "period", "interval", "delay",
];

/// Another spelling of the same value, for which the field has no fault.
pub fn of_value(
    value: &Value,
    path: &FieldPath,
    fault: &Fault,
    fits: impl Fn(&Value) -> bool,
) -> Option<Value> {
    let key = path.last_field().to_string();
    let text = match value {
        Value::String(text) => text,
        // A size takes strings, but only for percentages.
        Value::Number(_) | Value::Bool(_) if fits(&1.into()) => return None,
        Value::Number(_) if *value != 0 && names_duration(path, &key) => return None,
        Value::Number(_) | Value::Bool(_) => return Some(value.to_string().into()).filter(fits),
        _ => return None,
    };
    let number = text.parse::<i64>().ok().filter(|number| {
        number.to_string() == *text && (*number != 0 || SAFE_AT_ZERO.contains(&key.as_str()))
    });
    let choice = match fault {
        Fault::Invalid { wanted, .. } => Some(wanted.as_str()).filter(|it| is_choice(text, it)),
        _ => None,
    };
    let takes_durations = fits(&"90m".into()) && !fits(&"word".into());
    let spellings = [
        number.map(Value::from),
        text.parse::<bool>().ok().map(Value::from),
        choice.map(Value::from),
        takes_durations.then(|| go_duration(text)).flatten(),
    ];
    spellings.into_iter().flatten().find(fits)
}

fn names_duration(path: &FieldPath, key: &str) -> bool {
    let key = key.to_lowercase();
    let is_label = ["labels", "matchLabels", "annotations"].map(|map| path.has_key(map));
    !is_label.contains(&true) && DURATION_ENDINGS.iter().any(|end| key.ends_with(end))
}

/// Short choices are too much like other words for a letter to be put right.
fn is_choice(written: &str, choice: &str) -> bool {
    let most = usize::from(choice.len() >= 6);
    !choice.contains(' ') && distance(written, choice) <= most
}

/// Not counting case, nor what stands between words.
fn distance(written: &str, name: &str) -> usize {
    let letters = |text: &str| -> String {
        let letters = text.chars().filter(|c| !"-_ ".contains(*c));
        letters.take(100).flat_map(char::to_lowercase).collect()
    };
    strsim::damerau_levenshtein(&letters(written), &letters(name))
}

/// Stricter than what a message will suggest, as nobody reads it before it is written.
pub fn is_slip(written: &str, name: &str) -> bool {
    distance(written, name) <= if name.len() >= 10 { 2 } else { 1 }
}

/// `1d`, `10 mins` or `1.5h` in one whole unit. `1M` could be a month, and `600` anything.
fn go_duration(text: &str) -> Option<Value> {
    if text.eq_ignore_ascii_case("none") {
        return Some("None".into());
    }
    let is_numeric = |c: char| c.is_ascii_digit() || c == '.';
    let (mut rest, mut seconds) = (text.trim(), 0_i64);
    while !rest.is_empty() {
        let (number, tail) = rest.split_at(rest.find(|c| !is_numeric(c))?);
        let (unit, tail) = tail.split_at(tail.find(is_numeric).unwrap_or(tail.len()));
        let (go_unit, times) = match unit.trim().to_lowercase().as_str() {
            "s" | "sec" | "secs" | "second" | "seconds" => ("s", 1),
            "m" | "min" | "mins" | "minute" | "minutes" if unit.trim() != "M" => ("m", 1),
            "h" | "hr" | "hrs" | "hour" | "hours" => ("h", 1),
            "d" | "day" | "days" => ("h", 24),
            "w" | "week" | "weeks" => ("h", 168),
            _ => return None,
        };
        let term = duration::parse(&format!("{number}{go_unit}"))?.checked_mul(times)?;
        seconds = seconds.checked_add((term.subsec_nanos() == 0).then_some(term.as_secs())?)?;
        rest = tail;
    }
    let (size, unit) = [(3600, 'h'), (60, 'm'), (1, 's')]
        .into_iter()
        .find(|(size, _)| seconds > 0 && seconds % size == 0)?;
    Some(format!("{}{unit}", seconds / size).into())
}

/// The one free field that an unknown key stands for.
pub struct Home {
    pub field: &'static Field,
    pub correction: Correction,
    /// Whether the name alone shows it, whatever the value.
    pub is_certain: bool,
}

/// `scopes` ends with `written`, the map that has the key.
pub fn of_key(
    scopes: &[Scope],
    written: &Map<String, Value>,
    key: &str,
    meant: &Meant,
) -> Option<Home> {
    let (here, outer) = scopes.split_last()?;
    let home = |field: &'static Field, parent: &FieldPath, is_new: bool, is_certain| Home {
        field,
        correction: Correction::Move {
            to: parent.key(field.name),
            new_parent: is_new.then(|| parent.clone()),
        },
        is_certain,
    };
    let found = match meant {
        Meant::Sibling(name) => {
            let field = here.node.field(name)?;
            let is_certain = meant::was_called(field, key) || distance(key, name) == 0;
            let near = (here.node.fields().iter()).filter(|field| is_slip(key, field.name));
            (is_certain || near.map(|field| field.name).eq([*name]))
                .then(|| home(field, &here.path, false, is_certain))
        }
        _ if meant::COMMON_NAMES.contains(&key) => None,
        Meant::Outside(name) => {
            let parent = outer.last().filter(|parent| !parent.keys.contains(name))?;
            // Out of a list's item, it would come to hold for the other items too.
            let is_item = matches!(here.path.segments().last(), Some(Segment::Index(_)));
            let field = parent.node.field(name).filter(|_| !is_item)?;
            Some(home(field, &parent.path, false, false))
        }
        Meant::Inside { parent, name } => {
            let block = here.node.field(parent)?;
            let blocks = here.node.fields().iter();
            let is_only = blocks.filter(|it| it.of.field(name).is_some()).count() == 1;
            let is_chosen = (here.r#type.as_ref()).map(|it| it.eq_ignore_ascii_case(parent));
            let is_free = (written.get(parent))
                .is_none_or(|block| block.as_object().is_some_and(|it| !it.contains_key(*name)));
            let field = block.of.field(name)?;
            let is_new = !written.contains_key(parent);
            (is_free && is_chosen.unwrap_or(is_only))
                .then(|| home(field, &here.path.key(parent), is_new, false))
        }
        Meant::Present(_) | Meant::Rewritten(_) => None,
    };
    found.filter(|home| !DESTRUCTIVE_FIELDS.contains(&home.field.name))
}

/// Where two keys stand for one field, only a person knows which value counts.
pub fn drop_rivals(issues: &mut [Issue]) {
    let target = |issue: &Issue| match &issue.correction {
        Some(Correction::Move { to, .. }) => Some(to.clone()),
        _ => None,
    };
    let mut claims: HashMap<FieldPath, usize> = HashMap::new();
    for to in issues.iter().filter_map(target) {
        *claims.entry(to).or_default() += 1;
    }
    for issue in issues {
        if target(issue).is_some_and(|to| claims.get(&to) > Some(&1)) {
            issue.correction = None;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_duration_is_respelt_only_if_it_has_one_reading() {
        for (written, right) in [
            ("1d", "24h"),
            ("1.5d", "36h"),
            ("10mins", "10m"),
            ("1.5h", "90m"),
            ("1 Hour 5 sec", "3605s"),
            ("none", "None"),
        ] {
            assert_eq!(go_duration(written), Some(right.into()), "{written}");
        }
        for written in [
            "", "600", "1M", "1h30", "1mo", "-1d", "0d", "0.5s", "h", "1,5h",
        ] {
            assert_eq!(go_duration(written), None, "{written}");
        }
    }
}
