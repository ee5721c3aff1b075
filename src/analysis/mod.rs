//! What every command concludes from an engine, written once for all controllers.
//!
//! Causes run one way: an engine's state gives its stalls, those give the phase, and both give
//! the findings. Nothing here reads a message or a severity back.

mod agreement;
mod blast;
mod changes;
mod clock;
mod compare;
mod diff;
mod findings;
mod order;
mod phase;
mod plan;
mod scenario;
mod simulate;
mod undo;
mod ways_out;

pub use plan::Settings;
pub use scenario::{Pattern, Scenario};
pub use simulate::Rehearsal;
pub use undo::Undo;

use self::plan::{Planner, Stance};
use crate::controller::LiveObject;
use crate::controller::{Context, Load};
use crate::k8s::Object;
use crate::merge::{Claimant, Ledger, Sides};
use crate::problem::Problem;
use crate::report::Outcome;

/// The commands, for a controller whose types are no longer known.
pub trait Analyse: Claimant {
    fn plan(&self, cx: Context<'_>, settings: Settings<'_>) -> Result<Outcome, Problem>;

    /// Judges files as they are: what is merely not among them is no fault.
    /// Of the rollouts, it judges those that are due.
    fn check(
        &self,
        cx: Context<'_>,
        settings: Settings<'_>,
        is_due: &dyn Fn(&Object) -> bool,
    ) -> Result<Outcome, Problem>;

    /// For its rollouts that have health rules. `given` are live objects to run those on too.
    fn health(
        &self,
        cx: Context<'_>,
        settings: Settings<'_>,
        given: &[LiveObject],
    ) -> Result<Outcome, Problem>;

    fn diff(
        &self,
        sides: Sides<'_>,
        ledger: &mut Ledger,
        settings: Settings<'_>,
    ) -> Result<Outcome, Problem>;

    /// For each rollout in scope, its manifest with an earlier version, or why there is none.
    fn undo(
        &self,
        cx: Context<'_>,
        settings: Settings<'_>,
        to: Option<&str>,
    ) -> Result<Vec<Result<Undo, Problem>>, Problem>;

    /// Its part of [`simulate()`].
    fn rehearse(
        &self,
        cx: Context<'_>,
        settings: Settings<'_>,
        scenario: &Scenario,
    ) -> Result<Rehearsal, Problem>;
}

impl<C: Load + Claimant> Analyse for C {
    fn plan(&self, cx: Context<'_>, settings: Settings<'_>) -> Result<Outcome, Problem> {
        Planner::new(self, self.loader(cx)?, cx, settings, Stance::Predict).outcome(&|_| true)
    }

    fn check(
        &self,
        cx: Context<'_>,
        settings: Settings<'_>,
        is_due: &dyn Fn(&Object) -> bool,
    ) -> Result<Outcome, Problem> {
        Planner::new(self, self.loader(cx)?, cx, settings, Stance::Check).outcome(is_due)
    }

    fn health(
        &self,
        cx: Context<'_>,
        settings: Settings<'_>,
        given: &[LiveObject],
    ) -> Result<Outcome, Problem> {
        Planner::new(self, self.loader(cx)?, cx, settings, Stance::Check).health(given)
    }

    fn diff(
        &self,
        sides: Sides<'_>,
        ledger: &mut Ledger,
        settings: Settings<'_>,
    ) -> Result<Outcome, Problem> {
        let (before, after) = (self.loader(sides.before)?, self.loader(sides.after)?);
        let before = Planner::new(self, before, sides.before, settings, Stance::Predict);
        let after = Planner::new(self, after, sides.after, settings, Stance::Predict);
        diff::outcome(self, &before, &after, sides, ledger)
    }

    fn undo(
        &self,
        cx: Context<'_>,
        settings: Settings<'_>,
        to: Option<&str>,
    ) -> Result<Vec<Result<Undo, Problem>>, Problem> {
        let planner = Planner::new(self, self.loader(cx)?, cx, settings, Stance::Predict);
        Ok(undo::all(&planner, to))
    }

    fn rehearse(
        &self,
        cx: Context<'_>,
        settings: Settings<'_>,
        scenario: &Scenario,
    ) -> Result<Rehearsal, Problem> {
        let planner = Planner::new(self, self.loader(cx)?, cx, settings, Stance::Predict);
        simulate::rehearse_all(&planner, scenario)
    }
}

pub fn simulate(
    controllers: &[&dyn Analyse],
    cx: Context<'_>,
    settings: Settings<'_>,
    scenario: &Scenario,
) -> Result<Outcome, Problem> {
    let mut all = Rehearsal::default();
    for controller in controllers {
        all.extend(controller.rehearse(cx, settings, scenario)?);
    }
    all.finish(scenario)
}
