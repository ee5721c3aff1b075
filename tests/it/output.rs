//! What the output looks like, at any scale and on any stream.

use std::io::Read as _;

use serde_json::{Value, json};

use crate::support::Work::*;
use crate::support::hub::{MANIFESTS, SET};
use crate::support::{Folder, Hub, NOW, Objects, Run, command, diff, finish, mwrs};

fn large() -> Objects {
    let works: Vec<_> = [
        (Succeeded, 90),
        (ApplyFailed, 7),
        (Progressing, 3),
        (Outdated, 312),
    ]
    .iter()
    .flat_map(|(work, n)| vec![*work; *n])
    .collect();
    Hub::new(412, &works)
        .per_group(json!({"progressDeadline": "30m"}), 10)
        .build()
}

#[test]
fn a_large_fleet_is_grouped_by_reason() {
    insta::assert_snapshot!(large().run("plan --ocm-version 1.3").stdout);
    assert_eq!(
        large()
            .run("plan -o wide")
            .stdout
            .lines()
            .filter(|line| line.starts_with('c'))
            .count(),
        412
    );
}

#[test]
fn many_rollouts_get_a_row_each() {
    let hub = Objects::example("ocm/stuck");
    let others = (1..5).map(|n| {
        hub.clone()
            .only(SET)
            .set(SET, "metadata/name", format!("app{n}"))
    });
    insta::assert_snapshot!(others.fold(hub.clone(), Objects::and).run("plan").stdout);
}

#[test]
fn refs_with_one_strategy_share_its_description() {
    let refs = Value::from_iter((0..40).map(|site| json!({"name": format!("site{site}")})));
    let hub = Hub::new(3, &[])
        .build()
        .set(SET, "spec/placementRefs", refs);
    let strategy = hub.plan("")["strategy"].to_string();
    assert!(
        strategy.contains("site0, site1") && !strategy.contains(';'),
        "{strategy}"
    );
}

#[test]
fn many_waves_fold() {
    insta::assert_snapshot!(
        Hub::new(300, &[])
            .progressive(json!({"maxConcurrency": 1}))
            .build()
            .run("simulate --ocm-version 1.3 --offline c290")
            .stdout
    );
}

#[test]
fn markdown() {
    insta::assert_snapshot!(
        "diff",
        mwrs("diff --base testdata/ocm/hub.yaml -f testdata/ocm/web-1.5.yaml -o markdown").stdout
    );
    insta::assert_snapshot!(
        "explain",
        mwrs("explain -f testdata/ocm/stuck.yaml -o markdown").stdout
    );
    insta::assert_snapshot!(
        "plan",
        mwrs("plan -f testdata/ocm/hub.yaml -f testdata/ocm/eu-only.yaml -o markdown").stdout
    );
}

#[test]
fn json_keys() {
    insta::assert_snapshot!(
        Hub::new(2, &[Failed])
            .build()
            .run("plan -o json --fail-on stuck")
            .stdout
    );
}

#[test]
fn yaml_holds_the_same_as_json() {
    let line = "simulate -f testdata/ocm/rolling.yaml -o";
    assert_eq!(
        serde_yaml::from_str::<Value>(&mwrs(&format!("{line} yaml")).stdout).unwrap(),
        mwrs(&format!("{line} json")).json()
    );
}

#[test]
fn colour_only_where_it_is_wanted() {
    let has_colour = |variables: &[&str]| {
        let mut command = command(&format!("plan -f testdata/ocm/stuck.yaml --now {NOW}"));
        command.envs(variables.iter().map(|name| (name, "1")));
        finish(command, "").exits(0).stdout.contains("\x1b[")
    };
    assert_eq!(
        [
            &[][..],
            &["CLICOLOR_FORCE"],
            &["CLICOLOR_FORCE", "NO_COLOR"]
        ]
        .map(has_colour),
        [false, true, false]
    );
}

#[test]
fn a_closed_pipe_ends_it_quietly_and_keeps_the_gates_verdict() {
    for (line, code) in [
        ("plan -o json", 0),
        ("plan -o wide --fail-on failed", 1),
        ("snapshot", 0),
    ] {
        let mut child = command(&format!("{line} -f -")).spawn().unwrap();
        drop(child.stdout.take());
        std::io::copy(
            &mut large().json().as_bytes(),
            &mut child.stdin.take().unwrap(),
        )
        .unwrap();
        let mut stderr = String::new();
        child
            .stderr
            .take()
            .unwrap()
            .read_to_string(&mut stderr)
            .unwrap();
        assert_eq!(
            (child.wait().unwrap().code(), stderr.as_str()),
            (Some(code), "")
        );
    }
}

#[test]
fn text_from_objects_stays_text() {
    let nasty = "\x1b[31m\u{9b}2J\u{202e}\r\n::error::x\n# H <img src=x> [a](https://example.com) `c` ``` **b** | @team";
    let hub = Hub::new(2, &[ApplyFailed])
        .progressive(json!({"maxConcurrency": 1}))
        .build();
    let hub = hub
        .set("ManifestWork", "status/conditions/0/message", nasty)
        .set("PlacementDecision", "status/decisions/1/clusterName", nasty);
    let change = hub
        .clone()
        .only(SET)
        .manifests()
        .set(SET, &format!("{MANIFESTS}/0/metadata/name"), nasty)
        .set(SET, &format!("spec/{nasty}").replace("//", "~~"), 1);
    for format in ["table", "wide", "json", "yaml", "markdown", "github"] {
        let mut runs: Vec<Run> = ["plan", "explain", "check", "simulate", "placement"]
            .map(|verb| hub.run(&format!("{verb} -o {format}")))
            .into();
        runs.extend([
            diff(&hub, &change, &format!("-o {format}")),
            change.run(&format!("check -o {format}")),
            hub.clone().set(SET, "metadata/name", nasty).run("plan x"),
        ]);
        for run in runs {
            let all = run.stdout.clone() + &run.stderr;
            assert!(
                all.contains("img src")
                    && !all.contains(['\x1b', '\u{9b}', '\u{202e}', '\r'])
                    && !all.contains("\n::error::x"),
                "{all}"
            );
            let prose: String = run.stdout.split("````").step_by(2).collect();
            let live = [
                "<img", "[a](", "https://", " `c`", "**b**", "@team", "\n# H",
            ];
            assert!(
                format != "markdown" || !live.iter().any(|markup| prose.contains(markup)),
                "{prose}"
            );
        }
    }
}

#[test]
fn no_text_from_an_object_starts_a_workflow_command() {
    let notes = |version: u8| {
        let text = format!("::error::a\n\u{a0}::add-mask::b\nc ##[error]d\n{version}\n");
        json!([{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "##[group]"}, "data": {"text": text}}])
    };
    let hub = Hub::new(1, &[ApplyFailed]).build();
    let hub = hub.set(SET, MANIFESTS, notes(1));
    let change = hub.clone().only(SET).manifests();
    let change = change.set(SET, MANIFESTS, notes(2));
    let page = diff(&hub, &change, "-o github").prints(r"\::add-mask::b");
    let named = hub.set(SET, "metadata/name", "##[error]x");
    for run in [page, named.run("plan other -o github").exits(2)] {
        let all = run.stdout + &run.stderr;
        assert!(all.contains(r"##\[error]") && !all.contains("##["), "{all}");
        let mut commands = all.lines().filter(|line| line.trim().starts_with("::"));
        assert!(commands.all(|line| line.contains("title=")), "{all}");
    }
}

#[test]
fn one_run_writes_each_format_as_a_run_of_its_own_would() {
    let folder = Folder::new();
    let formats = ["table", "wide", "json", "yaml", "markdown", "github"];
    let also = formats.map(|it| format!("--also {it}={}", folder.path(it)));
    for line in [
        "diff --base testdata/ocm/hub.yaml -f testdata/ocm/eu-only.yaml --fail-on deletes",
        "check -f testdata/ocm/mistakes.yaml",
    ] {
        let line = format!("{line} --now {NOW}");
        mwrs(&format!("{line} {}", also.join(" "))).exits(1);
        for format in formats {
            let alone = mwrs(&format!("{line} -o {format}")).stdout;
            assert_eq!(std::fs::read_to_string(folder.path(format)).unwrap(), alone);
        }
        for wrong in ["json", "json=-", "xml=a", "json=testdata"] {
            mwrs(&format!("{line} --also {wrong}")).exits(2);
        }
    }
}
