//! Durations as Go's `time` package reads and prints them.

use jiff::{SignedDuration, Timestamp};

/// As Go prints it: `1h30m0s`.
pub fn print(seconds: u64) -> String {
    match (seconds / 3600, seconds / 60 % 60, seconds % 60) {
        (0, 0, seconds) => format!("{seconds}s"),
        (0, minutes, seconds) => format!("{minutes}m{seconds}s"),
        (hours, minutes, seconds) => format!("{hours}h{minutes}m{seconds}s"),
    }
}

/// `None` where Go gives an error, overflow beyond about 292 years included.
pub fn parse(text: &str) -> Option<SignedDuration> {
    let (sign, mut rest) = match text.strip_prefix('-') {
        Some(rest) => (-1, rest),
        None => (1, text.strip_prefix('+').unwrap_or(text)),
    };
    if rest == "0" {
        return Some(SignedDuration::ZERO);
    }
    let is_numeric = |c: char| c.is_ascii_digit() || c == '.';
    let mut nanos: i128 = 0;
    loop {
        let (number, tail) = rest.split_at(rest.find(|c| !is_numeric(c))?);
        let (unit, tail) = tail.split_at(tail.find(is_numeric).unwrap_or(tail.len()));
        nanos = nanos.checked_add(term(number, unit)?)?;
        if tail.is_empty() {
            return i64::try_from(sign * nanos)
                .ok()
                .map(SignedDuration::from_nanos);
        }
        rest = tail;
    }
}

/// Whether only its size keeps it from being a duration.
pub fn overflows(text: &str) -> bool {
    let zeroed: String = text
        .chars()
        .map(|c| if c.is_ascii_digit() { '0' } else { c })
        .collect();
    parse(text).is_none() && zeroed.ends_with(char::is_alphabetic) && parse(&zeroed).is_some()
}

fn term(number: &str, unit: &str) -> Option<i128> {
    let unit: i128 = match unit {
        "ns" => 1,
        "us" | "µs" | "μs" => 1_000,
        "ms" => 1_000_000,
        "s" => 1_000_000_000,
        "m" => 60_000_000_000,
        "h" => 3_600_000_000_000,
        _ => return None,
    };
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    if (whole.is_empty() && fraction.is_empty()) || fraction.contains('.') {
        return None;
    }
    let digits = |text: &str| {
        if text.is_empty() {
            Some(0)
        } else {
            text.parse::<i128>().ok()
        }
    };
    let fraction = fraction.get(..18).unwrap_or(fraction);
    let part = digits(fraction)? * unit / 10_i128.pow(fraction.len() as u32);
    digits(whole)?.checked_mul(unit)?.checked_add(part)
}

/// `time + duration`, stopping at the ends of time.
pub fn after(time: Timestamp, duration: SignedDuration) -> Timestamp {
    let end = if duration.is_negative() {
        Timestamp::MIN
    } else {
        Timestamp::MAX
    };
    time.checked_add(duration).unwrap_or(end)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_what_go_reads() {
        for (text, millis) in [
            ("0", 0),
            ("1h30m", 5_400_000),
            ("1.5h", 5_400_000),
            ("-.5s", -500),
            ("+1.s", 1_000),
            ("1m1m", 120_000),
            ("2000us", 2),
        ] {
            assert_eq!(
                parse(text),
                Some(SignedDuration::from_millis(millis)),
                "{text}"
            );
        }
    }

    #[test]
    fn refuses_what_go_refuses() {
        for text in [
            "", "-", "600", "1d", "10mins", "s", ".s", "1..2s", "1 s", "1h0", "2562048h",
        ] {
            assert_eq!(parse(text), None, "{text}");
        }
    }
}
