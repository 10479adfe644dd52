name: Intel Nova Lake P-core (Coyote Cove)
layout: intel
counters: 8
cpus:
- {vendor: GenuineIntel, family: 0x12, models: [0x01, 0x03], pmu: cpu_core}
include: [intel/shared/cougarcove]
events:
- name: EXE_RETIRED
  code: 0xdf
  period: 2000003
  default: ANY
  masks:
  - {name: ANY, umask: 0x03}
  - {name: CMOV_NTAKEN, umask: 0x02}
  - {name: CMOV_TAKEN, umask: 0x01}
- name: FP_ARITH_DISPATCHED
  code: 0xb3
  period: 2000003
  masks:
  - {name: V4, umask: 0x10}
  - {name: V5, umask: 0x20}
- name: FP_ARITH_INST_RETIRED
  code: 0xc8
  period: 100003
  masks:
  - {name: "128B_PACKED_DOUBLE", umask: 0x04}
  - {name: "128B_PACKED_SINGLE", umask: 0x08}
  - {name: "256B_PACKED_DOUBLE", umask: 0x10}
  - {name: "256B_PACKED_SINGLE", umask: 0x20}
  - {name: "512B_PACKED_DOUBLE", umask: 0x40}
  - {name: "512B_PACKED_SINGLE", umask: 0x80}
  - {name: SCALAR_DOUBLE, umask: 0x01}
  - {name: SCALAR_SINGLE, umask: 0x02}
  - {name: VECTOR_128B, umask: 0x40c}
  - {name: VECTOR_256B, umask: 0x830}
  - {name: VECTOR_512B, umask: 0x10c0}
- name: FP_ARITH_OPS_RETIRED
  code: 0xc7
  period: 100003
  masks:
  - {name: "512B_PACKED_DOUBLE", umask: 0x40}
  - {name: "512B_PACKED_SINGLE", umask: 0x80}
  - {name: "8_FLOPS", umask: 0x460}
  - {name: VECTOR_128B, umask: 0x40c}
  - {name: VECTOR_256B, umask: 0x830}
  - {name: VECTOR_512B, umask: 0x10c0}
- name: HW_INTERRUPTS
  code: 0xcb
  period: 100003
  masks:
  - {name: MASKED, umask: 0x02}
  - {name: PENDING_AND_MASKED, umask: 0x04}
  - {name: RECEIVED, umask: 0x01, period: 203}
- name: IDQ_BUBBLES
  code: 0x9c
  period: 1000003
  masks:
  - {name: BW_STARVATION, umask: 0x02}
- name: INST_DECODED
  code: 0x75
  counters: [0, 1, 2, 3]
  period: 2000003
  masks:
  - {name: DEC_BW_3MU, umask: 0x02}
- name: INT_MISC
  code: 0xad
  period: 1000003
  masks:
  - {name: BPCLEAR_BUBBLES, umask: 0x40, frontend: 0x0b, notes: [alone]}
  - {name: UNKNOWN_BRANCH, umask: 0x40, cmask: 1, edge: true, frontend: 0x07, notes: [alone]}
  - {name: UNKNOWN_BRANCH_BUBBLES, umask: 0x40, frontend: 0x07, notes: [alone]}
- name: L1D_PENDING
  code: 0x48
  counters: [0, 1, 2, 3]
  period: 1000003
  masks:
  - {name: LOAD, umask: 0x01}
  - {name: LOAD_CYCLES, umask: 0x01, cmask: 1}
- name: L2_LINES_IN
  code: 0x25
  period: 100003
  masks:
  - {name: ALL, umask: 0x3f}
- name: L2_REQUEST
  code: 0x24
  period: 200003
  default: ALL
  masks:
  - {name: ALL_CODE_RD, umask: 0xe4}
  - {name: ALL_DEMAND_DATA_RD, umask: 0xe1}
  - {name: CODE_RD_HIT, umask: 0x44}
  - {name: CODE_RD_MISS, umask: 0x24}
  - {name: DEMAND_DATA_RD_HIT, umask: 0x41}
  - {name: DEMAND_DATA_RD_MISS, umask: 0x21}
  - {name: RFO_HIT, umask: 0x42}
  - {name: RFO_MISS, umask: 0x22}
- name: L2_TRANS
  code: 0x23
  period: 200003
  masks:
  - {name: L1D_WB, umask: 0x10}
- name: MEMORY_ACTIVITY
  code: 0x47
  period: 1000003
  masks:
  - {name: STALLS_L3_MISS, umask: 0x48}
- name: MEMORY_STALLS
  code: 0x46
  counters: [0, 1, 2, 3]
  period: 1000003
  masks:
  - {name: L3, umask: 0x04}
  - {name: MEM, umask: 0x08}
- name: MEM_LOAD_L2_MISS_RETIRED
  code: 0xd6
  counters: [0, 1, 2, 3]
  period: 100021
  masks:
  - {name: L3_HIT_SAME_CBB, umask: 0x01, offcore_rsp: 0xed000400000001}
  - {name: L3_HIT_SAME_CBB_SNP_HIT_NO_FWD, umask: 0x01, offcore_rsp: 0x4d000400000001}
  - {name: L3_MISS, umask: 0x01, offcore_rsp: 0xff03f000000001}
  - {name: MEM_REGION_1, umask: 0x01, offcore_rsp: 0xf5020000000001}
- name: MEM_LOAD_MISC_RETIRED
  code: 0xd4
  counters: [0, 1, 2, 3]
  period: 100007
  masks:
  - {name: UC, umask: 0x02}
- name: MEM_LOAD_RETIRED
  code: 0xd1
  counters: [0, 1, 2, 3]
  period: 1000003
  masks:
  - {name: FB_HIT, umask: 0x08, period: 100007}
  - {name: L1_HIT, umask: 0x06}
  - {name: L1_HIT_L0, umask: 0x02}
  - {name: L1_HIT_L1, umask: 0x04}
  - {name: L1_MISS, umask: 0x10, period: 200003}
  - {name: L2_HIT_LOCAL, umask: 0x20, period: 50021}
  - {name: L2_MISS, umask: 0x8000, period: 100021}
- name: MEM_STORE_RETIRED
  code: 0x44
  period: 200003
  masks:
  - {name: L2_HIT_LOCAL, umask: 0x20}
- name: MEM_TRANS_RETIRED
  code: 0xcd
  counters: [2, 3, 4, 5, 6, 7]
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
- name: PORT_PUSHOUT
  code: 0xab
  period: 1000003
  masks:
  - {name: INTEGER, umask: 0x01}
  - {name: VECTOR, umask: 0x02}
- name: PORT_READY
  code: 0xaa
  period: 1000003
  masks:
  - {name: VECTOR, umask: 0x02}
- name: STALL_CORE_BOUND
  code: 0xa9
  period: 1000003
  masks:
  - {name: GENERAL, umask: 0x20}
  - {name: MEM_ADDRESS, umask: 0x04}
  - {name: MEM_RESOURCE, umask: 0x14}
  - {name: SERIALIZATION, umask: 0x08}
  - {name: VECTOR, umask: 0x02}
- name: UOPS_DECODED
  code: 0x76
  period: 1000003
  masks:
  - {name: HEAVY_INST_UOPS, umask: 0x01}
