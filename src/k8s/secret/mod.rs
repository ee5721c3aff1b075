//! Finding Secret values inside objects, in order to hide or digest them.

mod digest;
mod echo;
mod find;
mod forgotten;
mod messages;
mod quotes;
#[cfg(test)]
mod tests;
mod text;
mod values;
mod variables;

pub use digest::{forget, has_digests, holds_digest, is_digest, masked, seal};
pub use find::is_secret_kind;
pub use forgotten::Forgotten;
pub use messages::scrub_messages;
pub use variables::{mask_variables, placeholders, seal_variables, secret_variables};

pub const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";
pub const HIDDEN: &str = "(hidden)";
/// Fleet's overrides can patch a Secret, and do not say so next to the value.
const PATCHES: &str = "jsonPatchOverrides";
/// An add-on's variables can be put into a Secret, and the address of its proxy can hold a password.
const VARIABLES: &str = "customizedVariables";
const PROXY: &str = "proxyConfig";
const DIGEST: &str = "mwrs-sha256:";
/// A digest that gets its salt only when a snapshot is written or compared with.
const UNSALTED: &str = "mwrs-sha256:unsalted:";
