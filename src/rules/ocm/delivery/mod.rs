//! The findings on Policies, ApplicationSets and OCM's other deliveries.

mod invalid_value;
mod names_nothing;
mod policy_enforced;
mod policy_removes_fields;
mod template_name_taken;
pub mod work_status;

use std::collections::HashSet;
use std::sync::Arc;

use super::placement;
use super::replica_set::lone_work;
use crate::controller::delivery::{MergeFiles, Unstaged};
use crate::k8s::Object;
use crate::problem::Problem;
use crate::projects::ocm::by_hand;
use crate::projects::ocm::consumers::deliveries;
use crate::projects::ocm::hub::Hub;
use crate::report::{Finding, RuleSet};

pub const RULES: RuleSet = RuleSet {
    title: "OCM: Policies, ApplicationSets and other deliveries",
    terms: "",
    rules: &[
        policy_enforced::RULE,
        policy_removes_fields::RULE,
        names_nothing::RULE,
        template_name_taken::RULE,
    ],
};

pub fn unstaged<'a>(
    before: &Hub<'a>,
    after: &Hub<'a>,
    files: &MergeFiles<'_>,
) -> Result<Unstaged, Problem> {
    let (placements, mut findings) = placement::changes(before, after)?;
    let mut found = deliveries::between([&before.consumers, &after.consumers], files);
    for (policy, at, switches) in &found.switches {
        findings.extend(policy_enforced::finding(
            policy,
            &switches.enforced,
            &found.all[*at],
        ));
        findings.extend(policy_removes_fields::finding(
            policy,
            &switches.only_own_fields,
            &found.all[*at],
        ));
    }
    for work in by_hand::between(before, after, files.show_secrets) {
        let is_unseen = before.cx.store.predates_deliveries
            && before.cx.store.version_of(&work.object).is_none();
        if is_unseen && files.previous.objects().next().is_none() {
            let why = "the snapshot is of an earlier format, which left out such ManifestWorks; take a new one, or pass --since";
            found.gaps.push((work.object.clone(), why.into()));
        }
        findings.extend(lone_work::of_update(&work));
        found.all.push(work.delivery);
    }
    // Only what the merge brings in is reported.
    for object in files.incoming.consumers() {
        let old = before.cx.store.version_of(object);
        if old.is_none_or(|it| it.spec != object.spec) {
            let earlier = old.map(|it| review(before, it)).unwrap_or_default();
            let earlier = HashSet::<_>::from_iter(earlier.into_iter().map(|it| it.message));
            let own = review(after, object).into_iter();
            findings.extend(own.filter(|it| !earlier.contains(&it.message) && !it.is_presumed));
        }
    }
    Ok(Unstaged {
        placements,
        deliveries: found.all,
        findings,
        gaps: found.gaps,
    })
}

/// What is wrong with one of them as it stands.
pub fn review(hub: &Hub<'_>, object: &Arc<Object>) -> Vec<Finding> {
    let mut findings = invalid_value::findings(hub, object);
    findings.extend(names_nothing::findings(hub, object));
    findings.extend(template_name_taken::findings(hub, object));
    findings
}
