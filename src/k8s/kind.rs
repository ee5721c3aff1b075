//! A kind of object that some controller reads.

use serde_json::Value;

use super::Store;

/// How objects of a kind are treated when they are loaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// One object is one rollout. Authored, too.
    Rollout,
    /// People write it, so the line of each field is kept.
    Authored,
    /// People write it too, but rollouts do not name it: a set, a binding, a budget.
    Shared,
    /// Controllers write it, or several parties share it.
    State,
    /// State that comes in thousands with the same spec, which is then parsed once.
    Replica,
    /// A delivery, or an object that leads to one. Only a summary is kept. The merge's own are also
    /// kept whole, as unmodelled objects. A fault in one never stops a run.
    Consumer,
}

#[derive(Debug)]
pub struct Kind {
    pub group: &'static str,
    pub name: &'static str,
    pub plural: &'static str,
    /// The versions that can be read, the preferred one first.
    pub versions: &'static [&'static str],
    pub namespaced: bool,
    /// Whether its namespace is that of a target cluster, and so never in a rollout's scope.
    pub is_per_cluster: bool,
    pub role: Role,
    /// Whether a hub's or a snapshot's objects of it are passed over unless they are asked for.
    pub is_on_request: bool,
    /// Short names for `KIND/NAME`.
    pub aliases: &'static [&'static str],
    /// Drops what no plan needs. A `Replica` is passed without its spec.
    pub slim: fn(&mut Value),
    /// Fills in the schema's defaults in a spec, so that leaving one out is not an edit.
    pub defaults: fn(&mut Value),
    /// Whether a file's spec is complete, so that what it leaves out is meant to go. Asked only
    /// where the hub has no record of what was last applied.
    pub is_whole: fn(&Value) -> bool,
    /// Where the hub stores a manifest in another form than it was written in.
    pub webhooks: Option<Webhooks>,
    /// Whether the controller itself, or a machine, fills in `{{ }}` in the field with these keys.
    pub is_final_text: fn(&[&str]) -> bool,
    /// For a family of kinds that is not known in advance: whether (group, kind) belongs to it.
    pub family: Option<fn(&str, &str) -> bool>,
}

/// What a kind's conversion and defaulting webhooks do. Each is given whole objects.
#[derive(Clone, Copy, Debug)]
pub struct Webhooks {
    /// Rewrites a spec for the API version of the manifest, which is another than the object's.
    pub convert: fn(object: &mut Value, manifest: &Value),
    /// Fills in the defaults that come from other objects, on both sides of an edit.
    pub mutate: fn(before: &mut Value, after: &mut Value, &Store),
}

/// Stands for every kind that no model reads. Such an object keeps what people write of it.
pub const OTHER: Kind = Kind::new("", &[], "", "");

/// Marks the spec of a `Consumer` as its summary.
pub const SUMMARY: &str = "mwrs/summary";

pub const KUSTOMIZE_GROUP: &str = "kustomize.config.k8s.io";

pub fn group_of(api_version: &str) -> &str {
    api_version.rsplit_once('/').map_or("", |(group, _)| group)
}

/// The API group and the kind's name.
pub type KindKey = (&'static str, &'static str);

impl Kind {
    /// A namespaced `State` kind; override the rest with struct update syntax.
    pub const fn new(
        group: &'static str,
        versions: &'static [&'static str],
        name: &'static str,
        plural: &'static str,
    ) -> Self {
        Self {
            group,
            name,
            plural,
            versions,
            namespaced: true,
            is_per_cluster: false,
            role: Role::State,
            is_on_request: false,
            aliases: &[],
            slim: |_| {},
            defaults: |_| {},
            is_whole: |_| false,
            webhooks: None,
            is_final_text: |_| false,
            family: None,
        }
    }

    pub fn key(&self) -> KindKey {
        (self.group, self.name)
    }

    /// Whether it turns up in repositories that have nothing to do with its controller.
    pub fn is_commonplace(&self) -> bool {
        self.group.is_empty() || self.family.is_some() || self.is_consumer()
    }

    pub fn is_consumer(&self) -> bool {
        self.role == Role::Consumer
    }

    pub fn is_authored(&self) -> bool {
        matches!(self.role, Role::Rollout | Role::Authored)
    }

    /// Whether `KIND/NAME` takes it.
    pub fn is_named(&self) -> bool {
        self.is_authored() || !self.aliases.is_empty()
    }

    /// Whether `check` reads it, and so needs the line of each field.
    pub fn is_checked(&self) -> bool {
        self.is_authored() || self.role == Role::Shared
    }

    /// Whether a finding may point at a field of the object.
    pub fn needs_lines(&self, is_stored: bool) -> bool {
        self.is_checked() || (self.role == Role::Replica && !is_stored)
    }

    /// `Placements`, `ClusterClasses`.
    pub fn plural_name(&self) -> String {
        let ending = if self.name.ends_with('s') { "es" } else { "s" };
        match self.name.strip_suffix("cy") {
            Some(stem) => format!("{stem}cies"),
            None => format!("{}{ending}", self.name),
        }
    }

    /// `manifestworks.work.open-cluster-management.io`, as RBAC and kubectl name it.
    pub fn resource(&self) -> String {
        format!("{}.{}", self.plural, self.group)
            .trim_end_matches('.')
            .to_owned()
    }

    /// Whether kubectl would take `word` for this kind.
    pub fn answers_to(&self, word: &str) -> bool {
        let word = word.to_lowercase();
        let (name, group) = word.split_once('.').unwrap_or((&word, ""));
        self.group.starts_with(group)
            && (self.name.eq_ignore_ascii_case(name)
                || self.plural == name
                || self.aliases.contains(&name))
    }
}

// Kind names collide across projects, so identity is always group and name.
impl PartialEq for Kind {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

/// Keeps only `keys` in the map at a JSON pointer. For writing `Kind::slim`.
pub fn retain(value: &mut Value, pointer: &str, keys: &[&str]) {
    if let Some(Value::Object(map)) = value.pointer_mut(pointer) {
        map.retain(|key, _| keys.contains(&key.as_str()));
    }
}

/// The items of the list at a JSON pointer. For writing `Kind::slim` and `Kind::defaults`.
pub fn each<'a>(
    value: &'a mut Value,
    pointer: &str,
) -> impl Iterator<Item = &'a mut Value> + use<'a> {
    value
        .pointer_mut(pointer)
        .and_then(Value::as_array_mut)
        .into_iter()
        .flatten()
}
