//! Keeps Secrets out of what is printed, and comparable between a snapshot and other layers.

use super::snapshot::Header;
use crate::k8s::{Store, redact};
use crate::problem::Problem;

/// Hides Secrets in messages, and digests them as the snapshot did, so that all layers compare.
pub fn protect(
    store: &mut Store,
    snapshot: Option<&Header>,
    show_secrets: bool,
) -> Result<(), Problem> {
    if !show_secrets {
        redact::scrub_messages(store);
    }
    match snapshot {
        Some(Header {
            salt: Some(salt),
            secret_variables,
            ..
        }) => {
            redact::seal_variables(store, salt, secret_variables);
            redact::seal(store, salt);
        }
        None if redact::has_digests(store) => {
            let message = "the input contains digests of Secrets, but not the snapshot header with their salt";
            return Err(Problem::new(message, "Pass the whole snapshot."));
        }
        _ => {}
    }
    Ok(())
}

/// For a second snapshot, whose objects are in `store`.
pub fn require_same_salt(first: &Header, second: &Header, store: &Store) -> Result<(), Problem> {
    if first.salt != second.salt && redact::has_digests(store) {
        let message =
            "two snapshots digest their Secrets with different salts, so they cannot be compared";
        return Err(Problem::new(
            message,
            "Pass one snapshot, and plain manifests for the rest.",
        ));
    }
    Ok(())
}

/// Digests the Secrets of a new snapshot, and notes how in its header.
pub fn seal(store: &mut Store, header: &mut Header) -> Result<(), Problem> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|_| {
        Problem::new(
            "the system provides no random numbers for the salt",
            "Run it again on another machine.",
        )
    })?;
    let salt = format!("{:032x}", u128::from_le_bytes(bytes));
    header.secret_variables = redact::secret_variables(store);
    redact::seal_variables(store, &salt, &header.secret_variables);
    redact::seal(store, &salt);
    header.salt = Some(salt);
    Ok(())
}
