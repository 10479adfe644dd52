name: Intel Arrow Lake low-power core (Crestmont)
layout: intel
counters: 8
cpus:
- {vendor: GenuineIntel, family: 0x06, models: [0xc5], pmu: cpu_lowpower}
include: [intel/shared/crestmont]
events:
- name: BR_INST_RETIRED
  code: 0xc4
  period: 200003
  default: ALL_BRANCHES
  masks:
  - {name: ALL_BRANCHES, umask: 0x00, notes: [errata]}
  - {name: COND, umask: 0x7e, notes: [errata]}
  - {name: FAR_BRANCH, umask: 0xbf, notes: [errata]}
  - {name: INDIRECT, umask: 0xeb, notes: [errata]}
  - {name: INDIRECT_CALL, umask: 0xfb, notes: [errata]}
  - {name: IND_CALL, umask: 0xfb, notes: [deprecated, errata]}
  - {name: NEAR_CALL, umask: 0xf9, notes: [errata]}
  - {name: NEAR_TAKEN, umask: 0xc0, notes: [errata]}
  - {name: TAKEN, umask: 0x80, notes: [errata]}
- name: LD_HEAD
  code: 0x05
  period: 1000003
  masks:
  - {name: ANY_AT_RET, umask: 0xff}
  - {name: DTLB_MISS_AT_RET, umask: 0x90}
  - {name: L1_BOUND_AT_RET, umask: 0xf4}
  - {name: L1_MISS_AT_RET, umask: 0x81}
  - {name: OTHER_AT_RET, umask: 0xc0}
  - {name: PGWALK_AT_RET, umask: 0xa0}
  - {name: ST_ADDR_AT_RET, umask: 0x84}
  - {name: WCB_FULL, umask: 0x02}
  - {name: WCB_FULL_AT_RET, umask: 0x82}
- name: MEM_BOUND_STALLS_LOAD
  code: 0x34
  period: 1000003
  default: ALL
  masks:
  - {name: LLC_MISS_LOCALMEM, umask: 0x50}
- name: MEM_LOAD_UOPS_MISC_RETIRED
  code: 0xd4
  period: 1000003
  masks:
  - {name: LOCAL_DRAM, umask: 0x02}
- name: TOPDOWN_BAD_SPECULATION
  code: 0x73
  period: 1000003
  masks:
  - {name: ALL_P, umask: 0x00}
  - {name: FASTNUKE, umask: 0x02}
  - {name: MACHINE_CLEARS, umask: 0x03}
  - {name: MISPREDICT, umask: 0x04}
  - {name: NUKE, umask: 0x01}
- name: TOPDOWN_BE_BOUND
  code: 0x74
  period: 1000003
  masks:
  - {name: ALLOC_RESTRICTIONS, umask: 0x01}
  - {name: ALL_P, umask: 0x00}
  - {name: MEM_SCHEDULER, umask: 0x02}
  - {name: NON_MEM_SCHEDULER, umask: 0x08}
  - {name: REGISTER, umask: 0x20}
  - {name: REORDER_BUFFER, umask: 0x40}
  - {name: SERIALIZATION, umask: 0x10}
- name: TOPDOWN_FE_BOUND
  code: 0x71
  period: 1000003
  masks:
  - {name: ALL_P, umask: 0x00}
  - {name: BRANCH_DETECT, umask: 0x02}
  - {name: BRANCH_RESTEER, umask: 0x40}
  - {name: CISC, umask: 0x01}
  - {name: DECODE, umask: 0x08}
  - {name: FRONTEND_BANDWIDTH, umask: 0x8d}
  - {name: FRONTEND_LATENCY, umask: 0x72}
  - {name: ICACHE, umask: 0x20}
  - {name: ITLB, umask: 0x10, notes: [deprecated]}
  - {name: ITLB_MISS, umask: 0x10}
  - {name: OTHER, umask: 0x80}
  - {name: PREDECODE, umask: 0x04}
- name: TOPDOWN_RETIRING
  code: 0x72
  period: 1000003
  masks:
  - {name: ALL_P, umask: 0x00}
