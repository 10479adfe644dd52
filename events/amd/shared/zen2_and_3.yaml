# What zen2 and zen3 have in common.
events:
- name: bp_l1_tlb_fetch_hit
  code: 0x94
  mask_type: bitmask
  masks:
  - {umask: 0xff}
  - {name: if1g, umask: 0x04}
  - {name: if2m, umask: 0x02}
  - {name: if4k, umask: 0x01}
- name: de_dis_dispatch_token_stalls1
  code: 0xae
  mask_type: bitmask
  masks:
  - {name: fp_reg_file_rsrc_stall, umask: 0x20}
  - {name: fp_sch_rsrc_stall, umask: 0x40}
  - {name: int_sched_misc_token_stall, umask: 0x08}
- {name: de_dis_uop_queue_empty_di0, code: 0xa9}
- name: fp_disp_faults
  code: 0x0e
  mask_type: bitmask
  masks:
  - {name: x87_fill_fault, umask: 0x01}
  - {name: xmm_fill_fault, umask: 0x02}
  - {name: ymm_fill_fault, umask: 0x04}
  - {name: ymm_spill_fault, umask: 0x08}
- name: fp_ret_sse_avx_ops
  code: 0x03
  default: all
  mask_type: bitmask
  masks:
  - {name: add_sub_flops, umask: 0x01}
  - {name: div_flops, umask: 0x04}
  - {name: mac_flops, umask: 0x08}
  - {name: mult_flops, umask: 0x02}
- name: fp_retired_ser_ops
  code: 0x05
  mask_type: bitmask
  masks:
  - {name: sse_bot_ret, umask: 0x08}
  - {name: sse_ctrl_ret, umask: 0x04}
  - {name: x87_bot_ret, umask: 0x02}
  - {name: x87_ctrl_ret, umask: 0x01}
- name: ls_bad_status2
  code: 0x24
  masks:
  - {name: stli_other, umask: 0x02}
- {name: ls_int_taken, code: 0x2c}
- name: ls_l1_d_tlb_miss
  code: 0x45
  default: all
  mask_type: bitmask
  masks:
  - {name: tlb_reload_coalesced_page_hit, umask: 0x02}
  - {name: tlb_reload_coalesced_page_miss, umask: 0x20}
- name: ls_locks
  code: 0x25
  mask_type: bitmask
  masks:
  - {name: bus_lock, umask: 0x01}
  - {name: non_spec_lock, umask: 0x02}
  - {name: spec_lock_hi_spec, umask: 0x08}
  - {name: spec_lock_lo_spec, umask: 0x04}
- name: ls_pref_instr_disp
  code: 0x4b
  mask_type: bitmask
  masks:
  - {umask: 0xff}
  - {name: prefetch, umask: 0x01}
  - {name: prefetch_nta, umask: 0x04}
  - {name: prefetch_w, umask: 0x02}
- {name: ls_rdtsc, code: 0x2d}
- {name: ls_ret_cl_flush, code: 0x26}
- {name: ls_ret_cpuid, code: 0x27}
- {name: ls_smi_rx, code: 0x2b}
