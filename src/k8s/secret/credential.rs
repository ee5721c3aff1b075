//! The credentials outside Secrets: which part of a string is one.

use std::ops::Range;
use std::sync::LazyLock;

use serde_json::Value;

use super::named::{is_credential, is_harmless, looks_random, stands_in};
use super::places::{self, Place};
use super::text::{self, Pattern};
use super::{is_digest, marker};

/// Every name and shape of a credential has one of these.
const SIGNS: [&str; 2] = [
    r#"pass|pw|token|secret|[^"]key|auth|cred|cookie|psk|pat\b|@|curl|mysql|login|redis-cli|hooks|sig=|signature=|eyJ"#,
    r"gh[pousr]_|_pat_|glpat-|xox|A[KS]IA|AIza|sk-|[sr]k_|hvs\.|npm_",
];

/// Spares parsing most objects. It must hold wherever `in_field` would find something.
pub fn may_be_in(text: &str) -> bool {
    has_sign(text) || text::may_encode_text(text)
}

fn has_sign(text: &str) -> bool {
    static ANY: LazyLock<Pattern> = LazyLock::new(|| Pattern::any_of(&SIGNS));
    ANY.is_in(text)
}

/// Puts what `cover` makes of each credential in its place.
pub fn replace(value: &mut Value, cover: &mut dyn FnMut(&str) -> String) {
    places::visit(value, &mut |text, place| {
        *text = marker::splice(text, in_field(text, place), cover);
    });
}

pub fn in_field(text: &str, place: &Place<'_>) -> Vec<Range<usize>> {
    if is_digest(text) || place.is_structural {
        Vec::new()
    } else if has_sign(place.name) && is_credential(place.name, text) {
        Vec::from_iter(without_scheme(text, 0..text.len()))
    } else if place.name.ends_with("essage") {
        let spans = in_text(text).into_iter();
        spans.filter_map(|span| in_sentence(text, span)).collect()
    } else {
        in_text(text)
    }
}

/// In a sentence an unquoted value is one word, and in "invalid token: expired" there is none.
fn in_sentence(text: &str, span: Range<usize>) -> Option<Range<usize>> {
    if text[..span.start].ends_with(['"', '\'']) || text[span.end..].contains("-----END") {
        return Some(span);
    }
    let word = text[span.clone()].split(' ').next()?.trim_end_matches(',');
    let is_plain =
        word.bytes().all(|it| it.is_ascii_lowercase()) && !text[span.end..].starts_with('@');
    (!is_plain && !is_harmless(word)).then(|| span.start..span.start + word.len())
}

/// The spans may overlap, and are in no order.
pub fn in_text(text: &str) -> Vec<Range<usize>> {
    static BASE64: LazyLock<Pattern> = LazyLock::new(|| {
        Pattern::any_of(&[r"[a-z0-9+/]{32,}(?:\n *[a-z0-9+/]{32,})*(?:\n *[a-z0-9+/]+=*(?m:$))?=*"])
    });
    let mut spans = Vec::new();
    if has_sign(text) {
        spans.extend(by_shape(text).into_iter().chain(by_name(text)));
    }
    if text::may_encode_text(text) {
        spans.extend(BASE64.spans(text).filter(|span| {
            let mut blocks = text::decoded_blocks(&text[span.clone()]);
            blocks.any(|block| !block.contains('\u{fffd}') && !in_text(&block).is_empty())
        }));
    }
    spans
}

fn by_shape(text: &str) -> Vec<Range<usize>> {
    static SHAPES: LazyLock<Pattern> = LazyLock::new(|| {
        Pattern::any_of(&[
            r"-----BEGIN [a-z0-9 ]*PRIVATE KEY[a-z ]*-----\s*((?s:.*?))\s*(?:-----END|$)",
            r#"://[^\s/:@"']*:([^\s/"'][^\s/"]*|[^\s/@\d"'][^\s@"']*)@[\w\[$]"#,
            r#"[\w.-]+:([^\s"']+)@(?:tcp|unix)\("#,
            r"jdbc:oracle:\w+:\w+/([^\s@]+)@",
            r#"\bcurl\b[^\n]{0,200}?\s(?:-u|--user)[ =]?["']?[^\s:]*:([^\s"']+)"#,
            r#"\bmysql\w*\b[^\n]{0,200}?\s(?-i:-p)["']?([^\s"']+)"#,
            r#"(?:\b(?:docker|podman|helm registry|skopeo|oc|az) login|\bsshpass)\b[^\n]{0,200}?\s(?-i:-p)[ =]?["']?([^\s"']+)"#,
            r#"\bredis-cli\b[^\n]{0,200}?\s(?-i:-a) ["']?([^\s"']+)"#,
            r#"\becho (?:-n )?["']?([^\s"'|]+)["']? *\|[^\n]{0,200}?--password-stdin"#,
            r#"\becho ["']?[^\s:"']+:([^\s"'|]+)["']? *\| *(?:sudo )?chpasswd"#,
            r#"--activation-?key[ =]["']?([^\s"']+)"#,
            r"hooks\.slack\.com/services/([\w/]+)|discord\.com/api/webhooks/([\w/-]+)",
            r"(?-i:\b(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*))",
            r"(?-i:\b((?:gh[pousr]_|github_pat_|npm_|[sr]k_(?:live|test)_)\w{16,}))",
            r"(?-i:\b((?:glpat-|xox[abeprs]-|AIza|sk-(?:proj|ant)-|hvs\.|AGE-SECRET-KEY-)[\w-]{16,}))",
            r"(?-i:\b(A[KS]IA[A-Z0-9]{16}|sk-[A-Za-z0-9]{32,})\b)",
        ])
    });
    // These are credentials only if they are no ordinary word.
    static RANDOM: LazyLock<Pattern> = LazyLock::new(|| {
        Pattern::any_of(&[
            r"://([\w.~%-]+)@",
            r"\bbearer +([\w.~+/=-]+)",
            r"[?&](?:sig|signature|key)=([\w%+/=-]+)",
        ])
    });
    let mut spans = Vec::from_iter(SHAPES.groups(text).flatten());
    spans.retain(|span| !stands_in(&text[span.clone()]));
    let random = RANDOM.groups(text).flatten();
    spans.extend(random.filter(|span| looks_random(&text[span.clone()])));
    spans
}

/// The values of settings, in YAML, JSON, XML, properties, shell, headers and connection strings.
fn by_name(text: &str) -> Vec<Range<usize>> {
    // Each ends where the value starts.
    static SETTINGS: LazyLock<[Pattern; 2]> = LazyLock::new(|| {
        [
            Pattern::any_of(&[
                r#"([a-z_][\w.-]*)\\?["']?[ \t]*(?::=|=>|[:=])[ \t]*()"#,
                r"<([a-z][\w.-]*)>()",
            ]),
            Pattern::any_of(&[
                r#"\b(?:name|key)["']?[:=] *["']?([\w.-]+)["']?[,\s]+["']?value["']?[:=] *()"#,
                r#"\B--?([a-z][\w.-]*)(?:["'], *|\n *- | +)()"#,
                r"(?m:^)[ \t]*(password|requirepass|masterauth|\w+_(?:passw(?:or)?d|token|key|secret)) +()",
                r#"\w\( *["']([\w.-]+)["'], *()|_header +([\w-]+) +()"#,
                r"\blogin \S+ (password) +()|\b(password) ()'",
            ]),
        ]
    });
    let mut spans = Vec::new();
    for settings in &*SETTINGS {
        let mut passed = 0;
        for groups in settings.groups(text) {
            let [name, gap] = groups.as_slice() else {
                continue;
            };
            // The name is tried first, so that a long line is not scanned for each of its settings.
            if name.start < passed || !is_credential(&text[name.clone()], "Unknown0value") {
                continue;
            }
            let value = value_at(text, name, gap.end);
            if is_credential(&text[name.clone()], &text[value.clone()]) {
                passed = value.end;
                spans.extend(without_scheme(text, value));
            }
        }
    }
    spans
}

fn value_at(text: &str, name: &Range<usize>, start: usize) -> Range<usize> {
    // Blanks and separators end a word, unless they are inside a placeholder.
    static WORD: LazyLock<Pattern> = LazyLock::new(|| {
        let word = r#"(?:\$?\{\{.*?\}\}|\$\{.*?\}|\$\(.*?\)|<path:.*?>|ENC\[.*?\]|[^\s"'`;&,<}])*(?:[;&,][^\s"'=;&,]+(?:\s|$))?"#;
        Pattern::any_of(&[&format!("^(?:(?:bearer|basic|token) +)?{word}")])
    });
    let (rest, sign) = (&text[start..], &text[name.end..start]);
    if let Some(quote) = ["\\\"", "\"", "'"].iter().find(|it| rest.starts_with(**it)) {
        let inside = &rest[quote.len()..];
        let mut closers = inside.match_indices(quote).map(|it| it.0);
        let end = closers.find(|at| !inside[..*at].ends_with('\\'));
        return start + quote.len()..start + quote.len() + end.unwrap_or(inside.len());
    }
    let before = text[..name.start].trim_end_matches([' ', '\t', '-']);
    let is_flag = text[..name.start].ends_with('-');
    let starts_line = before.is_empty() || before.ends_with('\n');
    let is_shell = sign == "=" && !text[name.clone()].contains(char::is_lowercase);
    let line = || rest.lines().next().unwrap_or_default();
    let length = if !sign.contains([':', '=', '>']) && rest.starts_with(['-', '=', '<', '|', '\\'])
    {
        0
    } else if sign == ">" {
        rest.find(['<', '\n']).unwrap_or(0)
    } else if sign.contains(':') && rest.starts_with(['|', '>']) && line().trim_end().len() <= 3 {
        return block(text, name.start - before.len(), start + line().len());
    } else if rest.starts_with(['{', '[']) && !rest.starts_with("{{") {
        0
    } else if sign.contains("value") && sign.contains('\n')
        || starts_line && !is_shell && (!is_flag || sign == "=")
    {
        let cuts = [" #", " --"].into_iter().filter_map(|it| line().find(it));
        let next_setting = line()
            .find([';', '&'])
            .filter(|at| line()[*at..].contains('='));
        cuts.chain(next_setting).min().unwrap_or(line().len())
    } else {
        WORD.spans(rest).next().map_or(0, |span| span.end)
    };
    start..start + rest[..length].trim_end().trim_end_matches([';', ',']).len()
}

/// The lines of a YAML block scalar, whose key is indented by less than `indent`.
fn block(text: &str, indent: usize, start: usize) -> Range<usize> {
    let is_inside = |line: &&str| {
        line.trim().is_empty() || line.len() - line.trim_start().len() >= indent.max(1)
    };
    let length: usize = text[start..]
        .split_inclusive('\n')
        .take_while(is_inside)
        .map(str::len)
        .sum();
    let lines = &text[start..start + length];
    let first = start + length - lines.trim_start().len();
    first..first + lines.trim().len()
}

/// The `Bearer` of a header is no secret, and may stand before a placeholder.
fn without_scheme(text: &str, span: Range<usize>) -> Option<Range<usize>> {
    let value = &text[span.clone()];
    let schemes = ["Bearer ", "Basic ", "Token ", "token "];
    let token = schemes.iter().find_map(|it| value.strip_prefix(it));
    let token = token.unwrap_or(value);
    (!is_harmless(token)).then(|| span.end - token.len()..span.end)
}
