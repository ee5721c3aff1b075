//! Tells which kinds a text holds without parsing it, as it may be a template or broken.

use std::fs::File;
use std::io::Read as _;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use super::{limits, stream};
use crate::k8s::{Kind, Role, group_of};

/// A group this near to a known one was meant to be it.
const MOST_TYPOS: usize = 2;

static KEY: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r#"(?:^|[\s{,}])["']?(kind|apiVersion)["']?[ \t]*:[ \t]*["']?([^\s"',}]*)"#).ok()
});

/// What an object says that it is. A part that is missing, or left to a template, is `None`.
#[derive(Debug, PartialEq, Eq)]
pub struct Head<'t> {
    pub api_version: Option<&'t str>,
    pub kind: Option<&'t str>,
}

/// `None` if it cannot be read whole.
pub fn text(path: &Path) -> Option<String> {
    let (mut text, most) = (String::new(), 4 * limits::OBJECT_BYTES);
    let input = stream::transcode(File::open(path).ok()?);
    let length = input.take(most as u64).read_to_string(&mut text).ok()?;
    (length < most).then_some(text)
}

/// Whether `check` has anything to say about objects of the kind.
pub fn is_read_by_check(kind: &Kind) -> bool {
    kind.is_checked() || kind.role == Role::Replica
}

impl Head<'_> {
    pub fn may_be_checked(&self, kinds: &[&Kind]) -> bool {
        let fits = |kind: &&Kind| {
            let is_group = |version| {
                let group = group_of(version);
                group.len().abs_diff(kind.group.len()) <= MOST_TYPOS
                    && strsim::damerau_levenshtein(group, kind.group) <= MOST_TYPOS
            };
            self.api_version.is_none_or(is_group)
                && (self.kind).is_none_or(|name| name.eq_ignore_ascii_case(kind.name))
        };
        (self.api_version.or(self.kind)).is_some()
            && kinds
                .iter()
                .any(|kind| is_read_by_check(kind) && fits(kind))
    }
}

/// Those of each document, or of a List's items; not of what an object refers to or wraps.
pub fn heads(text: &str) -> Vec<Head<'_>> {
    let lines = Vec::from_iter(text.split(['\n', '\r']));
    let documents = lines.split(|line| line.starts_with("---"));
    documents.flat_map(of_document).collect()
}

struct Key<'t> {
    depth: usize,
    is_kind: bool,
    value: Option<&'t str>,
}

fn keys<'t>(line: &'t str) -> impl Iterator<Item = Key<'t>> {
    let content = line.trim_start_matches([' ', '\t', '-']);
    let pattern = KEY.as_ref().filter(|_| !content.starts_with('#'));
    let found = pattern
        .into_iter()
        .flat_map(move |it| it.captures_iter(content));
    found.filter_map(move |parts| {
        let (key, value) = (parts.get(1)?, parts.get(2)?.as_str());
        // As in `placementRef: {kind: Placement}`.
        let is_nested = key.start() > 1 && !content.starts_with(['{', '[']);
        let is_plain = !value.is_empty() && !value.contains(['{', '$', '<', '*', '&']);
        Some(Key {
            depth: line.len() - content.len() + usize::from(is_nested),
            is_kind: key.as_str() == "kind",
            value: is_plain.then_some(value),
        })
    })
}

fn of_document<'t>(lines: &[&'t str]) -> Vec<Head<'t>> {
    let mut keys = Vec::from_iter(lines.iter().flat_map(|line| keys(line)));
    let outermost = |keys: &[Key<'_>]| keys.iter().map(|key| key.depth).min().unwrap_or(0);
    let depth = outermost(&keys);
    let own = |is_kind| {
        keys.iter()
            .find(|it| it.depth == depth && it.is_kind == is_kind)
    };
    let (version, kind) = (
        own(false).and_then(|it| it.value),
        own(true).map(|it| it.value),
    );
    let of_items = kind.flatten().and_then(|name| name.strip_suffix("List"));
    let mut heads = Vec::new();
    // A List that was cut short has lost its kind.
    if of_items.is_some() || (kind.is_none() && version == Some("v1")) {
        heads.push(Head {
            api_version: version,
            kind: of_items.filter(|name| !name.is_empty()),
        });
        if keys.iter().any(|key| key.depth > depth) {
            keys.retain(|key| key.depth > depth);
        }
    }
    let depth = outermost(&keys);
    let values = |is_kind| {
        let own = keys
            .iter()
            .filter(|it| it.depth == depth && it.is_kind == is_kind);
        let mut values = Vec::from_iter(own.map(|key| key.value));
        values.sort_unstable();
        values.dedup();
        values
    };
    let (mut versions, mut kinds) = (values(false), values(true));
    // Indented, half a head is a reference, as in a chart's values.
    if depth == 0 {
        versions.extend(versions.is_empty().then_some(None));
        kinds.extend(kinds.is_empty().then_some(None));
    }
    // Pairing them in order would go wrong where a template has branches.
    const MOST_VERSIONS: usize = 100;
    if versions.len() > MOST_VERSIONS {
        versions = vec![None];
    }
    for kind in kinds {
        heads.extend(
            versions
                .iter()
                .map(|&api_version| Head { api_version, kind }),
        );
    }
    heads
}

#[cfg(test)]
mod tests {
    use super::*;

    fn holds_checked(text: &str) -> bool {
        let text = text.replace("OCM", "cluster.open-cluster-management.io/v1beta1");
        let kinds = crate::catalog::kinds();
        heads(&text).iter().any(|it| it.may_be_checked(&kinds))
    }

    #[test]
    fn a_placement_is_found_however_it_is_written() {
        for text in [
            "apiVersion: OCM\nkind: Placement\nspec: [",
            "kind: \"Placement\"\r\napiVersion: 'OCM'\r\n",
            "apiVersion: OCM\nkind: placement\n",
            "apiVersion: {{ .Values.api }}\nkind: Placement\n",
            "apiVersion: OCM\nkind: {{ .Values.kind }}\n",
            "{{- range .Values.all }}\n  apiVersion: OCM\n  kind: Placement\n{{- end }}",
            "{{ if .a }}\napiVersion: v1\nkind: Secret\n{{ else }}\napiVersion: OCM\nkind: Placement\n",
            "apiVersion: v1\nkind: Secret\n---\napiVersion: OCM\nkind: Placement\n",
            "apiVersion: v1\nkind: List\nitems:\n- apiVersion: OCM\n  kind: Placement\n",
            "apiVersion: v1\nitems:\n- apiVersion: OCM\n  kind: Placement\n",
            "apiVersion: OCM\nkind: PlacementList\nitems:\n- spec: [\n",
            "{\"apiVersion\":\"OCM\",\"kind\":\"Placement\",",
            "{\n  \"apiVersion\": \"OCM\",\n  \"kind\": \"Placement\",",
            "{apiVersion: OCM, kind: Placement, spec: {{ .x }}}",
            "apiVersion: cluster.open-cluster-managment.io/v1beta1\nkind: Placement\n[",
        ] {
            assert!(holds_checked(text), "{text}");
        }
    }

    #[test]
    fn a_mention_is_not_a_placement() {
        for text in [
            "apiVersion: a/v1\nkind: PlacementBinding\nplacementRef:\n  apiVersion: OCM\n  kind: Placement\n",
            "apiVersion: a/v1\nkind: GitOpsCluster\nref: {apiVersion: OCM, kind: Placement}\n",
            "apiVersion: OCM\nkind: ManagedCluster\n",
            "apiVersion: postgresql.cnpg.io/v1\nkind: Cluster\n",
            "# apiVersion: OCM\n# kind: Placement\n",
            "placement:\n  kind: Placement\n  name: {{ name }}\n",
            "apiVersion: {{ .a }}\nkind: {{ .b }}\n",
            "",
        ] {
            assert!(!holds_checked(text), "{text}");
        }
    }
}
