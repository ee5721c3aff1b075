//! Installing a release, from a server on loopback.

use std::fs;

use super::pull_request::PullRequest;
use super::release::packaged;
use super::server::serve;
use super::{assert_has, isolated, output};
use crate::support::api_server::has;
use crate::support::{Folder, Run, root};

/// It writes a program that tells how it was built.
const CARGO: &str = r#"#!/bin/sh
mkdir -p "$6/bin"
printf '#!/bin/sh\necho "%s"\n' "$1 $2 $3 $4 in $PWD" > "$6/bin/mwrs"
"#;

/// Serves `dist` as the release of this version, and refuses v9.0.0.
fn publish(folder: &Folder) -> String {
    let dist = folder.path("dist");
    let prefix = concat!("/a/mwrs/releases/download/v", env!("CARGO_PKG_VERSION"));
    serve(move |request| match request.path.strip_prefix(prefix) {
        Some(name) => (200, fs::read(format!("{dist}{name}")).unwrap()),
        None if request.path.contains("v9.0.0") => (403, Vec::new()),
        None => (404, Vec::new()),
    })
}

/// Installs mwrs, and runs it.
fn install(folder: &Folder, version: &str) -> Run {
    folder.write("cargo", CARGO);
    let line = r#"install -D cargo bin/cargo; "$0" "$1" "$2" to; to/mwrs"#;
    let mut bash = isolated("bash", &folder.path("bin"));
    bash.current_dir(folder.path("")).args(["-ec", line]);
    bash.arg(root().join("scripts/install.sh"));
    output(bash.args([&format!("{}/a/mwrs", publish(folder)), version]))
}

fn released() -> Option<Folder> {
    packaged().filter(|_| has(&["curl"]))
}

#[test]
fn it_takes_the_release_for_this_machine() {
    let Some(folder) = released() else { return };
    let target = format!("{}-unknown-linux-musl", std::env::consts::ARCH);
    for version in ["", env!("CARGO_PKG_VERSION")] {
        install(&folder, version).exits(0).prints(&target);
    }
}

#[test]
fn it_builds_its_own_checkout_only_if_there_is_no_release() {
    let Some(folder) = released() else { return };
    install(&folder, "v9.0.0").exits(1).warns("HTTP 403");
    let built = format!("install --locked --path . in {}", root().display());
    for version in ["v8.0.0", "source"] {
        install(&folder, version).exits(0).prints(&built);
    }
}

#[test]
fn a_wrong_checksum_installs_nothing() {
    let Some(folder) = released() else { return };
    let archive = format!(
        "dist/mwrs-{}-unknown-linux-musl.tar.gz",
        std::env::consts::ARCH
    );
    folder.write(&archive, "other bytes");
    install(&folder, "").exits(1).warns("checksum");
    assert!(!fs::exists(folder.path("to")).unwrap());
}

#[test]
fn the_action_runs_the_release_of_its_repository_and_not_the_mwrs_on_path() {
    let (Some(folder), Some(mut pull)) = (released(), PullRequest::new()) else {
        return;
    };
    pull.context("github.action_repository", "a/mwrs");
    pull.with("version", "").push().check_out("merge");
    // What was packaged prints its target and no report, which must not pass.
    let run = output(pull.command().env("GITHUB_SERVER_URL", publish(&folder)));
    run.exits(2).prints("unknown-linux-musl");
    assert_has(&pull.comment(), &["## mwrs: error"]);
    let added = fs::read_to_string(pull.path("job/path")).unwrap();
    assert!(fs::exists(format!("{}/mwrs", added.trim())).unwrap());
}
