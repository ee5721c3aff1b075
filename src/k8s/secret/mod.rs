//! Finding Secret values and other credentials inside objects, in order to hide or digest them.

pub(super) mod credential;
pub(super) mod digest;
pub(super) mod find;
mod forgotten;
pub mod marker;
pub(super) mod named;
pub mod placeholder;
pub(super) mod places;
pub(super) mod text;
pub(super) mod values;

pub use digest::{fingerprint, forget, holds_any, holds_digest, is_digest, masked, public_digest};
pub use find::is_secret_kind;
pub use forgotten::Forgotten;

pub const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";
pub const HIDDEN: &str = "(hidden)";
/// Fleet's overrides can patch a Secret, and do not say so next to the value.
pub(super) const PATCHES: &str = "jsonPatchOverrides";
/// An add-on's variables can be put into a Secret, and the address of its proxy can hold a password.
pub(super) const VARIABLES: &str = "customizedVariables";
const PROXY: &str = "proxyConfig";
pub(super) const DIGEST: &str = "mwrs-sha256:";
/// A digest that gets its salt only when a snapshot is written or compared with.
pub(super) const UNSALTED: &str = "mwrs-sha256:unsalted:";
