//! What is kept of a Policy: each template and object by name, with a digest for its body.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::hub_templates;
use crate::controller::fields::without;
use crate::k8s::apply::drop_nulls;
use crate::k8s::secret::fingerprint;
use crate::k8s::{LabelSelector, Object, group_of};
use crate::projects::ocm::api::manifest::{self, Manifest};
use crate::projects::ocm::api::summary::{digest_without, text};
use crate::projects::ocm::api::template::list;

pub const TEMPLATES: &str = "policy-templates";
pub const OBJECTS: &str = "object-templates";
const RAW: &str = "object-templates-raw";
pub const CONFIGURATION: &str = "ConfigurationPolicy";

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Policy {
    pub disabled: bool,
    /// The API server requires the field.
    pub lacks_disabled: bool,
    pub remediation_action: String,
    #[serde(rename = "policy-templates")]
    pub templates: Vec<Template>,
    /// A digest of its other fields.
    pub digest: Value,
    hub_template_reads: Vec<Value>,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Template {
    pub group: String,
    pub kind: String,
    pub name: String,
    pub remediation_action: String,
    pub prune_object_behavior: String,
    pub namespaces: Namespaces,
    /// A digest of the Policies that it waits for, if there are any.
    pub dependencies: String,
    pub objects: Vec<Managed>,
    pub raw: Option<Raw>,
    pub has_hub_templates: bool,
    /// Of its other fields.
    pub digest: String,
}

/// Where an object that names no namespace is put.
#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Namespaces {
    pub include: Vec<String>,
    pub exclude: Vec<String>,
    /// Of its label selector.
    pub digest: Value,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Managed {
    pub group: String,
    pub kind: String,
    pub namespace: String,
    pub name: String,
    /// In lower case.
    pub compliance_type: String,
    pub recreate_option: String,
    /// Its `objectSelector`, in words.
    pub selector: Option<String>,
    pub takes_namespaces: bool,
    /// Of its definition and settings, but not of its `complianceType`.
    pub digest: String,
}

/// `object-templates-raw`, which only each cluster can expand.
#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Raw {
    pub digest: String,
    /// A digest of the lines that can decide which objects it yields.
    pub outline: String,
    /// Whether it can yield a `mustnothave`, or an object that is recreated.
    pub may_delete: bool,
    pub has_only: bool,
}

impl Policy {
    pub fn read(object: &Object) -> Self {
        object.decode_spec().unwrap_or_default()
    }

    pub fn enforces(&self, template: &Template, is_overridden: bool) -> bool {
        let own = &template.remediation_action;
        let action = [&self.remediation_action, own]
            .into_iter()
            .find(|it| !it.is_empty());
        !own.eq_ignore_ascii_case("informonly")
            && (is_overridden || action.is_some_and(|it| it.eq_ignore_ascii_case("enforce")))
    }
}

impl Template {
    pub fn title(&self) -> String {
        format!("{} {}", self.kind, self.name).trim_end().into()
    }

    /// Whether it deletes what it no longer manages, where it is enforced.
    pub fn prunes(&self) -> bool {
        self.kind == CONFIGURATION
            && ["DeleteAll", "DeleteIfCreated"].contains(&&*self.prune_object_behavior)
    }

    pub fn is_gatekeepers(&self) -> bool {
        self.group.ends_with(".gatekeeper.sh")
    }
}

impl Managed {
    pub fn identity(&self) -> ([&str; 4], Option<&str>) {
        let Self {
            group,
            kind,
            namespace,
            name,
            ..
        } = self;
        ([group, kind, namespace, name], self.selector.as_deref())
    }

    pub fn title(&self) -> String {
        let place = Some(&self.namespace).filter(|it| !it.is_empty());
        let place = place.map(|it| format!(" in {it}")).unwrap_or_default();
        match (self.name.as_str(), self.selector.as_deref()) {
            ("", None | Some("")) => format!("every {}{place}", self.kind),
            ("", Some(selector)) => format!("every {}{place} with {selector}", self.kind),
            (name, _) => manifest::title(&self.kind, &self.namespace, name),
        }
    }

    pub fn is_forbidden(&self) -> bool {
        self.compliance_type == "mustnothave"
    }

    pub fn allows_only_its_fields(&self) -> bool {
        self.compliance_type == "mustonlyhave"
    }

    /// With no name and no selector, the controller only reports.
    pub fn is_enforceable(&self) -> bool {
        !self.name.is_empty() || self.selector.is_some()
    }
}

pub fn of(whole: &Value) -> Value {
    let spec = &whole["spec"];
    let kept = ["disabled", "remediationAction", TEMPLATES, "dependencies"];
    let templates = list(&spec[TEMPLATES]).map(|it| template(it, &spec["dependencies"]));
    let mut reads = hub_templates::reads(spec);
    reads.extend(list(&spec[hub_templates::READS]).cloned());
    let policy = Policy {
        disabled: spec["disabled"] == true,
        lacks_disabled: !spec["disabled"].is_boolean(),
        remediation_action: text(&spec["remediationAction"]).into(),
        templates: templates.collect(),
        digest: digest_without(spec, &kept),
        hub_template_reads: reads,
    };
    serde_json::to_value(policy).unwrap_or_default()
}

/// The API server drops nulls on some ways in, and not on others.
fn digest(mut value: Value) -> String {
    drop_nulls(&mut value);
    fingerprint(&value)
}

/// A template's entry without its objects.
pub fn settings(entry: &Value, left_out: &[&str]) -> Value {
    let definition = &entry["objectDefinition"];
    let mut settings = without(definition, &["spec", "status"]);
    settings["spec"] = without(&definition["spec"], left_out);
    for (key, value) in entry.as_object().into_iter().flatten() {
        if key != "objectDefinition" {
            settings[key] = value.clone();
        }
    }
    settings
}

fn template(entry: &Value, of_policy: &Value) -> Template {
    let definition = Manifest(&entry["objectDefinition"]);
    let spec = &definition.0["spec"];
    let selector = &spec["namespaceSelector"];
    let names = |key: &str| list(&selector[key]).map(|it| text(it).into()).collect();
    let awaited = Vec::from_iter(
        list(of_policy)
            .chain(list(&entry["extraDependencies"]))
            .cloned(),
    );
    let mut objects = Vec::from_iter(list(&spec[OBJECTS]).map(managed));
    objects.extend((definition.kind() == "OperatorPolicy").then(|| operator(spec)));
    Template {
        group: definition.group().into(),
        kind: definition.kind().into(),
        name: definition.name().into(),
        remediation_action: text(&spec["remediationAction"]).into(),
        prune_object_behavior: text(&spec["pruneObjectBehavior"]).into(),
        namespaces: Namespaces {
            include: names("include"),
            exclude: names("exclude"),
            digest: digest_without(selector, &["include", "exclude"]),
        },
        dependencies: match awaited.is_empty() {
            true => String::new(),
            false => digest(awaited.into()),
        },
        objects,
        has_hub_templates: hub_templates::are_in(spec),
        raw: spec[RAW].as_str().map(raw),
        digest: digest(settings(entry, &[OBJECTS, RAW, "remediationAction"])),
    }
}

fn managed(entry: &Value) -> Managed {
    let definition = Manifest(&entry["objectDefinition"]);
    let selector = entry
        .get("objectSelector")
        .filter(|_| definition.name().is_empty());
    let selector = selector.map(|it| LabelSelector::deserialize(it).unwrap_or_default());
    Managed {
        group: group_of(definition.api_version()).into(),
        kind: definition.kind().into(),
        namespace: definition.namespace().into(),
        name: definition.name().into(),
        compliance_type: text(&entry["complianceType"]).to_lowercase(),
        recreate_option: text(&entry["recreateOption"]).into(),
        // An empty selector matches everything, and empty texts are not kept.
        selector: selector.map(|it| {
            Some(it.to_string())
                .filter(|it| !it.is_empty())
                .unwrap_or("any labels".into())
        }),
        takes_namespaces: definition.lacks_namespace()
            || (definition.scope().is_none() && definition.namespace().is_empty()),
        digest: digest(without(entry, &["complianceType"])),
    }
}

fn operator(spec: &Value) -> Managed {
    let subscription = &spec["subscription"];
    Managed {
        kind: "Operator".into(),
        namespace: text(&subscription["namespace"]).into(),
        name: text(&subscription["name"]).into(),
        compliance_type: spec["complianceType"]
            .as_str()
            .unwrap_or("musthave")
            .to_lowercase(),
        digest: digest(without(
            spec,
            &["complianceType", "remediationAction", "severity"],
        )),
        ..Managed::default()
    }
}

fn raw(source: &str) -> Raw {
    const DECIDING: [&str; 6] = [
        "kind",
        "name",
        "complianceType",
        "Selector",
        ":=",
        "apiVersion",
    ];
    const CONTROL: [&str; 5] = ["if ", "range ", "else", "end", "with "];
    let mut is_in_action = false;
    let decides = |line: &&str| {
        let mut actions = line.split("{{").skip(1);
        let is_control = |it: &str| {
            let it = it.trim_start_matches("hub").trim_start_matches(['-', ' ']);
            CONTROL.iter().any(|word| it.starts_with(word))
        };
        let key = line.split('{').next().unwrap_or_default();
        let is_flow = key.len() < line.len() && !line[key.len()..].starts_with("{{");
        let decides = is_in_action
            || line.trim_start().starts_with("{{")
            || actions.any(is_control)
            || line.contains(":=")
            || (DECIDING.iter()).any(|it| if is_flow { line } else { key }.contains(it));
        if let Some(last) = line.rfind("{{").max(line.rfind("}}")) {
            is_in_action = line[last..].starts_with("{{");
        }
        decides
    };
    let lower = source.to_lowercase();
    let mut types = lower.lines().filter(|it| it.contains("compliancetype"));
    Raw {
        digest: digest(source.into()),
        outline: digest(source.lines().filter(decides).collect()),
        may_delete: lower.contains("mustnothave")
            || source.contains("recreateOption")
            || types.any(|it| it.contains("{{")),
        has_only: lower.contains("mustonlyhave"),
    }
}
