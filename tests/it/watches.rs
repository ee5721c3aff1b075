//! When `wait` lists and where it watches from, against a stand-in hub.

use serde_json::{Value, json};

use crate::support::Work::{self, *};
use crate::support::hub::SET;
use crate::support::stand_in::{Answer, Request, StandIn};
use crate::support::{Hub, Objects};

fn rollout(work: Work) -> Hub {
    Hub::new(1, &[work]).progressive(json!({"maxConcurrency": 1}))
}

fn work(state: Work) -> Value {
    rollout(state).work(0, state).unwrap()
}

fn event(kind: &str, version: &str, mut object: Value) -> String {
    object["metadata"]["resourceVersion"] = version.into();
    format!("{}\n", json!({"type": kind, "object": object}))
}

/// Its one work is in flight in the first list, and has succeeded in every later one.
fn hub(watch_works: fn(&Request<'_>) -> Answer) -> StandIn {
    StandIn::new(rollout(Progressing).build(), move |request, mut page| {
        match (request.resource, request.is_watch()) {
            ("manifestworks", true) => return watch_works(request),
            (_, true) => return Answer::Stall,
            ("manifestworks", false) if request.attempt > 0 => page["items"][0] = work(Succeeded),
            _ => {}
        }
        Answer::Body(page)
    })
}

/// The requests for works: `list`, or the version that a watch starts from.
fn history(hub: &StandIn) -> Vec<String> {
    let uris = hub.uris();
    let of_works = uris.iter().filter(|uri| uri.contains("/manifestworks?"));
    let step = |uri: &String| {
        uri.split_once("resourceVersion=")
            .map_or("list", |it| it.1)
            .to_owned()
    };
    of_works.map(step).collect()
}

#[test]
fn a_watch_resumes_from_its_last_event_or_bookmark() {
    let hub = hub(|request| {
        assert!(request.uri.contains("allowWatchBookmarks=true"));
        match (request.uri.rsplit('=').next().unwrap(), request.attempt) {
            ("1", 0) => Answer::Text(event("MODIFIED", "7", work(Progressing))),
            ("7", _) => Answer::Text(event("BOOKMARK", "9", json!({})) + r#"{"type": "MODI"#),
            ("9", 0) => Answer::Status(503, ""),
            ("9", 1) => Answer::Text(event("MODIFIED", "12", work(Succeeded))),
            _ => Answer::Stall,
        }
    });
    hub.run("wait --timeout 2m").exits(0).warns("reconnecting");
    let history = history(&hub);
    assert_eq!(history[..5], ["list", "1", "7", "9", "9"]);
    assert_eq!(history.iter().filter(|step| *step == "list").count(), 2);
}

#[test]
fn an_expired_version_is_listed_again() {
    let as_status = hub(|_| Answer::Status(410, ""));
    let as_event = hub(|_| Answer::Text(event("ERROR", "", json!({"code": 410}))));
    for hub in [as_status, as_event] {
        hub.run("wait --timeout 2m").exits(0);
        // The second list shows the success, and the third confirms it.
        let lists = history(&hub).into_iter().filter(|step| step == "list");
        assert_eq!(history(&hub)[..3], ["list", "1", "list"]);
        assert_eq!(lists.count(), 3);
    }
}

#[test]
fn a_last_list_finds_what_a_silent_watch_missed() {
    let hub = hub(|_| Answer::Stall);
    hub.run("wait --timeout 1s")
        .exits(0)
        .prints("shop/web  Complete");
}

#[test]
fn the_timeout_covers_the_first_read() {
    StandIn::new(Objects(Vec::new()), |_, _| Answer::Stall)
        .run("wait --timeout 1s --request-timeout 0")
        .refuses("timed out after 1s, before the hub had been read");
}

#[test]
fn the_works_of_a_new_rollout_are_asked_for() {
    let new_set = rollout(Progressing)
        .build()
        .only(SET)
        .set(SET, "metadata/name", "api");
    let hub = StandIn::new(rollout(Progressing).build(), move |request, mut page| {
        match (request.resource, request.is_watch()) {
            ("manifestworkreplicasets", true) if request.attempt == 0 => {
                return Answer::Text(event("ADDED", "2", new_set.0[0].clone()));
            }
            (_, true) => return Answer::Stall,
            ("manifestworkreplicasets", false) if request.attempt > 0 => {
                page["items"]
                    .as_array_mut()
                    .unwrap()
                    .push(new_set.0[0].clone());
            }
            ("manifestworks", false) if request.uri.contains("shop.api") => {
                let mut second = work(Succeeded);
                second["metadata"]["name"] = "api".into();
                second["metadata"]["labels"]["work.open-cluster-management.io/manifestworkreplicaset"] =
                    "shop.api".into();
                page["items"] = json!([work(Succeeded), second]);
            }
            _ => {}
        }
        Answer::Body(page)
    });
    hub.run("wait -n shop --timeout 2m")
        .exits(0)
        .prints("shop/api");
    // One for the new rollout and one to confirm; the last list alone would make it two in all.
    assert_eq!(
        history(&hub).iter().filter(|step| *step == "list").count(),
        3
    );
}

#[test]
fn a_watch_stays_away_for_as_long_as_it_is_asked() {
    let as_header = hub(|_| Answer::Status(429, "Retry-After: 60\r\n"));
    let as_event = hub(|_| {
        let status = json!({"code": 429, "details": {"retryAfterSeconds": 60}});
        Answer::Text(event("ERROR", "", status))
    });
    for hub in [as_header, as_event] {
        hub.run("wait --timeout 4s").exits(0);
        assert_eq!(history(&hub), ["list", "1", "list"]);
    }
}

#[test]
fn a_hub_that_is_down_at_the_start_is_waited_for() {
    let hub = StandIn::new(rollout(Succeeded).build(), |request, page| {
        match (request.resource, request.attempt) {
            ("apis", 0..4) => Answer::Status(503, ""),
            ("manifestworkreplicasets", 0) => Answer::Status(403, ""),
            _ => Answer::Body(page),
        }
    });
    hub.run("wait --timeout 2m").exits(0).warns("reconnecting");
}

#[test]
fn a_hub_that_stays_down_is_waited_for_until_the_timeout() {
    let mut dead = hub(|_| Answer::Stall);
    // Bound and closed again, so that it is ours and nothing listens there.
    let socket = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    dead.server = format!("http://{}", socket.local_addr().unwrap());
    drop(socket);
    dead.log_in(&json!({}));
    dead.run("wait --timeout 2s")
        .refuses("timed out after 2s")
        .warns("cannot connect");

    let answering = |status, header| {
        StandIn::new(Objects(Vec::new()), move |_, _| {
            Answer::Status(status, header)
        })
    };
    let busy = answering(503, "Retry-After: 3600\r\n");
    busy.run("wait --timeout 3s").refuses("timed out after 3s");
    assert_eq!(busy.uris(), ["/apis"]);
    let refused = answering(401, "").run("wait --timeout 1m").refuses("(401)");
    assert!(!refused.stderr.contains("timed out"));
}
