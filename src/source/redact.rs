//! Keeps Secrets out of what is printed, and comparable between a snapshot and other layers.

use super::snapshot::Header;
use crate::k8s::Store;
use crate::k8s::redact::{self, Known, Secrets};
use crate::problem::Problem;

/// Hides credentials in messages, and makes all layers compare with the snapshot. Returns the
/// credentials that it met.
pub fn protect(
    stores: &mut [&mut Store],
    snapshot: Option<&Header>,
    show_secrets: bool,
) -> Result<Known, Problem> {
    let mut known = Known::default();
    if !show_secrets {
        let secrets = Vec::from_iter(stores.iter().map(|store| Secrets::of(store)));
        known = Known::of(&Vec::from_iter(stores.iter().map(|it| &**it)), &secrets);
        for (store, secrets) in stores.iter_mut().zip(secrets) {
            redact::scrub_messages(store, secrets, &known);
        }
    }
    match snapshot {
        Some(Header {
            salt: Some(salt),
            secret_variables,
            rounds,
            ..
        }) => {
            for store in stores.iter_mut() {
                redact::seal_variables(store, salt, secret_variables);
                redact::seal(store, salt);
            }
            if let Some(rounds) = rounds {
                redact::recover(stores, salt, *rounds);
            }
        }
        None if stores.iter().any(|store| is_sealed(store)) => {
            let message = "the input contains digests of Secrets, but not the snapshot header with their salt";
            return Err(Problem::new(message, "Pass the whole snapshot."));
        }
        _ => {}
    }
    Ok(known)
}

fn is_sealed(store: &Store) -> bool {
    redact::has_digests(store) || redact::has_markers(store)
}

/// For a second snapshot, whose objects are in `store`.
pub fn require_same_salt(first: &Header, second: &Header, store: &Store) -> Result<(), Problem> {
    if (&first.salt, first.rounds) != (&second.salt, second.rounds) && is_sealed(store) {
        let message =
            "two snapshots digest their Secrets with different salts, so they cannot be compared";
        return Err(Problem::new(
            message,
            "Pass one snapshot, and plain manifests for the rest.",
        ));
    }
    Ok(())
}

/// Digests the credentials of a new snapshot, and notes how in its header. One that is made from
/// an earlier snapshot keeps that one's salt.
pub fn seal(store: &mut Store, header: &mut Header, known: &Known) -> Result<(), Problem> {
    let salt = match header.salt.take() {
        Some(salt) => salt,
        None => new_salt()?,
    };
    header
        .secret_variables
        .extend(redact::secret_variables(store));
    redact::seal_variables(store, &salt, &header.secret_variables);
    redact::seal(store, &salt);
    header.rounds = Some(redact::conceal(store, known, &salt, header.rounds));
    header.salt = Some(salt);
    Ok(())
}

fn new_salt() -> Result<String, Problem> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|_| {
        Problem::new(
            "the system provides no random numbers for the salt",
            "Run it again on another machine.",
        )
    })?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}
