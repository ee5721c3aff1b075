//! A seeded property: each simulated wave is what `plan` gives for the objects of that moment.

use std::collections::BTreeSet;

use jiff::{SignedDuration, Timestamp};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::{LONG_AGO, VERSION, at_rest};
use crate::support::{NOW, Objects, items, text};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Shape {
    Rolling,
    AllAtOnce,
    Empty,
    Scaled,
    Pool,
    Deferred,
    Paused,
    Absent,
    Unlisted,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Answer {
    After(i64),
    Fails,
    Never,
}

/// The control plane or a worker.
#[derive(Clone, Debug)]
struct Part {
    name: String,
    shape: Shape,
    answer: Answer,
    version: String,
    /// The version of each machine, and whether it has joined.
    machines: Vec<(String, bool)>,
    replicas: u8,
    /// The minute at which it answers its last write.
    due: Option<i64>,
}

#[derive(Clone, Debug)]
struct World {
    target: String,
    concurrency: u8,
    /// The control plane first.
    parts: Vec<Part>,
}

fn version(minor: u8) -> String {
    format!("v1.{minor}.0")
}

fn worlds() -> impl Strategy<Value = World> {
    use Shape::*;
    let shapes = [
        vec![Rolling; 6],
        vec![Pool; 3],
        vec![
            AllAtOnce, Empty, Empty, Scaled, Scaled, Deferred, Paused, Absent, Unlisted,
        ],
    ];
    let answers = [
        vec![Answer::After(5); 12],
        vec![Answer::After(7); 4],
        vec![Answer::Fails, Answer::Never],
    ];
    let part = (select(shapes.concat()), select(answers.concat()), 30..32_u8);
    (prop::collection::vec(part, 2..9), 31..36_u8, 1..4_u8)
        .prop_map(|(parts, target, concurrency)| world(parts, target, concurrency))
}

/// Each part has its minor version. The first becomes the control plane.
fn world(mut parts: Vec<(Shape, Answer, u8)>, target: u8, concurrency: u8) -> World {
    parts[0] = (Shape::Rolling, parts[0].1, 31);
    let part = |(at, (shape, answer, minor))| Part {
        name: if at == 0 {
            "control-plane".into()
        } else {
            format!("w{at}")
        },
        shape,
        answer,
        version: version(minor),
        machines: Vec::from_iter(
            (![Shape::Empty, Shape::Absent].contains(&shape)).then(|| (version(minor), true)),
        ),
        replicas: u8::from(shape != Shape::Empty),
        due: None,
    };
    World {
        target: version(target),
        concurrency,
        parts: parts.into_iter().enumerate().map(part).collect(),
    }
}

fn object(kind: &str, name: &str, labels: &Value, spec: Value, status: Value) -> Value {
    let api_version = if kind == "Node" {
        "v1"
    } else {
        "cluster.x-k8s.io/v1beta2"
    };
    json!({"apiVersion": api_version, "kind": kind, "spec": spec, "status": status,
        "metadata": {"name": name, "namespace": "infra", "labels": labels, "creationTimestamp": LONG_AGO}})
}

impl Part {
    fn entry(&self) -> Value {
        let replicas = if self.shape == Shape::Scaled {
            3
        } else {
            self.replicas
        };
        let mut entry = json!({"class": "worker", "name": self.name, "replicas": replicas});
        if self.shape == Shape::Deferred {
            entry["metadata"] =
                json!({"annotations": {"topology.cluster.x-k8s.io/defer-upgrade": ""}});
        }
        entry
    }

    fn objects(&self) -> Vec<Value> {
        let is_pool = self.shape == Shape::Pool;
        let name_label = format!(
            "topology.cluster.x-k8s.io/{}-name",
            if is_pool { "pool" } else { "deployment" }
        );
        let labels = json!({"cluster.x-k8s.io/cluster-name": "prod", "topology.cluster.x-k8s.io/owned": "", name_label: self.name});
        let (mut objects, mut nodes) = (Vec::new(), Vec::new());
        for (at, (version, has_joined)) in self.machines.iter().enumerate() {
            let name = format!("{}-{at}", self.name);
            let status =
                json!({"nodeInfo": has_joined.then(|| json!({"kubeletVersion": version}))});
            if !is_pool {
                objects.push(object(
                    "Machine",
                    &name,
                    &labels,
                    json!({"version": version}),
                    status,
                ));
            } else if *has_joined {
                objects.push(object("Node", &name, &json!({}), json!({}), status));
                nodes.push(json!({"name": name}));
            }
        }
        let spec = json!({
            "replicas": self.replicas, "paused": self.shape == Shape::Paused, "selector": {"matchLabels": labels},
            "rollout": {"strategy": {"rollingUpdate": {"maxUnavailable": u8::from(self.shape == Shape::AllAtOnce)}}},
            "template": {"spec": {"version": self.version}},
        });
        let kind = if is_pool {
            "MachinePool"
        } else {
            "MachineDeployment"
        };
        objects.push(object(
            kind,
            &self.name,
            &labels,
            spec,
            json!({"nodeRefs": nodes}),
        ));
        objects
    }

    fn take(&mut self, action: &Value, minute: i64) {
        self.version = text(&action["version"]).into();
        match self.shape {
            Shape::Scaled => self.replicas = 3,
            Shape::Absent => self.shape = Shape::Rolling,
            _ => {}
        }
        self.due = match self.answer {
            Answer::After(minutes) => Some(minute + minutes),
            Answer::Fails => Some(minute + 5),
            Answer::Never => None,
        };
    }

    fn answer(&mut self) {
        if [Shape::Paused, Shape::Empty].contains(&self.shape) {
            return;
        }
        let joins = self.answer != Answer::Fails;
        if joins || self.shape == Shape::AllAtOnce {
            self.machines.clear();
        }
        self.machines.push((self.version.clone(), joins));
    }
}

impl World {
    fn objects(&self) -> Objects {
        let (plane, workers) = (&self.parts[0], &self.parts[1..]);
        let entries = |of_pools: bool| {
            let listed = workers.iter().filter(|it| it.shape != Shape::Unlisted);
            Vec::from_iter(
                listed
                    .filter(|it| (it.shape == Shape::Pool) == of_pools)
                    .map(Part::entry),
            )
        };
        let concurrency = "metadata/annotations/topology.cluster.x-k8s.io~upgrade-concurrency";
        let existing = workers.iter().filter(|it| it.shape != Shape::Absent);
        at_rest()
            .without("Machine")
            .without("MachineDeployment")
            .set(
                "ClusterClass",
                "spec/kubernetesVersions",
                Vec::from_iter((30..36).map(version)),
            )
            .set("Cluster", "status", Value::Null)
            .set("Cluster", VERSION, self.target.as_str())
            .set("Cluster", concurrency, self.concurrency.to_string())
            .set(
                "Cluster",
                "spec/topology/workers",
                json!({"machineDeployments": entries(false), "machinePools": entries(true)}),
            )
            .set(
                "KubeadmControlPlane",
                "spec/version",
                plane.version.as_str(),
            )
            .set(
                "KubeadmControlPlane",
                "status/version",
                plane.machines[0].0.as_str(),
            )
            .and(Objects(existing.flat_map(Part::objects).collect()))
    }

    fn flags(&self) -> String {
        let flag = |part: &Part| match part.answer {
            Answer::After(minutes) => format!(" --slow {}={minutes}m", part.name),
            Answer::Fails => format!(" --fail {}", part.name),
            Answer::Never => format!(" --offline {}", part.name),
        };
        self.parts.iter().map(flag).collect()
    }
}

fn assert_waves_are_plans(mut world: World) {
    let run = world
        .objects()
        .run(&format!("simulate -o json {}", world.flags()))
        .rollout();
    let simulated = items(&run["waves"])
        .iter()
        .map(|wave| (text(&wave["start"]).to_owned(), wave["actions"].clone()));
    let (mut planned, mut minutes) = (Vec::new(), BTreeSet::from([0]));
    while let Some(minute) = minutes.pop_first() {
        world
            .parts
            .iter_mut()
            .filter(|it| it.due == Some(minute))
            .for_each(Part::answer);
        let now = NOW.parse::<Timestamp>().unwrap() + SignedDuration::from_mins(minute);
        let actions = world.objects().plan(&format!("--now {now}"))["actions"].take();
        // Actions are listed by name, so the steps of one target stay in their order.
        for action in items(&actions) {
            let at = world
                .parts
                .iter()
                .position(|it| action["target"] == *it.name)
                .unwrap();
            if action["action"] == "delete" {
                world.parts.remove(at);
            } else {
                world.parts[at].take(action, minute);
                minutes.extend(world.parts[at].due);
            }
        }
        planned.extend((!items(&actions).is_empty()).then(|| (now.to_string(), actions)));
    }
    assert_eq!(Vec::from_iter(simulated), planned);
}

/// Once the oldest worker has moved on, the last one need not stop at v1.33.
#[test]
fn the_plan_can_change_while_workers_wait_for_a_slot() {
    let parts = [31, 31, 30, 31].map(|minor| (Shape::Rolling, Answer::After(5), minor));
    assert_waves_are_plans(world(parts.to_vec(), 34, 1));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn each_wave_is_the_plan_of_its_moment(world in worlds()) {
        assert_waves_are_plans(world);
    }
}
