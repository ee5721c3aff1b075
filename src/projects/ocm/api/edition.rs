//! Which release a hub runs: from a flag, from its operators, or from what its controllers wrote.

use serde_json::Value;

use super::kinds;
use super::release::{CONTROLLER, Release};
use crate::controller::{Context, ReleaseFlag};
use crate::k8s::Store;
use crate::k8s::schema::Version;
use crate::report::{Model, ModelSource};

pub const FLAGS: [ReleaseFlag; 2] = [
    ReleaseFlag {
        name: "ocm-version",
        help: "The OCM release to model: 1.0, 1.1, 1.2 or 1.3 [default: detected, else the newest]",
        releases: &["1.0", "1.1", "1.2", "1.3"],
        parse: |text| {
            let edition = numbers(text).and_then(of_ocm).ok_or(
                "the releases modelled are 1.0, 1.1, 1.2 and 1.3; 0.13 to 0.16 count as 1.0",
            )?;
            Ok(model(
                edition,
                ModelSource::Flag,
                "--ocm-version says so".into(),
            ))
        },
    },
    ReleaseFlag {
        name: "acm-version",
        help: "The release to model, as a version of Red Hat Advanced Cluster Management, such as 2.14",
        releases: &[
            "2.10", "2.11", "2.12", "2.13", "2.14", "2.15", "2.16", "2.17", "5.0", "5.1",
        ],
        parse: |text| {
            let edition = numbers(text)
                .and_then(of_acm)
                .ok_or("the releases known are 2.10 to 2.17, 5.0 and 5.1")?;
            Ok(model(
                edition,
                ModelSource::Flag,
                format!("--acm-version says {text}"),
            ))
        },
    },
];

/// The last CRDs without `conditionRules`. Red Hat kept them for its release of OCM 1.0.
const OLD_CRDS: Version = Version {
    major: 0,
    minor: 16,
};

/// An edition is a release as it is installed, and goes by the version of its CRDs.
fn of_ocm(numbers: (u32, u32)) -> Option<Version> {
    match numbers {
        (0, 13..=16) => Some(OLD_CRDS),
        (1, minor @ 0..=3) => Some(Version { major: 1, minor }),
        _ => None,
    }
}

fn of_acm(numbers: (u32, u32)) -> Option<Version> {
    match numbers {
        (2, 10..=14) => Some(OLD_CRDS),
        (2, 15) => Some(Release::V1_1.version()),
        (2, 16) => Some(Release::V1_2.version()),
        (2, 17) | (5, 0..=1) => Some(Release::V1_3.version()),
        _ => None,
    }
}

/// The MultiClusterEngine ran five releases behind ACM's numbers, until they were made the same.
fn of_engine(numbers: (u32, u32)) -> Option<Version> {
    match numbers {
        (2, minor @ ..=11) => of_acm((2, minor + 5)),
        (2, 12..=16) => None,
        same => of_acm(same),
    }
}

fn release(edition: Version) -> Release {
    let mut releases = Release::OLDEST_FIRST.into_iter();
    releases
        .find(|it| it.version() == edition)
        .unwrap_or(Release::V1_0)
}

fn model(edition: Version, source: ModelSource, reason: String) -> Model {
    Model {
        controller: "OCM".into(),
        version: release(edition).to_string(),
        source,
        reason,
        crds: (edition == OLD_CRDS).then(|| OLD_CRDS.to_string()),
    }
}

fn numbers(version: &str) -> Option<(u32, u32)> {
    let mut parts = version.strip_prefix('v').unwrap_or(version).split('.');
    Some((parts.next()?.parse().ok()?, parts.next()?.parse().ok()?))
}

/// What a flag or a snapshot says, else the newest sign on the hub, else the newest release.
pub fn choose(cx: &Context<'_>) -> (Release, Model) {
    let given = cx
        .releases
        .get(CONTROLLER)
        .filter(|model| model.source != ModelSource::Assumed);
    if let Some(model) = given
        && let Some(edition) = numbers(&model.version).and_then(of_ocm)
    {
        return (release(edition), model.clone());
    }
    // Objects written before an upgrade lag behind the running release.
    let signs = signs(cx.store).map(|(release, reason)| (release.version(), reason));
    // A sign of old CRDs is surer than any other sign of the same release.
    let newest = signs
        .chain(installed(cx.store))
        .max_by_key(|(edition, _)| (release(*edition), *edition == OLD_CRDS));
    let (edition, source, reason) = match newest {
        Some((edition, reason)) => (edition, ModelSource::Detected, reason),
        None => {
            let reason = "nothing in the input shows the release, so the newest is assumed; --ocm-version sets it";
            (
                Release::NEWEST.version(),
                ModelSource::Assumed,
                reason.into(),
            )
        }
    };
    (release(edition), model(edition, source, reason))
}

/// The release whose CRDs the hub has.
pub fn crds(release: Release, model: &Model) -> Version {
    if model.crds.is_some() {
        OLD_CRDS
    } else {
        release.version()
    }
}

/// What the controllers have left on their objects.
fn signs(store: &Store) -> impl Iterator<Item = (Release, String)> {
    let statuses = store.all(&kinds::REPLICA_SET).filter_map(|object| {
        let head: Value = object.decode_head().ok()?;
        let summary = head["status"]["placementSummary"][0]["summary"].as_object()?;
        let keys = [
            ("desiredTotal", Release::V1_2, ""),
            ("applied", Release::V1_1, " but no desiredTotal"),
            ("Applied", Release::V1_0, ""),
        ];
        let (key, release, more) = keys
            .into_iter()
            .find(|(key, ..)| summary.contains_key(*key))?;
        Some((
            release,
            format!("the status of {} has the key {key}{more}", object.id()),
        ))
    });
    let generated = store.all(&kinds::WORK).find(|work| {
        work.label(kinds::OWNER).is_some()
            && work.head.contains("\"generateName\"")
            && work.meta().is_ok_and(|meta| !meta.generate_name.is_empty())
    });
    let generated = generated.map(|work| {
        (
            Release::V1_3,
            format!("the ManifestWork {} has a generated name", work.id()),
        )
    });
    statuses.chain(generated)
}

/// What the operators say that they run.
fn installed(store: &Store) -> impl Iterator<Item = (Version, String)> {
    let or_newest = |known: Option<Version>, is_newer: bool, reason: String| match known {
        Some(edition) => Some((edition, reason)),
        None => is_newer.then(|| {
            let reason = format!("{reason}, which is newer than any release modelled");
            (Release::NEWEST.version(), reason)
        }),
    };
    let images = store
        .all(&kinds::CLUSTER_MANAGER)
        .filter_map(move |manager| {
            let spec: Value = manager.decode_spec().ok()?;
            let image = spec["workImagePullSpec"].as_str()?.split('@').next()?;
            let (_, tag) = image.rsplit_once(':')?;
            let numbers = numbers(tag)?;
            let reason = format!("the ClusterManager's work image has the tag {tag}");
            or_newest(of_ocm(numbers), numbers.0 == 1, reason)
        });
    let engines = store.all(&kinds::ENGINE).filter_map(move |engine| {
        let head: Value = engine.decode_head().ok()?;
        let version = head["status"]["currentVersion"].as_str()?;
        let numbers = numbers(version)?;
        let reason = format!("the MultiClusterEngine has the version {version}");
        or_newest(of_engine(numbers), numbers > (2, 17), reason)
    });
    images.chain(engines)
}
