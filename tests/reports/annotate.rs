//! `opannotate`.

use crate::program::{SOURCE, rebuild, sampled};

#[test]
fn source_has_the_figures_of_each_line() {
    let text = sampled("", "").sh("opannotate -s").stdout;
    for line in [
        " *    100 100.000\n",
        "\n               :volatile long sink;\n",
        "\n    60 60.0000 :    sink = sink * 33;",
        "\n    30 30.0000 :    sink = 7;\n",
        "\n    10 10.0000 :KEEP void cold(void) { sink = 1; } /* cold total:     10 10.0000 */\n",
    ] {
        assert!(text.contains(line), "no {line:?} in\n{text}");
    }
}

#[test]
fn moved_source_is_found_however_it_was_saved() {
    let scratch = sampled("", "");
    let clean = scratch.sh("opannotate -s | tail -n +3").stdout;
    scratch.write("moved/app.c", format!("\u{feff}{}", SOURCE.trim_end().replace('\n', "\r\n")));
    let missing = scratch.sh("rm app.c; opannotate -s");
    assert_eq!(missing.stderr.matches("cannot read").count(), 1);
    assert!(missing.stdout.contains("/* hot total:     90 90.0000 */"));
    assert_eq!(scratch.sh("opannotate -s -b $PWD -d nowhere,moved | tail -n +3").stdout, clean);
}

#[test]
fn samples_past_the_end_of_a_shortened_source_are_shown() {
    let short = sampled("", "").sh("sed -i 6,99d app.c; opannotate -s");
    assert!(short.stdout.contains("    30 30.0000 :<line 8>"), "{}", short.stdout);
    assert!(short.stderr.contains("past its last line"));
}

#[test]
fn nothing_is_written_outside_the_output_folder() {
    let scratch = sampled("\"-fdebug-prefix-map=$PWD=/nowhere/../../../escape\"", "rm app.c");
    scratch.sh("opannotate -s -o a/b/out");
    assert_eq!(scratch.sh("find . -name app.c").stdout, "./a/b/out/escape/app.c\n");
    scratch.sh("mkdir linked elsewhere; ln -s ../elsewhere linked/escape");
    scratch.fails("opannotate -s -o linked", 1, &["symbolic link"]);
    assert_eq!(scratch.sh("ls elsewhere").stdout, "");
}

#[test]
fn assembly_has_the_figures_of_each_instruction() {
    let scratch = sampled("", "");
    let text = scratch.sh("opannotate -a -t 20").stdout;
    assert!(
        text.contains(" <hot>: /* hot total:     90 90.0000 */\n") && !text.contains("<cold>:"),
        "{text}"
    );
    assert!(text.contains("\n    60 60.0000 : ") && text.contains("\n    30 30.0000 : "), "{text}");
    assert!(
        !text.contains("sink = 7;") && scratch.sh("opannotate -as").stdout.contains("sink = 7;")
    );
    scratch.fails(
        "tool=$(command -v opannotate); PATH=/nowhere $tool -a",
        1,
        &["objdump", "binutils"],
    );
    rebuild(&scratch);
    scratch.fails("opannotate -a", 1, &["has changed"]);
}

#[test]
fn the_samples_of_a_hidden_function_stand_at_the_instruction_that_calls_it() {
    let scratch = operf_test_support::scratch_for_profiling!();
    let program = r#"#include "burn.h"
        KEEP void hot(void) { BURN(100); }
        int main(void) { hot(); return 0; }"#;
    scratch.cc("app", program, "");
    let report =
        scratch.sh("operf -g ./app; opannotate -a --focus=hot '--hide=hot,*.so*,*vdso*,kernel'");
    let call = report.stdout.lines().find(|line| line.ends_with("<hot>")).unwrap();
    assert!(call.contains(" 100.000 : "), "{}", report.stdout);
    assert!(!report.stderr.contains("no instruction"), "{}", report.stderr);
}

#[test]
fn flags_that_conflict_are_named() {
    let scratch = sampled("", "");
    scratch.fails("opannotate", 1, &["--source", "--assembly"]);
    scratch.fails("opannotate -a -o out", 1, &["--output-dir", "--assembly"]);
    scratch.fails("opannotate -s -b /src", 1, &["--base-dirs", "--search-dirs"]);
    scratch.fails("opannotate -s --objdump-params -C", 1, &["--objdump-params", "--assembly"]);
    assert!(!scratch.sh("opannotate -s --exclude-file='app.*'").stdout.contains("Total samples"));
}

#[test]
fn assembly_takes_names_from_a_separate_debug_file() {
    let split = "objcopy --only-keep-debug app app.debug
        objcopy --strip-all --add-gnu-debuglink=app.debug app";
    let text = sampled("", split).sh("opannotate -a -i hot").stdout;
    assert!(text.contains(" <hot>: /* hot total:"), "{text}");
}

#[test]
fn a_function_without_samples_of_its_own_is_sent_to_focus() {
    let scratch = sampled("", "");
    scratch.fails("opannotate --total -i main", 1, &["--total --focus="]);
    assert!(scratch.sh("opannotate --total --focus=main").stdout.contains("90.0000 :    hot();"));
    scratch.fails("opannotate -a -t 95", 1, &["lower --threshold"]);
}

#[test]
fn totals_stand_beside_the_lines_that_call() {
    let scratch = sampled("", "");
    let text = scratch.sh("opannotate --total").stdout;
    for line in [
        "\n                               :volatile long sink;\n",
        "\n    60 60.0000      60 60.0000 :    sink = sink * 33;\n",
        "\n     0       0      60 60.0000 :    stir();\n",
        "\n     0       0      90 90.0000 :    hot();\n",
        " *    100 100.000     100 100.000\n",
    ] {
        assert!(text.contains(line), "no {line:?} in\n{text}");
    }
    scratch.fails("opannotate --total -a", 1, &["--total", "--assembly"]);
    assert!(scratch.sh("opannotate -s --t 5").stdout.contains("reach 5%"));
}
