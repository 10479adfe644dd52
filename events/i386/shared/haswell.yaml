# What haswell and broadwell have in common.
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
  min_count: 100003
  default: 0x02
  masks:
  - {name: store_forward, umask: 0x02}
  - {name: no_sr, umask: 0x08}
- name: misalign_mem_ref
  code: 0x05
  min_count: 2000003
  default: 0x01
  masks:
  - {name: loads, umask: 0x01}
  - {name: stores, umask: 0x02}
- name: ld_blocks_partial_address_alias
  code: 0x07
  min_count: 100003
  mask_type: mandatory
  masks:
  - {umask: 0x01, like: LD_BLOCKS_PARTIAL.ADDRESS_ALIAS}
- name: int_misc_recovery_cycles
  code: 0x0d
  min_count: 2000003
  mask_type: mandatory
  masks:
  - {umask: 0x03}
- name: l2_rqsts
  code: 0x24
  min_count: 200003
  default: 0x21
  masks:
  - {name: demand_data_rd_miss, umask: 0x21}
  - {name: demand_data_rd_hit, umask: 0x41}
  - {name: l2_pf_miss, umask: 0x30}
  - {name: l2_pf_hit, umask: 0x50}
  - {name: all_demand_data_rd, umask: 0xe1}
  - {name: all_rfo, umask: 0xe2}
  - {name: all_code_rd, umask: 0xe4}
  - {name: all_pf, umask: 0xf8}
  - {name: rfo_hit, umask: 0x42}
  - {name: rfo_miss, umask: 0x22}
  - {name: code_rd_hit, umask: 0x44}
  - {name: code_rd_miss, umask: 0x24}
  - {name: all_demand_miss, umask: 0x27}
  - {name: all_demand_references, umask: 0xe7}
  - {name: miss, umask: 0x3f}
  - {name: references, umask: 0xff}
- name: l2_demand_rqsts_wb_hit
  code: 0x27
  min_count: 200003
  mask_type: mandatory
  masks:
  - {umask: 0x50, like: L2_DEMAND_RQSTS.WB_HIT}
- name: l1d_pend_miss
  code: 0x48
  counters: [2]
  min_count: 2000003
  default: pending
  masks:
  - {name: pending, umask: 0x01}
  - {name: pending_cycles, umask: 0x01, cmask: 1}
- name: ept_walk_cycles
  code: 0x4f
  min_count: 2000003
  mask_type: mandatory
  masks:
  - {umask: 0x10, like: EPT.WALK_CYCLES}
- name: l1d_replacement
  code: 0x51
  min_count: 2000003
  mask_type: mandatory
  masks:
  - {umask: 0x01, like: L1D.REPLACEMENT}
- name: tx_mem
  code: 0x54
  min_count: 2000003
  default: 0x01
  masks:
  - {name: abort_conflict, umask: 0x01}
  - {name: abort_capacity_write, umask: 0x02}
  - {name: abort_hle_store_to_elided_lock, umask: 0x04}
  - {name: abort_hle_elision_buffer_not_empty, umask: 0x08}
  - {name: abort_hle_elision_buffer_mismatch, umask: 0x10}
  - {name: abort_hle_elision_buffer_unsupported_alignment, umask: 0x20}
  - {name: hle_elision_buffer_full, umask: 0x40}
- name: move_elimination
  code: 0x58
  min_count: 1000003
  default: 0x01
  masks:
  - {name: int_eliminated, umask: 0x01}
  - {name: simd_eliminated, umask: 0x02}
  - {name: int_not_eliminated, umask: 0x04}
  - {name: simd_not_eliminated, umask: 0x08}
- name: cpl_cycles
  code: 0x5c
  min_count: 2000003
  default: ring0
  masks:
  - {name: ring0, umask: 0x01}
  - {name: ring123, umask: 0x02}
  - {name: ring0_trans, umask: 0x01, cmask: 1, edge: true}
- name: tx_exec
  code: 0x5d
  min_count: 2000003
  default: 0x01
  masks:
  - {name: misc1, umask: 0x01}
  - {name: misc2, umask: 0x02}
  - {name: misc3, umask: 0x04}
  - {name: misc4, umask: 0x08}
  - {name: misc5, umask: 0x10}
- name: rs_events
  code: 0x5e
  min_count: 2000003
  default: empty_cycles
  masks:
  - {name: empty_cycles, umask: 0x01}
  - {name: empty_end, umask: 0x01, cmask: 1, inv: true, edge: true}
- name: offcore_requests_outstanding
  code: 0x60
  min_count: 2000003
  default: demand_data_rd
  masks:
  - {name: demand_data_rd, umask: 0x01}
  - {name: demand_code_rd, umask: 0x02}
  - {name: demand_rfo, umask: 0x04}
  - {name: all_data_rd, umask: 0x08}
  - {name: cycles_with_demand_data_rd, umask: 0x01, cmask: 1}
  - {name: cycles_with_data_rd, umask: 0x08, cmask: 1}
- name: lock_cycles
  code: 0x63
  min_count: 2000003
  default: 0x01
  masks:
  - {name: split_lock_uc_lock_duration, umask: 0x01}
  - {name: cache_lock_duration, umask: 0x02}
- name: idq
  code: 0x79
  min_count: 2000003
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
  - {name: all_dsb_cycles_4_uops, umask: 0x18, cmask: 4}
  - {name: all_dsb_cycles_any_uops, umask: 0x18, cmask: 1}
  - {name: all_mite_cycles_4_uops, umask: 0x24, cmask: 4}
  - {name: all_mite_cycles_any_uops, umask: 0x24, cmask: 1}
  - {name: mite_all_uops, umask: 0x3c}
  - {name: ms_switches, umask: 0x30, cmask: 1, edge: true}
- name: br_inst_exec
  code: 0x88
  min_count: 200003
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
- name: idq_uops_not_delivered
  code: 0x9c
  min_count: 2000003
  default: core
  masks:
  - {name: core, umask: 0x01}
  - {name: cycles_0_uops_deliv_core, umask: 0x01, cmask: 4, like: IDQ_UOPS_NOT_DELIVERED.CYCLES_0_UOPS_DELIV.CORE}
  - {name: cycles_le_1_uop_deliv_core, umask: 0x01, cmask: 3, like: IDQ_UOPS_NOT_DELIVERED.CYCLES_LE_1_UOP_DELIV.CORE}
  - {name: cycles_le_2_uop_deliv_core, umask: 0x01, cmask: 2, like: IDQ_UOPS_NOT_DELIVERED.CYCLES_LE_2_UOP_DELIV.CORE}
  - {name: cycles_le_3_uop_deliv_core, umask: 0x01, cmask: 1, like: IDQ_UOPS_NOT_DELIVERED.CYCLES_LE_3_UOP_DELIV.CORE}
  - {name: cycles_fe_was_ok, umask: 0x01, cmask: 1, inv: true}
- name: resource_stalls
  code: 0xa2
  min_count: 2000003
  default: 0x01
  masks:
  - {name: any, umask: 0x01}
  - {name: rs, umask: 0x04}
  - {name: sb, umask: 0x08}
  - {name: rob, umask: 0x10}
- name: dsb2mite_switches_penalty_cycles
  code: 0xab
  min_count: 2000003
  mask_type: mandatory
  masks:
  - {umask: 0x02, like: DSB2MITE_SWITCHES.PENALTY_CYCLES}
- name: itlb_itlb_flush
  code: 0xae
  min_count: 100007
  mask_type: mandatory
  masks:
  - {umask: 0x01, like: ITLB.ITLB_FLUSH}
- name: offcore_requests
  code: 0xb0
  min_count: 100003
  default: 0x01
  masks:
  - {name: demand_data_rd, umask: 0x01}
  - {name: demand_code_rd, umask: 0x02}
  - {name: demand_rfo, umask: 0x04}
  - {name: all_data_rd, umask: 0x08}
- name: other_assists
  code: 0xc1
  min_count: 100003
  default: 0x08
  masks:
  - {name: avx_to_sse, umask: 0x08}
  - {name: sse_to_avx, umask: 0x10}
  - {name: any_wb_assist, umask: 0x40}
- name: machine_clears
  code: 0xc3
  min_count: 2000003
  default: cycles
  masks:
  - {name: cycles, umask: 0x01}
  - {name: memory_ordering, umask: 0x02}
  - {name: smc, umask: 0x04}
  - {name: maskmov, umask: 0x20}
  - {name: count, umask: 0x01, cmask: 1, edge: true}
- name: br_inst_retired
  code: 0xc4
  min_count: 400009
  default: conditional
  masks:
  - {name: conditional, umask: 0x01}
  - {name: conditional_pebs, umask: 0x01, like: BR_INST_RETIRED.CONDITIONAL}
  - {name: near_call, umask: 0x02}
  - {name: near_call_pebs, umask: 0x02, like: BR_INST_RETIRED.NEAR_CALL}
  - {name: near_return, umask: 0x08}
  - {name: near_return_pebs, umask: 0x08, like: BR_INST_RETIRED.NEAR_RETURN}
  - {name: not_taken, umask: 0x10}
  - {name: near_taken, umask: 0x20}
  - {name: near_taken_pebs, umask: 0x20, like: BR_INST_RETIRED.NEAR_TAKEN}
  - {name: far_branch, umask: 0x40}
  - {name: all_branches_pebs, umask: 0x04, precise: true}
- name: br_misp_retired
  code: 0xc5
  min_count: 400009
  default: conditional
  masks:
  - {name: conditional, umask: 0x01}
  - {name: conditional_pebs, umask: 0x01, like: BR_MISP_RETIRED.CONDITIONAL}
  - {name: all_branches_pebs, umask: 0x04, precise: true}
  - {name: near_taken, umask: 0x20}
  - {name: near_taken_pebs, umask: 0x20, like: BR_MISP_RETIRED.NEAR_TAKEN}
- name: hle_retired
  code: 0xc8
  min_count: 2000003
  default: 0x01
  masks:
  - {name: start, umask: 0x01}
  - {name: commit, umask: 0x02}
  - {name: aborted, umask: 0x04}
  - {name: aborted_pebs, umask: 0x04, like: HLE_RETIRED.ABORTED}
  - {name: aborted_misc1, umask: 0x08}
  - {name: aborted_misc2, umask: 0x10}
  - {name: aborted_misc3, umask: 0x20}
  - {name: aborted_misc4, umask: 0x40}
  - {name: aborted_misc5, umask: 0x80}
- name: rtm_retired
  code: 0xc9
  min_count: 2000003
  default: 0x01
  masks:
  - {name: start, umask: 0x01}
  - {name: commit, umask: 0x02}
  - {name: aborted, umask: 0x04}
  - {name: aborted_pebs, umask: 0x04, like: RTM_RETIRED.ABORTED}
  - {name: aborted_misc1, umask: 0x08}
  - {name: aborted_misc2, umask: 0x10}
  - {name: aborted_misc3, umask: 0x20}
  - {name: aborted_misc4, umask: 0x40}
  - {name: aborted_misc5, umask: 0x80}
- name: fp_assist
  code: 0xca
  min_count: 100003
  default: 0x1e
  masks:
  - {name: any, umask: 0x1e, cmask: 1}
  - {name: x87_output, umask: 0x02}
  - {name: x87_input, umask: 0x04}
  - {name: simd_output, umask: 0x08}
  - {name: simd_input, umask: 0x10}
- name: rob_misc_events_lbr_inserts
  code: 0xcc
  min_count: 2000003
  mask_type: mandatory
  masks:
  - {umask: 0x20, like: ROB_MISC_EVENTS.LBR_INSERTS}
- name: mem_uops_retired
  code: 0xd0
  min_count: 2000003
  default: stlb_miss_loads
  masks:
  - {name: stlb_miss_loads, umask: 0x11}
  - {name: stlb_miss_loads_pebs, umask: 0x11, like: MEM_UOPS_RETIRED.STLB_MISS_LOADS}
  - {name: stlb_miss_stores, umask: 0x12}
  - {name: stlb_miss_stores_pebs, umask: 0x12, like: MEM_UOPS_RETIRED.STLB_MISS_STORES}
  - {name: lock_loads, umask: 0x21}
  - {name: lock_loads_pebs, umask: 0x21, like: MEM_UOPS_RETIRED.LOCK_LOADS}
  - {name: split_loads, umask: 0x41}
  - {name: split_loads_pebs, umask: 0x41, like: MEM_UOPS_RETIRED.SPLIT_LOADS}
  - {name: split_stores, umask: 0x42}
  - {name: split_stores_pebs, umask: 0x42, like: MEM_UOPS_RETIRED.SPLIT_STORES}
  - {name: all_loads, umask: 0x81}
  - {name: all_loads_pebs, umask: 0x81, like: MEM_UOPS_RETIRED.ALL_LOADS}
  - {name: all_stores, umask: 0x82}
  - {name: all_stores_pebs, umask: 0x82, like: MEM_UOPS_RETIRED.ALL_STORES}
- name: mem_load_uops_retired
  code: 0xd1
  min_count: 2000003
  default: l1_hit
  masks:
  - {name: l1_hit, umask: 0x01}
  - {name: l1_hit_pebs, umask: 0x01, like: MEM_LOAD_UOPS_RETIRED.L1_HIT}
  - {name: l2_hit, umask: 0x02}
  - {name: l2_hit_pebs, umask: 0x02, like: MEM_LOAD_UOPS_RETIRED.L2_HIT}
  - {name: l3_hit, umask: 0x04}
  - {name: l3_hit_pebs, umask: 0x04, like: MEM_LOAD_UOPS_RETIRED.L3_HIT}
  - {name: l1_miss, umask: 0x08}
  - {name: l1_miss_pebs, umask: 0x08, like: MEM_LOAD_UOPS_RETIRED.L1_MISS}
  - {name: l2_miss, umask: 0x10}
  - {name: l2_miss_pebs, umask: 0x10, like: MEM_LOAD_UOPS_RETIRED.L2_MISS}
  - {name: l3_miss, umask: 0x20}
  - {name: l3_miss_pebs, umask: 0x20, like: MEM_LOAD_UOPS_RETIRED.L3_MISS}
  - {name: hit_lfb, umask: 0x40}
  - {name: hit_lfb_pebs, umask: 0x40, like: MEM_LOAD_UOPS_RETIRED.HIT_LFB}
- name: mem_load_uops_l3_hit_retired
  code: 0xd2
  min_count: 100003
  default: xsnp_miss
  masks:
  - {name: xsnp_miss, umask: 0x01}
  - {name: xsnp_miss_pebs, umask: 0x01, like: MEM_LOAD_UOPS_L3_HIT_RETIRED.XSNP_MISS}
  - {name: xsnp_hit, umask: 0x02}
  - {name: xsnp_hit_pebs, umask: 0x02, like: MEM_LOAD_UOPS_L3_HIT_RETIRED.XSNP_HIT}
  - {name: xsnp_hitm, umask: 0x04}
  - {name: xsnp_hitm_pebs, umask: 0x04, like: MEM_LOAD_UOPS_L3_HIT_RETIRED.XSNP_HITM}
  - {name: xsnp_none, umask: 0x08}
  - {name: xsnp_none_pebs, umask: 0x08, like: MEM_LOAD_UOPS_L3_HIT_RETIRED.XSNP_NONE}
- name: mem_load_uops_l3_miss_retired
  code: 0xd3
  min_count: 100007
  default: local_dram
  masks:
  - {name: local_dram, umask: 0x01}
  - {name: local_dram_pebs, umask: 0x01, like: MEM_LOAD_UOPS_L3_MISS_RETIRED.LOCAL_DRAM}
- name: baclears_any
  code: 0xe6
  min_count: 100003
  mask_type: mandatory
  masks:
  - {umask: 0x1f, like: BACLEARS.ANY}
- name: l2_trans
  code: 0xf0
  min_count: 200003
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
  min_count: 100003
  default: 0x07
  masks:
  - {name: all, umask: 0x07}
  - {name: i, umask: 0x01}
  - {name: s, umask: 0x02}
  - {name: e, umask: 0x04}
