name: Intel Sandy Bridge
layout: intel
counters: 4
cpus:
- {vendor: GenuineIntel, family: 0x06, models: [0x2a]}
include: [intel/shared/sandybridge]
events:
- name: BR_INST_RETIRED
  code: 0xc4
  period: 100007
  default: ALL_BRANCHES
  masks:
  - {name: NEAR_CALL_R3, umask: 0x02}
- name: MEM_LOAD_UOPS_MISC_RETIRED
  code: 0xd4
  period: 100007
  masks:
  - {name: LLC_MISS, umask: 0x02}
- name: OFFCORE_RESPONSE
  code: 0xb7
  period: 100003
  masks:
  - {name: ALL_CODE_RD.LLC_HIT.HITM_OTHER_CORE, umask: 0x01, offcore_rsp: 0x10003c0244}
  - {name: ALL_CODE_RD.LLC_HIT.NO_SNOOP_NEEDED, umask: 0x01, offcore_rsp: 0x1003c0244}
  - {name: ALL_CODE_RD.LLC_HIT.SNOOP_MISS, umask: 0x01, offcore_rsp: 0x2003c0244}
  - {name: ALL_CODE_RD.LLC_MISS.DRAM, umask: 0x01, offcore_rsp: 0x300400244}
  - {name: ALL_DATA_RD.LLC_HIT.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3f803c0091}
  - {name: ALL_DATA_RD.LLC_MISS.DRAM, umask: 0x01, offcore_rsp: 0x300400091}
  - {name: ALL_PF_CODE_RD.LLC_HIT.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3f803c0240}
  - {name: ALL_PF_CODE_RD.LLC_HIT.HITM_OTHER_CORE, umask: 0x01, offcore_rsp: 0x10003c0240}
  - {name: ALL_PF_CODE_RD.LLC_HIT.HIT_OTHER_CORE_NO_FWD, umask: 0x01, offcore_rsp: 0x4003c0240}
  - {name: ALL_PF_CODE_RD.LLC_HIT.NO_SNOOP_NEEDED, umask: 0x01, offcore_rsp: 0x1003c0240}
  - {name: ALL_PF_CODE_RD.LLC_HIT.SNOOP_MISS, umask: 0x01, offcore_rsp: 0x2003c0240}
  - {name: ALL_PF_CODE_RD.LLC_MISS.DRAM, umask: 0x01, offcore_rsp: 0x300400240}
  - {name: ALL_PF_DATA_RD.LLC_MISS.DRAM, umask: 0x01, offcore_rsp: 0x300400090}
  - {name: ALL_PF_RFO.LLC_HIT.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3f803c0120}
  - {name: ALL_PF_RFO.LLC_HIT.HITM_OTHER_CORE, umask: 0x01, offcore_rsp: 0x10003c0120}
  - {name: ALL_PF_RFO.LLC_HIT.HIT_OTHER_CORE_NO_FWD, umask: 0x01, offcore_rsp: 0x4003c0120}
  - {name: ALL_PF_RFO.LLC_HIT.NO_SNOOP_NEEDED, umask: 0x01, offcore_rsp: 0x1003c0120}
  - {name: ALL_PF_RFO.LLC_HIT.SNOOP_MISS, umask: 0x01, offcore_rsp: 0x2003c0120}
  - {name: ALL_PF_RFO.LLC_MISS.DRAM, umask: 0x01, offcore_rsp: 0x300400120}
  - {name: ALL_READS.LLC_MISS.DRAM, umask: 0x01, offcore_rsp: 0x3004003f7}
  - {name: ALL_RFO.LLC_HIT.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3f803c0122}
  - {name: ALL_RFO.LLC_HIT.HITM_OTHER_CORE, umask: 0x01, offcore_rsp: 0x10003c0122}
  - {name: ALL_RFO.LLC_HIT.HIT_OTHER_CORE_NO_FWD, umask: 0x01, offcore_rsp: 0x4003c0122}
  - {name: ALL_RFO.LLC_HIT.NO_SNOOP_NEEDED, umask: 0x01, offcore_rsp: 0x1003c0122}
  - {name: ALL_RFO.LLC_HIT.SNOOP_MISS, umask: 0x01, offcore_rsp: 0x2003c0122}
  - {name: ALL_RFO.LLC_MISS.DRAM, umask: 0x01, offcore_rsp: 0x300400122}
  - {name: ANY_REQUEST.LLC_MISS_LOCAL.DRAM, umask: 0x01, offcore_rsp: 0x1f80408fff}
  - {name: DATA_IN.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10433}
  - {name: DATA_IN_SOCKET.LLC_MISS.LOCAL_DRAM, umask: 0x01, offcore_rsp: 0x6004001b3}
  - {name: DATA_IN_SOCKET.LLC_MISS_LOCAL.ANY_LLC_HIT, umask: 0x01, offcore_rsp: 0x17004001b3}
  - {name: DEMAND_CODE_RD.LLC_HIT.HITM_OTHER_CORE, umask: 0x01, offcore_rsp: 0x10003c0004}
  - {name: DEMAND_CODE_RD.LLC_HIT.HIT_OTHER_CORE_NO_FWD, umask: 0x01, offcore_rsp: 0x4003c0004}
  - {name: DEMAND_CODE_RD.LLC_HIT.NO_SNOOP_NEEDED, umask: 0x01, offcore_rsp: 0x1003c0004}
  - {name: DEMAND_CODE_RD.LLC_HIT.SNOOP_MISS, umask: 0x01, offcore_rsp: 0x2003c0004}
  - {name: DEMAND_CODE_RD.LLC_MISS.DRAM, umask: 0x01, offcore_rsp: 0x300400004}
  - {name: DEMAND_DATA_RD.LLC_MISS.DRAM, umask: 0x01, offcore_rsp: 0x300400001}
  - {name: DEMAND_IFETCH.LLC_MISS_LOCAL.DRAM, umask: 0x01, offcore_rsp: 0x1f80400004}
  - {name: DEMAND_RFO.LLC_HIT.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3f803c0002}
  - {name: DEMAND_RFO.LLC_HIT.HITM_OTHER_CORE, umask: 0x01, offcore_rsp: 0x10003c0002}
  - {name: DEMAND_RFO.LLC_HIT.HIT_OTHER_CORE_NO_FWD, umask: 0x01, offcore_rsp: 0x4003c0002}
  - {name: DEMAND_RFO.LLC_HIT.NO_SNOOP_NEEDED, umask: 0x01, offcore_rsp: 0x1003c0002}
  - {name: DEMAND_RFO.LLC_HIT.SNOOP_MISS, umask: 0x01, offcore_rsp: 0x2003c0002}
  - {name: DEMAND_RFO.LLC_HIT_M.HITM, umask: 0x01, offcore_rsp: 0x1000040002}
  - {name: DEMAND_RFO.LLC_MISS.DRAM, umask: 0x01, offcore_rsp: 0x300400002}
  - {name: OTHER.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x18000}
  - {name: OTHER.PORTIO_MMIO_UC, umask: 0x01, offcore_rsp: 0x2380408000}
  - {name: PF_DATA_RD.LLC_MISS_LOCAL.DRAM, umask: 0x01, offcore_rsp: 0x1f80400010}
  - {name: PF_IFETCH.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10040}
  - {name: PF_IFETCH.LLC_MISS_LOCAL.DRAM, umask: 0x01, offcore_rsp: 0x1f80400040}
  - {name: PF_L2_CODE_RD.LLC_HIT.HITM_OTHER_CORE, umask: 0x01, offcore_rsp: 0x10003c0040}
  - {name: PF_L2_CODE_RD.LLC_HIT.HIT_OTHER_CORE_NO_FWD, umask: 0x01, offcore_rsp: 0x4003c0040}
  - {name: PF_L2_CODE_RD.LLC_HIT.NO_SNOOP_NEEDED, umask: 0x01, offcore_rsp: 0x1003c0040}
  - {name: PF_L2_CODE_RD.LLC_HIT.SNOOP_MISS, umask: 0x01, offcore_rsp: 0x2003c0040}
  - {name: PF_L2_CODE_RD.LLC_MISS.DRAM, umask: 0x01, offcore_rsp: 0x300400040}
  - {name: PF_L2_DATA_RD.LLC_MISS.DRAM, umask: 0x01, offcore_rsp: 0x300400010}
  - {name: PF_L2_RFO.LLC_HIT.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3f803c0020}
  - {name: PF_L2_RFO.LLC_HIT.HITM_OTHER_CORE, umask: 0x01, offcore_rsp: 0x10003c0020}
  - {name: PF_L2_RFO.LLC_HIT.HIT_OTHER_CORE_NO_FWD, umask: 0x01, offcore_rsp: 0x4003c0020}
  - {name: PF_L2_RFO.LLC_HIT.NO_SNOOP_NEEDED, umask: 0x01, offcore_rsp: 0x1003c0020}
  - {name: PF_L2_RFO.LLC_HIT.SNOOP_MISS, umask: 0x01, offcore_rsp: 0x2003c0020}
  - {name: PF_L2_RFO.LLC_MISS.DRAM, umask: 0x01, offcore_rsp: 0x300400020}
  - {name: PF_LLC_CODE_RD.LLC_HIT.HITM_OTHER_CORE, umask: 0x01, offcore_rsp: 0x10003c0200}
  - {name: PF_LLC_CODE_RD.LLC_HIT.HIT_OTHER_CORE_NO_FWD, umask: 0x01, offcore_rsp: 0x4003c0200}
  - {name: PF_LLC_CODE_RD.LLC_HIT.NO_SNOOP_NEEDED, umask: 0x01, offcore_rsp: 0x1003c0200}
  - {name: PF_LLC_CODE_RD.LLC_HIT.SNOOP_MISS, umask: 0x01, offcore_rsp: 0x2003c0200}
  - {name: PF_LLC_CODE_RD.LLC_MISS.DRAM, umask: 0x01, offcore_rsp: 0x300400200}
  - {name: PF_LLC_DATA_RD.LLC_MISS.DRAM, umask: 0x01, offcore_rsp: 0x300400080}
  - {name: PF_LLC_RFO.LLC_HIT.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3f803c0100}
  - {name: PF_LLC_RFO.LLC_HIT.HITM_OTHER_CORE, umask: 0x01, offcore_rsp: 0x10003c0100}
  - {name: PF_LLC_RFO.LLC_HIT.HIT_OTHER_CORE_NO_FWD, umask: 0x01, offcore_rsp: 0x4003c0100}
  - {name: PF_LLC_RFO.LLC_HIT.NO_SNOOP_NEEDED, umask: 0x01, offcore_rsp: 0x1003c0100}
  - {name: PF_LLC_RFO.LLC_HIT.SNOOP_MISS, umask: 0x01, offcore_rsp: 0x2003c0100}
  - {name: PF_LLC_RFO.LLC_MISS.DRAM, umask: 0x01, offcore_rsp: 0x300400100}
  - {name: PF_L_DATA_RD.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10080}
  - {name: PF_L_DATA_RD.LLC_MISS_LOCAL.DRAM, umask: 0x01, offcore_rsp: 0x1f80400080}
  - {name: PF_L_IFETCH.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10200}
  - {name: PF_L_IFETCH.LLC_MISS_LOCAL.DRAM, umask: 0x01, offcore_rsp: 0x1f80400200}
- name: PAGE_WALKS
  code: 0xbe
  period: 100003
  masks:
  - {name: LLC_MISS, umask: 0x01}
