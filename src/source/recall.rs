//! The objects of small files that have been read. Both sides of a merge share nearly all files.

use std::cell::RefCell;
use std::io::Read;

use foldhash::HashMap;
use sha2::{Digest as _, Sha256};

use super::record::Recorder;
use super::stream::{self, Contents, ReadMode};
use crate::problem::Origin;

/// A larger file is a dump, which is read once.
const MOST_BYTES: usize = 1 << 20;

#[derive(Default)]
pub struct Recall(RefCell<HashMap<[u8; 32], Contents>>);

impl Recall {
    pub fn read(&self, mut input: impl Read, file: &Origin, recorder: &Recorder) -> Contents {
        let read = |input: &mut dyn Read| stream::read(input, file, recorder, ReadMode::DEFAULT);
        let mut text = Vec::with_capacity(8 << 10);
        let mut start = (&mut input).take(MOST_BYTES as u64);
        if !recorder.compares || !start.read_to_end(&mut text).is_ok_and(|it| it < MOST_BYTES) {
            return read(&mut text.chain(input));
        }
        let key: [u8; 32] = Sha256::digest(&text).into();
        if let Some(mut same) = self.0.borrow().get(&key).cloned() {
            let lists = [&mut same.objects, &mut same.unmodelled, &mut same.wholes];
            for object in lists.into_iter().flatten() {
                object.origin = file.at_line(object.origin.line());
            }
            return same;
        }
        let contents = read(&mut text.as_slice());
        // Problems and markers name their file too.
        let has_only_objects = contents.problems.is_empty()
            && contents.problems_if_needed.is_empty()
            && contents.markers.is_empty();
        if has_only_objects && recorder.keeps_every_whole() {
            self.0.borrow_mut().insert(key, contents.clone());
        }
        contents
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::catalog;
    use crate::source::files::origin;

    #[test]
    fn a_text_that_is_read_again_has_the_new_files_name() {
        let (recall, recorder) = (
            Recall::default(),
            Recorder::new(catalog::kinds(), "shop", true),
        );
        let text = "# web\napiVersion: cluster.open-cluster-management.io/v1beta1\nkind: Placement\nmetadata:\n  name: web\n";
        for file in ["old.yaml", "new.yaml"].map(origin) {
            let contents = recall.read(text.as_bytes(), &file, &recorder);
            assert_eq!(
                contents.objects[0].origin_at(&"metadata.name".into()),
                file.at_line(5)
            );
            let broken = recall.read("a: [".as_bytes(), &file, &recorder);
            assert_eq!(
                broken.problems[0].origin.as_ref().unwrap().name(),
                file.name()
            );
        }
        assert_eq!(recall.0.borrow().len(), 1);
    }
}
