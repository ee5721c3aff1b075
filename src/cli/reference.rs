//! The command reference, the man pages and the findings page, made from the flags and the rules.
//!
//! `MWRS_UPDATE=1 cargo test reference` rewrites what is out of date.

#![allow(clippy::unwrap_used)]

use std::path::Path;

use clap::{Arg, Command};

use super::usage;
use crate::rules;

const FINDINGS_INTRODUCTION: &str = "\
# Findings

A finding is an **error** if the rollout, as configured, will be rejected, will stall, or will silently skip its
staging. A risk is a **warning**, and something harmless is a **note**. One code can have several severities.
[Terms](output.md#terms) explains wave, slot, soak and blast radius.

To accept a finding, use `--waive CODE`, or the annotation `mwrs/waive: code,code` on a rollout or a Placement. The
finding moves to `waived` and fails no gate. The phase does not change.
";

fn keep_current(path: &str, wanted: &str) {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
    if std::env::var_os("MWRS_UPDATE").is_some() {
        std::fs::write(&file, wanted).unwrap();
    }
    let is_current = std::fs::read_to_string(file).is_ok_and(|it| it == wanted);
    assert!(
        is_current,
        "{path} is out of date; run MWRS_UPDATE=1 cargo test reference"
    );
}

fn built() -> Command {
    let mut program = super::program().disable_help_subcommand(true);
    program.build();
    program
}

fn shown(command: &Command) -> impl Iterator<Item = &Arg> {
    let all = command.get_arguments();
    all.filter(|it| !it.is_hide_set() && it.get_id() != "help")
}

/// The two cells of a flag's row.
fn cells(arg: &Arg) -> String {
    let short = arg
        .get_short()
        .map(|it| format!("-{it}, "))
        .unwrap_or_default();
    let mut meaning = arg.get_help().map(ToString::to_string).unwrap_or_default();
    if arg.get_action().takes_values() && !arg.is_hide_possible_values_set() {
        let values = Vec::from_iter(
            arg.get_possible_values()
                .iter()
                .map(|it| it.get_name().to_owned()),
        );
        meaning.extend((!values.is_empty()).then(|| format!(" [values: {}]", values.join(", "))));
        let default = arg.get_default_values().first();
        meaning.extend(default.map(|it| format!(" [default: {}]", it.display())));
    }
    let [flag, meaning] = [format!("{short}{arg}"), meaning].map(|it| it.replace('|', "\\|"));
    format!("| `{flag}` | {} |", meaning.trim())
}

#[test]
fn the_reference_is_current() {
    let program = built();
    let is_shared = |arg: &Arg| {
        let alike = program
            .get_subcommands()
            .flat_map(shown)
            .filter(|it| cells(it) == cells(arg));
        arg.get_id() != "fail_on" && alike.count() > program.get_subcommands().count() / 3
    };
    let mut page = String::from(
        "# Command reference\n\nThis page is generated from `mwrs --help`. [Commands](commands.md) explains how each one behaves.\n\
         Durations are written as in Go (`90s`, `1h30m`), as a number of seconds, or in days (`7d`).\n",
    );
    let (mut shared, mut readers) = (Vec::new(), Vec::new());
    for (command, usage) in program.get_subcommands().zip(usage::ALL) {
        let examples = usage.examples.join("\n");
        let (name, about) = (command.get_name(), command.get_about().unwrap());
        page += &format!("\n## mwrs {name}\n\n{about}.\n\n```sh\n{examples}\n```\n");
        let (common, own): (Vec<_>, Vec<_>) = shown(command).partition(|it| is_shared(it));
        let own = Vec::from_iter(own.into_iter().map(cells)).join("\n");
        page += &format!("\n| Argument | Meaning |\n|---|---|\n{own}\n");
        readers.extend((!common.is_empty()).then_some(command));
        for arg in common {
            if shared.iter().all(|it: &&Arg| it.get_id() != arg.get_id()) {
                shared.push(arg);
            }
        }
    }
    page += "\n## Shared flags\n\n| Flag | Meaning | Not for |\n|---|---|---|\n";
    for arg in shared {
        let lacks = |command: &&&Command| shown(command).all(|it| it.get_id() != arg.get_id());
        let others = Vec::from_iter(readers.iter().filter(lacks).map(|it| it.get_name()));
        page += &format!("{} {} |\n", cells(arg), others.join(", "));
    }
    keep_current("docs/reference.md", &page);
}

#[test]
fn the_man_pages_are_current() {
    let program = built();
    for command in program.get_subcommands().chain([&program]) {
        let source = format!("mwrs {}", env!("CARGO_PKG_VERSION"));
        let (man, mut roff) = (
            clap_mangen::Man::new(command.clone()).source(source),
            Vec::new(),
        );
        man.render(&mut roff).unwrap();
        keep_current(
            &format!("man/{}", man.get_filename()),
            str::from_utf8(&roff).unwrap(),
        );
    }
}

#[test]
fn the_findings_page_is_current() {
    let mut page = String::from(FINDINGS_INTRODUCTION);
    for set in rules::ALL {
        page += &format!("\n## {}\n\n", set.title);
        if !set.terms.is_empty() {
            page += &format!("{}\n\n", set.terms.trim());
        }
        page += "| Code | Cause | Fix |\n|---|---|---|\n";
        for rule in set.rules {
            page += &format!("| `{}` | {} | {} |\n", rule.code, rule.cause, rule.fix);
        }
    }
    keep_current("docs/findings.md", &page);
}
