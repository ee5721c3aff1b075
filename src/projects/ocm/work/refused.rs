//! The manifests of a template that a cluster refuses, or stores only in part.

use std::collections::HashSet;

use crate::k8s::validation::{self, Flaw, Outcome, Request};
use crate::projects::ocm::api::manifest::Manifest;
use crate::projects::ocm::api::template::{Template, UpdateStrategy};

pub struct FlawedManifest {
    pub index: usize,
    pub title: String,
    pub flaw: Flaw,
}

fn flaws(template: &Template, manifest: Manifest<'_>) -> Vec<Flaw> {
    let strategy = template.update_strategy(manifest);
    let request = match strategy {
        UpdateStrategy::ReadOnly => return Vec::new(),
        UpdateStrategy::ServerSideApply => Request::ServerSideApply,
        UpdateStrategy::Update | UpdateStrategy::CreateOnly => Request::Plain,
    };
    let mut flaws = validation::flaws(manifest.0, request);
    if strategy == UpdateStrategy::CreateOnly {
        // The agent looks the object up by its version, whether or not it then writes.
        let is_of_content = |it: &&mut Flaw| it.path != "apiVersion".into();
        for flaw in flaws.iter_mut().filter(is_of_content) {
            if flaw.outcome == Outcome::Refused {
                flaw.outcome = Outcome::NotCreated;
            }
        }
    }
    flaws
}

/// `applied` are the specs that agents report as applied. A cluster knows best, so what one has taken
/// is no flaw. `NotCreated` is left only for an object that exists already.
pub fn flawed_manifests(
    template: &Template,
    applied: impl Iterator<Item = Template>,
) -> Vec<FlawedManifest> {
    let mut found = Vec::new();
    for (index, manifest) in template.manifests().enumerate() {
        let title = manifest.title();
        found.extend(
            flaws(template, manifest)
                .into_iter()
                .map(|flaw| FlawedManifest {
                    index,
                    title: title.clone(),
                    flaw,
                }),
        );
    }
    if found.is_empty() {
        return found;
    }
    let (mut existing, mut taken) = (HashSet::new(), HashSet::new());
    for held in applied {
        for manifest in held.manifests() {
            existing.insert(manifest.title());
            let refusals = flaws(&held, manifest).into_iter();
            let refusals = refusals.filter(|it| it.outcome == Outcome::Refused);
            taken.extend(refusals.map(|it| (manifest.title(), it.path, it.problem)));
        }
    }
    found.retain(|it| {
        !taken.contains(&(
            it.title.clone(),
            it.flaw.path.clone(),
            it.flaw.problem.clone(),
        ))
    });
    for it in &mut found {
        if it.flaw.outcome == Outcome::NotCreated && !existing.contains(&it.title) {
            it.flaw.outcome = Outcome::Refused;
        }
    }
    found
}
