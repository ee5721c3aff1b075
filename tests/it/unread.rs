//! A merge can reach clusters through files that are not read, and through other tools' objects.

use crate::support::{Folder, Run, mwrs};

const PLAIN: &str = "apiVersion: v1\nkind: ServiceAccount\nmetadata: {name: a, namespace: other}\n";
const PLACEMENT: &str = "apiVersion: cluster.open-cluster-management.io/v1beta1\nkind: Placement
metadata: {name: fleet, namespace: shop}\nspec:\n  numberOfClusters: {{ count }} # VALUE\n";
const POLICY: &str = "{{- if .Values.on }}\napiVersion: policy.open-cluster-management.io/v1
kind: Policy\nmetadata: {name: a}\n{{- end }}\n";
const DEPLOYMENT: &str =
    "apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: {{ a }}-VALUE\n";
const CHART: &str = "apiVersion: v2\nname: a\nversion: 1.0.0\n";
const APPLICATION: &str =
    "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: a}\n";
const FLUX: &str =
    "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: a}\n";

type Files<'a> = &'a [(&'a str, &'a str)];

/// `VALUE` in a file differs between the two sides.
fn merge(project: &str, old: Files<'_>, new: Files<'_>, flags: &str) -> Run {
    let folder = Folder::new();
    for (side, files) in [("old", old), ("new", new)] {
        for (name, text) in files.iter().chain(&[("plain.yaml", PLAIN)]) {
            folder.write(&format!("{side}/{name}"), text.replace("VALUE", side));
        }
    }
    let (old, new) = (folder.path("old"), folder.path("new"));
    mwrs(&format!(
        "diff --base testdata/{project}/hub.yaml --previous {old} -f {new} --fail-on deletes {flags}"
    ))
}

fn edit(files: Files<'_>) -> Run {
    merge("ocm", files, files, "")
}

#[test]
fn a_changed_template_or_its_values_are_a_gap() {
    let (steady, values) = (PLACEMENT.replace("VALUE", ""), "count: VALUE\n");
    let policy = format!("{POLICY}# VALUE\n");
    let chart = [("a/Chart.yaml", CHART), ("a/templates/p.yaml", POLICY)];
    for (changed, beside) in [
        (("p.yaml.j2", PLACEMENT), &[][..]),
        (("placement", PLACEMENT), &[]),
        (("p.yaml", &*policy), &[]),
        (("vars/all.yml", values), &[("p.yaml.j2", &*steady)]),
        (("a/values.yaml", values), &chart),
        (("prod/values.yaml", values), &chart),
        (("a/templates/_helpers.tpl", "{{ VALUE }}"), &chart),
    ] {
        let files = [beside, &[changed]].concat();
        let gap = format!("Template {} is not judged", changed.0);
        edit(&files)
            .exits(1)
            .prints("1 object was not")
            .prints(&gap);
        merge("ocm", &files, beside, "").exits(1).prints(&gap);
        merge("ocm", &files, &files, "--waive not-judged=Template").exits(0);
    }
}

#[test]
fn other_files_raise_no_alarm() {
    let steady = PLACEMENT.replace("VALUE", "");
    let script = format!("#!/bin/sh\nkubectl apply -f - <<EOF\n{PLACEMENT}EOF\n");
    edit(&[
        ("p.yaml.j2", &steady),
        ("values.yaml", "count: 1 # VALUE\n"),
        ("README", &format!("Apply this:\n\n{PLACEMENT}")),
        ("README.md", &format!("# Use\n\n{PLACEMENT}")),
        ("apply.sh", &script),
        (".github/workflows/values.yaml", "on: VALUE\n"),
        ("web.yaml.j2", DEPLOYMENT),
        ("a/Chart.yaml", CHART),
        ("a/values.yaml", "count: VALUE\n"),
        ("a/templates/web.yaml", DEPLOYMENT),
    ])
    .exits(0);
}

#[test]
fn any_template_is_a_gap_where_plain_objects_are_propagated() {
    let files = [("web.yaml.j2", DEPLOYMENT)];
    (merge("fleet", &files, &files, "").exits(1)).prints("Template web.yaml.j2 is not judged");
}

#[test]
fn what_argo_cd_or_flux_applies_is_a_gap() {
    for (head, spec) in [
        (APPLICATION, "{destination: {name: VALUE}}"),
        (FLUX, "{path: VALUE}"),
    ] {
        let object = format!("{head}spec: {spec}\n");
        let files = [("a.yaml", &*object)];
        edit(&files).exits(1).prints("applies manifests");
        (merge("ocm", &files, &[], "").exits(1)).prints("applies manifests");
    }
    let source = "apiVersion: source.toolkit.fluxcd.io/v1\nkind: GitRepository
metadata: {name: a}\nspec: {url: VALUE}\n";
    let user =
        format!("{FLUX}spec: {{interval: VALUE, sourceRef: {{kind: GitRepository, name: a}}}}");
    edit(&[("a.yaml", &user)]).exits(0);
    (edit(&[("a.yaml", &user), ("b.yaml", source)]).exits(1)).prints("GitRepository");
}

#[test]
fn karmada_copies_a_new_namespace() {
    let opted_out = "a, labels: {namespace.karmada.io/skip-auto-propagation: 'true'}";
    for (name, code) in [("a", 1), ("kube-a", 0), (opted_out, 0)] {
        let namespace = format!("apiVersion: v1\nkind: Namespace\nmetadata: {{name: {name}}}\n");
        merge("karmada", &[], &[("a.yaml", &namespace)], "").exits(code);
    }
}
