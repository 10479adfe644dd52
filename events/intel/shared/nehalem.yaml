# What nehalemep and nehalemex have in common.
events:
- name: BR_MISP_RETIRED
  code: 0xc5
  period: 2000
  masks:
  - {name: NEAR_CALL, umask: 0x02}
- name: L1D_ALL_REF
  code: 0x43
  counters: [0, 1]
  period: 2000000
  default: ANY
  masks:
  - {name: ANY, umask: 0x01}
  - {name: CACHEABLE, umask: 0x02}
- name: L1D_CACHE_LD
  code: 0x40
  counters: [0, 1]
  period: 2000000
  masks:
  - {name: E_STATE, umask: 0x04}
  - {name: I_STATE, umask: 0x01}
  - {name: MESI, umask: 0x0f}
  - {name: M_STATE, umask: 0x08}
  - {name: S_STATE, umask: 0x02}
- name: L1D_CACHE_LOCK
  code: 0x42
  counters: [0, 1]
  period: 2000000
  masks:
  - {name: E_STATE, umask: 0x04}
  - {name: HIT, umask: 0x01}
  - {name: M_STATE, umask: 0x08}
  - {name: S_STATE, umask: 0x02}
- name: L1D_CACHE_LOCK_FB_HIT
  code: 0x53
  counters: [0, 1]
  period: 2000000
  masks:
  - {umask: 0x01}
- name: L1D_CACHE_ST
  code: 0x41
  counters: [0, 1]
  period: 2000000
  masks:
  - {name: E_STATE, umask: 0x04}
  - {name: M_STATE, umask: 0x08}
  - {name: S_STATE, umask: 0x02}
- name: OFFCORE_REQUESTS
  code: 0xb0
  period: 100000
  masks:
  - {name: L1D_WRITEBACK, umask: 0x40}
- name: OFFCORE_RESPONSE_0
  code: 0xb7
  counters: [2]
  period: 100000
  masks:
  - {name: ANY_DATA.ANY_CACHE_DRAM, umask: 0x01, offcore_rsp: 0x7f11}
  - {name: ANY_DATA.ANY_DRAM, umask: 0x01, offcore_rsp: 0x6011}
  - {name: ANY_DATA.ANY_LLC_MISS, umask: 0x01, offcore_rsp: 0xf811}
  - {name: ANY_DATA.ANY_LOCATION, umask: 0x01, offcore_rsp: 0xff11}
  - {name: ANY_DATA.IO_CSR_MMIO, umask: 0x01, offcore_rsp: 0x8011}
  - {name: ANY_DATA.LLC_HIT_NO_OTHER_CORE, umask: 0x01, offcore_rsp: 0x111}
  - {name: ANY_DATA.LLC_HIT_OTHER_CORE_HIT, umask: 0x01, offcore_rsp: 0x211}
  - {name: ANY_DATA.LLC_HIT_OTHER_CORE_HITM, umask: 0x01, offcore_rsp: 0x411}
  - {name: ANY_DATA.LOCAL_CACHE, umask: 0x01, offcore_rsp: 0x711}
  - {name: ANY_DATA.LOCAL_CACHE_DRAM, umask: 0x01, offcore_rsp: 0x4711}
  - {name: ANY_DATA.LOCAL_DRAM, umask: 0x01, offcore_rsp: 0x4011}
  - {name: ANY_DATA.REMOTE_CACHE, umask: 0x01, offcore_rsp: 0x1811}
  - {name: ANY_DATA.REMOTE_CACHE_DRAM, umask: 0x01, offcore_rsp: 0x3811}
  - {name: ANY_DATA.REMOTE_CACHE_HIT, umask: 0x01, offcore_rsp: 0x1011}
  - {name: ANY_DATA.REMOTE_CACHE_HITM, umask: 0x01, offcore_rsp: 0x811}
  - {name: ANY_DATA.REMOTE_DRAM, umask: 0x01, offcore_rsp: 0x2011}
  - {name: ANY_IFETCH.ANY_CACHE_DRAM, umask: 0x01, offcore_rsp: 0x7f44}
  - {name: ANY_IFETCH.ANY_DRAM, umask: 0x01, offcore_rsp: 0x6044}
  - {name: ANY_IFETCH.ANY_LLC_MISS, umask: 0x01, offcore_rsp: 0xf844}
  - {name: ANY_IFETCH.ANY_LOCATION, umask: 0x01, offcore_rsp: 0xff44}
  - {name: ANY_IFETCH.IO_CSR_MMIO, umask: 0x01, offcore_rsp: 0x8044}
  - {name: ANY_IFETCH.LLC_HIT_NO_OTHER_CORE, umask: 0x01, offcore_rsp: 0x144}
  - {name: ANY_IFETCH.LLC_HIT_OTHER_CORE_HIT, umask: 0x01, offcore_rsp: 0x244}
  - {name: ANY_IFETCH.LLC_HIT_OTHER_CORE_HITM, umask: 0x01, offcore_rsp: 0x444}
  - {name: ANY_IFETCH.LOCAL_CACHE, umask: 0x01, offcore_rsp: 0x744}
  - {name: ANY_IFETCH.LOCAL_CACHE_DRAM, umask: 0x01, offcore_rsp: 0x4744}
  - {name: ANY_IFETCH.LOCAL_DRAM, umask: 0x01, offcore_rsp: 0x4044}
  - {name: ANY_IFETCH.REMOTE_CACHE, umask: 0x01, offcore_rsp: 0x1844}
  - {name: ANY_IFETCH.REMOTE_CACHE_DRAM, umask: 0x01, offcore_rsp: 0x3844}
  - {name: ANY_IFETCH.REMOTE_CACHE_HIT, umask: 0x01, offcore_rsp: 0x1044}
  - {name: ANY_IFETCH.REMOTE_CACHE_HITM, umask: 0x01, offcore_rsp: 0x844}
  - {name: ANY_IFETCH.REMOTE_DRAM, umask: 0x01, offcore_rsp: 0x2044}
  - {name: ANY_REQUEST.ANY_CACHE_DRAM, umask: 0x01, offcore_rsp: 0x7fff}
  - {name: ANY_REQUEST.ANY_DRAM, umask: 0x01, offcore_rsp: 0x60ff}
  - {name: ANY_REQUEST.ANY_LLC_MISS, umask: 0x01, offcore_rsp: 0xf8ff}
  - {name: ANY_REQUEST.ANY_LOCATION, umask: 0x01, offcore_rsp: 0xffff}
  - {name: ANY_REQUEST.IO_CSR_MMIO, umask: 0x01, offcore_rsp: 0x80ff}
  - {name: ANY_REQUEST.LLC_HIT_NO_OTHER_CORE, umask: 0x01, offcore_rsp: 0x1ff}
  - {name: ANY_REQUEST.LLC_HIT_OTHER_CORE_HIT, umask: 0x01, offcore_rsp: 0x2ff}
  - {name: ANY_REQUEST.LLC_HIT_OTHER_CORE_HITM, umask: 0x01, offcore_rsp: 0x4ff}
  - {name: ANY_REQUEST.LOCAL_CACHE, umask: 0x01, offcore_rsp: 0x7ff}
  - {name: ANY_REQUEST.LOCAL_CACHE_DRAM, umask: 0x01, offcore_rsp: 0x47ff}
  - {name: ANY_REQUEST.LOCAL_DRAM, umask: 0x01, offcore_rsp: 0x40ff}
  - {name: ANY_REQUEST.REMOTE_CACHE, umask: 0x01, offcore_rsp: 0x18ff}
  - {name: ANY_REQUEST.REMOTE_CACHE_DRAM, umask: 0x01, offcore_rsp: 0x38ff}
  - {name: ANY_REQUEST.REMOTE_CACHE_HIT, umask: 0x01, offcore_rsp: 0x10ff}
  - {name: ANY_REQUEST.REMOTE_CACHE_HITM, umask: 0x01, offcore_rsp: 0x8ff}
  - {name: ANY_REQUEST.REMOTE_DRAM, umask: 0x01, offcore_rsp: 0x20ff}
  - {name: ANY_RFO.ANY_CACHE_DRAM, umask: 0x01, offcore_rsp: 0x7f22}
  - {name: ANY_RFO.ANY_DRAM, umask: 0x01, offcore_rsp: 0x6022}
  - {name: ANY_RFO.ANY_LLC_MISS, umask: 0x01, offcore_rsp: 0xf822}
  - {name: ANY_RFO.ANY_LOCATION, umask: 0x01, offcore_rsp: 0xff22}
  - {name: ANY_RFO.IO_CSR_MMIO, umask: 0x01, offcore_rsp: 0x8022}
  - {name: ANY_RFO.LLC_HIT_NO_OTHER_CORE, umask: 0x01, offcore_rsp: 0x122}
  - {name: ANY_RFO.LLC_HIT_OTHER_CORE_HIT, umask: 0x01, offcore_rsp: 0x222}
  - {name: ANY_RFO.LLC_HIT_OTHER_CORE_HITM, umask: 0x01, offcore_rsp: 0x422}
  - {name: ANY_RFO.LOCAL_CACHE, umask: 0x01, offcore_rsp: 0x722}
  - {name: ANY_RFO.LOCAL_CACHE_DRAM, umask: 0x01, offcore_rsp: 0x4722}
  - {name: ANY_RFO.LOCAL_DRAM, umask: 0x01, offcore_rsp: 0x4022}
  - {name: ANY_RFO.REMOTE_CACHE, umask: 0x01, offcore_rsp: 0x1822}
  - {name: ANY_RFO.REMOTE_CACHE_DRAM, umask: 0x01, offcore_rsp: 0x3822}
  - {name: ANY_RFO.REMOTE_CACHE_HIT, umask: 0x01, offcore_rsp: 0x1022}
  - {name: ANY_RFO.REMOTE_CACHE_HITM, umask: 0x01, offcore_rsp: 0x822}
  - {name: ANY_RFO.REMOTE_DRAM, umask: 0x01, offcore_rsp: 0x2022}
  - {name: COREWB.ANY_CACHE_DRAM, umask: 0x01, offcore_rsp: 0x7f08}
  - {name: COREWB.ANY_DRAM, umask: 0x01, offcore_rsp: 0x6008}
  - {name: COREWB.ANY_LLC_MISS, umask: 0x01, offcore_rsp: 0xf808}
  - {name: COREWB.ANY_LOCATION, umask: 0x01, offcore_rsp: 0xff08}
  - {name: COREWB.IO_CSR_MMIO, umask: 0x01, offcore_rsp: 0x8008}
  - {name: COREWB.LLC_HIT_NO_OTHER_CORE, umask: 0x01, offcore_rsp: 0x108}
  - {name: COREWB.LLC_HIT_OTHER_CORE_HITM, umask: 0x01, offcore_rsp: 0x408}
  - {name: COREWB.LOCAL_CACHE, umask: 0x01, offcore_rsp: 0x708}
  - {name: COREWB.LOCAL_CACHE_DRAM, umask: 0x01, offcore_rsp: 0x4708}
  - {name: COREWB.LOCAL_DRAM, umask: 0x01, offcore_rsp: 0x4008}
  - {name: COREWB.REMOTE_CACHE, umask: 0x01, offcore_rsp: 0x1808}
  - {name: COREWB.REMOTE_CACHE_DRAM, umask: 0x01, offcore_rsp: 0x3808}
  - {name: COREWB.REMOTE_CACHE_HIT, umask: 0x01, offcore_rsp: 0x1008}
  - {name: COREWB.REMOTE_CACHE_HITM, umask: 0x01, offcore_rsp: 0x808}
  - {name: COREWB.REMOTE_DRAM, umask: 0x01, offcore_rsp: 0x2008}
  - {name: DATA_IFETCH.ANY_CACHE_DRAM, umask: 0x01, offcore_rsp: 0x7f77}
  - {name: DATA_IFETCH.ANY_DRAM, umask: 0x01, offcore_rsp: 0x6077}
  - {name: DATA_IFETCH.ANY_LLC_MISS, umask: 0x01, offcore_rsp: 0xf877}
  - {name: DATA_IFETCH.ANY_LOCATION, umask: 0x01, offcore_rsp: 0xff77}
  - {name: DATA_IFETCH.IO_CSR_MMIO, umask: 0x01, offcore_rsp: 0x8077}
  - {name: DATA_IFETCH.LLC_HIT_NO_OTHER_CORE, umask: 0x01, offcore_rsp: 0x177}
  - {name: DATA_IFETCH.LLC_HIT_OTHER_CORE_HIT, umask: 0x01, offcore_rsp: 0x277}
  - {name: DATA_IFETCH.LLC_HIT_OTHER_CORE_HITM, umask: 0x01, offcore_rsp: 0x477}
  - {name: DATA_IFETCH.LOCAL_CACHE, umask: 0x01, offcore_rsp: 0x777}
  - {name: DATA_IFETCH.LOCAL_CACHE_DRAM, umask: 0x01, offcore_rsp: 0x4777}
  - {name: DATA_IFETCH.LOCAL_DRAM, umask: 0x01, offcore_rsp: 0x4077}
  - {name: DATA_IFETCH.REMOTE_CACHE, umask: 0x01, offcore_rsp: 0x1877}
  - {name: DATA_IFETCH.REMOTE_CACHE_DRAM, umask: 0x01, offcore_rsp: 0x3877}
  - {name: DATA_IFETCH.REMOTE_CACHE_HIT, umask: 0x01, offcore_rsp: 0x1077}
  - {name: DATA_IFETCH.REMOTE_CACHE_HITM, umask: 0x01, offcore_rsp: 0x877}
  - {name: DATA_IFETCH.REMOTE_DRAM, umask: 0x01, offcore_rsp: 0x2077}
  - {name: DATA_IN.ANY_CACHE_DRAM, umask: 0x01, offcore_rsp: 0x7f33}
  - {name: DATA_IN.ANY_DRAM, umask: 0x01, offcore_rsp: 0x6033}
  - {name: DATA_IN.ANY_LLC_MISS, umask: 0x01, offcore_rsp: 0xf833}
  - {name: DATA_IN.ANY_LOCATION, umask: 0x01, offcore_rsp: 0xff33}
  - {name: DATA_IN.IO_CSR_MMIO, umask: 0x01, offcore_rsp: 0x8033}
  - {name: DATA_IN.LLC_HIT_NO_OTHER_CORE, umask: 0x01, offcore_rsp: 0x133}
  - {name: DATA_IN.LLC_HIT_OTHER_CORE_HIT, umask: 0x01, offcore_rsp: 0x233}
  - {name: DATA_IN.LLC_HIT_OTHER_CORE_HITM, umask: 0x01, offcore_rsp: 0x433}
  - {name: DATA_IN.LOCAL_CACHE, umask: 0x01, offcore_rsp: 0x733}
  - {name: DATA_IN.LOCAL_CACHE_DRAM, umask: 0x01, offcore_rsp: 0x4733}
  - {name: DATA_IN.LOCAL_DRAM, umask: 0x01, offcore_rsp: 0x4033}
  - {name: DATA_IN.REMOTE_CACHE, umask: 0x01, offcore_rsp: 0x1833}
  - {name: DATA_IN.REMOTE_CACHE_DRAM, umask: 0x01, offcore_rsp: 0x3833}
  - {name: DATA_IN.REMOTE_CACHE_HIT, umask: 0x01, offcore_rsp: 0x1033}
  - {name: DATA_IN.REMOTE_CACHE_HITM, umask: 0x01, offcore_rsp: 0x833}
  - {name: DATA_IN.REMOTE_DRAM, umask: 0x01, offcore_rsp: 0x2033}
  - {name: DEMAND_DATA.ANY_CACHE_DRAM, umask: 0x01, offcore_rsp: 0x7f03}
  - {name: DEMAND_DATA.ANY_DRAM, umask: 0x01, offcore_rsp: 0x6003}
  - {name: DEMAND_DATA.ANY_LLC_MISS, umask: 0x01, offcore_rsp: 0xf803}
  - {name: DEMAND_DATA.ANY_LOCATION, umask: 0x01, offcore_rsp: 0xff03}
  - {name: DEMAND_DATA.IO_CSR_MMIO, umask: 0x01, offcore_rsp: 0x8003}
  - {name: DEMAND_DATA.LLC_HIT_NO_OTHER_CORE, umask: 0x01, offcore_rsp: 0x103}
  - {name: DEMAND_DATA.LLC_HIT_OTHER_CORE_HIT, umask: 0x01, offcore_rsp: 0x203}
  - {name: DEMAND_DATA.LLC_HIT_OTHER_CORE_HITM, umask: 0x01, offcore_rsp: 0x403}
  - {name: DEMAND_DATA.LOCAL_CACHE, umask: 0x01, offcore_rsp: 0x703}
  - {name: DEMAND_DATA.LOCAL_CACHE_DRAM, umask: 0x01, offcore_rsp: 0x4703}
  - {name: DEMAND_DATA.LOCAL_DRAM, umask: 0x01, offcore_rsp: 0x4003}
  - {name: DEMAND_DATA.REMOTE_CACHE, umask: 0x01, offcore_rsp: 0x1803}
  - {name: DEMAND_DATA.REMOTE_CACHE_DRAM, umask: 0x01, offcore_rsp: 0x3803}
  - {name: DEMAND_DATA.REMOTE_CACHE_HIT, umask: 0x01, offcore_rsp: 0x1003}
  - {name: DEMAND_DATA.REMOTE_CACHE_HITM, umask: 0x01, offcore_rsp: 0x803}
  - {name: DEMAND_DATA.REMOTE_DRAM, umask: 0x01, offcore_rsp: 0x2003}
  - {name: DEMAND_DATA_RD.ANY_CACHE_DRAM, umask: 0x01, offcore_rsp: 0x7f01}
  - {name: DEMAND_DATA_RD.ANY_DRAM, umask: 0x01, offcore_rsp: 0x6001}
  - {name: DEMAND_DATA_RD.ANY_LLC_MISS, umask: 0x01, offcore_rsp: 0xf801}
  - {name: DEMAND_DATA_RD.ANY_LOCATION, umask: 0x01, offcore_rsp: 0xff01}
  - {name: DEMAND_DATA_RD.IO_CSR_MMIO, umask: 0x01, offcore_rsp: 0x8001}
  - {name: DEMAND_DATA_RD.LLC_HIT_NO_OTHER_CORE, umask: 0x01, offcore_rsp: 0x101}
  - {name: DEMAND_DATA_RD.LLC_HIT_OTHER_CORE_HIT, umask: 0x01, offcore_rsp: 0x201}
  - {name: DEMAND_DATA_RD.LLC_HIT_OTHER_CORE_HITM, umask: 0x01, offcore_rsp: 0x401}
  - {name: DEMAND_DATA_RD.LOCAL_CACHE, umask: 0x01, offcore_rsp: 0x701}
  - {name: DEMAND_DATA_RD.LOCAL_CACHE_DRAM, umask: 0x01, offcore_rsp: 0x4701}
  - {name: DEMAND_DATA_RD.LOCAL_DRAM, umask: 0x01, offcore_rsp: 0x4001}
  - {name: DEMAND_DATA_RD.REMOTE_CACHE, umask: 0x01, offcore_rsp: 0x1801}
  - {name: DEMAND_DATA_RD.REMOTE_CACHE_DRAM, umask: 0x01, offcore_rsp: 0x3801}
  - {name: DEMAND_DATA_RD.REMOTE_CACHE_HIT, umask: 0x01, offcore_rsp: 0x1001}
  - {name: DEMAND_DATA_RD.REMOTE_CACHE_HITM, umask: 0x01, offcore_rsp: 0x801}
  - {name: DEMAND_DATA_RD.REMOTE_DRAM, umask: 0x01, offcore_rsp: 0x2001}
  - {name: DEMAND_IFETCH.ANY_CACHE_DRAM, umask: 0x01, offcore_rsp: 0x7f04}
  - {name: DEMAND_IFETCH.ANY_DRAM, umask: 0x01, offcore_rsp: 0x6004}
  - {name: DEMAND_IFETCH.ANY_LLC_MISS, umask: 0x01, offcore_rsp: 0xf804}
  - {name: DEMAND_IFETCH.ANY_LOCATION, umask: 0x01, offcore_rsp: 0xff04}
  - {name: DEMAND_IFETCH.IO_CSR_MMIO, umask: 0x01, offcore_rsp: 0x8004}
  - {name: DEMAND_IFETCH.LLC_HIT_NO_OTHER_CORE, umask: 0x01, offcore_rsp: 0x104}
  - {name: DEMAND_IFETCH.LLC_HIT_OTHER_CORE_HIT, umask: 0x01, offcore_rsp: 0x204}
  - {name: DEMAND_IFETCH.LLC_HIT_OTHER_CORE_HITM, umask: 0x01, offcore_rsp: 0x404}
  - {name: DEMAND_IFETCH.LOCAL_CACHE, umask: 0x01, offcore_rsp: 0x704}
  - {name: DEMAND_IFETCH.LOCAL_CACHE_DRAM, umask: 0x01, offcore_rsp: 0x4704}
  - {name: DEMAND_IFETCH.LOCAL_DRAM, umask: 0x01, offcore_rsp: 0x4004}
  - {name: DEMAND_IFETCH.REMOTE_CACHE, umask: 0x01, offcore_rsp: 0x1804}
  - {name: DEMAND_IFETCH.REMOTE_CACHE_DRAM, umask: 0x01, offcore_rsp: 0x3804}
  - {name: DEMAND_IFETCH.REMOTE_CACHE_HIT, umask: 0x01, offcore_rsp: 0x1004}
  - {name: DEMAND_IFETCH.REMOTE_CACHE_HITM, umask: 0x01, offcore_rsp: 0x804}
  - {name: DEMAND_IFETCH.REMOTE_DRAM, umask: 0x01, offcore_rsp: 0x2004}
  - {name: DEMAND_RFO.ANY_CACHE_DRAM, umask: 0x01, offcore_rsp: 0x7f02}
  - {name: DEMAND_RFO.ANY_DRAM, umask: 0x01, offcore_rsp: 0x6002}
  - {name: DEMAND_RFO.ANY_LLC_MISS, umask: 0x01, offcore_rsp: 0xf802}
  - {name: DEMAND_RFO.ANY_LOCATION, umask: 0x01, offcore_rsp: 0xff02}
  - {name: DEMAND_RFO.IO_CSR_MMIO, umask: 0x01, offcore_rsp: 0x8002}
  - {name: DEMAND_RFO.LLC_HIT_NO_OTHER_CORE, umask: 0x01, offcore_rsp: 0x102}
  - {name: DEMAND_RFO.LLC_HIT_OTHER_CORE_HIT, umask: 0x01, offcore_rsp: 0x202}
  - {name: DEMAND_RFO.LLC_HIT_OTHER_CORE_HITM, umask: 0x01, offcore_rsp: 0x402}
  - {name: DEMAND_RFO.LOCAL_CACHE, umask: 0x01, offcore_rsp: 0x702}
  - {name: DEMAND_RFO.LOCAL_CACHE_DRAM, umask: 0x01, offcore_rsp: 0x4702}
  - {name: DEMAND_RFO.LOCAL_DRAM, umask: 0x01, offcore_rsp: 0x4002}
  - {name: DEMAND_RFO.REMOTE_CACHE, umask: 0x01, offcore_rsp: 0x1802}
  - {name: DEMAND_RFO.REMOTE_CACHE_DRAM, umask: 0x01, offcore_rsp: 0x3802}
  - {name: DEMAND_RFO.REMOTE_CACHE_HIT, umask: 0x01, offcore_rsp: 0x1002}
  - {name: DEMAND_RFO.REMOTE_CACHE_HITM, umask: 0x01, offcore_rsp: 0x802}
  - {name: DEMAND_RFO.REMOTE_DRAM, umask: 0x01, offcore_rsp: 0x2002}
  - {name: OTHER.ANY_CACHE_DRAM, umask: 0x01, offcore_rsp: 0x7f80}
  - {name: OTHER.ANY_DRAM, umask: 0x01, offcore_rsp: 0x6080}
  - {name: OTHER.ANY_LLC_MISS, umask: 0x01, offcore_rsp: 0xf880}
  - {name: OTHER.ANY_LOCATION, umask: 0x01, offcore_rsp: 0xff80}
  - {name: OTHER.IO_CSR_MMIO, umask: 0x01, offcore_rsp: 0x8080}
  - {name: OTHER.LLC_HIT_NO_OTHER_CORE, umask: 0x01, offcore_rsp: 0x180}
  - {name: OTHER.LLC_HIT_OTHER_CORE_HIT, umask: 0x01, offcore_rsp: 0x280}
  - {name: OTHER.LLC_HIT_OTHER_CORE_HITM, umask: 0x01, offcore_rsp: 0x480}
  - {name: OTHER.LOCAL_CACHE, umask: 0x01, offcore_rsp: 0x780}
  - {name: OTHER.LOCAL_CACHE_DRAM, umask: 0x01, offcore_rsp: 0x4780}
  - {name: OTHER.REMOTE_CACHE, umask: 0x01, offcore_rsp: 0x1880}
  - {name: OTHER.REMOTE_CACHE_DRAM, umask: 0x01, offcore_rsp: 0x3880}
  - {name: OTHER.REMOTE_CACHE_HIT, umask: 0x01, offcore_rsp: 0x1080}
  - {name: OTHER.REMOTE_CACHE_HITM, umask: 0x01, offcore_rsp: 0x880}
  - {name: OTHER.REMOTE_DRAM, umask: 0x01, offcore_rsp: 0x2080}
  - {name: PF_DATA.ANY_CACHE_DRAM, umask: 0x01, offcore_rsp: 0x7f30}
  - {name: PF_DATA.ANY_DRAM, umask: 0x01, offcore_rsp: 0x6030}
  - {name: PF_DATA.ANY_LLC_MISS, umask: 0x01, offcore_rsp: 0xf830}
  - {name: PF_DATA.ANY_LOCATION, umask: 0x01, offcore_rsp: 0xff30}
  - {name: PF_DATA.IO_CSR_MMIO, umask: 0x01, offcore_rsp: 0x8030}
  - {name: PF_DATA.LLC_HIT_NO_OTHER_CORE, umask: 0x01, offcore_rsp: 0x130}
  - {name: PF_DATA.LLC_HIT_OTHER_CORE_HIT, umask: 0x01, offcore_rsp: 0x230}
  - {name: PF_DATA.LLC_HIT_OTHER_CORE_HITM, umask: 0x01, offcore_rsp: 0x430}
  - {name: PF_DATA.LOCAL_CACHE, umask: 0x01, offcore_rsp: 0x730}
  - {name: PF_DATA.LOCAL_CACHE_DRAM, umask: 0x01, offcore_rsp: 0x4730}
  - {name: PF_DATA.LOCAL_DRAM, umask: 0x01, offcore_rsp: 0x4030}
  - {name: PF_DATA.REMOTE_CACHE, umask: 0x01, offcore_rsp: 0x1830}
  - {name: PF_DATA.REMOTE_CACHE_DRAM, umask: 0x01, offcore_rsp: 0x3830}
  - {name: PF_DATA.REMOTE_CACHE_HIT, umask: 0x01, offcore_rsp: 0x1030}
  - {name: PF_DATA.REMOTE_CACHE_HITM, umask: 0x01, offcore_rsp: 0x830}
  - {name: PF_DATA.REMOTE_DRAM, umask: 0x01, offcore_rsp: 0x2030}
  - {name: PF_DATA_RD.ANY_CACHE_DRAM, umask: 0x01, offcore_rsp: 0x7f10}
  - {name: PF_DATA_RD.ANY_DRAM, umask: 0x01, offcore_rsp: 0x6010}
  - {name: PF_DATA_RD.ANY_LLC_MISS, umask: 0x01, offcore_rsp: 0xf810}
  - {name: PF_DATA_RD.ANY_LOCATION, umask: 0x01, offcore_rsp: 0xff10}
  - {name: PF_DATA_RD.IO_CSR_MMIO, umask: 0x01, offcore_rsp: 0x8010}
  - {name: PF_DATA_RD.LLC_HIT_NO_OTHER_CORE, umask: 0x01, offcore_rsp: 0x110}
  - {name: PF_DATA_RD.LLC_HIT_OTHER_CORE_HIT, umask: 0x01, offcore_rsp: 0x210}
  - {name: PF_DATA_RD.LLC_HIT_OTHER_CORE_HITM, umask: 0x01, offcore_rsp: 0x410}
  - {name: PF_DATA_RD.LOCAL_CACHE, umask: 0x01, offcore_rsp: 0x710}
  - {name: PF_DATA_RD.LOCAL_CACHE_DRAM, umask: 0x01, offcore_rsp: 0x4710}
  - {name: PF_DATA_RD.LOCAL_DRAM, umask: 0x01, offcore_rsp: 0x4010}
  - {name: PF_DATA_RD.REMOTE_CACHE, umask: 0x01, offcore_rsp: 0x1810}
  - {name: PF_DATA_RD.REMOTE_CACHE_DRAM, umask: 0x01, offcore_rsp: 0x3810}
  - {name: PF_DATA_RD.REMOTE_CACHE_HIT, umask: 0x01, offcore_rsp: 0x1010}
  - {name: PF_DATA_RD.REMOTE_CACHE_HITM, umask: 0x01, offcore_rsp: 0x810}
  - {name: PF_DATA_RD.REMOTE_DRAM, umask: 0x01, offcore_rsp: 0x2010}
  - {name: PF_IFETCH.ANY_CACHE_DRAM, umask: 0x01, offcore_rsp: 0x7f40}
  - {name: PF_IFETCH.ANY_DRAM, umask: 0x01, offcore_rsp: 0x6040}
  - {name: PF_IFETCH.ANY_LLC_MISS, umask: 0x01, offcore_rsp: 0xf840}
  - {name: PF_IFETCH.ANY_LOCATION, umask: 0x01, offcore_rsp: 0xff40}
  - {name: PF_IFETCH.IO_CSR_MMIO, umask: 0x01, offcore_rsp: 0x8040}
  - {name: PF_IFETCH.LLC_HIT_NO_OTHER_CORE, umask: 0x01, offcore_rsp: 0x140}
  - {name: PF_IFETCH.LLC_HIT_OTHER_CORE_HIT, umask: 0x01, offcore_rsp: 0x240}
  - {name: PF_IFETCH.LLC_HIT_OTHER_CORE_HITM, umask: 0x01, offcore_rsp: 0x440}
  - {name: PF_IFETCH.LOCAL_CACHE, umask: 0x01, offcore_rsp: 0x740}
  - {name: PF_IFETCH.LOCAL_CACHE_DRAM, umask: 0x01, offcore_rsp: 0x4740}
  - {name: PF_IFETCH.LOCAL_DRAM, umask: 0x01, offcore_rsp: 0x4040}
  - {name: PF_IFETCH.REMOTE_CACHE, umask: 0x01, offcore_rsp: 0x1840}
  - {name: PF_IFETCH.REMOTE_CACHE_DRAM, umask: 0x01, offcore_rsp: 0x3840}
  - {name: PF_IFETCH.REMOTE_CACHE_HIT, umask: 0x01, offcore_rsp: 0x1040}
  - {name: PF_IFETCH.REMOTE_CACHE_HITM, umask: 0x01, offcore_rsp: 0x840}
  - {name: PF_IFETCH.REMOTE_DRAM, umask: 0x01, offcore_rsp: 0x2040}
  - {name: PF_RFO.ANY_CACHE_DRAM, umask: 0x01, offcore_rsp: 0x7f20}
  - {name: PF_RFO.ANY_DRAM, umask: 0x01, offcore_rsp: 0x6020}
  - {name: PF_RFO.ANY_LLC_MISS, umask: 0x01, offcore_rsp: 0xf820}
  - {name: PF_RFO.ANY_LOCATION, umask: 0x01, offcore_rsp: 0xff20}
  - {name: PF_RFO.IO_CSR_MMIO, umask: 0x01, offcore_rsp: 0x8020}
  - {name: PF_RFO.LLC_HIT_NO_OTHER_CORE, umask: 0x01, offcore_rsp: 0x120}
  - {name: PF_RFO.LLC_HIT_OTHER_CORE_HIT, umask: 0x01, offcore_rsp: 0x220}
  - {name: PF_RFO.LLC_HIT_OTHER_CORE_HITM, umask: 0x01, offcore_rsp: 0x420}
  - {name: PF_RFO.LOCAL_CACHE, umask: 0x01, offcore_rsp: 0x720}
  - {name: PF_RFO.LOCAL_CACHE_DRAM, umask: 0x01, offcore_rsp: 0x4720}
  - {name: PF_RFO.LOCAL_DRAM, umask: 0x01, offcore_rsp: 0x4020}
  - {name: PF_RFO.REMOTE_CACHE, umask: 0x01, offcore_rsp: 0x1820}
  - {name: PF_RFO.REMOTE_CACHE_DRAM, umask: 0x01, offcore_rsp: 0x3820}
  - {name: PF_RFO.REMOTE_CACHE_HIT, umask: 0x01, offcore_rsp: 0x1020}
  - {name: PF_RFO.REMOTE_CACHE_HITM, umask: 0x01, offcore_rsp: 0x820}
  - {name: PF_RFO.REMOTE_DRAM, umask: 0x01, offcore_rsp: 0x2020}
  - {name: PREFETCH.ANY_CACHE_DRAM, umask: 0x01, offcore_rsp: 0x7f70}
  - {name: PREFETCH.ANY_DRAM, umask: 0x01, offcore_rsp: 0x6070}
  - {name: PREFETCH.ANY_LLC_MISS, umask: 0x01, offcore_rsp: 0xf870}
  - {name: PREFETCH.ANY_LOCATION, umask: 0x01, offcore_rsp: 0xff70}
  - {name: PREFETCH.IO_CSR_MMIO, umask: 0x01, offcore_rsp: 0x8070}
  - {name: PREFETCH.LLC_HIT_NO_OTHER_CORE, umask: 0x01, offcore_rsp: 0x170}
  - {name: PREFETCH.LLC_HIT_OTHER_CORE_HIT, umask: 0x01, offcore_rsp: 0x270}
  - {name: PREFETCH.LLC_HIT_OTHER_CORE_HITM, umask: 0x01, offcore_rsp: 0x470}
  - {name: PREFETCH.LOCAL_CACHE, umask: 0x01, offcore_rsp: 0x770}
  - {name: PREFETCH.LOCAL_CACHE_DRAM, umask: 0x01, offcore_rsp: 0x4770}
  - {name: PREFETCH.LOCAL_DRAM, umask: 0x01, offcore_rsp: 0x4070}
  - {name: PREFETCH.REMOTE_CACHE, umask: 0x01, offcore_rsp: 0x1870}
  - {name: PREFETCH.REMOTE_CACHE_DRAM, umask: 0x01, offcore_rsp: 0x3870}
  - {name: PREFETCH.REMOTE_CACHE_HIT, umask: 0x01, offcore_rsp: 0x1070}
  - {name: PREFETCH.REMOTE_CACHE_HITM, umask: 0x01, offcore_rsp: 0x870}
  - {name: PREFETCH.REMOTE_DRAM, umask: 0x01, offcore_rsp: 0x2070}
- name: UOPS_EXECUTED
  code: 0xb1
  period: 2000000
  masks:
  - {name: CORE_STALL_COUNT, umask: 0x3f, cmask: 1, inv: true, edge: true, any: true}
  - {name: CORE_STALL_COUNT_NO_PORT5, umask: 0x1f, cmask: 1, inv: true, edge: true, any: true}
