//! The recorded cases in `testdata/cases`: what the real controllers answered.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::{items, mwrs, pipe, read, root, text};

struct Case {
    folder: String,
    want: Value,
}

fn suite(name: &str) -> Vec<Case> {
    let folders = std::fs::read_dir(root().join("testdata/cases").join(name)).unwrap();
    let folders = folders.map(|entry| {
        format!(
            "testdata/cases/{name}/{}",
            entry.unwrap().file_name().to_str().unwrap()
        )
    });
    let cases: Vec<Case> = folders
        .map(|folder| Case {
            want: serde_json::from_str(&read(&format!("{folder}/expected.json"))).unwrap(),
            folder,
        })
        .collect();
    assert!(!cases.is_empty());
    cases
}

impl Case {
    fn report(&self, line: &str) -> Value {
        let release = self.want["ocmVersion"]
            .as_str()
            .filter(|_| !self.folder.contains("ocm-release"));
        let release = release
            .map(|release| format!("--ocm-version {release}"))
            .unwrap_or_default();
        mwrs(&format!(
            "{} {release} --now {} -o json",
            line.replace('@', &self.folder),
            text(&self.want["now"])
        ))
        .exits(0)
        .json()
    }

    /// Null if the report leaves the case's rollout out.
    fn rollout(&self, line: &str) -> Value {
        let is_wanted = |rollout: &&Value| {
            ["kind", "namespace", "name"]
                .iter()
                .all(|key| rollout[key] == self.want["rollout"][key])
        };
        items(&self.report(line)["rollouts"])
            .iter()
            .find(is_wanted)
            .cloned()
            .unwrap_or_default()
    }

    /// Whatever the controller, a rollout that is stuck has a finding that says why.
    fn plan(&self, flags: &str) -> Value {
        let rollout = self.rollout(&format!(
            "plan -f @/{} {flags}",
            self.want["input"].as_str().unwrap_or("input.yaml")
        ));
        let has_cause = items(&rollout["findings"])
            .iter()
            .any(|finding| finding["severity"] == "error");
        assert!(
            rollout.is_object() && (rollout["phase"] != "Stuck" || has_cause),
            "{} {flags}: {rollout:#}",
            self.folder
        );
        rollout
    }

    fn check_states(&self, rollout: &Value) {
        for (name, status) in self.want["states"].as_object().into_iter().flatten() {
            let target = items(&rollout["targets"])
                .iter()
                .rfind(|target| target["name"] == **name);
            assert_eq!(
                target.map(|target| &target["status"]),
                Some(status),
                "{} {name}",
                self.folder
            );
        }
    }
}

/// Each action, with one more of its keys.
fn set<'a>(
    actions: impl IntoIterator<Item = &'a Value>,
    extra: impl Fn(&Value) -> Value,
) -> BTreeSet<String> {
    actions
        .into_iter()
        .map(|action| {
            format!(
                "{} {} {}",
                action["action"],
                action["target"],
                extra(action)
            )
        })
        .collect()
}

fn plain(actions: &Value) -> BTreeSet<String> {
    set(items(actions), |_| Value::Null)
}

#[test]
fn ocm_plan() {
    let mut statuses = 0;
    for case in suite("ocm-plan") {
        for (release, want) in case.want["byVersion"].as_object().unwrap() {
            let rollout = case.plan(&format!("--ocm-version {release}"));
            assert_eq!(
                plain(&rollout["actions"]),
                plain(&want["actions"]),
                "{} {release}",
                case.folder
            );
            if let Some(status) = want.get("hubStatus") {
                assert_eq!(&rollout["hubStatus"], status, "{} {release}", case.folder);
                statuses += 1;
            }
        }
    }
    assert!(statuses > 0, "no case has a hubStatus");
}

#[test]
fn ocm_release() {
    for case in suite("ocm-release") {
        let model = &case.plan("")["model"];
        assert_eq!(
            (&model["version"], text(&model["source"])),
            (&case.want["ocmVersion"], "detected")
        );
    }
}

#[test]
fn ocm_incident() {
    for case in suite("ocm-incident") {
        let (rollout, want) = (case.plan(""), &case.want);
        match want.get("phase") {
            Some(phase) => assert_eq!(&rollout["phase"], phase, "{}", case.folder),
            None => assert!(
                want["finding"].is_string(),
                "{} expects nothing",
                case.folder
            ),
        }
        let mut findings = items(&rollout["findings"]).iter();
        let is_right = match &want["finding"] {
            Value::Null => findings.all(|finding| finding["severity"] != "error"),
            code => findings.any(|finding| finding["code"] == *code),
        };
        assert!(is_right, "{}: {:#}", case.folder, rollout["findings"]);
    }
}

#[test]
fn ocm_addon() {
    for case in suite("ocm-addon") {
        let (got, want) = (&case.plan("")["actions"], &case.want["actions"]);
        assert_eq!(plain(got), plain(want), "{}", case.folder);
    }
}

#[test]
fn ocm_change() {
    for case in ["ocm-change", "ocm-addon-change"]
        .into_iter()
        .flat_map(suite)
    {
        let waves: Vec<_> = items(&case.want["waves"]).iter().map(plain).collect();
        let first = plain(&case.rollout("diff --base @/hub.yaml -f @/change.yaml")["actions"]);
        assert_eq!(
            first,
            waves.first().cloned().unwrap_or_default(),
            "{}",
            case.folder
        );
        let failing: String = items(&case.want["failing"])
            .iter()
            .map(|name| format!(" --fail {name}"))
            .collect();
        let run = case.rollout(&format!("simulate -f @/hub.yaml -f @/change.yaml{failing}"));
        assert_eq!(
            items(&run["waves"])
                .iter()
                .map(|wave| plain(&wave["actions"]))
                .collect::<Vec<_>>(),
            waves,
            "{}",
            case.folder
        );
    }
}

#[test]
fn ocm_placement() {
    for case in suite("ocm-placement") {
        let report = case.report(&format!(
            "placement {} -f @/input.yaml",
            case.want["placement"]["name"]
        ));
        assert_eq!(
            report["placements"][0]["groups"], case.want["groups"],
            "{}",
            case.folder
        );
    }
}

#[test]
fn fleet() {
    for case in suite("fleet") {
        let (rollout, want) = (case.plan(""), &case.want);
        assert_eq!(
            plain(&rollout["actions"]),
            &plain(&want["actions"]) | &plain(&want["followUpActions"]),
            "{}",
            case.folder
        );
        case.check_states(&rollout);
        for eviction in items(&want["evictions"]) {
            let code = match (eviction["valid"] == true, eviction["executed"] == true) {
                (false, _) => "eviction-invalid",
                (true, false) => "eviction-refused",
                (true, true) => "eviction-allowed",
            };
            assert!(
                items(&rollout["findings"])
                    .iter()
                    .any(|f| f["code"] == code && f["targets"][0] == eviction["cluster"]),
                "{}",
                case.folder
            );
        }
    }
}

#[test]
fn karmada() {
    for case in suite("karmada") {
        let (rollout, want) = (case.plan(""), &case.want);
        let wanted = &set(items(&want["actions"]), |_| json!("MultiClusterService"))
            | &set(items(&want["serviceActions"]), |_| json!("Service"));
        assert_eq!(
            set(items(&rollout["actions"]), |action| action["object"]
                .clone()),
            wanted,
            "{}",
            case.folder
        );
        case.check_states(&rollout);
    }
}

#[test]
fn cluster_api() {
    for case in suite("cluster-api") {
        let (rollout, want) = (case.plan(""), &case.want);
        let wanted = set(items(&want["actions"]), |action| {
            want["versions"][text(&action["target"])].clone()
        });
        assert_eq!(
            set(items(&rollout["actions"]), |action| action["version"]
                .clone()),
            wanted,
            "{}",
            case.folder
        );
        let deferred = items(&rollout["targets"])
            .iter()
            .filter(|target| target["reason"] == "deferred")
            .map(|target| text(&target["name"]));
        assert_eq!(
            deferred.collect::<BTreeSet<_>>(),
            items(&want["deferred"]).iter().map(text).collect(),
            "{}",
            case.folder
        );
    }
}

#[test]
fn gardener() {
    for case in suite("gardener") {
        let (rollout, want) = (case.plan(""), &case.want);
        let (created, others): (Vec<_>, Vec<_>) = items(&rollout["actions"])
            .iter()
            .partition(|action| action["action"] == "create");
        assert_eq!(
            (set(others, |_| Value::Null), json!(created.len())),
            (plain(&want["actions"]), want["newMachines"].clone()),
            "{}",
            case.folder
        );
        let failed = items(&rollout["targets"])
            .iter()
            .filter(|target| target["status"] == "Failed")
            .map(|target| target["name"].clone());
        assert_eq!(failed.collect::<Value>(), want["failed"], "{}", case.folder);
    }
}

#[test]
fn ocm_health() {
    for case in suite("ocm-health") {
        let ours = case.rollout("health -f @/input.yaml");
        for want in items(&case.want["moments"]) {
            let is_same = |got: &&Value| {
                ["step", "moment", "workload"]
                    .iter()
                    .all(|key| got[key] == want[key])
            };
            let got = items(&ours["health"])
                .iter()
                .find(is_same)
                .map(|got| &got["status"]);
            assert_eq!(got, Some(&want["status"]), "{} {want}", case.folder);
        }
        // The findings and the table come of one evaluation, and so must agree.
        let is_wrong = items(&ours["health"]).iter().any(|it| it["right"] == false);
        let is_told = items(&ours["findings"])
            .iter()
            .any(|it| it["code"] != "degraded-needs-all" && it["code"] != "no-deadline");
        assert_eq!(is_wrong, is_told, "{}", case.folder);
    }
}

#[test]
fn ocm_cel() {
    let mut wrong = Vec::new();
    for Case { folder, want } in suite("ocm-cel") {
        let rollout = read(&format!("{folder}/rollout.json"));
        let line = format!("health -f - --object {folder}/object.yaml -o json");
        for rule in items(&want["rules"]) {
            let manifest = rollout.replace("\"EXPRESSION\"", &rule["expression"].to_string());
            let report = pipe(&line, manifest).json();
            let ours = &items(&report["rollouts"][0]["health"]).last().unwrap()["rules"][0];
            let is_right = match (&ours["result"], &ours["error"]) {
                (Value::Null, _) => rule["mayDecline"] == true,
                (result, Value::Null) => rule["result"] == *result,
                _ => rule["result"] == "error",
            };
            wrong.extend((!is_right).then(|| format!("{rule}: {ours}")));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn karmada_policy() {
    for Case { folder, want } in suite("karmada-policy") {
        let previous = format!("{folder}/previous.yaml");
        let previous = root()
            .join(&previous)
            .exists()
            .then(|| format!("--previous {previous}"));
        let diff = |flags: &str| {
            let (previous, now) = (previous.as_deref().unwrap_or_default(), text(&want["now"]));
            mwrs(&format!(
                "diff --base {folder}/hub.yaml -f {folder}/change.yaml {previous} --now {now} {flags}"
            ))
        };
        let mut wanted = BTreeSet::new();
        for binding in items(&want["bindings"]) {
            let name = format!(
                "{}-{}",
                text(&binding["name"]),
                text(&binding["kind"]).to_lowercase()
            );
            for action in items(&binding["actions"]).iter().map(text) {
                let (_, cluster) = action.split_once(' ').unwrap();
                wanted.insert(format!("{name} {action} {}", binding["after"][cluster]));
            }
        }
        let deletes = wanted.iter().any(|it| it.contains(" delete "));
        if want["mayDecline"] == true {
            diff(if deletes {
                "--fail-on deletes"
            } else {
                "--fail-on changes"
            })
            .exits(1);
            continue;
        }
        let run = diff("--fail-on deletes -o json");
        let (report, mut got) = (run.json(), BTreeSet::new());
        for delivery in items(&report["deliveries"]) {
            for it in items(&delivery["actions"]) {
                let [name, verb, cluster] =
                    [&delivery["name"], &it["action"], &it["target"]].map(text);
                got.insert(format!("{name} {verb} {cluster} {}", it["replicas"]));
            }
        }
        assert_eq!(got, wanted, "{folder}");
        if items(&want["bindings"])
            .iter()
            .all(|it| items(&it["preserved"]).is_empty())
        {
            run.exits(deletes.into());
        }
    }
}
