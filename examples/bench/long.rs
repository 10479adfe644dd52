//! Whether the recorder's memory grows with time, with processes, or past its limit.

use operf_test_support::Scratch;

use crate::measure::cost_of;

const STEADY: &str = r#"#include <stdlib.h>
    #include "burn.h"
    KEEP void work(int depth) { if (depth) work(depth - 1); else BURN(1); NO_TAIL_CALL(); }
    int main(int argc, char **argv) { for (int i = 0; i < atoi(argv[1]); i++) work(i % 100); }"#;

const STORM: &str = r#"#include <stdlib.h>
    #include <sys/wait.h>
    #include <unistd.h>
    int main(int argc, char **argv) {
        for (int i = 0; i < atoi(argv[1]); i++) { if (!fork()) execl(argv[0], argv[0], "0", NULL); wait(0); }
    }"#;

/// Every stack is new: sixty calls, each from one of two places by chance.
const WANDERER: &str = r#"#include <stdlib.h>
    #include "burn.h"
    KEEP void wander(int depth, unsigned long way) {
        if (!depth) { for (volatile int i = 0; i < 20000; i++) {} }
        else if (way & 1) { wander(depth - 1, way >> 1); __asm__ volatile("nop"); }
        else { wander(depth - 1, way >> 1); NO_TAIL_CALL(); }
    }
    int main(void) { while (thread_cpu_ns() < 10000000000) wander(60, random() << 31 ^ random()); }"#;

pub fn run(scratch: &Scratch) {
    // The first run of a boot also reads the kernel's symbols.
    scratch.sh("operf sh -c 'seq 300000 | cksum'");
    for (name, source, size, unit) in
        [("steady", STEADY, 3000, "ms"), ("storm", STORM, 5000, "processes")]
    {
        scratch.cc(name, source, "");
        let peak = |size: u32| {
            cost_of(scratch, &format!("operf -g --frequency=4000 ./{name} {size}")).megabytes
        };
        let (short, long) = (peak(size), peak(10 * size));
        println!(
            "{name}: {short:.1} MB for {size} {unit}, {long:.1} MB for ten times that; ratio {:.2}",
            long / short
        );
    }
    scratch.cc("wanderer", WANDERER, "");
    for limit in [64, 256] {
        let peak = cost_of(
            scratch,
            &format!("operf -g --frequency=20000 --memory-limit={limit} ./wanderer"),
        )
        .megabytes;
        let stacks = scratch.folded("");
        let log = scratch.sh("grep kept oprofile_data/samples/operf.log | tail -n 1").stdout;
        assert!(log.ends_with(&format!(" {}\n", stacks.count(""))), "the totals differ");
        println!(
            "all stacks distinct, limit {limit} MB: {peak:.0} MB, {} of {} pruned",
            stacks.count("pruned"),
            stacks.count("")
        );
    }
}
