# What icelake and rocketlake have in common.
events:
- name: CYCLE_ACTIVITY
  code: 0xa3
  counters: [0, 1, 2, 3]
  period: 1000003
  masks:
  - {name: CYCLES_L3_MISS, umask: 0x02, cmask: 2}
- name: HLE_RETIRED
  code: 0xc8
  period: 100003
  masks:
  - {name: ABORTED, umask: 0x04}
  - {name: ABORTED_EVENTS, umask: 0x80}
  - {name: ABORTED_MEM, umask: 0x08}
  - {name: ABORTED_UNFRIENDLY, umask: 0x20}
  - {name: COMMIT, umask: 0x02}
  - {name: START, umask: 0x01}
- name: IDQ
  code: 0x79
  counters: [0, 1, 2, 3]
  period: 2000003
  masks:
  - {name: MS_CYCLES_ANY, umask: 0x30, cmask: 1}
- name: INST_RETIRED
  code: 0xc0
  period: 1000003
  default: ANY
  masks:
  - {name: STALL_CYCLES, umask: 0x01, cmask: 1, inv: true}
- name: L2_RQSTS
  code: 0x24
  counters: [0, 1, 2, 3]
  period: 200003
  masks:
  - {name: ALL_DEMAND_MISS, umask: 0x27}
  - {name: ALL_DEMAND_REFERENCES, umask: 0xe7}
- name: MEM_LOAD_L3_HIT_RETIRED
  code: 0xd2
  counters: [0, 1, 2, 3]
  period: 20011
  masks:
  - {name: XSNP_HIT, umask: 0x02}
  - {name: XSNP_HITM, umask: 0x04}
- name: OCR
  code: 0xb7
  counters: [0, 1, 2, 3]
  period: 100003
  masks:
  - {name: DEMAND_CODE_RD.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10004}
  - {name: DEMAND_CODE_RD.DRAM, umask: 0x01, offcore_rsp: 0x184000004}
  - {name: DEMAND_CODE_RD.L3_HIT.ANY, umask: 0x01, offcore_rsp: 0x3fc03c0004}
  - {name: DEMAND_CODE_RD.L3_HIT.SNOOP_HITM, umask: 0x01, offcore_rsp: 0x10003c0004}
  - {name: DEMAND_CODE_RD.L3_HIT.SNOOP_HIT_NO_FWD, umask: 0x01, offcore_rsp: 0x4003c0004}
  - {name: DEMAND_CODE_RD.L3_HIT.SNOOP_MISS, umask: 0x01, offcore_rsp: 0x2003c0004}
  - {name: DEMAND_CODE_RD.L3_HIT.SNOOP_NOT_NEEDED, umask: 0x01, offcore_rsp: 0x1003c0004}
  - {name: DEMAND_CODE_RD.L3_HIT.SNOOP_SENT, umask: 0x01, offcore_rsp: 0x1e003c0004}
  - {name: DEMAND_CODE_RD.L3_MISS, umask: 0x01, offcore_rsp: 0x3fffc00004}
  - {name: DEMAND_CODE_RD.LOCAL_DRAM, umask: 0x01, offcore_rsp: 0x184000004}
  - {name: DEMAND_DATA_RD.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10001}
  - {name: DEMAND_DATA_RD.DRAM, umask: 0x01, offcore_rsp: 0x184000001}
  - {name: DEMAND_DATA_RD.L3_HIT.ANY, umask: 0x01, offcore_rsp: 0x3fc03c0001}
  - {name: DEMAND_DATA_RD.L3_HIT.SNOOP_HIT_NO_FWD, umask: 0x01, offcore_rsp: 0x4003c0001}
  - {name: DEMAND_DATA_RD.L3_HIT.SNOOP_MISS, umask: 0x01, offcore_rsp: 0x2003c0001}
  - {name: DEMAND_DATA_RD.L3_HIT.SNOOP_NOT_NEEDED, umask: 0x01, offcore_rsp: 0x1003c0001}
  - {name: DEMAND_DATA_RD.L3_HIT.SNOOP_SENT, umask: 0x01, offcore_rsp: 0x1e003c0001}
  - {name: DEMAND_DATA_RD.L3_MISS, umask: 0x01, offcore_rsp: 0x3fffc00001}
  - {name: DEMAND_DATA_RD.LOCAL_DRAM, umask: 0x01, offcore_rsp: 0x184000001}
  - {name: DEMAND_RFO.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10002}
  - {name: DEMAND_RFO.DRAM, umask: 0x01, offcore_rsp: 0x184000002}
  - {name: DEMAND_RFO.L3_HIT.ANY, umask: 0x01, offcore_rsp: 0x3fc03c0002}
  - {name: DEMAND_RFO.L3_HIT.SNOOP_HIT_NO_FWD, umask: 0x01, offcore_rsp: 0x4003c0002}
  - {name: DEMAND_RFO.L3_HIT.SNOOP_MISS, umask: 0x01, offcore_rsp: 0x2003c0002}
  - {name: DEMAND_RFO.L3_HIT.SNOOP_NOT_NEEDED, umask: 0x01, offcore_rsp: 0x1003c0002}
  - {name: DEMAND_RFO.L3_HIT.SNOOP_SENT, umask: 0x01, offcore_rsp: 0x1e003c0002}
  - {name: DEMAND_RFO.L3_MISS, umask: 0x01, offcore_rsp: 0x3fffc00002}
  - {name: DEMAND_RFO.LOCAL_DRAM, umask: 0x01, offcore_rsp: 0x184000002}
  - {name: HWPF_L1D_AND_SWPF.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10400}
  - {name: HWPF_L1D_AND_SWPF.DRAM, umask: 0x01, offcore_rsp: 0x184000400}
  - {name: HWPF_L1D_AND_SWPF.L3_HIT.ANY, umask: 0x01, offcore_rsp: 0x3fc03c0400}
  - {name: HWPF_L1D_AND_SWPF.L3_HIT.SNOOP_MISS, umask: 0x01, offcore_rsp: 0x2003c0400}
  - {name: HWPF_L1D_AND_SWPF.L3_HIT.SNOOP_NOT_NEEDED, umask: 0x01, offcore_rsp: 0x1003c0400}
  - {name: HWPF_L1D_AND_SWPF.L3_MISS, umask: 0x01, offcore_rsp: 0x3fffc00400}
  - {name: HWPF_L1D_AND_SWPF.LOCAL_DRAM, umask: 0x01, offcore_rsp: 0x184000400}
  - {name: HWPF_L2_DATA_RD.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10010}
  - {name: HWPF_L2_DATA_RD.DRAM, umask: 0x01, offcore_rsp: 0x184000010}
  - {name: HWPF_L2_DATA_RD.L3_HIT.ANY, umask: 0x01, offcore_rsp: 0x3fc03c0010}
  - {name: HWPF_L2_DATA_RD.L3_HIT.SNOOP_HITM, umask: 0x01, offcore_rsp: 0x10003c0010}
  - {name: HWPF_L2_DATA_RD.L3_HIT.SNOOP_HIT_NO_FWD, umask: 0x01, offcore_rsp: 0x4003c0010}
  - {name: HWPF_L2_DATA_RD.L3_HIT.SNOOP_MISS, umask: 0x01, offcore_rsp: 0x2003c0010}
  - {name: HWPF_L2_DATA_RD.L3_HIT.SNOOP_NOT_NEEDED, umask: 0x01, offcore_rsp: 0x1003c0010}
  - {name: HWPF_L2_DATA_RD.L3_HIT.SNOOP_SENT, umask: 0x01, offcore_rsp: 0x1e003c0010}
  - {name: HWPF_L2_DATA_RD.L3_MISS, umask: 0x01, offcore_rsp: 0x3fffc00010}
  - {name: HWPF_L2_DATA_RD.LOCAL_DRAM, umask: 0x01, offcore_rsp: 0x184000010}
  - {name: HWPF_L2_RFO.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10020}
  - {name: HWPF_L2_RFO.DRAM, umask: 0x01, offcore_rsp: 0x184000020}
  - {name: HWPF_L2_RFO.L3_HIT.ANY, umask: 0x01, offcore_rsp: 0x3fc03c0020}
  - {name: HWPF_L2_RFO.L3_HIT.SNOOP_HITM, umask: 0x01, offcore_rsp: 0x10003c0020}
  - {name: HWPF_L2_RFO.L3_HIT.SNOOP_HIT_NO_FWD, umask: 0x01, offcore_rsp: 0x4003c0020}
  - {name: HWPF_L2_RFO.L3_HIT.SNOOP_MISS, umask: 0x01, offcore_rsp: 0x2003c0020}
  - {name: HWPF_L2_RFO.L3_HIT.SNOOP_NOT_NEEDED, umask: 0x01, offcore_rsp: 0x1003c0020}
  - {name: HWPF_L2_RFO.L3_HIT.SNOOP_SENT, umask: 0x01, offcore_rsp: 0x1e003c0020}
  - {name: HWPF_L2_RFO.L3_MISS, umask: 0x01, offcore_rsp: 0x3fffc00020}
  - {name: HWPF_L2_RFO.LOCAL_DRAM, umask: 0x01, offcore_rsp: 0x184000020}
  - {name: HWPF_L3.L3_HIT.ANY, umask: 0x01, offcore_rsp: 0x3fc03c2380}
  - {name: OTHER.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x18000}
  - {name: OTHER.DRAM, umask: 0x01, offcore_rsp: 0x184008000}
  - {name: OTHER.L3_HIT.SNOOP_HIT_NO_FWD, umask: 0x01, offcore_rsp: 0x4003c8000}
  - {name: OTHER.L3_HIT.SNOOP_MISS, umask: 0x01, offcore_rsp: 0x2003c8000}
  - {name: OTHER.L3_HIT.SNOOP_NOT_NEEDED, umask: 0x01, offcore_rsp: 0x1003c8000}
  - {name: OTHER.L3_HIT.SNOOP_SENT, umask: 0x01, offcore_rsp: 0x1e003c8000}
  - {name: OTHER.L3_MISS, umask: 0x01, offcore_rsp: 0x3fffc08000}
  - {name: OTHER.LOCAL_DRAM, umask: 0x01, offcore_rsp: 0x184008000}
  - {name: STREAMING_WR.DRAM, umask: 0x01, offcore_rsp: 0x184000800}
  - {name: STREAMING_WR.L3_HIT.ANY, umask: 0x01, offcore_rsp: 0x3fc03c0800}
  - {name: STREAMING_WR.L3_MISS, umask: 0x01, offcore_rsp: 0x3fffc00800}
  - {name: STREAMING_WR.LOCAL_DRAM, umask: 0x01, offcore_rsp: 0x184000800}
- name: OFFCORE_REQUESTS_OUTSTANDING
  code: 0x60
  counters: [0, 1, 2, 3]
  period: 1000003
  masks:
  - {name: CYCLES_WITH_L3_MISS_DEMAND_DATA_RD, umask: 0x10, cmask: 1}
  - {name: DEMAND_RFO, umask: 0x04}
- name: TX_MEM
  code: 0x54
  counters: [0, 1, 2, 3]
  period: 100003
  masks:
  - {name: ABORT_HLE_ELISION_BUFFER_MISMATCH, umask: 0x10}
  - {name: ABORT_HLE_ELISION_BUFFER_NOT_EMPTY, umask: 0x08}
  - {name: ABORT_HLE_ELISION_BUFFER_UNSUPPORTED_ALIGNMENT, umask: 0x20}
  - {name: ABORT_HLE_STORE_TO_ELIDED_LOCK, umask: 0x04}
  - {name: HLE_ELISION_BUFFER_FULL, umask: 0x40}
- name: UOPS_EXECUTED
  code: 0xb1
  period: 2000003
  masks:
  - {name: CORE, umask: 0x02}
