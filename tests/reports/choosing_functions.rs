//! Naming a function by less than its whole name, and choosing stacks by the functions in them.

use operf_test_support::Scratch;

use crate::support::{expect, profile, rows, save, session};

/// `db::Table::scan(int)`, `db::Table::scan()`, `db::Index::scan()`, `db::enrich(db::Table)`, and
/// `std::find` for `int` and for `char`.
const CXX: &str = "
    app;main;_ZN2db5Table4scanEi;_ZSt4findIiET_S0_ 40
    app;main;_ZN2db5Table4scanEv;_ZSt4findIcET_S0_ 20
    app;main;_ZN2db5Index4scanEv 30
    app;main;_ZN2db6enrichENS_5TableE 10";

const SORTER: &str = "
    sorter;main;load;libc!read;k!sys_read 10
    sorter;main;load;parse;libc!malloc 20
    sorter;main;sort_rows;compare 40
    sorter;main;sort_rows;libc!qsort;compare 25
    sorter;libc!exit 5";

fn roots(scratch: &Scratch, function: &str) -> Vec<String> {
    let report = scratch.sh(&format!("opreport -n '--tree={function}' | cut -c 62-")).stdout;
    report.lines().filter(|line| !line.starts_with(' ')).map(String::from).collect()
}

#[test]
fn a_bare_name_or_a_glob_chooses_a_function() {
    let scratch = session(CXX);
    assert_eq!(roots(&scratch, "enrich"), ["db::enrich(db::Table)"]);
    assert_eq!(roots(&scratch, "Table::scan"), ["db::Table::scan(int)", "db::Table::scan()"]);
    assert_eq!(
        roots(&scratch, "std::find"),
        ["int std::find<int>(int)", "char std::find<char>(char)"]
    );
    assert_eq!(roots(&scratch, "std::find<char>"), ["char std::find<char>(char)"]);
    assert_eq!(roots(&scratch, "*scan").len(), 3);
    assert_eq!(roots(&scratch, "*scan(int)"), ["db::Table::scan(int)"]);
    // A parameter's type is no part of the name.
    assert_eq!(roots(&scratch, "*Table*").len(), 2);
    scratch.fails("opreport '--callers=x*'", 1, &["no function called 'x*'"]);
}

#[test]
fn a_bare_name_of_several_functions_lists_them_with_their_shares() {
    let listed = "60.0%  db::Table::scan\n   30.0%  db::Index::scan\n";
    session(CXX).fails("opreport --callers=scan", 1, &["name of 2 functions", listed, "'*scan'"]);
    let with_global = session(&format!("{CXX}\n app;main;_Z4scanIiEvv 1"));
    assert_eq!(roots(&with_global, "scan"), ["void scan<int>()"]);
}

#[test]
fn included_symbols_go_by_short_names_too() {
    let scratch = session(CXX);
    let listed = |flags: &str| scratch.sh(&format!("opreport -nl {flags}"));
    let whole = listed("-i 'db::enrich(db::Table),db::Index::scan()'").stdout;
    assert_eq!(whole.lines().count(), 2);
    for flags in ["-i db::enrich,Index::scan", "-i 'db::*'"] {
        let short = listed(flags);
        assert_eq!((&*short.stdout, &*short.stderr), (&*whole, ""), "{flags}");
    }
    let said = scratch.sh("opreport --functions -i scan").stderr;
    assert!(said.contains("takes none: db::Index::scan, db::Table::scan"), "{said}");
}

#[test]
fn a_short_name_changes_no_report_that_has_rows_without_it() {
    let scratch = session("app;f 1 \n app;File::read 2");
    assert_eq!(rows(&scratch, "opreport -nl -i read"), ["2 File::read"]);
    assert_eq!(rows(&scratch, "opreport -nl -i f,read"), ["1 f"]);
    assert_eq!(rows(&scratch, "opreport -nl -e read"), ["2 File::read", "1 f"]);
}

#[test]
fn a_whole_name_means_no_other_symbol() {
    let scratch = session("app;f 1 \n app;a::f 2 \n app;g(x,h,y) 3 \n app;a::h 4");
    assert_eq!(rows(&scratch, "opreport -nl -i f"), ["1 f"]);
    assert_eq!(rows(&scratch, "opreport -nl -i 'g(x,h,y)'"), ["3 g(x,h,y)"]);
    assert_eq!(rows(&scratch, "opreport -nl -e 'g(x*)'").len(), 4);
}

#[test]
fn a_method_of_go_or_of_an_inner_class_can_be_named_with_dots_alone() {
    let scratch = session(
        "app;main.(*Graph).parse 1 \n app;a.Outer$Inner.run 2
         app;a.Outer$Job.run 3 \n app;b.Job.run 4",
    );
    assert_eq!(roots(&scratch, "Graph.parse"), ["main.(*Graph).parse"]);
    assert_eq!(roots(&scratch, "Inner.run"), ["a.Outer$Inner.run"]);
    assert_eq!(roots(&scratch, "Job.run"), ["b.Job.run"]);
}

#[test]
fn focus_keeps_and_ignore_drops_whole_stacks() {
    let scratch = session(SORTER);
    expect(
        &scratch,
        "opreport --format=folded '--focus=sort*' --focus=parse --ignore=qsort",
        "|sorter;main;load;parse;malloc 20
         |sorter;main;sort_rows;compare 40",
    );
    assert_eq!(
        rows(&scratch, "opreport -nl --focus=load,exit '--ignore=[kernel]'"),
        ["20 malloc", "5 exit"]
    );
    assert_eq!(rows(&scratch, "opreport -n --focus=sort_rows"), ["65 sorter"]);
    let said = scratch.sh("opreport -l --focus=load").stderr;
    assert!(said.contains("the chosen stacks have 30.00% of CLOCK"), "{said}");
}

#[test]
fn hiding_gives_a_frames_samples_to_its_caller_and_loses_none() {
    let scratch = session(SORTER);
    expect(
        &scratch,
        "opreport --format=folded '--hide=libc*' --hide=kernel,main",
        "|sorter;[hidden] 5
         |sorter;load 10
         |sorter;load;parse 20
         |sorter;sort_rows;compare 65",
    );
    assert_eq!(rows(&scratch, "opreport -nl --focus=qsort --hide=qsort,compare"), ["25 sort_rows"]);
}

#[test]
fn every_view_and_export_follows_the_flags() {
    let scratch = session(SORTER);
    let views = "-l -c -d --functions --tree --callers=main -X,-c -X,-l"
        .split(' ')
        .map(|it| it.replace(',', " "));
    let formats = "folded flamegraph html firefox syscap json csv pprof".split(' ');
    for view in views.chain(formats.map(|format| format!("--format={format}"))) {
        let is_packed = view.ends_with("syscap") || view.ends_with("pprof");
        let unpack = if is_packed { "opreport --functions file:-" } else { "zcat -f" };
        let report = |flags| scratch.sh(&format!("opreport {view} {flags} | {unpack}")).stdout;
        let [whole, filtered] = ["", "'--ignore=sort_*' '--hide=mall*'"].map(report);
        let gone = if view == "--callers=main" { ["95  "; 2] } else { ["compare", "malloc"] };
        let counts = |text: &str| gone.map(|name| text.matches(name).count());
        let [before, after] = [counts(&whole), counts(&filtered)];
        assert!(after[0] < before[0] && after[1] == 0, "{view}: {before:?} and then {after:?}");
    }
}

#[test]
fn both_sides_of_a_comparison_are_filtered() {
    let scratch = session("app;main;a;leaf 400 \n app;main;b;leaf 2000");
    save(&scratch, "previous", 1, &profile("app;main;a;leaf 400 \n app;main;b;leaf 400"));
    let gate = "opreport --fail-above=10 { session:previous } { session:current }";
    scratch.fails(gate, 3, &["leaf"]);
    scratch.sh(&format!("{gate} --ignore=b"));
}

#[test]
fn a_name_that_matches_nothing_or_several_is_reported() {
    let scratch = session(CXX);
    scratch.fails(
        "opreport -l --focus=sacn",
        1,
        &["--focus=sacn matches no function", "no stack is left"],
    );
    let emptied = scratch.fails("opreport --focus=sacn", 1, &["--inline"]).stderr;
    assert!(!emptied.contains("--callgraph"), "{emptied}");
    let said = scratch.sh("opreport -l --hide=sacn --ignore=scan").stderr;
    assert!(
        said.contains("--hide=sacn matches no")
            && said.contains("db::Index::scan, db::Table::scan"),
        "{said}"
    );
}

#[test]
fn abbreviations_that_newer_flags_share_keep_their_meaning() {
    let scratch = session(SORTER);
    assert!(scratch.sh("opreport --fo=folded").stdout.starts_with("sorter;"));
    assert!(scratch.sh("opreport --h; opannotate --h").stdout.contains("Usage:"));
}
