//! What every kind of rollout reads from a hub: its release, its Placements and who uses them.

use std::cell::OnceCell;
use std::rc::Rc;

use super::api::release::Release;
use super::api::{edition, kinds};
use super::consumers::{AddOnKind, Consumers};
use super::placement::Placements;
use super::sharing::Shipments;
use crate::controller::Context;
use crate::k8s::schema::Version;
use crate::k8s::{Condition, Ignored, OnlyConditions, View};
use crate::problem::Problem;

pub struct Hub<'a> {
    pub cx: Context<'a>,
    pub release: Release,
    /// The release whose CRDs the hub has.
    pub crds: Version,
    pub placements: Rc<Placements<'a>>,
    pub consumers: Consumers<'a>,
    shipments: OnceCell<Shipments<'a>>,
}

impl<'a> Hub<'a> {
    pub fn new(cx: Context<'a>, add_ons: AddOnKind) -> Self {
        let (release, model) = edition::choose(&cx);
        let placements = Rc::new(Placements::new(cx, release));
        Self {
            cx,
            release,
            crds: edition::crds(release, &model),
            consumers: Consumers::new(placements.clone(), add_ons),
            placements,
            shipments: OnceCell::new(),
        }
    }

    pub fn shipments(&self) -> &Shipments<'a> {
        (self.shipments).get_or_init(|| Shipments::new(self.placements.clone()))
    }

    /// The cluster's availability condition, if it is loaded and has one.
    pub fn availability(&self, cluster: &str) -> Result<Option<Condition>, Problem> {
        let Some(object) = self.cx.store.get(&kinds::CLUSTER, "", cluster) else {
            return Ok(None);
        };
        let head: View<Ignored, OnlyConditions> = object.decode_head()?;
        Ok(head
            .status
            .conditions
            .get("ManagedClusterConditionAvailable")
            .cloned())
    }
}
