//! The credentials of a run, so that each is hidden wherever else it appears.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use serde_json::Value;

use super::finder::{Finder, SHORTEST_PART};
use super::{Secrets, strings};
use crate::k8s::Store;
use crate::k8s::secret::places::{self, Place};
use crate::k8s::secret::values::{SHORTEST, Values};
use crate::k8s::secret::{HIDDEN, credential, marker, named, placeholder, text};

/// A longer value is never an ordinary word, wherever it stands.
const LONGEST_WORD: usize = 256;

#[derive(Default)]
pub struct Known {
    values: foldhash::HashSet<String>,
    finder: OnceCell<Finder>,
}

impl Known {
    pub fn of(stores: &[&Store], secrets: &[Secrets]) -> Self {
        let mut known = Self::default();
        for store in stores {
            strings::read(
                strings::objects(store),
                &credential::may_be_in,
                &mut |text, place| {
                    (credential::in_field(text, place).into_iter())
                        .for_each(|span| known.add(&text[span]));
                },
            );
        }
        (secrets.iter()).for_each(|it| known.learn_secrets(&it.values));
        known.learn_filled(stores);
        let objects = stores.iter().flat_map(|store| strings::objects(store));
        for name in objects.flat_map(|it| [&it.name, &it.namespace]) {
            // A password that is also the name of an object must not make reports unreadable.
            known.values.remove(name);
        }
        known
    }

    pub fn extend(&mut self, other: Self) {
        self.finder.take();
        self.values.extend(other.values);
    }

    fn learn_secrets(&mut self, values: &Values) {
        for value in values.whole() {
            let decoded = text::from_base64(value).and_then(|it| String::from_utf8(it).ok());
            for form in [Some(value), decoded.as_deref()].into_iter().flatten() {
                self.add(form);
                (credential::in_text(form).into_iter()).for_each(|span| self.add(&form[span]));
            }
        }
    }

    /// The values that one copy of a manifest has where another has a placeholder.
    fn learn_filled(&mut self, stores: &[&Store]) {
        let mut templates = HashMap::<String, BTreeSet<String>>::new();
        let mut written = HashSet::new();
        // The first store is the base, or stands for it.
        let files = || {
            stores
                .iter()
                .skip(1)
                .flat_map(|it| strings::objects(it))
                .filter(|it| !it.stored)
        };
        let may_have_one = |json: &str| placeholder::is_in(json) || json.contains("\"<");
        strings::read(files(), &may_have_one, &mut |text, place| {
            if !place.is_structural && placeholder::is_in(text) {
                templates
                    .entry(place.address())
                    .or_default()
                    .insert(text.into());
            }
            written.insert(text.to_owned());
        });
        for store in stores.iter().filter(|_| !templates.is_empty()) {
            let on_hub = strings::objects(store).filter(|it| it.stored);
            strings::read(on_hub, &|_| true, &mut |text, place| {
                let templates = templates
                    .get(&place.address())
                    .filter(|_| !written.contains(text));
                let fits = |template: &&String| !place.is_item || placeholder::fits(text, template);
                for template in templates.into_iter().flatten().filter(fits) {
                    (placeholder::filled(text, template).into_iter())
                        .for_each(|span| self.add(&text[span]));
                }
            });
        }
    }

    fn add(&mut self, value: &str) {
        let value = value.trim();
        if value.len() >= SHORTEST
            && !self.values.contains(value)
            && !named::is_harmless(value)
            && !marker::is_in(value)
        {
            self.values.insert(value.to_owned());
        }
    }

    /// Those that cannot be mistaken for an ordinary word, a name or a version.
    fn distinctive(&self) -> impl Iterator<Item = &str> {
        let is_numbered =
            |word: &str| word.len() > 4 && word.contains(|c: char| c.is_ascii_digit());
        let is_plain = move |it: &str| {
            named::is_name(it) && !it.split(['-', '.', '/', '_']).any(is_numbered)
                || it.bytes().all(|c| b"v0123456789.".contains(&c)) && it.contains('.')
        };
        // A short number is as likely a port or a count.
        let is_telling = |it: &str| it.len() >= SHORTEST_PART || it.contains(char::is_alphabetic);
        let values = self.values.iter().map(String::as_str);
        values.filter(move |it| is_telling(it) && !is_plain(it))
    }

    /// Those that would not garble an agent's message.
    pub(super) fn add_to(&self, values: &mut Values) {
        let is_odd = |it: &&String| {
            !it.bytes()
                .all(|c| c.is_ascii_lowercase() || b"-. ".contains(&c))
        };
        self.values
            .iter()
            .filter(is_odd)
            .for_each(|it| values.add(it));
    }

    pub(super) fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// A plain word counts only as the whole value of a setting.
    pub(super) fn in_field(&self, text: &str, place: &Place<'_>) -> Vec<Range<usize>> {
        let whole = text.trim();
        if place.is_structural {
            Vec::new()
        } else if self.values.contains(whole) && (place.is_setting || whole.len() > LONGEST_WORD) {
            let start = text.len() - text.trim_start().len();
            Vec::from_iter(Some(start..start + whole.len()))
        } else {
            self.in_text(text)
        }
    }

    fn in_text(&self, text: &str) -> Vec<Range<usize>> {
        let finder = self.finder.get_or_init(|| {
            Finder::new(self.distinctive().flat_map(|it| {
                let escaped = Value::from(it).to_string();
                let in_url = form_urlencoded::byte_serialize(it.as_bytes()).collect();
                let escaped = escaped[1..escaped.len() - 1].to_owned();
                let forms = [escaped, in_url, STANDARD_NO_PAD.encode(it)].into_iter();
                forms.filter(move |form| form != it).chain([it.to_owned()])
            }))
        });
        let markers = Vec::from_iter(marker::spans(text));
        let is_outside = |span: &Range<usize>| {
            let next = markers.partition_point(|it| it.end <= span.start);
            markers.get(next).is_none_or(|it| it.start >= span.end)
        };
        finder.spans(text).filter(is_outside).collect()
    }

    /// Whether a line of a file repeats one.
    pub fn is_in(&self, text: &str) -> bool {
        !self.in_text(text).is_empty()
    }

    /// For a sentence or a diff that is about to be printed.
    pub fn hide(&self, text: &mut String) {
        if !self.is_empty() || marker::is_in(text) {
            *text = marker::shown(&marker::splice(text, self.in_text(text), &mut |_| {
                HIDDEN.into()
            }));
        }
    }

    /// For the value at `path`, which is about to be printed.
    pub fn hide_value(&self, path: &str, value: &mut Value) {
        if value.is_number() && path.ends_with("value") && self.values.contains(&value.to_string())
        {
            *value = HIDDEN.into();
        }
        let place = Place {
            is_setting: path.ends_with("value") || path.starts_with("data"),
            ..Place::default()
        };
        places::visit_at(value, place, &mut |text, place| {
            let place = Place {
                is_structural: false,
                ..*place
            };
            *text = marker::shown(&marker::splice(
                text,
                self.in_field(text, &place),
                &mut |_| HIDDEN.into(),
            ));
        });
    }
}
