//! Against a real kube-apiserver, as a user with only the roles of `docs/rbac.yaml`.

use serde_json::{Value, json};

use crate::support::Work::*;
use crate::support::api_server::ApiServer;
use crate::support::hub::{RELEASE, SET};
use crate::support::{Folder, Hub, Objects, Run, actions, items, pipe, placeless, read};

pub const WORKS: &str = "/apis/work.open-cluster-management.io/v1/manifestworks?limit=1";

pub fn start() -> Option<ApiServer> {
    ApiServer::start().inspect(|server| server.create(&Objects::parse(&read("docs/rbac.yaml")).0))
}

pub fn run(server: &ApiServer, line: &str, stdin: &str) -> Run {
    pipe(
        &format!("{line} --kubeconfig {}", server.file("kubeconfig")),
        stdin,
    )
}

/// The live plan, which must be that of a dump and of a snapshot too.
pub fn plan_every_way(server: &ApiServer, objects: &Objects, flags: &str) -> Value {
    let essence = |run: Run| {
        let rollout = run.exits(0).rollout();
        [
            "phase",
            "summary",
            "targets",
            "actions",
            "hubStatus",
            "model",
        ]
        .map(|key| placeless(rollout[key].clone()))
    };
    let live = run(server, &format!("plan -o json {flags}"), "");
    let rollout = live.rollout();
    let live = essence(live);
    assert_eq!(
        essence(Objects(server.dump(&objects.0)).run("plan -o json")),
        live
    );
    assert_eq!(
        essence(pipe(
            "plan -o json -f -",
            run(server, &format!("snapshot {flags}"), "")
                .exits(0)
                .stdout
        )),
        live
    );
    assert!(
        server
            .requests()
            .iter()
            .all(|(verb, _)| verb == "get" || verb == "list"),
        "{:?}",
        server.requests()
    );
    rollout
}

#[test]
fn ocm() {
    let Some(server) = start() else { return };
    run(&server, "plan --context admin", "")
        .refuses("no such resource type")
        .warns("manifestworkreplicasets.")
        .warns("the CRDs are installed");
    server.install_ocm();
    let works = [vec![Succeeded; 505], vec![Outdated; 5]].concat();
    let hub = Hub::new(510, &works)
        .progressive(json!({"maxConcurrency": 2}))
        .build();
    server.create(&hub.0);
    server.bind("reader", "mwrs-ocm", WORKS);

    let before = server.requests().len();
    assert_eq!(run(&server, "plan web", "").exits(0).stderr, "");
    let requests = server.requests().split_off(before);
    let pages: Vec<_> = requests
        .iter()
        .filter(|(_, uri)| {
            uri.contains("/manifestworks?labelSelector=") && uri.contains("shop.web")
        })
        .collect();
    assert!(
        pages.len() == 2 && pages[1].1.contains("continue=") && requests.len() <= 13,
        "{requests:#?}"
    );
    assert_eq!(
        actions(&plan_every_way(&server, &hub, "")),
        ["update c506", "update c507"]
    );
    assert_eq!(
        run(&server, "plan -A -o json", "").rollout()["summary"]["succeeded"],
        505
    );
    run(&server, "plan -n other", "").refuses("no rollout in namespace other");

    changes(&server, &hub);
    rights(&server);
    assert!(
        server
            .requests()
            .iter()
            .all(|(verb, _)| verb == "get" || verb == "list")
    );
}

fn changes(server: &ApiServer, hub: &Objects) {
    let unlabel = hub
        .clone()
        .only("ManagedCluster/c001")
        .manifests()
        .set("ManagedCluster", "metadata/labels", json!({"env": "qa"}))
        .json();
    let live = run(server, "diff -f - -o json --fail-on deletes", &unlabel)
        .exits(1)
        .rollout();
    assert_eq!(
        actions(&live),
        ["delete c001", "update c506", "update c507"]
    );
    let folder = Folder::new();
    let snapshot = folder.path("hub.yaml");
    run(server, &format!("snapshot --output-file {snapshot}"), "").exits(0);
    assert_eq!(
        pipe(&format!("diff --base {snapshot} -f - -o json"), &unlabel).rollout()["actions"],
        live["actions"]
    );

    let release = hub
        .clone()
        .only(SET)
        .manifests()
        .set(SET, RELEASE, "3")
        .json();
    assert_eq!(
        actions(&run(server, "plan -f - --live -o json", &release).rollout()),
        ["update c001", "update c002"]
    );
    run(server, "diff -f -", &release)
        .prints("Updates 510 clusters in 255 waves, first 2; deletes none.");
    run(server, "placement", "")
        .prints("selects 510 of 510 clusters")
        .prints("The stored decisions agree.");
}

fn rights(server: &ApiServer) {
    let refused = run(server, "plan --context nobody", "")
        .refuses("forbidden (403)")
        .warns("docs/rbac.yaml");
    for resource in [
        "manifestworkreplicasets.",
        "manifestworks.",
        "placements.",
        "placementdecisions.",
    ] {
        assert!(refused.stderr.contains(resource), "{}", refused.stderr);
    }
    let mut role = Objects::parse(&read("docs/rbac.yaml")).0.remove(0);
    (role["metadata"]["name"], role["rules"]) =
        ("required".into(), items(&role["rules"])[..2].into());
    server.create(&[role]);
    server.bind("partial", "required", WORKS);
    let partial = run(server, "plan --context partial -o json", "")
        .exits(0)
        .warns("without managedclusters.")
        .warns("without clustermanagers.");
    assert_eq!(actions(&partial.rollout()), ["update c506", "update c507"]);
    run(
        server,
        "diff --context partial -f testdata/ocm/eu-only.yaml --fail-on deletes",
        "",
    )
    .exits(1)
    .prints("could not be read (forbidden (403))");
}
