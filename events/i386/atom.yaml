name: Intel Atom
layout: intel
counters: 2
cpus:
- {vendor: GenuineIntel, family: 0x06, models: [0x1c]}
events:
- name: CPU_CLK_UNHALTED
  code: 0x3c
  min_count: 6000
  mask_type: bitmask
  default: 0x00
  masks:
  - {name: core_p, umask: 0x00}
  - {name: bus, umask: 0x01}
  - {name: no_other, umask: 0x02}
- name: UNHALTED_REFERENCE_CYCLES
  code: 0x3c
  min_count: 6000
  mask_type: mandatory
  masks:
  - {umask: 0x01, like: CPU_CLK_UNHALTED.BUS}
- name: INST_RETIRED
  code: 0xc0
  min_count: 6000
  mask_type: mandatory
  masks:
  - {umask: 0x01}
- name: LLC_MISSES
  code: 0x2e
  min_count: 6000
  mask_type: mandatory
  masks:
  - {umask: 0x41, like: L2_RQSTS.SELF.DEMAND.I_STATE}
- name: LLC_REFS
  code: 0x2e
  min_count: 6000
  mask_type: mandatory
  masks:
  - {umask: 0x4f, like: L2_RQSTS.SELF.DEMAND.MESI}
- name: BR_INST_RETIRED
  code: 0xc4
  min_count: 500
  mask_type: bitmask
  default: 0x00
  masks:
  - {name: any, umask: 0x00}
  - {name: pred_not_taken, umask: 0x01}
  - {name: mispred_not_taken, umask: 0x02}
  - {name: pred_taken, umask: 0x04}
  - {name: mispred_taken, umask: 0x08}
  - {umask: 0x0a}
  - {umask: 0x0c, like: BR_INST_RETIRED.TAKEN}
  - {umask: 0x0f, like: BR_INST_RETIRED.ANY1}
- {name: BR_MISS_PRED_RETIRED, code: 0xc5, min_count: 500}
- name: STORE_FORWARDS
  code: 0x02
  min_count: 6000
  mask_type: mandatory
  default: 0x81
  masks:
  - {name: good, umask: 0x81}
- name: SEGMENT_REG_LOADS
  code: 0x06
  min_count: 6000
  mask_type: mandatory
  default: 0x00
  masks:
  - {name: any, umask: 0x00}
- name: PREFETCH
  code: 0x07
  min_count: 6000
  mask_type: bitmask
  default: 0x01
  masks:
  - {name: prefetcht0, umask: 0x01}
  - {name: sw_l2, umask: 0x06}
  - {name: prefetchnta, umask: 0x08}
- name: DATA_TLB_MISSES
  code: 0x08
  min_count: 6000
  mask_type: bitmask
  default: 0x07
  masks:
  - {name: dtlb_miss, umask: 0x07}
  - {name: dtlb_miss_ld, umask: 0x05}
  - {name: l0_dtlb_miss_ld, umask: 0x09}
  - {name: dtlb_miss_st, umask: 0x06}
- name: PAGE_WALKS
  code: 0x0c
  min_count: 6000
  mask_type: bitmask
  default: walks
  masks:
  - {name: walks, umask: 0x03, edge: true}
  - {name: cycles, umask: 0x03}
- name: X87_COMP_OPS_EXE
  code: 0x10
  min_count: 6000
  mask_type: bitmask
  default: 0x81
  masks:
  - {name: s, umask: 0x01, like: X87_COMP_OPS_EXE.ANY.S}
  - {name: ar, umask: 0x81, like: X87_COMP_OPS_EXE.ANY.AR}
- name: FP_ASSIST
  code: 0x11
  min_count: 6000
  mask_type: mandatory
  default: 0x81
  masks:
  - {name: ar, umask: 0x81}
- name: MUL
  code: 0x12
  min_count: 6000
  mask_type: bitmask
  default: 0x01
  masks:
  - {name: s, umask: 0x01}
  - {name: ar, umask: 0x81}
- name: DIV
  code: 0x13
  min_count: 6000
  mask_type: bitmask
  default: 0x01
  masks:
  - {name: s, umask: 0x01}
  - {name: ar, umask: 0x81}
- name: CYCLES_DIV_BUSY
  code: 0x14
  min_count: 6000
  mask_type: mandatory
  masks:
  - {umask: 0x01}
- name: CORE
  code: 0x21
  min_count: 6000
  mask_type: bitmask
  default: 0x180
  masks:
  - {name: all, umask: 0x80, number: 0x180}
  - {name: this, umask: 0x80}
- name: L2_DBUS_BUSY
  code: 0x22
  min_count: 6000
  mask_type: bitmask
  default: 0x180
  masks:
  - {name: all, umask: 0x80, number: 0x180}
  - {name: this, umask: 0x80}
- name: L2_LINES_IN
  code: 0x24
  min_count: 500
  mask_type: bitmask
  default: 0x1e0
  masks:
  - {name: all, umask: 0x80, number: 0x180}
  - {name: this, umask: 0x80}
  - {name: all, umask: 0x60}
  - {name: hw, umask: 0x20}
  - {name: exclude_hw, umask: 0x00}
- name: L2_M_LINES_IN
  code: 0x25
  min_count: 500
  mask_type: bitmask
  default: 0x180
  masks:
  - {name: all, umask: 0x80, number: 0x180}
  - {name: this, umask: 0x80}
- name: L2_LINES_OUT
  code: 0x26
  min_count: 500
  mask_type: bitmask
  default: 0x1e0
  masks:
  - {name: all, umask: 0x80, number: 0x180}
  - {name: this, umask: 0x80}
  - {name: all, umask: 0x60}
  - {name: hw, umask: 0x20}
  - {name: exclude_hw, umask: 0x00}
- name: L2_M_LINES_OUT
  code: 0x27
  min_count: 500
  mask_type: bitmask
  default: 0x1e0
  masks:
  - {name: all, umask: 0x80, number: 0x180}
  - {name: this, umask: 0x80}
  - {name: all, umask: 0x60}
  - {name: hw, umask: 0x20}
  - {name: exclude_hw, umask: 0x00}
- name: L2_IFETCH
  code: 0x28
  min_count: 6000
  mask_type: bitmask
  default: 0x18f
  masks:
  - {name: all, umask: 0x80, number: 0x180}
  - {name: this, umask: 0x80}
  - {name: modified, umask: 0x08}
  - {name: exclusive, umask: 0x04}
  - {name: shared, umask: 0x02}
  - {name: invalid, umask: 0x01}
- name: L2_LD
  code: 0x29
  min_count: 6000
  mask_type: bitmask
  default: 0x1ef
  masks:
  - {name: all, umask: 0x80, number: 0x180}
  - {name: this, umask: 0x80}
  - {name: all, umask: 0x60}
  - {name: hw, umask: 0x20}
  - {name: exclude_hw, umask: 0x00}
  - {name: modified, umask: 0x08}
  - {name: exclusive, umask: 0x04}
  - {name: shared, umask: 0x02}
  - {name: invalid, umask: 0x01}
- name: L2_ST
  code: 0x2a
  min_count: 6000
  mask_type: bitmask
  default: 0x18f
  masks:
  - {name: all, umask: 0x80, number: 0x180}
  - {name: this, umask: 0x80}
  - {name: modified, umask: 0x08}
  - {name: exclusive, umask: 0x04}
  - {name: shared, umask: 0x02}
  - {name: invalid, umask: 0x01}
- name: L2_LOCK
  code: 0x2b
  min_count: 6000
  mask_type: bitmask
  default: 0x18f
  masks:
  - {name: all, umask: 0x80, number: 0x180}
  - {name: this, umask: 0x80}
  - {name: modified, umask: 0x08}
  - {name: exclusive, umask: 0x04}
  - {name: shared, umask: 0x02}
  - {name: invalid, umask: 0x01}
- name: L2_RQSTS
  code: 0x2e
  min_count: 6000
  mask_type: bitmask
  default: 0x1ef
  masks:
  - {name: i_state, umask: 0x41, like: L2_RQSTS.SELF.DEMAND.I_STATE}
  - {umask: 0x4f, like: L2_RQSTS.SELF.DEMAND.MESI}
  - {name: all, umask: 0x80, number: 0x180}
  - {name: this, umask: 0x80}
  - {name: all, umask: 0x60}
  - {name: hw, umask: 0x20}
  - {name: exclude_hw, umask: 0x00}
  - {name: modified, umask: 0x08}
  - {name: exclusive, umask: 0x04}
  - {name: shared, umask: 0x02}
  - {name: invalid, umask: 0x01}
- name: L2_REJECT_BUSQ
  code: 0x30
  min_count: 500
  mask_type: bitmask
  default: 0x1ef
  masks:
  - {name: all, umask: 0x80, number: 0x180}
  - {name: this, umask: 0x80}
  - {name: all, umask: 0x60}
  - {name: hw, umask: 0x20}
  - {name: exclude_hw, umask: 0x00}
  - {name: modified, umask: 0x08}
  - {name: exclusive, umask: 0x04}
  - {name: shared, umask: 0x02}
  - {name: invalid, umask: 0x01}
- name: L2_NO_REQ
  code: 0x32
  min_count: 6000
  mask_type: bitmask
  default: 0x180
  masks:
  - {name: all, umask: 0x80, number: 0x180}
  - {name: this, umask: 0x80}
- {name: EIST_TRANS, code: 0x3a, min_count: 6000}
- name: THERMAL_TRIP
  code: 0x3b
  min_count: 6000
  mask_type: mandatory
  default: 0xc0
  masks:
  - {name: thermal_trip, umask: 0xc0}
- name: L1D_CACHE
  code: 0x40
  min_count: 6000
  mask_type: bitmask
  default: 0x21
  masks:
  - {name: ld, umask: 0x21}
  - {name: st, umask: 0x22}
- name: BUS_REQUEST_OUTSTANDING
  code: 0x60
  min_count: 6000
  mask_type: bitmask
  default: 0x180
  masks:
  - {name: all, umask: 0x80, number: 0x180}
  - {name: this, umask: 0x80}
  - {name: this, umask: 0x00}
  - {name: any, umask: 0x40, like: BUS_REQUEST_OUTSTANDING.SELF}
- name: BUS_BNR_DRV
  code: 0x61
  min_count: 6000
  mask_type: bitmask
  default: 0x00
  masks:
  - {name: this, umask: 0x00, like: BUS_BNR_DRV.THIS_AGENT}
  - {name: any, umask: 0x40}
- name: BUS_DRDY_CLOCKS
  code: 0x62
  min_count: 6000
  mask_type: bitmask
  default: 0x00
  masks:
  - {name: this, umask: 0x00, like: BUS_DRDY_CLOCKS.THIS_AGENT}
  - {name: any, umask: 0x40}
- name: BUS_LOCK_CLOCKS
  code: 0x63
  min_count: 6000
  mask_type: bitmask
  default: 0x180
  masks:
  - {name: all, umask: 0x80, number: 0x180}
  - {name: this, umask: 0x80}
  - {name: this, umask: 0x00}
  - {name: any, umask: 0x40, like: BUS_LOCK_CLOCKS.SELF}
- name: BUS_DATA_RCV
  code: 0x64
  min_count: 6000
  mask_type: bitmask
  default: 0x180
  masks:
  - {name: all, umask: 0x80, number: 0x180}
  - {name: this, umask: 0x80}
- name: BUS_TRANS_BRD
  code: 0x65
  min_count: 500
  mask_type: bitmask
  default: 0x180
  masks:
  - {name: all, umask: 0x80, number: 0x180}
  - {name: this, umask: 0x80}
  - {name: this, umask: 0x00}
  - {name: any, umask: 0x40, like: BUS_TRANS_BRD.SELF}
- name: BUS_TRANS_RFO
  code: 0x66
  min_count: 500
  mask_type: bitmask
  default: 0x180
  masks:
  - {name: all, umask: 0x80, number: 0x180}
  - {name: this, umask: 0x80}
  - {name: this, umask: 0x00}
  - {name: any, umask: 0x40, like: BUS_TRANS_RFO.SELF}
- name: BUS_TRANS_WB
  code: 0x67
  min_count: 500
  mask_type: bitmask
  default: 0x180
  masks:
  - {name: all, umask: 0x80, number: 0x180}
  - {name: this, umask: 0x80}
  - {name: this, umask: 0x00}
  - {name: any, umask: 0x40, like: BUS_TRANS_WB.SELF}
- name: BUS_TRANS_IFETCH
  code: 0x68
  min_count: 500
  mask_type: bitmask
  default: 0x180
  masks:
  - {name: all, umask: 0x80, number: 0x180}
  - {name: this, umask: 0x80}
  - {name: this, umask: 0x00}
  - {name: any, umask: 0x40, like: BUS_TRANS_IFETCH.SELF}
- name: BUS_TRANS_INVAL
  code: 0x69
  min_count: 500
  mask_type: bitmask
  default: 0x180
  masks:
  - {name: all, umask: 0x80, number: 0x180}
  - {name: this, umask: 0x80}
  - {name: this, umask: 0x00}
  - {name: any, umask: 0x40, like: BUS_TRANS_INVAL.SELF}
- name: BUS_TRANS_PWR
  code: 0x6a
  min_count: 500
  mask_type: bitmask
  default: 0x180
  masks:
  - {name: all, umask: 0x80, number: 0x180}
  - {name: this, umask: 0x80}
  - {name: this, umask: 0x00}
  - {name: any, umask: 0x40, like: BUS_TRANS_PWR.SELF}
- name: BUS_TRANS_P
  code: 0x6b
  min_count: 500
  mask_type: bitmask
  default: 0x180
  masks:
  - {name: all, umask: 0x80, number: 0x180}
  - {name: this, umask: 0x80}
  - {name: this, umask: 0x00}
  - {name: any, umask: 0x40, like: BUS_TRANS_P.SELF}
- name: BUS_TRANS_IO
  code: 0x6c
  min_count: 500
  mask_type: bitmask
  default: 0x180
  masks:
  - {name: all, umask: 0x80, number: 0x180}
  - {name: this, umask: 0x80}
  - {name: this, umask: 0x00}
  - {name: any, umask: 0x40, like: BUS_TRANS_IO.SELF}
- name: BUS_TRANS_DEF
  code: 0x6d
  min_count: 500
  mask_type: bitmask
  default: 0x180
  masks:
  - {name: all, umask: 0x80, number: 0x180}
  - {name: this, umask: 0x80}
  - {name: this, umask: 0x00}
  - {name: any, umask: 0x40, like: BUS_TRANS_DEF.SELF}
- name: BUS_TRANS_BURST
  code: 0x6e
  min_count: 500
  mask_type: bitmask
  default: 0x180
  masks:
  - {name: all, umask: 0x80, number: 0x180}
  - {name: this, umask: 0x80}
  - {name: this, umask: 0x00}
  - {name: any, umask: 0x40, like: BUS_TRANS_BURST.SELF}
- name: BUS_TRANS_MEM
  code: 0x6f
  min_count: 500
  mask_type: bitmask
  default: 0x180
  masks:
  - {name: all, umask: 0x80, number: 0x180}
  - {name: this, umask: 0x80}
  - {name: this, umask: 0x00}
  - {name: any, umask: 0x40, like: BUS_TRANS_MEM.SELF}
- name: BUS_TRANS_ANY
  code: 0x70
  min_count: 500
  mask_type: bitmask
  default: 0x180
  masks:
  - {name: all, umask: 0x80, number: 0x180}
  - {name: this, umask: 0x80}
  - {name: this, umask: 0x00}
  - {name: any, umask: 0x40, like: BUS_TRANS_ANY.SELF}
- name: EXT_SNOOP
  code: 0x77
  min_count: 500
  mask_type: bitmask
  default: 0x18f
  masks:
  - {name: all, umask: 0x80, number: 0x180}
  - {name: this, umask: 0x80}
  - {name: modified, umask: 0x08, like: EXT_SNOOP.THIS_AGENT.HITM}
  - {name: exclusive, umask: 0x04}
  - {name: shared, umask: 0x02, like: EXT_SNOOP.THIS_AGENT.HIT}
  - {name: invalid, umask: 0x01, like: EXT_SNOOP.THIS_AGENT.CLEAN}
- name: BUS_HIT_DRV
  code: 0x7a
  min_count: 500
  mask_type: bitmask
  default: 0x00
  masks:
  - {name: this, umask: 0x00, like: BUS_HIT_DRV.THIS_AGENT}
  - {name: any, umask: 0x40}
- name: BUS_HITM_DRV
  code: 0x7b
  min_count: 500
  mask_type: bitmask
  default: 0x00
  masks:
  - {name: this, umask: 0x00, like: BUS_HITM_DRV.THIS_AGENT}
  - {name: any, umask: 0x40}
- name: BUSQ_EMPTY
  code: 0x7d
  min_count: 500
  mask_type: bitmask
  default: 0x180
  masks:
  - {name: all, umask: 0x80, number: 0x180}
  - {name: this, umask: 0x80}
- name: SNOOP_STALL_DRV
  code: 0x7e
  min_count: 6000
  mask_type: bitmask
  default: 0x180
  masks:
  - {name: all, umask: 0x80, number: 0x180}
  - {name: this, umask: 0x80}
  - {name: this, umask: 0x00}
  - {name: any, umask: 0x40, like: SNOOP_STALL_DRV.SELF}
- name: BUS_IO_WAIT
  code: 0x7f
  min_count: 6000
  mask_type: bitmask
  default: 0x180
  masks:
  - {name: all, umask: 0x80, number: 0x180}
  - {name: this, umask: 0x80}
- name: ICACHE
  code: 0x80
  min_count: 6000
  mask_type: bitmask
  default: 0x03
  masks:
  - {name: accesses, umask: 0x03}
  - {name: misses, umask: 0x02}
- name: ITLB
  code: 0x82
  min_count: 6000
  mask_type: bitmask
  default: 0x04
  masks:
  - {name: flush, umask: 0x04}
  - {name: misses, umask: 0x02}
- name: MACRO_INSTS
  code: 0xaa
  min_count: 6000
  default: 0x03
  masks:
  - {name: cisc_decoded, umask: 0x02}
  - {name: all_decoded, umask: 0x03}
- name: SIMD_UOPS_EXEC
  code: 0xb0
  min_count: 6000
  default: 0x80
  masks:
  - {name: s, umask: 0x00}
  - {name: ar, umask: 0x80}
- name: SIMD_SAT_UOP_EXEC
  code: 0xb1
  min_count: 6000
  mask_type: bitmask
  default: 0x00
  masks:
  - {name: s, umask: 0x00}
  - {name: ar, umask: 0x80}
- name: SIMD_UOP_TYPE_EXEC
  code: 0xb3
  min_count: 6000
  mask_type: bitmask
  default: 0x01
  masks:
  - {name: s, umask: 0x01, like: SIMD_UOP_TYPE_EXEC.MUL.S}
  - {name: ar, umask: 0x81, like: SIMD_UOP_TYPE_EXEC.MUL.AR}
  - {name: s, umask: 0x02, like: SIMD_UOP_TYPE_EXEC.SHIFT.S}
  - {name: ar, umask: 0x82, like: SIMD_UOP_TYPE_EXEC.SHIFT.AR}
  - {name: s, umask: 0x04, like: SIMD_UOP_TYPE_EXEC.PACK.S}
  - {name: ar, umask: 0x84, like: SIMD_UOP_TYPE_EXEC.PACK.AR}
  - {name: s, umask: 0x08, like: SIMD_UOP_TYPE_EXEC.UNPACK.S}
  - {name: ar, umask: 0x88, like: SIMD_UOP_TYPE_EXEC.UNPACK.AR}
  - {name: s, umask: 0x10, like: SIMD_UOP_TYPE_EXEC.LOGICAL.S}
  - {name: ar, umask: 0x90, like: SIMD_UOP_TYPE_EXEC.LOGICAL.AR}
  - {name: s, umask: 0x20, like: SIMD_UOP_TYPE_EXEC.ARITHMETIC.S}
  - {umask: 0xa0, like: SIMD_UOP_TYPE_EXEC.ARITHMETIC.AR}
- name: UOPS_RETIRED
  code: 0xc2
  min_count: 6000
  mask_type: mandatory
  default: 0x10
  masks:
  - {name: any, umask: 0x10}
- name: MACHINE_CLEARS
  code: 0xc3
  min_count: 6000
  mask_type: mandatory
  masks:
  - {umask: 0x01, like: MACHINE_CLEARS.SMC}
- name: CYCLES_INT_MASKED
  code: 0xc6
  min_count: 6000
  mask_type: bitmask
  default: 0x01
  masks:
  - {name: cycles_int_masked, umask: 0x01}
  - {name: cycles_int_pending_and_masked, umask: 0x02}
- name: SIMD_INST_RETIRED
  code: 0xc7
  min_count: 6000
  mask_type: bitmask
  default: 0x01
  masks:
  - {name: packed_single, umask: 0x01}
  - {name: scalar_single, umask: 0x02}
  - {name: packed_double, umask: 0x04}
  - {name: scalar_double, umask: 0x08}
  - {name: vector, umask: 0x10}
  - {umask: 0x1f}
- {name: HW_INT_RCV, code: 0xc8, min_count: 6000}
- name: SIMD_COMP_INST_RETIRED
  code: 0xca
  min_count: 6000
  mask_type: bitmask
  default: 0x01
  masks:
  - {name: packed_single, umask: 0x01}
  - {name: scalar_single, umask: 0x02}
  - {name: packed_double, umask: 0x04}
  - {name: scalar_double, umask: 0x08}
- name: MEM_LOAD_RETIRED
  code: 0xcb
  min_count: 6000
  mask_type: bitmask
  default: 0x01
  masks:
  - {name: l2_hit, umask: 0x01}
  - {name: l2_miss, umask: 0x02}
  - {name: dtlb_miss, umask: 0x04}
- {name: SIMD_ASSIST, code: 0xcd, min_count: 6000}
- {name: SIMD_INSTR_RETIRED, code: 0xce, min_count: 6000}
- {name: SIMD_SAT_INSTR_RETIRED, code: 0xcf, min_count: 6000}
- {name: BR_INST_DECODED, code: 0xe0, min_count: 6000}
- {name: BOGUS_BR, code: 0xe4, min_count: 6000}
- name: BACLEARS
  code: 0xe6
  min_count: 6000
  mask_type: mandatory
  masks:
  - {umask: 0x01, like: BACLEARS.ANY}
