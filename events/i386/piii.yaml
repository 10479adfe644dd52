name: PIII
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
- name: EMON_KNI_INST_RETIRED
  code: 0xd8
  min_count: 3000
  default: 0x00
  masks:
  - {umask: 0x00}
  - {umask: 0x01}
- name: EMON_KNI_COMP_INST_RET
  code: 0xd9
  min_count: 3000
  default: 0x00
  masks:
  - {umask: 0x00}
  - {umask: 0x01}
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
