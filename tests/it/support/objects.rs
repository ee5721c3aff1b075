//! A set of Kubernetes objects that a test edits.

use serde::Deserialize as _;
use serde_json::{Value, json};

use super::{Run, items, pipe, read};

#[derive(Clone, Debug, Default)]
pub struct Objects(pub Vec<Value>);

/// Sets the field at a path such as `spec/strategy/type`, or removes it for null. `~` is a slash in a key.
pub fn set(object: &mut Value, path: &str, value: Value) {
    let (step, rest) = path
        .split_once('/')
        .map_or((path, None), |(step, rest)| (step, Some(rest)));
    let key = step.replace('~', "/");
    if rest.is_none() && value.is_null() {
        object.as_object_mut().map(|fields| fields.remove(&key));
        return;
    }
    let child = match step.parse::<usize>() {
        Ok(index) if object.is_array() => &mut object[index],
        _ => &mut object[key],
    };
    match rest {
        Some(rest) => set(child, rest, value),
        None => *child = value,
    }
}

/// `Kind`, or `Kind/part-of-name-or-namespace`.
fn is(object: &Value, which: &str) -> bool {
    let (kind, part) = which.split_once('/').unwrap_or((which, ""));
    object["kind"] == kind
        && format!(
            "{}{}",
            object["metadata"]["namespace"], object["metadata"]["name"]
        )
        .contains(part)
}

impl Objects {
    pub fn parse(yaml: &str) -> Self {
        let documents = serde_yaml::Deserializer::from_str(yaml).map(|document| {
            let mut value = serde_yaml::Value::deserialize(document).unwrap();
            value.apply_merge().unwrap();
            serde_json::to_value(value).unwrap()
        });
        Self(
            documents
                .flat_map(|value| {
                    if value.get("items").is_some() {
                        items(&value["items"]).to_vec()
                    } else {
                        vec![value]
                    }
                })
                .collect(),
        )
    }

    pub fn example(path: &str) -> Self {
        Self::parse(&read(&format!("testdata/{path}.yaml")))
    }

    pub fn case(path: &str) -> Self {
        Self::example(&format!("cases/{path}/input"))
    }

    #[track_caller]
    pub fn set(mut self, which: &str, path: &str, value: impl Into<Value>) -> Self {
        assert!(self.0.iter().any(|object| is(object, which)), "no {which}");
        let value = value.into();
        self.0
            .iter_mut()
            .filter(|object| is(object, which))
            .for_each(|object| set(object, path, value.clone()));
        self
    }

    pub fn without(mut self, which: &str) -> Self {
        self.0.retain(|object| !is(object, which));
        self
    }

    pub fn only(mut self, which: &str) -> Self {
        self.0.retain(|object| is(object, which));
        self
    }

    pub fn and(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }

    /// As they would stand in git.
    pub fn manifests(mut self) -> Self {
        for path in [
            "status",
            "metadata/uid",
            "metadata/creationTimestamp",
            "metadata/generation",
            "metadata/resourceVersion",
        ] {
            self.0
                .iter_mut()
                .for_each(|object| set(object, path, Value::Null));
        }
        self
    }

    pub fn list(&self) -> Value {
        json!({"apiVersion": "v1", "items": self.0, "kind": "List"})
    }

    pub fn json(&self) -> String {
        format!("{:#}", self.list())
    }

    pub fn yaml(&self) -> String {
        serde_yaml::to_string(&self.list()).unwrap()
    }

    pub fn run(&self, line: &str) -> Run {
        pipe(&format!("{line} -f -"), self.json())
    }

    #[track_caller]
    pub fn plan(&self, flags: &str) -> Value {
        self.run(&format!("plan -o json {flags}")).rollout()
    }
}
