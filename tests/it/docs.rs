//! The README, the docs, the completions and the schemas say what the program does today.
//!
//! `MWRS_UPDATE=1 cargo test docs` rewrites what is out of date.

use std::process::Command;

use crate::support::api_server::{has, program};
use crate::support::{Folder, Run, command, finish, read, root};

const TUTORIAL: &str = "docs/tutorial.md";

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
    let files_in = |folder: &'static str| {
        let entries = std::fs::read_dir(root().join(folder)).unwrap();
        entries.map(move |entry| format!("{folder}/{}", entry.unwrap().file_name().display()))
    };
    files_in("docs")
        .chain(files_in("docs/ci"))
        .filter(|path| path.ends_with(".md"))
        .chain(["README.md".into(), "CONTRIBUTING.md".into()])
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
    for path in pages().into_iter().filter(|path| path != TUTORIAL) {
        let (mut wanted, mut in_console) = (String::new(), false);
        for line in read(&path).split_inclusive('\n') {
            in_console = line == "```console\n" || (in_console && line != "```\n");
            if !in_console || line.starts_with(['$', '`']) {
                wanted += line;
            }
            if let Some(args) = ["$ mwrs ", "$ cargo run -- "]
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
fn the_picture_is_current() {
    if cfg!(unix) && has(&["python3"]) {
        let mut script = Command::new(program("python3").unwrap());
        script.args(["tools/screenshot.py", env!("CARGO_BIN_EXE_mwrs")]);
        let run = Run::from(script.current_dir(root()).output().unwrap());
        keep_current("docs/diff.svg", &run.exits(0).stdout);
    }
}

/// With mwrs on `PATH`, no kubeconfig, and a git that gives the same commits each time.
#[cfg(unix)]
fn in_shell(folder: &Folder, script: &str) -> Run {
    let programs = std::path::Path::new(env!("CARGO_BIN_EXE_mwrs")).with_file_name("");
    let helm = program("helm").unwrap().with_file_name("");
    let path = format!(
        "{}:{}:{}",
        programs.display(),
        std::env::var("PATH").unwrap(),
        helm.display()
    );
    let mut shell = Command::new(program("sh").unwrap());
    shell.args(["-ec", &format!("exec 2>&1\n{script}")]);
    shell
        .current_dir(folder.path(""))
        .env_clear()
        .env("PATH", path);
    shell.envs([("KUBECONFIG", "/dev/null"), ("GIT_CONFIG_NOSYSTEM", "1")]);
    for role in ["AUTHOR", "COMMITTER"] {
        for (key, value) in [
            ("NAME", "a"),
            ("EMAIL", "a@example.com"),
            ("DATE", "2026-09-14T12:00:00Z"),
        ] {
            shell.env(format!("GIT_{role}_{key}"), value);
        }
    }
    shell.output().unwrap().into()
}

/// Its `sh` blocks must succeed, and each `$` line of a `console` block prints what follows it.
#[cfg(unix)]
#[test]
fn the_tutorial_works() {
    if !has(&["git", "sh", "helm"]) {
        return;
    }
    let folder = Folder::new();
    let run = |script: &str| in_shell(&folder, script);
    let (page, mut wanted, mut codes) = (read(TUTORIAL), String::new(), Vec::new());
    for (position, part) in page.split("```").enumerate() {
        wanted += if position > 0 { "```" } else { "" };
        if let Some(transcript) = part.strip_prefix("console\n") {
            wanted += "console\n";
            for line in transcript.lines().filter_map(|it| it.strip_prefix("$ ")) {
                let run = run(line);
                wanted += &format!("$ {line}\n{}", run.stdout);
                codes.extend(run.code);
            }
            continue;
        } else if let Some(script) = part.strip_prefix("sh\n") {
            run(script).exits(0);
        }
        wanted += part;
    }
    keep_current(TUTORIAL, &wanted);
    // The first strategy misses its budget, and the merge that deletes fails its gate.
    assert_eq!(codes, [1, 0, 0, 0, 1, 0]);
    if has(&["actionlint"]) {
        lint(&folder.path(".github/workflows/rollouts.yaml"));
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

fn lint(workflow: &str) {
    let mut linter = Command::new(program("actionlint").unwrap());
    Run::from(linter.arg(workflow).current_dir(root()).output().unwrap()).exits(0);
}

#[test]
fn the_workflow_passes_actionlint() {
    if has(&["actionlint"]) {
        lint("docs/ci/github-actions.yaml");
    }
}
