# What arrowlake_skymont and lunarlake_skymont have in common.
events:
- name: ARITH
  code: 0xcd
  period: 1000003
  masks:
  - {name: DIV_ACTIVE, umask: 0x03, cmask: 1}
  - {name: FPDIV_ACTIVE, umask: 0x02, cmask: 1}
  - {name: FPDIV_OCCUPANCY, umask: 0x02}
  - {name: FPDIV_UOPS, umask: 0x08}
  - {name: IDIV_ACTIVE, umask: 0x01, cmask: 1}
  - {name: IDIV_OCCUPANCY, umask: 0x01}
  - {name: IDIV_UOPS, umask: 0x04}
- name: BACLEARS
  code: 0xe6
  period: 200003
  default: ANY
  masks:
  - {name: ANY, umask: 0x01}
  - {name: COND, umask: 0x10}
  - {name: INDIRECT, umask: 0x02}
  - {name: RETURN, umask: 0x08}
  - {name: UNCOND, umask: 0x04}
- name: BR_INST_RETIRED
  code: 0xc4
  period: 200003
  default: ALL_BRANCHES
  masks:
  - {name: ALL_BRANCHES, umask: 0x00}
  - {name: COND, umask: 0x7e}
  - {name: COND_NTAKEN, umask: 0x7f}
  - {name: COND_TAKEN, umask: 0xfe}
  - {name: FAR_BRANCH, umask: 0xbf}
  - {name: INDIRECT, umask: 0xeb}
  - {name: INDIRECT_CALL, umask: 0xfb}
  - {name: INDIRECT_JMP, umask: 0xef}
  - {name: NEAR_CALL, umask: 0xf9}
  - {name: NEAR_RETURN, umask: 0xf7}
  - {name: NEAR_TAKEN, umask: 0xc0}
  - {name: REL_CALL, umask: 0xfd}
  - {name: REL_JMP, umask: 0xdf}
  - {name: TAKEN, umask: 0x80}
- name: BR_MISP_RETIRED
  code: 0xc5
  period: 200003
  default: ALL_BRANCHES
  masks:
  - {name: ALL_BRANCHES, umask: 0x00}
  - {name: COND, umask: 0x7e}
  - {name: COND_NTAKEN, umask: 0x7f}
  - {name: COND_TAKEN, umask: 0xfe}
  - {name: INDIRECT, umask: 0xeb}
  - {name: INDIRECT_CALL, umask: 0xfb}
  - {name: INDIRECT_JMP, umask: 0xef}
  - {name: NEAR_TAKEN, umask: 0x80}
  - {name: RETURN, umask: 0xf7}
- name: BTCLEAR
  code: 0xe8
  period: 1000003
  masks:
  - {name: ANY, umask: 0x00}
- name: BUS_LOCK
  code: 0x63
  period: 1000003
  masks:
  - {name: BLOCKED_CYCLES, umask: 0x01}
  - {name: LOCK_CYCLES, umask: 0x02}
  - {name: NON_SPLIT_LOCKS, umask: 0x04}
  - {name: SPLIT_LOCKS, umask: 0x08}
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
- name: DECODE_RESTRICTION
  code: 0xe9
  period: 200003
  masks:
  - {name: PREDECODE_WRONG, umask: 0x01}
- name: DL1
  code: 0x51
  period: 200003
  masks:
  - {name: DIRTY_EVICTION, umask: 0x01}
- name: DTLB_LOAD_MISSES
  code: 0x08
  period: 200003
  masks:
  - {name: MISS_CAUSED_WALK, umask: 0x01}
  - {name: PDE_CACHE_MISS, umask: 0x80}
  - {name: STLB_HIT, umask: 0x20}
  - {name: WALK_COMPLETED, umask: 0x0e}
  - {name: WALK_COMPLETED_2M_4M, umask: 0x04}
  - {name: WALK_COMPLETED_4K, umask: 0x02}
  - {name: WALK_PENDING, umask: 0x10}
- name: DTLB_STORE_MISSES
  code: 0x49
  period: 2000003
  masks:
  - {name: MISS_CAUSED_WALK, umask: 0x01}
  - {name: PDE_CACHE_MISS, umask: 0x80}
  - {name: STLB_HIT, umask: 0x20}
  - {name: WALK_COMPLETED, umask: 0x0e}
  - {name: WALK_COMPLETED_2M_4M, umask: 0x04}
  - {name: WALK_COMPLETED_4K, umask: 0x02}
  - {name: WALK_PENDING, umask: 0x10, period: 200003}
- name: DYNAMIC_PREFETCH_THROTTLER
  code: 0x32
  period: 1000003
  masks:
  - {name: LEVEL0_SOC, umask: 0x01}
  - {name: LEVEL1_SOC, umask: 0x02}
  - {name: LEVEL2_SOC, umask: 0x04}
  - {name: LEVEL3_SOC, umask: 0x08}
  - {name: LEVEL4_SOC, umask: 0x10}
- name: FP_FLOPS_RETIRED
  code: 0xc8
  period: 1000003
  default: ALL
  masks:
  - {name: ALL, umask: 0x03}
  - {name: FP32, umask: 0x02}
  - {name: FP64, umask: 0x01}
- name: FP_INST_RETIRED
  code: 0xc7
  period: 1000003
  default: ALL
  masks:
  - {name: "128B_DP", umask: 0x08}
  - {name: "128B_SP", umask: 0x04}
  - {name: "256B_DP", umask: 0x20}
  - {name: "256B_SP", umask: 0x10}
  - {name: "32B_SP", umask: 0x01}
  - {name: "64B_DP", umask: 0x02}
  - {name: ALL, umask: 0x3f}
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
- name: FRONTEND_RETIRED_SOURCE
  code: 0xc9
  period: 1000003
  masks:
  - {name: ICACHE_L2_HIT, umask: 0x01}
  - {name: ICACHE_L2_MISS, umask: 0x0e}
  - {name: ITLB_STLB_HIT, umask: 0x10}
  - {name: ITLB_STLB_MISS, umask: 0x20}
- name: ICACHE
  code: 0x80
  period: 200003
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
- name: ITLB
  code: 0x81
  period: 200003
  masks:
  - {name: FILLS, umask: 0x04}
- name: ITLB_MISSES
  code: 0x85
  period: 2000003
  masks:
  - {name: MISS_CAUSED_WALK, umask: 0x01}
  - {name: PDE_CACHE_MISS, umask: 0x80}
  - {name: STLB_HIT, umask: 0x20}
  - {name: WALK_COMPLETED, umask: 0x0e}
  - {name: WALK_COMPLETED_2M_4M, umask: 0x04}
  - {name: WALK_COMPLETED_4K, umask: 0x02}
  - {name: WALK_PENDING, umask: 0x10, period: 200003}
- name: L2_LINES_IN
  code: 0x25
  period: 1000003
  masks:
  - {name: E, umask: 0x04}
  - {name: F, umask: 0x10}
  - {name: I, umask: 0x01}
  - {name: M, umask: 0x08}
  - {name: S, umask: 0x02}
- name: L2_LINES_OUT
  code: 0x26
  period: 1000003
  masks:
  - {name: USELESS_HWPF, umask: 0x04}
- name: L2_PREFETCHES_THROTTLED
  code: 0x28
  period: 1000003
  masks:
  - {name: DPT, umask: 0x01}
  - {name: DTP, umask: 0x02}
  - {name: DTP_OVERRIDE, umask: 0x04}
  - {name: XQ_THRESH, umask: 0x08}
- name: L2_REJECT_XQ
  code: 0x30
  period: 1000003
  masks:
  - {name: ANY, umask: 0x00}
- name: L2_REQUEST
  code: 0x24
  period: 1000003
  default: ALL
  masks:
  - {name: ALL, umask: 0x07}
  - {name: HIT, umask: 0x02}
  - {name: MISS, umask: 0x01}
  - {name: REJECTS, umask: 0x04}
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
  - {name: ST_DATA, umask: 0x08}
  - {name: WCB_FULL, umask: 0x02}
  - {name: WCB_FULL_AT_RET, umask: 0x82}
- name: LLC_PREFETCHES_THROTTLED
  code: 0x29
  period: 1000003
  masks:
  - {name: DPT, umask: 0x01}
  - {name: DTP, umask: 0x02}
  - {name: DTP_OVERRIDE, umask: 0x04}
  - {name: HIT_RATE, umask: 0x10}
  - {name: XQ_THRESH, umask: 0x08}
- name: LOAD_HIT_PREFETCH
  code: 0x4c
  period: 1000003
  masks:
  - {name: HWPF, umask: 0x02}
  - {name: HW_PF, umask: 0x02, notes: [deprecated]}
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
  - {name: ANY_FAST, umask: 0xff}
  - {name: DISAMBIGUATION, umask: 0x08}
  - {name: DISAMBIGUATION_FAST, umask: 0x88}
  - {name: FPC_VIRTUAL_TRAP, umask: 0x40}
  - {name: FP_ASSIST, umask: 0x04}
  - {name: MEMORY_ORDERING, umask: 0x02}
  - {name: MEMORY_ORDERING_FAST, umask: 0x82}
  - {name: MRN_NUKE, umask: 0x10}
  - {name: MRN_NUKE_FAST, umask: 0x90}
  - {name: PAGE_FAULT, umask: 0x20}
  - {name: SLOW, umask: 0x6e, notes: [deprecated]}
- name: MEM_BOUND_STALLS_IFETCH
  code: 0x35
  period: 1000003
  default: ALL
  masks:
  - {name: ALL, umask: 0x7f}
  - {name: L2_HIT, umask: 0x01}
  - {name: L2_MISS, umask: 0x7e}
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
  period: 1000003
  masks:
  - {name: L1_HIT, umask: 0x01}
  - {name: L1_MISS, umask: 0x40}
  - {name: L2_HIT, umask: 0x02}
  - {name: L2_MISS, umask: 0x80}
  - {name: WCB_HIT, umask: 0x20}
- name: MEM_SCHEDULER_BLOCK
  code: 0x04
  period: 1000003
  default: ALL
  masks:
  - {name: ALL, umask: 0x07}
  - {name: LD_BUF, umask: 0x02}
  - {name: RSV, umask: 0x04}
  - {name: ST_BUF, umask: 0x01}
- name: MEM_UOPS_RETIRED
  code: 0xd0
  period: 200003
  default: ALL
  masks:
  - {name: ALL, umask: 0x83}
  - {name: ALL_LOADS, umask: 0x81}
  - {name: ALL_STORES, umask: 0x82}
  - {name: LOAD_LATENCY_GT_128, umask: 0x05, ldlat: 0x80, counters: [0, 1], notes: [alone]}
  - {name: LOAD_LATENCY_GT_16, umask: 0x05, ldlat: 0x10, counters: [0, 1], notes: [alone]}
  - {name: LOAD_LATENCY_GT_256, umask: 0x05, ldlat: 0x100, counters: [0, 1], notes: [alone]}
  - {name: LOAD_LATENCY_GT_32, umask: 0x05, ldlat: 0x20, counters: [0, 1], notes: [alone]}
  - {name: LOAD_LATENCY_GT_4, umask: 0x05, ldlat: 0x04, counters: [0, 1], notes: [alone]}
  - {name: LOAD_LATENCY_GT_512, umask: 0x05, ldlat: 0x200, counters: [0, 1], notes: [alone]}
  - {name: LOAD_LATENCY_GT_64, umask: 0x05, ldlat: 0x40, counters: [0, 1], notes: [alone]}
  - {name: LOAD_LATENCY_GT_8, umask: 0x05, ldlat: 0x08, counters: [0, 1], notes: [alone]}
  - {name: LOCK_LOADS, umask: 0x21}
  - {name: MRN_LOADS, umask: 0x09}
  - {name: MRN_STORES, umask: 0x0a}
  - {name: SPLIT, umask: 0x43}
  - {name: SPLIT_LOADS, umask: 0x41}
  - {name: SPLIT_STORES, umask: 0x42}
  - {name: STLB_MISS, umask: 0x13}
  - {name: STLB_MISS_LOADS, umask: 0x11}
  - {name: STLB_MISS_STORES, umask: 0x12}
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
  - {name: RDPMC_RDTSC_P, umask: 0x01}
  - {name: WRMSR, umask: 0x00}
- name: MISC_RETIRED2
  code: 0xe1
  period: 1000003
  masks:
  - {name: FAULT_ALL, umask: 0x00}
  - {name: INTEL_PT_CLEARS, umask: 0x02}
  - {name: ULI_DELIVERY, umask: 0x08}
  - {name: ULI_SENDUIPI, umask: 0x09}
  - {name: VM_EXIT, umask: 0x01}
- name: MS_DECODED
  code: 0xe7
  period: 200003
  masks:
  - {name: MS_BUSY, umask: 0x04}
  - {name: MS_ENTRY, umask: 0x01}
  - {name: NANO_CODE, umask: 0x02}
- name: OCR
  code: 0xb7
  period: 100003
  masks:
  - {name: FULL_STREAMING_WR.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x800000010000}
  - {name: PARTIAL_STREAMING_WR.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x400000010000}
  - {name: STREAMING_WR.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10800}
- name: PAGE_WALKER_LOADS
  code: 0xbc
  period: 1000003
  masks:
  - {name: DTLB_L1_HIT, umask: 0x01}
  - {name: DTLB_L2_HIT, umask: 0x02}
- name: SERIALIZATION
  code: 0x75
  period: 1000003
  masks:
  - {name: C01_MS_SCB, umask: 0x04}
  - {name: COLOR_STALLS, umask: 0x08}
  - {name: IQ_JEU_SCB, umask: 0x01}
  - {name: NON_C01_MS_SCB, umask: 0x02}
- name: TLB_FLUSHES
  code: 0xbd
  period: 20003
  masks:
  - {name: STLB_ANY, umask: 0x20}
- name: TOPDOWN_BAD_SPECULATION
  code: 0x73
  period: 1000003
  default: ALL
  masks:
  - {name: ALL, umask: 0x00, fixed: 4}
  - {name: ALL_P, umask: 0x00}
  - {name: FASTNUKE, umask: 0x02}
  - {name: MACHINE_CLEARS, umask: 0x03}
  - {name: MISPREDICT, umask: 0x04}
  - {name: NUKE, umask: 0x01}
- name: TOPDOWN_BE_BOUND
  code: 0x74
  period: 1000003
  default: ALL
  masks:
  - {name: ALL, code: 0xa4, umask: 0x02}
  - {name: ALLOC_RESTRICTIONS, umask: 0x01}
  - {name: ALL_NON_ARCH, umask: 0x00}
  - {name: ALL_P, code: 0xa4, umask: 0x02}
  - {name: MEM_SCHEDULER, umask: 0x02}
  - {name: NON_MEM_SCHEDULER, umask: 0x08}
  - {name: REGISTER, umask: 0x20}
  - {name: REORDER_BUFFER, umask: 0x40}
  - {name: SERIALIZATION, umask: 0x10}
- name: TOPDOWN_FE_BOUND
  code: 0x71
  period: 1000003
  default: ALL
  masks:
  - {name: ALL, code: 0x9c, umask: 0x01, fixed: 5}
  - {name: ALL_NON_ARCH, umask: 0x00}
  - {name: ALL_P, code: 0x9c, umask: 0x01}
  - {name: BRANCH_DETECT, umask: 0x02}
  - {name: BRANCH_RESTEER, umask: 0x40}
  - {name: CISC, umask: 0x01}
  - {name: DECODE, umask: 0x08}
  - {name: FRONTEND_BANDWIDTH, umask: 0x8d}
  - {name: FRONTEND_LATENCY, umask: 0x72}
  - {name: ICACHE, umask: 0x20}
  - {name: ITLB_MISS, umask: 0x10}
  - {name: OTHER, umask: 0x80}
  - {name: PREDECODE, umask: 0x04}
- name: TOPDOWN_RETIRING
  code: 0xc2
  period: 1000003
  default: ALL
  masks:
  - {name: ALL, umask: 0x02, fixed: 6}
  - {name: ALL_NON_ARCH, code: 0x72, umask: 0x00}
  - {name: ALL_P, umask: 0x02}
- name: UOPS_ISSUED
  code: 0x0e
  period: 200003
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
  - {name: LSD, umask: 0x04}
  - {name: MS, umask: 0x01}
  - {name: X87, umask: 0x20}
- name: XQ_PROMOTION
  code: 0xf4
  period: 1000003
  default: ALL
  masks:
  - {name: ALL, umask: 0x07}
  - {name: CRDS, umask: 0x04}
  - {name: DRDS, umask: 0x01}
  - {name: RFOS, umask: 0x02}
