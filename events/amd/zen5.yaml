name: AMD Zen 5
layout: amd
counters: 6
cpus:
- {vendor: AuthenticAMD, family: 0x1a, model_ranges: [[0x00, 0x2f], [0x40, 0x4f], [0x60, 0x7f], [0xd0, 0xd7]]}
include: [amd/shared/zen4_and_5]
events:
- name: bp_redirects
  code: 0x9f
  default: all
  mask_type: bitmask
  masks:
  - {name: all, umask: 0x00}
  - {name: ex_redir, umask: 0x02}
  - {name: resync, umask: 0x01}
- name: de_additional_resource_stalls
  code: 0x1a2
  masks:
  - {name: dispatch_stalls, umask: 0x30}
- name: de_dis_ops_from_decoder
  code: 0xab
  mask_type: bitmask
  masks:
  - {name: any_integer_dispatch, umask: 0x08}
- name: de_dispatch_stall_cycle_dynamic_tokens_part1
  code: 0xae
  mask_type: bitmask
  masks:
  - {name: fp_sch_rsrc_stall, umask: 0x40}
  - {name: int_phy_reg_file_rsrc_stall, umask: 0x01}
  - {name: load_queue_rsrc_stall, umask: 0x02}
  - {name: store_queue_rsrc_stall, umask: 0x04}
  - {name: taken_brnch_buffer_rsrc, umask: 0x10}
- name: de_dispatch_stall_cycle_dynamic_tokens_part2
  code: 0xaf
  mask_type: bitmask
  masks:
  - {name: ag_tokens, umask: 0x02}
  - {name: al_tokens, umask: 0x01}
  - {name: ex_flush_recovery, umask: 0x04}
  - {name: retq, umask: 0x20}
- name: de_src_op_disp
  code: 0xaa
  default: all
  mask_type: bitmask
  masks:
  - {name: x86_decoder, umask: 0x01}
- name: ex_ret_mmx_fp_instr
  code: 0xcb
  mask_type: bitmask
  masks:
  - {name: mmx, umask: 0x02}
  - {name: sse, umask: 0x04}
  - {name: x87, umask: 0x01}
- name: ex_tagged_ibs_ops
  code: 0x1cf
  mask_type: bitmask
  masks:
  - {name: ibs_count_rollover, umask: 0x04}
- name: fp_ops_retired_by_type
  code: 0x0a
  default: all
  mask_type: bitmask
  masks:
  - {name: scalar_bfloat, umask: 0x0c}
  - {name: scalar_logical, umask: 0x0d}
  - {name: scalar_mov, umask: 0x0a}
  - {name: scalar_shuffle, umask: 0x0b}
  - {name: vector_bfloat, umask: 0xc0}
  - {name: vector_mov, umask: 0xa0}
- name: fp_pack_ops_retired
  code: 0x0c
  default: all
  mask_type: bitmask
  masks:
  - {name: fp128_bfloat, umask: 0x0c}
  - {name: fp128_mov, umask: 0x0a}
  - {name: fp256_bfloat, umask: 0xc0}
  - {name: fp256_mov, umask: 0xa0}
- name: fp_ret_sse_avx_ops
  code: 0x03
  default: all
  mask_type: bitmask
  masks:
  - {name: all, umask: 0x0f}
  - {name: bfloat16_flops, umask: 0x20}
  - {name: packed_double_flops, umask: 0xa0}
  - {name: packed_single_flops, umask: 0x60}
  - {name: scalar_double_flops, umask: 0x80}
  - {name: scalar_single_flops, umask: 0x40}
- name: ic_fetch_ibs_events
  code: 0x188
  mask_type: bitmask
  masks:
  - {name: fetch_tagged, umask: 0x02}
  - {name: sample_discarded, umask: 0x04}
  - {name: sample_filtered, umask: 0x08}
  - {name: sample_valid, umask: 0x10}
- name: l2_fill_rsp_src
  code: 0x165
  default: all
  mask_type: bitmask
  masks:
  - {name: all, umask: 0xde}
  - {name: alternate_memories, umask: 0x80}
  - {name: dram_io_far, umask: 0x40}
  - {name: dram_io_near, umask: 0x08}
  - {name: far_cache, umask: 0x10}
  - {name: local_ccx, umask: 0x02}
  - {name: near_cache, umask: 0x04}
- name: l2_pf_hit_l2
  code: 0x70
  mask_type: bitmask
  masks:
  - {name: l1_dc_hwpf, umask: 0xe0}
  - {name: l1_dc_l2_hwpf, umask: 0xff}
  - {name: l2_hwpf, umask: 0x1f}
- name: l2_pf_miss_l2_hit_l3
  code: 0x71
  mask_type: bitmask
  masks:
  - {name: l1_dc_hwpf, umask: 0xe0}
  - {name: l1_dc_l2_hwpf, umask: 0xff}
  - {name: l2_hwpf, umask: 0x1f}
- name: l2_pf_miss_l2_l3
  code: 0x72
  mask_type: bitmask
  masks:
  - {name: l1_dc_hwpf, umask: 0xe0}
  - {name: l1_dc_l2_hwpf, umask: 0xff}
  - {name: l2_hwpf, umask: 0x1f}
- name: l2_request_g1
  code: 0x60
  default: all
  mask_type: bitmask
  masks:
  - {name: all, umask: 0xf7}
  - {name: all_dc, umask: 0xe0}
  - {name: all_no_prefetch, umask: 0xf1}
- name: l2_request_g2
  code: 0x61
  mask_type: bitmask
  masks:
  - {name: ls_rd_sized, umask: 0x40}
  - {name: ls_rd_sized_nc, umask: 0x20}
- name: l2_wcb_req
  code: 0x63
  masks:
  - {name: wcb_close, umask: 0x20}
- name: ls_dispatch
  code: 0x29
  default: all
  mask_type: bitmask
  masks:
  - {name: all, umask: 0x07}
  - {name: ld_dispatch, umask: 0x01}
  - {name: ld_st_dispatch, umask: 0x04}
  - {name: store_dispatch, umask: 0x02}
- name: ls_locks
  code: 0x25
  default: all
  mask_type: bitmask
  masks:
  - {name: all, umask: 0x1f}
  - {name: bus_lock, umask: 0x01}
- name: ls_mab_alloc
  code: 0x41
  mask_type: bitmask
  masks:
  - {name: all_allocations, umask: 0x0f}
  - {name: hardware_prefetcher_allocations, umask: 0x08}
  - {name: load_store_allocations, umask: 0x07}
- name: packed_int_op_type
  code: 0x0d
  default: all
  mask_type: bitmask
  masks:
  - {name: int128_clm, umask: 0x08, notes: [deprecated]}
  - {name: int128_cvt, umask: 0x08}
  - {name: int128_pack, umask: 0x0c, notes: [deprecated]}
  - {name: int128_vnni, umask: 0x0c}
  - {name: int256_aes, umask: 0x50}
  - {name: int256_cvt, umask: 0x80}
  - {name: int256_pack, umask: 0xc0, notes: [deprecated]}
  - {name: int256_sha, umask: 0x60}
  - {name: int256_vnni, umask: 0xc0}
- name: sse_avx_ops_retired
  code: 0x0b
  default: all
  mask_type: bitmask
  masks:
  - {name: mmx_aes, umask: 0x05}
  - {name: mmx_cvt, umask: 0x08}
  - {name: mmx_pack, umask: 0x0c, notes: [deprecated]}
  - {name: mmx_sha, umask: 0x06}
  - {name: mmx_vnni, umask: 0x0c}
  - {name: sse_avx_clm, umask: 0x80, notes: [deprecated]}
  - {name: sse_avx_cvt, umask: 0x80}
  - {name: sse_avx_pack, umask: 0xc0, notes: [deprecated]}
  - {name: sse_avx_vnni, umask: 0xc0}
- name: wcb_close
  code: 0x50
  masks:
  - {name: full_line_64b, umask: 0x01}
