name: Intel Silvermont
layout: intel
counters: 2
cpus:
- {vendor: GenuineIntel, family: 0x06, models: [0x37, 0x4a, 0x4c, 0x4d, 0x5a]}
events:
- name: BACLEARS
  code: 0xe6
  period: 200003
  default: ALL
  masks:
  - {name: ALL, umask: 0x01}
  - {name: COND, umask: 0x10}
  - {name: RETURN, umask: 0x08}
- name: BR_INST_RETIRED
  code: 0xc4
  period: 200003
  default: ALL_BRANCHES
  masks:
  - {name: ALL_BRANCHES, umask: 0x00}
  - {name: ALL_TAKEN_BRANCHES, umask: 0x80, precise: true}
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
- name: CORE_REJECT_L2Q
  code: 0x31
  period: 200003
  masks:
  - {name: ALL, umask: 0x00}
- name: CPU_CLK_UNHALTED
  code: 0x3c
  period: 2000003
  default: CORE
  masks:
  - {name: CORE, umask: 0x00, fixed: 1}
  - {name: CORE_P, umask: 0x00}
  - {name: REF, umask: 0x01}
  - {name: REF_TSC, code: 0x00, umask: 0x03, fixed: 2}
- name: CYCLES_DIV_BUSY
  code: 0xcd
  period: 2000003
  masks:
  - {name: ALL, umask: 0x01}
- name: DECODE_RESTRICTION
  code: 0xe9
  period: 200003
  masks:
  - {name: PREDECODE_WRONG, umask: 0x01}
- name: FETCH_STALL
  code: 0x86
  period: 200003
  default: ALL
  masks:
  - {name: ALL, umask: 0x3f}
  - {name: ICACHE_FILL_PENDING_CYCLES, umask: 0x04}
  - {name: ITLB_FILL_PENDING_CYCLES, umask: 0x02}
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
- name: L2_REJECT_XQ
  code: 0x30
  period: 200003
  masks:
  - {name: ALL, umask: 0x00}
- name: LONGEST_LAT_CACHE
  code: 0x2e
  period: 200003
  masks:
  - {name: MISS, umask: 0x41}
  - {name: REFERENCE, umask: 0x4f}
- name: MACHINE_CLEARS
  code: 0xc3
  period: 200003
  default: ALL
  masks:
  - {name: ALL, umask: 0x08}
  - {name: FP_ASSIST, umask: 0x04}
  - {name: MEMORY_ORDERING, umask: 0x02}
  - {name: SMC, umask: 0x01}
- name: MEM_UOPS_RETIRED
  code: 0x04
  period: 200003
  masks:
  - {name: ALL_LOADS, umask: 0x40}
  - {name: ALL_STORES, umask: 0x80}
  - {name: DTLB_MISS_LOADS, umask: 0x08}
  - {name: HITM, umask: 0x20}
  - {name: L1_MISS_LOADS, umask: 0x01}
  - {name: L2_HIT_LOADS, umask: 0x02}
  - {name: L2_MISS_LOADS, umask: 0x04, period: 100007}
  - {name: UTLB_MISS, umask: 0x10}
- name: MS_DECODED
  code: 0xe7
  period: 200003
  masks:
  - {name: MS_ENTRY, umask: 0x01}
- name: NO_ALLOC_CYCLES
  code: 0xca
  period: 200003
  default: ALL
  masks:
  - {name: ALL, umask: 0x3f}
  - {name: MISPREDICTS, umask: 0x04}
  - {name: NOT_DELIVERED, umask: 0x50}
  - {name: RAT_STALL, umask: 0x20}
  - {name: ROB_FULL, umask: 0x01}
- name: OFFCORE_RESPONSE
  code: 0xb7
  period: 100007
  masks:
  - {umask: 0x01, notes: [needs_config1]}
  - {name: ANY_CODE_RD.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10044}
  - {name: ANY_CODE_RD.L2_MISS.ANY, umask: 0x01, offcore_rsp: 0x1680000044}
  - {name: ANY_CODE_RD.L2_MISS.HITM_OTHER_CORE, umask: 0x01, offcore_rsp: 0x1000000044}
  - {name: ANY_CODE_RD.L2_MISS.HIT_OTHER_CORE_NO_FWD, umask: 0x01, offcore_rsp: 0x400000044}
  - {name: ANY_CODE_RD.L2_MISS.SNOOP_MISS, umask: 0x01, offcore_rsp: 0x200000044}
  - {name: ANY_DATA_RD.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x13091}
  - {name: ANY_DATA_RD.L2_MISS.ANY, umask: 0x01, offcore_rsp: 0x1680003091}
  - {name: ANY_DATA_RD.L2_MISS.HITM_OTHER_CORE, umask: 0x01, offcore_rsp: 0x1000003091}
  - {name: ANY_DATA_RD.L2_MISS.HIT_OTHER_CORE_NO_FWD, umask: 0x01, offcore_rsp: 0x400003091}
  - {name: ANY_DATA_RD.L2_MISS.SNOOP_MISS, umask: 0x01, offcore_rsp: 0x200003091}
  - {name: ANY_REQUEST.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x18008}
  - {name: ANY_REQUEST.L2_MISS.HITM_OTHER_CORE, umask: 0x01, offcore_rsp: 0x1000008008}
  - {name: ANY_REQUEST.L2_MISS.HIT_OTHER_CORE_NO_FWD, umask: 0x01, offcore_rsp: 0x400008008}
  - {name: ANY_REQUEST.L2_MISS.SNOOP_MISS, umask: 0x01, offcore_rsp: 0x200008008}
  - {name: ANY_RFO.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10022}
  - {name: ANY_RFO.L2_MISS.ANY, umask: 0x01, offcore_rsp: 0x1680000022}
  - {name: ANY_RFO.L2_MISS.HITM_OTHER_CORE, umask: 0x01, offcore_rsp: 0x1000000022}
  - {name: ANY_RFO.L2_MISS.HIT_OTHER_CORE_NO_FWD, umask: 0x01, offcore_rsp: 0x400000022}
  - {name: ANY_RFO.L2_MISS.SNOOP_MISS, umask: 0x01, offcore_rsp: 0x200000022}
  - {name: COREWB.L2_MISS.ANY, umask: 0x01, offcore_rsp: 0x1680000008}
  - {name: COREWB.L2_MISS.NO_SNOOP_NEEDED, umask: 0x01, offcore_rsp: 0x80000008}
  - {name: DEMAND_CODE_RD.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10004}
  - {name: DEMAND_CODE_RD.L2_MISS.ANY, umask: 0x01, offcore_rsp: 0x1680000004}
  - {name: DEMAND_CODE_RD.L2_MISS.HIT_OTHER_CORE_NO_FWD, umask: 0x01, offcore_rsp: 0x400000004}
  - {name: DEMAND_CODE_RD.L2_MISS.SNOOP_MISS, umask: 0x01, offcore_rsp: 0x200000004}
  - {name: DEMAND_CODE_RD.OUTSTANDING, umask: 0x01, offcore_rsp: 0x4000000004}
  - {name: DEMAND_DATA_RD.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10001}
  - {name: DEMAND_DATA_RD.L2_MISS.ANY, umask: 0x01, offcore_rsp: 0x1680000001}
  - {name: DEMAND_DATA_RD.L2_MISS.HITM_OTHER_CORE, umask: 0x01, offcore_rsp: 0x1000000001}
  - {name: DEMAND_DATA_RD.L2_MISS.HIT_OTHER_CORE_NO_FWD, umask: 0x01, offcore_rsp: 0x400000001}
  - {name: DEMAND_DATA_RD.L2_MISS.SNOOP_MISS, umask: 0x01, offcore_rsp: 0x200000001}
  - {name: DEMAND_DATA_RD.OUTSTANDING, umask: 0x01, offcore_rsp: 0x4000000001}
  - {name: DEMAND_RFO.L2_MISS.ANY, umask: 0x01, offcore_rsp: 0x1680000002}
  - {name: DEMAND_RFO.L2_MISS.HITM_OTHER_CORE, umask: 0x01, offcore_rsp: 0x1000000002}
  - {name: DEMAND_RFO.L2_MISS.HIT_OTHER_CORE_NO_FWD, umask: 0x01, offcore_rsp: 0x400000002}
  - {name: DEMAND_RFO.L2_MISS.SNOOP_MISS, umask: 0x01, offcore_rsp: 0x200000002}
  - {name: DEMAND_RFO.OUTSTANDING, umask: 0x01, offcore_rsp: 0x4000000002}
  - {name: PARTIAL_READS.L2_MISS.ANY, umask: 0x01, offcore_rsp: 0x1680000080}
  - {name: PARTIAL_WRITES.L2_MISS.ANY, umask: 0x01, offcore_rsp: 0x1680000100}
  - {name: PF_L1_DATA_RD.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x12000}
  - {name: PF_L1_DATA_RD.L2_MISS.ANY, umask: 0x01, offcore_rsp: 0x1680002000}
  - {name: PF_L1_DATA_RD.L2_MISS.HITM_OTHER_CORE, umask: 0x01, offcore_rsp: 0x1000002000}
  - {name: PF_L1_DATA_RD.L2_MISS.HIT_OTHER_CORE_NO_FWD, umask: 0x01, offcore_rsp: 0x400002000}
  - {name: PF_L1_DATA_RD.L2_MISS.SNOOP_MISS, umask: 0x01, offcore_rsp: 0x200002000}
  - {name: PF_L2_CODE_RD.L2_MISS.ANY, umask: 0x01, offcore_rsp: 0x1680000040}
  - {name: PF_L2_CODE_RD.L2_MISS.HIT_OTHER_CORE_NO_FWD, umask: 0x01, offcore_rsp: 0x400000040}
  - {name: PF_L2_CODE_RD.L2_MISS.SNOOP_MISS, umask: 0x01, offcore_rsp: 0x200000040}
  - {name: PF_L2_DATA_RD.L2_MISS.ANY, umask: 0x01, offcore_rsp: 0x1680000010}
  - {name: PF_L2_DATA_RD.L2_MISS.HITM_OTHER_CORE, umask: 0x01, offcore_rsp: 0x1000000010}
  - {name: PF_L2_DATA_RD.L2_MISS.HIT_OTHER_CORE_NO_FWD, umask: 0x01, offcore_rsp: 0x400000010}
  - {name: PF_L2_DATA_RD.L2_MISS.SNOOP_MISS, umask: 0x01, offcore_rsp: 0x200000010}
  - {name: PF_L2_RFO.L2_MISS.ANY, umask: 0x01, offcore_rsp: 0x1680000020}
  - {name: PF_L2_RFO.L2_MISS.HITM_OTHER_CORE, umask: 0x01, offcore_rsp: 0x1000000020}
  - {name: PF_L2_RFO.L2_MISS.HIT_OTHER_CORE_NO_FWD, umask: 0x01, offcore_rsp: 0x400000020}
  - {name: PF_L2_RFO.L2_MISS.SNOOP_MISS, umask: 0x01, offcore_rsp: 0x200000020}
  - {name: STREAMING_STORES.L2_MISS.ANY, umask: 0x01, offcore_rsp: 0x1680004800}
- name: PAGE_WALKS
  code: 0x05
  period: 200003
  masks:
  - {name: CYCLES, umask: 0x03}
  - {name: D_SIDE_CYCLES, umask: 0x01}
  - {name: D_SIDE_WALKS, umask: 0x01, edge: true, period: 100003}
  - {name: I_SIDE_CYCLES, umask: 0x02}
  - {name: I_SIDE_WALKS, umask: 0x02, edge: true, period: 100003}
  - {name: WALKS, umask: 0x03, edge: true, period: 100003}
- name: REHABQ
  code: 0x03
  period: 200003
  masks:
  - {name: ANY_LD, umask: 0x40}
  - {name: ANY_ST, umask: 0x80}
  - {name: LD_BLOCK_STD_NOTREADY, umask: 0x02}
  - {name: LD_BLOCK_ST_FORWARD, umask: 0x01}
  - {name: LD_SPLITS, umask: 0x08}
  - {name: LOCK, umask: 0x10}
  - {name: STA_FULL, umask: 0x20}
  - {name: ST_SPLITS, umask: 0x04}
- name: RS_FULL_STALL
  code: 0xcb
  period: 200003
  default: ALL
  masks:
  - {name: ALL, umask: 0x1f}
  - {name: MEC, umask: 0x01}
- name: UOPS_RETIRED
  code: 0xc2
  period: 2000003
  default: ALL
  masks:
  - {name: ALL, umask: 0x10}
  - {name: MS, umask: 0x01}
