//! Whether a setting is a credential, going by its name and the look of its value.

use std::sync::LazyLock;

use super::text::Pattern;
use super::{HIDDEN, placeholder};
use crate::words::lists;

/// These leave the meaning of a name as it is, as in `client-key-data`.
const FORMS: &str = "data value string raw plain b64 base64 encoded json pem hash header prod production staging dev old new";
/// After "password", these name something about it.
const ABOUT: &str = "name names ref file path dir url uri endpoint key field env var policy length encryption method type mode secret authentication auth enabled required source from command stdin algorithm format regex pattern prompt label id";
const SECRET_KEYS: &str = "api access secret private signing encryption license licence master client account auth session app shared hmac tls admin";
const PUBLIC_KEYS: &str =
    "public pub topology label annotation partition cache host ssh authorized kms idempotency";
/// Before "secret", these mean a value. After most other words, it is the name of a Secret.
const SECRET_VALUES: &str = "client jwt app api shared session signing cookie consumer hmac";
const SECRET_NAMES: &str = "existing pull tls cert certificate ca";
const SWITCHES: &str = "true false yes no on off null nil none enabled disabled required optional auto always never include omit";

pub fn is_credential(name: &str, value: &str) -> bool {
    let mut words = words(name);
    let is_form = |word: &mut String| lists(FORMS, word) || word.parse::<u32>().is_ok();
    while words.pop_if(is_form).is_some() {}
    let Some((last, earlier)) = words.split_last() else {
        return false;
    };
    let last = last.trim_end_matches(|c: char| c.is_ascii_digit());
    let follows = |list| earlier.last().is_some_and(|word| lists(list, word));
    let is_password = |word: &str| {
        ["password", "passwd", "passphrase"]
            .iter()
            .any(|it| word.ends_with(it))
    };
    let is_named = match last {
        _ if earlier.first().is_some_and(|word| word == "existing") => false,
        _ if is_password(last) || last.ends_with("token") => true,
        "pass" => !follows("proxy fastcgi uwsgi grpc"),
        "pwd" | "pw" | "authorization" | "cookie" | "psk" | "pat" | "requirepass"
        | "masterauth" | "apikey" | "accesskey" | "secretkey" | "privatekey" | "clientsecret" => {
            true
        }
        "secret" => {
            follows(SECRET_VALUES) || !(follows(SECRET_NAMES) || names_a_secret(name, value))
        }
        "auth" | "credential" | "credentials" | "creds" => value.len() >= 8 && !is_name(value),
        // As `secretKey`, it is often the key under which a Secret has a value.
        "key" if follows("secret") => name.contains("KEY") || !is_name(value),
        "key" => {
            follows(SECRET_KEYS)
                || (!follows(PUBLIC_KEYS) && !earlier.is_empty() && looks_random(value))
        }
        "base" => name.eq_ignore_ascii_case("secret_key_base"),
        _ => earlier.iter().any(|word| is_password(word)) && !lists(ABOUT, last),
    };
    is_named && !is_harmless(value)
}

/// A switch, a duration, a path, an address, or what stands in for a value.
pub fn is_harmless(value: &str) -> bool {
    static HARMLESS: LazyLock<Pattern> = LazyLock::new(|| {
        Pattern::any_of(&[
            r"^(?:\d{0,3}|(?-i:(?:\d{1,3}|\d+0)(?:ms|s|m|h|d)){1,3})$",
            r"^(?-i:(?:~|\.\.?|/[a-z_.][a-z0-9_.-]*)(?:/[\w.-]+)+/?|/[a-z_.-]+/?)$",
            r"^[\w./-]+\.(?:pem|key|crt|json|ya?ml|txt|conf)$",
            r"^[a-z][a-z0-9+]*://[^@\s]*$",
        ])
    });
    let value = value.trim();
    lists(SWITCHES, &value.to_ascii_lowercase()) || HARMLESS.is_in(value) || stands_in(value)
}

/// Stars or a placeholder. Where a password must be, nothing else is harmless.
pub fn stands_in(value: &str) -> bool {
    value.bytes().all(|it| it == b'*') || value == HIDDEN || placeholder::is_whole(value)
}

/// One word in a variable such as `SITE_SECRET` is more likely a weak value than a name.
fn names_a_secret(setting: &str, value: &str) -> bool {
    is_name(value) && (value.contains('-') || !setting.contains("SECRET"))
}

/// Lower-case words, as in `shop-blue` or `db-login-v2`.
pub fn is_name(value: &str) -> bool {
    value.split(['-', '.', '/', '_']).all(|word| {
        let letters = word.trim_end_matches(|c: char| c.is_ascii_digit());
        word.len() <= 15
            && word.len() - letters.len() <= 2
            && letters.bytes().all(|byte| byte.is_ascii_lowercase())
    })
}

pub fn looks_random(value: &str) -> bool {
    value.split(['-', '_', '.', '/', ' ', ':']).any(|run| {
        run.len() >= 10
            && run.contains(|c: char| c.is_ascii_digit())
            && run.contains(|c: char| c.is_ascii_alphabetic())
    })
}

/// `dbPassword`, `DB_PASSWORD` and `db.password` have the same words.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::with_capacity(name.len() + 4);
    let mut was_lower = false;
    for c in name.chars() {
        spaced.extend((was_lower && c.is_ascii_uppercase()).then_some(' '));
        spaced.push(c.to_ascii_lowercase());
        was_lower = c.is_ascii_lowercase() || c.is_ascii_digit();
    }
    let words = spaced.split(|c: char| !c.is_ascii_alphanumeric());
    words.filter(|it| !it.is_empty()).map(Into::into).collect()
}
