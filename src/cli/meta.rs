//! `mwrs completions` and `mwrs schema`: what the program says about itself.

use clap::ValueEnum;
use clap_complete::Shell;

use super::{Exit, program, ui};
use crate::catalog;
use crate::render::data;
use crate::report::{Placements, Report};

#[derive(clap::Args)]
pub struct CompletionsArgs {
    /// The shell to complete commands in
    shell: Shell,
}

#[derive(clap::Args)]
pub struct SchemaArgs {
    /// Whose output; every command but `placement` prints a report
    #[arg(default_value = "report")]
    output: Output,
}

#[derive(Clone, Copy, ValueEnum)]
enum Output {
    Report,
    Placement,
}

pub fn completions(args: &CompletionsArgs) -> anyhow::Result<Exit> {
    // clap_complete panics on a closed pipe, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut program(), "mwrs", &mut script);
    ui::write(|out| Ok(out.write_all(&script)?))?;
    Ok(Exit::Done)
}

pub fn schema(args: &SchemaArgs) -> anyhow::Result<Exit> {
    let codes = catalog::codes();
    let reasons: Vec<_> = catalog::ALL
        .iter()
        .flat_map(|controller| controller.about().reasons)
        .copied()
        .collect();
    let schema = match args.output {
        Output::Report => data::schema::<Report>(&codes, &reasons),
        Output::Placement => data::schema::<Placements>(&codes, &reasons),
    };
    ui::write(|out| Ok(data::json(out, &schema)?))?;
    Ok(Exit::Done)
}
