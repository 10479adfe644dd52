name: Intel Goldmont microarchitecture
layout: intel
counters: 4
cpus:
- {vendor: GenuineIntel, family: 0x06, models: [0x5c, 0x5f]}
include: [i386/shared/goldmont]
events:
- name: page_walks
  code: 0x05
  min_count: 200003
  default: 0x01
  masks:
  - {name: d_side_cycles, umask: 0x01}
  - {name: i_side_cycles, umask: 0x02}
  - {name: cycles, umask: 0x03}
- name: dl1_dirty_eviction
  code: 0x51
  min_count: 200003
  mask_type: mandatory
  default: 0x01
  masks:
  - {name: dirty_eviction, umask: 0x01, like: DL1.DIRTY_EVICTION}
- name: uops_retired
  code: 0xc2
  min_count: 2000003
  default: any
  masks:
  - {name: any, umask: 0x00}
  - {name: any_pebs, umask: 0x00, precise: true, like: UOPS_RETIRED.ANY}
  - {name: ms, umask: 0x01}
  - {name: ms_pebs, umask: 0x01, precise: true, like: UOPS_RETIRED.MS}
- name: machine_clears
  code: 0xc3
  min_count: 200003
  default: 0x00
  masks:
  - {name: all, umask: 0x00}
  - {name: smc, umask: 0x01}
  - {name: memory_ordering, umask: 0x02}
  - {name: fp_assist, umask: 0x04}
  - {name: disambiguation, umask: 0x08}
- name: br_inst_retired
  code: 0xc4
  min_count: 200003
  default: all_branches
  masks:
  - {name: all_branches, umask: 0x00}
  - {name: all_branches_pebs, umask: 0x00, precise: true, like: BR_INST_RETIRED.ALL_BRANCHES}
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
