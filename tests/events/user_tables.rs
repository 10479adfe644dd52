//! Tables in `OPROFILE_EVENTS_DIR`.

use operf_events::Catalog;
use operf_test_support::Scratch;

use crate::support::{Machine, config};

const MODEL: &str = "name: My <CPU> & co
layout: amd
cpus:
- {vendor: AuthenticAMD, family: 0x20}
include: [amd/zen5]
events:
- name: MINE
  code: 0x1ab
  description: \"Mine, <all> \\e[1m mine\"
  default: B
  masks:
  - {name: A, umask: 0x01}
  - {name: B, umask: 0x02, cmask: 3}
";

#[test]
fn a_new_model_is_detected_and_may_include_ours() {
    let machine = Machine::x86("AuthenticAMD", 0x20, 1, 0);
    // As a Windows editor saves it.
    machine.0.write("tables/my/cpu.yaml", format!("\u{feff}{}", MODEL.replace('\n', "\r\n")));
    let catalog = Catalog::of_machine(machine.0.dir(), Some(&machine.0.path("tables"))).unwrap();
    assert_eq!(catalog.cpu_type().name, "my/cpu");
    assert_eq!(config(&catalog, "MINE"), 0x1_0300_02ab);
    assert_eq!(config(&catalog, "ex_ret_instr"), 0xc0);
}

#[test]
fn a_file_with_the_path_of_ours_adds_to_it() {
    let scratch = Scratch::default();
    let events = "events:\n- {name: ls_dispatch, code: 0x29, masks: [{name: mine, umask: 0x30}]}\n";
    scratch.write("tables/amd/zen4.yaml", events);
    let encode = "OPROFILE_EVENTS_DIR=tables ophelp -c amd/zen4 --encode ls_dispatch.mine ls_dispatch.ld_dispatch";
    let lines = scratch.sh(encode).stdout;
    assert!(lines.contains("config=0x3029 ") && lines.contains("config=0x129 "), "{lines}");
}

#[test]
fn a_users_words_stay_text() {
    let scratch = Scratch::default();
    scratch.write("tables/mine.yaml", MODEL);
    let output =
        scratch.sh("export OPROFILE_EVENTS_DIR=tables; ophelp -c mine; ophelp -c mine -X").stdout;
    assert!(output.contains("My &lt;CPU&gt; &amp; co") && output.contains("Mine, &lt;all&gt;"));
    assert!(!output.contains('\x1b'));
}

#[test]
fn a_mistake_is_reported_with_its_file_and_line() {
    let cases = [
        ("code: 0x1ab", "code: lots", "mine.yaml:8:", "lots"),
        ("cmask: 3", "cmsk: 3", "mine.yaml:13:", "cmsk"),
        ("layout: amd", "layout: vax", "mine.yaml:2:", "vax"),
        ("amd/zen5", "amd/zen99", "mine.yaml:5:", "amd/zen99"),
        ("default: B", "default: C", "mine.yaml:7:", "default"),
        ("cmask: 3}\n", "cmask: 3}\n- {name: MINE, code: 1}\n", "mine.yaml:14:", "twice"),
        ("  masks:", "\tmasks:", "mine.yaml:11:", "tab"),
    ];
    let scratch = Scratch::default();
    for (right, wrong, place, word) in cases {
        scratch.write("tables/mine.yaml", MODEL.replace(right, wrong));
        scratch.fails("OPROFILE_EVENTS_DIR=tables ophelp -r", 1, &[place, word]);
    }
}

#[test]
fn odd_folders_neither_hang_nor_pass_unnoticed() {
    let scratch = Scratch::default();
    scratch.fails("OPROFILE_EVENTS_DIR=missing ophelp -r", 1, &["missing"]);
    scratch.fails(
        "mkdir a; mkfifo a/x.yaml; OPROFILE_EVENTS_DIR=a ophelp -r",
        1,
        &["regular file"],
    );
    scratch.write("b/stray.yaml", "events: []\n");
    scratch.fails("OPROFILE_EVENTS_DIR=b ophelp -r", 1, &["stray.yaml", "nothing uses"]);
    scratch.write("c/ring.yaml", MODEL.replace("amd/zen5", "ring"));
    assert_eq!(scratch.sh("OPROFILE_EVENTS_DIR=c ophelp -c ring MINE").stdout, "427\n");
}
