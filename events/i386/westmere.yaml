name: Intel Westmere microarchitecture
layout: intel
counters: 4
cpus:
- {vendor: GenuineIntel, family: 0x06, models: [0x25, 0x2c, 0x2f]}
events:
- name: CPU_CLK_UNHALTED
  code: 0x3c
  min_count: 6000
  mask_type: bitmask
  default: 0x00
  cpuid_bit: 0
  masks:
  - {umask: 0x00, like: CPU_CLK_UNHALTED.THREAD}
  - {name: thread_p, umask: 0x00}
  - {name: ref_p, umask: 0x01}
- name: UNHALTED_REFERENCE_CYCLES
  code: 0x3c
  min_count: 6000
  mask_type: mandatory
  cpuid_bit: 2
  masks:
  - {umask: 0x01, like: CPU_CLK_UNHALTED.REF_P}
- name: INST_RETIRED
  code: 0xc0
  min_count: 6000
  mask_type: bitmask
  default: 0x00
  cpuid_bit: 1
  masks:
  - {umask: 0x00, like: INST_RETIRED.ANY}
  - {name: any_p, umask: 0x01}
  - {name: x87, umask: 0x02}
  - {name: mmx, umask: 0x04}
- name: LLC_MISSES
  code: 0x2e
  min_count: 6000
  mask_type: mandatory
  cpuid_bit: 4
  masks:
  - {umask: 0x41, like: LONGEST_LAT_CACHE.MISS}
- name: LLC_REFS
  code: 0x2e
  min_count: 6000
  mask_type: mandatory
  cpuid_bit: 3
  masks:
  - {umask: 0x4f, like: LONGEST_LAT_CACHE.REFERENCE}
- name: BR_INST_RETIRED
  code: 0xc4
  min_count: 500
  mask_type: bitmask
  default: 0x00
  cpuid_bit: 5
  masks:
  - {umask: 0x00}
  - {name: conditional, umask: 0x01}
  - {name: near_call, umask: 0x02}
  - {name: all_branches, umask: 0x04}
- {name: BR_MISS_PRED_RETIRED, code: 0xc5, min_count: 500, cpuid_bit: 6}
- name: LOAD_BLOCK
  code: 0x03
  min_count: 200000
  mask_type: mandatory
  masks:
  - {umask: 0x02, like: LOAD_BLOCK.OVERLAP_STORE}
- name: SB_DRAIN
  code: 0x04
  min_count: 200000
  mask_type: mandatory
  masks:
  - {umask: 0x07, like: SB_DRAIN.ANY}
- name: MISALIGN_MEM_REF
  code: 0x05
  min_count: 200000
  mask_type: mandatory
  masks:
  - {umask: 0x02}
- name: STORE_BLOCKS
  code: 0x06
  min_count: 200000
  mask_type: bitmask
  default: 0x04
  masks:
  - {name: at_ret, umask: 0x04}
  - {name: l1d_block, umask: 0x08}
- name: PARTIAL_ADDRESS_ALIAS
  code: 0x07
  min_count: 200000
  mask_type: mandatory
  masks:
  - {umask: 0x01}
- name: DTLB_LOAD_MISSES
  code: 0x08
  min_count: 200000
  mask_type: bitmask
  default: 0x01
  masks:
  - {name: any, umask: 0x01}
  - {name: walk_completed, umask: 0x02}
  - {name: walk_cycles, umask: 0x04}
  - {name: stlb_hit, umask: 0x10}
  - {name: pde_miss, umask: 0x20}
  - {name: large_walk_completed, umask: 0x80}
- name: MEM_INST_RETIRED
  code: 0x0b
  min_count: 2000000
  mask_type: bitmask
  default: 0x01
  masks:
  - {name: loads, umask: 0x01}
  - {name: stores, umask: 0x02}
- name: MEM_STORE_RETIRED
  code: 0x0c
  min_count: 200000
  mask_type: mandatory
  masks:
  - {umask: 0x01, like: MEM_STORE_RETIRED.DTLB_MISS}
- name: UOPS_ISSUED
  code: 0x0e
  min_count: 2000000
  mask_type: bitmask
  default: 0x01
  masks:
  - {name: any, umask: 0x01}
  - {name: fused, umask: 0x02}
- name: MEM_UNCORE_RETIRED
  code: 0x0f
  min_count: 40000
  mask_type: bitmask
  default: 0x02
  masks:
  - {name: local_hitm, umask: 0x02, like: MEM_UNCORE_RETIRED.OTHER_CORE_L2_HITM}
  - {name: remote_hitm, umask: 0x04}
  - {name: local_dram_and_remote_cache_hit, umask: 0x08, like: MEM_UNCORE_RETIRED.REMOTE_CACHE_LOCAL_HOME_HIT}
  - {name: remote_dram, umask: 0x10, like: MEM_UNCORE_RETIRED.LOCAL_DRAM}
  - {name: uncacheable, umask: 0x80}
- name: FP_COMP_OPS_EXE
  code: 0x10
  min_count: 2000000
  mask_type: bitmask
  default: 0x01
  masks:
  - {name: x87, umask: 0x01}
  - {name: mmx, umask: 0x02}
  - {name: sse_fp, umask: 0x04}
  - {name: sse2_integer, umask: 0x08}
  - {name: sse_fp_packed, umask: 0x10}
  - {name: sse_fp_scalar, umask: 0x20}
  - {name: sse_single_precision, umask: 0x40}
  - {name: sse_double_precision, umask: 0x80}
- name: SIMD_INT_128
  code: 0x12
  min_count: 200000
  mask_type: bitmask
  default: 0x01
  masks:
  - {name: packed_mpy, umask: 0x01}
  - {name: packed_shift, umask: 0x02}
  - {name: pack, umask: 0x04}
  - {name: unpack, umask: 0x08}
  - {name: packed_logical, umask: 0x10}
  - {name: packed_arith, umask: 0x20}
  - {name: shuffle_move, umask: 0x40}
- name: LOAD_DISPATCH
  code: 0x13
  min_count: 2000000
  mask_type: bitmask
  default: 0x07
  masks:
  - {name: rs, umask: 0x01}
  - {name: rs_delayed, umask: 0x02}
  - {name: mob, umask: 0x04}
  - {name: any, umask: 0x07}
- name: ARITH
  code: 0x14
  min_count: 2000000
  mask_type: bitmask
  default: 0x01
  masks:
  - {name: cycles_div_busy, umask: 0x01}
  - {name: mul, umask: 0x02}
- name: INST_QUEUE_WRITES
  code: 0x17
  min_count: 2000000
  mask_type: mandatory
  masks:
  - {umask: 0x01}
- name: INST_DECODED
  code: 0x18
  min_count: 2000000
  mask_type: mandatory
  masks:
  - {umask: 0x01, like: INST_DECODED.DEC0}
- name: TWO_UOP_INSTS_DECODED
  code: 0x19
  min_count: 2000000
  mask_type: mandatory
  masks:
  - {umask: 0x01}
- name: INST_QUEUE_WRITE_CYCLES
  code: 0x1e
  min_count: 2000000
  mask_type: mandatory
  masks:
  - {umask: 0x01}
- name: LSD_OVERFLOW
  code: 0x20
  min_count: 2000000
  mask_type: mandatory
  masks:
  - {umask: 0x01}
- name: L2_RQSTS
  code: 0x24
  min_count: 200000
  mask_type: bitmask
  default: 0x01
  masks:
  - {name: ld_hit, umask: 0x01}
  - {name: ld_miss, umask: 0x02}
  - {name: loads, umask: 0x03}
  - {name: rfo_hit, umask: 0x04}
  - {name: rfo_miss, umask: 0x08}
  - {name: rfos, umask: 0x0c}
  - {name: ifetch_hit, umask: 0x10}
  - {name: ifetch_miss, umask: 0x20}
  - {name: ifetches, umask: 0x30}
  - {name: prefetch_hit, umask: 0x40}
  - {name: prefetch_miss, umask: 0x80}
  - {name: miss, umask: 0xaa}
  - {name: prefetches, umask: 0xc0}
  - {name: references, umask: 0xff}
- name: L2_DATA_RQSTS
  code: 0x26
  min_count: 200000
  mask_type: bitmask
  default: 0xff
  masks:
  - {name: demand_i_state, umask: 0x01, like: L2_DATA_RQSTS.DEMAND.I_STATE}
  - {name: demand_s_state, umask: 0x02, like: L2_DATA_RQSTS.DEMAND.S_STATE}
  - {name: demand_e_state, umask: 0x04, like: L2_DATA_RQSTS.DEMAND.E_STATE}
  - {name: demand_m_state, umask: 0x08, like: L2_DATA_RQSTS.DEMAND.M_STATE}
  - {name: demand_mesi, umask: 0x0f, like: L2_DATA_RQSTS.DEMAND.MESI}
  - {name: prefetch_i_state, umask: 0x10, like: L2_DATA_RQSTS.PREFETCH.I_STATE}
  - {name: prefetch_s_state, umask: 0x20, like: L2_DATA_RQSTS.PREFETCH.S_STATE}
  - {name: prefetch_e_state, umask: 0x40, like: L2_DATA_RQSTS.PREFETCH.E_STATE}
  - {name: prefetch_m_state, umask: 0x80, like: L2_DATA_RQSTS.PREFETCH.M_STATE}
  - {name: prefetch_mesi, umask: 0xf0, like: L2_DATA_RQSTS.PREFETCH.MESI}
  - {name: any, umask: 0xff}
- name: L2_WRITE
  code: 0x27
  min_count: 100000
  mask_type: bitmask
  default: 0x01
  masks:
  - {name: rfo_i_state, umask: 0x01, like: L2_WRITE.RFO.I_STATE}
  - {name: rfo_s_state, umask: 0x02, like: L2_WRITE.RFO.S_STATE}
  - {name: rfo_m_state, umask: 0x08, like: L2_WRITE.RFO.M_STATE}
  - {name: rfo_hit, umask: 0x0e, like: L2_WRITE.RFO.HIT}
  - {name: rfo_mesi, umask: 0x0f, like: L2_WRITE.RFO.MESI}
  - {name: lock_i_state, umask: 0x10, like: L2_WRITE.LOCK.I_STATE}
  - {name: lock_s_state, umask: 0x20, like: L2_WRITE.LOCK.S_STATE}
  - {name: lock_e_state, umask: 0x40, like: L2_WRITE.LOCK.E_STATE}
  - {name: lock_m_state, umask: 0x80, like: L2_WRITE.LOCK.M_STATE}
  - {name: lock_hit, umask: 0xe0, like: L2_WRITE.LOCK.HIT}
  - {name: lock_mesi, umask: 0xf0, like: L2_WRITE.LOCK.MESI}
- name: L1D_WB_L2
  code: 0x28
  min_count: 100000
  mask_type: bitmask
  default: 0x0f
  masks:
  - {name: i_state, umask: 0x01}
  - {name: s_state, umask: 0x02}
  - {name: e_state, umask: 0x04}
  - {name: m_state, umask: 0x08}
  - {name: mesi, umask: 0x0f}
- name: LONGEST_LAT_CACHE
  code: 0x2e
  min_count: 100000
  mask_type: bitmask
  default: 0x01
  masks:
  - {name: miss, umask: 0x01}
  - {name: reference, umask: 0x02}
- name: DTLB_MISSES
  code: 0x49
  min_count: 200000
  mask_type: bitmask
  default: 0x01
  masks:
  - {name: any, umask: 0x01}
  - {name: walk_completed, umask: 0x02}
  - {name: walk_cycles, umask: 0x04}
  - {name: stlb_hit, umask: 0x10}
  - {name: pde_miss, umask: 0x20}
  - {name: large_walk_completed, umask: 0x80}
- name: LOAD_HIT_PRE
  code: 0x4c
  counters: [0, 1]
  min_count: 200000
  mask_type: mandatory
  masks:
  - {umask: 0x01}
- name: L1D_PREFETCH
  code: 0x4e
  counters: [0, 1]
  min_count: 200000
  mask_type: bitmask
  default: 0x01
  masks:
  - {name: requests, umask: 0x01}
  - {name: miss, umask: 0x02}
  - {name: triggers, umask: 0x04}
- name: EPT
  code: 0x4f
  min_count: 2000000
  mask_type: mandatory
  masks:
  - {umask: 0x10, like: EPT.WALK_CYCLES}
- name: L1D
  code: 0x51
  counters: [0, 1]
  min_count: 2000000
  mask_type: bitmask
  default: 0x01
  masks:
  - {name: repl, umask: 0x01}
  - {name: m_repl, umask: 0x02}
  - {name: m_evict, umask: 0x04}
  - {name: m_snoop_evict, umask: 0x08}
- name: L1D_CACHE_PREFETCH_LOCK_FB_HIT
  code: 0x52
  counters: [0, 1]
  min_count: 2000000
  mask_type: mandatory
  masks:
  - {umask: 0x01}
- name: OFFCORE_REQUESTS_OUTSTANDING
  code: 0x60
  counters: [0]
  min_count: 2000000
  mask_type: bitmask
  default: 0x08
  masks:
  - {name: demand_read_data, umask: 0x01, like: OFFCORE_REQUESTS_OUTSTANDING.DEMAND.READ_DATA}
  - {name: demand_read_code, umask: 0x02, like: OFFCORE_REQUESTS_OUTSTANDING.DEMAND.READ_CODE}
  - {name: demand_rfo, umask: 0x04, like: OFFCORE_REQUESTS_OUTSTANDING.DEMAND.RFO}
  - {name: any_read, umask: 0x08, like: OFFCORE_REQUESTS_OUTSTANDING.ANY.READ}
- name: CACHE_LOCK_CYCLES
  code: 0x63
  counters: [0, 1]
  min_count: 2000000
  mask_type: bitmask
  default: 0x01
  masks:
  - {name: l1d_l2, umask: 0x01}
  - {name: l1d, umask: 0x02}
- name: IO_TRANSACTIONS
  code: 0x6c
  min_count: 2000000
  mask_type: mandatory
  masks:
  - {umask: 0x01}
- name: L1I
  code: 0x80
  min_count: 2000000
  mask_type: bitmask
  default: 0x01
  masks:
  - {name: hits, umask: 0x01}
  - {name: misses, umask: 0x02}
  - {name: reads, umask: 0x03}
  - {name: cycles_stalled, umask: 0x04}
- name: LARGE_ITLB
  code: 0x82
  min_count: 200000
  mask_type: mandatory
  masks:
  - {umask: 0x01, like: LARGE_ITLB.HIT}
- name: ITLB_MISSES
  code: 0x85
  min_count: 200000
  mask_type: bitmask
  default: 0x01
  masks:
  - {name: any, umask: 0x01}
  - {name: walk_completed, umask: 0x02}
  - {name: walk_cycles, umask: 0x04}
  - {name: large_walk_completed, umask: 0x80}
- name: ILD_STALL
  code: 0x87
  min_count: 2000000
  mask_type: bitmask
  default: 0x0f
  masks:
  - {name: lcp, umask: 0x01}
  - {name: mru, umask: 0x02}
  - {name: iq_full, umask: 0x04}
  - {name: regen, umask: 0x08}
  - {name: any, umask: 0x0f}
- name: BR_INST_EXEC
  code: 0x88
  min_count: 200000
  mask_type: bitmask
  default: 0x7f
  masks:
  - {name: cond, umask: 0x01}
  - {name: direct, umask: 0x02}
  - {name: indirect_non_call, umask: 0x04}
  - {name: non_calls, umask: 0x07}
  - {name: return_near, umask: 0x08}
  - {name: direct_near_call, umask: 0x10}
  - {name: indirect_near_call, umask: 0x20}
  - {name: near_calls, umask: 0x30}
  - {name: taken, umask: 0x40}
  - {name: any, umask: 0x7f}
- name: BR_MISP_EXEC
  code: 0x89
  min_count: 20000
  mask_type: bitmask
  default: 0x7f
  masks:
  - {name: cond, umask: 0x01}
  - {name: direct, umask: 0x02}
  - {name: indirect_non_call, umask: 0x04}
  - {name: non_calls, umask: 0x07}
  - {name: return_near, umask: 0x08}
  - {name: direct_near_call, umask: 0x10}
  - {name: indirect_near_call, umask: 0x20}
  - {name: near_calls, umask: 0x30}
  - {name: taken, umask: 0x40}
  - {name: any, umask: 0x7f}
- name: RESOURCE_STALLS
  code: 0xa2
  min_count: 2000000
  mask_type: bitmask
  default: 0x01
  masks:
  - {name: any, umask: 0x01}
  - {name: load, umask: 0x02}
  - {name: rs_full, umask: 0x04}
  - {name: store, umask: 0x08}
  - {name: rob_full, umask: 0x10}
  - {name: fpcw, umask: 0x20}
  - {name: mxcsr, umask: 0x40}
  - {name: other, umask: 0x80}
- name: MACRO_INSTS_FUSED
  code: 0xa6
  min_count: 2000000
  mask_type: mandatory
  masks:
  - {umask: 0x01, like: MACRO_INSTS.FUSIONS_DECODED}
- name: BACLEAR_FORCE_IQ
  code: 0xa7
  min_count: 2000000
  mask_type: mandatory
  masks:
  - {umask: 0x01}
- name: LSD
  code: 0xa8
  min_count: 2000000
  mask_type: mandatory
  masks:
  - {umask: 0x01}
- name: ITLB_FLUSH
  code: 0xae
  min_count: 2000000
  mask_type: mandatory
  masks:
  - {umask: 0x01}
- name: OFFCORE_REQUESTS
  code: 0xb0
  min_count: 100000
  mask_type: bitmask
  default: 0x80
  masks:
  - {name: demand_read_data, umask: 0x01, like: OFFCORE_REQUESTS.DEMAND.READ_DATA}
  - {name: demand_read_code, umask: 0x02, like: OFFCORE_REQUESTS.DEMAND.READ_CODE}
  - {name: demand_rfo, umask: 0x04, like: OFFCORE_REQUESTS.DEMAND.RFO}
  - {name: any_read, umask: 0x08, like: OFFCORE_REQUESTS.ANY.READ}
  - {name: any_rfo, umask: 0x10, like: OFFCORE_REQUESTS.ANY.RFO}
  - {name: l1d_writeback, umask: 0x40}
  - {name: any, umask: 0x80}
- name: UOPS_EXECUTED
  code: 0xb1
  min_count: 2000000
  mask_type: bitmask
  default: 0x3f
  masks:
  - {name: port0, umask: 0x01}
  - {name: port1, umask: 0x02}
  - {name: port2_core, umask: 0x04}
  - {name: port3_core, umask: 0x08}
  - {name: port4_core, umask: 0x10}
  - {name: core_active_cycles_no_port5, umask: 0x1f}
  - {name: port5, umask: 0x20}
  - {name: core_active_cycles, umask: 0x3f}
  - {name: port015, umask: 0x40}
  - {name: port234_core, umask: 0x80}
- name: OFFCORE_REQUESTS_SQ_FULL
  code: 0xb2
  min_count: 100000
  mask_type: mandatory
  masks:
  - {umask: 0x01}
- name: SNOOPQ_REQUESTS_OUTSTANDING
  code: 0xb3
  counters: [0]
  min_count: 2000000
  mask_type: bitmask
  default: 0x01
  masks:
  - {name: data, umask: 0x01}
  - {name: invalidate, umask: 0x02}
  - {name: code, umask: 0x04}
- name: SNOOPQ_REQUESTS
  code: 0xb4
  min_count: 100000
  mask_type: bitmask
  default: 0x01
  masks:
  - {name: data, umask: 0x01}
  - {name: invalidate, umask: 0x02}
  - {name: code, umask: 0x04}
- name: OFFCORE_RESPONSE_ANY_DATA_0
  code: 0xb7
  counters: [2]
  min_count: 100000
  mask_type: mandatory
  masks:
  - {umask: 0x01}
- name: SNOOP_RESPONSE
  code: 0xb8
  min_count: 100000
  mask_type: bitmask
  default: 0x01
  masks:
  - {name: hit, umask: 0x01}
  - {name: hite, umask: 0x02}
  - {name: hitm, umask: 0x04}
- name: OFFCORE_RESPONSE_ANY_DATA_1
  code: 0xbb
  counters: [1]
  min_count: 100000
  mask_type: mandatory
  masks:
  - {umask: 0x01}
- name: UOPS_RETIRED
  code: 0xc2
  min_count: 2000000
  mask_type: bitmask
  default: 0x01
  masks:
  - {name: active_cycles, umask: 0x01, like: UOPS_RETIRED.ANY}
  - {name: retire_slots, umask: 0x02}
  - {name: macro_fused, umask: 0x04}
- name: MACHINE_CLEARS
  code: 0xc3
  min_count: 20000
  mask_type: bitmask
  default: 0x01
  masks:
  - {name: cycles, umask: 0x01}
  - {name: mem_order, umask: 0x02}
  - {name: smc, umask: 0x04}
- name: BR_MISP_RETIRED
  code: 0xc5
  min_count: 20000
  mask_type: bitmask
  default: 0x04
  masks:
  - {name: conditional, umask: 0x01}
  - {name: near_call, umask: 0x02}
  - {name: all_branches, umask: 0x04}
- name: SSEX_UOPS_RETIRED
  code: 0xc7
  min_count: 200000
  mask_type: bitmask
  default: 0x01
  masks:
  - {name: packed_single, umask: 0x01}
  - {name: scalar_single, umask: 0x02}
  - {name: packed_double, umask: 0x04}
  - {name: scalar_double, umask: 0x08}
  - {name: vector_integer, umask: 0x10}
- name: ITLB_MISS_RETIRED
  code: 0xc8
  min_count: 200000
  mask_type: mandatory
  masks:
  - {umask: 0x20}
- name: MEM_LOAD_RETIRED
  code: 0xcb
  min_count: 200000
  mask_type: bitmask
  default: 0x01
  masks:
  - {name: l1d_hit, umask: 0x01}
  - {name: l2_hit, umask: 0x02}
  - {name: llc_unshared_hit, umask: 0x04}
  - {name: other_core_l2_hit_hitm, umask: 0x08}
  - {name: llc_miss, umask: 0x10}
  - {name: hit_lfb, umask: 0x40}
  - {name: dtlb_miss, umask: 0x80}
- name: FP_MMX_TRANS
  code: 0xcc
  min_count: 2000000
  mask_type: bitmask
  default: 0x03
  masks:
  - {name: to_fp, umask: 0x01}
  - {name: to_mmx, umask: 0x02}
  - {name: any, umask: 0x03}
- name: MACRO_INSTS
  code: 0xd0
  min_count: 2000000
  mask_type: mandatory
  masks:
  - {umask: 0x01, like: MACRO_INSTS.DECODED}
- name: UOPS_DECODED
  code: 0xd1
  min_count: 2000000
  mask_type: bitmask
  default: 0x01
  masks:
  - {name: stall_cycles, umask: 0x01}
  - {name: ms_cycles_active, umask: 0x02}
  - {name: esp_folding, umask: 0x04}
  - {name: esp_sync, umask: 0x08}
- name: RAT_STALLS
  code: 0xd2
  min_count: 2000000
  mask_type: bitmask
  default: 0x0f
  masks:
  - {name: flags, umask: 0x01}
  - {name: registers, umask: 0x02}
  - {name: rob_read_port, umask: 0x04}
  - {name: scoreboard, umask: 0x08}
  - {name: any, umask: 0x0f}
- name: SEG_RENAME_STALLS
  code: 0xd4
  min_count: 2000000
  mask_type: mandatory
  masks:
  - {umask: 0x01}
- name: ES_REG_RENAMES
  code: 0xd5
  min_count: 2000000
  mask_type: mandatory
  masks:
  - {umask: 0x01}
- name: UOP_UNFUSION
  code: 0xdb
  min_count: 2000000
  mask_type: mandatory
  masks:
  - {umask: 0x01}
- name: BR_INST_DECODED
  code: 0xe0
  min_count: 2000000
  mask_type: mandatory
  masks:
  - {umask: 0x01}
- name: BPU_MISSED_CALL_RET
  code: 0xe5
  min_count: 2000000
  mask_type: mandatory
  masks:
  - {umask: 0x01}
- name: BACLEAR
  code: 0xe6
  min_count: 2000000
  mask_type: bitmask
  default: 0x01
  masks:
  - {name: clear, umask: 0x01}
  - {name: bad_target, umask: 0x02}
- name: BPU_CLEARS
  code: 0xe8
  min_count: 2000000
  mask_type: bitmask
  default: 0x01
  masks:
  - {name: early, umask: 0x01}
  - {name: late, umask: 0x02}
- name: L2_TRANSACTIONS
  code: 0xf0
  min_count: 200000
  mask_type: bitmask
  default: 0x80
  masks:
  - {name: load, umask: 0x01}
  - {name: rfo, umask: 0x02}
  - {name: ifetch, umask: 0x04}
  - {name: prefetch, umask: 0x08}
  - {name: l1d_wb, umask: 0x10}
  - {name: fill, umask: 0x20}
  - {name: wb, umask: 0x40}
  - {name: any, umask: 0x80}
- name: L2_LINES_IN
  code: 0xf1
  min_count: 100000
  mask_type: bitmask
  default: 0x07
  masks:
  - {name: s_state, umask: 0x02}
  - {name: e_state, umask: 0x04}
  - {name: any, umask: 0x07}
- name: L2_LINES_OUT
  code: 0xf2
  min_count: 100000
  mask_type: bitmask
  default: 0x0f
  masks:
  - {name: demand_clean, umask: 0x01}
  - {name: demand_dirty, umask: 0x02}
  - {name: prefetch_clean, umask: 0x04}
  - {name: prefetch_dirty, umask: 0x08}
  - {name: any, umask: 0x0f}
- name: SQ_MISC
  code: 0xf4
  min_count: 2000000
  mask_type: bitmask
  default: 0x04
  masks:
  - {name: lru_hints, umask: 0x04}
  - {name: split_lock, umask: 0x10}
- name: SQ_FULL_STALL_CYCLES
  code: 0xf6
  min_count: 2000000
  mask_type: mandatory
  masks:
  - {umask: 0x01}
- name: FP_ASSIST
  code: 0xf7
  min_count: 20000
  mask_type: bitmask
  default: 0x01
  masks:
  - {name: all, umask: 0x01}
  - {name: output, umask: 0x02}
  - {name: input, umask: 0x04}
- name: SIMD_INT_64
  code: 0xfd
  min_count: 200000
  mask_type: bitmask
  default: 0x01
  masks:
  - {name: packed_mpy, umask: 0x01}
  - {name: packed_shift, umask: 0x02}
  - {name: pack, umask: 0x04}
  - {name: unpack, umask: 0x08}
  - {name: packed_logical, umask: 0x10}
  - {name: packed_arith, umask: 0x20}
  - {name: shuffle_move, umask: 0x40}
