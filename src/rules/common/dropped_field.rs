//! What an object means once a field of it is dropped.

use crate::k8s::{FieldPath, Segment};

/// Follows "lenient clients drop the field, ". `meant` is the field that it stood for.
pub fn if_dropped(meant: &str, path: &FieldPath) -> Option<&'static str> {
    Some(match meant {
        "type" if path.has_key("rolloutStrategy") => {
            "so that the type is All: every cluster at once"
        }
        "rolloutStrategy" => "so that the type is All: every cluster at once",
        "maxConcurrency" | "progressive" => "so that there is no limit on concurrency",
        "maxFailures" => "so that no failure is allowed",
        "progressDeadline" => "so that there is no deadline",
        "minSuccessTime" => "so that there is no soak time",
        "mandatoryDecisionGroups" => "so that no group goes first",
        "manifestConfigs" | "conditionRules" => "so that there is no health rule",
        "deleteOption" | "propagationPolicy" | "selectivelyOrphans" | "orphaningRules" => {
            "so that the workload is deleted with its ManifestWork"
        }
        "decisionStrategy" | "groupStrategy" | "decisionGroups" => {
            "so that there are no named groups"
        }
        "jsonPointers" | "jqPathExpressions" => "so that the fields it names are overwritten",
        "labelSelector" | "matchLabels" | "matchExpressions"
            if path.has_key("resourceSelectors") =>
        {
            "so that more resources are selected than you meant"
        }
        // A set's selector decides by its type, and a MachineDeployment's selects machines.
        _ if path.is_within(&"spec.clusterSelector".into()) && path.segments().len() > 2 => {
            "so that the set has other members than you meant"
        }
        _ if path.is_within(&"spec.selector".into()) => return None,
        "predicates"
        | "requiredClusterSelector"
        | "labelSelector"
        | "claimSelector"
        | "celSelector"
        | "celExpressions"
        | "matchLabels"
        | "matchExpressions"
        | "clusterSets"
        | "numberOfClusters"
        | "policy"
        | "affinity"
        | "clusterAffinity"
        | "clusterSelectorTerms"
        | "providerClusters"
        | "consumerClusters"
            if !path.has_key("manifestConfigs") =>
        {
            "so that more clusters are selected than you meant"
        }
        "tolerations" => "so that tainted clusters are left out",
        _ => return None,
    })
}

/// For a field that stands for no known one: what is at stake, going by where it is.
pub fn at_stake(kind: &str, path: &FieldPath) -> &'static str {
    let by_key = |segment: &Segment| {
        let Segment::Key(key) = segment else {
            return None;
        };
        let key = key.to_lowercase();
        let has = |words: &[&str]| words.iter().any(|word| key.contains(word));
        if has(&["delet", "orphan"]) {
            Some("what it was meant to keep is deleted")
        } else if has(&["strategy", "rollout", "max", "min"]) {
            Some("any limit or order that it was meant to set does not apply")
        } else if has(&["selector", "predicate", "affinity", "cluster"]) {
            Some(SELECTS_MORE)
        } else {
            None
        }
    };
    let is_selection = kind.ends_with("Placement") && path.is_within(&"spec".into());
    let otherwise = if is_selection {
        SELECTS_MORE
    } else {
        "nothing that it was meant to set applies"
    };
    path.segments()
        .iter()
        .rev()
        .find_map(by_key)
        .unwrap_or(otherwise)
}

const SELECTS_MORE: &str = "whatever it was meant to exclude is selected";
