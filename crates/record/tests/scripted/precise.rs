//! Precise samples, whose instruction, registers and chain are of different moments.

use std::sync::Arc;

use operf_profile::{Metric, RecordingNote, Unit};
use operf_symbols::{Binary, DebugSearch, SymbolTable};
use operf_wire::field;

use crate::stage::*;

const BASE: u64 = 0x40_0000;
const MAIN: (u32, u32) = (7, 7);
/// The stack pointer in `top`. The copy ends a little above it.
const STACK: u64 = 0x7000_0100;

/// The tests name instructions by function and offset, as in `inner+2`. The comments give offsets.
const PROGRAM: &str = r"
    .macro function name
        .p2align 6
        .type \name, @function
        \name: .cfi_startproc
    .endm
    .macro end name
        .cfi_endproc
        .size \name, . - \name
    .endm
    .globl top
    function top
        .cfi_undefined rip
        call outer                      # returns to 5
        nop
    end top
    function outer
        push %rbx
        .cfi_def_cfa_offset 16
        call inner                      # 1, returns to 6
        nop
        call *%rax                      # returns to 9
        nop
        call other                      # returns to 15
        nop
    end outer
    function inner
        nop                             # 0
        push %rbx                       # 1
        .cfi_def_cfa_offset 16
        nop                             # 2
        nop                             # 3
        pop %rbx
        .cfi_def_cfa_offset 8
        ret
    end inner
    function other
        nop
        ret
    end other
";

struct Scene {
    stage: Stage,
    program: String,
    symbols: SymbolTable,
}

impl Scene {
    fn new(fields: u64) -> Self {
        let mut stage = Stage::plain();
        stage.scratch.write("app.s", PROGRAM);
        stage.scratch.sh("cc -nostdlib -static -Wl,-e,top app.s -o app");
        let path = stage.scratch.path("app");
        let binary = Arc::new(Binary::open(&path).unwrap());
        // The frame pointer, the stack pointer and the program counter.
        stage.add_event(Metric::new("precise", Unit::Count), fields, 0b111 << 6);
        let symbols = SymbolTable::load(binary, &DebugSearch::default());
        Self { stage, program: path.to_str().unwrap().into(), symbols }
    }

    /// The address of a place such as `inner+2`.
    fn at(&self, place: &str) -> u64 {
        let (name, offset) = place.split_once('+').unwrap();
        let function = self.symbols.functions().find(|it| it.name.as_bytes() == name.as_bytes());
        BASE + function.unwrap().start.0 + offset.parse::<u64>().unwrap()
    }

    /// The stack that one sample gets, without its application.
    fn stack_of(mut self, mode: u16, ip: u64, fields: &[u64]) -> String {
        let mut ring = ring(OWN);
        ring.exec(1, 7, BASE, &self.program).sample_in(mode | EXACT_IP, 2, MAIN, ip, fields);
        self.stage.drain(&[&ring]);
        let profile = self.stage.finish();
        let stack = tallies(&profile).into_keys().next().unwrap();
        let stack = stack.split_once(';').unwrap().1.to_owned();
        let notes = &profile.runs[0].outcome.notes;
        let is_noted = notes.contains(&RecordingNote::PreciseCallersUnknown { samples: 1 }.into());
        assert_eq!(is_noted, stack.starts_with("[truncated]"), "{stack}");
        if mode == USER_MODE {
            let leaf = profile.locations[profile.stacks[profile.observations[0].stack].location];
            assert_eq!(BASE + leaf.offset.0, ip);
        }
        stack
    }
}

/// The stack of a sample at `precise`, whose chain says that the interrupt came at `interrupted`.
/// `words` are the stack's contents, from the sampled stack pointer up to that of `top`.
fn unwound(precise: &str, interrupted: Option<&str>, words: &[&str]) -> String {
    let scene = Scene::new(field::CALLCHAIN | field::REGS_USER | field::STACK_USER);
    let word = |&word: &&str| if word == "data" { 42 } else { scene.at(word) };
    let copy = Vec::from_iter(words.iter().map(word).chain([0; 4]));
    let ip = scene.at(precise);
    let size = 8 * copy.len() as u64;
    let chain = chains(&[], interrupted.map(|place| scene.at(place)).as_slice());
    // The 64-bit ABI, and then the frame pointer, stack pointer and program counter.
    let registers = vec![2, 0, STACK - 8 * words.len() as u64, ip];
    scene.stack_of(USER_MODE, ip, &[chain, registers, vec![size], copy, vec![size]].concat())
}

const IN_OUTER: &[&str] = &["data", "top+5"];
const ENTERING_INNER: &[&str] = &["outer+6", "data", "top+5"];
const IN_INNER: &[&str] = &["data", "outer+6", "data", "top+5"];

#[test]
fn registers_of_either_moment_give_the_callers_within_one_function() {
    assert_eq!(unwound("inner+2", Some("inner+3"), IN_INNER), "top;outer;inner");
    for words in [ENTERING_INNER, IN_INNER] {
        assert_eq!(unwound("inner+0", Some("inner+3"), words), "top;outer;inner");
    }
    assert_eq!(unwound("inner+1", Some("inner+3"), IN_INNER), "top;outer;inner");
    let by_pointer = ["data", "outer+9", "data", "top+5"];
    assert_eq!(unwound("inner+0", Some("inner+3"), &by_pointer), "top;outer;inner");
}

#[test]
fn a_function_that_has_since_called_another_keeps_its_callers() {
    assert_eq!(unwound("outer+1", Some("inner+3"), IN_INNER), "top;outer");
    assert_eq!(unwound("outer+1", Some("inner+0"), ENTERING_INNER), "top;outer");
    assert_eq!(unwound("outer+6", Some("other+0"), IN_OUTER), "top;outer");
}

#[test]
fn a_function_that_has_since_returned_has_callers_only_if_its_own_registers_show_them() {
    assert_eq!(unwound("inner+3", Some("outer+6"), IN_INNER), "top;outer;inner");
    // On this stack, the rule of `inner` would take `top` for its caller.
    assert_eq!(unwound("inner+3", Some("outer+6"), IN_OUTER), "[truncated];inner");
    // The stack is that of a function that was called next, by name or through a pointer.
    for call in ["outer+15", "outer+9"] {
        let words = [call, "data", "top+5"];
        assert_eq!(unwound("inner+0", Some("other+0"), &words), "[truncated];inner");
    }
}

#[test]
fn two_moments_that_give_different_callers_give_none() {
    let words = ["outer+9", "outer+6", "data", "top+5"];
    assert_eq!(unwound("inner+0", Some("inner+3"), &words), "[truncated];inner");
}

#[test]
fn without_the_interrupts_address_the_caller_must_be_able_to_call_the_function() {
    assert_eq!(unwound("inner+2", None, IN_INNER), "top;outer;inner");
    assert_eq!(unwound("inner+2", None, &["data", "outer+9", "data", "top+5"]), "top;outer;inner");
    assert_eq!(unwound("inner+3", None, IN_OUTER), "[truncated];inner");
    // The push has run, and what it saved looks like a return address.
    let words = ["outer+9", "outer+6", "data", "top+5"];
    assert_eq!(unwound("inner+1", None, &words), "[truncated];inner");
}

/// The stack of a sample in user mode that has only the kernel's chains.
fn chained(precise: &str, kernel: &[u64], user: &[&str]) -> String {
    let scene = Scene::new(field::CALLCHAIN);
    let user = Vec::from_iter(user.iter().map(|place| scene.at(place)));
    let ip = scene.at(precise);
    scene.stack_of(USER_MODE, ip, &chains(kernel, &user))
}

#[test]
fn a_chain_alone_is_used_from_the_function_of_the_precise_instruction() {
    let in_inner = ["inner+3", "outer+6", "top+5"];
    assert_eq!(chained("inner+2", &[], &in_inner), "top;outer;inner");
    assert_eq!(chained("outer+1", &[], &in_inner), "top;outer");
    assert_eq!(chained("inner+3", &[], &["outer+6", "top+5"]), "[truncated];inner");
    assert_eq!(chained("inner+2", &[KERNEL, KERNEL + 0x108], &in_inner), "top;outer;inner");
}

/// The offsets from [`KERNEL`] that a sample in the kernel gets, when `outer` has called it.
fn in_kernel(precise: i64, chain: &[i64]) -> String {
    let mut scene = Scene::new(field::CALLCHAIN);
    let address = |&offset: &i64| KERNEL.wrapping_add_signed(offset);
    let user = [scene.at("outer+6"), scene.at("top+5")];
    // Until it has run in user mode, a new program has no frames there.
    scene.stage.drain(&[ring(OWN).exec(0, 7, BASE, &scene.program)]);
    let fields = chains(&Vec::from_iter(chain.iter().map(address)), &user);
    let mut ring = ring(OWN);
    ring.sample_in(USER_MODE, 1, MAIN, user[0], &chains(&[], &user));
    ring.sample_in(KERNEL_MODE | EXACT_IP, 2, MAIN, address(&precise), &fields);
    scene.stage.drain(&[&ring]);
    let mut stacks = tallies(&scene.stage.finish()).into_keys();
    let stack = stacks.find(|stack| stack.contains("+ffff")).unwrap();
    let frames = stack.split(';').skip(1).map(|frame| match frame.split_once('+') {
        Some((_, at)) => {
            (u64::from_str_radix(at, 16).unwrap().wrapping_sub(KERNEL) as i64).to_string()
        }
        None => frame.to_owned(),
    });
    Vec::from_iter(frames).join(";")
}

#[test]
fn the_kernels_chain_is_used_from_the_function_of_the_precise_instruction() {
    assert_eq!(in_kernel(10, &[20, 301]), "top;outer;300;10");
    assert_eq!(in_kernel(290, &[20, 301]), "top;outer;290");
    assert_eq!(in_kernel(600, &[20, 301]), "[truncated];600");
    // The interrupt came after the return to user mode.
    assert_eq!(in_kernel(10, &[]), "[truncated];10");
    // Where functions cannot be told apart, the interrupt's own stack is the only true one.
    assert_eq!(in_kernel(-600, &[-20, -299]), "top;outer;-300;-20");
}
