//! Takes the values that `secret` finds out of a whole store.

mod echo;
mod messages;
mod quotes;
mod seal;
#[cfg(test)]
mod tests;
mod variables;

pub use messages::scrub_messages;
pub use seal::{has_digests, seal};
pub use variables::{mask_variables, placeholders, seal_variables, secret_variables};
