//! Bounds on input, so that no file can exhaust time or memory. `docs/input.md` lists them.

/// One document, or one item of a List. etcd holds at most 1.5 MiB an object.
pub const OBJECT_BYTES: usize = 8 << 20;
/// A List above this is read item by item.
pub const WHOLE_LIST_BYTES: usize = 128 << 10;
/// Objects above this are parsed one at a time, whatever the number of cores.
pub const PARALLEL_OBJECT_BYTES: usize = 1 << 20;
/// Maps and lists inside each other. serde_json has the same limit.
pub const DEPTH: usize = 128;
/// Punctuation that can start a value, in one object. Each value costs some 100 bytes to parse.
const SEPARATORS: usize = 2_000_000;
/// The memory that one object may take once its aliases are expanded.
pub const EXPANDED_BYTES: usize = 256 << 20;
/// How much of a List may be kept, or parsed again, for anchors that cross its items.
pub const ANCHOR_BYTES: usize = 96 << 20;
/// How much may be parsed again for one document's spellings that only YAML 1.1 has.
pub const REPARSED_BYTES: usize = 96 << 20;
/// A text that is held whole: a renderer's output, or a file to fix.
pub const WHOLE_TEXT_BYTES: u64 = 256 << 20;
/// Reading a file stops after this many faults.
pub const PROBLEMS: usize = 20;

/// Judged before parsing, as the values take far more memory than their text.
pub fn has_too_many_values(text: &str) -> bool {
    text.len() > SEPARATORS
        && text
            .bytes()
            .filter(|byte| b",:-?[{".contains(byte))
            .nth(SEPARATORS)
            .is_some()
}
