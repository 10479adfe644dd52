name: Intel Knights Landing
layout: intel
counters: 4
cpus:
- {vendor: GenuineIntel, family: 0x06, models: [0x57, 0x85]}
events:
- {name: CPU_CLK_UNHALTED, code: 0x3c, min_count: 6000, cpuid_bit: 0}
- name: UNHALTED_REFERENCE_CYCLES
  code: 0x3c
  min_count: 6000
  mask_type: mandatory
  cpuid_bit: 2
  masks:
  - {umask: 0x01, like: CPU_CLK_UNHALTED.REF}
- {name: INST_RETIRED, code: 0xc0, min_count: 6000, cpuid_bit: 1}
- name: LLC_MISSES
  code: 0x2e
  min_count: 6000
  mask_type: mandatory
  cpuid_bit: 4
  masks:
  - {umask: 0x41, like: L2_REQUESTS.MISS}
- name: LLC_REFS
  code: 0x2e
  min_count: 6000
  mask_type: mandatory
  cpuid_bit: 3
  masks:
  - {umask: 0x4f, like: L2_REQUESTS.REFERENCE}
- {name: BR_INST_RETIRED, code: 0xc4, min_count: 500, cpuid_bit: 5}
- {name: BR_MISS_PRED_RETIRED, code: 0xc5, min_count: 500, cpuid_bit: 6}
- name: recycleq
  code: 0x03
  min_count: 20000
  default: any_ld
  masks:
  - {name: ld_block_st_forward, umask: 0x01, precise: true}
  - {name: ld_block_std_notready, umask: 0x02}
  - {name: st_splits, umask: 0x04}
  - {name: ld_splits, umask: 0x08, precise: true}
  - {name: lock, umask: 0x10}
  - {name: sta_full, umask: 0x20}
  - {name: any_ld, umask: 0x40}
  - {name: any_st, umask: 0x80}
- name: mem_uops_retired
  code: 0x04
  min_count: 100000
  default: any_loads
  masks:
  - {name: l1_miss_loads, umask: 0x01}
  - {name: l2_hit_loads, umask: 0x02, precise: true}
  - {name: l2_miss_loads, umask: 0x04, precise: true}
  - {name: dtlb_miss_loads, umask: 0x08, precise: true}
  - {name: utlb_miss_loads, umask: 0x10}
  - {name: hitm, umask: 0x20, precise: true}
  - {name: any_loads, umask: 0x40, like: MEM_UOPS_RETIRED.ALL_LOADS}
  - {name: any_stores, umask: 0x80, like: MEM_UOPS_RETIRED.ALL_STORES}
- name: page_walks
  code: 0x05
  min_count: 500
  default: walks
  masks:
  - {name: d_side_walks, umask: 0x01, edge: true}
  - {name: d_side_cycles, umask: 0x01}
  - {name: i_side_walks, umask: 0x02, edge: true}
  - {name: i_side_cycles, umask: 0x02}
  - {name: walks, umask: 0x03, edge: true}
  - {name: cycles, umask: 0x03}
- name: l2_requests_reject
  code: 0x30
  min_count: 500
  mask_type: mandatory
  default: all
  masks:
  - {name: all, umask: 0x00}
- name: core_reject_l2q
  code: 0x31
  min_count: 100
  mask_type: mandatory
  default: all
  masks:
  - {name: all, umask: 0x00}
- name: icache
  code: 0x80
  min_count: 100000
  default: accesses
  masks:
  - {name: accesses, umask: 0x03}
  - {name: hits, umask: 0x01, like: ICACHE.HIT}
  - {name: misses, umask: 0x02}
- name: fetch_stall
  code: 0x86
  min_count: 100000
  default: icache_fill_pending_cycles
  masks:
  - {name: icache_fill_pending_cycles, umask: 0x01}
  - {name: icache_fill_pending_edge, umask: 0x01, edge: true}
- name: l2_requests
  code: 0x2e
  min_count: 10000
  default: reference
  masks:
  - {name: miss, umask: 0x41}
  - {name: reference, umask: 0x4f}
- name: uops_retired
  code: 0xc2
  min_count: 100000
  default: all
  masks:
  - {name: ms, umask: 0x01}
  - {name: all, umask: 0x10}
  - {name: scalar_simd, umask: 0x20}
  - {name: packed_simd, umask: 0x40}
- name: machine_clears
  code: 0xc3
  min_count: 500
  default: all
  masks:
  - {name: smc, umask: 0x01}
  - {name: memory_ordering, umask: 0x02}
  - {name: fp_assist, umask: 0x04}
  - {name: all, umask: 0x08}
- name: br_inst_retired
  code: 0xc4
  min_count: 50000
  default: any
  masks:
  - {name: any, umask: 0x00, precise: true, like: BR_INST_RETIRED.ALL_BRANCHES}
  - {name: jcc, umask: 0x7e, precise: true}
  - {name: taken_jcc, umask: 0xfe, precise: true}
  - {name: call, umask: 0xf9, precise: true}
  - {name: rel_call, umask: 0xfd, precise: true}
  - {name: ind_call, umask: 0xfb, precise: true}
  - {name: return, umask: 0xf7, precise: true}
  - {name: non_return_ind, umask: 0xeb, precise: true}
  - {name: far_branch, umask: 0xbf, precise: true}
- name: br_misp_retired
  code: 0xc5
  min_count: 5000
  default: any
  masks:
  - {name: any, umask: 0x00, precise: true, like: BR_MISP_RETIRED.ALL_BRANCHES}
  - {name: jcc, umask: 0x7e, precise: true}
  - {name: taken_jcc, umask: 0xfe, precise: true}
  - {name: call, umask: 0xf9, precise: true}
  - {name: rel_call, umask: 0xfd, precise: true}
  - {name: ind_call, umask: 0xfb, precise: true}
  - {name: return, umask: 0xf7, precise: true}
  - {name: non_return_ind, umask: 0xeb, precise: true}
  - {name: far_branch, umask: 0xbf, precise: true}
- name: no_alloc_cycles
  code: 0xca
  min_count: 500000
  default: all
  masks:
  - {name: rob_full, umask: 0x01}
  - {name: mispredicts, umask: 0x02}
  - {name: rat_stall, umask: 0x20}
  - {name: all, umask: 0x7f}
- name: rs_full_stall
  code: 0xcb
  min_count: 100000
  default: all
  masks:
  - {name: mec, umask: 0x01}
  - {name: all, umask: 0x1f}
- name: cycles_div_busy
  code: 0xcd
  min_count: 1000
  mask_type: mandatory
  default: all
  masks:
  - {name: all, umask: 0x01}
- name: baclears
  code: 0xe6
  min_count: 10000
  default: all
  masks:
  - {name: all, umask: 0x01}
  - {name: return, umask: 0x08}
  - {name: cond, umask: 0x10}
- name: ms_decoded
  code: 0xe7
  min_count: 10000
  mask_type: mandatory
  default: ms_entry
  masks:
  - {name: ms_entry, umask: 0x01}
