name: Intel Broadwell-DE
layout: intel
counters: 4
cpus:
- {vendor: GenuineIntel, family: 0x06, models: [0x56]}
include: [intel/shared/broadwell]
events:
- name: MEM_LOAD_UOPS_L3_MISS_RETIRED
  code: 0xd3
  period: 100007
  masks:
  - {name: REMOTE_DRAM, umask: 0x04, notes: [errata]}
  - {name: REMOTE_FWD, umask: 0x20, notes: [errata]}
  - {name: REMOTE_HITM, umask: 0x10, notes: [errata]}
- name: OFFCORE_RESPONSE
  code: 0xb7
  period: 100003
  masks:
  - {umask: 0x01, notes: [needs_config1]}
