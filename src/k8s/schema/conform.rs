//! Makes a value fit its table, as the API server of one release would.

use serde_json::Value;

use super::walk::Walk;
use super::{Issue, Table, Version, metadata};
use crate::k8s::FieldPath;

#[derive(Clone, Copy)]
pub struct Conform {
    pub version: Version,
    /// For objects that a hub has stored: it may know fields that the tables do not, and it has
    /// applied its own patterns, sizes and rules.
    pub keeps_unknown: bool,
}

impl Conform {
    /// Leaves `value` as a lenient client would get it stored, less any field of the wrong type.
    pub fn apply(self, table: &'static Table, value: &mut Value, path: &FieldPath) -> Vec<Issue> {
        Walk::new(self.version, self.keeps_unknown, metadata::of_manifest).run(table, value, path)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::k8s::schema::{Change, Fault};

    const TEXT: &str = r#"spec map
  fast bool
  name string {"required":true,"minLength":1}
  ports list {"keys":["port"]}
    - map
      port int32
      probe map
        timeout string
  settings map
    retries int32 {"default":3,"minimum":0,"maximum":9}
"#;
    static TABLE: Table = Table::new(
        TEXT,
        &[("fast", Change::Since(Version { major: 1, minor: 2 }))],
    );

    fn conform(mut value: Value, minor: u32) -> (Value, Vec<Issue>) {
        let conform = Conform {
            version: Version { major: 1, minor },
            keeps_unknown: false,
        };
        let issues = conform.apply(&TABLE, &mut value, &"spec".into());
        (value, issues)
    }

    #[test]
    fn defaults_are_filled_in_and_newer_fields_dropped() {
        let written = json!({"name": "a", "settings": {}, "fast": true});
        let (stored, issues) = conform(written.clone(), 1);
        assert_eq!(stored, json!({"name": "a", "settings": {"retries": 3}}));
        assert!(matches!(
            issues.as_slice(),
            [Issue {
                fault: Fault::TooNew(_),
                ..
            }]
        ));
        assert!(conform(written, 2).1.is_empty());
    }

    #[test]
    fn an_unknown_field_says_which_was_meant() {
        let settings = json!({"fast": true, "timeout": "1s"});
        let (_, issues) = conform(json!({"nmae": "a", "retries": 1, "settings": settings}), 2);
        let meant = |issue: &Issue| match &issue.fault {
            Fault::Unknown {
                meant: Some(meant), ..
            } => format!("{}: {meant}", issue.path),
            _ => issue.path.to_string(),
        };
        assert_eq!(
            issues.iter().map(meant).collect::<Vec<_>>(),
            [
                "spec.nmae: name",
                "spec.retries: settings.retries",
                "spec.settings.fast: fast one level higher",
                "spec.settings.timeout: spec.ports[].probe.timeout",
            ]
        );
    }

    #[test]
    fn only_an_exact_repeat_may_simply_go() {
        let ports = json!([{"port": 1}, {"port": 1}, {"port": 1, "probe": {}}]);
        let (_, issues) = conform(json!({"name": "a", "ports": ports}), 2);
        let faults: Vec<&Fault> = issues.iter().map(|issue| &issue.fault).collect();
        assert!(matches!(
            faults.as_slice(),
            [Fault::Repeated(_), Fault::Broken { .. }]
        ));
    }
}
