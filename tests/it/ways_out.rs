//! Each way out does what it says, when its command is applied to the objects.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::Work::{self, *};
use crate::support::{Folder, Hub, Objects, actions, items, mwrs, text};

fn ways(hub: &Objects) -> Vec<Value> {
    let plan = hub.plan("--ocm-version 1.3");
    items(&plan["findings"])
        .iter()
        .flat_map(|it| items(&it["waysOut"]))
        .filter(|it| it["aim"] == "continue")
        .cloned()
        .collect()
}

fn offered(hub: &Objects) -> Vec<String> {
    ways(hub)
        .iter()
        .map(|way| text(&way["action"]).into())
        .collect()
}

fn stuck(works: &[Work], settings: Value) -> Hub {
    Hub::new(4, works).progressive(settings).long_ago()
}

/// The manifest of the object that a `kubectl patch` changes.
fn patched(hub: &Objects, command: &str) -> Objects {
    let words = shlex::split(command).unwrap();
    let kind = if words[2].starts_with("placements.") {
        "Placement"
    } else {
        "ManifestWorkReplicaSet"
    };
    let mut object = hub.clone().only(kind).manifests();
    let body = words
        .iter()
        .skip_while(|word| *word != "-p")
        .nth(1)
        .unwrap();
    for patch in serde_json::from_str::<Vec<Value>>(body).unwrap() {
        let (parent, last) = text(&patch["path"]).rsplit_once('/').unwrap();
        match object.0[0]
            .pointer_mut(parent)
            .expect("kubectl would refuse this")
        {
            Value::Array(items) => items.insert(last.parse().unwrap(), patch["value"].clone()),
            map => map[last] = patch["value"].clone(),
        }
    }
    object
}

/// The clusters that get the template in a simulation.
fn reached(layers: &[&Objects]) -> BTreeSet<String> {
    let folder = Folder::new();
    let file = |(at, layer): (usize, &&Objects)| {
        format!(" -f {}", folder.write(&at.to_string(), layer.json()))
    };
    let files: String = layers.iter().enumerate().map(file).collect();
    let run = mwrs(&format!("simulate -o json --ocm-version 1.3{files}")).rollout();
    let all = items(&run["waves"]).iter().flat_map(actions);
    all.filter(|it| !it.starts_with("delete"))
        .map(|it| it[7..].to_owned())
        .collect()
}

#[test]
fn the_stated_result_is_what_the_command_brings_about() {
    let canary = json!({"maxConcurrency": 1, "mandatoryDecisionGroups": [{"groupName": "canary"}]});
    let one = json!({"maxConcurrency": 1});
    let labelled = stuck(&[Silent], one.clone()).build().set(
        "ManagedCluster/c1",
        "metadata/labels/name",
        "c1",
    );
    for hub in [
        stuck(&[Failed], canary.clone()).canaries(1).build(),
        stuck(&[Succeeded, Failed], canary).canaries(1).build(),
        stuck(&[Failed], one.clone()).build(),
        stuck(&[Failed], json!({"maxConcurrency": 1, "maxFailures": 1})).build(),
        stuck(
            &[Failed],
            json!({"maxConcurrency": 1, "progressDeadline": "5m"}),
        )
        .build(),
        stuck(&[ApplyFailed], one.clone()).build(),
        stuck(&[Applied], one).without_rules().build(),
        Hub::new(4, &[Failed, Succeeded])
            .per_group(json!({}), 2)
            .long_ago()
            .build(),
        labelled,
    ] {
        let ways = ways(&hub);
        assert!(!ways.is_empty());
        for way in ways {
            let with = reached(&[&hub, &patched(&hub, text(&way["command"]))]);
            let more: Vec<String> = with.difference(&reached(&[&hub])).cloned().collect();
            let said = format!("this template: {}.", more.join(", "));
            assert!(text(&way["result"]).contains(&said), "{way:#} {more:?}");
        }
    }
}

#[test]
fn what_moves_nothing_is_not_offered() {
    // With one slot and no deadline, the failed cluster keeps that slot whatever maxFailures says.
    assert_eq!(
        offered(&stuck(&[Failed], json!({"maxConcurrency": 1})).build()),
        [
            "Raise maxFailures to 1, and raise maxConcurrency to 2.",
            "Raise maxFailures to 1, and set a progressDeadline of 30m.",
            "Take c1 out of the Placement."
        ]
    );
    let both_slots_held = stuck(&[ApplyFailed, Silent], json!({"maxConcurrency": 1})).build();
    assert_eq!(
        offered(&both_slots_held)
            .iter()
            .filter(|it| it.starts_with("Take"))
            .count(),
        0
    );
}

#[test]
fn taking_the_only_canary_out_says_where_the_template_goes() {
    let canary = json!({"maxConcurrency": 1, "mandatoryDecisionGroups": [{"groupName": "canary"}]});
    let run = stuck(&[Failed], canary)
        .canaries(1)
        .build()
        .run("explain --context hub-2");
    let run = run.prints(
        "Take c1 out of the Placement.\n    Then 3 more clusters get this template: c2, c3, c4.",
    );
    run.prints("' --context hub-2\n")
        .prints("No canary is left");
}
