//! The advice for a recording in which many stacks are cut.

use operf_capture::{LARGEST_STACK_COPY, Stacks, Summary, Unwind};
use operf_profile::Name;
use operf_record::{CutCause, CutStacks};
use operf_symbols::{Demangling, demangle};

/// Says where most of the cut stacks stop, and what would make them whole.
pub fn advice(cut: &CutStacks, summary: &Summary, stacks: Stacks) -> String {
    let place = place(cut);
    match cut.cause {
        CutCause::PreciseEvent => format!(
            "most of the others had left {place} before the precise event's interrupt came; \
             for whole stacks, record without :p"
        ),
        CutCause::Hole => format!(
            "most of the others stop in {place}, at a page of a local array that was never written, \
             which the kernel does not copy; record for longer, or build with -fstack-clash-protection"
        ),
        CutCause::ReplacedCode => format!(
            "most of the others stop in {place}, which had just taken the place of other code; use --unwind=copy"
        ),
        CutCause::JitCode => {
            format!("most of the others stop in JIT code of {place}, {}", on_jit_code(cut))
        }
        CutCause::JavaCode => format!(
            "most of the others stop in {place}; either the JVM freed code before it could be read, \
             or this is in a virtual thread, whose outer frames it keeps on the heap"
        ),
        CutCause::TooDeepInJava => {
            format!(
                "most of the others stop in {place}, as they {}",
                on_java_depth(summary, stacks)
            )
        }
        CutCause::UnreadableFile => {
            format!(
                "most of the others stop in {place}, which we could not read; opreport says why"
            )
        }
        CutCause::NoRule => format!(
            "most of the others stop in {place}, where neither an unwind table nor the code shows the caller; \
             install its debug file, or build it with -fasynchronous-unwind-tables (in assembly, .cfi directives)"
        ),
        CutCause::OtherStack => format!(
            "most of the others stop in {place}, where Go has switched stacks and only frame pointers lead back; {}",
            match stacks.unwind {
                _ if cfg!(target_arch = "aarch64") => {
                    "on arm64 the kernel does not follow them there, but Go's own pprof does"
                }
                Unwind::Tables => "use --unwind=auto",
                _ => "build the C code and its libraries with -fno-omit-frame-pointer",
            }
        ),
        CutCause::TooDeep => {
            format!("most of the others stop in {place}, as they {}", on_depth(summary, stacks))
        }
    }
}

/// Names the function and image in which the stacks stop.
fn place(cut: &CutStacks) -> String {
    let Some(image) = &cut.image else { return "unknown code".to_owned() };
    let image = Name::printable(image.base_name());
    match &cut.function {
        Some(function) => {
            let function = demangle(function.as_bytes(), Demangling::Smart);
            format!("{} ({image})", Name::printable(&function))
        }
        None => image.into_owned(),
    }
}

fn on_jit_code(cut: &CutStacks) -> &'static str {
    let is_java =
        cut.image.as_ref().is_some_and(|program| program.base_name().starts_with(b"java"));
    if is_java {
        "which could not be read from the JVM and keeps no frame pointers; run java with -XX:+PreserveFramePointer"
    } else {
        "which shows no way to its caller; have the runtime keep frame pointers, or turn its compiler off"
    }
}

fn on_java_depth(summary: &Summary, stacks: Stacks) -> &'static str {
    if stacks.unwind == Unwind::FramePointers {
        "need more than frame pointers; use --unwind=auto, or run java with -XX:+PreserveFramePointer"
    } else if summary.walks.is_some() {
        "were deeper than the copy, which grows to 1 MiB at most"
    } else if summary.stack_copy == LARGEST_STACK_COPY {
        "are deeper than the 64 KiB that the kernel copies; as root, plain -g copies more"
    } else {
        on_depth(summary, stacks)
    }
}

fn on_depth(summary: &Summary, stacks: Stacks) -> &'static str {
    if stacks.unwind == Unwind::FramePointers {
        "pass through code without frame pointers, or are deeper than kernel.perf_event_max_stack; use --unwind=auto"
    } else if summary.walks.is_some() {
        "are too deep to copy, and the kernel had not learnt their frames; record for longer or, \
         if they pass through JIT code or a signal handler, build with -fno-omit-frame-pointer"
    } else if summary.stack_copy == LARGEST_STACK_COPY {
        "are deeper than the 64 KiB that the kernel copies; let it walk them, as root with plain -g, or build with -fno-omit-frame-pointer"
    } else if stacks.copy_size.is_some() {
        "are deeper than the copied stack; raise --stack-size, up to 64K"
    } else {
        "are deeper than the copied stack, which small buffers have limited; raise `ulimit -l` or give --stack-size=64K"
    }
}
