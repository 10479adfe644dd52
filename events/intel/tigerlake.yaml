name: Intel Tiger Lake
layout: intel
counters: 8
cpus:
- {vendor: GenuineIntel, family: 0x06, models: [0x8c, 0x8d]}
include: [intel/shared/icelake]
events:
- name: EXE_ACTIVITY
  code: 0xa6
  masks:
  - {name: BOUND_ON_LOADS, umask: 0x21, cmask: 5, period: 2000003}
  - {name: EXE_BOUND_0_PORTS, umask: 0x80, period: 1000003}
- name: IDQ
  code: 0x79
  counters: [0, 1, 2, 3]
  period: 2000003
  masks:
  - {name: MS_CYCLES_ANY, umask: 0x30, cmask: 1}
- name: L2_RQSTS
  code: 0x24
  counters: [0, 1, 2, 3]
  period: 200003
  masks:
  - {name: MISS, umask: 0x3f}
  - {name: REFERENCES, umask: 0xff}
- name: LOCK_CYCLES
  code: 0x63
  counters: [0, 1, 2, 3]
  period: 2000003
  masks:
  - {name: CACHE_LOCK_DURATION, umask: 0x02}
- name: MEM_LOAD_L3_HIT_RETIRED
  code: 0xd2
  counters: [0, 1, 2, 3]
  period: 20011
  masks:
  - {name: XSNP_FWD, umask: 0x04}
  - {name: XSNP_NO_FWD, umask: 0x02}
- name: OCR
  code: 0xb7
  counters: [0, 1, 2, 3]
  period: 100003
  masks:
  - {name: DEMAND_DATA_RD.L3_HIT.SNOOP_HIT_WITH_FWD, umask: 0x01, offcore_rsp: 0x8003c0001}
- name: OFFCORE_REQUESTS_OUTSTANDING
  code: 0x60
  counters: [0, 1, 2, 3]
  period: 2000003
  masks:
  - {name: CYCLES_WITH_DEMAND_DATA_RD, umask: 0x01, cmask: 1}
  - {name: DEMAND_DATA_RD_GE_6, umask: 0x01, cmask: 6}
  - {name: DEMAND_RFO, umask: 0x04, period: 1000003}
- name: UOPS_EXECUTED
  code: 0xb1
  period: 2000003
  masks:
  - {name: CORE, umask: 0x02}
