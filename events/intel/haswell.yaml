name: Intel Haswell
layout: intel
counters: 4
cpus:
- {vendor: GenuineIntel, family: 0x06, models: [0x3c, 0x45, 0x46]}
include: [intel/shared/haswell]
events:
- name: OFFCORE_RESPONSE
  code: 0xb7
  period: 100003
  masks:
  - {umask: 0x01, notes: [needs_config1]}
  - {name: ALL_CODE_RD.L3_HIT.HIT_OTHER_CORE_NO_FWD, umask: 0x01, offcore_rsp: 0x4003c0244}
  - {name: ALL_CODE_RD.L3_MISS.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3fffc00244}
  - {name: ALL_CODE_RD.L3_MISS.LOCAL_DRAM, umask: 0x01, offcore_rsp: 0x100400244}
  - {name: ALL_DATA_RD.L3_HIT.HITM_OTHER_CORE, umask: 0x01, offcore_rsp: 0x10003c0091}
  - {name: ALL_DATA_RD.L3_HIT.HIT_OTHER_CORE_NO_FWD, umask: 0x01, offcore_rsp: 0x4003c0091}
  - {name: ALL_DATA_RD.L3_MISS.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3fffc00091}
  - {name: ALL_DATA_RD.L3_MISS.LOCAL_DRAM, umask: 0x01, offcore_rsp: 0x100400091}
  - {name: ALL_READS.L3_HIT.HITM_OTHER_CORE, umask: 0x01, offcore_rsp: 0x10003c07f7}
  - {name: ALL_READS.L3_HIT.HIT_OTHER_CORE_NO_FWD, umask: 0x01, offcore_rsp: 0x4003c07f7}
  - {name: ALL_READS.L3_MISS.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3fffc007f7}
  - {name: ALL_READS.L3_MISS.LOCAL_DRAM, umask: 0x01, offcore_rsp: 0x1004007f7}
  - {name: ALL_REQUESTS.L3_HIT.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3f803c8fff}
  - {name: ALL_REQUESTS.L3_MISS.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3fffc08fff}
  - {name: ALL_RFO.L3_HIT.HITM_OTHER_CORE, umask: 0x01, offcore_rsp: 0x10003c0122}
  - {name: ALL_RFO.L3_HIT.HIT_OTHER_CORE_NO_FWD, umask: 0x01, offcore_rsp: 0x4003c0122}
  - {name: ALL_RFO.L3_MISS.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3fffc00122}
  - {name: ALL_RFO.L3_MISS.LOCAL_DRAM, umask: 0x01, offcore_rsp: 0x100400122}
  - {name: DEMAND_CODE_RD.L3_HIT.HITM_OTHER_CORE, umask: 0x01, offcore_rsp: 0x10003c0004}
  - {name: DEMAND_CODE_RD.L3_HIT.HIT_OTHER_CORE_NO_FWD, umask: 0x01, offcore_rsp: 0x4003c0004}
  - {name: DEMAND_CODE_RD.L3_MISS.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3fffc00004}
  - {name: DEMAND_CODE_RD.L3_MISS.LOCAL_DRAM, umask: 0x01, offcore_rsp: 0x100400004}
  - {name: DEMAND_DATA_RD.L3_HIT.HITM_OTHER_CORE, umask: 0x01, offcore_rsp: 0x10003c0001}
  - {name: DEMAND_DATA_RD.L3_HIT.HIT_OTHER_CORE_NO_FWD, umask: 0x01, offcore_rsp: 0x4003c0001}
  - {name: DEMAND_DATA_RD.L3_MISS.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3fffc00001}
  - {name: DEMAND_DATA_RD.L3_MISS.LOCAL_DRAM, umask: 0x01, offcore_rsp: 0x100400001}
  - {name: DEMAND_RFO.L3_HIT.HITM_OTHER_CORE, umask: 0x01, offcore_rsp: 0x10003c0002}
  - {name: DEMAND_RFO.L3_HIT.HIT_OTHER_CORE_NO_FWD, umask: 0x01, offcore_rsp: 0x4003c0002}
  - {name: DEMAND_RFO.L3_MISS.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3fffc00002}
  - {name: DEMAND_RFO.L3_MISS.LOCAL_DRAM, umask: 0x01, offcore_rsp: 0x100400002}
  - {name: PF_L2_CODE_RD.L3_HIT.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3f803c0040}
  - {name: PF_L2_CODE_RD.L3_MISS.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3fffc00040}
  - {name: PF_L2_DATA_RD.L3_HIT.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3f803c0010}
  - {name: PF_L2_DATA_RD.L3_MISS.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3fffc00010}
  - {name: PF_L2_RFO.L3_HIT.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3f803c0020}
  - {name: PF_L2_RFO.L3_MISS.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3fffc00020}
  - {name: PF_L3_CODE_RD.L3_HIT.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3f803c0200}
  - {name: PF_L3_CODE_RD.L3_MISS.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3fffc00200}
  - {name: PF_L3_DATA_RD.L3_HIT.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3f803c0080}
  - {name: PF_L3_DATA_RD.L3_MISS.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3fffc00080}
  - {name: PF_L3_RFO.L3_HIT.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3f803c0100}
  - {name: PF_L3_RFO.L3_MISS.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3fffc00100}
