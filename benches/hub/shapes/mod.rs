//! Generates hubs in shapes that tempt a planner into scanning everything once for each object.

mod cluster_api;
mod fleet;
mod gardener;
mod karmada;
mod merges;
pub mod ocm;

use std::path::Path;

use serde_json::{Value, json};

/// The time at which to read them.
pub const NOW: &str = "2026-09-14T12:00:00Z";
const EARLIER: &str = "2026-09-14T09:00:00Z";

pub struct Shape {
    pub name: &'static str,
    pub usual_size: usize,
    pub jobs: &'static [&'static str],
    /// How many times the work grows with ten times the input.
    pub work_growth: f64,
    build: fn(&mut Hub, usize),
}

const PLAN: &str = "plan -f DIR/hub.json";
const EXPLAIN: &str = "explain -f DIR/hub.json";
const DIFF: &str = "diff --base DIR/hub.json -f DIR/change.json";
const SUGGEST: &str = "simulate -f DIR/hub.json -f DIR/change.json --suggest";

pub const ALL: [Shape; 17] = [
    Shape::new("ledger", 500, merges::ledger).with(&[DIFF]),
    Shape::new("apply-order", 350, merges::apply_order).with(&[DIFF]),
    Shape::new("many-refs", 70, merges::refs),
    Shape::new("cel-selectors", 50, merges::cel_selectors).with(&[DIFF]),
    Shape::new("prioritizers", 70, merges::prioritizers)
        .with(&[DIFF])
        .squared(),
    Shape::new("karmada-policies", 200, karmada::policies).with(&[EXPLAIN, DIFF]),
    Shape::new("strategies", 200, ocm::one_at_a_time).with(&[SUGGEST]),
    Shape::new("secrets", 350, ocm::secrets),
    Shape::new("placements", 100, ocm::placements).with(&[PLAN, EXPLAIN, DIFF]),
    Shape::new("policies", 100, ocm::policies),
    Shape::new("cluster-api-clusters", 100, |hub, size| {
        cluster_api::clusters(hub, size, 10)
    }),
    Shape::new("cluster-api-workers", 500, |hub, size| {
        cluster_api::clusters(hub, 1, size)
    }),
    Shape::new("fleet-placements", 100, fleet::placements),
    Shape::new("gardener-pools", 100, |hub, size| {
        gardener::pools(hub, size, 10)
    }),
    Shape::new("gardener-machines", 200, |hub, size| {
        gardener::pools(hub, 1, size)
    }),
    Shape::new("one-at-a-time", 1000, ocm::one_at_a_time),
    Shape::new("staggered-soaks", 1000, ocm::staggered_soaks),
];

impl Shape {
    const fn new(name: &'static str, usual_size: usize, build: fn(&mut Hub, usize)) -> Self {
        Self {
            name,
            usual_size,
            jobs: &[PLAN, DIFF],
            work_growth: 10.0,
            build,
        }
    }

    const fn with(self, jobs: &'static [&'static str]) -> Self {
        Self { jobs, ..self }
    }

    /// The answer itself takes Placements times clusters, as it does on a hub.
    const fn squared(self) -> Self {
        Self {
            work_growth: 100.0,
            ..self
        }
    }

    /// Writes `hub.json` and `change.json`, and returns their bytes.
    pub fn write(&self, size: usize, folder: &Path) -> usize {
        let mut hub = Hub::default();
        (self.build)(&mut hub, size);
        std::fs::create_dir_all(folder).unwrap();
        let mut bytes = 0;
        for (file, items) in [("hub.json", hub.objects), ("change.json", hub.change)] {
            let items = items.join(",\n");
            let list =
                format!("{{\"apiVersion\":\"v1\",\"items\":[\n{items}\n],\"kind\":\"List\"}}\n");
            bytes += list.len();
            std::fs::write(folder.join(file), list).unwrap();
        }
        bytes
    }
}

/// A hub's objects and the manifests of a change to it, each as JSON.
#[derive(Default)]
pub struct Hub {
    objects: Vec<String>,
    change: Vec<String>,
}

impl Hub {
    fn add(&mut self, Draft(mut object): Draft) {
        object["metadata"]["creationTimestamp"] = EARLIER.into();
        object["metadata"]["generation"] = 1.into();
        self.objects.push(object.to_string());
    }

    fn add_changing(&mut self, object: Draft, spec: Value, new_spec: Value) {
        let mut manifest = object.0.clone();
        manifest.as_object_mut().unwrap().remove("status");
        manifest["spec"] = new_spec;
        self.change.push(manifest.to_string());
        self.add(object.spec(spec));
    }
}

/// An object that is being put together.
struct Draft(Value);

fn object(api_version: &str, kind: &str, name: &str) -> Draft {
    Draft(json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": name}}))
}

impl Draft {
    fn metadata(mut self, field: &str, value: Value) -> Self {
        self.0["metadata"][field] = value;
        self
    }

    fn namespace(self, namespace: &str) -> Self {
        self.metadata("namespace", namespace.into())
    }

    fn labels(self, labels: Value) -> Self {
        self.metadata("labels", labels)
    }

    fn spec(mut self, spec: Value) -> Self {
        self.0["spec"] = spec;
        self
    }

    fn status(mut self, status: Value) -> Self {
        self.0["status"] = status;
        self
    }

    fn conditions_since(mut self, since: &str, states: &[(&str, bool)]) -> Self {
        let condition = |&(kind, holds): &(&str, bool)| {
            let status = if holds { "True" } else { "False" };
            json!({
                "type": kind, "status": status, "observedGeneration": 1, "lastTransitionTime": since,
                "reason": "Reported", "message": format!("{kind} is {status}, as reported"),
            })
        };
        self.0["status"]["conditions"] = states.iter().map(condition).collect();
        self
    }

    fn true_conditions(self, kinds: &[&str]) -> Self {
        let states: Vec<_> = kinds.iter().map(|kind| (*kind, true)).collect();
        self.conditions_since(EARLIER, &states)
    }
}
