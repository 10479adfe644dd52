# What meteorlake_crestmont, arrowlake_crestmont, sierraforest and grandridge have in common.
events:
- name: ARITH
  code: 0xcd
  period: 1000003
  masks:
  - {name: DIV_ACTIVE, umask: 0x03, cmask: 1}
  - {name: FPDIV_ACTIVE, umask: 0x02, cmask: 1}
- name: BACLEARS
  code: 0xe6
  period: 200003
  masks:
  - {name: ANY, umask: 0x01}
- name: BR_INST_RETIRED
  code: 0xc4
  period: 200003
  default: ALL_BRANCHES
  masks:
  - {name: COND_TAKEN, umask: 0xfe}
  - {name: INDIRECT_JMP, umask: 0xef}
  - {name: NEAR_RETURN, umask: 0xf7}
  - {name: REL_CALL, umask: 0xfd}
  - {name: REL_JMP, umask: 0xdf}
- name: BR_MISP_RETIRED
  code: 0xc5
  period: 200003
  default: ALL_BRANCHES
  masks:
  - {name: ALL_BRANCHES, umask: 0x00}
  - {name: COND, umask: 0x7e}
  - {name: COND_TAKEN, umask: 0xfe}
  - {name: INDIRECT, umask: 0xeb}
  - {name: INDIRECT_CALL, umask: 0xfb}
  - {name: INDIRECT_JMP, umask: 0xef}
  - {name: NEAR_TAKEN, umask: 0x80}
  - {name: RETURN, umask: 0xf7}
- name: CORE_REJECT_L2Q
  code: 0x31
  period: 200003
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
- name: DL1
  code: 0x51
  period: 200003
  masks:
  - {name: DIRTY_EVICTION, umask: 0x01}
- name: DTLB_LOAD_MISSES
  code: 0x08
  period: 200003
  masks:
  - {name: STLB_HIT, umask: 0x20}
  - {name: WALK_COMPLETED, umask: 0x0e}
  - {name: WALK_COMPLETED_2M_4M, umask: 0x04}
  - {name: WALK_COMPLETED_4K, umask: 0x02}
  - {name: WALK_PENDING, umask: 0x10}
- name: DTLB_STORE_MISSES
  code: 0x49
  period: 2000003
  masks:
  - {name: STLB_HIT, umask: 0x20}
  - {name: WALK_COMPLETED, umask: 0x0e}
  - {name: WALK_COMPLETED_2M_4M, umask: 0x04}
  - {name: WALK_COMPLETED_4K, umask: 0x02}
  - {name: WALK_PENDING, umask: 0x10, period: 200003}
- name: FP_FLOPS_RETIRED
  code: 0xc8
  period: 1000003
  default: ALL
  masks:
  - {name: ALL, umask: 0x03}
  - {name: DP, umask: 0x01, notes: [deprecated]}
  - {name: FP32, umask: 0x02}
  - {name: FP64, umask: 0x01}
  - {name: SP, umask: 0x02, notes: [deprecated]}
- name: FP_INST_RETIRED
  code: 0xc7
  period: 1000003
  masks:
  - {name: "128B_DP", umask: 0x08}
  - {name: "128B_SP", umask: 0x04}
  - {name: "256B_DP", umask: 0x20}
  - {name: "32B_SP", umask: 0x01}
  - {name: "64B_DP", umask: 0x02}
- name: FP_VINT_UOPS_EXECUTED
  code: 0xb2
  period: 1000003
  default: ALL
  masks:
  - {name: ALL, umask: 0x0f}
  - {name: P0, umask: 0x02}
  - {name: P1, umask: 0x04}
  - {name: P2, umask: 0x08}
  - {name: PRIMARY, umask: 0x0e}
  - {name: STD, umask: 0x01}
- name: FRONTEND_RETIRED
  code: 0xc6
  period: 1000003
  default: ALL
  masks:
  - {name: ALL, umask: 0x00}
  - {name: BRANCH_DETECT, umask: 0x02}
  - {name: BRANCH_RESTEER, umask: 0x40}
  - {name: CISC, umask: 0x01}
  - {name: DECODE, umask: 0x08}
  - {name: ICACHE, umask: 0x20}
  - {name: ITLB_MISS, umask: 0x10}
  - {name: OTHER, umask: 0x80}
  - {name: PREDECODE, umask: 0x04}
- name: ICACHE
  code: 0x80
  period: 200003
  masks:
  - {name: ACCESSES, umask: 0x03}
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
  period: 2000003
  masks:
  - {name: MISS_CAUSED_WALK, umask: 0x01, period: 1000003}
  - {name: STLB_HIT, umask: 0x20}
  - {name: WALK_COMPLETED, umask: 0x0e, period: 200003}
  - {name: WALK_COMPLETED_2M_4M, umask: 0x04}
  - {name: WALK_COMPLETED_4K, umask: 0x02}
  - {name: WALK_PENDING, umask: 0x10, period: 200003}
- name: L2_LINES_IN
  code: 0x25
  period: 1000003
  masks:
  - {name: E, umask: 0x04}
  - {name: F, umask: 0x10}
  - {name: M, umask: 0x08}
  - {name: S, umask: 0x02}
- name: L2_LINES_OUT
  code: 0x26
  period: 1000003
  masks:
  - {name: NON_SILENT, umask: 0x02}
  - {name: SILENT, umask: 0x01}
- name: L2_REJECT_XQ
  code: 0x30
  period: 200003
  masks:
  - {name: ANY, umask: 0x00}
- name: L2_REQUEST
  code: 0x24
  period: 200003
  masks:
  - {name: HIT, umask: 0x02}
  - {name: MISS, umask: 0x01}
  - {name: REJECTS, umask: 0x04}
- name: LBR_INSERTS
  code: 0xe4
  period: 1000003
  masks:
  - {name: ANY, umask: 0x01, notes: [deprecated]}
- name: LD_BLOCKS
  code: 0x03
  period: 1000003
  masks:
  - {name: ADDRESS_ALIAS, umask: 0x04}
  - {name: DATA_UNKNOWN, umask: 0x01}
  - {name: STORE_FORWARD, umask: 0x02}
- name: LONGEST_LAT_CACHE
  code: 0x2e
  period: 200003
  masks:
  - {name: MISS, umask: 0x41}
  - {name: REFERENCE, umask: 0x4f}
- name: MACHINE_CLEARS
  code: 0xc3
  period: 20003
  default: ANY
  masks:
  - {name: ANY, umask: 0x00}
  - {name: DISAMBIGUATION, umask: 0x08}
  - {name: FAST, umask: 0x10}
  - {name: FPC_VIRTUAL_TRAP, umask: 0x40}
  - {name: FP_ASSIST, umask: 0x04}
  - {name: MEMORY_ORDERING, umask: 0x02}
  - {name: MRN_NUKE, umask: 0x80, period: 1000003}
  - {name: PAGE_FAULT, umask: 0x20}
  - {name: SLOW, umask: 0x6f, notes: [deprecated]}
  - {name: SMC, umask: 0x01}
- name: MEM_BOUND_STALLS_IFETCH
  code: 0x35
  period: 1000003
  default: ALL
  masks:
  - {name: ALL, umask: 0x7f}
  - {name: L2_HIT, umask: 0x01}
- name: MEM_BOUND_STALLS_LOAD
  code: 0x34
  period: 1000003
  default: ALL
  masks:
  - {name: ALL, umask: 0x7f}
  - {name: L2_HIT, umask: 0x01}
  - {name: L2_MISS, umask: 0x7e}
  - {name: LLC_MISS, umask: 0x78}
  - {name: SBFULL, umask: 0x80}
- name: MEM_LOAD_UOPS_RETIRED
  code: 0xd1
  period: 200003
  masks:
  - {name: L1_HIT, umask: 0x01}
  - {name: L1_MISS, umask: 0x40}
  - {name: L2_HIT, umask: 0x02}
  - {name: L2_MISS, umask: 0x80}
  - {name: L3_HIT, umask: 0x1c}
  - {name: WCB_HIT, umask: 0x20}
- name: MEM_SCHEDULER_BLOCK
  code: 0x04
  period: 20003
  default: ALL
  masks:
  - {name: ALL, umask: 0x07}
  - {name: LD_BUF, umask: 0x02}
  - {name: RSV, umask: 0x04}
  - {name: ST_BUF, umask: 0x01}
- name: MEM_UOPS_RETIRED
  code: 0xd0
  period: 1000003
  default: ALL
  masks:
  - {name: ALL, umask: 0x83, period: 200003}
  - {name: ALL_LOADS, umask: 0x81, period: 200003}
  - {name: ALL_STORES, umask: 0x82, period: 200003}
  - {name: LOAD_LATENCY_GT_1024, umask: 0x05, ldlat: 0x400, counters: [0, 1], precise: true, notes: [alone]}
  - {name: LOAD_LATENCY_GT_128, umask: 0x05, ldlat: 0x80, counters: [0, 1], precise: true, notes: [alone]}
  - {name: LOAD_LATENCY_GT_16, umask: 0x05, ldlat: 0x10, counters: [0, 1], precise: true, notes: [alone]}
  - {name: LOAD_LATENCY_GT_2048, umask: 0x05, ldlat: 0x800, counters: [0, 1], precise: true, notes: [alone]}
  - {name: LOAD_LATENCY_GT_256, umask: 0x05, ldlat: 0x100, counters: [0, 1], precise: true, notes: [alone]}
  - {name: LOAD_LATENCY_GT_32, umask: 0x05, ldlat: 0x20, counters: [0, 1], precise: true, notes: [alone]}
  - {name: LOAD_LATENCY_GT_4, umask: 0x05, ldlat: 0x04, counters: [0, 1], precise: true, notes: [alone]}
  - {name: LOAD_LATENCY_GT_512, umask: 0x05, ldlat: 0x200, counters: [0, 1], precise: true, notes: [alone]}
  - {name: LOAD_LATENCY_GT_64, umask: 0x05, ldlat: 0x40, counters: [0, 1], precise: true, notes: [alone]}
  - {name: LOAD_LATENCY_GT_8, umask: 0x05, ldlat: 0x08, counters: [0, 1], precise: true, notes: [alone]}
  - {name: LOCK_LOADS, umask: 0x21, period: 200003}
  - {name: SPLIT, umask: 0x43, period: 200003}
  - {name: SPLIT_LOADS, umask: 0x41, period: 200003}
  - {name: SPLIT_STORES, umask: 0x42, period: 200003}
  - {name: STLB_MISS, umask: 0x13, period: 200003}
  - {name: STLB_MISS_LOADS, umask: 0x11, period: 200003}
  - {name: STLB_MISS_STORES, umask: 0x12, period: 200003}
  - {name: STORE_LATENCY, umask: 0x06, notes: [alone]}
- name: MISALIGN_MEM_REF
  code: 0x13
  period: 200003
  masks:
  - {name: LOAD_PAGE_SPLIT, umask: 0x02}
  - {name: STORE_PAGE_SPLIT, umask: 0x04}
- name: MISC_RETIRED
  code: 0xe4
  period: 1000003
  masks:
  - {name: LBR_INSERTS, umask: 0x01}
- name: MISC_RETIRED1
  code: 0xe0
  period: 1000003
  masks:
  - {name: CL_INST, umask: 0xff}
  - {name: LFENCE, umask: 0x02}
- name: MS_DECODED
  code: 0xe7
  period: 1000003
  masks:
  - {name: MS_BUSY, umask: 0x04}
- name: SERIALIZATION
  code: 0x75
  period: 200003
  masks:
  - {name: C01_MS_SCB, umask: 0x04}
  - {name: COLOR_STALLS, umask: 0x08}
  - {name: NON_C01_MS_SCB, umask: 0x02}
- name: UOPS_ISSUED
  code: 0x0e
  period: 1000003
  masks:
  - {name: ANY, umask: 0x00}
- name: UOPS_RETIRED
  code: 0xc2
  period: 2000003
  default: ALL
  masks:
  - {name: ALL, umask: 0x00}
  - {name: FPDIV, umask: 0x08}
  - {name: IDIV, umask: 0x10}
  - {name: MS, umask: 0x01}
  - {name: X87, umask: 0x02}
