//! The flags by which controllers let their release be named.

use std::collections::BTreeMap;

use clap::{Arg, ArgMatches, Args, Command, FromArgMatches};

use crate::catalog;
use crate::controllers::ReleaseFlag;
use crate::report::Model;

/// By controller.
pub struct ReleaseArgs(pub BTreeMap<String, Model>);

/// Each with its controller's name.
fn flags() -> impl Iterator<Item = (&'static str, ReleaseFlag)> {
    catalog::ALL
        .iter()
        .filter_map(|controller| Some((controller.name(), controller.release_flag()?)))
}

impl ReleaseArgs {
    /// The flags that were given, each after a space, to go into a suggested command.
    pub fn as_flags(&self) -> String {
        let given = flags().filter_map(|(controller, flag)| Some((flag, self.0.get(controller)?)));
        given
            .map(|(flag, model)| format!(" --{} {}", flag.name, model.version))
            .collect()
    }
}

impl Args for ReleaseArgs {
    fn augment_args(command: Command) -> Command {
        let arg = |(_, flag): (_, ReleaseFlag)| {
            Arg::new(flag.name)
                .long(flag.name)
                .value_name("VERSION")
                .help(flag.help)
                .value_parser(flag.parse)
        };
        command.args(flags().map(arg))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for ReleaseArgs {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = |(controller, flag): (&str, ReleaseFlag)| {
            Some((
                controller.to_owned(),
                matches.get_one::<Model>(flag.name)?.clone(),
            ))
        };
        Ok(Self(flags().filter_map(given).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        self.0.extend(Self::from_arg_matches(matches)?.0);
        Ok(())
    }
}
