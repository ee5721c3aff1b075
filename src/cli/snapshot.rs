//! `mwrs snapshot`.

use std::io::{BufWriter, Write as _};
use std::path::{Path, PathBuf};

use anyhow::Context as _;
use clap::ValueHint;

use super::args::InputArgs;
use super::input::Input;
use super::{Exit, ui};
use crate::controllers::{self, Purpose, Scope};
use crate::k8s::{Object, secret};
use crate::problem::Problem;
use crate::report::ModelSource;
use crate::source::snapshot::{self, Header};
use crate::words;

#[derive(clap::Args)]
pub struct Args {
    /// Write this file, whole or not at all [default: stdout]
    #[arg(long, value_name = "PATH", value_hint = ValueHint::FilePath)]
    output_file: Option<PathBuf>,
    #[command(flatten)]
    input: InputArgs,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let (input, mut store) = Input::load(&args.input, Scope::default(), Purpose::Change)?;
    let mut header = Header::new(&store, &controllers::kinds(), input.now());
    header.namespaces = input.scope.namespaces.clone().or(header.namespaces);
    header.salt = input
        .snapshot
        .as_ref()
        .and_then(|earlier| earlier.salt.clone());
    if header.salt.is_none() && !args.input.show_secrets {
        secret::seal(&mut store, header.salt.insert(salt()?));
    }
    let cx = input.context(&store);
    let mut objects: Vec<&Object> = Vec::new();
    let mut rollouts = 0;
    for controller in &input.controllers {
        let own = controller.plan(&cx)?.rollouts.len();
        let model = controller.model(&cx);
        if own > 0 || model.source != ModelSource::Assumed {
            header.releases.insert(controller.name().into(), model);
        }
        rollouts += own;
        let all = controller.kinds().iter().flat_map(|kind| store.all(kind));
        objects.extend(
            all.map(AsRef::as_ref)
                .filter(|object| controller.keeps(&cx, object)),
        );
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
    input.require(&store, rollouts, "rollout")?;
    match &args.output_file {
        None => ui::write(|out| snapshot::write(out, &header, &objects))?,
        Some(path) => {
            write_file(path, &header, &objects).map_err(|error| {
                let message = format!("cannot write {}: {}", path.display(), error.root_cause());
                Problem::new(
                    message,
                    "Check that its folder exists and is writable. An earlier file is untouched.",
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

fn salt() -> anyhow::Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes)
        .ok()
        .context("the system gives no random numbers for the salt")?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}

fn write_file(path: &Path, header: &Header, objects: &[&Object]) -> anyhow::Result<()> {
    // Renaming over a link or a device would replace it instead of writing to it.
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    anyhow::ensure!(!path.exists() || path.is_file(), "it is not a regular file");
    let folder = path
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."));
    let mut out = BufWriter::new(tempfile::NamedTempFile::new_in(folder)?);
    snapshot::write(&mut out, header, objects)?;
    out.flush()?;
    let file = out.into_inner()?;
    file.as_file().sync_all()?;
    file.persist(&path)?;
    Ok(())
}
