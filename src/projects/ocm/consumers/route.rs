//! One way in which a consumer gets clusters.

use std::rc::Rc;

use crate::k8s::{Kind, LabelSelector, Labels, ObjectKey};
use crate::projects::ocm::api::kinds::{PLACEMENT, PLACEMENT_RULE};
use crate::projects::ocm::placement::{Layout, Placements};

#[derive(Clone, PartialEq)]
pub struct Route {
    pub source: ObjectKey,
    /// Whether the source is a PlacementRule, and not a Placement.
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

#[derive(Clone, PartialEq)]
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
        Some(match self.is_of_rule {
            true => placements.rule(&self.source)?.contains(cluster) && !self.excludes(cluster),
            false => self.takes(&*placements.layout(&self.source)?, cluster),
        })
    }

    pub fn takes(&self, layout: &Layout, cluster: &str) -> bool {
        (layout.decision_of(cluster)).is_some_and(|decision| match &self.filter {
            Filter::Decisions(wanted) => wanted.takes(&decision.name, &decision.labels),
            Filter::All | Filter::Except(_) => !self.excludes(cluster),
        })
    }

    pub fn excludes(&self, cluster: &str) -> bool {
        matches!(&self.filter, Filter::Except(names) if names.iter().any(|it| it == cluster))
    }

    /// How many clusters its source has, as far as that is known.
    pub fn size(&self, placements: &Placements<'_>) -> usize {
        let size = match self.is_of_rule {
            true => placements.rule(&self.source).map(|it| it.len()),
            false => placements
                .layout(&self.source)
                .map(|it| it.clusters().len()),
        };
        size.unwrap_or(0)
    }

    pub fn unfiltered(&self) -> Self {
        Self {
            filter: Filter::All,
            ..self.clone()
        }
    }

    /// Equal for two filters that let the same clusters through.
    pub fn filter_words(&self) -> String {
        match &self.filter {
            Filter::All => String::new(),
            Filter::Except(names) => names.join(","),
            Filter::Decisions(wanted) => match &**wanted {
                DecisionSelector::Named(name) => name.clone(),
                DecisionSelector::Labelled(selector) => selector.to_string(),
            },
        }
    }

    pub fn source_kind(&self) -> &'static Kind {
        if self.is_of_rule {
            &PLACEMENT_RULE
        } else {
            &PLACEMENT
        }
    }

    /// `Placement shop/edge`.
    pub fn title(&self) -> String {
        format!(
            "{} {}/{}",
            self.source_kind().name,
            self.source.namespace(),
            self.source.name()
        )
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
