//! Time and memory on large hubs, beside the tools that people use today. See `docs/performance.md`.
//!
//! `cargo bench --bench hub -- NAME...` runs only the sections of those names.

#![allow(clippy::unwrap_used, clippy::panic)]

mod add_ons;
// The tests use the rest of it.
#[allow(dead_code)]
#[path = "../../tests/it/support/api_server.rs"]
mod api_server;
mod fleet;
mod measure;
mod repository;
mod sections;
mod shapes;

use std::process::{Command, ExitCode};

use api_server::program;
use measure::Bench;

struct Section {
    name: &'static str,
    /// Besides GNU time.
    needs: &'static [&'static str],
    run: fn(&mut Bench),
}

const SECTIONS: [Section; 8] = [
    Section {
        name: "peers",
        needs: &["yq", "jq"],
        run: sections::peers,
    },
    Section {
        name: "scale",
        needs: &[],
        run: sections::scale,
    },
    Section {
        name: "add-ons",
        needs: &[],
        run: sections::add_ons,
    },
    Section {
        name: "simulate",
        needs: &[],
        run: sections::simulate,
    },
    Section {
        name: "shapes",
        needs: &[],
        run: sections::shapes,
    },
    Section {
        name: "repositories",
        needs: &["yq"],
        run: sections::repositories,
    },
    Section {
        name: "live",
        needs: &["curl", "kubectl", "kube-apiserver", "etcd"],
        run: sections::live,
    },
    Section {
        name: "bad-input",
        needs: &[],
        run: sections::bad_input,
    },
];

fn choose_sections() -> Result<Vec<&'static Section>, String> {
    let names = std::env::args().skip(1).filter(|arg| !arg.starts_with('-'));
    let named = names.map(|name| {
        let section = SECTIONS.iter().find(|section| section.name == name);
        let known = SECTIONS.map(|section| section.name).join(", ");
        section.ok_or(format!("there is no section {name}, only {known}"))
    });
    let mut sections: Vec<_> = named.collect::<Result<_, _>>()?;
    if sections.is_empty() {
        sections.extend(&SECTIONS);
    }
    let needs = sections.iter().flat_map(|section| section.needs);
    for name in needs.chain(&["time"]) {
        check_program(name)
            .map_err(|why| format!("{why}; docs/performance.md says how to install it"))?;
    }
    Ok(sections)
}

fn check_program(name: &str) -> Result<(), String> {
    let path = program(name).ok_or(format!("{name} is not on PATH"))?;
    // Python's yq takes the same arguments, and would flatter mwrs: it is several times slower.
    if name == "yq" {
        let version = Command::new(path).arg("--version").output().unwrap();
        if !String::from_utf8_lossy(&version.stdout).contains("mikefarah") {
            return Err("the yq on PATH is not the Go one".into());
        }
    }
    Ok(())
}

fn main() -> ExitCode {
    // `cargo test --all-targets` runs this too, unoptimised, where figures would mean nothing.
    if !std::env::args().any(|arg| arg == "--bench") {
        return ExitCode::SUCCESS;
    }
    let sections = match choose_sections() {
        Ok(sections) => sections,
        Err(why) => {
            eprintln!("{why}");
            return ExitCode::FAILURE;
        }
    };
    let mut bench = Bench::new();
    for section in sections {
        (section.run)(&mut bench);
    }
    if bench.has_met_every_target() {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    }
}
