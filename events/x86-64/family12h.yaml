name: AMD64 family12h
layout: amd
counters: 4
cpus:
- {vendor: AuthenticAMD, family: 0x12}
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
  default: 0x87
  masks:
  - {umask: 0x01, like: MEMORY_REQUESTS.NON_CACHEABLE}
  - {umask: 0x02, like: MEMORY_REQUESTS.WRITE_COMBINING}
  - {umask: 0x04, like: MEMORY_REQUESTS.CACHE_DISABLED}
  - {umask: 0x80, like: MEMORY_REQUESTS.STREAMING_STORE}
- name: DATA_PREFETCHES
  code: 0x67
  min_count: 500
  mask_type: bitmask
  default: 0x03
  masks:
  - {umask: 0x01, like: DATA_PREFETCHES.CANCELLED}
  - {umask: 0x02, like: DATA_PREFETCHES.ATTEMPTED}
- name: NORTHBRIDGE_READ_RESPONSES
  code: 0x6c
  min_count: 500
  mask_type: bitmask
  default: 0x1f
  masks:
  - {umask: 0x01, like: NORTHBRIDGE_READ_RESPONSES.EXCLUSIVE}
  - {umask: 0x02, like: NORTHBRIDGE_READ_RESPONSES.MODIFIED}
  - {umask: 0x04, like: NORTHBRIDGE_READ_RESPONSES.SHARED}
  - {umask: 0x08, like: NORTHBRIDGE_READ_RESPONSES.OWNED}
  - {umask: 0x10, like: NORTHBRIDGE_READ_RESPONSES.DATA_ERROR}
- name: OCTWORD_WRITE_TRANSFERS
  code: 0x6d
  min_count: 500
  mask_type: bitmask
  masks:
  - {umask: 0x01, like: OCTWORDS_WRITTEN_TO_SYSTEM.OCTWORD_WRITE_TRANSFER}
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
  - {umask: 0x04, like: INSTRUCTION_CACHE_LINES_INVALIDATED.SMC_NO_INFLIGHT}
  - {umask: 0x08, like: INSTRUCTION_CACHE_LINES_INVALIDATED.SMC_INFLIGHT}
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
  - {umask: 0x04, like: RETIRED_MMX_AND_FP_INSTRUCTIONS.SSE_AND_SSE2}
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
- {name: LFENCE_INSTRUCTIONS_RETIRED, code: 0x1d3, min_count: 500}
- {name: SFENCE_INSTRUCTIONS_RETIRED, code: 0x1d4, min_count: 500}
- {name: MFENCE_INSTRUCTIONS_RETIRED, code: 0x1d5, min_count: 500}
- name: DRAM_ACCESSES
  code: 0xe0
  min_count: 500
  mask_type: bitmask
  default: 0xff
  masks:
  - {umask: 0x01, like: DRAM_ACCESSES_PAGE.DCT0_HIT}
  - {umask: 0x02, like: DRAM_ACCESSES_PAGE.DCT0_MISS}
  - {umask: 0x04, like: DRAM_ACCESSES_PAGE.DCT0_CONFLICT}
  - {umask: 0x08, like: DRAM_ACCESSES_PAGE.DCT1_PAGE_HIT}
  - {umask: 0x10, like: DRAM_ACCESSES_PAGE.DCT1_PAGE_MISS}
  - {umask: 0x20, like: DRAM_ACCESSES_PAGE.DCT1_PAGE_CONFLICT}
  - {umask: 0x40, like: DRAM_ACCESSES_PAGE.WRITE_REQUEST}
  - {umask: 0x80, like: DRAM_ACCESSES_PAGE.READ_REQUEST}
- name: DCT0_PAGE_TABLE_EVENTS
  code: 0xe1
  min_count: 500
  mask_type: bitmask
  default: 0x03
  masks:
  - {umask: 0x01, like: MEMORY_CONTROLLER_0_PAGE.PAGE_TABLE_OVERFLOW}
  - {umask: 0x02, like: MEMORY_CONTROLLER_0_PAGE.STALE_TABLE_ENTRY_HITS}
  - {umask: 0x04, like: MEMORY_CONTROLLER_0_PAGE.PAGE_TABLE_IDLE_CYCLE_LIMIT_INCREMENTED}
  - {umask: 0x08, like: MEMORY_CONTROLLER_0_PAGE.PAGE_TABLE_IDLE_CYCLE_LIMIT_DECREMENTED}
  - {umask: 0x10, like: MEMORY_CONTROLLER_0_PAGE.PAGE_TABLE_CLOSED_INACTIVITY}
- name: MEMORY_CONTROLLER_SLOT_MISSED
  code: 0xe2
  min_count: 500
  mask_type: bitmask
  default: 0xf0
  masks:
  - {umask: 0x10, like: MEMORY_CONTROLLER_SLOT_MISSES.DCT0_RBD}
  - {umask: 0x20, like: MEMORY_CONTROLLER_SLOT_MISSES.DCT1_RBD}
  - {umask: 0x40, like: MEMORY_CONTROLLER_SLOT_MISSES.DCT0_PREFETCH}
  - {umask: 0x80, like: MEMORY_CONTROLLER_SLOT_MISSES.DCT1_PREFETCH}
- name: MEMORY_CONTROLLER_TURNAROUNDS
  code: 0xe3
  min_count: 500
  mask_type: bitmask
  default: 0x1b
  masks:
  - {umask: 0x01, like: MEMORY_CONTROLLER_TURNAROUNDS.DCT0_READ_TO_WRITE}
  - {umask: 0x02, like: MEMORY_CONTROLLER_TURNAROUNDS.DCT0_WRITE_TO_READ}
  - {umask: 0x08, like: MEMORY_CONTROLLER_TURNAROUNDS.DCT1_READ_TO_WRITE}
  - {umask: 0x10, like: MEMORY_CONTROLLER_TURNAROUNDS.DCT1_WRITE_TO_READ}
- name: MEMORY_CONTROLLER_RBD_QUEUE_EVENTS
  code: 0xe4
  min_count: 500
  mask_type: bitmask
  default: 0x0c
  masks:
  - {umask: 0x04, like: MEMORY_CONTROLLER_RBD_QUEUE.COUNTER_REACHED}
  - {umask: 0x08, like: MEMORY_CONTROLLER_RBD_QUEUE.BANK_CLOSED}
- name: DCT1_PAGE_TABLE_EVENTS
  code: 0xe5
  min_count: 500
  mask_type: bitmask
  default: 0x1f
  masks:
  - {umask: 0x01, like: MEMORY_CONTROLLER_1_PAGE.PAGE_TABLE_OVERFLOW}
  - {umask: 0x02, like: MEMORY_CONTROLLER_1_PAGE.STALE_TABLE_ENTRY_HITS}
  - {umask: 0x04, like: MEMORY_CONTROLLER_1_PAGE.PAGE_TABLE_IDLE_CYCLE_LIMIT_INCREMENTED}
  - {umask: 0x08, like: MEMORY_CONTROLLER_1_PAGE.PAGE_TABLE_IDLE_CYCLE_LIMIT_DECREMENTED}
  - {umask: 0x10, like: MEMORY_CONTROLLER_1_PAGE.PAGE_TABLE_CLOSED_INACTIVITY}
- name: THERMAL_STATUS
  code: 0xe8
  min_count: 500
  mask_type: bitmask
  default: 0xe5
  masks:
  - {umask: 0x01, like: THERMAL_STATUS.MEMHOT_L_ASSERTIONS}
  - {umask: 0x04, like: THERMAL_STATUS.HTC_TRANSITIONS}
  - {umask: 0x20, like: THERMAL_STATUS.CLOCKS_HTC_P_STATE_INACTIVE}
  - {umask: 0x40, like: THERMAL_STATUS.CLOCKS_HTC_P_STATE_ACTIVE}
  - {umask: 0x80, like: THERMAL_STATUS.PROCHOT_L_ASSERTIONS}
- name: CPU_IO_REQUESTS_TO_MEMORY_IO
  code: 0xe9
  min_count: 500
  mask_type: bitmask
  default: 0x08
  masks:
  - {umask: 0x01, like: CPU_IO_REQUESTS_TO_MEMORY_IO.I_O_TO_I_O}
  - {umask: 0x02, like: CPU_IO_REQUESTS_TO_MEMORY_IO.I_O_TO_MEM}
  - {umask: 0x04, like: CPU_IO_REQUESTS_TO_MEMORY_IO.CPU_TO_I_O}
  - {umask: 0x08, like: CPU_IO_REQUESTS_TO_MEMORY_IO.CPU_TO_MEM}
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
  default: 0xbf
  masks:
  - {umask: 0x01, like: PROBE.MISS}
  - {umask: 0x02, like: PROBE.HIT_CLEAN}
  - {umask: 0x04, like: PROBE.HIT_DIRTY_NO_MEMORY_CANCEL}
  - {umask: 0x08, like: PROBE.HIT_DIRTY_WITH_MEMORY_CANCEL}
  - {umask: 0x10, like: PROBE.UPSTREAM_HIGH_PRIORITY_READS}
  - {umask: 0x20, like: PROBE.UPSTREAM_LOW_PRIORITY_READS}
  - {umask: 0x80, like: PROBE.UPSTREAM_LOW_PRIORITY_WRITES}
- name: DEV_EVENTS
  code: 0xee
  min_count: 500
  mask_type: bitmask
  default: 0x70
  masks:
  - {umask: 0x10, like: DEV.DEV_HIT}
  - {umask: 0x20, like: DEV.DEV_MISS}
  - {umask: 0x40, like: DEV.DEV_ERROR}
- name: MEMORY_CONTROLLER_REQUESTS
  code: 0x1f0
  min_count: 500
  mask_type: bitmask
  default: 0x78
  masks:
  - {umask: 0x01}
  - {umask: 0x02}
  - {umask: 0x04}
  - {umask: 0x08, like: MEMORY_CONTROLLER_REQUESTS.32_BYTES_WRITES}
  - {umask: 0x10, like: MEMORY_CONTROLLER_REQUESTS.64_BYTES_WRITES}
  - {umask: 0x20, like: MEMORY_CONTROLLER_REQUESTS.32_BYTES_READS}
  - {umask: 0x40, like: MEMORY_CONTROLLER_REQUESTS.64_BYTES_READS}
  - {umask: 0x80}
- name: SIDEBAND_SIGNALS
  code: 0x1e9
  min_count: 500
  mask_type: bitmask
  default: 0x1e
  masks:
  - {umask: 0x02, like: SIDEBAND_SIGNALS.STOPGRANT}
  - {umask: 0x04, like: SIDEBAND_SIGNALS.SHUTDOWN}
  - {umask: 0x08, like: SIDEBAND_SIGNALS.WBINVD}
  - {umask: 0x10, like: SIDEBAND_SIGNALS.INVD}
- name: INTERRUPT_EVENTS
  code: 0x1ea
  min_count: 500
  mask_type: bitmask
  default: 0xff
  masks:
  - {umask: 0x01, like: INTERRUPT_EVENTS.FIXED_AND_LPA}
  - {umask: 0x02, like: INTERRUPT_EVENTS.LPA}
  - {umask: 0x04, like: INTERRUPT_EVENTS.SMI}
  - {umask: 0x08, like: INTERRUPT_EVENTS.NMI}
  - {umask: 0x10, like: INTERRUPT_EVENTS.INIT}
  - {umask: 0x20, like: INTERRUPT_EVENTS.STARTUP}
  - {umask: 0x40, like: INTERRUPT_EVENTS.INT}
  - {umask: 0x80, like: INTERRUPT_EVENTS.EOI}
