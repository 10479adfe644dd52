# What westmereep_sp, westmereep_dp and westmereex have in common.
events:
- name: BR_MISP_RETIRED
  code: 0xc5
  period: 20000
  default: ALL_BRANCHES
  masks:
  - {name: ALL_BRANCHES, umask: 0x04}
  - {name: CONDITIONAL, umask: 0x01}
  - {name: NEAR_CALL, umask: 0x02, period: 2000}
- name: DTLB_LOAD_MISSES
  code: 0x08
  period: 200000
  default: ANY
  masks:
  - {name: WALK_CYCLES, umask: 0x04}
- name: DTLB_MISSES
  code: 0x49
  default: ANY
  masks:
  - {name: LARGE_WALK_COMPLETED, umask: 0x80, period: 200000}
  - {name: WALK_CYCLES, umask: 0x04, period: 2000000}
- name: EPT
  code: 0x4f
  period: 2000000
  masks:
  - {name: WALK_CYCLES, umask: 0x10}
- name: ITLB_MISSES
  code: 0x85
  period: 2000000
  default: ANY
  masks:
  - {name: WALK_CYCLES, umask: 0x04}
- name: LOAD_BLOCK
  code: 0x03
  period: 200000
  masks:
  - {name: OVERLAP_STORE, umask: 0x02}
- name: OFFCORE_REQUESTS
  code: 0xb0
  period: 100000
  default: ANY
  masks:
  - {name: ANY, umask: 0x80}
  - {name: ANY.READ, umask: 0x08}
  - {name: ANY.RFO, umask: 0x10}
  - {name: DEMAND.READ_CODE, umask: 0x02}
  - {name: DEMAND.READ_DATA, umask: 0x01}
  - {name: DEMAND.RFO, umask: 0x04}
  - {name: L1D_WRITEBACK, umask: 0x40}
- name: OFFCORE_REQUESTS_OUTSTANDING
  code: 0x60
  counters: [0]
  period: 2000000
  masks:
  - {name: ANY.READ, umask: 0x08}
  - {name: ANY.READ_NOT_EMPTY, umask: 0x08, cmask: 1}
  - {name: DEMAND.READ_CODE, umask: 0x02}
  - {name: DEMAND.READ_CODE_NOT_EMPTY, umask: 0x02, cmask: 1}
  - {name: DEMAND.READ_DATA, umask: 0x01}
  - {name: DEMAND.READ_DATA_NOT_EMPTY, umask: 0x01, cmask: 1}
  - {name: DEMAND.RFO, umask: 0x04}
  - {name: DEMAND.RFO_NOT_EMPTY, umask: 0x04, cmask: 1}
- name: SNOOPQ_REQUESTS
  code: 0xb4
  period: 100000
  masks:
  - {name: CODE, umask: 0x04}
  - {name: DATA, umask: 0x01}
  - {name: INVALIDATE, umask: 0x02}
- name: SNOOPQ_REQUESTS_OUTSTANDING
  code: 0xb3
  counters: [0]
  period: 2000000
  masks:
  - {name: CODE, umask: 0x04}
  - {name: CODE_NOT_EMPTY, umask: 0x04, cmask: 1}
  - {name: DATA, umask: 0x01}
  - {name: DATA_NOT_EMPTY, umask: 0x01, cmask: 1}
  - {name: INVALIDATE, umask: 0x02}
  - {name: INVALIDATE_NOT_EMPTY, umask: 0x02, cmask: 1}
- name: SQ_MISC
  code: 0xf4
  period: 2000000
  masks:
  - {name: LRU_HINTS, umask: 0x04}
