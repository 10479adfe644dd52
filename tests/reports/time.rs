//! The specification `time:FROM-TO`.

use crate::support::{expect, session};

const SLICES: &str = "app;a 1 time=0\napp;b 2 time=100\napp;c 4 time=300\napp;d 8 time=2000";

#[test]
fn a_range_keeps_the_slices_that_begin_in_it() {
    let scratch = session(SLICES);
    let kept = |words: &str, lines| {
        expect(&scratch, &format!("opreport --format=folded {words}"), lines);
    };
    kept("time:0.1-0.3", "|app;b 2");
    kept("time:0.3-2", "|app;c 4");
    kept("time:0.05-0.301", "|app;b 2\n|app;c 4");
    kept("time:-0.1", "|app;a 1");
    kept("time:2-", "|app;d 8");
    kept("time:0-0.1,1-3", "|app;a 1\n|app;d 8");
}

#[test]
fn two_parts_of_one_run_can_be_compared() {
    let scratch = session("app;a 100 time=0\napp;a 900 time=1000");
    scratch.fails("opreport --fail-above=10 { time:0-1 } { time:1-2 }", 3, &["a: +800.0%"]);
}

#[test]
fn a_range_that_is_malformed_or_keeps_nothing_is_explained() {
    let scratch = session(SLICES);
    for range in ["3", "a-b", "-1-2", "nan-1", "0-inf", "0-1e400"] {
        scratch.fails(&format!("opreport time:{range}"), 1, &["invalid", "as in time:1.5-3"]);
    }
    scratch.fails("opreport time:2-1", 1, &["must end after it begins"]);
    session("app;a 1").fails("opreport time:0-1", 1, &["no sample matches", "--separate-time"]);
}
