//! Takes the values that `secret` finds out of a whole store.

mod echo;
mod finder;
mod known;
mod messages;
mod quotes;
mod seal;
mod stretch;
mod strings;
#[cfg(test)]
mod tests;
mod variables;

pub use known::Known;
pub use messages::{Secrets, scrub_messages};
pub use seal::{has_digests, seal};
pub use stretch::{MOST_ROUNDS, conceal, has_markers, recover};
pub use variables::{mask_variables, placeholders, seal_variables, secret_variables};
