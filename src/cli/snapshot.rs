//! `mwrs snapshot`.

use std::path::{Path, PathBuf};

use clap::ValueHint;

use super::input::Input;
use super::input_args::InputArgs;
use super::made_up::ClustersArg;
use super::{Exit, ui};
use crate::catalog::{self, scaffold::made_up::Running};
use crate::controller::{Purpose, Scope, kinds_with_role};
use crate::disk;
use crate::interrupt::Hold;
use crate::k8s::{Object, Role};
use crate::problem::Problem;
use crate::report::ModelSource;
use crate::source::redact;
use crate::source::snapshot::{self, Header};
use crate::words;

#[derive(clap::Args)]
pub struct Args {
    /// Write to this file, or to stdout for - [default: stdout]
    #[arg(long, value_name = "PATH", value_hint = ValueHint::FilePath)]
    output_file: Option<PathBuf>,
    #[command(flatten)]
    clusters: ClustersArg,
    #[command(flatten)]
    input: InputArgs,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let (input, mut store) = Input::load(&args.input, Scope::default(), Purpose::Change)?;
    args.clusters
        .add_to(&mut store, &input, Running::ThisRelease)?;
    let mut header = Header::new(&store, &catalog::kinds(), input.source.now());
    header.namespaces = input.source.scope.namespaces.clone().or(header.namespaces);
    if let Some(earlier) = &input.source.snapshot {
        header.salt.clone_from(&earlier.salt);
        header.rounds = earlier.rounds;
        (header.secret_variables).clone_from(&earlier.secret_variables);
    }
    if !args.input.show_secrets {
        redact::seal(&mut store, &mut header, &input.source.known.borrow())?;
    }
    let cx = input.context(&store);
    let mut objects: Vec<&Object> = Vec::new();
    let mut found = 0;
    for controller in &input.controllers {
        let own = controller.plan(cx, input.settings())?.rollouts.len();
        let model = controller.about().model(&cx);
        if own > 0 || model.source != ModelSource::Assumed {
            header
                .releases
                .insert(controller.about().name.into(), model);
        }
        found += own
            + kinds_with_role(*controller, Role::Authored)
                .chain(kinds_with_role(*controller, Role::Consumer))
                .flat_map(|kind| cx.in_scope(kind))
                .count();
        objects.extend(controller.needed(&cx).into_iter().map(AsRef::as_ref));
    }
    objects.sort_by_key(|object| {
        (
            object.kind.group,
            object.kind.name,
            &object.namespace,
            &object.name,
        )
    });
    objects.dedup_by(|a, b| std::ptr::eq(*a, *b));
    input.require(&store, found, "rollout or Placement")?;
    match args.output_file.as_ref().filter(|path| *path != "-") {
        None => ui::write(|out| snapshot::write(out, &header, &objects))?,
        Some(path) => {
            write_file(path, &header, &objects).map_err(|error| {
                if let Some(obstacle) = error.downcast_ref::<disk::Obstacle>() {
                    return Problem::new(
                        format!("cannot replace {}", path.display()),
                        format!("{obstacle} It is untouched. Remove it first, or name another file."),
                    );
                }
                let message = format!("cannot write {}: {}", path.display(), error.root_cause());
                Problem::new(
                    message,
                    "Check that its folder exists, and that you may write there. An earlier file is untouched.",
                )
            })?;
            ui::note(&format!(
                "saved {} to {}",
                words::count(objects.len(), "object"),
                path.display()
            ));
        }
    }
    Ok(Exit::Done)
}

fn write_file(path: &Path, header: &Header, objects: &[&Object]) -> anyhow::Result<()> {
    let staged = disk::stage(path, |out| snapshot::write(out, header, objects))?;
    Ok(staged.commit(&Hold::new()?)?)
}
