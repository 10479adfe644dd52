name: Core 2
layout: intel
counters: 2
cpus:
- {vendor: GenuineIntel, family: 0x06, models: [0x0f, 0x16, 0x17, 0x1d]}
events:
- name: CPU_CLK_UNHALTED
  code: 0x3c
  min_count: 6000
  default: 0x00
  masks:
  - {umask: 0x00}
  - {umask: 0x01, like: CPU_CLK_UNHALTED.BUS}
  - {umask: 0x02, like: CPU_CLK_UNHALTED.NO_OTHER}
- {name: INST_RETIRED_ANY_P, code: 0xc0, min_count: 6000}
- name: L2_RQSTS
  code: 0x2e
  min_count: 500
  mask_type: bitmask
  default: 0x7f
  masks:
  - {umask: 0xc0}
  - {umask: 0x40}
  - {umask: 0x30}
  - {umask: 0x10}
  - {umask: 0x00}
  - {umask: 0x08}
  - {umask: 0x04}
  - {umask: 0x02}
  - {umask: 0x01}
- name: LLC_MISSES
  code: 0x2e
  min_count: 6000
  mask_type: mandatory
  masks:
  - {umask: 0x41}
- name: LLC_REFS
  code: 0x2e
  min_count: 6000
  mask_type: mandatory
  masks:
  - {umask: 0x4f}
- name: LOAD_BLOCK
  code: 0x03
  min_count: 500
  mask_type: bitmask
  default: 0x3e
  masks:
  - {name: STA, umask: 0x02}
  - {name: STD, umask: 0x04}
  - {name: OVERLAP_STORE, umask: 0x08}
  - {name: UNTIL_RETIRE, umask: 0x10}
  - {name: L1D, umask: 0x20}
- name: STORE_BLOCK
  code: 0x04
  min_count: 500
  mask_type: bitmask
  default: 0x0b
  masks:
  - {name: SB_DRAIN_CYCLES, umask: 0x01}
  - {name: ORDER, umask: 0x02}
  - {name: NOOP, umask: 0x08, like: STORE_BLOCK.SNOOP}
- {name: MISALIGN_MEM_REF, code: 0x05, min_count: 500}
- {name: SEGMENT_REG_LOADS, code: 0x06, min_count: 500}
- name: SSE_PRE_EXEC
  code: 0x07
  min_count: 500
  default: 0x00
  masks:
  - {umask: 0x00, like: SSE_PRE_EXEC.NTA}
  - {umask: 0x01, like: SSE_PRE_EXEC.L1}
  - {umask: 0x02, like: SSE_PRE_EXEC.L2}
  - {umask: 0x03, like: SSE_PRE_EXEC.STORES}
- name: DTLB_MISSES
  code: 0x08
  min_count: 500
  mask_type: bitmask
  default: 0x0f
  masks:
  - {name: ANY, umask: 0x01}
  - {name: MISS_LD, umask: 0x02}
  - {name: L0_MISS_LD, umask: 0x04}
  - {name: MISS_ST, umask: 0x08}
- name: MEMORY_DISAMBIGUATION
  code: 0x09
  min_count: 1000
  default: 0x01
  masks:
  - {name: RESET, umask: 0x01}
  - {name: SUCCESS, umask: 0x02}
- name: PAGE_WALKS
  code: 0x0c
  min_count: 500
  default: 0x02
  masks:
  - {name: COUNT, umask: 0x01}
  - {name: CYCLES, umask: 0x02}
- {name: FLOPS, code: 0x10, min_count: 3000}
- {name: FP_ASSIST, code: 0x11, min_count: 500}
- {name: MUL, code: 0x12, min_count: 1000}
- {name: DIV, code: 0x13, min_count: 500}
- {name: CYCLES_DIV_BUSY, code: 0x14, min_count: 1000}
- {name: IDLE_DURING_DIV, code: 0x18, min_count: 1000}
- name: DELAYED_BYPASS
  code: 0x19
  min_count: 1000
  default: 0x00
  masks:
  - {name: FP, umask: 0x00}
  - {name: SIMD, umask: 0x01}
  - {name: LOAD, umask: 0x02}
- name: L2_ADS
  code: 0x21
  min_count: 500
  default: 0x40
  masks:
  - {umask: 0xc0, like: L2_ADS.BOTH_CORES}
  - {umask: 0x40, like: L2_ADS.SELF}
- name: L2_DBUS_BUSY_RD
  code: 0x23
  min_count: 500
  default: 0x40
  masks:
  - {umask: 0xc0, like: L2_DBUS_BUSY_RD.BOTH_CORES}
  - {umask: 0x40, like: L2_DBUS_BUSY_RD.SELF}
- name: L2_LINES_IN
  code: 0x24
  min_count: 500
  mask_type: bitmask
  default: 0x70
  masks:
  - {umask: 0xc0}
  - {umask: 0x40, like: L2_LINES_IN.EXCL_PREFETCH}
  - {umask: 0x30}
  - {umask: 0x10}
  - {umask: 0x00}
- name: L2_M_LINES_IN
  code: 0x25
  min_count: 500
  default: 0x40
  masks:
  - {umask: 0xc0, like: L2_M_LINES_IN.BOTH_CORES}
  - {umask: 0x40, like: L2_M_LINES_IN.SELF}
- name: L2_LINES_OUT
  code: 0x26
  min_count: 500
  mask_type: bitmask
  default: 0x70
  masks:
  - {umask: 0xc0}
  - {umask: 0x40, like: L2_LINES_OUT.EXCL_PREFETCH}
  - {umask: 0x30}
  - {umask: 0x10}
  - {umask: 0x00}
- name: L2_M_LINES_OUT
  code: 0x27
  min_count: 500
  mask_type: bitmask
  default: 0x70
  masks:
  - {umask: 0xc0}
  - {umask: 0x40, like: L2_M_LINES_OUT.EXCL_PREFETCH}
  - {umask: 0x30}
  - {umask: 0x10}
  - {umask: 0x00}
- name: L2_IFETCH
  code: 0x28
  min_count: 500
  mask_type: bitmask
  default: 0x4f
  masks:
  - {umask: 0xc0}
  - {umask: 0x40}
  - {umask: 0x08}
  - {umask: 0x04}
  - {umask: 0x02}
  - {umask: 0x01}
- name: L2_LD
  code: 0x29
  min_count: 500
  mask_type: bitmask
  default: 0x7f
  masks:
  - {umask: 0xc0}
  - {umask: 0x40}
  - {umask: 0x30}
  - {umask: 0x10}
  - {umask: 0x00}
  - {umask: 0x08}
  - {umask: 0x04}
  - {umask: 0x02}
  - {umask: 0x01}
- name: L2_ST
  code: 0x2a
  min_count: 500
  mask_type: bitmask
  default: 0x4f
  masks:
  - {umask: 0xc0}
  - {umask: 0x40}
  - {umask: 0x08}
  - {umask: 0x04}
  - {umask: 0x02}
  - {umask: 0x01}
- name: L2_LOCK
  code: 0x2b
  min_count: 500
  mask_type: bitmask
  default: 0x4f
  masks:
  - {umask: 0xc0}
  - {umask: 0x40}
  - {umask: 0x08}
  - {umask: 0x04}
  - {umask: 0x02}
  - {umask: 0x01}
- name: L2_REJECT_BUSQ
  code: 0x30
  min_count: 500
  mask_type: bitmask
  default: 0x7f
  masks:
  - {umask: 0xc0}
  - {umask: 0x40}
  - {umask: 0x30}
  - {umask: 0x10}
  - {umask: 0x00}
  - {umask: 0x08}
  - {umask: 0x04}
  - {umask: 0x02}
  - {umask: 0x01}
- name: L2_NO_REQ
  code: 0x32
  min_count: 500
  default: 0x40
  masks:
  - {umask: 0xc0, like: L2_NO_REQ.BOTH_CORES}
  - {umask: 0x40, like: L2_NO_REQ.SELF}
- {name: EIST_TRANS_ALL, code: 0x3a, min_count: 500}
- name: THERMAL_TRIP
  code: 0x3b
  min_count: 500
  mask_type: mandatory
  masks:
  - {umask: 0xc0}
- name: L1D_CACHE_LD
  code: 0x40
  min_count: 500
  mask_type: bitmask
  default: 0x0f
  masks:
  - {umask: 0x08, like: L1D_CACHE_LD.M_STATE}
  - {umask: 0x04, like: L1D_CACHE_LD.E_STATE}
  - {umask: 0x02, like: L1D_CACHE_LD.S_STATE}
  - {umask: 0x01, like: L1D_CACHE_LD.I_STATE}
- name: L1D_CACHE_ST
  code: 0x41
  min_count: 500
  mask_type: bitmask
  default: 0x0f
  masks:
  - {umask: 0x08, like: L1D_CACHE_ST.M_STATE}
  - {umask: 0x04, like: L1D_CACHE_ST.E_STATE}
  - {umask: 0x02, like: L1D_CACHE_ST.S_STATE}
  - {umask: 0x01, like: L1D_CACHE_ST.I_STATE}
- name: L1D_CACHE_LOCK
  code: 0x42
  min_count: 500
  mask_type: bitmask
  default: 0x0f
  masks:
  - {umask: 0x08, like: L1D_CACHE_LOCK.M_STATE}
  - {umask: 0x04, like: L1D_CACHE_LOCK.E_STATE}
  - {umask: 0x02, like: L1D_CACHE_LOCK.S_STATE}
  - {umask: 0x01, like: L1D_CACHE_LOCK.I_STATE}
- name: L1D_CACHE_LOCK_DURATION
  code: 0x42
  min_count: 500
  mask_type: mandatory
  masks:
  - {umask: 0x10}
- name: L1D_ALL_REF
  code: 0x43
  min_count: 500
  mask_type: mandatory
  masks:
  - {umask: 0x10}
- name: L1D_ALL_CACHE_REF
  code: 0x43
  min_count: 500
  mask_type: mandatory
  masks:
  - {umask: 0x02}
- name: L1D_REPL
  code: 0x45
  min_count: 500
  mask_type: mandatory
  masks:
  - {umask: 0x0f}
- {name: L1D_M_REPL, code: 0x46, min_count: 500}
- {name: L1D_M_EVICT, code: 0x47, min_count: 500}
- {name: L1D_PEND_MISS, code: 0x48, min_count: 500}
- name: L1D_SPLIT
  code: 0x49
  min_count: 500
  default: 0x01
  masks:
  - {umask: 0x01, like: L1D_SPLIT.LOADS}
  - {umask: 0x02, like: L1D_SPLIT.STORES}
- name: SSE_PREF_MISS
  code: 0x4b
  min_count: 500
  default: 0x00
  masks:
  - {umask: 0x00, like: SSE_PRE_MISS.NTA}
  - {umask: 0x01, like: SSE_PRE_MISS.L1}
  - {umask: 0x02, like: SSE_PRE_MISS.L2}
- {name: LOAD_HIT_PRE, code: 0x4c, min_count: 500}
- name: L1D_PREFETCH
  code: 0x4e
  min_count: 500
  mask_type: mandatory
  masks:
  - {umask: 0x10, like: L1D_PREFETCH.REQUESTS}
- name: BUS_REQ_OUTSTANDING
  code: 0x60
  min_count: 500
  mask_type: bitmask
  default: 0x40
  masks:
  - {umask: 0xc0, like: BUS_REQUEST_OUTSTANDING.BOTH_CORES}
  - {umask: 0x40, like: BUS_REQUEST_OUTSTANDING.SELF}
  - {umask: 0x00}
  - {umask: 0x20}
- name: BUS_BNR_DRV
  code: 0x61
  min_count: 500
  default: 0x00
  masks:
  - {umask: 0x00, like: BUS_BNR_DRV.THIS_AGENT}
  - {umask: 0x20, like: BUS_BNR_DRV.ALL_AGENTS}
- name: BUS_DRDY_CLOCKS
  code: 0x62
  min_count: 500
  default: 0x00
  masks:
  - {umask: 0x00, like: BUS_DRDY_CLOCKS.THIS_AGENT}
  - {umask: 0x20, like: BUS_DRDY_CLOCKS.ALL_AGENTS}
- name: BUS_LOCK_CLOCKS
  code: 0x63
  min_count: 500
  mask_type: bitmask
  default: 0x40
  masks:
  - {umask: 0xc0, like: BUS_LOCK_CLOCKS.BOTH_CORES}
  - {umask: 0x40, like: BUS_LOCK_CLOCKS.SELF}
  - {umask: 0x00}
  - {umask: 0x20}
- name: BUS_DATA_RCV
  code: 0x64
  min_count: 500
  mask_type: bitmask
  default: 0x40
  masks:
  - {umask: 0xc0, like: BUS_DATA_RCV.BOTH_CORES}
  - {umask: 0x40, like: BUS_DATA_RCV.SELF}
  - {umask: 0x00}
  - {umask: 0x20}
- name: BUS_TRAN_BRD
  code: 0x65
  min_count: 500
  mask_type: bitmask
  default: 0x40
  masks:
  - {umask: 0xc0, like: BUS_TRANS_BRD.BOTH_CORES}
  - {umask: 0x40, like: BUS_TRANS_BRD.SELF}
  - {umask: 0x00}
  - {umask: 0x20}
- name: BUS_TRAN_RFO
  code: 0x66
  min_count: 500
  mask_type: bitmask
  default: 0x40
  masks:
  - {umask: 0xc0, like: BUS_TRANS_RFO.BOTH_CORES}
  - {umask: 0x40, like: BUS_TRANS_RFO.SELF}
  - {umask: 0x00}
  - {umask: 0x20}
- name: BUS_TRAN_WB
  code: 0x67
  min_count: 500
  mask_type: bitmask
  default: 0x40
  masks:
  - {umask: 0xc0, like: BUS_TRANS_WB.BOTH_CORES}
  - {umask: 0x40, like: BUS_TRANS_WB.SELF}
  - {umask: 0x00}
  - {umask: 0x20}
- name: BUS_TRAN_IFETCH
  code: 0x68
  min_count: 500
  mask_type: bitmask
  default: 0x40
  masks:
  - {umask: 0xc0, like: BUS_TRANS_IFETCH.BOTH_CORES}
  - {umask: 0x40, like: BUS_TRANS_IFETCH.SELF}
  - {umask: 0x00}
  - {umask: 0x20}
- name: BUS_TRAN_INVAL
  code: 0x69
  min_count: 500
  mask_type: bitmask
  default: 0x40
  masks:
  - {umask: 0xc0, like: BUS_TRANS_INVAL.BOTH_CORES}
  - {umask: 0x40, like: BUS_TRANS_INVAL.SELF}
  - {umask: 0x00}
  - {umask: 0x20}
- name: BUS_TRAN_PWR
  code: 0x6a
  min_count: 500
  mask_type: bitmask
  default: 0x40
  masks:
  - {umask: 0xc0, like: BUS_TRANS_PWR.BOTH_CORES}
  - {umask: 0x40, like: BUS_TRANS_PWR.SELF}
  - {umask: 0x00}
  - {umask: 0x20}
- name: BUS_TRANS_P
  code: 0x6b
  min_count: 500
  mask_type: bitmask
  default: 0x40
  masks:
  - {umask: 0xc0, like: BUS_TRANS_P.BOTH_CORES}
  - {umask: 0x40, like: BUS_TRANS_P.SELF}
  - {umask: 0x00}
  - {umask: 0x20}
- name: BUS_TRANS_IO
  code: 0x6c
  min_count: 500
  mask_type: bitmask
  default: 0x40
  masks:
  - {umask: 0xc0, like: BUS_TRANS_IO.BOTH_CORES}
  - {umask: 0x40, like: BUS_TRANS_IO.SELF}
  - {umask: 0x00}
  - {umask: 0x20}
- name: BUS_TRANS_DEF
  code: 0x6d
  min_count: 500
  mask_type: bitmask
  default: 0x40
  masks:
  - {umask: 0xc0, like: BUS_TRANS_DEF.BOTH_CORES}
  - {umask: 0x40, like: BUS_TRANS_DEF.SELF}
  - {umask: 0x00}
  - {umask: 0x20}
- name: BUS_TRAN_BURST
  code: 0x6e
  min_count: 500
  mask_type: bitmask
  default: 0x40
  masks:
  - {umask: 0xc0, like: BUS_TRANS_BURST.BOTH_CORES}
  - {umask: 0x40, like: BUS_TRANS_BURST.SELF}
  - {umask: 0x00}
  - {umask: 0x20}
- name: BUS_TRAN_MEM
  code: 0x6f
  min_count: 500
  mask_type: bitmask
  default: 0x40
  masks:
  - {umask: 0xc0, like: BUS_TRANS_MEM.BOTH_CORES}
  - {umask: 0x40, like: BUS_TRANS_MEM.SELF}
  - {umask: 0x00}
  - {umask: 0x20}
- name: BUS_TRAN_ANY
  code: 0x70
  min_count: 500
  mask_type: bitmask
  default: 0x40
  masks:
  - {umask: 0xc0, like: BUS_TRANS_ANY.BOTH_CORES}
  - {umask: 0x40, like: BUS_TRANS_ANY.SELF}
  - {umask: 0x00}
  - {umask: 0x20}
- name: EXT_SNOOP
  code: 0x77
  min_count: 500
  mask_type: bitmask
  default: 0x0b
  masks:
  - {umask: 0x00}
  - {umask: 0x20}
  - {umask: 0x08, like: EXT_SNOOP.HITM}
  - {umask: 0x02, like: EXT_SNOOP.HIT}
  - {umask: 0x01, like: EXT_SNOOP.CLEAN}
- name: CMP_SNOOP
  code: 0x78
  min_count: 500
  mask_type: bitmask
  default: 0x40
  masks:
  - {umask: 0xc0}
  - {umask: 0x40}
  - {umask: 0x01}
  - {umask: 0x02}
- name: BUS_HIT_DRV
  code: 0x7a
  min_count: 500
  default: 0x00
  masks:
  - {umask: 0x00, like: BUS_HIT_DRV.THIS_AGENT}
  - {umask: 0x20, like: BUS_HIT_DRV.ALL_AGENTS}
- name: BUS_HITM_DRV
  code: 0x7b
  min_count: 500
  default: 0x00
  masks:
  - {umask: 0x00, like: BUS_HITM_DRV.THIS_AGENT}
  - {umask: 0x20, like: BUS_HITM_DRV.ALL_AGENTS}
- name: BUSQ_EMPTY
  code: 0x7d
  min_count: 500
  default: 0x40
  masks:
  - {umask: 0xc0}
  - {umask: 0x40}
- name: SNOOP_STALL_DRV
  code: 0x7e
  min_count: 500
  mask_type: bitmask
  default: 0x40
  masks:
  - {umask: 0xc0, like: SNOOP_STALL_DRV.BOTH_CORES}
  - {umask: 0x40, like: SNOOP_STALL_DRV.SELF}
  - {umask: 0x00}
  - {umask: 0x20}
- name: BUS_IO_WAIT
  code: 0x7f
  min_count: 500
  default: 0x40
  masks:
  - {umask: 0xc0, like: BUS_IO_WAIT.BOTH_CORES}
  - {umask: 0x40, like: BUS_IO_WAIT.SELF}
- {name: L1I_READS, code: 0x80, min_count: 500}
- {name: L1I_MISSES, code: 0x81, min_count: 500}
- name: ITLB
  code: 0x82
  min_count: 500
  mask_type: bitmask
  default: 0x12
  masks:
  - {umask: 0x02, like: ITLB.SMALL_MISS}
  - {umask: 0x10, like: ITLB.LARGE_MISS}
  - {umask: 0x40, like: ITLB.FLUSH}
- name: INST_QUEUE_FULL
  code: 0x83
  min_count: 500
  mask_type: mandatory
  masks:
  - {umask: 0x02, like: INST_QUEUE.FULL}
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
- {name: BR_TKN_BUBBLE_1, code: 0x97, min_count: 3000}
- {name: BR_TKN_BUBBLE_2, code: 0x98, min_count: 3000}
- {name: RS_UOPS_DISPATCHED, code: 0xa0, min_count: 1000}
- name: RS_UOPS_DISPATCHED_NONE
  code: 0xa0
  min_count: 1000
  masks:
  - {umask: 0x00, cmask: 1, inv: true}
- name: MACRO_INSTS
  code: 0xaa
  min_count: 500
  mask_type: bitmask
  default: 0x09
  masks:
  - {umask: 0x01, like: MACRO_INSTS.DECODED}
  - {umask: 0x08, like: MACRO_INSTS.CISC_DECODED}
- name: ESP
  code: 0xab
  min_count: 500
  mask_type: bitmask
  default: 0x01
  masks:
  - {umask: 0x01, like: ESP.SYNCH}
  - {umask: 0x02, like: ESP.ADDITIONS}
- {name: SIMD_UOPS_EXEC, code: 0xb0, min_count: 500}
- {name: SIMD_SAT_UOP_EXEC, code: 0xb1, min_count: 3000}
- name: SIMD_UOP_TYPE_EXEC
  code: 0xb3
  min_count: 3000
  mask_type: bitmask
  default: 0x3f
  masks:
  - {umask: 0x01, like: SIMD_UOP_TYPE_EXEC.MUL}
  - {umask: 0x02, like: SIMD_UOP_TYPE_EXEC.SHIFT}
  - {umask: 0x04, like: SIMD_UOP_TYPE_EXEC.PACK}
  - {umask: 0x08, like: SIMD_UOP_TYPE_EXEC.UNPACK}
  - {umask: 0x10, like: SIMD_UOP_TYPE_EXEC.LOGICAL}
  - {umask: 0x20, like: SIMD_UOP_TYPE_EXEC.ARITHMETIC}
  - {umask: 0x3f}
- name: INST_RETIRED
  code: 0xc0
  min_count: 6000
  mask_type: bitmask
  default: 0x00
  masks:
  - {name: Any, umask: 0x00}
  - {name: Loads, umask: 0x01}
  - {name: Stores, umask: 0x02}
  - {name: Other, umask: 0x04}
- name: X87_OPS_RETIRED
  code: 0xc1
  min_count: 500
  default: 0xfe
  masks:
  - {umask: 0x01, like: X87_OPS_RETIRED.FXCH}
  - {umask: 0xfe, like: X87_OPS_RETIRED.ANY}
- name: UOPS_RETIRED
  code: 0xc2
  min_count: 6000
  mask_type: bitmask
  default: 0x0f
  masks:
  - {umask: 0x01, like: UOPS_RETIRED.LD_IND_BR}
  - {umask: 0x02, like: UOPS_RETIRED.STD_STA}
  - {umask: 0x04, like: UOPS_RETIRED.MACRO_FUSION}
  - {umask: 0x07, like: UOPS_RETIRED.FUSED}
  - {umask: 0x08, like: UOPS_RETIRED.NON_FUSED}
  - {umask: 0x0f, like: UOPS_RETIRED.ANY}
- name: MACHINE_NUKES_SMC
  code: 0xc3
  min_count: 500
  mask_type: bitmask
  default: 0x05
  masks:
  - {umask: 0x01, like: MACHINE_NUKES.SMC}
  - {umask: 0x04, like: MACHINE_NUKES.MEM_ORDER}
- name: BR_INST_RETIRED
  code: 0xc4
  min_count: 500
  mask_type: bitmask
  default: 0x0a
  masks:
  - {umask: 0x01, like: BR_INST_RETIRED.PRED_NOT_TAKEN}
  - {umask: 0x02, like: BR_INST_RETIRED.MISPRED_NOT_TAKEN}
  - {umask: 0x04, like: BR_INST_RETIRED.PRED_TAKEN}
  - {umask: 0x08, like: BR_INST_RETIRED.MISPRED_TAKEN}
- {name: BR_MISS_PRED_RETIRED, code: 0xc5, min_count: 500}
- name: CYCLES_INT_MASKED
  code: 0xc6
  min_count: 500
  default: 0x02
  masks:
  - {umask: 0x01}
  - {umask: 0x02}
- name: SIMD_INST_RETIRED
  code: 0xc7
  min_count: 500
  mask_type: bitmask
  default: 0x1f
  masks:
  - {umask: 0x01, like: SIMD_INST_RETIRED.PACKED_SINGLE}
  - {umask: 0x02, like: SIMD_INST_RETIRED.SCALAR_SINGLE}
  - {umask: 0x04, like: SIMD_INST_RETIRED.PACKED_DOUBLE}
  - {umask: 0x08, like: SIMD_INST_RETIRED.SCALAR_DOUBLE}
  - {umask: 0x10, like: SIMD_INST_RETIRED.VECTOR}
  - {umask: 0x1f, like: SIMD_INST_RETIRED.ANY}
- {name: HW_INT_RCV, code: 0xc8, min_count: 500}
- {name: ITLB_MISS_RETIRED, code: 0xc9, counters: [0], min_count: 500}
- name: SIMD_COMP_INST_RETIRED
  code: 0xca
  min_count: 500
  mask_type: bitmask
  default: 0x0f
  masks:
  - {umask: 0x01, like: SIMD_COMP_INST_RETIRED.PACKED_SINGLE}
  - {umask: 0x02, like: SIMD_COMP_INST_RETIRED.SCALAR_SINGLE}
  - {umask: 0x04, like: SIMD_COMP_INST_RETIRED.PACKED_DOUBLE}
  - {umask: 0x08, like: SIMD_COMP_INST_RETIRED.SCALAR_DOUBLE}
- name: MEM_LOAD_RETIRED
  code: 0xcb
  counters: [0]
  min_count: 500
  default: 0x01
  masks:
  - {umask: 0x01, like: MEM_LOAD_RETIRED.L1D_MISS}
  - {umask: 0x02, like: MEM_LOAD_RETIRED.L1D_LINE_MISS}
  - {umask: 0x04, like: MEM_LOAD_RETIRED.L2_MISS}
  - {umask: 0x08, like: MEM_LOAD_RETIRED.L2_LINE_MISS}
  - {umask: 0x10, like: MEM_LOAD_RETIRED.DTLB_MISS}
- name: FP_MMX_TRANS
  code: 0xcc
  min_count: 3000
  mask_type: bitmask
  default: 0x03
  masks:
  - {umask: 0x01, like: FP_MMX_TRANS.TO_MMX}
  - {umask: 0x02, like: FP_MMX_TRANS.TO_FP}
- {name: MMX_ASSIST, code: 0xcd, min_count: 500}
- {name: SIMD_INSTR_RET, code: 0xce, min_count: 500}
- {name: SIMD_SAT_INSTR_RET, code: 0xcf, min_count: 500}
- name: RAT_STALLS
  code: 0xd2
  min_count: 6000
  mask_type: bitmask
  default: 0x0f
  masks:
  - {umask: 0x01, like: RAT_STALLS.ROB_READ_PORT}
  - {umask: 0x02, like: RAT_STALLS.PARTIAL_CYCLES}
  - {umask: 0x04, like: RAT_STALLS.FLAGS}
  - {umask: 0x08, like: RAT_STALLS.FPSW}
  - {umask: 0x0f, like: RAT_STALLS.ANY}
- name: SEG_RENAME_STALLS
  code: 0xd4
  min_count: 500
  mask_type: bitmask
  default: 0x0f
  masks:
  - {name: ES, umask: 0x01}
  - {name: DS, umask: 0x02}
  - {name: FS, umask: 0x04}
  - {name: GS, umask: 0x08}
- name: SEG_RENAMES
  code: 0xd5
  min_count: 500
  mask_type: bitmask
  default: 0x0f
  masks:
  - {name: ES, umask: 0x01, like: SEG_REG_RENAMES.ES}
  - {name: DS, umask: 0x02, like: SEG_REG_RENAMES.DS}
  - {name: FS, umask: 0x04, like: SEG_REG_RENAMES.FS}
  - {name: GS, umask: 0x08, like: SEG_REG_RENAMES.GS}
- name: RESOURCE_STALLS
  code: 0xdc
  min_count: 3000
  mask_type: bitmask
  default: 0x0f
  masks:
  - {umask: 0x01, like: RESOURCE_STALLS.ROB_FULL}
  - {umask: 0x02, like: RESOURCE_STALLS.RS_FULL}
  - {umask: 0x04, like: RESOURCE_STALLS.LD_ST}
  - {umask: 0x08, like: RESOURCE_STALLS.FPCW}
  - {umask: 0x10, like: RESOURCE_STALLS.BR_MISS_CLEAR}
- {name: BR_INST_DECODED, code: 0xe0, min_count: 500}
- {name: BR_BOGUS, code: 0xe4, min_count: 500}
- {name: BACLEARS, code: 0xe6, min_count: 500}
- {name: PREF_RQSTS_UP, code: 0xf0, min_count: 3000}
- {name: PREF_RQSTS_DN, code: 0xf8, min_count: 3000}
