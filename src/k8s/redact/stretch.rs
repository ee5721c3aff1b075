//! A snapshot's markers, which are slow to compute so that guessing is slow too.
//!
//! Files are never given markers. A marker turns back into the value once the files are seen to
//! have that value, so models work on real values, and the rules of what to hide can change.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::num::NonZeroU32;
use std::ops::Range;

use ring::pbkdf2;

use super::{Known, strings};
use crate::k8s::Store;
use crate::k8s::secret::places::Place;
use crate::k8s::secret::{DIGEST, credential, is_digest, marker};

/// The rounds that all the values of a snapshot share, which take under a second.
const BUDGET: u32 = 1_000_000;
pub const MOST_ROUNDS: u32 = 100_000;
const FEWEST_ROUNDS: u32 = 100;

fn stretched(value: &str, salt: &str, rounds: NonZeroU32) -> String {
    let mut digest = [0; 32];
    pbkdf2::derive(
        pbkdf2::PBKDF2_HMAC_SHA256,
        rounds,
        salt.as_bytes(),
        value.as_bytes(),
        &mut digest,
    );
    marker::new(&digest)
}

/// A Secret's value is a quick digest by now, which is hidden like any credential.
fn own_spans(text: &str, place: &Place<'_>) -> Vec<Range<usize>> {
    match is_digest(text) {
        true => Vec::from_iter(Some(DIGEST.len()..text.len())),
        false => credential::in_field(text, place),
    }
}

/// Puts a marker in place of each credential, and returns the rounds that it took.
pub fn conceal(
    store: &mut Store,
    known: &Known,
    salt: &str,
    rounds: Option<NonZeroU32>,
) -> NonZeroU32 {
    let may_echo = !known.is_empty();
    let is_wanted = |json: &str| may_echo || credential::may_be_in(json);
    let spans = |text: &str, place: &Place<'_>| {
        let mut spans = own_spans(text, place);
        if !is_digest(text) {
            spans.extend(known.in_field(text, place));
        }
        // One that holds a marker could never be turned back.
        spans.retain(|span| !marker::is_in(&text[span.clone()]));
        spans
    };
    let mut values = HashSet::new();
    strings::read(strings::objects(store), &is_wanted, &mut |text, place| {
        marker::splice(text, spans(text, place), &mut |value| {
            values.insert(value.to_owned());
            String::new()
        });
    });
    let share = BUDGET / u32::try_from(values.len().max(1)).unwrap_or(BUDGET);
    let share = NonZeroU32::new(share.clamp(FEWEST_ROUNDS, MOST_ROUNDS));
    let rounds = rounds.or(share).unwrap_or(NonZeroU32::MIN);
    let mut markers = HashMap::<String, String>::new();
    strings::rewrite(
        store,
        &|json| !values.is_empty() && is_wanted(json),
        &mut |text, place| {
            *text = marker::splice(text, spans(text, place), &mut |value| {
                let known = markers.entry(value.to_owned());
                known
                    .or_insert_with(|| stretched(value, salt, rounds))
                    .clone()
            });
        },
    );
    rounds
}

pub fn has_markers(store: &Store) -> bool {
    let mut seen = HashSet::new();
    strings::objects(store).any(|object| {
        let spec = object.spec.as_deref().filter(|it| seen.insert(it.as_ptr()));
        marker::is_in(&object.head) || spec.is_some_and(marker::is_in)
    })
}

/// Turns back each marker whose value is in the stores.
pub fn recover(stores: &mut [&mut Store], salt: &str, rounds: NonZeroU32) {
    let mut sealed = HashMap::<String, HashSet<String>>::new();
    for store in stores.iter() {
        strings::read(
            strings::objects(store),
            &marker::is_in,
            &mut |text, place| {
                if marker::is_in(text) {
                    sealed
                        .entry(place.address())
                        .or_default()
                        .insert(text.into());
                }
            },
        );
    }
    if sealed.is_empty() {
        return;
    }
    let (mut likely, mut others) = (BTreeSet::new(), BTreeSet::new());
    for store in stores.iter() {
        // Manifests may follow a snapshot in one stream.
        let is_snapshot = has_markers(store);
        let plain = strings::objects(store).filter(|it| !is_snapshot || !it.stored);
        strings::read(plain, &|_| true, &mut |text, place| {
            let templates = sealed.get(&place.address());
            let own = own_spans(text, place)
                .into_iter()
                .map(|it| text[it].to_owned());
            match templates {
                Some(_) => likely.extend(own),
                None => others.extend(own),
            }
            for template in templates.into_iter().flatten() {
                likely.extend(in_place_of_markers(template, text).map(str::to_owned));
            }
        });
    }
    // A value that moved is a change either way, so the search for those may stop short.
    let moved = others.difference(&likely).take((BUDGET / rounds) as usize);
    let tried = likely.iter().chain(moved).filter(|it| !marker::is_in(it));
    let values: HashMap<_, _> = tried.map(|it| (stretched(it, salt, rounds), it)).collect();
    for store in stores.iter_mut().filter(|_| !values.is_empty()) {
        strings::rewrite(store, &marker::is_in, &mut |text, _| {
            *text = marker::replace(text, marker::spans(text), &mut |marker| {
                values
                    .get(marker)
                    .map_or(marker, |it| it.as_str())
                    .to_owned()
            });
        });
    }
}

/// What `text` has where `template` has markers: in the whole, or else line by line.
fn in_place_of_markers<'t>(template: &str, text: &'t str) -> impl Iterator<Item = &'t str> {
    let by_line = || {
        let kept = HashSet::<_>::from_iter(template.lines());
        let changed = Vec::from_iter(text.lines().filter(|line| !kept.contains(line)));
        let sealed = template.lines().filter(|line| marker::is_in(line));
        let found = sealed.filter_map(|line| changed.iter().find_map(|it| aligned(line, it)));
        found.flatten().collect()
    };
    let mut values = aligned(template, text).unwrap_or_default();
    if template.contains('\n') {
        values.extend::<Vec<_>>(by_line());
    }
    values.into_iter()
}

fn aligned<'t>(template: &str, text: &'t str) -> Option<Vec<&'t str>> {
    let markers = Vec::from_iter(marker::spans(template));
    let rest = text.strip_prefix(&template[..markers.first()?.start])?;
    let mut rest = rest.strip_suffix(&template[markers.last()?.end..])?;
    let mut values = Vec::new();
    for [one, next] in markers.array_windows() {
        let (value, after) = rest.split_once(&template[one.end..next.start])?;
        values.push(value);
        rest = after;
    }
    values.push(rest);
    Some(values)
}
