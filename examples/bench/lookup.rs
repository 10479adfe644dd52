//! What looking up an event adds to a tool's start. Each lookup runs in a fresh process.

use std::hint::black_box;
use std::time::Instant;

use operf_events::{Catalog, Purpose};
use operf_test_support::Scratch;

use crate::measure::median;

/// Makes this program look up one event, and print the milliseconds that it took.
pub const FLAG: &str = "--look-up";
const RUNS: usize = 51;

/// An empty CPU type is this machine. Cascade Lake has the most rows, and POWER9 the most names.
const CASES: [(&str, &str); 4] = [
    ("", "page-faults"),
    ("intel/cascadelakex", "L2_RQSTS.MISS"),
    ("intel/cascadelakex", "cpu_clk_unhalted"),
    ("power/power9", "PM_CYC"),
];

pub fn look_up(cpu_type: &str, event: &str) {
    let start = Instant::now();
    let catalog =
        if cpu_type.is_empty() { Catalog::host() } else { Catalog::of_cpu_type(cpu_type) };
    black_box(catalog.unwrap().resolve(event, Purpose::Sampling).unwrap());
    println!("{}", start.elapsed().as_secs_f64() * 1000.0);
}

pub fn run(scratch: &Scratch) {
    let program = std::env::current_exe().unwrap();
    for (cpu_type, event) in CASES {
        let command = format!("'{}' {FLAG} '{cpu_type}' {event}", program.display());
        let times = (0..RUNS).map(|_| scratch.sh(&command).stdout.trim().parse().unwrap());
        println!("{event:<17} {cpu_type:<19} {:.2} ms", median(times));
    }
}
