name: AMD64 generic
layout: amd
counters: 4
cpus:
- {vendor: AuthenticAMD}
- {vendor: HygonGenuine}
events:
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
- {name: DATA_CACHE_REFILLS_FROM_NORTHBRIDGE, code: 0x43, min_count: 500}
- {name: CPU_CLK_UNHALTED, code: 0x76, min_count: 50000}
- {name: INSTRUCTION_CACHE_FETCHES, code: 0x80, min_count: 500}
- {name: INSTRUCTION_CACHE_MISSES, code: 0x81, min_count: 500}
- {name: INSTRUCTION_CACHE_REFILLS_FROM_L2, code: 0x82, min_count: 500}
- {name: INSTRUCTION_CACHE_REFILLS_FROM_SYSTEM, code: 0x83, min_count: 500}
- {name: RETIRED_INSTRUCTIONS, code: 0xc0, min_count: 50000}
- {name: RETIRED_UOPS, code: 0xc1, min_count: 50000}
- {name: RETIRED_BRANCH_INSTRUCTIONS, code: 0xc2, min_count: 500}
- {name: RETIRED_MISPREDICTED_BRANCH_INSTRUCTIONS, code: 0xc3, min_count: 500}
- {name: RETIRED_TAKEN_BRANCH_INSTRUCTIONS, code: 0xc4, min_count: 500}
- {name: RETIRED_TAKEN_BRANCH_INSTRUCTIONS_MISPREDICTED, code: 0xc5, min_count: 500}
- {name: RETIRED_INDIRECT_BRANCHES_MISPREDICTED, code: 0xca, min_count: 500}
