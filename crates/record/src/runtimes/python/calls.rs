//! The Python calls that were read for one sample, whether by the kernel or from outside.

use std::rc::Rc;

use operf_profile::Marker;

use super::codes::DecodedCode;
use super::objects::MOST_FRAMES;
use super::splice::{Alignment, Call, NativeShape};
use crate::code::CodeId;
use crate::known_code::KnownCode;

/// A thread state is found by a guess, which the height of its anchor checks. With an evaluator
/// among the native frames, any height within one stack is good.
const HIGHEST_ANCHOR: u64 = 64 << 20;
/// Without an evaluator, the thread may have no state. The guess is then its neighbour's, whose
/// anchor is a whole stack away.
const HIGHEST_ANCHOR_WITHOUT_EVALUATOR: u64 = 1 << 20;

/// A Python call in a sample.
pub struct SampledCall {
    /// `None` if the code object could not be read.
    pub code: Option<Rc<DecodedCode>>,
    /// `None` if the frame may have moved on since the sample.
    pub instruction: Option<i32>,
    /// Whether a call of the C evaluator began with this one.
    pub is_entry: bool,
}

/// The Python calls in a sample, innermost first. Either end may be missing.
#[derive(Default)]
pub struct SampledCalls {
    pub calls: Vec<SampledCall>,
    pub has_innermost: bool,
    pub has_outermost: bool,
    /// How far above the stack pointer the *anchor* lies: a structure that the innermost evaluator
    /// keeps on the C stack, in the versions that have one.
    pub anchor_height: Option<u64>,
}

impl SampledCalls {
    /// Stands for calls of which none could be read.
    pub fn torn() -> Self {
        Self { has_outermost: true, ..Self::default() }
    }

    pub fn is_of_sampled_thread(&self, shape: NativeShape, is_main_thread: bool) -> bool {
        match self.anchor_height {
            Some(height) if shape.evaluators > 0 => height < HIGHEST_ANCHOR,
            Some(height) => height < HIGHEST_ANCHOR_WITHOUT_EVALUATOR,
            None => shape.evaluators > 0 || is_main_thread,
        }
    }

    /// The frames that show the calls, with a marker for any that are missing.
    pub fn into_calls(self, known: &mut KnownCode) -> Vec<Call<CodeId>> {
        let is_too_deep = self.calls.len() == MOST_FRAMES;
        let mut calls = Vec::with_capacity(self.calls.len() + 1);
        if !self.has_innermost {
            calls.push(Call { frame: known.marker(Marker::Torn), is_entry: false });
        }
        for SampledCall { code, instruction, is_entry } in self.calls {
            let frame = match code {
                Some(code) if code.is_hidden() => continue,
                Some(code) => {
                    known.line(&code.function, instruction.map_or(0, |it| code.line_at(it)))
                }
                None => known.marker(Marker::Torn),
            };
            calls.push(Call { frame, is_entry });
        }
        if !self.has_outermost {
            let marker = if is_too_deep { Marker::Pruned } else { Marker::Torn };
            calls.push(Call { frame: known.marker(marker), is_entry: false });
        }
        calls
    }

    /// The end at which these calls line up with a native stack of this shape.
    pub fn alignment(&self, shape: NativeShape) -> Alignment {
        let entries = self.calls.iter().filter(|call| call.is_entry).count();
        // One extra evaluator may be beginning or ending. More are left over from a greenlet's parent.
        let is_outermost_sure =
            self.has_outermost && !shape.is_cut && shape.evaluators <= entries + 1;
        match self.has_innermost {
            true if !is_outermost_sure => Alignment::Innermost,
            false if shape.is_cut => Alignment::Neither,
            _ => Alignment::Outermost,
        }
    }
}
