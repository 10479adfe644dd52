//! Measures what looking up an event adds to a tool's start, in fresh processes.
//!
//!     cargo run --release -p operf-events --example lookup

use std::error::Error;
use std::hint::black_box;
use std::process::Command;
use std::time::{Duration, Instant};

use operf_events::{Catalog, Purpose};

const RUNS: usize = 51;

/// An empty cpu type is this machine. Cascade Lake has the most rows, and POWER9 the most names.
const CASES: [(&str, &str); 4] = [
    ("", "page-faults"),
    ("intel/cascadelakex", "L2_RQSTS.MISS"),
    ("intel/cascadelakex", "cpu_clk_unhalted"),
    ("power/power9", "PM_CYC"),
];

fn main() -> Result<(), Box<dyn Error>> {
    if let [cpu_type, spec] = &std::env::args().skip(1).collect::<Vec<_>>()[..] {
        println!("{}", look_up(cpu_type, spec)?.as_nanos());
        return Ok(());
    }
    for (cpu_type, spec) in CASES {
        let (mut lookups, mut processes) = (Vec::new(), Vec::new());
        for _ in 0..RUNS {
            let start = Instant::now();
            let output = Command::new(std::env::current_exe()?).args([cpu_type, spec]).output()?;
            processes.push(start.elapsed());
            lookups.push(Duration::from_nanos(String::from_utf8(output.stdout)?.trim().parse()?));
        }
        let (lookup, process) = (median(lookups), median(processes));
        let share = 100.0 * lookup.div_duration_f64(process);
        println!(
            "{spec:<17} {cpu_type:<19} {lookup:>9.2?}, {share:.0}% of a process that does nothing else"
        );
    }
    Ok(())
}

fn look_up(cpu_type: &str, spec: &str) -> Result<Duration, operf_events::Error> {
    let start = Instant::now();
    let catalog =
        if cpu_type.is_empty() { Catalog::host() } else { Catalog::of_cpu_type(cpu_type) }?;
    black_box(catalog.resolve(spec, Purpose::Sampling)?);
    drop(catalog);
    Ok(start.elapsed())
}

fn median(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times[times.len() / 2]
}
