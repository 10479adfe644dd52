//! Steps for code that has no unwind rules, from its own instructions.
//!
//! Following the frame pointer from a function that has not set it up skips the caller, and so gives
//! a stack that never existed. These few patterns tell whether it has.

use super::step::OnTop;
use super::{Architecture, Step};

/// The bytes on both sides of an instruction, or of a return address.
#[derive(Clone, Copy, Debug)]
pub struct CodeAround<'a> {
    pub before: &'a [u8],
    pub after: &'a [u8],
    /// Whether `before` begins where the function does. Otherwise it may hold other functions.
    pub starts_function: bool,
    /// Whether the code is taken to keep frame pointers, as JIT code is.
    pub is_trusted: bool,
    /// Whether it is the sampled instruction, which unlike a call can be in a prologue or epilogue.
    pub is_innermost: bool,
    /// Whether it is in a section of call stubs.
    pub is_stub: bool,
}

pub fn step_from_code(architecture: Architecture, code: &CodeAround<'_>) -> Step {
    if let Some(step) = Step::signal_return(architecture, code.after) {
        return step;
    }
    match architecture {
        Architecture::Arm64 => arm64(code),
        _ => x86(architecture, code),
    }
}

/// As [`step_from_code`], but JIT code that shows that it keeps no frame pointer is not trusted to.
///
/// A missing set-up alone does not show that: V8 has another function build some of its frames.
pub fn step_in_jit_code(architecture: Architecture, code: &CodeAround<'_>) -> Step {
    let step = step_from_code(architecture, code);
    let (setup, own_frame) = if architecture == Architecture::Arm64 {
        let words = code.before.as_rchunks().1;
        let last =
            |is: fn(u32) -> bool| words.iter().rposition(|&bytes| is(u32::from_le_bytes(bytes)));
        (last(is_arm64_setup), last(saves_arm64_pair))
    } else {
        // HotSpot's prologues save %rbp like any register: `push; sub`, or `mov %rbp, N(%rsp)`.
        let saves: &[&[u8]] = &[
            &[0x55, 0x48, 0x83, 0xec],
            &[0x55, 0x48, 0x81, 0xec],
            &[0x48, 0x89, 0x6c, 0x24],
            &[0x48, 0x89, 0xac, 0x24],
        ];
        let moves_stack = matches!(
            code.before,
            [0x50..=0x57, ..] | [0x41, 0x50..=0x57, ..] | [0x48, 0x81 | 0x83, 0xec, ..]
        );
        let at_start = (code.starts_function && moves_stack).then_some(0);
        (
            find_last(code.before, x86_setups(architecture)),
            find_last(code.before, saves).or(at_start),
        )
    };
    match step {
        _ if own_frame.is_none() || setup >= own_frame => step,
        Step::FramePointer | Step::Undecided { .. } => Step::Unknown,
        _ => step,
    }
}

/// `mov %sp, %bp`, in both encodings.
fn x86_setups(architecture: Architecture) -> &'static [&'static [u8]] {
    match architecture {
        Architecture::X86 => &[&[0x55, 0x89, 0xe5], &[0x55, 0x8b, 0xec]],
        _ => &[&[0x48, 0x89, 0xe5], &[0x48, 0x8b, 0xec]],
    }
}

/// `add x29, sp, #N`
fn is_arm64_setup(word: u32) -> bool {
    word & 0xffc0_03ff == 0x9100_03fd
}

/// `stp x29, x30, [sp...]`
fn saves_arm64_pair(word: u32) -> bool {
    word & 0xfe40_7fff == 0xa800_7bfd
}

impl CodeAround<'_> {
    /// The step when all we know is whether a frame is set up somewhere in `before`.
    fn in_body(&self, has_setup: bool) -> Step {
        if self.is_trusted || (has_setup && self.starts_function) {
            Step::FramePointer
        } else {
            Step::Unknown
        }
    }
}

fn find_last(bytes: &[u8], patterns: &[&[u8]]) -> Option<usize> {
    (0..bytes.len())
        .rev()
        .find(|&at| patterns.iter().any(|pattern| bytes[at..].starts_with(pattern)))
}

/// How much stack the code frees, if it does nothing else before it returns and keeps the frame pointer.
///
/// That is all that follows the call in the `main` which rustc makes, without rules, for `panic=abort`.
fn bytes_freed_before_return(mut code: &[u8]) -> Option<u32> {
    let mut size = 0;
    loop {
        let (freed, rest) = match code {
            [0xc3, ..] => return Some(size),
            // `pop` into a scratch register, and `add $N, %rsp`.
            [0x58..=0x5a, rest @ ..] => (8, rest),
            [0x48, 0x83, 0xc4, freed @ ..0x80, rest @ ..] => (u32::from(*freed), rest),
            _ => return None,
        };
        (size, code) = (size + freed, rest);
    }
}

fn x86(architecture: Architecture, code: &CodeAround<'_>) -> Step {
    const PUSH_BP: u8 = 0x55;
    const POP_BP: u8 = 0x5d;
    const LEAVE: u8 = 0xc9;
    const RET: u8 = 0xc3;
    /// How far from its `push` or `ret` a prologue or epilogue can reach.
    const NEAR: usize = 24;
    let setups = x86_setups(architecture);
    // `sub $N, %sp`
    let reservations: &[&[u8]] = match architecture {
        Architecture::X86 => &[&[0x83, 0xec], &[0x81, 0xec]],
        _ => &[&[0x48, 0x83, 0xec], &[0x48, 0x81, 0xec]],
    };
    let &CodeAround { before, after, .. } = code;
    if architecture == Architecture::X86_64
        && let Some(size) = bytes_freed_before_return(after)
    {
        return Step::plain_frame(architecture, size);
    }
    let setup = find_last(before, setups);
    if !code.is_innermost {
        return code.in_body(setup.is_some());
    }
    let pushed =
        |words: u32| Step::plain_frame(architecture, words * architecture.word_size() as u32);
    let on_top = |else_frame_pointer| Step::Undecided {
        if_code_on_top: OnTop::ReturnAddress,
        else_frame_pointer,
    };
    match (before, after) {
        (_, [RET | 0xc2, ..] | [0xf3, RET, ..]) => return pushed(0),
        ([], _) if code.starts_function => return pushed(0),
        // A stub that has pushed for the resolver has no address of code on top.
        _ if code.is_stub => return on_top(false),
        ([.., PUSH_BP], [0x48, 0x89, 0xe5, ..] | [0x48, 0x8b, 0xec, ..] | [0x89, 0xe5, ..]) => {
            return pushed(1);
        }
        _ if !code.starts_function && !code.is_trusted => return Step::Unknown,
        _ => {}
    }
    let (just_before, just_after) =
        (&before[before.len().saturating_sub(NEAR)..], &after[..after.len().min(NEAR)]);
    let in_epilogue = matches!((before, after), ([.., POP_BP | LEAVE], [0xe9 | 0xeb | 0xff, ..]))
        || (just_before.contains(&POP_BP) && just_after.contains(&RET));
    let in_prologue = find_last(just_after, setups).is_some();
    // Space that is reserved and not yet written can hold the return address of some earlier call.
    let may_hold_leftovers = find_last(&before[setup.unwrap_or(0)..], reservations).is_some();
    let body = code.in_body(setup.is_some());
    // The usual prologue sets the frame up at once, after at most a landing pad and the push.
    let is_set_up = code.starts_function && setup.is_some_and(|at| at <= 5);
    if in_epilogue || (!is_set_up && (in_prologue || !may_hold_leftovers)) {
        on_top(body == Step::FramePointer)
    } else {
        body
    }
}

fn arm64(code: &CodeAround<'_>) -> Step {
    let restores_pair = |word: u32| word & 0xfe40_7fff == 0xa840_7bfd; // ldp x29, x30, [sp...]
    let is_return = |word: u32| word == 0xd65f_03c0;
    let is_call =
        |word: u32| word & 0xfc00_0000 == 0x9400_0000 || word & 0xffff_fc1f == 0xd63f_0000;
    let before = || code.before.as_rchunks().1.iter().map(|&bytes| u32::from_le_bytes(bytes));
    let after = || code.after.as_chunks().0.iter().map(|&bytes| u32::from_le_bytes(bytes));
    let has_setup = before().any(is_arm64_setup);
    if !code.is_innermost {
        return code.in_body(has_setup);
    }
    let next = after().next().unwrap_or(0);
    let has_restored =
        before().rev().take(3).take_while(|&word| !is_return(word)).any(restores_pair);
    if is_return(next)
        || (code.is_stub && next & 0xffc0_0000 != 0xa980_0000)
        || (code.starts_function && code.before.is_empty())
    {
        Step::plain_frame(Architecture::Arm64, 0)
    } else if saves_arm64_pair(next)
        || is_arm64_setup(next)
        || has_restored
        || (code.starts_function && !has_setup && !before().any(is_call))
    {
        Step::LinkRegister
    } else {
        code.in_body(has_setup)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const X86_64: Architecture = Architecture::X86_64;

    fn step_at(architecture: Architecture, function: &[u8], at: usize, is_innermost: bool) -> Step {
        let (before, after) = function.split_at(at);
        let code = CodeAround {
            before,
            after,
            starts_function: true,
            is_trusted: false,
            is_innermost,
            is_stub: false,
        };
        step_from_code(architecture, &code)
    }

    #[test]
    fn each_part_of_a_function_has_its_own_step() {
        // push %rbp; mov %rsp,%rbp; sub $32,%rsp; 40 nops; leave; ret
        let function =
            [&[0x55, 0x48, 0x89, 0xe5, 0x48, 0x83, 0xec, 0x20][..], &[0x90; 40], &[0xc9, 0xc3]]
                .concat();
        assert_eq!(step_at(X86_64, &function, 0, true), Step::plain_frame(X86_64, 0));
        assert_eq!(step_at(X86_64, &function, 1, true), Step::plain_frame(X86_64, 8));
        assert_eq!(step_at(X86_64, &function, 20, true), Step::FramePointer);
        assert_eq!(step_at(X86_64, &function, 48, true), Step::FramePointer);
        assert_eq!(step_at(X86_64, &function, 49, true), Step::plain_frame(X86_64, 0));
    }

    #[test]
    fn a_function_without_a_frame_pointer_gets_no_guess() {
        let function = [&[0x48, 0x83, 0xec, 0x20][..], &[0x90; 40]].concat();
        assert_eq!(step_at(X86_64, &function, 20, true), Step::Unknown);
        assert_eq!(step_at(X86_64, &function, 20, false), Step::Unknown);
    }

    #[test]
    fn a_call_just_before_the_epilogue_shows_the_size_of_the_frame() {
        // push %rax; call; pop %rcx; ret
        let function = [0x50, 0xe8, 0, 0, 0, 0, 0x59, 0xc3];
        assert_eq!(step_at(X86_64, &function, 6, false), Step::plain_frame(X86_64, 8));
    }

    #[test]
    fn jit_code_that_builds_a_frame_without_a_frame_pointer_is_not_trusted() {
        let step = |prologue: &[u8], is_innermost| {
            let before = &[prologue, &[0x90; 40]].concat();
            let code = CodeAround {
                before,
                after: &[0x90; 32],
                starts_function: true,
                is_trusted: true,
                is_innermost,
                is_stub: false,
            };
            step_in_jit_code(X86_64, &code)
        };
        for is_innermost in [true, false] {
            assert_eq!(step(&[0x90, 0x55, 0x48, 0x83, 0xec, 16], is_innermost), Step::Unknown);
            assert_eq!(step(&[0x48, 0x83, 0xec, 24], is_innermost), Step::Unknown);
            assert_eq!(
                step(&[0x55, 0x48, 0x8b, 0xec, 0x48, 0x83, 0xec, 16], is_innermost),
                Step::FramePointer
            );
        }
        assert_eq!(step(&[0xbb, 8, 0, 0, 0, 0xe8, 0, 0, 0, 0], false), Step::FramePointer);
    }

    #[test]
    fn arm64_uses_the_link_register_outside_the_frame() {
        // stp x29,x30,[sp,#-16]!; mov x29,sp; nop; ldp x29,x30,[sp],#16; nop; ret
        let words =
            [0xa9bf_7bfd_u32, 0x9100_03fd, 0xd503_201f, 0xa8c1_7bfd, 0xd503_201f, 0xd65f_03c0];
        let function = words.map(u32::to_le_bytes).concat();
        let steps =
            [0, 4, 8, 12, 16, 20].map(|at| step_at(Architecture::Arm64, &function, at, true));
        let untouched = || Step::plain_frame(Architecture::Arm64, 0);
        let expected = [
            untouched(),
            Step::LinkRegister,
            Step::FramePointer,
            Step::FramePointer,
            Step::LinkRegister,
            untouched(),
        ];
        assert_eq!(steps, expected);
    }
}
