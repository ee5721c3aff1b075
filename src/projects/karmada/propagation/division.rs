//! How replicas are shared among clusters.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BinaryHeap};

/// Each cluster's replicas. A resource that has none has 0.
pub type Shares = BTreeMap<String, i64>;

/// A tie goes by name, in a direction that follows from the resource's uid.
pub fn breaks_ties_backwards(uid: &str) -> bool {
    let fnv = uid.bytes().fold(0x811c_9dc5_u32, |hash, byte| {
        (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)
    });
    fnv % 2 == 1 && !uid.is_empty()
}

#[derive(PartialEq, Eq)]
struct Party {
    weight: i128,
    seats: i128,
    /// Its place in the order that breaks ties.
    rank: usize,
}

impl Ord for Party {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.weight * (2 * other.seats + 1))
            .cmp(&(other.weight * (2 * self.seats + 1)))
            .then(other.seats.cmp(&self.seats))
            .then(other.rank.cmp(&self.rank))
    }
}

impl PartialOrd for Party {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// Webster's method. A cluster that gets none is left out.
pub fn share(replicas: i64, weights: &Shares, is_backwards: bool) -> Shares {
    let mut names = Vec::from_iter(weights.iter().filter(|(_, weight)| **weight > 0));
    if is_backwards {
        names.reverse();
    }
    let total: i128 = names.iter().map(|(_, weight)| i128::from(**weight)).sum();
    // Each gets nearly its quota whatever the order, so only the rest is given out one by one.
    let certain = (i128::from(replicas) - names.len() as i128).max(0);
    let party = |(rank, (_, weight)): (usize, &(&String, &i64))| {
        let weight = i128::from(**weight);
        Party {
            weight,
            seats: (certain * weight / total - 1).max(0),
            rank,
        }
    };
    let mut parties = BinaryHeap::from_iter(names.iter().enumerate().map(party));
    let given: i128 = parties.iter().map(|it| it.seats).sum();
    for _ in given..i128::from(replicas) {
        let Some(mut first) = parties.peek_mut() else {
            break;
        };
        first.seats += 1;
    }
    let served = parties.into_iter().filter(|it| it.seats > 0);
    served
        .map(|it| (names[it.rank].0.clone(), it.seats as i64))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_head_start_changes_no_share() {
        let weights = Shares::from([
            ("a".into(), 1),
            ("b".into(), 7),
            ("c".into(), 7),
            ("d".into(), 40),
        ]);
        let mut seats = [0; 4];
        for replicas in 1..200 {
            let party = |(rank, weight): (usize, &i64)| Party {
                weight: (*weight).into(),
                seats: seats[rank],
                rank,
            };
            let next = weights
                .values()
                .enumerate()
                .map(party)
                .max()
                .map_or(0, |it| it.rank);
            seats[next] += 1;
            let shares = share(replicas, &weights, false);
            let got = ["a", "b", "c", "d"].map(|it| shares.get(it).copied().unwrap_or(0).into());
            assert_eq!(seats, got, "{replicas}");
        }
        assert_eq!(
            share(i64::from(i32::MAX), &weights, false)
                .values()
                .sum::<i64>(),
            i64::from(i32::MAX)
        );
    }
}
