//! The texts that would give a Secret away, if a message held them.

use foldhash::HashSet;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use serde_json::Value;

use super::find::{self, Found};
use super::{is_digest, text};

/// Hiding every occurrence of a shorter value would garble messages and protect nothing.
pub const SHORTEST: usize = 4;

/// A shorter part of a value is too likely to be an ordinary word.
const SHORTEST_PART: usize = 8;
/// In a file that a Secret holds, only the settings with such names are looked for on their own.
const CREDENTIALS: [&str; 6] = ["pass", "pw", "token", "secret", "key", "auth"];
const DEEPEST_TEXT: usize = 8;

#[derive(Clone, Default)]
pub struct Values {
    /// A value that a thousand works share would otherwise be found a thousand times over.
    whole: HashSet<String>,
    /// Manifests and patches, most of whose lines are no secret.
    verbatim: HashSet<String>,
    /// How many texts the one being read is inside.
    depth: usize,
}

impl Values {
    pub fn is_empty(&self) -> bool {
        self.whole.is_empty() && self.verbatim.is_empty()
    }

    /// Takes the secret values out of `holder`, and tells whether it holds a Secret.
    pub fn take_from(&mut self, holder: &mut Value, may_patch_secret: bool) -> bool {
        let mut holds_secret = false;
        find::visit(holder, &mut |secret, why| {
            holds_secret |= matches!(why, Found::Value | Found::Manifest);
            self.add_found(secret.take(), why, may_patch_secret);
        });
        holds_secret
    }

    pub fn add_found(&mut self, secret: Value, why: Found, may_patch_secret: bool) {
        match (why, secret) {
            (Found::Value, value) => self.add_leaves(&value),
            (Found::Manifest, Value::String(manifest)) => self.add_manifest(&manifest),
            (Found::Annotation, Value::String(note)) if text::embeds_secret(&note) => {
                self.add_manifest(&note);
            }
            (Found::Patch, patches @ Value::Array(_)) => {
                self.verbatim.insert(patches.to_string());
                let patches = patches.as_array().filter(|_| may_patch_secret);
                for patch in patches.into_iter().flatten() {
                    self.add_leaves(&patch["value"]);
                }
            }
            _ => {}
        }
    }

    pub fn extend(&mut self, other: &Self) {
        self.whole.extend(other.whole.iter().cloned());
        self.verbatim.extend(other.verbatim.iter().cloned());
    }

    pub fn whole(&self) -> impl Iterator<Item = &str> {
        self.whole.iter().map(String::as_str)
    }

    pub fn add(&mut self, value: &str) {
        if !is_digest(value) {
            self.whole.insert(value.to_owned());
        }
    }

    fn add_leaves(&mut self, value: &Value) {
        match value {
            Value::Null => {}
            Value::String(text) => self.add(text),
            Value::Array(items) => items.iter().for_each(|item| self.add_leaves(item)),
            Value::Object(fields) => {
                for (key, child) in fields {
                    // A value in braces is read as a key.
                    if child.is_null() {
                        self.add(key);
                    }
                    self.add_leaves(child);
                }
            }
            other => self.add(&other.to_string()),
        }
    }

    fn add_manifest(&mut self, manifest: &str) {
        if is_digest(manifest) || self.depth == DEEPEST_TEXT {
            return;
        }
        self.verbatim.insert(manifest.to_owned());
        self.depth += 1;
        self.add_values_in(manifest);
        self.depth -= 1;
    }

    fn add_values_in(&mut self, manifest: &str) {
        if let Ok(mut json @ (Value::Object(_) | Value::Array(_))) = serde_json::from_str(manifest)
        {
            self.take_from(&mut json, false);
            return;
        }
        let documents = manifest.split("\n---");
        for document in documents.filter(|document| text::spells_out_secret(document)) {
            data_scalars(document).for_each(|scalar| self.add(scalar));
        }
        for block in text::decoded_blocks(manifest).filter(|block| text::embeds_secret(block)) {
            self.add_manifest(&block);
        }
    }

    /// Each value as it is, encoded, decoded and in parts. Escapes are left to the search.
    pub fn each_form(&self, form: &mut impl FnMut(&str)) {
        self.verbatim.iter().for_each(|text| form(text));
        for value in &self.whole {
            forms_of(value, form);
            let decoded = text::from_base64(value).and_then(|bytes| String::from_utf8(bytes).ok());
            if let Some(decoded) = decoded {
                forms_of(&decoded, form);
            }
        }
    }
}

fn forms_of(value: &str, form: &mut impl FnMut(&str)) {
    form(value);
    if value.contains('\'') {
        form(&value.replace('\'', "''"));
    }
    if value.len() >= SHORTEST {
        form(&STANDARD_NO_PAD.encode(value));
    }
    if value.trim() != value {
        form(&STANDARD_NO_PAD.encode(value.trim()));
    }
    if value.contains('\n') {
        let lines = value.lines().map(str::trim);
        let lines = lines.filter(|line| line.len() >= SHORTEST_PART && !line.starts_with("-----"));
        lines.for_each(&mut *form);
    }
    if value.contains([':', '=']) {
        credentials(value).for_each(form);
    }
}

/// The passwords in a file of settings, such as a `.dockerconfigjson`.
fn credentials(file: &str) -> impl Iterator<Item = &str> {
    file.split(['\n', ',', '{', '}', ';'])
        .filter_map(|setting| {
            let (key, value) = setting.split_once([':', '='])?;
            let (key, value) = (key.to_ascii_lowercase(), unquoted(value));
            let is_credential = CREDENTIALS.iter().any(|name| key.contains(name));
            (is_credential && value.len() >= SHORTEST_PART).then_some(value)
        })
}

/// The scalars under `data` and `stringData`, going by indentation alone.
fn data_scalars(document: &str) -> impl Iterator<Item = &str> {
    let mut scalars = Vec::new();
    let mut data_indent = None;
    for line in document.lines().filter(|line| !line.trim().is_empty()) {
        let indent = line.len() - line.trim_start_matches([' ', '\t', '-']).len();
        data_indent = data_indent.filter(|outer| indent > *outer);
        if data_indent.is_some() {
            let value = line.split_once(": ").map_or(line, |(_, value)| value);
            scalars.extend([value, value.split(" #").next().unwrap_or(value)]);
        } else if let Some(rest) = after_data_key(line) {
            data_indent = Some(indent);
            let entries = rest.split([',', '{', '}']);
            scalars.extend(entries.filter_map(|entry| Some(entry.split_once(':')?.1)));
        }
    }
    scalars.into_iter().map(without_properties).map(unquoted)
}

fn after_data_key(line: &str) -> Option<&str> {
    line.match_indices(':').find_map(|(at, _)| {
        let before = line[..at].trim_end_matches(['"', '\'', ' ']);
        let key = before.rsplit(|c: char| !c.is_ascii_alphabetic()).next()?;
        let is_data = key == "data" || key.eq_ignore_ascii_case("stringData");
        is_data.then(|| &line[at + 1..])
    })
}

/// Less its tag and anchor.
fn without_properties(scalar: &str) -> &str {
    let mut scalar = scalar.trim();
    while let Some((_, rest)) = scalar
        .split_once(' ')
        .filter(|_| scalar.starts_with(['&', '!']))
    {
        scalar = rest.trim_start();
    }
    scalar
}

fn unquoted(scalar: &str) -> &str {
    scalar.trim().trim_matches(['"', '\''])
}
