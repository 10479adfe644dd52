//! `ophelp` and `op-check-perfevents`, as scripts run them.

use operf_test_support::Scratch;
use serde_json::Value;

use crate::support::{IS_HARDWARE, preload};

#[test]
fn questions_get_oprofiles_answers() {
    let scratch = Scratch::default();
    let cases = [
        ("-c 69 -r", "AMD64 generic\n"),
        ("-c intel/icelakex --get-cpu", "Intel Architectural Perfmon\n"),
        ("-c arm/neoverse_n1 -d", "CPU_CYCLES:100000:0:1:1\n"),
        ("-c i386/skylake -d", "cpu_clk_unhalted:100000:0:1:1\n"),
        ("-c intel/icelakex -d", "CPU_CLK_UNHALTED:100000:0:1:1\n"),
        ("-c ppc64/power9 -d", "CYCLES:100000:0:1:1\n"),
        ("RETIRED_UOPS -c x86-64/generic", "193\n"),
        ("-c intel/icelakex CYCLE_ACTIVITY", "163\n"),
        ("-c i386/skylake -u dtlb_load_misses:1", "miss_causes_a_walk\n"),
        ("-c i386/skylake -u dtlb_load_misses:1:0x20", "32\n"),
        ("-c i386/skylake -iE dtlb_load_misses:stlb_hit", "32\n"),
        ("-c i386/skylake --e dtlb_load_misses:1:walk_active", "16781312\n"),
        ("-c x86-64/generic -ie DATA_CACHE_MISSES:1 DATA_CACHE_MISSES:2", "0 1 \n"),
        // The second can only use counter 0.
        ("-c ppc64/power9 -e PM_CYC:100000 CYCLES:100000", "1 0 \n"),
    ];
    for (arguments, answer) in cases {
        assert_eq!(scratch.sh(&format!("ophelp {arguments}")).stdout, answer, "{arguments}");
    }
}

#[test]
fn bad_questions_fail() {
    let scratch = Scratch::default();
    let check = "ophelp -c x86-64/generic -e";
    scratch.fails(&format!("{check} RETIRED_UOPS:50000 RETIRED_UOPS:50000"), 1, &["twice"]);
    scratch.fails(&format!("{check} r1 r2 r3 r4 r5"), 1, &["r5", "has 4"]);
    scratch.fails(&format!("{check} --callgraph 8 RETIRED_UOPS:50000"), 1, &["750000"]);
    scratch.fails(check, 1, &["SPEC"]);
    scratch.fails("ophelp -c intel/icelakx", 1, &["intel/icelakex"]);
    scratch.fails("ophelp -c i386/p4", 1, &["no event table"]);
    scratch.fails("ophelp --search=zzzz", 1, &["zzzz"]);
}

#[test]
fn the_list_has_oprofiles_layout() {
    let list = Scratch::default().sh("ophelp -c intel/sapphirerapids").stdout;
    assert!(
        list.starts_with("oprofile: available events for CPU type \"Intel Sapphire Rapids\"\n")
    );
    assert!(list.contains("\nBR_INST_RETIRED: (counter: all)\n\t"));
    assert!(list.contains("\nL2_RQSTS: (counter: 0, 1, 2, 3)\n"));
    assert!(list.contains(
        "\tUnit masks (default ALL_BRANCHES)\n\t----------\n\t0x00: (name=ALL_BRANCHES) "
    ));
    assert!(list.lines().all(|line| line.replace('\t', "        ").len() <= 99));
}

#[test]
fn search_json_and_encodings_serve_scripts() {
    let scratch = Scratch::default();
    let json = |arguments| {
        serde_json::from_str::<Value>(&scratch.sh(&format!("ophelp --json {arguments}")).stdout)
            .unwrap()
    };
    let found = json("-c intel/icelakex --search=l2_rqsts.rfo_h");
    assert_eq!(found["events"].as_array().unwrap().len(), 1);
    assert_eq!(found["events"][0]["masks"][0]["value"], "0xc2");
    assert_eq!(json("--list-cpus --search='zen 4'")[0]["cpu_type"], "amd/zen4");
    assert_eq!(json("-c amd/zen4 --encode ex_ret_instr")[0]["encodings"][0]["config"], "0xc0");
    assert_eq!(
        scratch.sh("ophelp -c intel/icelakex --encode OCR.DEMAND_DATA_RD.L3_MISS").stdout,
        "OCR.DEMAND_DATA_RD.L3_MISS pmu=cpu type=4 config=0x1b7 config1=0x3fbfc00001 precise_ip=0\n"
    );
}

#[test]
fn the_system_call_decides_whether_there_is_a_pmu() {
    let scratch = Scratch::default();
    let with_pmu = preload(&scratch, IS_HARDWARE, "0");
    let name = scratch.sh(&format!("{with_pmu} ophelp -r")).stdout;
    assert!(scratch.sh(&format!("{with_pmu} ophelp -d")).stdout.ends_with(":100000:0:1:1\n"));
    assert!(!scratch.sh(&format!("{with_pmu} ophelp")).stdout.contains("no PMU"));

    let without = preload(&scratch, IS_HARDWARE, "ENOENT");
    assert_eq!(scratch.sh(&format!("{without} ophelp -r")).stdout, name);
    assert_eq!(scratch.sh(&format!("{without} ophelp -d")).stdout, "CPU_CLOCK:250000:0:1:1\n");
    let list = scratch.sh(&format!("{without} ophelp")).stdout;
    assert!(list.contains("\tInstructions retired [unavailable: no PMU] (min count: 1)\n"));
    assert!(list.contains("\tPage faults [also: faults] (min count: 1)\n"));
    assert_eq!(
        scratch.sh(&format!("{without} op-check-perfevents -v")).stderr,
        "perf_event_open syscall returned Success\n"
    );
}

#[test]
fn the_check_exits_with_the_kernels_errno() {
    let scratch = Scratch::default();
    scratch.sh("op-check-perfevents; op-check-perfevents -h; op-check-perfevents --version");
    scratch.fails("op-check-perfevents --what", 1, &["--what"]);
    let refusing = preload(&scratch, "1", "EACCES");
    scratch.fails(
        &format!("{refusing} op-check-perfevents -v"),
        13,
        &["returned Permission denied", "hint"],
    );
}

#[test]
#[ignore = "needs xmllint"]
fn the_xml_follows_its_schema() {
    let schema = concat!(env!("CARGO_MANIFEST_DIR"), "/schemas/ophelp.xsd");
    for arguments in ["", "-c i386/skylake", "-c intel/lunarlake_skymont", "-c power/power10"] {
        Scratch::default().sh(&format!(
            "ophelp -X {arguments} > list.xml; xmllint --noout --schema '{schema}' list.xml"
        ));
    }
}
