//! What the API server does to a spec: it fills in defaults, drops unknown fields, refuses bad values.

mod conform;
mod object;
mod table;

pub use conform::{Conform, Issue};
pub use object::{ConformedSpec, outside_spec};
pub use table::{
    Consequence, Fault, Field, Meant, Rule, Type, Version, defaulted, field, fill_defaults, one_of,
    required,
};
