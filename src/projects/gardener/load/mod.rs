//! Builds a MachineDeployment's engine from loaded objects.

pub mod machines;
mod sets;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde_json::Value;

use self::machines as machine;
use self::sets::{SetIndex, StoredSet};
use super::api::deployment;
use super::api::deployment::Spec;
use super::api::kinds::{DEPLOYMENT, MACHINE, SET};
use super::api::schema as admission;
use super::engine::{DeploymentEngine, Mode, NodeState, Pool, SetId, Settled};
use super::rollout::{Gap, LoadedDeployment};
use crate::controller::{Admission, Context, Inputs, Loader};
use crate::engine::TargetId;
use crate::k8s::{Object, View};
use crate::problem::Problem;
use crate::projects::nodes;

pub struct GardenerLoader<'a> {
    cx: Context<'a>,
    in_place: Vec<&'a Arc<Object>>,
    /// How many shoot clusters have a rollout in scope.
    shoots: usize,
    sets: SetIndex<'a>,
}

impl<'a> GardenerLoader<'a> {
    pub fn new(cx: Context<'a>) -> Result<Self, Problem> {
        let in_place: Vec<_> = cx
            .in_scope(&DEPLOYMENT)
            .filter(|object| deployment::is_in_place(object))
            .collect();
        // One namespace of the seed is one shoot cluster.
        let namespaces: BTreeSet<&str> = in_place
            .iter()
            .map(|object| object.namespace.as_str())
            .collect();
        Ok(Self {
            cx,
            sets: SetIndex::new(cx.store, &namespaces)?,
            shoots: namespaces.len(),
            in_place,
        })
    }

    pub fn has_new_set(&self, deployment: &'a Object) -> Result<bool, Problem> {
        let sets = self
            .sets
            .of(deployment, &deployment.meta()?, &deployment.decode_spec()?)?;
        Ok(sets.iter().any(|stored| stored.set.is_new))
    }

    /// By name, each with the oldest set whose labels it has.
    fn machines_of(&self, sets: &[StoredSet<'_>]) -> Vec<(&'a Object, SetId)> {
        let mut machines = BTreeMap::new();
        for (id, set) in SetId::each(sets).filter(|(_, set)| !set.selector.match_labels.is_empty())
        {
            for machine in self
                .cx
                .store
                .matching(&MACHINE, &set.object.namespace, &set.selector)
            {
                machines.entry(&machine.name).or_insert((&**machine, id));
            }
        }
        machines.into_values().collect()
    }
}

impl<'a> Loader<'a> for GardenerLoader<'a> {
    type Rollout = LoadedDeployment<'a>;

    fn rollouts(&self) -> Vec<&'a Arc<Object>> {
        self.in_place.clone()
    }

    fn load(&self, object: &'a Arc<Object>) -> Result<LoadedDeployment<'a>, Problem> {
        let View::<Spec, Value> {
            metadata: meta,
            spec,
            status,
        } = object.decode()?;
        let sets = self.sets.of(object, &meta, &spec)?;
        let own = self.machines_of(&sets);
        let node_names = own.iter().filter_map(|(machine, _)| machine.label("node"));
        let knows_nodes = nodes::are_known(&self.cx, self.shoots, node_names);
        let marks = machine::marks(&meta, self.cx.now);
        let read = TargetId::each(&own).map(|(id, (object, set))| {
            machine::read(&self.cx, object, (id, *set), knows_nodes, &marks)
        });
        let (machines, texts): (Vec<_>, Vec<_>) = read.collect::<Result<_, _>>()?;

        let limits = spec.limits();
        let mode = match limits {
            _ if meta.is_deleting() => Mode::Deleting,
            _ if spec.rollback_to.is_some() => Mode::RollingBack,
            Err(why) => Mode::Invalid(why),
            Ok(_) => Mode::Running,
        };
        // A deployment that has never been reconciled rightly has no sets.
        let has_sets = status["replicas"]
            .as_i64()
            .is_some_and(|replicas| replicas > 0)
            || !object.stored;
        let has_machines = sets.iter().any(|stored| stored.set.observed > 0);
        let needs_nodes = machines
            .iter()
            .any(|machine| !sets[machine.set].set.is_new && machine.node != NodeState::Unassigned);
        let counted = status["replicas"].as_i64().unwrap_or(0);
        let loaded = machines.len() as i64;
        let is_short = loaded < counted
            && self.cx.store.is_loaded(&SET)
            && self.cx.store.is_loaded(&MACHINE)
            && !self.cx.store.is_listed(&MACHINE);
        let on_hub = self.cx.store.as_on_hub(object).decode_spec::<Spec>();
        let has_new_selector = on_hub.is_ok_and(|old| old.selector != spec.selector);
        let gaps = [
            (Gap::Selector, has_new_selector && mode == Mode::Running),
            (Gap::Machines { counted, loaded }, is_short),
            (
                Gap::NotLoaded(&SET),
                has_sets && !self.cx.store.is_loaded(&SET),
            ),
            (
                Gap::NotLoaded(&MACHINE),
                has_machines && !self.cx.store.is_loaded(&MACHINE),
            ),
            (Gap::Nodes, needs_nodes && !knows_nodes),
            (Gap::Rollback, mode == Mode::RollingBack),
        ];
        let gaps: Vec<Gap> = gaps
            .into_iter()
            .filter_map(|(gap, applies)| applies.then_some(gap))
            .collect();
        let pool = Pool {
            limits: limits.unwrap_or_default(),
            is_paused: spec.paused,
            template: spec.revision(),
            sets: sets.iter().map(|stored| stored.set.clone()).collect(),
            named: machines.len(),
            machines,
            created: 0,
            timeouts: spec.timeouts(),
            ailing: None,
        };
        Ok(LoadedDeployment {
            cx: self.cx,
            object,
            engine: DeploymentEngine {
                mode,
                is_uncertain: !gaps.is_empty(),
                is_endless: false,
                pool,
                settled: Settled::default(),
            },
            names: own
                .iter()
                .map(|(machine, _)| machine.name.clone())
                .collect(),
            texts,
            sets: sets.iter().map(|stored| stored.object).collect(),
            gaps,
        })
    }

    /// Sets, Machines and Nodes are the controller's own to write.
    fn admit(&self, object: &Object) -> Admission {
        admission::admit(&self.cx, object)
    }

    fn inputs(&self, _: &'a Object) -> Inputs<'a> {
        Inputs::default()
    }
}

impl<'a> crate::controller::Reviews<'a> for GardenerLoader<'a> {}
