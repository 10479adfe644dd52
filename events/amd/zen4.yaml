name: AMD Zen 4
layout: amd
counters: 6
cpus:
- {vendor: AuthenticAMD, family: 0x19, model_ranges: [[0x10, 0x1f], [0x60, 0xaf]]}
include: [amd/shared/zen4_and_5]
events:
- name: all_data_cache_accesses
  code: 0x29
  masks:
  - {umask: 0x07}
- name: de_dis_dispatch_token_stalls1
  code: 0xae
  mask_type: bitmask
  masks:
  - {name: fp_flush_recovery_stall, umask: 0x80}
  - {name: fp_reg_file_rsrc_stall, umask: 0x20}
  - {name: fp_sch_rsrc_stall, umask: 0x40}
  - {name: int_phy_reg_file_rsrc_stall, umask: 0x01}
  - {name: load_queue_rsrc_stall, umask: 0x02}
  - {name: store_queue_rsrc_stall, umask: 0x04}
  - {name: taken_brnch_buffer_rsrc, umask: 0x10}
- name: de_dis_dispatch_token_stalls2
  code: 0xaf
  mask_type: bitmask
  masks:
  - {name: int_sch0_token_stall, umask: 0x01}
  - {name: int_sch1_token_stall, umask: 0x02}
  - {name: int_sch2_token_stall, umask: 0x04}
  - {name: int_sch3_token_stall, umask: 0x08}
  - {name: retire_token_stall, umask: 0x20}
- name: de_dis_ops_from_decoder
  code: 0xab
  mask_type: bitmask
  masks:
  - {name: disp_op_type.any_integer_dispatch, umask: 0x08}
- name: de_src_op_disp
  code: 0xaa
  default: all
  mask_type: bitmask
  masks:
  - {name: decoder, umask: 0x01}
  - {name: loop_buffer, umask: 0x04}
- name: fp_ret_sse_avx_ops
  code: 0x03
  default: all
  mask_type: bitmask
  masks:
  - {name: all, umask: 0x1f}
  - {name: bfloat_mac_flops, umask: 0x10}
- name: fp_retired_ser_ops
  code: 0x05
  default: all
  mask_type: bitmask
  masks:
  - {name: all, umask: 0x0f}
  - {name: sse_bot_ret, umask: 0x08}
  - {name: sse_ctrl_ret, umask: 0x04}
  - {name: x87_bot_ret, umask: 0x02}
  - {name: x87_ctrl_ret, umask: 0x01}
- name: l2_pf_hit_l2
  code: 0x70
  default: all
  mask_type: bitmask
  masks:
  - {name: all, umask: 0xff}
  - {name: l1_region, umask: 0x80}
  - {name: l1_stream, umask: 0x20}
  - {name: l1_stride, umask: 0x40}
  - {name: l2_burst, umask: 0x08}
  - {name: l2_next_line, umask: 0x02}
  - {name: l2_stream, umask: 0x01}
  - {name: l2_stride, umask: 0x10}
  - {name: l2_up_down, umask: 0x04}
- name: l2_pf_miss_l2_hit_l3
  code: 0x71
  default: all
  mask_type: bitmask
  masks:
  - {name: all, umask: 0xff}
  - {name: l1_region, umask: 0x80}
  - {name: l1_stream, umask: 0x20}
  - {name: l1_stride, umask: 0x40}
  - {name: l2_burst, umask: 0x08}
  - {name: l2_next_line, umask: 0x02}
  - {name: l2_stream, umask: 0x01}
  - {name: l2_stride, umask: 0x10}
  - {name: l2_up_down, umask: 0x04}
- name: l2_pf_miss_l2_l3
  code: 0x72
  default: all
  mask_type: bitmask
  masks:
  - {name: all, umask: 0xff}
  - {name: l1_region, umask: 0x80}
  - {name: l1_stream, umask: 0x20}
  - {name: l1_stride, umask: 0x40}
  - {name: l2_burst, umask: 0x08}
  - {name: l2_next_line, umask: 0x02}
  - {name: l2_stream, umask: 0x01}
  - {name: l2_stride, umask: 0x10}
  - {name: l2_up_down, umask: 0x04}
- name: l2_request_g1
  code: 0x60
  default: all
  mask_type: bitmask
  masks:
  - {name: all, umask: 0xff}
  - {name: all_dc, umask: 0xe8}
  - {name: all_no_prefetch, umask: 0xf9}
  - {name: change_to_x, umask: 0x08}
- name: ls_dispatch
  code: 0x29
  mask_type: bitmask
  masks:
  - {name: ld_dispatch, umask: 0x01}
  - {name: ld_st_dispatch, umask: 0x04}
  - {name: store_dispatch, umask: 0x02}
- name: ls_locks
  code: 0x25
  masks:
  - {name: bus_lock, umask: 0x01}
- name: ls_mab_alloc
  code: 0x41
  mask_type: bitmask
  masks:
  - {name: all_allocations, umask: 0x7f}
  - {name: hardware_prefetcher_allocations, umask: 0x40}
  - {name: load_store_allocations, umask: 0x3f}
- name: packed_int_op_type
  code: 0x0d
  default: all
  mask_type: bitmask
  masks:
  - {name: int128_clm, umask: 0x08}
  - {name: int128_pack, umask: 0x0c}
  - {name: int256_pack, umask: 0xc0}
- {name: resyncs_or_nc_redirects, code: 0x96}
- name: sse_avx_ops_retired
  code: 0x0b
  default: all
  mask_type: bitmask
  masks:
  - {name: mmx_pack, umask: 0x0c}
  - {name: sse_avx_clm, umask: 0x80}
  - {name: sse_avx_pack, umask: 0xc0}
