# What hammer and family11h have in common.
events:
- name: DISPATCHED_FPU_OPS
  code: 0x00
  min_count: 500
  mask_type: bitmask
  default: 0x3f
  masks:
  - {umask: 0x01, like: DISPATCHED_FPU.OPS_ADD}
  - {umask: 0x02, like: DISPATCHED_FPU.OPS_MULTIPLY}
  - {umask: 0x04, like: DISPATCHED_FPU.OPS_STORE}
  - {umask: 0x08, like: DISPATCHED_FPU.OPS_ADD_PIPE_LOAD_OPS}
  - {umask: 0x10, like: DISPATCHED_FPU.OPS_MULTIPLY_PIPE_LOAD_OPS}
  - {umask: 0x20, like: DISPATCHED_FPU.OPS_STORE_PIPE_LOAD_OPS}
- {name: CYCLES_NO_FPU_OPS_RETIRED, code: 0x01, min_count: 500}
- {name: DISPATCHED_FPU_OPS_FAST_FLAG, code: 0x02, min_count: 500}
- name: SEGMENT_REGISTER_LOADS
  code: 0x20
  min_count: 500
  mask_type: bitmask
  default: 0x7f
  masks:
  - {umask: 0x01, like: SEGMENT_REGISTER_LOADS.ES}
  - {umask: 0x02, like: SEGMENT_REGISTER_LOADS.CS}
  - {umask: 0x04, like: SEGMENT_REGISTER_LOADS.SS}
  - {umask: 0x08, like: SEGMENT_REGISTER_LOADS.DS}
  - {umask: 0x10, like: SEGMENT_REGISTER_LOADS.FS}
  - {umask: 0x20, like: SEGMENT_REGISTER_LOADS.GS}
  - {umask: 0x40, like: SEGMENT_REGISTER_LOADS.HS}
- {name: PIPELINE_RESTART_DUE_TO_SELF_MODIFYING_CODE, code: 0x21, min_count: 500}
- {name: PIPELINE_RESTART_DUE_TO_PROBE_HIT, code: 0x22, min_count: 500}
- {name: LS_BUFFER_2_FULL_CYCLES, code: 0x23, min_count: 500}
- name: LOCKED_OPS
  code: 0x24
  min_count: 500
  mask_type: bitmask
  default: 0x04
  masks:
  - {umask: 0x01, like: LOCKED_OPS.EXECUTED}
  - {umask: 0x02, like: LOCKED_OPS.CYCLES_SPECULATIVE_PHASE}
  - {umask: 0x04, like: LOCKED_OPS.CYCLES_NON_SPECULATIVE_PHASE}
- {name: DATA_CACHE_ACCESSES, code: 0x40, min_count: 500}
- {name: DATA_CACHE_MISSES, code: 0x41, min_count: 500}
- name: DATA_CACHE_REFILLS_FROM_L2_OR_SYSTEM
  code: 0x42
  min_count: 500
  mask_type: bitmask
  default: 0x1e
  masks:
  - {umask: 0x01, like: DATA_CACHE_REFILLS.SYSTEM}
  - {umask: 0x02, like: DATA_CACHE_REFILLS.L2_SHARED}
  - {umask: 0x04, like: DATA_CACHE_REFILLS.L2_EXCLUSIVE}
  - {umask: 0x08, like: DATA_CACHE_REFILLS.L2_OWNED}
  - {umask: 0x10, like: DATA_CACHE_REFILLS.L2_MODIFIED}
  - {umask: 0x1e}
- name: DATA_CACHE_REFILLS_FROM_SYSTEM
  code: 0x43
  min_count: 500
  mask_type: bitmask
  default: 0x1f
  masks:
  - {umask: 0x01, like: DATA_CACHE_REFILLS_FROM_SYSTEM.INVALID}
  - {umask: 0x02, like: DATA_CACHE_REFILLS_FROM_SYSTEM.SHARED}
  - {umask: 0x04, like: DATA_CACHE_REFILLS_FROM_SYSTEM.EXCLUSIVE}
  - {umask: 0x08, like: DATA_CACHE_REFILLS_FROM_SYSTEM.OWNED}
  - {umask: 0x10, like: DATA_CACHE_REFILLS_FROM_SYSTEM.MODIFIED}
  - {umask: 0x1f, like: DATA_CACHE_REFILLS_FROM_SYSTEM.ALL}
- name: DATA_CACHE_LINES_EVICTED
  code: 0x44
  min_count: 500
  mask_type: bitmask
  default: 0x1f
  masks:
  - {umask: 0x01, like: DATA_CACHE_LINES_EVICTED.INVALID}
  - {umask: 0x02, like: DATA_CACHE_LINES_EVICTED.SHARED}
  - {umask: 0x04, like: DATA_CACHE_LINES_EVICTED.EXCLUSIVE}
  - {umask: 0x08, like: DATA_CACHE_LINES_EVICTED.OWNED}
  - {umask: 0x10, like: DATA_CACHE_LINES_EVICTED.MODIFIED}
  - {umask: 0x1f, like: DATA_CACHE_LINES_EVICTED.ALL}
- {name: L1_DTLB_MISS_AND_L2_DTLB_HIT, code: 0x45, min_count: 500}
- {name: L1_DTLB_AND_L2_DTLB_MISS, code: 0x46, min_count: 500}
- {name: MISALIGNED_ACCESSES, code: 0x47, min_count: 500}
- {name: MICROARCHITECTURAL_LATE_CANCEL_OF_AN_ACCESS, code: 0x48, min_count: 500}
- {name: MICROARCHITECTURAL_EARLY_CANCEL_OF_AN_ACCESS, code: 0x49, min_count: 500}
- name: SCRUBBER_SINGLE_BIT_ECC_ERRORS
  code: 0x4a
  min_count: 500
  mask_type: bitmask
  default: 0x03
  masks:
  - {umask: 0x01, like: SCRUBBER_SINGLE_BIT_ECC_ERRORS.SCRUBBER_ERROR}
  - {umask: 0x02, like: SCRUBBER_SINGLE_BIT_ECC_ERRORS.PIGGYBACK_ERROR}
- name: PREFETCH_INSTRUCTIONS_DISPATCHED
  code: 0x4b
  min_count: 500
  mask_type: bitmask
  default: 0x07
  masks:
  - {umask: 0x01, like: PREFETCH_INSTRUCTIONS_DISPATCHED.LOAD}
  - {umask: 0x02, like: PREFETCH_INSTRUCTIONS_DISPATCHED.STORE}
  - {umask: 0x04, like: PREFETCH_INSTRUCTIONS_DISPATCHED.NTA}
- name: DCACHE_MISS_LOCKED_INSTRUCTIONS
  code: 0x4c
  min_count: 500
  mask_type: bitmask
  masks:
  - {umask: 0x02, like: DCACHE_MISSES_BY_LOCKED_INSTRUCTIONS.DATA_CACHE_MISSES_BY_LOCKED_INSTRUCTIONS}
- name: MEMORY_REQUESTS
  code: 0x65
  min_count: 500
  mask_type: bitmask
  default: 0x83
  masks:
  - {umask: 0x01, like: MEMORY_REQUESTS.NON_CACHEABLE}
  - {umask: 0x02, like: MEMORY_REQUESTS.WRITE_COMBINING}
  - {umask: 0x80, like: MEMORY_REQUESTS.STREAMING_STORE}
- name: DATA_PREFETCHES
  code: 0x67
  min_count: 500
  mask_type: bitmask
  default: 0x03
  masks:
  - {umask: 0x01, like: DATA_PREFETCHES.CANCELLED}
  - {umask: 0x02, like: DATA_PREFETCHES.ATTEMPTED}
- name: QUADWORD_WRITE_TRANSFERS
  code: 0x6d
  min_count: 500
  mask_type: bitmask
  masks:
  - {umask: 0x01, like: QUADWORDS_WRITTEN_TO_SYSTEM.QUADWORD_WRITE_TRANSFER}
- {name: CPU_CLK_UNHALTED, code: 0x76, min_count: 3000}
- name: REQUESTS_TO_L2
  code: 0x7d
  min_count: 500
  mask_type: bitmask
  default: 0x1f
  masks:
  - {umask: 0x01, like: REQUESTS_TO_L2.INSTRUCTIONS}
  - {umask: 0x02, like: REQUESTS_TO_L2.DATA}
  - {umask: 0x04, like: REQUESTS_TO_L2.TLB_WALK}
  - {umask: 0x08, like: REQUESTS_TO_L2.SNOOP}
  - {umask: 0x10, like: REQUESTS_TO_L2.CANCELLED}
- name: L2_CACHE_MISS
  code: 0x7e
  min_count: 500
  mask_type: bitmask
  default: 0x07
  masks:
  - {umask: 0x01, like: L2_CACHE_MISS.INSTRUCTIONS}
  - {umask: 0x02, like: L2_CACHE_MISS.DATA}
  - {umask: 0x04, like: L2_CACHE_MISS.TLB_WALK}
- name: L2_CACHE_FILL_WRITEBACK
  code: 0x7f
  min_count: 500
  mask_type: bitmask
  default: 0x03
  masks:
  - {umask: 0x01, like: L2_FILL_WRITEBACK.L2_FILLS}
  - {umask: 0x02, like: L2_FILL_WRITEBACK.L2_WRITEBACKS}
- {name: INSTRUCTION_CACHE_FETCHES, code: 0x80, min_count: 500}
- {name: INSTRUCTION_CACHE_MISSES, code: 0x81, min_count: 500}
- {name: INSTRUCTION_CACHE_REFILLS_FROM_L2, code: 0x82, min_count: 500}
- {name: INSTRUCTION_CACHE_REFILLS_FROM_SYSTEM, code: 0x83, min_count: 500}
- {name: L1_ITLB_MISS_AND_L2_ITLB_HIT, code: 0x84, min_count: 500}
- {name: L1_ITLB_MISS_AND_L2_ITLB_MISS, code: 0x85, min_count: 500}
- {name: PIPELINE_RESTART_DUE_TO_INSTRUCTION_STREAM_PROBE, code: 0x86, min_count: 500}
- {name: INSTRUCTION_FETCH_STALL, code: 0x87, min_count: 500}
- {name: RETURN_STACK_HITS, code: 0x88, min_count: 500}
- {name: RETURN_STACK_OVERFLOWS, code: 0x89, min_count: 500}
- {name: RETIRED_INSTRUCTIONS, code: 0xc0, min_count: 3000}
- {name: RETIRED_UOPS, code: 0xc1, min_count: 500}
- {name: RETIRED_BRANCH_INSTRUCTIONS, code: 0xc2, min_count: 500}
- {name: RETIRED_MISPREDICTED_BRANCH_INSTRUCTIONS, code: 0xc3, min_count: 500}
- {name: RETIRED_TAKEN_BRANCH_INSTRUCTIONS, code: 0xc4, min_count: 500}
- {name: RETIRED_TAKEN_BRANCH_INSTRUCTIONS_MISPREDICTED, code: 0xc5, min_count: 500}
- {name: RETIRED_FAR_CONTROL_TRANSFERS, code: 0xc6, min_count: 500}
- {name: RETIRED_BRANCH_RESYNCS, code: 0xc7, min_count: 500}
- {name: RETIRED_NEAR_RETURNS, code: 0xc8, min_count: 500}
- {name: RETIRED_NEAR_RETURNS_MISPREDICTED, code: 0xc9, min_count: 500}
- {name: RETIRED_INDIRECT_BRANCHES_MISPREDICTED, code: 0xca, min_count: 500}
- name: RETIRED_MMX_FP_INSTRUCTIONS
  code: 0xcb
  min_count: 500
  mask_type: bitmask
  default: 0x0f
  masks:
  - {umask: 0x01, like: RETIRED_MMX_AND_FP_INSTRUCTIONS.X87}
  - {umask: 0x02, like: RETIRED_MMX_AND_FP_INSTRUCTIONS.MMX_AND_3DNOW}
  - {umask: 0x04, like: RETIRED_MMX_AND_FP_INSTRUCTIONS.PACKED_SSE_AND_SSE2}
  - {umask: 0x08, like: RETIRED_MMX_AND_FP_INSTRUCTIONS.SCALAR_SSE_AND_SSE2}
- name: RETIRED_FASTPATH_DOUBLE_OP_INSTRUCTIONS
  code: 0xcc
  min_count: 500
  mask_type: bitmask
  default: 0x07
  masks:
  - {umask: 0x01, like: RETIRED_FASTPATH_DOUBLE_OP_INSTRUCTIONS.POSITION_0}
  - {umask: 0x02, like: RETIRED_FASTPATH_DOUBLE_OP_INSTRUCTIONS.POSITION_1}
  - {umask: 0x04, like: RETIRED_FASTPATH_DOUBLE_OP_INSTRUCTIONS.POSITION_2}
- {name: INTERRUPTS_MASKED_CYCLES, code: 0xcd, min_count: 500}
- {name: INTERRUPTS_MASKED_CYCLES_WITH_INTERRUPT_PENDING, code: 0xce, min_count: 500}
- {name: INTERRUPTS_TAKEN, code: 0xcf, min_count: 10}
- {name: DECODER_EMPTY, code: 0xd0, min_count: 500}
- {name: DISPATCH_STALLS, code: 0xd1, min_count: 500}
- {name: DISPATCH_STALL_FOR_BRANCH_ABORT, code: 0xd2, min_count: 500}
- {name: DISPATCH_STALL_FOR_SERIALIZATION, code: 0xd3, min_count: 500}
- {name: DISPATCH_STALL_FOR_SEGMENT_LOAD, code: 0xd4, min_count: 500}
- {name: DISPATCH_STALL_FOR_REORDER_BUFFER_FULL, code: 0xd5, min_count: 500}
- {name: DISPATCH_STALL_FOR_RESERVATION_STATION_FULL, code: 0xd6, min_count: 500}
- {name: DISPATCH_STALL_FOR_FPU_FULL, code: 0xd7, min_count: 500}
- {name: DISPATCH_STALL_FOR_LS_FULL, code: 0xd8, min_count: 500}
- {name: DISPATCH_STALL_WAITING_FOR_ALL_QUIET, code: 0xd9, min_count: 500}
- {name: DISPATCH_STALL_FOR_FAR_TRANSFER_OR_RESYNC, code: 0xda, min_count: 500}
- name: FPU_EXCEPTIONS
  code: 0xdb
  min_count: 1
  mask_type: bitmask
  default: 0x0f
  masks:
  - {umask: 0x01, like: FPU_EXCEPTIONS.X87_RECLASS_MICROFAULTS}
  - {umask: 0x02, like: FPU_EXCEPTIONS.SSE_RETYPE_MICROFAULTS}
  - {umask: 0x04, like: FPU_EXCEPTIONS.SSE_RECLASS_MICROFAULTS}
  - {umask: 0x08, like: FPU_EXCEPTIONS.SSE_AND_X87_MICROTRAPS}
- {name: DR0_BREAKPOINTS, code: 0xdc, min_count: 1}
- {name: DR1_BREAKPOINTS, code: 0xdd, min_count: 1}
- {name: DR2_BREAKPOINTS, code: 0xde, min_count: 1}
- {name: DR3_BREAKPOINTS, code: 0xdf, min_count: 1}
- name: CACHE_BLOCK_COMMANDS
  code: 0xea
  min_count: 500
  mask_type: bitmask
  default: 0x3d
  masks:
  - {umask: 0x01, like: CACHE_BLOCK.VICTIM_WRITEBACK}
  - {umask: 0x04, like: CACHE_BLOCK.DCACHE_LOAD_MISS}
  - {umask: 0x08, like: CACHE_BLOCK.SHARED_ICACHE_REFILL}
  - {umask: 0x10, like: CACHE_BLOCK.READ_BLOCK_MODIFIED}
  - {umask: 0x20, like: CACHE_BLOCK.READ_TO_DIRTY}
