name: Intel Skylake microarchitecture
layout: intel
counters: 4
cpus:
- {vendor: GenuineIntel, family: 0x06, models: [0x4e, 0x5e, 0x8e, 0x9e]}
- {vendor: GenuineIntel, family: 0x06, models: [0x55], stepping_range: [0, 4]}
- {vendor: GenuineIntel, family: 0x06, models: [0x55], stepping_range: [5, 15]}
events:
- name: ld_blocks
  code: 0x03
  min_count: 100003
  default: 0x02
  masks:
  - {name: store_forward, umask: 0x02}
  - {name: no_sr, umask: 0x08}
- name: ld_blocks_partial_address_alias
  code: 0x07
  min_count: 100003
  mask_type: mandatory
  default: 0x01
  masks:
  - {name: address_alias, umask: 0x01, like: LD_BLOCKS_PARTIAL.ADDRESS_ALIAS}
- name: dtlb_load_misses
  code: 0x08
  min_count: 2000003
  default: miss_causes_a_walk
  masks:
  - {name: miss_causes_a_walk, umask: 0x01}
  - {name: walk_pending, umask: 0x10}
  - {name: stlb_hit, umask: 0x20}
  - {name: walk_completed, umask: 0x0e}
  - {name: walk_active, umask: 0x10, cmask: 1}
- name: int_misc
  code: 0x0d
  min_count: 2000003
  default: recovery_cycles
  masks:
  - {name: recovery_cycles, umask: 0x01}
  - {name: clear_resteer_cycles, umask: 0x80}
  - {name: recovery_cycles_any, umask: 0x01, any: true}
- name: uops_issued
  code: 0x0e
  min_count: 2000003
  default: any
  masks:
  - {name: any, umask: 0x01}
  - {name: slow_lea, umask: 0x20}
  - {name: stall_cycles, umask: 0x01, cmask: 1, inv: true}
  - {name: vector_width_mismatch, umask: 0x02}
- name: arith_divider_active
  code: 0x14
  min_count: 2000003
  mask_type: mandatory
  default: 0x01
  masks:
  - {name: divider_active, umask: 0x01, cmask: 1, edge: true}
- name: l2_rqsts
  code: 0x24
  min_count: 200003
  default: 0x21
  masks:
  - {name: demand_data_rd_miss, umask: 0x21}
  - {name: demand_data_rd_hit, umask: 0x41}
  - {name: all_demand_data_rd, umask: 0xe1}
  - {name: all_rfo, umask: 0xe2}
  - {name: all_code_rd, umask: 0xe4}
  - {name: all_pf, umask: 0xf8}
  - {name: pf_miss, umask: 0x38}
  - {name: pf_hit, umask: 0xd8}
  - {name: rfo_hit, umask: 0x42}
  - {name: rfo_miss, umask: 0x22}
  - {name: code_rd_hit, umask: 0x44}
  - {name: code_rd_miss, umask: 0x24}
  - {name: all_demand_miss, umask: 0x27}
  - {name: all_demand_references, umask: 0xe7}
  - {name: miss, umask: 0x3f}
  - {name: references, umask: 0xff}
- name: longest_lat_cache
  code: 0x2e
  min_count: 100003
  default: 0x41
  masks:
  - {name: miss, umask: 0x41}
  - {name: reference, umask: 0x4f}
- name: cpu_clk_unhalted
  code: 0x3c
  min_count: 2000003
  default: thread
  masks:
  - {name: thread, umask: 0x00}
  - {name: ref_tsc, umask: 0x01, like: CPU_CLK_UNHALTED.REF_XCLK}
  - {name: thread_p, umask: 0x00}
  - {name: thread_any, umask: 0x02, any: true}
  - {name: thread_p_any, umask: 0x00, any: true}
- name: cpu_clk_thread_unhalted
  code: 0x3c
  min_count: 2000003
  default: ref_xclk
  masks:
  - {name: ref_xclk, umask: 0x01}
  - {name: one_thread_active, umask: 0x02}
  - {name: ref_xclk_any, umask: 0x01, any: true}
- name: l1d_pend_miss
  code: 0x48
  min_count: 2000003
  default: pending
  masks:
  - {name: pending, umask: 0x01}
  - {name: fb_full, umask: 0x02}
  - {name: pending_cycles, umask: 0x01, cmask: 1}
  - {name: pending_cycles_any, umask: 0x01, cmask: 1, any: true}
- name: dtlb_store_misses
  code: 0x49
  min_count: 2000003
  default: miss_causes_a_walk
  masks:
  - {name: miss_causes_a_walk, umask: 0x01}
  - {name: walk_pending, umask: 0x10}
  - {name: stlb_hit, umask: 0x20}
  - {name: walk_completed, umask: 0x0e}
  - {name: walk_active, umask: 0x10, cmask: 1}
- name: load_hit_pre_sw_pf
  code: 0x4c
  min_count: 100003
  mask_type: mandatory
  default: 0x01
  masks:
  - {name: sw_pf, umask: 0x01, like: LOAD_HIT_PRE.SW_PF}
- name: ept_walk_pending
  code: 0x4f
  min_count: 2000003
  mask_type: mandatory
  default: 0x10
  masks:
  - {name: walk_pending, umask: 0x10, like: EPT.WALK_PENDING}
- name: l1d_replacement
  code: 0x51
  min_count: 2000003
  mask_type: mandatory
  default: 0x01
  masks:
  - {name: replacement, umask: 0x01, like: L1D.REPLACEMENT}
- name: tx_mem
  code: 0x54
  min_count: 2000003
  default: 0x01
  masks:
  - {name: abort_conflict, umask: 0x01}
  - {name: abort_capacity, umask: 0x02}
  - {name: abort_hle_store_to_elided_lock, umask: 0x04}
  - {name: abort_hle_elision_buffer_not_empty, umask: 0x08}
  - {name: abort_hle_elision_buffer_mismatch, umask: 0x10}
  - {name: abort_hle_elision_buffer_unsupported_alignment, umask: 0x20}
  - {name: hle_elision_buffer_full, umask: 0x40}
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
  - {name: l3_miss_demand_data_rd, umask: 0x10}
  - {name: cycles_with_demand_data_rd, umask: 0x01, cmask: 1}
  - {name: cycles_with_data_rd, umask: 0x08, cmask: 1}
  - {name: cycles_with_demand_code_rd, umask: 0x02, cmask: 1}
  - {name: cycles_with_demand_rfo, umask: 0x04, cmask: 1}
  - {name: cycles_with_l3_miss_demand_data_rd, umask: 0x10, cmask: 1}
  - {name: l3_miss_demand_data_rd_ge_6, umask: 0x10, cmask: 6}
  - {name: demand_data_rd_ge_6, umask: 0x01, cmask: 6}
- name: lock_cycles_cache_lock_duration
  code: 0x63
  min_count: 2000003
  mask_type: mandatory
  default: 0x02
  masks:
  - {name: cache_lock_duration, umask: 0x02}
- name: idq
  code: 0x79
  min_count: 2000003
  default: mite_uops
  masks:
  - {name: mite_uops, umask: 0x04}
  - {name: dsb_uops, umask: 0x08}
  - {name: ms_mite_uops, umask: 0x20}
  - {name: ms_cycles, umask: 0x30, cmask: 1}
  - {name: mite_cycles, umask: 0x04, cmask: 1}
  - {name: dsb_cycles, umask: 0x08, cmask: 1}
  - {name: ms_dsb_cycles, umask: 0x10, cmask: 1}
  - {name: all_dsb_cycles_4_uops, umask: 0x18, cmask: 4}
  - {name: all_dsb_cycles_any_uops, umask: 0x18, cmask: 1}
  - {name: all_mite_cycles_4_uops, umask: 0x24, cmask: 4}
  - {name: all_mite_cycles_any_uops, umask: 0x24, cmask: 1}
  - {name: ms_switches, umask: 0x30, cmask: 1, edge: true}
  - {name: ms_uops, umask: 0x30}
- name: icache_16b_ifdata_stall
  code: 0x80
  min_count: 2000003
  mask_type: mandatory
  default: 0x04
  masks:
  - {name: ifdata_stall, umask: 0x04, like: ICACHE_16B.IFDATA_STALL}
- name: icache_64b
  code: 0x83
  min_count: 200003
  default: 0x01
  masks:
  - {name: iftag_hit, umask: 0x01}
  - {name: iftag_miss, umask: 0x02}
  - {name: iftag_stall, umask: 0x04}
- name: itlb_misses
  code: 0x85
  min_count: 100003
  default: 0x01
  masks:
  - {name: miss_causes_a_walk, umask: 0x01}
  - {name: walk_pending, umask: 0x10}
  - {name: stlb_hit, umask: 0x20}
  - {name: walk_completed, umask: 0x0e}
- name: ild_stall_lcp
  code: 0x87
  min_count: 2000003
  mask_type: mandatory
  default: 0x01
  masks:
  - {name: lcp, umask: 0x01, like: DECODE.LCP}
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
- name: uops_dispatched_port
  code: 0xa1
  min_count: 2000003
  default: 0x01
  masks:
  - {name: port_0, umask: 0x01}
  - {name: port_1, umask: 0x02}
  - {name: port_2, umask: 0x04}
  - {name: port_3, umask: 0x08}
  - {name: port_4, umask: 0x10}
  - {name: port_5, umask: 0x20}
  - {name: port_6, umask: 0x40}
  - {name: port_7, umask: 0x80}
- name: resource_stalls
  code: 0xa2
  min_count: 2000003
  default: 0x01
  masks:
  - {name: any, umask: 0x01}
  - {name: sb, umask: 0x08}
- name: cycle_activity
  code: 0xa3
  min_count: 2000003
  default: 0x04
  masks:
  - {name: stalls_total, umask: 0x04, cmask: 4}
  - {name: cycles_l1d_miss, umask: 0x08, cmask: 8}
  - {name: stalls_l1d_miss, umask: 0x0c, cmask: 12}
  - {name: cycles_l2_miss, umask: 0x01, cmask: 1}
  - {name: stalls_l2_miss, umask: 0x05, cmask: 5}
  - {name: cycles_mem_any, umask: 0x10, cmask: 16}
  - {name: stalls_mem_any, umask: 0x14, cmask: 20}
  - {name: cycles_l3_miss, umask: 0x02, cmask: 2}
  - {name: stalls_l3_miss, umask: 0x06, cmask: 6}
- name: exe_activity
  code: 0xa6
  min_count: 2000003
  default: 0x01
  masks:
  - {name: exe_bound_0_ports, umask: 0x01}
  - {name: u1_ports_util, umask: 0x02, like: EXE_ACTIVITY.1_PORTS_UTIL}
  - {name: u2_ports_util, umask: 0x04, like: EXE_ACTIVITY.2_PORTS_UTIL}
  - {name: u3_ports_util, umask: 0x08, like: EXE_ACTIVITY.3_PORTS_UTIL}
  - {name: u4_ports_util, umask: 0x10, like: EXE_ACTIVITY.4_PORTS_UTIL}
  - {name: bound_on_stores, umask: 0x40}
- name: lsd
  code: 0xa8
  min_count: 2000003
  default: uops
  masks:
  - {name: uops, umask: 0x01}
  - {name: cycles_active, umask: 0x01, cmask: 1}
  - {name: cycles_4_uops, umask: 0x01, cmask: 4}
- name: dsb2mite_switches_penalty_cycles
  code: 0xab
  min_count: 2000003
  mask_type: mandatory
  default: 0x02
  masks:
  - {name: penalty_cycles, umask: 0x02, like: DSB2MITE_SWITCHES.PENALTY_CYCLES}
- name: itlb_itlb_flush
  code: 0xae
  min_count: 100007
  mask_type: mandatory
  default: 0x01
  masks:
  - {name: itlb_flush, umask: 0x01, like: ITLB.ITLB_FLUSH}
- name: offcore_requests
  code: 0xb0
  min_count: 100003
  default: 0x80
  masks:
  - {name: all_requests, umask: 0x80}
  - {name: demand_data_rd, umask: 0x01}
  - {name: demand_code_rd, umask: 0x02}
  - {name: demand_rfo, umask: 0x04}
  - {name: all_data_rd, umask: 0x08}
  - {name: l3_miss_demand_data_rd, umask: 0x10}
- name: uops_executed
  code: 0xb1
  min_count: 2000003
  default: thread
  masks:
  - {name: thread, umask: 0x01}
  - {name: core, umask: 0x02}
  - {name: x87, umask: 0x10}
  - {name: stall_cycles, umask: 0x01, cmask: 1, inv: true}
  - {name: cycles_ge_1_uop_exec, umask: 0x01, cmask: 1}
  - {name: cycles_ge_2_uops_exec, umask: 0x01, cmask: 2}
  - {name: cycles_ge_3_uops_exec, umask: 0x01, cmask: 3}
  - {name: cycles_ge_4_uops_exec, umask: 0x01, cmask: 4}
  - {name: core_cycles_ge_1, umask: 0x02, cmask: 1}
  - {name: core_cycles_ge_2, umask: 0x02, cmask: 2}
  - {name: core_cycles_ge_3, umask: 0x02, cmask: 3}
  - {name: core_cycles_ge_4, umask: 0x02, cmask: 4}
  - {name: core_cycles_none, umask: 0x02, cmask: 1, inv: true}
- name: offcore_requests_buffer_sq_full
  code: 0xb2
  min_count: 2000003
  mask_type: mandatory
  default: 0x01
  masks:
  - {name: sq_full, umask: 0x01, like: OFFCORE_REQUESTS_BUFFER.SQ_FULL}
- name: tlb_flush
  code: 0xbd
  min_count: 100007
  default: 0x01
  masks:
  - {name: dtlb_thread, umask: 0x01}
  - {name: stlb_any, umask: 0x20}
- name: inst_retired
  code: 0xc0
  counters: [1]
  min_count: 2000003
  default: any
  masks:
  - {name: any, umask: 0x00}
  - {name: any_p, umask: 0x00}
  - {name: prec_dist, umask: 0x01, precise: true}
- name: other_assists_any
  code: 0xc1
  min_count: 100003
  mask_type: mandatory
  default: 0x3f
  masks:
  - {name: any, umask: 0x3f, like: OTHER_ASSISTS.ANY}
- name: uops_retired
  code: 0xc2
  min_count: 2000003
  default: retire_slots
  masks:
  - {name: retire_slots, umask: 0x02}
  - {name: stall_cycles, umask: 0x01, cmask: 1, inv: true}
  - {name: total_cycles, umask: 0x01, cmask: 10, inv: true}
- name: machine_clears
  code: 0xc3
  min_count: 100003
  default: 0x01
  masks:
  - {name: count, umask: 0x01, cmask: 1, edge: true}
  - {name: memory_ordering, umask: 0x02}
  - {name: smc, umask: 0x04}
- name: br_inst_retired
  code: 0xc4
  min_count: 400009
  default: all_branches
  masks:
  - {name: all_branches, umask: 0x00}
  - {name: conditional, umask: 0x01}
  - {name: conditional_pebs, umask: 0x01, precise: true, like: BR_INST_RETIRED.COND}
  - {name: near_call, umask: 0x02}
  - {name: near_call_pebs, umask: 0x02, precise: true, like: BR_INST_RETIRED.NEAR_CALL}
  - {name: all_branches_pebs, umask: 0x00, precise: true, like: BR_INST_RETIRED.ALL_BRANCHES}
  - {name: near_return, umask: 0x08}
  - {name: near_return_pebs, umask: 0x08, precise: true, like: BR_INST_RETIRED.NEAR_RETURN}
  - {name: not_taken, umask: 0x10}
  - {name: near_taken, umask: 0x20}
  - {name: near_taken_pebs, umask: 0x20, precise: true, like: BR_INST_RETIRED.NEAR_TAKEN}
  - {name: far_branch, umask: 0x40}
  - {name: far_branch_pebs, umask: 0x40, precise: true, like: BR_INST_RETIRED.FAR_BRANCH}
  - {name: all_branches_pebs, umask: 0x04, precise: true}
- name: br_misp_retired
  code: 0xc5
  min_count: 400009
  default: all_branches
  masks:
  - {name: all_branches, umask: 0x00}
  - {name: conditional, umask: 0x01}
  - {name: conditional_pebs, umask: 0x01, precise: true, like: BR_MISP_RETIRED.CONDITIONAL}
  - {name: near_taken, umask: 0x20}
  - {name: near_taken_pebs, umask: 0x20, precise: true, like: BR_MISP_RETIRED.NEAR_TAKEN}
  - {name: all_branches_pebs, umask: 0x04, precise: true}
- name: fp_arith_inst_retired
  code: 0xc7
  min_count: 2000003
  default: 0x01
  masks:
  - {name: scalar_double, umask: 0x01}
  - {name: scalar_single, umask: 0x02}
  - {name: u128b_packed_double, umask: 0x04, like: FP_ARITH_INST_RETIRED.128B_PACKED_DOUBLE}
  - {name: u128b_packed_single, umask: 0x08, like: FP_ARITH_INST_RETIRED.128B_PACKED_SINGLE}
  - {name: u256b_packed_double, umask: 0x10, like: FP_ARITH_INST_RETIRED.256B_PACKED_DOUBLE}
  - {name: u256b_packed_single, umask: 0x20, like: FP_ARITH_INST_RETIRED.256B_PACKED_SINGLE}
- name: hle_retired
  code: 0xc8
  min_count: 2000003
  default: start
  masks:
  - {name: start, umask: 0x01}
  - {name: commit, umask: 0x02}
  - {name: aborted, umask: 0x04}
  - {name: aborted_pebs, umask: 0x04, precise: true, like: HLE_RETIRED.ABORTED}
  - {name: aborted_misc1, umask: 0x08, like: HLE_RETIRED.ABORTED_MEM}
  - {name: aborted_misc2, umask: 0x10, like: HLE_RETIRED.ABORTED_TIMER}
  - {name: aborted_misc3, umask: 0x20, like: HLE_RETIRED.ABORTED_UNFRIENDLY}
  - {name: aborted_misc4, umask: 0x40, like: HLE_RETIRED.ABORTED_MEMTYPE}
  - {name: aborted_misc5, umask: 0x80, like: HLE_RETIRED.ABORTED_EVENTS}
- name: rtm_retired
  code: 0xc9
  min_count: 2000003
  default: start
  masks:
  - {name: start, umask: 0x01}
  - {name: commit, umask: 0x02}
  - {name: aborted, umask: 0x04}
  - {name: aborted_pebs, umask: 0x04, precise: true, like: RTM_RETIRED.ABORTED}
  - {name: aborted_misc1, umask: 0x08, like: RTM_RETIRED.ABORTED_MEM}
  - {name: aborted_misc2, umask: 0x10, like: RTM_RETIRED.ABORTED_TIMER}
  - {name: aborted_misc3, umask: 0x20, like: RTM_RETIRED.ABORTED_UNFRIENDLY}
  - {name: aborted_misc4, umask: 0x40, like: RTM_RETIRED.ABORTED_MEMTYPE}
  - {name: aborted_misc5, umask: 0x80, like: RTM_RETIRED.ABORTED_EVENTS}
- name: fp_assist_any
  code: 0xca
  min_count: 100003
  mask_type: mandatory
  default: 0x1e
  masks:
  - {name: any, umask: 0x1e, cmask: 1, like: FP_ASSIST.ANY}
- name: hw_interrupts_received
  code: 0xcb
  min_count: 100003
  mask_type: mandatory
  default: 0x01
  masks:
  - {name: received, umask: 0x01, like: HW_INTERRUPTS.RECEIVED}
- name: mem_inst_retired
  code: 0xd0
  min_count: 2000003
  default: stlb_miss_loads
  masks:
  - {name: stlb_miss_loads, umask: 0x11}
  - {name: stlb_miss_loads_pebs, umask: 0x11, precise: true, like: MEM_INST_RETIRED.STLB_MISS_LOADS}
  - {name: stlb_miss_stores, umask: 0x12}
  - {name: stlb_miss_stores_pebs, umask: 0x12, precise: true, like: MEM_INST_RETIRED.STLB_MISS_STORES}
  - {name: lock_loads, umask: 0x21}
  - {name: lock_loads_pebs, umask: 0x21, precise: true, like: MEM_INST_RETIRED.LOCK_LOADS}
  - {name: split_loads, umask: 0x41}
  - {name: split_loads_pebs, umask: 0x41, precise: true, like: MEM_INST_RETIRED.SPLIT_LOADS}
  - {name: split_stores, umask: 0x42}
  - {name: split_stores_pebs, umask: 0x42, precise: true, like: MEM_INST_RETIRED.SPLIT_STORES}
  - {name: all_loads, umask: 0x81}
  - {name: all_loads_pebs, umask: 0x81, precise: true, like: MEM_INST_RETIRED.ALL_LOADS}
  - {name: all_stores, umask: 0x82}
  - {name: all_stores_pebs, umask: 0x82, precise: true, like: MEM_INST_RETIRED.ALL_STORES}
- name: mem_load_retired
  code: 0xd1
  min_count: 2000003
  default: l1_hit
  masks:
  - {name: l1_hit, umask: 0x01}
  - {name: l1_hit_pebs, umask: 0x01, precise: true, like: MEM_LOAD_RETIRED.L1_HIT}
  - {name: l2_hit, umask: 0x02}
  - {name: l2_hit_pebs, umask: 0x02, precise: true, like: MEM_LOAD_RETIRED.L2_HIT}
  - {name: l3_hit, umask: 0x04}
  - {name: l3_hit_pebs, umask: 0x04, precise: true, like: MEM_LOAD_RETIRED.L3_HIT}
  - {name: l1_miss, umask: 0x08}
  - {name: l1_miss_pebs, umask: 0x08, precise: true, like: MEM_LOAD_RETIRED.L1_MISS}
  - {name: l2_miss, umask: 0x10}
  - {name: l2_miss_pebs, umask: 0x10, precise: true, like: MEM_LOAD_RETIRED.L2_MISS}
  - {name: l3_miss, umask: 0x20}
  - {name: l3_miss_pebs, umask: 0x20, precise: true, like: MEM_LOAD_RETIRED.L3_MISS}
  - {name: fb_hit, umask: 0x40}
  - {name: fb_hit_pebs, umask: 0x40, precise: true, like: MEM_LOAD_RETIRED.FB_HIT}
- name: mem_load_l3_hit_retired
  code: 0xd2
  min_count: 100003
  default: xsnp_miss
  masks:
  - {name: xsnp_miss, umask: 0x01}
  - {name: xsnp_miss_pebs, umask: 0x01, precise: true, like: MEM_LOAD_L3_HIT_RETIRED.XSNP_MISS}
  - {name: xsnp_hit, umask: 0x02}
  - {name: xsnp_hit_pebs, umask: 0x02, precise: true, like: MEM_LOAD_L3_HIT_RETIRED.XSNP_HIT}
  - {name: xsnp_hitm, umask: 0x04}
  - {name: xsnp_hitm_pebs, umask: 0x04, precise: true, like: MEM_LOAD_L3_HIT_RETIRED.XSNP_HITM}
  - {name: xsnp_none, umask: 0x08}
  - {name: xsnp_none_pebs, umask: 0x08, precise: true, like: MEM_LOAD_L3_HIT_RETIRED.XSNP_NONE}
- name: baclears_any
  code: 0xe6
  min_count: 100003
  mask_type: mandatory
  default: 0x01
  masks:
  - {name: any, umask: 0x01, like: BACLEARS.ANY}
- name: l2_trans_l2_wb
  code: 0xf0
  min_count: 200003
  mask_type: mandatory
  default: 0x40
  masks:
  - {name: l2_wb, umask: 0x40, like: L2_TRANS.L2_WB}
- name: l2_lines_in_all
  code: 0xf1
  min_count: 100003
  mask_type: mandatory
  default: 0x07
  masks:
  - {name: all, umask: 0x07}
