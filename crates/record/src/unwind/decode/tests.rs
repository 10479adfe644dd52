//! Tests the decoder on small functions, and against the unwind tables of real libraries.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use operf_profile::{FileOffset, Id};
use operf_symbols::unwind::{Cfa, Rule, Saved, UnwindTable};
use operf_symbols::{Binary, DebugSearch};
use operf_test_support::Scratch;

use super::*;
use crate::Architecture::{self, Arm64, X86, X86_64};
use crate::code::ImageKey;
use crate::unwind::Step;

fn text_of(architecture: Architecture, code: &[u8]) -> Text<'_> {
    let read = |range: Range<u64>| Some(code[range.start as usize..range.end as usize].to_vec());
    Text::new(architecture, 0..code.len() as u64, read)
}

fn at(address: u64) -> ProgramCounter {
    ProgramCounter { address, is_in_call: false }
}

fn in_call_before(return_address: u64) -> ProgramCounter {
    ProgramCounter { address: return_address - 1, is_in_call: true }
}

fn rule_at(text: &mut Text<'_>, pc: ProgramCounter, bounds: Bounds) -> Option<Rule> {
    KnownFrames::default().rule(ImageKey::from_index(0), text, pc, bounds)
}

fn frame_size(code: &[u8], pc: ProgramCounter, bounds: Bounds) -> Option<i64> {
    match rule_at(&mut text_of(X86_64, code), pc, bounds)?.cfa {
        Cfa::Register(7, size) => Some(size),
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_call_that_never_returns_does_not_lead_into_the_next_function() {
    // ret; push %rbx; sub $16, %rsp; call *%rax; then a function: push %rax; call *%rax; pop %rcx;
    // ret
    let code = [0xc3, 0x53, 0x48, 0x83, 0xec, 16, 0xff, 0xd0, 0x50, 0xff, 0xd0, 0x59, 0xc3];
    assert_eq!(frame_size(&code, in_call_before(8), Bounds::Function(1..8)), Some(32));
    assert_eq!(frame_size(&code, in_call_before(8), Bounds::Unknown), Some(32));
    assert_eq!(frame_size(&code, in_call_before(8), Bounds::Fragment(6..8)), None);
    assert_eq!(frame_size(&code, in_call_before(11), Bounds::Unknown), Some(16));
}

#[test]
fn a_false_start_among_calls_that_never_return_does_not_mislead_a_later_search() {
    // ret; push %rax; call *%rax; 1: call *%rax; hlt
    let cold = [0xc3, 0x50, 0xff, 0xd0, 0xff, 0xd0, 0xf4];
    // sub $40, %rsp; jne 1b; add $40, %rsp; ret
    let code =
        [&cold[..], &[0x48, 0x83, 0xec, 40, 0x75, 0xf7, 0x48, 0x83, 0xc4, 40, 0xc3]].concat();
    let text = &mut text_of(X86_64, &code);
    let mut known = KnownFrames::default();
    let mut rule =
        |address| known.rule(ImageKey::from_index(0), text, at(address), Bounds::Unknown);
    rule(4);
    assert_eq!(rule(11).unwrap().cfa, Cfa::Register(7, 48));
}

#[test]
fn a_loop_that_moves_the_stack_pointer_gives_no_frame() {
    // 1: sub $64, %rsp; cmp %r11, %rsp; jne 1b; add $64, %rsp; ret
    let code = [0x48, 0x83, 0xec, 64, 0x4c, 0x39, 0xdc, 0x75, 0xf7, 0x48, 0x83, 0xc4, 64, 0xc3];
    for address in [0, 4, 7] {
        assert_eq!(frame_size(&code, at(address), Bounds::Unknown), None);
    }
    assert_eq!(frame_size(&code, at(9), Bounds::Unknown), Some(72));
}

#[test]
fn jit_code_is_trusted_to_keep_a_frame_pointer_unless_it_shows_otherwise() {
    let step = |prologue: &[u8], pc| {
        // An odd number of zeros puts a sweep out of step. The loop never ends: call *%rax; jmp.
        let code =
            [&[0; 3], prologue, &[0x90; 40][prologue.len()..], &[0xff, 0xd0, 0xeb, 0xfc]].concat();
        step_in_jit_code(&mut text_of(X86_64, &code), pc, None)
    };
    for pc in [at(43), in_call_before(45)] {
        // push %rbp; sub $16, %rsp
        assert_eq!(step(&[0x55, 0x48, 0x83, 0xec, 16], pc), Step::Unknown);
        // sub $24, %rsp; mov %rbp, 16(%rsp)
        assert_eq!(step(&[0x48, 0x83, 0xec, 24, 0x48, 0x89, 0x6c, 0x24, 16], pc), Step::Unknown);
        // push %rbp; mov %rsp, %rbp; sub $16, %rsp
        assert_eq!(step(&[0x55, 0x48, 0x8b, 0xec, 0x48, 0x83, 0xec, 16], pc), Step::FramePointer);
    }
    assert_eq!(step(&[], in_call_before(45)), Step::FramePointer);
}

#[test]
fn arm64_has_its_return_address_in_the_link_register_outside_the_frame() {
    // stp x29, x30, [sp, #-32]!; mov x29, sp; blr x1; ldp x29, x30, [sp], #32; ret
    let words = [0xa9be_7bfd_u32, 0x9100_03fd, 0xd63f_0020, 0xa8c2_7bfd, 0xd65f_03c0];
    let code = words.map(u32::to_le_bytes).concat();
    for bounds in [Bounds::Function(0..20), Bounds::Unknown] {
        let found = [at(0), at(4), in_call_before(12), at(12), at(16)].map(|pc| {
            let rule = rule_at(&mut text_of(Arm64, &code), pc, bounds.clone()).unwrap();
            (rule.cfa, rule.return_address)
        });
        let outside = || (Cfa::Register(31, 0), Saved::InRegister(30));
        let inside = || (Cfa::Register(31, 32), Saved::At(-24));
        assert_eq!(found, [outside(), inside(), inside(), inside(), outside()]);
    }
}

#[test]
fn a_call_to_a_thunk_keeps_the_register_that_holds_the_callers_stack() {
    // lea 4(%esp), %ecx; and $-16, %esp; push -4(%ecx); push %ebp; mov %esp, %ebp; push %ebx
    let prologue =
        [0x8d, 0x4c, 0x24, 4, 0x83, 0xe4, 0xf0, 0xff, 0x71, 0xfc, 0x55, 0x89, 0xe5, 0x53];
    // call 1f; push %ecx; call *%eax; hlt; 1:
    let body = [0xe8, 4, 0, 0, 0, 0x51, 0xff, 0xd0, 0xf4];
    // mov (%esp), %REGISTER; ret
    let rule_with = |operands| {
        let code = [&prologue[..], &body, &[0x8b, operands, 0x24, 0xc3]].concat();
        rule_at(&mut text_of(X86, &code), in_call_before(22), Bounds::Function(0..23))
    };
    let (into_ebx, into_ecx) = (0x1c, 0x0c);
    assert!(matches!(rule_with(into_ebx).unwrap().cfa, Cfa::Expression(_)));
    assert_eq!(rule_with(into_ecx), None);
}

#[test]
fn a_function_that_ends_in_a_tail_call_is_not_the_exit_of_a_fiber() {
    let is_exit = |code: &[u8]| {
        let at_end = is_fiber_exit(&mut text_of(X86_64, code), 0, Some(code.len() as u64));
        let at_trap = is_fiber_exit(&mut text_of(X86_64, &[code, &[0xcc]].concat()), 0, None);
        [at_end, at_trap]
    };
    // xor %edi, %edi; call *%rax
    assert_eq!(is_exit(&[0x31, 0xff, 0xff, 0xd0]), [true; 2]);
    // push %rax; call *%rax; pop %rcx; jmp
    assert_eq!(is_exit(&[0x50, 0xff, 0xd0, 0x59, 0xeb, 0x40]), [false; 2]);
}

#[test]
fn a_function_with_more_frames_than_are_remembered_is_followed_once() {
    // push %rax; call *%rax, many times; pop %rcx; ret
    let code = [&[0x50], &[0xff, 0xd0].repeat(30_000)[..], &[0x59, 0xc3]].concat();
    let image = ImageKey::from_index(0);
    let bounds = Bounds::Function(0..code.len() as u64);
    let mut known = KnownFrames::default();
    let first = known.rule(image, &mut text_of(X86_64, &code), at(1), bounds.clone());
    assert!(first.is_some());
    assert_eq!(known.rule(image, &mut text_of(X86_64, &[]), at(3), bounds), first);
}

#[test]
fn random_bytes_cause_no_panic() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut rules = 0;
    for architecture in [X86_64, X86, Arm64].repeat(100) {
        let code: Vec<u8> = std::iter::repeat_with(|| random.u8(..)).take(512).collect();
        let text = &mut text_of(architecture, &code);
        let pc = ProgramCounter { address: random.u64(..130) * 4, is_in_call: random.bool() };
        for bounds in [Bounds::Function(pc.address.saturating_sub(8)..512), Bounds::Unknown] {
            rules += u32::from(rule_at(text, pc, bounds).is_some());
        }
        step_in_jit_code(text, pc, None);
        step_in_stack_switch(text, pc, &(0..512));
        is_fiber_exit(text, pc.address, None);
        is_thread_entry(text, pc.address);
        is_handing_over_exception(text, pc);
        cfa_of_aligned_frame(text, pc.address);
    }
    assert!(rules > 10, "{rules}");
}

/// How the decoder did on the instructions and calls of a library.
#[derive(Debug, Default)]
struct Score {
    places: u32,
    /// The places whose decoded CFA uses the table's register, and so can be compared in full.
    compared: u32,
    disagreements: Vec<String>,
}

/// Whether two rules lead to different callers, as far as that shows without running the code.
fn disagree(architecture: Architecture, ours: &Rule, theirs: &Rule) -> bool {
    let (Cfa::Register(our_base, our_size), Cfa::Register(base, size)) = (&ours.cfa, &theirs.cfa)
    else {
        return false;
    };
    // A register can be both in its slot and in itself, so only two slots contradict each other.
    let slots_differ =
        |pair| matches!(pair, (Some(&Saved::At(one)), Some(&Saved::At(other))) if one != other);
    let frame_pointer = architecture.frame_pointer();
    our_base == base && our_size != size
        || slots_differ((Some(&ours.return_address), Some(&theirs.return_address)))
        || slots_differ((ours.saved(frame_pointer), theirs.saved(frame_pointer)))
}

/// Runs the decoder over each function in the table of a library that `compiler` finds.
fn score(architecture: Architecture, compiler: &str, library: &str) -> Score {
    let path = Scratch::default().sh(&format!("{compiler} -print-file-name={library}")).stdout;
    let binary = Arc::new(Binary::open(Path::new(path.trim())).unwrap());
    let section = binary.section_header(".text").unwrap();
    let code = binary.read_at(FileOffset(0), section.offset.0 + section.size).unwrap();
    let mut table = UnwindTable::load(binary, DebugSearch::default());
    let mut known = KnownFrames::default();
    let mut score = Score::default();
    let mut next = section.offset.0;
    while next < code.len() as u64 {
        let row = table.rule(FileOffset(next));
        let function = next..row.as_ref().map_or(next + 1, |row| row.function.end.0);
        next = function.end;
        let text = &mut text_of(architecture, &code);
        let mut instructions =
            if row.is_some() { text.sweep(function.clone()) } else { Vec::new() };
        instructions.retain(|it| !matches!(it.flow, Flow::Nop | Flow::Trap));
        let calls = instructions.iter().filter(|it| matches!(it.flow, Flow::Call(_)));
        let places = instructions
            .iter()
            .map(|it| at(it.address))
            .chain(calls.map(|it| in_call_before(it.end)));
        let stated: Vec<(ProgramCounter, Rule)> =
            places.filter_map(|pc| Some((pc, table.rule(FileOffset(pc.address))?.rule))).collect();

        let empty = Step::plain_frame(architecture, 0);
        let stack_pointer = architecture.stack_pointer();
        // Some of glibc's assembly pushes without saying so, and there it is the table that is
        // wrong.
        let is_silent = stated.iter().all(|(_, rule)| *rule == empty)
            && instructions.iter().any(|it| it.writes(stack_pointer));
        // Rules that restore the stack pointer or end the stack describe no caller.
        let has_no_caller = stated.iter().any(|(_, rule)| {
            rule.saved(stack_pointer).is_some() || rule.return_address == Saved::Undefined
        });
        let bounds = match stated.first() {
            _ if is_silent || has_no_caller => continue,
            Some((_, first)) if *first == empty => Bounds::Function(function),
            _ => Bounds::Fragment(function),
        };
        for (pc, theirs) in stated {
            score.places += 1;
            let Some(ours) = known.rule(ImageKey::from_index(0), text, pc, bounds.clone()) else {
                continue;
            };
            score.compared += u32::from(matches!((&ours.cfa, &theirs.cfa),
                (Cfa::Register(one, _), Cfa::Register(other, _)) if one == other));
            if disagree(architecture, &ours, &theirs) {
                score.disagreements.push(format!("{pc:x?}: {ours:?}, not {theirs:?}"));
            }
        }
    }
    score
}

#[track_caller]
fn assert_agrees(architecture: Architecture, compiler: &str, library: &str, least_percent: u32) {
    let Score { places, compared, disagreements } = score(architecture, compiler, library);
    println!("{library}: {compared} of {places} compared, {} disagree", disagreements.len());
    assert_eq!(disagreements[..disagreements.len().min(5)], [""; 0]);
    assert!(places > 100_000 && compared >= places / 100 * least_percent);
}

#[test]
#[ignore = "needs Debian's x86-64 libraries and g++"]
fn the_decoder_never_contradicts_the_tables_of_libc_and_libstdcxx() {
    assert_agrees(X86_64, "cc", "libc.so.6", 98);
    // The rest is landing pads and other code that ends in a throw.
    assert_agrees(X86_64, "g++", "libstdc++.so.6", 90);
}

#[test]
#[ignore = "needs the arm64 cross compiler"]
fn the_decoder_never_contradicts_the_tables_of_libc_on_arm64() {
    assert_agrees(Arm64, "aarch64-linux-gnu-gcc", "libc.so.6", 85);
}
