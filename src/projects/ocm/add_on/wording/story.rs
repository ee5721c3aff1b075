//! The numbers behind an add-on's rollout, and all that is known of one cluster.

use crate::controller::wording;
use crate::engine::{Progress, TargetStatus};
use crate::k8s::{Ignored, Object, View};
use crate::projects::ocm::add_on::api::config;
use crate::projects::ocm::add_on::api::config::ConfigName;
use crate::projects::ocm::add_on::engine::{ClusterState, EntryId};
use crate::projects::ocm::add_on::managed::ManagedAddOn;
use crate::projects::ocm::add_on::rollout::{Assessment, LoadedAddOn};
use crate::projects::ocm::add_on::vocabulary::Reason;
use crate::projects::ocm::api::work_status::WorkStatus;
use crate::projects::ocm::replica_set::story::{PAST_DEADLINE, is_held_by_timeouts};
use crate::report::{Fact, Next, Phase};
use crate::words;

fn work_status(work: &Object) -> WorkStatus {
    let head = work.decode_head::<View<Ignored, WorkStatus>>();
    head.unwrap_or_default().status
}

fn titles(configs: &[&ConfigName]) -> String {
    match configs {
        [] => "none".into(),
        _ => Vec::from_iter(configs.iter().map(|it| it.title())).join(", "),
    }
}

/// The agent's message, or what else the reason alone does not tell.
pub fn detail(
    rollout: &LoadedAddOn<'_>,
    target: &ClusterState,
    state: &Assessment<'_>,
) -> Option<String> {
    let site = &rollout.sites[target.id];
    let said = |kind| {
        let managed = rollout.managed(target.id)?;
        let condition = managed
            .status
            .conditions
            .get(kind)
            .filter(|it| it.is_false())?;
        Some(condition.message.clone())
    };
    let text = match target.reason {
        Reason::ApplyFailed | Reason::TimedOut => {
            let mut works = site.works.iter();
            (works.find_map(|work| work_status(work).message())).or_else(|| said("ManifestApplied"))
        }
        Reason::AgentUnavailable | Reason::AgentStarting => said("Available"),
        Reason::Failed | Reason::ConfigUnsupported => said("Progressing"),
        Reason::ClusterUnavailable => Some(site.outage.as_ref()?.message.clone()),
        Reason::Soaking => Some(format!(
            "{} to go",
            words::span(target.detail?.duration_since(state.step.now))
        )),
        _ => None,
    };
    text.filter(|text| !text.is_empty())
}

pub fn facts(rollout: &LoadedAddOn<'_>, state: &Assessment<'_>) -> Vec<Fact> {
    let defaults = titles(&rollout.management.configs_of(None));
    let mut facts = vec![Fact::new("Default configs", defaults)];
    let of_entry = |id| {
        Fact::new(
            format!("Placement {}", rollout.entry(id).id()),
            entry(rollout, id, state),
        )
    };
    facts.extend(rollout.entry_ids().map(of_entry));
    facts
}

fn entry(rollout: &LoadedAddOn<'_>, id: EntryId, state: &Assessment<'_>) -> String {
    let mut parts = vec![words::count(rollout.clusters_of(id).count(), "cluster")];
    let is_staged = rollout.engine.setup.entries[id].strategy.is_staged();
    if let Some(decision) = state.step.after.decision(id).filter(|_| is_staged) {
        parts.extend(decision.slots.map(|slots| words::count(slots, "slot")));
        parts.push(format!(
            "{} of {} allowed",
            words::count(decision.failures, "failure"),
            decision.budget
        ));
    }
    let own = Vec::from_iter(&rollout.entry(id).configs.configs);
    parts.extend((!own.is_empty()).then(|| format!("with {}", titles(&own))));
    parts.join(", ")
}

pub fn waiting(rollout: &LoadedAddOn<'_>, state: &Assessment<'_>) -> Option<Next> {
    let with = |wanted: &dyn Fn(&ClusterState) -> bool| {
        rollout.names_of(state.targets.iter().filter(|it| wanted(it)).map(|it| it.id))
    };
    let (busy, soaking) = (
        with(&ClusterState::is_in_flight),
        with(&|it| it.progress == Progress::Soaking),
    );
    let message = match state.reported_phase() {
        Phase::Progressing if !busy.is_empty() => format!("Waiting for {}.", words::few(&busy)),
        Phase::Progressing if !soaking.is_empty() => {
            format!(
                "Waiting for the soak time of {} to end.",
                words::few(&soaking)
            )
        }
        Phase::Stuck if is_held_by_timeouts(state) => PAST_DEADLINE.into(),
        _ => return wording::waiting(&rollout.names, state),
    };
    Some(Next::new(message, state.wake))
}

pub fn of_cluster(
    rollout: &LoadedAddOn<'_>,
    target: &ClusterState,
    state: &Assessment<'_>,
) -> Vec<Fact> {
    let (site, now) = (&rollout.sites[target.id], state.step.now);
    let entry = rollout.engine.setup.clusters[target.id]
        .entry
        .map(|id| rollout.entry(id));
    let placement = match (entry, rollout.group_of(target.id)) {
        (Some(entry), Some(group)) => format!("{}, group {group}", entry.id()),
        _ => "none, so no rollout strategy applies to it".into(),
    };
    let mut facts = vec![Fact::new("Placement", placement)];
    facts.extend(
        site.outage
            .as_ref()
            .map(|it| Fact::new("Cluster available", Fact::of_condition(it, now).text)),
    );
    let managed = rollout.managed(target.id);
    let wanted = rollout.wanted_names(target.id);
    facts.push(Fact::new(
        "Wanted configs",
        titles(&Vec::from_iter(&wanted)),
    ));
    match &managed {
        Some(managed) => {
            facts.extend(references(rollout, managed));
            let conditions = managed.status.conditions.0.iter();
            facts.extend(conditions.map(|it| Fact::of_condition(it, now)));
        }
        None => facts.push(Fact::new("ManagedClusterAddOn", "none yet")),
    }
    for work in &site.works {
        let trouble = work_status(work).message().map(|it| format!(". {it}"));
        facts.push(Fact::new(
            "ManifestWork",
            work.id() + &trouble.unwrap_or_default(),
        ));
    }
    let timer = match target.status {
        TargetStatus::Succeeded => "Soak ends",
        _ => "Deadline",
    };
    facts.extend(
        target
            .detail
            .map(|time| Fact::new(timer, words::moment(time, now))),
    );
    facts
}

fn references(rollout: &LoadedAddOn<'_>, managed: &ManagedAddOn) -> Vec<Fact> {
    let fact = |reference: &config::StoredReference| {
        let (name, hash) = reference.desired()?;
        let is_present = rollout
            .configs
            .get(&name)
            .is_none_or(|it| it.hash() == hash);
        let age = if is_present {
            ""
        } else {
            ", as it was before an edit"
        };
        let progress = match reference.applied() == reference.desired() {
            true => "applied",
            false => "not applied yet",
        };
        Some(Fact::new(
            "Has",
            format!("{}{age} ({progress})", name.title()),
        ))
    };
    managed
        .status
        .config_references
        .iter()
        .filter_map(fact)
        .collect()
}
