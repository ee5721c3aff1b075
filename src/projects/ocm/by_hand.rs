//! A ManifestWork that a person wrote is a delivery to the cluster whose namespace it is in.

use std::rc::Rc;
use std::sync::Arc;

use serde_json::json;

use super::api::kinds::WORK;
use super::api::owner;
use super::api::template::Template;
use super::api::work_status::WorkStatus;
use super::hub::Hub;
use super::sharing::spec_of;
use super::work::{Delta, End, Evaluation, History, Holding, Interpreter, Pruned, changes};
use crate::controller::delivery::{self, Effect, Place, Reach};
use crate::controller::fields::{self, without};
use crate::k8s::{Ignored, Object, View};
use crate::report::{Change, ChangeKind, Delivery};

/// A controller marks the works that it makes, and would undo an edit of them.
pub fn is_one(object: &Object) -> bool {
    *object.kind == WORK
        && owner::of_work(object).is_none()
        && !(object.labels.keys()).any(|key| key.contains("open-cluster-management.io/"))
        && !object.head.contains("\"ownerReferences\"")
}

pub struct EditedWork {
    pub object: Arc<Object>,
    pub delivery: Delivery,
    /// What the agent makes of the new spec, where the work stays.
    pub update: Option<(Delta, Evaluation)>,
}

pub fn between<'a>(before: &Hub<'a>, after: &Hub<'a>, show_secrets: bool) -> Vec<EditedWork> {
    let edits = after.cx.store.edits.since(&before.cx.store.edits);
    let mut objects = Vec::from_iter(
        edits
            .of_kind(&WORK)
            .map(|it| it.object())
            .filter(|it| is_one(it)),
    );
    objects.sort_by_key(|it| it.key());
    objects.dedup_by_key(|it| it.key());
    let cel = Interpreter::default();
    let edited = objects.into_iter().filter_map(|object| {
        let [old, new] = [before, after].map(|it| it.cx.store.version_of(object));
        let (held, template) = (old.map(|it| holding(after, it)), new.map(|it| spec_of(it)));
        let update = held
            .as_ref()
            .zip(template.as_ref())
            .map(|(held, template)| {
                let evaluation = Evaluation::new(template, &cel);
                (Delta::new(held, (template, &evaluation), &cel), evaluation)
            });
        let place = || (Place::Cluster(object.namespace.clone()), ());
        let reaches = [old, new].map(|it| Reach::from_iter(it.map(|_| place())));
        let identity = [WORK.name, &object.namespace, &object.name];
        let delta = update.as_ref().map(|it| &it.0);
        let delivery = delivery::compare(identity, &reaches, |_, _| {
            effect(held.as_ref(), template.as_ref(), delta, show_secrets)
        })?;
        Some(EditedWork {
            object: new.unwrap_or(object).clone(),
            delivery,
            update,
        })
    });
    edited.collect()
}

fn holding(hub: &Hub<'_>, work: &Object) -> Holding {
    let head: View<Ignored, WorkStatus> = work.decode_head().unwrap_or_default();
    let (spec, shipments) = (spec_of(work), hub.shipments());
    let neighbours = shipments.neighbours(work, &spec);
    Holding {
        spec: Rc::new(spec),
        history: History::new(&head.metadata, &head.status),
        company: shipments.company(&neighbours, &work.namespace),
    }
}

fn effect(
    held: Option<&Holding>,
    template: Option<&Template>,
    delta: Option<&Delta>,
    show_secrets: bool,
) -> Effect {
    let (mut effect, nothing) = (Effect::default(), Template::whole(json!({})));
    let (old, new) = (
        held.map_or(&nothing, |it| &it.spec),
        template.unwrap_or(&nothing),
    );
    let pruned: Vec<Pruned> = held.map(|it| it.pruned(new)).unwrap_or_default();
    effect.workload = held.map(Holding::fate);
    effect.changes = changes::of_manifests(old, new, &changes::worst_ends(&pruned), show_secrets);
    let why = match template {
        Some(_) => "it leaves the ManifestWork",
        None => "the ManifestWork is deleted",
    };
    for gone in pruned.iter().filter(|it| matches!(it.end, End::Deleted(_))) {
        let takes = changes::takings(gone).map(|it| format!(", with {it}"));
        effect.deletes(format!("{}{}", gone.title, takes.unwrap_or_default()), why);
    }
    let expires = |it: &Template| {
        !it.0["deleteOption"]["ttlSecondsAfterFinished"].is_null()
            && it.configs().any(|(_, config)| {
                config["conditionRules"]
                    .to_string()
                    .contains("\"Complete\"")
            })
    };
    if held.is_some() && expires(new) && !expires(old) {
        effect.may_delete(
            "the objects of the ManifestWork",
            "ttlSecondsAfterFinished now deletes it once it is Complete",
        );
    }
    let Some(delta) = delta else {
        return effect;
    };
    for title in &delta.shrunk {
        effect.deletes(
            format!("PersistentVolumeClaims of {title}"),
            "it is scaled down",
        );
    }
    let [old, new] = [old, new].map(|it| without(&it.0, &["workload"]));
    let fields = fields::compare(&old, &new, show_secrets);
    let settings =
        (!fields.is_empty()).then(|| Change::new("its settings", ChangeKind::Changed, fields));
    effect.changes.extend(settings);
    if delta.stays_complete {
        (effect.notes)
            .push("The ManifestWork is Complete, so the agent no longer applies it.".into());
    }
    effect.is_update = !effect.changes.is_empty();
    effect
}
