name: Arm Neoverse V1
layout: arm
counters: 6
cpus:
- {vendor: arm64, family: 0x41, models: [0xd40]}
include: [arm/shared/cortex_neoverse, arm/shared/neoverse]
events:
- {name: ASE_INST_SPEC, code: 0x8005}
- {name: CNT_CYCLES, code: 0x4004}
- {name: FP_FIXED_OPS_SPEC, code: 0x80c1}
- {name: FP_SCALE_OPS_SPEC, code: 0x80c0}
- {name: L1D_CACHE_LMISS_RD, code: 0x39}
- {name: L1I_CACHE_LMISS, code: 0x4006}
- {name: L2D_CACHE_LMISS_RD, code: 0x4009}
- {name: L3D_CACHE_LMISS_RD, code: 0x400b}
- {name: OP_RETIRED, code: 0x3a}
- {name: OP_SPEC, code: 0x3b}
- {name: SAMPLE_COLLISION, code: 0x4003}
- {name: SAMPLE_FEED, code: 0x4001}
- {name: SAMPLE_FILTRATE, code: 0x4002}
- {name: SAMPLE_POP, code: 0x4000}
- {name: STALL, code: 0x3c}
- {name: STALL_BACKEND_MEM, code: 0x4005}
- {name: STALL_SLOT, code: 0x3f}
- {name: STALL_SLOT_BACKEND, code: 0x3d}
- {name: STALL_SLOT_FRONTEND, code: 0x3e}
- {name: SVE_INST_SPEC, code: 0x8006}
- {name: SVE_LDFF_FAULT_SPEC, code: 0x80bd}
- {name: SVE_LDFF_SPEC, code: 0x80bc}
- {name: SVE_PRED_EMPTY_SPEC, code: 0x8075}
- {name: SVE_PRED_FULL_SPEC, code: 0x8076}
- {name: SVE_PRED_PARTIAL_SPEC, code: 0x8077}
- {name: SVE_PRED_SPEC, code: 0x8074}
