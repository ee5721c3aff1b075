//! `--clusters`, which stands in for a hub.

use serde_json::{Value, json};

use super::input::Input;
use crate::catalog::scaffold::made_up::{self, Group, Running};
use crate::k8s::{Coverage, Store};
use crate::problem::Problems;

#[derive(clap::Args)]
pub struct ClustersArg {
    /// In place of a hub, make up this many OCM clusters, such as 3:canary=true; can be repeated
    #[arg(
        long,
        value_name = "COUNT[:LABELS]",
        help_heading = "Input",
        conflicts_with = "live",
        requires = "feed"
    )]
    clusters: Vec<Group>,
}

impl ClustersArg {
    pub fn add_to(
        &self,
        store: &mut Store,
        input: &Input<'_>,
        running: Running,
    ) -> anyhow::Result<()> {
        if self.clusters.is_empty() {
            return Ok(());
        }
        let now = input.source.now();
        add(made_up::clusters(&self.clusters, store, now)?, store, input)?;
        for kind in made_up::KINDS {
            store.set_coverage(kind, Coverage::Listed);
        }
        let plans = input.gather(|it| it.plan(input.context(store), input.settings()))?;
        for rollout in &plans.rollouts {
            add(made_up::works(rollout, store, running, now)?, store, input)?;
        }
        Ok(())
    }
}

/// Each object takes the place of any with its name.
pub fn add(objects: Vec<Value>, store: &mut Store, input: &Input<'_>) -> Result<(), Problems> {
    let list = json!({"apiVersion": "v1", "kind": "List", "items": objects}).to_string();
    for object in input.source.read_again("<made up>", &list)?.objects() {
        store.insert(object.clone());
    }
    Ok(())
}
