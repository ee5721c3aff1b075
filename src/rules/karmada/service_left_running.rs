use crate::projects::karmada::api::kinds::SERVICE;
use crate::projects::karmada::engine::{Content, Member, Mode};
use crate::projects::karmada::loaded::LoadedService;
use crate::projects::karmada::propagation::policy::Policies;
use crate::projects::karmada::propagation::resource::Reference;
use crate::report::{Code, Finding, Rule};
use crate::words;

pub const RULE: Rule = Rule {
    code: Code("service-left-running"),
    cause: "Deleting a MultiClusterService removes only the marker Works",
    fix: "Delete the Service too",
};

pub fn check(loaded: &LoadedService<'_>) -> Option<Finding> {
    let runs = |member: &Member| {
        let mut works = member.labelled(Content::Service);
        works.any(|work| work.deleted.is_none())
    };
    let running = loaded.members().filter(|(_, member)| runs(member));
    let running: Vec<&String> = running.map(|(name, _)| name).collect();
    let setup = loaded.engine.setup;
    if setup.mode != Mode::Deleting || setup.is_service_deleted || running.is_empty() {
        return None;
    }
    // A policy that selects the Service takes it over, and the report tells of that.
    let service = loaded
        .cx
        .store
        .get(&SERVICE, &loaded.object.namespace, &loaded.object.name);
    let policies = Policies::of_propagation(loaded.cx.store);
    if service.is_some_and(|it| {
        !policies
            .selecting(&Reference::of(it), Some(&it.labels))
            .is_empty()
    }) {
        return None;
    }
    let message = format!(
        "Deletion removes only the marker Works: the Service keeps running on {}.",
        words::few(&running)
    );
    let fix = "Delete the Service too, if it should be removed.";
    Some(RULE.warning(message, fix).targets(running))
}
