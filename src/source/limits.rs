//! Bounds on input, so that no file can exhaust time or memory. `docs/input.md` lists them.

/// One document, or one item of a List. etcd holds at most 1.5 MiB an object.
pub const OBJECT_BYTES: usize = 8 << 20;
/// A List above this is read item by item.
pub const WHOLE_LIST_BYTES: usize = 128 << 10;
/// Objects above this are parsed one at a time, whatever the number of cores.
pub const PARALLEL_OBJECT_BYTES: usize = 1 << 20;
/// Brackets open at once. The YAML scanner's time grows with the square of this.
pub const FLOW_DEPTH: usize = 500;
/// The memory that one object may take once its aliases are expanded.
pub const EXPANDED_BYTES: usize = 256 << 20;
/// How much of a List may be kept, or parsed again, for anchors that cross its items.
pub const ANCHOR_BYTES: usize = 96 << 20;
/// Reading a file stops after this many faults.
pub const PROBLEMS: usize = 20;
