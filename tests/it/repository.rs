//! `mwrs check` on a repository, with all else that it holds.

use serde_json::json;

use crate::support::hub::SET;
use crate::support::{Folder, Hub, Run, codes, command, findings, finish, items, read, text};

const CLUSTER: &str = "apiVersion: cluster.open-cluster-management.io/v1\nkind: ManagedCluster\n";
const HEAD: &str = "apiVersion: cluster.open-cluster-management.io/v1beta1\nkind: Placement\n";

fn sound() -> String {
    read("testdata/ocm/eu-only.yaml")
}

fn faulty() -> String {
    sound().replace("\nspec:\n", "\nspec:\n  numberOfCluster: 1\n")
}

fn run(files: &[(&str, &str)], line: &str) -> Run {
    let folder = Folder::new();
    for (name, content) in files {
        folder.write(name, content);
    }
    let mut command = command(line);
    command.current_dir(folder.path(""));
    finish(command, "")
}

/// The file of each error.
fn errors(files: &[(&str, &str)], flags: &str) -> Vec<String> {
    let report = run(files, &format!("check -o json {flags}")).json();
    let errors = findings(&report)
        .into_iter()
        .filter(|it| it["severity"] == "error");
    let mut names = Vec::from_iter(errors.map(|it| text(&it["file"]).to_owned()));
    names.sort();
    names
}

#[test]
fn objects_of_one_name_are_each_checked() {
    let (sound, faulty) = (sound(), faulty());
    let files = [
        ("a/p.yaml", &*faulty),
        ("b/p.yaml", &sound),
        ("c/p.yaml", &faulty),
        ("d/p.yaml", &sound),
    ];
    assert_eq!(errors(&files, "-f ."), ["./a/p.yaml", "./c/p.yaml"]);
    assert_eq!(
        errors(&files, "-f a -f b -f c -f d"),
        ["a/p.yaml", "c/p.yaml"]
    );
    run(&files, "check -f .").exits(1).prints("in 4 objects");
    let twice = format!("{sound}---\n{faulty}");
    run(&[("a.yaml", &sound), ("b.yaml", &twice)], "check -f .")
        .exits(2)
        .warns("the two differ");
}

#[test]
fn a_rollout_is_held_against_the_placement_nearest_to_it() {
    let pair = |group: &str| {
        let hub = Hub::new(2, &[]).progressive(
            json!({"maxConcurrency": 1, "mandatoryDecisionGroups": [{"groupName": "canary"}]}),
        );
        [SET, "Placement"].map(|kind| {
            hub.build()
                .only(kind)
                .manifests()
                .yaml()
                .replace("canary", group)
        })
    };
    let ([web_a, placement_a], [web_b, placement_b]) = (pair("first"), pair("early"));
    let mut files = vec![
        ("dev/fleet.yaml", &*placement_b),
        ("prod/apps/web.yaml", &web_a),
        ("prod/placements/fleet.yaml", &placement_a),
        ("test/fleet.yaml", &placement_b),
        ("test/web.yaml", &web_b),
    ];
    let report = run(&files, "check -f . -o json").exits(0).json();
    assert_eq!(items(&report["rollouts"]).len(), 2);
    let fixed = run(&files, "fix -f . -o json").json();
    assert_eq!(findings(&fixed), findings(&report));
    files.push(("dev/web.yaml", &web_a));
    assert_eq!(errors(&files, "-f ."), ["./dev/web.yaml"]);
}

#[test]
fn a_file_with_no_kind_to_check_never_fails_it() {
    let binding = "apiVersion: policy.open-cluster-management.io/v1\nkind: PlacementBinding\nmetadata:\n  name: {{ .name }}\nplacementRef:\n  apiGroup: cluster.open-cluster-management.io\n  kind: Placement\n";
    let twice = format!(
        "{CLUSTER}metadata: {{name: a}}\n---\n{CLUSTER}metadata: {{name: a, labels: {{b: c}}}}\n"
    );
    let files = [
        ("placement.yaml", &*sound()),
        ("binding.yaml", binding),
        ("binary.yaml", "\0\u{1}"),
        (
            "broken.yaml",
            "apiVersion: apps/v1\nkind: Deployment\nspec: [\n",
        ),
        ("nameless.yaml", CLUSTER),
        ("tsconfig.json", "{\"a\": 1, // comment\n]"),
        ("twice.yaml", &twice),
    ];
    let checked = run(&files, "check -f . --fail-on warnings")
        .exits(0)
        .warns("skipped 6 files");
    assert_eq!(checked.stderr.lines().count(), 1);
    run(&files, "fix -f .").exits(0);
    // Whoever names a file means it to be read, and a plan needs every cluster.
    run(&files, "check -f placement.yaml -f broken.yaml").exits(2);
    run(&files, "plan -f .").refuses("nameless.yaml");
}

#[test]
fn a_cluster_that_cannot_be_decoded_is_skipped_too() {
    let cluster = format!("{CLUSTER}metadata: {{name: a}}\nspec: {{taints: none}}\n");
    let files = [
        ("a/cluster.yaml", &*cluster),
        ("a/placement.yaml", &faulty()),
    ];
    let hub = crate::support::root().join("testdata/ocm/hub.yaml");
    run(&files, &format!("check -f {} -f a", hub.display()))
        .exits(1)
        .prints("numberOfCluster")
        .warns("skipped 1 file that cannot be read (a/cluster.yaml");
    run(&files, &format!("fix -f {} -f a", hub.display()))
        .exits(0)
        .warns("skipped 1 file that cannot be read (a/cluster.yaml");
}

const BROKEN: &str = "apiVersion: apps/v1\nkind: Deployment\nspec: [\n";

#[test]
fn health_skips_what_check_skips() {
    let hub = read("testdata/ocm/hub.yaml");
    let files = [("hub.yaml", &*hub), ("a.yaml", BROKEN), ("b.yaml", CLUSTER)];
    run(&files, "health -f .").exits(0).warns("skipped 2 files");
}

#[test]
fn diff_skips_an_unreadable_file_only_if_the_merge_leaves_it_alone() {
    let (hub, placement) = (read("testdata/ocm/hub.yaml"), sound());
    let diff = |old: &str, new: &str, flags: &str| {
        let files = [
            ("hub.yaml", &*hub),
            ("old/placement.yaml", &placement),
            ("new/placement.yaml", &placement),
            ("old/other.yaml", old),
            ("new/other.yaml", new),
        ];
        run(&files, &format!("diff --base hub.yaml -f new {flags}"))
    };
    for text in [BROKEN, CLUSTER, "\0"] {
        diff(text, text, "--previous old")
            .exits(0)
            .warns("skipped 1 file");
        for (old, new) in [(text, &*format!("{text}#")), ("", text), (text, "")] {
            diff(old, new, "--previous old").refuses("the merge changes it");
        }
        diff(text, text, "").refuses("With --since or --previous");
    }
    diff(HEAD, HEAD, "--previous old").refuses("other.yaml");
    diff("a: {{ b }}", "a: {{ c }}", "--previous old")
        .exits(0)
        .prints("Template other.yaml is not judged");
}

#[test]
fn an_unrendered_placement_is_refused_with_that_advice() {
    for template in [
        format!("{HEAD}metadata: {{name: a}}\nspec:\n  {{{{- toYaml .Values.spec }}}}\n"),
        format!("{{{{- /*\n-----\n*/ -}}}}\n{HEAD}metadata: {{name: a}}\n"),
        format!("{HEAD}metadata:\n  name: \"{{{{ include \"name\" . }}}}\"\n"),
        format!("{HEAD}metadata: {{name: ${{NAME}}}}\n"),
        format!("{{{{ if .a }}}}\n{HEAD}{{{{ else }}}}\n{HEAD}{{{{ end }}}}\n"),
    ] {
        let files = [("a.yaml", &*sound()), ("chart/b.yaml", &template)];
        run(&files, "check -f .")
            .exits(2)
            .warns("this is a template")
            .warns("--render");
    }
}

#[test]
fn a_kustomization_is_not_read_as_loose_manifests() {
    let (sound, faulty) = (sound(), faulty());
    let mut files = vec![
        ("base/Kustomization", "resources: [placement.yaml]"),
        ("base/placement.yaml", &faulty),
        (
            "prod/kustomization.yml",
            "resources: [../base]\npatches: [{path: patches/a.yaml}]",
        ),
        ("prod/patches/a.yaml", HEAD),
        ("test/kustomization.yaml", "resources: [../base]"),
    ];
    run(&files, "check -f .")
        .refuses("./base, ./prod, ./test")
        .warns("-k");
    run(&files, "check -f test/kustomization.yaml").refuses("-k test");
    files.push(("prod/examples/loose.yaml", &sound));
    let report = run(&files, "check -f . -o json --fail-on not-judged")
        .exits(1)
        .json();
    assert_eq!(codes(&report), ["not-judged"]);
    run(&files, "check -f .")
        .prints("in 1 object. 1 object was not judged")
        .prints("3 folders");
}

#[test]
fn other_kustomizations_raise_no_alarm() {
    let flux =
        "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: a}\n";
    let files = [
        ("app/kustomization.yaml", "resources: [role.yaml]"),
        (
            "app/role.yaml",
            "apiVersion: rbac.authorization.k8s.io/v1\nkind: Role\n",
        ),
        ("flux/kustomization.yaml", flux),
        ("flux/placement.yaml", &sound()),
    ];
    run(&files, "check -f . --fail-on warnings")
        .exits(0)
        .warns("skipped 1 folder that only -k can render (./app)");
}

#[test]
fn a_file_that_is_not_text_is_named_when_it_is_skipped() {
    let wide: String = faulty().chars().flat_map(|it| [it, '\0']).collect();
    run(&[("a.yaml", &sound()), ("b.yaml", &wide)], "check -f .")
        .exits(0)
        .warns("skipped 1 file that cannot be read (./b.yaml");
}
