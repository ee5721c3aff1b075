//! `explain` for a ManifestWork that a person wrote: a rollout to one cluster, with no waves.

use jiff::{SignedDuration, Timestamp};

use crate::controller::Context;
use crate::k8s::{Condition, Ignored, Object, View};
use crate::problem::Problem;
use crate::projects::ocm::api::edition;
use crate::projects::ocm::api::kinds::WORK;
use crate::projects::ocm::api::work_status::WorkStatus;
use crate::projects::ocm::hub::Hub;
use crate::projects::ocm::replica_set::vocabulary::Reason;
use crate::projects::ocm::{add_on, by_hand};
use crate::report::{Finding, Next, Phase, Rollout, Target, TargetStatus};
use crate::rules::ocm::replica_set::{agent_silent, apply_failed, cluster_unavailable};
use crate::rules::ocm::strategy::cluster_failed;

pub fn explain(cx: Context<'_>, stuck_after: SignedDuration) -> Result<Vec<Rollout>, Problem> {
    let hub = Hub::new(cx, add_on::AS_CONSUMER);
    let works = cx.in_scope(&WORK).filter(|it| by_hand::is_one(it));
    works.map(|it| one(&hub, it, stuck_after)).collect()
}

fn one(hub: &Hub<'_>, work: &Object, stuck_after: SignedDuration) -> Result<Rollout, Problem> {
    let mut rollout = Rollout::new(work, edition::choose(&hub.cx).1, "cluster");
    rollout.strategy = "written by hand".into();
    if !work.stored {
        let message = format!(
            "{} comes from a file, so no agent has reported on it.",
            work.title()
        );
        let gap = Finding::incomplete(message, "Read the hub, or run `mwrs check` on the file.");
        rollout.findings.push(gap.at(work, ""));
        rollout.has_gaps = true;
        return Ok(rollout);
    }
    let head: View<Ignored, WorkStatus> = work.decode_head()?;
    let (reason, since) = state(hub, work, &head, stuck_after)?;
    let (status, phase) = match reason {
        Reason::Healthy => (TargetStatus::Succeeded, Phase::Complete),
        Reason::NoHealthRule => (TargetStatus::Succeeded, Phase::Delivered),
        Reason::Progressing => (TargetStatus::Progressing, Phase::Progressing),
        Reason::WaitingForAgent => (TargetStatus::ToApply, Phase::Progressing),
        Reason::RolloutDeleted => (TargetStatus::Removing, Phase::Deleting),
        Reason::Failed => (TargetStatus::Failed, Phase::Stuck),
        _ => (TargetStatus::ToApply, Phase::Stuck),
    };
    let target = Target {
        since,
        detail: head.status.message(),
        ..Target::new(&work.namespace, status, reason)
    };
    if let Some(mut cause) = cause(reason, &work.namespace) {
        cause.is_cause = true;
        rollout
            .findings
            .push(cause.about(std::slice::from_ref(&target)).at(work, ""));
    }
    let next = match phase {
        Phase::Complete | Phase::Delivered => "Nothing is left to do.",
        Phase::Stuck => "It will not finish unless someone acts.",
        _ => "Waiting for the cluster.",
    };
    (rollout.phase, rollout.next) = (phase, Some(Next::new(next, None)));
    rollout.set_targets(vec![target]);
    Ok(rollout)
}

fn state(
    hub: &Hub<'_>,
    work: &Object,
    head: &View<Ignored, WorkStatus>,
    stuck_after: SignedDuration,
) -> Result<(Reason, Option<Timestamp>), Problem> {
    let meta = &head.metadata;
    let is_current = |it: &&Condition| !(1..meta.generation).contains(&it.observed_generation);
    let get = |kind: &str| head.status.conditions.get(kind).filter(is_current);
    let with = |kind: &str, holds: bool| get(kind).filter(|it| it.is_true() == holds);
    if let Some(lost) = hub
        .availability(&work.namespace)?
        .filter(|it| !it.is_true())
    {
        return Ok((Reason::ClusterUnavailable, lost.last_transition_time));
    }
    if meta.is_deleting() || get("Applied").is_none() {
        let created = meta.creation_timestamp.filter(|_| meta.generation <= 1);
        let since = meta.deletion_timestamp.or(meta.spec_written()).or(created);
        let reason = match since.is_some_and(|it| hub.cx.now.duration_since(it) > stuck_after) {
            true => Reason::AgentSilent,
            false if meta.is_deleting() => Reason::RolloutDeleted,
            false => Reason::WaitingForAgent,
        };
        return Ok((reason, since));
    }
    let signs = [
        ("Applied", false, Reason::ApplyFailed),
        ("Degraded", true, Reason::Failed),
        ("Available", false, Reason::Failed),
        ("Progressing", true, Reason::Progressing),
        ("Progressing", false, Reason::Healthy),
        ("Available", true, Reason::NoHealthRule),
    ];
    let mut found = signs.into_iter().filter_map(|(kind, holds, reason)| {
        Some((reason, with(kind, holds)?.last_transition_time))
    });
    Ok(found.next().unwrap_or((Reason::WaitingForAgent, None)))
}

fn cause(reason: Reason, cluster: &str) -> Option<Finding> {
    let (rule, what, fix) = match reason {
        Reason::ApplyFailed => (
            apply_failed::RULE,
            "cannot apply the ManifestWork",
            "Fix what the agent's message names.",
        ),
        Reason::Failed => (
            cluster_failed::RULE,
            "reports the ManifestWork as unhealthy",
            "Look at the object that the agent's message names.",
        ),
        Reason::AgentSilent => (
            agent_silent::RULE,
            "has not reported on the ManifestWork's last change",
            "Check the work agent on that cluster.",
        ),
        Reason::ClusterUnavailable => (
            cluster_unavailable::RULE,
            "is unavailable, so what it last reported may no longer hold",
            "Restore the cluster, or its agent.",
        ),
        _ => return None,
    };
    Some(rule.error(format!("{cluster} {what}."), fix))
}
