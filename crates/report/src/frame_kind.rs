//! The sorts of code that the viewer and the flame graph tell apart by colour.

use operf_analysis::{Selection, SymbolId, SymbolKind};
use operf_profile::{ImageId, ImageKind, Table};
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum FrameKind {
    /// The frame at the root of a stack, which stands for its application.
    Root,
    Program,
    Library,
    Kernel,
    Jit,
    /// A function of a runtime, such as Python, which has source but no addresses.
    Runtime,
    /// A frame that is no function, such as `[blocked]`.
    Marker,
}

pub(crate) fn frame_kinds(selection: &Selection) -> Table<SymbolId, FrameKind> {
    let profile = selection.profile();
    let mut is_program: Table<ImageId, bool> = profile.images.map(|_| false);
    for labels in profile.label_sets.rows() {
        is_program[labels.application] = true;
    }
    selection.symbols().map(|symbol| match profile.images[symbol.image].kind {
        _ if symbol.kind == SymbolKind::Application => FrameKind::Root,
        ImageKind::Kernel | ImageKind::Module => FrameKind::Kernel,
        ImageKind::Anonymous { .. } => FrameKind::Jit,
        ImageKind::Source => FrameKind::Runtime,
        ImageKind::Marker(_) => FrameKind::Marker,
        _ if is_program[symbol.image] => FrameKind::Program,
        _ => FrameKind::Library,
    })
}
