//! Self and total for each source line, and for each line that calls a function.

mod files;
mod gaps;
mod grouping;

use std::cmp::Reverse;

use operf_binaries::SourceLine;
use operf_profile::{Frame, ImageId, LocationId, Table, Tally, define_id};
use rustc_hash::FxHashMap;

use self::grouping::Grouper;
use crate::counts::Cost;
use crate::functions::FunctionCost;
use crate::selection::Selection;
use crate::symbols::SymbolId;

define_id!(SiteId);

/// A line within one function, or all the code of a function that has no line.
#[derive(Clone, Debug)]
pub struct Site {
    /// The function.
    pub symbol: SymbolId,
    /// The line. Its number is 0 for code that the compiler credited to no line of its file.
    pub source: Option<SourceLine>,
}

/// What a line costs, in all applications together.
#[derive(Clone, Debug)]
pub struct LineCost {
    /// The line.
    pub site: Site,
    /// The line's self and total.
    pub cost: Cost,
}

/// What a function costs when called from one line.
#[derive(Clone, Debug)]
pub struct CallSite {
    /// The line of the call; an application, where the function is outermost.
    pub site: Site,
    /// The callee's figures under this call.
    pub cost: Cost,
    /// Whether the call is the step into the kernel.
    pub enters_kernel: bool,
}

/// The line of every frame of a selection.
pub struct Lines<'a> {
    selection: &'a Selection,
    sites: Table<SiteId, Site>,
    site_at: Table<LocationId, SiteId>,
}

/// The line that the profile states for a frame, or else the one in its binary.
fn line_at(selection: &Selection, location: LocationId) -> Option<SourceLine> {
    let profile = selection.profile();
    let row = profile.locations[location];
    match &profile.functions[row.function?].source {
        Some(source) => {
            let stated = operf_symbols::SourceLine { file: source.file.clone(), line: row.line };
            Some(selection.binaries().share(stated))
        }
        None => selection.binaries().frame_line(location).cloned(),
    }
}

impl<'a> Lines<'a> {
    /// Finds the line of every location. The profile must have been through
    /// [`operf_binaries::Binaries::expand_inlined`], which finds the lines of machine code.
    pub fn of(selection: &'a Selection) -> Self {
        let mut sites = Table::default();
        let mut known = FxHashMap::default();
        let site_at = selection.profile().locations.iter().map(|(location, _)| {
            let site = Site {
                symbol: selection.symbol_at(location),
                source: line_at(selection, location),
            };
            let line = site.source.as_ref().map(|source| (source.file.clone(), source.line));
            *known.entry((site.symbol, line)).or_insert_with(|| sites.push(site))
        });
        Self { selection, site_at: site_at.collect(), sites }
    }

    /// The selection that the lines come from.
    pub fn selection(&self) -> &'a Selection {
        self.selection
    }

    fn site(&self, frame: Frame) -> &Site {
        &self.sites[self.site_at[frame.location]]
    }

    fn rank(&self, site: &Site, cost: Cost) -> impl Ord + use<'a> {
        let line = site.source.as_ref().map(|source| (source.shown_file.clone(), source.line));
        let figures = Reverse((cost.total.weight, cost.own.weight));
        (figures, self.selection.name(site.symbol), line, site.symbol)
    }

    /// Every line in a stack of the column whose total reaches `threshold` percent, by descending total.
    pub fn costs(&self, column: usize, threshold: f64) -> Vec<LineCost> {
        let mut grouper = Grouper::new(self.selection);
        let costs = grouper.costs(column, |_, frame| Some(self.site_at[frame.location]));
        let shown = costs.into_iter().filter(|&(_, cost)| self.reaches(column, threshold, cost));
        let mut rows =
            Vec::from_iter(shown.map(|(id, cost)| LineCost { site: self.sites[id].clone(), cost }));
        rows.sort_by_cached_key(|row| self.rank(&row.site, row.cost));
        rows
    }

    fn reaches(&self, column: usize, threshold: f64, cost: Cost) -> bool {
        crate::percent(cost.total, self.selection.totals().get(column)) >= threshold
    }

    /// Each of `callees` that is in a stack of the column, with the lines that call it and reach
    /// `threshold` percent. Callees and lines both come by descending total.
    pub fn call_sites(
        &self,
        column: usize,
        callees: &[SymbolId],
        threshold: f64,
    ) -> Vec<(FunctionCost, Vec<CallSite>)> {
        let mut sites = FxHashMap::<SymbolId, Vec<CallSite>>::default();
        for (call, cost) in self.calls_of(column, callees) {
            if self.reaches(column, threshold, cost) {
                let site = match call.from {
                    Origin::Site(id) => self.sites[id].clone(),
                    Origin::Application(image) => {
                        let symbol = self.selection.chosen().symbols().of_application[image];
                        Site { symbol, source: None }
                    }
                };
                let row = CallSite { site, cost, enters_kernel: call.enters_kernel };
                sites.entry(call.callee).or_default().push(row);
            }
        }
        let with_sites = |(callee, _): (FunctionCost, _)| {
            let mut sites = sites.remove(&callee.symbol).unwrap_or_default();
            sites.sort_by_cached_key(|row| (self.rank(&row.site, row.cost), row.enters_kernel));
            (callee, sites)
        };
        crate::callers(self.selection, column, callees).into_iter().map(with_sites).collect()
    }

    fn calls_of(&self, column: usize, callees: &[SymbolId]) -> Vec<(Call, Cost)> {
        let selection = self.selection;
        let mut is_callee = selection.symbols().map(|_| false);
        for &callee in callees {
            is_callee[callee] = true;
        }
        let mut grouper = Grouper::new(selection);
        let mut calls = grouper.costs(column, |application, frame| {
            is_callee[self.site(frame).symbol].then(|| self.call_into(application, frame))
        });
        // The step into the kernel has no frame, and so no samples of its own.
        if let Some(entry) = selection.chosen().symbols().kernel_entry.filter(|&id| is_callee[id]) {
            let steps = grouper.costs(column, |application, frame| {
                let call = self.call_into(application, frame);
                call.enters_kernel.then_some(Call { callee: entry, enters_kernel: false, ..call })
            });
            let passing = |(call, cost)| (call, Cost { own: Tally::default(), ..cost });
            calls.extend(steps.into_iter().map(passing));
        }
        calls
    }

    fn call_into(&self, application: ImageId, frame: Frame) -> Call {
        let is_in_kernel = |frame| self.selection.chosen().is_in_kernel(self.site(frame).symbol);
        let caller = frame.caller.map(|id| self.selection.profile().stacks[id]);
        Call {
            callee: self.site(frame).symbol,
            from: caller.map_or(Origin::Application(application), |caller| {
                Origin::Site(self.site_at[caller.location])
            }),
            enters_kernel: is_in_kernel(frame) && !caller.is_some_and(is_in_kernel),
        }
    }
}

/// The key by which calls are added up: a callee, and the line that calls it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Call {
    callee: SymbolId,
    from: Origin,
    enters_kernel: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Origin {
    Site(SiteId),
    /// The callee is the outermost frame.
    Application(ImageId),
}
