name: AMD64 processors
layout: amd
counters: 4
cpus:
- {vendor: AuthenticAMD, family: 0x0f}
include: [x86-64/shared/k8]
events:
- {name: RETIRED_CLFLUSH_INSTRUCTIONS, code: 0x26, min_count: 500}
- {name: RETIRED_CPUID_INSTRUCTIONS, code: 0x27, min_count: 500}
- name: SYSTEM_READ_RESPONSES
  code: 0x6c
  min_count: 500
  mask_type: bitmask
  default: 0x07
  masks:
  - {umask: 0x01, like: SYSTEM_READ_RESPONSES.EXCLUSIVE}
  - {umask: 0x02, like: SYSTEM_READ_RESPONSES.MODIFIED}
  - {umask: 0x04, like: SYSTEM_READ_RESPONSES.SHARED}
- name: DRAM_ACCESSES
  code: 0xe0
  min_count: 500
  mask_type: bitmask
  default: 0x07
  masks:
  - {umask: 0x01, like: DRAM_ACCESSES_PAGE.HIT}
  - {umask: 0x02, like: DRAM_ACCESSES_PAGE.MISS}
  - {umask: 0x04, like: DRAM_ACCESSES_PAGE.CONFLICT}
- {name: MEMORY_CONTROLLER_PAGE_TABLE_OVERFLOWS, code: 0xe1, min_count: 500}
- name: MEMORY_CONTROLLER_TURNAROUNDS
  code: 0xe3
  min_count: 500
  mask_type: bitmask
  default: 0x07
  masks:
  - {umask: 0x01, like: MEMORY_CONTROLLER_TURNAROUNDS.CHIP_SELECT}
  - {umask: 0x02, like: MEMORY_CONTROLLER_TURNAROUNDS.READ_TO_WRITE}
  - {umask: 0x04, like: MEMORY_CONTROLLER_TURNAROUNDS.WRITE_TO_READ}
- name: MEMORY_CONTROLLER_BYPASS_COUNTER_SATURATION
  code: 0xe4
  min_count: 500
  mask_type: bitmask
  default: 0x0f
  masks:
  - {umask: 0x01, like: MEMORY_CONTROLLER_BYPASS.HIGH_PRIORITY}
  - {umask: 0x02, like: MEMORY_CONTROLLER_BYPASS.LOW_PRIORITY}
  - {umask: 0x04, like: MEMORY_CONTROLLER_BYPASS.DRAM_INTERFACE}
  - {umask: 0x08, like: MEMORY_CONTROLLER_BYPASS.DRAM_QUEUE}
- name: SIZED_BLOCKS
  code: 0xe5
  min_count: 500
  mask_type: bitmask
  default: 0x3c
  masks:
  - {umask: 0x04, like: SIZED_BLOCKS.32_BYTE_WRITES}
  - {umask: 0x08, like: SIZED_BLOCKS.64_BYTE_WRITES}
  - {umask: 0x10, like: SIZED_BLOCKS.32_BYTE_READS}
  - {umask: 0x20, like: SIZED_BLOCKS.64_BYTE_READS}
- name: THERMAL_STATUS_AND_DRAM_ECC_ERRORS
  code: 0xe8
  min_count: 500
  mask_type: bitmask
  default: 0x80
  masks:
  - {umask: 0x01, like: THERMAL_STATUS_AND_ECC_ERRORS.CLKS_CPU_ACTIVE}
  - {umask: 0x02, like: THERMAL_STATUS_AND_ECC_ERRORS.CLKS_CPU_INACTIVE}
  - {umask: 0x04, like: THERMAL_STATUS_AND_ECC_ERRORS.CLKS_DIE_TEMP_TOO_HIGH}
  - {umask: 0x08, like: THERMAL_STATUS_AND_ECC_ERRORS.CLKS_TEMP_THRESHOLD_EXCEEDED}
  - {umask: 0x80, like: THERMAL_STATUS_AND_ECC_ERRORS.DRAM_ECC_ERRORS}
- name: CPU_IO_REQUESTS_TO_MEMORY_IO
  code: 0xe9
  min_count: 500
  mask_type: bitmask
  default: 0xa2
  masks:
  - {umask: 0xa1}
  - {umask: 0xa2}
  - {umask: 0xa3}
  - {umask: 0xa4}
  - {umask: 0xa5}
  - {umask: 0xa8}
  - {umask: 0xaa}
  - {umask: 0xac}
  - {umask: 0xaf}
  - {umask: 0x91}
  - {umask: 0x92}
  - {umask: 0x93}
  - {umask: 0x94}
  - {umask: 0x95}
  - {umask: 0x98}
  - {umask: 0x9a}
  - {umask: 0x9c}
  - {umask: 0x9f}
  - {umask: 0xb1}
  - {umask: 0xb2}
  - {umask: 0xb3}
  - {umask: 0xb4}
  - {umask: 0xb5}
  - {umask: 0xb8}
  - {umask: 0xba}
  - {umask: 0xbc}
  - {umask: 0xbf}
  - {umask: 0x61}
  - {umask: 0x64}
  - {umask: 0x65}
- name: SIZED_COMMANDS
  code: 0xeb
  min_count: 500
  mask_type: bitmask
  default: 0x7f
  masks:
  - {umask: 0x01, like: SIZED_COMMANDS.NON_POSTED_WRITE_BYTE}
  - {umask: 0x02, like: SIZED_COMMANDS.NON_POSTED_WRITE_DWORD}
  - {umask: 0x04, like: SIZED_COMMANDS.POSTED_WRITE_BYTE}
  - {umask: 0x08, like: SIZED_COMMANDS.POSTED_WRITE_DWORD}
  - {umask: 0x10, like: SIZED_COMMANDS.READ_BYTE_4_BYTES}
  - {umask: 0x20, like: SIZED_COMMANDS.READ_DWORD_1_16_DWORDS}
  - {umask: 0x40, like: SIZED_COMMANDS.READ_MODIFY_WRITE}
- name: PROBE_RESPONSES_AND_UPSTREAM_REQUESTS
  code: 0xec
  min_count: 500
  mask_type: bitmask
  default: 0x0f
  masks:
  - {umask: 0x01, like: PROBE.MISS}
  - {umask: 0x02, like: PROBE.HIT_CLEAN}
  - {umask: 0x04, like: PROBE.HIT_DIRTY_NO_MEMORY_CANCEL}
  - {umask: 0x08, like: PROBE.HIT_DIRTY_WITH_MEMORY_CANCEL}
  - {umask: 0x10, like: PROBE.UPSTREAM_DISPLAY_REFRESH_READS}
  - {umask: 0x20, like: PROBE.UPSTREAM_NON_DISPLAY_REFRESH_READS}
  - {umask: 0x40, like: PROBE.UPSTREAM_WRITES}
- name: GART_EVENTS
  code: 0xee
  min_count: 500
  mask_type: bitmask
  default: 0x07
  masks:
  - {umask: 0x01, like: GART.APERTURE_HIT_FROM_CPU}
  - {umask: 0x02, like: GART.APERTURE_HIT_FROM_IO}
  - {umask: 0x04, like: GART.MISS}
- name: HYPERTRANSPORT_LINK0_BANDWIDTH
  code: 0xf6
  min_count: 500
  mask_type: bitmask
  default: 0x07
  masks:
  - {umask: 0x01, like: HYPERTRANSPORT_LINK0.COMMAND_DWORD_SENT}
  - {umask: 0x02, like: HYPERTRANSPORT_LINK0.DATA_DWORD_SENT}
  - {umask: 0x04, like: HYPERTRANSPORT_LINK0.BUFFER_RELEASE_DWORD_SENT}
  - {umask: 0x08, like: HYPERTRANSPORT_LINK0.NOP_DWORD_SENT}
- name: HYPERTRANSPORT_LINK1_BANDWIDTH
  code: 0xf7
  min_count: 500
  mask_type: bitmask
  default: 0x07
  masks:
  - {umask: 0x01, like: HYPERTRANSPORT_LINK1.COMMAND_DWORD_SENT}
  - {umask: 0x02, like: HYPERTRANSPORT_LINK1.DATA_DWORD_SENT}
  - {umask: 0x04, like: HYPERTRANSPORT_LINK1.BUFFER_RELEASE_DWORD_SENT}
  - {umask: 0x08, like: HYPERTRANSPORT_LINK1.NOP_DWORD_SENT}
- name: HYPERTRANSPORT_LINK2_BANDWIDTH
  code: 0xf8
  min_count: 500
  mask_type: bitmask
  default: 0x07
  masks:
  - {umask: 0x01, like: HYPERTRANSPORT_LINK2.COMMAND_DWORD_SENT}
  - {umask: 0x02, like: HYPERTRANSPORT_LINK2.DATA_DWORD_SENT}
  - {umask: 0x04, like: HYPERTRANSPORT_LINK2.BUFFER_RELEASE_DWORD_SENT}
  - {umask: 0x08, like: HYPERTRANSPORT_LINK2.NOP_DWORD_SENT}
