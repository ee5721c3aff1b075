//! Lays stores over each other, as applying them in turn would.

use crate::controller::Scope;
use crate::k8s::{Store, apply};
use crate::problem::Problem;

/// Each layer over the ones before it.
pub fn stack(layers: Vec<Store>, scope: &Scope) -> Result<Store, Problem> {
    let mut layers = layers.into_iter();
    let mut store = layers.next().unwrap_or_default();
    for layer in layers {
        overlay(&mut store, &layer, &Store::default(), scope)?;
    }
    Ok(store)
}

/// `previous` holds the manifests that were applied before `layer`, where those are known.
pub fn overlay(
    store: &mut Store,
    layer: &Store,
    previous: &Store,
    scope: &Scope,
) -> Result<(), Problem> {
    let mut authored = layer
        .objects()
        .filter(|object| object.kind.is_authored() && object.kind.namespaced);
    if let Some(outside) =
        authored.find(|object| scope.covers_namespace(object) && !store.covers(&object.namespace))
    {
        let message = format!(
            "the snapshot does not cover the namespace of {}",
            outside.title()
        );
        return Err(
            Problem::new(message, "Take it with -A, or with -n for that namespace.")
                .at(outside.origin.clone()),
        );
    }
    apply::overlay(store, layer, previous)
}

/// Every object of the layers, the last of each identity.
pub fn union<'s>(layers: impl IntoIterator<Item = &'s Store>) -> Store {
    let mut all = Store::default();
    for layer in layers {
        for object in layer.everything() {
            all.insert(object.clone());
        }
        all.unmodelled.extend(layer.unmodelled.iter().cloned());
    }
    all
}
