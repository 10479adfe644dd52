name: Intel Arrow Lake E-core (Skymont)
layout: intel
counters: 8
cpus:
- {vendor: GenuineIntel, family: 0x06, models: [0xc5, 0xc6], pmu: cpu_atom}
include: [intel/shared/skymont]
events:
- name: FRONTEND_RETIRED_SOURCE
  code: 0xc9
  period: 1000003
  masks:
  - {name: ICACHE_L3_HIT, umask: 0x06}
- name: MEM_BOUND_STALLS_IFETCH
  code: 0x35
  period: 1000003
  default: ALL
  masks:
  - {name: LLC_HIT, umask: 0x06}
- name: MEM_BOUND_STALLS_LOAD
  code: 0x34
  period: 1000003
  default: ALL
  masks:
  - {name: LLC_HIT, umask: 0x06}
  - {name: LLC_HIT_NOSNOOP, umask: 0x02}
  - {name: LLC_HIT_SNOOP, umask: 0x04}
  - {name: LLC_MISS_LOCALMEM, umask: 0x50}
- name: MEM_LOAD_UOPS_MISC_RETIRED
  code: 0xd4
  period: 1000003
  masks:
  - {name: L3_HIT_SNOOP_HITM, umask: 0x08}
  - {name: LOCAL_DRAM, umask: 0x02}
- name: MEM_LOAD_UOPS_RETIRED
  code: 0xd1
  period: 1000003
  masks:
  - {name: L3_HIT, umask: 0x1c}
  - {name: L3_HIT_NO_SNOOP, umask: 0x04}
- name: MEM_UOPS_RETIRED
  code: 0xd0
  counters: [0, 1]
  period: 200003
  default: ALL
  masks:
  - {name: LOAD_LATENCY_GT_1024, umask: 0x05, ldlat: 0x400, notes: [alone]}
  - {name: LOAD_LATENCY_GT_2048, umask: 0x05, ldlat: 0x800, notes: [alone]}
