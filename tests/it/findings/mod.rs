//! Every finding code, with an input that raises it and a near one that does not.

mod agent;
mod ocm;

use std::collections::BTreeSet;

use serde_json::Value;

use self::agent::agent_rows;
use self::ocm::ocm_rows;
use crate::add_ons::findings::add_on_rows;
use crate::cluster_api::findings::cluster_api_rows;
use crate::consumers::deliveries::delivery_rows;
use crate::everyday::everyday_rows;
use crate::fleet::findings::fleet_rows;
use crate::gardener::findings::gardener_rows;
use crate::karmada::findings::karmada_rows;
use crate::on_call::on_call_rows;
use crate::support::{Folder, Hub, Objects, findings, items, mwrs, read, text};

/// Layers of objects, and the flags of `plan`, or `health` or `check` in its place. For `diff`, the
/// first layer is the base.
pub struct Input(pub Vec<Objects>, pub &'static str);

impl From<Objects> for Input {
    fn from(objects: Objects) -> Self {
        Self(vec![objects], "--ocm-version 1.3")
    }
}

impl From<Hub> for Input {
    fn from(hub: Hub) -> Self {
        hub.build().into()
    }
}

impl Input {
    fn severities(&self, code: &str) -> Vec<String> {
        let folder = Folder::new();
        let files: String = self
            .0
            .iter()
            .enumerate()
            .map(|(at, layer)| {
                let flag = if at == 0 && self.1 == "diff" {
                    "--base"
                } else {
                    "-f"
                };
                format!(" {flag} {}", folder.write(&at.to_string(), layer.json()))
            })
            .collect();
        let now = if self.0[0]
            .0
            .iter()
            .any(|object| text(&object["apiVersion"]).contains("fleet.io"))
        {
            "--now 2026-09-01T12:00:00Z"
        } else {
            ""
        };
        let verb = if ["health", "check", "diff", "explain"]
            .iter()
            .any(|it| self.1.starts_with(it))
        {
            ""
        } else {
            "plan"
        };
        let report = mwrs(&format!("{verb} {} -o json{files} {now}", self.1))
            .exits(0)
            .json();
        let found = findings(&report)
            .into_iter()
            .filter(|finding| finding["code"] == code);
        found
            .inspect(|finding| assert!(finding["message"] != "" && finding["fix"] != ""))
            .map(|finding| text(&finding["severity"]).to_owned())
            .collect()
    }
}

pub struct Row(&'static str, &'static str, Input, Input);

pub fn row(
    code: &'static str,
    severity: &'static str,
    raises: impl Into<Input>,
    quiet: impl Into<Input>,
) -> Row {
    Row(code, severity, raises.into(), quiet.into())
}

fn check(rows: &[Row]) {
    for Row(code, severity, raises, quiet) in rows {
        assert_eq!(
            raises.severities(code).first().map(String::as_str),
            Some(*severity),
            "{code}"
        );
        assert_eq!(quiet.severities(code), [""; 0], "{code}");
    }
}

#[test]
fn ocm() {
    check(&ocm_rows());
    check(&on_call_rows());
}

#[test]
fn agent() {
    check(&agent_rows());
}

#[test]
fn deliveries() {
    check(&delivery_rows());
}

#[test]
fn add_ons() {
    check(&add_on_rows());
}

#[test]
fn fleet() {
    check(&fleet_rows());
}

#[test]
fn karmada() {
    check(&karmada_rows());
    check(&everyday_rows());
}

#[test]
fn cluster_api() {
    check(&cluster_api_rows());
}

#[test]
fn gardener() {
    check(&gardener_rows());
}

#[test]
fn every_code_has_a_row_here_and_one_in_the_docs() {
    let schema: Value = serde_json::from_str(&read("docs/schema/report.json")).unwrap();
    let codes: BTreeSet<&str> = items(&schema["$defs"]["Code"]["enum"])
        .iter()
        .map(text)
        .collect();
    let tables = [
        ocm_rows(),
        on_call_rows(),
        agent_rows(),
        add_on_rows(),
        delivery_rows(),
        everyday_rows(),
        fleet_rows(),
        karmada_rows(),
        cluster_api_rows(),
        gardener_rows(),
    ];
    assert_eq!(
        tables
            .iter()
            .flatten()
            .map(|row| row.0)
            .collect::<BTreeSet<_>>(),
        codes
    );
    let page = read("docs/findings.md");
    assert_eq!(
        page.lines()
            .filter_map(|line| line.strip_prefix("| `")?.split('`').next())
            .collect::<BTreeSet<_>>(),
        codes
    );
}
