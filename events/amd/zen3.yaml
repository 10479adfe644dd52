name: AMD Zen 3
layout: amd
counters: 6
cpus:
- {vendor: AuthenticAMD, family: 0x19, model_ranges: [[0x00, 0x0f], [0x20, 0x5f]]}
include: [amd/shared/zen1_to_3, amd/shared/zen2_and_3]
events:
- name: all_data_cache_accesses
  code: 0x29
  masks:
  - {umask: 0x07}
- name: all_tlbs_flushed
  code: 0x78
  masks:
  - {umask: 0xff}
- {name: bp_l1_tlb_miss_l2_tlb_hit, code: 0x84}
- name: bp_l1_tlb_miss_l2_tlb_miss
  code: 0x85
  mask_type: bitmask
  masks:
  - {umask: 0xff}
  - {name: coalesced_4k, umask: 0x08}
  - {name: if1g, umask: 0x04}
  - {name: if2m, umask: 0x02}
  - {name: if4k, umask: 0x01}
- name: de_dis_cops_from_decoder
  code: 0xab
  mask_type: bitmask
  masks:
  - {name: disp_op_type.any_fp_dispatch, umask: 0x04}
  - {name: disp_op_type.any_integer_dispatch, umask: 0x08}
- name: de_dis_dispatch_token_stalls1
  code: 0xae
  mask_type: bitmask
  masks:
  - {name: fp_flush_recovery_stall, umask: 0x80}
  - {name: int_phy_reg_file_rsrc_stall, umask: 0x01}
  - {name: load_queue_rsrc_stall, umask: 0x02}
  - {name: store_queue_rsrc_stall, umask: 0x04}
  - {name: taken_brnch_buffer_rsrc, umask: 0x10}
- name: de_dis_dispatch_token_stalls2
  code: 0xaf
  mask_type: bitmask
  masks:
  - {name: agsq_token_stall, umask: 0x10}
  - {name: int_sch0_token_stall, umask: 0x01}
  - {name: int_sch1_token_stall, umask: 0x02}
  - {name: int_sch2_token_stall, umask: 0x04}
  - {name: int_sch3_token_stall, umask: 0x08}
  - {name: retire_token_stall, umask: 0x20}
- {name: ex_ret_fused_instr, code: 0x1d0}
- {name: ex_ret_ind_brch_instr, code: 0xcc}
- {name: ex_ret_msprd_brnch_instr_dir_msmtch, code: 0x1c7}
- {name: ex_ret_ops, code: 0xc1}
- name: ic_tag_hit_miss
  code: 0x18e
  mask_type: bitmask
  masks:
  - {name: all_instruction_cache_accesses, umask: 0x1f}
  - {name: instruction_cache_hit, umask: 0x07}
  - {name: instruction_cache_miss, umask: 0x18}
- name: l1_data_cache_fills_all
  code: 0x44
  masks:
  - {umask: 0xff}
- name: l1_data_cache_fills_from_external_ccx_cache
  code: 0x44
  masks:
  - {umask: 0x14}
- name: l1_data_cache_fills_from_memory
  code: 0x44
  masks:
  - {umask: 0x48}
- name: l1_data_cache_fills_from_remote_node
  code: 0x44
  masks:
  - {umask: 0x50}
- name: l1_data_cache_fills_from_within_same_ccx
  code: 0x44
  masks:
  - {umask: 0x03}
- name: l2_cache_accesses_from_dc_misses
  code: 0x60
  masks:
  - {umask: 0xe8}
- name: l2_cache_hits_from_dc_misses
  code: 0x64
  masks:
  - {umask: 0xf0}
- {name: ls_alloc_mab_count, code: 0x5f}
- name: ls_any_fills_from_sys
  code: 0x44
  mask_type: bitmask
  masks:
  - {name: ext_cache_local, umask: 0x04}
  - {name: ext_cache_remote, umask: 0x10}
  - {name: int_cache, umask: 0x02}
  - {name: lcl_l2, umask: 0x01}
  - {name: mem_io_local, umask: 0x08}
  - {name: mem_io_remote, umask: 0x40}
- name: ls_dmnd_fills_from_sys
  code: 0x43
  mask_type: bitmask
  masks:
  - {name: ext_cache_local, umask: 0x04}
  - {name: ext_cache_remote, umask: 0x10}
  - {name: int_cache, umask: 0x02}
  - {name: lcl_l2, umask: 0x01}
  - {name: mem_io_local, umask: 0x08}
  - {name: mem_io_remote, umask: 0x40}
- name: ls_hw_pf_dc_fills
  code: 0x5a
  mask_type: bitmask
  masks:
  - {name: ext_cache_local, umask: 0x04}
  - {name: ext_cache_remote, umask: 0x10}
  - {name: int_cache, umask: 0x02}
  - {name: lcl_l2, umask: 0x01}
  - {name: mem_io_local, umask: 0x08}
  - {name: mem_io_remote, umask: 0x40}
- name: ls_mab_alloc
  code: 0x41
  mask_type: bitmask
  masks:
  - {name: all_allocations, umask: 0x7f}
  - {name: hardware_prefetcher_allocations, umask: 0x40}
  - {name: load_store_allocations, umask: 0x3f}
- name: ls_misal_loads
  code: 0x47
  mask_type: bitmask
  masks:
  - {name: ma4k, umask: 0x02}
  - {name: ma64, umask: 0x01}
- name: ls_st_commit_cancel2
  code: 0x37
  masks:
  - {name: st_commit_cancel_wcb_full, umask: 0x01}
- name: ls_sw_pf_dc_fills
  code: 0x59
  mask_type: bitmask
  masks:
  - {name: ext_cache_local, umask: 0x04}
  - {name: ext_cache_remote, umask: 0x10}
  - {name: int_cache, umask: 0x02}
  - {name: lcl_l2, umask: 0x01}
  - {name: mem_io_local, umask: 0x08}
  - {name: mem_io_remote, umask: 0x40}
- name: ls_tlb_flush
  code: 0x78
  masks:
  - {name: all_tlb_flushes, umask: 0xff}
- {name: macro_ops_retired, code: 0xc1}
- name: op_cache_hit_miss
  code: 0x28f
  mask_type: bitmask
  masks:
  - {name: all_op_cache_accesses, umask: 0x07}
  - {name: op_cache_hit, umask: 0x03}
  - {name: op_cache_miss, umask: 0x04}
