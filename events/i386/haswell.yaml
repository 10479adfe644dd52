name: Intel Haswell microarchitecture
layout: intel
counters: 4
cpus:
- {vendor: GenuineIntel, family: 0x06, models: [0x3c, 0x3f, 0x45, 0x46]}
include: [i386/shared/haswell]
events:
- name: dtlb_load_misses
  code: 0x08
  min_count: 2000003
  default: 0x01
  masks:
  - {name: miss_causes_a_walk, umask: 0x01}
  - {name: walk_completed_4k, umask: 0x02}
  - {name: walk_completed_2m_4m, umask: 0x04}
  - {name: walk_duration, umask: 0x10}
  - {name: stlb_hit_4k, umask: 0x20}
  - {name: stlb_hit_2m, umask: 0x40}
  - {name: pde_cache_miss, umask: 0x80}
  - {name: walk_completed, umask: 0x0e}
  - {name: stlb_hit, umask: 0x60}
- name: uops_issued
  code: 0x0e
  min_count: 2000003
  default: any
  masks:
  - {name: any, umask: 0x01}
  - {name: flags_merge, umask: 0x10}
  - {name: slow_lea, umask: 0x20}
  - {name: single_mul, umask: 0x40}
  - {name: stall_cycles, umask: 0x01, cmask: 1, inv: true}
  - {name: core_stall_cycles, umask: 0x01, cmask: 1, inv: true, any: true}
- name: dtlb_store_misses
  code: 0x49
  min_count: 100003
  default: 0x01
  masks:
  - {name: miss_causes_a_walk, umask: 0x01}
  - {name: walk_completed_4k, umask: 0x02}
  - {name: walk_completed_2m_4m, umask: 0x04}
  - {name: walk_duration, umask: 0x10}
  - {name: stlb_hit_4k, umask: 0x20}
  - {name: stlb_hit_2m, umask: 0x40}
  - {name: pde_cache_miss, umask: 0x80}
  - {name: walk_completed, umask: 0x0e}
  - {name: stlb_hit, umask: 0x60}
- name: load_hit_pre
  code: 0x4c
  min_count: 100003
  default: 0x01
  masks:
  - {name: sw_pf, umask: 0x01}
  - {name: hw_pf, umask: 0x02}
- name: icache
  code: 0x80
  min_count: 2000003
  default: 0x02
  masks:
  - {name: misses, umask: 0x02}
  - {name: ifetch_stall, umask: 0x04}
- name: itlb_misses
  code: 0x85
  min_count: 100003
  default: 0x01
  masks:
  - {name: miss_causes_a_walk, umask: 0x01}
  - {name: walk_completed_4k, umask: 0x02}
  - {name: walk_completed_2m_4m, umask: 0x04}
  - {name: walk_duration, umask: 0x10}
  - {name: stlb_hit_4k, umask: 0x20}
  - {name: stlb_hit_2m, umask: 0x40}
  - {name: walk_completed, umask: 0x0e}
  - {name: stlb_hit, umask: 0x60}
- name: ild_stall
  code: 0x87
  min_count: 2000003
  default: 0x01
  masks:
  - {name: lcp, umask: 0x01}
  - {name: iq_full, umask: 0x04}
- name: br_misp_exec
  code: 0x89
  min_count: 200003
  default: 0xff
  masks:
  - {name: all_branches, umask: 0xff}
  - {name: nontaken_conditional, umask: 0x41}
  - {name: taken_conditional, umask: 0x81}
  - {name: taken_indirect_jump_non_call_ret, umask: 0x84}
  - {name: taken_return_near, umask: 0x88}
  - {name: all_conditional, umask: 0xc1}
  - {name: all_indirect_jump_non_call_ret, umask: 0xc4}
  - {name: taken_indirect_near_call, umask: 0xa0}
- name: uops_executed_port
  code: 0xa1
  min_count: 2000003
  default: port_0
  masks:
  - {name: port_0, umask: 0x01}
  - {name: port_1, umask: 0x02}
  - {name: port_2, umask: 0x04}
  - {name: port_3, umask: 0x08}
  - {name: port_4, umask: 0x10}
  - {name: port_5, umask: 0x20}
  - {name: port_6, umask: 0x40}
  - {name: port_7, umask: 0x80}
  - {name: port_0_core, umask: 0x01, any: true}
  - {name: port_1_core, umask: 0x02, any: true}
  - {name: port_2_core, umask: 0x04, any: true}
  - {name: port_3_core, umask: 0x08, any: true}
  - {name: port_4_core, umask: 0x10, any: true}
  - {name: port_5_core, umask: 0x20, any: true}
  - {name: port_6_core, umask: 0x40, any: true}
  - {name: port_7_core, umask: 0x80, any: true}
- name: cycle_activity
  code: 0xa3
  counters: [2]
  min_count: 2000003
  default: 0x01
  masks:
  - {name: cycles_l2_pending, umask: 0x01, cmask: 1}
  - {name: cycles_l1d_pending, umask: 0x08, cmask: 8}
  - {name: cycles_ldm_pending, umask: 0x02, cmask: 2}
  - {name: cycles_no_execute, umask: 0x04, cmask: 4}
  - {name: stalls_l2_pending, umask: 0x05, cmask: 5}
  - {name: stalls_ldm_pending, umask: 0x06, cmask: 6}
  - {name: stalls_l1d_pending, umask: 0x0c, cmask: 12}
- name: lsd_uops
  code: 0xa8
  min_count: 2000003
  mask_type: mandatory
  masks:
  - {umask: 0x01, like: LSD.UOPS}
- name: uops_executed
  code: 0xb1
  min_count: 2000003
  default: 0x02
  masks:
  - {name: core, umask: 0x02}
  - {name: stall_cycles, umask: 0x01, cmask: 1, inv: true}
  - {name: cycles_ge_1_uops_exec, umask: 0x01, cmask: 1, like: UOPS_EXECUTED.CYCLES_GE_1_UOP_EXEC}
  - {name: cycles_ge_2_uops_exec, umask: 0x01, cmask: 2}
  - {name: cycles_ge_3_uops_exec, umask: 0x01, cmask: 3}
  - {name: cycles_ge_4_uops_exec, umask: 0x01, cmask: 4}
- name: page_walker_loads
  code: 0xbc
  min_count: 2000003
  default: 0x11
  masks:
  - {name: dtlb_l1, umask: 0x11}
  - {name: itlb_l1, umask: 0x21}
  - {name: ept_dtlb_l1, umask: 0x41}
  - {name: ept_itlb_l1, umask: 0x81}
  - {name: dtlb_l2, umask: 0x12}
  - {name: itlb_l2, umask: 0x22}
  - {name: ept_dtlb_l2, umask: 0x42}
  - {name: ept_itlb_l2, umask: 0x82}
  - {name: dtlb_l3, umask: 0x14}
  - {name: itlb_l3, umask: 0x24}
  - {name: ept_dtlb_l3, umask: 0x44}
  - {name: ept_itlb_l3, umask: 0x84}
  - {name: dtlb_memory, umask: 0x18}
  - {name: ept_dtlb_memory, umask: 0x48}
  - {name: ept_itlb_memory, umask: 0x88}
- name: tlb_flush
  code: 0xbd
  min_count: 100007
  default: 0x01
  masks:
  - {name: dtlb_thread, umask: 0x01}
  - {name: stlb_any, umask: 0x20}
- name: inst_retired_prec_dist
  code: 0xc0
  counters: [1]
  min_count: 2000003
  mask_type: mandatory
  masks:
  - {umask: 0x01, like: INST_RETIRED.PREC_DIST}
- name: uops_retired
  code: 0xc2
  min_count: 2000003
  default: all
  masks:
  - {name: all, umask: 0x01}
  - {name: all_pebs, umask: 0x01, like: UOPS_RETIRED.ALL}
  - {name: retire_slots, umask: 0x02}
  - {name: retire_slots_pebs, umask: 0x02, like: UOPS_RETIRED.RETIRE_SLOTS}
  - {name: stall_cycles, umask: 0x01, cmask: 1, inv: true}
  - {name: total_cycles, umask: 0x01, cmask: 10, inv: true}
  - {name: core_stall_cycles, umask: 0x01, cmask: 1, inv: true, like: UOPS_RETIRED.STALL_CYCLES}
- name: l2_lines_out
  code: 0xf2
  min_count: 100003
  default: 0x05
  masks:
  - {name: demand_clean, umask: 0x05}
  - {name: demand_dirty, umask: 0x06}
