name: Intel Alder Lake and Raptor Lake E-core (Gracemont)
layout: intel
counters: 6
cpus:
- {vendor: GenuineIntel, family: 0x06, models: [0x97, 0x9a, 0xb7, 0xba, 0xbf], pmu: cpu_atom}
- {vendor: GenuineIntel, family: 0x06, models: [0xbe]}
events:
- name: ARITH
  code: 0xcd
  period: 1000003
  masks:
  - {name: DIV_ACTIVE, umask: 0x03, cmask: 1}
  - {name: DIV_OCCUPANCY, umask: 0x03, notes: [deprecated]}
  - {name: DIV_UOPS, umask: 0x0c, notes: [deprecated]}
  - {name: FPDIV_ACTIVE, umask: 0x02}
  - {name: FPDIV_UOPS, umask: 0x08}
  - {name: IDIV_ACTIVE, umask: 0x01, cmask: 1}
  - {name: IDIV_OCCUPANCY, umask: 0x01}
  - {name: IDIV_UOPS, umask: 0x04}
- name: BACLEARS
  code: 0xe6
  period: 100003
  masks:
  - {name: ANY, umask: 0x01}
- name: BR_INST_RETIRED
  code: 0xc4
  period: 200003
  default: ALL_BRANCHES
  masks:
  - {name: ALL_BRANCHES, umask: 0x00}
  - {name: CALL, umask: 0xf9, notes: [deprecated]}
  - {name: COND, umask: 0x7e}
  - {name: COND_TAKEN, umask: 0xfe}
  - {name: FAR_BRANCH, umask: 0xbf}
  - {name: INDIRECT, umask: 0xeb}
  - {name: INDIRECT_CALL, umask: 0xfb}
  - {name: INDIRECT_JMP, umask: 0xef}
  - {name: IND_CALL, umask: 0xfb, notes: [deprecated]}
  - {name: JCC, umask: 0x7e, notes: [deprecated]}
  - {name: NEAR_CALL, umask: 0xf9}
  - {name: NEAR_RETURN, umask: 0xf7}
  - {name: NEAR_TAKEN, umask: 0xc0}
  - {name: NON_RETURN_IND, umask: 0xeb, notes: [deprecated]}
  - {name: REL_CALL, umask: 0xfd}
  - {name: REL_JMP, umask: 0xdf}
  - {name: RETURN, umask: 0xf7, notes: [deprecated]}
  - {name: TAKEN, umask: 0x80}
  - {name: TAKEN_JCC, umask: 0xfe, notes: [deprecated]}
- name: BR_MISP_RETIRED
  code: 0xc5
  period: 200003
  default: ALL_BRANCHES
  masks:
  - {name: ALL_BRANCHES, umask: 0x00}
  - {name: COND, umask: 0x7e}
  - {name: COND_TAKEN, umask: 0xfe}
  - {name: INDIRECT, umask: 0xeb}
  - {name: INDIRECT_CALL, umask: 0xfb}
  - {name: INDIRECT_JMP, umask: 0xef}
  - {name: IND_CALL, umask: 0xfb, notes: [deprecated]}
  - {name: JCC, umask: 0x7e, notes: [deprecated]}
  - {name: NEAR_TAKEN, umask: 0x80}
  - {name: NON_RETURN_IND, umask: 0xeb, notes: [deprecated]}
  - {name: RETURN, umask: 0xf7}
  - {name: TAKEN_JCC, umask: 0xfe, notes: [deprecated]}
- name: BTCLEAR
  code: 0xe8
  period: 200003
  masks:
  - {name: ANY, umask: 0x00}
- name: CORE_REJECT_L2Q
  code: 0x31
  period: 200003
  masks:
  - {name: ANY, umask: 0x00}
- name: CPU_CLK_UNHALTED
  code: 0x3c
  period: 2000003
  default: THREAD
  masks:
  - {name: CORE, umask: 0x00, fixed: 1}
  - {name: CORE_P, umask: 0x00}
  - {name: REF, umask: 0x01, notes: [deprecated]}
  - {name: REF_TSC, code: 0x00, umask: 0x03, fixed: 2}
  - {name: REF_TSC_P, umask: 0x01}
  - {name: THREAD, umask: 0x00, fixed: 1}
  - {name: THREAD_P, umask: 0x00}
- name: DTLB_LOAD_MISSES
  code: 0x08
  period: 200003
  masks:
  - {name: WALK_COMPLETED, umask: 0x0e}
- name: DTLB_STORE_MISSES
  code: 0x49
  period: 2000003
  masks:
  - {name: WALK_COMPLETED, umask: 0x0e}
- name: ICACHE
  code: 0x80
  period: 200003
  masks:
  - {name: ACCESSES, umask: 0x03}
  - {name: MISSES, umask: 0x02}
- name: INST_RETIRED
  code: 0xc0
  period: 2000003
  default: ANY
  masks:
  - {name: ANY, umask: 0x00, fixed: 0}
  - {name: ANY_P, umask: 0x00}
- name: ITLB_MISSES
  code: 0x85
  masks:
  - {name: MISS_CAUSED_WALK, umask: 0x01, period: 1000003}
  - {name: PDE_CACHE_MISS, umask: 0x80, period: 2000003}
  - {name: WALK_COMPLETED, umask: 0x0e, period: 200003}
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
- name: LBR_INSERTS
  code: 0xe4
  period: 1000003
  masks:
  - {name: ANY, umask: 0x01, notes: [deprecated]}
- name: LD_BLOCKS
  code: 0x03
  period: 1000003
  masks:
  - {name: "4K_ALIAS", umask: 0x04, notes: [deprecated]}
  - {name: ADDRESS_ALIAS, umask: 0x04}
  - {name: DATA_UNKNOWN, umask: 0x01}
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
- name: LONGEST_LAT_CACHE
  code: 0x2e
  period: 200003
  masks:
  - {name: MISS, umask: 0x41}
  - {name: REFERENCE, umask: 0x4f}
- name: MACHINE_CLEARS
  code: 0xc3
  period: 20003
  masks:
  - {name: DISAMBIGUATION, umask: 0x08}
  - {name: FAST, umask: 0x10}
  - {name: FPC_VIRTUAL_TRAP, umask: 0x40}
  - {name: FP_ASSIST, umask: 0x04}
  - {name: MEMORY_ORDERING, umask: 0x02}
  - {name: MRN_NUKE, umask: 0x80, period: 1000003}
  - {name: PAGE_FAULT, umask: 0x20}
  - {name: SLOW, umask: 0x6f, notes: [deprecated]}
  - {name: SMC, umask: 0x01}
- name: MEM_BOUND_STALLS
  code: 0x34
  period: 200003
  masks:
  - {name: IFETCH, umask: 0x38}
  - {name: IFETCH_DRAM_HIT, umask: 0x20}
  - {name: IFETCH_L2_HIT, umask: 0x08}
  - {name: IFETCH_L2_MISS, umask: 0x30, period: 1000003}
  - {name: IFETCH_LLC_HIT, umask: 0x10}
  - {name: LOAD, umask: 0x07}
  - {name: LOAD_DRAM_HIT, umask: 0x04}
  - {name: LOAD_L2_HIT, umask: 0x01}
  - {name: LOAD_L2_MISS, umask: 0x06, period: 1000003}
  - {name: LOAD_LLC_HIT, umask: 0x02}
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
- name: MEM_LOAD_UOPS_RETIRED_MISC
  code: 0xd2
  period: 1000003
  masks:
  - {name: HIT_E_F, umask: 0x40}
  - {name: L3_MISS, umask: 0x20}
- name: MEM_SCHEDULER_BLOCK
  code: 0x04
  period: 20003
  default: ALL
  masks:
  - {name: ALL, umask: 0x07}
  - {name: LD_BUF, umask: 0x02}
  - {name: RSV, umask: 0x04}
  - {name: ST_BUF, umask: 0x01}
- name: MEM_UOPS_RETIRED
  code: 0xd0
  period: 200003
  default: ALL
  masks:
  - {name: ALL, umask: 0x83}
  - {name: ALL_LOADS, umask: 0x81}
  - {name: ALL_STORES, umask: 0x82}
  - {name: DTLB_MISS, umask: 0x13, notes: [deprecated]}
  - {name: DTLB_MISS_LOADS, umask: 0x11, notes: [deprecated]}
  - {name: DTLB_MISS_STORES, umask: 0x12, notes: [deprecated]}
  - {name: LOAD_LATENCY_GT_1024, umask: 0x05, ldlat: 0x400, counters: [0, 1], precise: true, period: 1000003, notes: [alone]}
  - {name: LOAD_LATENCY_GT_128, umask: 0x05, ldlat: 0x80, counters: [0, 1], precise: true, period: 1000003, notes: [alone]}
  - {name: LOAD_LATENCY_GT_16, umask: 0x05, ldlat: 0x10, counters: [0, 1], precise: true, period: 1000003, notes: [alone]}
  - {name: LOAD_LATENCY_GT_2048, umask: 0x05, ldlat: 0x800, counters: [0, 1], precise: true, period: 1000003, notes: [alone]}
  - {name: LOAD_LATENCY_GT_256, umask: 0x05, ldlat: 0x100, counters: [0, 1], precise: true, period: 1000003, notes: [alone]}
  - {name: LOAD_LATENCY_GT_32, umask: 0x05, ldlat: 0x20, counters: [0, 1], precise: true, period: 1000003, notes: [alone]}
  - {name: LOAD_LATENCY_GT_4, umask: 0x05, ldlat: 0x04, counters: [0, 1], precise: true, period: 1000003, notes: [alone]}
  - {name: LOAD_LATENCY_GT_512, umask: 0x05, ldlat: 0x200, counters: [0, 1], precise: true, period: 1000003, notes: [alone]}
  - {name: LOAD_LATENCY_GT_64, umask: 0x05, ldlat: 0x40, counters: [0, 1], precise: true, period: 1000003, notes: [alone]}
  - {name: LOAD_LATENCY_GT_8, umask: 0x05, ldlat: 0x08, counters: [0, 1], precise: true, period: 1000003, notes: [alone]}
  - {name: LOCK_LOADS, umask: 0x21}
  - {name: SPLIT, umask: 0x43}
  - {name: SPLIT_LOADS, umask: 0x41}
  - {name: SPLIT_STORES, umask: 0x42}
  - {name: STLB_MISS, umask: 0x13}
  - {name: STLB_MISS_LOADS, umask: 0x11}
  - {name: STLB_MISS_STORES, umask: 0x12}
  - {name: STORE_LATENCY, umask: 0x06, period: 1000003, notes: [alone]}
- name: MISC_RETIRED
  code: 0xe4
  period: 1000003
  masks:
  - {name: LBR_INSERTS, umask: 0x01}
- name: MISC_RETIRED1
  code: 0xe0
  period: 1000003
  masks:
  - {name: CL_INST, umask: 0xff}
  - {name: LFENCE, umask: 0x02}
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
  - {name: COREWB_M.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10008}
  - {name: DEMAND_CODE_RD.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10004}
  - {name: DEMAND_CODE_RD.DRAM, umask: 0x01, offcore_rsp: 0x784000004}
  - {name: DEMAND_CODE_RD.L3_HIT, umask: 0x01, offcore_rsp: 0x1f803c0004}
  - {name: DEMAND_CODE_RD.L3_HIT.SNOOP_HITM, umask: 0x01, offcore_rsp: 0x10003c0004}
  - {name: DEMAND_CODE_RD.L3_HIT.SNOOP_HIT_NO_FWD, umask: 0x01, offcore_rsp: 0x4003c0004}
  - {name: DEMAND_CODE_RD.L3_HIT.SNOOP_HIT_WITH_FWD, umask: 0x01, offcore_rsp: 0x8003c0004}
  - {name: DEMAND_CODE_RD.L3_MISS, umask: 0x01, offcore_rsp: 0x3f84400004}
  - {name: DEMAND_DATA_RD.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10001}
  - {name: DEMAND_DATA_RD.DRAM, umask: 0x01, offcore_rsp: 0x784000001}
  - {name: DEMAND_DATA_RD.L3_HIT, umask: 0x01, offcore_rsp: 0x1f803c0001}
  - {name: DEMAND_DATA_RD.L3_HIT.SNOOP_HITM, umask: 0x01, offcore_rsp: 0x10003c0001}
  - {name: DEMAND_DATA_RD.L3_HIT.SNOOP_HIT_NO_FWD, umask: 0x01, offcore_rsp: 0x4003c0001}
  - {name: DEMAND_DATA_RD.L3_HIT.SNOOP_HIT_WITH_FWD, umask: 0x01, offcore_rsp: 0x8003c0001}
  - {name: DEMAND_DATA_RD.L3_MISS, umask: 0x01, offcore_rsp: 0x3f84400001}
  - {name: DEMAND_DATA_RD.L3_MISS_LOCAL, umask: 0x01, offcore_rsp: 0x3f84400001}
  - {name: DEMAND_RFO.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10002}
  - {name: DEMAND_RFO.DRAM, umask: 0x01, offcore_rsp: 0x784000002}
  - {name: DEMAND_RFO.L3_HIT, umask: 0x01, offcore_rsp: 0x1f803c0002}
  - {name: DEMAND_RFO.L3_HIT.SNOOP_HITM, umask: 0x01, offcore_rsp: 0x10003c0002}
  - {name: DEMAND_RFO.L3_HIT.SNOOP_HIT_NO_FWD, umask: 0x01, offcore_rsp: 0x4003c0002}
  - {name: DEMAND_RFO.L3_HIT.SNOOP_HIT_WITH_FWD, umask: 0x01, offcore_rsp: 0x8003c0002}
  - {name: DEMAND_RFO.L3_MISS, umask: 0x01, offcore_rsp: 0x3f84400002}
  - {name: DEMAND_RFO.L3_MISS_LOCAL, umask: 0x01, offcore_rsp: 0x3f84400002}
  - {name: FULL_STREAMING_WR.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x800000010000}
  - {name: PARTIAL_STREAMING_WR.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x400000010000}
  - {name: STREAMING_WR.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10800}
  - {name: SWPF_RD.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x14000}
  - {name: SWPF_RD.DRAM, umask: 0x01, offcore_rsp: 0x784004000}
  - {name: SWPF_RD.L3_HIT, umask: 0x01, offcore_rsp: 0x1f803c4000}
  - {name: SWPF_RD.L3_HIT.SNOOP_HITM, umask: 0x01, offcore_rsp: 0x10003c4000}
  - {name: SWPF_RD.L3_HIT.SNOOP_HIT_NO_FWD, umask: 0x01, offcore_rsp: 0x4003c4000}
  - {name: SWPF_RD.L3_HIT.SNOOP_HIT_WITH_FWD, umask: 0x01, offcore_rsp: 0x8003c4000}
  - {name: SWPF_RD.L3_MISS, umask: 0x01, offcore_rsp: 0x3f84404000}
- name: SERIALIZATION
  code: 0x75
  period: 200003
  masks:
  - {name: C01_MS_SCB, umask: 0x04}
  - {name: COLOR_STALLS, umask: 0x08}
  - {name: NON_C01_MS_SCB, umask: 0x02}
- name: TOPDOWN_BAD_SPECULATION
  code: 0x73
  period: 1000003
  default: ALL
  masks:
  - {name: ALL, umask: 0x00}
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
  - {name: BRANCH_DETECT, umask: 0x02}
  - {name: BRANCH_RESTEER, umask: 0x40}
  - {name: CISC, umask: 0x01}
  - {name: DECODE, umask: 0x08}
  - {name: FRONTEND_BANDWIDTH, umask: 0x8d}
  - {name: FRONTEND_LATENCY, umask: 0x72}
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
