//! A hub that forbids `/apis`.

use crate::support::Work::*;
use crate::support::stand_in::{Answer, StandIn};
use crate::support::{Hub, Objects, actions};

const OCM: &str = "open-cluster-management.io/";
const FLEET: &str = "kubernetes-fleet.io/";

/// It answers `status` for all API groups but `open`.
fn hub(open: &'static [&str], status: u16) -> StandIn {
    let objects = Hub::new(2, &[Succeeded]).build();
    StandIn::new(
        objects.and(Objects::example("fleet/hub")),
        move |request, page| match request.uri {
            "/apis" => Answer::Status(403, ""),
            uri if open.iter().any(|group| uri.contains(group)) => Answer::Body(page),
            _ => Answer::Status(status, ""),
        },
    )
}

#[test]
fn every_controller_that_can_be_listed_is_read() {
    let run = hub(&[OCM, FLEET], 404).run("plan -A").exits(0);
    let run = run.prints("shop/web").prints("north");
    assert_eq!(run.stderr, "");
}

#[test]
fn a_user_of_one_controller_gets_a_plan_and_a_warning() {
    let run = hub(&[OCM], 403).run("plan -o json").exits(0);
    let run = run.warns("rollouts of fleet, ").warns("were not read");
    assert_eq!(actions(&run.rollout()), ["create c2"]);
    assert_eq!(
        hub(&[OCM], 403)
            .run("plan --controller ocm")
            .exits(0)
            .stderr,
        ""
    );
    hub(&[FLEET], 403)
        .run("plan")
        .exits(0)
        .prints("north")
        .warns("rollouts of ocm, ");
}

#[test]
fn what_is_needed_and_cannot_be_read_is_an_error() {
    let fleet = "clusterresourceplacements.";
    hub(&[OCM], 403)
        .run("diff -f testdata/fleet/evict-west.yaml")
        .refuses(fleet);
    hub(&[OCM], 401).run("plan").refuses(fleet);
    hub(&[], 403)
        .run("plan")
        .refuses(fleet)
        .warns("manifestworkreplicasets.");
}
