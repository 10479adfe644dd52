# What skylake, skylakex and cascadelakex have in common.
events:
- name: ARITH
  code: 0x14
  period: 2000003
  masks:
  - {name: DIVIDER_ACTIVE, umask: 0x01, cmask: 1}
- name: BACLEARS
  code: 0xe6
  period: 100003
  masks:
  - {name: ANY, umask: 0x01}
- name: BR_INST_RETIRED
  code: 0xc4
  period: 400009
  default: ALL_BRANCHES
  masks:
  - {name: ALL_BRANCHES, umask: 0x00, notes: [errata]}
  - {name: ALL_BRANCHES_PEBS, umask: 0x04, precise: true, notes: [errata]}
  - {name: COND, umask: 0x01, notes: [errata]}
  - {name: CONDITIONAL, umask: 0x01, notes: [errata]}
  - {name: COND_NTAKEN, umask: 0x10, notes: [errata]}
  - {name: FAR_BRANCH, umask: 0x40, period: 100007, notes: [errata]}
  - {name: NEAR_CALL, umask: 0x02, period: 100007, notes: [errata]}
  - {name: NEAR_RETURN, umask: 0x08, period: 100007, notes: [errata]}
  - {name: NEAR_TAKEN, umask: 0x20, notes: [errata]}
  - {name: NOT_TAKEN, umask: 0x10, notes: [errata]}
- name: BR_MISP_EXEC
  code: 0x89
  period: 200003
  default: ALL_BRANCHES
  masks:
  - {name: ALL_BRANCHES, umask: 0xff}
  - {name: INDIRECT, umask: 0xe4}
- name: BR_MISP_RETIRED
  code: 0xc5
  period: 400009
  default: ALL_BRANCHES
  masks:
  - {name: ALL_BRANCHES, umask: 0x00}
  - {name: ALL_BRANCHES_PEBS, umask: 0x04, precise: true}
  - {name: CONDITIONAL, umask: 0x01}
  - {name: NEAR_CALL, umask: 0x02}
  - {name: NEAR_TAKEN, umask: 0x20}
- name: CPU_CLK_THREAD_UNHALTED
  code: 0x3c
  period: 25003
  masks:
  - {name: ONE_THREAD_ACTIVE, umask: 0x02}
  - {name: REF_XCLK, umask: 0x01}
  - {name: REF_XCLK_ANY, umask: 0x01, any: true}
- name: CPU_CLK_UNHALTED
  code: 0x3c
  period: 2000003
  default: THREAD
  masks:
  - {name: ONE_THREAD_ACTIVE, umask: 0x02, period: 25003}
  - {name: REF_TSC, code: 0x00, umask: 0x03, fixed: 2}
  - {name: REF_XCLK, umask: 0x01, period: 25003}
  - {name: REF_XCLK_ANY, umask: 0x01, any: true, period: 25003}
  - {name: RING0_TRANS, umask: 0x00, cmask: 1, edge: true, period: 100007}
  - {name: THREAD, umask: 0x00, fixed: 1}
  - {name: THREAD_ANY, umask: 0x00, any: true, fixed: 1}
  - {name: THREAD_P, umask: 0x00}
  - {name: THREAD_P_ANY, umask: 0x00, any: true}
- name: CYCLE_ACTIVITY
  code: 0xa3
  period: 2000003
  masks:
  - {name: CYCLES_L1D_MISS, umask: 0x08, cmask: 8}
  - {name: CYCLES_L2_MISS, umask: 0x01, cmask: 1}
  - {name: CYCLES_L3_MISS, umask: 0x02, cmask: 2}
  - {name: CYCLES_MEM_ANY, umask: 0x10, cmask: 16}
  - {name: STALLS_L1D_MISS, umask: 0x0c, cmask: 12}
  - {name: STALLS_L2_MISS, umask: 0x05, cmask: 5}
  - {name: STALLS_L3_MISS, umask: 0x06, cmask: 6}
  - {name: STALLS_MEM_ANY, umask: 0x14, cmask: 20}
  - {name: STALLS_TOTAL, umask: 0x04, cmask: 4}
- name: DECODE
  code: 0x87
  period: 2000003
  masks:
  - {name: LCP, umask: 0x01}
- name: DSB2MITE_SWITCHES
  code: 0xab
  period: 2000003
  masks:
  - {name: COUNT, umask: 0x01}
  - {name: PENALTY_CYCLES, umask: 0x02}
- name: DTLB_LOAD_MISSES
  code: 0x08
  period: 2000003
  masks:
  - {name: MISS_CAUSES_A_WALK, umask: 0x01, period: 100003}
  - {name: STLB_HIT, umask: 0x20}
  - {name: WALK_ACTIVE, umask: 0x10, cmask: 1, period: 100003}
  - {name: WALK_COMPLETED, umask: 0x0e, period: 100003}
  - {name: WALK_COMPLETED_1G, umask: 0x08}
  - {name: WALK_COMPLETED_2M_4M, umask: 0x04}
  - {name: WALK_COMPLETED_4K, umask: 0x02}
  - {name: WALK_PENDING, umask: 0x10}
- name: DTLB_STORE_MISSES
  code: 0x49
  period: 100003
  masks:
  - {name: MISS_CAUSES_A_WALK, umask: 0x01}
  - {name: STLB_HIT, umask: 0x20}
  - {name: WALK_ACTIVE, umask: 0x10, cmask: 1}
  - {name: WALK_COMPLETED, umask: 0x0e}
  - {name: WALK_COMPLETED_1G, umask: 0x08}
  - {name: WALK_COMPLETED_2M_4M, umask: 0x04}
  - {name: WALK_COMPLETED_4K, umask: 0x02}
  - {name: WALK_PENDING, umask: 0x10, period: 2000003}
- name: EPT
  code: 0x4f
  period: 2000003
  masks:
  - {name: WALK_PENDING, umask: 0x10}
- name: EXE_ACTIVITY
  code: 0xa6
  period: 2000003
  masks:
  - {name: "1_PORTS_UTIL", umask: 0x02}
  - {name: "2_PORTS_UTIL", umask: 0x04}
  - {name: "3_PORTS_UTIL", umask: 0x08}
  - {name: "4_PORTS_UTIL", umask: 0x10}
  - {name: BOUND_ON_STORES, umask: 0x40}
  - {name: EXE_BOUND_0_PORTS, umask: 0x01}
- name: FP_ARITH_INST_RETIRED
  code: 0xc7
  period: 2000003
  masks:
  - {name: "128B_PACKED_DOUBLE", umask: 0x04}
  - {name: "128B_PACKED_SINGLE", umask: 0x08}
  - {name: "256B_PACKED_DOUBLE", umask: 0x10}
  - {name: "256B_PACKED_SINGLE", umask: 0x20}
  - {name: "4_FLOPS", umask: 0x18, period: 1000003}
  - {name: SCALAR, umask: 0x03}
  - {name: SCALAR_DOUBLE, umask: 0x01}
  - {name: SCALAR_SINGLE, umask: 0x02}
  - {name: VECTOR, umask: 0xfc}
- name: FP_ASSIST
  code: 0xca
  period: 100003
  masks:
  - {name: ANY, umask: 0x1e, cmask: 1}
- name: FRONTEND_RETIRED
  code: 0xc6
  period: 100007
  masks:
  - {name: ANY_DSB_MISS, umask: 0x01, frontend: 0x01, notes: [alone]}
  - {name: DSB_MISS, umask: 0x01, frontend: 0x11, notes: [alone]}
  - {name: ITLB_MISS, umask: 0x01, frontend: 0x14, notes: [alone]}
  - {name: L1I_MISS, umask: 0x01, frontend: 0x12, notes: [alone]}
  - {name: L2_MISS, umask: 0x01, frontend: 0x13, notes: [alone]}
  - {name: LATENCY_GE_1, umask: 0x01, frontend: 0x400106, precise: true, notes: [alone]}
  - {name: LATENCY_GE_128, umask: 0x01, frontend: 0x408006, notes: [alone]}
  - {name: LATENCY_GE_16, umask: 0x01, frontend: 0x401006, notes: [alone]}
  - {name: LATENCY_GE_2, umask: 0x01, frontend: 0x400206, notes: [alone]}
  - {name: LATENCY_GE_256, umask: 0x01, frontend: 0x410006, notes: [alone]}
  - {name: LATENCY_GE_2_BUBBLES_GE_1, umask: 0x01, frontend: 0x100206, notes: [alone]}
  - {name: LATENCY_GE_2_BUBBLES_GE_2, umask: 0x01, frontend: 0x200206, notes: [alone]}
  - {name: LATENCY_GE_2_BUBBLES_GE_3, umask: 0x01, frontend: 0x300206, notes: [alone]}
  - {name: LATENCY_GE_32, umask: 0x01, frontend: 0x402006, notes: [alone]}
  - {name: LATENCY_GE_4, umask: 0x01, frontend: 0x400406, notes: [alone]}
  - {name: LATENCY_GE_512, umask: 0x01, frontend: 0x420006, notes: [alone]}
  - {name: LATENCY_GE_64, umask: 0x01, frontend: 0x404006, notes: [alone]}
  - {name: LATENCY_GE_8, umask: 0x01, frontend: 0x400806, notes: [alone]}
  - {name: STLB_MISS, umask: 0x01, frontend: 0x15, notes: [alone]}
- name: HLE_RETIRED
  code: 0xc8
  period: 2000003
  masks:
  - {name: ABORTED, umask: 0x04}
  - {name: ABORTED_EVENTS, umask: 0x80}
  - {name: ABORTED_MEM, umask: 0x08}
  - {name: ABORTED_MEMTYPE, umask: 0x40}
  - {name: ABORTED_TIMER, umask: 0x10}
  - {name: ABORTED_UNFRIENDLY, umask: 0x20}
  - {name: COMMIT, umask: 0x02}
  - {name: START, umask: 0x01}
- name: HW_INTERRUPTS
  code: 0xcb
  period: 203
  masks:
  - {name: RECEIVED, umask: 0x01}
- name: ICACHE_16B
  code: 0x80
  period: 2000003
  masks:
  - {name: IFDATA_STALL, umask: 0x04}
- name: ICACHE_64B
  code: 0x83
  period: 200003
  masks:
  - {name: IFTAG_HIT, umask: 0x01}
  - {name: IFTAG_MISS, umask: 0x02}
  - {name: IFTAG_STALL, umask: 0x04}
- name: ICACHE_TAG
  code: 0x83
  period: 200003
  masks:
  - {name: STALLS, umask: 0x04}
- name: IDQ
  code: 0x79
  period: 2000003
  masks:
  - {name: ALL_DSB_CYCLES_4_UOPS, umask: 0x18, cmask: 4}
  - {name: ALL_DSB_CYCLES_ANY_UOPS, umask: 0x18, cmask: 1}
  - {name: ALL_MITE_CYCLES_4_UOPS, umask: 0x24, cmask: 4}
  - {name: ALL_MITE_CYCLES_ANY_UOPS, umask: 0x24, cmask: 1}
  - {name: DSB_CYCLES, umask: 0x08, cmask: 1}
  - {name: DSB_CYCLES_ANY, umask: 0x18, cmask: 1}
  - {name: DSB_CYCLES_OK, umask: 0x18, cmask: 4}
  - {name: DSB_UOPS, umask: 0x08}
  - {name: MITE_CYCLES, umask: 0x04, cmask: 1}
  - {name: MITE_UOPS, umask: 0x04}
  - {name: MS_CYCLES, umask: 0x30, cmask: 1}
  - {name: MS_DSB_CYCLES, umask: 0x10, cmask: 1}
  - {name: MS_MITE_UOPS, umask: 0x20}
  - {name: MS_SWITCHES, umask: 0x30, cmask: 1, edge: true}
  - {name: MS_UOPS, umask: 0x30}
- name: IDQ_UOPS_NOT_DELIVERED
  code: 0x9c
  period: 2000003
  masks:
  - {name: CORE, umask: 0x01}
  - {name: CYCLES_0_UOPS_DELIV.CORE, umask: 0x01, cmask: 4}
  - {name: CYCLES_FE_WAS_OK, umask: 0x01, cmask: 1, inv: true}
  - {name: CYCLES_LE_1_UOP_DELIV.CORE, umask: 0x01, cmask: 3}
  - {name: CYCLES_LE_2_UOP_DELIV.CORE, umask: 0x01, cmask: 2}
  - {name: CYCLES_LE_3_UOP_DELIV.CORE, umask: 0x01, cmask: 1}
- name: ILD_STALL
  code: 0x87
  period: 2000003
  masks:
  - {name: LCP, umask: 0x01}
- name: INST_DECODED
  code: 0x55
  period: 2000003
  masks:
  - {name: DECODERS, umask: 0x01}
- name: INST_RETIRED
  code: 0xc0
  period: 2000003
  default: ANY
  masks:
  - {name: ANY, umask: 0x00, fixed: 0}
  - {name: ANY_P, umask: 0x00, notes: [errata]}
  - {name: NOP, umask: 0x02, notes: [errata]}
  - {name: PREC_DIST, umask: 0x01, counters: [1], precise: true, notes: [errata]}
  - {name: TOTAL_CYCLES_PS, umask: 0x01, cmask: 10, inv: true, counters: [0, 2, 3], precise: true, notes: [errata]}
- name: INT_MISC
  code: 0x0d
  period: 2000003
  masks:
  - {name: CLEARS_COUNT, umask: 0x01, cmask: 1, edge: true}
  - {name: CLEAR_RESTEER_CYCLES, umask: 0x80}
  - {name: RECOVERY_CYCLES, umask: 0x01}
  - {name: RECOVERY_CYCLES_ANY, umask: 0x01, any: true}
- name: ITLB
  code: 0xae
  period: 100007
  masks:
  - {name: ITLB_FLUSH, umask: 0x01}
- name: ITLB_MISSES
  code: 0x85
  period: 100003
  masks:
  - {name: MISS_CAUSES_A_WALK, umask: 0x01}
  - {name: STLB_HIT, umask: 0x20}
  - {name: WALK_ACTIVE, umask: 0x10, cmask: 1}
  - {name: WALK_COMPLETED, umask: 0x0e}
  - {name: WALK_COMPLETED_1G, umask: 0x08}
  - {name: WALK_COMPLETED_2M_4M, umask: 0x04}
  - {name: WALK_COMPLETED_4K, umask: 0x02}
  - {name: WALK_PENDING, umask: 0x10}
- name: L1D
  code: 0x51
  period: 2000003
  masks:
  - {name: REPLACEMENT, umask: 0x01}
- name: L1D_PEND_MISS
  code: 0x48
  period: 2000003
  masks:
  - {name: FB_FULL, umask: 0x02}
  - {name: PENDING, umask: 0x01}
  - {name: PENDING_CYCLES, umask: 0x01, cmask: 1}
  - {name: PENDING_CYCLES_ANY, umask: 0x01, cmask: 1, any: true}
- name: L2_LINES_IN
  code: 0xf1
  period: 100003
  masks:
  - {name: ALL, umask: 0x1f}
- name: L2_LINES_OUT
  code: 0xf2
  period: 200003
  masks:
  - {name: NON_SILENT, umask: 0x02}
  - {name: SILENT, umask: 0x01}
  - {name: USELESS_HWPF, umask: 0x04}
  - {name: USELESS_PREF, umask: 0x04, notes: [deprecated]}
- name: L2_RQSTS
  code: 0x24
  period: 200003
  masks:
  - {name: ALL_CODE_RD, umask: 0xe4}
  - {name: ALL_DEMAND_DATA_RD, umask: 0xe1}
  - {name: ALL_DEMAND_MISS, umask: 0x27}
  - {name: ALL_DEMAND_REFERENCES, umask: 0xe7}
  - {name: ALL_PF, umask: 0xf8}
  - {name: ALL_RFO, umask: 0xe2}
  - {name: CODE_RD_HIT, umask: 0xc4}
  - {name: CODE_RD_MISS, umask: 0x24}
  - {name: DEMAND_DATA_RD_HIT, umask: 0xc1}
  - {name: DEMAND_DATA_RD_MISS, umask: 0x21}
  - {name: MISS, umask: 0x3f}
  - {name: PF_HIT, umask: 0xd8}
  - {name: PF_MISS, umask: 0x38}
  - {name: REFERENCES, umask: 0xff}
  - {name: RFO_HIT, umask: 0xc2}
  - {name: RFO_MISS, umask: 0x22}
- name: L2_TRANS
  code: 0xf0
  period: 200003
  masks:
  - {name: L2_WB, umask: 0x40}
- name: LD_BLOCKS
  code: 0x03
  period: 100003
  masks:
  - {name: NO_SR, umask: 0x08}
  - {name: STORE_FORWARD, umask: 0x02}
- name: LD_BLOCKS_PARTIAL
  code: 0x07
  period: 100003
  masks:
  - {name: ADDRESS_ALIAS, umask: 0x01}
- name: LOAD_HIT_PRE
  code: 0x4c
  period: 100003
  masks:
  - {name: SW_PF, umask: 0x01}
- name: LONGEST_LAT_CACHE
  code: 0x2e
  period: 100003
  masks:
  - {name: MISS, umask: 0x41, notes: [errata]}
  - {name: REFERENCE, umask: 0x4f, notes: [errata]}
- name: LSD
  code: 0xa8
  period: 2000003
  masks:
  - {name: CYCLES_4_UOPS, umask: 0x01, cmask: 4}
  - {name: CYCLES_ACTIVE, umask: 0x01, cmask: 1}
  - {name: CYCLES_OK, umask: 0x01, cmask: 4}
  - {name: UOPS, umask: 0x01}
- name: MACHINE_CLEARS
  code: 0xc3
  period: 100003
  masks:
  - {name: COUNT, umask: 0x01, cmask: 1, edge: true}
  - {name: MEMORY_ORDERING, umask: 0x02, notes: [errata]}
  - {name: SMC, umask: 0x04}
- name: MEM_INST_RETIRED
  code: 0xd0
  period: 100003
  default: ANY
  masks:
  - {name: ALL_LOADS, umask: 0x81, period: 2000003}
  - {name: ALL_STORES, umask: 0x82, period: 2000003}
  - {name: ANY, umask: 0x83, period: 2000003}
  - {name: LOCK_LOADS, umask: 0x21, period: 100007}
  - {name: SPLIT_LOADS, umask: 0x41}
  - {name: SPLIT_STORES, umask: 0x42}
  - {name: STLB_MISS_LOADS, umask: 0x11}
  - {name: STLB_MISS_STORES, umask: 0x12}
- name: MEM_LOAD_L3_HIT_RETIRED
  code: 0xd2
  period: 20011
  masks:
  - {name: XSNP_HIT, umask: 0x02}
  - {name: XSNP_HITM, umask: 0x04}
  - {name: XSNP_MISS, umask: 0x01}
  - {name: XSNP_NONE, umask: 0x08, period: 100003}
- name: MEM_LOAD_MISC_RETIRED
  code: 0xd4
  period: 100007
  masks:
  - {name: UC, umask: 0x04}
- name: MEM_LOAD_RETIRED
  code: 0xd1
  period: 100007
  masks:
  - {name: FB_HIT, umask: 0x40}
  - {name: L1_HIT, umask: 0x01, period: 2000003}
  - {name: L1_MISS, umask: 0x08, period: 100003}
  - {name: L2_HIT, umask: 0x02, period: 100003}
  - {name: L2_MISS, umask: 0x10, period: 50021}
  - {name: L3_HIT, umask: 0x04, period: 50021}
  - {name: L3_MISS, umask: 0x20}
- name: MEM_TRANS_RETIRED
  code: 0xcd
  masks:
  - {name: LOAD_LATENCY_GT_128, umask: 0x01, ldlat: 0x80, precise: true, period: 1009, notes: [alone]}
  - {name: LOAD_LATENCY_GT_16, umask: 0x01, ldlat: 0x10, precise: true, period: 20011, notes: [alone]}
  - {name: LOAD_LATENCY_GT_256, umask: 0x01, ldlat: 0x100, precise: true, period: 503, notes: [alone]}
  - {name: LOAD_LATENCY_GT_32, umask: 0x01, ldlat: 0x20, precise: true, period: 100007, notes: [alone]}
  - {name: LOAD_LATENCY_GT_4, umask: 0x01, ldlat: 0x04, precise: true, period: 100003, notes: [alone]}
  - {name: LOAD_LATENCY_GT_512, umask: 0x01, ldlat: 0x200, precise: true, period: 101, notes: [alone]}
  - {name: LOAD_LATENCY_GT_64, umask: 0x01, ldlat: 0x40, precise: true, period: 2003, notes: [alone]}
  - {name: LOAD_LATENCY_GT_8, umask: 0x01, ldlat: 0x08, precise: true, period: 50021, notes: [alone]}
- name: OFFCORE_REQUESTS
  code: 0xb0
  period: 100003
  masks:
  - {name: ALL_DATA_RD, umask: 0x08}
  - {name: ALL_REQUESTS, umask: 0x80}
  - {name: DEMAND_CODE_RD, umask: 0x02}
  - {name: DEMAND_DATA_RD, umask: 0x01}
  - {name: DEMAND_RFO, umask: 0x04}
  - {name: L3_MISS_DEMAND_DATA_RD, umask: 0x10}
- name: OFFCORE_REQUESTS_BUFFER
  code: 0xb2
  period: 2000003
  masks:
  - {name: SQ_FULL, umask: 0x01}
- name: OFFCORE_REQUESTS_OUTSTANDING
  code: 0x60
  period: 2000003
  masks:
  - {name: ALL_DATA_RD, umask: 0x08}
  - {name: CYCLES_WITH_DATA_RD, umask: 0x08, cmask: 1}
  - {name: CYCLES_WITH_DEMAND_CODE_RD, umask: 0x02, cmask: 1}
  - {name: CYCLES_WITH_DEMAND_DATA_RD, umask: 0x01, cmask: 1}
  - {name: CYCLES_WITH_DEMAND_RFO, umask: 0x04, cmask: 1}
  - {name: CYCLES_WITH_L3_MISS_DEMAND_DATA_RD, umask: 0x10, cmask: 1}
  - {name: DEMAND_CODE_RD, umask: 0x02}
  - {name: DEMAND_DATA_RD, umask: 0x01}
  - {name: DEMAND_DATA_RD_GE_6, umask: 0x01, cmask: 6}
  - {name: DEMAND_RFO, umask: 0x04}
  - {name: L3_MISS_DEMAND_DATA_RD, umask: 0x10}
  - {name: L3_MISS_DEMAND_DATA_RD_GE_6, umask: 0x10, cmask: 6}
- name: OTHER_ASSISTS
  code: 0xc1
  period: 100003
  masks:
  - {name: ANY, umask: 0x3f}
- name: PARTIAL_RAT_STALLS
  code: 0x59
  period: 2000003
  masks:
  - {name: SCOREBOARD, umask: 0x01}
- name: RESOURCE_STALLS
  code: 0xa2
  period: 2000003
  default: ANY
  masks:
  - {name: ANY, umask: 0x01}
  - {name: SB, umask: 0x08}
- name: ROB_MISC_EVENTS
  code: 0xcc
  period: 2000003
  masks:
  - {name: LBR_INSERTS, umask: 0x20}
  - {name: PAUSE_INST, umask: 0x40}
- name: RS_EVENTS
  code: 0x5e
  period: 2000003
  masks:
  - {name: EMPTY_CYCLES, umask: 0x01}
  - {name: EMPTY_END, umask: 0x01, cmask: 1, inv: true, edge: true}
- name: RTM_RETIRED
  code: 0xc9
  period: 2000003
  masks:
  - {name: ABORTED, umask: 0x04, precise: true}
  - {name: ABORTED_EVENTS, umask: 0x80}
  - {name: ABORTED_MEM, umask: 0x08}
  - {name: ABORTED_MEMTYPE, umask: 0x40}
  - {name: ABORTED_TIMER, umask: 0x10}
  - {name: ABORTED_UNFRIENDLY, umask: 0x20}
  - {name: COMMIT, umask: 0x02}
  - {name: START, umask: 0x01}
- name: SQ_MISC
  code: 0xf4
  period: 100003
  masks:
  - {name: SPLIT_LOCK, umask: 0x10}
- name: SW_PREFETCH_ACCESS
  code: 0x32
  period: 2000003
  default: ANY
  masks:
  - {name: ANY, umask: 0x0f}
  - {name: NTA, umask: 0x01}
  - {name: PREFETCHW, umask: 0x08}
  - {name: T0, umask: 0x02}
  - {name: T1_T2, umask: 0x04}
- name: TLB_FLUSH
  code: 0xbd
  period: 100007
  masks:
  - {name: DTLB_THREAD, umask: 0x01}
  - {name: STLB_ANY, umask: 0x20}
- name: TX_EXEC
  code: 0x5d
  period: 2000003
  masks:
  - {name: MISC1, umask: 0x01}
  - {name: MISC2, umask: 0x02}
  - {name: MISC3, umask: 0x04}
  - {name: MISC4, umask: 0x08}
  - {name: MISC5, umask: 0x10}
- name: TX_MEM
  code: 0x54
  period: 2000003
  masks:
  - {name: ABORT_CAPACITY, umask: 0x02}
  - {name: ABORT_CONFLICT, umask: 0x01}
  - {name: ABORT_HLE_ELISION_BUFFER_MISMATCH, umask: 0x10}
  - {name: ABORT_HLE_ELISION_BUFFER_NOT_EMPTY, umask: 0x08}
  - {name: ABORT_HLE_ELISION_BUFFER_UNSUPPORTED_ALIGNMENT, umask: 0x20}
  - {name: ABORT_HLE_STORE_TO_ELIDED_LOCK, umask: 0x04}
  - {name: HLE_ELISION_BUFFER_FULL, umask: 0x40}
- name: UOPS_DISPATCHED_PORT
  code: 0xa1
  period: 2000003
  masks:
  - {name: PORT_0, umask: 0x01}
  - {name: PORT_1, umask: 0x02}
  - {name: PORT_2, umask: 0x04}
  - {name: PORT_3, umask: 0x08}
  - {name: PORT_4, umask: 0x10}
  - {name: PORT_5, umask: 0x20}
  - {name: PORT_6, umask: 0x40}
  - {name: PORT_7, umask: 0x80}
- name: UOPS_EXECUTED
  code: 0xb1
  period: 2000003
  masks:
  - {name: CORE, umask: 0x02}
  - {name: CORE_CYCLES_GE_1, umask: 0x02, cmask: 1}
  - {name: CORE_CYCLES_GE_2, umask: 0x02, cmask: 2}
  - {name: CORE_CYCLES_GE_3, umask: 0x02, cmask: 3}
  - {name: CORE_CYCLES_GE_4, umask: 0x02, cmask: 4}
  - {name: CORE_CYCLES_NONE, umask: 0x02, cmask: 1, inv: true}
  - {name: CYCLES_GE_1_UOP_EXEC, umask: 0x01, cmask: 1}
  - {name: CYCLES_GE_2_UOPS_EXEC, umask: 0x01, cmask: 2}
  - {name: CYCLES_GE_3_UOPS_EXEC, umask: 0x01, cmask: 3}
  - {name: CYCLES_GE_4_UOPS_EXEC, umask: 0x01, cmask: 4}
  - {name: STALL_CYCLES, umask: 0x01, cmask: 1, inv: true}
  - {name: THREAD, umask: 0x01}
  - {name: X87, umask: 0x10}
- name: UOPS_ISSUED
  code: 0x0e
  period: 2000003
  default: ANY
  masks:
  - {name: ANY, umask: 0x01}
  - {name: SLOW_LEA, umask: 0x20}
  - {name: STALL_CYCLES, umask: 0x01, cmask: 1, inv: true}
  - {name: VECTOR_WIDTH_MISMATCH, umask: 0x02}
- name: UOPS_RETIRED
  code: 0xc2
  period: 2000003
  masks:
  - {name: MACRO_FUSED, umask: 0x04}
  - {name: RETIRE_SLOTS, umask: 0x02}
  - {name: STALL_CYCLES, umask: 0x02, cmask: 1, inv: true}
  - {name: TOTAL_CYCLES, umask: 0x02, cmask: 16, inv: true}
