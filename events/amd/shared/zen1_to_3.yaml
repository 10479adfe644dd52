# What zen1, zen2 and zen3 have in common.
events:
- {name: bp_de_redirect, code: 0x91}
- {name: bp_dyn_ind_pred, code: 0x8e}
- {name: bp_l1_btb_correct, code: 0x8a}
- {name: bp_l2_btb_correct, code: 0x8b}
- {name: bp_snp_re_sync, code: 0x86}
- {name: bp_tlb_rel, code: 0x99}
- {name: ex_div_busy, code: 0xd3}
- {name: ex_div_count, code: 0xd4}
- {name: ex_ret_brn, code: 0xc2}
- {name: ex_ret_brn_far, code: 0xc6}
- {name: ex_ret_brn_ind_misp, code: 0xca}
- {name: ex_ret_brn_misp, code: 0xc3}
- {name: ex_ret_brn_resync, code: 0xc7}
- {name: ex_ret_brn_tkn, code: 0xc4}
- {name: ex_ret_brn_tkn_misp, code: 0xc5}
- {name: ex_ret_cond, code: 0xd1}
- {name: ex_ret_instr, code: 0xc0}
- name: ex_ret_mmx_fp_instr
  code: 0xcb
  mask_type: bitmask
  masks:
  - {name: mmx_instr, umask: 0x02}
  - {name: sse_instr, umask: 0x04}
  - {name: x87_instr, umask: 0x01}
- {name: ex_ret_near_ret, code: 0xc8}
- {name: ex_ret_near_ret_mispred, code: 0xc9}
- name: ex_tagged_ibs_ops
  code: 0x1cf
  mask_type: bitmask
  masks:
  - {name: ibs_count_rollover, umask: 0x04}
  - {name: ibs_tagged_ops, umask: 0x01}
  - {name: ibs_tagged_ops_ret, umask: 0x02}
- name: fp_num_mov_elim_scal_op
  code: 0x04
  mask_type: bitmask
  masks:
  - {name: opt_potential, umask: 0x04}
  - {name: optimized, umask: 0x08}
  - {name: sse_mov_ops, umask: 0x01}
  - {name: sse_mov_ops_elim, umask: 0x02}
- name: fp_ret_sse_avx_ops
  code: 0x03
  default: all
  mask_type: bitmask
  masks:
  - {name: all, umask: 0xff}
- name: fpu_pipe_assignment
  code: 0x00
  mask_type: bitmask
  masks:
  - {name: total, umask: 0x0f}
  - {name: total0, umask: 0x01}
  - {name: total1, umask: 0x02}
  - {name: total2, umask: 0x04}
  - {name: total3, umask: 0x08}
- {name: ic_cache_fill_l2, code: 0x82}
- {name: ic_cache_fill_sys, code: 0x83}
- name: ic_cache_inval
  code: 0x8c
  mask_type: bitmask
  masks:
  - {name: fill_invalidated, umask: 0x01}
  - {name: l2_invalidating_probe, umask: 0x02}
- name: ic_fetch_stall
  code: 0x87
  mask_type: bitmask
  masks:
  - {name: ic_stall_any, umask: 0x04}
  - {name: ic_stall_back_pressure, umask: 0x01}
  - {name: ic_stall_dq_empty, umask: 0x02}
- {name: ic_fw32, code: 0x80}
- {name: ic_fw32_miss, code: 0x81}
- name: ic_oc_mode_switch
  code: 0x28a
  mask_type: bitmask
  masks:
  - {name: ic_oc_mode_switch, umask: 0x01}
  - {name: oc_ic_mode_switch, umask: 0x02}
- name: l1_dtlb_misses
  code: 0x45
  masks:
  - {umask: 0xff}
- name: l2_cache_accesses_from_ic_misses
  code: 0x60
  masks:
  - {umask: 0x10}
- name: l2_cache_hits_from_ic_misses
  code: 0x64
  masks:
  - {umask: 0x06}
- name: l2_cache_hits_from_l2_hwpf
  code: 0x70
  masks:
  - {umask: 0xff}
- name: l2_cache_misses_from_dc_misses
  code: 0x64
  masks:
  - {umask: 0x08}
- name: l2_cache_misses_from_ic_miss
  code: 0x64
  masks:
  - {umask: 0x01}
- name: l2_cache_req_stat
  code: 0x64
  mask_type: bitmask
  masks:
  - {name: ic_access_in_l2, umask: 0x07}
  - {name: ic_dc_hit_in_l2, umask: 0xf6}
  - {name: ic_dc_miss_in_l2, umask: 0x09}
  - {name: ic_fill_hit_s, umask: 0x02}
  - {name: ic_fill_hit_x, umask: 0x04}
  - {name: ic_fill_miss, umask: 0x01}
  - {name: ls_rd_blk_c, umask: 0x08}
  - {name: ls_rd_blk_cs, umask: 0x80}
  - {name: ls_rd_blk_l_hit_s, umask: 0x20}
  - {name: ls_rd_blk_l_hit_x, umask: 0x40}
  - {name: ls_rd_blk_x, umask: 0x10}
- name: l2_dtlb_misses
  code: 0x45
  masks:
  - {umask: 0xf0}
- name: l2_fill_pending
  code: 0x6d
  masks:
  - {name: l2_fill_busy, umask: 0x01}
- name: l2_itlb_misses
  code: 0x85
  masks:
  - {umask: 0x07}
- name: l2_latency
  code: 0x62
  masks:
  - {name: l2_cycles_waiting_on_fills, umask: 0x01}
- name: l2_pf_hit_l2
  code: 0x70
  masks:
  - {umask: 0xff}
- name: l2_pf_miss_l2_hit_l3
  code: 0x71
  masks:
  - {umask: 0xff}
- name: l2_pf_miss_l2_l3
  code: 0x72
  masks:
  - {umask: 0xff}
- name: l2_request_g1
  code: 0x60
  mask_type: bitmask
  masks:
  - {name: all_no_prefetch, umask: 0xf9}
  - {name: cacheable_ic_read, umask: 0x10}
  - {name: change_to_x, umask: 0x08}
  - {name: group2, umask: 0x01}
  - {name: l2_hw_pf, umask: 0x02}
  - {name: ls_rd_blk_c_s, umask: 0x20}
  - {name: prefetch_l2_cmd, umask: 0x04}
  - {name: rd_blk_l, umask: 0x80}
  - {name: rd_blk_x, umask: 0x40}
- name: l2_request_g2
  code: 0x61
  mask_type: bitmask
  masks:
  - {name: bus_locks_originator, umask: 0x02}
  - {name: bus_locks_responses, umask: 0x01}
  - {name: group1, umask: 0x80}
  - {name: ic_rd_sized, umask: 0x10}
  - {name: ic_rd_sized_nc, umask: 0x08}
  - {name: ls_rd_sized, umask: 0x40}
  - {name: ls_rd_sized_nc, umask: 0x20}
  - {name: smc_inval, umask: 0x04}
- name: l2_wcb_req
  code: 0x63
  mask_type: bitmask
  masks:
  - {name: cl_zero, umask: 0x01}
  - {name: wcb_close, umask: 0x20}
  - {name: wcb_write, umask: 0x40}
  - {name: zero_byte_store, umask: 0x04}
- {name: ls_dc_accesses, code: 0x40}
- name: ls_dispatch
  code: 0x29
  mask_type: bitmask
  masks:
  - {name: ld_dispatch, umask: 0x01}
  - {name: ld_st_dispatch, umask: 0x04}
  - {name: store_dispatch, umask: 0x02}
- name: ls_inef_sw_pref
  code: 0x52
  mask_type: bitmask
  masks:
  - {name: data_pipe_sw_pf_dc_hit, umask: 0x01}
  - {name: mab_mch_cnt, umask: 0x02}
- name: ls_l1_d_tlb_miss
  code: 0x45
  default: all
  mask_type: bitmask
  masks:
  - {name: all, umask: 0xff}
  - {name: tlb_reload_1g_l2_hit, umask: 0x08}
  - {name: tlb_reload_1g_l2_miss, umask: 0x80}
  - {name: tlb_reload_2m_l2_hit, umask: 0x04}
  - {name: tlb_reload_2m_l2_miss, umask: 0x40}
  - {name: tlb_reload_4k_l2_hit, umask: 0x01}
  - {name: tlb_reload_4k_l2_miss, umask: 0x10}
- name: ls_mab_alloc
  code: 0x41
  mask_type: bitmask
  masks:
  - {name: dc_prefetcher, umask: 0x08}
  - {name: loads, umask: 0x01}
  - {name: stores, umask: 0x02}
- {name: ls_not_halted_cyc, code: 0x76}
- {name: ls_stlf, code: 0x35}
- name: ls_tablewalker
  code: 0x46
  mask_type: bitmask
  masks:
  - {name: dc_type0, umask: 0x01}
  - {name: dc_type1, umask: 0x02}
  - {name: dside, umask: 0x03}
  - {name: ic_type0, umask: 0x04}
  - {name: ic_type1, umask: 0x08}
  - {name: iside, umask: 0x0c}
- name: sse_avx_stalls
  code: 0x0e
  masks:
  - {umask: 0x0e}
