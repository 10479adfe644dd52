name: Intel Lunar Lake E-core (Skymont)
layout: intel
counters: 8
cpus:
- {vendor: GenuineIntel, family: 0x06, models: [0xbd], pmu: cpu_atom}
include: [intel/shared/skymont]
events:
- name: ARITH
  code: 0xcd
  period: 1000003
  masks:
  - {name: DIV_OCCUPANCY, umask: 0x03, notes: [deprecated]}
  - {name: DIV_UOPS, umask: 0x0c, notes: [deprecated]}
- name: L2_LINES_OUT
  code: 0x26
  period: 1000003
  masks:
  - {name: NON_SILENT, umask: 0x02}
  - {name: SILENT, umask: 0x01}
- name: MEM_BOUND_STALLS_IFETCH
  code: 0x35
  period: 1000003
  default: ALL
  masks:
  - {name: LLC_MISS, umask: 0x78}
  - {name: LLC_MISS_LOCALMEM, umask: 0x50}
- name: MEM_LOAD_UOPS_L3_MISS_RETIRED
  code: 0xd3
  period: 1000003
  masks:
  - {name: LOCAL_DRAM, umask: 0x01, notes: [deprecated]}
  - {name: MEMSIDE_CACHE, umask: 0x40, notes: [deprecated]}
- name: MEM_LOAD_UOPS_LLC_MISS_RETIRED
  code: 0xd3
  period: 1000003
  masks:
  - {name: LOCAL_DRAM, umask: 0x01}
  - {name: MEMSIDE_CACHE, umask: 0x40}
- name: MISC_RETIRED2
  code: 0xe1
  period: 1000003
  masks:
  - {name: KEYLOCKER_ACCESS, umask: 0x10, notes: [deprecated]}
  - {name: KEYLOCKER_MISS, umask: 0x11, notes: [deprecated]}
- name: OCR
  code: 0xb7
  period: 100003
  masks:
  - {name: ALL_REQUESTS.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0xff0000001dfff}
  - {name: COREWB_M.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10008}
  - {name: COREWB_NONM.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x11000}
  - {name: DEMAND_CODE_RD.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10004}
  - {name: DEMAND_CODE_RD.DRAM, umask: 0x01, offcore_rsp: 0x1fbc000004}
  - {name: DEMAND_CODE_RD.L3_MISS, umask: 0x01, offcore_rsp: 0x13fbfc00004}
  - {name: DEMAND_CODE_RD.MEMSIDE_CACHE, umask: 0x01, offcore_rsp: 0x11f80000004}
  - {name: DEMAND_DATA_RD.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10001}
  - {name: DEMAND_DATA_RD.DRAM, umask: 0x01, offcore_rsp: 0x1fbc000001}
  - {name: DEMAND_DATA_RD.L3_MISS, umask: 0x01, offcore_rsp: 0x13fbfc00001}
  - {name: DEMAND_DATA_RD.MEMSIDE_CACHE, umask: 0x01, offcore_rsp: 0x11f80000001}
  - {name: DEMAND_RFO.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10002}
  - {name: DEMAND_RFO.DRAM, umask: 0x01, offcore_rsp: 0x1fbc000002}
  - {name: DEMAND_RFO.L3_MISS, umask: 0x01, offcore_rsp: 0x13fbfc00002}
