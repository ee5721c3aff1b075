//! The rules on OCM's objects that are no rollouts.

use std::rc::Rc;
use std::sync::Arc;

use super::replica_set::{lone_work, ownerless_works};
use super::{delivery, placement};
use crate::controller::delivery::{MergeFiles, Unstaged};
use crate::controller::{Context, Controller, Lapse, Part, Review, Reviews};
use crate::k8s::{Edits, Object};
use crate::problem::Problem;
use crate::projects::ocm::Ocm;
use crate::projects::ocm::api::kinds::WORK;
use crate::projects::ocm::consumers::lapses::Passage;
use crate::projects::ocm::placement::{detour, order};
use crate::projects::ocm::replica_set::inventory::Inventory;
use crate::report::Finding;

impl<'a> Reviews<'a> for Rc<Inventory<'a>> {
    fn review(&self, object: &'a Arc<Object>) -> Result<Review, Problem> {
        match object.kind {
            kind if *kind == WORK => lone_work::review(self, object),
            kind if kind.is_consumer() => Ok(Review {
                findings: delivery::review(&self.hub, object),
                unreadable: None,
            }),
            _ => placement::review(&self.hub, object),
        }
    }

    fn findings(&self) -> Vec<Finding> {
        let mut found = ownerless_works::findings(self);
        found.extend(super::release_too_new::findings(&self.hub));
        found
    }

    fn unstaged(&self, before: &Self, files: &MergeFiles<'_>) -> Result<Unstaged, Problem> {
        delivery::unstaged(&before.hub, &self.hub, files)
    }

    fn parts(&self, before: &Self, edits: &Edits) -> Vec<Part> {
        let sides = (&*before.hub.placements, &*self.hub.placements);
        order::parts(sides, edits, Ocm.about().kinds)
    }

    fn lapses(&self, before: &Self, mix: Context<'_>, namespaces: &[&str]) -> Vec<Lapse> {
        let passage = Passage {
            before: &before.hub.consumers,
            mix: &self.hub.placements.over(mix),
            after: &self.hub.consumers,
        };
        let hubs = [&*before.hub.placements, passage.mix, &*self.hub.placements];
        let mut lapses = passage.lapses(namespaces);
        lapses.extend(detour::lapses(hubs, namespaces));
        lapses
    }
}
