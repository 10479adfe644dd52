name: AMD64 family15h
layout: amd
counters: 6
cpus:
- {vendor: AuthenticAMD, family: 0x15}
events:
- name: DISPATCHED_FPU_OPS
  code: 0x00
  counters: [3]
  min_count: 500
  mask_type: bitmask
  default: 0xff
  masks:
  - {umask: 0x01, like: DISPATCHED_FPU_OPS.OPS_PIPE0}
  - {umask: 0x02, like: DISPATCHED_FPU_OPS.OPS_PIPE1}
  - {umask: 0x04, like: DISPATCHED_FPU_OPS.OPS_PIPE2}
  - {umask: 0x08, like: DISPATCHED_FPU_OPS.OPS_PIPE3}
  - {umask: 0x10, like: DISPATCHED_FPU_OPS.OPS_DUAL_PIPE0}
  - {umask: 0x20, like: DISPATCHED_FPU_OPS.OPS_DUAL_PIPE1}
  - {umask: 0x40, like: DISPATCHED_FPU_OPS.OPS_DUAL_PIPE2}
  - {umask: 0x80, like: DISPATCHED_FPU_OPS.OPS_DUAL_PIPE3}
  - {umask: 0xff, like: DISPATCHED_FPU_OPS.ALL}
- {name: CYCLES_FPU_EMPTY, code: 0x01, counters: [3, 4, 5], min_count: 500}
- name: RETIRED_SSE_OPS
  code: 0x03
  counters: [3]
  min_count: 500
  mask_type: bitmask
  default: 0xff
  masks:
  - {umask: 0x01, like: RETIRED_SSE_OPS.SINGLE_ADD_SUB_OPS}
  - {umask: 0x02, like: RETIRED_SSE_OPS.SINGLE_MUL_OPS}
  - {umask: 0x04, like: RETIRED_SSE_OPS.SINGLE_DIV_OPS}
  - {umask: 0x08, like: RETIRED_SSE_OPS.SINGLE_MUL_ADD_OPS}
  - {umask: 0x10, like: RETIRED_SSE_OPS.DOUBLE_ADD_SUB_OPS}
  - {umask: 0x20, like: RETIRED_SSE_OPS.DOUBLE_MUL_OPS}
  - {umask: 0x40, like: RETIRED_SSE_OPS.DOUBLE_DIV_OPS}
  - {umask: 0x80, like: RETIRED_SSE_OPS.DOUBLE_MUL_ADD_OPS}
- name: MOVE_SCALAR_OPTIMIZATION
  code: 0x04
  counters: [3]
  min_count: 500
  mask_type: bitmask
  default: 0x0c
  masks:
  - {umask: 0x01, like: MOVE_SCALAR_OPTIMIZATION.SSE_MOVE_OPS}
  - {umask: 0x02, like: MOVE_SCALAR_OPTIMIZATION.SSE_MOVE_OPS_ELIM}
  - {umask: 0x04, like: MOVE_SCALAR_OPTIMIZATION.OPT_CAND}
  - {umask: 0x08, like: MOVE_SCALAR_OPTIMIZATION.SCALAR_OPS_OPTIMIZED}
- name: RETIRED_SERIALIZING_OPS
  code: 0x05
  counters: [3, 4, 5]
  min_count: 500
  mask_type: bitmask
  default: 0x0f
  masks:
  - {umask: 0x01, like: RETIRED_SERIALIZING_OPS.SSE_RETIRED}
  - {umask: 0x02, like: RETIRED_SERIALIZING_OPS.SSE_MISPREDICTED}
  - {umask: 0x04, like: RETIRED_SERIALIZING_OPS.X87_RETIRED}
  - {umask: 0x08, like: RETIRED_SERIALIZING_OPS.X87_MISPREDICTED}
- {name: BOTTOM_EXECUTE_OP, code: 0x06, counters: [3, 4, 5], min_count: 500}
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
- name: LOAD_Q_STORE_Q_FULL
  code: 0x23
  counters: [0, 1, 2]
  min_count: 500
  mask_type: bitmask
  default: 0x03
  masks:
  - {umask: 0x01, like: LOAD_Q_STORE_Q_FULL.LOAD_QUEUE}
  - {umask: 0x02, like: LOAD_Q_STORE_Q_FULL.STORE_QUEUE}
- name: LOCKED_OPS
  code: 0x24
  min_count: 500
  mask_type: bitmask
  default: 0x01
  masks:
  - {umask: 0x01, like: LOCKED_OPS.EXECUTED}
  - {umask: 0x04, like: LOCKED_OPS.CYCLES_NON_SPECULATIVE_PHASE}
  - {umask: 0x08, like: LOCKED_OPS.CYCLES_WAITING}
- {name: RETIRED_CLFLUSH_INSTRUCTIONS, code: 0x26, min_count: 500}
- {name: RETIRED_CPUID_INSTRUCTIONS, code: 0x27, min_count: 500}
- name: LS_DISPATCH
  code: 0x29
  min_count: 500
  mask_type: bitmask
  default: 0x07
  masks:
  - {umask: 0x01, like: LS_DISPATCH.LOADS}
  - {umask: 0x02, like: LS_DISPATCH.STORES}
  - {umask: 0x04, like: LS_DISPATCH.LOAD_OP_STORES}
- name: CANCELLED_STORE_TO_LOAD
  code: 0x2a
  min_count: 500
  mask_type: bitmask
  masks:
  - {umask: 0x01, like: CANCELLED_STORE_TO_LOAD.SIZE_ADDRESS_MISMATCHES}
- {name: SMIS_RECEIVED, code: 0x2b, min_count: 500}
- {name: EXECUTED_CFLUSH_INST, code: 0x30, min_count: 500}
- {name: DATA_CACHE_ACCESSES, code: 0x40, min_count: 500}
- name: DATA_CACHE_MISSES
  code: 0x41
  min_count: 500
  mask_type: bitmask
  default: 0x01
  masks:
  - {umask: 0x01, like: DATA_CACHE_MISSES.DC_MISS_STREAMING_STORE}
  - {umask: 0x02, like: DATA_CACHE_MISSES.STREAMING_STORE}
- name: DATA_CACHE_REFILLS_FROM_L2_OR_NORTHBRIDGE
  code: 0x42
  min_count: 500
  mask_type: bitmask
  default: 0x0b
  masks:
  - {umask: 0x01, like: DATA_CACHE_REFILLS_FROM_L2_OR_NORTHBRIDGE.GOOD}
  - {umask: 0x02, like: DATA_CACHE_REFILLS_FROM_L2_OR_NORTHBRIDGE.INVALID}
  - {umask: 0x08, like: DATA_CACHE_REFILLS_FROM_L2_OR_NORTHBRIDGE.READ_ERROR}
- {name: DATA_CACHE_REFILLS_FROM_NORTHBRIDGE, code: 0x43, counters: [0, 1, 2], min_count: 500}
- name: UNIFIED_TLB_HIT
  code: 0x45
  counters: [0, 1, 2]
  min_count: 50000
  mask_type: bitmask
  default: 0x77
  masks:
  - {umask: 0x01, like: UNIFIED_TLB_HIT.4K_DATA}
  - {umask: 0x02, like: UNIFIED_TLB_HIT.2M_DATA}
  - {umask: 0x04, like: UNIFIED_TLB_HIT.1G_DATA}
  - {umask: 0x10, like: UNIFIED_TLB_HIT.4K_INST}
  - {umask: 0x20, like: UNIFIED_TLB_HIT.2M_INST}
  - {umask: 0x40, like: UNIFIED_TLB_HIT.1G_INST}
  - {umask: 0x07}
  - {umask: 0x70}
  - {umask: 0x77, like: UNIFIED_TLB_HIT.ALL}
- name: UNIFIED_TLB_MISS
  code: 0x46
  counters: [0, 1, 2]
  min_count: 500
  mask_type: bitmask
  default: 0x77
  masks:
  - {umask: 0x01, like: UNIFIED_TLB_MISS.4K_DATA}
  - {umask: 0x02, like: UNIFIED_TLB_MISS.2M_DATA}
  - {umask: 0x04, like: UNIFIED_TLB_MISS.1GB_DATA}
  - {umask: 0x10, like: UNIFIED_TLB_MISS.4K_INST}
  - {umask: 0x20, like: UNIFIED_TLB_MISS.2M_INST}
  - {umask: 0x40, like: UNIFIED_TLB_MISS.1G_INST}
  - {umask: 0x07}
  - {umask: 0x70}
  - {umask: 0x77, like: UNIFIED_TLB_MISS.ALL}
- {name: MISALIGNED_ACCESSES, code: 0x47, min_count: 500}
- name: PREFETCH_INSTRUCTIONS_DISPATCHED
  code: 0x4b
  min_count: 500
  mask_type: bitmask
  default: 0x07
  masks:
  - {umask: 0x01, like: PREFETCH_INSTRUCTIONS_DISPATCHED.LOAD}
  - {umask: 0x02, like: PREFETCH_INSTRUCTIONS_DISPATCHED.STORE}
  - {umask: 0x04, like: PREFETCH_INSTRUCTIONS_DISPATCHED.NTA}
- name: INEFFECTIVE_SW_PREFETCHES
  code: 0x52
  min_count: 500
  mask_type: bitmask
  default: 0x09
  masks:
  - {umask: 0x01, like: INEFFECTIVE_SW_PREFETCHES.SW_PREFETCH_HIT_IN_L1}
  - {umask: 0x08, like: INEFFECTIVE_SW_PREFETCHES.SW_PREFETCH_HIT_IN_L2}
- name: MEMORY_REQUESTS
  code: 0x65
  counters: [0, 1, 2]
  min_count: 500
  mask_type: bitmask
  default: 0x83
  masks:
  - {umask: 0x01, like: MEMORY_REQUESTS.NON_CACHEABLE}
  - {umask: 0x02, like: MEMORY_REQUESTS.WRITE_COMBINING}
  - {umask: 0x80, like: MEMORY_REQUESTS.STREAMING_STORE}
- name: DATA_PREFETCHER
  code: 0x67
  counters: [0, 1, 2]
  min_count: 500
  mask_type: bitmask
  masks:
  - {umask: 0x02, like: DATA_PREFETCHER.ATTEMPTED}
- name: MAB_REQS
  code: 0x68
  counters: [0, 1, 2]
  min_count: 500
  mask_type: bitmask
  default: 0x01
  masks:
  - {umask: 0x01, like: MAB_REQS.BUFFER_BIT_0}
  - {umask: 0x02, like: MAB_REQS.BUFFER_BIT_1}
  - {umask: 0x04, like: MAB_REQS.BUFFER_BIT_2}
  - {umask: 0x08, like: MAB_REQS.BUFFER_BIT_3}
  - {umask: 0x10, like: MAB_REQS.BUFFER_BIT_4}
  - {umask: 0x20, like: MAB_REQS.BUFFER_BIT_5}
  - {umask: 0x40, like: MAB_REQS.BUFFER_BIT_6}
  - {umask: 0x80, like: MAB_REQS.BUFFER_BIT_7}
- name: MAB_WAIT
  code: 0x69
  counters: [0, 1, 2]
  min_count: 500
  mask_type: bitmask
  default: 0x01
  masks:
  - {umask: 0x01, like: MAB_WAIT.BUFFER_BIT_0}
  - {umask: 0x02, like: MAB_WAIT.BUFFER_BIT_1}
  - {umask: 0x04, like: MAB_WAIT.BUFFER_BIT_2}
  - {umask: 0x08, like: MAB_WAIT.BUFFER_BIT_3}
  - {umask: 0x10, like: MAB_WAIT.BUFFER_BIT_4}
  - {umask: 0x20, like: MAB_WAIT.BUFFER_BIT_5}
  - {umask: 0x40, like: MAB_WAIT.BUFFER_BIT_6}
  - {umask: 0x80, like: MAB_WAIT.BUFFER_BIT_7}
- name: SYSTEM_READ_RESPONSES
  code: 0x6c
  counters: [0, 1, 2]
  min_count: 500
  mask_type: bitmask
  default: 0x3f
  masks:
  - {umask: 0x01, like: SYSTEM_READ_RESPONSES.EXCLUSIVE}
  - {umask: 0x02, like: SYSTEM_READ_RESPONSES.MODIFIED}
  - {umask: 0x04, like: SYSTEM_READ_RESPONSES.SHARED}
  - {umask: 0x08, like: SYSTEM_READ_RESPONSES.OWNED}
  - {umask: 0x10, like: SYSTEM_READ_RESPONSES.DATA_ERROR}
  - {umask: 0x20, like: SYSTEM_READ_RESPONSES.MODIFIED_UNWRITTEN}
- name: OCTWORD_WRITE_TRANSFERS
  code: 0x6d
  counters: [0, 1, 2]
  min_count: 500
  mask_type: bitmask
  masks:
  - {umask: 0x01, like: OCTWORD_WRITE_TRANSFERS.OCTWORD_WRITE_TRANSFER}
- {name: CPU_CLK_UNHALTED, code: 0x76, counters: [0, 1, 2], min_count: 50000}
- name: REQUESTS_TO_L2
  code: 0x7d
  counters: [0, 1, 2]
  min_count: 500
  mask_type: bitmask
  default: 0x47
  masks:
  - {umask: 0x01, like: REQUESTS_TO_L2.INSTRUCTIONS}
  - {umask: 0x02, like: REQUESTS_TO_L2.DATA}
  - {umask: 0x04, like: REQUESTS_TO_L2.TLB_WALK}
  - {umask: 0x08, like: REQUESTS_TO_L2.SNOOP}
  - {umask: 0x10, like: REQUESTS_TO_L2.CANCELLED}
  - {umask: 0x40, like: REQUESTS_TO_L2.PREFETCHER}
- name: L2_CACHE_MISS
  code: 0x7e
  counters: [0, 1, 2]
  min_count: 500
  mask_type: bitmask
  default: 0x17
  masks:
  - {umask: 0x01, like: L2_CACHE_MISS.INSTRUCTIONS}
  - {umask: 0x02, like: L2_CACHE_MISS.DATA}
  - {umask: 0x04, like: L2_CACHE_MISS.TLB_WALK}
  - {umask: 0x10, like: L2_CACHE_MISS.PREFETCHER}
- name: L2_CACHE_FILL_WRITEBACK
  code: 0x7f
  counters: [0, 1, 2]
  min_count: 500
  mask_type: bitmask
  default: 0x07
  masks:
  - {umask: 0x01, like: L2_CACHE_FILL_WRITEBACK.L2_FILLS}
  - {umask: 0x02, like: L2_CACHE_FILL_WRITEBACK.L2_WRITEBACKS}
  - {umask: 0x04, like: L2_CACHE_FILL_WRITEBACK.L2_WRITEBACKS_CLEAN}
- name: PAGE_SPLINTERING
  code: 0x165
  counters: [0, 1, 2]
  min_count: 500
  mask_type: bitmask
  default: 0x07
  masks:
  - {umask: 0x01, like: PAGE_SPLINTERING.GUEST_LARGER}
  - {umask: 0x02, like: PAGE_SPLINTERING.MTRR_MISMATCH}
  - {umask: 0x04, like: PAGE_SPLINTERING.HOST_LARGER}
- name: L2_PREFETCHER_TRIGGER
  code: 0x16c
  counters: [0, 1, 2]
  min_count: 500
  mask_type: bitmask
  default: 0x03
  masks:
  - {umask: 0x01, like: L2_PREFETCHER_TRIGGER_EVENTS.LOAD_L1_MISS_SEEN_BY_PREFETCHER}
  - {umask: 0x02, like: L2_PREFETCHER_TRIGGER_EVENTS.STORE_L1_MISS_SEEN_BY_PREFETCHER}
- {name: INSTRUCTION_CACHE_FETCHES, code: 0x80, counters: [0, 1, 2], min_count: 500}
- {name: INSTRUCTION_CACHE_MISSES, code: 0x81, counters: [0, 1, 2], min_count: 500}
- {name: INSTRUCTION_CACHE_REFILLS_FROM_L2, code: 0x82, counters: [0, 1, 2], min_count: 500}
- {name: INSTRUCTION_CACHE_REFILLS_FROM_SYSTEM, code: 0x83, counters: [0, 1, 2], min_count: 500}
- {name: L1_ITLB_MISS_AND_L2_ITLB_HIT, code: 0x84, counters: [0, 1, 2], min_count: 500}
- name: L1_ITLB_MISS_AND_L2_ITLB_MISS
  code: 0x85
  counters: [0, 1, 2]
  min_count: 500
  mask_type: bitmask
  default: 0x07
  masks:
  - {umask: 0x01, like: L1_ITLB_MISS_AND_L2_ITLB_MISS.4K_PAGE_FETCHES}
  - {umask: 0x02, like: L1_ITLB_MISS_AND_L2_ITLB_MISS.2M_PAGE_FETCHES}
  - {umask: 0x04, like: L1_ITLB_MISS_AND_L2_ITLB_MISS.1G_PAGE_FETCHES}
- {name: PIPELINE_RESTART_DUE_TO_INSTRUCTION_STREAM_PROBE, code: 0x86, counters: [0, 1, 2], min_count: 500}
- {name: INSTRUCTION_FETCH_STALL, code: 0x87, counters: [0, 1, 2], min_count: 500}
- {name: RETURN_STACK_HITS, code: 0x88, counters: [0, 1, 2], min_count: 500}
- {name: RETURN_STACK_OVERFLOWS, code: 0x89, counters: [0, 1, 2], min_count: 500}
- {name: INSTRUCTION_CACHE_VICTIMS, code: 0x8b, counters: [0, 1, 2], min_count: 500}
- name: INSTRUCTION_CACHE_INVALIDATED
  code: 0x8c
  counters: [0, 1, 2]
  min_count: 500
  mask_type: bitmask
  default: 0x0f
  masks:
  - {umask: 0x01, like: INSTRUCTION_CACHE_INVALIDATED.NON_SMC_PROBE_MISS}
  - {umask: 0x02, like: INSTRUCTION_CACHE_INVALIDATED.NON_SMC_PROBE_HIT}
  - {umask: 0x04, like: INSTRUCTION_CACHE_INVALIDATED.SMC_PROBE_MISS}
  - {umask: 0x08, like: INSTRUCTION_CACHE_INVALIDATED.SMC_PROBE_HIT}
- {name: ITLB_RELOADS, code: 0x99, counters: [0, 1, 2], min_count: 500}
- {name: ITLB_RELOADS_ABORTED, code: 0x9a, counters: [0, 1, 2], min_count: 500}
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
  - {umask: 0x01, like: RETIRED_MMX_FP_INSTRUCTIONS.X87}
  - {umask: 0x02, like: RETIRED_MMX_FP_INSTRUCTIONS.MMX}
  - {umask: 0x04, like: RETIRED_MMX_FP_INSTRUCTIONS.SSE}
- {name: INTERRUPTS_MASKED_CYCLES, code: 0xcd, min_count: 500}
- {name: INTERRUPTS_MASKED_CYCLES_WITH_INTERRUPT_PENDING, code: 0xce, min_count: 500}
- {name: INTERRUPTS_TAKEN, code: 0xcf, min_count: 500}
- {name: DECODER_EMPTY, code: 0xd0, counters: [0, 1, 2], min_count: 500}
- {name: DISPATCH_STALLS, code: 0xd1, counters: [0, 1, 2], min_count: 500}
- {name: DISPATCH_STALL_FOR_SERIALIZATION, code: 0xd3, counters: [0, 1, 2], min_count: 500}
- {name: DISPATCH_STALL_FOR_RETIRE_QUEUE_FULL, code: 0xd5, counters: [0, 1, 2], min_count: 500}
- {name: DISPATCH_STALL_FOR_INT_SCHED_QUEUE_FULL, code: 0xd6, counters: [0, 1, 2], min_count: 500}
- {name: DISPATCH_STALL_FOR_FPU_FULL, code: 0xd7, counters: [0, 1, 2], min_count: 500}
- {name: DISPATCH_STALL_FOR_LDQ_FULL, code: 0xd8, counters: [0, 1, 2], min_count: 500}
- {name: MICROSEQ_STALL_WAITING_FOR_ALL_QUIET, code: 0xd9, counters: [0, 1, 2], min_count: 500}
- name: FPU_EXCEPTIONS
  code: 0xdb
  min_count: 500
  mask_type: bitmask
  default: 0x1f
  masks:
  - {umask: 0x01, like: FPU_EXCEPTIONS.TOTAL_FAULTS}
  - {umask: 0x02, like: FPU_EXCEPTIONS.TOTAL_TRAPS}
  - {umask: 0x04, like: FPU_EXCEPTIONS.INT2EXT_FAULTS}
  - {umask: 0x08, like: FPU_EXCEPTIONS.EXT2INT_FAULTS}
  - {umask: 0x10, like: FPU_EXCEPTIONS.BYPASS_FAULTS}
- {name: DR0_BREAKPOINTS, code: 0xdc, min_count: 500}
- {name: DR1_BREAKPOINTS, code: 0xdd, min_count: 500}
- {name: DR2_BREAKPOINTS, code: 0xde, min_count: 500}
- {name: DR3_BREAKPOINTS, code: 0xdf, min_count: 500}
- name: IBS_OPS_TAGGED
  code: 0x1cf
  min_count: 50000
  mask_type: bitmask
  default: 0x01
  masks:
  - {umask: 0x01, like: IBS_OPS_TAGGED.TAGGED}
  - {umask: 0x02, like: IBS_OPS_TAGGED.RETIRED}
  - {umask: 0x04, like: IBS_OPS_TAGGED.IGNORED}
- {name: DISPATCH_STALL_FOR_STQ_FULL, code: 0x1d8, min_count: 500}
