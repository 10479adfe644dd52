name: Intel Nova Lake E-core (Arctic Wolf)
layout: intel
counters: 8
cpus:
- {vendor: GenuineIntel, family: 0x12, models: [0x01, 0x03], pmu: cpu_atom}
events:
- name: ARITH
  code: 0xcd
  period: 1000003
  masks:
  - {name: FPDIV_ACTIVE, umask: 0x02, cmask: 1}
  - {name: FPDIV_OCCUPANCY, umask: 0x02}
  - {name: FPDIV_UOPS, umask: 0x08}
  - {name: IDIV_OCCUPANCY, umask: 0x01}
  - {name: IDIV_UOPS, umask: 0x04}
- name: BACLEARS
  code: 0xe6
  period: 1000003
  default: ANY
  masks:
  - {name: ANY, umask: 0x01}
  - {name: COND, umask: 0x10}
  - {name: INDIRECT, umask: 0x02}
  - {name: RETURN, umask: 0x08}
  - {name: UNCOND, umask: 0x04}
- name: BR_INST_RETIRED
  code: 0xc4
  period: 1000003
  default: ALL_BRANCHES
  masks:
  - {name: ALL_BRANCHES, umask: 0x00}
  - {name: COND_NTAKEN, umask: 0x04}
  - {name: COND_TAKEN, umask: 0x03}
- name: BR_MISP_RETIRED
  code: 0xc5
  period: 1000003
  masks:
  - {name: ALL_BRANCHES, umask: 0x00}
- name: CORE_REJECT_L2Q
  code: 0x31
  period: 1000003
  masks:
  - {name: ANY, umask: 0x00}
- name: CPU_CLK_UNHALTED
  code: 0x3c
  period: 2000003
  default: THREAD
  masks:
  - {name: CORE, umask: 0x00, fixed: 1}
  - {name: CORE_P, umask: 0x00}
  - {name: REF_TSC, code: 0x00, umask: 0x03, fixed: 2}
  - {name: REF_TSC_P, umask: 0x01}
  - {name: THREAD, umask: 0x00, fixed: 1}
  - {name: THREAD_P, umask: 0x00}
- name: DTLB_LOAD_MISSES
  code: 0x08
  period: 1000003
  masks:
  - {name: MISS_CAUSED_WALK, umask: 0x01}
  - {name: STLB_HIT, umask: 0x60}
  - {name: WALK_COMPLETED_4K, umask: 0x02}
  - {name: WALK_PENDING, umask: 0x10}
- name: DTLB_STORE_MISSES
  code: 0x49
  period: 1000003
  masks:
  - {name: MISS_CAUSED_WALK, umask: 0x01}
  - {name: STLB_HIT, umask: 0x60}
  - {name: WALK_COMPLETED_4K, umask: 0x02}
  - {name: WALK_PENDING, umask: 0x10}
- name: FP_VINT_UOPS_EXECUTED
  code: 0xb2
  period: 1000003
  default: ALL
  masks:
  - {name: ALL, umask: 0x1f}
  - {name: P0, umask: 0x02}
  - {name: P1, umask: 0x04}
  - {name: P2, umask: 0x08}
  - {name: P3, umask: 0x10}
  - {name: PRIMARY, umask: 0x1e}
  - {name: STD, umask: 0x01}
- name: FRONTEND_RETIRED
  code: 0xc6
  period: 1000003
  masks:
  - {name: ICACHE, umask: 0x20}
  - {name: ITLB_MISS, umask: 0x10}
- name: ICACHE
  code: 0x80
  period: 1000003
  masks:
  - {name: ACCESSES, umask: 0x03}
  - {name: HIT, umask: 0x01}
  - {name: MISSES, umask: 0x02}
- name: INST_RETIRED
  code: 0xc0
  period: 2000003
  default: ANY
  masks:
  - {name: ANY, umask: 0x00, fixed: 0}
  - {name: ANY_P, umask: 0x00}
- name: INT_UOPS_EXECUTED
  code: 0xb3
  period: 1000003
  default: ALL
  masks:
  - {name: "2ND", umask: 0x80}
  - {name: ALL, umask: 0xff}
  - {name: LD, umask: 0x01}
  - {name: P0, umask: 0x08}
  - {name: P1, umask: 0x10}
  - {name: P2, umask: 0x20}
  - {name: P3, umask: 0x40}
  - {name: PRIMARY, umask: 0x78}
  - {name: STA, umask: 0x02}
  - {name: STD_JMP, umask: 0x04}
- name: ITLB_MISSES
  code: 0x85
  period: 1000003
  masks:
  - {name: MISS_CAUSED_WALK, umask: 0x01}
  - {name: STLB_HIT, umask: 0x20}
  - {name: WALK_COMPLETED_4K, umask: 0x02}
- name: L2_LINES_OUT
  code: 0x26
  period: 1000003
  masks:
  - {name: USELESS_HWPF, umask: 0x04}
- name: LBR_INSERTS
  code: 0xe4
  period: 1000003
  masks:
  - {name: ANY, umask: 0x01}
- name: LD_BLOCKS
  code: 0x03
  period: 1000003
  default: ALL
  masks:
  - {name: ADDRESS_ALIAS, umask: 0x04}
  - {name: ALL, umask: 0x1f}
  - {name: DATA_UNKNOWN, umask: 0x01}
  - {name: DTLB_MISS, umask: 0x08}
  - {name: STORE_FORWARD, umask: 0x02}
- name: LD_HEAD
  code: 0x05
  period: 1000003
  default: ANY
  masks:
  - {name: ANY, umask: 0x7f}
  - {name: ANY_AT_RET, umask: 0xff}
  - {name: DTLB_MISS, umask: 0x10}
  - {name: DTLB_MISS_AT_RET, umask: 0x90}
  - {name: L1_BOUND_AT_RET, umask: 0xf4}
  - {name: L1_MISS, umask: 0x01}
  - {name: L1_MISS_AT_RET, umask: 0x81}
  - {name: OTHER, umask: 0x40}
  - {name: OTHER_AT_RET, umask: 0xc0}
  - {name: PGWALK, umask: 0x20}
  - {name: PGWALK_AT_RET, umask: 0xa0}
  - {name: ST_ADDR, umask: 0x04}
  - {name: ST_ADDR_AT_RET, umask: 0x84}
  - {name: WCB_FULL, umask: 0x02}
  - {name: WCB_FULL_AT_RET, umask: 0x82}
- name: LONGEST_LAT_CACHE
  code: 0x2e
  period: 1000003
  masks:
  - {name: MISS, umask: 0x41}
  - {name: REFERENCE, umask: 0x4f}
- name: MACHINE_CLEARS
  code: 0xc3
  period: 1000003
  default: ANY
  masks:
  - {name: ANY, umask: 0x00}
  - {name: ANY_FAST, umask: 0x80ff}
  - {name: DISAMBIGUATION, umask: 0x08}
  - {name: DISAMBIGUATION_FAST, umask: 0x8008}
  - {name: FPC_VIRTUAL_TRAP, umask: 0x40}
  - {name: FP_ASSIST, umask: 0x04}
  - {name: MEMORY_ORDERING, umask: 0x02}
  - {name: MEMORY_ORDERING_FAST, umask: 0x8002}
  - {name: MRN_NUKE, umask: 0x10}
  - {name: MRN_NUKE_FAST, umask: 0x8010}
  - {name: PAGE_FAULT, umask: 0x20}
  - {name: SMC, umask: 0x01}
  - {name: XMC, umask: 0x80}
- name: MICROCODE_RETIRED
  code: 0xe0
  period: 1000003
  masks:
  - {name: CL_INST, umask: 0xff}
  - {name: LFENCE, umask: 0x02}
  - {name: WRMSR, umask: 0x00}
- name: MISC_RETIRED
  code: 0xe4
  period: 1000003
  masks:
  - {name: LBR_INSERTS, umask: 0x01, notes: [deprecated]}
- name: MISC_RETIRED1
  code: 0xe0
  period: 1000003
  masks:
  - {name: CL_INST, umask: 0xff}
  - {name: LFENCE, umask: 0x02}
  - {name: WRMSR, umask: 0x00}
- name: MS_DECODED
  code: 0xe7
  period: 1000003
  masks:
  - {name: MS_BUSY, umask: 0x04}
  - {name: MS_ENTRY, umask: 0x01}
  - {name: NANO_CODE, umask: 0x02}
- name: SERIALIZATION
  code: 0x75
  period: 1000003
  masks:
  - {name: C01_MS_SCB, umask: 0x04}
  - {name: COLOR_STALLS, umask: 0x08}
  - {name: IQ_JEU_SCB, umask: 0x01}
  - {name: NON_C01_MS_SCB, umask: 0x02}
- name: TOPDOWN_BAD_SPECULATION
  code: 0x73
  period: 1000003
  default: ALL
  masks:
  - {name: ALL, umask: 0x00, fixed: 4}
  - {name: ALL_P, umask: 0x00}
- name: TOPDOWN_BE_BOUND
  code: 0xa4
  period: 1000003
  default: ALL
  masks:
  - {name: ALL, umask: 0x02}
  - {name: ALL_P, umask: 0x02}
- name: TOPDOWN_FE_BOUND
  code: 0x9c
  period: 1000003
  default: ALL
  masks:
  - {name: ALL, umask: 0x01, fixed: 5}
  - {name: ALL_P, umask: 0x01}
- name: TOPDOWN_RETIRING
  code: 0xc2
  period: 1000003
  default: ALL
  masks:
  - {name: ALL, umask: 0x02, fixed: 6}
  - {name: ALL_P, umask: 0x02}
- name: UOPS_ISSUED
  code: 0x0e
  period: 1000003
  masks:
  - {name: ANY, umask: 0x00}
- name: UOPS_RETIRED
  code: 0xc2
  period: 1000003
  masks:
  - {name: DUAL_DEST, umask: 0x10}
  - {name: EOM, umask: 0x01}
  - {name: FPDIV, umask: 0x40}
  - {name: IDIV, umask: 0x80}
  - {name: LSD, umask: 0x20}
  - {name: MS, umask: 0x04}
  - {name: X87, umask: 0x100}
