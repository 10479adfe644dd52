//! Two-sided quantiles of the normal and Student's t distributions: how many standard deviations an
//! interval must reach, to miss with no more than a given chance.

use std::f64::consts::{FRAC_PI_2, SQRT_2};

/// More degrees of freedom than this would narrow an interval by under 4%, and cost time.
const MOST_FREEDOM: usize = 100;

/// Each step of a bisection halves its range, so this many leave 2⁻⁴⁸ of it.
const BISECTION_STEPS: usize = 48;

/// The distance from 0 that a standard normal variable exceeds with the chance `risk`.
pub(super) fn normal(risk: f64) -> f64 {
    boundary(0.0, 40.0, |deviations| libm::erfc(deviations / SQRT_2) > risk)
}

/// Like [`normal`], for a variance that was estimated with `freedom` degrees of freedom, at least
/// one.
pub(super) fn student(risk: f64, freedom: usize) -> f64 {
    let freedom = freedom.min(MOST_FREEDOM);
    let angle = boundary(0.0, FRAC_PI_2, |angle| 1.0 - student_within(angle, freedom) > risk);
    (freedom as f64).sqrt() * angle.tan()
}

/// The chance that Student's t is within `√freedom × tan(angle)` of 0.
///
/// Substituting that for t turns the density into a multiple of `cos(angle)^(freedom - 1)`.
/// Integration by parts relates its integral to the one with two degrees of freedom less.
fn student_within(angle: f64, freedom: usize) -> f64 {
    let (sin, cos) = angle.sin_cos();
    let (fewest, mut chance, mut term) = match freedom % 2 {
        1 => (1, angle / FRAC_PI_2, sin * cos / FRAC_PI_2),
        _ => (2, sin, sin * cos * cos / 2.0),
    };
    for reached in (fewest + 2..=freedom).step_by(2) {
        chance += term;
        term *= cos * cos * (reached - 1) as f64 / reached as f64;
    }
    chance
}

/// Finds by bisection where `holds`, which is true at `low` and false at `high`, stops being true.
pub(super) fn boundary(mut low: f64, mut high: f64, holds: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..BISECTION_STEPS {
        let middle = low.midpoint(high);
        if holds(middle) {
            low = middle;
        } else {
            high = middle;
        }
    }
    low
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn they_agree_with_the_tables() {
        assert!((normal(0.05) - 1.959964).abs() < 1e-5);
        assert!((normal(0.001) - 3.290527).abs() < 1e-5);
        for (risk, freedom, expected) in [
            (0.05, 1, 12.706),
            (0.001, 1, 636.619),
            (0.05, 2, 4.303),
            (0.01, 3, 5.841),
            (0.05, 8, 2.306),
            (0.001, 8, 5.041),
            (0.001, 29, 3.659),
        ] {
            assert!((student(risk, freedom) - expected).abs() < 1e-3, "{risk}, {freedom}");
        }
    }
}
