# What skylakex and cascadelakex have in common.
events:
- name: BR_MISP_RETIRED
  code: 0xc5
  period: 100007
  default: ALL_BRANCHES
  masks:
  - {name: RET, umask: 0x08}
- name: CORE_POWER
  code: 0x28
  period: 200003
  masks:
  - {name: LVL0_TURBO_LICENSE, umask: 0x07}
  - {name: LVL1_TURBO_LICENSE, umask: 0x18}
  - {name: LVL2_TURBO_LICENSE, umask: 0x20}
  - {name: THROTTLE, umask: 0x40}
- name: CORE_SNOOP_RESPONSE
  code: 0xef
  period: 2000003
  masks:
  - {name: RSP_IFWDFE, umask: 0x20}
  - {name: RSP_IFWDM, umask: 0x10}
  - {name: RSP_IHITFSE, umask: 0x02}
  - {name: RSP_IHITI, umask: 0x01}
  - {name: RSP_SFWDFE, umask: 0x40}
  - {name: RSP_SFWDM, umask: 0x08}
  - {name: RSP_SHITFSE, umask: 0x04}
- name: FP_ARITH_INST_RETIRED
  code: 0xc7
  period: 2000003
  masks:
  - {name: "512B_PACKED_DOUBLE", umask: 0x40}
  - {name: "512B_PACKED_SINGLE", umask: 0x80}
  - {name: "8_FLOPS", umask: 0x18, period: 1000003}
- name: IDI_MISC
  code: 0xfe
  period: 100003
  masks:
  - {name: WB_DOWNGRADE, umask: 0x04}
  - {name: WB_UPGRADE, umask: 0x02}
- name: MEM_LOAD_L3_MISS_RETIRED
  code: 0xd3
  period: 100007
  masks:
  - {name: LOCAL_DRAM, umask: 0x01}
  - {name: REMOTE_DRAM, umask: 0x02}
  - {name: REMOTE_FWD, umask: 0x08}
  - {name: REMOTE_HITM, umask: 0x04}
