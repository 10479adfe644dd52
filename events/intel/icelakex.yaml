name: Intel Ice Lake server
layout: intel
counters: 8
cpus:
- {vendor: GenuineIntel, family: 0x06, models: [0x6a, 0x6c]}
include: [intel/shared/icelake]
events:
- name: CORE_SNOOP_RESPONSE
  code: 0xef
  counters: [0, 1, 2, 3]
  period: 1000003
  masks:
  - {name: I_FWD_FE, umask: 0x20}
  - {name: I_FWD_M, umask: 0x10}
  - {name: I_HIT_FSE, umask: 0x02}
  - {name: MISS, umask: 0x01}
  - {name: S_FWD_FE, umask: 0x40}
  - {name: S_FWD_M, umask: 0x08}
  - {name: S_HIT_FSE, umask: 0x04}
- name: L2_RQSTS
  code: 0x24
  counters: [0, 1, 2, 3]
  period: 200003
  masks:
  - {name: ALL_DEMAND_MISS, umask: 0x27}
- name: LONGEST_LAT_CACHE
  code: 0x2e
  period: 100003
  masks:
  - {name: REFERENCE, umask: 0x4f}
- name: MEM_LOAD_L3_HIT_RETIRED
  code: 0xd2
  counters: [0, 1, 2, 3]
  period: 20011
  masks:
  - {name: XSNP_FWD, umask: 0x04}
  - {name: XSNP_HIT, umask: 0x02, notes: [deprecated]}
  - {name: XSNP_HITM, umask: 0x04, notes: [deprecated]}
  - {name: XSNP_NO_FWD, umask: 0x02}
- name: MEM_LOAD_L3_MISS_RETIRED
  code: 0xd3
  counters: [0, 1, 2, 3]
  period: 100007
  masks:
  - {name: LOCAL_DRAM, umask: 0x01}
  - {name: REMOTE_DRAM, umask: 0x02}
  - {name: REMOTE_FWD, umask: 0x08}
  - {name: REMOTE_HITM, umask: 0x04}
  - {name: REMOTE_PMM, umask: 0x10}
- name: MEM_LOAD_RETIRED
  code: 0xd1
  counters: [0, 1, 2, 3]
  period: 100003
  masks:
  - {name: LOCAL_PMM, umask: 0x80}
- name: OCR
  code: 0xb7
  counters: [0, 1, 2, 3]
  period: 100003
  masks:
  - {name: DEMAND_CODE_RD.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10004}
  - {name: DEMAND_CODE_RD.DRAM, umask: 0x01, offcore_rsp: 0x73c000004}
  - {name: DEMAND_CODE_RD.L3_HIT, umask: 0x01, offcore_rsp: 0x3f803c0004}
  - {name: DEMAND_CODE_RD.L3_HIT.SNOOP_HITM, umask: 0x01, offcore_rsp: 0x10003c0004}
  - {name: DEMAND_CODE_RD.L3_MISS, umask: 0x01, offcore_rsp: 0x3fbfc00004}
  - {name: DEMAND_CODE_RD.L3_MISS_LOCAL, umask: 0x01, offcore_rsp: 0x3f84400004}
  - {name: DEMAND_CODE_RD.LOCAL_DRAM, umask: 0x01, offcore_rsp: 0x104000004}
  - {name: DEMAND_CODE_RD.SNC_CACHE.HITM, umask: 0x01, offcore_rsp: 0x1008000004}
  - {name: DEMAND_CODE_RD.SNC_CACHE.HIT_WITH_FWD, umask: 0x01, offcore_rsp: 0x808000004}
  - {name: DEMAND_CODE_RD.SNC_DRAM, umask: 0x01, offcore_rsp: 0x708000004}
  - {name: DEMAND_DATA_RD.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10001}
  - {name: DEMAND_DATA_RD.DRAM, umask: 0x01, offcore_rsp: 0x73c000001}
  - {name: DEMAND_DATA_RD.L3_HIT, umask: 0x01, offcore_rsp: 0x3f803c0001}
  - {name: DEMAND_DATA_RD.L3_HIT.SNOOP_HIT_NO_FWD, umask: 0x01, offcore_rsp: 0x4003c0001}
  - {name: DEMAND_DATA_RD.L3_HIT.SNOOP_HIT_WITH_FWD, umask: 0x01, offcore_rsp: 0x8003c0001}
  - {name: DEMAND_DATA_RD.L3_MISS, umask: 0x01, offcore_rsp: 0x3fbfc00001}
  - {name: DEMAND_DATA_RD.L3_MISS_LOCAL, umask: 0x01, offcore_rsp: 0x3f84400001}
  - {name: DEMAND_DATA_RD.LOCAL_DRAM, umask: 0x01, offcore_rsp: 0x104000001}
  - {name: DEMAND_DATA_RD.LOCAL_PMM, umask: 0x01, offcore_rsp: 0x100400001}
  - {name: DEMAND_DATA_RD.PMM, umask: 0x01, offcore_rsp: 0x703c00001}
  - {name: DEMAND_DATA_RD.REMOTE_CACHE.SNOOP_HITM, umask: 0x01, offcore_rsp: 0x1030000001}
  - {name: DEMAND_DATA_RD.REMOTE_CACHE.SNOOP_HIT_WITH_FWD, umask: 0x01, offcore_rsp: 0x830000001}
  - {name: DEMAND_DATA_RD.REMOTE_DRAM, umask: 0x01, offcore_rsp: 0x730000001}
  - {name: DEMAND_DATA_RD.REMOTE_PMM, umask: 0x01, offcore_rsp: 0x703000001}
  - {name: DEMAND_DATA_RD.SNC_CACHE.HITM, umask: 0x01, offcore_rsp: 0x1008000001}
  - {name: DEMAND_DATA_RD.SNC_CACHE.HIT_WITH_FWD, umask: 0x01, offcore_rsp: 0x808000001}
  - {name: DEMAND_DATA_RD.SNC_DRAM, umask: 0x01, offcore_rsp: 0x708000001}
  - {name: DEMAND_DATA_RD.SNC_PMM, umask: 0x01, offcore_rsp: 0x700800001}
  - {name: DEMAND_RFO.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3f3ffc0002}
  - {name: DEMAND_RFO.DRAM, umask: 0x01, offcore_rsp: 0x73c000002}
  - {name: DEMAND_RFO.L3_HIT, umask: 0x01, offcore_rsp: 0x3f803c0002}
  - {name: DEMAND_RFO.L3_MISS, umask: 0x01, offcore_rsp: 0x3f3fc00002}
  - {name: DEMAND_RFO.L3_MISS_LOCAL, umask: 0x01, offcore_rsp: 0x3f04400002}
  - {name: DEMAND_RFO.LOCAL_DRAM, umask: 0x01, offcore_rsp: 0x104000002}
  - {name: DEMAND_RFO.LOCAL_PMM, umask: 0x01, offcore_rsp: 0x100400002}
  - {name: DEMAND_RFO.PMM, umask: 0x01, offcore_rsp: 0x703c00002}
  - {name: DEMAND_RFO.REMOTE_PMM, umask: 0x01, offcore_rsp: 0x703000002}
  - {name: DEMAND_RFO.SNC_CACHE.HITM, umask: 0x01, offcore_rsp: 0x1008000002}
  - {name: DEMAND_RFO.SNC_CACHE.HIT_WITH_FWD, umask: 0x01, offcore_rsp: 0x808000002}
  - {name: DEMAND_RFO.SNC_DRAM, umask: 0x01, offcore_rsp: 0x708000002}
  - {name: DEMAND_RFO.SNC_PMM, umask: 0x01, offcore_rsp: 0x700800002}
  - {name: HWPF_L1D_AND_SWPF.DRAM, umask: 0x01, offcore_rsp: 0x73c000400}
  - {name: HWPF_L1D_AND_SWPF.L3_HIT, umask: 0x01, offcore_rsp: 0x3f803c0400}
  - {name: HWPF_L1D_AND_SWPF.L3_MISS, umask: 0x01, offcore_rsp: 0x3fbfc00400}
  - {name: HWPF_L1D_AND_SWPF.L3_MISS_LOCAL, umask: 0x01, offcore_rsp: 0x3f84400400}
  - {name: HWPF_L1D_AND_SWPF.LOCAL_DRAM, umask: 0x01, offcore_rsp: 0x104000400}
  - {name: HWPF_L2.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x10070}
  - {name: HWPF_L3.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x12380}
  - {name: HWPF_L3.L3_HIT, umask: 0x01, offcore_rsp: 0x80082380}
  - {name: HWPF_L3.L3_MISS, umask: 0x01, offcore_rsp: 0x94002380}
  - {name: HWPF_L3.L3_MISS_LOCAL, umask: 0x01, offcore_rsp: 0x84002380}
  - {name: HWPF_L3.REMOTE, umask: 0x01, offcore_rsp: 0x90002380}
  - {name: ITOM.L3_MISS_LOCAL, umask: 0x01, offcore_rsp: 0x84000002}
  - {name: ITOM.REMOTE, umask: 0x01, offcore_rsp: 0x90000002}
  - {name: OTHER.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x18000}
  - {name: OTHER.L3_MISS, umask: 0x01, offcore_rsp: 0x3fbfc08000}
  - {name: OTHER.L3_MISS_LOCAL, umask: 0x01, offcore_rsp: 0x3f84408000}
  - {name: PREFETCHES.L3_HIT, umask: 0x01, offcore_rsp: 0x3f803c27f0}
  - {name: PREFETCHES.L3_MISS_LOCAL, umask: 0x01, offcore_rsp: 0x3f844027f0}
  - {name: READS_TO_CORE.ANY_RESPONSE, umask: 0x01, offcore_rsp: 0x3f3ffc0477}
  - {name: READS_TO_CORE.DRAM, umask: 0x01, offcore_rsp: 0x73c000477}
  - {name: READS_TO_CORE.L3_HIT, umask: 0x01, offcore_rsp: 0x3f003c0477}
  - {name: READS_TO_CORE.L3_HIT.SNOOP_HITM, umask: 0x01, offcore_rsp: 0x10003c0477}
  - {name: READS_TO_CORE.L3_HIT.SNOOP_HIT_NO_FWD, umask: 0x01, offcore_rsp: 0x4003c0477}
  - {name: READS_TO_CORE.L3_HIT.SNOOP_HIT_WITH_FWD, umask: 0x01, offcore_rsp: 0x8003c0477}
  - {name: READS_TO_CORE.L3_MISS, umask: 0x01, offcore_rsp: 0x3f3fc00477}
  - {name: READS_TO_CORE.L3_MISS_LOCAL, umask: 0x01, offcore_rsp: 0x3f04400477}
  - {name: READS_TO_CORE.L3_MISS_LOCAL_SOCKET, umask: 0x01, offcore_rsp: 0x70cc00477}
  - {name: READS_TO_CORE.LOCAL_DRAM, umask: 0x01, offcore_rsp: 0x104000477}
  - {name: READS_TO_CORE.LOCAL_PMM, umask: 0x01, offcore_rsp: 0x100400477}
  - {name: READS_TO_CORE.LOCAL_SOCKET_DRAM, umask: 0x01, offcore_rsp: 0x70c000477}
  - {name: READS_TO_CORE.LOCAL_SOCKET_PMM, umask: 0x01, offcore_rsp: 0x700c00477}
  - {name: READS_TO_CORE.REMOTE, umask: 0x01, offcore_rsp: 0x3f33000477}
  - {name: READS_TO_CORE.REMOTE_CACHE.SNOOP_FWD, umask: 0x01, offcore_rsp: 0x1830000477}
  - {name: READS_TO_CORE.REMOTE_CACHE.SNOOP_HITM, umask: 0x01, offcore_rsp: 0x1030000477}
  - {name: READS_TO_CORE.REMOTE_CACHE.SNOOP_HIT_WITH_FWD, umask: 0x01, offcore_rsp: 0x830000477}
  - {name: READS_TO_CORE.REMOTE_DRAM, umask: 0x01, offcore_rsp: 0x730000477}
  - {name: READS_TO_CORE.REMOTE_MEMORY, umask: 0x01, offcore_rsp: 0x731800477}
  - {name: READS_TO_CORE.REMOTE_PMM, umask: 0x01, offcore_rsp: 0x703000477}
  - {name: READS_TO_CORE.SNC_CACHE.HITM, umask: 0x01, offcore_rsp: 0x1008000477}
  - {name: READS_TO_CORE.SNC_CACHE.HIT_WITH_FWD, umask: 0x01, offcore_rsp: 0x808000477}
  - {name: READS_TO_CORE.SNC_DRAM, umask: 0x01, offcore_rsp: 0x708000477}
  - {name: READS_TO_CORE.SNC_PMM, umask: 0x01, offcore_rsp: 0x700800477}
  - {name: STREAMING_WR.L3_HIT, umask: 0x01, offcore_rsp: 0x80080800}
  - {name: STREAMING_WR.L3_MISS, umask: 0x01, offcore_rsp: 0x94000800}
  - {name: STREAMING_WR.L3_MISS_LOCAL, umask: 0x01, offcore_rsp: 0x84000800}
  - {name: WRITE_ESTIMATE.MEMORY, umask: 0x01, offcore_rsp: 0xfbff80822}
- name: OFFCORE_REQUESTS
  code: 0xb0
  counters: [0, 1, 2, 3]
  period: 100003
  masks:
  - {name: DEMAND_CODE_RD, umask: 0x02}
- name: OFFCORE_REQUESTS_OUTSTANDING
  code: 0x60
  counters: [0, 1, 2, 3]
  period: 1000003
  masks:
  - {name: CYCLES_WITH_L3_MISS_DEMAND_DATA_RD, umask: 0x10, cmask: 1}
  - {name: DEMAND_CODE_RD, umask: 0x02}
  - {name: L3_MISS_DEMAND_DATA_RD, umask: 0x10, period: 2000003, notes: [deprecated]}
  - {name: L3_MISS_DEMAND_DATA_RD_GE_6, umask: 0x10, cmask: 6, period: 2000003}
