//! The parameters that an ApplicationSet's generators yield. It follows
//! <https://github.com/argoproj/argo-cd/tree/37ee0097cf/applicationset/generators>.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use globset::GlobBuilder;
use serde::Deserialize as _;
use serde_json::Value;

use super::sides::{Extent, Side, Sides};
use crate::controller::delivery::{GitSource, Place};
use crate::engine::Revision;
use crate::k8s::{LabelSelector, Object};
use crate::projects::ocm::api::kinds::{CLUSTER, PLACEMENT};
use crate::projects::ocm::api::summary::text;
use crate::projects::ocm::api::template::list;
use crate::projects::ocm::consumers::summaries::parameters::{Parameters, SERVER_OF, flattened};
use crate::projects::ocm::consumers::{application_set, git_ops_cluster};

/// Above this many Applications in one set, nothing is predicted.
pub const MOST_APPLICATIONS: usize = 200_000;
pub const IN_CLUSTER: &str = "https://kubernetes.default.svc";

pub enum Stop {
    /// A generator fails, so that Argo CD creates, updates and deletes nothing.
    Frozen,
    TooMany,
}

type Yield = Result<Vec<Parameters>, Stop>;

pub struct Generators<'g, 's, 'a> {
    pub sides: &'g Sides<'s, 'a>,
    pub side: Side,
    pub set: &'g Object,
    pub extent: &'g Extent,
}

impl Generators<'_, '_, '_> {
    pub fn all(&self, generators: &Value) -> Yield {
        let each = list(generators).map(|it| self.one(it));
        Ok(each.collect::<Result<Vec<_>, _>>()?.concat())
    }

    fn one(&self, generator: &Value) -> Yield {
        let fields = generator.as_object().into_iter().flatten();
        let mut all = Vec::new();
        for (kind, settings) in fields.filter(|(kind, _)| *kind != "selector") {
            let mut own = match kind.as_str() {
                _ if settings["unmodelled"] == true => {
                    vec![Parameters::unknown(&(kind, text(&settings["digest"])))]
                }
                "list" => list(&settings["elements"]).map(element).collect(),
                "clusterDecisionResource" => self.decisions(settings)?,
                "clusters" => self.registered(&settings["selector"]),
                "git" => self.paths(settings),
                "matrix" => self.matrix(&settings["generators"])?,
                _ => self.merge(settings)?,
            };
            for parameters in &mut own {
                for (name, value) in flattened(&settings["values"]) {
                    parameters.set(&name, &parameters.render(&value));
                }
                parameters.template = settings
                    .get("template")
                    .cloned()
                    .or(parameters.template.take());
            }
            all.extend(own);
        }
        let wanted = &generator["selector"];
        if let Ok(selector) = LabelSelector::deserialize(wanted) {
            all.retain_mut(|it| match &mut it.unknown {
                Some(identity) => {
                    *identity = Revision::of(&(*identity, wanted.to_string()));
                    true
                }
                None => selector.matches(&it.values),
            });
        }
        Ok(all)
    }

    fn decisions(&self, settings: &Value) -> Yield {
        let placements = self.sides.placements(self.side);
        let unknown = || Ok(vec![Parameters::unknown(&settings.to_string())]);
        if settings["labelSelector"].to_string().contains("{{")
            || text(&settings["name"]).contains("{{")
        {
            return unknown();
        }
        let Some(routes) = application_set::routes(placements, self.set, settings) else {
            return unknown();
        };
        let store = placements.store;
        if routes.iter().all(|it| it.finds_nothing(placements)) {
            let is_known = self.sides.files.has_hub && store.is_loaded(&PLACEMENT);
            return if is_known || !routes.is_empty() {
                Err(Stop::Frozen)
            } else {
                unknown()
            };
        }
        let places = routes
            .iter()
            .flat_map(|it| self.sides.places(self.side, it, self.extent));
        Ok(BTreeSet::from_iter(places)
            .into_iter()
            .map(on_cluster)
            .collect())
    }

    /// A GitOpsCluster copies each cluster's labels to the Secret that this generator selects.
    fn registered(&self, wanted: &Value) -> Vec<Parameters> {
        let store = self.sides.store(self.side);
        let is_registered = |side| {
            !git_ops_cluster::routes_to(self.sides.store(side), &self.set.namespace).is_empty()
        };
        let unknown = |words: &str, known: Revision| {
            on_cluster(Place::Among(
                words.into(),
                Revision::of(&(known, wanted.to_string())),
            ))
        };
        let selector = LabelSelector::deserialize(wanted).unwrap_or_default();
        if !Side::BOTH.into_iter().any(is_registered) || wanted.to_string().contains("{{") {
            return vec![unknown(
                "the clusters of Argo CD that it selects",
                Revision::default(),
            )];
        }
        let routes = git_ops_cluster::routes_to(store, &self.set.namespace);
        let places = routes
            .iter()
            .flat_map(|it| self.sides.places(self.side, it, self.extent));
        let selected = BTreeSet::from_iter(places).into_iter().filter_map(|place| {
            let name = match &place {
                Place::Cluster(name) => name,
                Place::Among(words, known) => return Some(unknown(words, *known)),
            };
            let cluster = store.get(&CLUSTER, "", name);
            let mut labels = cluster.map(|it| (*it.labels).clone()).unwrap_or_default();
            labels.extend(
                [
                    ("argocd.argoproj.io/secret-type", "cluster"),
                    ("apps.open-cluster-management.io/acm-cluster", "true"),
                    ("apps.open-cluster-management.io/cluster-name", name),
                ]
                .map(|(key, value)| (key.into(), value.into())),
            );
            selector.matches(&labels).then(|| {
                let mut parameters = on_cluster(place.clone());
                (labels.iter())
                    .for_each(|(key, it)| parameters.set(&format!("metadata.labels.{key}"), it));
                parameters
            })
        });
        // Argo CD's own cluster has no Secret, so any selector leaves it out.
        let own = wanted
            .is_null()
            .then(|| on_cluster(Place::Cluster("in-cluster".into())));
        selected.chain(own).collect()
    }

    fn paths(&self, settings: &Value) -> Vec<Parameters> {
        let source = GitSource {
            url: text(&settings["repoURL"]).into(),
            revision: text(&settings["revision"]).into(),
            ..GitSource::default()
        };
        let is_of_files = settings.get("files").is_some();
        let entries = list(&settings["files"]).chain(list(&settings["directories"]));
        let (excluded, included): (Vec<_>, Vec<_>) = entries.partition(|it| it["exclude"] == true);
        let [excluded, included] = [excluded, included]
            .map(|all| Vec::from_iter(all.into_iter().map(|it| text(&it["path"]))));
        let commits = self.sides.files.commits;
        let is_plain = |it: &&str| !it.contains("{{");
        let probe = GitSource {
            path: included
                .first()
                .and_then(|it| it.split(['*', '/']).next())
                .unwrap_or_default()
                .into(),
            ..source.clone()
        };
        let files = commits
            .and_then(|it| it.files_of(&probe))
            .filter(|_| included.iter().all(is_plain));
        let Some(files) = files else {
            let unknown = |pattern| Parameters::unknown(&(&source, pattern, &excluded));
            return included.iter().map(unknown).collect();
        };
        let matcher = |patterns: &[&str]| {
            let glob = |it: &&str| {
                GlobBuilder::new(it)
                    .literal_separator(!is_of_files)
                    .build()
                    .ok()
            };
            let globs = Vec::from_iter(
                patterns
                    .iter()
                    .filter_map(glob)
                    .map(|it| it.compile_matcher()),
            );
            move |path: &Path| globs.iter().any(|it| it.is_match(path))
        };
        let (is_included, is_excluded) = (matcher(&included), matcher(&excluded));
        let files = files[self.side as usize].iter().map(Path::new);
        let paths = files.flat_map(|it| {
            let all = it.ancestors().skip(usize::from(!is_of_files));
            all.take(if is_of_files { 1 } else { usize::MAX })
        });
        let paths = BTreeSet::from_iter(paths.filter(|it| !it.as_os_str().is_empty()));
        let found = paths
            .into_iter()
            .filter(|it| is_included(it) && !is_excluded(it));
        let parameters = found.map(|path| {
            let mut parameters = of_path(path, is_of_files, text(&settings["pathParamPrefix"]));
            let file = GitSource {
                path: path.to_string_lossy().into(),
                ..source.clone()
            };
            // A file's own values may name the Application, and are not read.
            if is_of_files {
                let is_changed = self.side == Side::After
                    && commits.is_some_and(|it| it.change_of(&file).is_some());
                parameters.unknown = Some(Revision::of(&file.path));
                parameters
                    .content
                    .extend(is_changed.then(|| file.path.clone()));
            }
            parameters
        });
        parameters.collect()
    }

    /// The second generator can read the first one's parameters.
    fn matrix(&self, generators: &Value) -> Yield {
        let second = generators[1].to_string();
        let fixed = (!second.contains("{{"))
            .then(|| self.one(&generators[1]))
            .transpose()?;
        let mut all = Vec::new();
        for first in self.one(&generators[0])? {
            let own = match &fixed {
                Some(fixed) => fixed,
                None => match serde_json::from_str(&first.render(&second)) {
                    Ok(rendered) => &self.one(&rendered)?,
                    Err(_) => &vec![Parameters::unknown(&second)],
                },
            };
            all.extend(own.iter().map(|it| first.join(it)));
            if all.len() > MOST_APPLICATIONS {
                return Err(Stop::TooMany);
            }
        }
        Ok(all)
    }

    /// Later generators only give parameters to the first one's Applications.
    fn merge(&self, settings: &Value) -> Yield {
        let key = |it: &Parameters| {
            Vec::from_iter(
                list(&settings["mergeKeys"]).map(|key| it.values.get(text(key)).cloned()),
            )
        };
        let mut all = self.one(&settings["generators"][0])?;
        for generator in list(&settings["generators"]).skip(1) {
            let (unknown, known): (Vec<_>, Vec<_>) =
                (self.one(generator)?.into_iter()).partition(|it| it.unknown.is_some());
            let known = HashMap::<_, _>::from_iter(known.iter().map(|it| (key(it), it)));
            for base in &mut all {
                if let Some(other) = known.get(&key(base)) {
                    *base = base.join(other);
                }
                if base.unknown.is_some() || !unknown.is_empty() {
                    base.content.push(generator.to_string());
                }
            }
        }
        Ok(all)
    }
}

fn element(values: &Value) -> Parameters {
    let mut parameters = Parameters::default();
    (flattened(values).iter()).for_each(|(name, value)| parameters.set(name, value));
    parameters
}

fn on_cluster(place: Place) -> Parameters {
    let mut parameters = match &place {
        Place::Cluster(_) => Parameters::default(),
        Place::Among(..) => Parameters::unknown(&place),
    };
    if let Place::Cluster(name) = &place {
        (["name", "nameNormalized", "clusterName"].iter())
            .for_each(|key| parameters.set(key, name));
        parameters.set("server", &format!("{SERVER_OF}{name}"));
    }
    parameters.place = Some(place);
    parameters
}

fn of_path(path: &Path, is_file: bool, prefix: &str) -> Parameters {
    let folder = if is_file {
        path.parent().unwrap_or(path)
    } else {
        path
    };
    let last = |it: &Path| {
        it.file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    };
    let normal = last(folder)
        .to_lowercase()
        .replace(|c: char| !c.is_ascii_alphanumeric() && c != '.', "-");
    let name = format!("{prefix}.path");
    let name = name.trim_start_matches('.');
    let mut parameters = Parameters::default();
    for own in ["", ".path"] {
        parameters.set(&format!("{name}{own}"), &folder.to_string_lossy());
    }
    parameters.set(&format!("{name}.basename"), &last(folder));
    parameters.set(&format!("{name}.basenameNormalized"), &normal);
    parameters.set(&format!("{name}.filename"), &last(path));
    for (at, step) in folder.iter().enumerate() {
        parameters.set(&format!("{name}[{at}]"), &step.to_string_lossy());
    }
    parameters
}
