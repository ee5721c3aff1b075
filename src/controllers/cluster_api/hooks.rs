//! Which lifecycle hooks block, as far as the Cluster shows it.

use crate::k8s::Labels;

const BEFORE_UPGRADE: &str = "before-upgrade.hook.cluster.cluster.x-k8s.io";
const PENDING: &str = "runtime.cluster.x-k8s.io/pending-hooks";

/// The name of the hook that blocks at each point, if one does.
#[derive(Clone, Default)]
pub struct Hooks {
    /// Holds the control plane, and all workers with it.
    pub before_workers: Option<&'static str>,
    /// Holds only the control plane's next step.
    pub before_control_plane: Option<&'static str>,
    pub annotation: Option<String>,
    /// What the extension said.
    pub message: Option<String>,
}

impl Hooks {
    /// A hook that `TopologyReconciled`'s message names is taken to block still, and all others to pass.
    pub fn new(annotations: &Labels, message: &str) -> Self {
        let is_owed = |hook: &str| {
            annotations
                .get(PENDING)
                .is_some_and(|hooks| hooks.split(',').any(|owed| owed.trim() == hook))
        };
        let list = message
            .lines()
            .find_map(|line| Some(line.split_once("Following hooks are blocking upgrade: ")?.1));
        let entry = |hook: &str| {
            let listed = list.and_then(|list| {
                list.split("; ")
                    .find(|entry| entry.split(':').next().map(str::trim) == Some(hook))
            });
            listed.or_else(|| {
                message
                    .contains(&format!("hook \"{hook}\" is blocking"))
                    .then_some(message)
            })
        };
        let has_begun = is_owed("AfterClusterUpgrade");
        let annotation = annotations
            .keys()
            .find(|key| key.starts_with(BEFORE_UPGRADE) && !has_begun)
            .cloned();
        let is_refused = entry("BeforeClusterUpgrade")
            .is_some_and(|entry| !entry.contains(BEFORE_UPGRADE))
            && !has_begun;
        let while_owed = |hook: &&str| is_owed(hook) && entry(hook).is_some();
        let before_workers = ["AfterControlPlaneUpgrade", "BeforeWorkersUpgrade"]
            .into_iter()
            .find(while_owed);
        let before_control_plane = Some("AfterWorkersUpgrade")
            .filter(while_owed)
            .or((annotation.is_some() || is_refused).then_some("BeforeClusterUpgrade"))
            .or(Some("BeforeControlPlaneUpgrade").filter(|hook| entry(hook).is_some()));
        let message = before_workers
            .or(before_control_plane)
            .and_then(entry)
            .map(str::to_owned);
        Self {
            before_workers,
            before_control_plane,
            annotation,
            message,
        }
    }
}
