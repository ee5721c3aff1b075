//! The entries of files that are not read as manifests, and from which manifests may be made.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::{Entry, Models, NotJudged, changes};
use crate::k8s::Object;
use crate::report::Verdict;

/// A template, a file of values, or a manifest whose name does not end as a manifest's does.
pub struct Template {
    /// It has the file's path for its name, and a digest of its content.
    pub object: Arc<Object>,
    pub yields: BTreeSet<Yield>,
}

/// A kind that a template may produce. A part that is itself a template is `None`.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Yield {
    pub group: Option<String>,
    pub kind: Option<String>,
}

impl Yield {
    fn is_of_a_project(&self, models: &Models) -> bool {
        let kind = self.kind.as_deref().unwrap_or_default();
        match &self.group {
            Some(group) => models.has_kind(group, kind),
            None => (models.kinds()).any(|it| it.name == kind && !it.is_commonplace()),
        }
    }
}

/// An entry for each changed template that yields anything. One of plain Kubernetes starts as inert.
pub fn entries(models: &Models, sides: &[Vec<Template>; 2]) -> Vec<Entry> {
    let mut by_name = BTreeMap::<&str, ([Vec<_>; 2], BTreeSet<&Yield>)>::new();
    for (side, templates) in sides.iter().enumerate() {
        for template in templates {
            let (versions, yields) = by_name.entry(&template.object.name).or_default();
            versions[side].push(&template.object);
            yields.extend(&template.yields);
        }
    }
    let mut entries = Vec::new();
    for ([then, now], yields) in by_name.into_values().filter(|it| !it.1.is_empty()) {
        let own = yields.iter().find(|it| it.is_of_a_project(models));
        let versions = changes::of_versions(&then, &now, true).into_iter();
        for mut entry in versions.filter(Entry::is_changed) {
            let why = "it yields only plain Kubernetes, which nothing in the input propagates";
            entry.settle(Verdict::Inert(why), |_| true);
            if let Some(own) = own {
                let what = own.kind.clone().or(own.group.clone());
                entry.doubt(NotJudged::Yields(what.unwrap_or_default()));
            }
            entries.push(entry);
        }
    }
    entries
}
