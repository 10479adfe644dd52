# What goldmont and goldmontplus have in common.
events:
- name: cpu_clk_unhalted
  code: 0x3c
  min_count: 2000003
  default: core_p
  masks:
  - {name: core_p, umask: 0x00}
  - {name: ref, umask: 0x01}
- name: ld_blocks
  code: 0x03
  min_count: 200003
  default: all_block
  masks:
  - {name: all_block, umask: 0x10}
  - {name: all_block_pebs, umask: 0x10, precise: true, like: LD_BLOCKS.ALL_BLOCK}
  - {name: utlb_miss, umask: 0x08}
  - {name: utlb_miss_pebs, umask: 0x08, precise: true, like: LD_BLOCKS.UTLB_MISS}
  - {name: store_forward, umask: 0x02}
  - {name: store_forward_pebs, umask: 0x02, precise: true, like: LD_BLOCKS.STORE_FORWARD}
  - {name: data_unknown, umask: 0x01}
  - {name: data_unknown_pebs, umask: 0x01, precise: true, like: LD_BLOCKS.DATA_UNKNOWN}
  - {name: u4k_alias, umask: 0x04, like: LD_BLOCKS.4K_ALIAS}
  - {name: u4k_alias_pebs, umask: 0x04, precise: true, like: LD_BLOCKS.4K_ALIAS}
- name: uops_issued_any
  code: 0x0e
  min_count: 200003
  mask_type: mandatory
  default: 0x00
  masks:
  - {name: any, umask: 0x00, like: UOPS_ISSUED.ANY}
- name: misalign_mem_ref
  code: 0x13
  min_count: 200003
  default: load_page_split
  masks:
  - {name: load_page_split, umask: 0x02}
  - {name: load_page_split_pebs, umask: 0x02, precise: true, like: MISALIGN_MEM_REF.LOAD_PAGE_SPLIT}
  - {name: store_page_split, umask: 0x04}
  - {name: store_page_split_pebs, umask: 0x04, precise: true, like: MISALIGN_MEM_REF.STORE_PAGE_SPLIT}
- name: longest_lat_cache
  code: 0x2e
  min_count: 200003
  default: 0x4f
  masks:
  - {name: reference, umask: 0x4f}
  - {name: miss, umask: 0x41}
- name: l2_reject_xq_all
  code: 0x30
  min_count: 200003
  mask_type: mandatory
  default: 0x00
  masks:
  - {name: all, umask: 0x00, like: L2_REJECT_XQ.ALL}
- name: core_reject_l2q_all
  code: 0x31
  min_count: 200003
  mask_type: mandatory
  default: 0x00
  masks:
  - {name: all, umask: 0x00, like: CORE_REJECT_L2Q.ALL}
- name: icache
  code: 0x80
  min_count: 200003
  default: 0x01
  masks:
  - {name: hit, umask: 0x01}
  - {name: misses, umask: 0x02}
  - {name: accesses, umask: 0x03}
- name: itlb_miss
  code: 0x81
  min_count: 200003
  mask_type: mandatory
  default: 0x04
  masks:
  - {name: miss, umask: 0x04, like: ITLB.MISS}
- name: fetch_stall_icache_fill_pending_cycles
  code: 0x86
  min_count: 200003
  mask_type: mandatory
  default: 0x02
  masks:
  - {name: icache_fill_pending_cycles, umask: 0x02, like: FETCH_STALL.ICACHE_FILL_PENDING_CYCLES}
- name: uops_not_delivered_any
  code: 0x9c
  min_count: 200003
  mask_type: mandatory
  default: 0x00
  masks:
  - {name: any, umask: 0x00, like: UOPS_NOT_DELIVERED.ANY}
- name: inst_retired
  code: 0xc0
  min_count: 2000003
  default: any
  masks:
  - {name: any, umask: 0x00}
  - {name: any_p, umask: 0x00}
  - {name: any_p_pebs, umask: 0x00, precise: true, like: INST_RETIRED.ANY}
- name: br_misp_retired
  code: 0xc5
  min_count: 200003
  default: all_branches
  masks:
  - {name: all_branches, umask: 0x00}
  - {name: all_branches_pebs, umask: 0x00, precise: true, like: BR_MISP_RETIRED.ALL_BRANCHES}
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
- name: issue_slots_not_consumed
  code: 0xca
  min_count: 200003
  default: 0x00
  masks:
  - {name: any, umask: 0x00}
  - {name: resource_full, umask: 0x01}
  - {name: recovery, umask: 0x02}
- name: hw_interrupts
  code: 0xcb
  min_count: 200003
  default: 0x01
  masks:
  - {name: received, umask: 0x01}
  - {name: pending_and_masked, umask: 0x04}
- name: cycles_div_busy
  code: 0xcd
  min_count: 2000003
  default: 0x00
  masks:
  - {name: all, umask: 0x00}
  - {name: idiv, umask: 0x01}
  - {name: fpdiv, umask: 0x02}
- name: mem_uops_retired
  code: 0xd0
  min_count: 200003
  default: all
  masks:
  - {name: all, umask: 0x83}
  - {name: all_loads, umask: 0x81}
  - {name: all_loads_pebs, umask: 0x81, precise: true, like: MEM_UOPS_RETIRED.ALL_LOADS}
  - {name: all_stores, umask: 0x82}
  - {name: all_stores_pebs, umask: 0x82, precise: true, like: MEM_UOPS_RETIRED.ALL_STORES}
  - {name: all_pebs, umask: 0x83, precise: true, like: MEM_UOPS_RETIRED.ALL}
  - {name: dtlb_miss_loads, umask: 0x11}
  - {name: dtlb_miss_loads_pebs, umask: 0x11, precise: true, like: MEM_UOPS_RETIRED.DTLB_MISS_LOADS}
  - {name: dtlb_miss_stores, umask: 0x12}
  - {name: dtlb_miss_stores_pebs, umask: 0x12, precise: true, like: MEM_UOPS_RETIRED.DTLB_MISS_STORES}
  - {name: dtlb_miss, umask: 0x13}
  - {name: dtlb_miss_pebs, umask: 0x13, precise: true, like: MEM_UOPS_RETIRED.DTLB_MISS}
  - {name: lock_loads, umask: 0x21}
  - {name: lock_loads_pebs, umask: 0x21, precise: true, like: MEM_UOPS_RETIRED.LOCK_LOADS}
  - {name: split_loads, umask: 0x41}
  - {name: split_loads_pebs, umask: 0x41, precise: true, like: MEM_UOPS_RETIRED.SPLIT_LOADS}
  - {name: split_stores, umask: 0x42}
  - {name: split_stores_pebs, umask: 0x42, precise: true, like: MEM_UOPS_RETIRED.SPLIT_STORES}
  - {name: split, umask: 0x43}
  - {name: split_pebs, umask: 0x43, precise: true, like: MEM_UOPS_RETIRED.SPLIT}
- name: mem_load_uops_retired
  code: 0xd1
  min_count: 200003
  default: l1_hit
  masks:
  - {name: l1_hit, umask: 0x01}
  - {name: l1_hit_pebs, umask: 0x01, precise: true, like: MEM_LOAD_UOPS_RETIRED.L1_HIT}
  - {name: l1_miss, umask: 0x08}
  - {name: l1_miss_pebs, umask: 0x08, precise: true, like: MEM_LOAD_UOPS_RETIRED.L1_MISS}
  - {name: l2_hit, umask: 0x02}
  - {name: l2_hit_pebs, umask: 0x02, precise: true, like: MEM_LOAD_UOPS_RETIRED.L2_HIT}
  - {name: l2_miss, umask: 0x10}
  - {name: l2_miss_pebs, umask: 0x10, precise: true, like: MEM_LOAD_UOPS_RETIRED.L2_MISS}
  - {name: hitm, umask: 0x20}
  - {name: hitm_pebs, umask: 0x20, precise: true, like: MEM_LOAD_UOPS_RETIRED.HITM}
  - {name: wcb_hit, umask: 0x40}
  - {name: wcb_hit_pebs, umask: 0x40, precise: true, like: MEM_LOAD_UOPS_RETIRED.WCB_HIT}
  - {name: dram_hit, umask: 0x80}
  - {name: dram_hit_pebs, umask: 0x80, precise: true, like: MEM_LOAD_UOPS_RETIRED.DRAM_HIT}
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
  default: 0x01
  masks:
  - {name: ms_entry, umask: 0x01, like: MS_DECODED.MS_ENTRY}
- name: decode_restriction_predecode_wrong
  code: 0xe9
  min_count: 200003
  mask_type: mandatory
  default: 0x01
  masks:
  - {name: predecode_wrong, umask: 0x01, like: DECODE_RESTRICTION.PREDECODE_WRONG}
