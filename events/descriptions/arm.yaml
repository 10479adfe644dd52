# What each Arm event counts, once per name for every model that has it.
# The descriptions are model-written; the vendor's manual decides.
# Keys are event names, in upper case and sorted.
AGU_DEP_STALL: Cycles a load or store waited for the operands of its address
ASE_FP_ADDSUB_SPEC: Neon floating-point adds and subtracts, speculatively executed
ASE_FP_CVT_SPEC: Neon floating-point conversions, speculatively executed
ASE_FP_DIV_SPEC: Neon floating-point divides, speculatively executed
ASE_FP_DOT_SPEC: Neon floating-point dot products, speculatively executed
ASE_FP_DP_SPEC: Neon double-precision operations, speculatively executed
ASE_FP_FMA_SPEC: Neon fused multiply-adds, speculatively executed
ASE_FP_HP_SPEC: Neon half-precision operations, speculatively executed
ASE_FP_MMLA_SPEC: Neon floating-point matrix multiplies, speculatively executed
ASE_FP_MUL_SPEC: Neon floating-point multiplies, speculatively executed
ASE_FP_PREDUCE_SPEC: Neon floating-point pairwise reduction steps, speculatively executed
ASE_FP_RECPE_SPEC: Neon reciprocal estimates, speculatively executed
ASE_FP_SPEC: Neon floating-point operations, speculatively executed
ASE_FP_SP_SPEC: Neon single-precision operations, speculatively executed
ASE_FP_SQRT_SPEC: Neon square roots, speculatively executed
ASE_INST_RETIRED: Neon instructions retired
ASE_INST_SPEC: Neon operations, speculatively executed
ASE_INT16_SPEC: Neon operations on 16-bit integers, speculatively executed
ASE_INT32_SPEC: Neon operations on 32-bit integers, speculatively executed
ASE_INT64_SPEC: Neon operations on 64-bit integers, speculatively executed
ASE_INT8_SPEC: Neon operations on 8-bit integers, speculatively executed
ASE_INT_DOT_SPEC: Neon integer dot products, speculatively executed
ASE_INT_MMLA_SPEC: Neon integer matrix multiplies, speculatively executed
ASE_INT_MUL_SPEC: Neon integer multiplies, speculatively executed
ASE_INT_SPEC: Neon integer operations, speculatively executed
ASE_INT_VREDUCE_SPEC: Neon integer reductions, speculatively executed
ASE_NONFP_SPEC: Neon operations other than floating-point, speculatively executed
ASE_SPEC: Neon data-processing operations, speculatively executed
ASE_SVE_FP_ADDSUB_SPEC: Neon and SVE floating-point adds and subtracts, speculatively executed
ASE_SVE_FP_CVT_SPEC: Neon and SVE floating-point conversions, speculatively executed
ASE_SVE_FP_DIV_SPEC: Neon and SVE floating-point divides, speculatively executed
ASE_SVE_FP_DOT_SPEC: Neon and SVE floating-point dot products, speculatively executed
ASE_SVE_FP_DP_SPEC: Neon and SVE double-precision operations, speculatively executed
ASE_SVE_FP_FMA_SPEC: Neon and SVE fused multiply-adds, speculatively executed
ASE_SVE_FP_HP_SPEC: Neon and SVE half-precision operations, speculatively executed
ASE_SVE_FP_MMLA_SPEC: Neon and SVE floating-point matrix multiplies, speculatively executed
ASE_SVE_FP_MUL_SPEC: Neon and SVE floating-point multiplies, speculatively executed
ASE_SVE_FP_RECPE_SPEC: Neon and SVE reciprocal estimates, speculatively executed
ASE_SVE_FP_SPEC: Neon and SVE floating-point operations, speculatively executed
ASE_SVE_FP_SP_SPEC: Neon and SVE single-precision operations, speculatively executed
ASE_SVE_FP_SQRT_SPEC: Neon and SVE square roots, speculatively executed
ASE_SVE_FP_VREDUCE_SPEC: Neon and SVE floating-point reductions, speculatively executed
ASE_SVE_INST_RETIRED: Neon and SVE instructions retired
ASE_SVE_INST_SPEC: Neon and SVE operations, speculatively executed
ASE_SVE_INT16_SPEC: Neon and SVE operations on 16-bit integers, speculatively executed
ASE_SVE_INT32_SPEC: Neon and SVE operations on 32-bit integers, speculatively executed
ASE_SVE_INT64_SPEC: Neon and SVE operations on 64-bit integers, speculatively executed
ASE_SVE_INT8_SPEC: Neon and SVE operations on 8-bit integers, speculatively executed
ASE_SVE_INT_DOT_SPEC: Neon and SVE integer dot products, speculatively executed
ASE_SVE_INT_MMLA_SPEC: Neon and SVE integer matrix multiplies, speculatively executed
ASE_SVE_INT_MUL_SPEC: Neon and SVE integer multiplies, speculatively executed
ASE_SVE_INT_SPEC: Neon and SVE integer operations, speculatively executed
ASE_SVE_INT_VREDUCE_SPEC: Neon and SVE integer reductions, speculatively executed
ASE_SVE_LDST_MULTI_SPEC: Neon and SVE multi-vector loads and stores, speculatively executed
ASE_SVE_LDST_SPEC: Neon and SVE loads and stores, speculatively executed
ASE_SVE_LD_MULTI_SPEC: Neon and SVE multi-vector loads, speculatively executed
ASE_SVE_LD_SPEC: Neon and SVE loads, speculatively executed
ASE_SVE_NONFP_SPEC: Neon and SVE operations other than floating-point, speculatively executed
ASE_SVE_ST_MULTI_SPEC: Neon and SVE multi-vector stores, speculatively executed
ASE_SVE_ST_SPEC: Neon and SVE stores, speculatively executed
ASE_SVE_UNALIGNED_CONTIG_LDST_SPEC: Unaligned contiguous Neon and SVE loads and stores, speculatively executed
ASE_SVE_UNALIGNED_CONTIG_LD_SPEC: Unaligned contiguous Neon and SVE loads, speculatively executed
ASE_SVE_UNALIGNED_CONTIG_ST_SPEC: Unaligned contiguous Neon and SVE stores, speculatively executed
ASE_SVE_UNALIGNED_LDST_SPEC: Unaligned Neon and SVE loads and stores, speculatively executed
ASE_SVE_UNALIGNED_LD_SPEC: Unaligned Neon and SVE loads, speculatively executed
ASE_SVE_UNALIGNED_ST_SPEC: Unaligned Neon and SVE stores, speculatively executed
ASE_SVE_UOP_SPEC: Neon and SVE micro-ops, speculatively executed
ASE_UOP_SPEC: Neon micro-ops, speculatively executed
BASE_LDST_REG_SPEC: Loads and stores of general registers, speculatively executed
BASE_LD_REG_SPEC: Loads of general registers, speculatively executed
BASE_PRF_SPEC: Prefetches from the base instruction set, speculatively executed
BASE_ST_REG_SPEC: Stores of general registers, speculatively executed
BR_COND: Conditional branches executed
BR_COND_MISPRED: Mispredicted conditional branches
BR_COND_MIS_PRED: Mispredicted conditional branches
BR_COND_MIS_PRED_RETIRED: Mispredicted conditional branches retired
BR_COND_PRED: Conditional branches that went through prediction
BR_IMMED_MIS_PRED_RETIRED: Mispredicted direct branches retired
BR_IMMED_PRED_RETIRED: Correctly predicted direct branches retired
BR_IMMED_RETIRED: Direct branches retired
BR_IMMED_SKIP_RETIRED: Direct branches retired that were not taken
BR_IMMED_SPEC: Direct branches, speculatively executed
BR_IMMED_TAKEN_RETIRED: Taken direct branches retired
BR_INDIRECT_ADDR_MIS_PRED: Indirect branches whose target was mispredicted
BR_INDIRECT_ADDR_PRED: Indirect branches whose target went through prediction
BR_INDIRECT_MISPRED: Mispredicted indirect branches
BR_INDIRECT_MISPRED_ADDR: Indirect branches whose target was mispredicted
BR_INDIRECT_MIS_PRED: Mispredicted indirect branches
BR_INDIRECT_SPEC: Indirect branches, speculatively executed
BR_INDNR_MIS_PRED_RETIRED: Mispredicted indirect branches retired, without returns
BR_INDNR_PRED_RETIRED: Correctly predicted indirect branches retired, without returns
BR_INDNR_RETIRED: Indirect branches retired, without returns
BR_INDNR_SKIP_RETIRED: Indirect branches retired that were not taken, without returns
BR_INDNR_TAKEN_RETIRED: Taken indirect branches retired, without returns
BR_IND_MIS_PRED_RETIRED: Mispredicted indirect branches retired
BR_IND_PRED_RETIRED: Correctly predicted indirect branches retired
BR_IND_RETIRED: Indirect branches retired
BR_IND_SKIP_RETIRED: Indirect branches retired that were not taken
BR_IND_TAKEN_RETIRED: Taken indirect branches retired
BR_MIS_PRED: Branches mispredicted or not predicted, speculatively executed
BR_MIS_PRED_RETIRED: Mispredicted branches retired
BR_PRED: Branches open to prediction, right or wrong, speculatively executed
BR_PRED_RETIRED: Correctly predicted branches retired
BR_RETIRED: Branches retired
BR_RETURN_ADDR_MIS_PRED: Returns whose target was mispredicted
BR_RETURN_ADDR_PRED: Returns whose target went through prediction
BR_RETURN_ANY_RETIRED: Returns retired, taken or not
BR_RETURN_MIS_PREDRETIRED: Mispredicted returns retired
BR_RETURN_MIS_PRED_RETIRED: Mispredicted returns retired
BR_RETURN_PRED_RETIRED: Correctly predicted returns retired
BR_RETURN_RETIRED: Function returns retired
BR_RETURN_SKIP_RETIRED: Conditional returns retired that were not taken
BR_RETURN_SPEC: Function returns, speculatively executed
BR_SKIP_MIS_PRED_RETIRED: Mispredicted branches retired that were not taken
BR_SKIP_PRED_RETIRED: Correctly predicted branches retired that were not taken
BR_SKIP_RETIRED: Branches retired that were not taken
BR_TAKEN_MIS_PRED_RETIRED: Mispredicted taken branches retired
BR_TAKEN_PRED_RETIRED: Correctly predicted taken branches retired
BSR_RECYCLE: Recycles attributed to the BSR
BTB_MIS_PRED: Mispredictions by the branch target buffer
BUS_ACCESS: Data transfers on the bus that leaves the core
BUS_ACCESS_LD: Bus transfers for reads
BUS_ACCESS_NORMAL: Bus transfers to normal memory
BUS_ACCESS_NOT_SHARED: Bus transfers other than to cacheable, shareable memory
BUS_ACCESS_PERIPH: Bus transfers to devices
BUS_ACCESS_RD: Bus transfers for reads
BUS_ACCESS_SHARED: Bus transfers to cacheable, shareable memory
BUS_ACCESS_ST: Bus transfers for writes
BUS_ACCESS_WR: Bus transfers for writes
BUS_CYCLES: Cycles of the bus clock
BX_STALL: Stalls of the branch pipe
CHAIN: Overflows of the counter below, to join two counters into one
CID_WRITE_RETIRED: Writes to the context ID register retired
CNT_CYCLES: Ticks at the constant rate of the system counter
CPU_CYCLES: Core clock cycles
CRYPTO_SPEC: Cryptographic operations, speculatively executed
CTI_TRIGOUT4: Signals on output 4 of the cross-trigger interface
CTI_TRIGOUT5: Signals on output 5 of the cross-trigger interface
CTI_TRIGOUT6: Signals on output 6 of the cross-trigger interface
CTI_TRIGOUT7: Signals on output 7 of the cross-trigger interface
DECODE_DEP_STALL: Cycles with nothing to issue while a pre-decode error was handled
DECODE_STALL: Stalls at decode
DISPATCH_STALL: Stalls at dispatch
DMB_SPEC: DMB barriers, speculatively executed
DP_SPEC: Integer data-processing operations, speculatively executed
DSB_SPEC: DSB barriers, speculatively executed
DTB_MISS: Misses in the data translation buffer
DTLB_HWUPD: Page table entries updated by hardware for data accesses
DTLB_STEP: Page table reads made by walks for data
DTLB_WALK: Data accesses that needed a page walk
DTLB_WALK_LARGE: Page walks for data that ended at a large page
DTLB_WALK_PERCYC: Page walks for data in progress, summed over cycles
DTLB_WALK_PRFM: Page walks for software prefetches of data
DTLB_WALK_RW: Page walks for demand loads and stores
DTLB_WALK_SMALL: Page walks for data that ended at a small page
EXC_DABORT: Data aborts and system errors (SError) taken locally
EXC_FIQ: Fast interrupts (FIQ) taken locally
EXC_HVC: Hypervisor calls taken
EXC_IRQ: Interrupts (IRQ) taken locally
EXC_PABORT: Instruction aborts taken locally
EXC_RETURN: Returns from exceptions
EXC_SMC: Secure monitor calls taken
EXC_SVC: Supervisor calls (system calls) taken locally
EXC_TAKEN: Exceptions taken
EXC_TRAP_DABORT: Data aborts and system errors (SError) trapped to a higher level
EXC_TRAP_FIQ: Fast interrupts (FIQ) trapped to a higher level
EXC_TRAP_IRQ: Interrupts (IRQ) trapped to a higher level
EXC_TRAP_OTHER: Other exceptions trapped to a higher level
EXC_TRAP_PABORT: Instruction aborts trapped to a higher level
EXC_UNDEF: Other synchronous exceptions taken locally, such as undefined instructions
EXT_MEM_REQ: Requests to external memory
EXT_MEM_REQ_NC: Uncacheable requests to external memory
EXT_SNOOP: Snoops that took data from another core for this one
FIQ_MASK: Cycles with fast interrupts (FIQ) masked
FPASE_LDST_REG_SPEC: Loads and stores of floating-point and Neon registers, speculatively executed
FPASE_LD_REG_SPEC: Loads of floating-point and Neon registers, speculatively executed
FPASE_ST_REG_SPEC: Stores of floating-point and Neon registers, speculatively executed
FPR_RECYCLE: Recycles attributed to the floating-point registers
FP_ADDSUB_SPEC: Floating-point adds and subtracts, speculatively executed
FP_CVT_SPEC: Floating-point conversions, speculatively executed
FP_DIV_SPEC: Floating-point divides, speculatively executed
FP_DP_FIXED_OPS_SPEC: Scalar and Neon double-precision element operations, speculatively executed
FP_DP_SCALE_OPS_SPEC: SVE double-precision element operations per 128 bits, speculatively executed
FP_DP_SPEC: Double-precision operations, speculatively executed
FP_FIXED_OPS_SPEC: Scalar and Neon floating-point element operations, speculatively executed
FP_FMA_SPEC: Fused multiply-adds, speculatively executed
FP_HP_FIXED_OPS_SPEC: Scalar and Neon half-precision element operations, speculatively executed
FP_HP_SCALE_OPS_SPEC: SVE half-precision element operations per 128 bits, speculatively executed
FP_HP_SPEC: Half-precision operations, speculatively executed
FP_MUL_SPEC: Floating-point multiplies, speculatively executed
FP_RECPE_SPEC: Reciprocal estimates, speculatively executed
FP_SCALE_OPS_SPEC: SVE floating-point element operations per 128 bits, speculatively executed
FP_SPEC: Floating-point operations, scalar or vector, speculatively executed
FP_SP_FIXED_OPS_SPEC: Scalar and Neon single-precision element operations, speculatively executed
FP_SP_SCALE_OPS_SPEC: SVE single-precision element operations per 128 bits, speculatively executed
FP_SP_SPEC: Single-precision operations, speculatively executed
FP_SQRT_SPEC: Square roots, speculatively executed
FSU_CLOCK_OFF_CYCLES: Cycles with the clock of the floating-point and SIMD unit off
FUSED_OP_RETIRED: Fused operations retired
FX_STALL: Stalls of the floating-point pipe
GPR_RECYCLE: Recycles attributed to the general registers
IC_DEP_STALL: Cycles with nothing to issue during an instruction cache miss
INST_FETCH: Instruction fetches
INST_FETCH_PERCYC: Instruction fetches in progress, summed over cycles
INST_RETIRED: Instructions retired
INST_SPEC: Operations of any kind, speculatively executed
INT_DIV64_SPEC: Divides of 64-bit integers, speculatively executed
INT_DIV_SPEC: Integer divides, speculatively executed
INT_FIXED_OPS_SPEC: Scalar and Neon integer element operations, speculatively executed
INT_MUL64_SPEC: Multiplies of 64-bit integers, speculatively executed
INT_MULH64_SPEC: High-half multiplies of 64-bit integers, speculatively executed
INT_MUL_SPEC: Integer multiplies, speculatively executed
INT_SCALE_OPS_SPEC: SVE integer element operations per 128 bits, speculatively executed
INT_SPEC: Integer operations, scalar or vector, speculatively executed
IRQ_MASK: Cycles with interrupts (IRQ) masked
ISB_EMPTY: Cycles the ISB buffer was empty
ISB_FULL: Cycles the ISB buffer was full
ISB_SPEC: ISB barriers, speculatively executed
ISSQ_RECYCLE: Recycles attributed to the issue queue
ITB_MISS: Misses in the instruction translation buffer
ITLB_HWUPD: Page table entries updated by hardware for instruction fetches
ITLB_STEP: Page table reads made by walks for instructions
ITLB_WALK: Instruction fetches that needed a page walk
ITLB_WALK_LARGE: Page walks for instructions that ended at a large page
ITLB_WALK_PERCYC: Page walks for instructions in progress, summed over cycles
ITLB_WALK_PRFM: Page walks for software prefetches of instructions
ITLB_WALK_RD: Page walks for demand instruction fetches
ITLB_WALK_SMALL: Page walks for instructions that ended at a small page
IUTLB_DEP_STALL: Cycles with nothing to issue during an instruction micro-TLB miss
IXA_STALL: Stalls of integer pipe A
IXB_STALL: Stalls of integer pipe B
L1D_BNKCFL: Bank conflicts in the L1 data cache
L1D_CACHE: Accesses to the L1 data cache
L1D_CACHE_ALLOCATE: L1 data cache lines allocated without a fill
L1D_CACHE_ERR: Parity or ECC errors in the L1 data cache
L1D_CACHE_HWPRF: L1 data cache accesses by hardware prefetch
L1D_CACHE_INVAL: L1 data cache lines invalidated
L1D_CACHE_LATE_MISS: Late misses in the L1 data cache
L1D_CACHE_LD: Reads of the L1 data cache
L1D_CACHE_LMISS_RD: Reads that missed the L1 data cache and took long
L1D_CACHE_MISS: Demand accesses that missed the L1 data cache
L1D_CACHE_PREFETCH: Prefetches into the L1 data cache
L1D_CACHE_PRFM: L1 data cache accesses by software prefetch
L1D_CACHE_RD: Reads of the L1 data cache
L1D_CACHE_REFILL: L1 data cache fills, the usual measure of its misses
L1D_CACHE_REFILL_INNER: L1 data cache fills from within the cluster
L1D_CACHE_REFILL_LD: L1 data cache fills for reads
L1D_CACHE_REFILL_OUTER: L1 data cache fills from outside the cluster
L1D_CACHE_REFILL_PREFETCH: L1 data cache fills by prefetch
L1D_CACHE_REFILL_PRFM: L1 data cache fills by software prefetch
L1D_CACHE_REFILL_RD: L1 data cache fills for reads
L1D_CACHE_REFILL_ST: L1 data cache fills for writes
L1D_CACHE_REFILL_WR: L1 data cache fills for writes
L1D_CACHE_RW: Demand reads and writes of the L1 data cache
L1D_CACHE_ST: Writes to the L1 data cache
L1D_CACHE_WB: Write-backs from the L1 data cache
L1D_CACHE_WB_CLEAN: L1 data cache write-backs for cleaning or coherency
L1D_CACHE_WB_VICTIM: L1 data cache write-backs to make room for another line
L1D_CACHE_WR: Writes to the L1 data cache
L1D_EXPB_HIT: External probes that hit the L1 data cache
L1D_EXPB_HITM: External probes that hit a modified line in the L1 data cache
L1D_EXPB_MISS: External probes that missed the L1 data cache
L1D_EXPB_RETRY: External probes of the L1 data cache that were retried
L1D_L2EV_HIT: L2 evictions that hit the L1 data cache
L1D_L2EV_HITM: L2 evictions that hit a modified line in the L1 data cache
L1D_L2EV_MISS: L2 evictions that missed the L1 data cache
L1D_L2EV_RETRY: L2 evictions whose L1 data cache probe was retried
L1D_LHS_FWD: Loads that hit an earlier store and were forwarded its data
L1D_LHS_OVRLAP: Loads that hit an earlier store with an overlap
L1D_LHS_VANOSD: Loads that hit an earlier store, case VANOSD
L1D_LHS_VANOTP: Loads that hit an earlier store, case VANOTP
L1D_LSMQ00_LDREQ: Load requests at entry 0 of the load-store miss queue
L1D_LSMQ00_LDVLD: Valid loads at entry 0 of the load-store miss queue
L1D_LSMQ15_STREQ: Store requests at entry 15 of the load-store miss queue
L1D_LSMQ15_STVLD: Valid stores at entry 15 of the load-store miss queue
L1D_LSMQ_FULL: Times the load-store miss queue was full
L1D_LSMQ_HIT: Accesses that hit the load-store miss queue
L1D_PB_FLUSH: Flushes tied to probes of the L1 data cache
L1D_ST_RMW: Stores done as read-modify-write in the L1 data cache
L1D_TLB: Look-ups in the L1 data TLB
L1D_TLB_PRFM: L1 data TLB look-ups by software prefetch
L1D_TLB_RD: L1 data TLB look-ups for reads
L1D_TLB_REFILL: L1 data TLB fills, the usual measure of its misses
L1D_TLB_REFILL_LD: L1 data TLB fills for reads
L1D_TLB_REFILL_RD: L1 data TLB fills for reads
L1D_TLB_REFILL_ST: L1 data TLB fills for writes
L1D_TLB_REFILL_WR: L1 data TLB fills for writes
L1D_TLB_RW: L1 data TLB look-ups for demand reads and writes
L1D_TLB_WR: L1 data TLB look-ups for writes
L1D_WS_MODE: Cycles in write streaming mode, with writes bypassing L1
L1D_WS_MODE_ENTRY: Times the L1 data cache entered write streaming mode
L1I_CACHE: Accesses to the L1 instruction cache
L1I_CACHE_ERR: Parity or ECC errors in the L1 instruction cache
L1I_CACHE_HWPRF: L1 instruction cache accesses by hardware prefetch
L1I_CACHE_LMISS: Fetches that missed the L1 instruction cache and took long
L1I_CACHE_PRFM: L1 instruction cache accesses by software prefetch
L1I_CACHE_RD: Demand fetches from the L1 instruction cache
L1I_CACHE_REFILL: L1 instruction cache fills, the usual measure of its misses
L1I_CACHE_REFILL_PRFM: L1 instruction cache fills by software prefetch
L1I_TLB: Look-ups in the L1 instruction TLB
L1I_TLB_PRFM: L1 instruction TLB look-ups by software prefetch
L1I_TLB_RD: L1 instruction TLB look-ups for demand fetches
L1I_TLB_REFILL: L1 instruction TLB fills, the usual measure of its misses
L1_STAGE2_TLB_REFILL: Fills of the L1 TLB for stage 2 translation
L2D_CACHE: Accesses to the L2 data or unified cache
L2D_CACHE_ALLOCATE: L2 lines allocated without a fill
L2D_CACHE_HWPRF: L2 accesses by hardware prefetch
L2D_CACHE_INVAL: L2 lines invalidated
L2D_CACHE_LD: Reads of L2
L2D_CACHE_LMISS_RD: Reads that missed L2 and took long
L2D_CACHE_MISS: Demand accesses that missed L2
L2D_CACHE_PREFETCH: Prefetches into L2
L2D_CACHE_PRFM: L2 accesses by software prefetch
L2D_CACHE_RD: Reads of L2
L2D_CACHE_REFILL: L2 fills, the usual measure of its misses
L2D_CACHE_REFILL_LD: L2 fills for reads
L2D_CACHE_REFILL_PREFETCH: L2 fills by prefetch
L2D_CACHE_REFILL_PRFM: L2 fills by software prefetch
L2D_CACHE_REFILL_RD: L2 fills for reads
L2D_CACHE_REFILL_ST: L2 fills for writes
L2D_CACHE_REFILL_WR: L2 fills for writes
L2D_CACHE_RW: Demand reads and writes of L2
L2D_CACHE_ST: Writes to L2
L2D_CACHE_STASH_DROPPED: Requests to stash a line in L2 that were dropped
L2D_CACHE_WB: Write-backs from L2
L2D_CACHE_WB_CLEAN: L2 write-backs for cleaning or coherency
L2D_CACHE_WB_VICTIM: L2 write-backs to make room for another line
L2D_CACHE_WR: Writes to L2
L2D_HWPF_DMD_HIT: Demand hits related to the L2 hardware prefetcher
L2D_HWPF_NEXT_LINE: Next-line requests by the L2 hardware prefetcher
L2D_HWPF_REQ_LD: L2 hardware prefetch requests for loads
L2D_HWPF_REQ_MISS: L2 hardware prefetch requests that missed
L2D_HWPF_REQ_VAL: Valid L2 hardware prefetch requests
L2D_L2WALK_TLB: Look-ups in the walk cache for level 2 page tables
L2D_L2WALK_TLB_REFILL: Fills of the walk cache for level 2 page tables
L2D_LLWALK_TLB: Look-ups in the walk cache for last-level page tables
L2D_LLWALK_TLB_REFILL: Fills of the walk cache for last-level page tables
L2D_S2_TLB: Look-ups in the cache of stage 2 translations
L2D_S2_TLB_REFILL: Fills of the cache of stage 2 translations
L2D_TLB: Look-ups in the L2 data or unified TLB
L2D_TLBI_EXT: External TLB invalidations at level 2
L2D_TLBI_INT: Internal TLB invalidations at level 2
L2D_TLB_RD: L2 TLB look-ups for reads
L2D_TLB_REFILL: L2 TLB fills, the usual measure of its misses
L2D_TLB_REFILL_RD: L2 TLB fills for reads
L2D_TLB_REFILL_WR: L2 TLB fills for writes
L2D_TLB_WR: L2 TLB look-ups for writes
L2D_WS_MODE: Cycles in write streaming mode, with writes bypassing L2
L2I_CACHE: Instruction accesses to L2
L2I_CACHE_HWPRF: Instruction accesses to L2 by hardware prefetch
L2I_CACHE_LMISS: Instruction fetches that missed L2 and took long
L2I_CACHE_PRFM: Instruction accesses to L2 by software prefetch
L2I_CACHE_RD: Demand instruction fetches from L2
L2I_CACHE_REFILL: L2 fills for instructions
L2I_CACHE_REFILL_PRFM: L2 fills for instructions by software prefetch
L2I_TLB: L2 TLB look-ups for instructions
L2I_TLB_REFILL: L2 TLB fills for instructions
L2TLB_2M_PAGE_MISS: L2 TLB misses on 2 MiB pages
L2TLB_4K_PAGE_MISS: L2 TLB misses on 4 KiB pages
L2TLB_512M_PAGE_MISS: L2 TLB misses on 512 MiB pages
L2TLB_64K_PAGE_MISS: L2 TLB misses on 64 KiB pages
L3D_CACHE: Accesses to L3
L3D_CACHE_ALLOCATE: L3 lines allocated without a fill
L3D_CACHE_HWPRF: L3 accesses by hardware prefetch
L3D_CACHE_INVAL: L3 lines invalidated
L3D_CACHE_LMISS_RD: Reads that missed L3 and took long
L3D_CACHE_MISS: Demand accesses that missed L3
L3D_CACHE_PRFM: L3 accesses by software prefetch
L3D_CACHE_RD: Reads of L3
L3D_CACHE_REFILL: L3 fills, the usual measure of its misses
L3D_CACHE_REFILL_PREFETCH: L3 fills by prefetch
L3D_CACHE_REFILL_PRFM: L3 fills by software prefetch
L3D_CACHE_REFILL_RD: L3 fills for reads
L3D_CACHE_REFILL_WR: L3 fills for writes
L3D_CACHE_RW: Demand reads and writes of L3
L3D_CACHE_WB: Write-backs from L3
L3D_CACHE_WB_CLEAN: L3 write-backs for cleaning or coherency
L3D_CACHE_WB_VICTIM: L3 write-backs to make room for another line
L3D_CACHE_WR: Writes to L3
L3D_WS_MODE: Cycles in write streaming mode, with writes bypassing L3
LDREX_SPEC: Exclusive loads, speculatively executed
LDST_ALIGN_LAT: Loads and stores slowed by their alignment
LDST_FIXED_BYTES_SPEC: Bytes moved by fixed-size loads and stores, speculatively executed
LDST_FIXED_OPS_SPEC: Elements moved by fixed-size loads and stores, speculatively executed
LDST_SCALE_BYTES_SPEC: Bytes per 128 bits moved by SVE loads and stores, speculatively executed
LDST_SCALE_OPS_SPEC: Elements per 128 bits moved by SVE loads and stores, speculatively executed
LDST_SPEC: Loads and stores, speculatively executed
LD_ALIGN_LAT: Loads slowed by their alignment
LD_DEP_STALL: Cycles stalled on a load that missed
LD_FIXED_BYTES_SPEC: Bytes read by fixed-size loads, speculatively executed
LD_FIXED_OPS_SPEC: Elements read by fixed-size loads, speculatively executed
LD_OP_RETIRED: Load micro-ops retired
LD_RETIRED: Loads retired
LD_SCALE_BYTES_SPEC: Bytes per 128 bits read by SVE loads, speculatively executed
LD_SCALE_OPS_SPEC: Elements per 128 bits read by SVE loads, speculatively executed
LD_SPEC: Loads, speculatively executed
LL_CACHE: Accesses to the last-level cache
LL_CACHE_MISS: Accesses that missed the last-level cache
LL_CACHE_MISS_RD: Reads that missed the last-level cache
LL_CACHE_RD: Reads of the last-level cache
LRQ_RECYCLE: Recycles attributed to the load queue (LRQ)
LX_STALL: Stalls of the load pipe
MEMORY_ERROR: Parity or ECC errors in memories local to the core, such as caches
MEM_ACCESS: Data memory accesses by loads and stores
MEM_ACCESS_CHECKED: Data accesses checked by memory tagging (MTE)
MEM_ACCESS_CHECKED_RD: Data reads checked by memory tagging (MTE)
MEM_ACCESS_CHECKED_WR: Data writes checked by memory tagging (MTE)
MEM_ACCESS_LD: Data memory reads
MEM_ACCESS_PERCYC: Data memory accesses in progress, summed over cycles
MEM_ACCESS_RD: Data memory reads
MEM_ACCESS_RD_PERCYC: Data memory reads in progress, summed over cycles
MEM_ACCESS_ST: Data memory writes
MEM_ACCESS_WR: Data memory writes
MEM_ACCESS_WR_PERCYC: Data memory writes in progress, summed over cycles
NONFP_SPEC: Operations other than floating-point, speculatively executed
NOP_SPEC: No-ops, speculatively executed
OP_RETIRED: Micro-ops retired
OP_SPEC: Micro-ops executed, including those on a wrong path
OTHER_INTERLOCK_STALL: Cycles stalled on an interlock other than for addresses or SIMD
OTHER_IQ_DEP_STALL: Cycles with nothing to issue, other than for a miss or pre-decode error
PAGE_WALK_L0_STAGE1_HIT: Page walk cache hits at level 0 of stage 1
PAGE_WALK_L1_STAGE1_HIT: Page walk cache hits at level 1 of stage 1
PAGE_WALK_L1_STAGE2_HIT: Page walk cache hits at level 1 of stage 2
PAGE_WALK_L2_STAGE1_HIT: Page walk cache hits at level 2 of stage 1
PAGE_WALK_L2_STAGE2_HIT: Page walk cache hits at level 2 of stage 2
PC_WRITE_RETIRED: Branches and other instructions retired that changed the program counter
PC_WRITE_SPEC: Branches and other changes of the program counter, speculatively executed
PREDECODE_ERROR: Errors in instruction pre-decode
PREFETCH_LINEFILL: Cache lines filled by prefetch
PREFETCH_LINEFILL_DROP: Prefetch line fills that were dropped or throttled
PRE_DECODE_ERR: Errors in instruction pre-decode
PRF_SPEC: Software prefetches, speculatively executed
RC_LD_SPEC: Load-acquire operations, speculatively executed
RC_ST_SPEC: Store-release operations, speculatively executed
READ_ALLOC: Cycles in read-allocate mode, where write misses fill no line
READ_ALLOC_ENTER: Times the cache entered read-allocate mode
REMOTE_ACCESS: Accesses to another socket
REMOTE_ACCESS_RD: Reads from another socket
ROB_RECYCLE: Recycles attributed to the reorder buffer
SAMPLE_COLLISION: Statistical profiling (SPE) samples lost as the last was still in flight
SAMPLE_FEED: Statistical profiling (SPE) samples taken, before filtering
SAMPLE_FEED_BR: Statistical profiling (SPE) samples of branches
SAMPLE_FEED_EVENT: Statistical profiling (SPE) samples that met the event filter
SAMPLE_FEED_LAT: Statistical profiling (SPE) samples that met the latency filter
SAMPLE_FEED_LD: Statistical profiling (SPE) samples of loads
SAMPLE_FEED_OP: Statistical profiling (SPE) samples that met the operation filter
SAMPLE_FEED_ST: Statistical profiling (SPE) samples of stores
SAMPLE_FILTRATE: Statistical profiling (SPE) samples kept after filtering
SAMPLE_POP: Operations that statistical profiling (SPE) could have sampled
SERROR_MASK: Cycles with system errors (SError) masked
SIMD_DEP_STALL: Cycles stalled on a SIMD or floating-point interlock
SIMD_INST_RETIRED: SIMD instructions retired
SIMD_INST_SPEC: SIMD operations, speculatively executed
SIMD_UOP_SPEC: SIMD micro-ops, speculatively executed
SRQ_RECYCLE: Recycles attributed to the store queue (SRQ)
STALL: Cycles in which no operation was sent for execution
STALL_BACKEND: Cycles stalled because the back end could take no operation
STALL_BACKEND_BUSY: Back-end stall cycles with the execution units busy
STALL_BACKEND_CPUBOUND: Back-end stall cycles on resources of the core
STALL_BACKEND_ILOCK: Back-end stall cycles waiting for an operand (interlock)
STALL_BACKEND_ILOCK_AGU: Back-end stall cycles waiting for the operands of an address
STALL_BACKEND_ILOCK_FPU: Back-end stall cycles on a floating-point or SIMD interlock
STALL_BACKEND_L1D: Back-end stall cycles on an L1 data cache miss
STALL_BACKEND_L2D: Back-end stall cycles on an L2 miss
STALL_BACKEND_LD: Back-end stall cycles on a load
STALL_BACKEND_LD_CACHE: Back-end stall cycles on a load that missed the cache
STALL_BACKEND_LD_TLB: Back-end stall cycles on a load that missed the TLB
STALL_BACKEND_MEM: Back-end stall cycles on a miss in the last cache of the core
STALL_BACKEND_MEMBOUND: Back-end stall cycles on caches, TLBs or memory
STALL_BACKEND_RENAME: Back-end stall cycles for lack of rename registers
STALL_BACKEND_ST: Back-end stall cycles on a store
STALL_BACKEND_ST_STB: Back-end stall cycles on a full store buffer
STALL_BACKEND_ST_TLB: Back-end stall cycles on a store that missed the TLB
STALL_BACKEND_TLB: Back-end stall cycles on a data TLB miss
STALL_FRONTEND: Cycles stalled because the front end had no operation to send
STALL_FRONTEND_CACHE: Front-end stall cycles on an instruction cache miss
STALL_FRONTEND_CPUBOUND: Front-end stall cycles on resources of the core
STALL_FRONTEND_FLOW: Front-end stall cycles waiting for branch prediction
STALL_FRONTEND_FLUSH: Front-end stall cycles recovering from a pipeline flush
STALL_FRONTEND_L1I: Front-end stall cycles on an L1 instruction cache miss
STALL_FRONTEND_L2I: Front-end stall cycles on an L2 miss
STALL_FRONTEND_MEM: Front-end stall cycles on a miss in the last cache of the core
STALL_FRONTEND_MEMBOUND: Front-end stall cycles on caches, TLBs or memory
STALL_FRONTEND_PDERR: Front-end stall cycles on a pre-decode error
STALL_FRONTEND_RENAME: Front-end stall cycles for lack of rename registers
STALL_FRONTEND_TLB: Front-end stall cycles on an instruction TLB miss
STALL_NOTSELECTED: Stall cycles in which this thread was not selected
STALL_SB_FULL: Stalls because the store buffer was full
STALL_SLOT: Pipeline slots in which no operation was sent for execution
STALL_SLOT_BACKEND: Pipeline slots lost because the back end was stalled
STALL_SLOT_FRONTEND: Pipeline slots lost because the front end supplied nothing
STREX_FAIL_SPEC: Exclusive stores that failed, speculatively executed
STREX_PASS_SPEC: Exclusive stores that succeeded, speculatively executed
STREX_SPEC: Exclusive stores, speculatively executed
ST_ALIGN_LAT: Stores slowed by their alignment
ST_DEP_STALL: Cycles stalled on a store
ST_FIXED_BYTES_SPEC: Bytes written by fixed-size stores, speculatively executed
ST_FIXED_OPS_SPEC: Elements written by fixed-size stores, speculatively executed
ST_OP_RETIRED: Store micro-ops retired
ST_RETIRED: Stores retired
ST_SCALE_BYTES_SPEC: Bytes per 128 bits written by SVE stores, speculatively executed
ST_SCALE_OPS_SPEC: Elements per 128 bits written by SVE stores, speculatively executed
ST_SPEC: Stores, speculatively executed
SVE_FP_ADDSUB_SPEC: SVE floating-point adds and subtracts, speculatively executed
SVE_FP_AREDUCE_SPEC: SVE floating-point accumulating reductions, speculatively executed
SVE_FP_CVT_SPEC: SVE floating-point conversions, speculatively executed
SVE_FP_DIV_SPEC: SVE floating-point divides, speculatively executed
SVE_FP_DOT_SPEC: SVE floating-point dot products, speculatively executed
SVE_FP_DP_SPEC: SVE double-precision operations, speculatively executed
SVE_FP_FMA_SPEC: SVE fused multiply-adds, speculatively executed
SVE_FP_HP_SPEC: SVE half-precision operations, speculatively executed
SVE_FP_MMLA_SPEC: SVE floating-point matrix multiplies, speculatively executed
SVE_FP_MUL_SPEC: SVE floating-point multiplies, speculatively executed
SVE_FP_RECPE_SPEC: SVE reciprocal estimates, speculatively executed
SVE_FP_SPEC: SVE floating-point operations, speculatively executed
SVE_FP_SP_SPEC: SVE single-precision operations, speculatively executed
SVE_FP_SQRT_SPEC: SVE square roots, speculatively executed
SVE_FP_VREDUCE_SPEC: SVE floating-point vector reductions, speculatively executed
SVE_INST_RETIRED: SVE instructions retired
SVE_INST_SPEC: SVE operations, speculatively executed
SVE_INT16_SPEC: SVE operations on 16-bit integers, speculatively executed
SVE_INT32_SPEC: SVE operations on 32-bit integers, speculatively executed
SVE_INT64_SPEC: SVE operations on 64-bit integers, speculatively executed
SVE_INT8_SPEC: SVE operations on 8-bit integers, speculatively executed
SVE_INT_DIV64_SPEC: SVE divides of 64-bit integers, speculatively executed
SVE_INT_DIV_SPEC: SVE integer divides, speculatively executed
SVE_INT_DOT_SPEC: SVE integer dot products, speculatively executed
SVE_INT_MMLA_SPEC: SVE integer matrix multiplies, speculatively executed
SVE_INT_MUL64_SPEC: SVE multiplies of 64-bit integers, speculatively executed
SVE_INT_MULH64_SPEC: SVE high-half multiplies of 64-bit integers, speculatively executed
SVE_INT_MUL_SPEC: SVE integer multiplies, speculatively executed
SVE_INT_SPEC: SVE integer operations, speculatively executed
SVE_INT_VREDUCE_SPEC: SVE integer reductions, speculatively executed
SVE_LD64_GATHER_SPEC: SVE 64-bit gather loads, speculatively executed
SVE_LDFF_FAULT_SPEC: SVE first-fault loads cut short by a fault, speculatively executed
SVE_LDFF_SPEC: SVE first-fault loads, speculatively executed
SVE_LDNT_CONTIG_SPEC: SVE contiguous non-temporal loads, speculatively executed
SVE_LDR_PREG_SPEC: SVE loads of a whole predicate register, speculatively executed
SVE_LDR_REG_SPEC: SVE loads of a whole register, speculatively executed
SVE_LDR_ZREG_SPEC: SVE loads of a whole vector register, speculatively executed
SVE_LDST64_NONCONTIG_SPEC: SVE 64-bit gathers and scatters, speculatively executed
SVE_LDSTNT_CONTIG_SPEC: SVE contiguous non-temporal loads and stores, speculatively executed
SVE_LDST_CONTIG_SPEC: SVE contiguous memory operations, speculatively executed
SVE_LDST_MULTI_SPEC: SVE multi-vector loads and stores, speculatively executed
SVE_LDST_NONCONTIG_SPEC: SVE gathers and scatters, speculatively executed
SVE_LDST_PREG_SPEC: SVE loads and stores of a whole predicate register, speculatively executed
SVE_LDST_REG_SPEC: SVE loads and stores of a whole register, speculatively executed
SVE_LDST_SPEC: SVE memory operations, speculatively executed
SVE_LDST_ZREG_SPEC: SVE loads and stores of a whole vector register, speculatively executed
SVE_LD_CONTIG_SPEC: SVE contiguous loads, speculatively executed
SVE_LD_GATHER_SPEC: SVE gather loads, speculatively executed
SVE_LD_MULTI_SPEC: SVE multi-vector loads, speculatively executed
SVE_LD_SPEC: SVE loads, speculatively executed
SVE_MATH_SPEC: SVE helpers for mathematical functions, speculatively executed
SVE_MOVPRFX_M_SPEC: SVE MOVPRFX operations with merging, speculatively executed
SVE_MOVPRFX_SPEC: SVE MOVPRFX operations, speculatively executed
SVE_MOVPRFX_U_SPEC: SVE MOVPRFX operations that were not fused, speculatively executed
SVE_MOVPRFX_Z_SPEC: SVE MOVPRFX operations with zeroing, speculatively executed
SVE_NONFP_SPEC: SVE operations other than floating-point, speculatively executed
SVE_PCNT_SPEC: SVE predicate counts, speculatively executed
SVE_PERM_IGRANULE_SPEC: SVE permutes within a 128-bit granule, speculatively executed
SVE_PERM_SPEC: SVE permutes, speculatively executed
SVE_PERM_VARIABLE_SPEC: SVE permutes with a variable pattern, speculatively executed
SVE_PERM_XGRANULE_SPEC: SVE permutes across 128-bit granules, speculatively executed
SVE_PGEN_CMP_SPEC: SVE compares that produce a predicate, speculatively executed
SVE_PGEN_FCM_SPEC: SVE floating-point compares that produce a predicate, speculatively executed
SVE_PGEN_FLG_SPEC: SVE operations that produce a predicate and set flags, speculatively executed
SVE_PGEN_LOGIC_SPEC: SVE logical operations on predicates, speculatively executed
SVE_PGEN_NVEC_SPEC: SVE operations that produce a predicate from no vector, speculatively executed
SVE_PGEN_SPEC: SVE operations that produce a predicate, speculatively executed
SVE_PLOOP_ELTS_SPEC: Elements covered by SVE loop predicates, speculatively executed
SVE_PLOOP_TERM_SPEC: SVE loop predicate operations that ended a loop, speculatively executed
SVE_PLOOP_TEST_SPEC: SVE loop predicate tests, speculatively executed
SVE_PLOOP_WHILE_SPEC: SVE WHILE operations, speculatively executed
SVE_PPERM_SPEC: SVE predicate permutes, speculatively executed
SVE_PRED_EMPTY_SPEC: SVE predicated operations with no lane active, speculatively executed
SVE_PRED_FULL_SPEC: SVE predicated operations with every lane active, speculatively executed
SVE_PRED_NOT_FULL_SPEC: SVE predicated operations with any lane inactive, speculatively executed
SVE_PRED_PARTIAL_SPEC: SVE predicated operations with only some lanes active, speculatively executed
SVE_PRED_SPEC: SVE predicated operations, speculatively executed
SVE_PRF64_GATHER_SPEC: SVE 64-bit gather prefetches, speculatively executed
SVE_PRF_CONTIG_SPEC: SVE contiguous prefetches, speculatively executed
SVE_PRF_GATHER_SPEC: SVE gather prefetches, speculatively executed
SVE_PRF_SPEC: SVE prefetches, speculatively executed
SVE_PSCAN_SPEC: SVE predicate scans, speculatively executed
SVE_ST64_SCATTER_SPEC: SVE 64-bit scatter stores, speculatively executed
SVE_STNT_CONTIG_SPEC: SVE contiguous non-temporal stores, speculatively executed
SVE_STR_PREG_SPEC: SVE stores of a whole predicate register, speculatively executed
SVE_STR_REG_SPEC: SVE stores of a whole register, speculatively executed
SVE_STR_ZREG_SPEC: SVE stores of a whole vector register, speculatively executed
SVE_ST_CONTIG_SPEC: SVE contiguous stores, speculatively executed
SVE_ST_MULTI_SPEC: SVE multi-vector stores, speculatively executed
SVE_ST_SCATTER_SPEC: SVE scatter stores, speculatively executed
SVE_ST_SPEC: SVE stores, speculatively executed
SVE_UNPRED_SPEC: SVE operations without a predicate, speculatively executed
SVE_UOP_SPEC: SVE micro-ops, speculatively executed
SVE_XPIPE_R2Z_SPEC: SVE transfers from scalar to vector registers, speculatively executed
SVE_XPIPE_SPEC: SVE transfers between scalar and vector registers, speculatively executed
SVE_XPIPE_Z2R_SPEC: SVE transfers from vector to scalar registers, speculatively executed
SW_INCR: Increments made by software through the PMSWINC register
SX_STALL: Stalls of the store pipe
TLB_ERR: Parity or ECC errors in the TLB
TRB_WRAP: Times the trace buffer wrapped around
TRCEXTOUT0: Signals on external output 0 of the trace unit
TRCEXTOUT1: Signals on external output 1 of the trace unit
TRCEXTOUT2: Signals on external output 2 of the trace unit
TRCEXTOUT3: Signals on external output 3 of the trace unit
TTBR_WRITE_RETIRED: Writes to a page table base register retired, as on a process switch
UNALIGNED_LDST_RETIRED: Unaligned loads and stores retired
UNALIGNED_LDST_SPEC: Unaligned loads and stores, speculatively executed
UNALIGNED_LD_SPEC: Unaligned loads, speculatively executed
UNALIGNED_ST_SPEC: Unaligned stores, speculatively executed
UOPSFUSED: Micro-ops that were fused
UOP_SPEC: Micro-ops, speculatively executed
VFP_SPEC: Scalar floating-point operations, speculatively executed
WAIT_CYCLES: Cycles spent in a wait state
WFIWFE_SLEEP: Sleep in WFI or WFE
