//! Which strings a field takes, and what follows from one that it does not.

use super::Fault;
use crate::controllers::ocm::strategy;
use crate::k8s::{duration, is_label_value};
use crate::words;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// By the API server.
    Refused,
    /// Stored, and then fatal to its placementRef.
    SkipsRef,
    /// Stored, and then fatal to the controller.
    StopsHub,
    /// Stored, and then the Placement selects nobody.
    SelectsNobody,
}

pub enum Rule {
    Any,
    NotEmpty,
    OneOf(&'static [&'static str], Effect),
    StartsWith(&'static str),
    /// A percentage from this least value; the effect is that of a number in quotes.
    Percent(u8, Effect),
    Deadline,
    Soak,
    GroupName,
}

impl Rule {
    pub fn fault(&self, text: &str) -> Option<Fault> {
        let is_digits =
            |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
        let (wanted, effect) = match *self {
            Self::NotEmpty if text.is_empty() => ("a name".into(), Effect::Refused),
            Self::OneOf(choices, effect) if !choices.contains(&text) => {
                let near = words::closest(text, choices.iter().copied());
                (
                    near.map_or_else(|| format!("one of {}", choices.join(", ")), str::to_owned),
                    effect,
                )
            }
            Self::StartsWith(prefix) if !text.starts_with(prefix) => {
                (format!("a name that starts with {prefix}"), Effect::Refused)
            }
            Self::Percent(_, effect) if is_digits(text) => {
                (format!("{text}, without quotes"), effect)
            }
            Self::Percent(least, _) => {
                let digits = text
                    .strip_suffix('%')
                    .filter(|p| is_digits(p) && (p.len() < 3 || *p == "100"));
                if digits
                    .and_then(|p| p.parse::<u8>().ok())
                    .is_some_and(|p| p >= least)
                {
                    return None;
                }
                (
                    format!("an integer, or a whole percentage from {least}% to 100%"),
                    Effect::Refused,
                )
            }
            Self::Deadline if duration::overflows(text) => {
                return Some(Fault::Overflow(Effect::SkipsRef));
            }
            Self::Soak if duration::overflows(text) => {
                return Some(Fault::Overflow(Effect::StopsHub));
            }
            Self::Deadline if text.is_empty() || strategy::deadline(text).is_err() => {
                let effect = if strategy::fits_deadline_pattern(text) {
                    Effect::SkipsRef
                } else {
                    Effect::Refused
                };
                (
                    "None, or whole hours, minutes and seconds such as 90m or 1h30m".into(),
                    effect,
                )
            }
            Self::Soak if duration::parse(text).is_none() => {
                ("a duration such as 30m or 24h".into(), Effect::StopsHub)
            }
            Self::GroupName if text.len() < 2 || !is_label_value(text) => (
                "2 to 63 letters, digits, dashes, dots or underscores".into(),
                Effect::Refused,
            ),
            _ => return None,
        };
        Some(Fault::Invalid {
            value: format!("{:?}", words::clip(text, 40)),
            wanted,
            effect,
        })
    }
}
