//! Percentages as OProfile prints them.

use std::fmt::{self, Display, Formatter};

/// Seven characters wide, unless it is over 100.
pub(crate) struct Percent(pub f64);

/// A change in percent, with its sign.
pub(crate) struct SignedPercent(pub f64);

/// Below this, four decimals say too little.
const SMALLEST_PLAIN: f64 = 0.001;

/// C's `%.1e`, whose exponent has two digits.
fn write_tiny(formatter: &mut Formatter<'_>, value: f64) -> fmt::Result {
    let text = format!("{value:.1e}");
    let (mantissa, exponent) = text.split_once("e-").unwrap_or((&text, "0"));
    write!(formatter, "{mantissa}e-{exponent:0>2}")
}

impl Display for Percent {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        match self.0 {
            0.0 => formatter.write_str("      0"),
            ..=SMALLEST_PLAIN => write_tiny(formatter, self.0),
            value if (value - 100.0).abs() < 0.00005 => formatter.write_str("100.000"),
            value => write!(formatter, "{value:7.4}"),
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
