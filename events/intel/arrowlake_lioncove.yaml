name: Intel Arrow Lake P-core (Lion Cove)
layout: intel
counters: 10
cpus:
- {vendor: GenuineIntel, family: 0x06, models: [0xc5, 0xc6], pmu: cpu_core}
include: [intel/shared/lioncove]
events:
- name: OCR
  code: 0x2a
  period: 100003
  masks:
  - {name: DEMAND_DATA_RD.L3_MISS, umask: 0x01, offcore_rsp: 0xfe7f8000001}
  - {name: DEMAND_RFO.L3_MISS, umask: 0x01, offcore_rsp: 0xfe7f8000002}
