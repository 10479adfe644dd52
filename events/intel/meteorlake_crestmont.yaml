name: Intel Meteor Lake E-core (Crestmont)
layout: intel
counters: 8
cpus:
- {vendor: GenuineIntel, family: 0x06, models: [0xaa, 0xac, 0xb5], pmu: cpu_atom}
include: [intel/shared/crestmont]
events:
- name: ARITH
  code: 0xcd
  period: 1000003
  masks:
  - {name: FPDIV_OCCUPANCY, umask: 0x02}
  - {name: FPDIV_UOPS, umask: 0x08}
  - {name: IDIV_ACTIVE, umask: 0x01, cmask: 1}
  - {name: IDIV_OCCUPANCY, umask: 0x01}
  - {name: IDIV_UOPS, umask: 0x04}
- name: BR_INST_RETIRED
  code: 0xc4
  period: 200003
  default: ALL_BRANCHES
  masks:
  - {name: ALL_BRANCHES, umask: 0x00, notes: [errata]}
  - {name: COND, umask: 0x7e, notes: [errata]}
  - {name: FAR_BRANCH, umask: 0xbf, notes: [errata]}
  - {name: INDIRECT, umask: 0xeb, notes: [errata]}
  - {name: INDIRECT_CALL, umask: 0xfb, notes: [errata]}
  - {name: IND_CALL, umask: 0xfb, notes: [deprecated, errata]}
  - {name: NEAR_CALL, umask: 0xf9, notes: [errata]}
  - {name: NEAR_TAKEN, umask: 0xc0, notes: [errata]}
  - {name: TAKEN, umask: 0x80, notes: [errata]}
- name: LD_HEAD
  code: 0x05
  period: 1000003
  default: ANY
  masks:
  - {name: ANY, umask: 0x7f}
  - {name: ANY_AT_RET, umask: 0xff}
  - {name: DTLB_MISS, umask: 0x10}
  - {name: DTLB_MISS_AT_RET, umask: 0x90}
  - {name: L1_BOUND_AT_RET, umask: 0xf4}
  - {name: L1_MISS, umask: 0x01}
  - {name: L1_MISS_AT_RET, umask: 0x81}
  - {name: OTHER, umask: 0x40}
  - {name: OTHER_AT_RET, umask: 0xc0}
  - {name: PGWALK, umask: 0x20}
  - {name: PGWALK_AT_RET, umask: 0xa0}
  - {name: ST_ADDR, umask: 0x04}
  - {name: ST_ADDR_AT_RET, umask: 0x84}
  - {name: WCB_FULL, umask: 0x02}
  - {name: WCB_FULL_AT_RET, umask: 0x82}
- name: MEM_BOUND_STALLS_IFETCH
  code: 0x35
  period: 1000003
  default: ALL
  masks:
  - {name: L2_MISS, umask: 0x7e}
  - {name: LLC_HIT, umask: 0x06}
  - {name: LLC_HIT_NOSNOOP, umask: 0x02}
  - {name: LLC_MISS, umask: 0x78}
  - {name: LLC_MISS_LOCALMEM, umask: 0x50}
- name: MEM_BOUND_STALLS_LOAD
  code: 0x34
  period: 1000003
  default: ALL
  masks:
  - {name: LLC_HIT, umask: 0x06}
  - {name: LLC_HIT_NOSNOOP, umask: 0x02}
  - {name: LLC_HIT_SNOOP, umask: 0x04}
  - {name: LLC_MISS_LOCALMEM, umask: 0x50}
  - {name: LLC_MISS_OTHERMOD, umask: 0x08}
- name: MEM_LOAD_UOPS_MISC_RETIRED
  code: 0xd4
  period: 1000003
  masks:
  - {name: L3_HIT_SNOOP_HITM, umask: 0x08}
  - {name: L3_HIT_SNOOP_NO_FWD, umask: 0x20}
  - {name: L3_HIT_SNOOP_WITH_FWD, umask: 0x10}
  - {name: LOCAL_DRAM, umask: 0x02}
- name: MISC_RETIRED2
  code: 0xe1
  period: 1000003
  masks:
  - {name: KEYLOCKER_ACCESS, umask: 0x10}
  - {name: KEYLOCKER_MISS, umask: 0x11}
- name: OCR
  code: 0xb7
  period: 100003
  masks:
  - {name: DEMAND_CODE_RD.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10004}
  - {name: DEMAND_CODE_RD.DRAM, umask: 0x01, offcore_rsp: 0x184000004}
  - {name: DEMAND_CODE_RD.L3_HIT, umask: 0x01, offcore_rsp: 0x3f803c0004}
  - {name: DEMAND_CODE_RD.L3_HIT.SNOOP_HITM, umask: 0x01, offcore_rsp: 0x10003c0004}
  - {name: DEMAND_CODE_RD.L3_HIT.SNOOP_HIT_NO_FWD, umask: 0x01, offcore_rsp: 0x4003c0004}
  - {name: DEMAND_CODE_RD.L3_HIT.SNOOP_HIT_WITH_FWD, umask: 0x01, offcore_rsp: 0x8003c0004}
  - {name: DEMAND_CODE_RD.L3_MISS, umask: 0x01, offcore_rsp: 0x3fbfc00004}
  - {name: DEMAND_DATA_RD.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10001}
  - {name: DEMAND_DATA_RD.DRAM, umask: 0x01, offcore_rsp: 0x184000001}
  - {name: DEMAND_DATA_RD.L3_HIT, umask: 0x01, offcore_rsp: 0x3f803c0001}
  - {name: DEMAND_DATA_RD.L3_HIT.SNOOP_HITM, umask: 0x01, offcore_rsp: 0x10003c0001}
  - {name: DEMAND_DATA_RD.L3_HIT.SNOOP_HIT_NO_FWD, umask: 0x01, offcore_rsp: 0x4003c0001}
  - {name: DEMAND_DATA_RD.L3_HIT.SNOOP_HIT_WITH_FWD, umask: 0x01, offcore_rsp: 0x8003c0001}
  - {name: DEMAND_DATA_RD.L3_MISS, umask: 0x01, offcore_rsp: 0x3fbfc00001}
  - {name: DEMAND_RFO.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10002}
  - {name: DEMAND_RFO.DRAM, umask: 0x01, offcore_rsp: 0x184000002}
  - {name: DEMAND_RFO.L3_HIT, umask: 0x01, offcore_rsp: 0x3f803c0002}
  - {name: DEMAND_RFO.L3_HIT.SNOOP_HITM, umask: 0x01, offcore_rsp: 0x10003c0002}
  - {name: DEMAND_RFO.L3_MISS, umask: 0x01, offcore_rsp: 0x3fbfc00002}
  - {name: FULL_STREAMING_WR.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x800000010000}
  - {name: PARTIAL_STREAMING_WR.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x400000010000}
  - {name: STREAMING_WR.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10800}
- name: TOPDOWN_BAD_SPECULATION
  code: 0x73
  period: 1000003
  default: ALL
  masks:
  - {name: ALL, umask: 0x00}
  - {name: ALL_P, umask: 0x00}
  - {name: FASTNUKE, umask: 0x02}
  - {name: MACHINE_CLEARS, umask: 0x03}
  - {name: MISPREDICT, umask: 0x04}
  - {name: NUKE, umask: 0x01}
- name: TOPDOWN_BE_BOUND
  code: 0x74
  period: 1000003
  default: ALL
  masks:
  - {name: ALL, umask: 0x00}
  - {name: ALLOC_RESTRICTIONS, umask: 0x01}
  - {name: ALL_P, umask: 0x00}
  - {name: MEM_SCHEDULER, umask: 0x02}
  - {name: NON_MEM_SCHEDULER, umask: 0x08}
  - {name: REGISTER, umask: 0x20}
  - {name: REORDER_BUFFER, umask: 0x40}
  - {name: SERIALIZATION, umask: 0x10}
- name: TOPDOWN_FE_BOUND
  code: 0x71
  period: 1000003
  default: ALL
  masks:
  - {name: ALL, umask: 0x00}
  - {name: ALL_P, umask: 0x00}
  - {name: BRANCH_DETECT, umask: 0x02}
  - {name: BRANCH_RESTEER, umask: 0x40}
  - {name: CISC, umask: 0x01}
  - {name: DECODE, umask: 0x08}
  - {name: FRONTEND_BANDWIDTH, umask: 0x8d}
  - {name: FRONTEND_LATENCY, umask: 0x72}
  - {name: ICACHE, umask: 0x20}
  - {name: ITLB, umask: 0x10, notes: [deprecated]}
  - {name: ITLB_MISS, umask: 0x10}
  - {name: OTHER, umask: 0x80}
  - {name: PREDECODE, umask: 0x04}
- name: TOPDOWN_RETIRING
  code: 0x72
  period: 1000003
  default: ALL
  masks:
  - {name: ALL, umask: 0x00}
  - {name: ALL_P, umask: 0x00}
