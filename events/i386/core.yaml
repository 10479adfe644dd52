name: Core Solo / Duo
layout: intel
counters: 2
events:
- name: CPU_CLK_UNHALTED
  code: 0x3c
  min_count: 6000
  default: 0x00
  masks:
  - {umask: 0x00}
  - {umask: 0x01}
  - {umask: 0x02}
- {name: INST_RETIRED, code: 0xc0, min_count: 6000}
- name: L2_RQSTS
  code: 0x2e
  min_count: 6000
  mask_type: bitmask
  default: 0x0f
  masks:
  - {umask: 0x08}
  - {umask: 0x04}
  - {umask: 0x02}
  - {umask: 0x01}
  - {umask: 0x0f}
  - {umask: 0x10}
  - {umask: 0x20}
- {name: LD_BLOCKS, code: 0x03, min_count: 500}
- {name: SB_DRAINS, code: 0x04, min_count: 500}
- {name: MISALIGN_MEM_REF, code: 0x05, min_count: 500}
- {name: SEGMENT_REG_LOADS, code: 0x06, min_count: 500}
- name: EMON_KNI_PREF_DISPATCHED
  code: 0x07
  min_count: 500
  default: 0x00
  masks:
  - {umask: 0x00}
  - {umask: 0x01}
  - {umask: 0x02}
  - {umask: 0x03}
- {name: FLOPS, code: 0x10, counters: [0], min_count: 3000}
- {name: FP_ASSIST, code: 0x11, counters: [1], min_count: 500}
- {name: MUL, code: 0x12, counters: [1], min_count: 1000}
- {name: DIV, code: 0x13, counters: [1], min_count: 500}
- {name: CYCLES_DIV_BUSY, code: 0x14, counters: [0], min_count: 1000}
- {name: L2_ADS, code: 0x21, min_count: 500}
- {name: L2_DBUS_BUSY, code: 0x22, min_count: 500}
- {name: L2_DBUS_BUSY_RD, code: 0x23, min_count: 500}
- {name: L2_LINES_IN, code: 0x24, min_count: 500}
- {name: L2_M_LINES_INM, code: 0x25, min_count: 500}
- {name: L2_LINES_OUT, code: 0x26, min_count: 500}
- {name: L2_M_LINES_OUTM, code: 0x27, min_count: 500}
- name: L2_IFETCH
  code: 0x28
  min_count: 500
  mask_type: bitmask
  default: 0x0f
  masks:
  - {umask: 0x08}
  - {umask: 0x04}
  - {umask: 0x02}
  - {umask: 0x01}
  - {umask: 0x0f}
  - {umask: 0x10}
  - {umask: 0x20}
- name: L2_LD
  code: 0x29
  min_count: 500
  mask_type: bitmask
  default: 0x0f
  masks:
  - {umask: 0x08}
  - {umask: 0x04}
  - {umask: 0x02}
  - {umask: 0x01}
  - {umask: 0x0f}
  - {umask: 0x10}
  - {umask: 0x20}
- name: L2_ST
  code: 0x2a
  min_count: 500
  mask_type: bitmask
  default: 0x0f
  masks:
  - {umask: 0x08}
  - {umask: 0x04}
  - {umask: 0x02}
  - {umask: 0x01}
  - {umask: 0x0f}
  - {umask: 0x10}
  - {umask: 0x20}
- name: L2_REJECT_CYCLES
  code: 0x30
  min_count: 500
  mask_type: bitmask
  default: 0x0f
  masks:
  - {umask: 0x08}
  - {umask: 0x04}
  - {umask: 0x02}
  - {umask: 0x01}
  - {umask: 0x0f}
  - {umask: 0x10}
  - {umask: 0x20}
- name: L2_NO_REQUEST_CYCLES
  code: 0x32
  min_count: 500
  mask_type: bitmask
  default: 0x0f
  masks:
  - {umask: 0x08}
  - {umask: 0x04}
  - {umask: 0x02}
  - {umask: 0x01}
  - {umask: 0x0f}
  - {umask: 0x10}
  - {umask: 0x20}
- name: EST_TRANS_ALL
  code: 0x3a
  min_count: 500
  default: 0x00
  masks:
  - {umask: 0x00}
  - {umask: 0x10}
  - {umask: 0x20}
- name: THERMAL_TRIP
  code: 0x3b
  min_count: 500
  mask_type: mandatory
  masks:
  - {umask: 0xc0}
- name: DCACHE_CACHE_LD
  code: 0x40
  min_count: 500
  mask_type: bitmask
  default: 0x0f
  masks:
  - {umask: 0x08}
  - {umask: 0x04}
  - {umask: 0x02}
  - {umask: 0x01}
  - {umask: 0x0f}
  - {umask: 0x10}
  - {umask: 0x20}
- name: DCACHE_CACHE_ST
  code: 0x41
  min_count: 500
  mask_type: bitmask
  default: 0x0f
  masks:
  - {umask: 0x08}
  - {umask: 0x04}
  - {umask: 0x02}
  - {umask: 0x01}
  - {umask: 0x0f}
  - {umask: 0x10}
  - {umask: 0x20}
- name: DCACHE_CACHE_LOCK
  code: 0x42
  min_count: 500
  mask_type: bitmask
  default: 0x0f
  masks:
  - {umask: 0x08}
  - {umask: 0x04}
  - {umask: 0x02}
  - {umask: 0x01}
  - {umask: 0x0f}
  - {umask: 0x10}
  - {umask: 0x20}
- name: DATA_MEM_REFS
  code: 0x43
  min_count: 500
  mask_type: mandatory
  masks:
  - {umask: 0x01}
- name: DATA_MEM_CACHE_REFS
  code: 0x44
  min_count: 500
  mask_type: mandatory
  masks:
  - {umask: 0x02}
- name: DCACHE_REPL
  code: 0x45
  min_count: 500
  mask_type: mandatory
  masks:
  - {umask: 0x0f}
- {name: DCACHE_M_REPL, code: 0x46, min_count: 500}
- {name: DCACHE_M_EVICT, code: 0x47, min_count: 500}
- name: DCACHE_PEND_MISS
  code: 0x48
  min_count: 500
  default: 0x00
  masks:
  - {umask: 0x00}
  - {umask: 0x01}
- {name: DTLB_MISS, code: 0x49, min_count: 500}
- name: SSE_PREF_MISS
  code: 0x4b
  min_count: 500
  default: 0x00
  masks:
  - {umask: 0x00}
  - {umask: 0x01}
  - {umask: 0x02}
  - {umask: 0x03}
- {name: L1_PREF_REQ, code: 0x4f, min_count: 500}
- {name: BUS_REQ_OUTSTANDING, code: 0x60, min_count: 500}
- {name: BUS_BNR_DRV, code: 0x61, min_count: 500}
- {name: BUS_DRDY_CLOCKS, code: 0x62, min_count: 500}
- {name: BUS_LOCK_CLOCKS, code: 0x63, min_count: 500}
- name: BUS_DATA_RCV
  code: 0x64
  min_count: 500
  mask_type: mandatory
  masks:
  - {umask: 0x40}
- {name: BUS_TRAN_BRD, code: 0x65, min_count: 500}
- {name: BUS_TRAN_RFO, code: 0x66, min_count: 500}
- name: BUS_TRAN_WB
  code: 0x67
  min_count: 500
  mask_type: mandatory
  masks:
  - {umask: 0xc0}
- {name: BUS_TRAN_IFETCH, code: 0x68, min_count: 500}
- {name: BUS_TRAN_INVAL, code: 0x69, min_count: 500}
- {name: BUS_TRAN_PWR, code: 0x6a, min_count: 500}
- {name: BUS_TRANS_P, code: 0x6b, min_count: 500}
- {name: BUS_TRANS_IO, code: 0x6c, min_count: 500}
- name: BUS_TRANS_DEF
  code: 0x6d
  min_count: 500
  mask_type: mandatory
  masks:
  - {umask: 0x20}
- name: BUS_TRAN_BURST
  code: 0x6e
  min_count: 500
  mask_type: mandatory
  masks:
  - {umask: 0xc0}
- name: BUS_TRAN_MEM
  code: 0x6f
  min_count: 500
  mask_type: mandatory
  masks:
  - {umask: 0xc0}
- name: BUS_TRAN_ANY
  code: 0x70
  min_count: 500
  mask_type: mandatory
  masks:
  - {umask: 0xc0}
- {name: BUS_SNOOPS, code: 0x77, min_count: 500}
- name: DCU_SNOOP_TO_SHARE
  code: 0x78
  min_count: 500
  mask_type: mandatory
  masks:
  - {umask: 0x01}
- {name: BUS_NOT_IN_USE, code: 0x7d, min_count: 500}
- {name: BUS_SNOOP_STALL, code: 0x7e, min_count: 500}
- {name: ICACHE_READS, code: 0x80, min_count: 500}
- {name: ICACHE_MISSES, code: 0x81, min_count: 500}
- {name: ITLB_MISS, code: 0x85, min_count: 500}
- {name: IFU_MEM_STALL, code: 0x86, min_count: 500}
- {name: ILD_STALL, code: 0x87, min_count: 500}
- {name: BR_INST_EXEC, code: 0x88, min_count: 3000}
- {name: BR_MISSP_EXEC, code: 0x89, min_count: 3000}
- {name: BR_BAC_MISSP_EXEC, code: 0x8a, min_count: 3000}
- {name: BR_CND_EXEC, code: 0x8b, min_count: 3000}
- {name: BR_CND_MISSP_EXEC, code: 0x8c, min_count: 3000}
- {name: BR_IND_EXEC, code: 0x8d, min_count: 3000}
- {name: BR_IND_MISSP_EXEC, code: 0x8e, min_count: 3000}
- {name: BR_RET_EXEC, code: 0x8f, min_count: 3000}
- {name: BR_RET_MISSP_EXEC, code: 0x90, min_count: 3000}
- {name: BR_RET_BAC_MISSP_EXEC, code: 0x91, min_count: 3000}
- {name: BR_CALL_EXEC, code: 0x92, min_count: 3000}
- {name: BR_CALL_MISSP_EXEC, code: 0x93, min_count: 3000}
- {name: BR_IND_CALL_EXEC, code: 0x94, min_count: 3000}
- {name: RESOURCE_STALLS, code: 0xa2, min_count: 500}
- {name: MMX_INSTR_EXEC, code: 0xb0, min_count: 500}
- {name: SIMD_SAT_INSTR_EXEC, code: 0xb1, min_count: 3000}
- name: MMX_INSTR_TYPE_EXEC
  code: 0xb3
  min_count: 3000
  mask_type: bitmask
  default: 0x3f
  masks:
  - {umask: 0x01}
  - {umask: 0x02}
  - {umask: 0x04}
  - {umask: 0x08}
  - {umask: 0x10}
  - {umask: 0x20}
  - {umask: 0x3f}
- {name: COMP_FLOP_RET, code: 0xc1, counters: [0], min_count: 3000}
- {name: UOPS_RETIRED, code: 0xc2, min_count: 6000}
- {name: SMC_DETECTED, code: 0xc3, min_count: 500}
- {name: BR_INST_RETIRED, code: 0xc4, min_count: 500}
- {name: BR_MISS_PRED_RETIRED, code: 0xc5, min_count: 500}
- {name: CYCLES_INT_MASKED, code: 0xc6, min_count: 500}
- {name: CYCLES_INT_PENDING_AND_MASKED, code: 0xc7, min_count: 500}
- {name: HW_INT_RX, code: 0xc8, min_count: 500}
- {name: BR_TAKEN_RETIRED, code: 0xc9, min_count: 500}
- {name: BR_MISS_PRED_TAKEN_RET, code: 0xca, min_count: 500}
- name: FP_MMX_TRANS
  code: 0xcc
  min_count: 3000
  default: 0x00
  masks:
  - {umask: 0x00}
  - {umask: 0x01}
- {name: MMX_ASSIST, code: 0xcd, min_count: 500}
- {name: MMX_INSTR_RET, code: 0xce, min_count: 3000}
- {name: INST_DECODED, code: 0xd0, min_count: 6000}
- {name: ESP_UOPS, code: 0xd7, min_count: 3000}
- name: EMON_SSE_SSE2_INST_RETIRED
  code: 0xd8
  min_count: 3000
  default: 0x00
  masks:
  - {umask: 0x00}
  - {umask: 0x01}
  - {umask: 0x02}
  - {umask: 0x03}
- name: EMON_SSE_SSE2_COMP_INST_RETIRED
  code: 0xd9
  min_count: 3000
  default: 0x00
  masks:
  - {umask: 0x00}
  - {umask: 0x01}
  - {umask: 0x02}
  - {umask: 0x03}
- name: EMON_FUSED_UOPS_RET
  code: 0xda
  min_count: 3000
  default: 0x00
  masks:
  - {umask: 0x00}
  - {umask: 0x01}
  - {umask: 0x02}
- {name: EMON_UNFUSION, code: 0xdb, min_count: 3000}
- {name: BR_INST_DECODED, code: 0xe0, min_count: 500}
- {name: BTB_MISSES, code: 0xe2, min_count: 500}
- {name: BR_BOGUS, code: 0xe4, min_count: 500}
- {name: BACLEARS, code: 0xe6, min_count: 500}
- {name: EMON_PREF_RQSTS_UP, code: 0xf0, min_count: 3000}
- {name: EMON_PREF_RQSTS_DN, code: 0xf8, min_count: 3000}
