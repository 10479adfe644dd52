name: Intel Meteor Lake P-core (Redwood Cove)
layout: intel
counters: 8
cpus:
- {vendor: GenuineIntel, family: 0x06, models: [0xaa, 0xac, 0xb5], pmu: cpu_core}
include: [intel/shared/redwoodcove]
events:
- name: OCR
  code: 0x2a
  counters: [0, 1, 2, 3]
  period: 100003
  masks:
  - {name: COREWB_M.L3_HIT, umask: 0x01, offcore_rsp: 0x3f803c0008}
  - {name: COREWB_NONM.L3_HIT, umask: 0x01, offcore_rsp: 0x3f803c1000}
  - {name: DEMAND_DATA_RD.DRAM, umask: 0x01, offcore_rsp: 0x184000001}
  - {name: DEMAND_RFO.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10002}
  - {name: DEMAND_RFO.L3_MISS, umask: 0x01, offcore_rsp: 0x3fbfc00002}
  - {name: READS_TO_CORE.L3_HIT, umask: 0x01, offcore_rsp: 0x3f803c4477}
