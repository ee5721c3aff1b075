//! Sorts a placement's clusters into the stages of an update strategy, as a new run does.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::api::member::Members;
use super::engine::Stage;
use crate::engine::TargetId;
use crate::k8s::{IntOrString, LabelSelector, duration};
use crate::words;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Strategy {
    stages: Vec<Config>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Config {
    name: String,
    label_selector: Option<LabelSelector>,
    sorting_label_key: Option<String>,
    max_concurrency: Option<IntOrString>,
    before_stage_tasks: Vec<Task>,
    after_stage_tasks: Vec<Task>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Task {
    r#type: String,
    wait_time: String,
}

impl Strategy {
    /// The error is a clause on why the run fails before it starts.
    pub fn stages(
        &self,
        scheduled: &BTreeMap<&str, TargetId>,
        members: &Members<'_>,
    ) -> Result<Vec<Stage>, String> {
        let (mut stages, mut staged) = (Vec::new(), BTreeMap::new());
        for config in &self.stages {
            let mut clusters = Vec::new();
            for (name, id) in scheduled {
                let is_selected = |labels: &&_| {
                    config
                        .label_selector
                        .as_ref()
                        .is_some_and(|it| it.matches(labels))
                };
                let Some(labels) = members.get(name).map(|it| &*it.labels).filter(is_selected)
                else {
                    continue;
                };
                if let Some(other) = staged.insert(*name, &config.name) {
                    return Err(format!(
                        "{name} is in two stages, {other} and {}",
                        config.name
                    ));
                }
                let rank = match &config.sorting_label_key {
                    Some(key) => (labels.get(key).and_then(|it| it.parse::<i64>().ok()))
                        .ok_or_else(|| {
                            format!("the sorting label {key} of {name} is not an integer")
                        })?,
                    None => 0,
                };
                clusters.push((rank, *id));
            }
            clusters.sort_unstable();
            stages.push(config.stage(clusters.into_iter().map(|(_, id)| id).collect())?);
        }
        let left = Vec::from_iter(scheduled.keys().filter(|name| !staged.contains_key(*name)));
        match left.is_empty() {
            true => Ok(stages),
            false => Err(format!("no stage selects {}", words::few(&left))),
        }
    }
}

impl Config {
    fn stage(&self, clusters: Vec<TargetId>) -> Result<Stage, String> {
        let asks = |tasks: &[Task]| tasks.iter().any(|it| it.r#type == "Approval");
        let wait = self
            .after_stage_tasks
            .iter()
            .find(|it| it.r#type == "TimedWait")
            .map(|task| {
                let wait = duration::parse(&task.wait_time).filter(|it| it.is_positive());
                wait.ok_or_else(|| {
                    format!(
                        "the timed wait of stage {} has no positive waitTime",
                        self.name
                    )
                })
            });
        let concurrency = (self.max_concurrency.as_ref())
            .and_then(|it| it.scaled(clusters.len() as i64, f64::floor));
        Ok(Stage {
            name: self.name.clone(),
            concurrency: concurrency.unwrap_or(1).max(1) as usize,
            approval_before: asks(&self.before_stage_tasks),
            wait_after: wait.transpose()?.unwrap_or_default(),
            approval_after: asks(&self.after_stage_tasks),
            clusters,
        })
    }
}
