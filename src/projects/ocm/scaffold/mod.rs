//! Writes OCM objects for people: a first rollout, a hub to rehearse on, and strategies to try.

pub mod made_up;
pub mod strategies;
pub mod wrap;
