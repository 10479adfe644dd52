//! The benchmarks behind `docs/speed.md`. `make bench` lists them, and `make bench ONLY="cost race"`
//! builds the tools and runs those. The machine should be idle.

mod cost;
mod day;
mod fleet;
mod gate;
mod heap;
mod history;
mod large;
mod lines;
mod long;
mod lookup;
mod measure;
mod race;
mod scripts;
mod server;
mod soak;

use std::process::ExitCode;

use operf_test_support::Scratch;

struct Benchmark {
    name: &'static str,
    run: fn(&Scratch),
    measures: &'static str,
}

#[rustfmt::skip]
const BENCHMARKS: &[Benchmark] = &[
    Benchmark { name: "cost", run: cost::run, measures: "the whole cost of a sample, beside perf" },
    Benchmark { name: "race", run: race::run, measures: "recording and reporting, beside perf" },
    Benchmark { name: "python", run: scripts::python, measures: "cost and accuracy beside py-spy" },
    Benchmark { name: "heap", run: heap::run, measures: "cost and accuracy beside heaptrack" },
    Benchmark { name: "server", run: server::run, measures: "samples a second from 192 CPUs" },
    Benchmark { name: "soak", run: soak::run, measures: "recording and sending for a long time" },
    Benchmark { name: "history", run: history::run, measures: "a history's bytes for each sample" },
    Benchmark { name: "long", run: long::run, measures: "the recorder's memory in long runs" },
    Benchmark { name: "day", run: day::run, measures: "recording and reporting a whole day" },
    Benchmark { name: "fleet", run: fleet::run, measures: "a fleet's storage and reports" },
    Benchmark { name: "large", run: large::run, measures: "each report on a million stacks" },
    Benchmark { name: "lines", run: lines::run, measures: "source lines and inlined functions" },
    Benchmark { name: "gate", run: gate::run, measures: "how often a comparison is right" },
    Benchmark { name: "optop", run: scripts::optop, measures: "the live view, beside perf top" },
    Benchmark { name: "optrace", run: scripts::optrace, measures: "timing calls, beside perf" },
    Benchmark { name: "viewer", run: scripts::viewer, measures: "opening the viewer, and its clicks" },
    Benchmark { name: "lookup", run: lookup::run, measures: "looking up an event" },
];

fn list() {
    for Benchmark { name, measures, .. } in BENCHMARKS {
        println!("{name:8} {measures}");
    }
}

fn run(names: &[String]) -> ExitCode {
    let mut chosen = Vec::new();
    for name in names {
        let Some(benchmark) = BENCHMARKS.iter().find(|it| it.name == name) else {
            eprintln!("there is no benchmark called {name}; choose among these:");
            list();
            return ExitCode::FAILURE;
        };
        chosen.push(benchmark);
    }
    for benchmark in chosen {
        println!("== {}", benchmark.name);
        (benchmark.run)(&Scratch::default());
    }
    ExitCode::SUCCESS
}

fn main() -> ExitCode {
    let words: Vec<String> = std::env::args().skip(1).collect();
    // Some benchmarks start this program again, with a flag, to measure a process of its own.
    match &words[..] {
        [flag, file, command @ ..] if flag == measure::FLAG => measure::run_and_note(file, command),
        [flag, minutes, folder] if flag == day::FLAG => day::record(minutes, folder),
        [flag, cpu_type, event] if flag == lookup::FLAG => lookup::look_up(cpu_type, event),
        [] => list(),
        names => return run(names),
    }
    ExitCode::SUCCESS
}
