//! Checks the frames that the BPF program has walked in the kernel, and goes on where it stopped.
//!
//! The program's cache of steps can be stale, so it sends the number of the step that it took from
//! each frame. If that is the step of the code that was really there, its next frame is the one
//! that we would have found. After a miss it sends its registers and a copy of the rest of the
//! stack, which we unwind as usual.

use operf_wire::walked::{Ending, Miss, Walked, frame};
use operf_wire::{Registers, Sample, Word};

use super::{walk, walk_from};
use crate::code::CodeId;
use crate::unwind::{Architecture, ProcessCode, Reach, Step};

/// Appends the user-mode frames of a sample that the BPF program walked, in whole or in part.
pub fn finish_walk(
    architecture: Architecture,
    sample: &Sample<'_>,
    walked: &Walked<'_>,
    code: &mut impl ProcessCode,
    frames: &mut Vec<CodeId>,
) -> Reach {
    if let Err(reach) = accept_frames(walked.frames, code, frames) {
        return reach;
    }
    let miss = match walked.ending {
        Ending::CopiedFromMiss(miss) | Ending::CopiedFromTop(miss) => miss,
        Ending::Whole(stack_pointer) => {
            code.note_outermost(stack_pointer.0);
            return Reach::Whole;
        }
    };
    let Miss { frame_pointer, stack_pointer, program_counter, is_in_call } = miss;
    let values = [frame_pointer, stack_pointer, program_counter].map(|it| it.0.to_ne_bytes());
    let mask = architecture.pointers_and_program_counter();
    let registers = Registers { is_32_bit: false, mask, values: &values };
    let before = frames.len();
    let reach = walk_from(architecture, &registers, is_in_call, sample, code, frames);
    // The program's last step has led to no code. With a better one, its next walk goes further.
    if let (Reach::NoRule, Some(&last)) = (reach, frames.last())
        && frames.len() == before
    {
        code.reconsider(last, walked.frames.len() > 1);
    }
    reach
}

/// Appends the program's frames, up to and including the first from which it took a wrong step.
#[inline]
fn accept_frames(
    mut words: &[Word],
    code: &mut impl ProcessCode,
    frames: &mut Vec<CodeId>,
) -> Result<(), Reach> {
    // The innermost frame is often alone in a library, so the hint goes by the one in the middle.
    if let Some((middle, _)) = words.get(words.len() / 2).map(frame) {
        code.prefetch(middle, words.iter().map(|word| frame(word).0));
    }
    let mut is_return_address = false;
    while let [word, rest @ ..] = words {
        let (address, number) = frame(word);
        let (location, step) = code.locate(address, is_return_address).ok_or(Reach::StaleStep)?;
        frames.push(location);
        if !code.agrees_with_kernel(step, number) {
            // The byte before a fiber's exit may lie in a row of other code that the cache has.
            return Err(if *code.step(step) == Step::FiberExit {
                Reach::Whole
            } else {
                Reach::StaleStep
            });
        }
        let mut known_step = code.known_steps();
        let before = frames.len();
        frames.extend(rest.iter().map(frame).map_while(|(address, number)| {
            let (location, step) = known_step(address)?;
            (step.kernel_number() == Some(number)).then_some(location)
        }));
        words = &rest[frames.len() - before..];
        is_return_address = true;
    }
    Ok(())
}

/// Whether the BPF program's frames are those that the copy gives, as far as both go. The sample
/// must have a copy from the top of the stack. `frames` is scratch space.
pub fn walks_agree(
    architecture: Architecture,
    registers: &Registers<'_>,
    sample: &Sample<'_>,
    walked: &Walked<'_>,
    code: &mut impl ProcessCode,
    frames: &mut Vec<CodeId>,
) -> bool {
    frames.clear();
    // A stale step is no disagreement: a recording cuts the stack there, and shows no wrong caller.
    let _ = accept_frames(walked.frames, code, frames);
    let walked_count = frames.len();
    let reach = walk(architecture, registers, sample, code, frames);
    let (kernels, ours) = frames.split_at(walked_count);
    let is_cut = matches!(reach, Reach::EndOfCopy | Reach::Hole { .. });
    (is_cut || kernels.len() <= ours.len())
        && kernels.iter().zip(ours).all(|(one, other)| one == other)
}
