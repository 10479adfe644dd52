name: Intel Goldmont Plus microarchitecture
layout: intel
counters: 4
cpus:
- {vendor: GenuineIntel, family: 0x06, models: [0x7a]}
include: [i386/shared/goldmont]
events:
- name: dtlb_load_misses
  code: 0x08
  min_count: 200003
  default: walk_pending
  masks:
  - {name: walk_completed_4k, umask: 0x02}
  - {name: walk_completed_2m_4m, umask: 0x04}
  - {name: walk_completed_1gb, umask: 0x08}
  - {name: walk_pending, umask: 0x10}
- name: dtlb_store_misses
  code: 0x49
  min_count: 2000003
  default: walk_pending
  masks:
  - {name: walk_completed_4k, umask: 0x02}
  - {name: walk_completed_2m_4m, umask: 0x04}
  - {name: walk_completed_1gb, umask: 0x08}
  - {name: walk_pending, umask: 0x10}
- name: ept
  code: 0x4f
  min_count: 200003
  default: walk_pending
  masks:
  - {name: walk_pending, umask: 0x10}
- name: dl1_dirty_eviction
  code: 0x51
  min_count: 200003
  mask_type: mandatory
  default: 0x01
  masks:
  - {name: dirty_eviction, umask: 0x01, like: DL1.REPLACEMENT}
- name: itlb_misses
  code: 0x85
  min_count: 2000003
  default: walk_pending
  masks:
  - {name: walk_completed_4k, umask: 0x02}
  - {name: walk_completed_2m_4m, umask: 0x04}
  - {name: walk_completed_1gb, umask: 0x08}
  - {name: walk_pending, umask: 0x10}
- name: tlb_flushes
  code: 0xbd
  min_count: 20003
  default: stlb_any
  masks:
  - {name: stlb_any, umask: 0x20}
- name: uops_retired
  code: 0xc2
  min_count: 2000003
  default: any
  masks:
  - {name: any, umask: 0x00}
  - {name: any_pebs, umask: 0x00, precise: true, like: UOPS_RETIRED.ANY}
  - {name: ms, umask: 0x01}
  - {name: ms_pebs, umask: 0x01, precise: true, like: UOPS_RETIRED.MS}
  - {name: fpdiv, umask: 0x08}
  - {name: fpdiv_pebs, umask: 0x08, precise: true, like: UOPS_RETIRED.FPDIV}
  - {name: idiv, umask: 0x10}
  - {name: idiv_pebs, umask: 0x10, precise: true, like: UOPS_RETIRED.IDIV}
- name: machine_clears
  code: 0xc3
  min_count: 200003
  default: all
  masks:
  - {name: all, umask: 0x00}
  - {name: smc, umask: 0x01}
  - {name: memory_ordering, umask: 0x02}
  - {name: fp_assist, umask: 0x04}
  - {name: disambiguation, umask: 0x08}
  - {name: page_fault, umask: 0x20}
- name: br_inst_retired
  code: 0xc4
  min_count: 200003
  default: all_branches
  masks:
  - {name: all_branches, umask: 0x00}
  - {name: all_branches_pebs, umask: 0x00, precise: true, like: BR_INST_RETIRED.ALL_BRANCHES}
  - {name: jcc, umask: 0x7e}
  - {name: jcc_pebs, umask: 0x7e, precise: true, like: BR_INST_RETIRED.JCC}
  - {name: all_taken_branches, umask: 0x80}
  - {name: all_taken_branches_pebs, umask: 0x80, precise: true, like: BR_INST_RETIRED.ALL_TAKEN_BRANCHES}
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
