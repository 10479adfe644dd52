name: Intel Grand Ridge
layout: intel
counters: 8
cpus:
- {vendor: GenuineIntel, family: 0x06, models: [0xb6]}
include: [intel/shared/crestmont, intel/shared/crestmont_server]
events:
- name: BR_INST_RETIRED
  code: 0xc4
  period: 200003
  default: ALL_BRANCHES
  masks:
  - {name: ALL_BRANCHES, umask: 0x00}
  - {name: COND, umask: 0x7e}
  - {name: FAR_BRANCH, umask: 0xbf}
  - {name: INDIRECT, umask: 0xeb}
  - {name: INDIRECT_CALL, umask: 0xfb}
  - {name: IND_CALL, umask: 0xfb, notes: [deprecated]}
  - {name: NEAR_CALL, umask: 0xf9}
  - {name: NEAR_TAKEN, umask: 0xc0}
  - {name: TAKEN, umask: 0x80}
- name: MEM_BOUND_STALLS_IFETCH
  code: 0x35
  period: 1000003
  default: ALL
  masks:
  - {name: L2_MISS, umask: 0x7e}
  - {name: LLC_HIT_NOSNOOP, umask: 0x02}
  - {name: LLC_MISS_LOCALMEM, umask: 0x50}
- name: MEM_BOUND_STALLS_LOAD
  code: 0x34
  period: 1000003
  default: ALL
  masks:
  - {name: LLC_HIT_SNOOP, umask: 0x04}
  - {name: LLC_MISS_LOCALMEM, umask: 0x50}
