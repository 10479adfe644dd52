//! The grammar of event specifications, and the choice of names and masks.

use operf_events::{Catalog, Kind, Purpose};

use crate::support::{assert_refused, config, sampled};

fn of(cpu_type: &str) -> Catalog {
    Catalog::of_cpu_type(cpu_type).unwrap()
}

#[test]
fn every_field_is_optional() {
    let catalog = of("x86-64/generic");
    let whole = sampled(&catalog, "DATA_CACHE_MISSES:1000:0x3:0:1");
    assert_eq!(
        (whole.count, whole.unit_mask, whole.kernel, whole.user),
        (Some(1000), 3, false, true)
    );
    assert!(whole.modes_given && whole.attributes(&whole.encodings[0]).exclude_kernel);
    let bare = sampled(&catalog, "DATA_CACHE_MISSES");
    assert_eq!((bare.count, bare.unit_mask, bare.modes_given), (None, 1, false));
    let kernel_only = sampled(&catalog, "DATA_CACHE_MISSES:::1:0");
    assert!(kernel_only.attributes(&kernel_only.encodings[0]).exclude_user);
    let counted = catalog.resolve("DATA_CACHE_MISSES:2:0", Purpose::Counting).unwrap();
    assert_eq!(
        (counted.unit_mask, counted.kernel, &*counted.typed),
        (2, false, "DATA_CACHE_MISSES:0x2")
    );
}

#[test]
fn perfs_names_and_modifiers_work() {
    let catalog = of("intel/icelakex");
    let cycles = sampled(&catalog, "cycles:5000:upp");
    assert_eq!((cycles.kind, cycles.kernel, cycles.encodings[0].precise), (Kind::Cycles, false, 2));
    assert_eq!(config(&catalog, "dTLB-store-misses"), 0x1_0103);
    assert_eq!(config(&catalog, "r01c2"), 0x1c2);
    let clock = sampled(&catalog, "TIMER");
    assert_eq!((&*clock.name, clock.kind, clock.period()), ("CPU_CLOCK", Kind::Clock, 250_000));
    assert_eq!(sampled(&catalog, "Page-Faults").name, "page-faults");
}

#[test]
fn lists_are_sorted_without_repeats_and_limited() {
    let catalog = of("x86-64/generic");
    let events = catalog
        .resolve_lists(&["faults:2,cs,", " faults:2 ,CPU_CLOCK"], Purpose::Sampling)
        .unwrap();
    assert_eq!(
        Vec::from_iter(events.iter().map(|event| &event.name)),
        ["CPU_CLOCK", "cs", "faults"]
    );
    let many: Vec<String> = (1..=25).map(|count| format!("faults:{count}")).collect();
    assert_eq!(catalog.resolve_lists(&many[..24], Purpose::Sampling).unwrap().len(), 24);
    assert!(
        catalog.resolve_lists(&many, Purpose::Sampling).unwrap_err().to_string().contains("24")
    );
    assert!(catalog.resolve_lists(&[","], Purpose::Sampling).is_err());
}

#[test]
fn masks_follow_oprofiles_rules() {
    let (amd, skylake) = (of("x86-64/generic"), of("i386/skylake"));
    let refills = "DATA_CACHE_REFILLS_FROM_L2_OR_NORTHBRIDGE";
    for (mask, expected) in [("011", 0x942), ("10", 0xa42), ("0X3", 0x342), ("0", 0xb42)] {
        assert_eq!(config(&amd, &format!("{refills}:500:{mask}")), expected);
    }
    assert_refused(&amd, &format!("{refills}:500:4"), &["unit mask", refills, "0x8"]);
    assert_eq!(config(&skylake, "dtlb_load_misses::walk_active"), 0x100_1008);
    assert_eq!(config(&skylake, "cpu_clk_unhalted:100000:0"), 0x3c);
    assert_refused(&skylake, "dtlb_load_misses::0x10", &["walk_pending", "walk_active"]);
    assert_refused(&skylake, "dtlb_load_misses::0x21", &["unit mask"]);
    assert_refused(&skylake, "dtlb_load_misses::walk", &["unit mask walk", "stlb_hit"]);
    assert_refused(&of("intel/icelakex"), "OCR", &["no default unit mask", "OCR.MASK"]);
}

#[test]
fn letter_case_matters_only_where_it_has_to() {
    let haswell = of("i386/haswell");
    assert_eq!(sampled(&haswell, "cpu_clk_UNHALTED").name, "CPU_CLK_UNHALTED");
    assert_eq!(sampled(&haswell, "BR_INST_RETIRED").name, "BR_INST_RETIRED");
    assert_eq!(sampled(&haswell, "br_inst_retired").name, "br_inst_retired");
    assert_refused(&haswell, "Br_Inst_Retired", &["BR_INST_RETIRED", "br_inst_retired"]);
    assert_eq!(config(&of("amd/zen4"), "OP_CACHE_HIT_MISS.OP_CACHE_MISS"), 0x2_0000_048f);
}

#[test]
fn mistakes_are_named() {
    let catalog = of("x86-64/generic");
    assert_refused(&catalog, "RETIRED_INSTRUCTION", &["did you mean RETIRED_INSTRUCTIONS"]);
    assert_refused(&catalog, "page_faults", &["page-faults"]);
    assert_refused(&catalog, "CPU_CLK_UNHALTED:100", &["CPU_CLK_UNHALTED", "50000"]);
    assert_refused(&catalog, "CPU_CLOCK:9999", &["10000"]);
    assert_refused(&catalog, "faults:0", &["minimum is 1"]);
    for count in ["many", "-5", "1e6", "9223372036854775808"] {
        assert_refused(&catalog, &format!("CPU_CLOCK:{count}"), &["the count", count]);
    }
    assert_refused(&catalog, "faults:1:7", &["unit mask"]);
    assert_refused(&catalog, "faults:1:0:2", &["0 or 1"]);
    assert_refused(&catalog, "faults:1:0:0:0", &["both"]);
    assert_refused(&catalog, "faults:1:0:1:1:1", &["too many fields"]);
    assert_refused(&catalog, ":1", &["no name"]);
    assert_refused(&catalog, &"x".repeat(100_000), &["longer"]);
    assert_refused(&catalog, "r20003c", &["0x200000"]);
}

#[test]
fn odd_specifications_never_panic() {
    let catalog = of("intel/skylake");
    let pieces =
        ["", ".", "0", "0x", "r", "é", "u", "../x", "OCR", "l2_rqsts", "99999999999999999999"];
    for (first, second) in pieces.iter().flat_map(|first| pieces.map(|second| (first, second))) {
        for spec in
            [format!("{first}{second}"), format!("{first}:{second}"), format!("{first}::{second}")]
        {
            if let Err(error) = catalog.resolve(&spec, Purpose::Counting) {
                assert!(error.to_string().contains("\nhint: "), "{spec}");
            }
        }
    }
}

#[test]
fn every_table_loads_and_its_listed_names_resolve() {
    let types = of("timer").cpu_types();
    assert_eq!(types.iter().filter(|each| each.number.is_none()).count(), 66);
    for cpu_type in types {
        let catalog = of(&cpu_type.name);
        let listed = catalog.list();
        assert!(listed.len() > 5, "{}", cpu_type.name);
        for event in listed.iter().step_by(9) {
            let mask = event.masks.last().and_then(|mask| mask.name.clone()).unwrap_or_default();
            assert!(!sampled(&catalog, &format!("{}::{mask}", event.name)).description.is_empty());
        }
        let cycles = catalog.cycles_event();
        assert_eq!(sampled(&catalog, &format!("{}:100000:0:1:1", cycles.name)).kind, Kind::Cycles);
    }
}

#[test]
fn a_recorded_event_is_described_by_its_name_and_mask() {
    let catalog = of("i386/skylake");
    for spec in ["dtlb_load_misses::stlb_hit", "dtlb_load_misses::walk_active"] {
        let event = sampled(&catalog, spec);
        let found = catalog.describe_name(&event.name, event.unit_mask).unwrap();
        assert_eq!(found.description, event.description);
        assert_eq!(found.mask_description, event.mask_description);
    }
    assert_eq!(catalog.describe_name("NO_SUCH_EVENT", 0), None);
}

#[test]
fn a_name_that_two_tables_spell_alike_works_in_another_case() {
    let cases = [
        ("intel/bonnell", "BOGUS_BR"),
        ("intel/westmereex", "LONGEST_LAT_CACHE::MISS"),
        ("power/power9", "PM_INST_CMPL"),
    ];
    for (cpu_type, spec) in cases {
        let catalog = of(cpu_type);
        assert_eq!(config(&catalog, &spec.to_lowercase()), config(&catalog, spec), "{spec}");
    }
    assert_refused(&of("intel/skylake"), "Cpu_Clk_Unhalted::ref_tsc", &["cpu_clk_unhalted"]);
}

#[test]
fn a_mask_in_the_place_of_the_count_gets_a_spelling_that_works() {
    let catalog = of("intel/skylake");
    assert_refused(&catalog, "L2_RQSTS:MISS", &["L2_RQSTS::MISS"]);
    assert_eq!(config(&catalog, "L2_RQSTS::MISS"), 0x3f24);
}
