name: Pentium M (P6 core)
layout: intel
counters: 2
include: [i386/shared/p6]
events:
- name: L2_IFETCH
  code: 0x28
  min_count: 500
  mask_type: bitmask
  default: 0x0f
  masks:
  - {umask: 0x08}
  - {umask: 0x04}
  - {umask: 0x02}
  - {umask: 0x01}
  - {umask: 0x0f}
  - {umask: 0x10}
  - {umask: 0x20}
- name: L2_LD
  code: 0x29
  min_count: 500
  mask_type: bitmask
  default: 0x0f
  masks:
  - {umask: 0x08}
  - {umask: 0x04}
  - {umask: 0x02}
  - {umask: 0x01}
  - {umask: 0x0f}
  - {umask: 0x10}
  - {umask: 0x20}
- name: L2_ST
  code: 0x2a
  min_count: 500
  mask_type: bitmask
  default: 0x0f
  masks:
  - {umask: 0x08}
  - {umask: 0x04}
  - {umask: 0x02}
  - {umask: 0x01}
  - {umask: 0x0f}
  - {umask: 0x10}
  - {umask: 0x20}
- name: L2_RQSTS
  code: 0x2e
  min_count: 500
  mask_type: bitmask
  default: 0x0f
  masks:
  - {umask: 0x08}
  - {umask: 0x04}
  - {umask: 0x02}
  - {umask: 0x01}
  - {umask: 0x0f}
  - {umask: 0x10}
  - {umask: 0x20}
- name: EMON_KNI_PREF_DISPATCHED
  code: 0x07
  min_count: 500
  default: 0x00
  masks:
  - {umask: 0x00}
  - {umask: 0x01}
  - {umask: 0x02}
  - {umask: 0x03}
- name: EMON_KNI_PREF_MISS
  code: 0x4b
  min_count: 500
  default: 0x00
  masks:
  - {umask: 0x00}
  - {umask: 0x01}
  - {umask: 0x02}
  - {umask: 0x03}
- name: EMON_SSE_SSE2_INST_RETIRED
  code: 0xd8
  min_count: 3000
  default: 0x00
  masks:
  - {umask: 0x00}
  - {umask: 0x01}
  - {umask: 0x02}
  - {umask: 0x03}
- name: EMON_SSE_SSE2_COMP_INST_RETIRED
  code: 0xd9
  min_count: 3000
  default: 0x00
  masks:
  - {umask: 0x00}
  - {umask: 0x01}
  - {umask: 0x02}
  - {umask: 0x03}
- {name: MMX_SAT_INSTR_EXEC, code: 0xb1, min_count: 3000}
- name: MMX_UOPS_EXEC
  code: 0xb2
  min_count: 3000
  mask_type: mandatory
  masks:
  - {umask: 0x0f}
- name: MMX_INSTR_TYPE_EXEC
  code: 0xb3
  min_count: 3000
  mask_type: bitmask
  default: 0x3f
  masks:
  - {umask: 0x01}
  - {umask: 0x02}
  - {umask: 0x04}
  - {umask: 0x08}
  - {umask: 0x10}
  - {umask: 0x20}
  - {umask: 0x3f}
- name: FP_MMX_TRANS
  code: 0xcc
  min_count: 3000
  default: 0x00
  masks:
  - {umask: 0x00}
  - {umask: 0x01}
- {name: MMX_ASSIST, code: 0xcd, min_count: 500}
- {name: MMX_INSTR_RET, code: 0xce, min_count: 3000}
- name: EMON_EST_TRANS
  code: 0x58
  min_count: 3000
  default: 0x00
  masks:
  - {umask: 0x00}
  - {umask: 0x02}
- {name: EMON_THERMAL_TRIP, code: 0x59, min_count: 3000}
- {name: BR_INST_EXEC, code: 0x88, min_count: 3000}
- {name: BR_MISSP_EXEC, code: 0x89, min_count: 3000}
- {name: BR_BAC_MISSP_EXEC, code: 0x8a, min_count: 3000}
- {name: BR_CND_EXEC, code: 0x8b, min_count: 3000}
- {name: BR_CND_MISSP_EXEC, code: 0x8c, min_count: 3000}
- {name: BR_IND_EXEC, code: 0x8d, min_count: 3000}
- {name: BR_IND_MISSP_EXEC, code: 0x8e, min_count: 3000}
- {name: BR_RET_EXEC, code: 0x8f, min_count: 3000}
- {name: BR_RET_MISSP_EXEC, code: 0x90, min_count: 3000}
- {name: BR_RET_BAC_MISSP_EXEC, code: 0x91, min_count: 3000}
- {name: BR_CALL_EXEC, code: 0x92, min_count: 3000}
- {name: BR_CALL_MISSP_EXEC, code: 0x93, min_count: 3000}
- {name: BR_IND_CALL_EXEC, code: 0x94, min_count: 3000}
- {name: EMON_SIMD_INSTR_RETIRED, code: 0xce, min_count: 3000}
- {name: EMON_SYNCH_UOPS, code: 0xd3, min_count: 3000}
- {name: EMON_ESP_UOPS, code: 0xd7, min_count: 3000}
- name: EMON_FUSED_UOPS_RET
  code: 0xda
  min_count: 3000
  default: 0x00
  masks:
  - {umask: 0x00}
  - {umask: 0x01}
  - {umask: 0x02}
- {name: EMON_UNFUSION, code: 0xdb, min_count: 3000}
- {name: EMON_PREF_RQSTS_UP, code: 0xf0, min_count: 3000}
- {name: EMON_PREF_RQSTS_DN, code: 0xf8, min_count: 3000}
