name: AMD64 family10
layout: amd
counters: 4
cpus:
- {vendor: AuthenticAMD, family: 0x10}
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
  - {umask: 0x3f, like: DISPATCHED_FPU.ALL}
- {name: CYCLES_FPU_EMPTY, code: 0x01, min_count: 500}
- {name: DISPATCHED_FPU_OPS_FAST_FLAG, code: 0x02, min_count: 500}
- name: RETIRED_SSE_OPS
  code: 0x03
  min_count: 500
  mask_type: bitmask
  default: 0x7f
  masks:
  - {umask: 0x01, like: RETIRED_SSE_OPERATIONS.SINGLE_ADD_SUB_OPS}
  - {umask: 0x02, like: RETIRED_SSE_OPERATIONS.SINGLE_MUL_OPS}
  - {umask: 0x04, like: RETIRED_SSE_OPERATIONS.SINGLE_DIV_OPS}
  - {umask: 0x08, like: RETIRED_SSE_OPERATIONS.DOUBLE_ADD_SUB_OPS}
  - {umask: 0x10, like: RETIRED_SSE_OPERATIONS.DOUBLE_MUL_OPS}
  - {umask: 0x20, like: RETIRED_SSE_OPERATIONS.DOUBLE_DIV_OPS}
  - {umask: 0x40, like: RETIRED_SSE_OPERATIONS.OP_TYPE}
- name: RETIRED_MOVE_OPS
  code: 0x04
  min_count: 500
  mask_type: bitmask
  default: 0x0f
  masks:
  - {umask: 0x01, like: RETIRED_MOVE_OPS.LOW_QW_MOVE_UOPS}
  - {umask: 0x02, like: RETIRED_MOVE_OPS.HIGH_QW_MOVE_UOPS}
  - {umask: 0x04, like: RETIRED_MOVE_OPS.ALL_OTHER_MERGING_MOVE_UOPS}
  - {umask: 0x08, like: RETIRED_MOVE_OPS.ALL_OTHER_MOVE_UOPS}
- name: RETIRED_SERIALIZING_OPS
  code: 0x05
  min_count: 500
  mask_type: bitmask
  default: 0x0f
  masks:
  - {umask: 0x01, like: RETIRED_SERIALIZING_OPS.SSE_BOTTOM_EXECUTING_UOPS}
  - {umask: 0x02, like: RETIRED_SERIALIZING_OPS.SSE_BOTTOM_SERIALIZING_UOPS}
  - {umask: 0x04, like: RETIRED_SERIALIZING_OPS.X87_BOTTOM_EXECUTING_UOPS}
  - {umask: 0x08, like: RETIRED_SERIALIZING_OPS.X87_BOTTOM_SERIALIZING_UOPS}
- name: SERIAL_UOPS_IN_FP_SCHED
  code: 0x06
  min_count: 500
  mask_type: bitmask
  default: 0x03
  masks:
  - {umask: 0x01, like: FP_SCHEDULER_CYCLES.BOTTOM_EXECUTE_CYCLES}
  - {umask: 0x02, like: FP_SCHEDULER_CYCLES.BOTTOM_SERIALIZING_CYCLES}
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
  default: 0x0f
  masks:
  - {umask: 0x01, like: LOCKED_OPS.EXECUTED}
  - {umask: 0x02, like: LOCKED_OPS.CYCLES_SPECULATIVE_PHASE}
  - {umask: 0x04, like: LOCKED_OPS.CYCLES_NON_SPECULATIVE_PHASE}
  - {umask: 0x08, like: LOCKED_OPS.CYCLES_WAITING}
- {name: RETIRED_CLFLUSH_INSTRUCTIONS, code: 0x26, min_count: 500}
- {name: RETIRED_CPUID_INSTRUCTIONS, code: 0x27, min_count: 500}
- name: CANCELLED_STORE_TO_LOAD
  code: 0x2a
  min_count: 500
  mask_type: bitmask
  default: 0x07
  masks:
  - {umask: 0x01, like: CANCELLED_STORE_TO_LOAD_FORWARD_OPERATIONS.ADDRESS_MISMATCHES}
  - {umask: 0x02, like: CANCELLED_STORE_TO_LOAD_FORWARD_OPERATIONS.STORE_IS_SMALLER_THAN_LOAD}
  - {umask: 0x04, like: CANCELLED_STORE_TO_LOAD_FORWARD_OPERATIONS.MISALIGNED}
- {name: SMIS_RECEIVED, code: 0x2b, min_count: 500}
- {name: DATA_CACHE_ACCESSES, code: 0x40, min_count: 500}
- {name: DATA_CACHE_MISSES, code: 0x41, min_count: 500}
- name: DATA_CACHE_REFILLS_FROM_L2_OR_NORTHBRIDGE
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
- name: DATA_CACHE_REFILLS_FROM_NORTHBRIDGE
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
  - {umask: 0x20, like: DATA_CACHE_LINES_EVICTED.BY_PREFETCHNTA}
  - {umask: 0x40, like: DATA_CACHE_LINES_EVICTED.NOT_BY_PREFETCHNTA}
- name: L1_DTLB_MISS_AND_L2_DTLB_HIT
  code: 0x45
  min_count: 500
  mask_type: bitmask
  default: 0x07
  masks:
  - {umask: 0x01, like: L1_DTLB_MISS_AND_L2_DTLB_HIT.L2_4K_TLB_HIT}
  - {umask: 0x02, like: L1_DTLB_MISS_AND_L2_DTLB_HIT.L2_2M_TLB_HIT}
  - {umask: 0x04, like: L1_DTLB_MISS_AND_L2_DTLB_HIT.L2_1G_TLB_HIT}
- name: L1_DTLB_AND_L2_DTLB_MISS
  code: 0x46
  min_count: 500
  mask_type: bitmask
  default: 0x07
  masks:
  - {umask: 0x01, like: L1_DTLB_AND_L2_DTLB_MISS.4K_TLB_RELOAD}
  - {umask: 0x02, like: L1_DTLB_AND_L2_DTLB_MISS.2M_TLB_RELOAD}
  - {umask: 0x04, like: L1_DTLB_AND_L2_DTLB_MISS.1G_TLB_RELOAD}
- {name: MISALIGNED_ACCESSES, code: 0x47, min_count: 500}
- {name: MICRO_ARCH_LATE_CANCEL_ACCESS, code: 0x48, min_count: 500}
- {name: MICRO_ARCH_EARLY_CANCEL_ACCESS, code: 0x49, min_count: 500}
- name: "1_BIT_ECC_ERRORS"
  code: 0x4a
  min_count: 500
  mask_type: bitmask
  default: 0x0f
  masks:
  - {umask: 0x01, like: SCRUBBER_SINGLE_BIT_ECC_ERRORS.SCRUBBER_ERROR}
  - {umask: 0x02, like: SCRUBBER_SINGLE_BIT_ECC_ERRORS.PIGGYBACK_ERROR}
  - {umask: 0x04, like: SCRUBBER_SINGLE_BIT_ECC_ERRORS.LOAD_PIPE_ERROR}
  - {umask: 0x08, like: SCRUBBER_SINGLE_BIT_ECC_ERRORS.STORE_WRITE_PIPE_ERROR}
- name: PREFETCH_INSTRUCTIONS_DISPATCHED
  code: 0x4b
  min_count: 500
  mask_type: bitmask
  default: 0x07
  masks:
  - {umask: 0x01, like: PREFETCH_INSTRUCTIONS_DISPATCHED.LOAD}
  - {umask: 0x02, like: PREFETCH_INSTRUCTIONS_DISPATCHED.STORE}
  - {umask: 0x04, like: PREFETCH_INSTRUCTIONS_DISPATCHED.NTA}
- name: LOCKED_INSTRUCTIONS_DCACHE_MISSES
  code: 0x4c
  min_count: 500
  mask_type: bitmask
  masks:
  - {umask: 0x02, like: DCACHE_MISSES_BY_LOCKED_INSTRUCTIONS.DATA_CACHE_MISSES_BY_LOCKED_INSTRUCTIONS}
- name: L1_DTLB_HIT
  code: 0x4d
  min_count: 500
  mask_type: bitmask
  default: 0x07
  masks:
  - {umask: 0x01, like: L1_DTLB_HIT.L1_4K_TLB_HIT}
  - {umask: 0x02, like: L1_DTLB_HIT.L1_2M_TLB_HIT}
  - {umask: 0x04, like: L1_DTLB_HIT.L1_1G_TLB_HIT}
- name: INEFFECTIVE_SW_PREFETCHES
  code: 0x52
  min_count: 500
  mask_type: bitmask
  default: 0x09
  masks:
  - {umask: 0x01, like: INEFFECTIVE_SW_PREFETCHES.SW_PREFETCH_HIT_IN_L1}
  - {umask: 0x08, like: INEFFECTIVE_SW_PREFETCHES.SW_PREFETCH_HIT_IN_L2}
- {name: GLOBAL_TLB_FLUSHES, code: 0x54, min_count: 500}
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
- name: MAB_REQS
  code: 0x68
  min_count: 500
  default: 0x00
  masks:
  - {umask: 0x00, like: MAB_REQUESTS.BUFFER_0}
  - {umask: 0x01, like: MAB_REQUESTS.BUFFER_1}
  - {umask: 0x02, like: MAB_REQUESTS.BUFFER_2}
  - {umask: 0x03, like: MAB_REQUESTS.BUFFER_3}
  - {umask: 0x04, like: MAB_REQUESTS.BUFFER_4}
  - {umask: 0x05, like: MAB_REQUESTS.BUFFER_5}
  - {umask: 0x06, like: MAB_REQUESTS.BUFFER_6}
  - {umask: 0x07, like: MAB_REQUESTS.BUFFER_7}
  - {umask: 0x08, like: MAB_REQUESTS.BUFFER_8}
  - {umask: 0x09, like: MAB_REQUESTS.BUFFER_9}
- name: MAB_WAIT
  code: 0x69
  min_count: 500
  default: 0x00
  masks:
  - {umask: 0x00, like: MAB_WAIT_CYCLES.BUFFER_0}
  - {umask: 0x01, like: MAB_WAIT_CYCLES.BUFFER_1}
  - {umask: 0x02, like: MAB_WAIT_CYCLES.BUFFER_2}
  - {umask: 0x03, like: MAB_WAIT_CYCLES.BUFFER_3}
  - {umask: 0x04, like: MAB_WAIT_CYCLES.BUFFER_4}
  - {umask: 0x05, like: MAB_WAIT_CYCLES.BUFFER_5}
  - {umask: 0x06, like: MAB_WAIT_CYCLES.BUFFER_6}
  - {umask: 0x07, like: MAB_WAIT_CYCLES.BUFFER_7}
  - {umask: 0x08, like: MAB_WAIT_CYCLES.BUFFER_8}
  - {umask: 0x09, like: MAB_WAIT_CYCLES.BUFFER_9}
- name: NORTHBRIDGE_READ_RESPONSES
  code: 0x6c
  min_count: 500
  mask_type: bitmask
  default: 0x1f
  masks:
  - {umask: 0x01, like: SYSTEM_READ_RESPONSES.EXCLUSIVE}
  - {umask: 0x02, like: SYSTEM_READ_RESPONSES.MODIFIED}
  - {umask: 0x04, like: SYSTEM_READ_RESPONSES.SHARED}
  - {umask: 0x08, like: SYSTEM_READ_RESPONSES.OWNED}
  - {umask: 0x10, like: SYSTEM_READ_RESPONSES.DATA_ERROR}
- name: OCTWORD_WRITE_TRANSFERS
  code: 0x6d
  min_count: 500
  mask_type: bitmask
  masks:
  - {umask: 0x01, like: QUADWORDS_WRITTEN_TO_SYSTEM.QUADWORD_WRITE_TRANSFER}
- {name: CPU_CLK_UNHALTED, code: 0x76, min_count: 50000}
- name: REQUESTS_TO_L2
  code: 0x7d
  min_count: 500
  mask_type: bitmask
  default: 0x3f
  masks:
  - {umask: 0x01, like: REQUESTS_TO_L2.INSTRUCTIONS}
  - {umask: 0x02, like: REQUESTS_TO_L2.DATA}
  - {umask: 0x04, like: REQUESTS_TO_L2.TLB_WALK}
  - {umask: 0x08, like: REQUESTS_TO_L2.SNOOP}
  - {umask: 0x10, like: REQUESTS_TO_L2.CANCELLED}
  - {umask: 0x20, like: REQUESTS_TO_L2.HW_PREFETCH_FROM_DC}
- name: L2_CACHE_MISS
  code: 0x7e
  min_count: 500
  mask_type: bitmask
  default: 0x0f
  masks:
  - {umask: 0x01, like: L2_CACHE_MISS.INSTRUCTIONS}
  - {umask: 0x02, like: L2_CACHE_MISS.DATA}
  - {umask: 0x04, like: L2_CACHE_MISS.TLB_WALK}
  - {umask: 0x08, like: L2_CACHE_MISS.HW_PREFETCH_FROM_DC}
- name: L2_CACHE_FILL_WRITEBACK
  code: 0x7f
  min_count: 500
  mask_type: bitmask
  default: 0x03
  masks:
  - {umask: 0x01, like: L2_FILL_WRITEBACK.L2_FILLS}
  - {umask: 0x02, like: L2_FILL_WRITEBACK.L2_WRITEBACKS}
- name: PAGE_SIZE_MISMATCHES
  code: 0x165
  min_count: 500
  mask_type: bitmask
  default: 0x07
  masks:
  - {umask: 0x01, like: PAGE_SIZE_MISMATCHES.GUEST_LARGER}
  - {umask: 0x02, like: PAGE_SIZE_MISMATCHES.MTRR_MISMATCH}
  - {umask: 0x04, like: PAGE_SIZE_MISMATCHES.HOST_LARGER}
- {name: INSTRUCTION_CACHE_FETCHES, code: 0x80, min_count: 500}
- {name: INSTRUCTION_CACHE_MISSES, code: 0x81, min_count: 500}
- {name: INSTRUCTION_CACHE_REFILLS_FROM_L2, code: 0x82, min_count: 500}
- {name: INSTRUCTION_CACHE_REFILLS_FROM_SYSTEM, code: 0x83, min_count: 500}
- {name: L1_ITLB_MISS_AND_L2_ITLB_HIT, code: 0x84, min_count: 500}
- name: L1_ITLB_MISS_AND_L2_ITLB_MISS
  code: 0x85
  min_count: 500
  mask_type: bitmask
  default: 0x03
  masks:
  - {umask: 0x01, like: L1_ITLB_MISS_AND_L2_ITLB_MISS.4K_PAGE_FETCHES}
  - {umask: 0x02, like: L1_ITLB_MISS_AND_L2_ITLB_MISS.2M_PAGE_FETCHES}
- {name: PIPELINE_RESTART_DUE_TO_INSTRUCTION_STREAM_PROBE, code: 0x86, min_count: 500}
- {name: INSTRUCTION_FETCH_STALL, code: 0x87, min_count: 500}
- {name: RETURN_STACK_HITS, code: 0x88, min_count: 500}
- {name: RETURN_STACK_OVERFLOWS, code: 0x89, min_count: 500}
- {name: INSTRUCTION_CACHE_VICTIMS, code: 0x8b, min_count: 500}
- name: INSTRUCTION_CACHE_INVALIDATED
  code: 0x8c
  min_count: 500
  mask_type: bitmask
  default: 0x03
  masks:
  - {umask: 0x01, like: INSTRUCTION_CACHE_LINES_INVALIDATED.INVALIDATING_PROBE_NO_IN_FLIGHT}
  - {umask: 0x02, like: INSTRUCTION_CACHE_LINES_INVALIDATED.INVALIDATING_PROBE_ONE_OR_MORE_IN_FLIGHT}
- {name: ITLB_RELOADS, code: 0x99, min_count: 500}
- {name: ITLB_RELOADS_ABORTED, code: 0x9a, min_count: 500}
- {name: RETIRED_INSTRUCTIONS, code: 0xc0, min_count: 50000}
- {name: RETIRED_UOPS, code: 0xc1, min_count: 50000}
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
  default: 0x07
  masks:
  - {umask: 0x01, like: RETIRED_MMX_AND_FP_INSTRUCTIONS.X87}
  - {umask: 0x02, like: RETIRED_MMX_AND_FP_INSTRUCTIONS.MMX_AND_3DNOW}
  - {umask: 0x04, like: RETIRED_MMX_AND_FP_INSTRUCTIONS.PACKED_SSE_AND_SSE2}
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
- {name: INTERRUPTS_TAKEN, code: 0xcf, min_count: 500}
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
  min_count: 500
  mask_type: bitmask
  default: 0x0f
  masks:
  - {umask: 0x01, like: FPU_EXCEPTIONS.X87_RECLASS_MICROFAULTS}
  - {umask: 0x02, like: FPU_EXCEPTIONS.SSE_RETYPE_MICROFAULTS}
  - {umask: 0x04, like: FPU_EXCEPTIONS.SSE_RECLASS_MICROFAULTS}
  - {umask: 0x08, like: FPU_EXCEPTIONS.SSE_AND_X87_MICROTRAPS}
- {name: DR0_BREAKPOINTS, code: 0xdc, min_count: 500}
- {name: DR1_BREAKPOINTS, code: 0xdd, min_count: 500}
- {name: DR2_BREAKPOINTS, code: 0xde, min_count: 500}
- {name: DR3_BREAKPOINTS, code: 0xdf, min_count: 500}
- name: RETIRED_X87_FLOATING_POINT_OPERATIONS
  code: 0x1c0
  min_count: 500
  mask_type: bitmask
  default: 0x07
  masks:
  - {umask: 0x01, like: RETIRED_X87_OPS.ADD_SUB_OPS}
  - {umask: 0x02, like: RETIRED_X87_OPS.MUL_OPS}
  - {umask: 0x04, like: RETIRED_X87_OPS.DIV_OPS}
- {name: IBS_OPS_TAGGED, code: 0x1cf, min_count: 500000}
- {name: LFENCE_INSTRUCTIONS_RETIRED, code: 0x1d3, min_count: 500}
- {name: SFENCE_INSTRUCTIONS_RETIRED, code: 0x1d4, min_count: 500}
- {name: MFENCE_INSTRUCTIONS_RETIRED, code: 0x1d5, min_count: 500}
- name: DRAM_ACCESSES
  code: 0xe0
  min_count: 500
  mask_type: bitmask
  default: 0x3f
  masks:
  - {umask: 0x01, like: DRAM_ACCESSES_PAGE.HIT}
  - {umask: 0x02, like: DRAM_ACCESSES_PAGE.MISS}
  - {umask: 0x04, like: DRAM_ACCESSES_PAGE.CONFLICT}
  - {umask: 0x08, like: DRAM_ACCESSES_PAGE.DCT1_PAGE_HIT}
  - {umask: 0x10, like: DRAM_ACCESSES_PAGE.DCT1_PAGE_MISS}
  - {umask: 0x20, like: DRAM_ACCESSES_PAGE.DCT1_PAGE_CONFLICT}
- name: MEMORY_CONTROLLER_PAGE_TABLE_OVERFLOWS
  code: 0xe1
  min_count: 500
  mask_type: bitmask
  default: 0x03
  masks:
  - {umask: 0x01, like: MEMORY_CONTROLLER_PAGE_TABLE_OVERFLOWS.DCT0_PAGE_TABLE_OVERFLOW}
  - {umask: 0x02, like: MEMORY_CONTROLLER_PAGE_TABLE_OVERFLOWS.DCT1_PAGE_TABLE_OVERFLOW}
- name: MEMORY_CONTROLLER_SLOT_MISSED
  code: 0xe2
  min_count: 500
  mask_type: bitmask
  default: 0x03
  masks:
  - {umask: 0x01, like: MEMORY_CONTROLLER_SLOT_MISSES.DCT0_COMMAND_SLOTS_MISSED}
  - {umask: 0x02, like: MEMORY_CONTROLLER_SLOT_MISSES.DCT1_COMMAND_SLOTS_MISSED}
- name: MEMORY_CONTROLLER_TURNAROUNDS
  code: 0xe3
  min_count: 500
  mask_type: bitmask
  default: 0x3f
  masks:
  - {umask: 0x01, like: MEMORY_CONTROLLER_TURNAROUNDS.CHIP_SELECT}
  - {umask: 0x02, like: MEMORY_CONTROLLER_TURNAROUNDS.READ_TO_WRITE}
  - {umask: 0x04, like: MEMORY_CONTROLLER_TURNAROUNDS.WRITE_TO_READ}
  - {umask: 0x08, like: MEMORY_CONTROLLER_TURNAROUNDS.DCT1_DIMM}
  - {umask: 0x10, like: MEMORY_CONTROLLER_TURNAROUNDS.DCT1_READ_TO_WRITE_TURNAROUND}
  - {umask: 0x20, like: MEMORY_CONTROLLER_TURNAROUNDS.DCT1_WRITE_TO_READ_TURNAROUND}
- name: MEMORY_CONTROLLER_BYPASS_COUNTER_SATURATION
  code: 0xe4
  min_count: 500
  mask_type: bitmask
  default: 0x0f
  masks:
  - {umask: 0x01, like: MEMORY_CONTROLLER_BYPASS.HIGH_PRIORITY}
  - {umask: 0x02, like: MEMORY_CONTROLLER_BYPASS.LOW_PRIORITY}
  - {umask: 0x04, like: MEMORY_CONTROLLER_BYPASS.DRAM_INTERFACE}
  - {umask: 0x08, like: MEMORY_CONTROLLER_BYPASS.DRAM_QUEUE}
- name: THERMAL_STATUS
  code: 0xe8
  min_count: 500
  mask_type: bitmask
  default: 0x7c
  masks:
  - {umask: 0x04, like: THERMAL_STATUS_AND_ECC_ERRORS.CLKS_DIE_TEMP_TOO_HIGH}
  - {umask: 0x08, like: THERMAL_STATUS_AND_ECC_ERRORS.CLKS_TEMP_THRESHOLD_EXCEEDED}
  - {umask: 0x10, like: THERMAL_STATUS_AND_ECC_ERRORS.STC_TRIP_POINTS_CROSSED}
  - {umask: 0x20, like: THERMAL_STATUS_AND_ECC_ERRORS.CLOCKS_HTC_P_STATE_INACTIVE}
  - {umask: 0x40, like: THERMAL_STATUS_AND_ECC_ERRORS.CLOCKS_HTC_P_STATE_ACTIVE}
- name: CPU_IO_REQUESTS_TO_MEMORY_IO
  code: 0xe9
  min_count: 500
  mask_type: bitmask
  default: 0xa2
  masks:
  - {umask: 0xa1}
  - {umask: 0xa2}
  - {umask: 0xa3}
  - {umask: 0xa4}
  - {umask: 0xa5}
  - {umask: 0xa8}
  - {umask: 0xaa}
  - {umask: 0xac}
  - {umask: 0xaf}
  - {umask: 0x91}
  - {umask: 0x92}
  - {umask: 0x93}
  - {umask: 0x94}
  - {umask: 0x95}
  - {umask: 0x98}
  - {umask: 0x9a}
  - {umask: 0x9c}
  - {umask: 0x9f}
  - {umask: 0xb1}
  - {umask: 0xb2}
  - {umask: 0xb3}
  - {umask: 0xb4}
  - {umask: 0xb5}
  - {umask: 0xb8}
  - {umask: 0xba}
  - {umask: 0xbc}
  - {umask: 0xbf}
  - {umask: 0x61}
  - {umask: 0x64}
  - {umask: 0x65}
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
- name: SIZED_COMMANDS
  code: 0xeb
  min_count: 500
  mask_type: bitmask
  default: 0x3f
  masks:
  - {umask: 0x01, like: SIZED_COMMANDS.NON_POSTED_WRITE_BYTE}
  - {umask: 0x02, like: SIZED_COMMANDS.NON_POSTED_WRITE_DWORD}
  - {umask: 0x04, like: SIZED_COMMANDS.POSTED_WRITE_BYTE}
  - {umask: 0x08, like: SIZED_COMMANDS.POSTED_WRITE_DWORD}
  - {umask: 0x10, like: SIZED_COMMANDS.READ_BYTE_4_BYTES}
  - {umask: 0x20, like: SIZED_COMMANDS.READ_DWORD_1_16_DWORDS}
- name: PROBE_RESPONSES_AND_UPSTREAM_REQUESTS
  code: 0xec
  min_count: 500
  mask_type: bitmask
  default: 0xff
  masks:
  - {umask: 0x01, like: PROBE.MISS}
  - {umask: 0x02, like: PROBE.HIT_CLEAN}
  - {umask: 0x04, like: PROBE.HIT_DIRTY_NO_MEMORY_CANCEL}
  - {umask: 0x08, like: PROBE.HIT_DIRTY_WITH_MEMORY_CANCEL}
  - {umask: 0x10, like: PROBE.UPSTREAM_DISPLAY_REFRESH_READS}
  - {umask: 0x20, like: PROBE.UPSTREAM_NON_DISPLAY_REFRESH_READS}
  - {umask: 0x40, like: PROBE.UPSTREAM_WRITES}
  - {umask: 0x80, like: PROBE.UPSTREAM_NON_ISOC_WRITES}
- name: GART_EVENTS
  code: 0xee
  min_count: 500
  mask_type: bitmask
  default: 0xff
  masks:
  - {umask: 0x01, like: GART.APERTURE_HIT_FROM_CPU}
  - {umask: 0x02, like: GART.APERTURE_HIT_FROM_IO}
  - {umask: 0x04, like: GART.MISS}
  - {umask: 0x08, like: GART.REQUEST_HIT_TABLE_WALK}
  - {umask: 0x10, like: GART.DEV_HIT}
  - {umask: 0x20, like: GART.DEV_MISS}
  - {umask: 0x40, like: GART.DEV_ERROR}
  - {umask: 0x80, like: GART.MULTIPLE_TABLE_WALK}
- name: MEMORY_CONTROLLER_REQUESTS
  code: 0x1f0
  min_count: 500
  mask_type: bitmask
  default: 0x78
  masks:
  - {umask: 0x01, like: MEMORY_CONTROLLER_REQUESTS.WRITE_REQUESTS}
  - {umask: 0x02, like: MEMORY_CONTROLLER_REQUESTS.READ_REQUESTS}
  - {umask: 0x04, like: MEMORY_CONTROLLER_REQUESTS.PREFETCH_REQUESTS}
  - {umask: 0x08, like: MEMORY_CONTROLLER_REQUESTS.32_BYTES_WRITES}
  - {umask: 0x10, like: MEMORY_CONTROLLER_REQUESTS.64_BYTES_WRITES}
  - {umask: 0x20, like: MEMORY_CONTROLLER_REQUESTS.32_BYTES_READS}
  - {umask: 0x40, like: MEMORY_CONTROLLER_REQUESTS.64_BYTES_READS}
  - {umask: 0x80, like: MEMORY_CONTROLLER_REQUESTS.READ_REQUESTS_WHILE_WRITES_REQUESTS}
- name: CPU_DRAM_REQUEST_TO_NODE
  code: 0x1e0
  min_count: 500
  mask_type: bitmask
  default: 0xff
  masks:
  - {umask: 0x01, like: CPU_TO_DRAM_REQUESTS_TO_TARGET_NODE.LOCAL_TO_0}
  - {umask: 0x02, like: CPU_TO_DRAM_REQUESTS_TO_TARGET_NODE.LOCAL_TO_1}
  - {umask: 0x04, like: CPU_TO_DRAM_REQUESTS_TO_TARGET_NODE.LOCAL_TO_2}
  - {umask: 0x08, like: CPU_TO_DRAM_REQUESTS_TO_TARGET_NODE.LOCAL_TO_3}
  - {umask: 0x10, like: CPU_TO_DRAM_REQUESTS_TO_TARGET_NODE.LOCAL_TO_4}
  - {umask: 0x20, like: CPU_TO_DRAM_REQUESTS_TO_TARGET_NODE.LOCAL_TO_5}
  - {umask: 0x40, like: CPU_TO_DRAM_REQUESTS_TO_TARGET_NODE.LOCAL_TO_6}
  - {umask: 0x80, like: CPU_TO_DRAM_REQUESTS_TO_TARGET_NODE.LOCAL_TO_7}
- name: IO_DRAM_REQUEST_TO_NODE
  code: 0x1e1
  min_count: 500
  mask_type: bitmask
  default: 0xff
  masks:
  - {umask: 0x01, like: IO_TO_DRAM_REQUESTS_TO_TARGET_NODE.LOCAL_TO_0}
  - {umask: 0x02, like: IO_TO_DRAM_REQUESTS_TO_TARGET_NODE.LOCAL_TO_1}
  - {umask: 0x04, like: IO_TO_DRAM_REQUESTS_TO_TARGET_NODE.LOCAL_TO_2}
  - {umask: 0x08, like: IO_TO_DRAM_REQUESTS_TO_TARGET_NODE.LOCAL_TO_3}
  - {umask: 0x10, like: IO_TO_DRAM_REQUESTS_TO_TARGET_NODE.LOCAL_TO_4}
  - {umask: 0x20, like: IO_TO_DRAM_REQUESTS_TO_TARGET_NODE.LOCAL_TO_5}
  - {umask: 0x40, like: IO_TO_DRAM_REQUESTS_TO_TARGET_NODE.LOCAL_TO_6}
  - {umask: 0x80, like: IO_TO_DRAM_REQUESTS_TO_TARGET_NODE.LOCAL_TO_7}
- name: CPU_READ_COMMAND_LATENCY_NODE_0_3
  code: 0x1e2
  min_count: 500
  mask_type: bitmask
  default: 0xff
  masks:
  - {umask: 0x01, like: CPU_READ_COMMAND_LATENCY_TO_TARGET_NODE_0_3.READ_BLOCK}
  - {umask: 0x02, like: CPU_READ_COMMAND_LATENCY_TO_TARGET_NODE_0_3.READ_BLOCK_SHARED}
  - {umask: 0x04, like: CPU_READ_COMMAND_LATENCY_TO_TARGET_NODE_0_3.READ_BLOCK_MODIFIED}
  - {umask: 0x08, like: CPU_READ_COMMAND_LATENCY_TO_TARGET_NODE_0_3.CHANGE_TO_DIRTY}
  - {umask: 0x10, like: CPU_READ_COMMAND_LATENCY_TO_TARGET_NODE_0_3.LOCAL_TO_0}
  - {umask: 0x20, like: CPU_READ_COMMAND_LATENCY_TO_TARGET_NODE_0_3.LOCAL_TO_1}
  - {umask: 0x40, like: CPU_READ_COMMAND_LATENCY_TO_TARGET_NODE_0_3.LOCAL_TO_2}
  - {umask: 0x80, like: CPU_READ_COMMAND_LATENCY_TO_TARGET_NODE_0_3.LOCAL_TO_3}
- name: CPU_READ_COMMAND_REQUEST_NODE_0_3
  code: 0x1e3
  min_count: 500
  mask_type: bitmask
  default: 0xff
  masks:
  - {umask: 0x01, like: CPU_READ_COMMAND_REQUESTS_TO_TARGET_NODE_0_3.READ_BLOCK}
  - {umask: 0x02, like: CPU_READ_COMMAND_REQUESTS_TO_TARGET_NODE_0_3.READ_BLOCK_SHARED}
  - {umask: 0x04, like: CPU_READ_COMMAND_REQUESTS_TO_TARGET_NODE_0_3.READ_BLOCK_MODIFIED}
  - {umask: 0x08, like: CPU_READ_COMMAND_REQUESTS_TO_TARGET_NODE_0_3.CHANGE_TO_DIRTY}
  - {umask: 0x10, like: CPU_READ_COMMAND_REQUESTS_TO_TARGET_NODE_0_3.LOCAL_TO_0}
  - {umask: 0x20, like: CPU_READ_COMMAND_REQUESTS_TO_TARGET_NODE_0_3.LOCAL_TO_1}
  - {umask: 0x40, like: CPU_READ_COMMAND_REQUESTS_TO_TARGET_NODE_0_3.LOCAL_TO_2}
  - {umask: 0x80, like: CPU_READ_COMMAND_REQUESTS_TO_TARGET_NODE_0_3.LOCAL_TO_3}
- name: CPU_READ_COMMAND_LATENCY_NODE_4_7
  code: 0x1e4
  min_count: 500
  mask_type: bitmask
  default: 0xff
  masks:
  - {umask: 0x01, like: CPU_READ_COMMAND_LATENCY_TO_TARGET_NODE_4_7.READ_BLOCK}
  - {umask: 0x02, like: CPU_READ_COMMAND_LATENCY_TO_TARGET_NODE_4_7.READ_BLOCK_SHARED}
  - {umask: 0x04, like: CPU_READ_COMMAND_LATENCY_TO_TARGET_NODE_4_7.READ_BLOCK_MODIFIED}
  - {umask: 0x08, like: CPU_READ_COMMAND_LATENCY_TO_TARGET_NODE_4_7.CHANGE_TO_DIRTY}
  - {umask: 0x10, like: CPU_READ_COMMAND_LATENCY_TO_TARGET_NODE_4_7.LOCAL_TO_4}
  - {umask: 0x20, like: CPU_READ_COMMAND_LATENCY_TO_TARGET_NODE_4_7.LOCAL_TO_5}
  - {umask: 0x40, like: CPU_READ_COMMAND_LATENCY_TO_TARGET_NODE_4_7.LOCAL_TO_6}
  - {umask: 0x80, like: CPU_READ_COMMAND_LATENCY_TO_TARGET_NODE_4_7.LOCAL_TO_7}
- name: CPU_READ_COMMAND_REQUEST_NODE_4_7
  code: 0x1e5
  min_count: 500
  mask_type: bitmask
  default: 0xff
  masks:
  - {umask: 0x01, like: CPU_READ_COMMAND_REQUESTS_TO_TARGET_NODE_4_7.READ_BLOCK}
  - {umask: 0x02, like: CPU_READ_COMMAND_REQUESTS_TO_TARGET_NODE_4_7.READ_BLOCK_SHARED}
  - {umask: 0x04, like: CPU_READ_COMMAND_REQUESTS_TO_TARGET_NODE_4_7.READ_BLOCK_MODIFIED}
  - {umask: 0x08, like: CPU_READ_COMMAND_REQUESTS_TO_TARGET_NODE_4_7.CHANGE_TO_DIRTY}
  - {umask: 0x10, like: CPU_READ_COMMAND_REQUESTS_TO_TARGET_NODE_4_7.LOCAL_TO_4}
  - {umask: 0x20, like: CPU_READ_COMMAND_REQUESTS_TO_TARGET_NODE_4_7.LOCAL_TO_5}
  - {umask: 0x40, like: CPU_READ_COMMAND_REQUESTS_TO_TARGET_NODE_4_7.LOCAL_TO_6}
  - {umask: 0x80, like: CPU_READ_COMMAND_REQUESTS_TO_TARGET_NODE_4_7.LOCAL_TO_7}
- name: CPU_COMMAND_LATENCY_TARGET
  code: 0x1e6
  min_count: 500
  mask_type: bitmask
  default: 0xf7
  masks:
  - {umask: 0x01, like: CPU_COMMAND_LATENCY_TO_TARGET_NODE_0_3_4_7.READ_SIZED}
  - {umask: 0x02, like: CPU_COMMAND_LATENCY_TO_TARGET_NODE_0_3_4_7.WRITE_SIZED}
  - {umask: 0x04, like: CPU_COMMAND_LATENCY_TO_TARGET_NODE_0_3_4_7.VICTIM_BLOCK}
  - {umask: 0x08, like: CPU_COMMAND_LATENCY_TO_TARGET_NODE_0_3_4_7.NODE_GROUP_SELECT}
  - {umask: 0x10, like: CPU_COMMAND_LATENCY_TO_TARGET_NODE_0_3_4_7.LOCAL_TO_0_4}
  - {umask: 0x20, like: CPU_COMMAND_LATENCY_TO_TARGET_NODE_0_3_4_7.LOCAL_TO_1_5}
  - {umask: 0x40, like: CPU_COMMAND_LATENCY_TO_TARGET_NODE_0_3_4_7.LOCAL_TO_2_6}
  - {umask: 0x80, like: CPU_COMMAND_LATENCY_TO_TARGET_NODE_0_3_4_7.LOCAL_TO_3_7}
- name: CPU_REQUEST_TARGET
  code: 0x1e7
  min_count: 500
  mask_type: bitmask
  default: 0xf7
  masks:
  - {umask: 0x01, like: CPU_REQUESTS_TO_TARGET_NODE_0_3_4_7.READ_SIZED}
  - {umask: 0x02, like: CPU_REQUESTS_TO_TARGET_NODE_0_3_4_7.WRITE_SIZED}
  - {umask: 0x04, like: CPU_REQUESTS_TO_TARGET_NODE_0_3_4_7.VICTIM_BLOCK}
  - {umask: 0x08, like: CPU_REQUESTS_TO_TARGET_NODE_0_3_4_7.NODE_GROUP_SELECT}
  - {umask: 0x10, like: CPU_REQUESTS_TO_TARGET_NODE_0_3_4_7.LOCAL_TO_0_4}
  - {umask: 0x20, like: CPU_REQUESTS_TO_TARGET_NODE_0_3_4_7.LOCAL_TO_1_5}
  - {umask: 0x40, like: CPU_REQUESTS_TO_TARGET_NODE_0_3_4_7.LOCAL_TO_2_6}
  - {umask: 0x80, like: CPU_REQUESTS_TO_TARGET_NODE_0_3_4_7.LOCAL_TO_3_7}
- name: HYPERTRANSPORT_LINK0_TRANSMIT_BANDWIDTH
  code: 0xf6
  min_count: 500
  mask_type: bitmask
  default: 0xbf
  masks:
  - {umask: 0x01, like: HYPERTRANSPORT_LINK0.COMMAND_DWORD_SENT}
  - {umask: 0x02, like: HYPERTRANSPORT_LINK0.DATA_DWORD_SENT}
  - {umask: 0x04, like: HYPERTRANSPORT_LINK0.BUFFER_RELEASE_DWORD_SENT}
  - {umask: 0x08, like: HYPERTRANSPORT_LINK0.NOP_DWORD_SENT}
  - {umask: 0x10, like: HYPERTRANSPORT_LINK0.ADDRESS_EXT_DWORD_SENT}
  - {umask: 0x20, like: HYPERTRANSPORT_LINK0.PER_PACKET_CRC_SENT}
  - {umask: 0x80}
- name: HYPERTRANSPORT_LINK1_TRANSMIT_BANDWIDTH
  code: 0xf7
  min_count: 500
  mask_type: bitmask
  default: 0xbf
  masks:
  - {umask: 0x01, like: HYPERTRANSPORT_LINK1.COMMAND_DWORD_SENT}
  - {umask: 0x02, like: HYPERTRANSPORT_LINK1.DATA_DWORD_SENT}
  - {umask: 0x04, like: HYPERTRANSPORT_LINK1.BUFFER_RELEASE_DWORD_SENT}
  - {umask: 0x08, like: HYPERTRANSPORT_LINK1.NOP_DWORD_SENT}
  - {umask: 0x10, like: HYPERTRANSPORT_LINK1.ADDRESS_EXT_DWORD_SENT}
  - {umask: 0x20, like: HYPERTRANSPORT_LINK1.PER_PACKET_CRC_SENT}
  - {umask: 0x80}
- name: HYPERTRANSPORT_LINK2_TRANSMIT_BANDWIDTH
  code: 0xf8
  min_count: 500
  mask_type: bitmask
  default: 0xbf
  masks:
  - {umask: 0x01, like: HYPERTRANSPORT_LINK2.COMMAND_DWORD_SENT}
  - {umask: 0x02, like: HYPERTRANSPORT_LINK2.DATA_DWORD_SENT}
  - {umask: 0x04, like: HYPERTRANSPORT_LINK2.BUFFER_RELEASE_DWORD_SENT}
  - {umask: 0x08, like: HYPERTRANSPORT_LINK2.NOP_DWORD_SENT}
  - {umask: 0x10, like: HYPERTRANSPORT_LINK2.ADDRESS_EXT_DWORD_SENT}
  - {umask: 0x20, like: HYPERTRANSPORT_LINK2.PER_PACKET_CRC_SENT}
  - {umask: 0x80}
- name: HYPERTRANSPORT_LINK3_TRANSMIT_BANDWIDTH
  code: 0x1f9
  min_count: 500
  mask_type: bitmask
  default: 0xbf
  masks:
  - {umask: 0x01, like: HYPERTRANSPORT_LINK3.COMMAND_DWORD_SENT}
  - {umask: 0x02, like: HYPERTRANSPORT_LINK3.DATA_DWORD_SENT}
  - {umask: 0x04, like: HYPERTRANSPORT_LINK3.BUFFER_RELEASE_DWORD_SENT}
  - {umask: 0x08, like: HYPERTRANSPORT_LINK3.NOP_DWORD_SENT}
  - {umask: 0x10, like: HYPERTRANSPORT_LINK3.ADDRESS_EXT_DWORD_SENT}
  - {umask: 0x20, like: HYPERTRANSPORT_LINK3.PER_PACKET_CRC_SENT}
  - {umask: 0x80}
- name: READ_REQUEST_L3_CACHE
  code: 0x4e0
  min_count: 500
  mask_type: bitmask
  default: 0xf7
  masks:
  - {umask: 0x01}
  - {umask: 0x02}
  - {umask: 0x04}
  - {umask: 0x10}
  - {umask: 0x20}
  - {umask: 0x40}
  - {umask: 0x80}
- name: L3_CACHE_MISSES
  code: 0x4e1
  min_count: 500
  mask_type: bitmask
  default: 0xf7
  masks:
  - {umask: 0x01}
  - {umask: 0x02}
  - {umask: 0x04}
  - {umask: 0x10}
  - {umask: 0x20}
  - {umask: 0x40}
  - {umask: 0x80}
- name: L3_FILLS_CAUSED_BY_L2_EVICTIONS
  code: 0x4e2
  min_count: 500
  mask_type: bitmask
  default: 0xff
  masks:
  - {umask: 0x01}
  - {umask: 0x02}
  - {umask: 0x04}
  - {umask: 0x08}
  - {umask: 0x10}
  - {umask: 0x20}
  - {umask: 0x40}
  - {umask: 0x80}
- name: L3_EVICTIONS
  code: 0x4e3
  min_count: 500
  mask_type: bitmask
  default: 0x0f
  masks:
  - {umask: 0x01, like: L3_EVICTIONS.SHARED}
  - {umask: 0x02, like: L3_EVICTIONS.EXCLUSIVE}
  - {umask: 0x04, like: L3_EVICTIONS.OWNED}
  - {umask: 0x08, like: L3_EVICTIONS.MODIFIED}
- name: NON_CANCELLED_L3_READ_REQUESTS
  code: 0x4ed
  min_count: 500
  mask_type: bitmask
  default: 0xf7
  masks:
  - {umask: 0x01}
  - {umask: 0x02}
  - {umask: 0x04}
  - {umask: 0x10}
  - {umask: 0x20}
  - {umask: 0x40}
  - {umask: 0x80}
