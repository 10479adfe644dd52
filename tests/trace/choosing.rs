use crate::support::*;

fn listed(scratch: &Scratch, flags: &str) -> Vec<String> {
    let table = Tsv::parse(&scratch.sh(&format!("optrace --list --format=tsv {flags}")).stdout);
    table.0.iter().map(|(name, row)| format!("{name} {}", row["returns"])).collect()
}

#[test]
fn only_a_program_that_cannot_unwind_gets_kernel_return_probes() {
    let scratch = Scratch::default();
    scratch.cc("flows", FLOWS, "-pthread");
    assert_eq!(listed(&scratch, "-f 'n*' ./flows"), ["nap kernel", "nest kernel"]);
    let unwinds =
        "#include <pthread.h>\nint quit(int n) { if (n) pthread_exit(0); return 0; } int main() {}";
    scratch.cc("unwinds", unwinds, "-pthread");
    assert_eq!(listed(&scratch, "-f quit ./unwinds"), ["quit instructions"]);
    assert!(listed(&scratch, "-f quit --returns=kernel ./unwinds")[0].starts_with("quit declined"));
    assert_eq!(listed(&scratch, "-f quit --returns=kernel --force ./unwinds"), ["quit kernel"]);
    assert_eq!(listed(&scratch, "-f _start ./flows"), ["_start instructions"]);
    assert!(!scratch.path("oprofile_data").exists());
}

#[test]
fn any_name_of_a_function_finds_it() {
    let scratch = Scratch::default();
    let library = r#"int plain(void) { return 1; }
        int _other(void) __attribute__((alias("plain")));
        int method(void) __asm__("_ZN2db4openEi");
        int method(void) { return 2; }
        int instance(void) __asm__("_ZN5cache3getIiEET_S1_");
        int instance(void) { return 3; }
        static void *choose(void) { return plain; }
        int chosen(void) __attribute__((ifunc("choose")));"#;
    scratch.cc("lib.so", library, "-shared -fPIC");
    assert_eq!(listed(&scratch, "-l lib.so -f _other"), ["_other instructions"]);
    assert_eq!(listed(&scratch, "-l lib.so -f _other -f plain"), ["plain instructions"]);
    for name in ["db::open", "db::open(int)", "db::*", "_ZN2db4openEi"] {
        assert_eq!(
            listed(&scratch, &format!("-l lib.so -f '{name}'")),
            ["db::open(int) instructions"]
        );
    }
    for name in ["cache::get", "cache::get<int>", "cache::*"] {
        assert_eq!(
            listed(&scratch, &format!("-l lib.so -f '{name}'")),
            ["int cache::get<int>(int) instructions"]
        );
    }
    assert!(listed(&scratch, "-l lib.so -f chosen")[0].contains("only chooses"));
}

#[test]
fn what_cannot_be_found_is_named() {
    let scratch = Scratch::default();
    scratch.cc("flows", FLOWS, "-pthread");
    scratch.fails("optrace -f nope ./flows", 1, &["'nope'", "--library"]);
    scratch.fails("optrace -f nap no-such-command", 1, &["no command no-such-command"]);
    scratch.fails("optrace -f nap ./flows.c", 1, &["not an ELF file"]);
    scratch.fails("optrace -f nap --pid=4194999", 1, &["no running process"]);
    scratch.fails("optrace --hot=3 ./flows", 1, &["operf"]);
    scratch.fails("optrace ./flows", 1, &["-f PATTERN"]);
    scratch.fails("optrace --report", 1, &["no timings"]);
    assert!(scratch.sh("optrace --list -f nap -f nope ./flows").stderr.contains("'nope'"));
}
