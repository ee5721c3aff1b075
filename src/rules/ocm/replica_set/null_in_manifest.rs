use crate::engine::TargetId;
use crate::k8s::FieldPath;
use crate::projects::ocm::api::template::Template;
use crate::projects::ocm::replica_set::engine::Null;
use crate::projects::ocm::replica_set::rollout::LoadedReplicaSet;
use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("null-in-manifest"),
    cause: "An update drops `key: null`, so the work never becomes up to date",
    fix: "Remove the key",
};

pub fn finding(rollout: &LoadedReplicaSet<'_>, null: Null, looping: &[TargetId]) -> Finding {
    let (path, effect) = match null {
        Null::Stored => (
            rollout.set.template.first_null(),
            "The hub updates a ManifestWork with a merge patch, which drops the null, so an updated ManifestWork never becomes up to date.",
        ),
        Null::OnlyInFile => (
            rollout
                .set
                .written_template()
                .and_then(|template| template.first_null()),
            "`kubectl apply` drops it, as this plan assumes; if it is stored, for example by server-side apply, no updated ManifestWork ever becomes up to date.",
        ),
    };
    let path = path.unwrap_or_default();
    let finding = RULE
        .warning(
            format!("{path} is null. {effect}"),
            "Give the key a value, or leave it out. Either is a new template, which is rolled out.",
        )
        .targets(rollout.names(looping))
        .particular_to(null == Null::Stored);
    finding.at(
        &rollout.set.object,
        FieldPath::from(Template::PATH).key("workload").join(path),
    )
}
