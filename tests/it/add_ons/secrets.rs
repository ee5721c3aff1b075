//! Secrets in templates, and in the variables that fill them.

use serde_json::json;

use super::*;
use crate::support::{Folder, actions, diff, pipe};

const VARIABLES: &str = "spec/customizedVariables";

fn with_secret(objects: Objects, password: &str) -> Objects {
    let data = json!({"password": password, "licence": "{{LICENCE}}"});
    let secret = json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "login", "namespace": "logs"}, "stringData": data});
    objects.set(TEMPLATE, MANIFESTS, json!([secret]))
}

fn with_variables(objects: Objects, value: &str) -> Objects {
    let variables = ["LEVEL", "LICENCE", "API_TOKEN"]
        .map(|name| json!({"name": name, "value": format!("{name}-{value}")}));
    let proxy = json!({"httpProxy": format!("http://me:PROXY-{value}@proxy.example.com")});
    objects
        .set(CONFIG, VARIABLES, json!(variables))
        .set(CONFIG, "spec/proxyConfig", proxy)
}

#[test]
fn diff_shows_that_they_change_and_not_what_they_are() {
    let base = with_variables(with_secret(hub(), "PASSWORD-old"), "old");
    let files = with_variables(
        with_secret(manifest(TEMPLATE).and(manifest(CONFIG)), "PASSWORD-new"),
        "new",
    );
    for format in ["table", "json", "markdown"] {
        let run = diff(&base, &files, &format!("-o {format}"))
            .prints("LEVEL-new")
            .prints("LICENCE");
        for hidden in ["PASSWORD-", "LICENCE-", "TOKEN-", "PROXY-"] {
            assert!(!run.stdout.contains(hidden), "{hidden} in {}", run.stdout);
        }
    }
    diff(&base, &files, "--show-secrets")
        .prints("LICENCE-new")
        .prints("PASSWORD-new");
    let saved = base.run("snapshot").exits(0).stdout;
    assert!(
        saved.contains("LEVEL-old") && saved.matches("-old").count() == 1,
        "{saved}"
    );
    let folder = Folder::new();
    let line = format!("diff --base {} -f -", folder.write("snapshot.yaml", saved));
    let run = pipe(&line, files.json()).prints("LEVEL").prints("LICENCE");
    assert!(!run.stdout.contains("LICENCE-"), "{}", run.stdout);
    pipe(&line, base.only(CONFIG).manifests().json()).prints("No rollout is affected");
}

#[test]
fn digests_in_a_snapshot_do_not_change_a_hash() {
    use sha2::Digest as _;
    let hash = |hub: &Objects| {
        let content = json!({"spec": hub.clone().only(TEMPLATE).0[0]["spec"]});
        format!("{:x}", sha2::Sha256::digest(content.to_string()))
    };
    let base = with_secret(hub(), "hunter2");
    let base = Objects::parse(&base.yaml().replace(&hash(&hub()), &hash(&base)));
    let folder = Folder::new();
    let saved = folder.write("snapshot.yaml", base.run("snapshot").exits(0).stdout);
    let first_wave = |files: Objects| {
        let report = pipe(&format!("diff --base {saved} -f - -o json"), files.json()).json();
        actions(&report["rollouts"][0]).len()
    };
    assert_eq!(
        first_wave(with_secret(
            manifest(TEMPLATE).and(manifest(CMA)),
            "hunter2"
        )),
        0
    );
    assert_eq!(first_wave(with_secret(manifest(TEMPLATE), "hunter3")), 1);
    // A copy under a new name goes everywhere at once.
    assert_eq!(first_wave(with_secret(release(), "hunter2")), 4);
    assert_eq!(first_wave(with_secret(release(), "hunter3")), 1);
}
