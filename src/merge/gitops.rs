//! The objects of Argo CD and Flux that apply manifests from elsewhere, to the hub or to a cluster.

use super::Entry;
use crate::report::Verdict;

const APPLIERS: [(&str, &str); 3] = [
    ("argoproj.io", "Application"),
    ("helm.toolkit.fluxcd.io", "HelmRelease"),
    ("kustomize.toolkit.fluxcd.io", "Kustomization"),
];

/// These set when and how patiently the manifests are applied, or only describe the object.
const INERT: [&str; 6] = [
    "spec.info",
    "spec.interval",
    "spec.retryInterval",
    "spec.revisionHistoryLimit",
    "spec.syncPolicy.retry",
    "spec.timeout",
];

/// The labels and annotations that have these in their keys are acted on.
const DOMAINS: [&str; 3] = ["argocd.argoproj.io", "fluxcd.io", "open-cluster-management"];

pub fn is_applier(group: &str, kind: &str) -> bool {
    APPLIERS.contains(&(group, kind))
}

pub fn settle(entry: &mut Entry) {
    let is_foreign =
        |key: &str| key.starts_with("notifications.") || !DOMAINS.iter().any(|it| key.contains(it));
    entry.settle(
        Verdict::Inert("it does not change what is applied, or where"),
        |field| {
            INERT.iter().any(|path| field.is_within(path))
                || field.metadata_key().is_some_and(is_foreign)
        },
    );
    if entry.unclaimed().is_some() {
        entry.doubt("it applies manifests that mwrs did not read, so what the merge deploys or deletes through it is not known");
    }
}
