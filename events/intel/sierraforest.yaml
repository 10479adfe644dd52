name: Intel Sierra Forest
layout: intel
counters: 8
cpus:
- {vendor: GenuineIntel, family: 0x06, models: [0xaf]}
include: [intel/shared/crestmont, intel/shared/crestmont_server]
events:
- name: BR_INST_RETIRED
  code: 0xc4
  period: 200003
  default: ALL_BRANCHES
  masks:
  - {name: ALL_BRANCHES, umask: 0x00, notes: [errata]}
  - {name: COND, umask: 0x7e, notes: [errata]}
  - {name: FAR_BRANCH, umask: 0xbf, notes: [errata]}
  - {name: INDIRECT, umask: 0xeb, notes: [errata]}
  - {name: INDIRECT_CALL, umask: 0xfb, notes: [errata]}
  - {name: IND_CALL, umask: 0xfb, notes: [deprecated, errata]}
  - {name: NEAR_CALL, umask: 0xf9, notes: [errata]}
  - {name: NEAR_TAKEN, umask: 0xc0, notes: [errata]}
  - {name: TAKEN, umask: 0x80, notes: [errata]}
- name: MEM_BOUND_STALLS_LOAD
  code: 0x34
  period: 1000003
  default: ALL
  masks:
  - {name: LLC_HIT_NOSNOOP, umask: 0x02}
  - {name: LLC_MISS_OTHERMOD, umask: 0x08}
- name: MEM_LOAD_UOPS_L3_MISS_RETIRED
  code: 0xd3
  period: 1000003
  default: ALL
  masks:
  - {name: REMOTE_DRAM_OR_NOFWD, umask: 0x02}
  - {name: REMOTE_FWD_HITM, umask: 0x08}
  - {name: REMOTE_FWD_NONM, umask: 0x04}
- name: MEM_LOAD_UOPS_MISC_RETIRED
  code: 0xd4
  period: 1000003
  masks:
  - {name: L3_HIT_SNOOP_HITM, umask: 0x08}
- name: OCR
  code: 0xb7
  period: 100003
  masks:
  - {name: DEMAND_DATA_RD.LOCAL_DRAM, umask: 0x01, offcore_rsp: 0x184000001}
  - {name: DEMAND_DATA_RD.REMOTE_DRAM, umask: 0x01, offcore_rsp: 0x730000001}
