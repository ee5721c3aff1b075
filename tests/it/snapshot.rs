//! `mwrs snapshot`, and replaying one.

use std::fs;
use std::os::unix::fs::{MetadataExt as _, PermissionsExt as _, chown, symlink};
use std::process::Command;

use serde_json::Value;

use crate::support::{Folder, Objects, actions, command, finish, mwrs, pipe, placeless, read};

/// With no --now, so that the capture time is the clock.
fn replay(snapshot: &str, line: &str) -> crate::support::Run {
    finish(command(&format!("{line} -f -")), snapshot)
}

#[test]
fn replayed_it_gives_the_same_plan() {
    for input in [
        "-f testdata/ocm/stuck.yaml",
        "-f testdata/ocm/rolling.yaml --ocm-version 1.1",
        "-f testdata/ocm/hub.yaml -f testdata/ocm/eu-only.yaml",
        "-f testdata/cases/ocm-incident/missing-crd-on-cluster/input.yaml -n missing-crd-on-cluster",
        "-f testdata/fleet",
        "-f testdata/cases/fleet/override-changes-matching-clusters/input.yaml",
        "-f testdata/cases/karmada/provider-removed/input.yaml -n shop",
        "-f testdata/cases/cluster-api/pools-have-their-own-slots/input.yaml",
        "-f testdata/gardener",
    ] {
        let snapshot = mwrs(&format!("snapshot {input}")).exits(0).stdout;
        let replayed = replay(&snapshot, "plan -o json")
            .exits(0)
            .warns("the snapshot is ")
            .json();
        assert_eq!(replayed["capturedAt"], crate::support::NOW);
        assert_eq!(
            placeless(replayed),
            placeless(mwrs(&format!("plan -o json {input}")).json()),
            "{input}"
        );
    }
}

/// The sample of each format version must open, whole, in every later release.
#[test]
fn each_format_version_still_opens() {
    // One that predates deliveries stays at version 2, since saving it cannot add what it lacks.
    for (version, saved_as) in [(1, 2), (2, 2), (3, 3)] {
        let [path, saved] = [version, saved_as].map(|it| format!("testdata/snapshots/v{it}.yaml"));
        assert_opens(&path, &saved);
    }
}

fn assert_opens(path: &str, saved: &str) {
    let sample = read(path);
    let rollout = replay(&sample, "plan -o json").exits(0).rollout();
    assert_eq!(
        (&rollout["phase"], &rollout["findings"][0]["code"]),
        (&Value::from("Stuck"), &Value::from("apply-failed"))
    );
    assert_eq!(replay(&sample, "snapshot").stdout, read(saved));
    let hub = Objects::case("ocm-incident/missing-crd-on-cluster")
        .only("ManifestWorkReplicaSet")
        .manifests();
    assert!(actions(&hub.run(&format!("diff --base {path} -o json")).rollout()).is_empty());
}

#[test]
fn one_that_is_not_whole_too_new_or_too_old_is_refused() {
    let sample = read("testdata/snapshots/v1.yaml");
    let documents: Vec<&str> = sample.split("---\n").collect();
    replay(&documents[..documents.len() - 1].join("---\n"), "plan").refuses("it was truncated");
    replay(
        &[&documents[..1], &documents[2..]].concat().join("---\n"),
        "plan",
    )
    .refuses("is incomplete: it contains");
    replay(
        &sample.replace("formatVersion: 1", "formatVersion: 99"),
        "plan",
    )
    .refuses("Upgrade mwrs");
    let old = mwrs("snapshot -f testdata/ocm/hub.yaml --now 2001-01-01T00:00:00Z").stdout;
    replay(&old, "plan --max-age 7d").refuses("over --max-age");
    replay(
        &finish(command("snapshot -f testdata/ocm/hub.yaml"), "").stdout,
        "plan --max-age 7d",
    )
    .exits(0);
}

#[test]
fn one_of_a_namespace_refuses_a_change_to_another() {
    let folder = Folder::new();
    let base = folder.write(
        "shop.yaml",
        mwrs("snapshot -f testdata/ocm/hub.yaml -n shop").stdout,
    );
    let elsewhere = read("testdata/ocm/eu-only.yaml").replace("namespace: shop", "namespace: bank");
    pipe(&format!("diff --base {base} -f -"), elsewhere)
        .refuses("does not cover the namespace of Placement bank/fleet");
}

#[test]
fn a_file_is_written_whole_or_not_at_all() {
    let folder = Folder::new();
    let path = folder.write("hub.yaml", "earlier");
    pipe(&format!("snapshot -f - --output-file {path}"), "a: [").exits(2);
    assert_eq!(fs::read_to_string(&path).unwrap(), "earlier");
    mwrs(&format!(
        "snapshot -f testdata/ocm/hub.yaml --output-file {path}"
    ))
    .exits(0);
    mwrs(&format!("plan -f {path}")).prints("Complete");
    mwrs(&format!(
        "snapshot -f testdata/ocm/hub.yaml --output-file {}",
        folder.path("no/hub.yaml")
    ))
    .refuses("cannot write");
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 1);
}

const SAVE: &str = "snapshot -f testdata/ocm/hub.yaml --output-file";

#[test]
fn a_dash_a_device_and_a_fifo_are_written_to() {
    const KIND: &str = "kind: Snapshot";
    mwrs(&format!("{SAVE} -")).exits(0).prints(KIND);
    mwrs(&format!("{SAVE} /dev/stdout")).exits(0).prints(KIND);
    mwrs(&format!("{SAVE} /dev/null")).exits(0);

    let folder = Folder::new();
    let fifo = folder.path("fifo");
    assert!(
        Command::new("mkfifo")
            .arg(&fifo)
            .status()
            .unwrap()
            .success()
    );
    let line = format!("{SAVE} {fifo}");
    let reader = std::thread::spawn(|| fs::read_to_string(fifo).unwrap());
    mwrs(&line).exits(0);
    replay(&reader.join().unwrap(), "plan").exits(0);

    let log = folder.write("log", "earlier\n");
    let mut save = command(&format!("{SAVE} /dev/stdout"));
    save.stdout(fs::File::options().append(true).open(&log).unwrap());
    assert!(save.status().unwrap().success());
    let log = fs::read_to_string(log).unwrap();
    assert!(log.starts_with("earlier\n") && log.contains(KIND));
}

#[test]
fn a_file_keeps_its_owner_its_mode_and_its_links() {
    let folder = Folder::new();
    let (path, link) = (folder.path("hub.yaml"), folder.path("link.yaml"));
    let identity = || fs::metadata(&path).map(|it| (it.uid(), it.gid(), it.mode(), it.nlink()));
    symlink("hub.yaml", &link).unwrap();
    mwrs(&format!("{SAVE} {link}")).exits(0);
    assert_eq!(identity().unwrap().2 & 0o777, 0o600);

    fs::set_permissions(&path, fs::Permissions::from_mode(0o664)).unwrap();
    // Only root can give the file away.
    chown(&path, Some(1234), Some(5678)).ok();
    let before = identity().unwrap();
    mwrs(&format!("{SAVE} {link}")).exits(0);
    assert_eq!(identity().unwrap(), before);
    fs::hard_link(&path, folder.path("twin")).unwrap();
    mwrs(&format!("{SAVE} {link}")).refuses("hard links");
    fs::set_permissions(&path, fs::Permissions::from_mode(0o444)).unwrap();
    mwrs(&format!("{SAVE} {path}")).refuses("read-only");
}

#[test]
fn each_guess_of_a_password_costs_many_rounds() {
    const PASSWORD: &str = "tr0ub4dor-and-3";
    let rollout = serde_json::json!({
        "apiVersion": "work.open-cluster-management.io/v1alpha1", "kind": "ManifestWorkReplicaSet",
        "metadata": {"name": "web", "namespace": "shop"},
        "spec": {"placementRefs": [{"name": "fleet"}], "manifestWorkTemplate": {"workload": {"manifests": [
            {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "db"}, "data": {"DB_PASSWORD": PASSWORD}},
        ]}}},
    });
    let snapshot = pipe("snapshot -f -", rollout.to_string()).exits(0).stdout;
    let header = |key| snapshot.lines().find_map(|line| line.strip_prefix(key));
    let rounds: usize = header("rounds: ").unwrap().parse().unwrap();
    assert!(rounds >= 100_000, "{rounds}");
    let salt = header("salt: ").unwrap().trim_matches('"').as_bytes();
    let (hash, mut digest) = (openssl::hash::MessageDigest::sha256(), [0; 8]);
    openssl::pkcs5::pbkdf2_hmac(PASSWORD.as_bytes(), salt, rounds, hash, &mut digest).unwrap();
    let digest = format!("{:016x}", u64::from_be_bytes(digest));
    assert!(snapshot.contains(&digest), "{snapshot}");
}
