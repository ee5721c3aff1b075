//! `mwrs new`.

use std::collections::HashMap;

use serde_json::Value;

use super::input::Input;
use super::input_args::InputArgs;
use super::tally::Tally;
use super::{Exit, ui};
use crate::catalog::scaffold::wrap;
use crate::controller::{Purpose, Scope};
use crate::edit;
use crate::fix::{self, Destination};
use crate::k8s::{LabelSelector, secret};
use crate::problem::{Problem, Problems};
use crate::report::{Report, Severity};
use crate::source::texts::{Medium, Text};
use crate::source::{Repository, Unread, yaml};

const OUTPUT: &str = "<stdout>";

#[derive(clap::Args)]
#[command(mut_arg("files", |arg| arg.help("The application's manifests: a file, a folder or - for stdin")))]
#[command(mut_arg("namespace", |arg| arg.help("The rollout's namespace on the hub; manifests that have none get it too")))]
pub struct Args {
    /// The name of the rollout and of its Placement
    #[arg(value_name = "NAME", value_parser = parse_label)]
    name: String,
    /// Only the clusters with these labels, such as env=prod [default: every cluster of the set]
    #[arg(long, value_name = "SELECTOR")]
    select: Option<LabelSelector>,
    /// The clusters with these labels get each release first
    #[arg(long, value_name = "SELECTOR")]
    canary: Option<LabelSelector>,
    /// The ManagedClusterSet to select from
    #[arg(long, value_name = "NAME", default_value = "global", value_parser = parse_label)]
    set: String,
    #[command(flatten)]
    input: InputArgs,
}

/// The name becomes the value of a label on every work.
fn parse_label(text: &str) -> Result<String, &'static str> {
    let is_allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
    let is_valid = (1..=63).contains(&text.len())
        && text.chars().all(is_allowed)
        && text.trim_matches('-') == text;
    is_valid
        .then(|| text.into())
        .ok_or("give up to 63 lowercase letters, digits and hyphens")
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    if args.input.feeds().is_empty() {
        return Err(Problem::new(
            "new needs the application's manifests",
            "Name them with -f, -k or --render.",
        )
        .into());
    }
    let mut input = Input::new(&args.input, Scope::default(), Purpose::Plan, false)?;
    let manifests = manifests(&input.source.read_texts(args.input.feeds(), false)?)?;
    if let Some(manifest) = manifests
        .iter()
        .find(|it| !args.input.show_secrets && secret::holds_any(it))
    {
        let message = format!(
            "{} has credentials, which the rollout would show",
            wrap::title(manifest)
        );
        let hint = "Deliver them another way, such as an ExternalSecret. Or give --show-secrets, if the output goes somewhere safe.";
        return Err(Problem::new(message, hint).into());
    }
    let options = wrap::Options {
        name: &args.name,
        namespace: args.input.namespace.as_deref(),
        select: args.select.as_ref(),
        canary: args.canary.as_ref(),
        set: &args.set,
    };
    let wrapped = wrap::wrap(&options, manifests);
    let draft = wrapped
        .objects
        .each_ref()
        .map(yaml::to_string)
        .join("---\n");
    let text = Text {
        name: OUTPUT.into(),
        medium: Medium::Stdin,
        store: input.source.read_again(OUTPUT, &draft)?,
        bytes: draft.clone().into(),
        layer: 0,
        is_snapshot: false,
        is_found: false,
    };
    let check = |files: &Repository| {
        let tally = Tally::skipping(&mut files.clone(), &input, &mut Unread::default())?;
        Problems::check(tally.problems)?;
        Ok(input.hidden(Report::new(tally.outcome, input.source.now(), &[])))
    };
    let fixes = fix::run(&input.source, vec![text], Destination::Stream, &check)?;
    let fixed = fixes.files.first().map_or(&draft, |file| &file.new);
    ui::write(|out| Ok(out.write_all(wrap::with_comments(fixed).as_bytes())?))?;

    wrapped.notes.iter().for_each(|note| ui::note(note));
    let mut codes = Vec::from_iter(fixes.made.iter().map(|it| it.code.0));
    codes.sort_unstable();
    codes.dedup();
    if !codes.is_empty() {
        ui::note(&format!(
            "Added the health rules and settings that prevent these findings: {}.",
            codes.join(", ")
        ));
    }
    let left = Vec::from_iter(
        fixes
            .after
            .all_findings()
            .filter(|it| it.severity < Severity::Note),
    );
    for finding in &left {
        ui::warn(&format!(
            "{}: {} {}",
            finding.code, finding.message, finding.fix
        ));
    }
    Ok(Exit::unless_failed(
        left.iter().all(|it| it.severity != Severity::Error),
    ))
}

/// Each object as it is written. A later copy of an object replaces an earlier one.
fn manifests(texts: &[Text]) -> Result<Vec<Value>, Problem> {
    let mut all = Vec::<Value>::new();
    let mut places = HashMap::new();
    for text in texts
        .iter()
        .filter(|it| it.store.everything().next().is_some() || !it.store.unmodelled.is_empty())
    {
        let content = str::from_utf8(&text.bytes).map_err(|_| {
            Problem::new(
                format!("{} is not in UTF-8, so it cannot be copied", text.name),
                "Convert it first, as in `iconv -f UTF-16 -t UTF-8`.",
            )
        })?;
        let mut pending = Vec::new();
        for document in edit::documents(content).into_iter().rev() {
            let is_blank = document
                .text
                .lines()
                .all(|line| line.trim().is_empty() || line.trim().starts_with('#'));
            let unread = || {
                Problem::new(
                    format!("{} has a document that cannot be copied", text.name),
                    "Write it again with `kubectl create --dry-run=client -o yaml`.",
                )
            };
            pending.extend(
                document
                    .value
                    .map(Ok)
                    .or((!is_blank).then(|| Err(unread())))
                    .transpose()?,
            );
        }
        while let Some(value) = pending.pop() {
            let kind = value["kind"].as_str().unwrap_or_default().to_owned();
            match value["items"].as_array() {
                Some(items) if kind.ends_with("List") => {
                    pending.extend(items.iter().rev().cloned())
                }
                _ if kind == "Kustomization"
                    && value["apiVersion"]
                        .as_str()
                        .is_none_or(|it| it.starts_with("kustomize.config")) =>
                {
                    return Err(Problem::new(
                        format!("{} is a kustomization, which must be rendered", text.name),
                        "Give its folder with -k.",
                    ));
                }
                _ if kind.is_empty() => {}
                _ => {
                    let id = [
                        &value["apiVersion"],
                        &value["kind"],
                        &value["metadata"]["namespace"],
                        &value["metadata"]["name"],
                    ]
                    .map(Value::to_string);
                    match *places.entry(id).or_insert(all.len()) {
                        place if place < all.len() => all[place] = value,
                        _ => all.push(value),
                    }
                }
            }
        }
    }
    match all.is_empty() {
        true => Err(Problem::new(
            "the input has no manifests",
            "Check -f, -k and --render.",
        )),
        false => Ok(all),
    }
}
