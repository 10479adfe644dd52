//! The timings of a run, in the form that every view reads.

use operf_analysis::{TimedRow, timed_paths};
use operf_profile::{FunctionId, Name, Note, Profile, SlowCall, Table, TimingNote};
use operf_symbols::{Demangling, demangle};
use operf_timing::{Call, Described, GivenUp, Pairer, TimedId};

/// A symbol, demangled and safe for a terminal.
pub fn readable(symbol: &Name) -> String {
    Name::printable(&demangle(symbol.as_bytes(), Demangling::Normal)).into_owned()
}

/// The timings to show, with the names of their functions.
pub struct Results {
    pub profile: Profile,
    /// The [`readable`] name of each function.
    pub names: Table<FunctionId, String>,
    /// Every call, if the flags asked for them.
    pub calls: Vec<Call>,
    /// The function in `profile` for each id in `calls`.
    pub functions: Table<TimedId, FunctionId>,
    pub given_up: GivenUp,
    /// The notes that concern this report alone, and are not stored with the run.
    pub notes: Vec<Note>,
}

impl Results {
    pub fn without_calls(profile: Profile, notes: Vec<Note>) -> Self {
        let names = profile.functions.map(|function| readable(&function.name));
        let given_up = GivenUp::default();
        Self { profile, names, calls: Vec::new(), functions: Table::default(), given_up, notes }
    }

    pub fn new(pairer: Pairer, functions: &Table<TimedId, Described>) -> Self {
        let (profile, functions) = pairer.profile(functions);
        let given_up = pairer.given_up();
        let (calls, left_out) = pairer.into_calls();
        let list_ends = TimingNote::CallListEnds { listed: calls.len() as u64, left_out };
        let notes = Vec::from_iter((left_out > 0).then(|| list_ends.into()));
        Self { calls, functions, given_up, ..Self::without_calls(profile, notes) }
    }

    pub fn name_of(&self, call: &Call) -> &str {
        &self.names[self.functions[call.function]]
    }

    pub fn image_of(&self, function: FunctionId) -> &Name {
        &self.profile.images[self.profile.functions[function].image].path
    }

    /// A row for each call path, in depth-first order. Callees with the longest total come first.
    pub fn tree(&self) -> Vec<TimedRow<'_>> {
        timed_paths(&self.profile, |function| &self.names[function])
    }

    /// The longest calls, each with the name of its function.
    pub fn slowest(&self, count: usize) -> impl Iterator<Item = (&str, &SlowCall)> + Clone {
        let named = |call: &SlowCall| {
            Some(self.names[self.profile.locations[call.location].function?].as_str())
        };
        self.profile
            .slow_calls
            .iter()
            .take(count)
            .filter_map(move |call| Some((named(call)?, call)))
    }
}
