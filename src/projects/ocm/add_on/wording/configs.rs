//! Configs that are missing, have no effect, or reach clusters ahead of their turn.

use std::collections::{BTreeMap, BTreeSet};

use super::{Assessment, changes};
use crate::controller::Patience;
use crate::engine::{Revision, TargetId};
use crate::k8s::{FieldPath, Object};
use crate::projects::ocm::add_on::config::ConfigName;
use crate::projects::ocm::add_on::engine::{AddOn, Config, Configs, Mode, Presence};
use crate::projects::ocm::add_on::hash;
use crate::projects::ocm::add_on::hash::Found;
use crate::projects::ocm::add_on::managed;
use crate::projects::ocm::add_on::rollout::LoadedAddOn;
use crate::projects::ocm::add_on::vocabulary::Code;
use crate::report::{Finding, Fix, Severity, SideEffect, Target};
use crate::words;

impl LoadedAddOn<'_> {
    fn config_named(&self, digest: Revision) -> Option<(&ConfigName, &Found)> {
        let mut all = self.configs.iter();
        all.find(|(name, _)| name.with_hash("").name == digest)
    }

    /// Points a finding at the first place that names the config.
    fn at_config(&self, finding: Finding, config: &ConfigName) -> Finding {
        let mut places = (self.management.layers()).flat_map(|it| it.configs.iter().zip(&it.paths));
        if let Some((_, path)) = places.find(|(name, _)| *name == config) {
            return self.at(finding, path);
        }
        let mut add_ons = self.sites.iter().filter_map(|site| site.object);
        match add_ons.find(|it| managed::own_configs(it).contains(config)) {
            Some(add_on) => finding.at(add_on, "spec.configs"),
            None => self.at(finding, "spec"),
        }
    }
}

pub fn unknown(rollout: &LoadedAddOn<'_>, config: &ConfigName) -> Finding {
    let message = format!(
        "{} is not in the input and the hub has no hash for it, so it is not known whether it exists.",
        config.title()
    );
    let fix = match config.kind() {
        Some(_) => "Add it to the input.",
        None => {
            "Only the add-on's own manager can hash that kind. Check the name, and plan again once the hub has this change."
        }
    };
    rollout.at_config(Finding::incomplete(message, fix), config)
}

pub fn no_template(rollout: &LoadedAddOn<'_>, clusters: &[TargetId]) -> Finding {
    let names = rollout.names_of(clusters.iter().copied());
    let message = format!(
        "The add-on on {} has an AddOnTemplate, and will have none after this change. Whether its agent is then removed, or stays with no updates, is not predicted.",
        words::few(&names)
    );
    let fix = "Name a template for those clusters. To uninstall the agent, take them out of the Placement.";
    rollout.at(Finding::incomplete(message, fix).targets(names), "spec")
}

pub fn unhashed(rollout: &LoadedAddOn<'_>, config: Config, about: &[Target]) -> Finding {
    const EFFECT: &str =
        "Its hash stays empty, so the clusters that the rollout has reached never succeed.";
    let unnamed = (&ConfigName::default(), &Found::Unknown);
    let (name, found) = rollout.config_named(config.name).unwrap_or(unnamed);
    let title = name.title();
    let finding = match found {
        Found::Unsupported => unsupported(rollout, name, EFFECT),
        _ => {
            let fact = match found {
                Found::Missing => format!("{title} does not exist."),
                Found::Unknown => format!("{title} is not in the input, and may not exist."),
                _ => format!(
                    "The hub has no hash for {title}, so it does not exist or no manager reads it."
                ),
            };
            let fix = respelling(rollout, name)
                .unwrap_or("Create it, or correct its name and namespace.".into());
            Finding::error(Code::ConfigMissing, format!("{fact} {EFFECT}"), fix)
                .presumed_if(*found == Found::Unknown)
        }
    };
    let finding = finding.targets(about.iter().map(|it| &it.name));
    rollout.at_config(finding.identified_by(name), name)
}

fn unsupported(rollout: &LoadedAddOn<'_>, config: &ConfigName, effect: &str) -> Finding {
    let (why, fix) = if rollout.management.is_template_add_on {
        (
            "an add-on with a template supports only addontemplates and addondeploymentconfigs",
            "Remove it, or correct its group and resource.",
        )
    } else if config.is_template() {
        (
            "the add-on's defaults do not declare addontemplates",
            "Add addontemplates to supportedConfigs (in v1beta1, to defaultConfigs).",
        )
    } else {
        (
            "the add-on's manager does not list its kind in status.supportedConfigs",
            "Remove it, or correct its group and resource.",
        )
    };
    let message = format!("{} is not supported: {why}. {effect}", config.title());
    Finding::error(Code::ConfigUnsupported, message, fix)
}

/// Numbered names are close to each other by design, so one that is in use is not suggested.
fn respelling(rollout: &LoadedAddOn<'_>, config: &ConfigName) -> Option<Fix> {
    let (kind, store) = (config.kind()?, rollout.inventory.cx.store);
    let stem = |name: &str| name.replace(|c: char| c.is_ascii_digit(), "");
    let others = store.in_namespace(kind, &config.namespace);
    let others = others
        .map(|it| it.name.as_str())
        .filter(|it| stem(it) != stem(&config.name));
    Some(Fix::Respell {
        near: words::closest(&config.name, others)?.into(),
        otherwise: Some("If the name is correct, create the config.".into()),
    })
}

pub fn hazards(rollout: &LoadedAddOn<'_>, state: &Assessment<'_>) -> Vec<Finding> {
    let mut found = shadowed(rollout);
    if state.patience != Patience::RunEnded {
        found.extend(edited_in_place(rollout, state));
        found.extend(changes::data_loss(rollout));
    }
    found
}

/// The configs that the add-on has under the same name, with another content.
fn edits<'c>(add_on: &AddOn, wanted: &'c Configs) -> impl Iterator<Item = &'c Config> {
    wanted.all().iter().filter(|config| {
        let mut held = add_on.references.iter().map(|it| it.desired);
        config.hash.is_some()
            && held.any(|it| it.name == config.name && it.hash.is_some() && it != **config)
    })
}

fn edited_in_place(rollout: &LoadedAddOn<'_>, state: &Assessment<'_>) -> Vec<Finding> {
    let (engine, setup) = (&state.step.after, &rollout.engine.setup);
    let mut waiting: BTreeMap<Config, Vec<(TargetId, bool)>> = BTreeMap::new();
    for (id, cluster) in TargetId::each(&setup.clusters) {
        let add_on = engine.add_ons[id].as_ref();
        let Some(add_on) = add_on.filter(|_| cluster.presence != Presence::Unwanted) else {
            continue;
        };
        // An own manager need not heed `Configured`.
        let is_held = add_on.is_held && rollout.management.is_template_add_on;
        for config in edits(add_on, &cluster.wanted) {
            waiting.entry(*config).or_default().push((id, is_held));
        }
    }
    let finding = |(config, clusters): (Config, Vec<(TargetId, bool)>)| {
        let (name, _) = rollout.config_named(config.name)?;
        let is_open =
            clusters.iter().any(|(_, is_held)| !is_held) && setup.mode != Mode::ManagerDown;
        let finding = leak(
            name,
            rollout.names_of(clusters.iter().map(|it| it.0)),
            is_open,
        );
        let finding = finding.identified_by(config);
        Some(match hash::object_of(rollout.inventory.cx.store, name) {
            Some(object) => finding.at(object, "spec"),
            None => rollout.at_config(finding, name),
        })
    };
    waiting.into_iter().filter_map(finding).collect()
}

/// `is_open` if the hub has yet to mark the waiting add-ons as not configured.
fn leak(config: &ConfigName, waiting: Vec<&String>, is_open: bool) -> Finding {
    let (count, few) = (words::count(waiting.len(), "cluster"), words::few(&waiting));
    let effect = match is_open {
        true => format!("so the edit may reach {count} at once, ahead of the strategy: {few}"),
        false => format!(
            "so the edit may already have reached {count} that the hub shows as waiting: {few}"
        ),
    };
    let message = format!(
        "{} is edited in place. ManifestWorks are rendered from a config's current content, {effect}.",
        config.title()
    );
    let fix = "Leave that config as it was. Put the change in a copy with a new name, and name the copy in the ClusterManagementAddOn.";
    let mut finding = Finding::new(
        Code::ConfigEditedInPlace,
        Severity::error_if(is_open),
        message,
        fix,
    );
    finding.side_effect = is_open.then_some(SideEffect::SkipsQueue);
    finding.targets(waiting)
}

fn shadowed(rollout: &LoadedAddOn<'_>) -> Vec<Finding> {
    let management = &rollout.management;
    if !management.is_template_add_on {
        return Vec::new();
    }
    let mut found = Vec::new();
    for layer in management.layers() {
        found.extend(rivals(&management.object, &layer.configs, |it| {
            layer.paths[it].clone()
        }));
    }
    let mut seen = BTreeSet::new();
    let add_ons = rollout.sites.iter().zip(&rollout.engine.add_ons);
    let several = add_ons.filter(|(_, it)| it.as_ref().is_some_and(|it| it.own.all().len() > 1));
    for add_on in several.filter_map(|(site, _)| site.object) {
        let own = managed::own_configs(add_on);
        if seen.insert(own.clone()) {
            found.extend(rivals(add_on, &own, |it| {
                FieldPath::from("spec.configs").index(it)
            }));
        }
    }
    found
}

fn rivals(
    holder: &Object,
    configs: &[ConfigName],
    path: impl Fn(usize) -> FieldPath,
) -> Vec<Finding> {
    let finding = |(position, config): (usize, &ConfigName)| {
        let mut earlier = configs.iter().take(position);
        let first = earlier.find(|it| it.is_of_same_kind(config) && *it != config)?;
        let message = format!(
            "{} and {} are of the same kind, and the hub renders only one of them: the one that a cluster has had the longest.",
            first.title(),
            config.title()
        );
        let fix = "Put all the settings into one config, and name only that.";
        let finding = Finding::warning(Code::ConfigShadowed, message, fix);
        Some(
            finding
                .particular_to((first, config))
                .at(holder, path(position)),
        )
    };
    configs.iter().enumerate().filter_map(finding).collect()
}
