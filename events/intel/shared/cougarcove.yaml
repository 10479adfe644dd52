# What pantherlake_cougarcove and novalake_coyotecove have in common.
events:
- name: ARITH
  code: 0xb0
  period: 1000003
  masks:
  - {name: DIV_ACTIVE, umask: 0x09, cmask: 1}
  - {name: FPDIV_ACTIVE, umask: 0x01, cmask: 1}
  - {name: IDIV_ACTIVE, umask: 0x08, cmask: 1}
- name: ASSISTS
  code: 0xc1
  period: 100003
  default: ANY
  masks:
  - {name: ANY, umask: 0x1f}
  - {name: FP, umask: 0x02}
  - {name: HARDWARE, umask: 0x04}
  - {name: PAGE_FAULT, umask: 0x08, period: 1000003}
  - {name: SSE_AVX_MIX, umask: 0x10, period: 1000003}
- name: BACLEARS
  code: 0x60
  period: 100003
  masks:
  - {name: ANY, umask: 0x01}
- name: BE_STALLS
  code: 0xa2
  period: 100003
  masks:
  - {name: SCOREBOARD, umask: 0x02}
- name: BR_INST_RETIRED
  code: 0xc4
  period: 100007
  default: ALL_BRANCHES
  masks:
  - {name: ALL_BRANCHES, umask: 0x00, period: 400009}
  - {name: COND, umask: 0x07, period: 400009}
  - {name: COND_NTAKEN, umask: 0x04, period: 400009}
  - {name: COND_TAKEN, umask: 0x03, period: 400009}
  - {name: COND_TAKEN_BWD, umask: 0x01, period: 400009}
  - {name: COND_TAKEN_FWD, umask: 0x02, period: 400009}
  - {name: FAR_BRANCH, umask: 0x100}
  - {name: NEAR_CALL, umask: 0x30}
  - {name: NEAR_DIRECT_CALL, umask: 0x20}
  - {name: NEAR_DIRECT_JMP, umask: 0x80}
  - {name: NEAR_INDIRECT, umask: 0x50, period: 100003}
  - {name: NEAR_INDIRECT_CALL, umask: 0x10}
  - {name: NEAR_INDIRECT_JMP, umask: 0x40}
  - {name: NEAR_JMP, umask: 0xc0}
  - {name: NEAR_RETURN, umask: 0x08}
  - {name: NEAR_TAKEN, umask: 0xfb, period: 400009}
- name: BR_MISP_RETIRED
  code: 0xc5
  period: 400009
  default: ALL_BRANCHES
  masks:
  - {name: ALL_BRANCHES, umask: 0x00}
  - {name: ALL_BRANCHES_TPEBS, umask: 0x8000, precise: true}
  - {name: COND, umask: 0x07}
  - {name: COND_NTAKEN, umask: 0x04}
  - {name: COND_NTAKEN_TPEBS, umask: 0x8004, precise: true}
  - {name: COND_TAKEN, umask: 0x03}
  - {name: COND_TAKEN_FWD, umask: 0x02}
  - {name: COND_TAKEN_FWD_TPEBS, umask: 0x8002, precise: true}
  - {name: COND_TAKEN_TPEBS, umask: 0x8003, precise: true}
  - {name: COND_TPEBS, umask: 0x8007, precise: true}
  - {name: NEAR_INDIRECT, umask: 0x50, period: 100003}
  - {name: NEAR_INDIRECT_CALL, umask: 0x10}
  - {name: NEAR_INDIRECT_CALL_TPEBS, umask: 0x8010, precise: true}
  - {name: NEAR_INDIRECT_JMP, umask: 0x40, period: 100003}
  - {name: NEAR_INDIRECT_JMP_TPEBS, umask: 0x8040, precise: true, period: 100003}
  - {name: NEAR_INDIRECT_TPEBS, umask: 0x8050, precise: true, period: 100003}
  - {name: NEAR_RETURN, umask: 0x08, period: 100007}
  - {name: NEAR_RETURN_TPEBS, umask: 0x8008, precise: true, period: 100007}
  - {name: NEAR_TAKEN, umask: 0xfb}
  - {name: NEAR_TAKEN_TPEBS, umask: 0x80fb, precise: true}
- name: CPU_CLK_UNHALTED
  code: 0xec
  period: 2000003
  default: THREAD
  masks:
  - {name: C01, umask: 0x10}
  - {name: C02, umask: 0x20}
  - {name: C0_WAIT, umask: 0x70}
  - {name: CORE, code: 0x3c, umask: 0x00, fixed: 1}
  - {name: CORE_P, code: 0x3c, umask: 0x00}
  - {name: PAUSE, umask: 0x40}
  - {name: PAUSE_INST, umask: 0x40, cmask: 1, edge: true}
  - {name: REF_TSC, code: 0x00, umask: 0x03, fixed: 2}
  - {name: REF_TSC_P, code: 0x3c, umask: 0x01}
  - {name: THREAD, code: 0x3c, umask: 0x00, fixed: 1}
  - {name: THREAD_P, code: 0x3c, umask: 0x00}
- name: CYCLE_ACTIVITY
  code: 0xa3
  period: 1000003
  masks:
  - {name: STALLS_TOTAL, umask: 0x04, cmask: 4}
- name: DECODE
  code: 0x87
  period: 500009
  masks:
  - {name: LCP, umask: 0x01}
  - {name: MS_BUSY, umask: 0x02}
- name: DEPENDENT_LOADS
  code: 0x02
  period: 1000003
  masks:
  - {name: ANY, umask: 0x07}
- name: DSB2MITE_SWITCHES
  code: 0x61
  period: 100003
  masks:
  - {name: PENALTY_CYCLES, umask: 0x02}
- name: DTLB_LOAD_MISSES
  code: 0x12
  period: 100003
  masks:
  - {name: STLB_HIT, umask: 0x320}
  - {name: WALK_ACTIVE, umask: 0x10, cmask: 1}
  - {name: WALK_COMPLETED, umask: 0x0e}
  - {name: WALK_COMPLETED_1G, umask: 0x08}
  - {name: WALK_COMPLETED_2M_4M, umask: 0x04}
  - {name: WALK_COMPLETED_4K, umask: 0x02}
  - {name: WALK_PENDING, umask: 0x10}
- name: DTLB_STORE_MISSES
  code: 0x13
  period: 100003
  masks:
  - {name: STLB_HIT, umask: 0x320}
  - {name: WALK_ACTIVE, umask: 0x10, cmask: 1}
  - {name: WALK_COMPLETED, umask: 0x0e}
  - {name: WALK_COMPLETED_1G, umask: 0x08}
  - {name: WALK_COMPLETED_2M_4M, umask: 0x04}
  - {name: WALK_COMPLETED_4K, umask: 0x02}
  - {name: WALK_PENDING, umask: 0x10}
- name: EXE_ACTIVITY
  code: 0xa6
  period: 2000003
  masks:
  - {name: "1_PORTS_UTIL", umask: 0x02}
  - {name: "2_3_PORTS_UTIL", umask: 0x0c}
  - {name: "2_PORTS_UTIL", umask: 0x04}
  - {name: "3_PORTS_UTIL", umask: 0x08}
  - {name: "4_PORTS_UTIL", umask: 0x10}
  - {name: BOUND_ON_LOADS, umask: 0x21, cmask: 5}
  - {name: BOUND_ON_STORES, umask: 0x40, cmask: 2, period: 1000003}
  - {name: EXE_BOUND_0_PORTS, umask: 0x80, period: 1000003}
- name: FP_ARITH_DISPATCHED
  code: 0xb3
  period: 2000003
  masks:
  - {name: V0, umask: 0x01}
  - {name: V1, umask: 0x02}
  - {name: V2, umask: 0x04}
  - {name: V3, umask: 0x08}
- name: FP_ARITH_OPS_RETIRED
  code: 0xc7
  period: 100003
  masks:
  - {name: "128B_PACKED_DOUBLE", umask: 0x04}
  - {name: "128B_PACKED_SINGLE", umask: 0x08}
  - {name: "256B_PACKED_DOUBLE", umask: 0x10}
  - {name: "256B_PACKED_SINGLE", umask: 0x20}
  - {name: "4_FLOPS", umask: 0x18}
  - {name: SCALAR, umask: 0x03, period: 1000003}
  - {name: SCALAR_DOUBLE, umask: 0x01}
  - {name: SCALAR_SINGLE, umask: 0x02}
  - {name: VECTOR, umask: 0x3c, period: 1000003}
- name: FRONTEND_RETIRED
  code: 0xc6
  period: 100007
  masks:
  - {name: ANY_ANT, umask: 0x03, frontend: 0x09, notes: [alone]}
  - {name: ANY_DSB_MISS, umask: 0x03, frontend: 0x01, notes: [alone]}
  - {name: DSB_MISS, umask: 0x03, frontend: 0x11, notes: [alone]}
  - {name: ITLB_MISS, umask: 0x03, frontend: 0x14, notes: [alone]}
  - {name: L1I_MISS, umask: 0x03, frontend: 0x12, notes: [alone]}
  - {name: L2_MISS, umask: 0x03, frontend: 0x13, notes: [alone]}
  - {name: LATENCY_GE_128, umask: 0x03, frontend: 0x608006, notes: [alone]}
  - {name: LATENCY_GE_16, umask: 0x03, frontend: 0x601006, notes: [alone]}
  - {name: LATENCY_GE_2, umask: 0x03, frontend: 0x600206, notes: [alone]}
  - {name: LATENCY_GE_256, umask: 0x03, frontend: 0x610006, notes: [alone]}
  - {name: LATENCY_GE_2_BUBBLES_GE_1, umask: 0x03, frontend: 0x100206, notes: [alone]}
  - {name: LATENCY_GE_32, umask: 0x03, frontend: 0x602006, notes: [alone]}
  - {name: LATENCY_GE_4, umask: 0x03, frontend: 0x600406, notes: [alone]}
  - {name: LATENCY_GE_512, umask: 0x03, frontend: 0x620006, notes: [alone]}
  - {name: LATENCY_GE_64, umask: 0x03, frontend: 0x604006, notes: [alone]}
  - {name: LATENCY_GE_8, umask: 0x03, frontend: 0x600806, notes: [alone]}
  - {name: MISP_ANT, umask: 0x02, frontend: 0x09, notes: [alone]}
  - {name: MS_FLOWS, umask: 0x03, frontend: 0x08, notes: [alone]}
  - {name: STLB_MISS, umask: 0x03, frontend: 0x15, notes: [alone]}
  - {name: UNKNOWN_BRANCH, umask: 0x03, frontend: 0x17, notes: [alone]}
- name: ICACHE_DATA
  code: 0x80
  period: 500009
  masks:
  - {name: STALLS, umask: 0x04}
  - {name: STALL_PERIODS, umask: 0x04, cmask: 1, edge: true}
- name: ICACHE_TAG
  code: 0x83
  period: 200003
  masks:
  - {name: STALLS, umask: 0x04}
  - {name: STALLS_INUSE, umask: 0x10}
  - {name: STALLS_ISB, umask: 0x08}
- name: IDQ
  code: 0x79
  period: 2000003
  masks:
  - {name: DSB_CYCLES_ANY, umask: 0x08, cmask: 1}
  - {name: DSB_CYCLES_OK, umask: 0x08, cmask: 8}
  - {name: DSB_UOPS, umask: 0x08}
  - {name: MITE_CYCLES_ANY, umask: 0x04, cmask: 1}
  - {name: MITE_CYCLES_OK, umask: 0x04, cmask: 8}
  - {name: MITE_UOPS, umask: 0x04}
  - {name: MS_CYCLES_ANY, umask: 0x20, cmask: 1}
  - {name: MS_SWITCHES, umask: 0x20, cmask: 1, edge: true, period: 100003}
  - {name: MS_UOPS, umask: 0x20, period: 1000003}
- name: IDQ_BUBBLES
  code: 0x9c
  period: 1000003
  masks:
  - {name: CORE, umask: 0x01}
  - {name: CYCLES_FE_WAS_OK, umask: 0x01, cmask: 1, inv: true}
  - {name: FETCH_LATENCY, umask: 0x04}
  - {name: STARVATION_CYCLES, umask: 0x01, cmask: 8}
- name: INST_RETIRED
  code: 0xc0
  period: 2000003
  default: ANY
  masks:
  - {name: ANY, umask: 0x00, fixed: 0}
  - {name: ANY_P, umask: 0x00}
  - {name: BR_FUSED, umask: 0x10, period: 1000003}
  - {name: MACRO_FUSED, umask: 0x30}
  - {name: NOP, umask: 0x02}
  - {name: PREC_DIST, code: 0x00, umask: 0x01, fixed: 0}
  - {name: REP_ITERATION, umask: 0x08}
- name: INT_MISC
  code: 0xad
  period: 1000003
  masks:
  - {name: BPCLEAR_CYCLES, umask: 0x40, frontend: 0x0b, notes: [alone]}
  - {name: CLEARS_COUNT, umask: 0x01, cmask: 1, edge: true, period: 500009}
  - {name: CLEAR_RESTEER_CYCLES, umask: 0x80, period: 500009}
  - {name: RECOVERY_CYCLES, umask: 0x01, period: 500009}
  - {name: UNKNOWN_BRANCH_CYCLES, umask: 0x40, frontend: 0x07, notes: [alone]}
  - {name: UOP_DROPPING, umask: 0x10}
- name: INT_VEC_RETIRED
  code: 0xe7
  period: 1000003
  masks:
  - {name: "128BIT", umask: 0x13}
  - {name: "256BIT", umask: 0xac}
  - {name: ADD_128, umask: 0x03}
  - {name: ADD_256, umask: 0x0c}
  - {name: MUL_256, umask: 0x80}
  - {name: SHUFFLES, umask: 0x40}
  - {name: VNNI_128, umask: 0x10}
  - {name: VNNI_256, umask: 0x20}
- name: ITLB_MISSES
  code: 0x11
  period: 100003
  masks:
  - {name: STLB_HIT, umask: 0x120}
  - {name: WALK_ACTIVE, umask: 0x10, cmask: 1}
  - {name: WALK_COMPLETED, umask: 0x0e}
  - {name: WALK_COMPLETED_2M_4M, umask: 0x04}
  - {name: WALK_COMPLETED_4K, umask: 0x02}
  - {name: WALK_PENDING, umask: 0x10}
- name: L1D
  code: 0x51
  period: 1000003
  masks:
  - {name: L0_REPLACEMENT, umask: 0x01, period: 100003}
  - {name: L1_REPLACEMENT, umask: 0x04}
  - {name: REPLACEMENT, umask: 0x05}
- name: L1D_MISS
  code: 0x49
  period: 1000003
  masks:
  - {name: FB_FULL, umask: 0x02}
  - {name: L2_STALLS, umask: 0x04}
  - {name: LOAD, umask: 0x01}
- name: L2_LINES_OUT
  code: 0x26
  period: 200003
  masks:
  - {name: NON_SILENT, umask: 0x02}
  - {name: SILENT, umask: 0x01}
  - {name: USELESS_HWPF, umask: 0x04}
- name: L2_REQUEST
  code: 0x24
  period: 200003
  default: ALL
  masks:
  - {name: ALL, umask: 0xff}
  - {name: HIT, umask: 0x5f}
  - {name: MISS, umask: 0x3f}
- name: L2_RQSTS
  code: 0x24
  period: 200003
  default: ANY
  masks:
  - {name: ALL_CODE_RD, umask: 0xe4}
  - {name: ALL_DEMAND_DATA_RD, umask: 0xe1}
  - {name: ANY, umask: 0xff}
  - {name: CODE_RD_HIT, umask: 0x44}
  - {name: CODE_RD_MISS, umask: 0x24}
  - {name: DEMAND_DATA_RD_HIT, umask: 0x41}
  - {name: DEMAND_DATA_RD_MISS, umask: 0x21}
  - {name: HIT, umask: 0x5f}
  - {name: MISS, umask: 0x3f}
  - {name: REFERENCES, umask: 0xff}
  - {name: RFO_HIT, umask: 0x42}
  - {name: RFO_MISS, umask: 0x22}
- name: LD_BLOCKS
  code: 0x03
  period: 100003
  masks:
  - {name: ADDRESS_ALIAS, umask: 0x04}
  - {name: BANK_CONFLICT, umask: 0x40}
  - {name: NO_SR, umask: 0x88}
  - {name: STORE_EARLY, umask: 0xa1}
  - {name: STORE_FORWARD, umask: 0x82}
- name: LONGEST_LAT_CACHE
  code: 0x2e
  period: 100003
  masks:
  - {name: MISS, umask: 0x41}
- name: LSD
  code: 0xa8
  period: 2000003
  masks:
  - {name: CYCLES_ACTIVE, umask: 0x01, cmask: 1}
  - {name: CYCLES_OK, umask: 0x01, cmask: 8}
  - {name: UOPS, umask: 0x01}
- name: MACHINE_CLEARS
  code: 0xc3
  period: 100003
  masks:
  - {name: COUNT, umask: 0x01, cmask: 1, edge: true}
  - {name: MEMORY_ORDERING, umask: 0x02}
  - {name: SMC, umask: 0x04}
- name: MEMORY_STALLS
  code: 0x46
  period: 1000003
  masks:
  - {name: L1, umask: 0x01}
  - {name: L2, umask: 0x02}
- name: MEM_INST_RETIRED
  code: 0xd0
  period: 100003
  default: ANY
  masks:
  - {name: ALL_LOADS, umask: 0x81, counters: [0, 1, 2, 3], period: 1000003}
  - {name: ALL_STORES, umask: 0x82, counters: [0, 1, 2, 3], period: 1000003}
  - {name: ALL_SWPF, umask: 0x84, counters: [0, 1, 2, 3], period: 1000003}
  - {name: ANY, umask: 0x87, period: 1000003}
  - {name: LOCK_LOADS, umask: 0x21, counters: [0, 1, 2, 3], period: 100007}
  - {name: SPLIT_LOADS, umask: 0x41, counters: [0, 1, 2, 3]}
  - {name: SPLIT_STORES, umask: 0x42, counters: [0, 1, 2, 3]}
  - {name: STLB_HIT_LOADS, umask: 0x09, counters: [0, 1, 2, 3]}
  - {name: STLB_HIT_STORES, umask: 0x0a, counters: [0, 1, 2, 3]}
  - {name: STLB_MISS_LOADS, umask: 0x11, counters: [0, 1, 2, 3]}
  - {name: STLB_MISS_STORES, umask: 0x12, counters: [0, 1, 2, 3]}
- name: MEM_TRANS_RETIRED
  code: 0xcd
  counters: [0, 1]
  period: 1000003
  masks:
  - {name: STORE_SAMPLE, umask: 0x02}
- name: MEM_UOP_RETIRED
  code: 0xe5
  period: 1000003
  masks:
  - {name: ANY, umask: 0x0f}
- name: MISC2_RETIRED
  code: 0xe0
  period: 400009
  masks:
  - {name: LFENCE, umask: 0x20}
- name: MISC_RETIRED
  code: 0xe4
  period: 1000003
  masks:
  - {name: LBR_INSERTS, umask: 0x01}
- name: RS
  code: 0xa5
  period: 1000003
  masks:
  - {name: EMPTY, umask: 0x07}
  - {name: EMPTY_COUNT, umask: 0x07, cmask: 1, inv: true, edge: true, period: 100003}
  - {name: EMPTY_RESOURCE, umask: 0x01}
- name: SQ_MISC
  code: 0x2c
  period: 100003
  masks:
  - {name: BUS_LOCK, umask: 0x10}
- name: SW_PREFETCH_ACCESS
  code: 0x40
  period: 100003
  default: ANY
  masks:
  - {name: ANY, umask: 0x0f}
  - {name: NTA, umask: 0x01}
  - {name: PREFETCHW, umask: 0x08}
  - {name: T0, umask: 0x02}
  - {name: T1_T2, umask: 0x04}
- name: TOPDOWN
  code: 0xa4
  period: 10000003
  masks:
  - {name: BACKEND_BOUND_SLOTS, umask: 0x02}
  - {name: BAD_SPEC_SLOTS, umask: 0x04, counters: [0]}
  - {name: BR_MISPREDICT_SLOTS, umask: 0x08, counters: [0]}
  - {name: MEMORY_BOUND_SLOTS, umask: 0x10, counters: [3]}
  - {name: SLOTS, code: 0x00, umask: 0x04, fixed: 3}
  - {name: SLOTS_P, umask: 0x01}
- name: UOPS_DISPATCHED
  code: 0xb2
  period: 2000003
  masks:
  - {name: ALU, umask: 0x02}
  - {name: INT_EU_ALL, umask: 0x01}
  - {name: JMP, umask: 0x40}
  - {name: LOAD, umask: 0x04}
  - {name: SHIFT, umask: 0x20}
  - {name: SLOW, umask: 0x08}
  - {name: STA, umask: 0x80}
  - {name: STD, umask: 0x10}
- name: UOPS_EXECUTED
  code: 0xb1
  period: 2000003
  masks:
  - {name: CYCLES_GE_1, umask: 0x01, cmask: 1, counters: [3]}
  - {name: CYCLES_GE_2, umask: 0x01, cmask: 2, counters: [3]}
  - {name: CYCLES_GE_3, umask: 0x01, cmask: 3, counters: [3]}
  - {name: CYCLES_GE_4, umask: 0x01, cmask: 4, counters: [3]}
  - {name: STALLS, umask: 0x01, cmask: 1, inv: true, counters: [3]}
  - {name: THREAD, umask: 0x01, counters: [3]}
  - {name: X87, umask: 0x10}
- name: UOPS_ISSUED
  code: 0xae
  period: 2000003
  default: ANY
  masks:
  - {name: ANY, umask: 0x01}
  - {name: CYCLES, umask: 0x01, cmask: 1}
- name: UOPS_RETIRED
  code: 0xc2
  period: 2000003
  masks:
  - {name: CYCLES, umask: 0x02, cmask: 1, period: 1000003}
  - {name: HEAVY, umask: 0x01}
  - {name: MS, umask: 0x04, frontend: 0x08, notes: [alone]}
  - {name: MS_SWITCHES, umask: 0x04, cmask: 1, edge: true, frontend: 0x08, notes: [alone]}
  - {name: SLOTS, umask: 0x02}
  - {name: STALLS, umask: 0x02, cmask: 1, inv: true, period: 1000003}
- name: XQ
  code: 0x2d
  period: 1000003
  masks:
  - {name: FULL, umask: 0x01, cmask: 1}
