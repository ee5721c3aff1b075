//! The manifests that mwrs says a cluster refuses, against those that a real API server does.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::api_server::{ApiServer, plural};
use crate::support::templates::{Template, config_map, manifest, workload};
use crate::support::{findings, read, text};

const CLUSTER_SCOPED: &str =
    "IngressClass ClusterRoleBinding PriorityClass StorageClass RuntimeClass";

#[derive(Clone, Copy, Debug, PartialEq)]
enum Trial {
    Create,
    Apply,
    Reapply,
}

struct Mutant {
    sound: usize,
    object: Value,
    change: String,
}

/// Each value that differs from this one in one place, with that place.
fn variants(value: &Value) -> Vec<(String, Value)> {
    let own = match value {
        Value::String(_) => json!([
            "",
            "other",
            "Not Valid!",
            "2",
            "2Gi",
            7,
            true,
            "NodePort",
            "Never"
        ]),
        Value::Number(_) => json!([-1, 0, 1, 3, 70000, 1.5, "1", "200%"]),
        Value::Bool(it) => json!([!it, "true"]),
        Value::Array(items) => json!([[], ([&items[..], &items[..1]].concat()), {}]),
        _ => json!([{}, [], "other"]),
    };
    let own = own.as_array().unwrap().iter().filter(|it| *it != value);
    let mut found = Vec::from_iter(own.map(|it| (format!(" = {it:.60}"), it.clone())));
    let mut add = |place: String, edit: &dyn Fn(&mut Value)| {
        let mut copy = value.clone();
        edit(&mut copy);
        found.push((place, copy));
    };
    for (index, item) in value.as_array().into_iter().flatten().enumerate() {
        for (place, new) in variants(item) {
            add(format!("/{index}{place}"), &|it| it[index] = new.clone());
        }
    }
    if let Some(map) = value.as_object() {
        add("/stray".into(), &|it| it["stray"] = "1".into());
        for (key, child) in map {
            add(format!("/{key} removed"), &|it| {
                drop(it.as_object_mut().unwrap().remove(key))
            });
            for (place, new) in variants(child) {
                add(format!("/{key}{place}"), &|it| it[key] = new.clone());
            }
        }
    }
    found
}

fn named(object: &Value, name: String) -> Value {
    let mut object = object.clone();
    object["metadata"] = json!({"name": name});
    if !CLUSTER_SCOPED.split(' ').any(|kind| object["kind"] == kind) {
        object["metadata"]["namespace"] = "default".into();
    }
    object
}

fn template(objects: &[&Value], trial: Trial) -> Template {
    let mut template = Template::empty();
    let mut configs = Vec::new();
    for (index, object) in objects.iter().enumerate() {
        template = template.with(named(object, format!("m{index}x")));
        let group = text(&object["apiVersion"])
            .rsplit_once('/')
            .unwrap_or_default()
            .0;
        let resource = plural(text(&object["kind"]));
        let config = json!({
            "resourceIdentifier": {"group": group, "resource": resource, "namespace": "*", "name": "*"},
            "updateStrategy": {"type": if trial == Trial::Create { "Update" } else { "ServerSideApply" }},
        });
        if !configs.contains(&config) {
            configs.push(config);
        }
    }
    template.set("manifestConfigs", configs)
}

fn predicted(mutants: &[Mutant], sound: &[Value], trial: Trial) -> Vec<bool> {
    let new = template(&Vec::from_iter(mutants.iter().map(|it| &it.object)), trial);
    let old = Vec::from_iter(mutants.iter().map(|it| &sound[it.sound]));
    let run = match trial {
        Trial::Reapply => template(&old, trial).diff(&new, "-o json"),
        _ => new.file().run("check -o json"),
    };
    let messages = errors(&run.json());
    let is_named = |index| messages.iter().any(|it| it.contains(&format!("m{index}x")));
    (0..mutants.len()).map(is_named).collect()
}

fn errors(report: &Value) -> BTreeSet<String> {
    let all = findings(report);
    let refusals = all.iter().filter(|it| {
        it["severity"] == "error"
            && ["manifest-refused", "immutable-field"].contains(&text(&it["code"]))
    });
    refusals.map(|it| text(&it["message"]).to_owned()).collect()
}

/// `MWRS_MUTANTS=1` tries every mutant, and not only each 23rd.
#[test]
fn spoilt_manifests_are_judged_as_a_real_api_server_judges_them() {
    let Some(server) = ApiServer::start() else {
        return;
    };
    let stride = std::env::var("MWRS_MUTANTS").map_or(23, |it| it.parse().unwrap());
    let sound: Vec<Value> = serde_yaml::from_str(&read("testdata/validation/sound.yaml")).unwrap();
    let stored = |index: usize, object: &Value| named(object, format!("stored-{index}"));
    let originals = Vec::from_iter(
        sound
            .iter()
            .enumerate()
            .map(|(index, it)| stored(index, it)),
    );
    assert_eq!(
        server
            .refusals(&originals, true, "")
            .into_iter()
            .flatten()
            .next(),
        None
    );

    let mut is_sound = true;
    for (offset, trial) in [Trial::Create, Trial::Apply, Trial::Reapply]
        .into_iter()
        .enumerate()
    {
        let all = sound.iter().enumerate().flat_map(|(index, original)| {
            let keeps_type = |it: &Value| {
                ["apiVersion", "kind"]
                    .iter()
                    .all(|key| it[key] == original[key])
            };
            let spoilt = variants(original)
                .into_iter()
                .filter(move |(_, it)| keeps_type(it));
            spoilt.map(move |(change, object)| Mutant {
                sound: index,
                object,
                change,
            })
        });
        let mutants = Vec::from_iter(all.skip(offset % stride).step_by(stride));
        let sent = Vec::from_iter(mutants.iter().map(|it| match trial {
            Trial::Reapply => stored(it.sound, &it.object),
            _ => named(&it.object, "new".into()),
        }));
        let real = server.refusals(&sent, trial != Trial::Create, "dryRun=All");
        let ours = mutants
            .chunks(100)
            .flat_map(|chunk| predicted(chunk, &sound, trial));
        let (mut missed, mut false_alarms) = (0, 0);
        for ((mutant, real), ours) in mutants.iter().zip(&real).zip(ours) {
            // An update lets a few objects through that no cluster would create.
            let as_new = || [named(&mutant.object, "new".into())];
            let is_excused = || ours && server.refusals(&as_new(), true, "dryRun=All")[0].is_some();
            if real.is_some() != ours && !(trial == Trial::Reapply && is_excused()) {
                *(if ours { &mut false_alarms } else { &mut missed }) += 1;
                println!(
                    "{trial:?} {} {}: {real:?}",
                    mutant.object["kind"], mutant.change
                );
            }
        }
        let (count, refused) = (mutants.len(), real.iter().flatten().count());
        println!(
            "{trial:?}: {count} mutants, {refused} refused, {missed} missed, {false_alarms} false alarms"
        );
        is_sound &= false_alarms == 0 && missed * 20 <= refused;
    }
    assert!(is_sound);
}

fn refusals_of(template: Template) -> Vec<String> {
    Vec::from_iter(errors(&template.file().run("check -o json").json()))
}

#[test]
fn the_strategy_decides_what_an_unknown_field_does() {
    let mut stray = config_map("a");
    stray["datum"] = json!({"a": "b"});
    for (strategy, code) in [
        ("Update", Some("manifest-field-dropped")),
        ("CreateOnly", Some("manifest-field-dropped")),
        ("ServerSideApply", Some("manifest-refused")),
        ("ReadOnly", None),
    ] {
        let config = json!({"updateStrategy": {"type": strategy}});
        let template = Template::sound().with_configured(stray.clone(), config);
        let report = template.file().run("check -o json").json();
        let all = findings(&report);
        let mut codes = all.iter().map(|it| text(&it["code"]));
        assert_eq!(
            codes.find(|it| it.starts_with("manifest-")),
            code,
            "{strategy}"
        );
    }
}

#[test]
fn what_a_cluster_has_applied_is_not_refused() {
    let budget = manifest("policy/v1beta1", "PodDisruptionBudget", "web", json!({}));
    let old = Template::sound().with(budget);
    Template::sound()
        .diff(&old, "--fail-on stuck")
        .exits(1)
        .prints("policy/v1");
    assert!(errors(&old.diff(&old.clone().released(), "-o json").json()).is_empty());
}

#[test]
fn a_value_that_is_not_known_is_taken_to_be_right() {
    let with = |value: &str| {
        let mut api = workload("Deployment", "api", json!({}));
        api["spec"]["template"]["metadata"]["labels"]["app"] = value.into();
        api["spec"]["template"]["spec"]["containers"][0]["resources"] =
            json!({"limits": {"cpu": value}});
        refusals_of(Template::sound().with(api))
    };
    assert!(with("{{SIZE}}").is_empty());
    assert!(!with("large").is_empty());
}

#[test]
fn nothing_that_has_slipped_in_a_secret_is_printed() {
    let stray = json!({"hunter2": "x", "stringData": {"hunter2 key": "hunter2"}});
    let template = Template::sound().with(manifest("v1", "Secret", "login", stray));
    let run = template.file().run("check -o json").exits(1);
    assert!(run.stdout.contains("manifest-refused") && !run.stdout.contains("hunter2"));
}
