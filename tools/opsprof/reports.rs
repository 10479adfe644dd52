//! The three reports, in the columns that `sprof` has.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};

use crate::functions::{Function, Functions, Node, Passed};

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
    let percent = functions.percent_of_all();
    let mut cumulative = 0.0;
    for function in rows {
        let Function { seconds, ref name, .. } = *function;
        let calls = function.calls();
        let per_call = if calls == 0 { 0.0 } else { seconds * 1e6 / calls as f64 };
        cumulative += seconds;
        write!(out, "{:6.2} {cumulative:9.2} {seconds:8.2} ", percent(seconds))?;
        writeln!(out, "{calls:8} {per_call:8.2}           {name}")?;
    }
    Ok(())
}

pub fn write_graph(out: &mut impl Write, functions: &Functions) -> io::Result<()> {
    let index: BTreeMap<Node, usize> = functions.inside().map(|it| it.0).zip(0..).collect();
    let label = |node: Node| match (&functions.at[&node].name, index.get(&node)) {
        (name, Some(index)) => format!("{name} [{index}]"),
        (name, None) => name.clone(),
    };
    let passed = functions.passed_up();
    let percent = functions.percent_of_all();
    let time = |callee, caller| passed.get(&(callee, caller)).copied().unwrap_or_default();
    let call = |callee: Node, caller, count: u64, shown| {
        let Passed { own, children } = time(callee, caller);
        let all = functions.at[&callee].calls();
        format!("{own:20.2} {children:7.2} {count:8}/{all:<11} {}", label(shown))
    };
    writeln!(out, "\nindex % time    self  children    called     name\n")?;
    for (node, function) in functions.inside() {
        for (&caller, &count) in &function.callers {
            writeln!(out, "{}", call(node, caller, count, caller))?;
        }
        let below = function.callees.keys().map(|&callee| time(callee, node));
        let children = below.fold(0.0, |sum, time| sum + time.own + time.children);
        let number = format!("[{}]", index[&node]);
        let own = function.seconds;
        write!(out, "{number:6} {:5.1} {own:7.2} {children:7.2} ", percent(own + children))?;
        writeln!(out, "{:8}         {}", function.calls(), label(node))?;
        for (&callee, &count) in &function.callees {
            writeln!(out, "{}", call(callee, node, count, callee))?;
        }
        writeln!(out, "{}", "-".repeat(47))?;
    }
    Ok(())
}

/// For each function, the calls that reach it from outside, and then those that it makes.
pub fn write_pairs(out: &mut impl Write, functions: &Functions) -> io::Result<()> {
    for (node, function) in functions.inside() {
        let entries = function.callers.get(&Node::Outside).map(|it| (Node::Outside, node, it));
        let made = function.callees.iter().map(|(&callee, count)| (node, callee, count));
        for (caller, callee, count) in entries.into_iter().chain(made) {
            let [caller, callee] = [caller, callee].map(|node| &functions.at[&node].name);
            writeln!(out, "{caller:26} {callee:26} {count:9}")?;
        }
    }
    Ok(())
}
