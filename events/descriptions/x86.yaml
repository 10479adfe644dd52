# What each x86 event counts, once per name for every model that has it.
# The descriptions are model-written; the vendor's manual decides.
# Keys are EVENT or EVENT.MASK, in upper case and sorted.
1_BIT_ECC_ERRORS: Single-bit ECC errors seen in the data cache
AGU_BYPASS_CANCEL: Loads whose address-generation bypass was cancelled
ALL_DATA_CACHE_ACCESSES: Loads and stores dispatched, taken as L1 data cache accesses
ALL_DC_ACCESSES: Loads and stores dispatched, taken as L1 data cache accesses
ALL_TLBS_FLUSHED: TLB flushes of all kinds
ARITH: Work of the dividers and, on old cores, the multiplier
ARITH.CYCLES_DIV_BUSY: Cycles the divider was busy
ARITH.DIVIDER_ACTIVE: Cycles a divider was busy
ARITH.DIV_ACTIVE: Cycles a divider was busy
ARITH.FPDIV_ACTIVE: Cycles the floating-point divider was busy
ARITH.FPU_DIV_ACTIVE: Cycles the divider was busy
ARITH.IDIV_ACTIVE: Cycles the integer divider was busy
ARITH_DIVIDER_ACTIVE: Activity of the divider
ARITH_FPU_DIV_ACTIVE: Cycles the divider was busy
ASSISTS: Times microcode had to step in to finish an instruction
ASSISTS.ANY: Microcode assists of any kind
ASSISTS.FP: Microcode assists for floating-point operations
ASSISTS.PAGE_FAULT: Microcode assists for page faults
ASSISTS.SSE_AVX_MIX: Microcode assists for mixing SSE and AVX code
AVX_INSTS: AVX instructions, counted roughly
BACLEAR: Front-end restarts made by the branch address calculator
BACLEARS: Front-end restarts after decode corrected the branch predictor
BACLEARS.ALL: Front-end restarts at decode, for any kind of branch
BACLEARS.ANY: Front-end restarts at decode, for any kind of branch
BACLEARS.COND: Front-end restarts at decode for conditional branches
BACLEARS.INDIRECT: Front-end restarts at decode for indirect branches
BACLEARS.RETURN: Front-end restarts at decode for returns
BACLEARS.UNCOND: Front-end restarts at decode for unconditional branches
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
BP_L1_TLB_FETCH_HIT.ALL: L1 instruction TLB hits on pages of any size
BP_L1_TLB_FETCH_HIT.IF1G: L1 instruction TLB hits on 1 GiB pages
BP_L1_TLB_FETCH_HIT.IF2M: L1 instruction TLB hits on 2 MiB pages
BP_L1_TLB_FETCH_HIT.IF4K: L1 instruction TLB hits on 4 KiB pages
BP_L1_TLB_MISS_L2_HIT: Instruction fetches that missed the L1 TLB and hit the L2 TLB
BP_L1_TLB_MISS_L2_MISS: Instruction fetches that missed both TLB levels
BP_L1_TLB_MISS_L2_TLB_HIT: Instruction fetches that missed the L1 TLB and hit the L2 TLB
BP_L1_TLB_MISS_L2_TLB_MISS: Instruction fetches that missed both TLB levels
BP_L1_TLB_MISS_L2_TLB_MISS.ALL: Fetches that missed both TLB levels, on pages of any size
BP_L1_TLB_MISS_L2_TLB_MISS.COALESCED_4K: Fetches that missed both TLB levels, on coalesced 4 KiB pages
BP_L1_TLB_MISS_L2_TLB_MISS.IF1G: Fetches that missed both TLB levels, on 1 GiB pages
BP_L1_TLB_MISS_L2_TLB_MISS.IF2M: Fetches that missed both TLB levels, on 2 MiB pages
BP_L1_TLB_MISS_L2_TLB_MISS.IF4K: Fetches that missed both TLB levels, on 4 KiB pages
BP_L2_BTB_CORRECT: Predictions overridden by the L2 branch target buffer
BP_REDIRECTS: Times instruction fetch was restarted at another address
BP_REDIRECTS.ALL: Fetch restarts for any cause
BP_REDIRECTS.EX_REDIR: Fetch restarts for branches found mispredicted at execution
BP_REDIRECTS.RESYNC: Fetch restarts for pipeline resyncs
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
BR_INST_EXEC.ALL_BRANCHES: Near branches executed
BR_INST_EXEC.ALL_CONDITIONAL: Conditional branches executed
BR_INST_EXEC.ALL_DIRECT_JMP: Direct unconditional jumps executed
BR_INST_EXEC.ALL_DIRECT_NEAR_CALL: Direct near calls executed
BR_INST_EXEC.ALL_INDIRECT_JUMP_NON_CALL_RET: Indirect jumps executed, without calls and returns
BR_INST_EXEC.ALL_INDIRECT_NEAR_RETURN: Near returns executed
BR_INST_EXEC.ANY: Near branches executed
BR_INST_EXEC.COND: Conditional branches executed
BR_INST_EXEC.DIRECT: Direct unconditional jumps executed
BR_INST_EXEC.DIRECT_NEAR_CALL: Direct near calls executed
BR_INST_EXEC.INDIRECT_NEAR_CALL: Indirect near calls executed
BR_INST_EXEC.INDIRECT_NON_CALL: Indirect jumps executed
BR_INST_EXEC.NEAR_CALLS: Near calls executed
BR_INST_EXEC.NONTAKEN_CONDITIONAL: Conditional branches executed and not taken
BR_INST_EXEC.NON_CALLS: Near branches executed, other than calls
BR_INST_EXEC.RETURN_NEAR: Near returns executed
BR_INST_EXEC.TAKEN: Taken branches executed
BR_INST_EXEC.TAKEN_CONDITIONAL: Taken conditional branches executed
BR_INST_EXEC.TAKEN_DIRECT_JUMP: Taken direct jumps executed
BR_INST_EXEC.TAKEN_DIRECT_NEAR_CALL: Taken direct near calls executed
BR_INST_EXEC.TAKEN_INDIRECT_JUMP_NON_CALL_RET: Taken indirect jumps executed, without calls and returns
BR_INST_EXEC.TAKEN_INDIRECT_NEAR_CALL: Taken indirect near calls executed
BR_INST_EXEC.TAKEN_INDIRECT_NEAR_RETURN: Taken near returns executed
BR_INST_RETIRED: Branches retired
BR_INST_RETIRED.ALL_BRANCHES: Branches of any kind retired
BR_INST_RETIRED.ALL_BRANCHES_PEBS: Branches of any kind retired, sampled precisely
BR_INST_RETIRED.ALL_TAKEN_BRANCHES: Taken branches retired
BR_INST_RETIRED.ANY: Branches of any kind retired
BR_INST_RETIRED.CALL: Near calls retired
BR_INST_RETIRED.COND: Conditional branches retired
BR_INST_RETIRED.CONDITIONAL: Conditional branches retired
BR_INST_RETIRED.COND_NTAKEN: Conditional branches retired that were not taken
BR_INST_RETIRED.COND_TAKEN: Taken conditional branches retired
BR_INST_RETIRED.COND_TAKEN_BWD: Taken backward conditional branches retired
BR_INST_RETIRED.COND_TAKEN_FWD: Taken forward conditional branches retired
BR_INST_RETIRED.FAR_BRANCH: Far branches retired, such as system calls and interrupts
BR_INST_RETIRED.INDIRECT: Indirect near branches retired, without returns
BR_INST_RETIRED.INDIRECT_CALL: Indirect near calls retired
BR_INST_RETIRED.INDIRECT_JMP: Indirect near jumps retired
BR_INST_RETIRED.IND_CALL: Indirect near calls retired
BR_INST_RETIRED.JCC: Conditional branches retired
BR_INST_RETIRED.MISPRED: Mispredicted branches retired
BR_INST_RETIRED.MISPRED_NOT_TAKEN: Mispredicted branches retired that were not taken
BR_INST_RETIRED.MISPRED_TAKEN: Mispredicted taken branches retired
BR_INST_RETIRED.NEAR_CALL: Near calls retired, direct or indirect
BR_INST_RETIRED.NEAR_CALL_R3: Near calls retired in user mode
BR_INST_RETIRED.NEAR_DIRECT_CALL: Direct near calls retired
BR_INST_RETIRED.NEAR_DIRECT_JMP: Direct near jumps retired
BR_INST_RETIRED.NEAR_INDIRECT: Indirect near branches retired, without returns
BR_INST_RETIRED.NEAR_INDIRECT_CALL: Indirect near calls retired
BR_INST_RETIRED.NEAR_INDIRECT_JMP: Indirect near jumps retired
BR_INST_RETIRED.NEAR_JMP: Near jumps retired
BR_INST_RETIRED.NEAR_RETURN: Near returns retired
BR_INST_RETIRED.NEAR_TAKEN: Taken near branches retired
BR_INST_RETIRED.NON_RETURN_IND: Indirect near jumps and calls retired
BR_INST_RETIRED.NOT_TAKEN: Branches retired that were not taken
BR_INST_RETIRED.PRED_NOT_TAKEN: Correctly predicted branches retired that were not taken
BR_INST_RETIRED.PRED_TAKEN: Correctly predicted taken branches retired
BR_INST_RETIRED.REL_CALL: Direct near calls retired
BR_INST_RETIRED.REL_JMP: Direct near jumps retired
BR_INST_RETIRED.RETURN: Near returns retired
BR_INST_RETIRED.TAKEN: Taken branches retired
BR_INST_RETIRED.TAKEN_JCC: Taken conditional branches retired
BR_INST_TYPE_RETIRED: Branches retired, by kind
BR_MISP_EXEC: Mispredicted branches executed, including those on a wrong path
BR_MISP_EXEC.ALL_BRANCHES: Mispredicted near branches executed
BR_MISP_EXEC.ALL_CONDITIONAL: Mispredicted conditional branches executed
BR_MISP_EXEC.ALL_INDIRECT_JUMP_NON_CALL_RET: Mispredicted indirect jumps executed, without calls and returns
BR_MISP_EXEC.ANY: Mispredicted near branches executed
BR_MISP_EXEC.COND: Mispredicted conditional branches executed
BR_MISP_EXEC.DIRECT: Mispredicted direct jumps executed
BR_MISP_EXEC.DIRECT_NEAR_CALL: Mispredicted direct near calls executed
BR_MISP_EXEC.INDIRECT: Mispredicted indirect jumps and calls executed
BR_MISP_EXEC.INDIRECT_NEAR_CALL: Mispredicted indirect near calls executed
BR_MISP_EXEC.INDIRECT_NON_CALL: Mispredicted indirect jumps executed
BR_MISP_EXEC.NEAR_CALLS: Mispredicted near calls executed
BR_MISP_EXEC.NONTAKEN_CONDITIONAL: Mispredicted conditional branches executed and not taken
BR_MISP_EXEC.NON_CALLS: Mispredicted near branches executed, other than calls
BR_MISP_EXEC.RETURN_NEAR: Mispredicted near returns executed
BR_MISP_EXEC.TAKEN: Mispredicted taken branches executed
BR_MISP_EXEC.TAKEN_CONDITIONAL: Mispredicted taken conditional branches executed
BR_MISP_EXEC.TAKEN_INDIRECT_JUMP_NON_CALL_RET: Mispredicted taken indirect jumps executed, without calls and returns
BR_MISP_EXEC.TAKEN_INDIRECT_NEAR_CALL: Mispredicted taken indirect near calls executed
BR_MISP_EXEC.TAKEN_RETURN_NEAR: Mispredicted taken near returns executed
BR_MISP_RETIRED: Mispredicted branches retired
BR_MISP_RETIRED.ALL_BRANCHES: Mispredicted branches of any kind retired
BR_MISP_RETIRED.ALL_BRANCHES_COST: Mispredicted branches retired, with their cost in precise samples
BR_MISP_RETIRED.ALL_BRANCHES_PEBS: Mispredicted branches of any kind retired, sampled precisely
BR_MISP_RETIRED.COND: Mispredicted conditional branches retired
BR_MISP_RETIRED.CONDITIONAL: Mispredicted conditional branches retired
BR_MISP_RETIRED.COND_COST: Mispredicted conditional branches, with their cost in precise samples
BR_MISP_RETIRED.COND_NTAKEN: Mispredicted conditional branches retired that were not taken
BR_MISP_RETIRED.COND_TAKEN: Mispredicted taken conditional branches retired
BR_MISP_RETIRED.COND_TAKEN_BWD: Mispredicted taken backward conditional branches retired
BR_MISP_RETIRED.COND_TAKEN_FWD: Mispredicted taken forward conditional branches retired
BR_MISP_RETIRED.INDIRECT: Mispredicted indirect near branches retired, without returns
BR_MISP_RETIRED.INDIRECT_CALL: Mispredicted indirect near calls retired
BR_MISP_RETIRED.INDIRECT_COST: Mispredicted indirect branches, with their cost in precise samples
BR_MISP_RETIRED.INDIRECT_JMP: Mispredicted indirect near jumps retired
BR_MISP_RETIRED.IND_CALL: Mispredicted indirect near calls retired
BR_MISP_RETIRED.JCC: Mispredicted conditional branches retired
BR_MISP_RETIRED.NEAR_CALL: Mispredicted near calls retired
BR_MISP_RETIRED.NEAR_INDIRECT: Mispredicted indirect near branches retired, without returns
BR_MISP_RETIRED.NEAR_RETURN: Mispredicted near returns retired
BR_MISP_RETIRED.NEAR_TAKEN: Mispredicted taken near branches retired
BR_MISP_RETIRED.NON_RETURN_IND: Mispredicted indirect near jumps and calls retired
BR_MISP_RETIRED.RET: Mispredicted near returns retired
BR_MISP_RETIRED.RETURN: Mispredicted near returns retired
BR_MISP_RETIRED.RET_COST: Mispredicted returns, with their cost in precise samples
BR_MISP_RETIRED.TAKEN_JCC: Mispredicted taken conditional branches retired
BR_MISSP_EXEC: Mispredicted branches executed
BR_MISSP_TYPE_RETIRED: Mispredicted branches retired, by kind
BR_MISS_PRED_RETIRED: Mispredicted branches retired
BR_MISS_PRED_RETIRED.ALL_BRANCHES: Mispredicted branches of any kind retired
BR_MISS_PRED_RETIRED.NEAR_CALL: Mispredicted near calls retired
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
CPL_CYCLES.RING0: Unhalted cycles in kernel mode
CPL_CYCLES.RING0_TRANS: Entries to kernel mode
CPL_CYCLES.RING123: Unhalted cycles outside kernel mode
CPU_CLK_THREAD_UNHALTED: Reference clock ticks while the thread was not halted
CPU_CLK_THREAD_UNHALTED.ONE_THREAD_ACTIVE: Reference ticks with this thread running and its sibling halted
CPU_CLK_THREAD_UNHALTED.REF_XCLK: Ticks of the slow reference clock while the thread was not halted
CPU_CLK_THREAD_UNHALTED.REF_XCLK_ANY: Ticks of the slow reference clock while either thread was not halted
CPU_CLK_UNHALTED: Clock cycles while not halted
CPU_CLK_UNHALTED.BUS: Bus cycles while the core was not halted
CPU_CLK_UNHALTED.C01: Cycles in the light sleep state C0.1
CPU_CLK_UNHALTED.C02: Cycles in the light sleep state C0.2
CPU_CLK_UNHALTED.C0_WAIT: Cycles waiting in C0.1, C0.2 or PAUSE
CPU_CLK_UNHALTED.CORE: Core cycles while not halted
CPU_CLK_UNHALTED.CORE_P: Core cycles while not halted, on a general counter
CPU_CLK_UNHALTED.DISTRIBUTED: Core cycles, shared out between the active threads of the core
CPU_CLK_UNHALTED.NO_OTHER: Bus cycles with this core running and the other halted
CPU_CLK_UNHALTED.ONE_THREAD_ACTIVE: Reference ticks with this thread running and its sibling halted
CPU_CLK_UNHALTED.PAUSE: Cycles spent in PAUSE instructions
CPU_CLK_UNHALTED.PAUSE_INST: PAUSE instructions
CPU_CLK_UNHALTED.REF: Fixed-rate reference cycles while not halted
CPU_CLK_UNHALTED.REF_DISTRIBUTED: Reference ticks, shared out between the active threads of the core
CPU_CLK_UNHALTED.REF_P: Fixed-rate reference cycles while not halted, on a general counter
CPU_CLK_UNHALTED.REF_TSC: Fixed-rate reference cycles while not halted
CPU_CLK_UNHALTED.REF_TSC_P: Cycles at the time stamp counter rate while not halted, on a general counter
CPU_CLK_UNHALTED.REF_XCLK: Ticks of the slow reference clock while the thread was not halted
CPU_CLK_UNHALTED.REF_XCLK_ANY: Ticks of the slow reference clock while either thread was not halted
CPU_CLK_UNHALTED.THREAD: Core cycles while the thread was not halted
CPU_CLK_UNHALTED.THREAD_ANY: Core cycles while either thread was not halted
CPU_CLK_UNHALTED.THREAD_P: Core cycles while the thread was not halted, on a general counter
CPU_CLK_UNHALTED.THREAD_P_ANY: Core cycles while either thread was not halted, on a general counter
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
CYCLE_ACTIVITY.CYCLES_L1D_MISS: Cycles with a load outstanding that missed L1
CYCLE_ACTIVITY.CYCLES_L1D_PENDING: Cycles with a load outstanding that missed L1
CYCLE_ACTIVITY.CYCLES_L2_MISS: Cycles with a load outstanding that missed L2
CYCLE_ACTIVITY.CYCLES_L2_PENDING: Cycles with a load outstanding that missed L2
CYCLE_ACTIVITY.CYCLES_L3_MISS: Cycles with a load outstanding that missed L3
CYCLE_ACTIVITY.CYCLES_LDM_PENDING: Cycles with any load outstanding
CYCLE_ACTIVITY.CYCLES_MEM_ANY: Cycles with any load outstanding
CYCLE_ACTIVITY.CYCLES_NO_DISPATCH: Cycles in which no micro-op was dispatched
CYCLE_ACTIVITY.CYCLES_NO_EXECUTE: Cycles in which nothing executed
CYCLE_ACTIVITY.STALLS_L1D_MISS: Stall cycles with a load outstanding that missed L1
CYCLE_ACTIVITY.STALLS_L1D_PENDING: Stall cycles with a load outstanding that missed L1
CYCLE_ACTIVITY.STALLS_L2_MISS: Stall cycles with a load outstanding that missed L2
CYCLE_ACTIVITY.STALLS_L2_PENDING: Stall cycles with a load outstanding that missed L2
CYCLE_ACTIVITY.STALLS_L3_MISS: Stall cycles with a load outstanding that missed L3
CYCLE_ACTIVITY.STALLS_LDM_PENDING: Stall cycles with any load outstanding
CYCLE_ACTIVITY.STALLS_MEM_ANY: Stall cycles with any load outstanding
CYCLE_ACTIVITY.STALLS_TOTAL: Cycles in which nothing executed
DATA_CACHE_ACCESSES: Accesses to the L1 data cache
DATA_CACHE_LINES_EVICTED: Lines evicted from the L1 data cache
DATA_CACHE_LINES_EVICTED.EXCLUSIVE: Exclusive lines evicted from the L1 data cache
DATA_CACHE_LINES_EVICTED.MODIFIED: Modified lines evicted from the L1 data cache
DATA_CACHE_LINES_EVICTED.OWNED: Owned lines evicted from the L1 data cache
DATA_CACHE_LINES_EVICTED.SHARED: Shared lines evicted from the L1 data cache
DATA_CACHE_MISSES: Accesses that missed the L1 data cache
DATA_CACHE_MISSES.DC_MISS_STREAMING_STORE: First L1 data cache misses or streaming stores to a line
DATA_CACHE_MISSES.STREAMING_STORE: First streaming stores to a line
DATA_CACHE_REFILLS.L2_EXCLUSIVE: L1 data cache fills from L2, in the exclusive state
DATA_CACHE_REFILLS.L2_MODIFIED: L1 data cache fills from L2, in the modified state
DATA_CACHE_REFILLS.L2_OWNED: L1 data cache fills from L2, in the owned state
DATA_CACHE_REFILLS.L2_SHARED: L1 data cache fills from L2, in the shared state
DATA_CACHE_REFILLS.SYSTEM: L1 data cache fills from beyond L2
DATA_CACHE_REFILLS_FROM_L2: L1 data cache fills from L2
DATA_CACHE_REFILLS_FROM_L2_OR_NORTHBRIDGE: L1 data cache fills from L2 or beyond
DATA_CACHE_REFILLS_FROM_L2_OR_NORTHBRIDGE.GOOD: L1 data cache fills that ended with valid data
DATA_CACHE_REFILLS_FROM_L2_OR_NORTHBRIDGE.INVALID: L1 data cache fills that turned out invalid
DATA_CACHE_REFILLS_FROM_L2_OR_NORTHBRIDGE.READ_ERROR: L1 data cache fills that ended in a read error
DATA_CACHE_REFILLS_FROM_L2_OR_SYSTEM: L1 data cache fills from L2 or beyond
DATA_CACHE_REFILLS_FROM_NORTHBRIDGE: L1 data cache fills from beyond L2
DATA_CACHE_REFILLS_FROM_SYSTEM: L1 data cache fills from beyond L2
DATA_CACHE_REFILLS_FROM_SYSTEM.ALL: L1 data cache fills from beyond L2, in any state
DATA_CACHE_REFILLS_FROM_SYSTEM.EXCLUSIVE: L1 data cache fills from beyond L2, in the exclusive state
DATA_CACHE_REFILLS_FROM_SYSTEM.MODIFIED: L1 data cache fills from beyond L2, in the modified state
DATA_CACHE_REFILLS_FROM_SYSTEM.OWNED: L1 data cache fills from beyond L2, in the owned state
DATA_CACHE_REFILLS_FROM_SYSTEM.SHARED: L1 data cache fills from beyond L2, in the shared state
DATA_CACHE_WRITEBACKS: Lines written back from the L1 data cache
DATA_MEM_CACHE_REFS: Loads and stores to cacheable memory
DATA_MEM_REFS: Loads and stores to any kind of memory
DATA_PREFETCHER: Requests by the hardware data prefetcher
DATA_PREFETCHES: Requests by the hardware data prefetcher
DATA_TLB_MISSES: Memory accesses that missed a data TLB
DATA_TLB_MISSES.DTLB_MISS: Memory accesses that missed the data TLB
DATA_TLB_MISSES.DTLB_MISS_LD: Loads that missed the data TLB
DATA_TLB_MISSES.DTLB_MISS_ST: Stores that missed the data TLB
DATA_TLB_MISSES.L0_DTLB_MISS_LD: Loads that missed the small level 0 data TLB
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
DECODE.LCP: Decode stalls caused by prefixes that change instruction length
DECODE.MS_BUSY: Cycles the microcode sequencer was busy
DECODER_EMPTY: Cycles the decoder had nothing to dispatch
DECODE_RESTRICTION: Times decode was slowed by a wrong guess of instruction length
DECODE_RESTRICTION_PREDECODE_WRONG: Times decode was slowed by a wrong guess of instruction length
DECODE_STALL: Cycles the decoder was stalled
DELAYED_BYPASS: Results delayed in passing between execution units
DEPENDENT_LOADS: Loads that depend on another load
DEV_EVENTS: Look-ups in the device exclusion vector, which guards memory from DMA
DE_ADDITIONAL_RESOURCE_STALLS: Cycles dispatch was stalled on other resources
DE_DISPATCH_STALL_CYCLE_DYNAMIC_TOKENS_PART1: Cycles dispatch waited for a back-end resource, first group
DE_DISPATCH_STALL_CYCLE_DYNAMIC_TOKENS_PART1.FP_SCH_RSRC_STALL: Cycles dispatch waited for the floating-point scheduler
DE_DISPATCH_STALL_CYCLE_DYNAMIC_TOKENS_PART1.INT_PHY_REG_FILE_RSRC_STALL: Cycles dispatch waited for an integer register
DE_DISPATCH_STALL_CYCLE_DYNAMIC_TOKENS_PART1.LOAD_QUEUE_RSRC_STALL: Cycles dispatch waited for room in the load queue
DE_DISPATCH_STALL_CYCLE_DYNAMIC_TOKENS_PART1.STORE_QUEUE_RSRC_STALL: Cycles dispatch waited for room in the store queue
DE_DISPATCH_STALL_CYCLE_DYNAMIC_TOKENS_PART1.TAKEN_BRNCH_BUFFER_RSRC: Cycles dispatch waited for room in the taken-branch buffer
DE_DISPATCH_STALL_CYCLE_DYNAMIC_TOKENS_PART2: Cycles dispatch waited for a back-end resource, second group
DE_DISPATCH_STALL_CYCLE_DYNAMIC_TOKENS_PART2.AG_TOKENS: Cycles dispatch waited for the address-generation scheduler
DE_DISPATCH_STALL_CYCLE_DYNAMIC_TOKENS_PART2.AL_TOKENS: Cycles dispatch waited for the ALU scheduler
DE_DISPATCH_STALL_CYCLE_DYNAMIC_TOKENS_PART2.EX_FLUSH_RECOVERY: Cycles dispatch waited for the integer unit to recover from a flush
DE_DISPATCH_STALL_CYCLE_DYNAMIC_TOKENS_PART2.RETQ: Cycles dispatch waited for room in the retire queue
DE_DIS_COPS_FROM_DECODER: Macro-ops dispatched from the decoder, integer or floating-point
DE_DIS_DISPATCH_TOKEN_STALLS0: Cycles dispatch waited for an integer scheduler or the retire queue
DE_DIS_DISPATCH_TOKEN_STALLS0.RETIRE_TOKEN_STALL: Cycles dispatch waited for room in the retire queue
DE_DIS_DISPATCH_TOKEN_STALLS1: Cycles dispatch waited for registers, a queue or a scheduler
DE_DIS_DISPATCH_TOKEN_STALLS1.FP_FLUSH_RECOVERY_STALL: Cycles dispatch waited for the floating-point unit to recover from a flush
DE_DIS_DISPATCH_TOKEN_STALLS1.FP_REG_FILE_RSRC_STALL: Cycles dispatch waited for a floating-point register
DE_DIS_DISPATCH_TOKEN_STALLS1.FP_SCH_RSRC_STALL: Cycles dispatch waited for the floating-point scheduler
DE_DIS_DISPATCH_TOKEN_STALLS1.INT_PHY_REG_FILE_RSRC_STALL: Cycles dispatch waited for an integer register
DE_DIS_DISPATCH_TOKEN_STALLS1.LOAD_QUEUE_RSRC_STALL: Cycles dispatch waited for room in the load queue
DE_DIS_DISPATCH_TOKEN_STALLS1.LOAD_QUEUE_TOKEN_STALL: Cycles dispatch waited for room in the load queue
DE_DIS_DISPATCH_TOKEN_STALLS1.STORE_QUEUE_RSRC_STALL: Cycles dispatch waited for room in the store queue
DE_DIS_DISPATCH_TOKEN_STALLS1.STORE_QUEUE_TOKEN_STALL: Cycles dispatch waited for room in the store queue
DE_DIS_DISPATCH_TOKEN_STALLS1.TAKEN_BRNCH_BUFFER_RSRC: Cycles dispatch waited for room in the taken-branch buffer
DE_DIS_DISPATCH_TOKEN_STALLS2: Cycles dispatch waited for an integer scheduler or the retire queue
DE_DIS_DISPATCH_TOKEN_STALLS2.INT_SCH0_TOKEN_STALL: Cycles dispatch waited for integer scheduler 0
DE_DIS_DISPATCH_TOKEN_STALLS2.INT_SCH1_TOKEN_STALL: Cycles dispatch waited for integer scheduler 1
DE_DIS_DISPATCH_TOKEN_STALLS2.INT_SCH2_TOKEN_STALL: Cycles dispatch waited for integer scheduler 2
DE_DIS_DISPATCH_TOKEN_STALLS2.INT_SCH3_TOKEN_STALL: Cycles dispatch waited for integer scheduler 3
DE_DIS_DISPATCH_TOKEN_STALLS2.RETIRE_TOKEN_STALL: Cycles dispatch waited for room in the retire queue
DE_DIS_OPS_FROM_DECODER: Macro-ops dispatched from the decoder, integer or floating-point
DE_DIS_UOPS_FROM_DECODER: Micro-ops dispatched, from the decoders or the op cache
DE_DIS_UOP_QUEUE_EMPTY_DI0: Cycles the micro-op queue was empty
DE_NO_DISPATCH_PER_SLOT: Dispatch slots left unused, by cause
DE_NO_DISPATCH_PER_SLOT.BACKEND_STALLS: Dispatch slots lost because the back end was stalled
DE_NO_DISPATCH_PER_SLOT.NO_OPS_FROM_FRONTEND: Dispatch slots lost because the front end supplied nothing
DE_NO_DISPATCH_PER_SLOT.SMT_CONTENTION: Dispatch slots given to the sibling thread
DE_OP_QUEUE_EMPTY: Cycles the op queue was empty
DE_SRC_OP_DISP: Macro-ops dispatched, by where the front end got them
DE_SRC_OP_DISP.ALL: Macro-ops dispatched from any source
DE_SRC_OP_DISP.DECODER: Macro-ops dispatched from the decoders
DE_SRC_OP_DISP.LOOP_BUFFER: Macro-ops dispatched from the loop buffer
DE_SRC_OP_DISP.OP_CACHE: Macro-ops dispatched from the op cache
DE_SRC_OP_DISP.X86_DECODER: Macro-ops dispatched from the decoders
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
DL1.DIRTY_EVICTION: Modified lines evicted from the L1 data cache
DL1_DIRTY_EVICTION: Modified lines evicted from the L1 data cache
DR0_BREAKPOINTS: Matches of the breakpoint in debug register 0
DR1_BREAKPOINTS: Matches of the breakpoint in debug register 1
DR2_BREAKPOINTS: Matches of the breakpoint in debug register 2
DR3_BREAKPOINTS: Matches of the breakpoint in debug register 3
DRAM_ACCESSES: DRAM accesses, by page hit, miss or conflict
DRAM_CONTROLLER_PAGE_TABLE_EVENTS: Events in the open-page table of the DRAM controller
DSB2MITE_SWITCHES: Switches from the micro-op cache to the decoders, and their cost
DSB2MITE_SWITCHES.COUNT: Switches from the micro-op cache to the decoders
DSB2MITE_SWITCHES.PENALTY_CYCLES: Cycles lost switching from the micro-op cache to the decoders
DSB2MITE_SWITCHES_PENALTY_CYCLES: Cycles lost switching from the micro-op cache to the decoders
DSB_FILL: Trouble filling the micro-op cache, by cause
DTLB_LOAD_MISSES: Loads that missed the data TLB, and their page walks
DTLB_LOAD_MISSES.ANY: Loads that missed the data TLB
DTLB_LOAD_MISSES.MISS_CAUSED_WALK: Loads that missed every TLB level and started a page walk
DTLB_LOAD_MISSES.MISS_CAUSES_A_WALK: Loads that missed every TLB level and started a page walk
DTLB_LOAD_MISSES.PDE_CACHE_MISS: Page walks for loads that missed the page directory cache
DTLB_LOAD_MISSES.STLB_HIT: Loads that missed the L1 TLB and hit the L2 TLB
DTLB_LOAD_MISSES.STLB_HIT_2M: Loads that missed the L1 TLB and hit the L2 TLB, on 2 MiB pages
DTLB_LOAD_MISSES.STLB_HIT_4K: Loads that missed the L1 TLB and hit the L2 TLB, on 4 KiB pages
DTLB_LOAD_MISSES.WALK_ACTIVE: Cycles with a page walk for a load in progress
DTLB_LOAD_MISSES.WALK_COMPLETED: Page walks completed for loads
DTLB_LOAD_MISSES.WALK_COMPLETED_1G: Page walks completed for loads, to 1 GiB pages
DTLB_LOAD_MISSES.WALK_COMPLETED_2M_4M: Page walks completed for loads, to 2 or 4 MiB pages
DTLB_LOAD_MISSES.WALK_COMPLETED_4K: Page walks completed for loads, to 4 KiB pages
DTLB_LOAD_MISSES.WALK_CYCLES: Cycles spent in page walks for loads
DTLB_LOAD_MISSES.WALK_DURATION: Cycles spent in page walks for loads
DTLB_LOAD_MISSES.WALK_PENDING: Page walks for loads in progress, summed over cycles
DTLB_MISS: Memory accesses that missed the data TLB
DTLB_MISS.LOADS_L1TLB_MISS: Loads that missed the L1 data TLB
DTLB_MISS.LOADS_L2TLB_MISS: Loads that missed the L2 data TLB
DTLB_MISS.STORES_L1TLB_MISS: Stores that missed the L1 data TLB
DTLB_MISS.STORES_L2TLB_MISS: Stores that missed the L2 data TLB
DTLB_MISSES: Memory accesses that missed the data TLB
DTLB_MISSES.ANY: Loads and stores that missed the data TLB
DTLB_MISSES.LARGE_WALK_COMPLETED: Page walks completed for data, to large pages
DTLB_MISSES.MISS_LD: Loads that missed the data TLB
DTLB_MISSES.MISS_ST: Stores that missed the data TLB
DTLB_MISSES.STLB_HIT: Data accesses that missed the L1 TLB and hit the L2 TLB
DTLB_MISSES.WALK_COMPLETED: Page walks completed for data
DTLB_MISSES.WALK_CYCLES: Cycles spent in page walks for data
DTLB_STORE_MISSES: Stores that missed the data TLB, and their page walks
DTLB_STORE_MISSES.MISS_CAUSED_WALK: Stores that missed every TLB level and started a page walk
DTLB_STORE_MISSES.MISS_CAUSES_A_WALK: Stores that missed every TLB level and started a page walk
DTLB_STORE_MISSES.PDE_CACHE_MISS: Page walks for stores that missed the page directory cache
DTLB_STORE_MISSES.STLB_HIT: Stores that missed the L1 TLB and hit the L2 TLB
DTLB_STORE_MISSES.STLB_HIT_2M: Stores that missed the L1 TLB and hit the L2 TLB, on 2 MiB pages
DTLB_STORE_MISSES.STLB_HIT_4K: Stores that missed the L1 TLB and hit the L2 TLB, on 4 KiB pages
DTLB_STORE_MISSES.WALK_ACTIVE: Cycles with a page walk for a store in progress
DTLB_STORE_MISSES.WALK_COMPLETED: Page walks completed for stores
DTLB_STORE_MISSES.WALK_COMPLETED_1G: Page walks completed for stores, to 1 GiB pages
DTLB_STORE_MISSES.WALK_COMPLETED_2M_4M: Page walks completed for stores, to 2 or 4 MiB pages
DTLB_STORE_MISSES.WALK_COMPLETED_4K: Page walks completed for stores, to 4 KiB pages
DTLB_STORE_MISSES.WALK_DURATION: Cycles spent in page walks for stores
DTLB_STORE_MISSES.WALK_PENDING: Page walks for stores in progress, summed over cycles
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
EPT.WALK_CYCLES: Cycles spent walking extended page tables
EPT.WALK_PENDING: Extended page table walks in progress, summed over cycles
EPT_WALK_CYCLES: Cycles spent walking the extended page tables of a virtual machine
EPT_WALK_PENDING: Extended page table walks in progress, summed over cycles
ESP: Automatic updates of the stack pointer by the decoder
ESP_UOPS: Micro-ops handled by the stack pointer engine
EST_TRANS_ALL: SpeedStep changes of frequency or voltage
ES_REG_RENAMES: Renames of the ES segment register
EXE: Cycles the AMX matrix unit was busy
EXECUTED_CFLUSH_INST: CLFLUSH instructions executed
EXE_ACTIVITY: Cycles by number of busy execution ports, or bound on memory
EXE_ACTIVITY.1_PORTS_UTIL: Cycles in which exactly one micro-op executed
EXE_ACTIVITY.2_3_PORTS_UTIL: Cycles in which two or three micro-ops executed
EXE_ACTIVITY.2_PORTS_UTIL: Cycles in which exactly two micro-ops executed
EXE_ACTIVITY.3_PORTS_UTIL: Cycles in which exactly three micro-ops executed
EXE_ACTIVITY.4_PORTS_UTIL: Cycles in which exactly four micro-ops executed
EXE_ACTIVITY.BOUND_ON_LOADS: Stall cycles with a load outstanding
EXE_ACTIVITY.BOUND_ON_STORES: Cycles bound on a full store buffer
EXE_ACTIVITY.EXE_BOUND_0_PORTS: Cycles in which nothing executed though micro-ops were waiting
EXE_RETIRED: Conditional moves retired, by outcome
EXT_SNOOP: Answers to snoops from the front-side bus
EX_DIV_BUSY: Cycles the divider was busy
EX_DIV_COUNT: Divide operations
EX_NO_RETIRE: Cycles in which nothing retired, by cause
EX_NO_RETIRE.ALL: Cycles in which nothing retired, for any cause
EX_NO_RETIRE.EMPTY: Cycles nothing retired because the retire queue was empty
EX_NO_RETIRE.LOAD_NOT_COMPLETE: Cycles nothing retired because the oldest op waited for a load
EX_NO_RETIRE.NOT_COMPLETE: Cycles nothing retired because the oldest op had not finished
EX_NO_RETIRE.OTHER: Cycles nothing retired for other causes
EX_NO_RETIRE.THREAD_NOT_SELECTED: Cycles nothing retired because the sibling thread had its turn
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
FETCH_STALL.ALL: Cycles instruction fetch was stalled for any cause
FETCH_STALL.ICACHE_FILL_PENDING_CYCLES: Cycles fetch waited on an L1 instruction cache miss
FETCH_STALL.ITLB_FILL_PENDING_CYCLES: Cycles fetch waited on an instruction TLB miss
FETCH_STALL_ICACHE_FILL_PENDING_CYCLES: Cycles fetch waited on an L1 instruction cache miss
FLOPS: Floating-point arithmetic operations executed
FPU_EXCEPTIONS: Internal faults and traps of the floating-point unit
FPU_PIPE_ASSIGNMENT: Micro-ops assigned to each floating-point pipe
FP_ARITH_DISPATCHED: Floating-point arithmetic micro-ops dispatched, by port
FP_ARITH_INST_RETIRED: Floating-point arithmetic instructions retired; an FMA counts twice
FP_ARITH_INST_RETIRED.128B_PACKED_DOUBLE: Arithmetic instructions retired on 2 doubles; an FMA counts twice
FP_ARITH_INST_RETIRED.128B_PACKED_SINGLE: Arithmetic instructions retired on 4 floats; an FMA counts twice
FP_ARITH_INST_RETIRED.256B_PACKED_DOUBLE: Arithmetic instructions retired on 4 doubles; an FMA counts twice
FP_ARITH_INST_RETIRED.256B_PACKED_SINGLE: Arithmetic instructions retired on 8 floats; an FMA counts twice
FP_ARITH_INST_RETIRED.512B_PACKED_DOUBLE: Arithmetic instructions retired on 8 doubles; an FMA counts twice
FP_ARITH_INST_RETIRED.512B_PACKED_SINGLE: Arithmetic instructions retired on 16 floats; an FMA counts twice
FP_ARITH_INST_RETIRED.SCALAR: Scalar floating-point instructions retired; an FMA counts twice
FP_ARITH_INST_RETIRED.SCALAR_DOUBLE: Arithmetic instructions retired on one double; an FMA counts twice
FP_ARITH_INST_RETIRED.SCALAR_SINGLE: Arithmetic instructions retired on one float; an FMA counts twice
FP_ARITH_INST_RETIRED.VECTOR: Vector floating-point arithmetic instructions retired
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
FRONTEND_RETIRED.ANY_DSB_MISS: Instructions retired that missed the micro-op cache
FRONTEND_RETIRED.DSB_MISS: Instructions retired that missed the micro-op cache and caused a stall
FRONTEND_RETIRED.ICACHE: Instructions retired after a delay from an instruction cache miss
FRONTEND_RETIRED.ITLB_MISS: Instructions retired whose fetch missed the instruction TLB
FRONTEND_RETIRED.L1I_MISS: Instructions retired whose fetch missed the L1 instruction cache
FRONTEND_RETIRED.L2_MISS: Instructions retired whose fetch missed L2
FRONTEND_RETIRED.LATENCY_GE_1: Instructions retired after a front-end gap of 1 cycle or more
FRONTEND_RETIRED.LATENCY_GE_128: Instructions retired after a front-end gap of 128 cycles or more
FRONTEND_RETIRED.LATENCY_GE_16: Instructions retired after a front-end gap of 16 cycles or more
FRONTEND_RETIRED.LATENCY_GE_2: Instructions retired after a front-end gap of 2 cycles or more
FRONTEND_RETIRED.LATENCY_GE_256: Instructions retired after a front-end gap of 256 cycles or more
FRONTEND_RETIRED.LATENCY_GE_2_BUBBLES_GE_1: Instructions retired after 2 or more cycles with an issue slot unfilled
FRONTEND_RETIRED.LATENCY_GE_32: Instructions retired after a front-end gap of 32 cycles or more
FRONTEND_RETIRED.LATENCY_GE_4: Instructions retired after a front-end gap of 4 cycles or more
FRONTEND_RETIRED.LATENCY_GE_512: Instructions retired after a front-end gap of 512 cycles or more
FRONTEND_RETIRED.LATENCY_GE_64: Instructions retired after a front-end gap of 64 cycles or more
FRONTEND_RETIRED.LATENCY_GE_8: Instructions retired after a front-end gap of 8 cycles or more
FRONTEND_RETIRED.MS_FLOWS: Microcode flows retired
FRONTEND_RETIRED.STLB_MISS: Instructions retired whose fetch missed the L2 TLB
FRONTEND_RETIRED.UNKNOWN_BRANCH: Instructions retired that met a branch unknown to the predictor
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
ICACHE.ACCESSES: Fetches from the L1 instruction cache, hit or miss
ICACHE.HIT: Fetches that hit the L1 instruction cache
ICACHE.IFDATA_STALL: Cycles fetch waited on an L1 instruction cache miss
ICACHE.IFETCH_STALL: Cycles fetch waited on an instruction miss
ICACHE.MISSES: Fetches that missed the L1 instruction cache
ICACHE_16B: Cycles fetch waited on an L1 instruction cache miss
ICACHE_16B.IFDATA_STALL: Cycles fetch waited on an L1 instruction cache miss
ICACHE_16B_IFDATA_STALL: Cycles fetch waited on an L1 instruction cache miss
ICACHE_64B: Tag look-ups in the L1 instruction cache, and their stalls
ICACHE_64B.IFTAG_HIT: Tag look-ups that hit the L1 instruction cache
ICACHE_64B.IFTAG_MISS: Tag look-ups that missed the L1 instruction cache
ICACHE_64B.IFTAG_STALL: Cycles fetch waited on the tag look-up, as on an instruction TLB miss
ICACHE_DATA: Fetch stalls on L1 instruction cache misses
ICACHE_DATA.STALLS: Cycles fetch waited on an L1 instruction cache miss
ICACHE_DATA.STALL_PERIODS: Times fetch began to wait on an L1 instruction cache miss
ICACHE_FETCHES: Fetches from the L1 instruction cache
ICACHE_MISSES: Fetches that missed the L1 instruction cache
ICACHE_READS: Fetches from the L1 instruction cache
ICACHE_TAG: Cycles fetch waited on the instruction cache tag look-up
ICACHE_TAG.STALLS: Cycles fetch waited on the tag look-up, as on an instruction TLB miss
IC_CACHE_FILL_L2: Instruction cache lines filled from L2
IC_CACHE_FILL_SYS: Instruction cache lines filled from beyond L2
IC_CACHE_INVAL: Instruction cache lines invalidated
IC_FETCH_IBS_EVENTS: Fetches picked by instruction-based sampling (IBS), by outcome
IC_FETCH_STALL: Cycles instruction fetch was stalled
IC_FETCH_STALL.IC_STALL_ANY: Cycles fetch was stalled for any cause
IC_FETCH_STALL.IC_STALL_BACK_PRESSURE: Cycles fetch was stalled because later stages were full
IC_FW32: Fetch windows of 32 bytes sent to the decoder
IC_FW32_MISS: Fetch windows of 32 bytes that missed the L1 instruction cache
IC_OC_MODE_SWITCH: Switches between the instruction cache and the op cache
IC_TAG_HIT_MISS: Look-ups in the L1 instruction cache, by outcome
IC_TAG_HIT_MISS.ALL_INSTRUCTION_CACHE_ACCESSES: Look-ups in the L1 instruction cache, hit or miss
IC_TAG_HIT_MISS.INSTRUCTION_CACHE_HIT: Look-ups that hit the L1 instruction cache
IC_TAG_HIT_MISS.INSTRUCTION_CACHE_MISS: Look-ups that missed the L1 instruction cache
IDI_MISC: Lines evicted from L2, by whether they were to be kept in L3
IDLE_DURING_DIV: Cycles the divider was the only unit at work
IDQ: Delivery to the micro-op queue from micro-op cache, decoders or microcode
IDQ.ALL_DSB_CYCLES_4_UOPS: Cycles the micro-op cache delivered at least 4 micro-ops
IDQ.ALL_DSB_CYCLES_ANY_UOPS: Cycles the micro-op cache delivered any micro-op
IDQ.ALL_MITE_CYCLES_4_UOPS: Cycles the decoders delivered at least 4 micro-ops
IDQ.ALL_MITE_CYCLES_ANY_UOPS: Cycles the decoders delivered any micro-op
IDQ.DSB_CYCLES: Cycles the micro-op cache delivered micro-ops
IDQ.DSB_CYCLES_ANY: Cycles the micro-op cache delivered any micro-op
IDQ.DSB_CYCLES_OK: Cycles the micro-op cache delivered at full width
IDQ.DSB_UOPS: Micro-ops delivered by the micro-op cache
IDQ.EMPTY: Cycles the micro-op queue was empty
IDQ.MITE_CYCLES: Cycles the decoders delivered micro-ops
IDQ.MITE_CYCLES_ANY: Cycles the decoders delivered any micro-op
IDQ.MITE_CYCLES_OK: Cycles the decoders delivered at full width
IDQ.MITE_UOPS: Micro-ops delivered by the decoders
IDQ.MS_CYCLES: Cycles micro-ops were delivered while microcode was running
IDQ.MS_CYCLES_ANY: Cycles micro-ops were delivered while microcode was running
IDQ.MS_SWITCHES: Switches to the microcode sequencer
IDQ.MS_UOPS: Micro-ops delivered while microcode was running
IDQ_BUBBLES: Issue slots and cycles that the front end did not fill
IDQ_BUBBLES.CORE: Issue slots the front end left empty while the back end was ready
IDQ_BUBBLES.CYCLES_0_UOPS_DELIV.CORE: Cycles the front end delivered nothing while the back end was ready
IDQ_BUBBLES.CYCLES_FE_WAS_OK: Cycles the front end kept up, or the back end was stalled
IDQ_BUBBLES.FETCH_LATENCY: Cycles the front end delivered nothing while the back end was ready
IDQ_UOPS_NOT_DELIVERED: Issue slots and cycles that the front end did not fill
IDQ_UOPS_NOT_DELIVERED.CORE: Issue slots the front end left empty while the back end was ready
IDQ_UOPS_NOT_DELIVERED.CYCLES_0_UOPS_DELIV.CORE: Cycles the front end delivered nothing while the back end was ready
IDQ_UOPS_NOT_DELIVERED.CYCLES_0_UOPS_DELIV_CORE: Cycles the front end delivered nothing while the back end was ready
IDQ_UOPS_NOT_DELIVERED.CYCLES_FE_WAS_OK: Cycles the front end kept up, or the back end was stalled
IDQ_UOPS_NOT_DELIVERED.CYCLES_LE_1_UOP_DELIV.CORE: Cycles the front end gave a ready back end at most 1 micro-op
IDQ_UOPS_NOT_DELIVERED.CYCLES_LE_2_UOP_DELIV.CORE: Cycles the front end gave a ready back end at most 2 micro-ops
IDQ_UOPS_NOT_DELIVERED.CYCLES_LE_3_UOP_DELIV.CORE: Cycles the front end gave a ready back end at most 3 micro-ops
IFU_IFETCH: Instruction fetches
IFU_IFETCH_MISS: Fetches that missed the L1 instruction cache
IFU_IVC: Activity of the instruction victim cache
IFU_MEM_STALL: Cycles instruction fetch waited for memory
ILD_STALL: Stalls of the instruction length decoder
ILD_STALL.ANY: Cycles the instruction length decoder was stalled
ILD_STALL.IQ_FULL: Cycles length decoding waited on a full instruction queue
ILD_STALL.LCP: Decode stalls caused by prefixes that change instruction length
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
INST_RETIRED.ANY: Instructions retired
INST_RETIRED.ANY_P: Instructions retired, on a general counter
INST_RETIRED.MACRO_FUSED: Fused instruction pairs retired
INST_RETIRED.MMX: MMX instructions retired
INST_RETIRED.NOP: No-op instructions retired
INST_RETIRED.PREC_DIST: Instructions retired, with precise samples spread more evenly
INST_RETIRED.REP_ITERATION: Iterations of repeated string instructions retired
INST_RETIRED.TOTAL_CYCLES: Cycles, counted through the instructions-retired event
INST_RETIRED.TOTAL_CYCLES_PS: Cycles, counted through instructions retired so as to sample precisely
INST_RETIRED.X87: Floating-point operations retired in the x87 unit
INST_RETIRED_ANY_P: Instructions retired
INST_RETIRED_PREC_DIST: Instructions retired, with precise samples spread more evenly
INTERRUPTS_MASKED: Cycles with interrupts disabled
INTERRUPTS_MASKED_CYCLES: Cycles with interrupts disabled
INTERRUPTS_MASKED_CYCLES_WITH_INTERRUPT_PENDING: Cycles an interrupt waited while interrupts were disabled
INTERRUPTS_MASKED_PENDING: Cycles an interrupt waited while interrupts were disabled
INTERRUPTS_TAKEN: Hardware interrupts taken
INTERRUPT_EVENTS: Interrupt messages, by kind
INT_MISC: Recovery from pipeline clears, and other delays before issue
INT_MISC.CLEARS_COUNT: Pipeline clears by mispredictions and machine clears
INT_MISC.CLEAR_RESTEER_CYCLES: Cycles from a pipeline clear until the right path was issued
INT_MISC.RAT_STALL_CYCLES: Cycles renaming held up the micro-op queue
INT_MISC.RECOVERY_CYCLES: Cycles issue was stalled recovering from a pipeline clear
INT_MISC.RECOVERY_CYCLES_ANY: Cycles either thread was recovering from a pipeline clear
INT_MISC.UNKNOWN_BRANCH_CYCLES: Front-end cycles lost to branches unknown to the predictor
INT_MISC.UOP_DROPPING: Slots whose micro-ops were dropped for causes outside the front end
INT_MISC_RECOVERY_CYCLES: Time spent recovering from mispredictions and machine clears
INT_UOPS_EXECUTED: Integer micro-ops executed, by port
INT_VEC_RETIRED: Integer vector instructions retired, by width and operation
IO_DRAM_REQUEST_TO_NODE: DRAM requests from I/O devices, by target node
IO_TRANSACTIONS: I/O transactions
ISSUE_SLOTS_NOT_CONSUMED: Issue slots that the back end did not take
ISSUE_SLOTS_NOT_CONSUMED.ANY: Issue slots that the back end did not take, for any cause
ISSUE_SLOTS_NOT_CONSUMED.RECOVERY: Issue slots lost recovering from a pipeline clear
ISSUE_SLOTS_NOT_CONSUMED.RESOURCE_FULL: Issue slots lost to a full back-end resource
ITLB: Activity of the instruction TLB
ITLB.FILLS: Entries filled in the instruction TLB after a miss
ITLB.ITLB_FLUSH: Flushes of the instruction TLB
ITLB.LARGE_MISS: Fetches that missed the instruction TLB on large pages
ITLB.MISS: Fetches that missed the instruction TLB
ITLB.MISSES: Fetches that missed the instruction TLB
ITLB.SMALL_MISS: Fetches that missed the instruction TLB on small pages
ITLB_FLUSH: Flushes of the instruction TLB
ITLB_ITLB_FLUSH: Flushes of the instruction TLB
ITLB_MISS: Fetches that missed the instruction TLB
ITLB_MISSES: Fetches that missed the instruction TLB, and their page walks
ITLB_MISSES.ANY: Fetches that missed the instruction TLB
ITLB_MISSES.MISS_CAUSED_WALK: Fetches that missed every TLB level and started a page walk
ITLB_MISSES.MISS_CAUSES_A_WALK: Fetches that missed every TLB level and started a page walk
ITLB_MISSES.STLB_HIT: Fetches that missed the L1 TLB and hit the L2 TLB
ITLB_MISSES.STLB_HIT_2M: Fetches that missed the L1 TLB and hit the L2 TLB, on 2 MiB pages
ITLB_MISSES.STLB_HIT_4K: Fetches that missed the L1 TLB and hit the L2 TLB, on 4 KiB pages
ITLB_MISSES.WALK_ACTIVE: Cycles with a page walk for a fetch in progress
ITLB_MISSES.WALK_COMPLETED: Page walks completed for fetches
ITLB_MISSES.WALK_COMPLETED_1G: Page walks completed for fetches, to 1 GiB pages
ITLB_MISSES.WALK_COMPLETED_2M_4M: Page walks completed for fetches, to 2 or 4 MiB pages
ITLB_MISSES.WALK_COMPLETED_4K: Page walks completed for fetches, to 4 KiB pages
ITLB_MISSES.WALK_CYCLES: Cycles spent in page walks for fetches
ITLB_MISSES.WALK_DURATION: Cycles spent in page walks for fetches
ITLB_MISSES.WALK_PENDING: Page walks for fetches in progress, summed over cycles
ITLB_MISS_RETIRED: Instructions retired whose fetch missed the instruction TLB
ITLB_RELOADS: Requests to reload the instruction TLB
ITLB_RELOADS_ABORTED: Instruction TLB reloads that were abandoned
L1D: Lines brought into or evicted from the L1 data cache
L1D.HWPF_MISS: Hardware prefetches that missed the L1 data cache
L1D.L0_REPLACEMENT: Lines brought into the level 0 data cache
L1D.L1_REPLACEMENT: Lines brought into the L1 data cache
L1D.M_EVICT: Modified lines evicted from the L1 data cache
L1D.M_REPL: Lines brought into the L1 data cache as modified
L1D.M_SNOOP_EVICT: Modified lines taken from the L1 data cache by snoops
L1D.REPL: Lines brought into the L1 data cache
L1D.REPLACEMENT: Lines brought into the L1 data cache
L1D_ALL_CACHE_REF: Cacheable accesses to the L1 data cache
L1D_ALL_REF: Accesses to the L1 data cache
L1D_ALL_REF.ANY: L1 data cache accesses to any kind of memory
L1D_ALL_REF.CACHEABLE: L1 data cache accesses to cacheable memory
L1D_BLOCKS: Loads held up by bank conflicts in the L1 data cache
L1D_CACHE: Accesses, fills and evictions of the L1 data cache
L1D_CACHE.LD: Cacheable reads of the L1 data cache
L1D_CACHE.ST: Cacheable writes to the L1 data cache
L1D_CACHE_LD: Reads of the L1 data cache, by line state
L1D_CACHE_LD.I_STATE: Reads that missed the L1 data cache
L1D_CACHE_LD.MESI: Reads of the L1 data cache, hit or miss
L1D_CACHE_LOCK: Locked reads of the L1 data cache, by line state
L1D_CACHE_LOCK_DURATION: Cycles a line of the L1 data cache was locked
L1D_CACHE_LOCK_FB_HIT: Locked loads that hit an L1 fill buffer
L1D_CACHE_PREFETCH_LOCK_FB_HIT: Prefetches for locked loads that hit an L1 fill buffer
L1D_CACHE_ST: Writes to the L1 data cache, by line state
L1D_MISS: L1 data cache misses, and cycles they waited for resources
L1D_MISS.FB_FULL: Cycles a request waited for a free L1 fill buffer
L1D_MISS.L2_STALLS: Cycles an L1 miss waited for room at L2
L1D_MISS.LOAD: Loads that missed the L1 data cache
L1D_M_EVICT: Modified lines evicted from the L1 data cache
L1D_M_REPL: Lines brought into the L1 data cache as modified
L1D_PENDING: Loads outstanding after an L1 data cache miss
L1D_PENDING.LOAD: Load misses in flight from the L1 data cache, summed over cycles
L1D_PENDING.LOAD_CYCLES: Cycles with a load miss in flight from the L1 data cache
L1D_PEND_MISS: L1 data cache misses outstanding, and waits for fill buffers
L1D_PEND_MISS.FB_FULL: Cycles or times a request waited for a free L1 fill buffer
L1D_PEND_MISS.FB_FULL_PERIODS: Periods in which requests waited for a free L1 fill buffer
L1D_PEND_MISS.L2_STALL: Cycles an L1 miss waited for room at L2
L1D_PEND_MISS.L2_STALLS: Cycles an L1 miss waited for room at L2
L1D_PEND_MISS.PENDING: L1 data cache misses in flight, summed over cycles
L1D_PEND_MISS.PENDING_CYCLES: Cycles with an L1 data cache miss in flight
L1D_PEND_MISS.PENDING_CYCLES_ANY: Cycles with an L1 data cache miss in flight from either thread
L1D_PREFETCH: Prefetches into the L1 data cache
L1D_PREFETCH.MISS: Hardware prefetches that missed the L1 data cache
L1D_PREFETCH.REQUESTS: Prefetch requests for the L1 data cache
L1D_REPL: Lines brought into the L1 data cache
L1D_REPLACEMENT: Lines brought into the L1 data cache
L1D_SPLIT: Loads or stores that crossed a cache line boundary
L1D_SPLIT.LOADS: Loads that crossed a cache line boundary
L1D_SPLIT.STORES: Stores that crossed a cache line boundary
L1D_WB_L2: Write-backs from the L1 data cache to L2, by L2 line state
L1I: Fetches from the L1 instruction cache, and their stalls
L1I.CYCLES_STALLED: Cycles instruction fetch was stalled
L1I.HITS: Fetches that hit the L1 instruction cache
L1I.MISSES: Fetches that missed the L1 instruction cache
L1I.READS: Fetches from the L1 instruction cache, hit or miss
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
L1_DTLB_AND_L2_DTLB_MISS.1G_TLB_RELOAD: Data accesses that missed both TLB levels, on 1 GiB pages
L1_DTLB_AND_L2_DTLB_MISS.2M_TLB_RELOAD: Data accesses that missed both TLB levels, on 2 MiB pages
L1_DTLB_AND_L2_DTLB_MISS.4K_TLB_RELOAD: Data accesses that missed both TLB levels, on 4 KiB pages
L1_DTLB_HIT: Data accesses that hit the L1 TLB
L1_DTLB_HIT.L1_1G_TLB_HIT: L1 data TLB hits on 1 GiB pages
L1_DTLB_HIT.L1_2M_TLB_HIT: L1 data TLB hits on 2 MiB pages
L1_DTLB_HIT.L1_4K_TLB_HIT: L1 data TLB hits on 4 KiB pages
L1_DTLB_MISSES: Misses in the L1 data TLB
L1_DTLB_MISSES_L2_DTLD_HITS: Data accesses that missed the L1 TLB and hit the L2 TLB
L1_DTLB_MISS_AND_L2_DTLB_HIT: Data accesses that missed the L1 TLB and hit the L2 TLB
L1_DTLB_MISS_AND_L2_DTLB_HIT.L2_1G_TLB_HIT: L1 data TLB misses that hit the L2 TLB, on 1 GiB pages
L1_DTLB_MISS_AND_L2_DTLB_HIT.L2_2M_TLB_HIT: L1 data TLB misses that hit the L2 TLB, on 2 MiB pages
L1_DTLB_MISS_AND_L2_DTLB_HIT.L2_4K_TLB_HIT: L1 data TLB misses that hit the L2 TLB, on 4 KiB pages
L1_ITLB_MISSES_L2_ITLB_HITS: Instruction fetches that missed the L1 TLB and hit the L2 TLB
L1_ITLB_MISS_AND_L2_ITLB_HIT: Instruction fetches that missed the L1 TLB and hit the L2 TLB
L1_ITLB_MISS_AND_L2_ITLB_MISS: Instruction fetches that missed both TLB levels
L1_ITLB_MISS_AND_L2_ITLB_MISS.1G_PAGE_FETCHES: Fetches that missed both TLB levels, on 1 GiB pages
L1_ITLB_MISS_AND_L2_ITLB_MISS.2M_PAGE_FETCHES: Fetches that missed both TLB levels, on 2 MiB pages
L1_ITLB_MISS_AND_L2_ITLB_MISS.4K_PAGE_FETCHES: Fetches that missed both TLB levels, on 4 KiB pages
L1_PREF_REQ: Prefetch requests by the L1 data cache
L2_ADS: Cycles the L2 address bus was in use
L2_CACHE_ACCESSES_FROM_DC_MISSES: L2 accesses caused by L1 data cache misses
L2_CACHE_ACCESSES_FROM_IC_MISSES: L2 accesses caused by L1 instruction cache misses
L2_CACHE_FILL_WRITEBACK: Lines written into L2, or written back from it
L2_CACHE_FILL_WRITEBACK.L2_FILLS: Lines written into L2
L2_CACHE_FILL_WRITEBACK.L2_WRITEBACKS: Lines written back from L2 to the system
L2_CACHE_HITS_FROM_DC_MISSES: L1 data cache misses that hit L2
L2_CACHE_HITS_FROM_IC_MISSES: L1 instruction cache misses that hit L2
L2_CACHE_HITS_FROM_L2_HWPF: L2 hardware prefetches that hit L2
L2_CACHE_MISS: Requests that missed L2, by kind
L2_CACHE_MISS.DATA: L1 data cache fills that missed L2
L2_CACHE_MISS.HW_PREFETCH_FROM_DC: Hardware data prefetches that missed L2
L2_CACHE_MISS.INSTRUCTIONS: Instruction cache fills that missed L2
L2_CACHE_MISS.PREFETCHER: L2 prefetcher requests that missed L2
L2_CACHE_MISS.TLB_WALK: Page table reads that missed L2
L2_CACHE_MISSES_FROM_DC_MISSES: L1 data cache misses that also missed L2
L2_CACHE_MISSES_FROM_IC_MISS: L1 instruction cache misses that also missed L2
L2_CACHE_REQ_STAT: Requests from the core to L2, by kind and outcome
L2_CACHE_REQ_STAT.ALL: Instruction and data requests to L2, hit or miss
L2_CACHE_REQ_STAT.DC_ACCESS_IN_L2: Data cache requests to L2, hit or miss
L2_CACHE_REQ_STAT.DC_HIT_IN_L2: Data cache requests that hit L2
L2_CACHE_REQ_STAT.IC_ACCESS_IN_L2: Instruction cache requests to L2, hit or miss
L2_CACHE_REQ_STAT.IC_DC_HIT_IN_L2: Instruction and data requests that hit L2
L2_CACHE_REQ_STAT.IC_DC_MISS_IN_L2: Instruction and data requests that missed L2
L2_CACHE_REQ_STAT.IC_FILL_HIT_S: Instruction cache requests that hit a read-only line in L2
L2_CACHE_REQ_STAT.IC_FILL_HIT_X: Instruction cache requests that hit a writable line in L2
L2_CACHE_REQ_STAT.IC_FILL_MISS: Instruction cache requests that missed L2
L2_CACHE_REQ_STAT.IC_HIT_IN_L2: Instruction cache requests that hit L2
L2_CACHE_REQ_STAT.LS_RD_BLK_C: Data cache requests that missed L2
L2_CACHE_REQ_STAT.LS_RD_BLK_CS: Shared data reads that hit L2
L2_CACHE_REQ_STAT.LS_RD_BLK_L_HIT_S: Data reads that hit a read-only line in L2
L2_CACHE_REQ_STAT.LS_RD_BLK_L_HIT_X: Data reads that hit a writable line in L2
L2_CACHE_REQ_STAT.LS_RD_BLK_X: Stores and requests for write access that hit L2
L2_DATA_RQSTS: Data requests to L2, by line state
L2_DBUS_BUSY: Cycles the L2 data bus was busy
L2_DBUS_BUSY_RD: Cycles the L2 data bus carried data to the core
L2_DEMAND_RQSTS: Write-backs from L1 that hit L2
L2_DEMAND_RQSTS_WB_HIT: Write-backs from L1 that hit L2
L2_DTLB_MISSES: Data accesses that missed the L2 TLB and needed a page walk
L2_FILL_PENDING: Cycles with an L2 fill outstanding
L2_FILL_RSP_SRC: L2 fills, by where the data came from
L2_FILL_RSP_SRC.ALL: L2 fills from any source
L2_FILL_RSP_SRC.DRAM_IO_FAR: L2 fills from memory or I/O of another NUMA node
L2_FILL_RSP_SRC.DRAM_IO_NEAR: L2 fills from memory or I/O of this NUMA node
L2_FILL_RSP_SRC.FAR_CACHE: L2 fills from a cache in another NUMA node
L2_FILL_RSP_SRC.LOCAL_CCX: L2 fills from L3 or another L2 of this core complex
L2_FILL_RSP_SRC.NEAR_CACHE: L2 fills from another core complex in this NUMA node
L2_FILL_WRITEBACK.L2_FILLS: Lines written into L2
L2_FILL_WRITEBACK.L2_WRITEBACKS: Lines written back from L2 to the system
L2_HW_PREFETCH: Activity of the L2 hardware prefetcher
L2_IFETCH: Instruction fetches from L2
L2_ITLB_MISSES: Instruction fetches that missed the L2 TLB and needed a page walk
L2_L1D_WB_RQSTS: Write-backs from the L1 data cache to L2, by outcome
L2_LATENCY: Time spent waiting for L2 fills, in units of four cycles
L2_LD: Data reads from L2
L2_LD_IFETCH: Data reads and instruction fetches from L2
L2_LINES_IN: Lines brought into L2
L2_LINES_IN.ALL: Lines brought into L2, in any state
L2_LINES_IN.ANY: Lines brought into L2, in any state
L2_LINES_IN.E: Lines brought into L2 as exclusive
L2_LINES_IN.E_STATE: Lines brought into L2 as exclusive
L2_LINES_IN.F: Lines brought into L2 in the forward state
L2_LINES_IN.M: Lines brought into L2 as modified
L2_LINES_IN.S: Lines brought into L2 as shared
L2_LINES_IN.S_STATE: Lines brought into L2 as shared
L2_LINES_IN_ALL: Lines brought into L2
L2_LINES_OUT: Lines evicted from L2
L2_LINES_OUT.ANY: Lines evicted from L2 for any cause
L2_LINES_OUT.DEMAND_CLEAN: Clean lines evicted from L2 by demand requests
L2_LINES_OUT.DEMAND_DIRTY: Modified lines evicted from L2 by demand requests
L2_LINES_OUT.DIRTY_ALL: Modified lines evicted from L2
L2_LINES_OUT.NON_SILENT: Lines evicted from L2 with a write-back or notice to the next level
L2_LINES_OUT.PF_CLEAN: Clean lines evicted from L2 by prefetches
L2_LINES_OUT.PF_DIRTY: Modified lines evicted from L2 by prefetches
L2_LINES_OUT.PREFETCH_CLEAN: Clean lines evicted from L2 by prefetches
L2_LINES_OUT.PREFETCH_DIRTY: Modified lines evicted from L2 by prefetches
L2_LINES_OUT.SILENT: Clean lines dropped from L2 without notice to the next level
L2_LINES_OUT.USELESS_HWPF: Prefetched lines evicted from L2 without being used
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
L2_REQUEST.ALL: Requests to L2 of any kind
L2_REQUEST.DEMAND_DATA_RD_HIT: Demand data reads that hit L2
L2_REQUEST.DEMAND_DATA_RD_MISS: Demand data reads that missed L2
L2_REQUEST.HIT: Requests that hit L2
L2_REQUEST.MISS: Requests that missed L2
L2_REQUEST.REJECTS: Requests to L2 that were turned away
L2_REQUESTS: Requests to the L2 cache
L2_REQUESTS.MISS: Requests that missed L2
L2_REQUESTS.REFERENCE: Requests to L2, hit or miss
L2_REQUESTS_REJECT: Requests to L2 that were turned away
L2_REQUEST_G1: Requests to L2 of the common kinds
L2_REQUEST_G1.ALL: Common requests to L2 of every kind
L2_REQUEST_G1.ALL_DC: Data cache requests to L2
L2_REQUEST_G1.ALL_NO_PREFETCH: Common requests to L2, without L2 prefetches
L2_REQUEST_G1.CACHEABLE_IC_READ: Instruction cache reads from L2
L2_REQUEST_G1.CHANGE_TO_X: Requests to L2 to make a line writable
L2_REQUEST_G1.GROUP2: Requests to L2 of the rare kinds
L2_REQUEST_G1.L2_HW_PF: Requests by the L2 hardware prefetcher
L2_REQUEST_G1.LS_RD_BLK_C_S: Shared data reads from L2
L2_REQUEST_G1.PREFETCH_L2_CMD: Software prefetches into L2
L2_REQUEST_G1.RD_BLK_L: Data cache reads from L2, prefetches included
L2_REQUEST_G1.RD_BLK_X: Data cache requests to L2 for stores
L2_REQUEST_G2: Requests to L2 of the rare kinds, such as uncacheable reads
L2_RQSTS: Requests to the L2 cache, by kind and outcome
L2_RQSTS.ALL_CODE_RD: Instruction fetches sent to L2
L2_RQSTS.ALL_DEMAND_DATA_RD: Demand data reads sent to L2
L2_RQSTS.ALL_DEMAND_MISS: Demand requests that missed L2
L2_RQSTS.ALL_DEMAND_REFERENCES: Demand requests to L2
L2_RQSTS.ALL_HWPF: Hardware prefetch requests to L2
L2_RQSTS.ALL_PF: Prefetch requests to L2
L2_RQSTS.ALL_RFO: Requests to L2 to own a line for writing
L2_RQSTS.ANY: Requests to L2 of any kind
L2_RQSTS.CODE_RD_HIT: Instruction fetches that hit L2
L2_RQSTS.CODE_RD_MISS: Instruction fetches that missed L2
L2_RQSTS.DEMAND_DATA_RD_HIT: Demand data reads that hit L2
L2_RQSTS.DEMAND_DATA_RD_MISS: Demand data reads that missed L2
L2_RQSTS.HIT: Requests that hit L2
L2_RQSTS.HWPF_MISS: Hardware prefetches that missed L2
L2_RQSTS.IFETCHES: Instruction fetches sent to L2
L2_RQSTS.IFETCH_HIT: Instruction fetches that hit L2
L2_RQSTS.IFETCH_MISS: Instruction fetches that missed L2
L2_RQSTS.L2_PF_HIT: L2 prefetcher requests that hit L2
L2_RQSTS.L2_PF_MISS: L2 prefetcher requests that missed L2
L2_RQSTS.LD_HIT: Loads that hit L2
L2_RQSTS.LD_MISS: Loads that missed L2
L2_RQSTS.LOADS: Loads sent to L2
L2_RQSTS.MISS: Requests that missed L2
L2_RQSTS.PF_HIT: Prefetches that hit L2
L2_RQSTS.PF_MISS: Prefetches that missed L2
L2_RQSTS.PREFETCHES: Prefetch requests to L2
L2_RQSTS.PREFETCH_HIT: Prefetches that hit L2
L2_RQSTS.PREFETCH_MISS: Prefetches that missed L2
L2_RQSTS.REFERENCES: Requests to L2 of any kind
L2_RQSTS.RFOS: Requests to L2 to own a line for writing
L2_RQSTS.RFO_HIT: Requests to own a line for writing that hit L2
L2_RQSTS.RFO_MISS: Requests to own a line for writing that missed L2
L2_RQSTS.SELF.DEMAND.I_STATE: Demand requests from this core that missed L2
L2_RQSTS.SELF.DEMAND.MESI: Demand requests from this core to L2
L2_RQSTS.SWPF_HIT: Software prefetches that hit L2
L2_RQSTS.SWPF_MISS: Software prefetches that missed L2
L2_ST: Stores that reached L2
L2_STORE_LOCK_RQSTS: Requests to L2 to own a line for a store or lock, by outcome
L2_TRANS: Transactions in the L2 pipeline, by kind
L2_TRANS.ALL_PF: Prefetches that used the L2 pipeline
L2_TRANS.ALL_REQUESTS: Transactions of any kind in the L2 pipeline
L2_TRANS.CODE_RD: Instruction fetches that used the L2 pipeline
L2_TRANS.DEMAND_DATA_RD: Demand data reads that used the L2 pipeline
L2_TRANS.L1D_WB: Write-backs from L1 that used the L2 pipeline
L2_TRANS.L2_FILL: Line fills that used the L2 pipeline
L2_TRANS.L2_WB: Write-backs from L2 that used the L2 pipeline
L2_TRANS.RFO: Requests to own a line that used the L2 pipeline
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
LD_BLOCKS.4K_ALIAS: Loads falsely tied to a store a multiple of 4 KiB away
LD_BLOCKS.ADDRESS_ALIAS: Loads falsely tied to a store whose address partly matched
LD_BLOCKS.ALL: Loads blocked for any cause
LD_BLOCKS.ALL_BLOCK: Loads blocked for any cause
LD_BLOCKS.DATA_UNKNOWN: Loads blocked by an earlier store whose data was not ready
LD_BLOCKS.DTLB_MISS: Loads blocked by a data TLB miss
LD_BLOCKS.NO_SR: Loads across a line boundary blocked for lack of a split register
LD_BLOCKS.STORE_FORWARD: Loads blocked by an overlapping store that could not be forwarded
LD_BLOCKS_PARTIAL: Loads blocked by an earlier store on a partial address check
LD_BLOCKS_PARTIAL.ADDRESS_ALIAS: Loads falsely tied to a store a multiple of 4 KiB away
LD_BLOCKS_PARTIAL_ADDRESS_ALIAS: Loads falsely tied to a store a multiple of 4 KiB away
LD_HEAD: Cycles the oldest load was stalled, by cause
LD_HEAD.ANY: Cycles the oldest load was stalled for any cause
LD_HEAD.ANY_AT_RET: Cycles the oldest load held up retirement for any cause
LD_HEAD.DTLB_MISS: Cycles the oldest load was stalled on a data TLB miss
LD_HEAD.DTLB_MISS_AT_RET: Cycles the oldest load held up retirement on a data TLB miss
LD_HEAD.L1_BOUND_AT_RET: Cycles the oldest load held up retirement for a cause within L1
LD_HEAD.L1_MISS: Cycles the oldest load was stalled on an L1 miss
LD_HEAD.L1_MISS_AT_RET: Cycles the oldest load held up retirement on an L1 miss
LD_HEAD.OTHER_AT_RET: Cycles the oldest load held up retirement for other causes
LD_HEAD.PGWALK: Cycles the oldest load was stalled on a page walk
LD_HEAD.PGWALK_AT_RET: Cycles the oldest load held up retirement on a page walk
LD_HEAD.ST_ADDR: Cycles the oldest load was stalled on the address of a store
LD_HEAD.ST_ADDR_AT_RET: Cycles the oldest load held up retirement on the address of a store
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
LOCK_CYCLES.CACHE_LOCK_DURATION: Cycles a locked operation held the L1 data cache
LOCK_CYCLES.SPLIT_LOCK_UC_LOCK_DURATION: Cycles L1 and L2 were held by a split or uncacheable lock
LOCK_CYCLES_CACHE_LOCK_DURATION: Cycles a locked operation held the L1 data cache
LONGEST_LAT_CACHE: Requests from the core to the last-level cache
LONGEST_LAT_CACHE.MISS: Requests from the core that missed the last-level cache
LONGEST_LAT_CACHE.REFERENCE: Requests from the core to the last-level cache, hit or miss
LSD: Micro-ops replayed by the loop stream detector, and its cycles
LSD.CYCLES_ACTIVE: Cycles the loop stream detector delivered micro-ops
LSD.CYCLES_OK: Cycles the loop stream detector delivered at full width
LSD.UOPS: Micro-ops replayed by the loop stream detector
LSD_OVERFLOW: Loops too long for the loop stream detector
LSD_UOPS: Micro-ops replayed by the loop stream detector
LS_ALLOC_MAB_COUNT: L1 data cache misses in flight, summed over cycles
LS_ANY_FILLS_FROM_SYS: L1 data cache fills, demand or prefetch, by source
LS_ANY_FILLS_FROM_SYS.ALL: L1 data cache fills from any source
LS_ANY_FILLS_FROM_SYS.ALL_DRAM_IO: L1 data cache fills from memory or I/O of any NUMA node
LS_ANY_FILLS_FROM_SYS.ALTERNATE_MEMORIES: L1 data cache fills from extension memory, such as CXL
LS_ANY_FILLS_FROM_SYS.DRAM_IO_ALL: L1 data cache fills from memory or I/O of any NUMA node
LS_ANY_FILLS_FROM_SYS.DRAM_IO_FAR: L1 data cache fills from memory or I/O of another NUMA node
LS_ANY_FILLS_FROM_SYS.DRAM_IO_NEAR: L1 data cache fills from memory or I/O of this NUMA node
LS_ANY_FILLS_FROM_SYS.EXT_CACHE_LOCAL: L1 data cache fills from another core complex in this NUMA node
LS_ANY_FILLS_FROM_SYS.EXT_CACHE_REMOTE: L1 data cache fills from a cache in another NUMA node
LS_ANY_FILLS_FROM_SYS.FAR_ALL: L1 data cache fills from another NUMA node
LS_ANY_FILLS_FROM_SYS.FAR_CACHE: L1 data cache fills from a cache in another NUMA node
LS_ANY_FILLS_FROM_SYS.INT_CACHE: L1 data cache fills from L3 or another L2 of this core complex
LS_ANY_FILLS_FROM_SYS.LCL_L2: L1 data cache fills from the L2 of this core
LS_ANY_FILLS_FROM_SYS.LOCAL_ALL: L1 data cache fills from any cache of this core complex
LS_ANY_FILLS_FROM_SYS.LOCAL_CCX: L1 data cache fills from L3 or another L2 of this core complex
LS_ANY_FILLS_FROM_SYS.LOCAL_L2: L1 data cache fills from the L2 of this core
LS_ANY_FILLS_FROM_SYS.MEM_IO_LOCAL: L1 data cache fills from memory or I/O of this NUMA node
LS_ANY_FILLS_FROM_SYS.MEM_IO_REMOTE: L1 data cache fills from memory or I/O of another NUMA node
LS_ANY_FILLS_FROM_SYS.NEAR_CACHE: L1 data cache fills from another core complex in this NUMA node
LS_ANY_FILLS_FROM_SYS.REMOTE_CACHE: L1 data cache fills from another core complex in any NUMA node
LS_BAD_STATUS2: Loads that could not take their data from an earlier store
LS_BAD_STATUS2.STLI_OTHER: Loads blocked by an earlier store that could not be forwarded
LS_BUFFER_2_FULL_CYCLES: Cycles the second load-store buffer (LS2) was full
LS_DC_ACCESSES: Accesses to the L1 data cache
LS_DISPATCH: Memory operations dispatched to the load-store unit
LS_DISPATCH.ALL: Memory operations of any kind dispatched
LS_DISPATCH.LD_DISPATCH: Loads dispatched
LS_DISPATCH.LD_ST_DISPATCH: Operations dispatched that both load and store
LS_DISPATCH.STORE_DISPATCH: Stores dispatched
LS_DMND_FILLS_FROM_SYS: L1 data cache fills on demand, by source
LS_DMND_FILLS_FROM_SYS.ALL: Demand L1 fills from any source
LS_DMND_FILLS_FROM_SYS.ALTERNATE_MEMORIES: Demand L1 fills from extension memory, such as CXL
LS_DMND_FILLS_FROM_SYS.DRAM_IO_FAR: Demand L1 fills from memory or I/O of another NUMA node
LS_DMND_FILLS_FROM_SYS.DRAM_IO_NEAR: Demand L1 fills from memory or I/O of this NUMA node
LS_DMND_FILLS_FROM_SYS.EXT_CACHE_LOCAL: Demand L1 fills from another core complex in this NUMA node
LS_DMND_FILLS_FROM_SYS.EXT_CACHE_REMOTE: Demand L1 fills from a cache in another NUMA node
LS_DMND_FILLS_FROM_SYS.FAR_CACHE: Demand L1 fills from a cache in another NUMA node
LS_DMND_FILLS_FROM_SYS.INT_CACHE: Demand L1 fills from L3 or another L2 of this core complex
LS_DMND_FILLS_FROM_SYS.LCL_L2: Demand L1 fills from the L2 of this core
LS_DMND_FILLS_FROM_SYS.LOCAL_CCX: Demand L1 fills from L3 or another L2 of this core complex
LS_DMND_FILLS_FROM_SYS.LOCAL_L2: Demand L1 fills from the L2 of this core
LS_DMND_FILLS_FROM_SYS.MEM_IO_LOCAL: Demand L1 fills from memory or I/O of this NUMA node
LS_DMND_FILLS_FROM_SYS.MEM_IO_REMOTE: Demand L1 fills from memory or I/O of another NUMA node
LS_DMND_FILLS_FROM_SYS.NEAR_CACHE: Demand L1 fills from another core complex in this NUMA node
LS_HW_PF_DC_FILL: L1 data cache fills by hardware prefetch, by source
LS_HW_PF_DC_FILLS: L1 data cache fills by hardware prefetch, by source
LS_INEF_SW_PREF: Software prefetches of lines already present or on their way
LS_INT_TAKEN: Interrupts taken
LS_L1_D_TLB_MISS: Misses in the L1 data TLB, by page size and L2 TLB outcome
LS_L1_D_TLB_MISS.ALL: L1 data TLB misses on pages of any size
LS_L1_D_TLB_MISS.ALL_L2_MISS: Data accesses that missed both TLB levels, on pages of any size
LS_L1_D_TLB_MISS.TLB_RELOAD_1G_L2_HIT: L1 data TLB misses that hit the L2 TLB, on 1 GiB pages
LS_L1_D_TLB_MISS.TLB_RELOAD_1G_L2_MISS: Data accesses that missed both TLB levels, on 1 GiB pages
LS_L1_D_TLB_MISS.TLB_RELOAD_2M_L2_HIT: L1 data TLB misses that hit the L2 TLB, on 2 MiB pages
LS_L1_D_TLB_MISS.TLB_RELOAD_2M_L2_MISS: Data accesses that missed both TLB levels, on 2 MiB pages
LS_L1_D_TLB_MISS.TLB_RELOAD_4K_L2_HIT: L1 data TLB misses that hit the L2 TLB, on 4 KiB pages
LS_L1_D_TLB_MISS.TLB_RELOAD_4K_L2_MISS: Data accesses that missed both TLB levels, on 4 KiB pages
LS_L1_D_TLB_MISS.TLB_RELOAD_COALESCED_PAGE_HIT: L1 data TLB misses that hit the L2 TLB, on coalesced pages
LS_L1_D_TLB_MISS.TLB_RELOAD_COALESCED_PAGE_MISS: Data accesses that missed both TLB levels, on coalesced pages
LS_LOCKS: Locked instructions retired, by kind
LS_LOCKS.BUS_LOCK: Locked instructions that had to lock the bus
LS_MAB_ALLOC: L1 data cache misses that took a miss address buffer
LS_MAB_ALLOC.ALL_ALLOCATIONS: Miss address buffers taken by any kind of request
LS_MAB_ALLOC.DC_PREFETCHER: Miss address buffers taken by the data prefetcher
LS_MAB_ALLOC.HARDWARE_PREFETCHER_ALLOCATIONS: Miss address buffers taken by hardware prefetches
LS_MAB_ALLOC.LOADS: Miss address buffers taken by loads
LS_MAB_ALLOC.LOAD_STORE_ALLOCATIONS: Miss address buffers taken by loads and stores
LS_MAB_ALLOC.STORES: Miss address buffers taken by stores
LS_MISAL_ACCESSES: Misaligned memory accesses
LS_MISAL_LOADS: Loads that crossed a cache line or page boundary
LS_MISAL_LOADS.MA4K: Loads that crossed a 4 KiB boundary
LS_MISAL_LOADS.MA64: Loads that crossed a cache line boundary
LS_NOT_HALTED_CYC: Core cycles while not halted
LS_NOT_HALTED_P0_CYC: Cycles at the fixed P0 frequency while not halted
LS_NOT_HALTED_P0_CYC.P0_FREQ_CYC: Cycles at the fixed P0 frequency while not halted
LS_PREF_INSTR_DISP: Software prefetch instructions dispatched
LS_RDTSC: Reads of the time stamp counter
LS_REFILLS_FROM_SYS: L1 data cache fills on demand, by source
LS_REFILLS_FROM_SYS.LS_MABRESP_LCL_CACHE: Demand L1 fills from another cache on this die
LS_REFILLS_FROM_SYS.LS_MABRESP_LCL_DRAM: Demand L1 fills from local memory or I/O
LS_REFILLS_FROM_SYS.LS_MABRESP_LCL_L2: Demand L1 fills from the L2 of this core
LS_REFILLS_FROM_SYS.LS_MABRESP_RMT_CACHE: Demand L1 fills from a remote cache
LS_REFILLS_FROM_SYS.LS_MABRESP_RMT_DRAM: Demand L1 fills from remote memory or I/O
LS_RET_CL_FLUSH: CLFLUSH instructions retired
LS_RET_CPUID: CPUID instructions retired
LS_SMI_RX: System management interrupts received
LS_STLF: Loads that took their data straight from an earlier store
LS_ST_COMMIT_CANCEL2: Store commits cancelled because the write-combining buffer was full
LS_SW_PF_DC_FILL: L1 data cache fills by software prefetch, by source
LS_SW_PF_DC_FILLS: L1 data cache fills by software prefetch, by source
LS_TABLEWALKER: Page walks, for data or for instructions
LS_TABLEWALKER.DSIDE: Page walks for data
LS_TABLEWALKER.ISIDE: Page walks for instructions
LS_TLB_FLUSH: TLB flushes
MAB_REQS: L1 misses handled by the chosen miss address buffer
MAB_WAIT: Cycles L1 misses waited in the chosen miss address buffer
MACHINE_CLEARS: Pipeline flushes for causes other than a mispredicted branch
MACHINE_CLEARS.ALL: Machine clears for any cause
MACHINE_CLEARS.ANY: Machine clears for any cause
MACHINE_CLEARS.COUNT: Machine clears for any cause
MACHINE_CLEARS.CYCLES: Cycles spent in machine clears
MACHINE_CLEARS.DISAMBIGUATION: Machine clears because a load wrongly passed an earlier store
MACHINE_CLEARS.FP_ASSIST: Machine clears for floating-point assists
MACHINE_CLEARS.MEMORY_ORDERING: Machine clears to keep memory order, as when cores share a line
MACHINE_CLEARS.MEM_ORDER: Machine clears to keep memory order, as when cores share a line
MACHINE_CLEARS.PAGE_FAULT: Machine clears for page faults
MACHINE_CLEARS.SMC: Machine clears for self-modifying code
MACHINE_NUKES.MEM_ORDER: Machine clears to keep memory order
MACHINE_NUKES.SMC: Machine clears for self-modifying code
MACHINE_NUKES_SMC: Pipeline flushes for self-modifying code or memory ordering
MACRO_INSTS: Instructions decoded
MACRO_INSTS_FUSED: Instruction pairs fused at decode
MACRO_OPS_RETIRED: Macro-ops retired
MEMORY_ACTIVITY: Cycles and stall cycles while a load that missed a cache was outstanding
MEMORY_ACTIVITY.CYCLES_L1D_MISS: Cycles with a load outstanding that missed L1
MEMORY_ACTIVITY.STALLS_L1D_MISS: Stall cycles with a load outstanding that missed L1
MEMORY_ACTIVITY.STALLS_L2_MISS: Stall cycles with a load outstanding that missed L2
MEMORY_ACTIVITY.STALLS_L3_MISS: Stall cycles with a load outstanding that missed L3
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
MEMORY_STALLS.L1: Stall cycles bound on the L1 data cache
MEMORY_STALLS.L2: Stall cycles bound on L2
MEMORY_STALLS.L3: Stall cycles bound on L3
MEMORY_STALLS.MEM: Stall cycles bound on main memory
MEM_BOUND_STALLS: Cycles stalled on a load or fetch, by where it was served
MEM_BOUND_STALLS.IFETCH: Cycles stalled on an instruction cache or TLB miss
MEM_BOUND_STALLS.IFETCH_DRAM_HIT: Cycles stalled on a fetch served from memory
MEM_BOUND_STALLS.IFETCH_L2_HIT: Cycles stalled on a fetch served from L2
MEM_BOUND_STALLS.IFETCH_LLC_HIT: Cycles stalled on a fetch served from the last-level cache
MEM_BOUND_STALLS.LOAD: Cycles stalled on a load that missed L1
MEM_BOUND_STALLS.LOAD_DRAM_HIT: Cycles stalled on a load served from memory
MEM_BOUND_STALLS.LOAD_L2_HIT: Cycles stalled on a load served from L2
MEM_BOUND_STALLS.LOAD_LLC_HIT: Cycles stalled on a load served from the last-level cache
MEM_BOUND_STALLS_IFETCH: Cycles stalled on an instruction fetch miss, by where it was served
MEM_BOUND_STALLS_IFETCH.ALL: Cycles stalled on an instruction cache or TLB miss
MEM_BOUND_STALLS_IFETCH.L2_HIT: Cycles stalled on a fetch served from L2
MEM_BOUND_STALLS_IFETCH.L2_MISS: Cycles stalled on a fetch that missed L2
MEM_BOUND_STALLS_IFETCH.LLC_HIT: Cycles stalled on a fetch served from the last-level cache
MEM_BOUND_STALLS_IFETCH.LLC_MISS: Cycles stalled on a fetch that missed the last-level cache
MEM_BOUND_STALLS_LOAD: Cycles stalled on a load miss, by where it was served
MEM_BOUND_STALLS_LOAD.ALL: Cycles stalled on a load that missed L1
MEM_BOUND_STALLS_LOAD.L2_HIT: Cycles stalled on a load served from L2
MEM_BOUND_STALLS_LOAD.L2_MISS: Cycles stalled on a load that missed L2
MEM_BOUND_STALLS_LOAD.LLC_HIT: Cycles stalled on a load served from the last-level cache
MEM_BOUND_STALLS_LOAD.LLC_MISS: Cycles stalled on a load that missed the last-level cache
MEM_BOUND_STALLS_LOAD.LLC_MISS_LOCALMEM: Cycles stalled on a load served from local memory
MEM_BOUND_STALLS_LOAD.SBFULL: Cycles stalled with the store buffer full
MEM_INST_RETIRED: Instructions retired that accessed memory
MEM_INST_RETIRED.ALL_LOADS: Load instructions retired
MEM_INST_RETIRED.ALL_STORES: Store instructions retired
MEM_INST_RETIRED.ALL_SWPF: Software prefetch instructions retired
MEM_INST_RETIRED.ANY: Instructions retired that loaded or stored
MEM_INST_RETIRED.LOADS: Load instructions retired
MEM_INST_RETIRED.LOCK_LOADS: Locked loads retired
MEM_INST_RETIRED.SPLIT_LOADS: Loads retired that crossed a cache line boundary
MEM_INST_RETIRED.SPLIT_STORES: Stores retired that crossed a cache line boundary
MEM_INST_RETIRED.STLB_HIT_LOADS: Loads retired that missed the L1 TLB and hit the L2 TLB
MEM_INST_RETIRED.STLB_HIT_STORES: Stores retired that missed the L1 TLB and hit the L2 TLB
MEM_INST_RETIRED.STLB_MISS_LOADS: Loads retired that missed the L2 TLB
MEM_INST_RETIRED.STLB_MISS_STORES: Stores retired that missed the L2 TLB
MEM_INST_RETIRED.STORES: Store instructions retired
MEM_LOAD_COMPLETED: Loads completed that missed the L1 data cache
MEM_LOAD_COMPLETED.L1_MISS_ANY: Loads completed that missed the L1 data cache
MEM_LOAD_L2_MISS_RETIRED: Loads retired that missed L2, by data source
MEM_LOAD_L3_HIT_RETIRED: Loads retired that hit L3, by result of snooping other cores
MEM_LOAD_L3_HIT_RETIRED.XSNP_FWD: Loads retired that hit L3 and took the data from another core
MEM_LOAD_L3_HIT_RETIRED.XSNP_HIT: Loads retired that hit L3 and a clean copy in another core
MEM_LOAD_L3_HIT_RETIRED.XSNP_HITM: Loads retired that hit L3 and a modified copy in another core
MEM_LOAD_L3_HIT_RETIRED.XSNP_MISS: Loads retired that hit L3, where a snoop of another core missed
MEM_LOAD_L3_HIT_RETIRED.XSNP_NONE: Loads retired that hit L3 and needed no snoop
MEM_LOAD_L3_HIT_RETIRED.XSNP_NO_FWD: Loads retired that hit L3 and a copy that another core did not forward
MEM_LOAD_L3_MISS_RETIRED: Loads retired that missed L3, by data source
MEM_LOAD_L3_MISS_RETIRED.LOCAL_DRAM: Loads retired that were served from local memory
MEM_LOAD_L3_MISS_RETIRED.REMOTE_DRAM: Loads retired that were served from remote memory
MEM_LOAD_L3_MISS_RETIRED.REMOTE_FWD: Loads retired that were served from a remote cache
MEM_LOAD_L3_MISS_RETIRED.REMOTE_HITM: Loads retired that hit a modified line in a remote cache
MEM_LOAD_MISC_RETIRED: Loads retired from uncacheable memory
MEM_LOAD_RETIRED: Loads retired, by where they hit or missed
MEM_LOAD_RETIRED.DTLB_MISS: Loads retired that missed the data TLB
MEM_LOAD_RETIRED.FB_HIT: Loads retired that missed L1 while their line was already on its way
MEM_LOAD_RETIRED.HIT_LFB: Loads retired that missed L1 while their line was already on its way
MEM_LOAD_RETIRED.L1D_HIT: Loads retired that hit the L1 data cache
MEM_LOAD_RETIRED.L1D_LINE_MISS: Loads retired that missed L1 and were first to ask for the line
MEM_LOAD_RETIRED.L1D_MISS: Loads retired that missed the L1 data cache
MEM_LOAD_RETIRED.L1_HIT: Loads retired that hit the L1 data cache
MEM_LOAD_RETIRED.L1_HIT_L0: Loads retired that hit level 0 of the L1 data cache
MEM_LOAD_RETIRED.L1_HIT_L1: Loads retired that hit level 1 of the L1 data cache
MEM_LOAD_RETIRED.L1_MISS: Loads retired that missed the L1 data cache
MEM_LOAD_RETIRED.L2_HIT: Loads retired that hit L2
MEM_LOAD_RETIRED.L2_LINE_MISS: Loads retired that missed L2 and were first to ask for the line
MEM_LOAD_RETIRED.L2_MISS: Loads retired that missed L2
MEM_LOAD_RETIRED.L3_HIT: Loads retired that hit L3
MEM_LOAD_RETIRED.L3_MISS: Loads retired that missed L3
MEM_LOAD_RETIRED.LLC_MISS: Loads retired that missed the last-level cache
MEM_LOAD_RETIRED.LLC_UNSHARED_HIT: Loads retired that hit an unshared line in the last-level cache
MEM_LOAD_RETIRED.OTHER_CORE_L2_HIT_HITM: Loads retired that hit the L2 of another core
MEM_LOAD_UOPS_L3_HIT_RETIRED: Load micro-ops retired that hit L3, by result of snooping other cores
MEM_LOAD_UOPS_L3_HIT_RETIRED.XSNP_HIT: Load micro-ops that hit L3 and a clean copy in another core
MEM_LOAD_UOPS_L3_HIT_RETIRED.XSNP_HITM: Load micro-ops that hit L3 and a modified copy in another core
MEM_LOAD_UOPS_L3_HIT_RETIRED.XSNP_MISS: Load micro-ops that hit L3, where a snoop of another core missed
MEM_LOAD_UOPS_L3_HIT_RETIRED.XSNP_NONE: Load micro-ops that hit L3 and needed no snoop
MEM_LOAD_UOPS_L3_MISS_RETIRED: Load micro-ops retired that missed L3, by data source
MEM_LOAD_UOPS_L3_MISS_RETIRED.LOCAL_DRAM: Load micro-ops retired that were served from local memory
MEM_LOAD_UOPS_L3_MISS_RETIRED.REMOTE_DRAM: Load micro-ops retired that were served from remote memory
MEM_LOAD_UOPS_L3_MISS_RETIRED.REMOTE_FWD: Load micro-ops retired that were served from a remote cache
MEM_LOAD_UOPS_L3_MISS_RETIRED.REMOTE_HITM: Load micro-ops retired that hit a modified line in a remote cache
MEM_LOAD_UOPS_LLC_HIT_RETIRED: Load micro-ops retired that hit L3, by result of snooping other cores
MEM_LOAD_UOPS_LLC_HIT_RETIRED.XSNP_HIT: Load micro-ops that hit L3 and a clean copy in another core
MEM_LOAD_UOPS_LLC_HIT_RETIRED.XSNP_HITM: Load micro-ops that hit L3 and a modified copy in another core
MEM_LOAD_UOPS_LLC_HIT_RETIRED.XSNP_MISS: Load micro-ops that hit L3, where a snoop of another core missed
MEM_LOAD_UOPS_LLC_HIT_RETIRED.XSNP_NONE: Load micro-ops that hit L3 and needed no snoop
MEM_LOAD_UOPS_LLC_MISS_RETIRED: Load micro-ops retired that missed L3, by data source
MEM_LOAD_UOPS_LLC_MISS_RETIRED.LOCAL_DRAM: Load micro-ops retired that were served from local memory
MEM_LOAD_UOPS_LLC_MISS_RETIRED.REMOTE_DRAM: Load micro-ops retired that were served from remote memory
MEM_LOAD_UOPS_MISC_RETIRED: Load micro-ops retired that were served from beyond L2
MEM_LOAD_UOPS_RETIRED: Load micro-ops retired, by where they hit or missed
MEM_LOAD_UOPS_RETIRED.DRAM_HIT: Load micro-ops retired that were served from memory
MEM_LOAD_UOPS_RETIRED.HITM: Load micro-ops retired that hit a modified line in another core
MEM_LOAD_UOPS_RETIRED.HIT_LFB: Load micro-ops retired whose line was already on its way to L1
MEM_LOAD_UOPS_RETIRED.L1_HIT: Load micro-ops retired that hit the L1 data cache
MEM_LOAD_UOPS_RETIRED.L1_MISS: Load micro-ops retired that missed the L1 data cache
MEM_LOAD_UOPS_RETIRED.L2_HIT: Load micro-ops retired that hit L2
MEM_LOAD_UOPS_RETIRED.L2_MISS: Load micro-ops retired that missed L2
MEM_LOAD_UOPS_RETIRED.L3_HIT: Load micro-ops retired that hit L3
MEM_LOAD_UOPS_RETIRED.L3_MISS: Load micro-ops retired that missed L3
MEM_LOAD_UOPS_RETIRED.LLC_HIT: Load micro-ops retired that hit the last-level cache
MEM_LOAD_UOPS_RETIRED.LLC_MISS: Load micro-ops retired that missed the last-level cache
MEM_LOAD_UOPS_RETIRED.WCB_HIT: Load micro-ops retired whose line was already on its way to L1
MEM_LOAD_UOPS_RETIRED_MISC: Load micro-ops retired, by outcome at L3
MEM_SCHEDULER_BLOCK: Cycles the memory scheduler could take no more micro-ops
MEM_SCHEDULER_BLOCK.ALL: Cycles the memory scheduler was blocked for any cause
MEM_SCHEDULER_BLOCK.LD_BUF: Cycles blocked by a full load buffer
MEM_SCHEDULER_BLOCK.RSV: Cycles blocked by a full memory reservation station
MEM_SCHEDULER_BLOCK.ST_BUF: Cycles blocked by a full store buffer
MEM_STORE_RETIRED: Stores retired, by where they hit or missed
MEM_STORE_RETIRED.DTLB_MISS: Stores retired that missed the data TLB
MEM_STORE_RETIRED.L2_HIT: Stores retired that hit L2
MEM_TRANS_RETIRED: Sampled loads above a latency threshold, or sampled stores
MEM_TRANS_RETIRED.LOAD_LATENCY_GT_1024: Randomly picked loads that took over 1024 cycles
MEM_TRANS_RETIRED.LOAD_LATENCY_GT_128: Randomly picked loads that took over 128 cycles
MEM_TRANS_RETIRED.LOAD_LATENCY_GT_16: Randomly picked loads that took over 16 cycles
MEM_TRANS_RETIRED.LOAD_LATENCY_GT_2048: Randomly picked loads that took over 2048 cycles
MEM_TRANS_RETIRED.LOAD_LATENCY_GT_256: Randomly picked loads that took over 256 cycles
MEM_TRANS_RETIRED.LOAD_LATENCY_GT_32: Randomly picked loads that took over 32 cycles
MEM_TRANS_RETIRED.LOAD_LATENCY_GT_4: Randomly picked loads that took over 4 cycles
MEM_TRANS_RETIRED.LOAD_LATENCY_GT_512: Randomly picked loads that took over 512 cycles
MEM_TRANS_RETIRED.LOAD_LATENCY_GT_64: Randomly picked loads that took over 64 cycles
MEM_TRANS_RETIRED.LOAD_LATENCY_GT_8: Randomly picked loads that took over 8 cycles
MEM_TRANS_RETIRED.STORE_SAMPLE: Stores picked for precise sampling
MEM_UNCORE_RETIRED: Loads retired that were served from outside the core, by source
MEM_UOPS_RETIRED: Load and store micro-ops retired
MEM_UOPS_RETIRED.ALL: Load and store micro-ops retired
MEM_UOPS_RETIRED.ALL_LOADS: Load micro-ops retired
MEM_UOPS_RETIRED.ALL_STORES: Store micro-ops retired
MEM_UOPS_RETIRED.DTLB_MISS: Load and store micro-ops retired that missed the data TLB
MEM_UOPS_RETIRED.DTLB_MISS_LOADS: Load micro-ops retired that missed the data TLB
MEM_UOPS_RETIRED.DTLB_MISS_STORES: Store micro-ops retired that missed the data TLB
MEM_UOPS_RETIRED.L1_MISS_LOADS: Load micro-ops retired that missed the L1 data cache
MEM_UOPS_RETIRED.L2_HIT_LOADS: Load micro-ops retired that hit L2
MEM_UOPS_RETIRED.L2_MISS_LOADS: Load micro-ops retired that missed L2
MEM_UOPS_RETIRED.LOCK_LOADS: Locked load micro-ops retired
MEM_UOPS_RETIRED.SPLIT: Load and store micro-ops retired that crossed a cache line boundary
MEM_UOPS_RETIRED.SPLIT_LOADS: Load micro-ops retired that crossed a cache line boundary
MEM_UOPS_RETIRED.SPLIT_STORES: Store micro-ops retired that crossed a cache line boundary
MEM_UOPS_RETIRED.STLB_MISS: Load and store micro-ops retired that missed the L2 TLB
MEM_UOPS_RETIRED.STLB_MISS_LOADS: Load micro-ops retired that missed the L2 TLB
MEM_UOPS_RETIRED.STLB_MISS_STORES: Store micro-ops retired that missed the L2 TLB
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
MISALIGN_MEM_REF.LOADS: Load micro-ops that crossed a cache line boundary
MISALIGN_MEM_REF.LOAD_PAGE_SPLIT: Loads that crossed a page boundary
MISALIGN_MEM_REF.STORES: Store micro-ops that crossed a cache line boundary
MISALIGN_MEM_REF.STORE_PAGE_SPLIT: Stores that crossed a page boundary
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
NO_ALLOC_CYCLES.ALL: Cycles with no micro-op issued, for any cause
NO_ALLOC_CYCLES.MISPREDICTS: Cycles with no micro-op issued after a mispredicted branch
NO_ALLOC_CYCLES.NOT_DELIVERED: Cycles with no micro-op issued because the front end had none
NO_ALLOC_CYCLES.RAT_STALL: Cycles with no micro-op issued because renaming was stalled
NO_ALLOC_CYCLES.ROB_FULL: Cycles with no micro-op issued because the reorder buffer was full
OCR: Requests that left the core, by request kind and response
OCTWORD_WRITE_TRANSFERS: Writes of 16 bytes from the core to the system
OFFCORE_REQUESTS: Requests that left the core after missing L2
OFFCORE_REQUESTS.ALL_DATA_RD: Data reads that left the core, demand or prefetch
OFFCORE_REQUESTS.ALL_REQUESTS: Requests of any kind that left the core
OFFCORE_REQUESTS.DATA_RD: Data reads that left the core, demand or prefetch
OFFCORE_REQUESTS.DEMAND_CODE_RD: Demand instruction fetches that left the core
OFFCORE_REQUESTS.DEMAND_DATA_RD: Demand data reads that left the core
OFFCORE_REQUESTS.DEMAND_RFO: Demand requests to own a line that left the core
OFFCORE_REQUESTS.L3_MISS_DEMAND_DATA_RD: Demand data reads that missed L3
OFFCORE_REQUESTS_BUFFER: Times the queue of requests leaving the core was full
OFFCORE_REQUESTS_BUFFER_SQ_FULL: Times the queue of requests leaving the core was full
OFFCORE_REQUESTS_OUTSTANDING: Requests in flight beyond L2, summed over cycles, or cycles with any
OFFCORE_REQUESTS_OUTSTANDING.ALL_DATA_RD: Data reads in flight beyond L2, summed over cycles
OFFCORE_REQUESTS_OUTSTANDING.CYCLES_WITH_DATA_RD: Cycles with a data read in flight beyond L2
OFFCORE_REQUESTS_OUTSTANDING.CYCLES_WITH_DEMAND_CODE_RD: Cycles with a demand instruction fetch in flight beyond L2
OFFCORE_REQUESTS_OUTSTANDING.CYCLES_WITH_DEMAND_DATA_RD: Cycles with a demand data read in flight beyond L2
OFFCORE_REQUESTS_OUTSTANDING.CYCLES_WITH_DEMAND_RFO: Cycles with a demand request to own a line in flight beyond L2
OFFCORE_REQUESTS_OUTSTANDING.CYCLES_WITH_L3_MISS_DEMAND_DATA_RD: Cycles with a demand data read in flight that missed L3
OFFCORE_REQUESTS_OUTSTANDING.DATA_RD: Data reads in flight beyond L2, summed over cycles
OFFCORE_REQUESTS_OUTSTANDING.DEMAND_CODE_RD: Demand instruction fetches in flight beyond L2, summed over cycles
OFFCORE_REQUESTS_OUTSTANDING.DEMAND_DATA_RD: Demand data reads in flight beyond L2, summed over cycles
OFFCORE_REQUESTS_OUTSTANDING.DEMAND_DATA_RD_GE_6: Cycles with 6 or more demand data reads in flight beyond L2
OFFCORE_REQUESTS_OUTSTANDING.DEMAND_RFO: Demand requests to own a line in flight beyond L2, summed over cycles
OFFCORE_REQUESTS_OUTSTANDING.L3_MISS_DEMAND_DATA_RD: Demand data reads in flight that missed L3, summed over cycles
OFFCORE_REQUESTS_SQ_FULL: Requests leaving the core that were blocked by a full super queue
OFFCORE_RESPONSE: Requests that left the core, by request kind and response
OFFCORE_RESPONSE_0: Requests that left the core, by request kind and response
OFFCORE_RESPONSE_ANY_DATA_0: Requests that left the core and matched the first response filter
OFFCORE_RESPONSE_ANY_DATA_1: Requests that left the core and matched the second response filter
OOF_CORE_RESPONSE_0: Requests that left the core and matched the response filter
OP_CACHE_HIT_MISS: Look-ups in the op cache, by outcome
OP_CACHE_HIT_MISS.ALL_OP_CACHE_ACCESSES: Look-ups in the op cache, hit or miss
OP_CACHE_HIT_MISS.OP_CACHE_HIT: Look-ups that hit the op cache
OP_CACHE_HIT_MISS.OP_CACHE_MISS: Look-ups that missed the op cache
OTHER_ASSISTS: Microcode assists other than floating-point ones
OTHER_ASSISTS_ANY: Microcode assists other than floating-point ones
PACKED_INT_OP_TYPE: Packed integer micro-ops retired, by width and operation
PAGE_SIZE_MISMATCHES: TLB fills where guest, host or MTRR page sizes differed
PAGE_SPLINTERING: TLB fills that split a large page as guest, host or MTRR sizes differed
PAGE_WALKER_LOADS: Page table reads by the page walker, by where they hit
PAGE_WALKS: Page walks, or the cycles they took
PAGE_WALKS.CYCLES: Cycles spent in page walks
PAGE_WALKS.D_SIDE_CYCLES: Cycles spent in page walks for data
PAGE_WALKS.D_SIDE_WALKS: Page walks for data
PAGE_WALKS.I_SIDE_CYCLES: Cycles spent in page walks for instructions
PAGE_WALKS.I_SIDE_WALKS: Page walks for instructions
PAGE_WALKS.WALKS: Page walks for data or instructions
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
REQUESTS_TO_L2.CANCELLED: Requests to L2 that were cancelled
REQUESTS_TO_L2.DATA: Requests to L2 to fill the L1 data cache
REQUESTS_TO_L2.HW_PREFETCH_FROM_DC: Requests to L2 by the hardware data prefetcher
REQUESTS_TO_L2.INSTRUCTIONS: Requests to L2 to fill the instruction cache
REQUESTS_TO_L2.PREFETCHER: Requests by the L2 prefetcher
REQUESTS_TO_L2.SNOOP: Snoops of the L2 tags
REQUESTS_TO_L2.TLB_WALK: Requests to L2 for page table entries
RESOURCE_STALLS: Cycles stalled for lack of a back-end resource
RESOURCE_STALLS.ANY: Cycles issue was stalled for lack of any resource
RESOURCE_STALLS.BR_MISS_CLEAR: Cycles stalled recovering from a mispredicted branch
RESOURCE_STALLS.LB: Cycles stalled by a full load buffer
RESOURCE_STALLS.LD_ST: Cycles stalled by a full load or store buffer
RESOURCE_STALLS.LOAD: Cycles stalled by a full load buffer
RESOURCE_STALLS.ROB: Cycles stalled by a full reorder buffer
RESOURCE_STALLS.ROB_FULL: Cycles stalled by a full reorder buffer
RESOURCE_STALLS.RS: Cycles stalled by a full reservation station
RESOURCE_STALLS.RS_FULL: Cycles stalled by a full reservation station
RESOURCE_STALLS.SB: Cycles stalled by a full store buffer
RESOURCE_STALLS.SCOREBOARD: Cycles stalled by serialising operations
RESOURCE_STALLS.STORE: Cycles stalled by a full store buffer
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
RS.EMPTY: Cycles the reservation station was empty
RS.EMPTY_COUNT: Periods in which the reservation station was empty
RSQ_FULL: Cycles the RSQ, a queue of the load-store unit, was full
RS_EMPTY: Cycles or periods with the scheduler (reservation station) empty
RS_EVENTS: Cycles or periods with the scheduler (reservation station) empty
RS_EVENTS.EMPTY_CYCLES: Cycles the reservation station was empty
RS_EVENTS.EMPTY_END: Periods in which the reservation station was empty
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
SQ_MISC.BUS_LOCK: Bus locks, from split or uncacheable locked accesses
SQ_MISC.SPLIT_LOCK: Locked accesses that crossed a cache line boundary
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
TLB_FLUSH.DTLB_THREAD: Flushes of the data TLB entries of this thread
TLB_FLUSH.STLB_ANY: Flushes of the L2 TLB
TLB_FLUSHES: TLB flushes
TOPDOWN: Pipeline slots, in total or by top-down category
TOPDOWN.BACKEND_BOUND_SLOTS: Pipeline slots lost because the back end was stalled
TOPDOWN.BAD_SPEC_SLOTS: Pipeline slots lost to wrong speculation of any kind
TOPDOWN.BR_MISPREDICT_SLOTS: Pipeline slots lost to mispredicted branches
TOPDOWN.MEMORY_BOUND_SLOTS: Pipeline slots lost because the back end waited for memory
TOPDOWN.SLOTS: Pipeline slots available, the total for top-down analysis
TOPDOWN.SLOTS_P: Pipeline slots available, on a general counter
TOPDOWN_BAD_SPECULATION: Issue slots lost to mispredictions and machine clears
TOPDOWN_BAD_SPECULATION.ALL: Issue slots lost to wrong speculation of any kind
TOPDOWN_BAD_SPECULATION.ALL_P: Issue slots lost to wrong speculation, on a general counter
TOPDOWN_BAD_SPECULATION.FASTNUKE: Issue slots lost to fast machine clears, as for memory ordering
TOPDOWN_BAD_SPECULATION.MACHINE_CLEARS: Issue slots lost to machine clears
TOPDOWN_BAD_SPECULATION.MISPREDICT: Issue slots lost to mispredicted branches
TOPDOWN_BAD_SPECULATION.MONUKE: Issue slots lost to machine clears for memory ordering
TOPDOWN_BAD_SPECULATION.NUKE: Issue slots lost to slow machine clears
TOPDOWN_BE_BOUND: Issue slots lost because the back end was stalled
TOPDOWN_BE_BOUND.ALL: Issue slots lost to back-end stalls of any kind
TOPDOWN_BE_BOUND.ALLOC_RESTRICTIONS: Issue slots lost to limits on what can be issued together
TOPDOWN_BE_BOUND.ALL_NON_ARCH: Issue slots lost to back-end stalls, by the model-specific event
TOPDOWN_BE_BOUND.ALL_P: Issue slots lost to back-end stalls, on a general counter
TOPDOWN_BE_BOUND.MEM_SCHEDULER: Issue slots lost because the memory scheduler was full
TOPDOWN_BE_BOUND.NON_MEM_SCHEDULER: Issue slots lost because an integer or floating-point scheduler was full
TOPDOWN_BE_BOUND.REGISTER: Issue slots lost for lack of a free register
TOPDOWN_BE_BOUND.REORDER_BUFFER: Issue slots lost because the reorder buffer was full
TOPDOWN_BE_BOUND.SERIALIZATION: Issue slots lost to serialising operations
TOPDOWN_BE_BOUND.STORE_BUFFER: Issue slots lost because the store buffer was full
TOPDOWN_FE_BOUND: Issue slots lost because the front end supplied nothing
TOPDOWN_FE_BOUND.ALL: Issue slots lost to front-end stalls of any kind
TOPDOWN_FE_BOUND.ALL_NON_ARCH: Issue slots lost to front-end stalls, by the model-specific event
TOPDOWN_FE_BOUND.ALL_P: Issue slots lost to front-end stalls, on a general counter
TOPDOWN_FE_BOUND.BRANCH_DETECT: Issue slots lost to branches first noticed at decode
TOPDOWN_FE_BOUND.BRANCH_RESTEER: Issue slots lost while a late prediction redirected fetch
TOPDOWN_FE_BOUND.CISC: Issue slots lost to microcoded instructions
TOPDOWN_FE_BOUND.DECODE: Issue slots lost to decode stalls
TOPDOWN_FE_BOUND.FRONTEND_BANDWIDTH: Issue slots lost to limited front-end bandwidth
TOPDOWN_FE_BOUND.FRONTEND_LATENCY: Issue slots lost to front-end latency, such as fetch misses
TOPDOWN_FE_BOUND.ICACHE: Issue slots lost to instruction cache misses
TOPDOWN_FE_BOUND.ITLB: Issue slots lost to instruction TLB misses
TOPDOWN_FE_BOUND.ITLB_MISS: Issue slots lost to instruction TLB misses
TOPDOWN_FE_BOUND.OTHER: Issue slots lost to other front-end causes
TOPDOWN_FE_BOUND.PREDECODE: Issue slots lost to wrong guesses of instruction length
TOPDOWN_RETIRING: Issue slots used by micro-ops that retired
TOPDOWN_RETIRING.ALL: Issue slots used by micro-ops that retired
TOPDOWN_RETIRING.ALL_NON_ARCH: Issue slots used by micro-ops that retired, by the model-specific event
TOPDOWN_RETIRING.ALL_P: Issue slots used by micro-ops that retired, on a general counter
TWO_UOP_INSTS_DECODED: Instructions decoded into two micro-ops
TX_EXEC: Instructions executed that can abort a TSX transaction
TX_MEM: TSX aborts and limits that come from memory accesses
UNHALTED_REFERENCE_CYCLES: Ticks of a fixed-rate reference clock while not halted
UNIFIED_TLB_HIT: Accesses that missed an L1 TLB and hit the shared L2 TLB
UNIFIED_TLB_HIT.1G_DATA: L2 TLB hits for data on 1 GiB pages
UNIFIED_TLB_HIT.1G_INST: L2 TLB hits for instructions on 1 GiB pages
UNIFIED_TLB_HIT.2M_DATA: L2 TLB hits for data on 2 MiB pages
UNIFIED_TLB_HIT.2M_INST: L2 TLB hits for instructions on 2 MiB pages
UNIFIED_TLB_HIT.4K_DATA: L2 TLB hits for data on 4 KiB pages
UNIFIED_TLB_HIT.4K_INST: L2 TLB hits for instructions on 4 KiB pages
UNIFIED_TLB_HIT.ALL: L2 TLB hits of every kind
UNIFIED_TLB_MISS: Accesses that missed the shared L2 TLB
UNIFIED_TLB_MISS.1GB_DATA: L2 TLB misses for data on 1 GiB pages
UNIFIED_TLB_MISS.1G_INST: L2 TLB misses for instructions on 1 GiB pages
UNIFIED_TLB_MISS.2M_DATA: L2 TLB misses for data on 2 MiB pages
UNIFIED_TLB_MISS.2M_INST: L2 TLB misses for instructions on 2 MiB pages
UNIFIED_TLB_MISS.4K_DATA: L2 TLB misses for data on 4 KiB pages
UNIFIED_TLB_MISS.4K_INST: L2 TLB misses for instructions on 4 KiB pages
UNIFIED_TLB_MISS.ALL: L2 TLB misses of every kind
UOPS: Cycles in which microcode supplied micro-ops
UOPS_DECODED: Micro-ops decoded, and cycles of the decoders
UOPS_DECODED_DEC0: Micro-ops produced by decoder 0
UOPS_DISPATCHED: Micro-ops sent to the execution ports
UOPS_DISPATCHED_PORT: Micro-ops sent to each execution port
UOPS_EXECUTED: Micro-ops executed, or cycles by how many executed
UOPS_EXECUTED.CORE: Micro-ops executed by either thread of the core
UOPS_EXECUTED.CORE_CYCLES_GE_1: Cycles the core executed at least 1 micro-op
UOPS_EXECUTED.CORE_CYCLES_GE_2: Cycles the core executed at least 2 micro-ops
UOPS_EXECUTED.CORE_CYCLES_GE_3: Cycles the core executed at least 3 micro-ops
UOPS_EXECUTED.CORE_CYCLES_GE_4: Cycles the core executed at least 4 micro-ops
UOPS_EXECUTED.CORE_CYCLES_NONE: Cycles the core executed no micro-op
UOPS_EXECUTED.CYCLES_GE_1: Cycles the thread executed at least 1 micro-op
UOPS_EXECUTED.CYCLES_GE_2: Cycles the thread executed at least 2 micro-ops
UOPS_EXECUTED.CYCLES_GE_3: Cycles the thread executed at least 3 micro-ops
UOPS_EXECUTED.CYCLES_GE_4: Cycles the thread executed at least 4 micro-ops
UOPS_EXECUTED.STALLS: Cycles the thread executed no micro-op
UOPS_EXECUTED.STALL_CYCLES: Cycles the thread executed no micro-op
UOPS_EXECUTED.THREAD: Micro-ops executed by this thread
UOPS_EXECUTED.X87: Micro-ops executed in the x87 unit
UOPS_EXECUTED_PORT: Micro-ops executed on each port
UOPS_ISSUED: Micro-ops issued from the front end to the back end
UOPS_ISSUED.ANY: Micro-ops issued to the back end, including those on a wrong path
UOPS_ISSUED.CORE_STALL_CYCLES: Cycles neither thread issued a micro-op
UOPS_ISSUED.CYCLES: Cycles in which micro-ops were issued
UOPS_ISSUED.FUSED: Fused micro-ops issued
UOPS_ISSUED.STALL_CYCLES: Cycles the thread issued no micro-op
UOPS_ISSUED_ANY: Micro-ops issued from the front end to the back end
UOPS_NOT_DELIVERED: Issue slots that the front end did not fill
UOPS_NOT_DELIVERED.ANY: Issue slots the front end left empty while the back end was ready
UOPS_NOT_DELIVERED_ANY: Issue slots that the front end did not fill
UOPS_RETIRED: Micro-ops retired, or cycles by how many retired
UOPS_RETIRED.ACTIVE_CYCLES: Cycles in which micro-ops retired
UOPS_RETIRED.ALL: Micro-ops retired
UOPS_RETIRED.ANY: Micro-ops retired
UOPS_RETIRED.CYCLES: Cycles in which micro-ops retired
UOPS_RETIRED.FPDIV: Floating-point divide micro-ops retired
UOPS_RETIRED.HEAVY: Micro-ops retired from instructions that need more than one
UOPS_RETIRED.IDIV: Integer divide micro-ops retired
UOPS_RETIRED.MACRO_FUSED: Micro-ops retired that fused two instructions
UOPS_RETIRED.MS: Micro-ops retired that came from microcode
UOPS_RETIRED.RETIRE_SLOTS: Retirement slots used
UOPS_RETIRED.SLOTS: Retirement slots used
UOPS_RETIRED.STALLS: Cycles in which no micro-op retired
UOPS_RETIRED.STALL_CYCLES: Cycles in which no micro-op retired
UOPS_RETIRED.TOTAL_CYCLES: Cycles, counted through the micro-ops-retired event
UOPS_RETIRED.X87: Micro-ops retired in the x87 unit
UOP_DISPATCHES_CANCELLED: Micro-ops cancelled after dispatch for lack of a register read port
UOP_UNFUSION: Fused micro-ops split again after a floating-point exception
WCB_CLOSE: Write-combining buffers closed
X87_COMP_OPS_EXE: Operations executed in the x87 unit
X87_OPS_RETIRED: Operations retired in the x87 unit
XQ: Cycles the queue of requests leaving the core was full
XQ.FULL: Cycles the queue of requests leaving the core was full
XQ.FULL_CYCLES: Cycles the queue of requests leaving the core was full
XQ_PROMOTION: Prefetches in the external queue that became demand requests
