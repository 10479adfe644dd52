name: Intel Alder Lake and Raptor Lake P-core (Golden Cove)
layout: intel
counters: 8
cpus:
- {vendor: GenuineIntel, family: 0x06, models: [0x97, 0x9a, 0xb7, 0xba, 0xbf], pmu: cpu_core}
include: [intel/shared/goldencove]
events:
- name: ASSISTS
  code: 0xc1
  period: 100003
  default: ANY
  masks:
  - {name: HARDWARE, umask: 0x04}
- name: CORE_POWER
  code: 0x28
  counters: [0, 1, 2, 3]
  period: 200003
  masks:
  - {name: LICENSE_1, umask: 0x02}
  - {name: LICENSE_2, umask: 0x04}
  - {name: LICENSE_3, umask: 0x08}
- name: MEM_LOAD_L3_HIT_RETIRED
  code: 0xd2
  counters: [0, 1, 2, 3]
  period: 20011
  masks:
  - {name: XSNP_HIT, umask: 0x02}
  - {name: XSNP_HITM, umask: 0x04}
- name: OCR
  code: 0x2a
  counters: [0, 1, 2, 3]
  period: 100003
  masks:
  - {name: COREWB_M.L3_HIT, umask: 0x01, offcore_rsp: 0x1f803c0008}
  - {name: COREWB_NONM.L3_HIT, umask: 0x01, offcore_rsp: 0x1f803c1000}
  - {name: DEMAND_DATA_RD.DRAM, umask: 0x01, offcore_rsp: 0x184000001}
  - {name: DEMAND_RFO.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10002}
  - {name: DEMAND_RFO.L3_MISS, umask: 0x01, offcore_rsp: 0x3fbfc00002}
  - {name: READS_TO_CORE.L3_HIT, umask: 0x01, offcore_rsp: 0x1f803c4477}
- name: OFFCORE_REQUESTS_OUTSTANDING
  code: 0x20
  counters: [0, 1, 2, 3]
  period: 1000003
  masks:
  - {name: ALL_DATA_RD, umask: 0x08, notes: [deprecated, errata]}
  - {name: CYCLES_WITH_DATA_RD, umask: 0x08, cmask: 1, notes: [errata]}
  - {name: DATA_RD, umask: 0x08, notes: [errata]}
