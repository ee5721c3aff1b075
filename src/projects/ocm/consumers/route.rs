//! One way in which a consumer gets clusters.

use std::rc::Rc;

use crate::k8s::{LabelSelector, Labels, ObjectKey};
use crate::projects::ocm::inventory::Inventory;
use crate::projects::ocm::placement::{Decision, Layout};

#[derive(Clone)]
pub struct Route {
    pub source: Source,
    pub purpose: Purpose,
    pub filter: Filter,
    /// The objects between the Placement and the consumer, by title.
    pub via: Vec<String>,
    /// Routes of one lane deliver the same thing, so one can make up for another.
    pub lane: usize,
    /// Whether something that is not modelled has a say in which clusters get through.
    pub is_doubtful: bool,
    /// Whether its PlacementBinding overrides the Policy's action with `enforce`.
    pub enforces: bool,
}

#[derive(Clone)]
pub enum Source {
    Placement(ObjectKey),
    /// By name. Its clusters are not known.
    PlacementRule(String),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Delivers,
    /// It is another consumer's, which delivers the same thing.
    StandsIn,
    Enforces,
    Parameters,
    Idle,
}

#[derive(Clone)]
pub enum Filter {
    All,
    Except(Vec<String>),
    Decisions(Rc<Pick>),
}

/// How one of Argo CD's generators finds its PlacementDecisions.
#[derive(PartialEq)]
pub enum Pick {
    Named(String),
    Labelled(LabelSelector),
}

impl Pick {
    pub fn takes(&self, name: &str, labels: &Labels) -> bool {
        match self {
            Self::Named(wanted) => wanted == name,
            Self::Labelled(selector) => selector.matches(labels),
        }
    }

    pub fn takes_any(&self, layout: &Layout) -> bool {
        (layout.all.iter()).any(|decision| self.takes_decision(decision))
    }

    fn takes_decision(&self, decision: &Decision) -> bool {
        self.takes(&decision.name, &decision.labels)
    }
}

impl Route {
    pub fn from_placement(namespace: &str, name: &str) -> Self {
        Self {
            source: Source::Placement(ObjectKey::new(namespace, name)),
            purpose: Purpose::Delivers,
            filter: Filter::All,
            via: Vec::new(),
            lane: 0,
            is_doubtful: false,
            enforces: false,
        }
    }

    pub fn placement(&self) -> Option<&ObjectKey> {
        match &self.source {
            Source::Placement(key) => Some(key),
            Source::PlacementRule(_) => None,
        }
    }

    pub fn is_own(&self) -> bool {
        self.purpose != Purpose::StandsIn
    }

    pub fn delivers(&self) -> bool {
        matches!(self.purpose, Purpose::Delivers | Purpose::StandsIn)
    }

    /// `None` if the input does not tell.
    pub fn reaches(&self, inventory: &Inventory<'_>, cluster: &str) -> Option<bool> {
        let decisions = inventory.decisions(self.placement()?)?;
        let home = decisions.home_of(cluster);
        Some(home.is_some_and(|decision| match &self.filter {
            Filter::All => true,
            Filter::Except(excluded) => excluded.iter().all(|name| name != cluster),
            Filter::Decisions(pick) => pick.takes_decision(decision),
        }))
    }

    /// Whether the generator is known to find no decision of this Placement.
    pub fn finds_nothing(&self, inventory: &Inventory<'_>) -> bool {
        let (Filter::Decisions(pick), Some(placement)) = (&self.filter, self.placement()) else {
            return false;
        };
        let decisions = inventory.decisions(placement);
        decisions.is_some_and(|layout| !pick.takes_any(&layout))
    }

    pub fn is_of_same_generator(&self, other: &Self) -> bool {
        matches!((&self.filter, &other.filter), (Filter::Decisions(own), Filter::Decisions(its)) if Rc::ptr_eq(own, its))
    }
}
