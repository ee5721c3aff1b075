//! What `wait` must see on a hub, beyond the phase and the manifests' own fields.

/// Each holds a clause in lower case that says what is still lacking.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unproven {
    /// The controller has yet to take up the given manifests, so the phase is that of earlier ones.
    NotTakenUp(String),
    /// The rollout may look done, and is not believed yet. It can still be stuck.
    Unconfirmed(String),
    /// The hub will never show it. Success is assumed once it has lasted a little, and that is said.
    Unprovable(String),
}
