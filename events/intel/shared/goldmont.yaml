# What goldmont and goldmontplus have in common.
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
  - {name: ALL_BRANCHES, umask: 0x00, precise: true}
  - {name: ALL_TAKEN_BRANCHES, umask: 0x80, precise: true}
  - {name: CALL, umask: 0xf9, precise: true}
  - {name: FAR_BRANCH, umask: 0xbf, precise: true}
  - {name: IND_CALL, umask: 0xfb, precise: true}
  - {name: JCC, umask: 0x7e, precise: true}
  - {name: NON_RETURN_IND, umask: 0xeb, precise: true}
  - {name: REL_CALL, umask: 0xfd, precise: true}
  - {name: RETURN, umask: 0xf7, precise: true}
  - {name: TAKEN_JCC, umask: 0xfe, precise: true}
- name: BR_MISP_RETIRED
  code: 0xc5
  period: 200003
  default: ALL_BRANCHES
  masks:
  - {name: ALL_BRANCHES, umask: 0x00, precise: true}
  - {name: IND_CALL, umask: 0xfb, precise: true}
  - {name: JCC, umask: 0x7e, precise: true}
  - {name: NON_RETURN_IND, umask: 0xeb, precise: true}
  - {name: RETURN, umask: 0xf7, precise: true}
  - {name: TAKEN_JCC, umask: 0xfe, precise: true}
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
  period: 200003
  default: ALL
  masks:
  - {name: ALL, umask: 0x00, period: 2000003}
  - {name: FPDIV, umask: 0x02}
  - {name: IDIV, umask: 0x01}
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
  - {name: ALL, umask: 0x00}
  - {name: ICACHE_FILL_PENDING_CYCLES, umask: 0x02}
  - {name: ITLB_FILL_PENDING_CYCLES, umask: 0x01}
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
  - {name: ANY_P, umask: 0x00, precise: true}
- name: ISSUE_SLOTS_NOT_CONSUMED
  code: 0xca
  period: 200003
  default: ANY
  masks:
  - {name: ANY, umask: 0x00}
  - {name: RECOVERY, umask: 0x02}
  - {name: RESOURCE_FULL, umask: 0x01}
- name: ITLB
  code: 0x81
  period: 200003
  masks:
  - {name: MISS, umask: 0x04}
- name: L2_REJECT_XQ
  code: 0x30
  period: 200003
  masks:
  - {name: ALL, umask: 0x00}
- name: LD_BLOCKS
  code: 0x03
  period: 200003
  masks:
  - {name: "4K_ALIAS", umask: 0x04, precise: true}
  - {name: ALL_BLOCK, umask: 0x10, precise: true}
  - {name: DATA_UNKNOWN, umask: 0x01, precise: true}
  - {name: STORE_FORWARD, umask: 0x02, precise: true}
  - {name: UTLB_MISS, umask: 0x08, precise: true}
- name: LONGEST_LAT_CACHE
  code: 0x2e
  period: 200003
  masks:
  - {name: MISS, umask: 0x41}
  - {name: REFERENCE, umask: 0x4f}
- name: MEM_LOAD_UOPS_RETIRED
  code: 0xd1
  period: 200003
  masks:
  - {name: DRAM_HIT, umask: 0x80, precise: true}
  - {name: HITM, umask: 0x20, precise: true}
  - {name: L1_HIT, umask: 0x01, precise: true}
  - {name: L1_MISS, umask: 0x08, precise: true}
  - {name: L2_HIT, umask: 0x02, precise: true}
  - {name: L2_MISS, umask: 0x10, precise: true}
  - {name: WCB_HIT, umask: 0x40, precise: true}
- name: MEM_UOPS_RETIRED
  code: 0xd0
  period: 200003
  default: ALL
  masks:
  - {name: ALL, umask: 0x83, precise: true}
  - {name: ALL_LOADS, umask: 0x81, precise: true}
  - {name: ALL_STORES, umask: 0x82, precise: true}
  - {name: DTLB_MISS, umask: 0x13, precise: true}
  - {name: DTLB_MISS_LOADS, umask: 0x11, precise: true}
  - {name: DTLB_MISS_STORES, umask: 0x12, precise: true}
  - {name: LOCK_LOADS, umask: 0x21, precise: true}
  - {name: SPLIT, umask: 0x43, precise: true}
  - {name: SPLIT_LOADS, umask: 0x41, precise: true}
  - {name: SPLIT_STORES, umask: 0x42, precise: true}
- name: MISALIGN_MEM_REF
  code: 0x13
  period: 200003
  masks:
  - {name: LOAD_PAGE_SPLIT, umask: 0x02, precise: true}
  - {name: STORE_PAGE_SPLIT, umask: 0x04, precise: true}
- name: MS_DECODED
  code: 0xe7
  period: 200003
  masks:
  - {name: MS_ENTRY, umask: 0x01}
- name: UOPS_ISSUED
  code: 0x0e
  period: 200003
  masks:
  - {name: ANY, umask: 0x00}
- name: UOPS_NOT_DELIVERED
  code: 0x9c
  period: 200003
  masks:
  - {name: ANY, umask: 0x00}
- name: UOPS_RETIRED
  code: 0xc2
  period: 2000003
  default: ANY
  masks:
  - {name: ANY, umask: 0x00, precise: true}
  - {name: FPDIV, umask: 0x08, precise: true}
  - {name: IDIV, umask: 0x10, precise: true}
  - {name: MS, umask: 0x01, precise: true}
