//! Percentages as OProfile prints them.

use std::fmt::{self, Display, Formatter};

/// A percentage that prints seven characters wide, unless it is over 100.
pub(crate) struct Percent(pub f64);

/// A change in percent, with its sign.
pub(crate) struct SignedPercent(pub f64);

/// Up to this percentage four decimals say too little, so it is printed with an exponent.
const SMALLEST_PLAIN: f64 = 0.001;

/// Writes as C's `%.1e` does, with two digits in the exponent.
fn write_tiny(formatter: &mut Formatter<'_>, value: f64) -> fmt::Result {
    let text = format!("{value:.1e}");
    let (mantissa, exponent) = text.split_once("e-").unwrap_or((&text, "0"));
    write!(formatter, "{mantissa}e-{exponent:0>2}")
}

/// Writes as C's `%7.4f` does. Exact formatting of a float is slow, so we round to an integer
/// instead, except where the value is so near a tie that this might round the wrong way.
fn write_plain(formatter: &mut Formatter<'_>, value: f64) -> fmt::Result {
    let scaled = value * 1e4;
    let rounded = (scaled + 0.5) as u32;
    if (scaled - f64::from(rounded)).abs() < 0.499 {
        write!(formatter, "{:2}.{:04}", rounded / 10_000, rounded % 10_000)
    } else {
        write!(formatter, "{value:7.4}")
    }
}

impl Display for Percent {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        match self.0 {
            0.0 => formatter.write_str("      0"),
            ..=SMALLEST_PLAIN => write_tiny(formatter, self.0),
            value if (value - 100.0).abs() < 0.00005 => formatter.write_str("100.000"),
            value => write_plain(formatter, value),
        }
    }
}

impl Display for SignedPercent {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        match self.0.abs() {
            0.0 => Percent(0.0).fmt(formatter),
            size @ ..=SMALLEST_PLAIN => {
                formatter.write_str(if self.0 < 0.0 { "-" } else { "+" })?;
                write_tiny(formatter, size)
            }
            _ => write!(formatter, "{:+7.4}", self.0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_percentages_are_rounded_exactly() {
        for (part, whole) in (1..400).flat_map(|part| (1..400).map(move |whole| (part, whole))) {
            let value = f64::from(part) / f64::from(whole * 16) * 100.0;
            if part != whole * 16 {
                assert_eq!(Percent(value).to_string(), format!("{value:7.4}"));
            }
        }
    }

    #[test]
    fn percentages_are_spelt_as_c_does() {
        let cases = [
            (0.0, "      0"),
            (7.0e-6, "7.0e-06"),
            (0.001, "1.0e-03"),
            (0.00123, " 0.0012"),
            (3.90625, " 3.9062"),
            (99.99996, "100.000"),
            (100.0, "100.000"),
            (173.41772, "173.4177"),
        ];
        for (value, text) in cases {
            assert_eq!(Percent(value).to_string(), text);
        }
        assert_eq!(SignedPercent(-5.0).to_string(), "-5.0000");
        assert_eq!(SignedPercent(2.0e-5).to_string(), "+2.0e-05");
    }
}
