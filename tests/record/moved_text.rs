//! Programs that move their text to other memory. It has the file's names as long as it has its bytes.

use operf_test_support::{Scratch, scratch_for_profiling};

use crate::{CLOCK, SHALLOW_STACKS, record_attached, start_waiting};

const WAYS: [&str; 5] = ["protect", "slowly", "remap", "memfd", "whole"];

fn build(scratch: &Scratch, flags: &str) {
    let flags = format!("-fomit-frame-pointer -fno-toplevel-reorder -fno-stack-protector {flags}");
    // Without the right to trace it, only its parent could read the program's memory.
    let source = format!(
        "{}\n#include <sys/prctl.h>
         __attribute__((constructor)) void allow(void) {{ prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY); }}",
        include_str!("programs/moved_text.c")
    );
    scratch.cc("app", &source, &flags);
}

#[test]
fn moved_text_keeps_its_names_and_callers_in_children_too() {
    let scratch = scratch_for_profiling!();
    build(&scratch, "");
    for way in WAYS {
        for then in ["", "fork"] {
            let said = scratch.sh(&format!("operf {SHALLOW_STACKS} ./app {way} {then}")).stderr;
            assert!(!said.contains("JIT") && !said.contains("java"), "{way} {then}: {said}");
            scratch.folded("").assert_share("^app;_start;.*;main;serve;grind", 62..=85);
        }
    }
}

#[test]
fn text_that_was_moved_before_the_attach_keeps_its_names() {
    let scratch = scratch_for_profiling!();
    for flags in ["", "-no-pie", "-Wl,-z,noseparate-code"] {
        build(&scratch, flags);
        for way in ["protect", "memfd", "whole"] {
            let mut target = start_waiting(&scratch, &format!("exec ./app {way} wait"));
            let operf = format!("operf {SHALLOW_STACKS} --pid {}", target.pid());
            record_attached(&scratch, &mut target, &operf);
            scratch.folded("").assert_share("^app;_start;.*;main;serve;grind", 90..=100);
            // This lists images alone, since the kernel has functions such as `anon_pipe_write`.
            let report = scratch.sh("opreport").stdout;
            assert!(!report.contains("memfd") && !report.contains("anon"), "{way}: {report}");
        }
    }
}

#[test]
fn other_code_at_the_address_of_the_text_never_gets_its_names() {
    let scratch = scratch_for_profiling!();
    build(&scratch, "");
    for way in ["protect", "slowly", "remap", "memfd"] {
        scratch.sh(&format!("operf {CLOCK} ./app {way} other"));
        scratch.folded("").assert_share("decoy", 0..=0).assert_share("anon|memfd", 55..=85);
        scratch.sh(&format!("operf {CLOCK} ./app {way} reuse"));
        let stacks = scratch.folded("");
        stacks.assert_share("decoy", 0..=0).assert_share("anon|memfd", 30..=75);
        stacks.assert_share(";grind$", 45..=65);
    }
}

#[test]
#[ignore = "needs a node that supports --use-largepages"]
fn node_on_large_pages_has_its_names() {
    let scratch = Scratch::default();
    let script = "while (process.cpuUsage().user < 1.5e6) for (let i = 0; i < 100; i++) JSON.parse(JSON.stringify(process.versions))";
    scratch.sh(&format!("operf -g node --use-largepages=on -e '{script}'"));
    scratch.folded("").assert_share("Json(Parser|Stringifier)", 50..=100);
}

#[test]
#[ignore = "needs BOLT 19, as Debian installs it"]
fn a_program_that_bolt_has_hugified_has_its_names_and_callers() {
    let scratch = Scratch::default();
    scratch.cc("plain", crate::SHARES, "-pthread -Wl,--emit-relocs");
    scratch.sh("PATH=$PATH:/usr/lib/llvm-19/bin
         llvm-bolt plain -instrument -instrumentation-file=$PWD/counts -o counting; ./counting
         llvm-bolt plain -data counts -hugify -reorder-functions=hfsort -o shares
         operf -g ./shares");
    scratch.folded("").assert_share(";main;.*sixty(;|$)", 48..=70);
}
