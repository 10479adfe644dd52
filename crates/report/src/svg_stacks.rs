//! The frames of a flame graph: those that are drawn, and all of them for its search.

use std::convert::Infallible;

use operf_analysis::{Branch, Selection, StackTree, SymbolId, SymbolKind, percent};
use operf_profile::Tally;
use serde::Serialize;

use crate::viewer_files::Named;

/// A frame that is drawn.
pub struct Frame {
    pub depth: usize,
    /// `None` for the frame that holds everything.
    pub symbol: Option<SymbolId>,
    /// The cost of all that lies to the frame's left.
    pub start: Tally,
    pub total: Tally,
}

/// The serialized fields are for the script, and `viewer/src/types.d.ts` describes them.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SvgStacks<'a> {
    /// The frames that are drawn, in preorder, with siblings in the order of their names.
    #[serde(skip)]
    pub drawn: Vec<Frame>,
    names: Vec<SvgName<'a>>,
    /// The index in `names` of each drawn frame but the first.
    drawn_names: Vec<usize>,
    /// This array and the next two describe every frame but the first, in preorder. A search that saw
    /// only what is drawn would miss a function that is called a little from many places.
    frame_names: Vec<usize>,
    depths: Vec<usize>,
    totals: Vec<u64>,
}

#[derive(Serialize)]
struct SvgName<'a> {
    #[serde(flatten)]
    named: Named<'a>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    aliases: Vec<Box<str>>,
    #[serde(rename = "isProgram", skip_serializing_if = "std::ops::Not::not")]
    is_program: bool,
}

impl<'a> SvgStacks<'a> {
    /// Gathers the frames of a column, and draws those that reach `threshold` percent.
    pub fn of(selection: &'a Selection, column: usize, threshold: f64) -> Self {
        let whole = selection.totals().get(column);
        let mut start = Tally::default();
        let mut stacks = Self::default();
        if whole.weight > 0 {
            stacks.drawn.push(Frame { depth: 0, symbol: None, start, total: whole });
        }
        let mut name_of = selection.symbols().map(|_| None);
        let mut is_labelled = selection.symbols().map(|_| false);
        let by_name = |id, _| (selection.name(id), id);
        let Ok(()) = StackTree::of(selection, column).branches_by(by_name, |branch| {
            let Branch { depth, symbol, cost } = branch;
            let name = *name_of[symbol].get_or_insert_with(|| stacks.add_name(selection, symbol));
            stacks.frame_names.push(name);
            stacks.depths.push(depth);
            stacks.totals.push(cost.total.weight);
            if percent(cost.total, whole) >= threshold {
                let total = cost.total;
                stacks.drawn.push(Frame { depth: depth + 1, symbol: Some(symbol), start, total });
                stacks.drawn_names.push(name);
                if !is_labelled[symbol] {
                    is_labelled[symbol] = true;
                    stacks.names[name].named = Named::new(selection.name(symbol));
                }
            }
            start += cost.own;
            Ok::<_, Infallible>(true)
        });
        stacks
    }

    /// Returns the index of the new name. It gets its shorter forms only when a frame of it is drawn.
    fn add_name(&mut self, selection: &'a Selection, symbol: SymbolId) -> usize {
        self.names.push(SvgName {
            named: Named { name: selection.name(symbol), shorter: Vec::new() },
            aliases: selection.names().aliases(symbol),
            is_program: selection.symbols()[symbol].kind == SymbolKind::Application,
        });
        self.names.len() - 1
    }

    pub fn is_all_drawn(&self) -> bool {
        self.drawn_names.len() == self.frame_names.len()
    }

    pub fn json(&self) -> serde_json::Result<String> {
        serde_json::to_string(self)
    }
}
