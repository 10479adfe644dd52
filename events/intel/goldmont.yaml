name: Intel Goldmont
layout: intel
counters: 4
cpus:
- {vendor: GenuineIntel, family: 0x06, models: [0x5c, 0x5f]}
include: [intel/shared/goldmont]
events:
- name: DL1
  code: 0x51
  period: 200003
  masks:
  - {name: DIRTY_EVICTION, umask: 0x01}
- name: INST_RETIRED
  code: 0xc0
  period: 2000003
  default: ANY
  masks:
  - {name: ANY, umask: 0x00, fixed: 0}
- name: MACHINE_CLEARS
  code: 0xc3
  period: 200003
  default: ALL
  masks:
  - {name: ALL, umask: 0x00}
  - {name: DISAMBIGUATION, umask: 0x08}
  - {name: FP_ASSIST, umask: 0x04}
  - {name: MEMORY_ORDERING, umask: 0x02}
  - {name: SMC, umask: 0x01}
- name: OFFCORE_RESPONSE
  code: 0xb7
  period: 100007
  masks:
  - {umask: 0x01, notes: [needs_config1]}
  - {name: ANY_DATA_RD.L2_HIT, umask: 0x01, offcore_rsp: 0x43091}
  - {name: ANY_DATA_RD.L2_MISS.ANY, umask: 0x01, offcore_rsp: 0x3600003091}
  - {name: ANY_DATA_RD.L2_MISS.HITM_OTHER_CORE, umask: 0x01, offcore_rsp: 0x1000003091}
  - {name: ANY_DATA_RD.L2_MISS.HIT_OTHER_CORE_NO_FWD, umask: 0x01, offcore_rsp: 0x400003091}
  - {name: ANY_DATA_RD.L2_MISS.SNOOP_MISS_OR_NO_SNOOP_NEEDED, umask: 0x01, offcore_rsp: 0x200003091}
  - {name: ANY_PF_DATA_RD.L2_HIT, umask: 0x01, offcore_rsp: 0x43010}
  - {name: ANY_PF_DATA_RD.L2_MISS.ANY, umask: 0x01, offcore_rsp: 0x3600003010}
  - {name: ANY_PF_DATA_RD.L2_MISS.HITM_OTHER_CORE, umask: 0x01, offcore_rsp: 0x1000003010}
  - {name: ANY_PF_DATA_RD.L2_MISS.HIT_OTHER_CORE_NO_FWD, umask: 0x01, offcore_rsp: 0x400003010}
  - {name: ANY_PF_DATA_RD.L2_MISS.SNOOP_MISS_OR_NO_SNOOP_NEEDED, umask: 0x01, offcore_rsp: 0x200003010}
  - {name: ANY_READ.L2_HIT, umask: 0x01, offcore_rsp: 0x432b7}
  - {name: ANY_READ.L2_MISS.ANY, umask: 0x01, offcore_rsp: 0x36000032b7}
  - {name: ANY_READ.L2_MISS.HITM_OTHER_CORE, umask: 0x01, offcore_rsp: 0x10000032b7}
  - {name: ANY_READ.L2_MISS.HIT_OTHER_CORE_NO_FWD, umask: 0x01, offcore_rsp: 0x4000032b7}
  - {name: ANY_READ.L2_MISS.SNOOP_MISS_OR_NO_SNOOP_NEEDED, umask: 0x01, offcore_rsp: 0x2000032b7}
  - {name: ANY_REQUEST.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x18000}
  - {name: ANY_REQUEST.L2_HIT, umask: 0x01, offcore_rsp: 0x48000}
  - {name: ANY_REQUEST.L2_MISS.HITM_OTHER_CORE, umask: 0x01, offcore_rsp: 0x1000008000}
  - {name: ANY_REQUEST.L2_MISS.HIT_OTHER_CORE_NO_FWD, umask: 0x01, offcore_rsp: 0x400008000}
  - {name: ANY_REQUEST.L2_MISS.SNOOP_MISS_OR_NO_SNOOP_NEEDED, umask: 0x01, offcore_rsp: 0x200008000}
  - {name: ANY_RFO.L2_HIT, umask: 0x01, offcore_rsp: 0x40022}
  - {name: ANY_RFO.L2_MISS.ANY, umask: 0x01, offcore_rsp: 0x3600000022}
  - {name: ANY_RFO.L2_MISS.HITM_OTHER_CORE, umask: 0x01, offcore_rsp: 0x1000000022}
  - {name: ANY_RFO.L2_MISS.HIT_OTHER_CORE_NO_FWD, umask: 0x01, offcore_rsp: 0x400000022}
  - {name: ANY_RFO.L2_MISS.SNOOP_MISS_OR_NO_SNOOP_NEEDED, umask: 0x01, offcore_rsp: 0x200000022}
  - {name: BUS_LOCKS.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10400}
  - {name: COREWB.L2_HIT, umask: 0x01, offcore_rsp: 0x40008}
  - {name: COREWB.L2_MISS.ANY, umask: 0x01, offcore_rsp: 0x3600000008}
  - {name: COREWB.L2_MISS.HITM_OTHER_CORE, umask: 0x01, offcore_rsp: 0x1000000008}
  - {name: COREWB.L2_MISS.HIT_OTHER_CORE_NO_FWD, umask: 0x01, offcore_rsp: 0x400000008}
  - {name: COREWB.L2_MISS.SNOOP_MISS_OR_NO_SNOOP_NEEDED, umask: 0x01, offcore_rsp: 0x200000008}
  - {name: DEMAND_CODE_RD.L2_HIT, umask: 0x01, offcore_rsp: 0x40004}
  - {name: DEMAND_CODE_RD.L2_MISS.ANY, umask: 0x01, offcore_rsp: 0x3600000004}
  - {name: DEMAND_CODE_RD.L2_MISS.HIT_OTHER_CORE_NO_FWD, umask: 0x01, offcore_rsp: 0x400000004}
  - {name: DEMAND_CODE_RD.L2_MISS.SNOOP_MISS_OR_NO_SNOOP_NEEDED, umask: 0x01, offcore_rsp: 0x200000004}
  - {name: DEMAND_CODE_RD.OUTSTANDING, umask: 0x01, offcore_rsp: 0x4000000004}
  - {name: DEMAND_DATA_RD.L2_HIT, umask: 0x01, offcore_rsp: 0x40001}
  - {name: DEMAND_DATA_RD.L2_MISS.ANY, umask: 0x01, offcore_rsp: 0x3600000001}
  - {name: DEMAND_DATA_RD.L2_MISS.HITM_OTHER_CORE, umask: 0x01, offcore_rsp: 0x1000000001}
  - {name: DEMAND_DATA_RD.L2_MISS.HIT_OTHER_CORE_NO_FWD, umask: 0x01, offcore_rsp: 0x400000001}
  - {name: DEMAND_DATA_RD.L2_MISS.SNOOP_MISS_OR_NO_SNOOP_NEEDED, umask: 0x01, offcore_rsp: 0x200000001}
  - {name: DEMAND_DATA_RD.OUTSTANDING, umask: 0x01, offcore_rsp: 0x4000000001}
  - {name: DEMAND_RFO.L2_HIT, umask: 0x01, offcore_rsp: 0x40002}
  - {name: DEMAND_RFO.L2_MISS.ANY, umask: 0x01, offcore_rsp: 0x3600000002}
  - {name: DEMAND_RFO.L2_MISS.HITM_OTHER_CORE, umask: 0x01, offcore_rsp: 0x1000000002}
  - {name: DEMAND_RFO.L2_MISS.HIT_OTHER_CORE_NO_FWD, umask: 0x01, offcore_rsp: 0x400000002}
  - {name: DEMAND_RFO.L2_MISS.SNOOP_MISS_OR_NO_SNOOP_NEEDED, umask: 0x01, offcore_rsp: 0x200000002}
  - {name: DEMAND_RFO.OUTSTANDING, umask: 0x01, offcore_rsp: 0x4000000002}
  - {name: FULL_STREAMING_STORES.L2_HIT, umask: 0x01, offcore_rsp: 0x40800}
  - {name: FULL_STREAMING_STORES.L2_MISS.ANY, umask: 0x01, offcore_rsp: 0x3600000800}
  - {name: FULL_STREAMING_STORES.L2_MISS.HITM_OTHER_CORE, umask: 0x01, offcore_rsp: 0x1000000800}
  - {name: FULL_STREAMING_STORES.L2_MISS.HIT_OTHER_CORE_NO_FWD, umask: 0x01, offcore_rsp: 0x400000800}
  - {name: FULL_STREAMING_STORES.L2_MISS.SNOOP_MISS_OR_NO_SNOOP_NEEDED, umask: 0x01, offcore_rsp: 0x200000800}
  - {name: PARTIAL_READS.L2_MISS.ANY, umask: 0x01, offcore_rsp: 0x3600000080}
  - {name: PARTIAL_STREAMING_STORES.L2_HIT, umask: 0x01, offcore_rsp: 0x44000}
  - {name: PARTIAL_STREAMING_STORES.L2_MISS.ANY, umask: 0x01, offcore_rsp: 0x3600004000}
  - {name: PARTIAL_STREAMING_STORES.L2_MISS.HITM_OTHER_CORE, umask: 0x01, offcore_rsp: 0x1000004000}
  - {name: PARTIAL_STREAMING_STORES.L2_MISS.HIT_OTHER_CORE_NO_FWD, umask: 0x01, offcore_rsp: 0x400004000}
  - {name: PARTIAL_STREAMING_STORES.L2_MISS.SNOOP_MISS_OR_NO_SNOOP_NEEDED, umask: 0x01, offcore_rsp: 0x200004000}
  - {name: PARTIAL_WRITES.L2_MISS.ANY, umask: 0x01, offcore_rsp: 0x3600000100}
  - {name: PF_L1_DATA_RD.L2_HIT, umask: 0x01, offcore_rsp: 0x42000}
  - {name: PF_L1_DATA_RD.L2_MISS.ANY, umask: 0x01, offcore_rsp: 0x3600002000}
  - {name: PF_L1_DATA_RD.L2_MISS.HITM_OTHER_CORE, umask: 0x01, offcore_rsp: 0x1000002000}
  - {name: PF_L1_DATA_RD.L2_MISS.HIT_OTHER_CORE_NO_FWD, umask: 0x01, offcore_rsp: 0x400002000}
  - {name: PF_L1_DATA_RD.L2_MISS.SNOOP_MISS_OR_NO_SNOOP_NEEDED, umask: 0x01, offcore_rsp: 0x200002000}
  - {name: PF_L2_DATA_RD.L2_HIT, umask: 0x01, offcore_rsp: 0x40010}
  - {name: PF_L2_DATA_RD.L2_MISS.ANY, umask: 0x01, offcore_rsp: 0x3600000010}
  - {name: PF_L2_DATA_RD.L2_MISS.HITM_OTHER_CORE, umask: 0x01, offcore_rsp: 0x1000000010}
  - {name: PF_L2_DATA_RD.L2_MISS.HIT_OTHER_CORE_NO_FWD, umask: 0x01, offcore_rsp: 0x400000010}
  - {name: PF_L2_DATA_RD.L2_MISS.SNOOP_MISS_OR_NO_SNOOP_NEEDED, umask: 0x01, offcore_rsp: 0x200000010}
  - {name: PF_L2_RFO.L2_HIT, umask: 0x01, offcore_rsp: 0x40020}
  - {name: PF_L2_RFO.L2_MISS.ANY, umask: 0x01, offcore_rsp: 0x3600000020}
  - {name: PF_L2_RFO.L2_MISS.HITM_OTHER_CORE, umask: 0x01, offcore_rsp: 0x1000000020}
  - {name: PF_L2_RFO.L2_MISS.HIT_OTHER_CORE_NO_FWD, umask: 0x01, offcore_rsp: 0x400000020}
  - {name: PF_L2_RFO.L2_MISS.SNOOP_MISS_OR_NO_SNOOP_NEEDED, umask: 0x01, offcore_rsp: 0x200000020}
  - {name: STREAMING_STORES.L2_HIT, umask: 0x01, offcore_rsp: 0x44800}
  - {name: STREAMING_STORES.L2_MISS.ANY, umask: 0x01, offcore_rsp: 0x3600004800}
  - {name: SW_PREFETCH.L2_HIT, umask: 0x01, offcore_rsp: 0x41000}
  - {name: SW_PREFETCH.L2_MISS.ANY, umask: 0x01, offcore_rsp: 0x3600001000}
  - {name: SW_PREFETCH.L2_MISS.HITM_OTHER_CORE, umask: 0x01, offcore_rsp: 0x1000001000}
  - {name: SW_PREFETCH.L2_MISS.HIT_OTHER_CORE_NO_FWD, umask: 0x01, offcore_rsp: 0x400001000}
  - {name: SW_PREFETCH.L2_MISS.SNOOP_MISS_OR_NO_SNOOP_NEEDED, umask: 0x01, offcore_rsp: 0x200001000}
- name: PAGE_WALKS
  code: 0x05
  period: 200003
  masks:
  - {name: CYCLES, umask: 0x03}
  - {name: D_SIDE_CYCLES, umask: 0x01}
  - {name: I_SIDE_CYCLES, umask: 0x02}
