//! Finds the step from an instruction in a file to its caller. This is the slow path, taken once
//! for each instruction.
//!
//! The sources are tried in this order:
//!
//! 1. Code that tables get wrong: the vDSO's signal trampolines.
//! 2. Go's table of frame sizes.
//! 3. The DWARF call frame information in `.eh_frame` or `.debug_frame`, with a few corrections.
//! 4. For code that has none, the instructions themselves ([`crate::unwind::decode`]).
//! 5. The frame pointer, if the prologue sets one or the user has said to trust it.
//!
//! In this file, the address of a [`ProgramCounter`] is an offset in the image's file.

use std::ops::Range;

use operf_profile::{FileOffset, ImageKind};
use operf_symbols::unwind::{Row, Rule};
use operf_symbols::{Binary, GoFrame, Symbol};

use super::{KnownCode, StepRange};
use crate::code::{Code, CodeId, ImageKey};
use crate::images::ImageFile;
use crate::unwind::decode::{
    Bounds, KnownFrames, ProgramCounter, Prologue, Text, cfa_of_aligned_frame, is_fiber_exit,
    is_handing_over_exception, is_thread_entry, reads_red_zone, saves_exception_registers,
    step_in_stack_switch,
};
use crate::unwind::{Architecture, RuleOrigin, Step, StepId};

/// The code of the segment that holds an offset.
pub fn text_of(architecture: Architecture, binary: &Binary, offset: FileOffset) -> Text<'_> {
    let read = |range: Range<u64>| binary.read_at(FileOffset(range.start), range.end - range.start);
    let segment = binary.code_segment_at(offset);
    let offsets = segment.map_or(0..0, |it| it.offset.0..it.offset.0.saturating_add(it.size));
    Text::new(architecture, offsets, read)
}

fn is_c_library(file_name: &[u8]) -> bool {
    [&b"libc."[..], b"libc-", b"libpthread", b"ld-musl"]
        .iter()
        .any(|name| file_name.starts_with(name))
}

impl KnownCode {
    /// Looks up and interns the step at `pc`.
    ///
    /// With `trusts_frame_pointers`, code that tells nothing is taken to keep a frame pointer.
    pub fn step_in_file(
        &mut self,
        architecture: Architecture,
        key: ImageKey,
        pc: ProgramCounter,
        trusts_frame_pointers: bool,
    ) -> StepId {
        let (step, row) = self.look_up_step(architecture, key, pc, trusts_frame_pointers);
        let id = self.steps.intern(architecture, step);
        if let Some(row) = row {
            self.queue_for_kernel(StepRange::around(key, FileOffset(pc.address), row, id));
        }
        id
    }

    /// The step at `pc`, and the offsets of its row in the unwind table if all of them share it.
    fn look_up_step(
        &mut self,
        architecture: Architecture,
        key: ImageKey,
        pc: ProgramCounter,
        trusts_frame_pointers: bool,
    ) -> (Step, Option<Range<FileOffset>>) {
        let image = self.images.image(key);
        let is_c_library = is_c_library(image.path.base_name());
        let is_vdso = image.kind == ImageKind::Vdso;
        let Some((file, (table, go))) = self.images.unwind_tables(key) else {
            return (Step::Unknown, None);
        };
        let offset = FileOffset(pc.address);
        let text = || text_of(architecture, &file.binary, offset);
        // The vDSO's signal return stubs have no rules, or ones that skip the interrupted function.
        if is_vdso && let Some(step) = Step::signal_return(architecture, text().bytes_at(pc.next()))
        {
            return (step, None);
        }
        if let Some(frame) = go.as_ref().and_then(|go| go.frame(file.binary.address_of(offset)?)) {
            return (step_in_go(architecture, file, pc, frame), None);
        }
        let found = table.rule(offset);
        // A fiber's exit is a return address at the very start of some code, so no FDE covers both
        // it and the byte before it.
        if pc.is_in_call && found.as_ref().is_none_or(|found| found.function.end.0 == pc.next()) {
            let next = table.rule(FileOffset(pc.next()));
            let next = next.filter(|next| next.function.start.0 == pc.next());
            if is_fiber_exit(&mut text(), pc.next(), next.map(|next| next.function.end.0)) {
                return (Step::FiberExit, None);
            }
        }
        let Some(row) = found else {
            let bare = BareCode { key, file, text: text(), pc, trusts_frame_pointers };
            return (bare.step(&mut self.decoded), None);
        };
        // Within a function that hands over exceptions, the step depends on more than the row.
        let span =
            Some(row.span.clone()).filter(|_| !saves_exception_registers(architecture, &row.rule));
        let step = match step_by_table(architecture, row, pc, text) {
            Step::Rule { rule, origin: RuleOrigin::Table }
                if is_c_library && pc.is_in_call && table.never_returns(offset) =>
            {
                Step::Rule { rule, origin: RuleOrigin::ThreadStart }
            }
            step => step,
        };
        let is_whole_row = matches!(step, Step::Rule { origin: RuleOrigin::Table, .. });
        (step, span.filter(|_| is_whole_row))
    }

    /// Checks a table's rule against the instructions, after it has led a walk nowhere. Returns
    /// whether a decoded rule has replaced it. Each instruction is checked once.
    ///
    /// Assembly often has an FDE that leaves out what the code pushes.
    #[cold]
    pub fn reconsider(&mut self, architecture: Architecture, id: CodeId, is_in_call: bool) -> bool {
        let Code::InImage(key, offset) = self.table.rows[id] else { return false };
        let is_from_table = matches!(
            self.step_of(id),
            Some(Step::Rule { origin: RuleOrigin::Table | RuleOrigin::ThreadStart, .. })
        );
        if !is_from_table || !self.reconsidered.insert(id) {
            return false;
        }
        let pc = ProgramCounter { address: offset.0, is_in_call };
        let Some(rule) = self.rule_against_table(architecture, key, pc) else { return false };
        let origin = RuleOrigin::Decoded { else_frame_pointer: false };
        let step = self.steps.intern(architecture, Step::Rule { rule, origin });
        self.in_image(key, offset).1 = Some(step);
        self.remember(key, offset, id, step);
        true
    }

    /// The rule that the instructions give, if its CFA differs from the table's.
    fn rule_against_table(
        &mut self,
        architecture: Architecture,
        key: ImageKey,
        pc: ProgramCounter,
    ) -> Option<Rule> {
        let offset = FileOffset(pc.address);
        let (file, (table, _)) = self.images.unwind_tables(key)?;
        let Row { rule: stated, function, .. } =
            table.rule(offset).filter(|it| !it.rule.is_signal_frame)?;
        let is_entered_at_start =
            table.rule(function.start)?.rule == Step::plain_frame(architecture, 0);
        let offsets = function.start.0..function.end.0;
        let bounds = match is_entered_at_start {
            true => Bounds::Function(offsets),
            false => Bounds::Fragment(offsets),
        };
        let mut text = text_of(architecture, &file.binary, offset);
        let rule = self.decoded.rule(key, &mut text, pc, bounds)?;
        (rule.cfa != stated.cfa).then_some(rule)
    }
}

/// The step for a row of an unwind table, corrected where the row would mislead a sample.
fn step_by_table<'a>(
    architecture: Architecture,
    Row { rule, function, .. }: Row,
    pc: ProgramCounter,
    text: impl Fn() -> Text<'a>,
) -> Step {
    if saves_exception_registers(architecture, &rule) && is_handing_over_exception(&mut text(), pc)
    {
        return Step::Unknown;
    }
    if reads_red_zone(architecture, &rule)
        && let Some(cfa) = cfa_of_aligned_frame(&mut text(), function.start.0)
    {
        let origin = RuleOrigin::Decoded { else_frame_pointer: false };
        return Step::Rule { rule: Rule { cfa, ..rule }, origin };
    }
    Step::from_rule(rule)
}

/// The step in a Go function, from what Go's table says of its frame.
fn step_in_go(
    architecture: Architecture,
    file: &ImageFile,
    pc: ProgramCounter,
    frame: GoFrame,
) -> Step {
    /// These leave a goroutine for good, so the scheduler's stack starts with them.
    const SCHEDULER_ENTRIES: [&[u8]; 2] = [b"runtime.mcall", b"runtime.morestack"];
    if frame.is_top {
        return Step::Outermost;
    }
    if !frame.writes_sp {
        return Step::in_go_frame(architecture, frame.size, pc.is_in_call);
    }
    let offset = FileOffset(pc.address);
    let Some(function) = file.symbols().lookup(offset) else { return Step::Unknown };
    let offsets = offsets_of(&function);
    let name = function.name.as_bytes();
    match step_in_stack_switch(&mut text_of(architecture, &file.binary, offset), pc, &offsets) {
        step @ Step::Rule { .. } => step,
        _ if SCHEDULER_ENTRIES.contains(&name.strip_suffix(b".abi0").unwrap_or(name)) => {
            Step::Outermost
        }
        step => step,
    }
}

/// An instruction in a file that no unwind table covers.
struct BareCode<'a> {
    key: ImageKey,
    file: &'a ImageFile,
    text: Text<'a>,
    pc: ProgramCounter,
    trusts_frame_pointers: bool,
}

impl BareCode<'_> {
    fn step(mut self, decoded: &mut KnownFrames) -> Step {
        let Self { file, pc, .. } = self;
        let architecture = self.text.architecture;
        let offset = FileOffset(pc.address);
        let Some(address) = file.binary.address_of(offset) else { return Step::Unknown };
        let symbol = file.symbols().lookup(offset);
        let name = symbol.as_ref().map(|symbol| symbol.name.as_bytes());
        if is_program_entry(&file.binary, address, name)
            || pc.is_in_call && is_thread_entry(&mut self.text, pc.next())
        {
            return Step::Outermost;
        }
        if let Some(step) = Step::signal_return(architecture, self.text.bytes_at(pc.next())) {
            return step;
        }
        let origin = RuleOrigin::Decoded { else_frame_pointer: self.trusts_frame_pointers };
        if is_call_stub(&file.binary, address) {
            return Step::Rule { rule: Step::plain_frame(architecture, 0), origin };
        }
        let bounds = symbol.as_ref().map_or(Bounds::Unknown, bounds_of);
        let start = match &bounds {
            Bounds::Function(function) => Some(function.start),
            _ => None,
        };
        if let Some(rule) = decoded.rule(self.key, &mut self.text, pc, bounds) {
            return Step::Rule { rule, origin };
        }
        // A function that sets a frame pointer has done so before any call, and keeps it until the
        // last.
        let keeps_frame_pointer = pc.is_in_call
            && start.is_some()
            && Prologue::before(&mut self.text, pc.next(), start) == Prologue::SetsFramePointer;
        match keeps_frame_pointer || self.trusts_frame_pointers {
            true => Step::FramePointer,
            false => Step::Unknown,
        }
    }
}

fn offsets_of(symbol: &Symbol) -> Range<u64> {
    symbol.start.0..symbol.start.0.saturating_add(symbol.size)
}

/// The bounds of a symbol. Compilers name the parts that they split off `FUNCTION.cold`.
fn bounds_of(symbol: &Symbol) -> Bounds {
    match symbol.name.as_bytes().split(|&byte| byte == b'.').skip(1).any(|part| part == b"cold") {
        true => Bounds::Fragment(offsets_of(symbol)),
        false => Bounds::Function(offsets_of(symbol)),
    }
}

/// Whether an address is among the first instructions of a program, which have no unwind rule in
/// some C libraries and loaders.
fn is_program_entry(binary: &Binary, address: u64, name: Option<&[u8]>) -> bool {
    const ENTRY_SIZE: u64 = 80;
    binary.entry() != 0
        && address.wrapping_sub(binary.entry()) < ENTRY_SIZE
        && matches!(name, None | Some(b"_start" | b"_dl_start_user" | b"_dlstart"))
}

/// Whether an address is in a PLT stub, which passes a call on and leaves the stack as it is.
fn is_call_stub(binary: &Binary, address: u64) -> bool {
    /// The head of `.plt` pushes arguments for the resolver. On x86 the walk's check catches that.
    const ARM64_RESOLVER_STUB: u64 = 32;
    let is_arm64 = binary.architecture() == operf_symbols::Architecture::Aarch64;
    operf_symbols::PLT_SECTIONS.into_iter().any(|name| {
        let Some(section) = binary.section_header(name) else { return false };
        let first_stub = if is_arm64 && name == ".plt" { ARM64_RESOLVER_STUB } else { 0 };
        address
            .checked_sub(section.address)
            .is_some_and(|distance| (first_stub..section.size).contains(&distance))
    })
}
