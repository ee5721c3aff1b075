//! Which release a hub runs: from a flag, from its operators, or from what its controllers wrote.

use serde_json::Value;

use super::release::{CONTROLLER, Release};
use super::{kinds, owner};
use crate::controller::{Context, ReleaseFlag};
use crate::k8s::schema::Version;
use crate::k8s::{Kind, Object, Store};
use crate::report::{Model, ModelSource};

pub const FLAGS: [ReleaseFlag; 2] = [
    ReleaseFlag {
        name: "ocm-version",
        help: "The OCM version to model: 1.0, 1.1, 1.2, 1.3 or 1.4 [default: detected, else 1.3]",
        releases: &["1.0", "1.1", "1.2", "1.3", "1.4"],
        parse: |text| {
            let edition = numbers(text).and_then(of_ocm).ok_or(
                "the versions modelled are 1.0, 1.1, 1.2, 1.3 and 1.4; 0.13 to 0.16 count as 1.0",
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
        help: "The OCM to model, as a version of Red Hat Advanced Cluster Management, such as 2.14",
        releases: &[
            "2.10", "2.11", "2.12", "2.13", "2.14", "2.15", "2.16", "2.17", "5.0", "5.1",
        ],
        parse: |text| {
            let edition = numbers(text)
                .and_then(of_acm)
                .ok_or("the versions known are 2.10 to 2.17, 5.0 and 5.1")?;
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
        (1, minor @ 0..=4) => Some(Version { major: 1, minor }),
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

/// What a flag says, else the newest sign on the hub or in its snapshot, else an assumption.
pub fn choose(cx: &Context<'_>) -> (Release, Model) {
    let given = cx.releases.get(CONTROLLER).and_then(|model| {
        let edition = numbers(&model.version).and_then(of_ocm)?;
        (model.source != ModelSource::Assumed).then(|| (release(edition), model.clone()))
    });
    let (flagged, recorded) = match given {
        Some(given) if given.1.source == ModelSource::Flag => (Some(given), None),
        recorded => (None, recorded),
    };
    // An earlier mwrs may have recorded an older release, for want of knowing the hub's.
    let newest = || {
        detect(cx.store)
            .into_iter()
            .chain(recorded)
            .max_by_key(|(release, _)| *release)
    };
    flagged.or_else(newest).unwrap_or_else(|| {
        let reason =
            "nothing in the input shows the OCM version, so it is assumed; --ocm-version sets it";
        let assumed = Release::ASSUMED;
        (
            assumed,
            model(assumed.version(), ModelSource::Assumed, reason.into()),
        )
    })
}

/// The newest sign, since objects written before an upgrade lag behind the running release.
pub fn detect(store: &Store) -> Option<(Release, Model)> {
    let signs = signs(store).map(|(release, reason)| (release.version(), reason));
    let installed = operators(store).map(|Operator { edition, says, .. }| match edition {
        Some(edition) => (edition, says),
        None => (
            Release::NEWEST.version(),
            format!("{says}, which is newer than any version modelled"),
        ),
    });
    // A sign of old CRDs is surer than any other sign of the same release.
    let (edition, reason) = signs
        .chain(installed)
        .max_by_key(|(edition, _)| (release(*edition), *edition == OLD_CRDS))?;
    Some((
        release(edition),
        model(edition, ModelSource::Detected, reason),
    ))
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
        work.label(owner::LABEL).is_some()
            && work.head.contains("\"generateName\"")
            && work.meta().is_ok_and(|meta| !meta.generate_name.is_empty())
    });
    let generated = generated.map(|work| {
        (
            Release::V1_3,
            format!("the ManifestWork {} has a generated name", work.id()),
        )
    });
    statuses.chain(generated).chain(signs_of_1_4(store))
}

/// A work with the hashed label, or an AddOnTemplate that the hub served as `v1beta1`.
fn signs_of_1_4(store: &Store) -> impl Iterator<Item = (Release, String)> {
    const TEMPLATE: Kind = Kind::new(kinds::ADD_ON_GROUP, &[], "AddOnTemplate", "addontemplates");
    let hashed = store
        .all(&kinds::WORK)
        .map(|work| store.as_on_hub(work))
        .find(|work| work.label(owner::HASH_LABEL).is_some())
        .map(|work| format!("the {} has the label ownerkey-hash", work.title()));
    let beta = store
        .all(&TEMPLATE)
        .find(|template| {
            template
                .served_as()
                .is_some_and(|it| it.ends_with("/v1beta1"))
        })
        .map(|template| format!("the hub serves the {} as v1beta1", template.title()));
    hashed
        .into_iter()
        .chain(beta)
        .map(|reason| (Release::V1_4, reason))
}

/// What an operator says that it runs.
pub struct Operator<'a> {
    pub object: &'a Object,
    pub says: String,
    /// A release that is newer than any modelled has none.
    edition: Option<Version>,
}

pub fn too_new(store: &Store) -> impl Iterator<Item = Operator<'_>> {
    operators(store).filter(|operator| operator.edition.is_none())
}

fn operators(store: &Store) -> impl Iterator<Item = Operator<'_>> {
    let images = store.all(&kinds::CLUSTER_MANAGER).filter_map(|object| {
        let spec: Value = object.decode_spec().ok()?;
        let image = spec["workImagePullSpec"].as_str()?.split('@').next()?;
        let (repository, tag) = image.rsplit_once(':')?;
        let numbers = numbers(tag)?;
        // Red Hat's images have numbers of their own, from 2.0 on.
        let is_upstream = repository.ends_with("open-cluster-management/work");
        let is_newer = numbers.0 == 1 || (numbers.0 > 1 && is_upstream);
        let edition = of_ocm(numbers);
        (edition.is_some() || is_newer).then(|| Operator {
            object,
            says: format!("the ClusterManager's work image has the tag {tag}"),
            edition,
        })
    });
    let engines = store.all(&kinds::ENGINE).filter_map(|object| {
        let head: Value = object.decode_head().ok()?;
        let version = head["status"]["currentVersion"].as_str()?;
        let numbers = numbers(version)?;
        let edition = of_engine(numbers);
        (edition.is_some() || numbers > (2, 17)).then(|| Operator {
            object,
            says: format!("the MultiClusterEngine has the version {version}"),
            edition,
        })
    });
    images.chain(engines)
}
