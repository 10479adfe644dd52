name: Intel Sapphire Rapids
layout: intel
counters: 8
cpus:
- {vendor: GenuineIntel, family: 0x06, models: [0x8f]}
include: [intel/shared/goldencove, intel/shared/goldencove_server]
events:
- name: MEM_LOAD_L3_MISS_RETIRED
  code: 0xd3
  counters: [0, 1, 2, 3]
  period: 100007
  masks:
  - {name: REMOTE_PMM, umask: 0x10}
- name: MEM_LOAD_RETIRED
  code: 0xd1
  counters: [0, 1, 2, 3]
  period: 1000003
  masks:
  - {name: LOCAL_PMM, umask: 0x80}
- name: OCR
  code: 0x2a
  counters: [0, 1, 2, 3]
  period: 100003
  masks:
  - {name: DEMAND_DATA_RD.LOCAL_SOCKET_PMM, umask: 0x01, offcore_rsp: 0x700c00001}
  - {name: DEMAND_DATA_RD.PMM, umask: 0x01, offcore_rsp: 0x703c00001}
  - {name: DEMAND_DATA_RD.REMOTE_PMM, umask: 0x01, offcore_rsp: 0x703000001}
  - {name: READS_TO_CORE.LOCAL_SOCKET_PMM, umask: 0x01, offcore_rsp: 0x700c04477}
  - {name: READS_TO_CORE.REMOTE_PMM, umask: 0x01, offcore_rsp: 0x703004477}
