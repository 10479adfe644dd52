name: Intel Sandy Bridge server
layout: intel
counters: 4
cpus:
- {vendor: GenuineIntel, family: 0x06, models: [0x2d]}
include: [intel/shared/sandybridge]
events:
- name: MEM_LOAD_UOPS_LLC_MISS_RETIRED
  code: 0xd3
  period: 100007
  masks:
  - {name: LOCAL_DRAM, umask: 0x01}
  - {name: REMOTE_DRAM, umask: 0x04}
- name: MEM_LOAD_UOPS_RETIRED
  code: 0xd1
  period: 100007
  masks:
  - {name: LLC_MISS, umask: 0x20}
- name: OFFCORE_RESPONSE
  code: 0xb7
  period: 100003
  masks:
  - {name: ALL_DEMAND_MLC_PREF_READS.LLC_MISS.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3fffc20077}
  - {name: ALL_DEMAND_MLC_PREF_READS.LLC_MISS.LOCAL_DRAM, umask: 0x01, offcore_rsp: 0x600400077}
  - {name: ALL_DEMAND_MLC_PREF_READS.LLC_MISS.REMOTE_HITM_HIT_FORWARD, umask: 0x01, offcore_rsp: 0x187fc20077}
  - {name: DEMAND_CODE_RD.LLC_MISS.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3fffc20004}
  - {name: DEMAND_CODE_RD.LLC_MISS.LOCAL_DRAM, umask: 0x01, offcore_rsp: 0x600400004}
  - {name: DEMAND_CODE_RD.LLC_MISS.REMOTE_DRAM, umask: 0x01, offcore_rsp: 0x67f800004}
  - {name: DEMAND_CODE_RD.LLC_MISS.REMOTE_HITM, umask: 0x01, offcore_rsp: 0x107fc00004}
  - {name: DEMAND_CODE_RD.LLC_MISS.REMOTE_HIT_FORWARD, umask: 0x01, offcore_rsp: 0x87f820004}
  - {name: DEMAND_DATA_RD.LLC_MISS.ANY_DRAM, umask: 0x01, offcore_rsp: 0x67fc00001}
  - {name: DEMAND_DATA_RD.LLC_MISS.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3fffc20001}
  - {name: DEMAND_DATA_RD.LLC_MISS.LOCAL_DRAM, umask: 0x01, offcore_rsp: 0x600400001}
  - {name: DEMAND_DATA_RD.LLC_MISS.REMOTE_DRAM, umask: 0x01, offcore_rsp: 0x67f800001}
  - {name: DEMAND_DATA_RD.LLC_MISS.REMOTE_HITM, umask: 0x01, offcore_rsp: 0x107fc00001}
  - {name: DEMAND_DATA_RD.LLC_MISS.REMOTE_HIT_FORWARD, umask: 0x01, offcore_rsp: 0x87f820001}
  - {name: OTHER.PORTIO_MMIO_UC, umask: 0x01, offcore_rsp: 0x23ffc08000}
  - {name: PF_L2_CODE_RD.LLC_MISS.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3fffc20040}
  - {name: PF_L2_DATA_RD.LLC_MISS.ANY_DRAM, umask: 0x01, offcore_rsp: 0x67fc00010}
  - {name: PF_L2_DATA_RD.LLC_MISS.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3fffc20010}
  - {name: PF_L2_DATA_RD.LLC_MISS.LOCAL_DRAM, umask: 0x01, offcore_rsp: 0x600400010}
  - {name: PF_L2_DATA_RD.LLC_MISS.REMOTE_DRAM, umask: 0x01, offcore_rsp: 0x67f800010}
  - {name: PF_L2_DATA_RD.LLC_MISS.REMOTE_HITM, umask: 0x01, offcore_rsp: 0x107fc00010}
  - {name: PF_L2_DATA_RD.LLC_MISS.REMOTE_HIT_FORWARD, umask: 0x01, offcore_rsp: 0x87f820010}
  - {name: PF_LLC_CODE_RD.LLC_MISS.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3fffc20200}
  - {name: PF_LLC_DATA_RD.LLC_MISS.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3fffc20080}
