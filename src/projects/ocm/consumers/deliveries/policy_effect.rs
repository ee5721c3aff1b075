//! What a cluster's controllers do as they get, keep or lose a Policy. It follows
//! <https://github.com/open-cluster-management-io/config-policy-controller/blob/ecf24b4/controllers/configurationpolicy_controller.go>.

use std::collections::{BTreeSet, HashMap, HashSet};

use serde_json::Value;

use crate::controller::delivery::Effect;
use crate::controller::fields::{self, without};
use crate::k8s::builtin;
use crate::projects::ocm::consumers::summaries::policy::{
    self as summary, Managed, Namespaces, OBJECTS, Policy, TEMPLATES, Template,
};
use crate::report::{Change, ChangeKind, FieldChange, Remediation};

/// One version of a Policy, on one cluster.
#[derive(Clone, Copy)]
pub struct Version<'p> {
    pub policy: &'p Policy,
    /// Its whole spec, or null where only digests are kept.
    pub body: &'p Value,
    /// Whether a PlacementBinding enforces it there.
    pub is_overridden: bool,
}

/// What begins to change objects that were left alone, on clusters that have the Policy.
#[derive(Default)]
pub struct Switches {
    /// The titles of templates.
    pub enforced: BTreeSet<String>,
    /// The titles of objects.
    pub only_own_fields: BTreeSet<String>,
}

#[derive(Clone, Copy)]
struct Side<'p> {
    template: &'p Template,
    body: &'p Value,
    is_enforced: bool,
}

impl<'p> Version<'p> {
    fn sides(self) -> impl Iterator<Item = Side<'p>> {
        let templates = self.policy.templates.iter().enumerate();
        templates.map(move |(at, template)| Side {
            template,
            body: &self.body[TEMPLATES][at],
            is_enforced: self.policy.enforces(template, self.is_overridden),
        })
    }
}

impl<'p> Side<'p> {
    fn key(self) -> [&'p str; 2] {
        [&self.template.kind, &self.template.name]
    }

    fn objects(self) -> impl Iterator<Item = (&'p Managed, &'p Value)> {
        let objects = self.template.objects.iter().enumerate();
        objects.map(move |(at, it)| (it, &self.body["objectDefinition"]["spec"][OBJECTS][at]))
    }

    fn prunes(self) -> bool {
        self.is_enforced && self.template.prunes()
    }
}

pub struct Step<'s> {
    pub effect: Effect,
    pub switches: &'s mut Switches,
    pub show_secrets: bool,
}

impl Step<'_> {
    /// `later` is the Policy after the merge, which a cluster that leaves may still get first.
    pub fn leave(mut self, old: Version<'_>, later: Option<Version<'_>>, why: &str) -> Effect {
        old.sides().for_each(|side| self.lose(side, why));
        let pruning = HashSet::<_>::from_iter(old.sides().filter(|it| it.prunes()).map(Side::key));
        let certain = self.effect.deletions.len();
        for side in later.into_iter().flat_map(Version::sides) {
            if side.prunes() && !pruning.contains(&side.key()) {
                self.lose(side, why);
            }
        }
        (self.effect.deletions[certain..].iter_mut()).for_each(|it| it.certain = false);
        self.effect
    }

    pub fn get(mut self, old: Option<Version<'_>>, new: Version<'_>) -> Effect {
        let earlier = || old.into_iter().flat_map(Version::sides);
        let was = HashMap::<_, _>::from_iter(earlier().map(|it| (it.key(), it)));
        let is = HashSet::<_>::from_iter(new.sides().map(Side::key));
        for gone in earlier().filter(|it| !is.contains(&it.key())) {
            let title = gone.template.title();
            self.lose(gone, &format!("{title} leaves the Policy"));
            self.tell(Change::new(title, ChangeKind::Removed, Vec::new()));
        }
        for side in new.sides() {
            self.template(was.get(&side.key()).copied(), side);
        }
        if let Some(old) = old {
            let actions = [old, new].map(|it| it.policy.remediation_action.to_lowercase());
            let is_told = self.effect.is_update && actions[0] != actions[1];
            let fields = self.fields([old, new].map(|it| it.body), |it| without(it, &[TEMPLATES]));
            if old.policy.digest != new.policy.digest || is_told || !fields.is_empty() {
                self.tell(Change::new(
                    "the Policy's settings",
                    ChangeKind::Changed,
                    fields,
                ));
            }
        }
        self.effect.remediation.get_or_insert(Remediation::Inform);
        self.effect
    }

    /// The hub renders its templates again when an object that they read changes.
    pub fn render_again(&mut self, version: Version<'_>, inputs: &[Change]) {
        if inputs.is_empty() {
            return;
        }
        inputs.iter().for_each(|it| self.tell(it.clone()));
        for side in version
            .sides()
            .filter(|it| it.is_enforced && it.template.has_hub_templates)
        {
            let (template, all) = (
                side.template,
                format!("objects of {}", side.template.title()),
            );
            self.effect.remediation = Some(Remediation::Enforce);
            self.effect.enforces.push(format!("the {all}"));
            let mut named = template
                .objects
                .iter()
                .filter(|it| it.title().contains("{{"));
            let may_delete = match &template.raw {
                Some(raw) => side.prunes() || raw.may_delete,
                None => named.any(|it| side.prunes() || it.is_forbidden()),
            };
            if may_delete {
                let why = "a hub template can decide which objects it prunes or forbids, and what that reads changes";
                self.effect.may_delete(all, why);
            }
        }
    }

    fn tell(&mut self, change: Change) {
        self.effect.is_update = true;
        self.effect.changes.push(change);
    }

    fn fields(&self, bodies: [&Value; 2], view: impl Fn(&Value) -> Value) -> Vec<FieldChange> {
        match bodies.iter().any(|it| it.is_null()) {
            true => Vec::new(),
            false => fields::compare(&view(bodies[0]), &view(bodies[1]), self.show_secrets),
        }
    }

    /// A template that is deleted prunes by its own settings, whatever else lists its objects.
    fn lose(&mut self, side: Side<'_>, why: &str) {
        let template = side.template;
        if template.is_gatekeepers() {
            self.effect.deletes(template.title(), why);
        }
        if !side.prunes() {
            return;
        }
        (template.objects.iter()).for_each(|object| self.prune(template, object, why));
        if template.raw.is_some() || template.objects.is_empty() {
            let all = format!("the objects of {}", template.title());
            self.effect.may_delete(all, pruning(template, why));
        }
    }

    fn prune(&mut self, template: &Template, object: &Managed, why: &str) {
        if !object.is_forbidden() {
            let certain = template.prune_object_behavior == "DeleteAll";
            (self.effect).delete(deleted(object), pruning(template, why), certain);
        }
    }

    fn template(&mut self, old: Option<Side<'_>>, new: Side<'_>) {
        let (template, title) = (new.template, new.template.title());
        let was_enforced = old.is_some_and(|it| it.is_enforced);
        let is_same = |old: Side<'_>| {
            let [was, is] = [old, new].map(|it| it.template);
            (
                &was.digest,
                &was.objects,
                &was.raw,
                &was.dependencies,
                was_enforced,
            ) == (
                &is.digest,
                &is.objects,
                &is.raw,
                &is.dependencies,
                new.is_enforced,
            )
        };
        if old.is_some_and(is_same) {
            return;
        }
        self.effect.is_update = true;
        if new.is_enforced {
            self.effect.remediation = Some(Remediation::Enforce);
        }
        match old {
            None => self.tell(Change::new(&title, ChangeKind::Added, Vec::new())),
            Some(old) => self.settings(old, new),
        }
        self.objects(old, new);
        let Some(raw) = template.raw.as_ref().filter(|_| new.is_enforced) else {
            return;
        };
        let earlier = old.filter(|it| it.is_enforced);
        let earlier = earlier.and_then(|it| it.template.raw.as_ref());
        let all = format!("the objects of {title}");
        if earlier.is_none_or(|it| it.digest != raw.digest) {
            self.effect.enforces.push(all.clone());
            let is_alike = earlier.is_some_and(|it| it.outline == raw.outline);
            if raw.may_delete && !is_alike {
                let why = "its object-templates-raw has mustnothave or recreateOption, and only each cluster can expand it";
                self.effect.may_delete(format!("objects of {title}"), why);
            }
        }
        if raw.has_only && old.is_some() && !earlier.is_some_and(|it| it.has_only) {
            self.switches.only_own_fields.insert(all);
        }
    }

    fn settings(&mut self, old: Side<'_>, new: Side<'_>) {
        let ([was, is], title) = ([old, new].map(|it| it.template), new.template.title());
        let note = match (old.is_enforced, new.is_enforced) {
            (false, true) => Some("now enforced"),
            (true, false) => Some("no longer enforced"),
            _ => None,
        };
        if new.is_enforced && !old.is_enforced {
            self.switches.enforced.insert(title.clone());
        }
        if was.digest != is.digest || was.raw != is.raw || note.is_some() {
            let fields = self.fields([old.body, new.body], |it| summary::settings(it, &[OBJECTS]));
            self.tell(Change {
                note: note.map(Into::into),
                ..Change::new(&title, ChangeKind::Changed, fields)
            });
        }
        let some = format!("objects of {title}");
        if was.dependencies != is.dependencies && !is.dependencies.is_empty() && old.prunes() {
            let why = "it is deleted on a cluster where its new dependencies are not met";
            self.effect.may_delete(&some, pruning(was, why));
        }
        if !new.prunes() {
            return;
        }
        let outlines = [was, is].map(|it| it.raw.as_ref().map(|raw| &raw.outline));
        if outlines[0].is_some() && outlines[0] != outlines[1] {
            let why = "its object-templates-raw may now yield fewer";
            self.effect.may_delete(&some, pruning(is, why));
        }
        if !covers(&is.namespaces, &was.namespaces) {
            for object in is
                .objects
                .iter()
                .filter(|it| it.takes_namespaces && !it.is_forbidden())
            {
                let why = "its namespaceSelector may now select fewer namespaces";
                self.effect.may_delete(object.title(), pruning(is, why));
            }
        }
    }

    fn objects(&mut self, old: Option<Side<'_>>, new: Side<'_>) {
        let (template, title) = (new.template, new.template.title());
        let earlier = || old.into_iter().flat_map(Side::objects);
        let mut was = HashMap::<_, Vec<_>>::new();
        earlier().for_each(|it| was.entry(it.0.identity()).or_default().push(it));
        let is = HashSet::<_>::from_iter(template.objects.iter().map(Managed::identity));
        let was_enforced = old.is_some_and(|it| it.is_enforced);
        for (gone, _) in earlier().filter(|(it, _)| !is.contains(&it.identity())) {
            // What was never enforced was not created by the Policy.
            if new.prunes() && (was_enforced || template.prune_object_behavior == "DeleteAll") {
                self.prune(template, gone, &format!("it leaves {title}"));
            }
            self.tell(Change {
                note: (!new.prunes() || gone.is_forbidden()).then(|| "no longer managed".into()),
                ..Change::new(gone.title(), ChangeKind::Removed, Vec::new())
            });
        }
        let is_wider = old.is_some_and(|it| !covers(&it.template.namespaces, &template.namespaces));
        for (object, body) in new.objects() {
            // Several entries can be about one object.
            let entries = was.get(&object.identity()).map_or(&[][..], Vec::as_slice);
            let same = entries.iter().find(|(it, _)| *it == object);
            let before = same.or(entries.last());
            if same.is_none() {
                self.object(before.copied(), (object, body));
            }
            let is_as_before = same.is_some() && !(is_wider && object.takes_namespaces);
            if new.is_enforced && object.is_enforceable() && !(was_enforced && is_as_before) {
                self.enforce(before.map(|it| it.0), object, was_enforced);
            }
        }
    }

    fn object(&mut self, old: Option<(&Managed, &Value)>, (object, body): (&Managed, &Value)) {
        let kind = &object.compliance_type;
        let change = match old {
            None => Change {
                note: (kind != "musthave").then(|| kind.clone()),
                ..Change::new(object.title(), ChangeKind::Added, Vec::new())
            },
            Some((was, old_body)) => {
                let mut fields = self.fields([old_body, body], |it| it["objectDefinition"].clone());
                let own = |it: &Value| without(it, &["objectDefinition", "complianceType"]);
                fields.extend(self.fields([old_body, body], own));
                let was = &was.compliance_type;
                Change {
                    note: (was != kind).then(|| format!("{was} → {kind}")),
                    ..Change::new(object.title(), ChangeKind::Changed, fields)
                }
            }
        };
        self.tell(change);
    }

    fn enforce(&mut self, old: Option<&Managed>, object: &Managed, was_enforced: bool) {
        if object.is_forbidden() {
            let why = "it is an enforced mustnothave, whatever pruneObjectBehavior says";
            return self.effect.deletes(deleted(object), why);
        }
        self.effect.enforces.push(object.title());
        let Some(old) = old else {
            return;
        };
        if object.allows_only_its_fields() && !(old.allows_only_its_fields() && was_enforced) {
            self.switches.only_own_fields.insert(object.title());
        }
        match object.recreate_option.as_str() {
            _ if old.digest == object.digest && was_enforced => {}
            "Always" => {
                let why = "with recreateOption Always, it is deleted and created again wherever it differs";
                self.effect.may_delete(deleted(object), why);
            }
            "IfRequired" if builtin::holds_data(&object.group, &object.kind) => {
                let why = "with recreateOption IfRequired, it is deleted and created again if an immutable field changes";
                self.effect.may_delete(deleted(object), why);
            }
            "IfRequired" => self.effect.notes.push(format!(
                "With recreateOption IfRequired, {} is deleted and created again if an immutable field changes.",
                object.title()
            )),
            _ => {}
        }
    }
}

fn pruning(template: &Template, why: &str) -> String {
    format!(
        "{why}, and pruneObjectBehavior is {}",
        template.prune_object_behavior
    )
}

fn deleted(object: &Managed) -> String {
    match object.kind.as_str() {
        "Namespace" => format!("{} and everything in it", object.title()),
        "CustomResourceDefinition" => format!("{} and every object of its kind", object.title()),
        _ => object.title(),
    }
}

/// Whether `wide` surely selects every namespace that `narrow` does.
fn covers(wide: &Namespaces, narrow: &Namespaces) -> bool {
    let has = |all: &[String], some: &[String]| some.iter().all(|it| all.contains(it));
    let is_any = |it: &Namespaces| it.include.is_empty() || it.include.iter().any(|it| it == "*");
    let is_included = match (is_any(wide), is_any(narrow)) {
        (true, _) => {
            !wide.include.is_empty() || narrow.include.is_empty() || !wide.digest.is_null()
        }
        (false, is_any) => !is_any && has(&wide.include, &narrow.include),
    };
    wide.digest == narrow.digest && is_included && has(&narrow.exclude, &wide.exclude)
}
