//! Keeps Secrets out of the messages in an object's status.

use std::collections::{HashMap, HashSet};

use memchr::memmem::Finder;
use serde::Deserialize as _;
use serde_json::Value;

use super::echo::Echoes;
use super::{Known, quotes, strings};
use crate::k8s::secret::find::is_secret_kind;
use crate::k8s::secret::text;
use crate::k8s::secret::values::Values;
use crate::k8s::{Object, Store};

/// What a message is about, going by where it stands.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Subject {
    Secret,
    Other,
    #[default]
    Unknown,
}

/// The manifests of one spec that are Secrets, or embed one.
#[derive(Default)]
struct Holders {
    ordinals: HashSet<u64>,
    kinds_and_names: HashSet<(String, String)>,
    /// Of the object's own conditions.
    overall: Subject,
}

/// What the Secrets inside a store's objects hold.
#[derive(Default)]
pub struct Secrets {
    pub(super) values: Values,
    /// By the address of the spec, which equal specs share.
    holders: HashMap<*const u8, Holders>,
}

impl Secrets {
    /// Call this before they become digests.
    pub fn of(store: &Store) -> Self {
        let (mut secrets, mut seen) = (Self::default(), HashSet::new());
        for object in strings::objects(store) {
            if let Some(spec) = &object.spec
                && seen.insert(spec.as_ptr())
                && text::may_hold_secret(spec)
                && let Some(holders) = Holders::read(spec, &mut secrets.values)
            {
                secrets.holders.insert(spec.as_ptr(), holders);
            }
            (object.authored.iter()).for_each(|it| it.forgotten.add_to(&mut secrets.values));
        }
        secrets
    }
}

/// Hides secret values that an agent or an API server has echoed in a status message.
pub fn scrub_messages(store: &mut Store, secrets: Secrets, known: &Known) {
    let Secrets {
        mut values,
        holders,
    } = secrets;
    known.add_to(&mut values);
    let no_holders = Holders::default();
    let holders_of = |object: &Object| holders.get(&object.spec.as_ref()?.as_ptr());
    let signs = ["ecret", "stringData"].map(Finder::new);
    let is_at_risk = |object: &Object| {
        let is_in_head = |sign: &Finder<'_>| sign.find(object.head.as_bytes()).is_some();
        !values.is_empty() || holders_of(object).is_some() || signs.iter().any(is_in_head)
    };

    let messages = distinct_messages(store.objects().map(AsRef::as_ref).filter(|o| is_at_risk(o)));
    let echoes = Echoes::new(&values, &messages);
    let is_harmless = |message: &String| quotes::withhold(message) == *message;
    if matches!(echoes, Echoes::None) && messages.iter().all(is_harmless) {
        return;
    }
    store.rewrite(|object| {
        let holders = holders_of(object).unwrap_or(&no_holders);
        is_at_risk(object).then(|| scrub(object, holders, &echoes))?
    });
}

/// Every message, and perhaps a few other texts. Heads are compact, so a search finds each key.
fn distinct_messages<'o>(objects: impl Iterator<Item = &'o Object>) -> HashSet<String> {
    let keys = MESSAGE_KEYS.map(|end| Finder::new(&format!("{end}\":\"")).into_owned());
    let mut messages = HashSet::new();
    for head in objects.map(|it| it.head.as_bytes()) {
        for key in &keys {
            let texts = key.find_iter(head).filter_map(|at| {
                let text = &head[at + key.needle().len() - 1..];
                String::deserialize(&mut serde_json::Deserializer::from_slice(text)).ok()
            });
            messages.extend(texts);
        }
    }
    messages
}

/// `None` if nothing is hidden.
fn scrub(object: &Object, holders: &Holders, echoes: &Echoes) -> Option<Object> {
    let mut head: Value = object.decode_head().ok()?;
    let mut changed = false;
    let status = head.get_mut("status")?;
    holders.visit(status, holders.overall, &mut |message, subject| {
        let is_about_secret = match subject {
            Subject::Secret => true,
            Subject::Other => text::embeds_secret(message),
            Subject::Unknown => text::names_secret(message) || text::embeds_secret(message),
        };
        let mut scrubbed = echoes.hide(message);
        if is_about_secret {
            scrubbed = quotes::withhold(&scrubbed);
        }
        changed |= scrubbed != *message;
        *message = scrubbed;
    });
    changed.then(|| Object {
        head: head.to_string().into(),
        ..object.clone()
    })
}

fn string(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

impl Holders {
    /// Adds the spec's secret values to `values`. `None` if no manifest holds a Secret.
    fn read(json: &str, values: &mut Values) -> Option<Self> {
        let mut spec: Value = serde_json::from_str(json).ok()?;
        let mut holders = Self::default();
        let manifests = spec.pointer_mut("/workload/manifests");
        let manifests = manifests.and_then(Value::as_array_mut).map(std::mem::take);
        let mut manifests = manifests.unwrap_or_default();
        for (ordinal, manifest) in (0..).zip(&mut manifests) {
            let kind = string(&manifest["kind"]);
            let name = string(&manifest["metadata"]["name"]);
            if values.take_from(manifest, false) || is_secret_kind(&kind) {
                holders.ordinals.insert(ordinal);
                holders.kinds_and_names.insert((kind, name));
            }
        }
        // Karmada's bindings name their one resource.
        let binds_secret = spec["resource"]["kind"] == "Secret";
        if binds_secret || holders.ordinals.len() == manifests.len() {
            holders.overall = Subject::Secret;
        }
        values.take_from(&mut spec, json.contains(r#""kind":"Secret""#));
        (binds_secret || !holders.ordinals.is_empty()).then_some(holders)
    }

    /// OCM names a manifest in `resourceMeta`, Karmada in `identifier`, and Fleet in place.
    fn subject_of(&self, entry: &Value) -> Option<Subject> {
        let named = entry.get("resourceMeta").or(entry.get("identifier"));
        let named = named.or(entry.get("kind").map(|_| entry))?;
        let identity = (string(&named["kind"]), string(&named["name"]));
        // A manifest that the agent could not read has only its place in the list.
        let is_nameless = identity.0.is_empty() || identity.1.is_empty();
        let ordinal = named["ordinal"].as_u64().unwrap_or(0);
        let is_secret = is_secret_kind(&identity.0)
            || named["resource"] == "secrets"
            || self.kinds_and_names.contains(&identity)
            || (is_nameless && self.ordinals.contains(&ordinal));
        Some(if is_secret {
            Subject::Secret
        } else {
            Subject::Other
        })
    }

    fn visit(
        &self,
        value: &mut Value,
        outer: Subject,
        found: &mut dyn FnMut(&mut String, Subject),
    ) {
        let subject = self.subject_of(value).unwrap_or(outer);
        match value {
            Value::Object(fields) => {
                for (key, child) in fields {
                    match child {
                        Value::String(text) if is_message(key) => found(text, subject),
                        _ => self.visit(child, subject, found),
                    }
                }
            }
            Value::Array(items) => items
                .iter_mut()
                .for_each(|item| self.visit(item, subject, found)),
            _ => {}
        }
    }
}

/// How the key of a message ends. Gardener's last operation has a description.
const MESSAGE_KEYS: [&str; 2] = ["essage", "description"];

fn is_message(key: &str) -> bool {
    MESSAGE_KEYS.iter().any(|end| key.ends_with(end))
}
