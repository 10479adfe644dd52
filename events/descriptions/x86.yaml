# What each x86 event counts, once per name for every model that has it.
# The descriptions are model-written; the vendor's manual decides.
# Keys are EVENT or EVENT.MASK, in upper case and sorted.
1_BIT_ECC_ERRORS: Single-bit ECC errors seen in the data cache
AGU_BYPASS_CANCEL: Loads whose address-generation bypass was cancelled
ALL_DATA_CACHE_ACCESSES: Loads and stores dispatched, taken as L1 data cache accesses
ALL_DC_ACCESSES: Loads and stores dispatched, taken as L1 data cache accesses
ALL_TLBS_FLUSHED: TLB flushes of all kinds
ARITH: Work of the dividers and, on old cores, the multiplier
ARITH_DIVIDER_ACTIVE: Activity of the divider
ARITH_FPU_DIV_ACTIVE: Cycles the divider was busy
ASSISTS: Times microcode had to step in to finish an instruction
AVX_INSTS: AVX instructions, counted roughly
BACLEAR: Front-end restarts made by the branch address calculator
BACLEARS: Front-end restarts after decode corrected the branch predictor
BACLEARS_ANY: Front-end restarts after decode corrected the branch predictor
BACLEAR_FORCE_IQ: Front-end restarts forced by the instruction queue
BE_STALLS: Cycles the back end was stalled, by cause
BOGUS_BR: Branches predicted where the code held no branch
BOTTOM_EXECUTE_OP: Cycles the floating-point scheduler held an op that must run in order
BPU_CLEARS: Front-end restarts made by the branch predictor
BPU_MISSED_CALL_RET: Calls and returns that the branch predictor did not see
BP_DE_REDIRECT: Fetch redirects where the decoder corrected the branch predictor
BP_DYN_IND_PRED: Branch targets supplied by the indirect predictor
BP_L1_BTB_CORRECT: Predictions overridden by the L1 branch target buffer
BP_L1_TLB_FETCH_HIT: Instruction fetches that hit the L1 instruction TLB
BP_L1_TLB_MISS_L2_HIT: Instruction fetches that missed the L1 TLB and hit the L2 TLB
BP_L1_TLB_MISS_L2_MISS: Instruction fetches that missed both TLB levels
BP_L1_TLB_MISS_L2_TLB_HIT: Instruction fetches that missed the L1 TLB and hit the L2 TLB
BP_L1_TLB_MISS_L2_TLB_MISS: Instruction fetches that missed both TLB levels
BP_L2_BTB_CORRECT: Predictions overridden by the L2 branch target buffer
BP_REDIRECTS: Times instruction fetch was restarted at another address
BP_SNP_RE_SYNC: Pipeline restarts because a probe hit code already in flight
BP_TLB_REL: Requests to reload the instruction TLB
BR_BAC_MISSP_EXEC: Branches executed that were found mispredicted at decode
BR_BOGUS: Branches predicted where the code held no branch
BR_CALL_EXEC: Calls executed
BR_CALL_MISSP_EXEC: Mispredicted calls executed
BR_CND_EXEC: Conditional branches executed
BR_CND_MISSP_EXEC: Mispredicted conditional branches executed
BR_IND_CALL_EXEC: Indirect calls executed
BR_IND_EXEC: Indirect branches executed
BR_IND_MISSP_EXEC: Mispredicted indirect branches executed
BR_INST_DECODED: Branches decoded
BR_INST_EXEC: Branches executed, including those on a wrong path
BR_INST_RETIRED: Branches retired
BR_INST_TYPE_RETIRED: Branches retired, by kind
BR_MISP_EXEC: Mispredicted branches executed, including those on a wrong path
BR_MISP_RETIRED: Mispredicted branches retired
BR_MISSP_EXEC: Mispredicted branches executed
BR_MISSP_TYPE_RETIRED: Mispredicted branches retired, by kind
BR_MISS_PRED_RETIRED: Mispredicted branches retired
BR_MISS_PRED_TAKEN_RET: Mispredicted taken branches retired
BR_RET_BAC_MISSP_EXEC: Returns executed that were found mispredicted at decode
BR_RET_EXEC: Returns executed
BR_RET_MISSP_EXEC: Mispredicted returns executed
BR_TAKEN_RETIRED: Taken branches retired
BR_TKN_BUBBLE_1: Fetch bubbles after a branch predicted taken, first kind
BR_TKN_BUBBLE_2: Fetch bubbles after a branch predicted taken, second kind
BTB_MISSES: Branches that missed the branch target buffer
BTCLEAR: Front-end restarts for a predicted branch that was not in the code
BUSQ_EMPTY: Cycles with no request in the bus queue
BUS_BNR_DRV: Block-next-request (BNR) signals driven on the front-side bus
BUS_DATA_RCV: Bus cycles spent receiving data
BUS_DRDY_CLOCKS: Bus cycles with data on the front-side bus (DRDY asserted)
BUS_HITM_DRV: Bus cycles answering a snoop with a hit on a modified line
BUS_HIT_DRV: Bus cycles answering a snoop with a hit
BUS_IO_WAIT: Cycles with I/O requests waiting in the bus queue
BUS_LOCK: Bus locks, and the cycles they cost
BUS_LOCK_CLOCKS: Bus cycles with the front-side bus locked
BUS_NOT_IN_USE: Cycles with no bus transaction from the core
BUS_REQUEST_OUTSTANDING: Bus reads in flight, summed over cycles
BUS_REQ_OUTSTANDING: Bus reads in flight, summed over cycles
BUS_SNOOPS: Snoops on the front-side bus
BUS_SNOOP_STALL: Cycles the bus was stalled waiting for snoop results
BUS_TRANS_ANY: Front-side bus transactions of any kind
BUS_TRANS_BRD: Bus transactions that read a whole cache line
BUS_TRANS_BURST: Bus transactions that moved a whole cache line
BUS_TRANS_DEF: Bus transactions that were deferred
BUS_TRANS_IFETCH: Bus transactions that fetched code
BUS_TRANS_INVAL: Bus transactions that invalidated a cache line
BUS_TRANS_IO: Bus transactions to I/O ports
BUS_TRANS_MEM: Bus transactions to memory
BUS_TRANS_P: Bus transactions that moved part of a cache line
BUS_TRANS_PWR: Bus transactions that wrote part of a cache line
BUS_TRANS_RFO: Bus transactions that read a line in order to write it
BUS_TRANS_WB: Bus transactions that wrote back a modified line
BUS_TRAN_ANY: Front-side bus transactions of any kind
BUS_TRAN_BRD: Bus transactions that read a whole cache line
BUS_TRAN_BURST: Bus transactions that moved a whole cache line
BUS_TRAN_IFETCH: Bus transactions that fetched code
BUS_TRAN_INVAL: Bus transactions that invalidated a cache line
BUS_TRAN_MEM: Bus transactions to memory
BUS_TRAN_PWR: Bus transactions that wrote part of a cache line
BUS_TRAN_RFO: Bus transactions that read a line in order to write it
BUS_TRAN_WB: Bus transactions that wrote back a modified line
C0_STALLS: Cycles stalled on a load, by where its data was found
CACHE_BLOCK_COMMANDS: Requests to the northbridge for whole cache lines, by kind
CACHE_LOCK_CYCLES: Cycles a locked operation held the cache
CANCELLED_STORE_TO_LOAD: Store-to-load forwards that failed, by cause
CMP_SNOOP: Snoops of the L1 data cache by the other core
COMP_FLOP_RET: Floating-point arithmetic operations retired
CORE: Event 0x21, which other Atom tables call L2_ADS (L2 address bus use)
CORE_POWER: Cycles at each power licence level or, on some models, throttled
CORE_REJECT_L2Q: Requests from the core that the L2 queue turned away
CORE_REJECT_L2Q_ALL: Requests from the core that the L2 queue turned away
CORE_SNOOP_RESPONSE: Answers this core gave to snoops, by line state
CPL_CYCLES: Unhalted cycles by privilege level, and entries to ring 0
CPU_CLK_THREAD_UNHALTED: Reference clock ticks while the thread was not halted
CPU_CLK_UNHALTED: Clock cycles while not halted
CPU_COMMAND_LATENCY_TARGET: Summed latency of processor commands to the chosen nodes
CPU_DRAM_REQUEST_TO_NODE: DRAM requests from the processor, by target node
CPU_IO_REQUESTS_TO_MEMORY_IO: Requests between processors, memory and I/O, by direction
CPU_READ_COMMAND_LATENCY_NODE_0_3: Summed latency of processor reads from nodes 0 to 3
CPU_READ_COMMAND_LATENCY_NODE_4_7: Summed latency of processor reads from nodes 4 to 7
CPU_READ_COMMAND_REQUEST_NODE_0_3: Processor reads sent to nodes 0 to 3
CPU_READ_COMMAND_REQUEST_NODE_4_7: Processor reads sent to nodes 4 to 7
CPU_REQUEST_TARGET: Processor commands sent to the chosen nodes
CYCLES_DIV_BUSY: Cycles a divider was busy
CYCLES_DIV_BUSY_ALL: Cycles a divider was busy
CYCLES_FPU_EMPTY: Cycles the floating-point unit held no work
CYCLES_ICACHE_MEM_STALLED: Cycles instruction fetch waited for memory
CYCLES_INT_MASKED: Cycles with interrupts disabled
CYCLES_INT_PENDING_AND_MASKED: Cycles an interrupt waited while interrupts were disabled
CYCLES_NO_FPU_OPS_RETIRED: Cycles in which no floating-point op retired
CYCLE_ACTIVITY: Cycles and stall cycles, by the kind of load that was outstanding
DATA_CACHE_ACCESSES: Accesses to the L1 data cache
DATA_CACHE_LINES_EVICTED: Lines evicted from the L1 data cache
DATA_CACHE_MISSES: Accesses that missed the L1 data cache
DATA_CACHE_REFILLS_FROM_L2: L1 data cache fills from L2
DATA_CACHE_REFILLS_FROM_L2_OR_NORTHBRIDGE: L1 data cache fills from L2 or beyond
DATA_CACHE_REFILLS_FROM_L2_OR_SYSTEM: L1 data cache fills from L2 or beyond
DATA_CACHE_REFILLS_FROM_NORTHBRIDGE: L1 data cache fills from beyond L2
DATA_CACHE_REFILLS_FROM_SYSTEM: L1 data cache fills from beyond L2
DATA_CACHE_WRITEBACKS: Lines written back from the L1 data cache
DATA_MEM_CACHE_REFS: Loads and stores to cacheable memory
DATA_MEM_REFS: Loads and stores to any kind of memory
DATA_PREFETCHER: Requests by the hardware data prefetcher
DATA_PREFETCHES: Requests by the hardware data prefetcher
DATA_TLB_MISSES: Memory accesses that missed a data TLB
DCACHE_CACHE_LD: Cacheable reads of the L1 data cache
DCACHE_CACHE_LOCK: Cacheable locked reads of the L1 data cache
DCACHE_CACHE_ST: Cacheable writes to the L1 data cache
DCACHE_MISS_LOCKED_INSTRUCTIONS: L1 data cache misses by locked instructions
DCACHE_M_EVICT: Modified lines evicted from the L1 data cache
DCACHE_M_REPL: Lines brought into the L1 data cache as modified
DCACHE_PEND_MISS: L1 data cache misses in flight, summed over cycles
DCACHE_REPL: Lines brought into the L1 data cache
DCT0_PAGE_TABLE_EVENTS: Events in the open-page table of DRAM controller 0
DCT1_PAGE_TABLE_EVENTS: Events in the open-page table of DRAM controller 1
DCU_LINES_IN: Lines brought into the L1 data cache
DCU_MISS_OUTSTANDING: L1 data cache misses in flight, summed over cycles
DCU_M_LINES_IN: Lines brought into the L1 data cache as modified
DCU_M_LINES_OUT: Modified lines evicted from the L1 data cache
DCU_SNOOP_TO_SHARE: Snoops of the L1 data cache to share a line with the other core
DECODE: Cycles lost or spent in instruction decode, by cause
DECODER_EMPTY: Cycles the decoder had nothing to dispatch
DECODE_RESTRICTION: Times decode was slowed by a wrong guess of instruction length
DECODE_RESTRICTION_PREDECODE_WRONG: Times decode was slowed by a wrong guess of instruction length
DECODE_STALL: Cycles the decoder was stalled
DELAYED_BYPASS: Results delayed in passing between execution units
DEPENDENT_LOADS: Loads that depend on another load
DEV_EVENTS: Look-ups in the device exclusion vector, which guards memory from DMA
DE_ADDITIONAL_RESOURCE_STALLS: Cycles dispatch was stalled on other resources
DE_DISPATCH_STALL_CYCLE_DYNAMIC_TOKENS_PART1: Cycles dispatch waited for a back-end resource, first group
DE_DISPATCH_STALL_CYCLE_DYNAMIC_TOKENS_PART2: Cycles dispatch waited for a back-end resource, second group
DE_DIS_COPS_FROM_DECODER: Macro-ops dispatched from the decoder, integer or floating-point
DE_DIS_DISPATCH_TOKEN_STALLS0: Cycles dispatch waited for an integer scheduler or the retire queue
DE_DIS_DISPATCH_TOKEN_STALLS1: Cycles dispatch waited for registers, a queue or a scheduler
DE_DIS_DISPATCH_TOKEN_STALLS2: Cycles dispatch waited for an integer scheduler or the retire queue
DE_DIS_OPS_FROM_DECODER: Macro-ops dispatched from the decoder, integer or floating-point
DE_DIS_UOPS_FROM_DECODER: Micro-ops dispatched, from the decoders or the op cache
DE_DIS_UOP_QUEUE_EMPTY_DI0: Cycles the micro-op queue was empty
DE_NO_DISPATCH_PER_SLOT: Dispatch slots left unused, by cause
DE_OP_QUEUE_EMPTY: Cycles the op queue was empty
DE_SRC_OP_DISP: Macro-ops dispatched, by where the front end got them
DISPATCHED_FPU_OPS: Ops dispatched to the floating-point unit, by pipe
DISPATCHED_FPU_OPS_FAST_FLAG: Floating-point ops dispatched that use the fast flag interface
DISPATCH_BLOCKED: Times dispatch was blocked
DISPATCH_STALLS: Cycles dispatch was stalled for any cause
DISPATCH_STALL_FOR_BRANCH_ABORT: Cycles dispatch waited for a mispredicted branch to retire
DISPATCH_STALL_FOR_FAR_TRANSFER_OR_RESYNC: Cycles dispatch waited for a far branch or pipeline restart
DISPATCH_STALL_FOR_FPU_FULL: Cycles dispatch waited for room in the floating-point unit
DISPATCH_STALL_FOR_INT_SCHED_QUEUE_FULL: Cycles dispatch waited for room in the integer scheduler
DISPATCH_STALL_FOR_LDQ_FULL: Cycles dispatch waited for room in the load queue
DISPATCH_STALL_FOR_LS_FULL: Cycles dispatch waited for room in the load-store unit
DISPATCH_STALL_FOR_REORDER_BUFFER_FULL: Cycles dispatch waited for room in the reorder buffer
DISPATCH_STALL_FOR_RESERVATION_STATION_FULL: Cycles dispatch waited for room in a reservation station
DISPATCH_STALL_FOR_RETIRE_QUEUE_FULL: Cycles dispatch waited for room in the retire queue
DISPATCH_STALL_FOR_SEGMENT_LOAD: Cycles dispatch waited for a segment register load
DISPATCH_STALL_FOR_SERIALIZATION: Cycles dispatch waited for a serialising operation
DISPATCH_STALL_FOR_STQ_FULL: Cycles dispatch waited for room in the store queue
DISPATCH_STALL_WAITING_FOR_ALL_QUIET: Cycles dispatch waited for all outstanding requests to finish
DIV: Divide operations
DL1: Lines evicted from the L1 data cache
DL1_DIRTY_EVICTION: Modified lines evicted from the L1 data cache
DR0_BREAKPOINTS: Matches of the breakpoint in debug register 0
DR1_BREAKPOINTS: Matches of the breakpoint in debug register 1
DR2_BREAKPOINTS: Matches of the breakpoint in debug register 2
DR3_BREAKPOINTS: Matches of the breakpoint in debug register 3
DRAM_ACCESSES: DRAM accesses, by page hit, miss or conflict
DRAM_CONTROLLER_PAGE_TABLE_EVENTS: Events in the open-page table of the DRAM controller
DSB2MITE_SWITCHES: Switches from the micro-op cache to the decoders, and their cost
DSB2MITE_SWITCHES_PENALTY_CYCLES: Cycles lost switching from the micro-op cache to the decoders
DSB_FILL: Trouble filling the micro-op cache, by cause
DTLB_LOAD_MISSES: Loads that missed the data TLB, and their page walks
DTLB_MISS: Memory accesses that missed the data TLB
DTLB_MISSES: Memory accesses that missed the data TLB
DTLB_STORE_MISSES: Stores that missed the data TLB, and their page walks
DYNAMIC_PREFETCH_THROTTLER: Activity of the dynamic prefetch throttler, by level
EIST_TRANS: SpeedStep changes of frequency or voltage
EIST_TRANS_ALL: SpeedStep changes of frequency or voltage
EMON_ESP_UOPS: Micro-ops handled by the stack pointer engine
EMON_EST_TRANS: SpeedStep changes of frequency or voltage
EMON_FUSED_UOPS_RET: Fused micro-ops retired
EMON_KNI_COMP_INST_RET: SSE arithmetic instructions retired
EMON_KNI_INST_RETIRED: SSE instructions retired
EMON_KNI_PREF_DISPATCHED: SSE prefetches and streaming stores dispatched
EMON_KNI_PREF_MISS: SSE prefetches and streaming stores that missed every cache
EMON_PREF_RQSTS_DN: Hardware prefetches towards lower addresses
EMON_PREF_RQSTS_UP: Hardware prefetches towards higher addresses
EMON_SIMD_INSTR_RETIRED: MMX instructions retired
EMON_SSE_SSE2_COMP_INST_RETIRED: SSE and SSE2 arithmetic instructions retired
EMON_SSE_SSE2_INST_RETIRED: SSE and SSE2 instructions retired
EMON_SYNCH_UOPS: Micro-ops added to bring the stack pointer up to date
EMON_THERMAL_TRIP: Thermal trips, or the time spent in them
EMON_UNFUSION: Fused micro-ops split again after a floating-point exception
EPT: Walks of the extended page tables of a virtual machine
EPT_WALK_CYCLES: Cycles spent walking the extended page tables of a virtual machine
EPT_WALK_PENDING: Extended page table walks in progress, summed over cycles
ESP: Automatic updates of the stack pointer by the decoder
ESP_UOPS: Micro-ops handled by the stack pointer engine
EST_TRANS_ALL: SpeedStep changes of frequency or voltage
ES_REG_RENAMES: Renames of the ES segment register
EXE: Cycles the AMX matrix unit was busy
EXECUTED_CFLUSH_INST: CLFLUSH instructions executed
EXE_ACTIVITY: Cycles by number of busy execution ports, or bound on memory
EXE_RETIRED: Conditional moves retired, by outcome
EXT_SNOOP: Answers to snoops from the front-side bus
EX_DIV_BUSY: Cycles the divider was busy
EX_DIV_COUNT: Divide operations
EX_NO_RETIRE: Cycles in which nothing retired, by cause
EX_RET_BRN: Branches retired
EX_RET_BRN_FAR: Far jumps, calls, returns, interrupts and exceptions retired
EX_RET_BRN_IND_MISP: Mispredicted indirect branches retired
EX_RET_BRN_MISP: Mispredicted branches retired
EX_RET_BRN_RESYNC: Pipeline restarts (resyncs) retired as branches
EX_RET_BRN_TKN: Taken branches retired
EX_RET_BRN_TKN_MISP: Mispredicted taken branches retired
EX_RET_COND: Conditional branches retired
EX_RET_COND_MISP: Mispredicted conditional branches retired
EX_RET_COPS: Macro-ops retired
EX_RET_FUSED_INSTR: Fused instructions retired
EX_RET_FUS_BRNCH_INST: Branches retired that were fused with the instruction before
EX_RET_IND_BRCH_INSTR: Indirect branches retired
EX_RET_INSTR: Instructions retired
EX_RET_MMX_FP_INSTR: Instructions retired from the x87, MMX or SSE and AVX sets
EX_RET_MSPRD_BRNCH_INSTR_DIR_MSMTCH: Branches retired whose direction was mispredicted
EX_RET_NEAR_RET: Near returns retired
EX_RET_NEAR_RET_MISPRED: Mispredicted near returns retired
EX_RET_OPS: Macro-ops retired
EX_RET_UCODE_INSTR: Microcoded instructions retired
EX_RET_UCODE_OPS: Macro-ops retired that came from microcode
EX_RET_UNCOND_BRNCH_INSTR: Unconditional branches retired
EX_RET_UNCOND_BRNCH_INSTR_MISPRED: Mispredicted unconditional branches retired
EX_TAGGED_IBS_OPS: Ops picked by instruction-based sampling (IBS)
FETCH_STALL: Stalls of instruction fetch, by cause
FETCH_STALL_ICACHE_FILL_PENDING_CYCLES: Cycles fetch waited on an L1 instruction cache miss
FLOPS: Floating-point arithmetic operations executed
FPU_EXCEPTIONS: Internal faults and traps of the floating-point unit
FPU_PIPE_ASSIGNMENT: Micro-ops assigned to each floating-point pipe
FP_ARITH_DISPATCHED: Floating-point arithmetic micro-ops dispatched, by port
FP_ARITH_INST_RETIRED: Floating-point arithmetic instructions retired; an FMA counts twice
FP_ARITH_INST_RETIRED2: Arithmetic instructions retired on 16-bit floating-point values
FP_ARITH_OPS_RETIRED: Floating-point arithmetic retired, by width and precision
FP_ASSIST: Floating-point operations that needed microcode, as denormals can
FP_ASSIST_ANY: Microcode assists for floating-point operations, as for denormals
FP_COMP_OPS_EXE: Floating-point and SIMD arithmetic micro-ops executed
FP_DISP_FAULTS: Floating-point dispatch faults to fill or spill register state
FP_FLOPS_RETIRED: Floating-point operations retired, by precision
FP_INST_RETIRED: Floating-point instructions retired, by width and precision
FP_MMX_TRANS: Switches between x87 and MMX code
FP_NUM_MOV_ELIM_SCAL_OP: SSE moves and scalar ops, and how many were optimised
FP_OPS_RETIRED_BY_TYPE: Floating-point micro-ops retired, by operation
FP_OPS_RETIRED_BY_WIDTH: Floating-point micro-ops retired, by width
FP_PACK_OPS_RETIRED: Packed floating-point micro-ops retired, by width and operation
FP_RETIRED_SER_OPS: Serialising x87 and SSE ops retired
FP_RETX87_FP_OPS: Arithmetic operations retired in the x87 unit
FP_RET_SSE_AVX_OPS: SSE and AVX floating-point operations (FLOPs) retired
FP_RET_X87_FP_OPS: Arithmetic operations retired in the x87 unit
FP_SCHED_EMPTY: Cycles the floating-point scheduler was empty
FP_VINT_UOPS_EXECUTED: Floating-point and vector integer micro-ops executed, by port
FRONTEND_RETIRED: Instructions retired that met a front-end delay, by cause or length
FRONTEND_RETIRED_SOURCE: Instructions retired after a fetch miss, by where it was served
GART_EVENTS: Activity of the graphics address remapping table
GLOBAL_TLB_FLUSHES: TLB flushes that included global pages
HARDWARE_INTERRUPTS: Hardware interrupts taken
HLE_RETIRED: Hardware lock elision regions started, committed or aborted
HW_INT: Hardware interrupts received, or cycles with them masked
HW_INTERRUPTS: Hardware interrupts received, or time with them masked
HW_INTERRUPTS_RECEIVED: Hardware interrupts received
HW_INT_RCV: Hardware interrupts received
HW_INT_RX: Hardware interrupts received
HW_PRE_REQ: Hardware prefetch requests that missed the L1 data cache
HYPERTRANSPORT_LINK0_BANDWIDTH: Doublewords sent on HyperTransport link 0
HYPERTRANSPORT_LINK0_TRANSMIT_BANDWIDTH: Doublewords sent on HyperTransport link 0
HYPERTRANSPORT_LINK1_BANDWIDTH: Doublewords sent on HyperTransport link 1
HYPERTRANSPORT_LINK1_TRANSMIT_BANDWIDTH: Doublewords sent on HyperTransport link 1
HYPERTRANSPORT_LINK2_BANDWIDTH: Doublewords sent on HyperTransport link 2
HYPERTRANSPORT_LINK2_TRANSMIT_BANDWIDTH: Doublewords sent on HyperTransport link 2
HYPERTRANSPORT_LINK3_TRANSMIT_BANDWIDTH: Doublewords sent on HyperTransport link 3
HYPERTRANSPORT_LINK_0_TRANSMIT_BANDWIDTH: Doublewords sent on HyperTransport link 0
IBS_OPS_TAGGED: Ops picked by instruction-based sampling (IBS)
ICACHE: Fetches from the L1 instruction cache
ICACHE_16B: Cycles fetch waited on an L1 instruction cache miss
ICACHE_16B_IFDATA_STALL: Cycles fetch waited on an L1 instruction cache miss
ICACHE_64B: Tag look-ups in the L1 instruction cache, and their stalls
ICACHE_DATA: Fetch stalls on L1 instruction cache misses
ICACHE_FETCHES: Fetches from the L1 instruction cache
ICACHE_MISSES: Fetches that missed the L1 instruction cache
ICACHE_READS: Fetches from the L1 instruction cache
ICACHE_TAG: Cycles fetch waited on the instruction cache tag look-up
IC_CACHE_FILL_L2: Instruction cache lines filled from L2
IC_CACHE_FILL_SYS: Instruction cache lines filled from beyond L2
IC_CACHE_INVAL: Instruction cache lines invalidated
IC_FETCH_IBS_EVENTS: Fetches picked by instruction-based sampling (IBS), by outcome
IC_FETCH_STALL: Cycles instruction fetch was stalled
IC_FW32: Fetch windows of 32 bytes sent to the decoder
IC_FW32_MISS: Fetch windows of 32 bytes that missed the L1 instruction cache
IC_OC_MODE_SWITCH: Switches between the instruction cache and the op cache
IC_TAG_HIT_MISS: Look-ups in the L1 instruction cache, by outcome
IDI_MISC: Lines evicted from L2, by whether they were to be kept in L3
IDLE_DURING_DIV: Cycles the divider was the only unit at work
IDQ: Delivery to the micro-op queue from micro-op cache, decoders or microcode
IDQ_BUBBLES: Issue slots and cycles that the front end did not fill
IDQ_UOPS_NOT_DELIVERED: Issue slots and cycles that the front end did not fill
IFU_IFETCH: Instruction fetches
IFU_IFETCH_MISS: Fetches that missed the L1 instruction cache
IFU_IVC: Activity of the instruction victim cache
IFU_MEM_STALL: Cycles instruction fetch waited for memory
ILD_STALL: Stalls of the instruction length decoder
ILD_STALL_LCP: Decode stalls caused by prefixes that change instruction length
INEFFECTIVE_SW_PREFETCHES: Software prefetches that fetched nothing new, by cause
INSTRUCTION_CACHE_FETCHES: Fetches from the L1 instruction cache
INSTRUCTION_CACHE_INVALIDATED: Instruction cache invalidations by probes
INSTRUCTION_CACHE_MISSES: Fetches that missed the L1 instruction cache
INSTRUCTION_CACHE_REFILLS_FROM_L2: Instruction cache lines filled from L2
INSTRUCTION_CACHE_REFILLS_FROM_SYSTEM: Instruction cache lines filled from beyond L2
INSTRUCTION_CACHE_VICTIMS: Lines evicted from the L1 instruction cache
INSTRUCTION_FETCH_STALL: Cycles instruction fetch was stalled
INSTS_WRITTEN_TO_IQ: Instructions written to the instruction queue
INST_DECODED: Use of the instruction decoders
INST_QUEUE_FULL: Cycles the instruction queue was full
INST_QUEUE_WRITES: Instructions written to the instruction queue
INST_QUEUE_WRITE_CYCLES: Cycles in which the instruction queue was written
INST_RETIRED: Instructions retired
INST_RETIRED_ANY_P: Instructions retired
INST_RETIRED_PREC_DIST: Instructions retired, with precise samples spread more evenly
INTERRUPTS_MASKED: Cycles with interrupts disabled
INTERRUPTS_MASKED_CYCLES: Cycles with interrupts disabled
INTERRUPTS_MASKED_CYCLES_WITH_INTERRUPT_PENDING: Cycles an interrupt waited while interrupts were disabled
INTERRUPTS_MASKED_PENDING: Cycles an interrupt waited while interrupts were disabled
INTERRUPTS_TAKEN: Hardware interrupts taken
INTERRUPT_EVENTS: Interrupt messages, by kind
INT_MISC: Recovery from pipeline clears, and other delays before issue
INT_MISC_RECOVERY_CYCLES: Time spent recovering from mispredictions and machine clears
INT_UOPS_EXECUTED: Integer micro-ops executed, by port
INT_VEC_RETIRED: Integer vector instructions retired, by width and operation
IO_DRAM_REQUEST_TO_NODE: DRAM requests from I/O devices, by target node
IO_TRANSACTIONS: I/O transactions
ISSUE_SLOTS_NOT_CONSUMED: Issue slots that the back end did not take
ITLB: Activity of the instruction TLB
ITLB_FLUSH: Flushes of the instruction TLB
ITLB_ITLB_FLUSH: Flushes of the instruction TLB
ITLB_MISS: Fetches that missed the instruction TLB
ITLB_MISSES: Fetches that missed the instruction TLB, and their page walks
ITLB_MISS_RETIRED: Instructions retired whose fetch missed the instruction TLB
ITLB_RELOADS: Requests to reload the instruction TLB
ITLB_RELOADS_ABORTED: Instruction TLB reloads that were abandoned
L1D: Lines brought into or evicted from the L1 data cache
L1D_ALL_CACHE_REF: Cacheable accesses to the L1 data cache
L1D_ALL_REF: Accesses to the L1 data cache
L1D_BLOCKS: Loads held up by bank conflicts in the L1 data cache
L1D_CACHE: Accesses, fills and evictions of the L1 data cache
L1D_CACHE_LD: Reads of the L1 data cache, by line state
L1D_CACHE_LOCK: Locked reads of the L1 data cache, by line state
L1D_CACHE_LOCK_DURATION: Cycles a line of the L1 data cache was locked
L1D_CACHE_LOCK_FB_HIT: Locked loads that hit an L1 fill buffer
L1D_CACHE_PREFETCH_LOCK_FB_HIT: Prefetches for locked loads that hit an L1 fill buffer
L1D_CACHE_ST: Writes to the L1 data cache, by line state
L1D_MISS: L1 data cache misses, and cycles they waited for resources
L1D_M_EVICT: Modified lines evicted from the L1 data cache
L1D_M_REPL: Lines brought into the L1 data cache as modified
L1D_PENDING: Loads outstanding after an L1 data cache miss
L1D_PEND_MISS: L1 data cache misses outstanding, and waits for fill buffers
L1D_PREFETCH: Prefetches into the L1 data cache
L1D_REPL: Lines brought into the L1 data cache
L1D_REPLACEMENT: Lines brought into the L1 data cache
L1D_SPLIT: Loads or stores that crossed a cache line boundary
L1D_WB_L2: Write-backs from the L1 data cache to L2, by L2 line state
L1I: Fetches from the L1 instruction cache, and their stalls
L1I_MISSES: Fetches that missed the L1 instruction cache
L1I_OPPORTUNISTIC_HITS: Opportunistic hits in L1 instruction fetch
L1I_READS: Fetches from the L1 instruction cache
L1_AND_L2_DTLB_MISSES: Data accesses that missed both TLB levels
L1_AND_L2_ITLB_MISSES: Instruction fetches that missed both TLB levels
L1_DATA_CACHE_FILLS_ALL: L1 data cache fills from any source
L1_DATA_CACHE_FILLS_FROM_EXTERNAL_CCX_CACHE: L1 data cache fills from a cache of another core complex
L1_DATA_CACHE_FILLS_FROM_MEMORY: L1 data cache fills from memory
L1_DATA_CACHE_FILLS_FROM_REMOTE_NODE: L1 data cache fills from another NUMA node
L1_DATA_CACHE_FILLS_FROM_WITHIN_SAME_CCX: L1 data cache fills from a cache of this core complex
L1_DTLB_AND_L2_DTLB_MISS: Data accesses that missed both TLB levels
L1_DTLB_HIT: Data accesses that hit the L1 TLB
L1_DTLB_MISSES: Misses in the L1 data TLB
L1_DTLB_MISSES_L2_DTLD_HITS: Data accesses that missed the L1 TLB and hit the L2 TLB
L1_DTLB_MISS_AND_L2_DTLB_HIT: Data accesses that missed the L1 TLB and hit the L2 TLB
L1_ITLB_MISSES_L2_ITLB_HITS: Instruction fetches that missed the L1 TLB and hit the L2 TLB
L1_ITLB_MISS_AND_L2_ITLB_HIT: Instruction fetches that missed the L1 TLB and hit the L2 TLB
L1_ITLB_MISS_AND_L2_ITLB_MISS: Instruction fetches that missed both TLB levels
L1_PREF_REQ: Prefetch requests by the L1 data cache
L2_ADS: Cycles the L2 address bus was in use
L2_CACHE_ACCESSES_FROM_DC_MISSES: L2 accesses caused by L1 data cache misses
L2_CACHE_ACCESSES_FROM_IC_MISSES: L2 accesses caused by L1 instruction cache misses
L2_CACHE_FILL_WRITEBACK: Lines written into L2, or written back from it
L2_CACHE_HITS_FROM_DC_MISSES: L1 data cache misses that hit L2
L2_CACHE_HITS_FROM_IC_MISSES: L1 instruction cache misses that hit L2
L2_CACHE_HITS_FROM_L2_HWPF: L2 hardware prefetches that hit L2
L2_CACHE_MISS: Requests that missed L2, by kind
L2_CACHE_MISSES_FROM_DC_MISSES: L1 data cache misses that also missed L2
L2_CACHE_MISSES_FROM_IC_MISS: L1 instruction cache misses that also missed L2
L2_CACHE_REQ_STAT: Requests from the core to L2, by kind and outcome
L2_DATA_RQSTS: Data requests to L2, by line state
L2_DBUS_BUSY: Cycles the L2 data bus was busy
L2_DBUS_BUSY_RD: Cycles the L2 data bus carried data to the core
L2_DEMAND_RQSTS: Write-backs from L1 that hit L2
L2_DEMAND_RQSTS_WB_HIT: Write-backs from L1 that hit L2
L2_DTLB_MISSES: Data accesses that missed the L2 TLB and needed a page walk
L2_FILL_PENDING: Cycles with an L2 fill outstanding
L2_FILL_RSP_SRC: L2 fills, by where the data came from
L2_HW_PREFETCH: Activity of the L2 hardware prefetcher
L2_IFETCH: Instruction fetches from L2
L2_ITLB_MISSES: Instruction fetches that missed the L2 TLB and needed a page walk
L2_L1D_WB_RQSTS: Write-backs from the L1 data cache to L2, by outcome
L2_LATENCY: Time spent waiting for L2 fills, in units of four cycles
L2_LD: Data reads from L2
L2_LD_IFETCH: Data reads and instruction fetches from L2
L2_LINES_IN: Lines brought into L2
L2_LINES_IN_ALL: Lines brought into L2
L2_LINES_OUT: Lines evicted from L2
L2_LINES_OUT_DEMAND_CLEAN: Clean lines evicted from L2 by demand requests
L2_LOCK: Locked accesses to L2
L2_M_LINES_IN: L2 lines that became modified
L2_M_LINES_INM: L2 lines that became modified
L2_M_LINES_OUT: Modified lines evicted from L2
L2_M_LINES_OUTM: Modified lines evicted from L2
L2_NO_REQ: Cycles with no request pending at L2
L2_NO_REQUEST_CYCLES: Cycles with no request pending at L2
L2_PF_HIT_L2: Prefetches that found their line already in L2
L2_PF_MISS_L2_HIT_L3: Prefetches that missed L2 and hit L3
L2_PF_MISS_L2_L3: Prefetches that missed both L2 and L3
L2_PREFETCHER: L2 hardware prefetches that entered the external queue
L2_PREFETCHER_TRIGGER: L1 misses seen by the L2 prefetcher
L2_PREFETCHES_THROTTLED: L2 prefetches held back, by cause
L2_REJECT_BUSQ: L2 requests that the bus queue turned away
L2_REJECT_CYCLES: Cycles L2 was turning requests away
L2_REJECT_XQ: L2 requests that the external queue turned away
L2_REJECT_XQ_ALL: L2 requests that the external queue turned away
L2_REQUEST: Requests to the L2 cache
L2_REQUESTS: Requests to the L2 cache
L2_REQUESTS_REJECT: Requests to L2 that were turned away
L2_REQUEST_G1: Requests to L2 of the common kinds
L2_REQUEST_G2: Requests to L2 of the rare kinds, such as uncacheable reads
L2_RQSTS: Requests to the L2 cache, by kind and outcome
L2_ST: Stores that reached L2
L2_STORE_LOCK_RQSTS: Requests to L2 to own a line for a store or lock, by outcome
L2_TRANS: Transactions in the L2 pipeline, by kind
L2_TRANSACTIONS: Transactions in the L2 pipeline, by kind
L2_TRANS_L2_WB: Write-backs from L2 that used the L2 pipeline
L2_WCB_REQ: Requests from the write-combining buffers to L2
L2_WRITE: Requests to L2 to own a line for a store or lock, by line state
L3_CACHE_MISSES: Reads that missed L3
L3_EVICTIONS: Lines evicted from L3, by state
L3_FILLS_CAUSED_BY_L2_EVICTIONS: Lines put into L3 on eviction from L2
LARGE_ITLB: Instruction TLB hits on large pages
LBR_INSERTS: Entries added to the last branch record
LD_BLOCKS: Loads that were blocked, by cause
LD_BLOCKS_PARTIAL: Loads blocked by an earlier store on a partial address check
LD_BLOCKS_PARTIAL_ADDRESS_ALIAS: Loads falsely tied to a store a multiple of 4 KiB away
LD_HEAD: Cycles the oldest load was stalled, by cause
LFENCE_INSTRUCTIONS_RETIRED: LFENCE instructions retired
LLC_MISSES: Requests that missed the last-level cache
LLC_PREFETCHES_THROTTLED: Last-level cache prefetches held back, by cause
LLC_REFS: Requests to the last-level cache
LOAD_BLOCK: Loads that were blocked, by cause
LOAD_DISPATCH: Loads dispatched, by the queue they came from
LOAD_HIT_PRE: Loads that found a prefetch of their line still in flight
LOAD_HIT_PREFETCH: Loads that found a prefetch of their line still in flight
LOAD_HIT_PRE_HW_PF: Loads that found a hardware prefetch of their line still in flight
LOAD_HIT_PRE_SW_PF: Loads that found a software prefetch of their line still in flight
LOAD_Q_STORE_Q_FULL: Cycles the load queue or store queue was full
LOCKED_INSTRUCTIONS_DCACHE_MISSES: L1 data cache misses by locked instructions
LOCKED_OPS: Locked operations, or the cycles they took
LOCK_CYCLES: Cycles a locked operation held the cache or the bus
LOCK_CYCLES_CACHE_LOCK_DURATION: Cycles a locked operation held the L1 data cache
LONGEST_LAT_CACHE: Requests from the core to the last-level cache
LSD: Micro-ops replayed by the loop stream detector, and its cycles
LSD_OVERFLOW: Loops too long for the loop stream detector
LSD_UOPS: Micro-ops replayed by the loop stream detector
LS_ALLOC_MAB_COUNT: L1 data cache misses in flight, summed over cycles
LS_ANY_FILLS_FROM_SYS: L1 data cache fills, demand or prefetch, by source
LS_BAD_STATUS2: Loads that could not take their data from an earlier store
LS_BUFFER_2_FULL_CYCLES: Cycles the second load-store buffer (LS2) was full
LS_DC_ACCESSES: Accesses to the L1 data cache
LS_DISPATCH: Memory operations dispatched to the load-store unit
LS_DMND_FILLS_FROM_SYS: L1 data cache fills on demand, by source
LS_HW_PF_DC_FILL: L1 data cache fills by hardware prefetch, by source
LS_HW_PF_DC_FILLS: L1 data cache fills by hardware prefetch, by source
LS_INEF_SW_PREF: Software prefetches of lines already present or on their way
LS_INT_TAKEN: Interrupts taken
LS_L1_D_TLB_MISS: Misses in the L1 data TLB, by page size and L2 TLB outcome
LS_LOCKS: Locked instructions retired, by kind
LS_MAB_ALLOC: L1 data cache misses that took a miss address buffer
LS_MISAL_ACCESSES: Misaligned memory accesses
LS_MISAL_LOADS: Loads that crossed a cache line or page boundary
LS_NOT_HALTED_CYC: Core cycles while not halted
LS_NOT_HALTED_P0_CYC: Cycles at the fixed P0 frequency while not halted
LS_PREF_INSTR_DISP: Software prefetch instructions dispatched
LS_RDTSC: Reads of the time stamp counter
LS_REFILLS_FROM_SYS: L1 data cache fills on demand, by source
LS_RET_CL_FLUSH: CLFLUSH instructions retired
LS_RET_CPUID: CPUID instructions retired
LS_SMI_RX: System management interrupts received
LS_STLF: Loads that took their data straight from an earlier store
LS_ST_COMMIT_CANCEL2: Store commits cancelled because the write-combining buffer was full
LS_SW_PF_DC_FILL: L1 data cache fills by software prefetch, by source
LS_SW_PF_DC_FILLS: L1 data cache fills by software prefetch, by source
LS_TABLEWALKER: Page walks, for data or for instructions
LS_TLB_FLUSH: TLB flushes
MAB_REQS: L1 misses handled by the chosen miss address buffer
MAB_WAIT: Cycles L1 misses waited in the chosen miss address buffer
MACHINE_CLEARS: Pipeline flushes for causes other than a mispredicted branch
MACHINE_NUKES_SMC: Pipeline flushes for self-modifying code or memory ordering
MACRO_INSTS: Instructions decoded
MACRO_INSTS_FUSED: Instruction pairs fused at decode
MACRO_OPS_RETIRED: Macro-ops retired
MEMORY_ACTIVITY: Cycles and stall cycles while a load that missed a cache was outstanding
MEMORY_CONTROLLER_BYPASS_COUNTER_SATURATION: Times a memory request was overtaken as often as is allowed
MEMORY_CONTROLLER_PAGE_TABLE_OVERFLOWS: Overflows of the table of open DRAM pages
MEMORY_CONTROLLER_RBD_QUEUE_EVENTS: Events in the RBD queue of the memory controller
MEMORY_CONTROLLER_REQUESTS: Requests to the memory controller, by kind and size
MEMORY_CONTROLLER_SLOT_MISSED: DRAM command slots that the memory controller missed
MEMORY_CONTROLLER_TURNAROUNDS: DRAM bus turnarounds between reads and writes, or between chips
MEMORY_DISAMBIGUATION: Activity of the predictor that lets loads pass earlier stores
MEMORY_DISAMBIGURATION: Activity of the predictor that lets loads pass earlier stores
MEMORY_REQUESTS: Uncacheable, write-combining and streaming memory requests
MEMORY_STALLS: Cycles stalled on memory, by level of the hierarchy
MEM_BOUND_STALLS: Cycles stalled on a load or fetch, by where it was served
MEM_BOUND_STALLS_IFETCH: Cycles stalled on an instruction fetch miss, by where it was served
MEM_BOUND_STALLS_LOAD: Cycles stalled on a load miss, by where it was served
MEM_INST_RETIRED: Instructions retired that accessed memory
MEM_LOAD_COMPLETED: Loads completed that missed the L1 data cache
MEM_LOAD_L2_MISS_RETIRED: Loads retired that missed L2, by data source
MEM_LOAD_L3_HIT_RETIRED: Loads retired that hit L3, by result of snooping other cores
MEM_LOAD_L3_MISS_RETIRED: Loads retired that missed L3, by data source
MEM_LOAD_MISC_RETIRED: Loads retired from uncacheable memory
MEM_LOAD_RETIRED: Loads retired, by where they hit or missed
MEM_LOAD_UOPS_L3_HIT_RETIRED: Load micro-ops retired that hit L3, by result of snooping other cores
MEM_LOAD_UOPS_L3_MISS_RETIRED: Load micro-ops retired that missed L3, by data source
MEM_LOAD_UOPS_LLC_HIT_RETIRED: Load micro-ops retired that hit L3, by result of snooping other cores
MEM_LOAD_UOPS_LLC_MISS_RETIRED: Load micro-ops retired that missed L3, by data source
MEM_LOAD_UOPS_MISC_RETIRED: Load micro-ops retired that were served from beyond L2
MEM_LOAD_UOPS_RETIRED: Load micro-ops retired, by where they hit or missed
MEM_LOAD_UOPS_RETIRED_MISC: Load micro-ops retired, by outcome at L3
MEM_SCHEDULER_BLOCK: Cycles the memory scheduler could take no more micro-ops
MEM_STORE_RETIRED: Stores retired, by where they hit or missed
MEM_TRANS_RETIRED: Sampled loads above a latency threshold, or sampled stores
MEM_UNCORE_RETIRED: Loads retired that were served from outside the core, by source
MEM_UOPS_RETIRED: Load and store micro-ops retired
MEM_UOP_RETIRED: Load and store micro-ops retired
MFENCE_INSTRUCTIONS_RETIRED: MFENCE instructions retired
MICROARCHITECTURAL_EARLY_CANCEL_OF_AN_ACCESS: Data cache accesses cancelled early in the pipeline
MICROARCHITECTURAL_LATE_CANCEL_OF_AN_ACCESS: Data cache accesses cancelled late in the pipeline
MICROCODE_RETIRED: Microcoded instructions retired, by kind
MICROSEQ_STALL_WAITING_FOR_ALL_QUIET: Cycles microcode waited for all outstanding requests to finish
MICRO_ARCH_EARLY_CANCEL_ACCESS: Data cache accesses cancelled early in the pipeline
MICRO_ARCH_LATE_CANCEL_ACCESS: Data cache accesses cancelled late in the pipeline
MISALIGNED_ACCESSES: Misaligned data accesses
MISALIGNED_DATA_REFS: Misaligned data accesses
MISALIGN_MEM_REF: Misaligned memory accesses, such as those across a line or page
MISC2_RETIRED: LFENCE instructions retired
MISC_RETIRED: Last branch record entries added or, on some models, PAUSEs retired
MISC_RETIRED1: Special instructions retired, such as LFENCE and cache line operations
MISC_RETIRED2: Rare operations retired, such as Key Locker accesses
MMX_ASSIST: Microcode assists for MMX state, as EMMS needs
MMX_INSTR_EXEC: MMX instructions executed
MMX_INSTR_RET: MMX instructions retired
MMX_INSTR_TYPE_EXEC: MMX instructions executed, by operation
MMX_SAT_INSTR_EXEC: Saturating MMX instructions executed
MMX_UOPS_EXEC: MMX micro-ops executed
MOVE_ELIMINATION: Register moves that renaming did or did not remove
MOVE_SCALAR_OPTIMIZATION: SSE moves and scalar ops, and how many were optimised
MS_DECODED: Use of the microcode sequencer
MS_DECODED_MS_ENTRY: Times the microcode sequencer started a flow
MUL: Multiply operations
NON_CANCELLED_L3_READ_REQUESTS: Reads of L3 that were not cancelled
NORTHBRIDGE_READ_RESPONSES: Northbridge answers to cache fills, by line state
NO_ALLOC_CYCLES: Cycles in which no micro-op was issued, by cause
OCR: Requests that left the core, by request kind and response
OCTWORD_WRITE_TRANSFERS: Writes of 16 bytes from the core to the system
OFFCORE_REQUESTS: Requests that left the core after missing L2
OFFCORE_REQUESTS_BUFFER: Times the queue of requests leaving the core was full
OFFCORE_REQUESTS_BUFFER_SQ_FULL: Times the queue of requests leaving the core was full
OFFCORE_REQUESTS_OUTSTANDING: Requests in flight beyond L2, summed over cycles, or cycles with any
OFFCORE_REQUESTS_SQ_FULL: Requests leaving the core that were blocked by a full super queue
OFFCORE_RESPONSE: Requests that left the core, by request kind and response
OFFCORE_RESPONSE_0: Requests that left the core, by request kind and response
OFFCORE_RESPONSE_ANY_DATA_0: Requests that left the core and matched the first response filter
OFFCORE_RESPONSE_ANY_DATA_1: Requests that left the core and matched the second response filter
OOF_CORE_RESPONSE_0: Requests that left the core and matched the response filter
OP_CACHE_HIT_MISS: Look-ups in the op cache, by outcome
OTHER_ASSISTS: Microcode assists other than floating-point ones
OTHER_ASSISTS_ANY: Microcode assists other than floating-point ones
PACKED_INT_OP_TYPE: Packed integer micro-ops retired, by width and operation
PAGE_SIZE_MISMATCHES: TLB fills where guest, host or MTRR page sizes differed
PAGE_SPLINTERING: TLB fills that split a large page as guest, host or MTRR sizes differed
PAGE_WALKER_LOADS: Page table reads by the page walker, by where they hit
PAGE_WALKS: Page walks, or the cycles they took
PARTIAL_ADDRESS_ALIAS: Loads falsely tied to a store whose address partly matched
PARTIAL_RAT_STALLS: Delays in register renaming, by cause
PDC_MISS: Misses in the page directory cache, by table level
PIC_ACCESSES: Accesses to the task priority register of the interrupt controller
PIPELINE_RESTART_DUE_TO_INSTRUCTION_STREAM_PROBE: Pipeline restarts because a probe hit code already in flight
PIPELINE_RESTART_DUE_TO_PROBE_HIT: Pipeline restarts because a probe hit a load done out of order
PIPELINE_RESTART_DUE_TO_SELF_MODIFYING_CODE: Pipeline restarts for self-modifying code
PORT_PUSHOUT: Execution port push-outs, integer or vector
PORT_READY: Readiness of the vector execution ports
PREDICTION: Front-end restarts for a predicted branch that was not in the code
PREFETCH: Prefetches, by kind
PREFETCH_INSTRUCTIONS_DISPATCHED: Software prefetch instructions dispatched
PREF_RQSTS_DN: Hardware prefetches towards lower addresses
PREF_RQSTS_UP: Hardware prefetches towards higher addresses
PROBE_RESPONSES_AND_UPSTREAM_REQUESTS: Results of cache probes, and requests from I/O devices
QUADWORD_WRITE_TRANSFERS: Writes of 8 bytes from the core to the system
RAT_STALLS: Stalls in register renaming, by cause
READ_REQUEST_L3_CACHE: Reads sent to L3
RECYCLEQ: Loads and stores sent to the recycle queue to be retried
REHABQ: Loads and stores sent to the reissue queue to be retried
REISSUE: Micro-ops that had to be issued again
REQUESTS_TO_L2: Requests to the L2 cache, by kind
RESOURCE_STALLS: Cycles stalled for lack of a back-end resource
RESOURCE_STALLS2: Cycles stalled for lack of registers or branch buffer entries
RESYNCS_OR_NC_REDIRECTS: Pipeline restarts for causes other than a mispredicted branch
RETIRED_BRANCHES: Branches retired
RETIRED_BRANCHES_MISPREDICTED: Mispredicted branches retired
RETIRED_BRANCH_INSTRUCTIONS: Branches retired
RETIRED_BRANCH_RESYNCS: Pipeline restarts (resyncs) retired as branches
RETIRED_CFLUSH: CLFLUSH instructions retired
RETIRED_CLFLUSH_INSTRUCTIONS: CLFLUSH instructions retired
RETIRED_CPUID: CPUID instructions retired
RETIRED_CPUID_INSTRUCTIONS: CPUID instructions retired
RETIRED_FAR_CONTROL_TRANSFERS: Far jumps, calls, returns, interrupts and exceptions retired
RETIRED_FASTPATH_DOUBLE_OP_INSTRUCTIONS: Instructions retired that decode to two ops without microcode
RETIRED_INDIRECT_BRANCHES_MISPREDICTED: Mispredicted indirect branches retired
RETIRED_INSNS: Instructions retired
RETIRED_INSTRUCTIONS: Instructions retired
RETIRED_MISPREDICTED_BRANCH_INSTRUCTIONS: Mispredicted branches retired
RETIRED_MMX_FP_INSTRUCTIONS: Floating-point and SIMD instructions retired, by instruction set
RETIRED_MOVE_OPS: Floating-point move micro-ops retired
RETIRED_NEAR_RETURNS: Near returns retired
RETIRED_NEAR_RETURNS_MISPREDICTED: Mispredicted near returns retired
RETIRED_OPS: Micro-ops retired
RETIRED_RESYNC_BRANCHES: Pipeline restarts (resyncs) retired as branches
RETIRED_SERIALIZING_OPS: Serialising x87 and SSE ops retired
RETIRED_SSE_OPS: SSE floating-point operations retired, by kind and precision
RETIRED_TAKEN_BRANCHES: Taken branches retired
RETIRED_TAKEN_BRANCHES_MISPREDICTED: Mispredicted taken branches retired
RETIRED_TAKEN_BRANCH_INSTRUCTIONS: Taken branches retired
RETIRED_TAKEN_BRANCH_INSTRUCTIONS_MISPREDICTED: Mispredicted taken branches retired
RETIRED_UOPS: Micro-ops retired
RETIRED_X87_FLOATING_POINT_OPERATIONS: Arithmetic operations retired in the x87 unit
RETIRED_X87_FP_OPS: Arithmetic operations retired in the x87 unit
RETURN_STACK_HITS: Returns predicted from the return address stack
RETURN_STACK_OVERFLOWS: Calls that overflowed the return address stack
RET_SEG_RENAMES: Segment register renames retired
ROB_MISC_EVENTS: Last branch record entries added or, on some models, PAUSEs retired
ROB_MISC_EVENTS_LBR_INSERTS: Entries added to the last branch record
RS: Cycles or periods with the scheduler (reservation station) empty
RSQ_FULL: Cycles the RSQ, a queue of the load-store unit, was full
RS_EMPTY: Cycles or periods with the scheduler (reservation station) empty
RS_EVENTS: Cycles or periods with the scheduler (reservation station) empty
RS_FULL_STALL: Cycles issue was stalled by a full reservation station
RS_UOPS_DISPATCHED: Micro-ops sent to the execution ports
RS_UOPS_DISPATCHED_NONE: Cycles in which no micro-op was sent to an execution port
RTM_RETIRED: RTM transactions started, committed or aborted
SB_DRAIN: Stalls while the store buffer drained
SB_DRAINS: Cycles spent draining the store buffer
SB_FORWARD: Loads that took their data from the store buffer
SCRUBBER_SINGLE_BIT_ECC_ERRORS: Single-bit ECC errors found by the data cache scrubber
SEGMENT_REGISTER_LOADS: Loads of segment registers
SEGMENT_REG_LOADS: Loads of segment registers
SEG_REG_RENAMES: Renames of segment registers
SEG_RENAMES: Renames of segment registers
SEG_RENAME_STALLS: Stalls in renaming segment registers
SERIALIZATION: Issue held up by serialising operations, by cause
SERIAL_UOPS_IN_FP_SCHED: Cycles the floating-point scheduler held a serialising micro-op
SFENCE_CYCLES: Cycles spent in store fences
SFENCE_INSTRUCTIONS_RETIRED: SFENCE instructions retired
SIDEBAND_SIGNALS: Special bus messages, such as shutdown and cache invalidation
SIDEBAND_SIGNALS_AND_SPECIAL_CYCLES: Special bus messages, such as halt, shutdown and cache invalidation
SIMD_ASSIST: Microcode assists for SIMD instructions
SIMD_COMP_INST_RETIRED: SSE and SSE2 arithmetic instructions retired
SIMD_FP_256: Floating-point operations on 256-bit AVX vectors
SIMD_INSTR_RET: SIMD instructions retired
SIMD_INSTR_RETIRED: SIMD instructions retired
SIMD_INST_RETIRED: SSE and SSE2 instructions retired, by kind
SIMD_INT_128: Integer SIMD operations on 128-bit vectors
SIMD_INT_64: Integer SIMD operations on 64-bit vectors
SIMD_SAT_INSTR_EXEC: Saturating SIMD instructions executed
SIMD_SAT_INSTR_RET: Saturating SIMD instructions retired
SIMD_SAT_INSTR_RETIRED: Saturating SIMD instructions retired
SIMD_SAT_UOP_EXEC: Saturating SIMD micro-ops executed
SIMD_UOPS_EXEC: SIMD micro-ops executed
SIMD_UOP_TYPE_EXEC: SIMD micro-ops executed, by operation
SIZED_BLOCKS: Sized reads and writes of 32 or 64 bytes at the northbridge
SIZED_COMMANDS: Sized reads and writes at the northbridge, typically uncached or I/O
SMC_DETECTED: Times self-modifying code was detected
SMIS_RECEIVED: System management interrupts received
SNOOPQ_REQUESTS: Requests in the snoop queue, by kind
SNOOPQ_REQUESTS_OUTSTANDING: Snoop requests in flight, summed over cycles, or cycles with any
SNOOP_RESPONSE: Answers to snoops, by line state
SNOOP_STALL_DRV: Bus stalls while waiting for snoop results
SQ_FULL_STALL_CYCLES: Cycles stalled because the super queue for L2 misses was full
SQ_MISC: Bus locks, split locks and other events in the super queue
SSEX_UOPS_RETIRED: SSE micro-ops retired, by kind
SSE_AVX_OPS_RETIRED: Integer MMX, SSE and AVX micro-ops retired, by operation
SSE_AVX_STALLS: Dispatch faults from mixing SSE and AVX code
SSE_MEM_EXEC: Non-temporal SSE prefetches and stores executed
SSE_PREF_MISS: SSE prefetches that missed every cache
SSE_PRE_EXEC: SSE prefetches and streaming stores executed
STALL_CORE_BOUND: Stalls bound on the core, by cause
STORE_BLOCK: Cycles stores were blocked, by cause
STORE_BLOCKS: Loads delayed by earlier stores or other blocks, by cause
STORE_FORWARDS: Loads forwarded data from an earlier store
SW_PREFETCH_ACCESS: Software prefetch instructions executed
SYSTEM_READ_RESPONSES: System answers to cache fills, by line state
THERMAL_STATUS: Thermal throttling, as transitions or cycles
THERMAL_STATUS_AND_DRAM_ECC_ERRORS: Cycles of thermal throttling, and DRAM ECC errors
THERMAL_TRIP: Times the processor passed its thermal limit
TLB_ACCESS: Loads that missed the L1 data TLB and hit the L2 TLB
TLB_FLUSH: TLB flushes
TLB_FLUSHES: TLB flushes
TOPDOWN: Pipeline slots, in total or by top-down category
TOPDOWN_BAD_SPECULATION: Issue slots lost to mispredictions and machine clears
TOPDOWN_BE_BOUND: Issue slots lost because the back end was stalled
TOPDOWN_FE_BOUND: Issue slots lost because the front end supplied nothing
TOPDOWN_RETIRING: Issue slots used by micro-ops that retired
TWO_UOP_INSTS_DECODED: Instructions decoded into two micro-ops
TX_EXEC: Instructions executed that can abort a TSX transaction
TX_MEM: TSX aborts and limits that come from memory accesses
UNHALTED_REFERENCE_CYCLES: Ticks of a fixed-rate reference clock while not halted
UNIFIED_TLB_HIT: Accesses that missed an L1 TLB and hit the shared L2 TLB
UNIFIED_TLB_MISS: Accesses that missed the shared L2 TLB
UOPS: Cycles in which microcode supplied micro-ops
UOPS_DECODED: Micro-ops decoded, and cycles of the decoders
UOPS_DECODED_DEC0: Micro-ops produced by decoder 0
UOPS_DISPATCHED: Micro-ops sent to the execution ports
UOPS_DISPATCHED_PORT: Micro-ops sent to each execution port
UOPS_EXECUTED: Micro-ops executed, or cycles by how many executed
UOPS_EXECUTED_PORT: Micro-ops executed on each port
UOPS_ISSUED: Micro-ops issued from the front end to the back end
UOPS_ISSUED_ANY: Micro-ops issued from the front end to the back end
UOPS_NOT_DELIVERED: Issue slots that the front end did not fill
UOPS_NOT_DELIVERED_ANY: Issue slots that the front end did not fill
UOPS_RETIRED: Micro-ops retired, or cycles by how many retired
UOP_DISPATCHES_CANCELLED: Micro-ops cancelled after dispatch for lack of a register read port
UOP_UNFUSION: Fused micro-ops split again after a floating-point exception
WCB_CLOSE: Write-combining buffers closed
X87_COMP_OPS_EXE: Operations executed in the x87 unit
X87_OPS_RETIRED: Operations retired in the x87 unit
XQ: Cycles the queue of requests leaving the core was full
XQ_PROMOTION: Prefetches in the external queue that became demand requests
