//! Checks on random programs and stacks that compact steps find the frames that full rules do.

use fastrand::Rng;
use operf_profile::Id;
use operf_symbols::unwind::{Cfa, Rule, Saved};

use super::*;
use crate::code::CodeId;
use crate::unwind::Steps;

const CODE: u64 = 0x1000;
const STACK: u64 = 0x7000;
const FUNCTIONS: u64 = 40;
const STACK_WORDS: u64 = 256;
/// A register that callees preserve, on each architecture.
const PRESERVED: u16 = 3;

/// A program with one instruction for each function, at the addresses from [`CODE`] on.
struct Program {
    steps: Steps,
    step_at: Vec<StepId>,
}

impl Program {
    fn find(&self, address: u64) -> Option<(CodeId, StepId)> {
        let index = address.checked_sub(CODE)? as usize;
        Some((CodeId::from_index(index), *self.step_at.get(index)?))
    }
}

impl ProcessCode for Program {
    fn locate(&mut self, address: u64, _: bool) -> Option<(CodeId, StepId)> {
        self.find(address)
    }

    fn prefetch(&self, _: u64, _: impl Iterator<Item = u64>) {}

    fn known_steps(&self) -> impl FnMut(u64) -> Option<(CodeId, StepId)> {
        |address| self.find(address)
    }

    fn known_calls(&self) -> impl FnMut(u64) -> Option<(CodeId, StepSummary)> {
        |address| self.find(address).map(|(location, step)| (location, self.summary(step)))
    }

    fn step(&self, id: StepId) -> &Step {
        self.steps.get(id)
    }

    fn agrees_with_kernel(&self, id: StepId, number: u16) -> bool {
        self.steps.agrees_with_kernel(id, number)
    }

    fn summary(&self, id: StepId) -> StepSummary {
        self.steps.summaries()[id]
    }

    fn is_code(&self, address: u64) -> bool {
        self.find(address).is_some()
    }

    fn is_return_address(&mut self, address: u64) -> bool {
        self.is_code(address)
    }

    fn reconsider(&mut self, _: CodeId, _: bool) -> bool {
        false
    }

    fn is_go_call(&mut self, _: CodeId) -> bool {
        false
    }

    fn callee_before(&mut self, _: u64) -> Option<CodeId> {
        None
    }

    fn last_address(&self) -> u64 {
        CODE + FUNCTIONS - 1
    }
}

/// Frames of whole pairs of words, so that a return address is always the second of a pair.
fn random_step(architecture: Architecture, random: &mut Rng) -> Step {
    let pair = 2 * architecture.word_size() as i64;
    let base = match random.u32(..40) {
        0 => return Step::Outermost,
        1 => return Step::FramePointer,
        2..4 => PRESERVED,
        4..10 => architecture.frame_pointer(),
        _ => architecture.stack_pointer(),
    };
    let mut saved = vec![architecture.frame_pointer(), PRESERVED];
    saved.retain(|_| random.bool());
    Step::from_rule(Rule {
        cfa: Cfa::Register(base, pair * random.i64(1..4)),
        return_address: Saved::At(-pair / 2),
        registers: saved
            .into_iter()
            .map(|number| (number, Saved::At(-pair * random.i64(1..4))))
            .collect(),
        is_signal_frame: random.u32(..40) == 0,
    })
}

#[test]
fn compact_steps_find_the_same_frames_as_full_rules() {
    let mut random = Rng::with_seed(1);
    let mut deep = 0;
    let mut repeated = 0;
    for architecture in [Architecture::X86_64, Architecture::X86, Architecture::Arm64].repeat(500) {
        let mut program = Program { steps: Steps::default(), step_at: Vec::new() };
        for _ in 0..FUNCTIONS {
            let step = program.steps.intern(architecture, random_step(architecture, &mut random));
            program.step_at.push(step);
        }
        let word = architecture.word_size();
        let stack: Vec<u8> = (0..STACK_WORDS)
            .map(|index| match (index % 2, random.u32(..100)) {
                (_, 0) => 0,
                (0, _) => STACK + word * (index + 2 * random.u64(1..12)),
                _ => CODE + random.u64(..FUNCTIONS),
            })
            .flat_map(|value| value.to_le_bytes().into_iter().take(word as usize))
            .collect();
        let mut values = [(STACK + 8 * word).to_ne_bytes(); 33];
        let mut set = |number, value: u64| {
            values[usize::from(architecture.kernel_number(number).unwrap())] = value.to_ne_bytes()
        };
        set(architecture.stack_pointer(), STACK);
        set(architecture.program_counter(), CODE);
        let registers = Registers { is_32_bit: false, mask: (1 << 33) - 1, values: &values };
        let sample = Sample { stack: &stack, ..Sample::default() };

        let (mut whole, mut quick) = (Vec::new(), Vec::new());
        let mut attempt = |frames, allows_compact| {
            try_walk(
                architecture,
                (&registers, false),
                &sample,
                &mut program,
                frames,
                allows_compact,
            )
        };
        let mut discarded = Vec::new();
        let reach = attempt(&mut whole, false);
        repeated += u32::from(attempt(&mut discarded, true).is_none());
        assert_eq!(Some(walk(architecture, &registers, &sample, &mut program, &mut quick)), reach);
        assert_eq!(quick, whole);
        deep += u32::from(whole.len() > 8);
    }
    assert!(deep > 250 && (125..1250).contains(&repeated), "{deep} deep, {repeated} repeated");
}
