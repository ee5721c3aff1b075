use crate::k8s::schema::Consequence;
use crate::k8s::{FieldPath, Object};
use crate::report::{Code, Finding, Fix, Rule};

pub const RULE: Rule = Rule {
    code: Code::INVALID_VALUE,
    cause: "The [schema or a webhook](schemas.md) rejects the value. Or OCM stores it, and then skips the placementRef (`maxConcurrency: \"2\"`), empties the Placement or stops a controller (`minSuccessTime: 1d`)",
    fix: "Write the suggested value",
};

pub fn missing(object: &Object, path: &FieldPath) -> Finding {
    let message = format!("{path} is required: the API server rejects the object.");
    if *path == "spec".into() && object.kind.name == "Placement" {
        let fix = "Set spec. An empty one selects every cluster of the sets that are bound.";
        return RULE.error(message, fix);
    }
    RULE.error(message, Fix::Set(path.clone()))
}

pub fn overflow(path: &FieldPath, what: Consequence) -> Finding {
    let message = format!("{path} is over 292 years. {}", consequence(what));
    RULE.error(message, "Shorten it.")
}

pub fn wrong_type(path: &FieldPath, wanted: &str, wants_text: bool) -> Finding {
    let quote = match wants_text {
        true => " Quote it if YAML reads it as a number or a boolean; a duration needs a unit.",
        false => "",
    };
    let message = format!("{path} has the wrong type: the API server rejects the object.");
    RULE.error(message, format!("Make it {wanted}.{quote}"))
}

pub fn unwanted(path: &FieldPath, value: &str, wanted: &str, what: Consequence) -> Finding {
    let message = format!("{path} is {value}. {}", consequence(what));
    RULE.error(message, format!("Write {wanted}."))
        .particular_to(value)
}

pub fn repeated(path: &FieldPath, what: Consequence) -> Finding {
    let message = format!("{path} repeats an earlier item. {}", consequence(what));
    RULE.error(message, Fix::Remove(path.clone()))
}

pub fn broken(path: &FieldPath, how: &str, fix: &str, what: Consequence) -> Finding {
    let message = format!("{path} {how}. {}", consequence(what));
    RULE.error(message, fix).particular_to(how)
}

pub fn consequence(consequence: Consequence) -> &'static str {
    match consequence {
        Consequence::Refused => "The API server rejects the object.",
        Consequence::RefusedByWebhook => "The admission webhook rejects the object.",
        Consequence::SkipsEntry => {
            "The API server accepts that, but the controller then skips this placementRef, and can report PlacementRolledOut: Complete with nothing deployed."
        }
        Consequence::StopsController => {
            "The API server accepts that, but once it is stored the controller stops for every ManifestWorkReplicaSet on the hub."
        }
        Consequence::HaltsAddOn => {
            "The API server accepts that, but then no cluster gets new configs of this add-on, from any Placement. Installs and uninstalls continue."
        }
        Consequence::StopsAddOnManager => {
            "The API server accepts that as v1alpha1, but once it is stored the add-on manager stops for every add-on on the hub."
        }
        Consequence::Undecodable => {
            "The API server accepts that, but the controller then cannot decode the object."
        }
        Consequence::StopsScheduler => {
            "The API server accepts that, but the hub's scheduler then panics on it, and the Placement's decisions stay as they are."
        }
        Consequence::SelectsNothing => {
            "The API server accepts that, but the Placement then selects no cluster, and its ManifestWorks are deleted."
        }
        Consequence::Idle => "The API server accepts that, but nothing is rolled out.",
        Consequence::EmptiesSet => {
            "The API server accepts that, but no cluster can then be selected through this set."
        }
    }
}
