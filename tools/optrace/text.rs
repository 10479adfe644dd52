//! The views as text for people.

use std::io::{self, Write};

use operf_analysis::{TimedRow, duration_bars};
use operf_profile::{FunctionTiming, Name, TimedRun, Times, Timestamp, short_duration as duration};
use operf_report::counted;
use operf_timing::Span;

use crate::flags::Flags;
use crate::results::Results;

const BAR_WIDTH: u128 = 40;
/// Deeper calls show their depth as a number.
const DEEPEST_INDENT: usize = 40;

/// A moment in seconds, as `perf script` shows it.
fn moment(Timestamp(nanoseconds): Timestamp) -> String {
    format!("{}.{:06}", nanoseconds / 1_000_000_000, nanoseconds / 1000 % 1_000_000)
}

fn indent(depth: usize) -> String {
    let number = if depth > DEEPEST_INDENT { format!("[{depth}] ") } else { String::new() };
    "  ".repeat(depth.min(DEEPEST_INDENT)) + &number
}

/// Rows in columns that are as wide as they need to be. The last is never padded.
///
/// The rows are made twice, to measure and to write them, as a long table would not fit in memory.
pub struct Grid<Rows> {
    titles: Vec<String>,
    rows: Rows,
    is_right_aligned: bool,
}

impl<Rows: Iterator<Item = Vec<String>> + Clone> Grid<Rows> {
    pub fn of_words(titles: &[&str], rows: Rows) -> Self {
        let titles = titles.iter().map(|&title| title.into()).collect();
        Self { titles, rows, is_right_aligned: false }
    }

    fn of_numbers(titles: &[&str], rows: Rows) -> Self {
        Self { is_right_aligned: true, ..Self::of_words(titles, rows) }
    }

    pub fn write(self, out: &mut impl Write) -> io::Result<()> {
        // One long name should not push all the other rows aside.
        const WIDEST: usize = 60;
        let mut widths = vec![0; self.titles.len() - 1];
        let rows = [self.titles].into_iter().chain(self.rows);
        for row in rows.clone() {
            for (cell, width) in row.iter().zip(&mut widths) {
                *width = cell.chars().count().clamp(*width, WIDEST);
            }
        }
        for row in rows {
            for (cell, &width) in row.iter().zip(&widths) {
                match self.is_right_aligned {
                    true => write!(out, "{cell:>width$}  ")?,
                    false => write!(out, "{cell:<width$}  ")?,
                }
            }
            writeln!(out, "{}", row[widths.len()])?;
        }
        Ok(())
    }
}

pub fn write_view(out: &mut impl Write, flags: &Flags, results: &Results) -> io::Result<()> {
    for TimedRun { run, probe_cost } in &results.profile.timed_runs {
        writeln!(out, "Calls in {}, over {}", run.target, duration(run.outcome.duration_ns))?;
        if let Some(cost) = probe_cost {
            let (inside, whole) = (duration(cost.inside_ns), duration(cost.whole_ns));
            writeln!(out, "The probes add about {inside} to a call, and {whole} to its caller")?;
        }
    }
    writeln!(out)?;
    match flags.slowest {
        Some(count) => write_slowest(out, results, count.get()),
        None if flags.calls => write_calls(out, results),
        None if flags.histogram => write_histograms(out, results),
        None if flags.tree => write_table(out, results, &results.tree()),
        None => {
            let functions = results.profile.function_timings();
            write_table(out, results, &Vec::from_iter(functions.iter().map(TimedRow::from)))
        }
    }
}

fn unmatched(times: &Times) -> String {
    let entries = match times.unmatched_entries {
        0 => None,
        1 => Some("1 entry".into()),
        count => Some(format!("{count} entries")),
    };
    let returns = (times.unmatched_returns > 0).then(|| counted(times.unmatched_returns, "return"));
    let both = [entries, returns].into_iter().flatten().reduce(|a, b| a + ", " + &b);
    both.unwrap_or("-".into())
}

fn write_table(out: &mut impl Write, results: &Results, rows: &[TimedRow<'_>]) -> io::Result<()> {
    const TITLES: [&str; 10] =
        ["calls", "total", "self", "mean", "min", "median", "p99", "max", "unmatched", "function"];
    let cells = |TimedRow { function, depth, total_ns, times }: &TimedRow<'_>| {
        let name = indent(*depth) + &results.names[*function];
        let Some(times) = times else {
            return [vec![String::new(); TITLES.len() - 1], vec![name]].concat();
        };
        let known = |value| Some(value).filter(|_| times.calls > 0);
        let durations = [
            known(*total_ns),
            known(times.self_ns),
            times.mean_ns(),
            known(times.min_ns),
            times.percentile_ns(50),
            times.percentile_ns(99),
            known(times.max_ns),
        ];
        let durations = durations.map(|value| value.map_or("-".into(), duration));
        [&[times.calls.to_string()][..], &durations, &[unmatched(times), name]].concat()
    };
    Grid::of_numbers(&TITLES, rows.iter().map(cells)).write(out)
}

fn write_histograms(out: &mut impl Write, results: &Results) -> io::Result<()> {
    for FunctionTiming { function, times, .. } in results.profile.function_timings() {
        writeln!(out, "{}: {}", results.names[function], counted(times.calls, "call"))?;
        let bars = duration_bars(&times);
        let most = bars.iter().map(|bar| u128::from(bar.calls)).max().unwrap_or(0).max(1);
        for bar in bars {
            let (from, below) = (duration(bar.from_ns), duration(bar.below_ns));
            let marks = "#".repeat((u128::from(bar.calls) * BAR_WIDTH).div_ceil(most) as usize);
            let line = format!("{from:>9} .. {below:>7}  {:>9}  {marks}", bar.calls);
            writeln!(out, "{}", line.trim_end())?;
        }
        writeln!(out)?;
    }
    Ok(())
}

fn write_slowest(out: &mut impl Write, results: &Results, count: usize) -> io::Result<()> {
    let rows = results.slowest(count).map(|(name, call)| {
        let took = duration(call.duration_ns);
        let start = moment(call.start);
        vec![took, start, call.tid.to_string(), call.thread_name.to_string(), name.into()]
    });
    Grid::of_numbers(&["duration", "start", "tid", "thread", "function"], rows).write(out)
}

fn write_calls(out: &mut impl Write, results: &Results) -> io::Result<()> {
    writeln!(out, "{:>15}  {:>7}  {:<15}  {:>8}  function", "start", "tid", "thread", "duration")?;
    for call in &results.calls {
        let (took, mark) = match call.span {
            Span::Whole(nanoseconds) => (duration(nanoseconds), ""),
            Span::UnmatchedEntry => ("-".into(), "  [unmatched entry]"),
            Span::UnmatchedReturn => ("-".into(), "  [unmatched return]"),
        };
        let start = moment(call.start);
        let tid = call.thread.tid;
        let thread = Name::printable(call.thread.name.as_bytes());
        let indent = indent(call.depth as usize);
        let name = results.name_of(call);
        writeln!(out, "{start:>15}  {tid:>7}  {thread:<15}  {took:>8}  {indent}{name}{mark}")?;
    }
    Ok(())
}
