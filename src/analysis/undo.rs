//! `undo`: a rollout's manifest with an earlier version that its targets still hold.

use serde_json::Value;

use super::plan::Planner;
use crate::controller::{LoadedRollout, Reviews, Wording, version};
use crate::problem::Problem;
use crate::report::Version;

pub struct Undo {
    pub version: String,
    pub manifest: Value,
}

/// One for each rollout in scope. `to` names the version.
pub fn all<'a, L: Reviews<'a>>(
    planner: &Planner<'a, L>,
    to: Option<&str>,
) -> Vec<Result<Undo, Problem>> {
    let rollouts = planner.loader.rollouts().into_iter();
    rollouts
        .map(|object| one(planner, &planner.load(object)?, to))
        .collect()
}

fn one<'a, L: Reviews<'a>>(
    planner: &Planner<'a, L>,
    loaded: &L::Rollout,
    to: Option<&str>,
) -> Result<Undo, Problem> {
    let title = loaded.object().title();
    if let Some(way) = <L::Rollout as Wording>::OWN_WAY_BACK {
        return Err(Problem::new(format!("mwrs cannot undo {title}"), way));
    }
    let (rollout, state) = planner.plan(loaded);
    if let Some(gap) = rollout.cause().filter(|_| rollout.is_unknown()) {
        return Err(Problem::new(
            format!("{title} cannot be undone: {}", gap.message),
            gap.fix.to_string(),
        ));
    }
    let versions = &rollout.versions;
    let known = format!(
        "The versions are: {}.",
        Version::describe(versions, rollout.noun, 10)
    );
    let chosen = match to {
        Some(name) => versions.iter().find(|it| it.name == name).ok_or_else(|| {
            Problem::new(
                format!("no {} of {title} has the version {name}", rollout.noun),
                &known,
            )
        })?,
        None => Version::to_return_to(versions).ok_or_else(|| {
            Problem::new(
                format!(
                    "no {} of {title} has an earlier version, and the hub keeps no history",
                    rollout.noun
                ),
                "Revert the commit in git, or apply the manifest from an earlier snapshot.",
            )
        })?,
    };
    if chosen.current {
        return Err(Problem::new(
            format!("{} is the current version of {title}", chosen.name),
            known,
        ));
    }
    let held = loaded.overview(&state).versions;
    let own = held
        .iter()
        .zip(version::names(&held))
        .find(|(_, name)| *name == chosen.name);
    let manifest = own.and_then(|(it, _)| loaded.manifest_for(&state.targets[*it.rows.first()?]));
    Ok(Undo {
        manifest: manifest.ok_or_else(|| {
            Problem::new(
                format!("the template of {} cannot be read", chosen.name),
                known,
            )
        })?,
        version: chosen.name.clone(),
    })
}
