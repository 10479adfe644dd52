name: Pentium Pro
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
