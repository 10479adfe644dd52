name: Intel Clearwater Forest
layout: intel
counters: 8
cpus:
- {vendor: GenuineIntel, family: 0x06, models: [0xdd]}
include: [intel/shared/darkmont]
events:
- name: FRONTEND_RETIRED
  code: 0xc6
  period: 1000003
  default: ALL
  masks:
  - {name: ALL, umask: 0x00}
  - {name: BRANCH_DETECT, umask: 0x02}
  - {name: BRANCH_RESTEER, umask: 0x40}
  - {name: CISC, umask: 0x01}
  - {name: DECODE, umask: 0x08}
  - {name: ICACHE, umask: 0x20}
  - {name: ITLB_MISS, umask: 0x10}
  - {name: OTHER, umask: 0x80}
  - {name: PREDECODE, umask: 0x04}
- name: FRONTEND_RETIRED_SOURCE
  code: 0xc9
  period: 1000003
  masks:
  - {name: LATE_SWPF, umask: 0x40}
- name: MEM_BOUND_STALLS_LOAD
  code: 0x34
  period: 1000003
  masks:
  - {name: L2_HIT, umask: 0x01}
  - {name: LLC_HIT, umask: 0x06}
  - {name: LLC_HIT_NOSNOOP, umask: 0x02}
  - {name: LLC_HIT_SNOOP, umask: 0x04}
  - {name: LLC_MISS_LOCALMEM, umask: 0x10}
  - {name: LLC_MISS_OTHERMOD, umask: 0x08}
- name: MEM_LOAD_UOPS_L3_MISS_RETIRED
  code: 0xd3
  period: 1000003
  default: ALL
  masks:
  - {name: REMOTE_DRAM_OR_NOFWD, umask: 0x02}
  - {name: REMOTE_FWD_HITM, umask: 0x08}
  - {name: REMOTE_FWD_NONM, umask: 0x04}
- name: OCR
  code: 0xb7
  period: 100003
  masks:
  - {name: DEMAND_DATA_RD.L3_MISS, umask: 0x01, offcore_rsp: 0x33fbfc00001}
  - {name: DEMAND_DATA_RD.LOCAL_DRAM, umask: 0x01, offcore_rsp: 0x784000001}
  - {name: DEMAND_DATA_RD.REMOTE_DRAM, umask: 0x01, offcore_rsp: 0x730000001}
  - {name: DEMAND_RFO.L3_MISS, umask: 0x01, offcore_rsp: 0x33fbfc00002}
- name: UOPS_RETIRED
  code: 0xc2
  period: 1000003
  masks:
  - {name: DUAL_DEST, umask: 0x10}
  - {name: EOM, umask: 0x01}
  - {name: FPDIV, umask: 0x40}
  - {name: IDIV, umask: 0x80}
  - {name: LSD, umask: 0x20}
  - {name: MS, umask: 0x04}
  - {name: X87, umask: 0x100}
