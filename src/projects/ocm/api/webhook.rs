//! What the hub's webhook refuses in a work. It does not guard the ManifestWorkReplicaSet.

use std::collections::BTreeSet;

use super::manifest::Manifest;
use super::release::Release;
use super::template::Template;

pub const MOST_BYTES: usize = 512_000;

pub enum Refused<'t> {
    Manifest(usize, Manifest<'t>, ManifestFault),
    NoManifests,
    TooLarge { bytes: usize },
    NoServiceAccount,
}

#[derive(Clone, Copy)]
pub enum ManifestFault {
    GeneratedName,
    NoName,
    Repeated,
}

pub fn refusals(template: &Template, release: Release) -> Vec<Refused<'_>> {
    let (mut found, mut seen, mut bytes) = (Vec::new(), BTreeSet::new(), 0);
    for (index, manifest) in template.manifests().enumerate() {
        bytes += manifest.0.to_string().len();
        let is_repeated = !seen.insert([
            manifest.api_version(),
            manifest.kind(),
            manifest.written_namespace(),
            manifest.name(),
        ]);
        let fault = if manifest.0["metadata"].get("generateName").is_some() {
            ManifestFault::GeneratedName
        } else if manifest.name().is_empty() {
            ManifestFault::NoName
        } else if is_repeated && release.refuses_repeated_manifests() {
            ManifestFault::Repeated
        } else {
            continue;
        };
        found.push(Refused::Manifest(index, manifest, fault));
    }
    found.extend((bytes == 0).then_some(Refused::NoManifests));
    found.extend((bytes > MOST_BYTES).then_some(Refused::TooLarge { bytes }));
    let subject = &template.0["executor"]["subject"];
    let lacks_account = subject["type"] == "ServiceAccount" && subject["serviceAccount"].is_null();
    found.extend(lacks_account.then_some(Refused::NoServiceAccount));
    found
}
