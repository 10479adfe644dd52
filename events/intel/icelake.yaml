name: Intel Ice Lake
layout: intel
counters: 8
cpus:
- {vendor: GenuineIntel, family: 0x06, models: [0x7d, 0x7e]}
include: [intel/shared/icelake, intel/shared/icelake_client]
events:
- name: L2_RQSTS
  code: 0x24
  counters: [0, 1, 2, 3]
  period: 200003
  masks:
  - {name: MISS, umask: 0x3f, notes: [deprecated]}
  - {name: REFERENCES, umask: 0xff, notes: [deprecated]}
