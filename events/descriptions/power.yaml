# POWER events without a line here are described by spelling out their names.
CYCLES: Processor cycles
PM_BR_MPRED_CMPL: Completed branches that were mispredicted
PM_CYC: Processor cycles
PM_INST_CMPL: Instructions completed
PM_LD_MISS_L1: Loads that missed the level 1 data cache
PM_RUN_CYC: Cycles in which the thread was running and not idle
PM_RUN_INST_CMPL: Instructions completed while the thread was running and not idle
