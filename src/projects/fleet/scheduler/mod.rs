//! When the scheduler runs again. Otherwise the stored bindings are the truth.

mod picks;

use std::collections::BTreeSet;

pub use picks::Unpredictable;

use self::picks::Fit;
use super::api::kinds::MEMBER;
use super::api::member::{Member, Members};
use super::api::policy::PlacementType;
use super::binding::StoredBinding;
use super::engine::BindingState;
use super::placement::{Placement, PolicyEdit};
use crate::controller::Context;
use crate::k8s::Edit;
use crate::problem::Problem;

/// The MemberClusters, and what an overlay has done to them.
pub struct Membership<'a> {
    pub members: Members<'a>,
    /// Each edited member as the hub has it, unless it is new.
    edited: Vec<(&'a str, Option<Member>)>,
    is_loaded: bool,
}

#[derive(Default)]
pub struct Scheduling {
    /// Whether the bindings are predicted ones, of which the placement's status knows nothing.
    pub is_predicted: bool,
    /// Whether the scheduler has yet to pick for a new placement, and its picks are not predicted.
    pub is_awaited: bool,
    pub unpredictable: Option<Unpredictable>,
    /// New members that can be picked once their agents have joined.
    pub joining: Vec<String>,
    /// The clusters that have the resources, and that the scheduler is predicted to drop.
    pub dropped: Vec<String>,
}

impl<'a> Membership<'a> {
    pub fn new(cx: Context<'a>) -> Result<Self, Problem> {
        let mut members = Members::new();
        for object in cx.store.all(&MEMBER) {
            members.insert(&object.name, Member::new(object, cx.now)?);
        }
        let (mut edited, mut seen) = (Vec::new(), BTreeSet::new());
        for edit in cx.store.edits.of_kind(&MEMBER) {
            let before = match edit {
                Edit::Added(_) => None,
                // A snapshot file says that it was edited, but not from what.
                Edit::Changed { before, after } if before.same_content(after) => None,
                Edit::Changed { before, .. } | Edit::Removed(before) => {
                    Some(Member::new(before, cx.now)?)
                }
            };
            let name = edit.object().name.as_str();
            if seen.insert(name) {
                edited.push((name, before));
            }
        }
        let added = edited.iter().filter(|(_, before)| before.is_none()).count();
        Ok(Self {
            is_loaded: cx.store.is_listed(&MEMBER) || members.len() > added || edited.len() > added,
            members,
            edited,
        })
    }

    pub fn relabels_any(&self) -> bool {
        self.edited.iter().any(|(name, before)| {
            before.as_ref().map(|it| &it.labels) != self.members.get(name).map(|it| &it.labels)
        })
    }

    /// Turns the bindings into what the scheduler leaves, if anything makes it pick anew.
    pub fn schedule(
        &self,
        placement: &Placement,
        is_new: bool,
        bindings: &mut Vec<StoredBinding>,
    ) -> Scheduling {
        let placed: Vec<_> = bindings.iter().filter(|it| it.is_placed()).collect();
        let has_binding: BTreeSet<&str> = placed.iter().map(|it| it.cluster.as_str()).collect();
        let has_room = placement.policy.placement_type != PlacementType::N
            || placed.len() < placement.policy.number_of_clusters as usize;
        let mut scheduling = Scheduling::default();
        let mut runs = is_new || placement.policy_edit != PolicyEdit::None;
        for (name, before) in &self.edited {
            let Some(member) = self.members.get(name).filter(|it| !it.is_deleting) else {
                runs |= has_binding.contains(name);
                continue;
            };
            if has_binding.contains(name) || !has_room {
                continue;
            }
            let fit = picks::fit(placement, name, member);
            let earlier = before.as_ref().map(|it| picks::fit(placement, name, it));
            if fit == Fit::No || earlier == Some(fit) {
                continue;
            }
            match before {
                None if !member.has_status => scheduling.joining.push((*name).to_owned()),
                _ => runs |= member.is_eligible || !member.has_status,
            }
        }
        if !runs || placement.meta.is_deleting() {
            return scheduling;
        }
        match self.picks(
            placement,
            &placed,
            placement.policy_edit == PolicyEdit::Reschedules,
        ) {
            Ok(picks) => {
                let is_dropped = |it: &&&StoredBinding| {
                    it.state == BindingState::Bound && !picks.contains(&it.cluster)
                };
                let dropped = placed.iter().filter(is_dropped);
                scheduling.dropped = dropped.map(|it| it.cluster.clone()).collect();
                rebind(placement, picks, bindings);
                scheduling.is_predicted = true;
            }
            Err(why) => scheduling.unpredictable = Some(why),
        }
        scheduling
    }

    pub fn picks(
        &self,
        placement: &Placement,
        placed: &[&StoredBinding],
        is_new_policy: bool,
    ) -> Result<BTreeSet<String>, Unpredictable> {
        if !self.is_loaded {
            return Err(Unpredictable::NoMembers);
        }
        picks::picks(placement, &self.members, placed, is_new_policy)
    }
}

fn rebind(placement: &Placement, mut picks: BTreeSet<String>, bindings: &mut Vec<StoredBinding>) {
    let live = bindings.iter_mut().filter(|it| !it.is_deleting());
    let (placed, unscheduled): (Vec<_>, Vec<_>) = live.partition(|it| it.is_placed());
    let picked = picks.clone();
    for binding in placed {
        picks.remove(&binding.cluster);
        if !picked.contains(&binding.cluster) {
            binding.was_bound = binding.state == BindingState::Bound;
            binding.state = BindingState::Unscheduled;
        }
    }
    for binding in unscheduled {
        if picks.remove(&binding.cluster) {
            binding.state = match binding.was_bound {
                true => BindingState::Bound,
                false => BindingState::Scheduled,
            };
        }
    }
    let new = picks.into_iter();
    bindings.extend(new.map(|cluster| StoredBinding::predicted(placement, cluster)));
    bindings.sort_by(|a, b| a.name.cmp(&b.name));
}
