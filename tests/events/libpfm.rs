//! Our encodings against those of libpfm4, which keeps tables of its own.

use std::collections::{BTreeMap, BTreeSet};

use operf_events::{Catalog, Listed, Purpose};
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

const ZEN_FAMILIES: [(&str, &str); 4] =
    [("zen1", "17h"), ("zen2", "17h"), ("zen3", "19h"), ("zen4", "19h")];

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
    for (table, family) in ZEN_FAMILIES {
        let catalog = Catalog::of_cpu_type(&format!("amd/{table}")).unwrap();
        let expected =
            theirs(&scratch, &format!("amd64_fam{family}_{table}"), ZEN.iter().map(|pair| pair.1));
        let encoded: Vec<_> = ZEN.iter().map(|pair| Some(ours(&catalog, pair.0))).collect();
        assert_eq!(encoded, expected, "{table}");
    }
}

/// Prints the `config` of every event and mask of the PMU that its argument names.
const LISTER: &str = r#"
    #include <perfmon/pfmlib_perf_event.h>
    #include <stdio.h>
    #include <string.h>
    static void show(const char *pmu, const char *event, const char *mask) {
        char name[300];
        struct perf_event_attr attr = {0};
        pfm_perf_encode_arg_t request = {.attr = &attr, .size = sizeof request};
        snprintf(name, sizeof name, "%s::%s%s%s", pmu, event, *mask ? ":" : "", mask);
        if (!pfm_get_os_event_encoding(name, PFM_PLM0 | PFM_PLM3, PFM_OS_PERF_EVENT, &request))
            printf("%s %llu\n", event, (unsigned long long)attr.config);
    }
    int main(int argc, char **argv) {
        if (pfm_initialize() != PFM_SUCCESS) return 1;
        for (int number = 0; number < PFM_PMU_MAX; number++) {
            pfm_pmu_info_t pmu = {.size = sizeof pmu};
            if (pfm_get_pmu_info(number, &pmu) || strcmp(pmu.name, argv[1])) continue;
            for (int index = pmu.first_event; index != -1; index = pfm_get_event_next(index)) {
                pfm_event_info_t event = {.size = sizeof event};
                if (pfm_get_event_info(index, PFM_OS_NONE, &event)) return 1;
                int masks = 0;
                for (int each = 0; each < event.nattrs; each++) {
                    pfm_event_attr_info_t mask = {.size = sizeof mask};
                    if (pfm_get_event_attr_info(index, each, PFM_OS_NONE, &mask)) return 1;
                    if (mask.type == PFM_ATTR_UMASK) show(pmu.name, event.name, mask.name), masks++;
                }
                if (!masks) show(pmu.name, event.name, "");
            }
        }
    }
"#;

/// The names and values of `config` that [`LISTER`] printed.
fn listed(output: &str) -> Vec<(&str, u64)> {
    let pairs = output.lines().map(|line| line.split_once(' ').unwrap());
    pairs.map(|(name, config)| (name, number(config))).collect()
}

/// libpfm4's values of `config` that our tables lack. We follow Linux's lists.
const ZEN_EXCEPTIONS: &[(&str, &[u64])] = &[
    // Linux lists no event of this code.
    ("zen1", &[0xd2, 0x159, 0x259, 0x859, 0x1059, 0x4059, 0x15a, 0x25a, 0x85a, 0x105a, 0x405a]),
    ("zen1", &[0x1ae, 0x2ae, 0x4ae, 0x8ae, 0x10ae, 0x20ae, 0x40ae, 0x80ae]),
    ("zen2", &[0x1_0000_00c7]),
    ("zen3", &[0x1aa, 0x2aa]),
    ("zen4", &[0x1cb, 0x2cb, 0x4cb, 0x1_0000_30a2]),
    // Linux lists the event, but not this mask.
    ("zen1", &[0x263, 0x863, 0x1063, 0x225, 0x425, 0x825]),
    ("zen1 zen2", &[0x441, 0x1041]),
    ("zen2", &[0x137]),
    ("zen4", &[0x1_0000_04cf]),
    // Linux has only the union of these masks.
    ("zen1", &[0x185, 0x285, 0x485, 0x1aa, 0x2aa]),
    // Linux has only the parts of this union.
    ("zen2", &[0xe25]),
    // The two set other bits for "all", or for all the prefetchers of a level.
    ("zen1", &[0x3f70, 0x3f71, 0x3f72]),
    ("zen2", &[0xff78]),
    ("zen2 zen3", &[0xf03, 0xf0e, 0x74b, 0x1f70, 0x1f71, 0x1f72]),
    ("zen3", &[0xe070, 0xe071, 0xe072]),
    // libpfm4 also has these two masks with bit 7 set.
    ("zen3", &[0x84ab, 0x88ab]),
];

#[test]
#[ignore = "needs libpfm4-dev"]
fn zen_tables_have_all_of_libpfm4s_encodings_but_those_listed() {
    let scratch = Scratch::default();
    scratch.cc("list", LISTER, "-lpfm");
    for (table, family) in ZEN_FAMILIES {
        let catalog = Catalog::of_cpu_type(&format!("amd/{table}")).unwrap();
        let script = format!("LIBPFM_ENCODE_INACTIVE=1 ./list amd64_fam{family}_{table}");
        let output = scratch.sh(&script).stdout;
        let mut lacking = BTreeSet::from_iter(listed(&output).into_iter().map(|pair| pair.1));
        assert!(lacking.len() > 100, "{table}");
        for event in catalog.list() {
            let masks = event.masks.iter().map(|mask| mask.name.as_deref().unwrap_or_default());
            for mask in masks.chain(event.masks.is_empty().then_some("")) {
                lacking.remove(&ours(&catalog, &format!("{}:{mask}", event.name)).0);
            }
        }
        let excepted = ZEN_EXCEPTIONS.iter().filter(|(tables, _)| tables.contains(table));
        assert_eq!(lacking, excepted.flat_map(|each| each.1).copied().collect(), "{table}");
    }
}

const ARM: &str = "arm_ac53:cortex_a53 arm_ac57:cortex_a57 arm_n1:neoverse_n1 arm_n2:neoverse_n2 \
    arm_v1:neoverse_v1 arm_v2:neoverse_v2";

/// Arm's list for this core lacks the event.
const ARM_EXCEPTIONS: [(&str, &str); 1] = [("arm_n1", "LDST_SPEC")];

/// Only an arm64 build of libpfm4 has Arm's tables. apt's own state is left alone.
const BUILD_FOR_ARM64: &str = r#"
    set -e
    mkdir -p lists/partial
    apt="apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Dir::Cache=$PWD
        -o Dir::State::Lists=$PWD/lists -o Dir::State::status=/dev/null"
    $apt update
    $apt download libpfm4-dev
    dpkg-deb -x libpfm4-dev_*.deb .
    aarch64-linux-gnu-gcc -static -Iusr/include list.c usr/lib/*/libpfm.a -o list
"#;

#[test]
#[ignore = "needs apt, the arm64 cross compiler and the guest"]
fn arm_encodings_differ_only_where_listed() {
    let scratch = Scratch::default();
    scratch.write("list.c", LISTER);
    scratch.sh(BUILD_FOR_ARM64);
    let pairs = || ARM.split_whitespace().filter_map(|pair| pair.split_once(':'));
    let step = |(pmu, _)| format!("LIBPFM_ENCODE_INACTIVE=1 ./list {pmu} > /out/{pmu}\n");
    scratch.write("script", pairs().map(step).collect::<String>());
    // The runner keeps its kernel in the user's cache, which a scratch folder would replace.
    let cache = std::env::var("XDG_CACHE_HOME").unwrap_or_default();
    let runner = concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/pmu-guest/run-in-guest");
    scratch
        .sh(&format!("XDG_CACHE_HOME='{cache}' '{runner}' --smp 1 --file list --out out script"));

    let (mut compared, mut lacking) = (0, Vec::new());
    let outputs: Vec<String> =
        pairs().map(|(pmu, _)| scratch.sh(&format!("cat out/{pmu}")).stdout).collect();
    for ((pmu, table), output) in pairs().zip(&outputs) {
        let catalog = Catalog::of_cpu_type(&format!("arm/{table}")).unwrap();
        let encoded = |event: Listed| (event.name.to_uppercase(), ours(&catalog, &event.name).0);
        let configs: BTreeMap<String, u64> = catalog.list().into_iter().map(encoded).collect();
        for (name, config) in listed(output) {
            if let Some(&own) = configs.get(name) {
                assert_eq!(own, config, "{table} {name}");
                compared += 1;
            } else if !configs.values().any(|&own| own == config) {
                lacking.push((pmu, name));
            }
        }
    }
    assert!(compared > 500, "only {compared} names in common");
    assert_eq!(lacking, ARM_EXCEPTIONS);
}
