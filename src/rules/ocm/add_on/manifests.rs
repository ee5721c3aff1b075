//! The findings about a work's manifests, for those that an add-on's template renders.

use std::collections::BTreeMap;

use crate::projects::ocm::add_on::landing::Landing;
use crate::projects::ocm::add_on::render::Unrenderable;
use crate::projects::ocm::add_on::rollout::LoadedAddOn;
use crate::projects::ocm::api::manifest::Manifest;
use crate::projects::ocm::api::template::Template;
use crate::projects::ocm::work::{self, Evaluation, Shipped};
use crate::report::Finding;
use crate::rules::ocm::replica_set::{
    applying, immutable_field, manifest_refused, namespace_missing, object_contested,
};

pub fn findings(rollout: &LoadedAddOn<'_>) -> Vec<Finding> {
    let mut all = BTreeMap::<_, Finding>::new();
    for landing in &rollout.landings {
        let own = (landing.work.iter()).flat_map(|work| of_work(rollout, landing, work));
        for mut finding in own.chain(landing.unrenderable.as_ref().map(not_rendered)) {
            if let Some(same) = all.get_mut(&finding.message) {
                same.targets.append(&mut finding.targets);
            } else {
                all.insert(
                    finding.message.clone(),
                    rollout.at_manifests(finding, landing),
                );
            }
        }
    }
    all.into_values().collect()
}

fn of_work(
    rollout: &LoadedAddOn<'_>,
    landing: &Landing,
    (work, evaluation): &(Template, Evaluation),
) -> Vec<Finding> {
    let lacking = work.manifests().filter(|it| it.lacks_namespace());
    let mut found = Vec::from_iter(lacking.map(without_namespace));
    found.extend(evaluation.flawed.iter().map(manifest_refused::finding));
    for (index, shipped) in Shipped::all(work).iter().enumerate() {
        for hazard in work::hazards(shipped) {
            let mut finding = applying::of_hazard(None, (index, shipped), &hazard, false);
            // The edits are for a ManifestWorkReplicaSet's file.
            (finding.edits, finding.suggestion) = Default::default();
            let message = finding.message.clone();
            found.push(finding.identified_by(message));
        }
    }
    let clusters = Vec::from_iter(
        landing
            .clusters
            .iter()
            .map(|it| rollout.names[*it].as_str()),
    );
    let shipments = rollout.inventory.hub().shipments();
    let clashes = shipments.clashes(&rollout.management.object, work, &clusters);
    found.extend(clashes.iter().map(object_contested::finding));
    for update in &landing.updates {
        let Some(delta) = &update.delta else { continue };
        let clusters = rollout.names_of(update.clusters.iter().copied());
        for (index, field) in delta.immutable_fields() {
            let subject = &evaluation.subjects[index];
            let finding =
                immutable_field::finding(subject, field).identified_by((&subject.title, field));
            found.push(finding.targets(&clusters));
        }
    }
    found
}

fn without_namespace(manifest: Manifest<'_>) -> Finding {
    let title = manifest.title();
    let message = format!(
        "{title} has no namespace once it is rendered. The hub sets the install namespace only on manifests that have one, so the work agent cannot apply it."
    );
    let fix = "Set its metadata.namespace in the AddOnTemplate.";
    namespace_missing::RULE
        .error(message, fix)
        .identified_by(title)
}

fn not_rendered(why: &Unrenderable) -> Finding {
    let (fault, fix) = match why {
        Unrenderable::BrokenByVariable => (
            "The value of a variable breaks a manifest, as the hub pastes it into the JSON text."
                .into(),
            "Escape its quotes, backslashes and line breaks as in JSON.",
        ),
        Unrenderable::NoSubjects(title) => (
            format!(
                "{title} has no subjects, which the hub expects when it sets the install namespace."
            ),
            "Give it subjects, or remove it.",
        ),
    };
    let message =
        format!("{fault} The hub then writes no ManifestWork, and the cluster never succeeds.");
    (manifest_refused::RULE.error(message, fix)).identified_by(fault)
}
