name: Intel Broadwell server
layout: intel
counters: 4
cpus:
- {vendor: GenuineIntel, family: 0x06, models: [0x4f]}
include: [intel/shared/broadwell]
events:
- name: MEM_LOAD_UOPS_L3_MISS_RETIRED
  code: 0xd3
  period: 100007
  masks:
  - {name: REMOTE_DRAM, umask: 0x04, notes: [errata]}
  - {name: REMOTE_FWD, umask: 0x20, notes: [errata]}
  - {name: REMOTE_HITM, umask: 0x10, notes: [errata]}
- name: OFFCORE_RESPONSE
  code: 0xb7
  period: 100003
  masks:
  - {umask: 0x01, notes: [needs_config1]}
  - {name: ALL_CODE_RD.LLC_HIT.HIT_OTHER_CORE_NO_FWD, umask: 0x01, offcore_rsp: 0x4003c0244}
  - {name: ALL_CODE_RD.LLC_MISS.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3fbfc00244}
  - {name: ALL_CODE_RD.LLC_MISS.LOCAL_DRAM, umask: 0x01, offcore_rsp: 0x604000244}
  - {name: ALL_DATA_RD.LLC_HIT.HITM_OTHER_CORE, umask: 0x01, offcore_rsp: 0x10003c0091}
  - {name: ALL_DATA_RD.LLC_HIT.HIT_OTHER_CORE_NO_FWD, umask: 0x01, offcore_rsp: 0x4003c0091}
  - {name: ALL_DATA_RD.LLC_MISS.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3fbfc00091}
  - {name: ALL_DATA_RD.LLC_MISS.LOCAL_DRAM, umask: 0x01, offcore_rsp: 0x604000091}
  - {name: ALL_DATA_RD.LLC_MISS.REMOTE_DRAM, umask: 0x01, offcore_rsp: 0x63bc00091}
  - {name: ALL_DATA_RD.LLC_MISS.REMOTE_HITM, umask: 0x01, offcore_rsp: 0x103fc00091}
  - {name: ALL_DATA_RD.LLC_MISS.REMOTE_HIT_FORWARD, umask: 0x01, offcore_rsp: 0x87fc00091}
  - {name: ALL_READS.LLC_HIT.HITM_OTHER_CORE, umask: 0x01, offcore_rsp: 0x10003c07f7}
  - {name: ALL_READS.LLC_HIT.HIT_OTHER_CORE_NO_FWD, umask: 0x01, offcore_rsp: 0x4003c07f7}
  - {name: ALL_READS.LLC_MISS.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3fbfc007f7}
  - {name: ALL_READS.LLC_MISS.LOCAL_DRAM, umask: 0x01, offcore_rsp: 0x6040007f7}
  - {name: ALL_READS.LLC_MISS.REMOTE_DRAM, umask: 0x01, offcore_rsp: 0x63bc007f7}
  - {name: ALL_READS.LLC_MISS.REMOTE_HITM, umask: 0x01, offcore_rsp: 0x103fc007f7}
  - {name: ALL_READS.LLC_MISS.REMOTE_HIT_FORWARD, umask: 0x01, offcore_rsp: 0x87fc007f7}
  - {name: ALL_REQUESTS.LLC_HIT.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3f803c8fff}
  - {name: ALL_REQUESTS.LLC_MISS.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3fbfc08fff}
  - {name: ALL_RFO.LLC_HIT.HITM_OTHER_CORE, umask: 0x01, offcore_rsp: 0x10003c0122}
  - {name: ALL_RFO.LLC_HIT.HIT_OTHER_CORE_NO_FWD, umask: 0x01, offcore_rsp: 0x4003c0122}
  - {name: ALL_RFO.LLC_MISS.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3fbfc00122}
  - {name: ALL_RFO.LLC_MISS.LOCAL_DRAM, umask: 0x01, offcore_rsp: 0x604000122}
  - {name: DEMAND_RFO.LLC_HIT.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3f803c0002}
  - {name: DEMAND_RFO.LLC_HIT.HITM_OTHER_CORE, umask: 0x01, offcore_rsp: 0x10003c0002}
  - {name: DEMAND_RFO.LLC_MISS.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3fbfc00002}
  - {name: DEMAND_RFO.LLC_MISS.REMOTE_HITM, umask: 0x01, offcore_rsp: 0x103fc00002}
  - {name: PF_LLC_CODE_RD.LLC_HIT.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3f803c0200}
  - {name: PF_LLC_CODE_RD.LLC_MISS.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3fbfc00200}
  - {name: PF_LLC_RFO.LLC_HIT.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3f803c0100}
  - {name: PF_LLC_RFO.LLC_MISS.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3fbfc00100}
