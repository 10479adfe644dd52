name: AMD Zen 2
layout: amd
counters: 6
cpus:
- {vendor: AuthenticAMD, family: 0x17, model_ranges: [[0x30, 0x4f], [0x60, 0x7f], [0x90, 0x91], [0xa0, 0xaf]]}
include: [amd/shared/zen1_to_3, amd/shared/zen2_and_3]
events:
- name: all_dc_accesses
  code: 0x29
  masks:
  - {umask: 0x07}
- name: all_tlbs_flushed
  code: 0x78
  masks:
  - {umask: 0xdf}
- {name: bp_l1_tlb_miss_l2_hit, code: 0x84}
- name: bp_l1_tlb_miss_l2_tlb_miss
  code: 0x85
  mask_type: bitmask
  masks:
  - {umask: 0xff}
  - {name: if1g, umask: 0x04}
  - {name: if2m, umask: 0x02}
  - {name: if4k, umask: 0x01}
- name: de_dis_dispatch_token_stalls0
  code: 0xaf
  mask_type: bitmask
  masks:
  - {name: agsq_token_stall, umask: 0x10}
  - {name: alsq1_token_stall, umask: 0x01}
  - {name: alsq2_token_stall, umask: 0x02}
  - {name: alsq3_0_token_stall, umask: 0x04}
  - {name: alu_token_stall, umask: 0x08}
  - {name: retire_token_stall, umask: 0x20}
  - {name: sc_agu_dispatch_stall, umask: 0x40}
- name: de_dis_dispatch_token_stalls1
  code: 0xae
  mask_type: bitmask
  masks:
  - {name: fp_misc_rsrc_stall, umask: 0x80}
  - {name: int_phy_reg_file_token_stall, umask: 0x01}
  - {name: load_queue_token_stall, umask: 0x02}
  - {name: store_queue_token_stall, umask: 0x04}
  - {name: taken_branch_buffer_rsrc_stall, umask: 0x10}
- name: de_dis_uops_from_decoder
  code: 0xaa
  mask_type: bitmask
  masks:
  - {umask: 0xff}
  - {name: decoder_dispatched, umask: 0x01}
  - {name: opcache_dispatched, umask: 0x02}
- {name: ex_ret_cond_misp, code: 0xd2}
- {name: ex_ret_cops, code: 0xc1}
- {name: ex_ret_fus_brnch_inst, code: 0x1d0}
- name: l2_cache_accesses_from_dc_misses
  code: 0x60
  masks:
  - {umask: 0xc8}
- name: l2_cache_hits_from_dc_misses
  code: 0x64
  masks:
  - {umask: 0x70}
- name: ls_hw_pf_dc_fill
  code: 0x5a
  mask_type: bitmask
  masks:
  - {name: ls_mabresp_lcl_cache, umask: 0x02}
  - {name: ls_mabresp_lcl_dram, umask: 0x08}
  - {name: ls_mabresp_lcl_l2, umask: 0x01}
  - {name: ls_mabresp_rmt_cache, umask: 0x10}
  - {name: ls_mabresp_rmt_dram, umask: 0x40}
- {name: ls_misal_accesses, code: 0x47}
- name: ls_refills_from_sys
  code: 0x43
  mask_type: bitmask
  masks:
  - {name: ls_mabresp_lcl_cache, umask: 0x02}
  - {name: ls_mabresp_lcl_dram, umask: 0x08}
  - {name: ls_mabresp_lcl_l2, umask: 0x01}
  - {name: ls_mabresp_rmt_cache, umask: 0x10}
  - {name: ls_mabresp_rmt_dram, umask: 0x40}
- name: ls_st_commit_cancel2
  code: 0x37
  masks:
  - {name: st_commit_cancel_wcb_full, umask: 0x00}
- name: ls_sw_pf_dc_fill
  code: 0x59
  mask_type: bitmask
  masks:
  - {name: ls_mabresp_lcl_cache, umask: 0x02}
  - {name: ls_mabresp_lcl_dram, umask: 0x08}
  - {name: ls_mabresp_lcl_l2, umask: 0x01}
  - {name: ls_mabresp_rmt_cache, umask: 0x10}
  - {name: ls_mabresp_rmt_dram, umask: 0x40}
- {name: ls_tlb_flush, code: 0x78}
- name: uops_dispatched
  code: 0xaa
  masks:
  - {umask: 0x03}
- {name: uops_retired, code: 0xc1}
