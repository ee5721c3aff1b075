//! The schedules that a CronJob takes.

use crate::words::lists;

const NAMED: &str = "@yearly @annually @monthly @weekly @daily @midnight @hourly";

/// The least and the greatest value, and the names that count up from the least.
const FIELDS: [(u32, u32, &str); 5] = [
    (0, 59, ""),
    (0, 23, ""),
    (1, 31, ""),
    (1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"),
    (0, 6, "sun mon tue wed thu fri sat"),
];

pub fn is_schedule(text: &str) -> bool {
    if text.starts_with('@') {
        return lists(NAMED, text) || text.starts_with("@every ");
    }
    let fields = Vec::from_iter(text.split_whitespace());
    let fits = |(field, bounds): (&&str, _)| {
        let mut terms = field.split(',').filter(|term| !term.is_empty());
        terms.all(|term| is_term(term, bounds))
    };
    fields.len() == FIELDS.len() && fields.iter().zip(FIELDS).all(fits)
}

fn is_term(term: &str, (least, most, names): (u32, u32, &str)) -> bool {
    let number = |text: &str| {
        let mut names = names.split_whitespace().zip(least..);
        let named = names.find(|(name, _)| name.eq_ignore_ascii_case(text));
        let number = named.map(|(_, number)| number).or(text.parse().ok());
        number.filter(|number| (least..=most).contains(number))
    };
    let (range, step) = term.split_once('/').unwrap_or((term, "1"));
    let (first, last) = range.split_once('-').unwrap_or((range, range));
    let is_range = number(first).zip(number(last)).is_some_and(|(a, b)| a <= b);
    step.parse::<u32>().is_ok_and(|step| step > 0) && (matches!(first, "*" | "?") || is_range)
}

#[cfg(test)]
mod tests {
    use super::is_schedule;

    #[test]
    fn knows_names_ranges_and_steps() {
        for text in ["*/5 0-6,22 ? JAN-mar mon", "@daily", "5/10 * * * *"] {
            assert!(is_schedule(text), "{text}");
        }
        for text in [
            "* * * * 7",
            "0 * * * * *",
            "*/0 * * * *",
            "TZ=UTC 0 0 * * *",
            "9-1 * * * *",
        ] {
            assert!(!is_schedule(text), "{text}");
        }
    }
}
