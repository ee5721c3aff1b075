//! Resource quantities such as `500m` and `16Gi`.

/// The approximate value, which is all that scoring uses.
pub fn parse(text: &str) -> Option<f64> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let suffix = unsigned.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    let number: f64 = text.strip_suffix(suffix)?.parse().ok()?;
    let binary = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"]
        .iter()
        .zip(1..)
        .find(|(s, _)| **s == suffix);
    let decimal = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"]
        .iter()
        .zip(-3..)
        .find(|(s, _)| **s == suffix);
    let scale = match (binary, decimal) {
        (Some((_, power)), _) => 1024_f64.powi(power),
        (_, Some((_, power))) => 10_f64.powi(3 * power),
        _ => 10_f64.powi(suffix.strip_prefix(['e', 'E'])?.parse().ok()?),
    };
    Some(number * scale).filter(|value| value.is_finite())
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn reads_each_kind_of_suffix() {
        let values = ["4", "500m", "2Ki", "1.5G", "1e3", "-1E"].map(parse);
        assert_eq!(values, [4.0, 0.5, 2048.0, 1.5e9, 1000.0, -1e18].map(Some));
    }

    #[test]
    fn refuses_the_rest() {
        assert_eq!(
            ["", "Gi", "1gi", "1.2.3", "1e999", "inf"].map(parse),
            [None; 6]
        );
    }
}
