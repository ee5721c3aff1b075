//! A hand-written ManifestWork gets the checks of a template.

use crate::support::{Folder, findings, mwrs, pipe, text};

const WORK: &str = "\
apiVersion: work.open-cluster-management.io/v1
kind: ManifestWork
metadata: {name: till, namespace: lyon}
spec:
  workload:
    manifests:
      - apiVersion: batch/v1
        kind: Job
        metadata: {name: till, namespace: shop}
        spec: {template: {spec: {restartPolicy: Never, containers: [{name: till, image: till}]}}}
  manifestConfigs:
    - resourceIdentifier: {group: batch, resource: jobs, name: till, namespace: shop}
      updateStrategy: {type: ServerSideApply}
  deleteOption: {propagationPolicy: Foreground}
";

#[test]
fn each_fault_is_found_at_its_line() {
    pipe("check -f - --fail-on warnings", WORK)
        .exits(0)
        .prints("in 1 object");
    let rule = "conditionRules: [{condition: Done, type: CEL, celExpressions: ['object.(']}]\n      updateStrategy";
    for (right, wrong, code, line) in [
        ("Foreground", "ForeGround", "invalid-value", 14),
        ("deleteOption", "deleteOptions", "unknown-field", 14),
        (
            "resource: jobs",
            "resource: job",
            "config-matches-nothing",
            12,
        ),
        ("ServerSideApply", "Update", "job-reapplied", 7),
        (
            "{name: till, namespace: shop}",
            "{name: till}",
            "namespace-missing",
            9,
        ),
        (
            "{name: till, namespace: shop}",
            "{namespace: shop}",
            "invalid-manifests",
            7,
        ),
        ("updateStrategy", rule, "rule-error", 13),
    ] {
        let line_of = "check -f - -o json --fail-on warnings";
        let report = pipe(line_of, WORK.replace(right, wrong)).exits(1).json();
        let found = findings(&report).into_iter().find(|it| it["code"] == code);
        let found = found.unwrap_or_else(|| panic!("{code}: {report:#}"));
        assert_eq!(found["line"], line, "{code}");
        assert_eq!(text(&found["object"]), "ManifestWork lyon/till");
    }
}

#[test]
fn fix_edits_the_works_own_spec() {
    let folder = Folder::new();
    let spoiled = (WORK.replace("Foreground", "ForeGround"))
        .replace("resource: jobs", "resource: job")
        .replace("ServerSideApply", "Update");
    let file = folder.write("work.yaml", spoiled);
    mwrs(&format!("fix -f {file} --write")).exits(0);
    assert_eq!(std::fs::read_to_string(file).unwrap(), WORK);
}
