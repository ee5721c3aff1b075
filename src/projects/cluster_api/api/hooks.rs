//! Which lifecycle hooks block, as far as the Cluster shows it.

use std::fmt;

use crate::k8s::Labels;

const BEFORE_UPGRADE: &str = "before-upgrade.hook.cluster.cluster.x-k8s.io";
const PENDING: &str = "runtime.cluster.x-k8s.io/pending-hooks";

/// Named as upstream names them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(clippy::enum_variant_names)]
pub enum Hook {
    BeforeClusterCreate,
    BeforeClusterUpgrade,
    BeforeControlPlaneUpgrade,
    AfterControlPlaneUpgrade,
    BeforeWorkersUpgrade,
    AfterWorkersUpgrade,
    AfterClusterUpgrade,
}

/// The hook that blocks at each point, if one does.
#[derive(Clone, Copy, Default)]
pub struct Hooks {
    /// Holds every creation, while there is no control plane.
    pub before_creation: Option<Hook>,
    /// Holds the control plane, and all workers with it.
    pub before_workers: Option<Hook>,
    /// Holds only the control plane's next step.
    pub before_control_plane: Option<Hook>,
    /// Keeps the upgrade from ending, even with every target at the version.
    pub before_end: Option<Hook>,
}

/// Where a Cluster shows its hooks. Upstream gives their answers only as text.
#[derive(Default)]
pub struct HookStatus {
    pub annotations: Labels,
    /// The message of the condition `TopologyReconciled`.
    pub message: String,
}

impl HookStatus {
    /// A hook that the message names is taken to block still, and all others to pass.
    pub fn blocking(&self) -> Hooks {
        let is_named = |hook: &Hook| self.said_by(*hook).is_some();
        let blocks_while_pending = |hook: &Hook| self.is_pending(*hook) && is_named(hook);
        let is_refused = self
            .said_by(Hook::BeforeClusterUpgrade)
            .is_some_and(|said| !said.contains(BEFORE_UPGRADE));
        let cannot_begin = self.annotation().is_some() || (is_refused && !self.has_begun());
        Hooks {
            before_creation: Some(Hook::BeforeClusterCreate).filter(is_named),
            before_end: [
                Hook::AfterControlPlaneUpgrade,
                Hook::AfterWorkersUpgrade,
                Hook::AfterClusterUpgrade,
            ]
            .into_iter()
            .find(blocks_while_pending),
            before_workers: [Hook::AfterControlPlaneUpgrade, Hook::BeforeWorkersUpgrade]
                .into_iter()
                .find(blocks_while_pending),
            before_control_plane: Some(Hook::AfterWorkersUpgrade)
                .filter(blocks_while_pending)
                .or(cannot_begin.then_some(Hook::BeforeClusterUpgrade))
                .or(Some(Hook::BeforeControlPlaneUpgrade).filter(is_named)),
        }
    }

    /// The annotation that keeps an upgrade from beginning.
    pub fn annotation(&self) -> Option<&String> {
        self.annotations
            .keys()
            .find(|key| key.starts_with(BEFORE_UPGRADE) && !self.has_begun())
    }

    /// What the extension said.
    pub fn said_by(&self, hook: Hook) -> Option<&str> {
        let name = hook.to_string();
        let list = self.message.lines().find_map(|line| {
            let (_, rest) = line.split_once("Following hooks are blocking ")?;
            Some(rest.split_once(": ")?.1)
        });
        let is_own = |entry: &&str| entry.split(':').next().map(str::trim) == Some(&name);
        let listed = list.and_then(|list| list.split("; ").find(is_own));
        listed.or_else(|| {
            self.message
                .contains(&format!("hook \"{name}\" is blocking"))
                .then_some(&self.message)
        })
    }

    pub fn is_pending(&self, hook: Hook) -> bool {
        let mut pending = self
            .annotations
            .get(PENDING)
            .into_iter()
            .flat_map(|hooks| hooks.split(','));
        pending.any(|name| name.trim() == hook.to_string())
    }

    fn has_begun(&self) -> bool {
        self.is_pending(Hook::AfterClusterUpgrade)
    }
}

impl fmt::Display for Hook {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}
