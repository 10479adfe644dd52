name: Intel Panther Lake E-core (Darkmont)
layout: intel
counters: 8
cpus:
- {vendor: GenuineIntel, family: 0x06, models: [0xcc, 0xd5, 0xe5], pmu: cpu_atom}
include: [intel/shared/darkmont]
events:
- name: FRONTEND_RETIRED
  code: 0xc6
  period: 1000003
  masks:
  - {name: ICACHE, umask: 0x20}
  - {name: ITLB_MISS, umask: 0x10}
- name: L2_LINES_IN
  code: 0x25
  period: 1000003
  masks:
  - {name: E, umask: 0x04}
- name: MEM_BOUND_STALLS_LOAD
  code: 0x34
  period: 1000003
  default: ALL
  masks:
  - {name: ALL, umask: 0x7f}
  - {name: L2_HIT, umask: 0x01}
  - {name: L2_MISS, umask: 0x7e}
  - {name: LLC_HIT, umask: 0x06}
  - {name: LLC_HIT_NOSNOOP, umask: 0x02}
  - {name: LLC_HIT_SNOOP, umask: 0x04}
  - {name: LLC_MISS, umask: 0x38}
  - {name: LLC_MISS_LOCALMEM, umask: 0x10}
  - {name: LLC_MISS_OTHERMOD, umask: 0x08}
- name: MEM_LOAD_UOPS_L3_MISS_RETIRED
  code: 0xd3
  period: 1000003
  default: ALL
  masks:
  - {name: MEMSIDE_CACHE, umask: 0x40}
- name: MEM_UOPS_RETIRED
  code: 0xd0
  period: 1000003
  default: ALL
  masks:
  - {name: LOAD_LATENCY, umask: 0x05, ldlat: 0x01, notes: [alone]}
- name: OCR
  code: 0xb7
  period: 100003
  masks:
  - {name: DEMAND_DATA_RD.L3_MISS, umask: 0x01, offcore_rsp: 0x13fbfc00001}
  - {name: DEMAND_RFO.L3_MISS, umask: 0x01, offcore_rsp: 0x13fbfc00002}
- name: UOPS_RETIRED
  code: 0xc2
  period: 1000003
  default: ALL
  masks:
  - {name: ALL, umask: 0x00}
  - {name: DUAL_DEST, umask: 0x10}
  - {name: EOM, umask: 0x01}
  - {name: FPDIV, umask: 0x40}
  - {name: IDIV, umask: 0x80}
  - {name: LSD, umask: 0x20}
  - {name: MS, umask: 0x04}
  - {name: NANO_CODE, umask: 0x08}
  - {name: X87, umask: 0x100}
