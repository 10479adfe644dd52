name: Arm Cortex-A53
layout: arm
counters: 6
cpus:
- {vendor: arm64, family: 0x41, models: [0xd03]}
- {vendor: arm64, family: 0x42, models: [0x100]}
include: [arm/shared/cortex_neoverse]
events:
- {name: AGU_DEP_STALL, code: 0xe5}
- {name: BR_COND, code: 0xc9}
- {name: BR_COND_MISPRED, code: 0xcc}
- {name: BR_IMMED_RETIRED, code: 0x0d}
- {name: BR_INDIRECT_MISPRED, code: 0xca}
- {name: BR_INDIRECT_MISPRED_ADDR, code: 0xcb}
- {name: BR_RETURN_RETIRED, code: 0x0e}
- {name: DECODE_DEP_STALL, code: 0xe3}
- {name: EXT_MEM_REQ, code: 0xc0}
- {name: EXT_MEM_REQ_NC, code: 0xc1}
- {name: EXT_SNOOP, code: 0xc8}
- {name: IC_DEP_STALL, code: 0xe1}
- {name: IUTLB_DEP_STALL, code: 0xe2}
- {name: L1D_CACHE_ERR, code: 0xd1}
- {name: L1I_CACHE_ERR, code: 0xd0}
- {name: LD_DEP_STALL, code: 0xe7}
- {name: LD_RETIRED, code: 0x06}
- {name: OTHER_INTERLOCK_STALL, code: 0xe4}
- {name: OTHER_IQ_DEP_STALL, code: 0xe0}
- {name: PC_WRITE_RETIRED, code: 0x0c}
- {name: PREFETCH_LINEFILL, code: 0xc2}
- {name: PREFETCH_LINEFILL_DROP, code: 0xc3}
- {name: PRE_DECODE_ERR, code: 0xc6}
- {name: READ_ALLOC, code: 0xc5}
- {name: READ_ALLOC_ENTER, code: 0xc4}
- {name: SIMD_DEP_STALL, code: 0xe6}
- {name: STALL_SB_FULL, code: 0xc7}
- {name: ST_DEP_STALL, code: 0xe8}
- {name: ST_RETIRED, code: 0x07}
- {name: TLB_ERR, code: 0xd2}
- {name: UNALIGNED_LDST_RETIRED, code: 0x0f}
