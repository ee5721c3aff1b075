//! A page for a pull-request comment.

use super::page::{Block, Page, Span, Tone};
use super::timeline;

const CUT_NOTICE: &str =
    "_Some detail was left out to fit the size limit. Run mwrs with `-o wide` for all of it._\n\n";

/// `limit` counts characters. Essential blocks are kept even if they alone exceed it.
pub fn render(page: &Page, command: &str, limit: usize) -> String {
    let marker = format!("<!-- mwrs:{command} -->\n");
    let (gates, rest): (Vec<&Block>, Vec<&Block>) =
        (page.blocks.iter()).partition(|block| matches!(block, Block::FailedGates(_)));
    let blocks = [gates, rest].concat();
    let is_essential = |block: &Block| matches!(block, Block::Essential(_) | Block::FailedGates(_));
    let all: String = blocks.iter().map(|block| whole(block, false)).collect();
    if size(&all) + size(&marker) <= limit {
        return all + &marker;
    }
    let essential = |ranges: bool| -> Vec<String> {
        let part = |block: &&Block| {
            if is_essential(block) {
                whole(block, ranges)
            } else {
                String::new()
            }
        };
        blocks.iter().map(part).collect()
    };
    let total = |parts: &[String]| {
        parts.iter().map(|part| size(part)).sum::<usize>() + size(&marker) + size(CUT_NOTICE)
    };
    let mut parts = Some(essential(false))
        .filter(|parts| total(parts) <= limit)
        .unwrap_or_else(|| essential(true));
    let mut room = limit.saturating_sub(total(&parts));
    // What shows at once comes before what is folded.
    for folds in [false, true] {
        for (block, part) in blocks.iter().zip(&mut parts) {
            if !is_essential(block) && matches!(block, Block::Fold { .. }) == folds {
                *part = fitted(block, room);
                room = room.saturating_sub(size(part));
            }
        }
    }
    parts.concat() + CUT_NOTICE + &marker
}

/// As GitHub counts it at worst.
pub fn size(text: &str) -> usize {
    text.encode_utf16().count()
}

/// As much of the block as fits.
fn fitted(block: &Block, room: usize) -> String {
    let mut block = block.clone();
    loop {
        let text = whole(&block, false);
        if size(&text) <= room {
            return text;
        } else if !shorten(&mut block) {
            return String::new();
        }
    }
}

fn shorten(block: &mut Block) -> bool {
    fn trim<T>(items: &mut Vec<T>) -> bool {
        items.truncate(items.len() * 3 / 4);
        !items.is_empty()
    }
    match block {
        Block::Table { rows, .. } => trim(rows),
        Block::Diff(lines) => trim(lines),
        Block::Fold { blocks, .. } => {
            let largest = blocks
                .iter_mut()
                .max_by_key(|block| whole(block, false).len());
            largest.is_some_and(shorten) || trim(blocks)
        }
        _ => false,
    }
}

fn fenced(language: &str, lines: &[Span]) -> String {
    let body: String = lines
        .iter()
        .map(|line| format!("{}\n", line.text()))
        .collect();
    let longest = body.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{body}{fence}\n\n")
}

fn whole(block: &Block, ranges: bool) -> String {
    let all = |blocks: &[Block]| {
        blocks
            .iter()
            .map(|block| whole(block, ranges))
            .collect::<String>()
    };
    match block {
        Block::Gap => String::new(),
        Block::Heading(spans) => format!(
            "### {}\n\n",
            escape(&spans.iter().map(Span::text).collect::<String>())
        ),
        Block::Line { indent, spans } => format!(
            "{}{}\n\n",
            if *indent > 0 { "- " } else { "" },
            inline(spans)
        ),
        Block::Names { label, names, .. } => {
            let names: Vec<String> = names.iter().map(|name| name.text().to_owned()).collect();
            let names = if ranges { as_ranges(names) } else { names };
            format!(
                "- {} {}\n\n",
                inline(std::slice::from_ref(label)),
                escape(&names.join(", "))
            )
        }
        Block::Table { header, rows } => table(header, rows.iter().map(Vec::as_slice)),
        Block::Diff(lines) => fenced("diff", lines),
        Block::Command(command) => fenced("sh", std::slice::from_ref(command)),
        Block::Timeline { header, bars, end } => {
            let header: Vec<Span> = header
                .iter()
                .filter(|title| title.text() != timeline::TITLE)
                .cloned()
                .collect();
            timeline::gantt(bars, *end)
                + &table(&header, bars.iter().map(|bar| bar.cells.as_slice()))
        }
        Block::Fold { summary, blocks } => {
            let summary = summary
                .text()
                .replace('&', "&amp;")
                .replace('<', "&lt;")
                .replace('>', "&gt;");
            format!(
                "<details><summary>{summary}</summary>\n\n{}</details>\n\n",
                all(blocks)
            )
        }
        Block::FailedGates(lines) => {
            let lines = Vec::from_iter(lines.iter().map(|spans| format!("> {}\n", inline(spans))));
            format!("> [!CAUTION]\n{}\n", lines.join(">\n"))
        }
        Block::Essential(blocks) => all(blocks),
    }
}

fn table<'a>(header: &[Span], rows: impl Iterator<Item = &'a [Span]>) -> String {
    let row = |cells: &[Span]| {
        cells
            .iter()
            .map(|cell| format!("| {} ", escape(cell.text())))
            .collect::<String>()
            + "|\n"
    };
    format!(
        "{}{}|\n{}\n",
        row(header),
        "|---".repeat(header.len()),
        rows.map(row).collect::<String>()
    )
}

fn inline(spans: &[Span]) -> String {
    let span = |span: &Span| match span.tone {
        Tone::Strong | Tone::Bad if !span.text().is_empty() => {
            format!("**{}**", escape(span.text().trim()))
        }
        _ => escape(span.text()),
    };
    let line = spans.iter().map(span).collect::<String>();
    let line = line.trim_start();
    // At the start of a line, these would begin a list or a rule.
    let digits = line.bytes().take_while(u8::is_ascii_digit).count();
    match line.split_at(digits) {
        ("", rest) if rest.starts_with(['-', '+', '=']) => format!("\\{rest}"),
        (number, rest) if !number.is_empty() && rest.starts_with(['.', ')']) => {
            format!("{number}\\{rest}")
        }
        _ => line.to_owned(),
    }
}

/// Text from objects stays text: no markup, links, mentions or references.
fn escape(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '<' => out.push_str("&lt;"),
            '>' => out.push_str("&gt;"),
            '&' => out.push_str("&amp;"),
            '@' => out.push_str("&#64;&#8203;"),
            '#' => out.push_str("\\#&#8203;"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' | '!' => out.extend(['\\', c]),
            _ => out.push(c),
        }
    }
    out.replace("://", ":&#8203;//")
        .replace("www.", "www&#8203;.")
}

/// `edge-01, edge-02, edge-03` as `edge-01 to edge-03`, which loses no name.
fn as_ranges(names: Vec<String>) -> Vec<String> {
    let successor = |name: &str| {
        let (stem, digits) =
            name.split_at(name.trim_end_matches(|c: char| c.is_ascii_digit()).len());
        Some(format!(
            "{stem}{:01$}",
            digits.parse::<u32>().ok()?.checked_add(1)?,
            digits.len().min(64)
        ))
    };
    let runs = names.chunk_by(|name, next| successor(name).as_ref() == Some(next));
    runs.map(|run| match run {
        [first, _, .., last] => format!("{first} to {last}"),
        short => short.join(", "),
    })
    .collect()
}
