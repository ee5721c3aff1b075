//! `-f`, `-k` and `--render`, in the order in which they were given.

use std::path::PathBuf;

use clap::builder::NonEmptyStringValueParser;
use clap::{ArgMatches, Args, Command, FromArgMatches, ValueHint};

use crate::source::Feed;

#[derive(Args)]
struct Flags {
    /// A file, a folder or - for stdin; each -f, -k and --render is applied on top of the earlier ones [default: the live hub]
    #[arg(short = 'f', long = "filename", value_name = "PATH", value_hint = ValueHint::AnyPath)]
    files: Vec<PathBuf>,
    /// A folder to render with the kustomize or kubectl on PATH
    #[arg(short = 'k', long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    kustomize: Vec<PathBuf>,
    /// The output of a shell command, such as 'helm template ./chart'
    #[arg(long, value_name = "COMMAND", value_hint = ValueHint::CommandString)]
    #[arg(value_parser = NonEmptyStringValueParser::new())]
    render: Vec<String>,
}

/// clap's derive keeps the order within a flag, but not between flags.
pub struct Feeds(pub Vec<Feed>);

impl FromArgMatches for Feeds {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let flags = Flags::from_arg_matches(matches)?;
        let places = |id| matches.indices_of(id).into_iter().flatten();
        let has_several = flags.render.len() > 1;
        let commands = (flags.render.into_iter().zip(1..)).map(|(text, number)| Feed::Command {
            text,
            number: has_several.then_some(number),
        });
        let mut feeds = Vec::from_iter(places("render").zip(commands));
        feeds.extend(places("files").zip(flags.files.into_iter().map(Feed::Files)));
        feeds.extend(places("kustomize").zip(flags.kustomize.into_iter().map(Feed::Kustomize)));
        feeds.sort_by_key(|(place, _)| *place);
        Ok(Self(feeds.into_iter().map(|(_, feed)| feed).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}

impl Args for Feeds {
    fn augment_args(command: Command) -> Command {
        Flags::augment_args(command)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Flags::augment_args_for_update(command)
    }
}
