use operf_profile::Pid;

use crate::support::*;

fn listed(scratch: &Scratch, flags: &str) -> Vec<String> {
    let table = Tsv::parse(&scratch.sh(&format!("optrace --list --format=tsv {flags}")).stdout);
    table.0.iter().map(|(name, row)| format!("{name} {}", row["returns"])).collect()
}

#[test]
fn only_a_program_that_cannot_unwind_gets_kernel_return_probes() {
    let scratch = Scratch::default();
    scratch.cc("flows", FLOWS, "-pthread");
    scratch.cc("stays", &FLOWS.replace("longjmp(way_out, 1);", ""), "-pthread");
    assert_eq!(listed(&scratch, "-f 'n*' ./stays"), ["nap kernel", "nest kernel"]);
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
fn a_loaded_library_is_found_in_a_folder_whose_name_is_not_text() {
    let scratch = Scratch::default();
    scratch.cc("libodd.so", "int odd(void) { return 1; }", "-shared -fPIC");
    let mut target = scratch.background(
        r#"folder=$PWD/$(printf 'caf\351'); mkdir "$folder"; mv libodd.so "$folder"
           LD_PRELOAD=$folder/libodd.so exec sh -c 'echo ready; read line'"#,
    );
    target.expect("ready");
    assert!(operf_probes::mapped_files(Pid(target.pid())).iter().all(|file| file.path.exists()));
    let flags = format!("--pid={} -l libodd -f odd", target.pid());
    assert_eq!(listed(&scratch, &flags), ["odd instructions"]);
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
    for name in ["db::open", "db::open(int)", "db::*", "_ZN2db4openEi", "open"] {
        assert_eq!(
            listed(&scratch, &format!("-l lib.so -f '{name}'")),
            ["db::open(int) instructions"]
        );
    }
    for name in ["cache::get", "cache::get<int>", "cache::*", "get"] {
        assert_eq!(
            listed(&scratch, &format!("-l lib.so -f '{name}'")),
            ["int cache::get<int>(int) instructions"]
        );
    }
    assert!(listed(&scratch, "-l lib.so -f chosen")[0].contains("only chooses"));
}

#[test]
fn a_short_name_of_several_functions_lists_them() {
    let scratch = Scratch::default();
    let library = "int _ZN1a3runEv(void) { return 1; } int _ZN1b3runEv(void) { return 2; }";
    scratch.cc("lib.so", library, "-shared -fPIC");
    scratch.fails("optrace --list -l lib.so -f run", 1, &["2 functions: a::run, b::run"]);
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

#[test]
fn a_library_is_found_by_its_name_as_the_loader_finds_it() {
    let scratch = Scratch::default();
    for (folder, function) in [("used", "right"), ("other", "wrong")] {
        let source = format!("int {function}(void) {{ return 1; }}");
        scratch.cc(&format!("{folder}/libx.so.1"), &source, "-shared -fPIC -Wl,-soname,libx.so.1");
    }
    let main = "#include <stdio.h>\nint right(); int main() { fputs(\"up\\n\", stderr); getchar(); return right(); }";
    scratch.cc("app", main, "used/libx.so.1 '-Wl,-rpath,$ORIGIN/used'");
    let mut app = scratch.background("exec ./app");
    app.expect("up");
    for target in ["./app".into(), format!("--pid={}", app.pid())] {
        for name in ["libx", "libx.so", "libx.so.1"] {
            let flags = format!("-l {name} -f right {target}");
            assert_eq!(listed(&scratch, &flags), ["right instructions"]);
        }
        let script = format!("optrace --list -l lib -f right {target}");
        scratch.fails(&script, 1, &["no library lib", "libx.so.1"]);
    }
    scratch.sh("LD_LIBRARY_PATH=other optrace --list -l libx.so.1 -f wrong");
}

#[test]
fn the_extension_of_the_output_chooses_its_format() {
    let scratch = Scratch::default();
    scratch.cc("flows", FLOWS, "-pthread");
    let list = |flags: &str| scratch.sh(&format!("optrace --list -f nap {flags}")).stdout;
    for (file, format) in
        [("x.csv", "csv"), ("x.TSV", "tsv"), ("x.json", "json"), ("x.log", "text")]
    {
        let written = list(&format!("-o {file} ./flows; cat {file}"));
        assert_eq!(written, list(&format!("--format={format} ./flows")));
    }
    assert_eq!(list("--format=text -o x.csv ./flows; cat x.csv"), list("./flows"));
}

#[test]
#[cfg(target_arch = "x86_64")]
#[ignore = "needs a compiler for 32 bits"]
fn a_32_bit_program_is_sent_to_the_sampler() {
    let scratch = Scratch::default();
    scratch.cc("small", "int main() {}", "-m32");
    scratch.fails("optrace -f main ./small", 1, &["32-bit", "operf -g"]);
}
