# What zen4 and zen5 have in common.
events:
- {name: bp_de_redirect, code: 0x91}
- {name: bp_dyn_ind_pred, code: 0x8e}
- name: bp_l1_tlb_fetch_hit
  code: 0x94
  default: all
  mask_type: bitmask
  masks:
  - {name: all, umask: 0x07}
  - {name: if1g, umask: 0x04}
  - {name: if2m, umask: 0x02}
  - {name: if4k, umask: 0x01}
- {name: bp_l1_tlb_miss_l2_tlb_hit, code: 0x84}
- name: bp_l1_tlb_miss_l2_tlb_miss
  code: 0x85
  default: all
  mask_type: bitmask
  masks:
  - {name: all, umask: 0x0f}
  - {name: coalesced_4k, umask: 0x08}
  - {name: if1g, umask: 0x04}
  - {name: if2m, umask: 0x02}
  - {name: if4k, umask: 0x01}
- {name: bp_l2_btb_correct, code: 0x8b}
- name: de_dis_ops_from_decoder
  code: 0xab
  mask_type: bitmask
  masks:
  - {name: any_fp_dispatch, umask: 0x04}
- name: de_no_dispatch_per_slot
  code: 0x1a0
  mask_type: bitmask
  masks:
  - {name: backend_stalls, umask: 0x1e}
  - {name: no_ops_from_frontend, umask: 0x01}
  - {name: smt_contention, umask: 0x60}
- {name: de_op_queue_empty, code: 0xa9}
- name: de_src_op_disp
  code: 0xaa
  default: all
  mask_type: bitmask
  masks:
  - {name: all, umask: 0x07}
  - {name: op_cache, umask: 0x02}
- {name: ex_div_busy, code: 0xd3}
- {name: ex_div_count, code: 0xd4}
- name: ex_no_retire
  code: 0xd6
  default: all
  mask_type: bitmask
  masks:
  - {name: all, umask: 0x1b}
  - {name: empty, umask: 0x01}
  - {name: load_not_complete, umask: 0xa2}
  - {name: not_complete, umask: 0x02}
  - {name: other, umask: 0x08}
  - {name: thread_not_selected, umask: 0x10}
- {name: ex_ret_brn, code: 0xc2}
- {name: ex_ret_brn_far, code: 0xc6}
- {name: ex_ret_brn_ind_misp, code: 0xca}
- {name: ex_ret_brn_misp, code: 0xc3}
- {name: ex_ret_brn_tkn, code: 0xc4}
- {name: ex_ret_brn_tkn_misp, code: 0xc5}
- {name: ex_ret_cond, code: 0xd1}
- {name: ex_ret_fused_instr, code: 0x1d0}
- {name: ex_ret_ind_brch_instr, code: 0xcc}
- {name: ex_ret_instr, code: 0xc0}
- {name: ex_ret_msprd_brnch_instr_dir_msmtch, code: 0x1c7}
- {name: ex_ret_near_ret, code: 0xc8}
- {name: ex_ret_near_ret_mispred, code: 0xc9}
- {name: ex_ret_ops, code: 0xc1}
- {name: ex_ret_ucode_instr, code: 0x1c1}
- {name: ex_ret_ucode_ops, code: 0x1c2}
- {name: ex_ret_uncond_brnch_instr, code: 0x1c9}
- {name: ex_ret_uncond_brnch_instr_mispred, code: 0x1c8}
- name: ex_tagged_ibs_ops
  code: 0x1cf
  mask_type: bitmask
  masks:
  - {name: ibs_tagged_ops, umask: 0x01}
  - {name: ibs_tagged_ops_ret, umask: 0x02}
- name: fp_disp_faults
  code: 0x0e
  default: all
  mask_type: bitmask
  masks:
  - {name: all, umask: 0x0f}
  - {name: sse_avx_all, umask: 0x0e}
  - {name: x87_fill_fault, umask: 0x01}
  - {name: xmm_fill_fault, umask: 0x02}
  - {name: ymm_fill_fault, umask: 0x04}
  - {name: ymm_spill_fault, umask: 0x08}
- name: fp_ops_retired_by_type
  code: 0x0a
  default: all
  mask_type: bitmask
  masks:
  - {name: all, umask: 0xff}
  - {name: scalar_add, umask: 0x01}
  - {name: scalar_all, umask: 0x0f}
  - {name: scalar_blend, umask: 0x09}
  - {name: scalar_cmp, umask: 0x07}
  - {name: scalar_cvt, umask: 0x08}
  - {name: scalar_div, umask: 0x05}
  - {name: scalar_mac, umask: 0x04}
  - {name: scalar_mul, umask: 0x03}
  - {name: scalar_other, umask: 0x0e}
  - {name: scalar_sqrt, umask: 0x06}
  - {name: scalar_sub, umask: 0x02}
  - {name: vector_add, umask: 0x10}
  - {name: vector_all, umask: 0xf0}
  - {name: vector_blend, umask: 0x90}
  - {name: vector_cmp, umask: 0x70}
  - {name: vector_cvt, umask: 0x80}
  - {name: vector_div, umask: 0x50}
  - {name: vector_logical, umask: 0xd0}
  - {name: vector_mac, umask: 0x40}
  - {name: vector_mul, umask: 0x30}
  - {name: vector_other, umask: 0xe0}
  - {name: vector_shuffle, umask: 0xb0}
  - {name: vector_sqrt, umask: 0x60}
  - {name: vector_sub, umask: 0x20}
- name: fp_ops_retired_by_width
  code: 0x08
  default: all
  mask_type: bitmask
  masks:
  - {name: all, umask: 0x3f}
  - {name: mmx_uops_retired, umask: 0x02}
  - {name: pack_128_uops_retired, umask: 0x08}
  - {name: pack_256_uops_retired, umask: 0x10}
  - {name: pack_512_uops_retired, umask: 0x20}
  - {name: scalar_uops_retired, umask: 0x04}
  - {name: x87_uops_retired, umask: 0x01}
- name: fp_pack_ops_retired
  code: 0x0c
  default: all
  mask_type: bitmask
  masks:
  - {name: all, umask: 0xff}
  - {name: fp128_add, umask: 0x01}
  - {name: fp128_all, umask: 0x0f}
  - {name: fp128_blend, umask: 0x09}
  - {name: fp128_cmp, umask: 0x07}
  - {name: fp128_cvt, umask: 0x08}
  - {name: fp128_div, umask: 0x05}
  - {name: fp128_logical, umask: 0x0d}
  - {name: fp128_mac, umask: 0x04}
  - {name: fp128_mul, umask: 0x03}
  - {name: fp128_other, umask: 0x0e}
  - {name: fp128_shuffle, umask: 0x0b}
  - {name: fp128_sqrt, umask: 0x06}
  - {name: fp128_sub, umask: 0x02}
  - {name: fp256_add, umask: 0x10}
  - {name: fp256_all, umask: 0xf0}
  - {name: fp256_blend, umask: 0x90}
  - {name: fp256_cmp, umask: 0x70}
  - {name: fp256_cvt, umask: 0x80}
  - {name: fp256_div, umask: 0x50}
  - {name: fp256_logical, umask: 0xd0}
  - {name: fp256_mac, umask: 0x40}
  - {name: fp256_mul, umask: 0x30}
  - {name: fp256_other, umask: 0xe0}
  - {name: fp256_shuffle, umask: 0xb0}
  - {name: fp256_sqrt, umask: 0x60}
  - {name: fp256_sub, umask: 0x20}
- name: fp_ret_sse_avx_ops
  code: 0x03
  default: all
  mask_type: bitmask
  masks:
  - {name: add_sub_flops, umask: 0x01}
  - {name: div_flops, umask: 0x04}
  - {name: mac_flops, umask: 0x08}
  - {name: mult_flops, umask: 0x02}
- name: fp_ret_x87_fp_ops
  code: 0x02
  default: all
  mask_type: bitmask
  masks:
  - {name: add_sub_ops, umask: 0x01}
  - {name: all, umask: 0x07}
  - {name: div_sqrt_ops, umask: 0x04}
  - {name: mul_ops, umask: 0x02}
- {name: ic_cache_fill_l2, code: 0x82}
- {name: ic_cache_fill_sys, code: 0x83}
- name: ic_tag_hit_miss
  code: 0x18e
  mask_type: bitmask
  masks:
  - {name: all_instruction_cache_accesses, umask: 0x1f}
  - {name: instruction_cache_hit, umask: 0x07}
  - {name: instruction_cache_miss, umask: 0x18}
- name: l2_cache_req_stat
  code: 0x64
  default: all
  mask_type: bitmask
  masks:
  - {name: all, umask: 0xff}
  - {name: dc_access_in_l2, umask: 0xf8}
  - {name: dc_hit_in_l2, umask: 0xf0}
  - {name: ic_access_in_l2, umask: 0x07}
  - {name: ic_dc_hit_in_l2, umask: 0xf6}
  - {name: ic_dc_miss_in_l2, umask: 0x09}
  - {name: ic_fill_hit_s, umask: 0x02}
  - {name: ic_fill_hit_x, umask: 0x04}
  - {name: ic_fill_miss, umask: 0x01}
  - {name: ic_hit_in_l2, umask: 0x06}
  - {name: ls_rd_blk_c, umask: 0x08}
  - {name: ls_rd_blk_cs, umask: 0x80}
  - {name: ls_rd_blk_l_hit_s, umask: 0x20}
  - {name: ls_rd_blk_l_hit_x, umask: 0x40}
  - {name: ls_rd_blk_x, umask: 0x10}
- name: l2_request_g1
  code: 0x60
  default: all
  mask_type: bitmask
  masks:
  - {name: cacheable_ic_read, umask: 0x10}
  - {name: group2, umask: 0x01}
  - {name: l2_hw_pf, umask: 0x02}
  - {name: ls_rd_blk_c_s, umask: 0x20}
  - {name: prefetch_l2_cmd, umask: 0x04}
  - {name: rd_blk_l, umask: 0x80}
  - {name: rd_blk_x, umask: 0x40}
- {name: ls_alloc_mab_count, code: 0x5f}
- name: ls_any_fills_from_sys
  code: 0x44
  default: all
  mask_type: bitmask
  masks:
  - {name: all, umask: 0xff}
  - {name: all_dram_io, umask: 0x48}
  - {name: alternate_memories, umask: 0x80}
  - {name: dram_io_all, umask: 0x48}
  - {name: dram_io_far, umask: 0x40}
  - {name: dram_io_near, umask: 0x08}
  - {name: far_all, umask: 0x50}
  - {name: far_cache, umask: 0x10}
  - {name: local_all, umask: 0x03}
  - {name: local_ccx, umask: 0x02}
  - {name: local_l2, umask: 0x01}
  - {name: near_cache, umask: 0x04}
  - {name: remote_cache, umask: 0x14}
- name: ls_bad_status2
  code: 0x24
  masks:
  - {name: stli_other, umask: 0x02}
- name: ls_dmnd_fills_from_sys
  code: 0x43
  default: all
  mask_type: bitmask
  masks:
  - {name: all, umask: 0xff}
  - {name: alternate_memories, umask: 0x80}
  - {name: dram_io_far, umask: 0x40}
  - {name: dram_io_near, umask: 0x08}
  - {name: far_cache, umask: 0x10}
  - {name: local_ccx, umask: 0x02}
  - {name: local_l2, umask: 0x01}
  - {name: near_cache, umask: 0x04}
- name: ls_hw_pf_dc_fills
  code: 0x5a
  default: all
  mask_type: bitmask
  masks:
  - {name: all, umask: 0xdf}
  - {name: alternate_memories, umask: 0x80}
  - {name: dram_io_far, umask: 0x40}
  - {name: dram_io_near, umask: 0x08}
  - {name: far_cache, umask: 0x10}
  - {name: local_ccx, umask: 0x02}
  - {name: local_l2, umask: 0x01}
  - {name: near_cache, umask: 0x04}
- name: ls_inef_sw_pref
  code: 0x52
  default: all
  mask_type: bitmask
  masks:
  - {name: all, umask: 0x03}
  - {name: data_pipe_sw_pf_dc_hit, umask: 0x01}
  - {name: mab_mch_cnt, umask: 0x02}
- {name: ls_int_taken, code: 0x2c}
- name: ls_l1_d_tlb_miss
  code: 0x45
  default: all
  mask_type: bitmask
  masks:
  - {name: all, umask: 0xff}
  - {name: all_l2_miss, umask: 0xf0}
  - {name: tlb_reload_1g_l2_hit, umask: 0x08}
  - {name: tlb_reload_1g_l2_miss, umask: 0x80}
  - {name: tlb_reload_2m_l2_hit, umask: 0x04}
  - {name: tlb_reload_2m_l2_miss, umask: 0x40}
  - {name: tlb_reload_4k_l2_hit, umask: 0x01}
  - {name: tlb_reload_4k_l2_miss, umask: 0x10}
  - {name: tlb_reload_coalesced_page_hit, umask: 0x02}
  - {name: tlb_reload_coalesced_page_miss, umask: 0x20}
- name: ls_misal_loads
  code: 0x47
  mask_type: bitmask
  masks:
  - {name: ma4k, umask: 0x02}
  - {name: ma64, umask: 0x01}
- {name: ls_not_halted_cyc, code: 0x76}
- name: ls_not_halted_p0_cyc
  code: 0x120
  masks:
  - {name: p0_freq_cyc, umask: 0x01}
- name: ls_pref_instr_disp
  code: 0x4b
  default: all
  mask_type: bitmask
  masks:
  - {name: all, umask: 0x07}
  - {name: prefetch, umask: 0x01}
  - {name: prefetch_nta, umask: 0x04}
  - {name: prefetch_w, umask: 0x02}
- {name: ls_ret_cl_flush, code: 0x26}
- {name: ls_ret_cpuid, code: 0x27}
- {name: ls_smi_rx, code: 0x2b}
- name: ls_st_commit_cancel2
  code: 0x37
  masks:
  - {name: st_commit_cancel_wcb_full, umask: 0x01}
- {name: ls_stlf, code: 0x35}
- name: ls_sw_pf_dc_fills
  code: 0x59
  default: all
  mask_type: bitmask
  masks:
  - {name: all, umask: 0xdf}
  - {name: alternate_memories, umask: 0x80}
  - {name: dram_io_far, umask: 0x40}
  - {name: dram_io_near, umask: 0x08}
  - {name: far_cache, umask: 0x10}
  - {name: local_ccx, umask: 0x02}
  - {name: local_l2, umask: 0x01}
  - {name: near_cache, umask: 0x04}
- name: ls_tlb_flush
  code: 0x78
  masks:
  - {name: all, umask: 0xff}
- name: op_cache_hit_miss
  code: 0x28f
  mask_type: bitmask
  masks:
  - {name: all_op_cache_accesses, umask: 0x07}
  - {name: op_cache_hit, umask: 0x03}
  - {name: op_cache_miss, umask: 0x04}
- name: packed_int_op_type
  code: 0x0d
  default: all
  mask_type: bitmask
  masks:
  - {name: all, umask: 0xff}
  - {name: int128_add, umask: 0x01}
  - {name: int128_aes, umask: 0x05}
  - {name: int128_all, umask: 0x0f}
  - {name: int128_cmp, umask: 0x07}
  - {name: int128_logical, umask: 0x0d}
  - {name: int128_mac, umask: 0x04}
  - {name: int128_mov, umask: 0x0a}
  - {name: int128_mul, umask: 0x03}
  - {name: int128_other, umask: 0x0e}
  - {name: int128_sha, umask: 0x06}
  - {name: int128_shift, umask: 0x09}
  - {name: int128_shuffle, umask: 0x0b}
  - {name: int128_sub, umask: 0x02}
  - {name: int256_add, umask: 0x10}
  - {name: int256_all, umask: 0xf0}
  - {name: int256_cmp, umask: 0x70}
  - {name: int256_logical, umask: 0xd0}
  - {name: int256_mac, umask: 0x40}
  - {name: int256_mov, umask: 0xa0}
  - {name: int256_mul, umask: 0x30}
  - {name: int256_other, umask: 0xe0}
  - {name: int256_shift, umask: 0x90}
  - {name: int256_shuffle, umask: 0xb0}
  - {name: int256_sub, umask: 0x20}
- name: sse_avx_ops_retired
  code: 0x0b
  default: all
  mask_type: bitmask
  masks:
  - {name: all, umask: 0xff}
  - {name: mmx_add, umask: 0x01}
  - {name: mmx_all, umask: 0x0f}
  - {name: mmx_cmp, umask: 0x07}
  - {name: mmx_logical, umask: 0x0d}
  - {name: mmx_mac, umask: 0x04}
  - {name: mmx_mov, umask: 0x0a}
  - {name: mmx_mul, umask: 0x03}
  - {name: mmx_other, umask: 0x0e}
  - {name: mmx_shift, umask: 0x09}
  - {name: mmx_shuffle, umask: 0x0b}
  - {name: mmx_sub, umask: 0x02}
  - {name: sse_avx_add, umask: 0x10}
  - {name: sse_avx_aes, umask: 0x50}
  - {name: sse_avx_all, umask: 0xf0}
  - {name: sse_avx_cmp, umask: 0x70}
  - {name: sse_avx_logical, umask: 0xd0}
  - {name: sse_avx_mac, umask: 0x40}
  - {name: sse_avx_mov, umask: 0xa0}
  - {name: sse_avx_mul, umask: 0x30}
  - {name: sse_avx_other, umask: 0xe0}
  - {name: sse_avx_sha, umask: 0x60}
  - {name: sse_avx_shift, umask: 0x90}
  - {name: sse_avx_shuffle, umask: 0xb0}
  - {name: sse_avx_sub, umask: 0x20}
