//! Label selectors.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::Labels;
use super::names::{Name, is_label_value};

/// An empty selector matches everything.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct LabelSelector {
    #[serde(skip_serializing_if = "Labels::is_empty")]
    pub match_labels: Labels,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub match_expressions: Vec<Requirement>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(default)]
pub struct Requirement {
    key: String,
    operator: Operator,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    values: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
enum Operator {
    In,
    NotIn,
    Exists,
    DoesNotExist,
    #[default]
    #[serde(other)]
    Invalid,
}

impl Requirement {
    fn matches(&self, labels: &Labels) -> bool {
        let value = labels.get(&self.key);
        match self.operator {
            Operator::In => value.is_some_and(|value| self.values.contains(value)),
            Operator::NotIn => !value.is_some_and(|value| self.values.contains(value)),
            Operator::Exists => value.is_some(),
            Operator::DoesNotExist => value.is_none(),
            Operator::Invalid => false,
        }
    }

    fn fault(&self) -> Option<String> {
        let fault = match (self.operator, self.values.is_empty()) {
            (Operator::Invalid, _) => "the operator must be In, NotIn, Exists or DoesNotExist",
            (Operator::In | Operator::NotIn, true) => "In and NotIn need values",
            (Operator::Exists | Operator::DoesNotExist, false) => {
                "Exists and DoesNotExist take no values"
            }
            _ => return label_fault(&self.key, &self.values),
        };
        Some(format!("for key {:?}, {fault}", self.key))
    }
}

fn label_fault(key: &str, values: &[String]) -> Option<String> {
    if !Name::LabelKey.allows(key) {
        return Some(format!("{key:?} is not a valid label key"));
    }
    let value = values.iter().find(|value| !is_label_value(value))?;
    Some(format!("{value:?} is not a valid label value"))
}

impl LabelSelector {
    /// The same selector, with each `key=value` under `matchLabels`.
    pub fn simplified(&self) -> Self {
        let mut simple = self.clone();
        simple
            .match_expressions
            .retain(|it| match (it.operator, &it.values[..]) {
                (Operator::In, [value]) => {
                    simple
                        .match_labels
                        .entry(it.key.clone())
                        .or_insert(value.clone())
                        != value
                }
                _ => true,
            });
        simple
    }

    pub fn matches(&self, labels: &Labels) -> bool {
        self.match_labels
            .iter()
            .all(|(key, value)| labels.get(key) == Some(value))
            && self
                .match_expressions
                .iter()
                .all(|requirement| requirement.matches(labels))
    }

    pub fn asks_for(&self, key: &str) -> bool {
        self.only(key) != Self::default()
    }

    /// What it asks of one label.
    pub fn only(&self, key: &str) -> Self {
        let mut part = self.clone();
        part.match_labels.retain(|other, _| other == key);
        part.match_expressions.retain(|other| other.key == key);
        part
    }

    /// Why Kubernetes would refuse to use it, if it would.
    pub fn fault(&self) -> Option<String> {
        self.match_labels
            .iter()
            .find_map(|(key, value)| label_fault(key, std::slice::from_ref(value)))
            .or_else(|| self.match_expressions.iter().find_map(Requirement::fault))
    }
}

/// kubectl's `-l` syntax.
impl FromStr for LabelSelector {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut in_set = false;
        let terms = text.split(|c| {
            in_set = (in_set || c == '(') && c != ')';
            c == ',' && !in_set
        });
        let selector = Self {
            match_labels: Labels::new(),
            match_expressions: terms.map(term).collect(),
        };
        selector.fault().map_or(Ok(selector), Err)
    }
}

fn term(text: &str) -> Requirement {
    let text = text.trim();
    let infix = [
        ("!=", Operator::NotIn),
        ("==", Operator::In),
        ("=", Operator::In),
        (" notin ", Operator::NotIn),
        (" in ", Operator::In),
    ];
    for (sign, operator) in infix {
        if let Some((key, values)) = text.split_once(sign) {
            let values = values.trim().trim_matches(['(', ')']).split(',');
            let values = values.map(|value| value.trim().to_owned()).collect();
            return Requirement {
                key: key.trim().to_owned(),
                operator,
                values,
            };
        }
    }
    let (key, operator) = text
        .strip_prefix('!')
        .map_or((text, Operator::Exists), |k| (k, Operator::DoesNotExist));
    Requirement {
        key: key.to_owned(),
        operator,
        values: Vec::new(),
    }
}

impl fmt::Display for LabelSelector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let labels = self
            .match_labels
            .iter()
            .map(|(key, value)| format!("{key}={value}"));
        let rest = self.match_expressions.iter().map(
            |Requirement {
                 key,
                 operator,
                 values,
             }| match operator {
                Operator::In => format!("{key} in ({})", values.join(",")),
                Operator::NotIn => format!("{key} notin ({})", values.join(",")),
                Operator::Exists => key.clone(),
                Operator::DoesNotExist => format!("!{key}"),
                Operator::Invalid => format!("{key} ?"),
            },
        );
        f.write_str(&labels.chain(rest).collect::<Vec<_>>().join(","))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_kubectl_syntax() {
        let labels = Labels::from([("env".into(), "prod".into())]);
        let matches = |text: &str| text.parse::<LabelSelector>().map(|s| s.matches(&labels));
        for text in ["env=prod", "env in (qa, prod),!old", "tier!=gold", "env"] {
            assert_eq!(matches(text), Ok(true), "{text}");
        }
        for text in ["env==qa", "env notin (qa,prod)", "!env", "env=prod,tier"] {
            assert_eq!(matches(text), Ok(false), "{text}");
        }
        assert!(matches("=prod").is_err());
    }
}
