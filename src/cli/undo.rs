//! `mwrs undo`.

use super::input::Input;
use super::input_args::InputArgs;
use super::values::parse_name;
use super::{Exit, diff, ui};
use crate::analysis::Undo;
use crate::controller::{Purpose, Scope};
use crate::k8s::secret;
use crate::problem::Problem;
use crate::render::{self, View};
use crate::report::Report;
use crate::source::yaml;

#[derive(clap::Args)]
pub struct Args {
    /// The rollout, as NAME, NAMESPACE/NAME or KIND/NAME
    #[arg(value_name = "NAME", value_parser = parse_name)]
    scope: Scope,
    /// The version to go back to, as `mwrs explain` names it [default: the earlier one that works on the most clusters]
    #[arg(long, value_name = "VERSION")]
    to: Option<String>,
    #[command(flatten)]
    input: InputArgs,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let (mut input, store) = Input::load(&args.input, args.scope.clone(), Purpose::Plan)?;
    let mut all = Vec::new();
    for controller in &input.controllers {
        all.extend(controller.undo(input.context(&store), input.settings(), args.to.as_deref())?);
    }
    input.require(&store, all.len(), "rollout")?;
    let Ok([undo]) = <[_; 1]>::try_from(all) else {
        let hint = "Name it as NAMESPACE/NAME, or as KIND/NAME with -n.";
        return Err(Problem::new("undo needs exactly one rollout", hint).into());
    };
    let undo = undo?;
    let text = yaml::to_string(&undo.manifest);
    refuse_hidden(&undo, &text, &input, args)?;
    let merge = input.source.merge_of(&store, &text)?;
    let report = Report::new(diff::outcome(&input, &merge)?, input.source.now(), &[]);
    let report = input.hidden(report);
    ui::write(|out| Ok(out.write_all(text.as_bytes())?))?;
    ui::aside(&render::diff::page(&report, &View::default()));
    ui::note("nothing was changed. Apply or commit this manifest to roll back");
    Ok(Exit::Done)
}

/// A manifest with a value left out would overwrite that value on every cluster.
fn refuse_hidden(undo: &Undo, text: &str, input: &Input<'_>, args: &Args) -> Result<(), Problem> {
    let version = &undo.version;
    let live = "Pipe it from the live hub straight into kubectl: `mwrs undo NAME --show-secrets | kubectl apply -f -`. Or revert the commit in git.";
    if secret::holds_digest(text) {
        let message = format!(
            "the template of {version} has credentials, of which a snapshot keeps only digests"
        );
        return Err(Problem::new(message, live));
    }
    let is_hidden = || secret::holds_any(&undo.manifest) || input.source.known.borrow().is_in(text);
    if !args.input.show_secrets && is_hidden() {
        let message =
            format!("the template of {version} has credentials, which its manifest would show");
        return Err(Problem::new(message, live));
    }
    Ok(())
}
