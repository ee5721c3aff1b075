//! A faulty hub gives the right plan or an error, never a wrong plan.

use serde_json::{Value, json};

use crate::support::Work::*;
use crate::support::stand_in::{Answer, Request, StandIn};
use crate::support::{Hub, Objects, actions};

fn objects() -> Objects {
    Hub::new(6, &[Succeeded; 5]).per_group(json!({}), 2).build()
}

/// A hub that misbehaves on the later pages of the works, `times` times each.
fn faulty(times: usize, fault: fn(Value) -> Answer) -> StandIn {
    StandIn::new(objects(), move |request: &Request<'_>, page| {
        if request.resource == "manifestworks" && request.is_continued && request.attempt < times {
            fault(page)
        } else {
            Answer::Body(page)
        }
    })
}

#[track_caller]
fn assert_right(hub: &StandIn) {
    assert_eq!(
        actions(&hub.run("plan -o json").exits(0).rollout()),
        ["create c6"]
    );
}

#[test]
fn a_passing_fault_is_ridden_out() {
    assert_right(&faulty(1, |_| Answer::Status(410, "")));
    assert_right(&faulty(1, |_| Answer::Status(429, "Retry-After: 1\r\n")));
    assert_right(&faulty(2, |_| Answer::Status(503, "")));
    assert_right(&faulty(1, Answer::Cut));
}

#[test]
fn an_expired_token_starts_the_list_again() {
    let hub = faulty(1, |_| Answer::Status(410, ""));
    assert_right(&hub);
    assert_eq!(
        hub.uris()
            .iter()
            .filter(|uri| uri.contains("/manifestworks?") && !uri.contains("continue"))
            .count(),
        3
    );
}

#[test]
fn a_lasting_fault_is_an_error_that_names_the_resource() {
    let fails = |fault, message| {
        faulty(99, fault)
            .run("plan --request-timeout 3s")
            .refuses(message)
            .warns("manifestworks.work.open-cluster-management.io")
    };
    fails(|_| Answer::Status(410, ""), "kept expiring");
    fails(
        |_| Answer::Status(429, "Retry-After: 0\r\n"),
        "kept answering 429",
    );
    fails(
        |_| Answer::Status(500, "Retry-After: 0\r\n"),
        "kept answering 500",
    );
    fails(|_| Answer::Status(401, ""), "credentials were rejected");
    fails(Answer::Cut, "cut off");
    fails(|_| Answer::Stall, "timed out after 3s");
    fails(|_| Answer::Body(json!({"kind": "Status"})), "not a list");
    fails(|_| Answer::Body(json!({"items": [7]})), "not an object");
    fails(
        |_| Answer::Body(json!({"items": [], "metadata": {"continue": "2"}})),
        "in a loop",
    );
}

#[test]
fn one_malformed_work_is_an_error_and_not_a_missing_work() {
    StandIn::new(
        objects().set("ManifestWork/c3", "status/conditions", "x"),
        |_, page| Answer::Body(page),
    )
    .run("plan")
    .refuses("ManifestWork c3/web");
}

#[test]
fn decisions_that_disagree_are_read_again_and_else_reported() {
    let torn = |times: usize| {
        StandIn::new(objects(), move |request, mut page| {
            if request.resource == "placementdecisions"
                && !request.is_continued
                && request.attempt < times
            {
                page["items"][0]["status"]["decisions"] = json!([]);
            }
            Answer::Body(page)
        })
    };
    assert_right(&torn(1));
    torn(99)
        .run("plan --fail-on deletes")
        .exits(1)
        .prints("shop/web  Unknown")
        .prints("counts 6 clusters, but its decisions list 4");
}

#[test]
fn a_dead_server_names_every_resource() {
    let mut hub = faulty(0, Answer::Body);
    // Bound and closed again, so that it is ours and nothing listens there.
    hub.server = format!(
        "http://{}",
        std::net::TcpListener::bind("127.0.0.1:0")
            .unwrap()
            .local_addr()
            .unwrap()
    );
    hub.log_in(&json!({}));
    hub.run("plan")
        .refuses("cannot connect")
        .warns("manifestworkreplicasets.")
        .warns("manifestworks.")
        .warns("placementdecisions.");
}

#[test]
fn an_ocm_hub_is_asked_for_nothing_of_the_others_and_files_open_no_connection() {
    let hub = faulty(0, Answer::Body);
    hub.run("plan -f testdata/ocm/hub.yaml").exits(0);
    assert!(hub.uris().is_empty());
    assert_right(&hub);
    assert!(
        hub.uris().iter().all(|uri| uri == "/apis"
            || uri.contains(".open-cluster-management.io/")
            || uri.contains("/multiclusterengines")),
        "{:?}",
        hub.uris()
    );
}

#[test]
#[cfg(unix)]
fn an_exec_plugin_gives_the_token() {
    let hub = StandIn::new(objects(), |request, page| {
        if request.headers.contains("Bearer t0ken") {
            Answer::Body(page)
        } else {
            Answer::Status(401, "")
        }
    });
    let version = "client.authentication.k8s.io/v1";
    let plugin = |script: String| {
        hub.log_in(&json!({"exec": {"apiVersion": version, "command": "/bin/sh", "args": ["-c", script], "interactiveMode": "Never"}}))
    };
    plugin(format!(
        "echo '{}'",
        json!({"apiVersion": version, "kind": "ExecCredential", "status": {"token": "t0ken"}})
    ));
    assert_right(&hub);
    plugin("echo t0ken; exit 1".into());
    assert!(
        !hub.run("plan")
            .refuses("credential plugin")
            .stderr
            .contains("t0ken")
    );
}

#[test]
fn retry_after_is_honoured() {
    assert_right(&faulty(5, |_| Answer::Status(429, "Retry-After: 0\r\n")));
    for pause in [
        "Retry-After: 3600\r\n",
        "Retry-After: Fri, 01 Jan 2100 00:00:00 GMT\r\n",
    ] {
        let hub = StandIn::new(objects(), move |_, _| Answer::Status(503, pause));
        hub.run("plan").refuses("asks for a pause of");
        assert_eq!(hub.uris(), ["/apis"]);
    }
}

#[test]
fn optional_data_needs_a_warning_only_if_the_hub_serves_it() {
    let plan = |status| {
        let hub = StandIn::new(objects(), move |request, page| match request.resource {
            "clustermanagers" => Answer::Status(status, ""),
            _ => Answer::Body(page),
        });
        hub.run("plan").exits(0)
    };
    assert_eq!(plan(404).stderr, "");
    plan(403).warns("continuing without clustermanagers");
}
