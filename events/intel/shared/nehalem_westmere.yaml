# What nehalemep, nehalemex, westmereep_sp, westmereep_dp and westmereex have in common.
events:
- name: ARITH
  code: 0x14
  period: 2000000
  masks:
  - {name: CYCLES_DIV_BUSY, umask: 0x01}
  - {name: DIV, umask: 0x01, cmask: 1, inv: true, edge: true}
  - {name: MUL, umask: 0x02}
- name: BACLEAR
  code: 0xe6
  period: 2000000
  masks:
  - {name: BAD_TARGET, umask: 0x02}
  - {name: CLEAR, umask: 0x01}
- name: BACLEAR_FORCE_IQ
  code: 0xa7
  period: 2000000
  masks:
  - {umask: 0x01}
- name: BPU_CLEARS
  code: 0xe8
  period: 2000000
  masks:
  - {name: EARLY, umask: 0x01}
  - {name: LATE, umask: 0x02}
- name: BPU_MISSED_CALL_RET
  code: 0xe5
  period: 2000000
  masks:
  - {umask: 0x01}
- name: BR_INST_DECODED
  code: 0xe0
  period: 2000000
  masks:
  - {umask: 0x01}
- name: BR_INST_EXEC
  code: 0x88
  period: 200000
  default: ANY
  masks:
  - {name: ANY, umask: 0x7f}
  - {name: COND, umask: 0x01}
  - {name: DIRECT, umask: 0x02}
  - {name: DIRECT_NEAR_CALL, umask: 0x10, period: 20000}
  - {name: INDIRECT_NEAR_CALL, umask: 0x20, period: 20000}
  - {name: INDIRECT_NON_CALL, umask: 0x04, period: 20000}
  - {name: NEAR_CALLS, umask: 0x30, period: 20000}
  - {name: NON_CALLS, umask: 0x07}
  - {name: RETURN_NEAR, umask: 0x08, period: 20000}
  - {name: TAKEN, umask: 0x40}
- name: BR_INST_RETIRED
  code: 0xc4
  period: 200000
  default: ALL_BRANCHES
  masks:
  - {name: ALL_BRANCHES, umask: 0x04}
  - {name: CONDITIONAL, umask: 0x01}
  - {name: NEAR_CALL, umask: 0x02, period: 20000}
- name: BR_MISP_EXEC
  code: 0x89
  period: 20000
  default: ANY
  masks:
  - {name: ANY, umask: 0x7f}
  - {name: COND, umask: 0x01}
  - {name: DIRECT, umask: 0x02}
  - {name: DIRECT_NEAR_CALL, umask: 0x10, period: 2000}
  - {name: INDIRECT_NEAR_CALL, umask: 0x20, period: 2000}
  - {name: INDIRECT_NON_CALL, umask: 0x04, period: 2000}
  - {name: NEAR_CALLS, umask: 0x30, period: 2000}
  - {name: NON_CALLS, umask: 0x07}
  - {name: RETURN_NEAR, umask: 0x08, period: 2000}
  - {name: TAKEN, umask: 0x40}
- name: CACHE_LOCK_CYCLES
  code: 0x63
  counters: [0, 1]
  period: 2000000
  masks:
  - {name: L1D, umask: 0x02}
  - {name: L1D_L2, umask: 0x01}
- name: CPU_CLK_UNHALTED
  code: 0x3c
  period: 2000000
  default: THREAD
  masks:
  - {name: REF, code: 0x00, umask: 0x03, fixed: 2}
  - {name: REF_P, umask: 0x01, period: 100000}
  - {name: THREAD, umask: 0x00, fixed: 1}
  - {name: THREAD_P, umask: 0x00}
  - {name: TOTAL_CYCLES, umask: 0x00, cmask: 2, inv: true}
- name: DTLB_LOAD_MISSES
  code: 0x08
  period: 200000
  default: ANY
  masks:
  - {name: ANY, umask: 0x01}
  - {name: PDE_MISS, umask: 0x20}
  - {name: STLB_HIT, umask: 0x10, period: 2000000}
  - {name: WALK_COMPLETED, umask: 0x02}
- name: DTLB_MISSES
  code: 0x49
  period: 200000
  default: ANY
  masks:
  - {name: ANY, umask: 0x01}
  - {name: STLB_HIT, umask: 0x10}
  - {name: WALK_COMPLETED, umask: 0x02}
- name: ES_REG_RENAMES
  code: 0xd5
  period: 2000000
  masks:
  - {umask: 0x01}
- name: FP_ASSIST
  code: 0xf7
  period: 20000
  default: ALL
  masks:
  - {name: ALL, umask: 0x01}
  - {name: INPUT, umask: 0x04}
  - {name: OUTPUT, umask: 0x02}
- name: FP_COMP_OPS_EXE
  code: 0x10
  period: 2000000
  masks:
  - {name: MMX, umask: 0x02}
  - {name: SSE2_INTEGER, umask: 0x08}
  - {name: SSE_DOUBLE_PRECISION, umask: 0x80}
  - {name: SSE_FP, umask: 0x04}
  - {name: SSE_FP_PACKED, umask: 0x10}
  - {name: SSE_FP_SCALAR, umask: 0x20}
  - {name: SSE_SINGLE_PRECISION, umask: 0x40}
  - {name: X87, umask: 0x01}
- name: FP_MMX_TRANS
  code: 0xcc
  period: 2000000
  default: ANY
  masks:
  - {name: ANY, umask: 0x03}
  - {name: TO_FP, umask: 0x01}
  - {name: TO_MMX, umask: 0x02}
- name: ILD_STALL
  code: 0x87
  period: 2000000
  default: ANY
  masks:
  - {name: ANY, umask: 0x0f}
  - {name: IQ_FULL, umask: 0x04}
  - {name: LCP, umask: 0x01}
  - {name: MRU, umask: 0x02}
  - {name: REGEN, umask: 0x08}
- name: INST_DECODED
  code: 0x18
  period: 2000000
  masks:
  - {name: DEC0, umask: 0x01}
- name: INST_QUEUE_WRITES
  code: 0x17
  period: 2000000
  masks:
  - {umask: 0x01}
- name: INST_QUEUE_WRITE_CYCLES
  code: 0x1e
  period: 2000000
  masks:
  - {umask: 0x01}
- name: INST_RETIRED
  code: 0xc0
  period: 2000000
  default: ANY
  masks:
  - {name: ANY, umask: 0x00, fixed: 0}
  - {name: ANY_P, umask: 0x01}
  - {name: MMX, umask: 0x04}
  - {name: TOTAL_CYCLES, umask: 0x01, cmask: 16, inv: true}
  - {name: TOTAL_CYCLES_PS, umask: 0x01, cmask: 16, inv: true, precise: true}
  - {name: X87, umask: 0x02}
- name: IO_TRANSACTIONS
  code: 0x6c
  period: 2000000
  masks:
  - {umask: 0x01}
- name: ITLB_FLUSH
  code: 0xae
  period: 2000000
  masks:
  - {umask: 0x01}
- name: ITLB_MISSES
  code: 0x85
  period: 200000
  default: ANY
  masks:
  - {name: ANY, umask: 0x01}
  - {name: WALK_COMPLETED, umask: 0x02}
- name: ITLB_MISS_RETIRED
  code: 0xc8
  period: 200000
  masks:
  - {umask: 0x20}
- name: L1D
  code: 0x51
  counters: [0, 1]
  period: 2000000
  masks:
  - {name: M_EVICT, umask: 0x04}
  - {name: M_REPL, umask: 0x02}
  - {name: M_SNOOP_EVICT, umask: 0x08}
  - {name: REPL, umask: 0x01}
- name: L1D_CACHE_PREFETCH_LOCK_FB_HIT
  code: 0x52
  counters: [0, 1]
  period: 2000000
  masks:
  - {umask: 0x01}
- name: L1D_PREFETCH
  code: 0x4e
  counters: [0, 1]
  period: 200000
  masks:
  - {name: MISS, umask: 0x02}
  - {name: REQUESTS, umask: 0x01}
  - {name: TRIGGERS, umask: 0x04}
- name: L1D_WB_L2
  code: 0x28
  period: 100000
  masks:
  - {name: E_STATE, umask: 0x04}
  - {name: I_STATE, umask: 0x01}
  - {name: MESI, umask: 0x0f}
  - {name: M_STATE, umask: 0x08}
  - {name: S_STATE, umask: 0x02}
- name: L1I
  code: 0x80
  period: 2000000
  masks:
  - {name: CYCLES_STALLED, umask: 0x04}
  - {name: HITS, umask: 0x01}
  - {name: MISSES, umask: 0x02}
  - {name: READS, umask: 0x03}
- name: L2_DATA_RQSTS
  code: 0x26
  period: 200000
  default: ANY
  masks:
  - {name: ANY, umask: 0xff}
  - {name: DEMAND.E_STATE, umask: 0x04}
  - {name: DEMAND.I_STATE, umask: 0x01}
  - {name: DEMAND.MESI, umask: 0x0f}
  - {name: DEMAND.M_STATE, umask: 0x08}
  - {name: DEMAND.S_STATE, umask: 0x02}
  - {name: PREFETCH.E_STATE, umask: 0x40}
  - {name: PREFETCH.I_STATE, umask: 0x10}
  - {name: PREFETCH.MESI, umask: 0xf0}
  - {name: PREFETCH.M_STATE, umask: 0x80}
  - {name: PREFETCH.S_STATE, umask: 0x20}
- name: L2_LINES_IN
  code: 0xf1
  period: 100000
  default: ANY
  masks:
  - {name: ANY, umask: 0x07}
  - {name: E_STATE, umask: 0x04}
  - {name: S_STATE, umask: 0x02}
- name: L2_LINES_OUT
  code: 0xf2
  period: 100000
  default: ANY
  masks:
  - {name: ANY, umask: 0x0f}
  - {name: DEMAND_CLEAN, umask: 0x01}
  - {name: DEMAND_DIRTY, umask: 0x02}
  - {name: PREFETCH_CLEAN, umask: 0x04}
  - {name: PREFETCH_DIRTY, umask: 0x08}
- name: L2_RQSTS
  code: 0x24
  period: 200000
  masks:
  - {name: IFETCHES, umask: 0x30}
  - {name: IFETCH_HIT, umask: 0x10}
  - {name: IFETCH_MISS, umask: 0x20}
  - {name: LD_HIT, umask: 0x01}
  - {name: LD_MISS, umask: 0x02}
  - {name: LOADS, umask: 0x03}
  - {name: MISS, umask: 0xaa}
  - {name: PREFETCHES, umask: 0xc0}
  - {name: PREFETCH_HIT, umask: 0x40}
  - {name: PREFETCH_MISS, umask: 0x80}
  - {name: REFERENCES, umask: 0xff}
  - {name: RFOS, umask: 0x0c}
  - {name: RFO_HIT, umask: 0x04}
  - {name: RFO_MISS, umask: 0x08}
- name: L2_TRANSACTIONS
  code: 0xf0
  period: 200000
  default: ANY
  masks:
  - {name: ANY, umask: 0x80}
  - {name: FILL, umask: 0x20}
  - {name: IFETCH, umask: 0x04}
  - {name: L1D_WB, umask: 0x10}
  - {name: LOAD, umask: 0x01}
  - {name: PREFETCH, umask: 0x08}
  - {name: RFO, umask: 0x02}
  - {name: WB, umask: 0x40}
- name: L2_WRITE
  code: 0x27
  period: 100000
  masks:
  - {name: LOCK.E_STATE, umask: 0x40}
  - {name: LOCK.HIT, umask: 0xe0}
  - {name: LOCK.I_STATE, umask: 0x10}
  - {name: LOCK.MESI, umask: 0xf0}
  - {name: LOCK.M_STATE, umask: 0x80}
  - {name: LOCK.S_STATE, umask: 0x20}
  - {name: RFO.HIT, umask: 0x0e}
  - {name: RFO.I_STATE, umask: 0x01}
  - {name: RFO.MESI, umask: 0x0f}
  - {name: RFO.M_STATE, umask: 0x08}
  - {name: RFO.S_STATE, umask: 0x02}
- name: LARGE_ITLB
  code: 0x82
  period: 200000
  masks:
  - {name: HIT, umask: 0x01}
- name: LOAD_DISPATCH
  code: 0x13
  period: 2000000
  default: ANY
  masks:
  - {name: ANY, umask: 0x07}
  - {name: MOB, umask: 0x04}
  - {name: RS, umask: 0x01}
  - {name: RS_DELAYED, umask: 0x02}
- name: LOAD_HIT_PRE
  code: 0x4c
  counters: [0, 1]
  period: 200000
  masks:
  - {umask: 0x01}
- name: LONGEST_LAT_CACHE
  code: 0x2e
  masks:
  - {name: MISS, umask: 0x41, period: 100000}
  - {name: REFERENCE, umask: 0x4f, period: 200000}
- name: LSD
  code: 0xa8
  period: 2000000
  masks:
  - {name: ACTIVE, umask: 0x01, cmask: 1}
  - {name: INACTIVE, umask: 0x01, cmask: 1, inv: true}
- name: LSD_OVERFLOW
  code: 0x20
  period: 2000000
  masks:
  - {umask: 0x01}
- name: MACHINE_CLEARS
  code: 0xc3
  period: 20000
  masks:
  - {name: CYCLES, umask: 0x01}
  - {name: MEM_ORDER, umask: 0x02}
  - {name: SMC, umask: 0x04}
- name: MACRO_INSTS
  code: 0xd0
  period: 2000000
  masks:
  - {name: DECODED, umask: 0x01}
  - {name: FUSIONS_DECODED, code: 0xa6, umask: 0x01}
- name: MEM_INST_RETIRED
  code: 0x0b
  period: 2000000
  masks:
  - {name: LATENCY_ABOVE_THRESHOLD_0, umask: 0x10, counters: [3], precise: true}
  - {name: LATENCY_ABOVE_THRESHOLD_1024, umask: 0x10, ldlat: 0x400, counters: [3], precise: true, period: 100}
  - {name: LATENCY_ABOVE_THRESHOLD_128, umask: 0x10, ldlat: 0x80, counters: [3], precise: true, period: 1000}
  - {name: LATENCY_ABOVE_THRESHOLD_16, umask: 0x10, ldlat: 0x10, counters: [3], precise: true, period: 10000}
  - {name: LATENCY_ABOVE_THRESHOLD_16384, umask: 0x10, ldlat: 0x4000, counters: [3], precise: true, period: 5}
  - {name: LATENCY_ABOVE_THRESHOLD_2048, umask: 0x10, ldlat: 0x800, counters: [3], precise: true, period: 50}
  - {name: LATENCY_ABOVE_THRESHOLD_256, umask: 0x10, ldlat: 0x100, counters: [3], precise: true, period: 500}
  - {name: LATENCY_ABOVE_THRESHOLD_32, umask: 0x10, ldlat: 0x20, counters: [3], precise: true, period: 5000}
  - {name: LATENCY_ABOVE_THRESHOLD_32768, umask: 0x10, ldlat: 0x8000, counters: [3], precise: true, period: 3}
  - {name: LATENCY_ABOVE_THRESHOLD_4, umask: 0x10, ldlat: 0x04, counters: [3], precise: true, period: 50000}
  - {name: LATENCY_ABOVE_THRESHOLD_4096, umask: 0x10, ldlat: 0x1000, counters: [3], precise: true, period: 20}
  - {name: LATENCY_ABOVE_THRESHOLD_512, umask: 0x10, ldlat: 0x200, counters: [3], precise: true, period: 200}
  - {name: LATENCY_ABOVE_THRESHOLD_64, umask: 0x10, ldlat: 0x40, counters: [3], precise: true, period: 2000}
  - {name: LATENCY_ABOVE_THRESHOLD_8, umask: 0x10, ldlat: 0x08, counters: [3], precise: true, period: 20000}
  - {name: LATENCY_ABOVE_THRESHOLD_8192, umask: 0x10, ldlat: 0x2000, counters: [3], precise: true, period: 10}
  - {name: LOADS, umask: 0x01}
  - {name: STORES, umask: 0x02}
- name: MEM_LOAD_RETIRED
  code: 0xcb
  period: 200000
  masks:
  - {name: DTLB_MISS, umask: 0x80}
  - {name: HIT_LFB, umask: 0x40}
  - {name: L1D_HIT, umask: 0x01, period: 2000000}
  - {name: L2_HIT, umask: 0x02}
  - {name: LLC_MISS, umask: 0x10, period: 10000}
  - {name: LLC_UNSHARED_HIT, umask: 0x04, period: 40000}
  - {name: OTHER_CORE_L2_HIT_HITM, umask: 0x08, period: 40000}
- name: MEM_STORE_RETIRED
  code: 0x0c
  period: 200000
  masks:
  - {name: DTLB_MISS, umask: 0x01}
- name: OFFCORE_REQUESTS_SQ_FULL
  code: 0xb2
  period: 100000
  masks:
  - {umask: 0x01}
- name: PARTIAL_ADDRESS_ALIAS
  code: 0x07
  period: 200000
  masks:
  - {umask: 0x01}
- name: RAT_STALLS
  code: 0xd2
  period: 2000000
  default: ANY
  masks:
  - {name: ANY, umask: 0x0f}
  - {name: FLAGS, umask: 0x01}
  - {name: REGISTERS, umask: 0x02}
  - {name: ROB_READ_PORT, umask: 0x04}
  - {name: SCOREBOARD, umask: 0x08}
- name: RESOURCE_STALLS
  code: 0xa2
  period: 2000000
  default: ANY
  masks:
  - {name: ANY, umask: 0x01}
  - {name: FPCW, umask: 0x20}
  - {name: LOAD, umask: 0x02}
  - {name: MXCSR, umask: 0x40}
  - {name: OTHER, umask: 0x80}
  - {name: ROB_FULL, umask: 0x10}
  - {name: RS_FULL, umask: 0x04}
  - {name: STORE, umask: 0x08}
- name: SB_DRAIN
  code: 0x04
  period: 200000
  masks:
  - {name: ANY, umask: 0x07}
- name: SEG_RENAME_STALLS
  code: 0xd4
  period: 2000000
  masks:
  - {umask: 0x01}
- name: SIMD_INT_128
  code: 0x12
  period: 200000
  masks:
  - {name: PACK, umask: 0x04}
  - {name: PACKED_ARITH, umask: 0x20}
  - {name: PACKED_LOGICAL, umask: 0x10}
  - {name: PACKED_MPY, umask: 0x01}
  - {name: PACKED_SHIFT, umask: 0x02}
  - {name: SHUFFLE_MOVE, umask: 0x40}
  - {name: UNPACK, umask: 0x08}
- name: SIMD_INT_64
  code: 0xfd
  period: 200000
  masks:
  - {name: PACK, umask: 0x04}
  - {name: PACKED_ARITH, umask: 0x20}
  - {name: PACKED_LOGICAL, umask: 0x10}
  - {name: PACKED_MPY, umask: 0x01}
  - {name: PACKED_SHIFT, umask: 0x02}
  - {name: SHUFFLE_MOVE, umask: 0x40}
  - {name: UNPACK, umask: 0x08}
- name: SNOOP_RESPONSE
  code: 0xb8
  period: 100000
  masks:
  - {name: HIT, umask: 0x01}
  - {name: HITE, umask: 0x02}
  - {name: HITM, umask: 0x04}
- name: SQ_FULL_STALL_CYCLES
  code: 0xf6
  period: 2000000
  masks:
  - {umask: 0x01}
- name: SQ_MISC
  code: 0xf4
  period: 2000000
  masks:
  - {name: SPLIT_LOCK, umask: 0x10}
- name: SSEX_UOPS_RETIRED
  code: 0xc7
  period: 200000
  masks:
  - {name: PACKED_DOUBLE, umask: 0x04}
  - {name: PACKED_SINGLE, umask: 0x01}
  - {name: SCALAR_DOUBLE, umask: 0x08}
  - {name: SCALAR_SINGLE, umask: 0x02}
  - {name: VECTOR_INTEGER, umask: 0x10}
- name: STORE_BLOCKS
  code: 0x06
  period: 200000
  masks:
  - {name: AT_RET, umask: 0x04}
  - {name: L1D_BLOCK, umask: 0x08}
- name: TWO_UOP_INSTS_DECODED
  code: 0x19
  period: 2000000
  masks:
  - {umask: 0x01}
- name: UOPS_DECODED
  code: 0xd1
  period: 2000000
  masks:
  - {name: ESP_FOLDING, umask: 0x04}
  - {name: ESP_SYNC, umask: 0x08}
  - {name: MS_CYCLES_ACTIVE, umask: 0x02, cmask: 1}
  - {name: STALL_CYCLES, umask: 0x01, cmask: 1, inv: true}
- name: UOPS_EXECUTED
  code: 0xb1
  period: 2000000
  masks:
  - {name: CORE_ACTIVE_CYCLES, umask: 0x3f, cmask: 1, any: true}
  - {name: CORE_ACTIVE_CYCLES_NO_PORT5, umask: 0x1f, cmask: 1, any: true}
  - {name: CORE_STALL_CYCLES, umask: 0x3f, cmask: 1, inv: true, any: true}
  - {name: CORE_STALL_CYCLES_NO_PORT5, umask: 0x1f, cmask: 1, inv: true, any: true}
  - {name: PORT0, umask: 0x01}
  - {name: PORT015, umask: 0x40}
  - {name: PORT015_STALL_CYCLES, umask: 0x40, cmask: 1, inv: true}
  - {name: PORT1, umask: 0x02}
  - {name: PORT234_CORE, umask: 0x80, any: true}
  - {name: PORT2_CORE, umask: 0x04, any: true}
  - {name: PORT3_CORE, umask: 0x08, any: true}
  - {name: PORT4_CORE, umask: 0x10, any: true}
  - {name: PORT5, umask: 0x20}
- name: UOPS_ISSUED
  code: 0x0e
  period: 2000000
  default: ANY
  masks:
  - {name: ANY, umask: 0x01}
  - {name: CORE_STALL_CYCLES, umask: 0x01, cmask: 1, inv: true, any: true}
  - {name: CYCLES_ALL_THREADS, umask: 0x01, cmask: 1, any: true}
  - {name: FUSED, umask: 0x02}
  - {name: STALL_CYCLES, umask: 0x01, cmask: 1, inv: true}
- name: UOPS_RETIRED
  code: 0xc2
  period: 2000000
  default: ANY
  masks:
  - {name: ACTIVE_CYCLES, umask: 0x01, cmask: 1}
  - {name: ANY, umask: 0x01}
  - {name: MACRO_FUSED, umask: 0x04}
  - {name: RETIRE_SLOTS, umask: 0x02}
  - {name: STALL_CYCLES, umask: 0x01, cmask: 1, inv: true}
  - {name: TOTAL_CYCLES, umask: 0x01, cmask: 16, inv: true}
- name: UOP_UNFUSION
  code: 0xdb
  period: 2000000
  masks:
  - {umask: 0x01}
