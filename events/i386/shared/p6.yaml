# What ppro, pii, piii and p6_mobile have in common.
events:
- {name: CPU_CLK_UNHALTED, code: 0x79, min_count: 6000}
- {name: DATA_MEM_REFS, code: 0x43, min_count: 500}
- {name: DCU_LINES_IN, code: 0x45, min_count: 500}
- {name: DCU_M_LINES_IN, code: 0x46, min_count: 500}
- {name: DCU_M_LINES_OUT, code: 0x47, min_count: 500}
- {name: DCU_MISS_OUTSTANDING, code: 0x48, min_count: 500}
- {name: IFU_IFETCH, code: 0x80, min_count: 500}
- {name: IFU_IFETCH_MISS, code: 0x81, min_count: 500}
- {name: ITLB_MISS, code: 0x85, min_count: 500}
- {name: IFU_MEM_STALL, code: 0x86, min_count: 500}
- {name: ILD_STALL, code: 0x87, min_count: 500}
- {name: L2_LINES_IN, code: 0x24, min_count: 500}
- {name: L2_LINES_OUT, code: 0x26, min_count: 500}
- {name: L2_M_LINES_INM, code: 0x25, min_count: 500}
- {name: L2_M_LINES_OUTM, code: 0x27, min_count: 500}
- {name: L2_ADS, code: 0x21, min_count: 500}
- {name: L2_DBUS_BUSY, code: 0x22, min_count: 500}
- {name: L2_DBUS_BUSY_RD, code: 0x23, min_count: 500}
- name: BUS_DRDY_CLOCKS
  code: 0x62
  min_count: 500
  default: 0x20
  masks:
  - {umask: 0x00}
  - {umask: 0x20}
- name: BUS_LOCK_CLOCKS
  code: 0x63
  min_count: 500
  default: 0x20
  masks:
  - {umask: 0x00}
  - {umask: 0x20}
- {name: BUS_REQ_OUTSTANDING, code: 0x60, min_count: 500}
- name: BUS_TRAN_BRD
  code: 0x65
  min_count: 500
  default: 0x20
  masks:
  - {umask: 0x00}
  - {umask: 0x20}
- name: BUS_TRAN_RFO
  code: 0x66
  min_count: 500
  default: 0x20
  masks:
  - {umask: 0x00}
  - {umask: 0x20}
- name: BUS_TRANS_WB
  code: 0x67
  min_count: 500
  default: 0x20
  masks:
  - {umask: 0x00}
  - {umask: 0x20}
- name: BUS_TRAN_IFETCH
  code: 0x68
  min_count: 500
  default: 0x20
  masks:
  - {umask: 0x00}
  - {umask: 0x20}
- name: BUS_TRAN_INVAL
  code: 0x69
  min_count: 500
  default: 0x20
  masks:
  - {umask: 0x00}
  - {umask: 0x20}
- name: BUS_TRAN_PWR
  code: 0x6a
  min_count: 500
  default: 0x20
  masks:
  - {umask: 0x00}
  - {umask: 0x20}
- name: BUS_TRANS_P
  code: 0x6b
  min_count: 500
  default: 0x20
  masks:
  - {umask: 0x00}
  - {umask: 0x20}
- name: BUS_TRANS_IO
  code: 0x6c
  min_count: 500
  default: 0x20
  masks:
  - {umask: 0x00}
  - {umask: 0x20}
- name: BUS_TRANS_DEF
  code: 0x6d
  min_count: 500
  default: 0x20
  masks:
  - {umask: 0x00}
  - {umask: 0x20}
- name: BUS_TRAN_BURST
  code: 0x6e
  min_count: 500
  default: 0x20
  masks:
  - {umask: 0x00}
  - {umask: 0x20}
- name: BUS_TRAN_ANY
  code: 0x70
  min_count: 500
  default: 0x20
  masks:
  - {umask: 0x00}
  - {umask: 0x20}
- name: BUS_TRAN_MEM
  code: 0x6f
  min_count: 500
  default: 0x20
  masks:
  - {umask: 0x00}
  - {umask: 0x20}
- {name: BUS_DATA_RCV, code: 0x64, min_count: 500}
- {name: BUS_BNR_DRV, code: 0x61, min_count: 500}
- {name: BUS_HIT_DRV, code: 0x7a, min_count: 500}
- {name: BUS_HITM_DRV, code: 0x7b, min_count: 500}
- {name: BUS_SNOOP_STALL, code: 0x7e, min_count: 500}
- {name: COMP_FLOP_RET, code: 0xc1, counters: [0], min_count: 3000}
- {name: FLOPS, code: 0x10, counters: [0], min_count: 3000}
- {name: FP_ASSIST, code: 0x11, counters: [1], min_count: 500}
- {name: MUL, code: 0x12, counters: [1], min_count: 1000}
- {name: DIV, code: 0x13, counters: [1], min_count: 500}
- {name: CYCLES_DIV_BUSY, code: 0x14, counters: [0], min_count: 1000}
- {name: LD_BLOCKS, code: 0x03, min_count: 500}
- {name: SB_DRAINS, code: 0x04, min_count: 500}
- {name: MISALIGN_MEM_REF, code: 0x05, min_count: 500}
- {name: INST_RETIRED, code: 0xc0, min_count: 6000}
- {name: UOPS_RETIRED, code: 0xc2, min_count: 6000}
- {name: INST_DECODED, code: 0xd0, min_count: 6000}
- {name: HW_INT_RX, code: 0xc8, min_count: 500}
- {name: CYCLES_INT_MASKED, code: 0xc6, min_count: 500}
- {name: CYCLES_INT_PENDING_AND_MASKED, code: 0xc7, min_count: 500}
- {name: BR_INST_RETIRED, code: 0xc4, min_count: 500}
- {name: BR_MISS_PRED_RETIRED, code: 0xc5, min_count: 500}
- {name: BR_TAKEN_RETIRED, code: 0xc9, min_count: 500}
- {name: BR_MISS_PRED_TAKEN_RET, code: 0xca, min_count: 500}
- {name: BR_INST_DECODED, code: 0xe0, min_count: 500}
- {name: BTB_MISSES, code: 0xe2, min_count: 500}
- {name: BR_BOGUS, code: 0xe4, min_count: 500}
- {name: BACLEARS, code: 0xe6, min_count: 500}
- {name: RESOURCE_STALLS, code: 0xa2, min_count: 500}
- {name: PARTIAL_RAT_STALLS, code: 0xd2, min_count: 500}
- {name: SEGMENT_REG_LOADS, code: 0x06, min_count: 500}
