//! Where the threads of a wall-clock profile waited, in the terms of the program's own code.

use std::collections::BTreeMap;

use operf_profile::{ImageKind, Marker, Tally};

use crate::selection::Selection;
use crate::symbols::SymbolId;

/// Every sleep ends in one of these libraries, so their inner frames do not tell waits apart.
const SYSTEM_LIBRARIES: [&str; 8] =
    ["libc.so", "libc-", "libpthread", "librt", "ld-", "libstdc++", "libc++", "libgomp"];

/// The time that threads waited in one call from the program's own code.
#[derive(Clone, Copy, Debug)]
pub struct Wait {
    /// `[blocked]` or `[waiting for cpu]`.
    pub marker: SymbolId,
    /// The innermost function outside the kernel and the system's libraries, if the stack has one.
    pub caller: SymbolId,
    /// What `caller` called, such as `usleep`.
    pub call: Option<SymbolId>,
    /// The time waited.
    pub tally: Tally,
}

/// The waits of a column whose stack is known, in no useful order.
pub fn waits(selection: &Selection, column: usize) -> Vec<Wait> {
    let profile = selection.profile();
    let image_of = |symbol: SymbolId| &profile.images[selection.symbols()[symbol].image];
    let is_wait = |symbol| {
        matches!(image_of(symbol).kind, ImageKind::Marker(Marker::Blocked | Marker::WaitingForCpu))
    };
    let is_user_code = |&symbol: &SymbolId| {
        let kind = image_of(symbol).kind;
        !kind.is_kernel() && !matches!(kind, ImageKind::Marker(_))
    };
    let is_system = |symbol| {
        let image = image_of(symbol);
        let is_named = |library: &&str| image.path.base_name().starts_with(library.as_bytes());
        image.kind == ImageKind::Vdso || SYSTEM_LIBRARIES.iter().any(is_named)
    };

    let mut sums = BTreeMap::<_, Tally>::new();
    for sample in selection.layout().samples().filter(|sample| sample.column == column) {
        let marker = selection.chosen().innermost(sample.stack);
        if !is_wait(marker) {
            continue;
        }
        let stack = profile.frames(sample.stack).map(|location| selection.symbol_at(location));
        let frames = Vec::from_iter(stack.filter(is_user_code));
        let caller = frames.iter().position(|&symbol| !is_system(symbol)).unwrap_or(0);
        if let Some(&symbol) = frames.get(caller) {
            let call = frames[..caller].last().copied();
            *sums.entry((marker, symbol, call)).or_default() += sample.tally;
        }
    }
    let wait = |((marker, caller, call), tally)| Wait { marker, caller, call, tally };
    sums.into_iter().map(wait).collect()
}
