//! Chooses the functions that the flags ask for.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use anyhow::{bail, ensure};
use operf_analysis::{Pattern, functions_called};
use operf_cli::warning;
use operf_probes::{Declined, Method, Plan, Program};
use operf_profile::{FileOffset, FunctionId, ImageKind, Name, Profile, Query, Reach};
use operf_store as store;
use operf_symbols::Symbol;

use crate::files::{find_command, find_library};
use crate::flags::Flags;
use crate::programs::Programs;
use crate::results::readable;
use crate::spelling::spellings;

/// There is a limit because the kernel takes longer over each probe than over the one before.
const MOST_PROBES: usize = 20_000;

/// How many functions the message about an ambiguous name lists.
const MOST_LISTED: usize = 10;

/// A function that was asked for, and what became of it.
pub struct Verdict {
    pub name: String,
    pub file: Name,
    pub address: u64,
    pub method: Result<Method, Declined>,
}

/// The functions that the flags ask for, and the plan that probes them.
pub struct ChosenFunctions<'a> {
    flags: &'a Flags,
    programs: Programs,
    /// The functions added so far. Several names or patterns can lead to the same one.
    seen: BTreeSet<(*const Program, FileOffset)>,
    pub plan: Plan,
    pub verdicts: Vec<Verdict>,
}

/// PLT stubs and the cold parts of functions are jumped to, not called.
fn is_callable(name: &Name) -> bool {
    let name = String::from_utf8_lossy(name.as_bytes());
    !name.ends_with("@plt") && !name.ends_with(".cold") && !name.contains(".cold.")
}

/// A program's functions that can be called, once under each of their names.
fn callable_functions(program: &Program) -> impl Iterator<Item = Symbol> {
    let symbols = program.symbols.functions().chain(program.symbols.aliases());
    symbols.filter(|function| is_callable(&function.name))
}

/// The functions that have samples of the profile's first event, heaviest first.
fn hottest_functions(profile: &Profile) -> Vec<FunctionId> {
    let first_event = profile.observations.iter().map(|sample| sample.metric).min();
    let mut weights = BTreeMap::<_, u64>::new();
    for sample in profile.observations.iter().filter(|sample| Some(sample.metric) == first_event) {
        if let Some(function) = profile.function_at(sample.stack) {
            let weight = weights.entry(function).or_default();
            *weight = weight.saturating_add(sample.tally.weight);
        }
    }
    let mut functions = Vec::from_iter(weights.keys().copied());
    functions.sort_by_key(|function| (Reverse(weights[function]), *function));
    functions
}

impl<'a> ChosenFunctions<'a> {
    pub fn make(flags: &'a Flags) -> anyhow::Result<Self> {
        let running = match flags.attaches() {
            true => flags.subject().find()?.0.target.running(),
            false => Vec::new(),
        };
        let mut choice = Self {
            flags,
            programs: Programs::of(running),
            seen: BTreeSet::new(),
            plan: Plan::default(),
            verdicts: Vec::new(),
        };
        let mut files = Vec::new();
        for given in &flags.library {
            for path in find_library(given, flags, choice.programs.running())? {
                files.extend(choice.programs.open(&path)?);
            }
        }
        if let Some(count) = flags.hot {
            choice.add_hot(count.get(), &files)?;
        }
        if !flags.function.is_empty() {
            if files.is_empty() {
                files = match flags.command.first() {
                    Some(word) => choice.programs.open(&find_command(word.as_ref())?)?,
                    None => choice.programs.open_executables()?,
                };
            }
            choice.add_matches(&files)?;
        }
        if !flags.no_fibers && !flags.list {
            // Stacks may be switched in any file of the target, and not only in those that are timed.
            let command = flags.command.first().and_then(|word| find_command(word.as_ref()).ok());
            choice.plan.follow_fibers(choice.programs.all_of_target(command));
        }
        Ok(choice)
    }

    fn add(&mut self, program: &Rc<Program>, function: &Symbol) -> anyhow::Result<()> {
        let file = program.symbols.binary().path();
        if self.seen.insert((Rc::as_ptr(program), function.start)) {
            let method = self.plan.add(program, function, self.flags.returns(), self.flags.force);
            let (name, address) = (readable(&function.name), function.address);
            self.verdicts.push(Verdict { name, file: file.into(), address, method });
        }
        ensure!(
            self.flags.list || self.plan.probe_count() <= MOST_PROBES,
            "the chosen functions are past the limit of {MOST_PROBES} probes\n\
             hint: use narrower patterns; --list shows what they match"
        );
        Ok(())
    }

    /// Adds the functions that `--function` matches, and warns of patterns that choose none.
    fn add_matches(&mut self, programs: &[Rc<Program>]) -> anyhow::Result<()> {
        let texts = &self.flags.function;
        let patterns = Vec::from_iter(texts.iter().map(|text| Pattern::new(text.as_bytes())));
        let mut has_matched = vec![false; texts.len()];
        for program in programs {
            for function in callable_functions(program) {
                let names = spellings(&readable(&function.name));
                for (index, pattern) in patterns.iter().enumerate() {
                    let is_mangled_name = texts[index].as_bytes() == function.name.as_bytes();
                    if is_mangled_name || names.iter().any(|name| pattern.matches(name.as_bytes()))
                    {
                        has_matched[index] = true;
                        self.add(program, &function)?;
                    }
                }
            }
        }
        let unmatched = texts.iter().zip(has_matched).filter(|&(_, has_matched)| !has_matched);
        let unmatched = Vec::from_iter(unmatched.map(|(text, _)| text.as_str()));
        let mut problems = self.add_by_short_names(&unmatched, programs)?;
        let fatal = problems.pop_if(|_| self.verdicts.is_empty());
        for problem in problems {
            warning(problem);
        }
        match fatal {
            Some(problem) => bail!(problem),
            None => Ok(()),
        }
    }

    /// Adds the function of which each text is a short name, as `opreport --callers` reads one.
    /// Returns the messages about those that are ambiguous or unknown.
    fn add_by_short_names(
        &mut self,
        texts: &[&str],
        programs: &[Rc<Program>],
    ) -> anyhow::Result<Vec<String>> {
        if texts.is_empty() {
            return Ok(Vec::new());
        }
        let functions = Vec::from_iter(programs.iter().flat_map(|program| {
            callable_functions(program).map(move |function| (program, function))
        }));
        let candidates = Vec::from_iter(functions.iter().map(|(program, function)| {
            ((*program, function), vec![readable(&function.name).into()])
        }));
        let mut problems = Vec::new();
        let mut unknown = Vec::new();
        for text in texts {
            let by_full_name = functions_called(text, &candidates);
            match by_full_name.len() {
                0 => unknown.push(format!("'{text}'")),
                1 => {
                    for (program, function) in by_full_name.into_values().flatten() {
                        self.add(program, function)?;
                    }
                }
                count => problems.push(format!(
                    "'{text}' is the name of {count} functions: {}\n\
                     hint: give more of the name, or the glob '*{text}' for all of them",
                    Vec::from_iter(by_full_name.into_keys().take(MOST_LISTED)).join(", ")
                )),
            }
        }
        if !unknown.is_empty() {
            let files =
                programs.iter().map(|program| program.symbols.binary().path().to_string_lossy());
            problems.push(format!(
                "no function of {} matches {}\n\
                 hint: it may be inlined, stripped or in a library (--library=NAME); --list -f '*' shows all",
                Vec::from_iter(files).join(", "),
                unknown.join(", ")
            ));
        }
        Ok(problems)
    }

    /// Adds the functions in which the session's first event has the most samples.
    /// Unless `only` is empty, they must be in one of its programs.
    fn add_hot(&mut self, count: usize, only: &[Rc<Program>]) -> anyhow::Result<()> {
        let folder = self.flags.session_folder();
        let profile = store::read_session(&folder, &Query::totals(Reach::Callers))?.profile;
        let mut changed_images = BTreeSet::new();
        for id in hottest_functions(&profile) {
            if self.plan.functions.len() == count {
                break;
            }
            let function = &profile.functions[id];
            let image = &profile.images[function.image];
            let is_image =
                |program: &Rc<Program>| program.symbols.binary().path() == image.path.as_path();
            let is_wanted = only.is_empty() || only.iter().any(is_image);
            let is_probeable = image.kind == ImageKind::File && is_callable(&function.name);
            if !is_wanted || !is_probeable || changed_images.contains(&function.image) {
                continue;
            }
            let mut programs = self.programs.open(image.path.as_path()).into_iter().flatten();
            match programs.find(|program| program.symbols.binary().is_same_as(&image.identity)) {
                Some(program) => {
                    if let Some(symbol) = program.symbols.lookup(function.start) {
                        self.add(&program, &symbol)?;
                    }
                }
                None => {
                    changed_images.insert(function.image);
                    warning(format_args!(
                        "{} has changed or gone since it was sampled",
                        image.path
                    ));
                }
            }
        }
        if self.verdicts.is_empty() {
            bail!(
                "{} has no samples in functions that can be probed\nhint: run `operf COMMAND` first",
                folder.display()
            );
        }
        Ok(())
    }
}
