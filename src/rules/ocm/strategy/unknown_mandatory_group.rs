use super::staging::Staging;
use crate::projects::ocm::strategy::GroupKey;
use crate::report::{Code, Finding, Fix, Rule};
use crate::words;

pub const RULE: Rule = Rule {
    code: Code("unknown-mandatory-group"),
    cause: "A misspelled or empty group is silently skipped",
    fix: "Correct the name, or add a cluster to the group",
};

pub fn findings(staging: &Staging<'_>) -> Vec<Finding> {
    let keys = staging.strategy.mandatory.iter().enumerate();
    let finding = |(position, key)| {
        let path = staging.setting("mandatoryDecisionGroups").index(position);
        Some(unknown_group(staging, key)?.at(staging.object, path))
    };
    keys.filter_map(finding).collect()
}

fn unknown_group(staging: &Staging<'_>, key: &GroupKey) -> Option<Finding> {
    let selection = staging.selection.filter(|_| staging.strategy.is_staged())?;
    let (placement, decided) = (&selection.placement, &selection.decisions.groups);
    let declared = || {
        let groups = placement.spec.groups().decision_groups.iter();
        groups.map(|group| group.group_name.as_str())
    };
    let is_declared =
        matches!(key, GroupKey::Name(name) if declared().any(|declared| declared == name));
    let may_exist = match staging.groups {
        Some(_) => decided
            .iter()
            .any(|group| key.names(group.index, &group.name) && !group.clusters.is_empty()),
        None => is_declared || placement.is_unscheduled || matches!(key, GroupKey::Index(_)),
    };
    if may_exist {
        return None;
    }
    let names = declared().chain(decided.iter().map(|group| group.name.as_str()));
    let (fault, fix) = match words::closest(&key.to_string(), names) {
        _ if is_declared => (
            "has no cluster in",
            "Label a cluster so that the group selects it.".into(),
        ),
        Some(near) => (
            "is not a group of",
            Fix::Respell {
                near: near.into(),
                otherwise: None,
            },
        ),
        None => (
            "is not a group of",
            "Define it under the Placement's decisionStrategy.groupStrategy.decisionGroups.".into(),
        ),
    };
    let name = &placement.object.name;
    let message = format!(
        "The mandatory group \"{key}\" {fault} Placement {name}, so the hub silently skips it."
    );
    let finding = RULE.error(message, fix);
    Some(finding.particular_to((key, name, is_declared)))
}
