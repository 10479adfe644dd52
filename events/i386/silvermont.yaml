name: Intel Silvermont microarchitecture
layout: intel
counters: 2
cpus:
- {vendor: GenuineIntel, family: 0x06, models: [0x37, 0x4c, 0x4d]}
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
- name: rehabq
  code: 0x03
  min_count: 200003
  default: ld_block_st_forward
  masks:
  - {name: ld_block_st_forward, umask: 0x01}
  - {name: ld_block_st_forward_pebs, umask: 0x01, precise: true, like: REHABQ.LD_BLOCK_ST_FORWARD}
  - {name: ld_block_std_notready, umask: 0x02}
  - {name: st_splits, umask: 0x04}
  - {name: ld_splits, umask: 0x08}
  - {name: ld_splits_pebs, umask: 0x08, precise: true, like: REHABQ.LD_SPLITS}
  - {name: lock, umask: 0x10}
  - {name: sta_full, umask: 0x20}
  - {name: any_ld, umask: 0x40}
  - {name: any_st, umask: 0x80}
- name: mem_uops_retired
  code: 0x04
  min_count: 200003
  default: 0x01
  masks:
  - {name: l1_miss_loads, umask: 0x01}
  - {name: l2_hit_loads, umask: 0x02}
  - {name: l2_hit_loads_pebs, umask: 0x02, precise: true, like: MEM_UOPS_RETIRED.L2_HIT_LOADS}
  - {name: l2_miss_loads, umask: 0x04}
  - {name: l2_miss_loads_pebs, umask: 0x04, precise: true, like: MEM_UOPS_RETIRED.L2_MISS_LOADS}
  - {name: dtlb_miss_loads, umask: 0x08}
  - {name: dtlb_miss_loads_pebs, umask: 0x08, precise: true, like: MEM_UOPS_RETIRED.DTLB_MISS_LOADS}
  - {name: utlb_miss, umask: 0x10}
  - {name: hitm, umask: 0x20}
  - {name: hitm_pebs, umask: 0x20, precise: true, like: MEM_UOPS_RETIRED.HITM}
  - {name: all_loads, umask: 0x40}
  - {name: all_stores, umask: 0x80}
- name: page_walks
  code: 0x05
  min_count: 200003
  default: d_side_cycles
  masks:
  - {name: d_side_walks, umask: 0x01, edge: true}
  - {name: d_side_cycles, umask: 0x01}
  - {name: i_side_walks, umask: 0x02, edge: true}
  - {name: i_side_cycles, umask: 0x02}
  - {name: walks, umask: 0x03, edge: true}
  - {name: cycles, umask: 0x03}
- {name: l2_reject_xq_all, code: 0x30, min_count: 200003}
- {name: core_reject_l2q_all, code: 0x31, min_count: 200003}
- name: icache
  code: 0x80
  min_count: 200003
  default: 0x03
  masks:
  - {name: accesses, umask: 0x03}
  - {name: hit, umask: 0x01}
  - {name: misses, umask: 0x02}
- name: uops_retired
  code: 0xc2
  min_count: 2000003
  default: 0x10
  masks:
  - {name: all, umask: 0x10}
  - {name: ms, umask: 0x01}
- name: machine_clears
  code: 0xc3
  min_count: 200003
  default: 0x08
  masks:
  - {name: all, umask: 0x08}
  - {name: smc, umask: 0x01}
  - {name: memory_ordering, umask: 0x02}
  - {name: fp_assist, umask: 0x04}
- name: br_inst_retired
  code: 0xc4
  min_count: 200003
  default: jcc
  masks:
  - {name: jcc, umask: 0x7e}
  - {name: jcc_pebs, umask: 0x7e, precise: true, like: BR_INST_RETIRED.JCC}
  - {name: taken_jcc, umask: 0xfe}
  - {name: taken_jcc_pebs, umask: 0xfe, precise: true, like: BR_INST_RETIRED.TAKEN_JCC}
  - {name: call, umask: 0xf9}
  - {name: call_pebs, umask: 0xf9, precise: true, like: BR_INST_RETIRED.CALL}
  - {name: rel_call, umask: 0xfd}
  - {name: rel_call_pebs, umask: 0xfd, precise: true, like: BR_INST_RETIRED.REL_CALL}
  - {name: ind_call, umask: 0xfb}
  - {name: ind_call_pebs, umask: 0xfb, precise: true, like: BR_INST_RETIRED.IND_CALL}
  - {name: return, umask: 0xf7}
  - {name: return_pebs, umask: 0xf7, precise: true, like: BR_INST_RETIRED.RETURN}
  - {name: non_return_ind, umask: 0xeb}
  - {name: non_return_ind_pebs, umask: 0xeb, precise: true, like: BR_INST_RETIRED.NON_RETURN_IND}
  - {name: far_branch, umask: 0xbf}
  - {name: far_branch_pebs, umask: 0xbf, precise: true, like: BR_INST_RETIRED.FAR_BRANCH}
- name: br_misp_retired
  code: 0xc5
  min_count: 200003
  default: jcc
  masks:
  - {name: jcc, umask: 0x7e}
  - {name: jcc_pebs, umask: 0x7e, precise: true, like: BR_MISP_RETIRED.JCC}
  - {name: taken_jcc, umask: 0xfe}
  - {name: taken_jcc_pebs, umask: 0xfe, precise: true, like: BR_MISP_RETIRED.TAKEN_JCC}
  - {name: ind_call, umask: 0xfb}
  - {name: ind_call_pebs, umask: 0xfb, precise: true, like: BR_MISP_RETIRED.IND_CALL}
  - {name: return, umask: 0xf7}
  - {name: return_pebs, umask: 0xf7, precise: true, like: BR_MISP_RETIRED.RETURN}
  - {name: non_return_ind, umask: 0xeb}
  - {name: non_return_ind_pebs, umask: 0xeb, precise: true, like: BR_MISP_RETIRED.NON_RETURN_IND}
- name: no_alloc_cycles
  code: 0xca
  min_count: 200003
  default: 0x3f
  masks:
  - {name: all, umask: 0x3f}
  - {name: rob_full, umask: 0x01}
  - {name: rat_stall, umask: 0x20}
  - {name: not_delivered, umask: 0x50}
- name: rs_full_stall
  code: 0xcb
  min_count: 200003
  default: 0x1f
  masks:
  - {name: all, umask: 0x1f}
  - {name: mec, umask: 0x01}
- name: cycles_div_busy_all
  code: 0xcd
  min_count: 2000003
  mask_type: mandatory
  masks:
  - {umask: 0x01, like: CYCLES_DIV_BUSY.ALL}
- name: baclears
  code: 0xe6
  min_count: 200003
  default: 0x01
  masks:
  - {name: all, umask: 0x01}
  - {name: return, umask: 0x08}
  - {name: cond, umask: 0x10}
- name: ms_decoded_ms_entry
  code: 0xe7
  min_count: 200003
  mask_type: mandatory
  masks:
  - {umask: 0x01, like: MS_DECODED.MS_ENTRY}
