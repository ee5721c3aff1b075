use std::collections::HashSet;

use crate::k8s::Object;
use crate::projects::ocm::consumers::kinds::POLICY;
use crate::projects::ocm::consumers::summaries::policy::Policy;
use crate::projects::ocm::hub::Hub;
use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("template-name-taken"),
    cause: "Two Policies on one cluster have a template of the same kind and name, or one Policy has it twice. Only one is applied",
    fix: "Rename one of the templates",
};

pub fn findings(hub: &Hub<'_>, object: &Object) -> Vec<Finding> {
    let policy = (*object.kind == POLICY).then(|| Policy::read(object));
    let (mut seen, mut findings) = (HashSet::new(), Vec::new());
    let templates = policy
        .iter()
        .filter(|it| !it.disabled)
        .flat_map(|it| &it.templates);
    for template in templates.filter(|it| !it.name.is_empty()) {
        let (own, title) = (object.title(), template.title());
        let message = match hub.consumers.rival(object, template) {
            _ if !seen.insert(title.clone()) => {
                format!("{own} has {title} twice, and one overwrites the other.")
            }
            Some(rival) => format!(
                "{own} and {} both have {title}, and go to the same clusters. There it can belong to only one, so the other's is never applied.",
                rival.title()
            ),
            None => continue,
        };
        let fix = "Give the template a name of its own. If it prunes, renaming it deletes what it manages.";
        findings.push(
            RULE.warning(message, fix)
                .at(object, "spec.policy-templates"),
        );
    }
    findings
}
