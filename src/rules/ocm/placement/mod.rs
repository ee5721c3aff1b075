//! OCM: Placements.

use std::rc::Rc;
use std::sync::Arc;

use crate::controller::{Context, Review, Scheduler};
use crate::k8s::Object;
use crate::problem::Problem;
use crate::projects::ocm::Ocm;
use crate::projects::ocm::api::kinds::{PLACEMENT, WORK};
use crate::projects::ocm::inventory::Inventory;
use crate::projects::ocm::placement::{changes, overview};
use crate::projects::ocm::replica_set::wording;
use crate::report::{Finding, Placement, PlacementChange, RuleSet};

pub const RULES: RuleSet = RuleSet {
    title: "OCM: Placements",
    terms: "",
    rules: &[],
};

impl Scheduler for Ocm {
    fn placements(&self, cx: &Context<'_>) -> Result<(Vec<Placement>, Vec<Finding>), Problem> {
        overview::placements(&Inventory::new(*cx))
    }

    fn count(&self, cx: &Context<'_>) -> usize {
        cx.in_scope(&PLACEMENT).count()
    }
}

impl<'a> crate::controller::Reviews<'a> for Rc<Inventory<'a>> {
    fn review(&self, object: &'a Arc<Object>) -> Result<Review, Problem> {
        match *object.kind == WORK {
            true => wording::lone_work::review(self, object),
            false => wording::review(self, object),
        }
    }

    fn findings(&self) -> Vec<Finding> {
        wording::ownerless_works(self)
    }

    fn placement_changes(
        &self,
        before: &Self,
    ) -> Result<(Vec<PlacementChange>, Vec<Finding>), Problem> {
        changes::between(before, self)
    }
}
