//! Builds a MachineDeployment's engine from loaded objects.

mod machines;
mod sets;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde_json::Value;

use self::sets::{SetIndex, StoredSet};
use super::api::deployment::{self, Spec};
use super::api::kinds::{DEPLOYMENT, MACHINE, SET};
use super::api::schema;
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

    /// The sets' machines, sorted by name. Each belongs to the oldest set whose labels it has.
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

    /// `counted` is how many machines the deployment's status reports.
    fn missing_input(
        &self,
        object: &Object,
        pool: &Pool,
        counted: i64,
        knows_nodes: bool,
    ) -> Vec<Gap> {
        let (store, loaded) = (self.cx.store, pool.machines.len() as i64);
        let (knows_sets, knows_machines) = (store.is_loaded(&SET), store.is_loaded(&MACHINE));
        // A deployment that has never been reconciled rightly has no sets.
        let has_sets = counted > 0 || !object.stored;
        let has_machines = pool.sets.iter().any(|set| set.observed > 0);
        let is_short =
            loaded < counted && knows_sets && knows_machines && !store.is_listed(&MACHINE);
        let needs_nodes = (pool.machines.iter())
            .any(|machine| !pool.sets[machine.set].is_new && machine.node != NodeState::Unassigned);
        let gaps = [
            is_short.then_some(Gap::Machines { counted, loaded }),
            (has_sets && !knows_sets).then_some(Gap::NotLoaded(&SET)),
            (has_machines && !knows_machines).then_some(Gap::NotLoaded(&MACHINE)),
            (needs_nodes && !knows_nodes).then_some(Gap::Nodes),
        ];
        gaps.into_iter().flatten().collect()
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
        let marks = machines::marks(&meta, self.cx.now);
        let read = TargetId::each(&own).map(|(id, (object, set))| {
            machines::read(&self.cx, object, (id, *set), knows_nodes, &marks)
        });
        let (machines, texts): (Vec<_>, Vec<_>) = read.collect::<Result<_, _>>()?;

        let limits = spec.limits();
        let mode = match limits {
            _ if meta.is_deleting() => Mode::Deleting,
            _ if spec.rollback_to.is_some() => Mode::RollingBack,
            Err(why) => Mode::Invalid(why),
            Ok(_) => Mode::Running,
        };
        let pool = Pool {
            limits: limits.unwrap_or_default(),
            is_paused: spec.paused,
            template: spec.revision(),
            sets: sets.iter().map(|stored| stored.set.clone()).collect(),
            named: machines.len(),
            machines,
            created: 0,
            timeouts: spec.timeouts(),
            due_together: None,
        };
        let counted = status["replicas"].as_i64().unwrap_or(0);
        let mut gaps = self.missing_input(object, &pool, counted, knows_nodes);
        let on_hub = self.cx.store.as_on_hub(object).decode_spec::<Spec>();
        if mode == Mode::Running && on_hub.is_ok_and(|old| old.selector != spec.selector) {
            gaps.insert(0, Gap::Selector);
        }
        gaps.extend((mode == Mode::RollingBack).then_some(Gap::Rollback));
        Ok(LoadedDeployment {
            cx: self.cx,
            object,
            engine: DeploymentEngine {
                mode,
                has_gaps: !gaps.is_empty(),
                never_settles: false,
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

    fn admit(&self, object: &Object) -> Admission {
        schema::admit(&self.cx, object)
    }

    /// Sets, Machines and Nodes are the controller's own to write.
    fn inputs(&self, _: &'a Object) -> Inputs<'a> {
        Inputs::default()
    }
}
