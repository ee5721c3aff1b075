//! The ledger of files that are compared with nothing, for `check` and `wait -f`.

use std::collections::HashSet;
use std::sync::Arc;

use super::{Change, Entry, Incomplete, Ledger, Models, NotJudged};
use crate::controller::Context;
use crate::k8s::{Object, Role, Store, apply};
use crate::problem::Problem;

impl Ledger {
    /// For `check`. Each rollout and each hand-written work gets findings of its own instead.
    pub fn of_files(models: &Models, files: &Store) -> Self {
        let is_due = |it: &&Arc<Object>| {
            !it.stored && ![Role::Rollout, Role::Replica].contains(&it.kind.role)
        };
        let checked = HashSet::<_>::from_iter(files.consumers().map(|it| it.identity()));
        let others = files
            .unmodelled
            .iter()
            .filter(|it| !checked.contains(&it.identity()));
        let objects = others.chain(files.objects().filter(is_due));
        let mut ledger = Self::default();
        ledger.entries = Vec::from_iter(objects.map(|it| entry(models, it, &[files])));
        ledger
    }

    /// For `wait -f`, once the hub is read. It fails if there is nothing to wait for.
    pub fn of_awaited(models: &Models, files: &Store, hub: Context<'_>) -> Result<Self, Problem> {
        let mut store = hub.store.clone();
        let awaited = models.awaited(files, hub);
        apply::overlay(&mut store, &awaited, &Store::default())?;
        let mut ledger = Self::default();
        for object in files.unmodelled.iter().chain(files.objects()) {
            ledger
                .entries
                .push(entry(models, object, &[files, hub.store]));
        }
        let was_sound = Vec::from_iter(ledger.entries.iter().map(|it| it.gap.is_none()));
        ledger.examine(
            models,
            &Context {
                store: &store,
                ..hub
            },
        );
        ledger.kept.clear();
        let is_named = hub.scope.name.is_some();
        for (entry, was_sound) in ledger.entries.iter_mut().zip(was_sound) {
            // A name says that the other rollouts are not waited for.
            let is_covered =
                entry.copied_by.is_some() || (is_named && !entry.object.may_be_anywhere());
            entry.gap.take_if(|_| was_sound && is_covered);
            if entry.object.is_kustomization() {
                entry.doubt(NotJudged::NotRendered);
            } else if models.is_delivery(&entry.object) {
                entry.doubt("wait follows rollouts, and not a ManifestWork of its own");
            } else if entry.is_read && !is_named && !models.is_in_scope(&entry.object, hub) {
                entry.doubt(Incomplete::OutOfScope);
            }
        }
        let has_copies = ledger.entries.iter().any(|it| it.copied_by.is_some());
        if !ledger.entries.is_empty() && awaited.objects().next().is_none() && !has_copies {
            refuse_nothing(models, files)?;
        }
        Ok(ledger)
    }
}

fn entry(models: &Models, object: &Arc<Object>, stores: &[&Store]) -> Entry {
    Entry {
        is_read: stores.iter().any(|store| models.is_read(object, store)),
        gap: models.left_out(object).map(Into::into),
        ..Entry::new(object, Change::None)
    }
}

fn refuse_nothing(models: &Models, files: &Store) -> Result<(), Problem> {
    let left_out = |it: &Arc<Object>| Some((it.title(), models.left_out(it)?));
    match files.objects().find_map(left_out) {
        Some((title, NotJudged::Because(why))) if !models.allows_empty => Err(Problem::new(
            format!("nothing in the files is modelled. {title} is not modelled: {why}"),
            "Review it by hand. --allow-empty accepts this.",
        )),
        _ => models.refuse_empty_scope(&Vec::from_iter(files.objects().map(|it| it.title()))),
    }
}

impl Models {
    /// The objects of the files that the hub can be seen to have, or that a rollout there may copy.
    pub fn awaited(&self, files: &Store, hub: Context<'_>) -> Store {
        let mut awaited = Store::default();
        let objects = files.unmodelled.iter().chain(files.objects());
        for object in objects.filter(|it| self.left_out(it).is_none() && !self.is_delivery(it)) {
            if !self.is_read(object, files) && !self.is_read(object, hub.store) {
                awaited.unmodelled.push(object.clone());
            } else if self.is_in_scope(object, hub) {
                awaited.insert(object.clone());
            }
        }
        awaited
    }
}
