use crate::projects::ocm::api::template::Template;
use crate::projects::ocm::replica_set::engine::ClusterState;
use crate::projects::ocm::replica_set::rollout::{Assessment, LoadedReplicaSet};
use crate::projects::ocm::replica_set::vocabulary::Reason;
use crate::projects::ocm::work::COMPLETE;
use crate::report::{Code, Finding, Rule, Target};
use crate::rules::ocm::evidence::{few, with_evidence};
use crate::words;

pub const RULE: Rule = Rule {
    code: Code("work-frozen"),
    cause: "The agent applies nothing more to a work that is `Complete`",
    fix: "Remove the `Complete` rule",
};

const THAW: &str = "Remove the Complete rule; the work agent then applies the ManifestWork again. Give a Job a Progressing rule, the ServerSideApply strategy and a new name for each release instead.";

pub fn will_freeze(rollout: &LoadedReplicaSet<'_>, state: &Assessment<'_>) -> Option<Finding> {
    // A work that is frozen already is a stall, and `finding` tells of that.
    if state.targets.iter().any(|it| it.reason == Reason::Frozen) {
        return None;
    }
    let setup = &rollout.engine.setup;
    let is_frozen = |row: &&ClusterState| {
        row.reason == Reason::Outdated
            && row
                .detail
                .work
                .as_deref()
                .is_some_and(|work| setup.is_frozen(work))
    };
    let frozen = rollout.names(state.targets.iter().filter(is_frozen).map(|row| row.id));
    let (subject, rule) = rollout.evaluation.rules(COMPLETE).next()?;
    let finding = if !frozen.is_empty() {
        let message = format!(
            "The ManifestWork on {} is Complete, so the work agent will apply nothing of this template there.",
            words::few(&frozen)
        );
        RULE.error(message, THAW).targets(frozen)
    } else if rollout.evaluation.freezes() && rollout.engine.release.reads_progressing() {
        let message = format!(
            "Once the Complete rule of {} is True, the whole ManifestWork is Complete, and the work agent applies no later template to that cluster.",
            subject.title
        );
        RULE.warning(message, THAW)
    } else {
        return None;
    };
    Some(finding.at(&rollout.set.object, &rule.path))
}

/// The clusters have been given the template in vain.
pub fn finding(rollout: &LoadedReplicaSet<'_>, about: &[Target]) -> Finding {
    let message = format!(
        "The ManifestWork on {} is Complete, so the work agent applies nothing of the new template there.",
        few(about)
    );
    let rule = rollout.evaluation.rules(COMPLETE).next();
    let path = rule.map_or(Template::configs_path(), |(_, rule)| rule.path.clone());
    with_evidence(RULE.error(message, THAW), about).at(&rollout.set.object, path)
}
