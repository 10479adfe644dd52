name: Intel Rocket Lake
layout: intel
counters: 8
cpus:
- {vendor: GenuineIntel, family: 0x06, models: [0xa7]}
include: [intel/shared/icelake, intel/shared/icelake_client]
events:
- name: L2_RQSTS
  code: 0x24
  counters: [0, 1, 2, 3]
  period: 200003
  masks:
  - {name: MISS, umask: 0x3f}
  - {name: REFERENCES, umask: 0xff}
