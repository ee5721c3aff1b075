//! The rows of the codes about OCM's work agent.

use serde_json::{Value, json};

use super::{Input, Row, row};
use crate::support::hub::{DEGRADED, PROGRESSING, SET, STRATEGY, rule};
use crate::support::templates::{Template, config_map, database, manifest, workload};
use crate::support::{Hub, Work, edit};

impl From<Template> for Input {
    fn from(template: Template) -> Self {
        template.hub().into()
    }
}

fn update(old: Template, new: Template) -> Input {
    Input(vec![old.hub(), new.file()], "--ocm-version 1.3")
}

pub fn agent_rows() -> Vec<Row> {
    let (sound, ruled) = (Template::sound, Template::ruled_by);
    let degraded = |expression| {
        sound().set(
            "manifestConfigs/0/conditionRules/1",
            rule("Degraded", expression),
        )
    };
    let rules =
        json!({"conditionRules": [rule("Progressing", PROGRESSING), rule("Degraded", DEGRADED)]});
    let two = sound().with_configured(workload("Deployment", "api", json!({})), rules);
    let job = |config| sound().with_configured(workload("Job", "seed", json!({})), config);
    let strategy = |name: &str| json!({"updateStrategy": {"type": name}});
    let complete =
        json!({"conditionRules": [{"condition": "Complete", "type": "WellKnownConditions"}]});
    let settings = |text, name| sound().with_configured(config_map(text), strategy(name));
    let object = |kind| sound().with(manifest("v1", kind, "data", json!({})));
    let selector =
        |app: &str| sound().set("workload/manifests/0/spec/selector/matchLabels/app", app);
    let after_bad_release = |work| {
        let hub = Hub::new(2, &[work])
            .progressive(json!({"maxConcurrency": 1, "progressDeadline": "30m"}));
        let hub = hub.long_ago().build();
        let fix = edit(&hub, SET, "spec/manifestWorkTemplate", sound().released().0);
        Input(vec![hub, fix], "--ocm-version 1.3")
    };
    let rolled_back = |policy: &str| {
        let with = |release: &str| {
            let spec = json!({"podManagementPolicy": policy, "template": {"metadata": {"annotations": {"release": release}}}});
            Template::empty()
                .with_rule(workload("StatefulSet", "db", spec), PROGRESSING)
                .0
        };
        let hub = Hub::new(2, &[Work::Progressing]).long_ago().build();
        let hub = hub.set("ManifestWork", "spec", with("2"));
        let hub = hub.set(SET, "spec/manifestWorkTemplate", with("2"));
        let change = edit(&hub, SET, "spec/manifestWorkTemplate", with("1"));
        Input(vec![hub, change], "--ocm-version 1.3")
    };
    let renamed = |template: Template| {
        let hub = template.hub();
        let placement = edit(&hub, "Placement", "metadata/name", "other");
        let change = edit(&hub, SET, "spec/placementRefs/0/name", "other").and(placement);
        Input(vec![hub, change], "--ocm-version 1.3")
    };
    let beside = |text| {
        let hub = sound().with(config_map("same")).hub();
        let second = edit(
            &sound().with(config_map(text)).file(),
            SET,
            "metadata/name",
            "second",
        );
        Input(vec![hub, second], "--ocm-version 1.3")
    };
    let claim = |name| {
        let spec = json!({"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}});
        let claim = manifest("v1", "PersistentVolumeClaim", "data", json!({"spec": spec}));
        sound().with_configured(claim, strategy(name))
    };
    let applied = |options: Value| {
        let strategy = json!({"type": "ServerSideApply", "serverSideApply": options});
        sound().set("manifestConfigs/0/updateStrategy", strategy)
    };
    let ignoring = |condition: &str, path: &str| {
        let entry = json!({"condition": condition, "jqPathExpressions": [path]});
        applied(json!({"ignoreFields": [entry]})).set("workload/manifests/0/spec/replicas", 4)
    };
    let scaled = |name: &str| {
        let target = json!({"apiVersion": "apps/v1", "kind": "Deployment", "name": name});
        let spec = json!({"spec": {"scaleTargetRef": target, "maxReplicas": 9}});
        sound().with(manifest(
            "autoscaling/v2",
            "HorizontalPodAutoscaler",
            "web",
            spec,
        ))
    };
    let limited = |it: Template| it.set("workload/manifests/0/spec/revisionHistoryLimit", 3);
    let executed_by = |name: &str| {
        let binding = json!({
            "roleRef": {"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": "admin"},
            "subjects": [{"kind": "ServiceAccount", "name": "deployer"}],
        });
        let account = json!({"type": "ServiceAccount", "serviceAccount": {"name": name, "namespace": "shop"}});
        let binding = manifest(
            "rbac.authorization.k8s.io/v1",
            "RoleBinding",
            "deployer",
            binding,
        );
        update(
            sound(),
            sound().with(binding).set("executor/subject", account),
        )
    };
    let unbounded = |template: Template| {
        template.hub().set(
            SET,
            &format!("{STRATEGY}/progressive/progressDeadline"),
            "None",
        )
    };
    let health = |template: Template| Input(vec![template.file()], "health");
    vec![
        row("rule-error", "error", ruled("object.status.ready"), sound()),
        row("bad-release-passes", "error", ruled("false"), sound()),
        row(
            "succeeds-too-early",
            "warning",
            ruled("object.?status.?unavailableReplicas.hasValue()"),
            sound(),
        ),
        row("never-succeeds", "error", ruled("true"), sound()),
        row(
            "degraded-too-early",
            "warning",
            degraded("true"),
            degraded("false"),
        ),
        row(
            "degraded-needs-all",
            "warning",
            two.hub().set(
                SET,
                &format!("{STRATEGY}/progressive/progressDeadline"),
                Value::Null,
            ),
            two,
        ),
        row(
            "change-unwatched",
            "warning",
            update(sound().with(config_map("a")), sound().with(config_map("b"))),
            update(
                sound().with(config_map("a")),
                sound().with(config_map("b")).released(),
            ),
        ),
        row("work-frozen", "warning", job(complete), job(json!({}))),
        row(
            "job-reapplied",
            "error",
            job(json!({})),
            job(strategy("ServerSideApply")),
        ),
        row(
            "immutable-field",
            "error",
            update(selector("a"), selector("b")),
            update(selector("a"), selector("a").released()),
        ),
        row(
            "update-strategy-fails",
            "warning",
            claim("Update"),
            claim("ServerSideApply"),
        ),
        row(
            "autoscaler-overruled",
            "warning",
            scaled("web"),
            scaled("other"),
        ),
        row(
            "field-lost",
            "warning",
            ignoring("OnSpokePresent", ".spec.replicas"),
            ignoring("OnSpokeChange", ".spec.replicas"),
        ),
        row(
            "ignore-fields-fail",
            "error",
            ignoring("OnSpokePresent", "spec.paused"),
            ignoring("OnSpokePresent", ".spec.paused"),
        ),
        row(
            "field-conflict",
            "error",
            update(sound(), limited(applied(json!({})))),
            update(sound(), limited(applied(json!({"force": true})))),
        ),
        row(
            "executor-lacks-rights",
            "warning",
            executed_by("deployer"),
            executed_by("other"),
        ),
        row(
            "no-deadline",
            "note",
            unbounded(sound().with_second_deployment()),
            unbounded(sound()),
        ),
        row(
            "change-not-applied",
            "warning",
            update(settings("a", "CreateOnly"), settings("b", "CreateOnly")),
            update(settings("a", "CreateOnly"), settings("b", "Update")),
        ),
        row(
            "namespace-missing",
            "error",
            sound().set("workload/manifests/0/metadata/namespace", Value::Null),
            sound()
                .with(database(1))
                .set("workload/manifests/1/metadata/namespace", Value::Null),
        ),
        row(
            "manifest-refused",
            "error",
            update(
                sound(),
                sound()
                    .with(config_map("1"))
                    .set("workload/manifests/1/data/key", 1),
            ),
            update(sound(), sound().with(config_map("1"))),
        ),
        row(
            "manifest-field-dropped",
            "warning",
            sound().set("workload/manifests/0/spec/replica", 1),
            sound(),
        ),
        row(
            "data-loss",
            "error",
            update(object("PersistentVolumeClaim"), sound()),
            update(object("Service"), sound()),
        ),
        row(
            "object-contested",
            "warning",
            beside("other"),
            beside("same"),
        ),
        row(
            "broken-pod-blocks-update",
            "warning",
            rolled_back("OrderedReady"),
            rolled_back("Parallel"),
        ),
        row(
            "deadline-inherited",
            "warning",
            after_bad_release(Work::Failed),
            after_bad_release(Work::Succeeded),
        ),
        row(
            "rename-outage",
            "warning",
            renamed(sound()),
            renamed(sound().set("deleteOption/propagationPolicy", "Orphan")),
        ),
        row(
            "rule-not-run",
            "note",
            health(sound().with_rule(database(1), "!object.status.ready")),
            health(sound().with(database(1))),
        ),
    ]
}
