//! Connections and memory do not grow with the number of namespaces or the size of a page.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

use crate::support::Work::*;
use crate::support::hub::SET;
use crate::support::stand_in::{Answer, StandIn};
use crate::support::{Hub, Objects};
use crate::wait::Waiting;

fn rollouts_in_namespaces(hub: &StandIn, count: usize) -> String {
    let set = Hub::new(1, &[]).build().only(SET).manifests();
    let copy = |number| {
        set.clone()
            .set(SET, "metadata/namespace", format!("team{number}"))
            .0
    };
    let objects = Objects((0..count).flat_map(copy).collect());
    hub.folder.write("teams.json", objects.json())
}

#[test]
fn few_lists_run_at_once() {
    let (open, most) = (AtomicUsize::new(0), Arc::new(AtomicUsize::new(0)));
    let seen = most.clone();
    let hub = StandIn::new(Objects(Vec::new()), move |_, page| {
        seen.fetch_max(open.fetch_add(1, SeqCst) + 1, SeqCst);
        // So that requests overlap, if they can.
        std::thread::sleep(Duration::from_millis(30));
        open.fetch_sub(1, SeqCst);
        Answer::Body(page)
    });
    let files = rollouts_in_namespaces(&hub, 400);
    hub.run(&format!("plan --live -f {files}")).exits(0);
    assert!(hub.uris().len() > 1200);
    assert!(most.load(SeqCst) <= 16, "{most:?}");
}

#[test]
fn a_hub_that_stalls_is_not_asked_for_every_namespace() {
    let hub = StandIn::new(Objects(Vec::new()), |_, _| Answer::Stall);
    let files = rollouts_in_namespaces(&hub, 50);
    let line = format!("plan --live -f {files} --controller ocm --request-timeout 1s");
    hub.run(&line).refuses("timed out after 1s");
    assert!(hub.uris().len() <= 16);
}

#[test]
fn too_many_lists_are_polled_and_not_watched() {
    let hub = StandIn::new(Objects(Vec::new()), |_, page| Answer::Body(page));
    let files = rollouts_in_namespaces(&hub, 40);
    let mut waiting = Waiting::start(&hub.folder.path("kubeconfig"), &format!("-f {files}"));
    waiting.sees("polling, because there are too many namespaces");
    waiting.0.kill().unwrap();
    waiting.end();
    assert!(hub.uris().iter().all(|uri| !uri.contains("watch=true")));
}

#[test]
#[cfg(target_os = "linux")]
fn a_page_is_never_held_whole() {
    const WORKS: usize = 400;
    const TEMPLATE_BYTES: usize = 400_000;
    let objects = Hub::new(WORKS, &[Progressing; WORKS]).build();
    let works = objects.clone().only("ManifestWork").list().to_string();
    let filler = format!(r#""filler":"{}","release":"#, "x".repeat(TEMPLATE_BYTES));
    let hub = StandIn::new(objects, move |request, page| match request.resource {
        _ if request.is_watch() => Answer::Stall,
        "manifestworks" => Answer::Text(works.replace(r#""release":"#, &filler)),
        _ => Answer::Body(page),
    });
    let mut waiting = Waiting::start(&hub.folder.path("kubeconfig"), "web");
    waiting.sees("shop/web");
    let status = std::fs::read_to_string(format!("/proc/{}/status", waiting.0.id())).unwrap();
    waiting.0.kill().unwrap();
    waiting.end();
    let peak = status.split("VmHWM:").nth(1).unwrap();
    let kib: usize = peak.split_whitespace().next().unwrap().parse().unwrap();
    assert!(kib << 10 < WORKS * TEMPLATE_BYTES * 2 / 3, "{kib} KiB");
}
