# What alderlake_goldencove, sapphirerapids and emeraldrapids have in common.
events:
- name: ARITH
  code: 0xb0
  period: 1000003
  masks:
  - {name: DIVIDER_ACTIVE, umask: 0x09, cmask: 1, notes: [deprecated]}
  - {name: DIV_ACTIVE, umask: 0x09, cmask: 1}
  - {name: FPDIV_ACTIVE, umask: 0x01, cmask: 1}
  - {name: FP_DIVIDER_ACTIVE, umask: 0x01, cmask: 1, notes: [deprecated]}
  - {name: IDIV_ACTIVE, umask: 0x08, cmask: 1}
  - {name: INT_DIVIDER_ACTIVE, umask: 0x08, cmask: 1, notes: [deprecated]}
- name: ASSISTS
  code: 0xc1
  period: 100003
  default: ANY
  masks:
  - {name: ANY, umask: 0x1b}
  - {name: FP, umask: 0x02}
  - {name: PAGE_FAULT, umask: 0x08, period: 1000003}
  - {name: SSE_AVX_MIX, umask: 0x10, period: 1000003}
- name: BACLEARS
  code: 0x60
  counters: [0, 1, 2, 3]
  period: 100003
  masks:
  - {name: ANY, umask: 0x01}
- name: BR_INST_RETIRED
  code: 0xc4
  period: 400009
  default: ALL_BRANCHES
  masks:
  - {name: ALL_BRANCHES, umask: 0x00}
  - {name: COND, umask: 0x11}
  - {name: COND_NTAKEN, umask: 0x10}
  - {name: COND_TAKEN, umask: 0x01}
  - {name: FAR_BRANCH, umask: 0x40, period: 100007}
  - {name: INDIRECT, umask: 0x80, period: 100003}
  - {name: NEAR_CALL, umask: 0x02, period: 100007}
  - {name: NEAR_RETURN, umask: 0x08, period: 100007}
  - {name: NEAR_TAKEN, umask: 0x20}
- name: BR_MISP_RETIRED
  code: 0xc5
  period: 400009
  default: ALL_BRANCHES
  masks:
  - {name: ALL_BRANCHES, umask: 0x00}
  - {name: COND, umask: 0x11}
  - {name: COND_NTAKEN, umask: 0x10}
  - {name: COND_TAKEN, umask: 0x01}
  - {name: INDIRECT, umask: 0x80, period: 100003}
  - {name: INDIRECT_CALL, umask: 0x02}
  - {name: NEAR_TAKEN, umask: 0x20}
  - {name: RET, umask: 0x08, period: 100007}
- name: CPU_CLK_UNHALTED
  code: 0xec
  period: 2000003
  default: THREAD
  masks:
  - {name: C01, umask: 0x10}
  - {name: C02, umask: 0x20}
  - {name: C0_WAIT, umask: 0x70}
  - {name: DISTRIBUTED, umask: 0x02}
  - {name: ONE_THREAD_ACTIVE, code: 0x3c, umask: 0x02, period: 25003}
  - {name: PAUSE, umask: 0x40}
  - {name: PAUSE_INST, umask: 0x40, cmask: 1, edge: true}
  - {name: REF_DISTRIBUTED, code: 0x3c, umask: 0x08}
  - {name: REF_TSC, code: 0x00, umask: 0x03, fixed: 2}
  - {name: REF_TSC_P, code: 0x3c, umask: 0x01}
  - {name: THREAD, code: 0x3c, umask: 0x00, fixed: 1}
  - {name: THREAD_P, code: 0x3c, umask: 0x00}
- name: CYCLE_ACTIVITY
  code: 0xa3
  period: 1000003
  masks:
  - {name: CYCLES_L1D_MISS, umask: 0x08, cmask: 8, counters: [0, 1, 2, 3]}
  - {name: CYCLES_L2_MISS, umask: 0x01, cmask: 1, counters: [0, 1, 2, 3]}
  - {name: CYCLES_MEM_ANY, umask: 0x10, cmask: 16}
  - {name: STALLS_L1D_MISS, umask: 0x0c, cmask: 12, counters: [0, 1, 2, 3]}
  - {name: STALLS_L2_MISS, umask: 0x05, cmask: 5, counters: [0, 1, 2, 3]}
  - {name: STALLS_L3_MISS, umask: 0x06, cmask: 6, counters: [0, 1, 2, 3]}
  - {name: STALLS_TOTAL, umask: 0x04, cmask: 4}
- name: DECODE
  code: 0x87
  counters: [0, 1, 2, 3]
  period: 500009
  masks:
  - {name: LCP, umask: 0x01}
  - {name: MS_BUSY, umask: 0x02}
- name: DSB2MITE_SWITCHES
  code: 0x61
  counters: [0, 1, 2, 3]
  period: 100003
  masks:
  - {name: PENALTY_CYCLES, umask: 0x02}
- name: DTLB_LOAD_MISSES
  code: 0x12
  counters: [0, 1, 2, 3]
  period: 100003
  masks:
  - {name: STLB_HIT, umask: 0x20}
  - {name: WALK_ACTIVE, umask: 0x10, cmask: 1}
  - {name: WALK_COMPLETED, umask: 0x0e}
  - {name: WALK_COMPLETED_1G, umask: 0x08}
  - {name: WALK_COMPLETED_2M_4M, umask: 0x04}
  - {name: WALK_COMPLETED_4K, umask: 0x02}
  - {name: WALK_PENDING, umask: 0x10}
- name: DTLB_STORE_MISSES
  code: 0x13
  counters: [0, 1, 2, 3]
  period: 100003
  masks:
  - {name: STLB_HIT, umask: 0x20}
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
  - {name: PORT_0, umask: 0x01}
  - {name: PORT_1, umask: 0x02}
  - {name: PORT_5, umask: 0x04}
  - {name: V0, umask: 0x01}
  - {name: V1, umask: 0x02}
  - {name: V2, umask: 0x04}
- name: FP_ARITH_INST_RETIRED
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
  - {name: VECTOR, umask: 0xfc, period: 1000003}
- name: FRONTEND_RETIRED
  code: 0xc6
  period: 100007
  masks:
  - {name: ANY_DSB_MISS, umask: 0x01, frontend: 0x01, notes: [alone]}
  - {name: DSB_MISS, umask: 0x01, frontend: 0x11, notes: [alone]}
  - {name: ITLB_MISS, umask: 0x01, frontend: 0x14, notes: [alone]}
  - {name: L1I_MISS, umask: 0x01, frontend: 0x12, notes: [alone]}
  - {name: L2_MISS, umask: 0x01, frontend: 0x13, notes: [alone]}
  - {name: LATENCY_GE_1, umask: 0x01, frontend: 0x600106, notes: [alone]}
  - {name: LATENCY_GE_128, umask: 0x01, frontend: 0x608006, notes: [alone]}
  - {name: LATENCY_GE_16, umask: 0x01, frontend: 0x601006, notes: [alone]}
  - {name: LATENCY_GE_2, umask: 0x01, frontend: 0x600206, notes: [alone]}
  - {name: LATENCY_GE_256, umask: 0x01, frontend: 0x610006, notes: [alone]}
  - {name: LATENCY_GE_2_BUBBLES_GE_1, umask: 0x01, frontend: 0x100206, notes: [alone]}
  - {name: LATENCY_GE_32, umask: 0x01, frontend: 0x602006, notes: [alone]}
  - {name: LATENCY_GE_4, umask: 0x01, frontend: 0x600406, notes: [alone]}
  - {name: LATENCY_GE_512, umask: 0x01, frontend: 0x620006, notes: [alone]}
  - {name: LATENCY_GE_64, umask: 0x01, frontend: 0x604006, notes: [alone]}
  - {name: LATENCY_GE_8, umask: 0x01, frontend: 0x600806, notes: [alone]}
  - {name: MS_FLOWS, umask: 0x01, frontend: 0x08, notes: [alone]}
  - {name: STLB_MISS, umask: 0x01, frontend: 0x15, notes: [alone]}
  - {name: UNKNOWN_BRANCH, umask: 0x01, frontend: 0x17, notes: [alone]}
- name: ICACHE_DATA
  code: 0x80
  counters: [0, 1, 2, 3]
  period: 500009
  masks:
  - {name: STALLS, umask: 0x04}
  - {name: STALL_PERIODS, umask: 0x04, cmask: 1, edge: true}
- name: ICACHE_TAG
  code: 0x83
  counters: [0, 1, 2, 3]
  period: 200003
  masks:
  - {name: STALLS, umask: 0x04}
  - {name: STALLS_INUSE, umask: 0x10}
  - {name: STALLS_ISB, umask: 0x08}
- name: IDQ
  code: 0x79
  counters: [0, 1, 2, 3]
  period: 2000003
  masks:
  - {name: DSB_CYCLES_ANY, umask: 0x08, cmask: 1}
  - {name: DSB_CYCLES_OK, umask: 0x08, cmask: 6}
  - {name: DSB_UOPS, umask: 0x08}
  - {name: MITE_CYCLES_ANY, umask: 0x04, cmask: 1}
  - {name: MITE_CYCLES_OK, umask: 0x04, cmask: 6}
  - {name: MITE_UOPS, umask: 0x04}
  - {name: MS_CYCLES_ANY, umask: 0x20, cmask: 1}
  - {name: MS_SWITCHES, umask: 0x20, cmask: 1, edge: true, period: 100003}
  - {name: MS_UOPS, umask: 0x20, period: 1000003}
- name: IDQ_BUBBLES
  code: 0x9c
  period: 1000003
  masks:
  - {name: CORE, umask: 0x01}
  - {name: CYCLES_0_UOPS_DELIV.CORE, umask: 0x01, cmask: 6}
  - {name: CYCLES_FE_WAS_OK, umask: 0x01, cmask: 1, inv: true}
- name: IDQ_UOPS_NOT_DELIVERED
  code: 0x9c
  period: 1000003
  masks:
  - {name: CORE, umask: 0x01}
  - {name: CYCLES_0_UOPS_DELIV.CORE, umask: 0x01, cmask: 6}
  - {name: CYCLES_FE_WAS_OK, umask: 0x01, cmask: 1, inv: true}
- name: INST_DECODED
  code: 0x75
  counters: [0, 1, 2, 3]
  period: 2000003
  masks:
  - {name: DECODERS, umask: 0x01}
- name: INST_RETIRED
  code: 0xc0
  period: 2000003
  default: ANY
  masks:
  - {name: ANY, umask: 0x00, fixed: 0}
  - {name: ANY_P, umask: 0x00}
  - {name: MACRO_FUSED, umask: 0x10}
  - {name: NOP, umask: 0x02}
  - {name: PREC_DIST, code: 0x00, umask: 0x01, fixed: 0}
  - {name: REP_ITERATION, umask: 0x08}
- name: INT_MISC
  code: 0xad
  period: 500009
  masks:
  - {name: CLEARS_COUNT, umask: 0x01, cmask: 1, edge: true}
  - {name: CLEAR_RESTEER_CYCLES, umask: 0x80}
  - {name: RECOVERY_CYCLES, umask: 0x01}
  - {name: UNKNOWN_BRANCH_CYCLES, umask: 0x40, frontend: 0x07, period: 1000003, notes: [alone]}
  - {name: UOP_DROPPING, umask: 0x10, period: 1000003}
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
  counters: [0, 1, 2, 3]
  period: 100003
  masks:
  - {name: STLB_HIT, umask: 0x20}
  - {name: WALK_ACTIVE, umask: 0x10, cmask: 1}
  - {name: WALK_COMPLETED, umask: 0x0e}
  - {name: WALK_COMPLETED_2M_4M, umask: 0x04}
  - {name: WALK_COMPLETED_4K, umask: 0x02}
  - {name: WALK_PENDING, umask: 0x10}
- name: L1D
  code: 0x51
  counters: [0, 1, 2, 3]
  masks:
  - {name: HWPF_MISS, umask: 0x20, period: 1000003}
  - {name: REPLACEMENT, umask: 0x01, period: 100003}
- name: L1D_PEND_MISS
  code: 0x48
  counters: [0, 1, 2, 3]
  period: 1000003
  masks:
  - {name: FB_FULL, umask: 0x02}
  - {name: FB_FULL_PERIODS, umask: 0x02, cmask: 1, edge: true}
  - {name: L2_STALL, umask: 0x04, notes: [deprecated]}
  - {name: L2_STALLS, umask: 0x04}
  - {name: PENDING, umask: 0x01}
  - {name: PENDING_CYCLES, umask: 0x01, cmask: 1}
- name: L2_LINES_IN
  code: 0x25
  counters: [0, 1, 2, 3]
  period: 100003
  masks:
  - {name: ALL, umask: 0x1f}
- name: L2_LINES_OUT
  code: 0x26
  counters: [0, 1, 2, 3]
  period: 200003
  masks:
  - {name: NON_SILENT, umask: 0x02}
  - {name: SILENT, umask: 0x01}
  - {name: USELESS_HWPF, umask: 0x04}
- name: L2_REQUEST
  code: 0x24
  counters: [0, 1, 2, 3]
  period: 200003
  default: ALL
  masks:
  - {name: ALL, umask: 0xff}
  - {name: HIT, umask: 0xdf}
  - {name: MISS, umask: 0x3f}
- name: L2_RQSTS
  code: 0x24
  counters: [0, 1, 2, 3]
  period: 200003
  masks:
  - {name: ALL_CODE_RD, umask: 0xe4}
  - {name: ALL_DEMAND_DATA_RD, umask: 0xe1}
  - {name: ALL_DEMAND_MISS, umask: 0x27}
  - {name: ALL_HWPF, umask: 0xf0}
  - {name: ALL_RFO, umask: 0xe2}
  - {name: CODE_RD_HIT, umask: 0xc4}
  - {name: CODE_RD_MISS, umask: 0x24}
  - {name: DEMAND_DATA_RD_HIT, umask: 0xc1}
  - {name: DEMAND_DATA_RD_MISS, umask: 0x21}
  - {name: HIT, umask: 0xdf}
  - {name: HWPF_MISS, umask: 0x30}
  - {name: MISS, umask: 0x3f}
  - {name: REFERENCES, umask: 0xff}
  - {name: RFO_HIT, umask: 0xc2}
  - {name: RFO_MISS, umask: 0x22}
  - {name: SWPF_HIT, umask: 0xc8}
  - {name: SWPF_MISS, umask: 0x28}
- name: L2_TRANS
  code: 0x23
  counters: [0, 1, 2, 3]
  period: 200003
  masks:
  - {name: L2_WB, umask: 0x40}
- name: LD_BLOCKS
  code: 0x03
  counters: [0, 1, 2, 3]
  period: 100003
  masks:
  - {name: ADDRESS_ALIAS, umask: 0x04}
  - {name: NO_SR, umask: 0x88}
  - {name: STORE_FORWARD, umask: 0x82}
- name: LOAD_HIT_PREFETCH
  code: 0x4c
  counters: [0, 1, 2, 3]
  period: 100003
  masks:
  - {name: SWPF, umask: 0x01}
- name: LOCK_CYCLES
  code: 0x42
  counters: [0, 1, 2, 3]
  period: 2000003
  masks:
  - {name: CACHE_LOCK_DURATION, umask: 0x02}
- name: LONGEST_LAT_CACHE
  code: 0x2e
  period: 100003
  masks:
  - {name: MISS, umask: 0x41}
  - {name: REFERENCE, umask: 0x4f}
- name: LSD
  code: 0xa8
  period: 2000003
  masks:
  - {name: CYCLES_ACTIVE, umask: 0x01, cmask: 1}
  - {name: CYCLES_OK, umask: 0x01, cmask: 6}
  - {name: UOPS, umask: 0x01}
- name: MACHINE_CLEARS
  code: 0xc3
  period: 100003
  masks:
  - {name: COUNT, umask: 0x01, cmask: 1, edge: true}
  - {name: MEMORY_ORDERING, umask: 0x02}
  - {name: SMC, umask: 0x04}
- name: MEMORY_ACTIVITY
  code: 0x47
  counters: [0, 1, 2, 3]
  period: 1000003
  masks:
  - {name: CYCLES_L1D_MISS, umask: 0x02, cmask: 2}
  - {name: STALLS_L1D_MISS, umask: 0x03, cmask: 3}
  - {name: STALLS_L2_MISS, umask: 0x05, cmask: 5}
  - {name: STALLS_L3_MISS, umask: 0x09, cmask: 9}
- name: MEM_INST_RETIRED
  code: 0xd0
  counters: [0, 1, 2, 3]
  period: 100003
  default: ANY
  masks:
  - {name: ALL_LOADS, umask: 0x81, period: 1000003}
  - {name: ALL_STORES, umask: 0x82, period: 1000003}
  - {name: ANY, umask: 0x83, period: 1000003}
  - {name: LOCK_LOADS, umask: 0x21, period: 100007}
  - {name: SPLIT_LOADS, umask: 0x41}
  - {name: SPLIT_STORES, umask: 0x42}
  - {name: STLB_MISS_LOADS, umask: 0x11}
  - {name: STLB_MISS_STORES, umask: 0x12}
- name: MEM_LOAD_COMPLETED
  code: 0x43
  counters: [0, 1, 2, 3]
  period: 1000003
  masks:
  - {name: L1_MISS_ANY, umask: 0xfd}
- name: MEM_LOAD_L3_HIT_RETIRED
  code: 0xd2
  counters: [0, 1, 2, 3]
  period: 20011
  masks:
  - {name: XSNP_FWD, umask: 0x04}
  - {name: XSNP_MISS, umask: 0x01}
  - {name: XSNP_NONE, umask: 0x08, period: 100003}
  - {name: XSNP_NO_FWD, umask: 0x02}
- name: MEM_LOAD_L3_MISS_RETIRED
  code: 0xd3
  counters: [0, 1, 2, 3]
  period: 100007
  masks:
  - {name: LOCAL_DRAM, umask: 0x01}
- name: MEM_LOAD_MISC_RETIRED
  code: 0xd4
  counters: [0, 1, 2, 3]
  period: 100007
  masks:
  - {name: UC, umask: 0x04}
- name: MEM_LOAD_RETIRED
  code: 0xd1
  counters: [0, 1, 2, 3]
  period: 200003
  masks:
  - {name: FB_HIT, umask: 0x40, period: 100007}
  - {name: L1_HIT, umask: 0x01, period: 1000003}
  - {name: L1_MISS, umask: 0x08}
  - {name: L2_HIT, umask: 0x02}
  - {name: L2_MISS, umask: 0x10, period: 100021}
  - {name: L3_HIT, umask: 0x04, period: 100021}
  - {name: L3_MISS, umask: 0x20, period: 50021}
- name: MEM_STORE_RETIRED
  code: 0x44
  counters: [0, 1, 2, 3]
  period: 200003
  masks:
  - {name: L2_HIT, umask: 0x01}
- name: MEM_TRANS_RETIRED
  code: 0xcd
  counters: [1, 2, 3, 4, 5, 6, 7]
  masks:
  - {name: LOAD_LATENCY_GT_1024, umask: 0x01, ldlat: 0x400, period: 53, notes: [alone]}
  - {name: LOAD_LATENCY_GT_128, umask: 0x01, ldlat: 0x80, period: 1009, notes: [alone]}
  - {name: LOAD_LATENCY_GT_16, umask: 0x01, ldlat: 0x10, period: 20011, notes: [alone]}
  - {name: LOAD_LATENCY_GT_256, umask: 0x01, ldlat: 0x100, period: 503, notes: [alone]}
  - {name: LOAD_LATENCY_GT_32, umask: 0x01, ldlat: 0x20, period: 100007, notes: [alone]}
  - {name: LOAD_LATENCY_GT_4, umask: 0x01, ldlat: 0x04, period: 100003, notes: [alone]}
  - {name: LOAD_LATENCY_GT_512, umask: 0x01, ldlat: 0x200, period: 101, notes: [alone]}
  - {name: LOAD_LATENCY_GT_64, umask: 0x01, ldlat: 0x40, period: 2003, notes: [alone]}
  - {name: LOAD_LATENCY_GT_8, umask: 0x01, ldlat: 0x08, period: 50021, notes: [alone]}
  - {name: STORE_SAMPLE, umask: 0x02, counters: [0], period: 1000003}
- name: MEM_UOP_RETIRED
  code: 0xe5
  period: 1000003
  masks:
  - {name: ANY, umask: 0x03}
- name: MISC2_RETIRED
  code: 0xe0
  period: 400009
  masks:
  - {name: LFENCE, umask: 0x20}
- name: MISC_RETIRED
  code: 0xcc
  period: 100003
  masks:
  - {name: LBR_INSERTS, umask: 0x20}
- name: OCR
  code: 0x2a
  counters: [0, 1, 2, 3]
  period: 100003
  masks:
  - {name: DEMAND_DATA_RD.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10001}
  - {name: DEMAND_DATA_RD.L3_HIT.SNOOP_HITM, umask: 0x01, offcore_rsp: 0x10003c0001}
  - {name: DEMAND_DATA_RD.L3_HIT.SNOOP_HIT_WITH_FWD, umask: 0x01, offcore_rsp: 0x8003c0001}
  - {name: DEMAND_DATA_RD.L3_MISS, umask: 0x01, offcore_rsp: 0x3fbfc00001}
  - {name: DEMAND_RFO.L3_HIT.SNOOP_HITM, umask: 0x01, offcore_rsp: 0x10003c0002}
  - {name: STREAMING_WR.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10800}
- name: OFFCORE_REQUESTS
  code: 0x21
  counters: [0, 1, 2, 3]
  period: 100003
  masks:
  - {name: ALL_REQUESTS, umask: 0x80}
  - {name: DATA_RD, umask: 0x08}
  - {name: DEMAND_CODE_RD, umask: 0x02}
  - {name: DEMAND_DATA_RD, umask: 0x01}
  - {name: DEMAND_RFO, umask: 0x04}
  - {name: L3_MISS_DEMAND_DATA_RD, umask: 0x10}
- name: OFFCORE_REQUESTS_OUTSTANDING
  code: 0x20
  counters: [0, 1, 2, 3]
  period: 1000003
  masks:
  - {name: CYCLES_WITH_DEMAND_CODE_RD, umask: 0x02, cmask: 1}
  - {name: CYCLES_WITH_DEMAND_DATA_RD, umask: 0x01, cmask: 1, period: 2000003}
  - {name: CYCLES_WITH_DEMAND_RFO, umask: 0x04, cmask: 1}
  - {name: DEMAND_CODE_RD, umask: 0x02}
  - {name: DEMAND_DATA_RD, umask: 0x01}
  - {name: L3_MISS_DEMAND_DATA_RD, umask: 0x10, period: 2000003}
- name: RESOURCE_STALLS
  code: 0xa2
  period: 100003
  masks:
  - {name: SB, umask: 0x08}
  - {name: SCOREBOARD, umask: 0x02}
- name: RS
  code: 0xa5
  period: 1000003
  masks:
  - {name: EMPTY, umask: 0x07}
  - {name: EMPTY_COUNT, umask: 0x07, cmask: 1, inv: true, edge: true, period: 100003}
  - {name: EMPTY_RESOURCE, umask: 0x01}
- name: RS_EMPTY
  code: 0xa5
  masks:
  - {name: COUNT, umask: 0x07, cmask: 1, inv: true, edge: true, period: 100003, notes: [deprecated]}
  - {name: CYCLES, umask: 0x07, period: 1000003, notes: [deprecated]}
- name: SQ_MISC
  code: 0x2c
  counters: [0, 1, 2, 3]
  period: 100003
  masks:
  - {name: BUS_LOCK, umask: 0x10}
- name: SW_PREFETCH_ACCESS
  code: 0x40
  counters: [0, 1, 2, 3]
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
  - {name: MEMORY_BOUND_SLOTS, umask: 0x10}
  - {name: SLOTS, code: 0x00, umask: 0x04, fixed: 3}
  - {name: SLOTS_P, umask: 0x01}
- name: UOPS_DECODED
  code: 0x76
  counters: [0, 1, 2, 3]
  period: 1000003
  masks:
  - {name: DEC0_UOPS, umask: 0x01}
- name: UOPS_DISPATCHED
  code: 0xb2
  period: 2000003
  masks:
  - {name: PORT_0, umask: 0x01}
  - {name: PORT_1, umask: 0x02}
  - {name: PORT_2_3_10, umask: 0x04}
  - {name: PORT_4_9, umask: 0x10}
  - {name: PORT_5_11, umask: 0x20}
  - {name: PORT_6, umask: 0x40}
  - {name: PORT_7_8, umask: 0x80}
- name: UOPS_EXECUTED
  code: 0xb1
  period: 2000003
  masks:
  - {name: CORE_CYCLES_GE_1, umask: 0x02, cmask: 1}
  - {name: CORE_CYCLES_GE_2, umask: 0x02, cmask: 2}
  - {name: CORE_CYCLES_GE_3, umask: 0x02, cmask: 3}
  - {name: CORE_CYCLES_GE_4, umask: 0x02, cmask: 4}
  - {name: CYCLES_GE_1, umask: 0x01, cmask: 1}
  - {name: CYCLES_GE_2, umask: 0x01, cmask: 2}
  - {name: CYCLES_GE_3, umask: 0x01, cmask: 3}
  - {name: CYCLES_GE_4, umask: 0x01, cmask: 4}
  - {name: STALLS, umask: 0x01, cmask: 1, inv: true}
  - {name: STALL_CYCLES, umask: 0x01, cmask: 1, inv: true, notes: [deprecated]}
  - {name: THREAD, umask: 0x01}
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
  period: 1000003
  masks:
  - {name: CYCLES, umask: 0x02, cmask: 1}
  - {name: HEAVY, umask: 0x01, period: 2000003}
  - {name: MS, umask: 0x04, frontend: 0x08, period: 2000003, notes: [alone]}
  - {name: SLOTS, umask: 0x02, period: 2000003}
  - {name: STALLS, umask: 0x02, cmask: 1, inv: true}
  - {name: STALL_CYCLES, umask: 0x02, cmask: 1, inv: true, notes: [deprecated]}
- name: XQ
  code: 0x2d
  counters: [0, 1, 2, 3]
  period: 1000003
  masks:
  - {name: FULL_CYCLES, umask: 0x01, cmask: 1}
