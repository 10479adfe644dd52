name: Intel Panther Lake P-core (Cougar Cove)
layout: intel
counters: 10
cpus:
- {vendor: GenuineIntel, family: 0x06, models: [0xcc, 0xd5, 0xe5], pmu: cpu_core}
include: [intel/shared/cougarcove]
events:
- name: BR_INST_RETIRED
  code: 0xc4
  period: 100007
  default: ALL_BRANCHES
  masks:
  - {name: INDIRECT, umask: 0x50, period: 100003, notes: [deprecated]}
  - {name: NEAR_IND_CALL, umask: 0x10, notes: [deprecated]}
  - {name: NEAR_IND_JMP, umask: 0x40, notes: [deprecated]}
  - {name: NEAR_REL_CALL, umask: 0x20, notes: [deprecated]}
  - {name: NEAR_REL_JMP, umask: 0x80, notes: [deprecated]}
- name: BR_MISP_RETIRED
  code: 0xc5
  period: 400009
  default: ALL_BRANCHES
  masks:
  - {name: ALL_BRANCHES_COST, umask: 0x8000, precise: true, notes: [deprecated]}
  - {name: COND_COST, umask: 0x8007, precise: true, notes: [deprecated]}
  - {name: COND_NTAKEN_COST, umask: 0x8004, precise: true, notes: [deprecated]}
  - {name: COND_TAKEN_BWD, umask: 0x01}
  - {name: COND_TAKEN_BWD_COST, umask: 0x8001, precise: true, notes: [deprecated]}
  - {name: COND_TAKEN_BWD_TPEBS, umask: 0x8001, precise: true}
  - {name: COND_TAKEN_COST, umask: 0x8003, precise: true, notes: [deprecated]}
  - {name: COND_TAKEN_FWD_COST, umask: 0x8002, precise: true, notes: [deprecated]}
  - {name: INDIRECT, umask: 0x50, period: 100003, notes: [deprecated]}
  - {name: INDIRECT_CALL, umask: 0x10, notes: [deprecated]}
  - {name: INDIRECT_CALL_COST, umask: 0x8010, precise: true, notes: [deprecated]}
  - {name: INDIRECT_COST, umask: 0x8050, precise: true, period: 100003, notes: [deprecated]}
  - {name: INDIRECT_JMP, umask: 0x40, period: 100003, notes: [deprecated]}
  - {name: INDIRECT_JMP_COST, umask: 0x8040, precise: true, period: 100003, notes: [deprecated]}
  - {name: NEAR_TAKEN_COST, umask: 0x80fb, precise: true, notes: [deprecated]}
  - {name: RET, umask: 0x08, period: 100007, notes: [deprecated]}
  - {name: RET_COST, umask: 0x8008, precise: true, period: 100007, notes: [deprecated]}
- name: CYCLE_ACTIVITY
  code: 0xa3
  period: 1000003
  masks:
  - {name: CYCLES_MEM_ANY, umask: 0x10, cmask: 16}
- name: FP_ARITH_OPS_RETIRED
  code: 0xc7
  period: 100003
  masks:
  - {name: VECTOR_128B, umask: 0x0c}
  - {name: VECTOR_256B, umask: 0x30}
- name: INST_DECODED
  code: 0x75
  counters: [2]
  period: 2000003
  masks:
  - {name: DECODERS, umask: 0x01}
- name: L1D_PENDING
  code: 0x48
  counters: [2]
  period: 1000003
  masks:
  - {name: LOAD, umask: 0x01}
  - {name: LOAD_CYCLES, umask: 0x01, cmask: 1}
- name: L2_LINES_IN
  code: 0x25
  period: 100003
  masks:
  - {name: ALL, umask: 0x1f}
- name: LOCK_CYCLES
  code: 0x42
  period: 2000003
  masks:
  - {name: CACHE_LOCK_DURATION, umask: 0x02}
- name: LONGEST_LAT_CACHE
  code: 0x2e
  period: 100003
  masks:
  - {name: REFERENCE, umask: 0x4f}
- name: MEMORY_STALLS
  code: 0x46
  period: 1000003
  masks:
  - {name: L3, umask: 0x04}
  - {name: MEM, umask: 0x08}
- name: MEM_INST_RETIRED
  code: 0xd0
  counters: [0, 1, 2, 3]
  period: 100003
  default: ANY
  masks:
  - {name: STLB_HIT_ANY, umask: 0x0f}
  - {name: STLB_HIT_SWPF, umask: 0x0c, period: 1000003}
  - {name: STLB_MISS_ANY, umask: 0x17}
  - {name: STLB_MISS_SWPF, umask: 0x14, period: 1000003}
- name: MEM_LOAD_L3_HIT_RETIRED
  code: 0xd2
  counters: [0, 1, 2, 3]
  period: 20011
  masks:
  - {name: XSNP_FWD, umask: 0x10}
  - {name: XSNP_HITM, umask: 0x04}
  - {name: XSNP_MISS, umask: 0x01}
  - {name: XSNP_NO_FWD, umask: 0x02}
- name: MEM_LOAD_L3_MISS_RETIRED
  code: 0xd3
  counters: [0, 1, 2, 3]
  period: 100007
  masks:
  - {name: MEMSIDE_CACHE, umask: 0x100}
- name: MEM_LOAD_MISC_RETIRED
  code: 0xd4
  counters: [0, 1, 2, 3]
  period: 100007
  masks:
  - {name: UC, umask: 0x04}
- name: MEM_LOAD_RETIRED
  code: 0xd1
  counters: [0, 1, 2, 3]
  period: 1000003
  masks:
  - {name: FB_HIT, umask: 0x40, period: 100007}
  - {name: L1_HIT, umask: 0x101}
  - {name: L1_HIT_L0, umask: 0x01}
  - {name: L1_HIT_L1, umask: 0x100}
  - {name: L1_MISS, umask: 0x08, period: 200003}
  - {name: L2_HIT, umask: 0x02, period: 200003}
  - {name: L2_MISS, umask: 0x10, period: 100021}
  - {name: L3_HIT, umask: 0x04, period: 100021}
  - {name: L3_MISS, umask: 0x20, period: 50021}
- name: MEM_STORE_RETIRED
  code: 0x44
  masks:
  - {name: L2_HIT, umask: 0x01, period: 200003}
  - {name: MEMSIDE_CACHE, umask: 0x400, period: 100021}
- name: MEM_TRANS_RETIRED
  code: 0xcd
  counters: [2, 3, 4, 5, 6, 7, 8, 9]
  masks:
  - {name: LOAD_LATENCY_GT_1024, umask: 0x01, ldlat: 0x400, period: 53, notes: [alone]}
  - {name: LOAD_LATENCY_GT_128, umask: 0x01, ldlat: 0x80, period: 1009, notes: [alone]}
  - {name: LOAD_LATENCY_GT_16, umask: 0x01, ldlat: 0x10, period: 20011, notes: [alone]}
  - {name: LOAD_LATENCY_GT_2048, umask: 0x01, ldlat: 0x800, period: 23, notes: [alone]}
  - {name: LOAD_LATENCY_GT_256, umask: 0x01, ldlat: 0x100, period: 503, notes: [alone]}
  - {name: LOAD_LATENCY_GT_32, umask: 0x01, ldlat: 0x20, period: 100007, notes: [alone]}
  - {name: LOAD_LATENCY_GT_4, umask: 0x01, ldlat: 0x04, period: 100003, notes: [alone]}
  - {name: LOAD_LATENCY_GT_512, umask: 0x01, ldlat: 0x200, period: 101, notes: [alone]}
  - {name: LOAD_LATENCY_GT_64, umask: 0x01, ldlat: 0x40, period: 2003, notes: [alone]}
  - {name: LOAD_LATENCY_GT_8, umask: 0x01, ldlat: 0x08, period: 50021, notes: [alone]}
- name: OCR
  code: 0x2a
  period: 100003
  masks:
  - {name: COREWB_M.L3_HIT, umask: 0x01, offcore_rsp: 0x7e001e00008}
  - {name: COREWB_NONM.L3_HIT, umask: 0x01, offcore_rsp: 0x7e001e01000}
  - {name: DEMAND_DATA_RD.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10001}
  - {name: DEMAND_DATA_RD.DRAM, umask: 0x01, offcore_rsp: 0x1e780000001}
  - {name: DEMAND_DATA_RD.L3_HIT.SNOOP_HITM, umask: 0x01, offcore_rsp: 0x40001e00001}
  - {name: DEMAND_DATA_RD.L3_HIT.SNOOP_HIT_WITH_FWD, umask: 0x01, offcore_rsp: 0x20001e00001}
  - {name: DEMAND_DATA_RD.L3_MISS, umask: 0x01, offcore_rsp: 0x9e7fa000001}
  - {name: DEMAND_RFO.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10002}
  - {name: DEMAND_RFO.L3_HIT.SNOOP_HITM, umask: 0x01, offcore_rsp: 0x40001e00002}
  - {name: DEMAND_RFO.L3_MISS, umask: 0x01, offcore_rsp: 0x9e7fa000002}
  - {name: READS_TO_CORE.L3_HIT, umask: 0x01, offcore_rsp: 0x7e001e04477}
  - {name: STREAMING_WR.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10800}
- name: OFFCORE_REQUESTS
  code: 0x21
  period: 100003
  masks:
  - {name: ALL_REQUESTS, umask: 0x80}
  - {name: DATA_RD, umask: 0x08}
  - {name: DEMAND_CODE_RD, umask: 0x02}
  - {name: DEMAND_DATA_RD, umask: 0x01}
  - {name: DEMAND_RFO, umask: 0x04}
  - {name: L3_MISS_DEMAND_DATA_RD, umask: 0x10}
- name: OFFCORE_REQUESTS_OUTSTANDING
  code: 0x20
  counters: [0, 1, 2, 3]
  period: 1000003
  masks:
  - {name: CYCLES_WITH_DATA_RD, umask: 0x08, cmask: 1}
  - {name: CYCLES_WITH_DEMAND_CODE_RD, umask: 0x02, cmask: 1}
  - {name: CYCLES_WITH_DEMAND_DATA_RD, umask: 0x01, cmask: 1, period: 2000003}
  - {name: CYCLES_WITH_DEMAND_RFO, umask: 0x04, cmask: 1}
  - {name: CYCLES_WITH_L3_MISS_DEMAND_DATA_RD, umask: 0x10, cmask: 1}
  - {name: DATA_RD, umask: 0x08}
  - {name: DEMAND_CODE_RD, umask: 0x02}
  - {name: DEMAND_DATA_RD, umask: 0x01}
  - {name: DEMAND_RFO, umask: 0x04}
  - {name: L3_MISS_DEMAND_DATA_RD, umask: 0x10, period: 2000003}
- name: UOPS_DECODED
  code: 0x76
  period: 1000003
  masks:
  - {name: DEC0_UOPS, umask: 0x01}
