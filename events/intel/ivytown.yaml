name: Intel Ivy Bridge server
layout: intel
counters: 4
cpus:
- {vendor: GenuineIntel, family: 0x06, models: [0x3e]}
include: [intel/shared/ivybridge]
events:
- name: DTLB_LOAD_MISSES
  code: 0x08
  masks:
  - {name: DEMAND_LD_WALK_COMPLETED, umask: 0x82, period: 100003}
  - {name: DEMAND_LD_WALK_DURATION, umask: 0x84, period: 2000003}
- name: MEM_LOAD_UOPS_LLC_MISS_RETIRED
  code: 0xd3
  period: 100007
  masks:
  - {name: LOCAL_DRAM, umask: 0x03}
  - {name: REMOTE_DRAM, umask: 0x0c}
  - {name: REMOTE_FWD, umask: 0x20}
  - {name: REMOTE_HITM, umask: 0x10}
- name: OFFCORE_RESPONSE
  code: 0xb7
  period: 100003
  masks:
  - {name: ALL_CODE_RD.LLC_MISS.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3fffc00244}
  - {name: ALL_CODE_RD.LLC_MISS.REMOTE_DRAM, umask: 0x01, offcore_rsp: 0x67f800244}
  - {name: ALL_CODE_RD.LLC_MISS.REMOTE_HIT_FORWARD, umask: 0x01, offcore_rsp: 0x87f800244}
  - {name: ALL_DATA_RD.LLC_HIT.SNOOP_MISS, umask: 0x01, offcore_rsp: 0x2003c0091}
  - {name: ALL_DATA_RD.LLC_MISS.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3fffc20091}
  - {name: ALL_PF_DATA_RD.LLC_HIT.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3f803c0090}
  - {name: ALL_PF_DATA_RD.LLC_HIT.HITM_OTHER_CORE, umask: 0x01, offcore_rsp: 0x10003c0090}
  - {name: ALL_PF_DATA_RD.LLC_HIT.HIT_OTHER_CORE_NO_FWD, umask: 0x01, offcore_rsp: 0x4003c0090}
  - {name: ALL_PF_DATA_RD.LLC_HIT.NO_SNOOP_NEEDED, umask: 0x01, offcore_rsp: 0x1003c0090}
  - {name: ALL_PF_DATA_RD.LLC_HIT.SNOOP_MISS, umask: 0x01, offcore_rsp: 0x2003c0090}
  - {name: ALL_READS.LLC_HIT.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3f803c03f7}
  - {name: ALL_READS.LLC_HIT.HITM_OTHER_CORE, umask: 0x01, offcore_rsp: 0x10003c03f7}
  - {name: ALL_READS.LLC_HIT.HIT_OTHER_CORE_NO_FWD, umask: 0x01, offcore_rsp: 0x4003c03f7}
  - {name: ALL_READS.LLC_HIT.NO_SNOOP_NEEDED, umask: 0x01, offcore_rsp: 0x1003c03f7}
  - {name: ALL_READS.LLC_HIT.SNOOP_MISS, umask: 0x01, offcore_rsp: 0x2003c03f7}
  - {name: ALL_READS.LLC_MISS.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3fffc203f7}
  - {name: ALL_READS.LLC_MISS.LOCAL_DRAM, umask: 0x01, offcore_rsp: 0x6004003f7}
  - {name: ALL_READS.LLC_MISS.REMOTE_HITM, umask: 0x01, offcore_rsp: 0x107fc003f7}
  - {name: ALL_READS.LLC_MISS.REMOTE_HIT_FORWARD, umask: 0x01, offcore_rsp: 0x87f8203f7}
  - {name: DEMAND_CODE_RD.LLC_MISS.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3fffc20004}
  - {name: DEMAND_CODE_RD.LLC_MISS.LOCAL_DRAM, umask: 0x01, offcore_rsp: 0x600400004}
  - {name: DEMAND_CODE_RD.LLC_MISS.REMOTE_DRAM, umask: 0x01, offcore_rsp: 0x67f800004}
  - {name: DEMAND_CODE_RD.LLC_MISS.REMOTE_HITM, umask: 0x01, offcore_rsp: 0x107fc00004}
  - {name: DEMAND_CODE_RD.LLC_MISS.REMOTE_HIT_FORWARD, umask: 0x01, offcore_rsp: 0x87f820004}
  - {name: DEMAND_DATA_RD.LLC_HIT.SNOOP_MISS, umask: 0x01, offcore_rsp: 0x2003c0001}
  - {name: DEMAND_DATA_RD.LLC_MISS.ANY_DRAM, umask: 0x01, offcore_rsp: 0x67fc00001}
  - {name: DEMAND_DATA_RD.LLC_MISS.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3fffc20001}
  - {name: DEMAND_DATA_RD.LLC_MISS.LOCAL_DRAM, umask: 0x01, offcore_rsp: 0x600400001}
  - {name: DEMAND_DATA_RD.LLC_MISS.REMOTE_DRAM, umask: 0x01, offcore_rsp: 0x67f800001}
  - {name: DEMAND_DATA_RD.LLC_MISS.REMOTE_HITM, umask: 0x01, offcore_rsp: 0x107fc00001}
  - {name: DEMAND_DATA_RD.LLC_MISS.REMOTE_HIT_FORWARD, umask: 0x01, offcore_rsp: 0x87f820001}
  - {name: DEMAND_RFO.LLC_MISS.REMOTE_HITM, umask: 0x01, offcore_rsp: 0x107fc20002}
  - {name: OTHER.LRU_HINTS, umask: 0x01, offcore_rsp: 0x803c8000}
  - {name: OTHER.PORTIO_MMIO_UC, umask: 0x01, offcore_rsp: 0x23ffc08000}
  - {name: PF_L2_CODE_RD.LLC_HIT.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3f803c0040}
  - {name: PF_L2_CODE_RD.LLC_MISS.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3fffc20040}
  - {name: PF_L2_DATA_RD.LLC_HIT.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3f803c0010}
  - {name: PF_L2_DATA_RD.LLC_HIT.HITM_OTHER_CORE, umask: 0x01, offcore_rsp: 0x10003c0010}
  - {name: PF_L2_DATA_RD.LLC_HIT.HIT_OTHER_CORE_NO_FWD, umask: 0x01, offcore_rsp: 0x4003c0010}
  - {name: PF_L2_DATA_RD.LLC_HIT.NO_SNOOP_NEEDED, umask: 0x01, offcore_rsp: 0x1003c0010}
  - {name: PF_L2_DATA_RD.LLC_HIT.SNOOP_MISS, umask: 0x01, offcore_rsp: 0x2003c0010}
  - {name: PF_L2_DATA_RD.LLC_MISS.ANY_DRAM, umask: 0x01, offcore_rsp: 0x67fc00010}
  - {name: PF_L2_DATA_RD.LLC_MISS.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3fffc20010}
  - {name: PF_L2_DATA_RD.LLC_MISS.LOCAL_DRAM, umask: 0x01, offcore_rsp: 0x600400010}
  - {name: PF_L2_DATA_RD.LLC_MISS.REMOTE_DRAM, umask: 0x01, offcore_rsp: 0x67f800010}
  - {name: PF_L2_DATA_RD.LLC_MISS.REMOTE_HITM, umask: 0x01, offcore_rsp: 0x107fc00010}
  - {name: PF_L2_DATA_RD.LLC_MISS.REMOTE_HIT_FORWARD, umask: 0x01, offcore_rsp: 0x87f820010}
  - {name: PF_LLC_CODE_RD.LLC_HIT.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3f803c0200}
  - {name: PF_LLC_CODE_RD.LLC_MISS.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3fffc20200}
  - {name: PF_LLC_DATA_RD.LLC_HIT.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3f803c0080}
  - {name: PF_LLC_DATA_RD.LLC_HIT.HITM_OTHER_CORE, umask: 0x01, offcore_rsp: 0x10003c0080}
  - {name: PF_LLC_DATA_RD.LLC_HIT.HIT_OTHER_CORE_NO_FWD, umask: 0x01, offcore_rsp: 0x4003c0080}
  - {name: PF_LLC_DATA_RD.LLC_HIT.NO_SNOOP_NEEDED, umask: 0x01, offcore_rsp: 0x1003c0080}
  - {name: PF_LLC_DATA_RD.LLC_HIT.SNOOP_MISS, umask: 0x01, offcore_rsp: 0x2003c0080}
  - {name: PF_LLC_DATA_RD.LLC_MISS.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3fffc20080}
