//! Objects of any kind, kept whole: the live workloads that `mwrs health` runs rules on.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use serde_json::Value;

use super::piece::{Cut, Part, Sink, Stop};
use super::{decode, files, stream, yaml};
use crate::problem::Problem;

#[derive(Default)]
struct Documents(Vec<Cut>);

impl Sink for Documents {
    fn begin_list(&mut self, _: &Cut) -> Result<(), Stop> {
        Ok(())
    }

    fn piece(&mut self, _: Part, cut: Cut) -> Result<(), Stop> {
        self.0.push(cut);
        Ok(())
    }
}

/// A Secret is left out, as a rule's error could quote it.
pub fn whole_objects(path: &Path) -> Result<Vec<Value>, Problem> {
    let origin = files::origin(&path.to_string_lossy());
    let file = File::open(path).map_err(|error| files::unreadable(path, &error))?;
    let mut documents = Documents::default();
    let input = BufReader::new(stream::transcode(file));
    if let Err(stop) = yaml::split(input, 1, usize::MAX, &mut documents) {
        return stream::stop_problem(stop, &origin).map_or(Ok(Vec::new()), Err);
    }
    let mut objects = Vec::new();
    for cut in documents.0 {
        let parsed = yaml::parse(&cut.text);
        let mut value = parsed.map_err(|error| error.problem(Part::YamlDocument, &cut, &origin))?;
        match value.get_mut("items").map(Value::take) {
            Some(Value::Array(items)) => objects.extend(items),
            _ => objects.push(value),
        }
    }
    objects.retain(|object| decode::is_object(object) && object["kind"] != "Secret");
    Ok(objects)
}
