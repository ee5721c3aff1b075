//! `mwrs fix`.

mod secrets;
mod write;

use std::fs;
use std::process::{Command, Stdio};

use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use serde_json::json;

use crate::support::api_server::has;
use crate::support::{Folder, command, findings, finish, mwrs, pipe};

const QUOTED: &str = "progressive: {maxConcurrency: \"2\"}";
const UNQUOTED: &str = "progressive: {maxConcurrency: 2}";
/// Keeps the edits of health rules out of what is compared.
const QUIET: &str = "--waive no-progressing-rule";

/// `strategy` follows the type, on line 9.
fn rollout(strategy: &str) -> String {
    format!(
        "apiVersion: work.open-cluster-management.io/v1alpha1
kind: ManifestWorkReplicaSet
metadata: {{name: web, namespace: shop}}
spec:
  placementRefs:
  - name: fleet  # all of it
    rolloutStrategy:
      type: Progressive
      {}
  manifestWorkTemplate:
    workload:
      manifests:
      - {{apiVersion: v1, kind: ConfigMap, metadata: {{name: web, namespace: shop}}}}
",
        strategy.replace('\n', "\n      ")
    )
}

fn placement(spec: &str) -> String {
    format!(
        "apiVersion: cluster.open-cluster-management.io/v1beta1\nkind: Placement\n\
         metadata: {{name: fleet, namespace: shop}}\nspec: {spec}\n"
    )
}

fn selecting(labels: &str) -> String {
    placement(&format!(
        "{{predicates: [{{requiredClusterSelector: {{labelSelector: {{matchLabels: {labels}}}}}}}]}}"
    ))
}

fn fixed(text: &str) -> String {
    pipe(&format!("fix -f - {QUIET}"), text).exits(0).stdout
}

fn content(path: &str) -> String {
    fs::read_to_string(path).unwrap()
}

#[test]
fn what_has_one_right_answer_is_fixed_once() {
    for (old, new) in [
        ("maxFailures: '0'", "maxFailures: 0"),
        ("timeout: 1.5h # long", "progressDeadline: 90m # long"),
        ("progressDeadline: none", "progressDeadline: None"),
        ("min_success_time: '1d'", "minSuccessTime: '24h'"),
        ("minSuccessTime: 0", "minSuccessTime: \"0\""),
        ("maxConcurency: \"3\"", "maxConcurrency: 3"),
    ] {
        let [old, new] = [old, new].map(|it| rollout(&format!("progressive:\n  {it}")));
        assert_eq!(fixed(&old), new);
        assert_eq!(fixed(&new), new);
    }
    let sound = rollout(UNQUOTED);
    assert_eq!(fixed(&sound.replace("Progressive", "progressive")), sound);
    assert_eq!(
        fixed(&sound.replace("      type: Progressive\n", "")),
        sound
    );
    assert_eq!(fixed(&sound.replace("type:", "rolloutType:")), sound);
    assert_eq!(fixed(&sound.replace("spec:", "sepc:")), sound);
    assert_eq!(
        fixed(&rollout("maxConcurrency: 2 # two")),
        rollout("progressive:\n  maxConcurrency: 2 # two")
    );
}

#[test]
fn what_would_be_a_guess_is_left_for_a_person() {
    let settings = [
        "maxConcurrency: \"0\"",
        "maxConcurency: \"0\"",
        "progressDeadline: 600",
        "minSuccessTime: \"600\"",
        "minSucessTime: soon",
        "timeout: 1m, progresDeadline: 2m",
        "timeout: 1m, progressDeadline: 2m",
        "minFailures: 1",
    ];
    let rollouts = settings.map(|it| rollout(&format!("progressive: {{{it}}}")));
    let specs = ["{numberOfClusters: \"0\"}", "{clusterSelector: {}}"];
    for text in rollouts.into_iter().chain(specs.map(placement)) {
        let run = pipe(&format!("fix -f - {QUIET}"), &text).exits(0);
        assert_eq!(run.warns("Left for you to fix").stdout, text);
    }
}

#[test]
fn a_value_is_quoted_as_it_was_written() {
    let old = selecting("{a: 1.10, b: yes, c: 010}");
    assert_eq!(fixed(&old), selecting(r#"{a: "1.10", b: "yes", c: "010"}"#));
    let report = pipe("fix -f - -o json", &old).exits(0).json();
    assert_eq!(findings(&report)[0]["edits"][0]["value"], "1.10");
}

#[test]
fn other_controllers_are_fixed_too() {
    let placement = |kind, number| {
        format!(
            "apiVersion: placement.kubernetes-fleet.io/v1beta1\nkind: ClusterResourcePlacement\n\
             metadata: {{name: web}}\nspec:\n  policy: {{placementType: {kind}, numberOfClusters: {number}}}\n  \
             resourceSelectors: [{{group: '', version: v1, kind: Namespace, name: web}}]\n"
        )
    };
    let fraction = placement("PickN", "2") + "  strategy: {rollingUpdate: {maxSurge: 1.5}}\n";
    assert_eq!(fixed(&fraction), fraction);
    assert_eq!(fixed(&placement("pickN", "'2'")), placement("PickN", "2"));
}

#[test]
fn lists_and_json_are_edited_in_place() {
    let list = |strategy| {
        let item = |name| {
            format!(
                "- {}\n",
                rollout(strategy).replace("web", name).replace('\n', "\n  ")
            )
        };
        format!(
            "apiVersion: v1\nitems:\n{}{}kind: List\n",
            item("a"),
            item("b")
        )
    };
    assert_eq!(fixed(&list(QUOTED)), list(UNQUOTED));
    let object = |number| {
        json!({
            "apiVersion": "cluster.open-cluster-management.io/v1beta1", "kind": "Placement",
            "metadata": {"name": "fleet"}, "spec": {"numberOfClusters": number},
        })
    };
    let twice = |number| format!("{0:#}\n{0}", object(number));
    assert_eq!(fixed(&twice(json!("2"))), twice(json!(2)));
}

#[test]
fn git_and_patch_take_the_diff() {
    for tool in ["git apply", "patch -p0 --binary"] {
        let words: Vec<&str> = tool.split(' ').collect();
        if !has(&words[..1]) {
            continue;
        }
        let folder = Folder::new();
        let dress = |text: String| format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n"));
        let one = folder.write("in/a b.yaml", dress(placement("{numberOfClusters: '2'}")));
        let other = folder.write("in/web.yaml", rollout(QUOTED));
        let mut fix = command(&format!("fix -f in {QUIET}"));
        fix.current_dir(folder.path(""));
        let diff = finish(fix, "").exits(0).stdout;
        assert_eq!(content(&other), rollout(QUOTED));
        let mut apply = Command::new(words[0]);
        apply.args(&words[1..]).current_dir(folder.path(""));
        apply.stdin(Stdio::piped()).stdout(Stdio::piped());
        finish(apply, diff).exits(0);
        assert_eq!(content(&one), dress(placement("{numberOfClusters: 2}")));
        assert_eq!(content(&other), rollout(UNQUOTED));
    }
}

#[test]
fn every_file_of_one_object_is_fixed() {
    let folder = Folder::new();
    let files = ["a/1.yaml", "a/2.yaml", "b.yaml"].map(|name| folder.write(name, rollout(QUOTED)));
    let (first, second) = (folder.path("a"), &files[2]);
    mwrs(&format!("fix --write -f {first} -f {second} {QUIET}")).exits(0);
    assert!(files.iter().all(|file| content(file) == rollout(UNQUOTED)));
}

#[test]
fn a_manifest_is_fixed_over_a_hub_dump() {
    let folder = Folder::new();
    let file = folder.write("web.yaml", rollout(QUOTED));
    let hub = folder.write("hub.yaml", crate::support::read("testdata/ocm/hub.yaml"));
    mwrs(&format!("fix --write -f {hub} -f {file}"))
        .exits(0)
        .prints("in 1 file");
    assert!(content(&file).contains(UNQUOTED));
}

#[test]
fn bad_input_changes_nothing() {
    let folder = Folder::new();
    let sound = folder.write("web.yaml", rollout(QUOTED));
    let broken = folder.write("broken.yaml", placement("{"));
    mwrs(&format!("fix --write -f {sound} -f {broken}")).refuses("broken.yaml:");
    mwrs(&format!("fix --write -f {sound} -f {sound}.gone")).refuses("cannot read");
    mwrs(&format!("fix --write -f {sound} --fail-on stuck")).refuses("cannot apply");
    mwrs(&format!("fix --write -f {sound} -n other")).refuses("no rollout");
    mwrs(&format!("fix --write -f {sound} --live"))
        .exits(2)
        .warns("unexpected argument");
    mwrs("fix").refuses("never reads a hub");
    mwrs("fix -f -").refuses("stdin contains no");
    mwrs("fix -f - --write").refuses("cannot apply to stdin");
    assert_eq!(content(&sound), rollout(QUOTED));
}

#[test]
fn an_unsafe_edit_is_printed_and_not_made() {
    let text = rollout(QUOTED);
    let utf16 = format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let shared = rollout("progressive: {maxConcurrency: &n \"2\", maxFailures: *n}");
    let rendered = format!("---\n# Source: web/templates/web.yaml\n{text}");
    let stored = text.replacen("name: web", "name: web, uid: u", 1);
    for (bytes, why) in [
        (shared.into_bytes(), "an anchor"),
        (rendered.into_bytes(), "Helm rendered"),
        (stored.into_bytes(), "what a hub stores"),
        (utf16, "not in UTF-8"),
    ] {
        let folder = Folder::new();
        let file = folder.write("web.yaml", &bytes);
        let run = mwrs(&format!("fix --write -f {file} {QUIET}")).exits(0);
        run.prints(why).prints("progressive.maxConcurrency to 2.");
        assert_eq!(fs::read(file).unwrap(), bytes);
    }
    pipe("fix --write -f /dev/stdin", text)
        .exits(0)
        .prints("not a regular file");
}

#[test]
fn a_waived_finding_is_not_fixed_and_gates_see_what_is_left() {
    let text = rollout(QUOTED);
    assert_eq!(
        pipe(&format!("fix -f - {QUIET},invalid-value"), &text).stdout,
        text
    );
    let waived = text.replacen(
        "name: web",
        "name: web, annotations: {mwrs/waive: invalid-value}",
        1,
    );
    assert_eq!(fixed(&waived), waived);
    pipe("fix -f - --fail-on invalid-value", &text).exits(0);
    pipe(
        "fix -f - --fail-on invalid-value",
        text.replace("\"2\"", "\"0\""),
    )
    .exits(1);
}

#[test]
fn what_is_left_has_the_lines_of_the_file_as_it_is() {
    let folder = Folder::new();
    let text =
        rollout("progressive:\n  minSuccessTime: soon").replace("      type: Progressive\n", "");
    let file = folder.write("web.yaml", text);
    mwrs(&format!("fix -f {file} {QUIET}")).warns("web.yaml:9 ");
    mwrs(&format!("fix -f {file} {QUIET} --write")).prints("web.yaml:10 ");
}

#[test]
fn only_an_edit_of_the_template_is_said_to_start_a_rollout() {
    let line = format!("fix -f - {QUIET}");
    assert!(
        !pipe(&line, rollout(QUOTED))
            .stderr
            .contains("start a rollout")
    );
    let text = rollout(UNQUOTED) + "    deleteOption: {propagationPolicy: orphan}\n";
    pipe(&line, text)
        .warns("shop/web, so applying them will start a rollout")
        .warns("mwrs diff");
}

/// The sound and the spoilt settings are laid out alike, so that every other byte is compared.
#[test]
fn only_the_edited_nodes_change() {
    const SETTINGS: [[&str; 2]; 4] = [
        ["maxConcurrency: 2", "maxConcurrency: \"2\""],
        ["'maxFailures':   1", "'maxFailure':   '1'"],
        ["progressDeadline: \"24h\"", "timeout: \"1d\""],
        ["minSuccessTime : 10m", "minSuccessTime : 10mins"],
    ];
    let config = Config {
        cases: 24,
        failure_persistence: None,
        ..Config::default()
    };
    let rng = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    let order = Just(vec![0, 1, 2, 3]).prop_shuffle();
    let gaps = prop::sample::select(vec!["", " # é: [", "\n", "\n# c: 1", "  "]);
    let cases = (
        order,
        any::<[bool; 4]>(),
        gaps,
        1..5_usize,
        any::<[bool; 5]>(),
    );
    let test = |(order, spoilt, gap, indent, layout): (Vec<usize>, [bool; 4], &str, usize, _)| {
        let [is_flow, has_crlf, has_mark, is_second, is_unended] = layout;
        let write = |spoilt: [bool; 4]| {
            let [open, comma, close] = if is_flow {
                [" {", ",", "\n }"]
            } else {
                [""; 3]
            };
            let line = |at: &usize| {
                let setting = SETTINGS[*at][usize::from(spoilt[*at])];
                format!("\n{}{setting}{comma}{gap}", " ".repeat(indent))
            };
            let lines: String = order.iter().map(line).collect();
            let first = if is_second {
                placement("{}") + "---\n"
            } else {
                String::new()
            };
            let mark = if has_mark { "\u{feff}" } else { "" };
            let text = format!(
                "{mark}{first}{}",
                rollout(&format!("progressive:{open}{lines}{close}"))
            );
            let text = if is_unended { text.trim_end() } else { &text };
            text.replace('\n', if has_crlf { "\r\n" } else { "\n" })
        };
        prop_assert_eq!(fixed(&write(spoilt)), write([false; 4]));
        Ok(())
    };
    TestRunner::new_with_rng(config, rng)
        .run(&cases, test)
        .unwrap();
}

#[test]
fn a_key_that_would_start_to_delete_is_left_for_a_person() {
    let text = rollout(UNQUOTED) + "    deleteOption: {ttlSecondsAfterFinish: 60}\n";
    let run = pipe(&format!("fix -f - {QUIET}"), &text);
    assert_eq!(run.stdout, text);
    assert!(
        run.stderr.contains("ttlSecondsAfterFinished"),
        "{}",
        run.stderr
    );
}

/// A Deployment's rollout with one rule, whose expressions are the given lines.
fn watched(condition: &str, expressions: &str) -> String {
    let workload = "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: shop}, spec: {replicas: 4}}";
    let rest = format!(
        "      - {workload}
    manifestConfigs:
    - resourceIdentifier: {{group: apps, resource: deployments, name: web, namespace: shop}}
      conditionRules:
      - condition: {condition}
        type: CEL
        celExpressions:
        {}
",
        expressions.replace('\n', "\n        ")
    );
    rollout(UNQUOTED) + &rest
}

#[test]
fn a_rule_with_logic_of_its_own_is_only_given_a_suggestion() {
    const WRONG: &str = "object.status.readyReplicas < object.spec.replicas";
    let own = [
        " || has(object.spec.template.metadata.annotations.hold)",
        " - 1",
        " * 3 / 4",
        " && !object.spec.paused",
        " && object.spec.replicas > 0",
        " // agreed with the shop",
        " || object.status.conditions.exists(c, c.type == 'Warm')",
        "\n- has(object.spec.minReadySeconds)",
    ];
    let failing = "- has(object.status.unavailableReplicas) || object.status.conditions.exists(c, c.reason == 'ProgressDeadlineExceeded')";
    let texts = own.map(|it| watched("Progressing", &format!("- {WRONG}{it}")));
    let thresholds = [
        "- object.status.readyReplicas == 0",
        "- object.?status.?availableReplicas.orValue(0) <= 0",
        "- 0 == object.status.readyReplicas",
        "- '!has(object.status.readyReplicas)'",
        "- '!has(object.status.readyReplicas) || object.status.readyReplicas == 0'",
        "- object.status.readyReplicas < object.spec.replicas - object.status.updatedReplicas",
    ];
    let thresholds = thresholds.map(|it| watched("Progressing", it));
    let outage = "- object.status.readyReplicas == 0";
    let degraded = [failing, outage].map(|it| watched("Degraded", it));
    for text in texts.into_iter().chain(thresholds).chain(degraded) {
        let run = pipe(&format!("fix -f - {QUIET}"), &text).exits(0);
        let run = run.warns("logic of its own").warns("observedGeneration");
        assert_eq!(run.stdout, text);
        let report = pipe(&format!("fix -f - -o json {QUIET}"), &text).json();
        assert!(findings(&report).iter().all(|it| it["edits"].is_null()));
    }
    let usual = watched("Progressing", "- object.status.unavailableReplicas > 0");
    assert!(fixed(&usual).contains("observedGeneration"));
    let plain = fixed(&watched("Progressing", &format!("- {WRONG} # ours")));
    assert!(
        !plain.contains(WRONG) && plain.contains("# ours"),
        "{plain}"
    );
}

#[test]
fn no_comment_is_lost() {
    for expressions in [
        "- has(object.status.replicas) # first\n- has(object.status.readyReplicas)",
        "- has(object.status.replicas)\n# second\n- has(object.status.readyReplicas)",
        "- >- # folded\n  has(object.status.readyReplicas)",
    ] {
        let text = watched("Progressing", expressions);
        let run = pipe("fix -f -", &text).exits(0);
        let is_left = run.stdout == text && run.stderr.contains("drop a comment");
        let is_kept = run.stdout != text && run.stdout.contains("# folded");
        assert!(is_left || is_kept, "{run:?}");
    }
}
