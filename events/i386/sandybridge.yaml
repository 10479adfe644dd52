name: Intel Sandy Bridge microarchitecture
layout: intel
counters: 8
cpus:
- {vendor: GenuineIntel, family: 0x06, models: [0x2a, 0x2d]}
events:
- {name: CPU_CLK_UNHALTED, code: 0x3c, min_count: 6000, cpuid_bit: 0}
- name: UNHALTED_REFERENCE_CYCLES
  code: 0x3c
  min_count: 6000
  mask_type: mandatory
  cpuid_bit: 2
  masks:
  - {umask: 0x01, like: CPU_CLK_THREAD_UNHALTED.REF_XCLK}
- {name: INST_RETIRED, code: 0xc0, min_count: 6000, cpuid_bit: 1}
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
- {name: BR_INST_RETIRED, code: 0xc4, min_count: 500, cpuid_bit: 5}
- {name: BR_MISS_PRED_RETIRED, code: 0xc5, min_count: 500, cpuid_bit: 6}
- name: ld_blocks
  code: 0x03
  min_count: 100000
  mask_type: bitmask
  default: 0x01
  masks:
  - {name: data_unknown, umask: 0x01}
  - {name: store_forward, umask: 0x02}
  - {name: no_sr, umask: 0x08}
  - {name: all_block, umask: 0x10}
- name: misalign_mem_ref
  code: 0x05
  min_count: 2000000
  mask_type: bitmask
  default: 0x01
  masks:
  - {name: loads, umask: 0x01}
  - {name: stores, umask: 0x02}
- name: ld_blocks_partial
  code: 0x07
  min_count: 100000
  mask_type: bitmask
  default: 0x01
  masks:
  - {name: address_alias, umask: 0x01}
  - {name: all_sta_block, umask: 0x08}
- name: dtlb_load_misses
  code: 0x08
  min_count: 2000000
  mask_type: bitmask
  default: 0x01
  masks:
  - {name: miss_causes_a_walk, umask: 0x01}
  - {name: walk_completed, umask: 0x02}
  - {name: walk_duration, umask: 0x04}
  - {name: stlb_hit, umask: 0x10}
- name: int_misc
  code: 0x0d
  min_count: 2000000
  mask_type: bitmask
  default: 0x40
  masks:
  - {name: rat_stall_cycles, umask: 0x40}
  - {name: recovery_cycles, umask: 0x03, cmask: 1}
  - {name: recovery_stalls_count, umask: 0x03, cmask: 1, edge: true}
- name: uops_issued
  code: 0x0e
  counters: [0, 1, 2, 3]
  min_count: 2000000
  mask_type: bitmask
  default: any
  masks:
  - {name: any, umask: 0x01}
  - {name: stall_cycles, umask: 0x01, cmask: 1, inv: true}
- name: arith
  code: 0x14
  min_count: 2000000
  mask_type: bitmask
  default: fpu_div_active
  masks:
  - {name: fpu_div_active, umask: 0x01}
  - {name: fpu_div, umask: 0x01, cmask: 1, edge: true}
- name: insts_written_to_iq
  code: 0x17
  min_count: 2000000
  mask_type: mandatory
  masks:
  - {umask: 0x01, like: INSTS_WRITTEN_TO_IQ.INSTS}
- name: l2_rqsts
  code: 0x24
  min_count: 200000
  mask_type: bitmask
  default: 0x01
  masks:
  - {name: demand_data_rd_hit, umask: 0x01}
  - {name: rfo_hit, umask: 0x04}
  - {name: rfo_miss, umask: 0x08}
  - {name: code_rd_hit, umask: 0x10}
  - {name: code_rd_miss, umask: 0x20}
  - {name: pf_hit, umask: 0x40}
  - {name: pf_miss, umask: 0x80}
  - {name: all_demand_data_rd, umask: 0x03}
  - {name: all_rfo, umask: 0x0c}
  - {name: all_code_rd, umask: 0x30}
  - {name: all_pf, umask: 0xc0}
- name: l2_store_lock_rqsts
  code: 0x27
  min_count: 200000
  mask_type: bitmask
  default: 0x0f
  masks:
  - {name: all, umask: 0x0f}
  - {name: miss, umask: 0x01}
  - {name: hit_e, umask: 0x04}
  - {name: hit_m, umask: 0x08}
- name: l2_l1d_wb_rqsts
  code: 0x28
  min_count: 200000
  mask_type: bitmask
  default: 0x04
  masks:
  - {name: hit_e, umask: 0x04}
  - {name: hit_m, umask: 0x08}
- name: l1d_pend_miss
  code: 0x48
  counters: [2]
  min_count: 2000000
  mask_type: bitmask
  default: pending
  masks:
  - {name: pending, umask: 0x01}
  - {name: occurences, umask: 0x01, cmask: 1, edge: true}
- name: dtlb_store_misses
  code: 0x49
  min_count: 2000000
  mask_type: bitmask
  default: 0x01
  masks:
  - {name: miss_causes_a_walk, umask: 0x01}
  - {name: walk_completed, umask: 0x02}
  - {name: walk_duration, umask: 0x04}
  - {name: stlb_hit, umask: 0x10}
- name: load_hit_pre
  code: 0x4c
  min_count: 100000
  mask_type: bitmask
  default: 0x01
  masks:
  - {name: sw_pf, umask: 0x01}
  - {name: hw_pf, umask: 0x02}
- name: hw_pre_req
  code: 0x4e
  min_count: 2000000
  mask_type: mandatory
  masks:
  - {umask: 0x02, like: HW_PRE_REQ.DL1_MISS}
- name: l1d
  code: 0x51
  min_count: 2000000
  mask_type: bitmask
  default: 0x01
  masks:
  - {name: replacement, umask: 0x01}
  - {name: allocated_in_m, umask: 0x02}
  - {name: eviction, umask: 0x04}
  - {name: all_m_replacement, umask: 0x08}
- name: partial_rat_stalls
  code: 0x59
  min_count: 2000000
  mask_type: bitmask
  default: flags_merge_uop
  masks:
  - {name: flags_merge_uop, umask: 0x20}
  - {name: slow_lea_window, umask: 0x40}
  - {name: mul_single_uop, umask: 0x80}
  - {name: flags_merge_uop_cycles, umask: 0x20, cmask: 1}
- name: resource_stalls2
  code: 0x5b
  counters: [0, 1, 2, 3]
  min_count: 2000000
  mask_type: bitmask
  default: 0x40
  masks:
  - {name: bob_full, umask: 0x40}
  - {name: all_prf_control, umask: 0x0f}
  - {name: all_fl_empty, umask: 0x0c}
  - {name: ooo_rsrc, umask: 0x4f}
- name: cpl_cycles
  code: 0x5c
  min_count: 2000000
  mask_type: bitmask
  default: ring0
  masks:
  - {name: ring0, umask: 0x01}
  - {name: ring0_trans, umask: 0x01, cmask: 1, edge: true}
  - {name: ring123, umask: 0x02}
- name: rs_events
  code: 0x5e
  counters: [0, 1, 2, 3]
  min_count: 2000000
  mask_type: mandatory
  masks:
  - {umask: 0x01, like: RS_EVENTS.EMPTY_CYCLES}
- name: offcore_requests_outstanding
  code: 0x60
  min_count: 2000000
  mask_type: bitmask
  default: cycles_with_demand_data_rd
  masks:
  - {name: demand_data_rd, umask: 0x01}
  - {name: cycles_with_demand_data_rd, umask: 0x01, cmask: 1}
  - {name: demand_code_rd, umask: 0x02}
  - {name: demand_rfo, umask: 0x04}
  - {name: all_data_rd, umask: 0x08}
  - {name: cycles_with_data_rd, umask: 0x08, cmask: 1}
  - {name: cycles_with_demand_code_rd, umask: 0x02, cmask: 1}
  - {name: cycles_with_demand_rfo, umask: 0x04, cmask: 1}
- name: lock_cycles
  code: 0x63
  min_count: 2000000
  mask_type: bitmask
  default: 0x01
  masks:
  - {name: split_lock_uc_lock_duration, umask: 0x01}
  - {name: cache_lock_duration, umask: 0x02}
- name: idq
  code: 0x79
  counters: [0, 1, 2, 3]
  min_count: 2000000
  mask_type: bitmask
  default: 0x02
  masks:
  - {name: empty, umask: 0x02}
  - {name: mite_uops, umask: 0x04}
  - {name: dsb_uops, umask: 0x08}
  - {name: ms_dsb_uops, umask: 0x10}
  - {name: ms_mite_uops, umask: 0x20}
  - {name: ms_uops, umask: 0x30}
  - {name: ms_cycles, umask: 0x30, cmask: 1}
  - {name: mite_cycles, umask: 0x04, cmask: 1}
  - {name: dsb_cycles, umask: 0x08, cmask: 1}
  - {name: ms_dsb_cycles, umask: 0x10, cmask: 1}
  - {name: ms_dsb_occur, umask: 0x10, cmask: 1, edge: true}
  - {name: all_dsb_cycles_any_uops, umask: 0x18, cmask: 1}
  - {name: all_dsb_cycles_4_uops, umask: 0x18, cmask: 4}
  - {name: all_mite_cycles_any_uops, umask: 0x24, cmask: 1}
  - {name: all_mite_cycles_4_uops, umask: 0x24, cmask: 4}
  - {name: mite_all_uops, umask: 0x3c}
- name: icache
  code: 0x80
  min_count: 200000
  mask_type: mandatory
  masks:
  - {umask: 0x02, like: ICACHE.MISSES}
- name: itlb_misses
  code: 0x85
  min_count: 2000000
  mask_type: bitmask
  default: 0x01
  masks:
  - {name: miss_causes_a_walk, umask: 0x01}
  - {name: walk_completed, umask: 0x02}
  - {name: walk_duration, umask: 0x04}
  - {name: stlb_hit, umask: 0x10}
- name: ild_stall
  code: 0x87
  min_count: 2000000
  mask_type: bitmask
  default: 0x01
  masks:
  - {name: lcp, umask: 0x01}
  - {name: iq_full, umask: 0x04}
- name: br_inst_exec
  code: 0x88
  min_count: 200000
  mask_type: bitmask
  default: 0xff
  masks:
  - {name: all_branches, umask: 0xff}
  - {name: nontaken_conditional, umask: 0x41}
  - {name: taken_conditional, umask: 0x81}
  - {name: taken_direct_jump, umask: 0x82}
  - {name: taken_indirect_jump_non_call_ret, umask: 0x84}
  - {name: taken_indirect_near_return, umask: 0x88}
  - {name: taken_direct_near_call, umask: 0x90}
  - {name: taken_indirect_near_call, umask: 0xa0}
  - {name: all_conditional, umask: 0xc1}
  - {name: all_direct_jmp, umask: 0xc2}
  - {name: all_indirect_jump_non_call_ret, umask: 0xc4}
  - {name: all_indirect_near_return, umask: 0xc8}
  - {name: all_direct_near_call, umask: 0xd0}
- name: br_misp_exec
  code: 0x89
  min_count: 200000
  mask_type: bitmask
  default: 0xff
  masks:
  - {name: all_branches, umask: 0xff}
  - {name: nontaken_conditional, umask: 0x41}
  - {name: taken_conditional, umask: 0x81}
  - {name: taken_indirect_jump_non_call_ret, umask: 0x84}
  - {name: taken_return_near, umask: 0x88}
  - {name: taken_direct_near_call, umask: 0x90}
  - {name: taken_indirect_near_call, umask: 0xa0}
  - {name: all_conditional, umask: 0xc1}
  - {name: all_indirect_jump_non_call_ret, umask: 0xc4}
  - {name: all_direct_near_call, umask: 0xd0}
- name: idq_uops_not_delivered
  code: 0x9c
  counters: [0, 1, 2, 3]
  min_count: 2000000
  mask_type: bitmask
  default: core
  masks:
  - {name: core, umask: 0x01}
  - {name: cycles_0_uops_deliv.core, umask: 0x01, cmask: 4}
  - {name: cycles_le_1_uop_deliv.core, umask: 0x01, cmask: 3}
  - {name: cycles_le_2_uop_deliv.core, umask: 0x01, cmask: 2}
  - {name: cycles_le_3_uop_deliv.core, umask: 0x01, cmask: 1}
  - {name: cycles_ge_1_uop_deliv.core, umask: 0x01, cmask: 4, inv: true}
  - {name: cycles_fe_was_ok, umask: 0x01, cmask: 1, inv: true}
- name: uops_dispatched_port
  code: 0xa1
  min_count: 2000000
  mask_type: bitmask
  default: 0x01
  masks:
  - {name: port_0, umask: 0x01}
  - {name: port_1, umask: 0x02}
  - {name: port_2_ld, umask: 0x04}
  - {name: port_2_sta, umask: 0x08}
  - {name: port_3_ld, umask: 0x10}
  - {name: port_3_sta, umask: 0x20}
  - {name: port_4, umask: 0x40}
  - {name: port_5, umask: 0x80}
  - {name: port_2, umask: 0x0c}
  - {name: port_3, umask: 0x30}
  - {name: port_2_core, umask: 0x0c, like: UOPS_DISPATCHED_PORT.PORT_2}
  - {name: port_3_core, umask: 0x30, like: UOPS_DISPATCHED_PORT.PORT_3}
- name: resource_stalls
  code: 0xa2
  min_count: 2000000
  mask_type: bitmask
  default: 0x01
  masks:
  - {name: any, umask: 0x01}
  - {name: lb, umask: 0x02}
  - {name: rs, umask: 0x04}
  - {name: sb, umask: 0x08}
  - {name: rob, umask: 0x10}
  - {name: mem_rs, umask: 0x0e}
  - {name: ooo_rsrc, umask: 0xf0}
  - {name: lb_sb, umask: 0x0a}
- name: dsb2mite_switches
  code: 0xab
  min_count: 2000000
  mask_type: bitmask
  default: 0x01
  masks:
  - {name: count, umask: 0x01}
  - {name: penalty_cycles, umask: 0x02}
- name: dsb_fill
  code: 0xac
  min_count: 2000000
  mask_type: bitmask
  default: 0x02
  masks:
  - {name: other_cancel, umask: 0x02}
  - {name: exceed_dsb_lines, umask: 0x08}
  - {name: all_cancel, umask: 0x0a}
- name: itlb
  code: 0xae
  min_count: 10000
  mask_type: mandatory
  masks:
  - {umask: 0x01, like: ITLB.ITLB_FLUSH}
- name: offcore_requests
  code: 0xb0
  min_count: 100000
  mask_type: bitmask
  default: 0x01
  masks:
  - {name: demand_data_rd, umask: 0x01}
  - {name: demand_code_rd, umask: 0x02}
  - {name: demand_rfo, umask: 0x04}
  - {name: all_data_rd, umask: 0x08}
- name: uops_dispatched
  code: 0xb1
  counters: [0, 1, 2, 3]
  min_count: 2000000
  mask_type: bitmask
  default: thread
  masks:
  - {name: thread, umask: 0x01}
  - {name: stall_cycles, umask: 0x01, cmask: 1, inv: true}
  - {name: core, umask: 0x02}
- name: offcore_requests_buffer
  code: 0xb2
  min_count: 2000000
  mask_type: mandatory
  masks:
  - {umask: 0x01, like: OFFCORE_REQUESTS_BUFFER.SQ_FULL}
- name: agu_bypass_cancel
  code: 0xb6
  min_count: 100000
  mask_type: mandatory
  masks:
  - {umask: 0x01, like: AGU_BYPASS_CANCEL.COUNT}
- name: tlb_flush
  code: 0xbd
  min_count: 10000
  mask_type: bitmask
  default: 0x01
  masks:
  - {name: dtlb_thread, umask: 0x01}
  - {name: stlb_any, umask: 0x20}
- name: l1d_blocks
  code: 0xbf
  min_count: 100000
  mask_type: bitmask
  default: bank_conflict_cycles
  masks:
  - {name: ld_bank_conflict, umask: 0x01}
  - {name: bank_conflict_cycles, umask: 0x05, cmask: 1}
- name: inst_retired
  code: 0xc0
  counters: [1]
  min_count: 2000000
  mask_type: mandatory
  masks:
  - {umask: 0x01, like: INST_RETIRED.PREC_DIST}
- name: other_assists
  code: 0xc1
  min_count: 100000
  mask_type: bitmask
  default: 0x02
  masks:
  - {name: itlb_miss_retired, umask: 0x02}
  - {name: avx_to_sse, umask: 0x10}
  - {name: sse_to_avx, umask: 0x20}
- name: uops_retired
  code: 0xc2
  counters: [0, 1, 2, 3]
  min_count: 2000000
  mask_type: bitmask
  default: all
  masks:
  - {name: all, umask: 0x01}
  - {name: retire_slots, umask: 0x02}
  - {name: stall_cycles, umask: 0x01, cmask: 1, inv: true}
  - {name: total_cycles, umask: 0x01, cmask: 16, inv: true}
- name: machine_clears
  code: 0xc3
  min_count: 100000
  mask_type: bitmask
  default: 0x02
  masks:
  - {name: memory_ordering, umask: 0x02}
  - {name: smc, umask: 0x04}
  - {name: maskmov, umask: 0x20}
- name: br_inst_retired
  code: 0xc4
  counters: [0, 1, 2, 3]
  min_count: 400000
  mask_type: bitmask
  default: 0x01
  masks:
  - {name: conditional, umask: 0x01}
  - {name: near_call, umask: 0x02}
  - {name: near_return, umask: 0x08}
  - {name: not_taken, umask: 0x10}
  - {name: near_taken, umask: 0x20}
  - {name: far_branch, umask: 0x40}
  - {name: all_branches_ps, umask: 0x04, like: BR_INST_RETIRED.ALL_BRANCHES_PEBS}
  - {name: near_call_r3, umask: 0x02}
  - {name: near_call_r3_ps, umask: 0x02, like: BR_INST_RETIRED.NEAR_CALL}
- name: br_misp_retired
  code: 0xc5
  counters: [0, 1, 2, 3]
  min_count: 400000
  mask_type: bitmask
  default: 0x01
  masks:
  - {name: conditional, umask: 0x01}
  - {name: near_call, umask: 0x02}
  - {name: not_taken, umask: 0x10}
  - {name: taken, umask: 0x20}
  - {name: all_branches_ps, umask: 0x04, like: BR_MISP_RETIRED.ALL_BRANCHES_PEBS}
- name: fp_assist
  code: 0xca
  counters: [0, 1, 2, 3]
  min_count: 100000
  mask_type: bitmask
  default: 0x1e
  masks:
  - {name: any, umask: 0x1e, cmask: 1}
  - {name: x87_output, umask: 0x02}
  - {name: x87_input, umask: 0x04}
  - {name: simd_output, umask: 0x08}
  - {name: simd_input, umask: 0x10}
- name: hw_interrupts
  code: 0xcb
  min_count: 100000
  mask_type: mandatory
  masks:
  - {umask: 0x01}
- name: rob_misc_events
  code: 0xcc
  min_count: 2000000
  mask_type: mandatory
  masks:
  - {umask: 0x20, like: ROB_MISC_EVENTS.LBR_INSERTS}
- name: mem_trans_retired
  code: 0xcd
  counters: [3]
  min_count: 2000000
  mask_type: mandatory
  masks:
  - {umask: 0x02, like: MEM_TRANS_RETIRED.PRECISE_STORE}
- name: mem_uops_retired
  code: 0xd0
  counters: [0, 1, 2, 3]
  min_count: 2000000
  mask_type: bitmask
  default: 0x11
  masks:
  - {name: stlb_miss_loads, umask: 0x11}
  - {name: stlb_miss_stores, umask: 0x12}
  - {name: lock_loads, umask: 0x21}
  - {name: split_loads, umask: 0x41}
  - {name: split_stores, umask: 0x42}
  - {name: all_loads, umask: 0x81}
  - {name: all_stores, umask: 0x82}
- name: mem_load_uops_retired
  code: 0xd1
  counters: [0, 1, 2, 3]
  min_count: 2000000
  mask_type: bitmask
  default: 0x01
  masks:
  - {name: l1_hit, umask: 0x01}
  - {name: l2_hit, umask: 0x02}
  - {name: llc_hit, umask: 0x04}
  - {name: hit_lfb, umask: 0x40}
- name: mem_load_uops_llc_hit_retired
  code: 0xd2
  counters: [0, 1, 2, 3]
  min_count: 100000
  mask_type: bitmask
  default: 0x01
  masks:
  - {name: xsnp_miss, umask: 0x01}
  - {name: xsnp_hit, umask: 0x02}
  - {name: xsnp_hitm, umask: 0x04}
  - {name: xsnp_none, umask: 0x08}
- name: mem_load_uops_misc_retired
  code: 0xd4
  counters: [0, 1, 2, 3]
  min_count: 10000
  mask_type: mandatory
  masks:
  - {umask: 0x02, like: MEM_LOAD_UOPS_MISC_RETIRED.LLC_MISS}
- name: l2_trans
  code: 0xf0
  min_count: 200000
  mask_type: bitmask
  default: 0x80
  masks:
  - {name: all_requests, umask: 0x80}
  - {name: demand_data_rd, umask: 0x01}
  - {name: rfo, umask: 0x02}
  - {name: code_rd, umask: 0x04}
  - {name: all_pf, umask: 0x08}
  - {name: l1d_wb, umask: 0x10}
  - {name: l2_fill, umask: 0x20}
  - {name: l2_wb, umask: 0x40}
- name: l2_lines_in
  code: 0xf1
  min_count: 100000
  mask_type: bitmask
  default: 0x07
  masks:
  - {name: all, umask: 0x07}
  - {name: i, umask: 0x01}
  - {name: s, umask: 0x02}
  - {name: e, umask: 0x04}
- name: l2_lines_out
  code: 0xf2
  min_count: 100000
  mask_type: bitmask
  default: 0x01
  masks:
  - {name: demand_clean, umask: 0x01}
  - {name: demand_dirty, umask: 0x02}
  - {name: pf_clean, umask: 0x04}
  - {name: pf_dirty, umask: 0x08}
  - {name: dirty_all, umask: 0x0a}
- name: sq_misc
  code: 0xf4
  min_count: 100000
  mask_type: mandatory
  masks:
  - {umask: 0x10, like: SQ_MISC.SPLIT_LOCK}
