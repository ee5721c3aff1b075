use super::dropped_field;
use crate::k8s::schema::{Meant, Version};
use crate::k8s::{FieldPath, Object};
use crate::report::{Code, Finding, Fix, Rule, Severity};
use crate::words;

pub const RULE: Rule = Rule {
    code: Code::UNKNOWN_FIELD,
    cause: "kubectl rejects the object, and clients without strict validation drop the field. If a hub has stored the object, a warning that the plan ignores the field, and in `check` a note",
    fix: "Rename or move the field, as the message says",
};

const DROPPED: &str =
    "kubectl rejects the object; clients without strict validation drop the field";
const MOST_FIELDS_NAMED: usize = 12;

pub fn written(
    object: &Object,
    path: &FieldPath,
    meant: Option<&Meant>,
    known: &[&str],
) -> Finding {
    let at_stake = dropped_field::at_stake(object.kind.name, path);
    let (guess, effect) = match meant.map(|meant| (meant, meant.name())) {
        Some((meant @ Meant::Present(_), _)) => (format!(" Did you mean {meant}?"), None),
        Some((meant, Some(name))) => (
            format!(" Did you mean {meant}?"),
            dropped_field::if_dropped(name, path).map(str::to_owned),
        ),
        Some((_, None)) => (String::new(), Some(format!("so that {at_stake}"))),
        None => (String::new(), None),
    };
    let effect = effect.as_deref().unwrap_or("so that it has no effect");
    let fix = match meant {
        Some(meant) => Fix::Rename(path.clone(), meant.clone()),
        None => Fix::Advice(format!(
            "Replace {} with fields that exist here: {}. If you only remove it, {at_stake}.",
            path.last_field(),
            words::list(known, MOST_FIELDS_NAMED)
        )),
    };
    let message = format!("{path} is not a field.{guess} {DROPPED}, {effect}.");
    RULE.error(message, fix)
}

/// The hub has accepted the field, so unless it looks like a slip of the hand, the hub is newer.
pub fn stored(path: &FieldPath, meant: Option<&Meant>) -> Finding {
    let (fact, fix) = match meant.filter(|meant| meant.name().is_some()) {
        None => (
            format!("The hub stores {path}, which mwrs does not know."),
            "Upgrade mwrs.".into(),
        ),
        Some(meant) => (
            format!("{path} is not a field that mwrs knows. Did you mean {meant}?"),
            format!("If it was added by hand, write {meant}."),
        ),
    };
    RULE.warning(format!("{fact} The plan ignores it."), fix)
}

pub fn in_secret(path: &FieldPath) -> Finding {
    RULE.error(
        format!(
            "{path} has a key that is not a field (not shown, as this may be a Secret). {DROPPED}."
        ),
        "Correct its spelling, or move it: a Secret's own data belongs under data or stringData, at the same level as metadata.",
    )
}

pub fn too_new(path: &FieldPath, since: Version, release: Version) -> Finding {
    // One number stands for every release before 1.0, and for vendors' builds that lag as they do.
    let message = if release.major == 0 {
        format!("{path} is not a field in this hub's version. {DROPPED}.")
    } else {
        format!(
            "{path} needs OCM {since}. On {release}, kubectl rejects the object and clients without strict validation drop the field."
        )
    };
    let loss = dropped_field::if_dropped(&path.last_field().to_string(), path);
    let fix = format!(
        "Upgrade the hub. Until then the object is accepted only without the field, {}.",
        loss.unwrap_or("so that it has no effect")
    );
    RULE.error(message, fix)
}

/// A field that a hub has stored casts doubt on a prediction, but is no fault of the file.
pub fn soften_for_files(finding: &mut Finding) {
    if finding.code == RULE.code && finding.severity == Severity::Warning {
        finding.severity = Severity::Note;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_release_before_the_first_is_not_given_a_number() {
        let (since, release) = (
            Version { major: 1, minor: 0 },
            Version {
                major: 0,
                minor: 16,
            },
        );
        let finding = too_new(&"spec.conditionRules".into(), since, release);
        assert!(finding.message.contains("this hub's version") && !finding.message.contains("16"));
        assert!(finding.fix.to_string().contains("no health rule"));
    }
}
