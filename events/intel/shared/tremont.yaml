# What elkhartlake and snowridgex have in common.
events:
- name: BACLEARS
  code: 0xe6
  period: 200003
  default: ANY
  masks:
  - {name: ANY, umask: 0x01}
  - {name: COND, umask: 0x10}
  - {name: INDIRECT, umask: 0x02}
  - {name: RETURN, umask: 0x08}
  - {name: UNCOND, umask: 0x04}
- name: BR_INST_RETIRED
  code: 0xc4
  period: 200003
  default: ALL_BRANCHES
  masks:
  - {name: ALL_BRANCHES, umask: 0x00}
  - {name: CALL, umask: 0xf9}
  - {name: FAR_BRANCH, umask: 0xbf}
  - {name: IND_CALL, umask: 0xfb}
  - {name: JCC, umask: 0x7e}
  - {name: NON_RETURN_IND, umask: 0xeb}
  - {name: REL_CALL, umask: 0xfd}
  - {name: RETURN, umask: 0xf7}
  - {name: TAKEN_JCC, umask: 0xfe}
- name: BR_MISP_RETIRED
  code: 0xc5
  period: 200003
  default: ALL_BRANCHES
  masks:
  - {name: ALL_BRANCHES, umask: 0x00}
  - {name: IND_CALL, umask: 0xfb}
  - {name: JCC, umask: 0x7e}
  - {name: NON_RETURN_IND, umask: 0xeb}
  - {name: RETURN, umask: 0xf7}
  - {name: TAKEN_JCC, umask: 0xfe}
- name: BTCLEAR
  code: 0xe8
  period: 200003
  masks:
  - {name: ANY, umask: 0x00}
- name: BUS_LOCK
  code: 0x63
  period: 200003
  default: ALL
  masks:
  - {name: ALL, umask: 0x00, edge: true, notes: [deprecated]}
  - {name: BLOCK_CYCLES, umask: 0x02}
  - {name: CYCLES_OTHER_BLOCK, umask: 0x02, notes: [deprecated]}
  - {name: CYCLES_SELF_BLOCK, umask: 0x01, notes: [deprecated]}
  - {name: LOCK_CYCLES, umask: 0x01}
  - {name: SELF_LOCKS, umask: 0x00, edge: true}
- name: C0_STALLS
  code: 0x34
  period: 200003
  masks:
  - {name: LOAD_DRAM_HIT, umask: 0x04, notes: [deprecated]}
  - {name: LOAD_L2_HIT, umask: 0x01, notes: [deprecated]}
  - {name: LOAD_LLC_HIT, umask: 0x02, notes: [deprecated]}
- name: CORE_REJECT_L2Q
  code: 0x31
  period: 200003
  masks:
  - {name: ANY, umask: 0x00}
- name: CPU_CLK_UNHALTED
  code: 0x3c
  period: 2000003
  default: CORE
  masks:
  - {name: CORE, umask: 0x00, fixed: 1}
  - {name: CORE_P, umask: 0x00}
  - {name: REF, umask: 0x01}
  - {name: REF_TSC, code: 0x00, umask: 0x03, fixed: 2}
  - {name: REF_TSC_P, umask: 0x01}
- name: CYCLES_DIV_BUSY
  code: 0xcd
  period: 200003
  default: ANY
  masks:
  - {name: ANY, umask: 0x00, period: 2000003, notes: [deprecated]}
  - {name: FPDIV, umask: 0x02}
  - {name: IDIV, umask: 0x01}
- name: DECODE_RESTRICTION
  code: 0xe9
  period: 200003
  masks:
  - {name: PREDECODE_WRONG, umask: 0x01}
- name: DL1
  code: 0x51
  period: 200003
  masks:
  - {name: DIRTY_EVICTION, umask: 0x01}
- name: DTLB_LOAD_MISSES
  code: 0x08
  period: 200003
  masks:
  - {name: PDE_CACHE_MISS, umask: 0x80}
  - {name: STLB_HIT, umask: 0x20}
  - {name: WALK_COMPLETED, umask: 0x0e}
  - {name: WALK_COMPLETED_1G, umask: 0x08}
  - {name: WALK_COMPLETED_2M_4M, umask: 0x04}
  - {name: WALK_COMPLETED_4K, umask: 0x02}
  - {name: WALK_PENDING, umask: 0x10}
- name: DTLB_STORE_MISSES
  code: 0x49
  period: 2000003
  masks:
  - {name: PDE_CACHE_MISS, umask: 0x80}
  - {name: STLB_HIT, umask: 0x20}
  - {name: WALK_COMPLETED, umask: 0x0e, period: 200003}
  - {name: WALK_COMPLETED_1G, umask: 0x08, period: 200003}
  - {name: WALK_COMPLETED_2M_4M, umask: 0x04}
  - {name: WALK_COMPLETED_4K, umask: 0x02}
  - {name: WALK_PENDING, umask: 0x10, period: 200003}
- name: EPT
  code: 0x4f
  period: 2000003
  masks:
  - {name: EPDE_HIT, umask: 0x01}
  - {name: EPDE_MISS, umask: 0x02}
  - {name: EPDPE_HIT, umask: 0x04}
  - {name: EPDPE_MISS, umask: 0x08}
  - {name: WALK_PENDING, umask: 0x10, period: 200003}
- name: HW_INTERRUPTS
  code: 0xcb
  period: 200003
  masks:
  - {name: MASKED, umask: 0x02}
  - {name: PENDING_AND_MASKED, umask: 0x04}
  - {name: RECEIVED, umask: 0x01, period: 203}
- name: ICACHE
  code: 0x80
  period: 200003
  masks:
  - {name: ACCESSES, umask: 0x03}
  - {name: HIT, umask: 0x01}
  - {name: MISSES, umask: 0x02}
- name: INST_RETIRED
  code: 0xc0
  period: 2000003
  default: ANY
  masks:
  - {name: ANY, umask: 0x00, fixed: 0}
  - {name: ANY_P, umask: 0x00}
- name: ITLB
  code: 0x81
  period: 200003
  masks:
  - {name: FILLS, umask: 0x04}
- name: ITLB_MISSES
  code: 0x85
  period: 2000003
  masks:
  - {name: PDE_CACHE_MISS, umask: 0x80}
  - {name: STLB_HIT, umask: 0x20}
  - {name: WALK_COMPLETED, umask: 0x0e, period: 200003}
  - {name: WALK_COMPLETED_1G, umask: 0x08, period: 200003}
  - {name: WALK_COMPLETED_2M_4M, umask: 0x04}
  - {name: WALK_COMPLETED_4K, umask: 0x02}
  - {name: WALK_PENDING, umask: 0x10, period: 200003}
- name: L2_REJECT_XQ
  code: 0x30
  period: 200003
  masks:
  - {name: ANY, umask: 0x00}
- name: L2_REQUEST
  code: 0x24
  period: 200003
  default: ALL
  masks:
  - {name: ALL, umask: 0x00}
  - {name: HIT, umask: 0x02}
  - {name: MISS, umask: 0x01}
  - {name: REJECTS, umask: 0x04}
- name: LD_BLOCKS
  code: 0x03
  period: 1000003
  default: ALL
  masks:
  - {name: "4K_ALIAS", umask: 0x04}
  - {name: ALL, umask: 0x10}
  - {name: DATA_UNKNOWN, umask: 0x01}
  - {name: DTLB_MISS, umask: 0x08}
  - {name: STORE_FORWARD, umask: 0x02}
- name: LONGEST_LAT_CACHE
  code: 0x2e
  period: 200003
  masks:
  - {name: MISS, umask: 0x41}
  - {name: REFERENCE, umask: 0x4f}
- name: MACHINE_CLEARS
  code: 0xc3
  period: 20003
  default: ANY
  masks:
  - {name: ANY, umask: 0x00}
  - {name: DISAMBIGUATION, umask: 0x08}
  - {name: FP_ASSIST, umask: 0x04}
  - {name: MEMORY_ORDERING, umask: 0x02}
  - {name: PAGE_FAULT, umask: 0x20}
  - {name: SMC, umask: 0x01}
- name: MEM_BOUND_STALLS
  code: 0x34
  period: 200003
  masks:
  - {name: IFETCH, umask: 0x38}
  - {name: IFETCH_DRAM_HIT, umask: 0x20}
  - {name: IFETCH_L2_HIT, umask: 0x08}
  - {name: IFETCH_LLC_HIT, umask: 0x10}
  - {name: LOAD, umask: 0x07}
  - {name: LOAD_DRAM_HIT, umask: 0x04}
  - {name: LOAD_L2_HIT, umask: 0x01}
  - {name: LOAD_LLC_HIT, umask: 0x02}
  - {name: STORE_BUFFER_FULL, umask: 0x40}
- name: MEM_LOAD_UOPS_RETIRED
  code: 0xd1
  period: 200003
  masks:
  - {name: DRAM_HIT, umask: 0x80}
  - {name: HITM, umask: 0x20}
  - {name: L1_HIT, umask: 0x01}
  - {name: L1_MISS, umask: 0x08}
  - {name: L2_HIT, umask: 0x02}
  - {name: L2_MISS, umask: 0x10}
  - {name: L3_HIT, umask: 0x04}
- name: MEM_UOPS_RETIRED
  code: 0xd0
  period: 200003
  default: ALL
  masks:
  - {name: ALL, umask: 0x83}
  - {name: ALL_LOADS, umask: 0x81}
  - {name: ALL_STORES, umask: 0x82}
  - {name: DTLB_MISS, umask: 0x13}
  - {name: DTLB_MISS_LOADS, umask: 0x11}
  - {name: DTLB_MISS_STORES, umask: 0x12}
  - {name: LOCK_LOADS, umask: 0x21}
  - {name: SPLIT, umask: 0x43}
  - {name: SPLIT_LOADS, umask: 0x41}
  - {name: SPLIT_STORES, umask: 0x42}
- name: MISALIGN_MEM_REF
  code: 0x13
  period: 200003
  masks:
  - {name: LOAD_PAGE_SPLIT, umask: 0x02}
  - {name: STORE_PAGE_SPLIT, umask: 0x04}
- name: OCR
  code: 0xb7
  period: 100003
  masks:
  - {name: ALL_CODE_RD.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10044}
  - {name: ALL_CODE_RD.DRAM, umask: 0x01, offcore_rsp: 0x184000044}
  - {name: ALL_CODE_RD.L3_HIT, umask: 0x01, offcore_rsp: 0x1f803c0044}
  - {name: ALL_CODE_RD.L3_HIT.SNOOP_HITM, umask: 0x01, offcore_rsp: 0x10003c0044}
  - {name: ALL_CODE_RD.L3_HIT.SNOOP_HIT_NO_FWD, umask: 0x01, offcore_rsp: 0x4003c0044}
  - {name: ALL_CODE_RD.L3_HIT.SNOOP_HIT_WITH_FWD, umask: 0x01, offcore_rsp: 0x8003c0044}
  - {name: ALL_CODE_RD.L3_HIT.SNOOP_MISS, umask: 0x01, offcore_rsp: 0x2003c0044}
  - {name: ALL_CODE_RD.L3_HIT.SNOOP_NOT_NEEDED, umask: 0x01, offcore_rsp: 0x1003c0044}
  - {name: ALL_CODE_RD.L3_MISS, umask: 0x01, offcore_rsp: 0x2184000044}
  - {name: ALL_CODE_RD.L3_MISS_LOCAL, umask: 0x01, offcore_rsp: 0x2184000044}
  - {name: ALL_CODE_RD.LOCAL_DRAM, umask: 0x01, offcore_rsp: 0x184000044}
  - {name: ALL_CODE_RD.OUTSTANDING, umask: 0x01, offcore_rsp: 0x8000000000000044}
  - {name: COREWB_M.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3000000010000}
  - {name: COREWB_M.L3_HIT, umask: 0x01, offcore_rsp: 0x3001f803c0000}
  - {name: COREWB_M.L3_MISS, umask: 0x01, offcore_rsp: 0x3002184000000}
  - {name: COREWB_M.L3_MISS_LOCAL, umask: 0x01, offcore_rsp: 0x3002184000000}
  - {name: COREWB_M.OUTSTANDING, umask: 0x01, offcore_rsp: 0x8003000000000000}
  - {name: DEMAND_CODE_RD.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10004}
  - {name: DEMAND_CODE_RD.DRAM, umask: 0x01, offcore_rsp: 0x184000004}
  - {name: DEMAND_CODE_RD.L3_HIT, umask: 0x01, offcore_rsp: 0x1f803c0004}
  - {name: DEMAND_CODE_RD.L3_HIT.SNOOP_HITM, umask: 0x01, offcore_rsp: 0x10003c0004}
  - {name: DEMAND_CODE_RD.L3_HIT.SNOOP_HIT_NO_FWD, umask: 0x01, offcore_rsp: 0x4003c0004}
  - {name: DEMAND_CODE_RD.L3_HIT.SNOOP_HIT_WITH_FWD, umask: 0x01, offcore_rsp: 0x8003c0004}
  - {name: DEMAND_CODE_RD.L3_HIT.SNOOP_MISS, umask: 0x01, offcore_rsp: 0x2003c0004}
  - {name: DEMAND_CODE_RD.L3_HIT.SNOOP_NOT_NEEDED, umask: 0x01, offcore_rsp: 0x1003c0004}
  - {name: DEMAND_CODE_RD.L3_MISS, umask: 0x01, offcore_rsp: 0x2184000004}
  - {name: DEMAND_CODE_RD.L3_MISS_LOCAL, umask: 0x01, offcore_rsp: 0x2184000004}
  - {name: DEMAND_CODE_RD.LOCAL_DRAM, umask: 0x01, offcore_rsp: 0x184000004}
  - {name: DEMAND_DATA_AND_L1PF_RD.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10001}
  - {name: DEMAND_DATA_AND_L1PF_RD.DRAM, umask: 0x01, offcore_rsp: 0x184000001}
  - {name: DEMAND_DATA_AND_L1PF_RD.L3_HIT, umask: 0x01, offcore_rsp: 0x1f803c0001}
  - {name: DEMAND_DATA_AND_L1PF_RD.L3_HIT.SNOOP_HITM, umask: 0x01, offcore_rsp: 0x10003c0001}
  - {name: DEMAND_DATA_AND_L1PF_RD.L3_HIT.SNOOP_HIT_NO_FWD, umask: 0x01, offcore_rsp: 0x4003c0001}
  - {name: DEMAND_DATA_AND_L1PF_RD.L3_HIT.SNOOP_HIT_WITH_FWD, umask: 0x01, offcore_rsp: 0x8003c0001}
  - {name: DEMAND_DATA_AND_L1PF_RD.L3_HIT.SNOOP_MISS, umask: 0x01, offcore_rsp: 0x2003c0001}
  - {name: DEMAND_DATA_AND_L1PF_RD.L3_HIT.SNOOP_NOT_NEEDED, umask: 0x01, offcore_rsp: 0x1003c0001}
  - {name: DEMAND_DATA_AND_L1PF_RD.L3_MISS, umask: 0x01, offcore_rsp: 0x2184000001}
  - {name: DEMAND_DATA_AND_L1PF_RD.L3_MISS_LOCAL, umask: 0x01, offcore_rsp: 0x2184000001}
  - {name: DEMAND_DATA_AND_L1PF_RD.LOCAL_DRAM, umask: 0x01, offcore_rsp: 0x184000001}
  - {name: DEMAND_DATA_AND_L1PF_RD.OUTSTANDING, umask: 0x01, offcore_rsp: 0x8000000000000001}
  - {name: DEMAND_DATA_RD.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10001, notes: [deprecated]}
  - {name: DEMAND_DATA_RD.DRAM, umask: 0x01, offcore_rsp: 0x184000001, notes: [deprecated]}
  - {name: DEMAND_DATA_RD.L3_HIT, umask: 0x01, offcore_rsp: 0x1f803c0001, notes: [deprecated]}
  - {name: DEMAND_DATA_RD.L3_HIT.SNOOP_HITM, umask: 0x01, offcore_rsp: 0x10003c0001, notes: [deprecated]}
  - {name: DEMAND_DATA_RD.L3_HIT.SNOOP_HIT_NO_FWD, umask: 0x01, offcore_rsp: 0x4003c0001, notes: [deprecated]}
  - {name: DEMAND_DATA_RD.L3_HIT.SNOOP_HIT_WITH_FWD, umask: 0x01, offcore_rsp: 0x8003c0001, notes: [deprecated]}
  - {name: DEMAND_DATA_RD.L3_HIT.SNOOP_MISS, umask: 0x01, offcore_rsp: 0x2003c0001, notes: [deprecated]}
  - {name: DEMAND_DATA_RD.L3_HIT.SNOOP_NOT_NEEDED, umask: 0x01, offcore_rsp: 0x1003c0001, notes: [deprecated]}
  - {name: DEMAND_DATA_RD.L3_MISS, umask: 0x01, offcore_rsp: 0x2184000001, notes: [deprecated]}
  - {name: DEMAND_DATA_RD.L3_MISS_LOCAL, umask: 0x01, offcore_rsp: 0x2184000001, notes: [deprecated]}
  - {name: DEMAND_DATA_RD.LOCAL_DRAM, umask: 0x01, offcore_rsp: 0x184000001, notes: [deprecated]}
  - {name: DEMAND_DATA_RD.OUTSTANDING, umask: 0x01, offcore_rsp: 0x8000000000000001, notes: [deprecated]}
  - {name: DEMAND_RFO.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10002}
  - {name: DEMAND_RFO.DRAM, umask: 0x01, offcore_rsp: 0x184000002}
  - {name: DEMAND_RFO.L3_HIT, umask: 0x01, offcore_rsp: 0x1f803c0002}
  - {name: DEMAND_RFO.L3_HIT.SNOOP_HITM, umask: 0x01, offcore_rsp: 0x10003c0002}
  - {name: DEMAND_RFO.L3_HIT.SNOOP_HIT_NO_FWD, umask: 0x01, offcore_rsp: 0x4003c0002}
  - {name: DEMAND_RFO.L3_HIT.SNOOP_HIT_WITH_FWD, umask: 0x01, offcore_rsp: 0x8003c0002}
  - {name: DEMAND_RFO.L3_HIT.SNOOP_MISS, umask: 0x01, offcore_rsp: 0x2003c0002}
  - {name: DEMAND_RFO.L3_HIT.SNOOP_NOT_NEEDED, umask: 0x01, offcore_rsp: 0x1003c0002}
  - {name: DEMAND_RFO.L3_MISS, umask: 0x01, offcore_rsp: 0x2184000002}
  - {name: DEMAND_RFO.L3_MISS_LOCAL, umask: 0x01, offcore_rsp: 0x2184000002}
  - {name: DEMAND_RFO.LOCAL_DRAM, umask: 0x01, offcore_rsp: 0x184000002}
  - {name: DEMAND_RFO.OUTSTANDING, umask: 0x01, offcore_rsp: 0x8000000000000002}
  - {name: FULL_STREAMING_WR.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x800000010000}
  - {name: FULL_STREAMING_WR.L3_HIT, umask: 0x01, offcore_rsp: 0x801f803c0000}
  - {name: FULL_STREAMING_WR.L3_MISS, umask: 0x01, offcore_rsp: 0x802184000000}
  - {name: FULL_STREAMING_WR.L3_MISS_LOCAL, umask: 0x01, offcore_rsp: 0x802184000000}
  - {name: HWPF_L1D_AND_SWPF.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10400}
  - {name: HWPF_L1D_AND_SWPF.L3_HIT.SNOOP_HITM, umask: 0x01, offcore_rsp: 0x10003c0400}
  - {name: HWPF_L2_CODE_RD.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10040}
  - {name: HWPF_L2_CODE_RD.DRAM, umask: 0x01, offcore_rsp: 0x184000040}
  - {name: HWPF_L2_CODE_RD.L3_HIT, umask: 0x01, offcore_rsp: 0x1f803c0040}
  - {name: HWPF_L2_CODE_RD.L3_HIT.SNOOP_HITM, umask: 0x01, offcore_rsp: 0x10003c0040}
  - {name: HWPF_L2_CODE_RD.L3_HIT.SNOOP_HIT_NO_FWD, umask: 0x01, offcore_rsp: 0x4003c0040}
  - {name: HWPF_L2_CODE_RD.L3_HIT.SNOOP_HIT_WITH_FWD, umask: 0x01, offcore_rsp: 0x8003c0040}
  - {name: HWPF_L2_CODE_RD.L3_HIT.SNOOP_MISS, umask: 0x01, offcore_rsp: 0x2003c0040}
  - {name: HWPF_L2_CODE_RD.L3_HIT.SNOOP_NOT_NEEDED, umask: 0x01, offcore_rsp: 0x1003c0040}
  - {name: HWPF_L2_CODE_RD.L3_MISS, umask: 0x01, offcore_rsp: 0x2184000040}
  - {name: HWPF_L2_CODE_RD.L3_MISS_LOCAL, umask: 0x01, offcore_rsp: 0x2184000040}
  - {name: HWPF_L2_CODE_RD.LOCAL_DRAM, umask: 0x01, offcore_rsp: 0x184000040}
  - {name: HWPF_L2_CODE_RD.OUTSTANDING, umask: 0x01, offcore_rsp: 0x8000000000000040}
  - {name: HWPF_L2_DATA_RD.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10010}
  - {name: HWPF_L2_DATA_RD.DRAM, umask: 0x01, offcore_rsp: 0x184000010}
  - {name: HWPF_L2_DATA_RD.L3_HIT, umask: 0x01, offcore_rsp: 0x1f803c0010}
  - {name: HWPF_L2_DATA_RD.L3_HIT.SNOOP_HITM, umask: 0x01, offcore_rsp: 0x10003c0010}
  - {name: HWPF_L2_DATA_RD.L3_HIT.SNOOP_HIT_NO_FWD, umask: 0x01, offcore_rsp: 0x4003c0010}
  - {name: HWPF_L2_DATA_RD.L3_HIT.SNOOP_HIT_WITH_FWD, umask: 0x01, offcore_rsp: 0x8003c0010}
  - {name: HWPF_L2_DATA_RD.L3_HIT.SNOOP_MISS, umask: 0x01, offcore_rsp: 0x2003c0010}
  - {name: HWPF_L2_DATA_RD.L3_HIT.SNOOP_NOT_NEEDED, umask: 0x01, offcore_rsp: 0x1003c0010}
  - {name: HWPF_L2_DATA_RD.L3_MISS, umask: 0x01, offcore_rsp: 0x2184000010}
  - {name: HWPF_L2_DATA_RD.L3_MISS_LOCAL, umask: 0x01, offcore_rsp: 0x2184000010}
  - {name: HWPF_L2_DATA_RD.LOCAL_DRAM, umask: 0x01, offcore_rsp: 0x184000010}
  - {name: HWPF_L2_RFO.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10020}
  - {name: HWPF_L2_RFO.DRAM, umask: 0x01, offcore_rsp: 0x184000020}
  - {name: HWPF_L2_RFO.L3_HIT, umask: 0x01, offcore_rsp: 0x1f803c0020}
  - {name: HWPF_L2_RFO.L3_HIT.SNOOP_HITM, umask: 0x01, offcore_rsp: 0x10003c0020}
  - {name: HWPF_L2_RFO.L3_HIT.SNOOP_HIT_NO_FWD, umask: 0x01, offcore_rsp: 0x4003c0020}
  - {name: HWPF_L2_RFO.L3_HIT.SNOOP_HIT_WITH_FWD, umask: 0x01, offcore_rsp: 0x8003c0020}
  - {name: HWPF_L2_RFO.L3_HIT.SNOOP_MISS, umask: 0x01, offcore_rsp: 0x2003c0020}
  - {name: HWPF_L2_RFO.L3_HIT.SNOOP_NOT_NEEDED, umask: 0x01, offcore_rsp: 0x1003c0020}
  - {name: HWPF_L2_RFO.L3_MISS, umask: 0x01, offcore_rsp: 0x2184000020}
  - {name: HWPF_L2_RFO.L3_MISS_LOCAL, umask: 0x01, offcore_rsp: 0x2184000020}
  - {name: HWPF_L2_RFO.LOCAL_DRAM, umask: 0x01, offcore_rsp: 0x184000020}
  - {name: HWPF_L2_RFO.OUTSTANDING, umask: 0x01, offcore_rsp: 0x8000000000000020}
  - {name: L1WB_M.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x1000000010000}
  - {name: L1WB_M.L3_HIT, umask: 0x01, offcore_rsp: 0x1001f803c0000}
  - {name: L1WB_M.L3_MISS, umask: 0x01, offcore_rsp: 0x1002184000000}
  - {name: L1WB_M.L3_MISS_LOCAL, umask: 0x01, offcore_rsp: 0x1002184000000}
  - {name: L2WB_M.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x2000000010000}
  - {name: L2WB_M.L3_HIT, umask: 0x01, offcore_rsp: 0x2001f803c0000}
  - {name: L2WB_M.L3_MISS, umask: 0x01, offcore_rsp: 0x2002184000000}
  - {name: L2WB_M.L3_MISS_LOCAL, umask: 0x01, offcore_rsp: 0x2002184000000}
  - {name: OTHER.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x18000}
  - {name: OTHER.L3_MISS, umask: 0x01, offcore_rsp: 0x2184008000}
  - {name: OTHER.L3_MISS_LOCAL, umask: 0x01, offcore_rsp: 0x2184008000}
  - {name: PARTIAL_STREAMING_WR.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x400000010000}
  - {name: PARTIAL_STREAMING_WR.L3_HIT, umask: 0x01, offcore_rsp: 0x401f803c0000}
  - {name: PARTIAL_STREAMING_WR.L3_MISS, umask: 0x01, offcore_rsp: 0x402184000000}
  - {name: PARTIAL_STREAMING_WR.L3_MISS_LOCAL, umask: 0x01, offcore_rsp: 0x402184000000}
  - {name: PREFETCHES.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10470}
  - {name: PREFETCHES.L3_MISS, umask: 0x01, offcore_rsp: 0x2184000470}
  - {name: READS_TO_CORE.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10477}
  - {name: READS_TO_CORE.DRAM, umask: 0x01, offcore_rsp: 0x184000477}
  - {name: READS_TO_CORE.L3_HIT, umask: 0x01, offcore_rsp: 0x1f803c0477}
  - {name: READS_TO_CORE.L3_HIT.SNOOP_HITM, umask: 0x01, offcore_rsp: 0x10003c0477}
  - {name: READS_TO_CORE.L3_HIT.SNOOP_HIT_NO_FWD, umask: 0x01, offcore_rsp: 0x4003c0477}
  - {name: READS_TO_CORE.L3_HIT.SNOOP_HIT_WITH_FWD, umask: 0x01, offcore_rsp: 0x8003c0477}
  - {name: READS_TO_CORE.L3_HIT.SNOOP_MISS, umask: 0x01, offcore_rsp: 0x2003c0477}
  - {name: READS_TO_CORE.L3_HIT.SNOOP_NOT_NEEDED, umask: 0x01, offcore_rsp: 0x1003c0477}
  - {name: READS_TO_CORE.L3_MISS, umask: 0x01, offcore_rsp: 0x2184000477}
  - {name: READS_TO_CORE.L3_MISS_LOCAL, umask: 0x01, offcore_rsp: 0x2184000477}
  - {name: READS_TO_CORE.LOCAL_DRAM, umask: 0x01, offcore_rsp: 0x184000477}
  - {name: READS_TO_CORE.OUTSTANDING, umask: 0x01, offcore_rsp: 0x8000000000000477}
  - {name: STREAMING_WR.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10800}
  - {name: STREAMING_WR.L3_HIT, umask: 0x01, offcore_rsp: 0x1f803c0800}
  - {name: STREAMING_WR.L3_MISS, umask: 0x01, offcore_rsp: 0x2184000800}
  - {name: STREAMING_WR.L3_MISS_LOCAL, umask: 0x01, offcore_rsp: 0x2184000800}
  - {name: UC_RD.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x100000010000}
  - {name: UC_RD.DRAM, umask: 0x01, offcore_rsp: 0x100184000000}
  - {name: UC_RD.L3_HIT, umask: 0x01, offcore_rsp: 0x101f803c0000}
  - {name: UC_RD.L3_HIT.SNOOP_HITM, umask: 0x01, offcore_rsp: 0x1010003c0000}
  - {name: UC_RD.L3_HIT.SNOOP_HIT_NO_FWD, umask: 0x01, offcore_rsp: 0x1004003c0000}
  - {name: UC_RD.L3_HIT.SNOOP_HIT_WITH_FWD, umask: 0x01, offcore_rsp: 0x1008003c0000}
  - {name: UC_RD.L3_HIT.SNOOP_MISS, umask: 0x01, offcore_rsp: 0x1002003c0000}
  - {name: UC_RD.L3_HIT.SNOOP_NOT_NEEDED, umask: 0x01, offcore_rsp: 0x1001003c0000}
  - {name: UC_RD.L3_MISS, umask: 0x01, offcore_rsp: 0x102184000000}
  - {name: UC_RD.L3_MISS_LOCAL, umask: 0x01, offcore_rsp: 0x102184000000}
  - {name: UC_RD.LOCAL_DRAM, umask: 0x01, offcore_rsp: 0x100184000000}
  - {name: UC_RD.OUTSTANDING, umask: 0x01, offcore_rsp: 0x8000100000000000}
  - {name: UC_WR.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x200000010000}
  - {name: UC_WR.L3_HIT, umask: 0x01, offcore_rsp: 0x201f803c0000}
  - {name: UC_WR.L3_MISS, umask: 0x01, offcore_rsp: 0x202184000000}
  - {name: UC_WR.L3_MISS_LOCAL, umask: 0x01, offcore_rsp: 0x202184000000}
- name: TOPDOWN_BAD_SPECULATION
  code: 0x73
  period: 1000003
  default: ALL
  masks:
  - {name: ALL, umask: 0x06}
  - {name: FASTNUKE, umask: 0x02}
  - {name: MACHINE_CLEARS, umask: 0x02}
  - {name: MISPREDICT, umask: 0x04}
  - {name: MONUKE, umask: 0x02, notes: [deprecated]}
- name: TOPDOWN_BE_BOUND
  code: 0x74
  period: 1000003
  default: ALL
  masks:
  - {name: ALL, umask: 0x00}
  - {name: ALLOC_RESTRICTIONS, umask: 0x01}
  - {name: MEM_SCHEDULER, umask: 0x02}
  - {name: NON_MEM_SCHEDULER, umask: 0x08}
  - {name: REGISTER, umask: 0x20}
  - {name: REORDER_BUFFER, umask: 0x40}
  - {name: SERIALIZATION, umask: 0x10}
  - {name: STORE_BUFFER, umask: 0x04, notes: [deprecated]}
- name: TOPDOWN_FE_BOUND
  code: 0x71
  period: 1000003
  default: ALL
  masks:
  - {name: ALL, umask: 0x00}
  - {name: BRANCH_DETECT, umask: 0x02}
  - {name: BRANCH_RESTEER, umask: 0x40}
  - {name: CISC, umask: 0x01}
  - {name: DECODE, umask: 0x08}
  - {name: ICACHE, umask: 0x20}
  - {name: ITLB, umask: 0x10}
  - {name: OTHER, umask: 0x80}
  - {name: PREDECODE, umask: 0x04}
- name: TOPDOWN_RETIRING
  code: 0xc2
  period: 1000003
  masks:
  - {name: ALL, umask: 0x00}
- name: UOPS_ISSUED
  code: 0x0e
  period: 200003
  masks:
  - {name: ANY, umask: 0x00}
- name: UOPS_RETIRED
  code: 0xc2
  period: 2000003
  default: ALL
  masks:
  - {name: ALL, umask: 0x00}
  - {name: FPDIV, umask: 0x08}
  - {name: IDIV, umask: 0x10}
  - {name: MS, umask: 0x01}
  - {name: X87, umask: 0x02}
