//! The archives, the checksums and the krew manifest of a release.

use serde_json::Value;

use super::{isolated, output};
use crate::support::api_server::has;
use crate::support::{Folder, Run, items, read, root, text};

/// The targets that the release workflow builds.
fn targets() -> Vec<String> {
    let workflow: Value = serde_yaml::from_str(&read(".github/workflows/release.yml")).unwrap();
    let builds = items(&workflow["jobs"]["build"]["strategy"]["matrix"]["include"]);
    Vec::from_iter(builds.iter().map(|it| text(&it["target"]).into()))
}

fn run(folder: &Folder, line: &str) -> Run {
    let mut bash = isolated("bash", &folder.path("bin"));
    bash.env("SCRIPTS", root().join("scripts/release"));
    output(bash.current_dir(folder.path("")).args(["-ec", line]))
}

/// A release in `dist`, in which each program prints its target.
pub fn packaged() -> Option<Folder> {
    let folder = has(&["zip", "unzip"]).then(Folder::new)?;
    for name in ["LICENSE", "README.md", "completions/_mwrs", "man/mwrs.1"] {
        folder.write(name, name);
    }
    for target in targets() {
        // Not executable, as a workflow's artifact is not.
        folder.write("built", format!("#!/bin/sh\necho {target}\n"));
        run(
            &folder,
            &format!(r#""$SCRIPTS/package.sh" {target} built dist"#),
        )
        .exits(0);
    }
    Some(folder)
}

const KREW: &str = r#""$SCRIPTS/krew.sh" https://example.com/a/b v1.2.3 dist/SHA256SUMS"#;

#[test]
fn krew_finds_each_archive_and_its_program() {
    let Some(folder) = packaged() else { return };
    let manifest: Value = serde_yaml::from_str(&run(&folder, KREW).exits(0).stdout).unwrap();
    assert_eq!(manifest["spec"]["version"], "v1.2.3");
    let platforms = items(&manifest["spec"]["platforms"]);
    assert_eq!(platforms.len(), targets().len());
    for (platform, target) in platforms.iter().zip(targets()) {
        let labels = &platform["selector"]["matchLabels"];
        let arch = text(&labels["arch"])
            .replace("amd64", "x86_64")
            .replace("arm64", "aarch64");
        assert!(target.starts_with(&arch) && target.contains(text(&labels["os"])));

        let prefix = "https://example.com/a/b/releases/download/v1.2.3/";
        let archive = text(&platform["uri"]).strip_prefix(prefix).unwrap();
        let unpack = if archive.ends_with(".zip") {
            "unzip"
        } else {
            "tar -xf"
        };
        let line = format!(
            "sha256sum dist/{archive}; {unpack} dist/{archive}; cd mwrs-{target}
             echo runs $(./{}); cat LICENSE completions/_mwrs man/mwrs.1",
            text(&platform["bin"])
        );
        let sum = format!("{}  dist/", text(&platform["sha256"]));
        let unpacked = run(&folder, &line).exits(0).prints(&sum);
        unpacked.prints(&format!("runs {target}"));
    }
}

#[test]
fn a_release_that_lacks_a_part_is_refused() {
    let Some(folder) = packaged() else { return };
    let krew = run(
        &folder,
        &format!("sed -i /windows/d dist/SHA256SUMS; {KREW}"),
    );
    assert_eq!(krew.exits(1).warns("windows").stdout, "");
    let package = r#"rm -r man; "$SCRIPTS/package.sh" a built dist"#;
    run(&folder, package).exits(1).warns("man");
}
