name: Intel Ivy Bridge
layout: intel
counters: 4
cpus:
- {vendor: GenuineIntel, family: 0x06, models: [0x3a]}
include: [intel/shared/ivybridge]
events:
- name: MEM_LOAD_UOPS_LLC_MISS_RETIRED
  code: 0xd3
  period: 100007
  masks:
  - {name: LOCAL_DRAM, umask: 0x01}
- name: OFFCORE_RESPONSE
  code: 0xb7
  period: 100003
  masks:
  - {name: ALL_CODE_RD.LLC_HIT.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3f803c0244}
  - {name: ALL_CODE_RD.LLC_HIT.NO_SNOOP_NEEDED, umask: 0x01, offcore_rsp: 0x1003c0244}
  - {name: ALL_CODE_RD.LLC_MISS.DRAM, umask: 0x01, offcore_rsp: 0x300400244}
  - {name: ALL_DATA_RD.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x105b3}
  - {name: ALL_DATA_RD.LLC_HIT.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3f803c0091}
  - {name: ALL_DATA_RD.LLC_MISS.DRAM, umask: 0x01, offcore_rsp: 0x300400091}
  - {name: ALL_READS.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x107f7}
  - {name: ALL_READS.LLC_MISS.DRAM, umask: 0x01, offcore_rsp: 0x3004003f7}
  - {name: ALL_RFO.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10122}
  - {name: ALL_RFO.LLC_HIT.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3f803c0122}
  - {name: ALL_RFO.LLC_HIT.NO_SNOOP_NEEDED, umask: 0x01, offcore_rsp: 0x1003c0122}
  - {name: DATA_IN_SOCKET.LLC_MISS.LOCAL_DRAM, umask: 0x01, offcore_rsp: 0x6004001b3}
  - {name: DEMAND_CODE_RD.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10004}
  - {name: DEMAND_CODE_RD.LLC_HIT.NO_SNOOP_NEEDED, umask: 0x01, offcore_rsp: 0x1003c0004}
  - {name: DEMAND_CODE_RD.LLC_MISS.DRAM, umask: 0x01, offcore_rsp: 0x300400004}
  - {name: DEMAND_DATA_RD.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10001}
  - {name: DEMAND_DATA_RD.LLC_MISS.DRAM, umask: 0x01, offcore_rsp: 0x300400001}
  - {name: DEMAND_RFO.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10002}
  - {name: DEMAND_RFO.LLC_HIT.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3f803c0002}
  - {name: DEMAND_RFO.LLC_HIT.NO_SNOOP_NEEDED, umask: 0x01, offcore_rsp: 0x1003c0002}
  - {name: OTHER.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x18000}
- name: PAGE_WALKS
  code: 0xbe
  period: 100003
  masks:
  - {name: LLC_MISS, umask: 0x01}
