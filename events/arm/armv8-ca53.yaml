name: ARM Cortex-A53
layout: arm
counters: 6
cpus:
- {vendor: arm64, family: 0x41, models: [0xd03]}
- {vendor: arm64, family: 0x42, models: [0x100]}
include: [arm/armv8-pmuv3-common]
events:
- {name: BUS_ACCESS_LD, code: 0x60, min_count: 10007}
- {name: BUS_ACCESS_ST, code: 0x61, min_count: 10007}
- {name: BR_INDIRECT_SPEC, code: 0x7a, min_count: 10007}
- {name: EXC_IRQ, code: 0x86, min_count: 10007}
- {name: EXC_FIQ, code: 0x87, min_count: 10007}
- {name: EXT_MEM_REQ, code: 0xc0, min_count: 10007}
- {name: EXT_MEM_REQ_NC, code: 0xc1, min_count: 10007}
- {name: PREFETCH_LINEFILL, code: 0xc2, min_count: 10007}
- {name: PREFETCH_LINEFILL_DROP, code: 0xc3, min_count: 10007}
- {name: READ_ALLOC_ENTER, code: 0xc4, min_count: 10007}
- {name: READ_ALLOC, code: 0xc5, min_count: 10007}
- {name: PRE_DECODE_ERR, code: 0xc6, min_count: 10007}
- {name: STALL_SB_FULL, code: 0xc7, min_count: 10007}
- {name: EXT_SNOOP, code: 0xc8, min_count: 10007}
- {name: BR_COND, code: 0xc9, min_count: 10007}
- {name: BR_INDIRECT_MISPRED, code: 0xca, min_count: 10007}
- {name: BR_INDIRECT_MISPRED_ADDR, code: 0xcb, min_count: 10007}
- {name: BR_COND_MISPRED, code: 0xcc, min_count: 10007}
- {name: L1I_CACHE_ERR, code: 0xd0, min_count: 10007}
- {name: L1D_CACHE_ERR, code: 0xd1, min_count: 10007}
- {name: TLB_ERR, code: 0xd2, min_count: 10007}
- {name: OTHER_IQ_DEP_STALL, code: 0xe0, min_count: 10007}
- {name: IC_DEP_STALL, code: 0xe1, min_count: 10007}
- {name: IUTLB_DEP_STALL, code: 0xe2, min_count: 10007}
- {name: DECODE_DEP_STALL, code: 0xe3, min_count: 10007}
- {name: OTHER_INTERLOCK_STALL, code: 0xe4, min_count: 10007}
- {name: AGU_DEP_STALL, code: 0xe5, min_count: 10007}
- {name: SIMD_DEP_STALL, code: 0xe6, min_count: 10007}
- {name: LD_DEP_STALL, code: 0xe7, min_count: 10007}
- {name: ST_DEP_STALL, code: 0xe8, min_count: 10007}
