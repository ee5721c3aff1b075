//! The README, the docs, the completions and the schemas say what the program does today.
//!
//! `MWRS_UPDATE=1 cargo test docs` rewrites what is out of date.

use std::process::Command;

use crate::support::api_server::{has, program};
use crate::support::{command, finish, read, root};

fn keep_current(path: &str, wanted: &str) {
    if std::env::var_os("MWRS_UPDATE").is_some() {
        std::fs::write(root().join(path), wanted).unwrap();
    }
    assert!(
        read(path) == wanted,
        "{path} is out of date; run MWRS_UPDATE=1 cargo test docs"
    );
}

fn pages() -> Vec<String> {
    let names = std::fs::read_dir(root().join("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names
        .filter(|name| name.ends_with(".md"))
        .map(|name| format!("docs/{name}"))
        .chain(["README.md".into()])
        .collect()
}

#[test]
fn generated_files_are_current() {
    for (path, line) in [
        ("completions/mwrs.bash", "completions bash"),
        ("completions/_mwrs", "completions zsh"),
        ("completions/mwrs.fish", "completions fish"),
        ("docs/schema/report.json", "schema report"),
        ("docs/schema/placement.json", "schema placement"),
    ] {
        keep_current(path, &finish(command(line), "").exits(0).stdout);
    }
}

/// In a `console` block, each `$` line is run, and what follows it is its output.
#[test]
fn transcripts_are_current() {
    let mut commands = 0;
    for path in pages() {
        let (mut wanted, mut in_console) = (String::new(), false);
        for line in read(&path).split_inclusive('\n') {
            in_console = line == "```console\n" || (in_console && line != "```\n");
            if !in_console || line.starts_with(['$', '`']) {
                wanted += line;
            }
            if let Some(args) = ["$ mwrs ", "$ cargo run --release -- "]
                .iter()
                .find_map(|prompt| line.strip_prefix(prompt))
                .filter(|_| in_console)
            {
                let run = finish(command(args), "");
                // `fix` keeps stdout for its diff, and sums up on stderr.
                let is_quiet = run.stderr.is_empty() || args.starts_with("fix ");
                assert!(run.code < Some(2) && is_quiet, "{line}{run:?}");
                wanted += &run.stdout;
                wanted += &run.stderr;
                commands += 1;
            }
        }
        keep_current(&path, &wanted);
    }
    assert!(commands > 5);
}

#[test]
fn every_flag_is_in_the_command_reference() {
    let page = read("docs/commands.md");
    for verb in [
        "plan",
        "explain",
        "check",
        "diff",
        "simulate",
        "health",
        "fix",
        "placement",
        "wait",
        "snapshot",
    ] {
        let help = finish(command(&format!("{verb} -h")), "").exits(0).stdout;
        let mut flags = help
            .split([' ', ',', '[', ']', '\n', ';'])
            .filter(|word| word.starts_with("--") && *word != "--help");
        assert_eq!(flags.find(|flag| !page.contains(flag)), None, "{verb}");
    }
}

#[test]
fn links_lead_somewhere() {
    for path in pages() {
        let page = read(&path);
        for target in page
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split([')', '#']).next())
            .filter(|target| !target.starts_with("http"))
        {
            assert!(
                root().join(&path).parent().unwrap().join(target).exists(),
                "{path} links to {target}"
            );
        }
    }
}

#[test]
fn the_workflow_passes_actionlint() {
    if has(&["actionlint"]) {
        let output = Command::new(program("actionlint").unwrap())
            .arg("docs/ci/github-actions.yaml")
            .current_dir(root())
            .output()
            .unwrap();
        assert!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&output.stdout)
        );
    }
}
