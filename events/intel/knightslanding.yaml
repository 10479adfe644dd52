name: Intel Knights Landing
layout: intel
counters: 2
cpus:
- {vendor: GenuineIntel, family: 0x06, models: [0x57, 0x85]}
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
  - {name: CALL, umask: 0xf9}
  - {name: FAR_BRANCH, umask: 0xbf}
  - {name: IND_CALL, umask: 0xfb}
  - {name: JCC, umask: 0x7e}
  - {name: NON_RETURN_IND, umask: 0xeb}
  - {name: REL_CALL, umask: 0xfd}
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
  default: THREAD
  masks:
  - {name: REF, umask: 0x01}
  - {name: REF_TSC, code: 0x00, umask: 0x03, fixed: 2}
  - {name: THREAD, umask: 0x00, fixed: 1}
  - {name: THREAD_P, umask: 0x00}
- name: CYCLES_DIV_BUSY
  code: 0xcd
  period: 2000003
  masks:
  - {name: ALL, umask: 0x01}
- name: FETCH_STALL
  code: 0x86
  period: 200003
  masks:
  - {name: ICACHE_FILL_PENDING_CYCLES, umask: 0x04}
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
  - {name: ANY_PS, umask: 0x00, counters: [0], precise: true}
- name: L2_PREFETCHER
  code: 0x3e
  period: 100007
  masks:
  - {name: ALLOC_XQ, umask: 0x04}
- name: L2_REQUESTS
  code: 0x2e
  period: 200003
  masks:
  - {name: MISS, umask: 0x41}
  - {name: REFERENCE, umask: 0x4f}
- name: L2_REQUESTS_REJECT
  code: 0x30
  period: 200003
  masks:
  - {name: ALL, umask: 0x00}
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
  - {name: UTLB_MISS_LOADS, umask: 0x10}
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
  - {name: ALL, umask: 0x7f}
  - {name: MISPREDICTS, umask: 0x04}
  - {name: NOT_DELIVERED, umask: 0x90}
  - {name: RAT_STALL, umask: 0x20}
  - {name: ROB_FULL, umask: 0x01}
- name: OFFCORE_RESPONSE
  code: 0xb7
  period: 100007
  masks:
  - {umask: 0x01, notes: [needs_config1]}
  - {name: ANY_CODE_RD.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10044}
  - {name: ANY_CODE_RD.DDR, umask: 0x01, offcore_rsp: 0x181800044}
  - {name: ANY_CODE_RD.DDR_FAR, umask: 0x01, offcore_rsp: 0x101000044}
  - {name: ANY_CODE_RD.DDR_NEAR, umask: 0x01, offcore_rsp: 0x80800044}
  - {name: ANY_CODE_RD.L2_HIT_FAR_TILE, umask: 0x01, offcore_rsp: 0x1800400044}
  - {name: ANY_CODE_RD.L2_HIT_FAR_TILE_E_F, umask: 0x01, offcore_rsp: 0x800400044}
  - {name: ANY_CODE_RD.L2_HIT_FAR_TILE_M, umask: 0x01, offcore_rsp: 0x1000400044}
  - {name: ANY_CODE_RD.L2_HIT_NEAR_TILE, umask: 0x01, offcore_rsp: 0x1800180044}
  - {name: ANY_CODE_RD.L2_HIT_NEAR_TILE_E_F, umask: 0x01, offcore_rsp: 0x800080044}
  - {name: ANY_CODE_RD.L2_HIT_NEAR_TILE_M, umask: 0x01, offcore_rsp: 0x1000080044}
  - {name: ANY_CODE_RD.L2_HIT_THIS_TILE_E, umask: 0x01, offcore_rsp: 0x4000044}
  - {name: ANY_CODE_RD.L2_HIT_THIS_TILE_F, umask: 0x01, offcore_rsp: 0x10000044}
  - {name: ANY_CODE_RD.L2_HIT_THIS_TILE_M, umask: 0x01, offcore_rsp: 0x2000044}
  - {name: ANY_CODE_RD.L2_HIT_THIS_TILE_S, umask: 0x01, offcore_rsp: 0x8000044}
  - {name: ANY_CODE_RD.MCDRAM, umask: 0x01, offcore_rsp: 0x180600044}
  - {name: ANY_CODE_RD.MCDRAM_FAR, umask: 0x01, offcore_rsp: 0x100400044}
  - {name: ANY_CODE_RD.MCDRAM_NEAR, umask: 0x01, offcore_rsp: 0x80200044}
  - {name: ANY_CODE_RD.OUTSTANDING, umask: 0x01, offcore_rsp: 0x4000000044}
  - {name: ANY_DATA_RD.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x13091}
  - {name: ANY_DATA_RD.DDR, umask: 0x01, offcore_rsp: 0x181803091}
  - {name: ANY_DATA_RD.DDR_FAR, umask: 0x01, offcore_rsp: 0x101003091}
  - {name: ANY_DATA_RD.DDR_NEAR, umask: 0x01, offcore_rsp: 0x80803091}
  - {name: ANY_DATA_RD.L2_HIT_FAR_TILE, umask: 0x01, offcore_rsp: 0x1800403091}
  - {name: ANY_DATA_RD.L2_HIT_FAR_TILE_E_F, umask: 0x01, offcore_rsp: 0x800403091}
  - {name: ANY_DATA_RD.L2_HIT_FAR_TILE_M, umask: 0x01, offcore_rsp: 0x1000403091}
  - {name: ANY_DATA_RD.L2_HIT_NEAR_TILE, umask: 0x01, offcore_rsp: 0x1800183091}
  - {name: ANY_DATA_RD.L2_HIT_NEAR_TILE_E_F, umask: 0x01, offcore_rsp: 0x800083091}
  - {name: ANY_DATA_RD.L2_HIT_NEAR_TILE_M, umask: 0x01, offcore_rsp: 0x1000083091}
  - {name: ANY_DATA_RD.L2_HIT_THIS_TILE_E, umask: 0x01, offcore_rsp: 0x4003091}
  - {name: ANY_DATA_RD.L2_HIT_THIS_TILE_F, umask: 0x01, offcore_rsp: 0x10003091}
  - {name: ANY_DATA_RD.L2_HIT_THIS_TILE_M, umask: 0x01, offcore_rsp: 0x2003091}
  - {name: ANY_DATA_RD.L2_HIT_THIS_TILE_S, umask: 0x01, offcore_rsp: 0x8003091}
  - {name: ANY_DATA_RD.MCDRAM, umask: 0x01, offcore_rsp: 0x180603091}
  - {name: ANY_DATA_RD.MCDRAM_FAR, umask: 0x01, offcore_rsp: 0x100403091}
  - {name: ANY_DATA_RD.MCDRAM_NEAR, umask: 0x01, offcore_rsp: 0x80203091}
  - {name: ANY_DATA_RD.OUTSTANDING, umask: 0x01, offcore_rsp: 0x4000003091}
  - {name: ANY_PF_L2.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10070}
  - {name: ANY_PF_L2.DDR_FAR, umask: 0x01, offcore_rsp: 0x101000070}
  - {name: ANY_PF_L2.DDR_NEAR, umask: 0x01, offcore_rsp: 0x80800070}
  - {name: ANY_PF_L2.L2_HIT_FAR_TILE, umask: 0x01, offcore_rsp: 0x1800400070}
  - {name: ANY_PF_L2.L2_HIT_FAR_TILE_E_F, umask: 0x01, offcore_rsp: 0x800400070}
  - {name: ANY_PF_L2.L2_HIT_FAR_TILE_M, umask: 0x01, offcore_rsp: 0x1000400070}
  - {name: ANY_PF_L2.L2_HIT_NEAR_TILE, umask: 0x01, offcore_rsp: 0x1800180070}
  - {name: ANY_PF_L2.L2_HIT_NEAR_TILE_E_F, umask: 0x01, offcore_rsp: 0x800080070}
  - {name: ANY_PF_L2.L2_HIT_NEAR_TILE_M, umask: 0x01, offcore_rsp: 0x1000080070}
  - {name: ANY_PF_L2.L2_HIT_THIS_TILE_E, umask: 0x01, offcore_rsp: 0x4000070}
  - {name: ANY_PF_L2.L2_HIT_THIS_TILE_F, umask: 0x01, offcore_rsp: 0x10000070}
  - {name: ANY_PF_L2.L2_HIT_THIS_TILE_M, umask: 0x01, offcore_rsp: 0x2000070}
  - {name: ANY_PF_L2.MCDRAM, umask: 0x01, offcore_rsp: 0x180600070}
  - {name: ANY_PF_L2.MCDRAM_FAR, umask: 0x01, offcore_rsp: 0x100400070}
  - {name: ANY_PF_L2.MCDRAM_NEAR, umask: 0x01, offcore_rsp: 0x80200070}
  - {name: ANY_PF_L2.OUTSTANDING, umask: 0x01, offcore_rsp: 0x4000000070}
  - {name: ANY_READ.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x132f7}
  - {name: ANY_READ.DDR, umask: 0x01, offcore_rsp: 0x1818032f7}
  - {name: ANY_READ.DDR_FAR, umask: 0x01, offcore_rsp: 0x1010032f7}
  - {name: ANY_READ.DDR_NEAR, umask: 0x01, offcore_rsp: 0x808032f7}
  - {name: ANY_READ.L2_HIT_FAR_TILE, umask: 0x01, offcore_rsp: 0x18004032f7}
  - {name: ANY_READ.L2_HIT_FAR_TILE_E_F, umask: 0x01, offcore_rsp: 0x8004032f7}
  - {name: ANY_READ.L2_HIT_FAR_TILE_M, umask: 0x01, offcore_rsp: 0x10004032f7}
  - {name: ANY_READ.L2_HIT_NEAR_TILE, umask: 0x01, offcore_rsp: 0x18001832f7}
  - {name: ANY_READ.L2_HIT_NEAR_TILE_E_F, umask: 0x01, offcore_rsp: 0x8000832f7}
  - {name: ANY_READ.L2_HIT_NEAR_TILE_M, umask: 0x01, offcore_rsp: 0x10000832f7}
  - {name: ANY_READ.L2_HIT_THIS_TILE_E, umask: 0x01, offcore_rsp: 0x40032f7}
  - {name: ANY_READ.L2_HIT_THIS_TILE_F, umask: 0x01, offcore_rsp: 0x100032f7}
  - {name: ANY_READ.L2_HIT_THIS_TILE_M, umask: 0x01, offcore_rsp: 0x20032f7}
  - {name: ANY_READ.L2_HIT_THIS_TILE_S, umask: 0x01, offcore_rsp: 0x80032f7}
  - {name: ANY_READ.MCDRAM, umask: 0x01, offcore_rsp: 0x1806032f7}
  - {name: ANY_READ.MCDRAM_FAR, umask: 0x01, offcore_rsp: 0x1004032f7}
  - {name: ANY_READ.MCDRAM_NEAR, umask: 0x01, offcore_rsp: 0x802032f7}
  - {name: ANY_READ.OUTSTANDING, umask: 0x01, offcore_rsp: 0x40000032f7}
  - {name: ANY_REQUEST.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x18000}
  - {name: ANY_REQUEST.DDR, umask: 0x01, offcore_rsp: 0x181808000}
  - {name: ANY_REQUEST.DDR_FAR, umask: 0x01, offcore_rsp: 0x101008000}
  - {name: ANY_REQUEST.DDR_NEAR, umask: 0x01, offcore_rsp: 0x80808000}
  - {name: ANY_REQUEST.L2_HIT_FAR_TILE, umask: 0x01, offcore_rsp: 0x1800408000}
  - {name: ANY_REQUEST.L2_HIT_FAR_TILE_E_F, umask: 0x01, offcore_rsp: 0x800408000}
  - {name: ANY_REQUEST.L2_HIT_FAR_TILE_M, umask: 0x01, offcore_rsp: 0x1000408000}
  - {name: ANY_REQUEST.L2_HIT_NEAR_TILE, umask: 0x01, offcore_rsp: 0x1800188000}
  - {name: ANY_REQUEST.L2_HIT_NEAR_TILE_E_F, umask: 0x01, offcore_rsp: 0x800088000}
  - {name: ANY_REQUEST.L2_HIT_NEAR_TILE_M, umask: 0x01, offcore_rsp: 0x1000088000}
  - {name: ANY_REQUEST.L2_HIT_THIS_TILE_E, umask: 0x01, offcore_rsp: 0x4008000}
  - {name: ANY_REQUEST.L2_HIT_THIS_TILE_F, umask: 0x01, offcore_rsp: 0x10008000}
  - {name: ANY_REQUEST.L2_HIT_THIS_TILE_M, umask: 0x01, offcore_rsp: 0x2008000}
  - {name: ANY_REQUEST.L2_HIT_THIS_TILE_S, umask: 0x01, offcore_rsp: 0x8008000}
  - {name: ANY_REQUEST.L2_MISS, umask: 0x01, offcore_rsp: 0x18001981f8}
  - {name: ANY_REQUEST.MCDRAM, umask: 0x01, offcore_rsp: 0x180608000}
  - {name: ANY_REQUEST.MCDRAM_FAR, umask: 0x01, offcore_rsp: 0x100408000}
  - {name: ANY_REQUEST.MCDRAM_NEAR, umask: 0x01, offcore_rsp: 0x80208000}
  - {name: ANY_REQUEST.OUTSTANDING, umask: 0x01, offcore_rsp: 0x4000008000}
  - {name: ANY_RFO.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10022}
  - {name: ANY_RFO.DDR, umask: 0x01, offcore_rsp: 0x181800022}
  - {name: ANY_RFO.DDR_FAR, umask: 0x01, offcore_rsp: 0x101000022}
  - {name: ANY_RFO.DDR_NEAR, umask: 0x01, offcore_rsp: 0x80800022}
  - {name: ANY_RFO.L2_HIT_FAR_TILE, umask: 0x01, offcore_rsp: 0x1800400022}
  - {name: ANY_RFO.L2_HIT_FAR_TILE_E_F, umask: 0x01, offcore_rsp: 0x800400022}
  - {name: ANY_RFO.L2_HIT_FAR_TILE_M, umask: 0x01, offcore_rsp: 0x1000400022}
  - {name: ANY_RFO.L2_HIT_NEAR_TILE, umask: 0x01, offcore_rsp: 0x1800180022}
  - {name: ANY_RFO.L2_HIT_NEAR_TILE_E_F, umask: 0x01, offcore_rsp: 0x800080022}
  - {name: ANY_RFO.L2_HIT_NEAR_TILE_M, umask: 0x01, offcore_rsp: 0x1000080022}
  - {name: ANY_RFO.L2_HIT_THIS_TILE_E, umask: 0x01, offcore_rsp: 0x4000022}
  - {name: ANY_RFO.L2_HIT_THIS_TILE_F, umask: 0x01, offcore_rsp: 0x10000022}
  - {name: ANY_RFO.L2_HIT_THIS_TILE_M, umask: 0x01, offcore_rsp: 0x2000022}
  - {name: ANY_RFO.L2_HIT_THIS_TILE_S, umask: 0x01, offcore_rsp: 0x8000022}
  - {name: ANY_RFO.MCDRAM, umask: 0x01, offcore_rsp: 0x180600022}
  - {name: ANY_RFO.MCDRAM_FAR, umask: 0x01, offcore_rsp: 0x100400022}
  - {name: ANY_RFO.MCDRAM_NEAR, umask: 0x01, offcore_rsp: 0x80200022}
  - {name: ANY_RFO.OUTSTANDING, umask: 0x01, offcore_rsp: 0x4000000022}
  - {name: BUS_LOCKS.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10400}
  - {name: BUS_LOCKS.DDR, umask: 0x01, offcore_rsp: 0x181800400}
  - {name: BUS_LOCKS.DDR_FAR, umask: 0x01, offcore_rsp: 0x101000400}
  - {name: BUS_LOCKS.DDR_NEAR, umask: 0x01, offcore_rsp: 0x80800400}
  - {name: BUS_LOCKS.L2_HIT_FAR_TILE, umask: 0x01, offcore_rsp: 0x1800400400}
  - {name: BUS_LOCKS.L2_HIT_FAR_TILE_E_F, umask: 0x01, offcore_rsp: 0x800400400}
  - {name: BUS_LOCKS.L2_HIT_FAR_TILE_M, umask: 0x01, offcore_rsp: 0x1000400400}
  - {name: BUS_LOCKS.L2_HIT_NEAR_TILE, umask: 0x01, offcore_rsp: 0x1800180400}
  - {name: BUS_LOCKS.L2_HIT_NEAR_TILE_E_F, umask: 0x01, offcore_rsp: 0x800080400}
  - {name: BUS_LOCKS.L2_HIT_NEAR_TILE_M, umask: 0x01, offcore_rsp: 0x1000080400}
  - {name: BUS_LOCKS.L2_HIT_THIS_TILE_E, umask: 0x01, offcore_rsp: 0x4000400}
  - {name: BUS_LOCKS.L2_HIT_THIS_TILE_F, umask: 0x01, offcore_rsp: 0x10000400}
  - {name: BUS_LOCKS.L2_HIT_THIS_TILE_M, umask: 0x01, offcore_rsp: 0x2000400}
  - {name: BUS_LOCKS.L2_HIT_THIS_TILE_S, umask: 0x01, offcore_rsp: 0x8000400}
  - {name: BUS_LOCKS.MCDRAM, umask: 0x01, offcore_rsp: 0x180600400}
  - {name: BUS_LOCKS.MCDRAM_FAR, umask: 0x01, offcore_rsp: 0x100400400}
  - {name: BUS_LOCKS.MCDRAM_NEAR, umask: 0x01, offcore_rsp: 0x80200400}
  - {name: BUS_LOCKS.OUTSTANDING, umask: 0x01, offcore_rsp: 0x4000000400}
  - {name: DEMAND_CODE_RD.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10004}
  - {name: DEMAND_CODE_RD.DDR, umask: 0x01, offcore_rsp: 0x181800004}
  - {name: DEMAND_CODE_RD.DDR_FAR, umask: 0x01, offcore_rsp: 0x101000004}
  - {name: DEMAND_CODE_RD.DDR_NEAR, umask: 0x01, offcore_rsp: 0x80800004}
  - {name: DEMAND_CODE_RD.L2_HIT_FAR_TILE, umask: 0x01, offcore_rsp: 0x1800400004}
  - {name: DEMAND_CODE_RD.L2_HIT_FAR_TILE_E_F, umask: 0x01, offcore_rsp: 0x800400004}
  - {name: DEMAND_CODE_RD.L2_HIT_FAR_TILE_M, umask: 0x01, offcore_rsp: 0x1000400004}
  - {name: DEMAND_CODE_RD.L2_HIT_NEAR_TILE, umask: 0x01, offcore_rsp: 0x1800180004}
  - {name: DEMAND_CODE_RD.L2_HIT_NEAR_TILE_E_F, umask: 0x01, offcore_rsp: 0x800080004}
  - {name: DEMAND_CODE_RD.L2_HIT_NEAR_TILE_M, umask: 0x01, offcore_rsp: 0x1000080004}
  - {name: DEMAND_CODE_RD.L2_HIT_THIS_TILE_E, umask: 0x01, offcore_rsp: 0x4000004}
  - {name: DEMAND_CODE_RD.L2_HIT_THIS_TILE_F, umask: 0x01, offcore_rsp: 0x10000004}
  - {name: DEMAND_CODE_RD.L2_HIT_THIS_TILE_M, umask: 0x01, offcore_rsp: 0x2000004}
  - {name: DEMAND_CODE_RD.L2_HIT_THIS_TILE_S, umask: 0x01, offcore_rsp: 0x8000004}
  - {name: DEMAND_CODE_RD.MCDRAM, umask: 0x01, offcore_rsp: 0x180600004}
  - {name: DEMAND_CODE_RD.MCDRAM_FAR, umask: 0x01, offcore_rsp: 0x100400004}
  - {name: DEMAND_CODE_RD.MCDRAM_NEAR, umask: 0x01, offcore_rsp: 0x80200004}
  - {name: DEMAND_CODE_RD.OUTSTANDING, umask: 0x01, offcore_rsp: 0x4000000004}
  - {name: DEMAND_DATA_RD.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10001}
  - {name: DEMAND_DATA_RD.DDR, umask: 0x01, offcore_rsp: 0x181800001}
  - {name: DEMAND_DATA_RD.DDR_FAR, umask: 0x01, offcore_rsp: 0x101000001}
  - {name: DEMAND_DATA_RD.DDR_NEAR, umask: 0x01, offcore_rsp: 0x80800001}
  - {name: DEMAND_DATA_RD.L2_HIT_FAR_TILE_E_F, umask: 0x01, offcore_rsp: 0x800400001}
  - {name: DEMAND_DATA_RD.L2_HIT_FAR_TILE_M, umask: 0x01, offcore_rsp: 0x1000400001}
  - {name: DEMAND_DATA_RD.L2_HIT_NEAR_TILE_E_F, umask: 0x01, offcore_rsp: 0x800080001}
  - {name: DEMAND_DATA_RD.L2_HIT_NEAR_TILE_M, umask: 0x01, offcore_rsp: 0x1000080001}
  - {name: DEMAND_DATA_RD.L2_HIT_THIS_TILE_E, umask: 0x01, offcore_rsp: 0x4000001}
  - {name: DEMAND_DATA_RD.L2_HIT_THIS_TILE_F, umask: 0x01, offcore_rsp: 0x10000001}
  - {name: DEMAND_DATA_RD.L2_HIT_THIS_TILE_M, umask: 0x01, offcore_rsp: 0x2000001}
  - {name: DEMAND_DATA_RD.L2_HIT_THIS_TILE_S, umask: 0x01, offcore_rsp: 0x8000001}
  - {name: DEMAND_DATA_RD.MCDRAM, umask: 0x01, offcore_rsp: 0x180600001}
  - {name: DEMAND_DATA_RD.MCDRAM_FAR, umask: 0x01, offcore_rsp: 0x100400001}
  - {name: DEMAND_DATA_RD.MCDRAM_NEAR, umask: 0x01, offcore_rsp: 0x80200001}
  - {name: DEMAND_DATA_RD.OUTSTANDING, umask: 0x01, offcore_rsp: 0x4000000001}
  - {name: DEMAND_RFO.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10002}
  - {name: DEMAND_RFO.DDR, umask: 0x01, offcore_rsp: 0x181800002}
  - {name: DEMAND_RFO.DDR_FAR, umask: 0x01, offcore_rsp: 0x101000002}
  - {name: DEMAND_RFO.DDR_NEAR, umask: 0x01, offcore_rsp: 0x80800002}
  - {name: DEMAND_RFO.L2_HIT_FAR_TILE, umask: 0x01, offcore_rsp: 0x1800400002}
  - {name: DEMAND_RFO.L2_HIT_FAR_TILE_E_F, umask: 0x01, offcore_rsp: 0x800400002}
  - {name: DEMAND_RFO.L2_HIT_FAR_TILE_M, umask: 0x01, offcore_rsp: 0x1000400002}
  - {name: DEMAND_RFO.L2_HIT_NEAR_TILE, umask: 0x01, offcore_rsp: 0x1800180002}
  - {name: DEMAND_RFO.L2_HIT_NEAR_TILE_E_F, umask: 0x01, offcore_rsp: 0x800080002}
  - {name: DEMAND_RFO.L2_HIT_NEAR_TILE_M, umask: 0x01, offcore_rsp: 0x1000080002}
  - {name: DEMAND_RFO.L2_HIT_THIS_TILE_E, umask: 0x01, offcore_rsp: 0x4000002}
  - {name: DEMAND_RFO.L2_HIT_THIS_TILE_F, umask: 0x01, offcore_rsp: 0x10000002}
  - {name: DEMAND_RFO.L2_HIT_THIS_TILE_M, umask: 0x01, offcore_rsp: 0x2000002}
  - {name: DEMAND_RFO.L2_HIT_THIS_TILE_S, umask: 0x01, offcore_rsp: 0x8000002}
  - {name: DEMAND_RFO.MCDRAM, umask: 0x01, offcore_rsp: 0x180600002}
  - {name: DEMAND_RFO.MCDRAM_FAR, umask: 0x01, offcore_rsp: 0x100400002}
  - {name: DEMAND_RFO.MCDRAM_NEAR, umask: 0x01, offcore_rsp: 0x80200002}
  - {name: DEMAND_RFO.OUTSTANDING, umask: 0x01, offcore_rsp: 0x4000000002}
  - {name: FULL_STREAMING_STORES.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10800}
  - {name: PARTIAL_READS.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10080}
  - {name: PARTIAL_READS.DDR, umask: 0x01, offcore_rsp: 0x181800080}
  - {name: PARTIAL_READS.DDR_FAR, umask: 0x01, offcore_rsp: 0x101000080}
  - {name: PARTIAL_READS.DDR_NEAR, umask: 0x01, offcore_rsp: 0x80800080}
  - {name: PARTIAL_READS.L2_HIT_FAR_TILE, umask: 0x01, offcore_rsp: 0x1800400080}
  - {name: PARTIAL_READS.L2_HIT_FAR_TILE_E_F, umask: 0x01, offcore_rsp: 0x800400080}
  - {name: PARTIAL_READS.L2_HIT_FAR_TILE_M, umask: 0x01, offcore_rsp: 0x1000400080}
  - {name: PARTIAL_READS.L2_HIT_NEAR_TILE, umask: 0x01, offcore_rsp: 0x1800180080}
  - {name: PARTIAL_READS.L2_HIT_NEAR_TILE_E_F, umask: 0x01, offcore_rsp: 0x800080080}
  - {name: PARTIAL_READS.L2_HIT_NEAR_TILE_M, umask: 0x01, offcore_rsp: 0x1000080080}
  - {name: PARTIAL_READS.L2_HIT_THIS_TILE_E, umask: 0x01, offcore_rsp: 0x4000080}
  - {name: PARTIAL_READS.L2_HIT_THIS_TILE_F, umask: 0x01, offcore_rsp: 0x10000080}
  - {name: PARTIAL_READS.L2_HIT_THIS_TILE_M, umask: 0x01, offcore_rsp: 0x2000080}
  - {name: PARTIAL_READS.L2_HIT_THIS_TILE_S, umask: 0x01, offcore_rsp: 0x8000080}
  - {name: PARTIAL_READS.MCDRAM, umask: 0x01, offcore_rsp: 0x180600080}
  - {name: PARTIAL_READS.MCDRAM_FAR, umask: 0x01, offcore_rsp: 0x100400080}
  - {name: PARTIAL_READS.MCDRAM_NEAR, umask: 0x01, offcore_rsp: 0x80200080}
  - {name: PARTIAL_READS.NON_DRAM, umask: 0x01, offcore_rsp: 0x2000020080}
  - {name: PARTIAL_READS.OUTSTANDING, umask: 0x01, offcore_rsp: 0x4000000080}
  - {name: PARTIAL_STREAMING_STORES.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x14000}
  - {name: PARTIAL_WRITES.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10100}
  - {name: PARTIAL_WRITES.DDR_FAR, umask: 0x01, offcore_rsp: 0x101000100}
  - {name: PARTIAL_WRITES.DDR_NEAR, umask: 0x01, offcore_rsp: 0x80800100}
  - {name: PARTIAL_WRITES.L2_HIT_FAR_TILE, umask: 0x01, offcore_rsp: 0x1800400100}
  - {name: PARTIAL_WRITES.L2_HIT_FAR_TILE_E_F, umask: 0x01, offcore_rsp: 0x800400100}
  - {name: PARTIAL_WRITES.L2_HIT_FAR_TILE_M, umask: 0x01, offcore_rsp: 0x1000400100}
  - {name: PARTIAL_WRITES.L2_HIT_NEAR_TILE, umask: 0x01, offcore_rsp: 0x1800180100}
  - {name: PARTIAL_WRITES.L2_HIT_NEAR_TILE_E_F, umask: 0x01, offcore_rsp: 0x800080100}
  - {name: PARTIAL_WRITES.L2_HIT_NEAR_TILE_M, umask: 0x01, offcore_rsp: 0x1000080100}
  - {name: PARTIAL_WRITES.L2_HIT_THIS_TILE_E, umask: 0x01, offcore_rsp: 0x4000100}
  - {name: PARTIAL_WRITES.L2_HIT_THIS_TILE_F, umask: 0x01, offcore_rsp: 0x10000100}
  - {name: PARTIAL_WRITES.L2_HIT_THIS_TILE_M, umask: 0x01, offcore_rsp: 0x2000100}
  - {name: PARTIAL_WRITES.L2_HIT_THIS_TILE_S, umask: 0x01, offcore_rsp: 0x8000100}
  - {name: PARTIAL_WRITES.MCDRAM, umask: 0x01, offcore_rsp: 0x180600100}
  - {name: PARTIAL_WRITES.MCDRAM_FAR, umask: 0x01, offcore_rsp: 0x100400100}
  - {name: PARTIAL_WRITES.MCDRAM_NEAR, umask: 0x01, offcore_rsp: 0x80200100}
  - {name: PF_L1_DATA_RD.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x12000}
  - {name: PF_L1_DATA_RD.DDR, umask: 0x01, offcore_rsp: 0x181802000}
  - {name: PF_L1_DATA_RD.DDR_FAR, umask: 0x01, offcore_rsp: 0x101002000}
  - {name: PF_L1_DATA_RD.DDR_NEAR, umask: 0x01, offcore_rsp: 0x80802000}
  - {name: PF_L1_DATA_RD.L2_HIT_FAR_TILE, umask: 0x01, offcore_rsp: 0x1800402000}
  - {name: PF_L1_DATA_RD.L2_HIT_FAR_TILE_E_F, umask: 0x01, offcore_rsp: 0x800402000}
  - {name: PF_L1_DATA_RD.L2_HIT_FAR_TILE_M, umask: 0x01, offcore_rsp: 0x1000402000}
  - {name: PF_L1_DATA_RD.L2_HIT_NEAR_TILE, umask: 0x01, offcore_rsp: 0x1800182000}
  - {name: PF_L1_DATA_RD.L2_HIT_NEAR_TILE_E_F, umask: 0x01, offcore_rsp: 0x800082000}
  - {name: PF_L1_DATA_RD.L2_HIT_NEAR_TILE_M, umask: 0x01, offcore_rsp: 0x1000082000}
  - {name: PF_L1_DATA_RD.L2_HIT_THIS_TILE_E, umask: 0x01, offcore_rsp: 0x4002000}
  - {name: PF_L1_DATA_RD.L2_HIT_THIS_TILE_F, umask: 0x01, offcore_rsp: 0x10002000}
  - {name: PF_L1_DATA_RD.L2_HIT_THIS_TILE_M, umask: 0x01, offcore_rsp: 0x2002000}
  - {name: PF_L1_DATA_RD.L2_HIT_THIS_TILE_S, umask: 0x01, offcore_rsp: 0x8002000}
  - {name: PF_L1_DATA_RD.MCDRAM_FAR, umask: 0x01, offcore_rsp: 0x100402000}
  - {name: PF_L1_DATA_RD.MCDRAM_NEAR, umask: 0x01, offcore_rsp: 0x80202000}
  - {name: PF_L1_DATA_RD.OUTSTANDING, umask: 0x01, offcore_rsp: 0x4000002000}
  - {name: PF_L2_CODE_RD.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10040}
  - {name: PF_L2_CODE_RD.DDR, umask: 0x01, offcore_rsp: 0x181800040}
  - {name: PF_L2_CODE_RD.DDR_FAR, umask: 0x01, offcore_rsp: 0x101000040}
  - {name: PF_L2_CODE_RD.DDR_NEAR, umask: 0x01, offcore_rsp: 0x80800040}
  - {name: PF_L2_CODE_RD.L2_HIT_FAR_TILE, umask: 0x01, offcore_rsp: 0x1800400040}
  - {name: PF_L2_CODE_RD.L2_HIT_FAR_TILE_E_F, umask: 0x01, offcore_rsp: 0x800400040}
  - {name: PF_L2_CODE_RD.L2_HIT_FAR_TILE_M, umask: 0x01, offcore_rsp: 0x1000400040}
  - {name: PF_L2_CODE_RD.L2_HIT_NEAR_TILE, umask: 0x01, offcore_rsp: 0x1800180040}
  - {name: PF_L2_CODE_RD.L2_HIT_NEAR_TILE_E_F, umask: 0x01, offcore_rsp: 0x800080040}
  - {name: PF_L2_CODE_RD.L2_HIT_NEAR_TILE_M, umask: 0x01, offcore_rsp: 0x1000080040}
  - {name: PF_L2_CODE_RD.L2_HIT_THIS_TILE_E, umask: 0x01, offcore_rsp: 0x4000040}
  - {name: PF_L2_CODE_RD.L2_HIT_THIS_TILE_F, umask: 0x01, offcore_rsp: 0x10000040}
  - {name: PF_L2_CODE_RD.MCDRAM_FAR, umask: 0x01, offcore_rsp: 0x100400040}
  - {name: PF_L2_CODE_RD.MCDRAM_NEAR, umask: 0x01, offcore_rsp: 0x80200040}
  - {name: PF_L2_CODE_RD.OUTSTANDING, umask: 0x01, offcore_rsp: 0x4000000040}
  - {name: PF_L2_RFO.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10020}
  - {name: PF_L2_RFO.DDR, umask: 0x01, offcore_rsp: 0x181800020}
  - {name: PF_L2_RFO.DDR_FAR, umask: 0x01, offcore_rsp: 0x101000020}
  - {name: PF_L2_RFO.DDR_NEAR, umask: 0x01, offcore_rsp: 0x80800020}
  - {name: PF_L2_RFO.L2_HIT_FAR_TILE_E_F, umask: 0x01, offcore_rsp: 0x800400020}
  - {name: PF_L2_RFO.L2_HIT_FAR_TILE_M, umask: 0x01, offcore_rsp: 0x1000400020}
  - {name: PF_L2_RFO.L2_HIT_NEAR_TILE, umask: 0x01, offcore_rsp: 0x1800180020}
  - {name: PF_L2_RFO.L2_HIT_NEAR_TILE_E_F, umask: 0x01, offcore_rsp: 0x800080020}
  - {name: PF_L2_RFO.L2_HIT_NEAR_TILE_M, umask: 0x01, offcore_rsp: 0x1000080020}
  - {name: PF_L2_RFO.L2_HIT_THIS_TILE_E, umask: 0x01, offcore_rsp: 0x4000020}
  - {name: PF_L2_RFO.L2_HIT_THIS_TILE_F, umask: 0x01, offcore_rsp: 0x10000020}
  - {name: PF_L2_RFO.L2_HIT_THIS_TILE_M, umask: 0x01, offcore_rsp: 0x2000020}
  - {name: PF_L2_RFO.L2_HIT_THIS_TILE_S, umask: 0x01, offcore_rsp: 0x8000020}
  - {name: PF_L2_RFO.MCDRAM, umask: 0x01, offcore_rsp: 0x180600020}
  - {name: PF_L2_RFO.MCDRAM_FAR, umask: 0x01, offcore_rsp: 0x100400020}
  - {name: PF_L2_RFO.MCDRAM_NEAR, umask: 0x01, offcore_rsp: 0x80200020}
  - {name: PF_L2_RFO.NON_DRAM, umask: 0x01, offcore_rsp: 0x2000020020}
  - {name: PF_SOFTWARE.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x11000}
  - {name: PF_SOFTWARE.DDR, umask: 0x01, offcore_rsp: 0x181801000}
  - {name: PF_SOFTWARE.DDR_FAR, umask: 0x01, offcore_rsp: 0x101001000}
  - {name: PF_SOFTWARE.DDR_NEAR, umask: 0x01, offcore_rsp: 0x80801000}
  - {name: PF_SOFTWARE.L2_HIT_FAR_TILE, umask: 0x01, offcore_rsp: 0x1800401000}
  - {name: PF_SOFTWARE.L2_HIT_FAR_TILE_E_F, umask: 0x01, offcore_rsp: 0x800401000}
  - {name: PF_SOFTWARE.L2_HIT_FAR_TILE_M, umask: 0x01, offcore_rsp: 0x1000401000}
  - {name: PF_SOFTWARE.L2_HIT_NEAR_TILE, umask: 0x01, offcore_rsp: 0x1800181000}
  - {name: PF_SOFTWARE.L2_HIT_NEAR_TILE_E_F, umask: 0x01, offcore_rsp: 0x800081000}
  - {name: PF_SOFTWARE.L2_HIT_NEAR_TILE_M, umask: 0x01, offcore_rsp: 0x1000081000}
  - {name: PF_SOFTWARE.L2_HIT_THIS_TILE_E, umask: 0x01, offcore_rsp: 0x4001000}
  - {name: PF_SOFTWARE.L2_HIT_THIS_TILE_F, umask: 0x01, offcore_rsp: 0x10001000}
  - {name: PF_SOFTWARE.L2_HIT_THIS_TILE_M, umask: 0x01, offcore_rsp: 0x2001000}
  - {name: PF_SOFTWARE.L2_HIT_THIS_TILE_S, umask: 0x01, offcore_rsp: 0x8001000}
  - {name: PF_SOFTWARE.MCDRAM, umask: 0x01, offcore_rsp: 0x180601000}
  - {name: PF_SOFTWARE.MCDRAM_FAR, umask: 0x01, offcore_rsp: 0x100401000}
  - {name: PF_SOFTWARE.MCDRAM_NEAR, umask: 0x01, offcore_rsp: 0x80201000}
  - {name: PF_SOFTWARE.OUTSTANDING, umask: 0x01, offcore_rsp: 0x4000001000}
  - {name: STREAMING_STORES.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x14800}
  - {name: UC_CODE_READS.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10200}
  - {name: UC_CODE_READS.DDR, umask: 0x01, offcore_rsp: 0x181800200}
  - {name: UC_CODE_READS.DDR_FAR, umask: 0x01, offcore_rsp: 0x101000200}
  - {name: UC_CODE_READS.DDR_NEAR, umask: 0x01, offcore_rsp: 0x80800200}
  - {name: UC_CODE_READS.L2_HIT_FAR_TILE_E_F, umask: 0x01, offcore_rsp: 0x800400200}
  - {name: UC_CODE_READS.L2_HIT_FAR_TILE_M, umask: 0x01, offcore_rsp: 0x1000400200}
  - {name: UC_CODE_READS.L2_HIT_NEAR_TILE, umask: 0x01, offcore_rsp: 0x1800180200}
  - {name: UC_CODE_READS.L2_HIT_NEAR_TILE_E_F, umask: 0x01, offcore_rsp: 0x800080200}
  - {name: UC_CODE_READS.L2_HIT_NEAR_TILE_M, umask: 0x01, offcore_rsp: 0x1000080200}
  - {name: UC_CODE_READS.L2_HIT_THIS_TILE_E, umask: 0x01, offcore_rsp: 0x4000200}
  - {name: UC_CODE_READS.L2_HIT_THIS_TILE_F, umask: 0x01, offcore_rsp: 0x10000200}
  - {name: UC_CODE_READS.L2_HIT_THIS_TILE_M, umask: 0x01, offcore_rsp: 0x2000200}
  - {name: UC_CODE_READS.L2_HIT_THIS_TILE_S, umask: 0x01, offcore_rsp: 0x8000200}
  - {name: UC_CODE_READS.MCDRAM, umask: 0x01, offcore_rsp: 0x180600200}
  - {name: UC_CODE_READS.MCDRAM_FAR, umask: 0x01, offcore_rsp: 0x100400200}
  - {name: UC_CODE_READS.MCDRAM_NEAR, umask: 0x01, offcore_rsp: 0x80200200}
  - {name: UC_CODE_READS.OUTSTANDING, umask: 0x01, offcore_rsp: 0x4000000200}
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
- name: RECYCLEQ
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
  - {name: PACKED_SIMD, umask: 0x40, period: 200003}
  - {name: SCALAR_SIMD, umask: 0x20, period: 200003}
