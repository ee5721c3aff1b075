//! Cuts a JSON stream into documents, and a List into items, without parsing it.

use std::io::BufRead;
use std::mem;

use crate::source::limits;
use crate::source::piece::{Cut, ITEMS_MARK, Part, Sink, Stop};

struct Scanner<R> {
    input: R,
    line: usize,
}

/// If YAML follows a `---`, it stops there and returns that line.
pub fn split(input: impl BufRead, sink: &mut dyn Sink) -> Result<Option<usize>, Stop> {
    let mut scanner = Scanner { input, line: 1 };
    let mut dashes = 0;
    while let Some(byte) = scanner.peek(&mut Vec::new())? {
        match byte {
            b'{' => {
                scanner.document(sink)?;
                dashes = 0;
            }
            _ if dashes == 3 => return Ok(Some(scanner.line)),
            // Files joined with `cat` keep their byte order marks.
            b'-' | 0xEF | 0xBB | 0xBF => {
                scanner.input.consume(1);
                dashes += usize::from(byte == b'-');
            }
            _ => {
                return Err(Stop::Syntax(
                    scanner.line,
                    "expected `{`, to start a JSON object",
                ));
            }
        }
    }
    Ok(None)
}

fn cut(bytes: Vec<u8>, line: usize) -> Result<Cut, Stop> {
    Ok(Cut::with_text(
        String::from_utf8(bytes).map_err(|_| Stop::NotText(line))?,
        line,
    ))
}

impl<R: BufRead> Scanner<R> {
    /// Skips white space, keeping its line breaks, and shows the next byte.
    fn peek(&mut self, out: &mut Vec<u8>) -> Result<Option<u8>, Stop> {
        while let Some(&byte) = self.input.fill_buf()?.first() {
            if !byte.is_ascii_whitespace() {
                return Ok(Some(byte));
            }
            if byte == b'\n' {
                self.line += 1;
                out.push(byte);
            }
            if out.len() > limits::OBJECT_BYTES {
                return Err(Stop::TooLarge(self.line));
            }
            self.input.consume(1);
        }
        Ok(None)
    }

    fn expect_more(&mut self, out: &mut Vec<u8>) -> Result<u8, Stop> {
        self.peek(out)?.ok_or(Stop::CutShort(self.line))
    }

    fn document(&mut self, sink: &mut dyn Sink) -> Result<(), Stop> {
        let first_line = self.line;
        let mut text = vec![b'{'];
        let mut part = Part::JsonDocument;
        let mut key = 0..0;
        self.input.consume(1);
        loop {
            match self.expect_more(&mut text)? {
                b'[' if &text[key.clone()] == b"\"items\"" => {
                    if mem::replace(&mut part, Part::JsonEnvelope) == Part::JsonEnvelope {
                        return Err(Stop::Syntax(self.line, "the key `items` appears twice"));
                    }
                    text.extend(format!("\"{ITEMS_MARK}\"").bytes());
                    self.items(sink)?;
                    key = 0..0;
                }
                b'"' | b'[' | b'{' => {
                    let start = text.len();
                    self.value(&mut text, first_line)?;
                    key = start..text.len();
                }
                byte => {
                    text.push(byte);
                    self.input.consume(1);
                    if byte == b'}' {
                        return sink.piece(part, cut(text, first_line)?);
                    } else if text.len() > limits::OBJECT_BYTES {
                        return Err(Stop::TooLarge(first_line));
                    }
                }
            }
        }
    }

    fn items(&mut self, sink: &mut dyn Sink) -> Result<(), Stop> {
        sink.begin_list(&Cut::default())?;
        self.input.consume(1);
        let mut next = self.expect_more(&mut Vec::new())?;
        while next != b']' {
            if next != b'{' {
                return Err(Stop::Syntax(
                    self.line,
                    "an item of a List must be an object",
                ));
            }
            let (line, mut text) = (self.line, Vec::new());
            self.value(&mut text, line)?;
            sink.piece(Part::JsonItem, cut(text, line)?)?;
            next = self.expect_more(&mut Vec::new())?;
            if next == b',' {
                self.input.consume(1);
                next = self.expect_more(&mut Vec::new())?;
                if next == b']' {
                    return Err(Stop::Syntax(self.line, "a comma follows the last item"));
                }
            } else if next != b']' {
                return Err(Stop::Syntax(self.line, "expected `,` or `]`"));
            }
        }
        self.input.consume(1);
        Ok(())
    }

    /// Copies the string, list or object that starts at the next byte.
    fn value(&mut self, out: &mut Vec<u8>, first_line: usize) -> Result<(), Stop> {
        let mut nesting = Nesting::default();
        loop {
            let buffer = self.input.fill_buf()?;
            if buffer.is_empty() {
                return Err(Stop::CutShort(self.line));
            }
            let (taken, is_complete) = nesting.copy(buffer, out, &mut self.line);
            self.input.consume(taken);
            if out.len() > limits::OBJECT_BYTES {
                return Err(Stop::TooLarge(first_line));
            } else if is_complete {
                return Ok(());
            }
        }
    }
}

#[derive(Default)]
struct Nesting {
    depth: usize,
    in_string: bool,
    is_escaped: bool,
    /// Whether the last bytes ended in indentation. Equal specs must give equal text wherever a read ends.
    is_indenting: bool,
}

impl Nesting {
    /// Returns how many bytes it took, and whether the value ends there.
    ///
    /// Indentation is left out: it is over half of a dump, and every later pass would skip it again.
    fn copy(&mut self, bytes: &[u8], out: &mut Vec<u8>, line: &mut usize) -> (usize, bool) {
        let mut at = if self.is_indenting {
            self.skip_indentation(bytes)
        } else {
            0
        };
        let (mut from, mut is_complete) = (at, false);
        while !is_complete && let Some(&byte) = bytes.get(at) {
            if self.in_string {
                at += self.skip_string(&bytes[at..]);
                is_complete = self.depth == 0 && !self.in_string;
                continue;
            }
            at += 1;
            match byte {
                b'"' => self.in_string = true,
                b'{' | b'[' => self.depth += 1,
                b'}' | b']' => {
                    self.depth = self.depth.saturating_sub(1);
                    is_complete = self.depth == 0;
                }
                b'\n' => {
                    *line += 1;
                    out.extend_from_slice(&bytes[from..at]);
                    at += self.skip_indentation(&bytes[at..]);
                    from = at;
                }
                _ => {}
            }
        }
        out.extend_from_slice(&bytes[from..at]);
        (at, is_complete)
    }

    /// Returns how many bytes it took: through the next quote or backslash, or one that is escaped.
    fn skip_string(&mut self, bytes: &[u8]) -> usize {
        if mem::take(&mut self.is_escaped) {
            return 1;
        }
        let Some(at) = memchr::memchr2(b'"', b'\\', bytes) else {
            return bytes.len();
        };
        self.is_escaped = bytes[at] == b'\\';
        self.in_string = self.is_escaped;
        at + 1
    }

    /// Returns how many spaces lead, which it counts in kubectl's steps of four while it can.
    fn skip_indentation(&mut self, bytes: &[u8]) -> usize {
        let (steps, _) = bytes.as_chunks::<4>();
        let most = 4 * steps.iter().take_while(|step| *step == b"    ").count();
        let count = most + bytes[most..].iter().take_while(|it| **it == b' ').count();
        self.is_indenting = count == bytes.len();
        count
    }
}

#[cfg(test)]
mod tests {
    use super::Nesting;

    #[test]
    fn the_text_is_the_same_wherever_a_read_ends() {
        let text = b"{\n      \"a \\\" \": [\n          1\n      ]\n}";
        for size in 1..=text.len() {
            let (mut nesting, mut out, mut line) = (Nesting::default(), Vec::new(), 1);
            for part in text.chunks(size) {
                nesting.copy(part, &mut out, &mut line);
            }
            assert_eq!(
                (&*out, line),
                (&b"{\n\"a \\\" \": [\n1\n]\n}"[..], 5),
                "{size}"
            );
        }
    }
}
