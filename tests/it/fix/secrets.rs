//! What `fix` does not print.

use super::*;

#[test]
fn no_secret_is_printed() {
    let secret = "      - apiVersion: v1\n        kind: Secret\n        metadata: {name: s, namespace: shop, annotations: {pin: 424242}}\n        stringData:\n          a: |\n            hunter2\n";
    let near = rollout(UNQUOTED) + secret + "    deleteOption: {propagationPolicy: orphan}\n";
    let apart = rollout(UNQUOTED) + secret + "    deleteOption:\n      propagationPolicy: orphan\n";
    let one_line = json!({
        "apiVersion": "work.open-cluster-management.io/v1alpha1", "kind": "ManifestWorkReplicaSet",
        "metadata": {"name": "web"},
        "spec": {"placementRefs": [{"nmae": "fleet"}], "manifestWorkTemplate": {"workload": {"manifests": [
            {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "s"}, "data": {"a": "hunter2"}},
        ]}}},
    });
    for (text, is_whole) in [(near, false), (apart, true), (one_line.to_string(), false)] {
        let folder = Folder::new();
        let file = folder.write("web.yaml", &text);
        let run = mwrs(&format!("fix -f {file} {QUIET}"))
            .exits(0)
            .prints("@@");
        assert_eq!(
            run.stderr.contains("cannot be applied"),
            !is_whole,
            "{run:?}"
        );
        let report = mwrs(&format!("fix -f {file} -o json")).exits(0);
        let refusal = pipe("fix -f -", &text).refuses("holds a Secret");
        let written = mwrs(&format!("fix -f {file} --write")).exits(0);
        let all = format!("{run:?}{report:?}{refusal:?}{written:?}");
        assert!(!all.contains("hunter2") && !all.contains("424242"), "{all}");
        assert!(content(&file).contains("hunter2"));
        pipe("fix -f - --show-secrets", &text)
            .exits(0)
            .prints("hunter2");
    }
}

#[test]
fn a_line_that_repeats_a_credential_is_left_out_of_the_diff() {
    let settings = "      - apiVersion: v1\n        kind: ConfigMap\n        metadata: {name: s, namespace: shop}\n        data:\n          password: hunter2-again\n";
    let echo = "      - apiVersion: v1\n        kind: ConfigMap\n        metadata: {name: t, namespace: shop}\n        data:\n          motto: say hunter2-again\n";
    let text = rollout(UNQUOTED)
        + settings
        + echo
        + "    deleteOption:\n      propagationPolicy: orphan\n";
    let folder = Folder::new();
    let file = folder.write("web.yaml", &text);
    let run = mwrs(&format!("fix -f {file} {QUIET}")).prints("Orphan");
    assert!(!run.stdout.contains("hunter2"), "{run:?}");
}
