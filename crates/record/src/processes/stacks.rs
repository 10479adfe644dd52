//! Finds the frames of a sample. It allocates nothing for code that it has seen before.
//!
//! Frames are collected innermost first, and reversed at the end:
//!
//! 1. The kernel's frames come from the call chain in the sample, which the kernel has unwound.
//! 2. The user-mode frames come from the best source that the sample has: a BPF walk, which is
//!    checked and finished; registers and a copy of the stack, which are unwound; or else the
//!    kernel's chain of frame pointers as it is.
//! 3. Runtimes such as CPython replace their interpreter's frames by those of the program.
//! 4. A stack that was cut short gets a marker as its outermost frame, and the cause is counted.

use operf_profile::{Address, Marker};
use operf_wire::walked::Ending;
use operf_wire::{Mode, Sample};

use super::cache_writer::CacheWriter;
use super::locator::{Locator, call_sites};
use super::process::Application;
use super::runtimes::stack_pointer_in;
use super::walk_counts::WalkCounts;
use super::{Processes, precise};
use crate::code::{Code, CodeId};
use crate::runtimes::{LiveMemory, Sampled};
use crate::unwind::{Reach, finish_walk, walk, walks_agree};
use crate::{Architecture, Settings, Stack};

/// How well the frames of a sample could be found.
pub struct StackOutcome {
    pub reach: Reach,
    /// Whether the sampled instruction lies in no known mapping.
    pub is_unmapped: bool,
}

/// Whether a sample shows that its process has run in user mode.
#[inline]
fn has_run_user_code(sample: &Sample<'_>) -> bool {
    matches!(sample.mode, Mode::User | Mode::Skid)
        || !sample.stack.is_empty()
        || sample.walked.is_some_and(|walked| walked.frames.len() > 1)
}

/// The name of the one frame of a sample that has no code to show.
fn label_without_code(mode: Mode) -> &'static str {
    match mode {
        Mode::Skid => "[skid]",
        Mode::Guest => "[guest]",
        _ => "[unknown]",
    }
}

/// Appends the user-mode frames of a sample that has a stack. `spare` is scratch space.
fn user_frames(
    locator: &mut Locator<'_>,
    kernel: Option<Architecture>,
    sample: &Sample<'_>,
    frames: &mut Vec<CodeId>,
    spare: &mut Vec<CodeId>,
) -> Reach {
    if let Some((architecture, walked)) = kernel.zip(sample.walked)
        && !matches!(walked.ending, Ending::CopiedFromTop(_))
    {
        return finish_walk(
            architecture,
            sample,
            walked,
            &mut locator.unwinding(architecture),
            frames,
        );
    }
    let architecture = sample.registers.as_ref().and_then(|registers| kernel?.of_sample(registers));
    if sample.mode == Mode::User && precise::is_displaced(sample) {
        return precise::user_frames(locator, architecture, sample, frames, spare);
    }
    match architecture.zip(sample.registers.as_ref()) {
        Some((architecture, registers)) => {
            walk(architecture, registers, sample, &mut locator.unwinding(architecture), frames)
        }
        None => locator.follow_user_chain(sample, frames.is_empty(), frames),
    }
}

/// If a sample has both a BPF walk and a copy of the same stack, counts whether they agree.
#[inline]
fn check_walk(
    locator: &mut Locator<'_>,
    kernel: Option<Architecture>,
    sample: &Sample<'_>,
    spare: &mut Vec<CodeId>,
    counts: &mut WalkCounts,
) {
    if let Some((walked, registers)) = sample.walked.zip(sample.registers.as_ref())
        && let Some(architecture) = kernel.filter(|_| !walked.frames.is_empty())
    {
        let mut code = locator.unwinding(architecture).without_counting();
        let do_agree = walks_agree(architecture, registers, sample, walked, &mut code, spare);
        counts.add_check(walked.frames.len(), do_agree);
    }
}

/// Fills the empty `frames` for a sample in the kernel.
fn kernel_frames(
    locator: &mut Locator<'_>,
    sample: &Sample<'_>,
    wants_callers: bool,
    frames: &mut Vec<CodeId>,
) -> Reach {
    if sample.is_precise && wants_callers {
        return precise::kernel_frames(locator, sample, frames);
    }
    frames.push(locator.code.in_kernel(sample.ip));
    // The chain starts with the sampled instruction.
    frames.extend(call_sites(sample.kernel_chain).skip(1).map(|at| locator.code.in_kernel(at)));
    Reach::Whole
}

impl Processes {
    /// Fills `stack` with the frames of a sample, outermost first. There is at least one.
    pub fn find_stack(
        &mut self,
        settings: &Settings,
        sample: &Sample<'_>,
        wants_callers: bool,
        stack: &mut Stack,
    ) -> StackOutcome {
        self.latest_time = sample.time;
        self.prepare_mappings_for(sample);
        let Self { by_pid, code, host, spare_frames, cache_writer, runtimes, .. } = self;
        let process = by_pid.get_mut(&sample.pid).expect("it was just met");
        let frames = &mut stack.frames;
        frames.clear();
        if has_run_user_code(sample) && process.application != Application::Pending {
            process.is_inside_exec = false;
        }
        if let Some(jit) = &mut process.jit {
            jit.advance_to(sample.time, &mut code.table);
        }
        let mut locator = Locator {
            code,
            host: &mut **host,
            space: &process.space,
            jit: process.jit.as_deref_mut(),
            runtimes: &mut process.runtimes,
            runtime_notes: runtimes.as_mut(),
            time: sample.time,
            pid: sample.pid,
            tid: sample.tid,
            trusts_frame_pointers: settings.trust_frame_pointers,
            program: match process.application {
                Application::Known(key) if settings.reads_runtimes => Some(key),
                _ => None,
            },
            met_jit_code: false,
            outermost: None,
        };
        let mut reach = match sample.mode {
            Mode::Kernel => kernel_frames(&mut locator, sample, wants_callers, frames),
            _ => Reach::Whole,
        };
        let is_elsewhere = matches!(sample.mode, Mode::Guest | Mode::Foreign);
        let has_user_frames =
            wants_callers && reach == Reach::Whole && !is_elsewhere && !process.is_inside_exec;
        if has_user_frames {
            reach = user_frames(&mut locator, settings.architecture, sample, frames, spare_frames);
            if let Some(CacheWriter { counts, .. }) = cache_writer {
                check_walk(&mut locator, settings.architecture, sample, spare_frames, counts);
            }
        }
        if frames.is_empty() && sample.mode == Mode::User {
            locator.add_sampled(sample.ip, frames);
        }
        stack.has_jit_frames = locator.met_jit_code;
        if let Some((cache_writer, walked)) = cache_writer.as_mut().zip(sample.walked) {
            let outermost = locator.outermost;
            cache_writer.review(sample, walked, reach, &process.space, code);
            cache_writer.review_stack_end(sample.pid, walked, reach, outermost);
        }
        let is_unmapped = frames.is_empty() && !matches!(sample.mode, Mode::Skid | Mode::Guest);
        if frames.is_empty() {
            self.guest_samples += u64::from(sample.mode == Mode::Guest);
            frames.push(code.label(label_without_code(sample.mode)));
        }
        if reach != Reach::Whole {
            self.unproved_stacks += u64::from(reach == Reach::Unproved);
            let last = frames.last().copied();
            let is_in_jit_code = last.is_some_and(|id| matches!(code.table.rows[id], Code::Jit(_)));
            if let Some(cache_writer) = cache_writer
                && reach == Reach::EndOfCopy
                && frames.iter().any(|&id| matches!(code.table.rows[id], Code::Line(..)))
            {
                cache_writer.see_chainless_code(sample.pid);
            }
            self.cut_counts.add(reach, last, is_in_jit_code.then(|| process.name.to_name()));
        }
        // The kernel stops copying a stack at a page that was never touched. Reading that page
        // maps the shared zero page there, so that later copies go on.
        if let Reach::Hole { start, length } = reach
            && self.filled_holes.insert((sample.tid, Address(start)))
        {
            host.read_memory(sample.tid, Address(start), &mut vec![0; length as usize]);
        }

        if has_user_frames
            && !process.runtimes.is_empty()
            && let Some(runtimes) = runtimes
        {
            if let Some(cache_writer) = cache_writer {
                process.publish_python(sample, cache_writer);
            }
            let mut sampled = Sampled {
                sample,
                reach,
                stack_pointer: stack_pointer_in(settings.architecture, sample),
                kernel: cache_writer.as_ref().map(CacheWriter::cache),
                code,
                memory: LiveMemory::new(&mut **host, sample.pid, sample.tid),
            };
            process.rewrite_stack(runtimes, &mut sampled, frames);
        }
        if reach != Reach::Whole {
            frames.push(self.code.marker(Marker::Truncated));
        }
        frames.reverse();
        StackOutcome { reach, is_unmapped }
    }
}
