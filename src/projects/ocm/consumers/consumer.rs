//! One object that takes its clusters from Placements.

use std::rc::Rc;

use super::fate::Fate;
use super::route::{DecisionSelector, Purpose, Route};
use crate::k8s::{Kind, KindKey, Object, ObjectKey};

pub struct Consumer {
    pub kind: &'static Kind,
    pub namespace: String,
    pub name: String,
    /// What happens on a cluster that no route delivers to any more.
    pub fate: Fate,
    pub routes: Vec<Route>,
    /// An ApplicationSet's generators that find no Placement in the input, and so have no route.
    pub unmatched: Vec<Rc<DecisionSelector>>,
}

pub type Identity = (KindKey, ObjectKey);

impl Consumer {
    pub fn of(object: &Object, fate: Fate, routes: Vec<Route>) -> Self {
        Self {
            kind: object.kind,
            namespace: object.namespace.clone(),
            name: object.name.clone(),
            fate,
            routes,
            unmatched: Vec::new(),
        }
    }

    pub fn identity(&self) -> Identity {
        (self.kind.key(), ObjectKey::new(&self.namespace, &self.name))
    }

    /// `Subscription price-feed`.
    pub fn title(&self) -> String {
        format!("{} {}", self.kind.name, self.name)
    }

    pub fn routes_from<'c>(&'c self, placement: &'c Object) -> impl Iterator<Item = &'c Route> {
        let own = self.routes.iter().filter(|route| route.is_own());
        own.filter(|route| route.placement() == Some(&placement.key()))
    }

    /// What happens where a cluster leaves the Placement, and no other route makes up for it.
    pub fn fate_in(&self, placement: &Object) -> Fate {
        let of = |route: &Route| match route.purpose {
            _ if self.fate == Fate::PolicyDisabled => self.fate,
            Purpose::Delivers | Purpose::StandsIn => self.fate,
            Purpose::Enforces => Fate::PolicyUnenforced,
            Purpose::Idle => Fate::PolicyUnchanged,
            Purpose::Parameters => Fate::ParametersChange,
        };
        let fates = self.routes_from(placement).map(of);
        fates.max_by_key(|fate| fate.harm()).unwrap_or(self.fate)
    }
}
