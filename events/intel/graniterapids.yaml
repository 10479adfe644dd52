name: Intel Granite Rapids
layout: intel
counters: 8
cpus:
- {vendor: GenuineIntel, family: 0x06, models: [0xad, 0xae]}
include: [intel/shared/redwoodcove]
events:
- name: EXE
  code: 0xb7
  period: 2000003
  masks:
  - {name: AMX_BUSY, umask: 0x02}
- name: FP_ARITH_INST_RETIRED
  code: 0xc7
  period: 100003
  masks:
  - {name: "512B_PACKED_DOUBLE", umask: 0x40}
  - {name: "512B_PACKED_SINGLE", umask: 0x80}
  - {name: "8_FLOPS", umask: 0x60}
- name: FP_ARITH_INST_RETIRED2
  code: 0xcf
  period: 100003
  masks:
  - {name: "128B_PACKED_HALF", umask: 0x04}
  - {name: "256B_PACKED_HALF", umask: 0x08}
  - {name: "512B_PACKED_HALF", umask: 0x10}
  - {name: COMPLEX_SCALAR_HALF, umask: 0x02}
  - {name: SCALAR, umask: 0x03}
  - {name: SCALAR_HALF, umask: 0x01}
  - {name: VECTOR, umask: 0x1c}
- name: FRONTEND_RETIRED
  code: 0xc6
  period: 100007
  masks:
  - {name: LATE_SWPF, umask: 0x03, frontend: 0x0a, notes: [alone]}
- name: HW_INTERRUPTS
  code: 0xcb
  period: 100003
  masks:
  - {name: MASKED, umask: 0x02}
  - {name: PENDING_AND_MASKED, umask: 0x04}
  - {name: RECEIVED, umask: 0x01, period: 203}
- name: INT_MISC
  code: 0xad
  period: 1000003
  masks:
  - {name: MBA_STALLS, umask: 0x20}
- name: MEM_LOAD_L3_MISS_RETIRED
  code: 0xd3
  counters: [0, 1, 2, 3]
  period: 100007
  masks:
  - {name: REMOTE_CXL_MEM, umask: 0x10}
  - {name: REMOTE_DRAM, umask: 0x02, period: 1000003}
  - {name: REMOTE_FWD, umask: 0x08}
  - {name: REMOTE_HITM, umask: 0x04, period: 1000003}
- name: MEM_LOAD_RETIRED
  code: 0xd1
  counters: [0, 1, 2, 3]
  period: 1000003
  masks:
  - {name: LOCAL_CXL_MEM, umask: 0x80}
- name: OCR
  code: 0x2a
  counters: [0, 1, 2, 3]
  period: 100003
  masks:
  - {name: DEMAND_CODE_RD.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10004}
  - {name: DEMAND_CODE_RD.DRAM, umask: 0x01, offcore_rsp: 0x73c000004}
  - {name: DEMAND_CODE_RD.L3_HIT, umask: 0x01, offcore_rsp: 0x3f803c0004}
  - {name: DEMAND_CODE_RD.L3_HIT.SNOOP_HITM, umask: 0x01, offcore_rsp: 0x10003c0004}
  - {name: DEMAND_CODE_RD.L3_MISS, umask: 0x01, offcore_rsp: 0x3fbfc00004}
  - {name: DEMAND_CODE_RD.LOCAL_DRAM, umask: 0x01, offcore_rsp: 0x104000004}
  - {name: DEMAND_DATA_RD.CXL_MEM, umask: 0x01, offcore_rsp: 0x703c00001}
  - {name: DEMAND_DATA_RD.DRAM, umask: 0x01, offcore_rsp: 0x73c000001}
  - {name: DEMAND_DATA_RD.L3_HIT, umask: 0x01, offcore_rsp: 0x3f803c0001}
  - {name: DEMAND_DATA_RD.L3_HIT.SNOOP_HIT_NO_FWD, umask: 0x01, offcore_rsp: 0x4003c0001}
  - {name: DEMAND_DATA_RD.LOCAL_CXL_MEM, umask: 0x01, offcore_rsp: 0x700c00001}
  - {name: DEMAND_DATA_RD.LOCAL_DRAM, umask: 0x01, offcore_rsp: 0x104000001}
  - {name: DEMAND_DATA_RD.REMOTE_CACHE.SNOOP_HITM, umask: 0x01, offcore_rsp: 0x1030000001}
  - {name: DEMAND_DATA_RD.REMOTE_CACHE.SNOOP_HIT_WITH_FWD, umask: 0x01, offcore_rsp: 0x830000001}
  - {name: DEMAND_DATA_RD.REMOTE_CXL_MEM, umask: 0x01, offcore_rsp: 0x703000001}
  - {name: DEMAND_DATA_RD.REMOTE_DRAM, umask: 0x01, offcore_rsp: 0x730000001}
  - {name: DEMAND_DATA_RD.SNC_CACHE.HITM, umask: 0x01, offcore_rsp: 0x1008000001}
  - {name: DEMAND_DATA_RD.SNC_CACHE.HIT_WITH_FWD, umask: 0x01, offcore_rsp: 0x808000001}
  - {name: DEMAND_RFO.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3f3ffc0002}
  - {name: DEMAND_RFO.CXL_MEM, umask: 0x01, offcore_rsp: 0x703c00002}
  - {name: DEMAND_RFO.DRAM, umask: 0x01, offcore_rsp: 0x73c000002}
  - {name: DEMAND_RFO.L3_HIT, umask: 0x01, offcore_rsp: 0x3f803c0002}
  - {name: DEMAND_RFO.L3_MISS, umask: 0x01, offcore_rsp: 0x3f3fc00002}
  - {name: DEMAND_RFO.LOCAL_CXL_MEM, umask: 0x01, offcore_rsp: 0x700c00002}
  - {name: DEMAND_RFO.LOCAL_DRAM, umask: 0x01, offcore_rsp: 0x104000002}
  - {name: DEMAND_RFO.REMOTE_CXL_MEM, umask: 0x01, offcore_rsp: 0x703000002}
  - {name: MODIFIED_WRITE.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10808}
  - {name: READS_TO_CORE.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3f3ffc4477}
  - {name: READS_TO_CORE.CXL_MEM, umask: 0x01, offcore_rsp: 0x703c04477}
  - {name: READS_TO_CORE.DRAM, umask: 0x01, offcore_rsp: 0x73c004477}
  - {name: READS_TO_CORE.L3_HIT, umask: 0x01, offcore_rsp: 0x3f003c4477}
  - {name: READS_TO_CORE.L3_HIT.SNOOP_HITM, umask: 0x01, offcore_rsp: 0x10003c4477}
  - {name: READS_TO_CORE.L3_MISS, umask: 0x01, offcore_rsp: 0x3f3fc04477}
  - {name: READS_TO_CORE.L3_MISS_LOCAL, umask: 0x01, offcore_rsp: 0x3f04c04477}
  - {name: READS_TO_CORE.L3_MISS_LOCAL_SOCKET, umask: 0x01, offcore_rsp: 0x70cc04477}
  - {name: READS_TO_CORE.LOCAL_CXL_MEM, umask: 0x01, offcore_rsp: 0x700c04477}
  - {name: READS_TO_CORE.LOCAL_DRAM, umask: 0x01, offcore_rsp: 0x104004477}
  - {name: READS_TO_CORE.LOCAL_SOCKET_DRAM, umask: 0x01, offcore_rsp: 0x70c004477}
  - {name: READS_TO_CORE.REMOTE, umask: 0x01, offcore_rsp: 0x3f33004477}
  - {name: READS_TO_CORE.REMOTE_CACHE.SNOOP_FWD, umask: 0x01, offcore_rsp: 0x1830004477}
  - {name: READS_TO_CORE.REMOTE_CACHE.SNOOP_HITM, umask: 0x01, offcore_rsp: 0x1030004477}
  - {name: READS_TO_CORE.REMOTE_CACHE.SNOOP_HIT_WITH_FWD, umask: 0x01, offcore_rsp: 0x830004477}
  - {name: READS_TO_CORE.REMOTE_CXL_MEM, umask: 0x01, offcore_rsp: 0x703004477}
  - {name: READS_TO_CORE.REMOTE_DRAM, umask: 0x01, offcore_rsp: 0x730004477}
  - {name: READS_TO_CORE.REMOTE_MEMORY, umask: 0x01, offcore_rsp: 0x733004477}
  - {name: READS_TO_CORE.SNC_CACHE.HITM, umask: 0x01, offcore_rsp: 0x1008004477}
  - {name: READS_TO_CORE.SNC_CACHE.HIT_WITH_FWD, umask: 0x01, offcore_rsp: 0x808004477}
  - {name: RFO_TO_CORE.L3_HIT_M, umask: 0x01, offcore_rsp: 0x1f80040022}
  - {name: WRITE_ESTIMATE.MEMORY, umask: 0x01, offcore_rsp: 0xfbff80822}
- name: OFFCORE_REQUESTS
  code: 0x21
  counters: [0, 1, 2, 3]
  period: 100003
  masks:
  - {name: MEM_UC, umask: 0x20}
- name: RTM_RETIRED
  code: 0xc9
  period: 100003
  masks:
  - {name: ABORTED, umask: 0x04}
  - {name: ABORTED_EVENTS, umask: 0x80}
  - {name: ABORTED_MEM, umask: 0x08}
  - {name: ABORTED_MEMTYPE, umask: 0x40}
  - {name: ABORTED_UNFRIENDLY, umask: 0x20}
  - {name: COMMIT, umask: 0x02}
  - {name: START, umask: 0x01}
- name: TX_MEM
  code: 0x54
  counters: [0, 1, 2, 3]
  period: 100003
  masks:
  - {name: ABORT_CAPACITY_READ, umask: 0x80}
  - {name: ABORT_CAPACITY_WRITE, umask: 0x02}
  - {name: ABORT_CONFLICT, umask: 0x01}
