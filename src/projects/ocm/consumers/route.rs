//! One way in which a consumer gets clusters.

use std::rc::Rc;

use crate::k8s::{LabelSelector, Labels, ObjectKey};
use crate::projects::ocm::placement::{Layout, Placements};

#[derive(Clone)]
pub struct Route {
    pub source: ObjectKey,
    /// Whether the source is a PlacementRule, whose clusters are not known, and not a Placement.
    pub is_of_rule: bool,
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

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Purpose {
    #[default]
    Delivers,
    /// The route belongs to another consumer, which delivers the same thing.
    StandsIn,
    /// A restricted PlacementBinding enforces a Policy where another binding delivers it.
    Enforces,
    /// A later generator of a merge only gives parameters to the first one's Applications.
    Parameters,
    /// A restricted PlacementBinding overrides nothing.
    Idle,
}

#[derive(Clone)]
pub enum Filter {
    All,
    Except(Vec<String>),
    Decisions(Rc<DecisionSelector>),
}

/// How one of Argo CD's generators finds its PlacementDecisions.
#[derive(PartialEq)]
pub enum DecisionSelector {
    Named(String),
    Labelled(LabelSelector),
}

impl DecisionSelector {
    pub fn takes(&self, name: &str, labels: &Labels) -> bool {
        match self {
            Self::Named(wanted) => wanted == name,
            Self::Labelled(selector) => selector.matches(labels),
        }
    }

    pub fn takes_any(&self, layout: &Layout) -> bool {
        (layout.all.iter()).any(|decision| self.takes(&decision.name, &decision.labels))
    }
}

impl Route {
    pub fn from_placement(namespace: &str, name: &str) -> Self {
        Self {
            source: ObjectKey::new(namespace, name),
            is_of_rule: false,
            purpose: Purpose::Delivers,
            filter: Filter::All,
            via: Vec::new(),
            lane: 0,
            is_doubtful: false,
            enforces: false,
        }
    }

    pub fn placement(&self) -> Option<&ObjectKey> {
        (!self.is_of_rule).then_some(&self.source)
    }

    pub fn is_own(&self) -> bool {
        self.purpose != Purpose::StandsIn
    }

    pub fn delivers(&self) -> bool {
        matches!(self.purpose, Purpose::Delivers | Purpose::StandsIn)
    }

    /// Returns `None` if the input does not tell.
    pub fn reaches(&self, placements: &Placements<'_>, cluster: &str) -> Option<bool> {
        let decisions = placements.layout(self.placement()?)?;
        let home = decisions.decision_of(cluster);
        Some(home.is_some_and(|decision| match &self.filter {
            Filter::All => true,
            Filter::Except(excluded) => excluded.iter().all(|name| name != cluster),
            Filter::Decisions(wanted) => wanted.takes(&decision.name, &decision.labels),
        }))
    }

    /// Whether the generator is known to find no decision of this Placement.
    pub fn finds_nothing(&self, placements: &Placements<'_>) -> bool {
        let (Filter::Decisions(wanted), Some(placement)) = (&self.filter, self.placement()) else {
            return false;
        };
        let decisions = placements.layout(placement);
        decisions.is_some_and(|layout| !wanted.takes_any(&layout))
    }

    pub fn is_of_same_generator(&self, other: &Self) -> bool {
        matches!((&self.filter, &other.filter), (Filter::Decisions(own), Filter::Decisions(its)) if Rc::ptr_eq(own, its))
    }
}
