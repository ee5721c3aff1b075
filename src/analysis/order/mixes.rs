//! Builds each mix of a merge's parts, and notes what the controller writes at once on seeing it.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use jiff::SignedDuration;

use crate::analysis::phase;
use crate::analysis::plan::{self, Planner};
use crate::controller::{
    Context, Lapse, Load, Loader, Observation, Part, Patience, Reviews, Wording,
};
use crate::engine::{Engine, Revision};
use crate::k8s::{KindKey, Object, ObjectKey, Store};
use crate::problem::Problem;
use crate::report::{Action, Finding, SideEffect};
use crate::rules::common::apply_order::{self, Order};

/// A bit for each part that has landed.
pub type Mix = u32;

type Key = (KindKey, ObjectKey);

fn key(object: &Object) -> Key {
    (object.kind.key(), object.key())
}

/// Whether the mix has some of the parts, not all of them, and no other.
fn is_within(mix: Mix, parts: Mix) -> bool {
    mix & !parts == 0 && mix != parts
}

/// One rollout in the mixes that look the same to it.
pub struct Glimpse {
    pub mixes: Vec<Mix>,
    /// What gives a target something to do. A mix is over before any reports back.
    pub actions: Vec<Action>,
    pub revision: Option<Revision>,
    pub labelling: Revision,
    pub unselected: Vec<String>,
    /// The targets that a race can delete from, as the hub goes over to the mix.
    pub raced: Vec<String>,
    /// The targets that it would go on writing to.
    pub repeated: Vec<String>,
    /// Its targets, and whether it has the new release.
    view: (Revision, bool),
}

#[derive(Default)]
pub struct Mixes {
    parts: Vec<Part>,
    /// By namespace, the parts that can change what is selected there.
    bearing: BTreeMap<String, Mix>,
    /// By rollout, the parts that bear on it, and what it does in their mixes.
    glimpses: HashMap<Key, (Mix, Vec<Glimpse>)>,
    lapses: BTreeMap<Key, Vec<(Mix, Lapse)>>,
}

impl Mixes {
    pub fn new<'a, L: Reviews<'a>>(
        controller: &impl Load,
        (before, after): (&Planner<'a, L>, &Planner<'a, L>),
        rollouts: &[&'a Arc<Object>],
    ) -> Result<Self, Problem> {
        let edits = after.cx.store.edits.since(&before.cx.store.edits);
        let mut this = Self {
            parts: after.loader.parts(&before.loader, &edits),
            ..Self::default()
        };
        if this.parts.len() < 2 {
            return Ok(this);
        }
        let mut release = 0;
        for (at, part) in this.parts.iter().enumerate() {
            release |= Mix::from(part.is_release) << at;
            for namespace in &part.namespaces {
                *this.bearing.entry(namespace.clone()).or_default() |= 1 << at;
            }
        }
        for &object in rollouts {
            let inputs = [before, after].into_iter().filter_map(|side| {
                Some(
                    side.loader
                        .inputs(side.cx.store.version_of(object)?)
                        .objects,
                )
            });
            let read = inputs.flatten().chain([object]);
            let parts = read.fold(release, |all, it| all | this.bearing_on(&it.namespace));
            this.glimpses.insert(key(object), (parts, Vec::new()));
        }
        let mut store = after.cx.store.clone();
        for mix in 1..(1 << this.parts.len()) - 1 {
            this.lay(mix, (before.cx.store, after.cx.store), &mut store);
            let cx = Context {
                store: &store,
                ..after.cx
            };
            this.look(mix, &controller.loader(cx)?, cx, rollouts)?;
            let due = this.bearing.iter().filter(|it| is_within(mix, *it.1));
            let due = Vec::from_iter(due.map(|(namespace, _)| namespace.as_str()));
            for lapse in after.loader.lapses(&before.loader, cx, &due) {
                let own = this.lapses.entry(key(&lapse.selector)).or_default();
                own.push((mix, lapse));
            }
        }
        Ok(this)
    }

    fn bearing_on(&self, namespace: &str) -> Mix {
        self.bearing.get(namespace).copied().unwrap_or(0)
    }

    fn landed(&self, mix: Mix) -> impl Iterator<Item = &Part> {
        let parts = self.parts.iter().enumerate();
        parts.filter_map(move |(at, part)| (mix & (1 << at) != 0).then_some(part))
    }

    /// One store serves every mix, so that the kinds that no part edits keep their indexes.
    fn lay(&self, mix: Mix, (before, after): (&Store, &Store), store: &mut Store) {
        for (side, mix) in [(after, mix), (before, !mix)] {
            for object in self.landed(mix).flat_map(|part| &part.objects) {
                match side.version_of(object) {
                    Some(version) => store.insert(version.clone()),
                    None => store.remove(object),
                };
            }
        }
        let waiting = self.landed(!mix).flat_map(|part| &part.objects);
        let waiting: HashSet<_> = waiting.map(|object| object.identity()).collect();
        store.edits = before.edits.clone();
        for edit in after.edits.since(&before.edits).iter() {
            if !waiting.contains(&edit.object().identity()) {
                store.edits.push(edit.clone());
            }
        }
    }

    fn look<'m>(
        &mut self,
        mix: Mix,
        loader: &impl Loader<'m>,
        cx: Context<'m>,
        rollouts: &[&Arc<Object>],
    ) -> Result<(), Problem> {
        let has_release = self.landed(mix).any(|part| part.is_release);
        for object in rollouts.iter().filter_map(|it| cx.store.version_of(it)) {
            let due = self.glimpses.get_mut(&key(object));
            let Some((_, own)) = due.filter(|(parts, _)| is_within(mix, *parts)) else {
                continue;
            };
            let view = (loader.selection_digest(object), has_release);
            match own.iter_mut().find(|it| it.view == view) {
                Some(same) => same.mixes.push(mix),
                None => own.push(Glimpse::new(&loader.load(object)?, cx, mix, view)),
            }
        }
        Ok(())
    }

    /// The parts that bear on the rollout, and what it does in their mixes.
    pub fn of(&self, rollout: &Object) -> (Mix, &[Glimpse]) {
        let own = self.glimpses.get(&key(rollout));
        own.map_or((0, &[]), |(parts, glimpses)| (*parts, glimpses))
    }

    /// Whether what selects the targets has come to this by several objects of one part.
    pub fn is_piecemeal(&self, glimpse: &Glimpse) -> bool {
        let mut parts = glimpse.mixes.iter().flat_map(|mix| self.landed(*mix));
        parts.any(|part| !part.is_release && part.objects.len() > 1)
    }

    /// Of the mixes of `parts`, `shown` is the one to tell of, and `harmful` are all that a split has to avoid.
    pub fn order(&self, parts: Mix, shown: Mix, harmful: &[Mix]) -> Order<'_> {
        let objects = |mix| {
            let all = self.landed(mix).flat_map(|part| &part.objects);
            all.map(Arc::as_ref).collect()
        };
        // Each of the two merges lands in any order too.
        let passes = |first: Mix, mix: Mix| [first, mix].contains(&(first & mix));
        let is_safe = |first: &Mix| !harmful.iter().any(|mix| passes(*first, *mix));
        Order {
            landed: objects(shown),
            waiting: objects(parts & !shown),
            safe_first: (1..parts)
                .filter(|it| is_within(*it, parts))
                .find(is_safe)
                .map(objects),
        }
    }

    /// Those about the objects that select targets for something other than a rollout.
    pub fn findings(&self) -> Vec<Finding> {
        let mut findings = Vec::new();
        for ((_, selector), lapses) in &self.lapses {
            let parts = self.bearing_on(selector.namespace());
            let harmful = Vec::from_iter(lapses.iter().map(|(mix, _)| *mix));
            let kinds = lapses.iter().map(|(_, it)| (it.slip, it.is_lasting));
            for kind in BTreeSet::from_iter(kinds) {
                let own = || {
                    lapses
                        .iter()
                        .filter(|(_, it)| (it.slip, it.is_lasting) == kind)
                };
                let targets: BTreeSet<&String> = own().flat_map(|(_, it)| &it.targets).collect();
                let worst = own().rev().max_by_key(|(_, it)| it.targets.len());
                findings.extend(worst.map(|(mix, lapse)| {
                    apply_order::of_selector(lapse, &targets, &self.order(parts, *mix, &harmful))
                }));
            }
        }
        findings
    }
}

impl Glimpse {
    fn new<R: Wording>(loaded: &R, cx: Context<'_>, mix: Mix, view: (Revision, bool)) -> Self {
        let mut state = phase::assess(
            loaded.engine(),
            cx.now,
            Patience::StuckAfter(SignedDuration::MAX),
        );
        let raced = loaded
            .observations(&state)
            .into_iter()
            .flat_map(|it| match it {
                Observation::Risk(risk, _) if risk.effect == SideEffect::MayDelete => risk.targets,
                _ => Vec::new(),
            });
        let raced = Vec::from_iter(raced);
        let step = &mut state.step;
        let again = step
            .wave
            .never_settles
            .then(|| step.after.reconcile(cx.now));
        let again = again.into_iter().flat_map(|wave| wave.writes);
        let repeated = again
            .filter(|it| it.is_answered)
            .filter_map(|it| it.target());
        let mut is_selected = vec![false; loaded.target_names().len()];
        for target in &state.targets {
            is_selected[target.id] |= target.is_selected();
        }
        let names = loaded.target_names().iter().zip(is_selected);
        let unselected = names.filter(|(_, is_selected)| !is_selected);
        step.wave.writes.retain(|write| write.is_answered);
        Self {
            mixes: vec![mix],
            actions: plan::actions(loaded, &step.wave.writes),
            revision: loaded.engine().revision(),
            unselected: unselected.map(|(name, _)| name.clone()).collect(),
            labelling: loaded.labelling(),
            raced,
            repeated: repeated
                .map(|it| loaded.target_names()[it].clone())
                .collect(),
            view,
        }
    }
}
