name: Intel Lunar Lake P-core (Lion Cove)
layout: intel
counters: 10
cpus:
- {vendor: GenuineIntel, family: 0x06, models: [0xbd], pmu: cpu_core}
include: [intel/shared/lioncove]
events:
- name: MEM_LOAD_L3_MISS_RETIRED
  code: 0xd3
  counters: [0, 1, 2, 3]
  period: 100007
  masks:
  - {name: MEMSIDE_CACHE, umask: 0x100}
- name: MEM_STORE_RETIRED
  code: 0x44
  period: 100021
  masks:
  - {name: MEMSIDE_CACHE, umask: 0x400}
- name: OCR
  code: 0x2a
  period: 100003
  masks:
  - {name: DEMAND_DATA_RD.L3_MISS, umask: 0x01, offcore_rsp: 0x9e7fa000001}
  - {name: DEMAND_RFO.L3_MISS, umask: 0x01, offcore_rsp: 0x9e7fa000002}
