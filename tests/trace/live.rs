use crate::support::*;

#[test]
#[ignore = "needs root"]
fn every_method_counts_every_way_out_of_a_function() {
    let scratch = Scratch::default();
    scratch.cc("flows", FLOWS, "-O2 -pthread");
    for method in ["auto", "kernel", "instructions"] {
        let patterns = "-f 'n??*' -f twice -f hand_on -f 'l???' -f split";
        let run =
            scratch.sh(&format!("optrace {patterns} --returns={method} --format=tsv ./flows"));
        let table = Tsv::parse(&run.stdout);
        assert_eq!(
            table.counts(),
            "hand_on 3 0 0, land 3 0 0, leap 0 3 0, nap 13 0 0, nest 15 0 0, split 1 0 1, twice 3 0 0"
        );
        assert!(table.get("nap", "min_us") >= 2000 && table.get("hand_on", "min_us") >= 3000);
        assert!(table.get("nest", "sum_ns") > 2 * table.get("nest", "total_ns"));
        assert!(table.get("twice", "total_us") - table.get("twice", "self_us") >= 12_000);
        assert_eq!(scratch.sh("optrace --report --format=tsv").stdout, run.stdout);
    }
}

#[test]
#[ignore = "needs root"]
fn recursion_past_the_kernels_limit_gives_no_wrong_pair() {
    let scratch = Scratch::default();
    scratch.cc("flows", FLOWS, "-O2 -pthread");
    let run = scratch.sh("optrace -f nest --format=tsv --returns=kernel ./flows deep");
    assert_eq!(Tsv::parse(&run.stdout).counts(), "nest 64 36 0");
    assert!(run.stderr.contains("--returns=instructions"));
    let run = scratch.sh("optrace -f nest --format=tsv --returns=instructions ./flows deep");
    assert_eq!(Tsv::parse(&run.stdout).counts(), "nest 100 0 0");
}

#[test]
#[ignore = "needs root"]
fn a_process_is_followed_into_new_threads_and_its_twin_is_not() {
    let scratch = Scratch::default();
    let mut server = Server::start(&scratch, 300);
    let tracer = server.trace(&scratch, "ulimit -Sn 256");
    server.call(1000);
    scratch.sh("echo 5 | ./server");
    server.call(234);
    let (table, messages) = stop(tracer, "HUP");
    assert_eq!(table.counts(), "step 1234 0 0");
    assert!(messages.contains("dominates the times of step"));
    server.call(1);
}

#[test]
#[ignore = "needs root"]
fn a_library_is_timed_in_a_grandchild_that_keeps_forking() {
    let scratch = Scratch::default();
    scratch.cc("lib x.so", "int bump(int n) { return n + 1; }", "-shared -fPIC");
    let program = "#include <unistd.h>\n#include <sys/wait.h>\nint bump(int);
        int main() { for (int i = 0; i < 200; i = bump(i)) if (fork()) wait(0); else _exit(bump(0)); }";
    scratch.cc("forks", program, "'./lib x.so'");
    let run =
        scratch.sh("optrace -f bump -l 'lib x.so' --format=tsv taskset 1 sh -c './forks; exit 3'");
    assert_eq!(Tsv::parse(&run.stdout).counts(), "bump 400 0 0");
    assert!(run.stderr.contains("status: 3"));
}

#[test]
#[ignore = "needs root"]
fn hot_functions_come_from_a_profile_that_stays() {
    let scratch = Scratch::default();
    let program = "#include \"burn.h\"\nKEEP void big(void) { BURN(60) }\nKEEP void tiny(void) {}
        int main() { big(); tiny(); big(); }";
    scratch.cc("burner", program, "");
    let profile = scratch.sh("operf ./burner >&2; opreport -l").stdout;
    for _ in 0..2 {
        let run = scratch.sh("optrace --hot=1 --format=tsv ./burner");
        assert_eq!(Tsv::parse(&run.stdout).counts(), "big 2 0 0");
    }
    assert_eq!(scratch.sh("opreport -l").stdout, profile);
}

#[test]
#[ignore = "needs root"]
fn a_library_that_optrace_uses_too_is_timed_in_the_target_alone() {
    let scratch = Scratch::default();
    let program =
        "#include <stdlib.h>\nint main() { for (int i = 0; i < 9; i++) free(malloc(8)); }";
    scratch.cc("churn", program, "-O0 -fno-builtin");
    let run = scratch.sh(
        "cp $(cc -print-file-name=libc.so.6) .; LD_LIBRARY_PATH=. optrace -l libc.so.6 -f malloc ./churn",
    );
    assert!(run.stdout.contains("The probes add about"), "{}", run.stdout);
    assert_eq!(
        Tsv::parse(&scratch.sh("optrace --report --format=tsv").stdout).counts(),
        "malloc 9 0 0"
    );
}
