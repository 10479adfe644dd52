name: AMD Zen 1
layout: amd
counters: 6
cpus:
- {vendor: AuthenticAMD, family: 0x17, model_ranges: [[0x00, 0x2f], [0x50, 0x5f]]}
include: [amd/shared/zen1_to_3]
events:
- name: all_dc_accesses
  code: 0x29
  masks:
  - {umask: 0x07}
- name: all_tlbs_flushed
  code: 0x78
  masks:
  - {umask: 0xdf}
- {name: bp_l1_tlb_fetch_hit, code: 0x94}
- {name: bp_l1_tlb_miss_l2_hit, code: 0x84}
- {name: bp_l1_tlb_miss_l2_miss, code: 0x85}
- name: de_dis_dispatch_token_stalls0
  code: 0xaf
  mask_type: bitmask
  masks:
  - {name: agsq_token_stall, umask: 0x20}
  - {name: alsq1_token_stall, umask: 0x01}
  - {name: alsq2_token_stall, umask: 0x02}
  - {name: alsq3_0_token_stall, umask: 0x08}
  - {name: alsq3_token_stall, umask: 0x04}
  - {name: alu_token_stall, umask: 0x10}
  - {name: retire_token_stall, umask: 0x40}
- {name: ex_ret_cops, code: 0xc1}
- {name: ex_ret_fus_brnch_inst, code: 0x1d0}
- name: fp_ret_sse_avx_ops
  code: 0x03
  default: all
  mask_type: bitmask
  masks:
  - {name: dp_add_sub_flops, umask: 0x10}
  - {name: dp_div_flops, umask: 0x40}
  - {name: dp_mult_add_flops, umask: 0x80}
  - {name: dp_mult_flops, umask: 0x20}
  - {name: sp_add_sub_flops, umask: 0x01}
  - {name: sp_div_flops, umask: 0x04}
  - {name: sp_mult_add_flops, umask: 0x08}
  - {name: sp_mult_flops, umask: 0x02}
- name: fp_retired_ser_ops
  code: 0x05
  mask_type: bitmask
  masks:
  - {name: sse_bot_ret, umask: 0x01}
  - {name: sse_ctrl_ret, umask: 0x02}
  - {name: x87_bot_ret, umask: 0x04}
  - {name: x87_ctrl_ret, umask: 0x08}
- name: fp_retx87_fp_ops
  code: 0x02
  default: all
  mask_type: bitmask
  masks:
  - {name: add_sub_ops, umask: 0x01}
  - {name: all, umask: 0x07}
  - {name: div_sqr_r_ops, umask: 0x04}
  - {name: mul_ops, umask: 0x02}
- {name: fp_sched_empty, code: 0x01}
- name: fpu_pipe_assignment
  code: 0x00
  mask_type: bitmask
  masks:
  - {name: dual, umask: 0xf0}
  - {name: dual0, umask: 0x10}
  - {name: dual1, umask: 0x20}
  - {name: dual2, umask: 0x40}
  - {name: dual3, umask: 0x80}
- name: l2_cache_accesses_from_dc_misses
  code: 0x60
  masks:
  - {umask: 0xc8}
- name: l2_cache_hits_from_dc_misses
  code: 0x64
  masks:
  - {umask: 0x70}
- name: ls_l1_d_tlb_miss
  code: 0x45
  default: all
  mask_type: bitmask
  masks:
  - {name: tlb_reload_32k_l2_hit, umask: 0x02}
  - {name: tlb_reload_32k_l2_miss, umask: 0x20}
- name: ls_locks
  code: 0x25
  masks:
  - {name: bus_lock, umask: 0x01}
- {name: ls_misal_accesses, code: 0x47}
- name: ls_pref_instr_disp
  code: 0x4b
  mask_type: bitmask
  masks:
  - {name: load_prefetch_w, umask: 0x01}
  - {name: prefetch_nta, umask: 0x04}
  - {name: store_prefetch_w, umask: 0x02}
- name: uops_dispatched
  code: 0xaa
  masks:
  - {umask: 0x03}
- {name: uops_retired, code: 0xc1}
