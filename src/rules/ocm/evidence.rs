//! How a finding names its clusters, and quotes their work agents.

use crate::report::{Finding, Target};
use crate::words;

/// `edge-1, edge-2, edge-3 and 4 more`. A cluster that has a row for each of two refs is named once.
pub fn few(rows: &[Target]) -> String {
    let mut names: Vec<&String> = rows.iter().map(|row| &row.name).collect();
    names.dedup();
    words::few(&names)
}

/// Gives the finding its clusters, since when they are so, and what their agents say.
pub fn with_evidence(finding: Finding, rows: &[Target]) -> Finding {
    let mut said: Vec<(&String, Vec<&String>)> = Vec::new();
    for row in rows {
        let Some(detail) = &row.detail else { continue };
        match said.iter().position(|(other, _)| *other == detail) {
            Some(index) => said[index].1.push(&row.name),
            None if said.len() < Finding::MOST_EVIDENCE => said.push((detail, vec![&row.name])),
            None => {}
        }
    }
    finding
        .targets(rows.iter().map(|row| &row.name))
        .since(rows.iter().filter_map(|row| row.since).min())
        .evidence(
            said.into_iter()
                .map(|(detail, names)| format!("{}: {detail}", words::few(&names))),
        )
}
