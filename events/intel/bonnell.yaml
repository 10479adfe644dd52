name: Intel Bonnell
layout: intel
counters: 2
cpus:
- {vendor: GenuineIntel, family: 0x06, models: [0x1c, 0x26, 0x27, 0x35, 0x36]}
events:
- name: BACLEARS
  code: 0xe6
  period: 2000000
  masks:
  - {name: ANY, umask: 0x01}
- name: BOGUS_BR
  code: 0xe4
  period: 2000000
  masks:
  - {umask: 0x01}
- name: BR_INST_DECODED
  code: 0xe0
  period: 2000000
  masks:
  - {umask: 0x01}
- name: BR_INST_RETIRED
  code: 0xc4
  period: 2000000
  default: ANY
  masks:
  - {name: ANY, umask: 0x00}
  - {name: ANY1, umask: 0x0f}
  - {name: MISPRED, code: 0xc5, umask: 0x00, period: 200000}
  - {name: MISPRED_NOT_TAKEN, umask: 0x02, period: 200000}
  - {name: MISPRED_TAKEN, umask: 0x08, period: 200000}
  - {name: PRED_NOT_TAKEN, umask: 0x01}
  - {name: PRED_TAKEN, umask: 0x04}
  - {name: TAKEN, umask: 0x0c}
- name: BR_INST_TYPE_RETIRED
  code: 0x88
  period: 2000000
  masks:
  - {name: COND, umask: 0x01}
  - {name: COND_TAKEN, umask: 0x41}
  - {name: DIR_CALL, umask: 0x10}
  - {name: IND, umask: 0x04}
  - {name: IND_CALL, umask: 0x20}
  - {name: RET, umask: 0x08}
  - {name: UNCOND, umask: 0x02}
- name: BR_MISSP_TYPE_RETIRED
  code: 0x89
  period: 200000
  masks:
  - {name: COND, umask: 0x01}
  - {name: COND_TAKEN, umask: 0x11}
  - {name: IND, umask: 0x02}
  - {name: IND_CALL, umask: 0x08}
  - {name: RETURN, umask: 0x04}
- name: BUSQ_EMPTY
  code: 0x7d
  period: 200000
  masks:
  - {name: SELF, umask: 0x40}
- name: BUS_BNR_DRV
  code: 0x61
  period: 200000
  masks:
  - {name: ALL_AGENTS, umask: 0x20}
  - {name: THIS_AGENT, umask: 0x00}
- name: BUS_DATA_RCV
  code: 0x64
  period: 200000
  masks:
  - {name: SELF, umask: 0x40}
- name: BUS_DRDY_CLOCKS
  code: 0x62
  period: 200000
  masks:
  - {name: ALL_AGENTS, umask: 0x20}
  - {name: THIS_AGENT, umask: 0x00}
- name: BUS_HITM_DRV
  code: 0x7b
  period: 200000
  masks:
  - {name: ALL_AGENTS, umask: 0x20}
  - {name: THIS_AGENT, umask: 0x00}
- name: BUS_HIT_DRV
  code: 0x7a
  period: 200000
  masks:
  - {name: ALL_AGENTS, umask: 0x20}
  - {name: THIS_AGENT, umask: 0x00}
- name: BUS_IO_WAIT
  code: 0x7f
  period: 200000
  masks:
  - {name: SELF, umask: 0x40}
- name: BUS_LOCK_CLOCKS
  code: 0x63
  period: 200000
  masks:
  - {name: ALL_AGENTS, umask: 0xe0}
  - {name: SELF, umask: 0x40}
- name: BUS_REQUEST_OUTSTANDING
  code: 0x60
  period: 200000
  masks:
  - {name: ALL_AGENTS, umask: 0xe0}
  - {name: SELF, umask: 0x40}
- name: BUS_TRANS_ANY
  code: 0x70
  period: 200000
  masks:
  - {name: ALL_AGENTS, umask: 0xe0}
  - {name: SELF, umask: 0x40}
- name: BUS_TRANS_BRD
  code: 0x65
  period: 200000
  masks:
  - {name: ALL_AGENTS, umask: 0xe0}
  - {name: SELF, umask: 0x40}
- name: BUS_TRANS_BURST
  code: 0x6e
  period: 200000
  masks:
  - {name: ALL_AGENTS, umask: 0xe0}
  - {name: SELF, umask: 0x40}
- name: BUS_TRANS_DEF
  code: 0x6d
  period: 200000
  masks:
  - {name: ALL_AGENTS, umask: 0xe0}
  - {name: SELF, umask: 0x40}
- name: BUS_TRANS_IFETCH
  code: 0x68
  period: 200000
  masks:
  - {name: ALL_AGENTS, umask: 0xe0}
  - {name: SELF, umask: 0x40}
- name: BUS_TRANS_INVAL
  code: 0x69
  period: 200000
  masks:
  - {name: ALL_AGENTS, umask: 0xe0}
  - {name: SELF, umask: 0x40}
- name: BUS_TRANS_IO
  code: 0x6c
  period: 200000
  masks:
  - {name: ALL_AGENTS, umask: 0xe0}
  - {name: SELF, umask: 0x40}
- name: BUS_TRANS_MEM
  code: 0x6f
  period: 200000
  masks:
  - {name: ALL_AGENTS, umask: 0xe0}
  - {name: SELF, umask: 0x40}
- name: BUS_TRANS_P
  code: 0x6b
  period: 200000
  masks:
  - {name: ALL_AGENTS, umask: 0xe0}
  - {name: SELF, umask: 0x40}
- name: BUS_TRANS_PWR
  code: 0x6a
  period: 200000
  masks:
  - {name: ALL_AGENTS, umask: 0xe0}
  - {name: SELF, umask: 0x40}
- name: BUS_TRANS_RFO
  code: 0x66
  period: 200000
  masks:
  - {name: ALL_AGENTS, umask: 0xe0}
  - {name: SELF, umask: 0x40}
- name: BUS_TRANS_WB
  code: 0x67
  period: 200000
  masks:
  - {name: ALL_AGENTS, umask: 0xe0}
  - {name: SELF, umask: 0x40}
- name: CPU_CLK_UNHALTED
  code: 0x3c
  period: 2000000
  default: CORE
  masks:
  - {name: BUS, umask: 0x01, period: 200000}
  - {name: CORE, umask: 0x00, fixed: 1}
  - {name: CORE_P, umask: 0x00}
  - {name: REF, code: 0x00, umask: 0x03, fixed: 2}
- name: CYCLES_DIV_BUSY
  code: 0x14
  period: 2000000
  masks:
  - {umask: 0x01}
- name: CYCLES_ICACHE_MEM_STALLED
  code: 0x86
  period: 2000000
  masks:
  - {name: ICACHE_MEM_STALLED, umask: 0x01}
- name: CYCLES_INT_MASKED
  code: 0xc6
  period: 2000000
  masks:
  - {name: CYCLES_INT_MASKED, umask: 0x01}
  - {name: CYCLES_INT_PENDING_AND_MASKED, umask: 0x02}
- name: DATA_TLB_MISSES
  code: 0x08
  period: 200000
  masks:
  - {name: DTLB_MISS, umask: 0x07}
  - {name: DTLB_MISS_LD, umask: 0x05}
  - {name: DTLB_MISS_ST, umask: 0x06}
  - {name: L0_DTLB_MISS_LD, umask: 0x09}
  - {name: L0_DTLB_MISS_ST, umask: 0x0a}
- name: DECODE_STALL
  code: 0x87
  period: 2000000
  masks:
  - {name: IQ_FULL, umask: 0x02}
  - {name: PFB_EMPTY, umask: 0x01}
- name: DISPATCH_BLOCKED
  code: 0x09
  period: 200000
  masks:
  - {name: ANY, umask: 0x20}
- name: DIV
  code: 0x13
  period: 2000000
  masks:
  - {name: AR, umask: 0x81}
  - {name: S, umask: 0x01}
- {name: EIST_TRANS, code: 0x3a, period: 200000}
- name: EXT_SNOOP
  code: 0x77
  period: 200000
  masks:
  - {name: ALL_AGENTS.ANY, umask: 0x2b}
  - {name: ALL_AGENTS.CLEAN, umask: 0x21}
  - {name: ALL_AGENTS.HIT, umask: 0x22}
  - {name: ALL_AGENTS.HITM, umask: 0x28}
  - {name: THIS_AGENT.ANY, umask: 0x0b}
  - {name: THIS_AGENT.CLEAN, umask: 0x01}
  - {name: THIS_AGENT.HIT, umask: 0x02}
  - {name: THIS_AGENT.HITM, umask: 0x08}
- name: FP_ASSIST
  code: 0x11
  period: 10000
  masks:
  - {name: AR, umask: 0x81}
  - {name: S, umask: 0x01}
- {name: HW_INT_RCV, code: 0xc8, period: 200000}
- name: ICACHE
  code: 0x80
  period: 200000
  masks:
  - {name: ACCESSES, umask: 0x03}
  - {name: HIT, umask: 0x01}
  - {name: MISSES, umask: 0x02}
- name: INST_RETIRED
  code: 0xc0
  period: 2000000
  default: ANY
  masks:
  - {name: ANY, umask: 0x00, fixed: 0}
  - {name: ANY_P, umask: 0x00, precise: true}
- name: ITLB
  code: 0x82
  period: 200000
  masks:
  - {name: FLUSH, umask: 0x04}
  - {name: HIT, umask: 0x01}
  - {name: MISSES, umask: 0x02, precise: true}
- name: L1D_CACHE
  code: 0x40
  period: 2000000
  masks:
  - {name: ALL_CACHE_REF, umask: 0xa3}
  - {name: ALL_REF, umask: 0x83}
  - {name: EVICT, umask: 0x10, period: 200000}
  - {name: LD, umask: 0xa1}
  - {name: REPL, umask: 0x08, period: 200000}
  - {name: REPLM, umask: 0x48, period: 200000}
  - {name: ST, umask: 0xa2}
- name: L2_ADS
  code: 0x21
  period: 200000
  masks:
  - {name: SELF, umask: 0x40}
- name: L2_DATA_RQSTS
  code: 0x2c
  period: 200000
  masks:
  - {name: SELF.E_STATE, umask: 0x44}
  - {name: SELF.I_STATE, umask: 0x41}
  - {name: SELF.MESI, umask: 0x4f}
  - {name: SELF.M_STATE, umask: 0x48}
  - {name: SELF.S_STATE, umask: 0x42}
- name: L2_DBUS_BUSY
  code: 0x22
  period: 200000
  masks:
  - {name: SELF, umask: 0x40}
- name: L2_DBUS_BUSY_RD
  code: 0x23
  period: 200000
  masks:
  - {name: SELF, umask: 0x40}
- name: L2_IFETCH
  code: 0x28
  period: 200000
  masks:
  - {name: SELF.E_STATE, umask: 0x44}
  - {name: SELF.I_STATE, umask: 0x41}
  - {name: SELF.MESI, umask: 0x4f}
  - {name: SELF.M_STATE, umask: 0x48}
  - {name: SELF.S_STATE, umask: 0x42}
- name: L2_LD
  code: 0x29
  period: 200000
  masks:
  - {name: SELF.ANY.E_STATE, umask: 0x74}
  - {name: SELF.ANY.I_STATE, umask: 0x71}
  - {name: SELF.ANY.MESI, umask: 0x7f}
  - {name: SELF.ANY.M_STATE, umask: 0x78}
  - {name: SELF.ANY.S_STATE, umask: 0x72}
  - {name: SELF.DEMAND.E_STATE, umask: 0x44}
  - {name: SELF.DEMAND.I_STATE, umask: 0x41}
  - {name: SELF.DEMAND.MESI, umask: 0x4f}
  - {name: SELF.DEMAND.M_STATE, umask: 0x48}
  - {name: SELF.DEMAND.S_STATE, umask: 0x42}
  - {name: SELF.PREFETCH.E_STATE, umask: 0x54}
  - {name: SELF.PREFETCH.I_STATE, umask: 0x51}
  - {name: SELF.PREFETCH.MESI, umask: 0x5f}
  - {name: SELF.PREFETCH.M_STATE, umask: 0x58}
  - {name: SELF.PREFETCH.S_STATE, umask: 0x52}
- name: L2_LD_IFETCH
  code: 0x2d
  period: 200000
  masks:
  - {name: SELF.E_STATE, umask: 0x44}
  - {name: SELF.I_STATE, umask: 0x41}
  - {name: SELF.MESI, umask: 0x4f}
  - {name: SELF.M_STATE, umask: 0x48}
  - {name: SELF.S_STATE, umask: 0x42}
- name: L2_LINES_IN
  code: 0x24
  period: 200000
  masks:
  - {name: SELF.ANY, umask: 0x70}
  - {name: SELF.DEMAND, umask: 0x40}
  - {name: SELF.PREFETCH, umask: 0x50}
- name: L2_LINES_OUT
  code: 0x26
  period: 200000
  masks:
  - {name: SELF.ANY, umask: 0x70}
  - {name: SELF.DEMAND, umask: 0x40}
  - {name: SELF.PREFETCH, umask: 0x50}
- name: L2_LOCK
  code: 0x2b
  period: 200000
  masks:
  - {name: SELF.E_STATE, umask: 0x44}
  - {name: SELF.I_STATE, umask: 0x41}
  - {name: SELF.MESI, umask: 0x4f}
  - {name: SELF.M_STATE, umask: 0x48}
  - {name: SELF.S_STATE, umask: 0x42}
- name: L2_M_LINES_IN
  code: 0x25
  period: 200000
  masks:
  - {name: SELF, umask: 0x40}
- name: L2_M_LINES_OUT
  code: 0x27
  period: 200000
  masks:
  - {name: SELF.ANY, umask: 0x70}
  - {name: SELF.DEMAND, umask: 0x40}
  - {name: SELF.PREFETCH, umask: 0x50}
- name: L2_NO_REQ
  code: 0x32
  period: 200000
  masks:
  - {name: SELF, umask: 0x40}
- name: L2_REJECT_BUSQ
  code: 0x30
  period: 200000
  masks:
  - {name: SELF.ANY.E_STATE, umask: 0x74}
  - {name: SELF.ANY.I_STATE, umask: 0x71}
  - {name: SELF.ANY.MESI, umask: 0x7f}
  - {name: SELF.ANY.M_STATE, umask: 0x78}
  - {name: SELF.ANY.S_STATE, umask: 0x72}
  - {name: SELF.DEMAND.E_STATE, umask: 0x44}
  - {name: SELF.DEMAND.I_STATE, umask: 0x41}
  - {name: SELF.DEMAND.MESI, umask: 0x4f}
  - {name: SELF.DEMAND.M_STATE, umask: 0x48}
  - {name: SELF.DEMAND.S_STATE, umask: 0x42}
  - {name: SELF.PREFETCH.E_STATE, umask: 0x54}
  - {name: SELF.PREFETCH.I_STATE, umask: 0x51}
  - {name: SELF.PREFETCH.MESI, umask: 0x5f}
  - {name: SELF.PREFETCH.M_STATE, umask: 0x58}
  - {name: SELF.PREFETCH.S_STATE, umask: 0x52}
- name: L2_RQSTS
  code: 0x2e
  period: 200000
  masks:
  - {name: SELF.ANY.E_STATE, umask: 0x74}
  - {name: SELF.ANY.I_STATE, umask: 0x71}
  - {name: SELF.ANY.MESI, umask: 0x7f}
  - {name: SELF.ANY.M_STATE, umask: 0x78}
  - {name: SELF.ANY.S_STATE, umask: 0x72}
  - {name: SELF.DEMAND.E_STATE, umask: 0x44}
  - {name: SELF.DEMAND.I_STATE, umask: 0x41}
  - {name: SELF.DEMAND.MESI, umask: 0x4f}
  - {name: SELF.DEMAND.M_STATE, umask: 0x48}
  - {name: SELF.DEMAND.S_STATE, umask: 0x42}
  - {name: SELF.PREFETCH.E_STATE, umask: 0x54}
  - {name: SELF.PREFETCH.I_STATE, umask: 0x51}
  - {name: SELF.PREFETCH.MESI, umask: 0x5f}
  - {name: SELF.PREFETCH.M_STATE, umask: 0x58}
  - {name: SELF.PREFETCH.S_STATE, umask: 0x52}
- name: L2_ST
  code: 0x2a
  period: 200000
  masks:
  - {name: SELF.E_STATE, umask: 0x44}
  - {name: SELF.I_STATE, umask: 0x41}
  - {name: SELF.MESI, umask: 0x4f}
  - {name: SELF.M_STATE, umask: 0x48}
  - {name: SELF.S_STATE, umask: 0x42}
- name: MACHINE_CLEARS
  code: 0xc3
  period: 200000
  masks:
  - {name: SMC, umask: 0x01}
- name: MACRO_INSTS
  code: 0xaa
  period: 2000000
  masks:
  - {name: ALL_DECODED, umask: 0x03}
  - {name: CISC_DECODED, umask: 0x02}
  - {name: NON_CISC_DECODED, umask: 0x01}
- name: MEM_LOAD_RETIRED
  code: 0xcb
  period: 200000
  masks:
  - {name: DTLB_MISS, umask: 0x04}
  - {name: L2_HIT, umask: 0x01}
  - {name: L2_MISS, umask: 0x02, period: 10000}
- name: MISALIGN_MEM_REF
  code: 0x05
  period: 200000
  masks:
  - {name: BUBBLE, umask: 0x97}
  - {name: LD_BUBBLE, umask: 0x91}
  - {name: LD_SPLIT, umask: 0x09}
  - {name: LD_SPLIT.AR, umask: 0x89}
  - {name: RMW_BUBBLE, umask: 0x94}
  - {name: RMW_SPLIT, umask: 0x8c}
  - {name: SPLIT, umask: 0x0f}
  - {name: SPLIT.AR, umask: 0x8f}
  - {name: ST_BUBBLE, umask: 0x92}
  - {name: ST_SPLIT, umask: 0x0a}
  - {name: ST_SPLIT.AR, umask: 0x8a}
- name: MUL
  code: 0x12
  period: 2000000
  masks:
  - {name: AR, umask: 0x81}
  - {name: S, umask: 0x01}
- name: PAGE_WALKS
  code: 0x0c
  period: 2000000
  masks:
  - {name: CYCLES, umask: 0x03}
  - {name: D_SIDE_CYCLES, umask: 0x01}
  - {name: D_SIDE_WALKS, umask: 0x01, period: 200000}
  - {name: I_SIDE_CYCLES, umask: 0x02}
  - {name: I_SIDE_WALKS, umask: 0x02, period: 200000}
  - {name: WALKS, umask: 0x03, period: 200000}
- name: PREFETCH
  code: 0x07
  period: 200000
  masks:
  - {name: HW_PREFETCH, umask: 0x10, period: 2000000}
  - {name: PREFETCHNTA, umask: 0x88}
  - {name: PREFETCHT0, umask: 0x81}
  - {name: PREFETCHT1, umask: 0x82}
  - {name: PREFETCHT2, umask: 0x84}
  - {name: SOFTWARE_PREFETCH, umask: 0x0f}
  - {name: SOFTWARE_PREFETCH.AR, umask: 0x8f}
  - {name: SW_L2, umask: 0x86}
- name: REISSUE
  code: 0x03
  period: 200000
  default: ANY
  masks:
  - {name: ANY, umask: 0x7f}
  - {name: ANY.AR, umask: 0xff}
  - {name: OVERLAP_STORE, umask: 0x01}
  - {name: OVERLAP_STORE.AR, umask: 0x81}
- name: RESOURCE_STALLS
  code: 0xdc
  period: 2000000
  masks:
  - {name: DIV_BUSY, umask: 0x02}
- name: SEGMENT_REG_LOADS
  code: 0x06
  period: 200000
  masks:
  - {name: ANY, umask: 0x80}
- {name: SIMD_ASSIST, code: 0xcd, period: 100000}
- name: SIMD_COMP_INST_RETIRED
  code: 0xca
  period: 2000000
  masks:
  - {name: PACKED_SINGLE, umask: 0x01}
  - {name: SCALAR_DOUBLE, umask: 0x08}
  - {name: SCALAR_SINGLE, umask: 0x02}
- {name: SIMD_INSTR_RETIRED, code: 0xce, period: 2000000}
- name: SIMD_INST_RETIRED
  code: 0xc7
  period: 2000000
  masks:
  - {name: PACKED_SINGLE, umask: 0x01}
  - {name: SCALAR_DOUBLE, umask: 0x08}
  - {name: SCALAR_SINGLE, umask: 0x02}
  - {name: VECTOR, umask: 0x10}
- {name: SIMD_SAT_INSTR_RETIRED, code: 0xcf, period: 2000000}
- name: SIMD_SAT_UOP_EXEC
  code: 0xb1
  period: 2000000
  masks:
  - {name: AR, umask: 0x80}
  - {name: S, umask: 0x00}
- name: SIMD_UOPS_EXEC
  code: 0xb0
  period: 2000000
  masks:
  - {name: AR, umask: 0x80, precise: true}
  - {name: S, umask: 0x00}
- name: SIMD_UOP_TYPE_EXEC
  code: 0xb3
  period: 2000000
  masks:
  - {name: ARITHMETIC.AR, umask: 0xa0}
  - {name: ARITHMETIC.S, umask: 0x20}
  - {name: LOGICAL.AR, umask: 0x90}
  - {name: LOGICAL.S, umask: 0x10}
  - {name: MUL.AR, umask: 0x81}
  - {name: MUL.S, umask: 0x01}
  - {name: PACK.AR, umask: 0x84}
  - {name: PACK.S, umask: 0x04}
  - {name: SHIFT.AR, umask: 0x82}
  - {name: SHIFT.S, umask: 0x02}
  - {name: UNPACK.AR, umask: 0x88}
  - {name: UNPACK.S, umask: 0x08}
- name: SNOOP_STALL_DRV
  code: 0x7e
  period: 200000
  masks:
  - {name: ALL_AGENTS, umask: 0xe0}
  - {name: SELF, umask: 0x40}
- name: STORE_FORWARDS
  code: 0x02
  period: 200000
  default: ANY
  masks:
  - {name: ANY, umask: 0x83}
  - {name: GOOD, umask: 0x81}
- name: THERMAL_TRIP
  code: 0x3b
  period: 200000
  masks:
  - {umask: 0xc0}
- name: UOPS
  code: 0xa9
  period: 2000000
  masks:
  - {name: MS_CYCLES, umask: 0x01, cmask: 1}
- name: UOPS_RETIRED
  code: 0xc2
  period: 2000000
  default: ANY
  masks:
  - {name: ANY, umask: 0x10}
  - {name: STALLED_CYCLES, umask: 0x10}
  - {name: STALLS, umask: 0x10}
- name: X87_COMP_OPS_EXE
  code: 0x10
  period: 2000000
  masks:
  - {name: ANY.AR, umask: 0x81, precise: true}
  - {name: ANY.S, umask: 0x01}
  - {name: FXCH.AR, umask: 0x82, precise: true}
  - {name: FXCH.S, umask: 0x02}
