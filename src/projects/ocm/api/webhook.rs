//! What the hub's webhook refuses in a work. It does not guard the ManifestWorkReplicaSet.

use std::collections::BTreeSet;

use super::manifest::Manifest;
use super::release::Release;
use super::template::Template;

pub const MOST_BYTES: usize = 512_000;

pub enum Refused<'t> {
    /// The number is the manifest's index, here and below.
    GeneratedName(usize),
    NoName(usize),
    Repeated(usize, Manifest<'t>),
    NoManifests,
    TooLarge {
        bytes: usize,
    },
    NoServiceAccount,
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
        if manifest.0["metadata"].get("generateName").is_some() {
            found.push(Refused::GeneratedName(index));
        } else if manifest.name().is_empty() {
            found.push(Refused::NoName(index));
        } else if is_repeated && release.refuses_repeated_manifests() {
            found.push(Refused::Repeated(index, manifest));
        }
    }
    found.extend((bytes == 0).then_some(Refused::NoManifests));
    found.extend((bytes > MOST_BYTES).then_some(Refused::TooLarge { bytes }));
    let subject = &template.0["executor"]["subject"];
    let lacks_account = subject["type"] == "ServiceAccount" && subject["serviceAccount"].is_null();
    found.extend(lacks_account.then_some(Refused::NoServiceAccount));
    found
}
