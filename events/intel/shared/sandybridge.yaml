# What sandybridge and jaketown have in common.
events:
- name: AGU_BYPASS_CANCEL
  code: 0xb6
  period: 100003
  masks:
  - {name: COUNT, umask: 0x01}
- name: ARITH
  code: 0x14
  masks:
  - {name: FPU_DIV, umask: 0x01, cmask: 1, edge: true, period: 100003}
  - {name: FPU_DIV_ACTIVE, umask: 0x01, period: 2000003}
- name: BACLEARS
  code: 0xe6
  period: 100003
  masks:
  - {name: ANY, umask: 0x1f}
- name: BR_INST_EXEC
  code: 0x88
  period: 200003
  default: ALL_BRANCHES
  masks:
  - {name: ALL_BRANCHES, umask: 0xff}
  - {name: ALL_CONDITIONAL, umask: 0xc1}
  - {name: ALL_DIRECT_JMP, umask: 0xc2}
  - {name: ALL_DIRECT_NEAR_CALL, umask: 0xd0}
  - {name: ALL_INDIRECT_JUMP_NON_CALL_RET, umask: 0xc4}
  - {name: ALL_INDIRECT_NEAR_RETURN, umask: 0xc8}
  - {name: NONTAKEN_CONDITIONAL, umask: 0x41}
  - {name: TAKEN_CONDITIONAL, umask: 0x81}
  - {name: TAKEN_DIRECT_JUMP, umask: 0x82}
  - {name: TAKEN_DIRECT_NEAR_CALL, umask: 0x90}
  - {name: TAKEN_INDIRECT_JUMP_NON_CALL_RET, umask: 0x84}
  - {name: TAKEN_INDIRECT_NEAR_CALL, umask: 0xa0}
  - {name: TAKEN_INDIRECT_NEAR_RETURN, umask: 0x88}
- name: BR_INST_RETIRED
  code: 0xc4
  period: 400009
  default: ALL_BRANCHES
  masks:
  - {name: ALL_BRANCHES, umask: 0x00}
  - {name: ALL_BRANCHES_PEBS, umask: 0x04, precise: true}
  - {name: CONDITIONAL, umask: 0x01}
  - {name: FAR_BRANCH, umask: 0x40, period: 100007}
  - {name: NEAR_CALL, umask: 0x02, period: 100007}
  - {name: NEAR_RETURN, umask: 0x08, period: 100007}
  - {name: NEAR_TAKEN, umask: 0x20}
  - {name: NOT_TAKEN, umask: 0x10}
- name: BR_MISP_EXEC
  code: 0x89
  period: 200003
  default: ALL_BRANCHES
  masks:
  - {name: ALL_BRANCHES, umask: 0xff}
  - {name: ALL_CONDITIONAL, umask: 0xc1}
  - {name: ALL_DIRECT_NEAR_CALL, umask: 0xd0}
  - {name: ALL_INDIRECT_JUMP_NON_CALL_RET, umask: 0xc4}
  - {name: INDIRECT, umask: 0xe4}
  - {name: NONTAKEN_CONDITIONAL, umask: 0x41}
  - {name: TAKEN_CONDITIONAL, umask: 0x81}
  - {name: TAKEN_DIRECT_NEAR_CALL, umask: 0x90}
  - {name: TAKEN_INDIRECT_JUMP_NON_CALL_RET, umask: 0x84}
  - {name: TAKEN_INDIRECT_NEAR_CALL, umask: 0xa0}
  - {name: TAKEN_RETURN_NEAR, umask: 0x88}
- name: BR_MISP_RETIRED
  code: 0xc5
  period: 400009
  default: ALL_BRANCHES
  masks:
  - {name: ALL_BRANCHES, umask: 0x00}
  - {name: ALL_BRANCHES_PEBS, umask: 0x04, precise: true}
  - {name: CONDITIONAL, umask: 0x01}
  - {name: NEAR_CALL, umask: 0x02, period: 100007}
  - {name: NOT_TAKEN, umask: 0x10}
  - {name: TAKEN, umask: 0x20}
- name: CPL_CYCLES
  code: 0x5c
  period: 2000003
  masks:
  - {name: RING0, umask: 0x01}
  - {name: RING0_TRANS, umask: 0x01, cmask: 1, edge: true, period: 100007}
  - {name: RING123, umask: 0x02}
- name: CPU_CLK_THREAD_UNHALTED
  code: 0x3c
  period: 2000003
  masks:
  - {name: ONE_THREAD_ACTIVE, umask: 0x02}
  - {name: REF_XCLK, umask: 0x01}
  - {name: REF_XCLK_ANY, umask: 0x01, any: true}
- name: CPU_CLK_UNHALTED
  code: 0x3c
  period: 2000003
  default: THREAD
  masks:
  - {name: ONE_THREAD_ACTIVE, umask: 0x02}
  - {name: REF_TSC, code: 0x00, umask: 0x03, fixed: 2}
  - {name: REF_XCLK, umask: 0x01}
  - {name: REF_XCLK_ANY, umask: 0x01, any: true}
  - {name: THREAD, umask: 0x00, fixed: 1}
  - {name: THREAD_ANY, umask: 0x00, any: true, fixed: 1}
  - {name: THREAD_P, umask: 0x00}
  - {name: THREAD_P_ANY, umask: 0x00, any: true}
- name: CYCLE_ACTIVITY
  code: 0xa3
  period: 2000003
  masks:
  - {name: CYCLES_L1D_PENDING, umask: 0x02, cmask: 2, counters: [2]}
  - {name: CYCLES_L2_PENDING, umask: 0x01, cmask: 1}
  - {name: CYCLES_NO_DISPATCH, umask: 0x04, cmask: 4}
  - {name: STALLS_L1D_PENDING, umask: 0x06, cmask: 6, counters: [2]}
  - {name: STALLS_L2_PENDING, umask: 0x05, cmask: 5}
- name: DSB2MITE_SWITCHES
  code: 0xab
  period: 2000003
  masks:
  - {name: COUNT, umask: 0x01}
  - {name: PENALTY_CYCLES, umask: 0x02}
- name: DSB_FILL
  code: 0xac
  period: 2000003
  masks:
  - {name: ALL_CANCEL, umask: 0x0a}
  - {name: EXCEED_DSB_LINES, umask: 0x08}
  - {name: OTHER_CANCEL, umask: 0x02}
- name: DTLB_LOAD_MISSES
  code: 0x08
  period: 100003
  masks:
  - {name: MISS_CAUSES_A_WALK, umask: 0x01}
  - {name: STLB_HIT, umask: 0x10}
  - {name: WALK_COMPLETED, umask: 0x02}
  - {name: WALK_DURATION, umask: 0x04, period: 2000003}
- name: DTLB_STORE_MISSES
  code: 0x49
  period: 100003
  masks:
  - {name: MISS_CAUSES_A_WALK, umask: 0x01}
  - {name: STLB_HIT, umask: 0x10}
  - {name: WALK_COMPLETED, umask: 0x02}
  - {name: WALK_DURATION, umask: 0x04, period: 2000003}
- name: EPT
  code: 0x4f
  period: 2000003
  masks:
  - {name: WALK_CYCLES, umask: 0x10}
- name: FP_ASSIST
  code: 0xca
  period: 100003
  default: ANY
  masks:
  - {name: ANY, umask: 0x1e, cmask: 1}
  - {name: SIMD_INPUT, umask: 0x10}
  - {name: SIMD_OUTPUT, umask: 0x08}
  - {name: X87_INPUT, umask: 0x04}
  - {name: X87_OUTPUT, umask: 0x02}
- name: FP_COMP_OPS_EXE
  code: 0x10
  period: 2000003
  masks:
  - {name: SSE_PACKED_DOUBLE, umask: 0x10}
  - {name: SSE_PACKED_SINGLE, umask: 0x40}
  - {name: SSE_SCALAR_DOUBLE, umask: 0x80}
  - {name: SSE_SCALAR_SINGLE, umask: 0x20}
  - {name: X87, umask: 0x01}
- name: HW_PRE_REQ
  code: 0x4e
  period: 2000003
  masks:
  - {name: DL1_MISS, umask: 0x02}
- name: ICACHE
  code: 0x80
  masks:
  - {name: HIT, umask: 0x01, period: 2000003}
  - {name: MISSES, umask: 0x02, period: 200003}
- name: IDQ
  code: 0x79
  period: 2000003
  masks:
  - {name: ALL_DSB_CYCLES_4_UOPS, umask: 0x18, cmask: 4}
  - {name: ALL_DSB_CYCLES_ANY_UOPS, umask: 0x18, cmask: 1}
  - {name: ALL_MITE_CYCLES_4_UOPS, umask: 0x24, cmask: 4}
  - {name: ALL_MITE_CYCLES_ANY_UOPS, umask: 0x24, cmask: 1}
  - {name: DSB_CYCLES, umask: 0x08, cmask: 1}
  - {name: DSB_UOPS, umask: 0x08}
  - {name: EMPTY, umask: 0x02}
  - {name: MITE_ALL_UOPS, umask: 0x3c}
  - {name: MITE_CYCLES, umask: 0x04, cmask: 1}
  - {name: MITE_UOPS, umask: 0x04}
  - {name: MS_CYCLES, umask: 0x30, cmask: 1}
  - {name: MS_DSB_CYCLES, umask: 0x10, cmask: 1}
  - {name: MS_DSB_OCCUR, umask: 0x10, cmask: 1, edge: true}
  - {name: MS_DSB_UOPS, umask: 0x10}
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
  - {name: CYCLES_GE_1_UOP_DELIV.CORE, umask: 0x01, cmask: 4, inv: true}
  - {name: CYCLES_LE_1_UOP_DELIV.CORE, umask: 0x01, cmask: 3}
  - {name: CYCLES_LE_2_UOP_DELIV.CORE, umask: 0x01, cmask: 2}
  - {name: CYCLES_LE_3_UOP_DELIV.CORE, umask: 0x01, cmask: 1}
- name: ILD_STALL
  code: 0x87
  period: 2000003
  masks:
  - {name: IQ_FULL, umask: 0x04}
  - {name: LCP, umask: 0x01}
- name: INSTS_WRITTEN_TO_IQ
  code: 0x17
  period: 2000003
  masks:
  - {name: INSTS, umask: 0x01}
- name: INST_RETIRED
  code: 0xc0
  period: 2000003
  default: ANY
  masks:
  - {name: ANY, umask: 0x00, fixed: 0}
  - {name: ANY_P, umask: 0x00}
  - {name: PREC_DIST, umask: 0x01, counters: [1], precise: true, notes: [alone]}
- name: INT_MISC
  code: 0x0d
  period: 2000003
  masks:
  - {name: RAT_STALL_CYCLES, umask: 0x40}
  - {name: RECOVERY_CYCLES, umask: 0x03, cmask: 1}
  - {name: RECOVERY_CYCLES_ANY, umask: 0x03, cmask: 1, any: true}
  - {name: RECOVERY_STALLS_COUNT, umask: 0x03, cmask: 1, edge: true}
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
  - {name: STLB_HIT, umask: 0x10}
  - {name: WALK_COMPLETED, umask: 0x02}
  - {name: WALK_DURATION, umask: 0x04, period: 2000003}
- name: L1D
  code: 0x51
  period: 2000003
  masks:
  - {name: ALLOCATED_IN_M, umask: 0x02}
  - {name: ALL_M_REPLACEMENT, umask: 0x08}
  - {name: EVICTION, umask: 0x04}
  - {name: REPLACEMENT, umask: 0x01}
- name: L1D_BLOCKS
  code: 0xbf
  period: 100003
  masks:
  - {name: BANK_CONFLICT_CYCLES, umask: 0x05, cmask: 1}
- name: L1D_PEND_MISS
  code: 0x48
  period: 2000003
  masks:
  - {name: FB_FULL, umask: 0x02, cmask: 1}
  - {name: PENDING, umask: 0x01, counters: [2]}
  - {name: PENDING_CYCLES, umask: 0x01, cmask: 1, counters: [2]}
  - {name: PENDING_CYCLES_ANY, umask: 0x01, cmask: 1, any: true, counters: [2]}
- name: L2_L1D_WB_RQSTS
  code: 0x28
  period: 200003
  default: ALL
  masks:
  - {name: ALL, umask: 0x0f}
  - {name: HIT_E, umask: 0x04}
  - {name: HIT_M, umask: 0x08}
  - {name: HIT_S, umask: 0x02}
  - {name: MISS, umask: 0x01}
- name: L2_LINES_IN
  code: 0xf1
  period: 100003
  default: ALL
  masks:
  - {name: ALL, umask: 0x07}
  - {name: E, umask: 0x04}
  - {name: I, umask: 0x01}
  - {name: S, umask: 0x02}
- name: L2_LINES_OUT
  code: 0xf2
  period: 100003
  masks:
  - {name: DEMAND_CLEAN, umask: 0x01}
  - {name: DEMAND_DIRTY, umask: 0x02}
  - {name: DIRTY_ALL, umask: 0x0a}
  - {name: PF_CLEAN, umask: 0x04}
  - {name: PF_DIRTY, umask: 0x08}
- name: L2_RQSTS
  code: 0x24
  period: 200003
  masks:
  - {name: ALL_CODE_RD, umask: 0x30}
  - {name: ALL_DEMAND_DATA_RD, umask: 0x03}
  - {name: ALL_PF, umask: 0xc0}
  - {name: ALL_RFO, umask: 0x0c}
  - {name: CODE_RD_HIT, umask: 0x10}
  - {name: CODE_RD_MISS, umask: 0x20}
  - {name: DEMAND_DATA_RD_HIT, umask: 0x01}
  - {name: PF_HIT, umask: 0x40}
  - {name: PF_MISS, umask: 0x80}
  - {name: RFO_HIT, umask: 0x04}
  - {name: RFO_MISS, umask: 0x08}
- name: L2_STORE_LOCK_RQSTS
  code: 0x27
  period: 200003
  default: ALL
  masks:
  - {name: ALL, umask: 0x0f}
  - {name: HIT_E, umask: 0x04}
  - {name: HIT_M, umask: 0x08}
  - {name: MISS, umask: 0x01}
- name: L2_TRANS
  code: 0xf0
  period: 200003
  masks:
  - {name: ALL_PF, umask: 0x08}
  - {name: ALL_REQUESTS, umask: 0x80}
  - {name: CODE_RD, umask: 0x04}
  - {name: DEMAND_DATA_RD, umask: 0x01}
  - {name: L1D_WB, umask: 0x10}
  - {name: L2_FILL, umask: 0x20}
  - {name: L2_WB, umask: 0x40}
  - {name: RFO, umask: 0x02}
- name: LD_BLOCKS
  code: 0x03
  period: 100003
  masks:
  - {name: ALL_BLOCK, umask: 0x10}
  - {name: DATA_UNKNOWN, umask: 0x01}
  - {name: NO_SR, umask: 0x08}
  - {name: STORE_FORWARD, umask: 0x02}
- name: LD_BLOCKS_PARTIAL
  code: 0x07
  period: 100003
  masks:
  - {name: ADDRESS_ALIAS, umask: 0x01}
  - {name: ALL_STA_BLOCK, umask: 0x08}
- name: LOAD_HIT_PRE
  code: 0x4c
  period: 100003
  masks:
  - {name: HW_PF, umask: 0x02}
  - {name: SW_PF, umask: 0x01}
- name: LOCK_CYCLES
  code: 0x63
  period: 2000003
  masks:
  - {name: CACHE_LOCK_DURATION, umask: 0x02}
  - {name: SPLIT_LOCK_UC_LOCK_DURATION, umask: 0x01}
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
  - {name: CYCLES_4_UOPS, umask: 0x01, cmask: 4}
  - {name: CYCLES_ACTIVE, umask: 0x01, cmask: 1}
  - {name: UOPS, umask: 0x01}
- name: MACHINE_CLEARS
  code: 0xc3
  period: 100003
  masks:
  - {name: COUNT, umask: 0x01, cmask: 1, edge: true}
  - {name: MASKMOV, umask: 0x20}
  - {name: MEMORY_ORDERING, umask: 0x02}
  - {name: SMC, umask: 0x04}
- name: MEM_LOAD_UOPS_LLC_HIT_RETIRED
  code: 0xd2
  period: 20011
  masks:
  - {name: XSNP_HIT, umask: 0x02}
  - {name: XSNP_HITM, umask: 0x04}
  - {name: XSNP_MISS, umask: 0x01}
  - {name: XSNP_NONE, umask: 0x08, period: 100003}
- name: MEM_LOAD_UOPS_RETIRED
  code: 0xd1
  period: 100003
  masks:
  - {name: HIT_LFB, umask: 0x40}
  - {name: L1_HIT, umask: 0x01, period: 2000003}
  - {name: L2_HIT, umask: 0x02}
  - {name: LLC_HIT, umask: 0x04, period: 50021}
- name: MEM_TRANS_RETIRED
  code: 0xcd
  counters: [3]
  masks:
  - {name: LOAD_LATENCY_GT_128, umask: 0x01, ldlat: 0x80, precise: true, period: 1009, notes: [alone]}
  - {name: LOAD_LATENCY_GT_16, umask: 0x01, ldlat: 0x10, precise: true, period: 20011, notes: [alone]}
  - {name: LOAD_LATENCY_GT_256, umask: 0x01, ldlat: 0x100, precise: true, period: 503, notes: [alone]}
  - {name: LOAD_LATENCY_GT_32, umask: 0x01, ldlat: 0x20, precise: true, period: 100007, notes: [alone]}
  - {name: LOAD_LATENCY_GT_4, umask: 0x01, ldlat: 0x04, precise: true, period: 100003, notes: [alone]}
  - {name: LOAD_LATENCY_GT_512, umask: 0x01, ldlat: 0x200, precise: true, period: 101, notes: [alone]}
  - {name: LOAD_LATENCY_GT_64, umask: 0x01, ldlat: 0x40, precise: true, period: 2003, notes: [alone]}
  - {name: LOAD_LATENCY_GT_8, umask: 0x01, ldlat: 0x08, precise: true, period: 50021, notes: [alone]}
  - {name: PRECISE_STORE, umask: 0x02, precise: true, period: 2000003, notes: [alone]}
- name: MEM_UOPS_RETIRED
  code: 0xd0
  period: 100003
  masks:
  - {name: ALL_LOADS, umask: 0x81, period: 2000003}
  - {name: ALL_STORES, umask: 0x82, period: 2000003}
  - {name: LOCK_LOADS, umask: 0x21, period: 100007}
  - {name: SPLIT_LOADS, umask: 0x41}
  - {name: SPLIT_STORES, umask: 0x42}
  - {name: STLB_MISS_LOADS, umask: 0x11}
  - {name: STLB_MISS_STORES, umask: 0x12}
- name: MISALIGN_MEM_REF
  code: 0x05
  period: 2000003
  masks:
  - {name: LOADS, umask: 0x01}
  - {name: STORES, umask: 0x02}
- name: OFFCORE_REQUESTS
  code: 0xb0
  period: 100003
  masks:
  - {name: ALL_DATA_RD, umask: 0x08}
  - {name: DEMAND_CODE_RD, umask: 0x02}
  - {name: DEMAND_DATA_RD, umask: 0x01}
  - {name: DEMAND_RFO, umask: 0x04}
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
  - {name: CYCLES_WITH_DEMAND_DATA_RD, umask: 0x01, cmask: 1}
  - {name: CYCLES_WITH_DEMAND_RFO, umask: 0x04, cmask: 1}
  - {name: DEMAND_DATA_RD, umask: 0x01}
  - {name: DEMAND_DATA_RD_C6, umask: 0x01, cmask: 6}
  - {name: DEMAND_RFO, umask: 0x04}
- name: OFFCORE_RESPONSE
  code: 0xb7
  period: 100003
  masks:
  - {name: ALL_DATA_RD.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x105b3}
  - {name: ALL_DATA_RD.LLC_HIT.HITM_OTHER_CORE, umask: 0x01, offcore_rsp: 0x10003c0091}
  - {name: ALL_DATA_RD.LLC_HIT.HIT_OTHER_CORE_NO_FWD, umask: 0x01, offcore_rsp: 0x4003c0091}
  - {name: ALL_DATA_RD.LLC_HIT.NO_SNOOP_NEEDED, umask: 0x01, offcore_rsp: 0x1003c0091}
  - {name: ALL_DATA_RD.LLC_HIT.SNOOP_MISS, umask: 0x01, offcore_rsp: 0x2003c0091}
  - {name: ALL_PF_DATA_RD.LLC_HIT.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3f803c0090}
  - {name: ALL_PF_DATA_RD.LLC_HIT.HITM_OTHER_CORE, umask: 0x01, offcore_rsp: 0x10003c0090}
  - {name: ALL_PF_DATA_RD.LLC_HIT.HIT_OTHER_CORE_NO_FWD, umask: 0x01, offcore_rsp: 0x4003c0090}
  - {name: ALL_PF_DATA_RD.LLC_HIT.NO_SNOOP_NEEDED, umask: 0x01, offcore_rsp: 0x1003c0090}
  - {name: ALL_PF_DATA_RD.LLC_HIT.SNOOP_MISS, umask: 0x01, offcore_rsp: 0x2003c0090}
  - {name: ALL_READS.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x107f7}
  - {name: ALL_READS.LLC_HIT.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3f803c03f7}
  - {name: ALL_READS.LLC_HIT.HITM_OTHER_CORE, umask: 0x01, offcore_rsp: 0x10003c03f7}
  - {name: ALL_READS.LLC_HIT.HIT_OTHER_CORE_NO_FWD, umask: 0x01, offcore_rsp: 0x4003c03f7}
  - {name: ALL_READS.LLC_HIT.NO_SNOOP_NEEDED, umask: 0x01, offcore_rsp: 0x1003c03f7}
  - {name: ALL_READS.LLC_HIT.SNOOP_MISS, umask: 0x01, offcore_rsp: 0x2003c03f7}
  - {name: ALL_RFO.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10122}
  - {name: COREWB.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10008}
  - {name: DEMAND_CODE_RD.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10004}
  - {name: DEMAND_CODE_RD.LLC_HIT.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3f803c0004}
  - {name: DEMAND_DATA_RD.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10001}
  - {name: DEMAND_DATA_RD.LLC_HIT.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3f803c0001}
  - {name: DEMAND_DATA_RD.LLC_HIT.HITM_OTHER_CORE, umask: 0x01, offcore_rsp: 0x10003c0001}
  - {name: DEMAND_DATA_RD.LLC_HIT.HIT_OTHER_CORE_NO_FWD, umask: 0x01, offcore_rsp: 0x4003c0001}
  - {name: DEMAND_DATA_RD.LLC_HIT.NO_SNOOP_NEEDED, umask: 0x01, offcore_rsp: 0x1003c0001}
  - {name: DEMAND_DATA_RD.LLC_HIT.SNOOP_MISS, umask: 0x01, offcore_rsp: 0x2003c0001}
  - {name: DEMAND_RFO.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10002}
  - {name: OTHER.LRU_HINTS, umask: 0x01, offcore_rsp: 0x803c8000}
  - {name: PF_L2_CODE_RD.LLC_HIT.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3f803c0040}
  - {name: PF_L2_DATA_RD.LLC_HIT.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3f803c0010}
  - {name: PF_L2_DATA_RD.LLC_HIT.HITM_OTHER_CORE, umask: 0x01, offcore_rsp: 0x10003c0010}
  - {name: PF_L2_DATA_RD.LLC_HIT.HIT_OTHER_CORE_NO_FWD, umask: 0x01, offcore_rsp: 0x4003c0010}
  - {name: PF_L2_DATA_RD.LLC_HIT.NO_SNOOP_NEEDED, umask: 0x01, offcore_rsp: 0x1003c0010}
  - {name: PF_L2_DATA_RD.LLC_HIT.SNOOP_MISS, umask: 0x01, offcore_rsp: 0x2003c0010}
  - {name: PF_LLC_CODE_RD.LLC_HIT.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3f803c0200}
  - {name: PF_LLC_DATA_RD.LLC_HIT.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3f803c0080}
  - {name: PF_LLC_DATA_RD.LLC_HIT.HITM_OTHER_CORE, umask: 0x01, offcore_rsp: 0x10003c0080}
  - {name: PF_LLC_DATA_RD.LLC_HIT.HIT_OTHER_CORE_NO_FWD, umask: 0x01, offcore_rsp: 0x4003c0080}
  - {name: PF_LLC_DATA_RD.LLC_HIT.NO_SNOOP_NEEDED, umask: 0x01, offcore_rsp: 0x1003c0080}
  - {name: PF_LLC_DATA_RD.LLC_HIT.SNOOP_MISS, umask: 0x01, offcore_rsp: 0x2003c0080}
  - {name: SPLIT_LOCK_UC_LOCK.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10400}
  - {name: STREAMING_STORES.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10800}
- name: OTHER_ASSISTS
  code: 0xc1
  period: 100003
  masks:
  - {name: AVX_STORE, umask: 0x08}
  - {name: AVX_TO_SSE, umask: 0x10}
  - {name: ITLB_MISS_RETIRED, umask: 0x02}
  - {name: SSE_TO_AVX, umask: 0x20}
- name: PARTIAL_RAT_STALLS
  code: 0x59
  period: 2000003
  masks:
  - {name: FLAGS_MERGE_UOP, umask: 0x20}
  - {name: FLAGS_MERGE_UOP_CYCLES, umask: 0x20, cmask: 1}
  - {name: MUL_SINGLE_UOP, umask: 0x80}
  - {name: SLOW_LEA_WINDOW, umask: 0x40}
- name: RESOURCE_STALLS
  code: 0xa2
  period: 2000003
  default: ANY
  masks:
  - {name: ANY, umask: 0x01}
  - {name: LB, umask: 0x02}
  - {name: LB_SB, umask: 0x0a}
  - {name: MEM_RS, umask: 0x0e}
  - {name: OOO_RSRC, umask: 0xf0}
  - {name: ROB, umask: 0x10}
  - {name: RS, umask: 0x04}
  - {name: SB, umask: 0x08}
- name: RESOURCE_STALLS2
  code: 0x5b
  period: 2000003
  masks:
  - {name: ALL_FL_EMPTY, umask: 0x0c}
  - {name: ALL_PRF_CONTROL, umask: 0x0f}
  - {name: BOB_FULL, umask: 0x40}
  - {name: OOO_RSRC, umask: 0x4f}
- name: ROB_MISC_EVENTS
  code: 0xcc
  period: 2000003
  masks:
  - {name: LBR_INSERTS, umask: 0x20}
- name: RS_EVENTS
  code: 0x5e
  period: 2000003
  masks:
  - {name: EMPTY_CYCLES, umask: 0x01}
  - {name: EMPTY_END, umask: 0x01, cmask: 1, inv: true, edge: true}
- name: SIMD_FP_256
  code: 0x11
  period: 2000003
  masks:
  - {name: PACKED_DOUBLE, umask: 0x02}
  - {name: PACKED_SINGLE, umask: 0x01}
- name: SQ_MISC
  code: 0xf4
  period: 100003
  masks:
  - {name: SPLIT_LOCK, umask: 0x10}
- name: TLB_FLUSH
  code: 0xbd
  period: 100007
  masks:
  - {name: DTLB_THREAD, umask: 0x01}
  - {name: STLB_ANY, umask: 0x20}
- name: UOPS_DISPATCHED
  code: 0xb1
  period: 2000003
  masks:
  - {name: CORE, umask: 0x02}
  - {name: THREAD, umask: 0x01}
- name: UOPS_DISPATCHED_PORT
  code: 0xa1
  period: 2000003
  masks:
  - {name: PORT_0, umask: 0x01}
  - {name: PORT_0_CORE, umask: 0x01, any: true}
  - {name: PORT_1, umask: 0x02}
  - {name: PORT_1_CORE, umask: 0x02, any: true}
  - {name: PORT_2, umask: 0x0c}
  - {name: PORT_2_CORE, umask: 0x0c, any: true}
  - {name: PORT_3, umask: 0x30}
  - {name: PORT_3_CORE, umask: 0x30, any: true}
  - {name: PORT_4, umask: 0x40}
  - {name: PORT_4_CORE, umask: 0x40, any: true}
  - {name: PORT_5, umask: 0x80}
  - {name: PORT_5_CORE, umask: 0x80, any: true}
- name: UOPS_EXECUTED
  code: 0xb1
  period: 2000003
  masks:
  - {name: CORE_CYCLES_GE_1, umask: 0x02, cmask: 1}
  - {name: CORE_CYCLES_GE_2, umask: 0x02, cmask: 2}
  - {name: CORE_CYCLES_GE_3, umask: 0x02, cmask: 3}
  - {name: CORE_CYCLES_GE_4, umask: 0x02, cmask: 4}
  - {name: CORE_CYCLES_NONE, umask: 0x02, inv: true}
- name: UOPS_ISSUED
  code: 0x0e
  period: 2000003
  default: ANY
  masks:
  - {name: ANY, umask: 0x01}
  - {name: CORE_STALL_CYCLES, umask: 0x01, cmask: 1, inv: true, any: true}
  - {name: STALL_CYCLES, umask: 0x01, cmask: 1, inv: true}
- name: UOPS_RETIRED
  code: 0xc2
  period: 2000003
  default: ALL
  masks:
  - {name: ALL, umask: 0x01}
  - {name: CORE_STALL_CYCLES, umask: 0x01, cmask: 1, inv: true}
  - {name: RETIRE_SLOTS, umask: 0x02}
  - {name: STALL_CYCLES, umask: 0x01, cmask: 1, inv: true}
  - {name: TOTAL_CYCLES, umask: 0x01, cmask: 10, inv: true}
