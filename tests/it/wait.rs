//! `mwrs wait`, against a real kube-apiserver. The test plays the hub's controller and the agents.

use std::io::{BufRead as _, BufReader, Lines};
use std::process::{Child, ChildStderr};

use serde_json::json;

use crate::live::{WORKS, start};
use crate::support::Work::*;
use crate::support::api_server::ApiServer;
use crate::support::hub::{RELEASE, SET};
use crate::support::{Folder, Hub, Objects, Run, command};

pub struct Waiting(pub Child, Lines<BufReader<ChildStderr>>);

impl Waiting {
    fn new(server: &ApiServer, flags: &str) -> Self {
        Self::start(&server.file("kubeconfig"), &format!("web {flags}"))
    }

    pub fn start(kubeconfig: &str, flags: &str) -> Self {
        let timeout = if flags.contains("--timeout") {
            ""
        } else {
            "--timeout 2m"
        };
        let mut child = command(&format!("wait --kubeconfig {kubeconfig} {flags} {timeout}"))
            .spawn()
            .unwrap();
        let lines = BufReader::new(child.stderr.take().unwrap()).lines();
        Self(child, lines)
    }

    /// Fails if it ends without printing such a line.
    #[track_caller]
    pub fn sees(&mut self, text: &str) {
        let mut seen = Vec::new();
        assert!(
            self.1.any(|line| line.map(|line| seen.push(line)).is_ok()
                && seen.last().unwrap().contains(text)),
            "no {text:?} in {seen:#?}"
        );
    }

    pub fn end(self) -> Run {
        let stderr = self.1.map(Result::unwrap).collect();
        Run {
            stderr,
            ..self.0.wait_with_output().unwrap().into()
        }
    }
}

fn works(hub: &Hub, work: crate::support::Work) -> Objects {
    Objects((0..2).filter_map(|index| hub.work(index, work)).collect())
}

#[test]
fn follows_a_rollout_to_its_end() {
    let Some(mut server) = start() else { return };
    server.install_ocm();
    let hub = Hub::new(2, &[Succeeded, Progressing])
        .progressive(json!({"maxConcurrency": 1}))
        .long_ago();
    server.create(&hub.build().0);
    server.bind("reader", "mwrs-ocm", WORKS);
    server.bind(
        "reader",
        "mwrs-ocm-wait",
        &format!("{WORKS}&watch=true&timeoutSeconds=1"),
    );
    server.bind("partial", "mwrs-ocm", WORKS);

    Waiting::new(&server, "--timeout 1s")
        .end()
        .exits(1)
        .prints("Waiting for c2")
        .prints("timed out after 1s");

    let (mut watching, mut polling) = (
        Waiting::new(&server, ""),
        Waiting::new(&server, "--context partial"),
    );
    watching.sees("Progressing  1 Succeeded, 1 Progressing");
    polling.sees("polling");
    server.stop();
    watching.sees("reconnecting");
    server.serve();
    server.update(&works(&hub, Succeeded).0[1], "status");
    watching.end().exits(0).prints("shop/web  Complete");
    polling.end().exits(0);

    new_template(&server, &hub);
    timers_and_failures(&server, &hub);
    assert!(
        server
            .requests()
            .iter()
            .all(|(verb, _)| ["get", "list", "watch"].contains(&verb.as_str()))
    );
}

/// On 1.0 an updated work keeps its old success, which is the hardest case.
fn new_template(server: &ApiServer, hub: &Hub) {
    let set = hub.build().only(SET).manifests().set(SET, RELEASE, "3");
    let folder = Folder::new();
    let mut waiting = Waiting::new(
        server,
        &format!(
            "--ocm-version 1.0 -f {}",
            folder.write("web.json", set.json())
        ),
    );
    waiting.sees("does not match the files for ManifestWorkReplicaSet shop/web");
    server.update(&set.0[0], "spec");
    waiting.sees("Progressing  0 Succeeded");
    let updated = works(hub, Succeeded).set(
        "ManifestWork",
        "spec",
        set.0[0]["spec"]["manifestWorkTemplate"].clone(),
    );
    updated
        .0
        .iter()
        .for_each(|work| server.update(work, "spec"));
    waiting.sees("Progressing  2 Succeeded");
    at_generation_2(updated)
        .0
        .iter()
        .for_each(|work| server.update(work, "status"));
    waiting.end().exits(0);
}

fn at_generation_2(works: Objects) -> Objects {
    (0..4).fold(works, |works, index| {
        works.set(
            "ManifestWork",
            &format!("status/conditions/{index}/observedGeneration"),
            2,
        )
    })
}

fn timers_and_failures(server: &ApiServer, hub: &Hub) {
    // The works succeeded at 09:00, so only the end of the soak, at 12:00, is still to come.
    let soaking = hub
        .clone()
        .progressive(json!({"maxConcurrency": 1, "minSuccessTime": "3h"}))
        .build()
        .only(SET);
    server.update(&soaking.set(SET, RELEASE, "3").0[0], "spec");
    let ended = Waiting::new(server, "--now 2026-09-14T11:59:57Z -o json")
        .end()
        .exits(0)
        .json();
    assert!(ended["now"].as_str() >= Some("2026-09-14T12:00:00"));

    let failed = at_generation_2(works(hub, Failed)).set(
        "ManifestWork",
        "status/conditions/0/status",
        "False",
    );
    server.update(&failed.0[0], "status");
    Waiting::new(server, "--grace 1s")
        .end()
        .exits(1)
        .prints("Cause: The work agent cannot apply the template on c1")
        .prints("shop/web is Stuck");
}
