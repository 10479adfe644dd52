name: Intel Nehalem-EP
layout: intel
counters: 4
cpus:
- {vendor: GenuineIntel, family: 0x06, models: [0x1a, 0x1e, 0x1f]}
include: [intel/shared/nehalem_westmere, intel/shared/nehalem]
events:
- name: MEM_UNCORE_RETIRED
  code: 0x0f
  period: 10000
  masks:
  - {name: LOCAL_DRAM, umask: 0x20}
  - {name: OTHER_CORE_L2_HITM, umask: 0x02, period: 40000}
  - {name: REMOTE_CACHE_LOCAL_HOME_HIT, umask: 0x08, period: 20000}
  - {name: REMOTE_DRAM, umask: 0x10}
  - {name: UNCACHEABLE, umask: 0x80, period: 4000}
