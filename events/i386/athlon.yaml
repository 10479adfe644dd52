name: Athlon
layout: amd
counters: 4
cpus:
- {vendor: AuthenticAMD, family: 0x06}
events:
- {name: CPU_CLK_UNHALTED, code: 0x76, min_count: 3000}
- {name: RETIRED_INSNS, code: 0xc0, min_count: 3000}
- {name: RETIRED_OPS, code: 0xc1, min_count: 500}
- {name: ICACHE_FETCHES, code: 0x80, min_count: 500}
- {name: ICACHE_MISSES, code: 0x81, min_count: 500}
- {name: DATA_CACHE_ACCESSES, code: 0x40, min_count: 500}
- {name: DATA_CACHE_MISSES, code: 0x41, min_count: 500}
- name: DATA_CACHE_REFILLS_FROM_L2
  code: 0x42
  min_count: 500
  mask_type: bitmask
  default: 0x1f
  masks:
  - {umask: 0x10, like: DATA_CACHE_REFILLS.L2_MODIFIED}
  - {umask: 0x08, like: DATA_CACHE_REFILLS.L2_OWNED}
  - {umask: 0x04, like: DATA_CACHE_REFILLS.L2_EXCLUSIVE}
  - {umask: 0x02, like: DATA_CACHE_REFILLS.L2_SHARED}
  - {umask: 0x01, like: DATA_CACHE_REFILLS.L2_INVALID}
  - {umask: 0x1f, like: DATA_CACHE_REFILLS.ALL}
- name: DATA_CACHE_REFILLS_FROM_SYSTEM
  code: 0x43
  min_count: 500
  mask_type: bitmask
  default: 0x1f
  masks:
  - {umask: 0x10, like: DATA_CACHE_REFILLS_FROM_SYSTEM.MODIFIED}
  - {umask: 0x08, like: DATA_CACHE_REFILLS_FROM_SYSTEM.OWNED}
  - {umask: 0x04, like: DATA_CACHE_REFILLS_FROM_SYSTEM.EXCLUSIVE}
  - {umask: 0x02, like: DATA_CACHE_REFILLS_FROM_SYSTEM.SHARED}
  - {umask: 0x01, like: DATA_CACHE_REFILLS_FROM_SYSTEM.INVALID}
  - {umask: 0x1f, like: DATA_CACHE_REFILLS_FROM_SYSTEM.ALL}
- name: DATA_CACHE_WRITEBACKS
  code: 0x44
  min_count: 500
  mask_type: bitmask
  default: 0x1f
  masks:
  - {umask: 0x10, like: DATA_CACHE_LINES_EVICTED.MODIFIED}
  - {umask: 0x08, like: DATA_CACHE_LINES_EVICTED.OWNED}
  - {umask: 0x04, like: DATA_CACHE_LINES_EVICTED.EXCLUSIVE}
  - {umask: 0x02, like: DATA_CACHE_LINES_EVICTED.SHARED}
  - {umask: 0x01, like: DATA_CACHE_LINES_EVICTED.INVALID}
  - {umask: 0x1f, like: DATA_CACHE_LINES_EVICTED.ALL}
- {name: RETIRED_BRANCHES, code: 0xc2, min_count: 500}
- {name: RETIRED_BRANCHES_MISPREDICTED, code: 0xc3, min_count: 500}
- {name: RETIRED_TAKEN_BRANCHES, code: 0xc4, min_count: 500}
- {name: RETIRED_TAKEN_BRANCHES_MISPREDICTED, code: 0xc5, min_count: 500}
- {name: L1_DTLB_MISSES_L2_DTLD_HITS, code: 0x45, min_count: 500}
- {name: L1_AND_L2_DTLB_MISSES, code: 0x46, min_count: 500}
- {name: MISALIGNED_DATA_REFS, code: 0x47, min_count: 500}
- {name: L1_ITLB_MISSES_L2_ITLB_HITS, code: 0x84, min_count: 500}
- {name: L1_AND_L2_ITLB_MISSES, code: 0x85, min_count: 500}
- {name: RETIRED_FAR_CONTROL_TRANSFERS, code: 0xc6, min_count: 500}
- {name: RETIRED_RESYNC_BRANCHES, code: 0xc7, min_count: 500}
- {name: INTERRUPTS_MASKED, code: 0xcd, min_count: 500}
- {name: INTERRUPTS_MASKED_PENDING, code: 0xce, min_count: 500}
- {name: HARDWARE_INTERRUPTS, code: 0xcf, min_count: 10}
