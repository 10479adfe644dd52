//! The three reports, in the columns that `sprof` has.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};

use crate::functions::{Functions, Passed, Place};

pub fn write_flat(out: &mut impl Write, functions: &Functions) -> io::Result<()> {
    writeln!(
        out,
        "Flat profile:\n\nEach sample counts as {} seconds.",
        functions.seconds_per_tick
    )?;
    writeln!(out, "  %   cumulative   self              self     total")?;
    writeln!(out, " time   seconds   seconds    calls  us/call  us/call  name")?;
    let mut rows = Vec::from_iter(functions.inside().map(|(_, function)| function));
    rows.sort_by_cached_key(|function| Reverse((function.ticks, function.calls())));
    let (percent, mut cumulative) = (functions.percent_of_all(), 0.0);
    for function in rows {
        let (seconds, calls, name) = (function.seconds, function.calls(), &function.name);
        let per_call = if calls == 0 { 0.0 } else { seconds * 1e6 / calls as f64 };
        cumulative += seconds;
        write!(out, "{:6.2} {cumulative:9.2} {seconds:8.2} ", percent(seconds))?;
        writeln!(out, "{calls:8} {per_call:8.2}           {name}")?;
    }
    Ok(())
}

pub fn write_graph(out: &mut impl Write, functions: &Functions) -> io::Result<()> {
    let index: BTreeMap<Place, usize> = functions.inside().map(|it| it.0).zip(0..).collect();
    let label = |place: Place| match (&functions.at[&place].name, index.get(&place)) {
        (name, Some(index)) => format!("{name} [{index}]"),
        (name, None) => name.clone(),
    };
    let (passed, percent) = (functions.passed_up(), functions.percent_of_all());
    let time = |callee, caller| passed.get(&(callee, caller)).copied().unwrap_or_default();
    let call = |callee: Place, caller, count: u64, shown| {
        let (Passed { own, children }, all) = (time(callee, caller), functions.at[&callee].calls());
        format!("{own:20.2} {children:7.2} {count:8}/{all:<11} {}", label(shown))
    };
    writeln!(out, "\nindex % time    self  children    called     name\n")?;
    for (place, function) in functions.inside() {
        for (&caller, &count) in &function.callers {
            writeln!(out, "{}", call(place, caller, count, caller))?;
        }
        let below = function.callees.keys().map(|&callee| time(callee, place));
        let children = below.fold(0.0, |sum, time| sum + time.own + time.children);
        let (number, own) = (format!("[{}]", index[&place]), function.seconds);
        write!(out, "{number:6} {:5.1} {own:7.2} {children:7.2} ", percent(own + children))?;
        writeln!(out, "{:8}         {}", function.calls(), label(place))?;
        for (&callee, &count) in &function.callees {
            writeln!(out, "{}", call(callee, place, count, callee))?;
        }
        writeln!(out, "{}", "-".repeat(47))?;
    }
    Ok(())
}

/// For each function, the calls that reach it from outside, and then those that it makes.
pub fn write_pairs(out: &mut impl Write, functions: &Functions) -> io::Result<()> {
    for (place, function) in functions.inside() {
        let entries = function.callers.get(&Place::Outside).map(|it| (Place::Outside, place, it));
        let made = function.callees.iter().map(|(&callee, count)| (place, callee, count));
        for (caller, callee, count) in entries.into_iter().chain(made) {
            let [caller, callee] = [caller, callee].map(|place| &functions.at[&place].name);
            writeln!(out, "{caller:26} {callee:26} {count:9}")?;
        }
    }
    Ok(())
}
