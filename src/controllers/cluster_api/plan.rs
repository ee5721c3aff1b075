//! One Cluster with a topology: its targets, and what is held.

use serde_json::Value;

use super::engine::{CONTROL_PLANE, Hold, Sort, State, Wave};
use super::findings;
use super::observe::{self, Observer};
use super::version::Version;
use super::vocabulary::{Code, Reason};
use super::{ClusterApi, kinds};
use crate::controllers::phase::{self, Motion};
use crate::controllers::{Controller as _, legacy::Context};
use crate::k8s::{Edit, Object};
use crate::problem::Problem;
use crate::report::{Action, Fact, Finding, Rollout, Severity, Status, Target, Verb};
use crate::words;

pub fn plan(cx: &Context<'_>, object: &Object) -> Result<Rollout, Problem> {
    let mut observer = Observer::new(cx, object)?;
    let mut rollout = Rollout::new(object, ClusterApi.model(cx), "target");
    let state = observer.state()?;
    rollout.findings = std::mem::take(&mut observer.findings);
    let is_deleting = observer.meta.is_deleting();
    let runs = !(observer.is_cancelled || observer.is_paused() || is_deleting);
    if let Some(state) = &state {
        let wave = if runs {
            state.clone().settle()
        } else {
            Wave::default()
        };
        rollout.strategy = format!(
            "to {}, control plane first, then {} at a time",
            state.target,
            words::count(state.concurrency, "worker")
        );
        rollout.actions.clone_from(&wave.actions);
        rollout.set_targets(targets(cx, state, &wave));
        for (label, steps) in [
            ("Control plane steps", &wave.steps.control_plane),
            ("Worker steps", &wave.steps.workers),
        ] {
            if !steps.is_empty() && !wave.steps.is_guess {
                rollout.fact(
                    label,
                    steps
                        .iter()
                        .map(Version::to_string)
                        .collect::<Vec<_>>()
                        .join(" → "),
                );
            }
        }
        for sort in [Sort::Deployment, Sort::Pool]
            .into_iter()
            .filter(|sort| state.entries.iter().any(|entry| entry.sort == *sort))
        {
            let used = state
                .workers
                .iter()
                .filter(|worker| worker.sort == sort && worker.is_upgrading())
                .count();
            rollout.fact(
                format!("{} slots", sort.kind().name),
                format!("{used} of {} in use", state.concurrency),
            );
        }
        if runs && wave.fault.is_none() {
            scale(cx, object, state, &wave, &mut rollout);
        }
        let more = findings::findings(cx, &observer, state, &wave, &rollout);
        rollout.findings.extend(
            more.into_iter()
                .map(|finding| finding.at(object, "spec.topology")),
        );
        if !wave.holds.is_empty() {
            rollout.assumptions.push("Nothing is written to a held target: its replicas, labels and templates land with its new version, so that its machines roll once.".into());
        }
        rollout.assumptions.extend(
            state
                .hooks
                .annotation
                .as_ref()
                .map(|_| "The RuntimeSDK feature gate is on, as a hook annotation is set.".into()),
        );
    }
    rollout
        .findings
        .extend(unpredictable_edit(cx, object, &observer.cluster)?);
    rollout.findings.retain(|_| !is_deleting);
    rollout.assumptions.push("A hook that the Cluster's condition names still blocks, and all others pass. Changes from the class's patches are not seen.".into());
    let is_stalled = |target: &Target| {
        rollout
            .findings
            .iter()
            .any(|f| f.severity == Severity::Error && f.targets.contains(&target.name))
    };
    let is_moving = rollout.targets.iter().any(|target| {
        matches!(target.status, Status::Progressing | Status::Removing) && !is_stalled(target)
    });
    let motion = if is_moving && runs {
        Motion::Moving
    } else {
        Motion::Still
    };
    phase::conclude(
        &mut rollout,
        if is_deleting {
            Motion::Deleting
        } else {
            motion
        },
    );
    Ok(rollout)
}

fn hold<'w>(wave: &'w Wave, sort: Option<Sort>, name: &str) -> Option<&'w Hold> {
    wave.holds
        .iter()
        .find(|(own_sort, own_name, _)| *own_sort == sort && own_name == name)
        .map(|(.., hold)| hold)
}

fn targets(cx: &Context<'_>, state: &State, wave: &Wave) -> Vec<Target> {
    // `current` is the target's version, whether it is busy, and its failure.
    let row = |sort: Option<Sort>,
               name: &str,
               current: Option<(&Version, bool, &Option<String>)>| {
        let is_due = wave
            .actions
            .iter()
            .any(|action| action.target.as_deref() == Some(name));
        let held = hold(wave, sort, name).filter(|_| !is_due);
        let (status, reason) = match (current, held) {
            (Some((_, _, Some(_))), _) => (Status::Failed, Reason::Failed),
            (Some((_, true, _)), _) => (Status::Progressing, Reason::Progressing),
            (Some((version, ..)), _) if *version == state.target => {
                (Status::Succeeded, Reason::Healthy)
            }
            _ if is_due => (Status::ToApply, Reason::Queued),
            (None, _) => (Status::ToApply, Reason::PendingCreate),
            (_, Some(Hold::Deferred(_))) => (Status::ToApply, Reason::Deferred),
            _ => (Status::ToApply, Reason::Held),
        };
        let why = held.map(|hold| match hold {
            Hold::Busy => "further steps are held until it is through".to_owned(),
            Hold::Hook(hook) => format!("the hook {hook} blocks"),
            Hold::ForWorkers => "waits for the workers".into(),
            Hold::ForControlPlane => "waits for the control plane".into(),
            Hold::NoSlot => "waits for a slot".into(),
            Hold::Deferred(annotation) => format!("by {annotation}"),
        });
        let version = current.map(|(version, is_busy, _)| {
            if is_busy {
                format!("to {version}")
            } else {
                version.to_string()
            }
        });
        let detail: Vec<String> = [
            current.and_then(|(.., failure)| failure.clone()),
            version,
            why,
        ]
        .into_iter()
        .flatten()
        .collect();
        let mut target = Target {
            detail: Some(detail.join(", ")).filter(|text| !text.is_empty()),
            ..Target::new(name, status, reason)
        };
        if cx.focus == Some(name) {
            target.story.push(Fact::new(
                "Kind",
                sort.map_or("the control plane", |sort| sort.kind().name),
            ));
            let laggards = state
                .workers
                .iter()
                .filter(|worker| worker.name == name)
                .flat_map(|worker| worker.laggards());
            target.story.extend(
                laggards.map(|member| Fact::new(&member.name, member.versions.join(", kubelet "))),
            );
        }
        target
    };
    let plane = state
        .control_plane
        .as_ref()
        .map(|plane| (&plane.version, plane.is_busy(), &plane.failure));
    let workers = state.entries.iter().map(|entry| {
        let current = state.worker(entry).map(|worker| {
            (
                &worker.version,
                worker.laggards().next().is_some(),
                &worker.failure,
            )
        });
        row(Some(entry.sort), &entry.name, current)
    });
    let leaving = state
        .workers
        .iter()
        .filter(|worker| !state.is_listed(worker))
        .map(|worker| Target::new(&worker.name, Status::Removing, Reason::Leaving));
    std::iter::once(row(None, CONTROL_PLANE, plane))
        .chain(workers)
        .chain(leaving)
        .collect()
}

/// Says which changes of replicas land now, and which are held.
fn scale(cx: &Context<'_>, object: &Object, state: &State, wave: &Wave, rollout: &mut Rollout) {
    // On a hub that is only observed, a difference that is not held is one that is just being written.
    let is_edited = cx.store.edits.iter().any(|edit| edit.is_of(object));
    let plane = state
        .control_plane
        .as_ref()
        .map(|plane| (None, CONTROL_PLANE, plane.replicas, state.replicas));
    let workers = state.entries.iter().filter_map(|entry| {
        Some((
            Some(entry.sort),
            entry.name.as_str(),
            state.worker(entry)?.replicas,
            entry.replicas,
        ))
    });
    let (mut names, mut held) = (Vec::new(), Vec::new());
    for (sort, name, have, want) in plane.into_iter().chain(workers) {
        let Some((have, want)) = have.zip(want).filter(|(have, want)| have != want) else {
            continue;
        };
        let change = format!("replicas {have} → {want}");
        match rollout
            .actions
            .iter_mut()
            .find(|action| action.target.as_deref() == Some(name))
        {
            Some(action) => action.cause = Some(format!("with {change}")),
            None if hold(wave, sort, name).is_some() => {
                names.push(name);
                held.push(format!("{name} ({change})"));
            }
            None => rollout
                .actions
                .extend(is_edited.then(|| Action::new(Verb::Update, name).because(change))),
        }
    }
    if !held.is_empty() {
        let message = format!(
            "Held until the upgrade gets there: {}. It all lands with the version, so that machines roll once.",
            words::list(&held, 8)
        );
        let finding = Finding::warning(
            Code::ChangeHeld,
            message,
            "Let the upgrade reach it, or make the other change first.",
        );
        rollout
            .findings
            .push(finding.targets(names).at(object, "spec.topology"));
    }
}

/// An overlay that acts through the class's templates and patches, some of which are external.
fn unpredictable_edit(
    cx: &Context<'_>,
    object: &Object,
    cluster: &Value,
) -> Result<Option<Finding>, Problem> {
    let class = observe::class_of(cluster, &object.namespace);
    let mut whys = Vec::new();
    for edit in cx.store.edits.iter() {
        let Edit::Changed { before, after } = edit else {
            continue;
        };
        if edit.is_of(object) && differs_in_templates(&before.decode_spec()?, &after.decode_spec()?)
        {
            whys.push("its class, variables or worker settings are edited");
        } else if *after.kind == kinds::CLASS && (&*after.namespace, &*after.name) == class {
            let without_versions = |class: &Object| {
                class
                    .decode_spec::<serde_json::Map<_, _>>()
                    .map(|mut spec| (spec.remove("kubernetesVersions"), spec).1)
            };
            whys.extend(
                (without_versions(before)? != without_versions(after)?)
                    .then_some("its ClusterClass is edited"),
            );
        }
    }
    Ok(whys.first().map(|why| {
        let message = format!(
            "{}. Which machines that rolls depends on the class's patches, and is not predicted.",
            words::capitalise(why)
        );
        Finding::incomplete(
            message,
            "Only versions, replicas and the list of workers are planned; review the rest by hand.",
        )
        .at(object, "spec.topology")
    }))
}

fn differs_in_templates(before: &Value, after: &Value) -> bool {
    let without = |value: &Value, keys: &[&str]| -> Value {
        let fields = value
            .as_object()
            .into_iter()
            .flatten()
            .filter(|(key, _)| !keys.contains(&key.as_str()));
        Value::Object(
            fields
                .map(|(key, value)| (key.clone(), value.clone()))
                .collect(),
        )
    };
    let (old, new) = (&before["topology"], &after["topology"]);
    let differs = |old: &Value, new: &Value| {
        without(old, &["replicas", "metadata"]) != without(new, &["replicas", "metadata"])
    };
    let workers_differ = ["machineDeployments", "machinePools"].iter().any(|key| {
        let entries = |topology: &Value| {
            topology["workers"][key]
                .as_array()
                .cloned()
                .unwrap_or_default()
        };
        entries(old).iter().any(|old| {
            entries(new)
                .iter()
                .any(|new| new["name"] == old["name"] && differs(old, new))
        })
    });
    let own = ["version", "workers", "controlPlane"];
    workers_differ
        || differs(&old["controlPlane"], &new["controlPlane"])
        || without(old, &own) != without(new, &own)
}
