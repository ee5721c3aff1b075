//! A hub on one screen, the versions on its clusters, and the ways back.

use serde_json::{Value, json};

use crate::findings::{Row, row};
use crate::support::Work::*;
use crate::support::hub::{MANIFESTS, SET, STRATEGY};
use crate::support::{Folder, Hub, Objects, actions, diff, items, text};

const IMAGE: &str = "0/spec/template/spec/containers/0/image";

/// The canary c1 has failed with app:2, and the others still have app:1.
fn bad_release() -> Objects {
    let strategy = json!({"maxConcurrency": 1, "minSuccessTime": "2m", "mandatoryDecisionGroups": [{"groupName": "canary"}]});
    let hub = Hub::new(3, &[Failed, Outdated, Outdated]).progressive(strategy);
    (hub.canaries(1).long_ago().build())
        .set(SET, &format!("{MANIFESTS}/{IMAGE}"), "example.com/app:2")
        .set(
            "ManifestWork/c1",
            &format!("spec/workload/manifests/{IMAGE}"),
            "example.com/app:2",
        )
}

fn paused() -> Objects {
    bad_release().set(
        SET,
        &format!("{STRATEGY}/progressive/minSuccessTime"),
        "87600h2m0s",
    )
}

pub fn on_call_rows() -> Vec<Row> {
    let slow = |settings| Hub::new(2, &[Progressing]).progressive(settings).long_ago();
    vec![
        row("paused", "warning", paused(), bad_release()),
        row(
            "in-progress-too-long",
            "warning",
            slow(json!({"maxConcurrency": 1})),
            slow(json!({"maxConcurrency": 1, "progressDeadline": "4h"})),
        ),
    ]
}

#[test]
fn a_longer_stuck_after_puts_the_warning_off() {
    let slow = Hub::new(2, &[Progressing]).progressive(json!({"maxConcurrency": 1}));
    let gate = "plan --ocm-version 1.3 --fail-on stuck,failed,warnings";
    slow.build().run(gate).exits(0);
    let slow = slow.long_ago().build();
    slow.run(gate).exits(1);
    slow.run(&format!("{gate} --stuck-after 4h")).exits(0);
}

#[test]
fn versions_are_named_by_what_tells_them_apart() {
    let run = bad_release().run("explain shop/web");
    run.prints("Versions: app:2 on 1 cluster, failed; app:1 on 2\n");
    let same_image = Hub::new(2, &[Succeeded, Outdated]).build().plan("");
    let names = Vec::from_iter(
        items(&same_image["versions"])
            .iter()
            .map(|it| text(&it["name"])),
    );
    assert!(
        names[0] != names[1] && names.iter().all(|it| it.len() == 7),
        "{names:?}"
    );
}

#[test]
fn a_failing_release_is_offered_a_rollback_and_a_pause_first() {
    let plan = bad_release().plan("--ocm-version 1.3");
    let ways = items(&plan["findings"][0]["waysOut"]);
    assert_eq!(
        ways[0]["command"],
        "mwrs undo shop/web --to app:1 | kubectl apply -f -"
    );
    assert_eq!(
        (&ways[0]["targets"], &ways[0]["finalPhase"]),
        (&json!(["c1"]), &json!("Complete"))
    );
    assert!(
        text(&ways[1]["command"]).contains("\"87600h2m0s\""),
        "{ways:#?}"
    );
    assert_eq!(
        (&ways[1]["aim"], &ways[1]["targets"]),
        (&json!("pause"), &Value::Null)
    );
    paused().run("explain").prints("\"value\":\"2m0s\"");
}

#[test]
fn undo_prints_the_earlier_template_and_lifts_the_pause() {
    let run = paused().run("undo shop/web --ocm-version 1.3").exits(0);
    let run = run.warns("Rolls back to: app:1");
    assert!(!run.stderr.contains("bad release"), "{run:?}");
    let manifest = Objects::parse(&run.stdout);
    assert_eq!(
        manifest.0[0]
            .pointer(&format!("/{STRATEGY}/progressive/minSuccessTime"))
            .unwrap(),
        "2m0s"
    );
    let rollout = diff(&paused(), &manifest, "--ocm-version 1.3 -o json").rollout();
    assert_eq!(actions(&rollout), ["update c1"]);
    assert_eq!(rollout["simulation"]["finalPhase"], "Complete");

    bad_release()
        .run("undo web --to app:2")
        .refuses("is the current version");
    bad_release()
        .run("undo web --to app:0")
        .refuses("app:1 on 2");
    bad_release()
        .run("undo bank/web")
        .refuses("in namespace bank");
    bad_release()
        .run("undo shop/web -n bank")
        .refuses("-n says bank");
    Hub::new(1, &[Succeeded])
        .build()
        .run("undo web")
        .refuses("keeps no history");
    Objects::example("fleet/hub")
        .run("undo web")
        .refuses("resourceSnapshotIndex");
}

#[test]
fn undo_prints_no_credential_and_no_digest() {
    let env = "spec/workload/manifests/0/spec/template/spec/containers/0/env";
    let password = json!([{"name": "DB_PASSWORD", "value": "tr0ub4dor-and-3"}]);
    let hub = (bad_release().set("ManifestWork/c2", env, password.clone())).set(
        "ManifestWork/c3",
        env,
        password,
    );
    let refusal = hub
        .run("undo web")
        .refuses("--show-secrets | kubectl apply");
    assert!(!format!("{refusal:?}").contains("tr0ub4dor"));
    hub.run("undo web --show-secrets")
        .exits(0)
        .prints("tr0ub4dor");
    hub.run("explain").prints("--show-secrets | kubectl apply");
    let folder = Folder::new();
    let snapshot = folder.write("hub.yaml", hub.run("snapshot").stdout);
    crate::support::mwrs(&format!("undo web --show-secrets -f {snapshot}")).refuses("only digests");
}

#[test]
fn one_outage_is_one_row_however_many_rollouts_it_holds() {
    let one = Hub::new(4, &[Silent, Silent, Silent]).progressive(json!({"maxConcurrency": 3}));
    let mut one = one.long_ago().build();
    for cluster in ["c1", "c2", "c3"] {
        let which = format!("ManagedCluster/{cluster}");
        one = (one.set(&which, "metadata/labels/zone", "sin-2"))
            .set(&which, "status/conditions/0/status", "Unknown")
            .set(
                &which,
                "status/conditions/0/lastTransitionTime",
                "2026-09-14T08:00:00Z",
            );
    }
    let in_namespace = |name: &str| {
        let own = one
            .clone()
            .without("ManagedCluster")
            .json()
            .replace("shop", name);
        Objects::parse(&own).set("ManifestWork", "metadata/name", name)
    };
    let hub = ["bank", "blog", "mail"]
        .map(in_namespace)
        .into_iter()
        .fold(one.clone(), Objects::and);
    let report = hub.run("explain --ocm-version 1.3 -o json").json();
    let causes = items(&report["causes"]);
    assert_eq!(causes.len(), 1, "{causes:#?}");
    assert_eq!(
        causes[0]["rollouts"],
        json!(["bank/web", "blog/web", "mail/web", "shop/web"])
    );
    assert_eq!(causes[0]["commonLabels"], json!({"zone": "sin-2"}));
    assert_eq!(causes[0]["since"], "2026-09-14T08:00:00Z");
    let screen = hub
        .run("explain --ocm-version 1.3")
        .prints("3, all zone=sin-2");
    assert!(
        !screen.stdout.contains("kubectl") && screen.stdout.matches("Modelled as").count() == 1
    );
    hub.run("explain -o wide").prints("kubectl patch");
    hub.run("explain --cluster c1")
        .prints("4 rollouts, 4 in trouble here");
    hub.run("plan").prints("0/4");
}

#[cfg(target_os = "linux")]
#[test]
fn watch_redraws_a_terminal_and_logs_to_a_pipe() {
    use std::io::Read;

    use crate::support::command;

    fn until(source: &mut impl Read, wanted: &str) -> String {
        let (mut seen, mut buffer) = (String::new(), [0; 4096]);
        while !seen.contains(wanted) {
            let length = source.read(&mut buffer).unwrap_or(0);
            assert!(length > 0, "no {wanted:?} in {seen}");
            seen += &String::from_utf8_lossy(&buffer[..length]);
        }
        seen
    }
    let Some(server) = crate::live::start() else {
        return;
    };
    server.install_ocm();
    let hub = Hub::new(2, &[Succeeded, Progressing]).progressive(json!({"maxConcurrency": 1}));
    server.create(&hub.build().0);
    server.bind("reader", "mwrs-ocm", crate::live::WORKS);
    let line = format!(
        "plan shop/web --watch --now {} --kubeconfig {}",
        crate::support::NOW,
        server.file("kubeconfig")
    );
    let size = nix::pty::Winsize {
        ws_row: 24,
        ws_col: 80,
        ws_xpixel: 0,
        ws_ypixel: 0,
    };
    let pty = nix::pty::openpty(&size, Option::None).unwrap();
    let mut drawing = command(&line)
        .env("NO_COLOR", "1")
        .stdout(pty.slave)
        .spawn()
        .unwrap();
    let mut logging = command(&line).spawn().unwrap();
    let (mut screen, mut log) = (
        std::fs::File::from(pty.master),
        logging.stdout.take().unwrap(),
    );

    let first = until(&mut screen, "Waiting for c2");
    assert!(
        first.starts_with("\x1b[H\x1b[J") && first.contains("Versions: app:1 on 2"),
        "{first}"
    );
    assert!(!first.contains("pace"), "{first}");
    assert!(!until(&mut log, "version app:1  waiting for c2").contains('\x1b'));
    server.update(&hub.work(1, Succeeded).unwrap(), "status");
    assert!(until(&mut screen, "Complete").contains("\x1b[H\x1b[J"));
    until(&mut log, "shop/web  Complete");
    for child in [&mut drawing, &mut logging] {
        assert!(child.try_wait().unwrap().is_none());
        child.kill().unwrap();
        child.wait().unwrap();
    }
}
