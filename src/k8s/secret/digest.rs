//! Digests in place of secret values, so that they still compare.

use serde_json::Value;
use sha2::{Digest as _, Sha256};

use super::{DIGEST, HIDDEN, UNSALTED, credential, find, marker, text};

pub fn is_digest(text: &str) -> bool {
    text.starts_with(DIGEST)
}

/// Whether some JSON has a digest in place of a value.
pub fn holds_digest(json: &str) -> bool {
    json.contains(DIGEST) || marker::is_in(json)
}

/// A copy with a digest for each Secret value, and a marker for each other credential. These have
/// no salt, and must not be printed.
pub fn masked(value: &Value) -> Value {
    let mut value = value.clone();
    seal_value(&mut value, "");
    credential::replace(&mut value, &mut marker::plain);
    value
}

/// Whether it has a credential, or a digest in place of one.
pub fn holds_any(value: &Value) -> bool {
    holds_digest(&masked(value).to_string())
}

/// A few digits that can be printed, since no credential goes into them.
pub fn public_digest(value: &Value) -> String {
    let mut value = value.clone();
    find::visit(&mut value, &mut |secret, _| *secret = HIDDEN.into());
    credential::replace(&mut value, &mut marker::plain);
    let json = marker::shown(&value.to_string()).replace(marker::NUMBER, "");
    format!("{:x}", Sha256::digest(json))[..7].into()
}

/// Tells whether a value has changed, where it is not kept. If it holds a credential, the digest is
/// of the kind that a snapshot makes slow to guess.
pub fn fingerprint(value: &Value) -> String {
    let json = value.to_string();
    let digest = format!("{:x}", Sha256::digest(&json));
    match (credential::may_be_in(&json) || text::may_hold_secret(&json)) && masked(value) != *value
    {
        true => format!("{UNSALTED}{digest}"),
        false => digest[..16].into(),
    }
}

/// Replaces each secret value with a digest that is salted later.
pub fn forget(value: &mut Value) {
    find::visit(value, &mut |secret, _| {
        if !secret.as_str().is_some_and(is_digest) {
            *secret = format!("{UNSALTED}{:x}", Sha256::digest(secret.to_string())).into();
        }
    });
}

pub fn seal_value(value: &mut Value, salt: &str) {
    find::visit(value, &mut |secret, _| seal_one(secret, salt));
}

pub fn seal_one(secret: &mut Value, salt: &str) {
    let is_final = |text: &str| is_digest(text) && !text.starts_with(UNSALTED);
    if !secret.as_str().is_some_and(is_final) {
        let digest = Sha256::new()
            .chain_update(salt)
            .chain_update(secret.to_string());
        *secret = format!("{DIGEST}{:x}", digest.finalize()).into();
    }
}
