name: ARM PMUv3 common events
layout: arm
counters: 6
events:
- {name: SW_INCR, code: 0x00, min_count: 500}
- {name: L1I_CACHE_REFILL, code: 0x01, min_count: 5000}
- {name: L1I_TLB_REFILL, code: 0x02, min_count: 5000}
- {name: L1D_CACHE_REFILL, code: 0x03, min_count: 5000}
- {name: L1D_CACHE, code: 0x04, min_count: 5000}
- {name: L1D_TLB_REFILL, code: 0x05, min_count: 5000}
- {name: LD_RETIRED, code: 0x06, min_count: 100000}
- {name: ST_RETIRED, code: 0x07, min_count: 100000}
- {name: INST_RETIRED, code: 0x08, min_count: 100000}
- {name: EXC_TAKEN, code: 0x09, min_count: 500}
- {name: EXC_RETURN, code: 0x0a, min_count: 500}
- {name: CID_WRITE_RETIRED, code: 0x0b, min_count: 500}
- {name: PC_WRITE_RETIRED, code: 0x0c, min_count: 5000}
- {name: BR_IMMED_RETIRED, code: 0x0d, min_count: 5000}
- {name: BR_RETURN_RETIRED, code: 0x0e, min_count: 5000}
- {name: UNALIGNED_LDST_RETIRED, code: 0x0f, min_count: 500}
- {name: BR_MIS_PRED, code: 0x10, min_count: 5000}
- {name: CPU_CYCLES, code: 0x11, min_count: 100000}
- {name: BR_PRED, code: 0x12, min_count: 5000}
- {name: MEM_ACCESS, code: 0x13, min_count: 100000}
- {name: L1I_CACHE, code: 0x14, min_count: 5000}
- {name: L1D_CACHE_WB, code: 0x15, min_count: 5000}
- {name: L2D_CACHE, code: 0x16, min_count: 5000}
- {name: L2D_CACHE_REFILL, code: 0x17, min_count: 5000}
- {name: L2D_CACHE_WB, code: 0x18, min_count: 5000}
- {name: BUS_ACCESS, code: 0x19, min_count: 5000}
- {name: MEMORY_ERROR, code: 0x1a, min_count: 500}
- {name: INST_SPEC, code: 0x1b, min_count: 100000}
- {name: TTBR_WRITE_RETIRED, code: 0x1c, min_count: 5000}
- {name: BUS_CYCLES, code: 0x1d, min_count: 5000}
- {name: L1D_CACHE_ALLOCATE, code: 0x1f, min_count: 5000}
- {name: L2D_CACHE_ALLOCATE, code: 0x20, min_count: 5000}
