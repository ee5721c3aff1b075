use super::*;
use crate::engine::testing::{at, reasons, settle, stalls, written};
use crate::engine::{Effect, Progress};
use Verb::{Create, Delete, Update};

fn consumer() -> Member {
    let cluster = ClusterHealth {
        is_ready: true,
        has_service_api: true,
        ..ClusterHealth::default()
    };
    Member {
        is_consumer: true,
        is_named: true,
        cluster: Some(cluster),
        ..Member::default()
    }
}

fn provider() -> Member {
    Member {
        is_provider: true,
        ..consumer()
    }
}

fn with(mut member: Member, content: Content, change: impl FnOnce(&mut Work)) -> Member {
    let mut work = Work {
        applied: Applied::Healthy,
        ..Work::created(content, at(-60))
    };
    change(&mut work);
    member.works.push(work);
    member.in_binding.is_scheduled |= content == Content::Service;
    member
}

fn engine(members: Vec<Member>) -> ServiceEngine {
    let setup = Setup {
        mode: Mode::CrossCluster,
        marker: Revision::default(),
        service: Some(Revision::default()),
        is_service_deleted: false,
        is_binding_owned_by_other: false,
        is_scheduling_suspended: false,
        is_uncertain: false,
    };
    ServiceEngine {
        setup,
        members,
        end: PassEnd::Done,
    }
}

#[test]
fn providers_get_a_marker_and_every_target_the_service() {
    let wave = settle(&mut engine(vec![provider(), consumer()]));
    assert_eq!(written(&wave), [(Create, 0), (Create, 0), (Create, 1)]);
    let contents: Vec<Content> = wave.writes.iter().map(|write| write.cause).collect();
    assert_eq!(
        contents,
        [Content::Marker, Content::Service, Content::Service]
    );
}

#[test]
fn a_taint_keeps_the_service_from_a_new_cluster_but_not_from_one_that_has_it() {
    let mut tainted = consumer();
    tainted
        .cluster
        .iter_mut()
        .for_each(|cluster| cluster.is_tainted = true);
    let scheduled = with(tainted.clone(), Content::Service, |work| {
        work.freshness = Freshness::Outdated
    });
    let mut engine = engine(vec![tainted, scheduled]);
    assert_eq!(stalls(&engine), [(Obstacle::Unschedulable, Effect::Blocks)]);
    assert_eq!(written(&settle(&mut engine)), [(Update, 1)]);
}

#[test]
fn a_terminating_marker_ends_the_pass_before_any_service() {
    let mut engine = engine(vec![
        with(provider(), Content::Marker, |work| {
            work.deleted = Some(at(-1))
        }),
        consumer(),
    ]);
    assert_eq!(reasons(&engine), [Reason::Blocked, Reason::Blocked]);
    assert!(settle(&mut engine).is_empty());
    assert_eq!(
        engine.end,
        PassEnd::Fails(Obstacle::MarkerTerminating(vec![TargetId(0)]))
    );
}

#[test]
fn a_purge_holds_back_other_clusters_and_a_graceful_eviction_does_not() {
    let evicted = |is_purged: bool| {
        let mut member = with(consumer(), Content::Service, |_| {});
        member.in_binding.eviction = Some(Eviction {
            purges: is_purged,
            ends: None,
        });
        written(&settle(&mut engine(vec![member, consumer()])))
    };
    assert_eq!(evicted(true), [(Delete, 0)]);
    assert_eq!(evicted(false), [(Create, 1)]);
}

#[test]
fn deletion_removes_only_the_markers() {
    let mut engine = engine(vec![with(
        with(provider(), Content::Marker, |_| {}),
        Content::Service,
        |_| {},
    )]);
    engine.setup.mode = Mode::Deleting;
    assert_eq!(
        settle(&mut engine).writes,
        [Write {
            is_answered: false,
            ..Write::delete(TargetId(0), Content::Marker)
        }]
    );
}

#[test]
fn a_wait_counts_from_the_write_or_the_deletion() {
    let unapplied = with(consumer(), Content::Service, |work| {
        work.applied = Applied::NotYet
    });
    let former = Member {
        is_consumer: false,
        ..with(consumer(), Content::Service, |work| {
            work.deleted = Some(at(-5))
        })
    };
    let engine = engine(vec![unapplied, former]);
    let targets = ServiceEngine::targets(&Step::take(&engine, at(0)));
    let progress: Vec<Progress> = targets.iter().map(|target| target.progress).collect();
    assert_eq!(
        progress,
        [
            Progress::Awaited {
                since: Some(at(-60))
            },
            Progress::Leaving {
                since: Some(at(-5))
            }
        ]
    );
}
