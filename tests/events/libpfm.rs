//! Our encodings against those of libpfm4, which keeps tables of its own.

use std::collections::BTreeSet;

use operf_events::{Catalog, Purpose};
use operf_test_support::Scratch;

use crate::support::number;

/// Reads a name on each line, and prints libpfm4's `config` and `config1` for it, or `-`.
const ENCODER: &str = r#"
    #include <perfmon/pfmlib_perf_event.h>
    #include <stdio.h>
    int main() {
        if (pfm_initialize() != PFM_SUCCESS) return 1;
        for (char name[300]; scanf("%299s", name) == 1;) {
            struct perf_event_attr attr = {0};
            pfm_perf_encode_arg_t request = {.attr = &attr, .size = sizeof request};
            if (pfm_get_os_event_encoding(name, PFM_PLM0 | PFM_PLM3, PFM_OS_PERF_EVENT, &request)) puts("-");
            else printf("%llu %llu\n", (unsigned long long)attr.config, (unsigned long long)attr.config1);
        }
    }
"#;

/// Where the two differ, we follow Intel's lists. Each entry has libpfm4's PMUs, then the events.
const EXCEPTIONS: &[(&str, &str)] = &[
    // libpfm4 gives the placeholder of a fixed counter, or adds a mask to the architectural code.
    ("wsm icl icx spr", "INST_RETIRED.ANY"),
    ("nhm", "INST_RETIRED.ANY_P"),
    ("spr", "CPU_CLK_UNHALTED.THREAD"),
    ("glm", "CPU_CLK_UNHALTED.CORE CPU_CLK_UNHALTED.CORE_P CPU_CLK_UNHALTED.REF"),
    // libpfm4 leaves out the event code 0xa4.
    ("icl icx spr", "TOPDOWN.BACKEND_BOUND_SLOTS"),
    ("spr", "TOPDOWN.BAD_SPEC_SLOTS TOPDOWN.BR_MISPREDICT_SLOTS TOPDOWN.MEMORY_BOUND_SLOTS"),
    // One has the architectural mask 0, the other mask 4.
    ("nhm wsm snb snb_ep", "BR_INST_RETIRED.ALL_BRANCHES"),
    ("wsm snb snb_ep", "BR_MISP_RETIRED.ALL_BRANCHES"),
    // libpfm4 has these two masks the other way round.
    ("ivb ivb_ep", "MOVE_ELIMINATION.INT_ELIMINATED MOVE_ELIMINATION.INT_NOT_ELIMINATED"),
    // libpfm4's masks lack bit 7, or add bit 3.
    ("hsw hsw_ep bdw bdw_ep", "L2_RQSTS.CODE_RD_HIT L2_RQSTS.DEMAND_DATA_RD_HIT L2_RQSTS.RFO_HIT"),
    ("hsw hsw_ep bdw bdw_ep", "L2_RQSTS.L2_PF_HIT L2_RQSTS.L2_PF_MISS"),
    // Cycles are counted with another threshold, or from another count of micro-ops.
    ("hsw hsw_ep bdw bdw_ep skl skx clx", "UOPS_RETIRED.TOTAL_CYCLES"),
    ("skl skx clx", "UOPS_RETIRED.STALL_CYCLES"),
    // Only one of the two sets a counter mask of 1.
    ("spr", "ARITH.IDIV_ACTIVE ARITH.INT_DIVIDER_ACTIVE"),
    ("knl", "PAGE_WALKS.D_SIDE_WALKS PAGE_WALKS.I_SIDE_WALKS PAGE_WALKS.WALKS"),
    // libpfm4 puts the value of `config1` in the unit mask, or the reverse.
    ("spr", "INT_MISC.UNKNOWN_BRANCH_CYCLES UOPS_RETIRED.MS EXE.AMX_BUSY"),
    // libpfm4 has another code or mask than Intel.
    ("nhm", "MACRO_INSTS.FUSIONS_DECODED"),
    ("ivb_ep", "MEM_LOAD_UOPS_LLC_MISS_RETIRED.LOCAL_DRAM"),
    ("icl icx", "MEM_LOAD_MISC_RETIRED.UC"),
    ("spr", "MEM_TRANS_RETIRED.STORE_SAMPLE"),
];

const INTEL: &str = "nhm:nehalemep wsm:westmereep_sp snb:sandybridge snb_ep:jaketown ivb:ivybridge \
    ivb_ep:ivytown hsw:haswell hsw_ep:haswellx bdw:broadwell bdw_ep:broadwellx skl:skylake skx:skylakex \
    clx:cascadelakex icl:icelake icx:icelakex spr:sapphirerapids slm:silvermont glm:goldmont \
    knl:knightslanding tmt:snowridgex";

type Encoded = (u64, u64);

fn encoder() -> Scratch {
    let scratch = Scratch::default();
    scratch.cc("encode", ENCODER, "-lpfm");
    scratch
}

fn theirs<'a>(
    scratch: &Scratch,
    pmu: &str,
    names: impl Iterator<Item = &'a str>,
) -> Vec<Option<Encoded>> {
    scratch.write(
        "names",
        names.map(|name| format!("{pmu}::{}\n", name.replacen('.', ":", 1))).collect::<String>(),
    );
    let lines = scratch.sh("LIBPFM_ENCODE_INACTIVE=1 ./encode < names").stdout;
    lines
        .lines()
        .map(|line| line.split_once(' ').map(|(config, config1)| (number(config), number(config1))))
        .collect()
}

fn ours(catalog: &Catalog, name: &str) -> Encoded {
    let encoding = catalog.resolve(name, Purpose::Counting).unwrap().encodings.remove(0);
    (encoding.config, encoding.config1)
}

#[test]
#[ignore = "needs libpfm4-dev"]
fn intel_encodings_differ_only_where_listed() {
    let scratch = encoder();
    let mut compared = 0;
    for (pmu, table) in INTEL.split_whitespace().filter_map(|pair| pair.split_once(':')) {
        let catalog = Catalog::of_cpu_type(&format!("intel/{table}")).unwrap();
        let mut names = Vec::new();
        for event in catalog.list() {
            let masks = event.masks.iter().filter_map(|mask| mask.name.as_ref());
            // libpfm4 builds offcore events from parts, whose names are not Intel's.
            names.extend(
                masks
                    .filter(|mask| !mask.contains('.'))
                    .map(|mask| format!("{}.{mask}", event.name)),
            );
        }
        let known = names.iter().zip(theirs(&scratch, pmu, names.iter().map(String::as_str)));
        let known: Vec<_> =
            known.filter_map(|(name, encoded)| Some((name.as_str(), encoded?))).collect();
        let differing = known.iter().filter(|(name, encoded)| ours(&catalog, name) != *encoded);
        let listed = EXCEPTIONS.iter().filter(|(pmus, _)| pmus.split(' ').any(|each| each == pmu));
        assert_eq!(
            BTreeSet::from_iter(differing.map(|(name, _)| *name)),
            BTreeSet::from_iter(listed.flat_map(|(_, names)| names.split(' '))),
            "{pmu}"
        );
        compared += known.len();
    }
    assert!(compared > 4000, "only {compared} names in common");
}

/// libpfm4 has other names for AMD's events, so these are paired by meaning.
const ZEN: &[(&str, &str)] = &[
    ("ls_not_halted_cyc", "CYCLES_NOT_IN_HALT"),
    ("ex_ret_instr", "RETIRED_INSTRUCTIONS"),
    ("ex_ret_brn", "RETIRED_BRANCH_INSTRUCTIONS"),
    ("ex_ret_brn_misp", "RETIRED_BRANCH_INSTRUCTIONS_MISPREDICTED"),
    ("ex_ret_near_ret", "RETIRED_NEAR_RETURNS"),
    ("ls_dispatch.ld_dispatch", "LS_DISPATCH.LD_DISPATCH"),
    ("ls_l1_d_tlb_miss.tlb_reload_4k_l2_miss", "L1_DTLB_MISS.TLB_RELOAD_4K_L2_MISS"),
    ("l2_request_g1.rd_blk_l", "REQUESTS_TO_L2_GROUP1.RD_BLK_L"),
    // Its code is wider than 8 bits.
    ("ex_tagged_ibs_ops.ibs_tagged_ops", "TAGGED_IBS_OPS.IBS_TAGGED_OPS"),
];

#[test]
#[ignore = "needs libpfm4-dev"]
fn zen_encodings_agree() {
    let scratch = encoder();
    for (table, family) in [("zen1", "17h"), ("zen2", "17h"), ("zen3", "19h"), ("zen4", "19h")] {
        let catalog = Catalog::of_cpu_type(&format!("amd/{table}")).unwrap();
        let expected =
            theirs(&scratch, &format!("amd64_fam{family}_{table}"), ZEN.iter().map(|pair| pair.1));
        let encoded: Vec<_> = ZEN.iter().map(|pair| Some(ours(&catalog, pair.0))).collect();
        assert_eq!(encoded, expected, "{table}");
    }
}
