//! `optop`, on programs that the tests start.

#![warn(clippy::disallowed_methods)]

mod plain;
mod screen;

/// Until it is killed, spends 60% of its time in `leaf` under `left`, 20% under `right`, and 20% in
/// `other`. It ends by itself if a failed test leaves it behind.
const BUSY: &str = r#"#include "burn.h"
#include <unistd.h>
KEEP void leaf(int ms) { BURN(ms); }
KEEP void left(void) { leaf(30); NO_TAIL_CALL(); }
KEEP void right(void) { leaf(10); NO_TAIL_CALL(); }
KEEP void other(void) { BURN(10); }
int main(int count, char **words) {
    alarm(120);
    for (int round = 0; count == 1 || round < 20; round++) { left(); right(); other(); }
    return 0;
}"#;

/// The first share in the row that ends with `name`, if there is one.
fn share(frame: &str, name: &str) -> Option<f64> {
    let mut rows = frame.lines().filter(|line| line.trim_end().ends_with(name));
    rows.find_map(|row| row.trim_start().split_once('%')?.0.parse().ok())
}

#[track_caller]
fn assert_share(frame: &str, name: &str, expected: f64) {
    let found = share(frame, name).unwrap_or(0.0);
    assert!((found - expected).abs() < 12.0, "{name} should have {expected}% in\n{frame}");
}
