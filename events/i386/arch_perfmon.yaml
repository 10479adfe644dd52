name: Intel Architectural Perfmon
layout: intel
counters: 4
cpus:
- {vendor: GenuineIntel}
events:
- {name: CPU_CLK_UNHALTED, code: 0x3c, min_count: 6000, cpuid_bit: 0}
- name: UNHALTED_REFERENCE_CYCLES
  code: 0x3c
  min_count: 6000
  mask_type: mandatory
  cpuid_bit: 2
  masks:
  - {umask: 0x01}
- {name: INST_RETIRED, code: 0xc0, min_count: 6000, cpuid_bit: 1}
- name: LLC_MISSES
  code: 0x2e
  min_count: 6000
  mask_type: mandatory
  cpuid_bit: 4
  masks:
  - {umask: 0x41}
- name: LLC_REFS
  code: 0x2e
  min_count: 6000
  mask_type: mandatory
  cpuid_bit: 3
  masks:
  - {umask: 0x4f}
- {name: BR_INST_RETIRED, code: 0xc4, min_count: 500, cpuid_bit: 5}
- {name: BR_MISS_PRED_RETIRED, code: 0xc5, min_count: 500, cpuid_bit: 6}
