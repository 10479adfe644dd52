name: Intel Goldmont Plus
layout: intel
counters: 4
cpus:
- {vendor: GenuineIntel, family: 0x06, models: [0x7a]}
include: [intel/shared/goldmont]
events:
- name: DL1
  code: 0x51
  period: 200003
  masks:
  - {name: REPLACEMENT, umask: 0x01}
- name: DTLB_LOAD_MISSES
  code: 0x08
  period: 200003
  masks:
  - {name: WALK_COMPLETED_1GB, umask: 0x08}
  - {name: WALK_COMPLETED_2M_4M, umask: 0x04}
  - {name: WALK_COMPLETED_4K, umask: 0x02}
  - {name: WALK_PENDING, umask: 0x10}
- name: DTLB_STORE_MISSES
  code: 0x49
  period: 2000003
  masks:
  - {name: WALK_COMPLETED_1GB, umask: 0x08}
  - {name: WALK_COMPLETED_2M_4M, umask: 0x04}
  - {name: WALK_COMPLETED_4K, umask: 0x02}
  - {name: WALK_PENDING, umask: 0x10, period: 200003}
- name: EPT
  code: 0x4f
  period: 200003
  masks:
  - {name: WALK_PENDING, umask: 0x10}
- name: INST_RETIRED
  code: 0xc0
  period: 2000003
  default: ANY
  masks:
  - {name: ANY, umask: 0x00, fixed: 0, precise: true}
  - {name: PREC_DIST, umask: 0x00, precise: true}
- name: ITLB_MISSES
  code: 0x85
  period: 2000003
  masks:
  - {name: WALK_COMPLETED_1GB, umask: 0x08}
  - {name: WALK_COMPLETED_2M_4M, umask: 0x04}
  - {name: WALK_COMPLETED_4K, umask: 0x02}
  - {name: WALK_PENDING, umask: 0x10, period: 200003}
- name: MACHINE_CLEARS
  code: 0xc3
  period: 20003
  default: ALL
  masks:
  - {name: ALL, umask: 0x00}
  - {name: DISAMBIGUATION, umask: 0x08}
  - {name: FP_ASSIST, umask: 0x04}
  - {name: MEMORY_ORDERING, umask: 0x02}
  - {name: PAGE_FAULT, umask: 0x20}
  - {name: SMC, umask: 0x01}
- name: OFFCORE_RESPONSE
  code: 0xb7
  period: 100007
  masks:
  - {umask: 0x01, notes: [needs_config1]}
  - {name: ANY_DATA_RD.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x13091}
  - {name: ANY_DATA_RD.L2_HIT, umask: 0x01, offcore_rsp: 0x43091}
  - {name: ANY_DATA_RD.L2_MISS.HITM_OTHER_CORE, umask: 0x01, offcore_rsp: 0x1000003091}
  - {name: ANY_DATA_RD.L2_MISS.SNOOP_MISS_OR_NO_SNOOP_NEEDED, umask: 0x01, offcore_rsp: 0x200003091}
  - {name: ANY_DATA_RD.OUTSTANDING, umask: 0x01, offcore_rsp: 0x4000003091}
  - {name: ANY_PF_DATA_RD.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x13010}
  - {name: ANY_PF_DATA_RD.L2_HIT, umask: 0x01, offcore_rsp: 0x43010}
  - {name: ANY_PF_DATA_RD.L2_MISS.HITM_OTHER_CORE, umask: 0x01, offcore_rsp: 0x1000003010}
  - {name: ANY_PF_DATA_RD.L2_MISS.SNOOP_MISS_OR_NO_SNOOP_NEEDED, umask: 0x01, offcore_rsp: 0x200003010}
  - {name: ANY_PF_DATA_RD.OUTSTANDING, umask: 0x01, offcore_rsp: 0x4000003010}
  - {name: ANY_READ.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x132b7}
  - {name: ANY_READ.L2_HIT, umask: 0x01, offcore_rsp: 0x432b7}
  - {name: ANY_READ.L2_MISS.HITM_OTHER_CORE, umask: 0x01, offcore_rsp: 0x10000032b7}
  - {name: ANY_READ.L2_MISS.SNOOP_MISS_OR_NO_SNOOP_NEEDED, umask: 0x01, offcore_rsp: 0x2000032b7}
  - {name: ANY_READ.OUTSTANDING, umask: 0x01, offcore_rsp: 0x40000032b7}
  - {name: ANY_REQUEST.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x18000}
  - {name: ANY_REQUEST.L2_HIT, umask: 0x01, offcore_rsp: 0x48000}
  - {name: ANY_REQUEST.L2_MISS.HITM_OTHER_CORE, umask: 0x01, offcore_rsp: 0x1000008000}
  - {name: ANY_REQUEST.L2_MISS.SNOOP_MISS_OR_NO_SNOOP_NEEDED, umask: 0x01, offcore_rsp: 0x200008000}
  - {name: ANY_REQUEST.OUTSTANDING, umask: 0x01, offcore_rsp: 0x4000008000}
  - {name: ANY_RFO.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10022}
  - {name: ANY_RFO.L2_HIT, umask: 0x01, offcore_rsp: 0x40022}
  - {name: ANY_RFO.L2_MISS.HITM_OTHER_CORE, umask: 0x01, offcore_rsp: 0x1000000022}
  - {name: ANY_RFO.L2_MISS.SNOOP_MISS_OR_NO_SNOOP_NEEDED, umask: 0x01, offcore_rsp: 0x200000022}
  - {name: ANY_RFO.OUTSTANDING, umask: 0x01, offcore_rsp: 0x4000000022}
  - {name: BUS_LOCKS.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10400}
  - {name: BUS_LOCKS.L2_HIT, umask: 0x01, offcore_rsp: 0x40400}
  - {name: BUS_LOCKS.L2_MISS.HITM_OTHER_CORE, umask: 0x01, offcore_rsp: 0x1000000400}
  - {name: BUS_LOCKS.L2_MISS.SNOOP_MISS_OR_NO_SNOOP_NEEDED, umask: 0x01, offcore_rsp: 0x200000400}
  - {name: BUS_LOCKS.OUTSTANDING, umask: 0x01, offcore_rsp: 0x4000000400}
  - {name: COREWB.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10008}
  - {name: COREWB.L2_HIT, umask: 0x01, offcore_rsp: 0x40008}
  - {name: COREWB.L2_MISS.HITM_OTHER_CORE, umask: 0x01, offcore_rsp: 0x1000000008}
  - {name: COREWB.L2_MISS.SNOOP_MISS_OR_NO_SNOOP_NEEDED, umask: 0x01, offcore_rsp: 0x200000008}
  - {name: COREWB.OUTSTANDING, umask: 0x01, offcore_rsp: 0x4000000008}
  - {name: DEMAND_CODE_RD.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10004}
  - {name: DEMAND_CODE_RD.L2_HIT, umask: 0x01, offcore_rsp: 0x40004}
  - {name: DEMAND_CODE_RD.L2_MISS.HITM_OTHER_CORE, umask: 0x01, offcore_rsp: 0x1000000004}
  - {name: DEMAND_CODE_RD.L2_MISS.SNOOP_MISS_OR_NO_SNOOP_NEEDED, umask: 0x01, offcore_rsp: 0x200000004}
  - {name: DEMAND_CODE_RD.OUTSTANDING, umask: 0x01, offcore_rsp: 0x4000000004}
  - {name: DEMAND_DATA_RD.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10001}
  - {name: DEMAND_DATA_RD.L2_HIT, umask: 0x01, offcore_rsp: 0x40001}
  - {name: DEMAND_DATA_RD.L2_MISS.HITM_OTHER_CORE, umask: 0x01, offcore_rsp: 0x1000000001}
  - {name: DEMAND_DATA_RD.L2_MISS.SNOOP_MISS_OR_NO_SNOOP_NEEDED, umask: 0x01, offcore_rsp: 0x200000001}
  - {name: DEMAND_DATA_RD.OUTSTANDING, umask: 0x01, offcore_rsp: 0x4000000001}
  - {name: DEMAND_RFO.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10002}
  - {name: DEMAND_RFO.L2_HIT, umask: 0x01, offcore_rsp: 0x40002}
  - {name: DEMAND_RFO.L2_MISS.HITM_OTHER_CORE, umask: 0x01, offcore_rsp: 0x1000000002}
  - {name: DEMAND_RFO.L2_MISS.SNOOP_MISS_OR_NO_SNOOP_NEEDED, umask: 0x01, offcore_rsp: 0x200000002}
  - {name: DEMAND_RFO.OUTSTANDING, umask: 0x01, offcore_rsp: 0x4000000002}
  - {name: FULL_STREAMING_STORES.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10800}
  - {name: FULL_STREAMING_STORES.L2_HIT, umask: 0x01, offcore_rsp: 0x40800}
  - {name: FULL_STREAMING_STORES.L2_MISS.HITM_OTHER_CORE, umask: 0x01, offcore_rsp: 0x1000000800}
  - {name: FULL_STREAMING_STORES.L2_MISS.SNOOP_MISS_OR_NO_SNOOP_NEEDED, umask: 0x01, offcore_rsp: 0x200000800}
  - {name: FULL_STREAMING_STORES.OUTSTANDING, umask: 0x01, offcore_rsp: 0x4000000800}
  - {name: PF_L1_DATA_RD.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x12000}
  - {name: PF_L1_DATA_RD.L2_HIT, umask: 0x01, offcore_rsp: 0x42000}
  - {name: PF_L1_DATA_RD.L2_MISS.HITM_OTHER_CORE, umask: 0x01, offcore_rsp: 0x1000002000}
  - {name: PF_L1_DATA_RD.L2_MISS.SNOOP_MISS_OR_NO_SNOOP_NEEDED, umask: 0x01, offcore_rsp: 0x200002000}
  - {name: PF_L1_DATA_RD.OUTSTANDING, umask: 0x01, offcore_rsp: 0x4000002000}
  - {name: PF_L2_DATA_RD.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10010}
  - {name: PF_L2_DATA_RD.L2_HIT, umask: 0x01, offcore_rsp: 0x40010}
  - {name: PF_L2_DATA_RD.L2_MISS.HITM_OTHER_CORE, umask: 0x01, offcore_rsp: 0x1000000010}
  - {name: PF_L2_DATA_RD.L2_MISS.SNOOP_MISS_OR_NO_SNOOP_NEEDED, umask: 0x01, offcore_rsp: 0x200000010}
  - {name: PF_L2_DATA_RD.OUTSTANDING, umask: 0x01, offcore_rsp: 0x4000000010}
  - {name: PF_L2_RFO.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10020}
  - {name: PF_L2_RFO.L2_HIT, umask: 0x01, offcore_rsp: 0x40020}
  - {name: PF_L2_RFO.L2_MISS.HITM_OTHER_CORE, umask: 0x01, offcore_rsp: 0x1000000020}
  - {name: PF_L2_RFO.L2_MISS.SNOOP_MISS_OR_NO_SNOOP_NEEDED, umask: 0x01, offcore_rsp: 0x200000020}
  - {name: PF_L2_RFO.OUTSTANDING, umask: 0x01, offcore_rsp: 0x4000000020}
  - {name: STREAMING_STORES.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x14800}
  - {name: STREAMING_STORES.L2_HIT, umask: 0x01, offcore_rsp: 0x44800}
  - {name: STREAMING_STORES.L2_MISS.HITM_OTHER_CORE, umask: 0x01, offcore_rsp: 0x1000004800}
  - {name: STREAMING_STORES.L2_MISS.SNOOP_MISS_OR_NO_SNOOP_NEEDED, umask: 0x01, offcore_rsp: 0x200004800}
  - {name: STREAMING_STORES.OUTSTANDING, umask: 0x01, offcore_rsp: 0x4000004800}
  - {name: SW_PREFETCH.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x11000}
  - {name: SW_PREFETCH.L2_HIT, umask: 0x01, offcore_rsp: 0x41000}
  - {name: SW_PREFETCH.L2_MISS.HITM_OTHER_CORE, umask: 0x01, offcore_rsp: 0x1000001000}
  - {name: SW_PREFETCH.L2_MISS.SNOOP_MISS_OR_NO_SNOOP_NEEDED, umask: 0x01, offcore_rsp: 0x200001000}
  - {name: SW_PREFETCH.OUTSTANDING, umask: 0x01, offcore_rsp: 0x4000001000}
- name: TLB_FLUSHES
  code: 0xbd
  period: 20003
  masks:
  - {name: STLB_ANY, umask: 0x20}
