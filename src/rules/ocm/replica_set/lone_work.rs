//! A ManifestWork that a person wrote. Its spec is a template, and gets a template's checks.

use std::rc::Rc;
use std::sync::Arc;

use serde_json::{Value, json};

use super::{
    applying, config_matches_nothing, health_rules, immutable_field, invalid_manifests,
    job_reapplied, manifest_refused, namespace_missing, rule_error,
};
use crate::controller::Review;
use crate::engine::Step;
use crate::k8s::schema::ConformedSpec;
use crate::k8s::{Authored, FieldPath, LazyLines, Lines, Object};
use crate::problem::Problem;
use crate::projects::ocm::api::template::Template;
use crate::projects::ocm::api::{kinds, schema, webhook};
use crate::projects::ocm::by_hand::EditedWork;
use crate::projects::ocm::replica_set::inventory::Inventory;
use crate::projects::ocm::replica_set::load;
use crate::projects::ocm::work::{FaultKind, faults};
use crate::report::{Finding, Operation, Severity};
use crate::rules::common::admission;

const TEMPLATE_KEY: &str = "manifestWorkTemplate";

pub fn review(inventory: &Rc<Inventory<'_>>, work: &Object) -> Result<Review, Problem> {
    let spec = ConformedSpec::new(work, &schema::TEMPLATE, inventory.crds)?;
    let mut findings = admission::findings(work, &spec, |_| true);
    let rollout = load::rollout(inventory, &Arc::new(as_replica_set(work)?))?;
    let step = Step::take(&rollout.engine, inventory.cx.now);
    let refusals = webhook::refusals(&rollout.set.template, inventory.release);
    let refusals = refusals
        .iter()
        .map(|it| invalid_manifests::finding(&rollout, it));
    // No wave waits for this work, so a rule matters only where it cannot be evaluated.
    let faults = faults(&rollout.evaluation, inventory.release);
    let errors = faults.iter().filter(|it| it.kind == FaultKind::RuleError);
    let errors = errors.map(|fault| {
        let mut finding =
            health_rules::complete(rule_error::finding(fault), &rollout, &step, fault);
        finding.severity = Severity::Warning;
        finding
    });
    let of_template = refusals
        .chain(namespace_missing::findings(&rollout))
        .chain(manifest_refused::findings(&rollout))
        .chain(job_reapplied::findings(&rollout, &step))
        .chain(applying::findings(&rollout, &[]))
        .chain(config_matches_nothing::findings(&rollout))
        .chain(errors);
    findings.extend(of_template.map(with_edits_of_work));
    Ok(Review {
        findings,
        unreadable: spec.unreadable(work),
    })
}

/// What the agent refuses of an edit.
pub fn of_update(work: &EditedWork) -> Vec<Finding> {
    let refused = work.update.iter().flat_map(|(delta, evaluation)| {
        let fields = delta.immutable_fields();
        fields.map(|(index, field)| immutable_field::finding(&evaluation.subjects[index], field))
    });
    let placed = |it: Finding| {
        it.targets([&work.object.namespace])
            .at(&work.object, "spec.workload")
    };
    refused.map(placed).collect()
}

/// A rollout to no cluster, which has the work's title and lines.
fn as_replica_set(work: &Object) -> Result<Object, Problem> {
    let mut authored = work.authored.as_deref().cloned().unwrap_or_default();
    let own = authored.lines;
    authored.lines = LazyLines::new(move || {
        let mut lines = own.get().cloned().unwrap_or_default();
        if let Some(spec) = lines.children.remove("spec") {
            let outer = Lines {
                line: spec.line,
                children: [(TEMPLATE_KEY.into(), spec)].into(),
            };
            lines.children.insert("spec".into(), outer);
        }
        lines
    });
    let spec = json!({TEMPLATE_KEY: work.decode_spec::<Value>()?});
    Ok(Object {
        kind: &kinds::REPLICA_SET,
        // Findings still name the ManifestWork.
        member: Some(Arc::new(crate::k8s::Member {
            group: work.group().into(),
            kind: work.kind_name().into(),
        })),
        spec: Some(spec.to_string().into()),
        authored: Some(Arc::new(Authored {
            written_spec: None,
            ..authored
        })),
        ..work.clone()
    })
}

fn with_edits_of_work(mut finding: Finding) -> Finding {
    let template = FieldPath::from(Template::PATH);
    let rebase = |path: &mut FieldPath| {
        if let Some(rest) = path.segments().strip_prefix(template.segments()) {
            *path = FieldPath::from("spec").join(rest.iter().cloned().collect::<FieldPath>());
        }
    };
    for edit in finding.edits.iter_mut().chain(&mut finding.suggestion) {
        rebase(&mut edit.path);
        if let Operation::Move { from } = &mut edit.operation {
            rebase(from);
        }
    }
    finding
}
