name: AMD64 family11h
layout: amd
counters: 4
cpus:
- {vendor: AuthenticAMD, family: 0x11}
include: [x86-64/shared/k8]
events:
- name: SYSTEM_READ_RESPONSES
  code: 0x6c
  min_count: 500
  mask_type: bitmask
  default: 0x07
  masks:
  - {umask: 0x01, like: SYSTEM_READ_RESPONSES.EXCLUSIVE}
  - {umask: 0x02, like: SYSTEM_READ_RESPONSES.MODIFIED}
  - {umask: 0x04, like: SYSTEM_READ_RESPONSES.SHARED}
  - {umask: 0x08}
- {name: RETIRED_CFLUSH, code: 0x26, min_count: 500}
- {name: RETIRED_CPUID, code: 0x27, min_count: 500}
- name: DRAM_ACCESSES
  code: 0xe0
  min_count: 500
  mask_type: bitmask
  default: 0xff
  masks:
  - {umask: 0x01, like: DRAM_ACCESSES.DCT0_PAGE_HIT}
  - {umask: 0x02, like: DRAM_ACCESSES.DCT0_PAGE_MISS}
  - {umask: 0x04, like: DRAM_ACCESSES.DCT0_PAGE_CONFLICT}
  - {umask: 0x08, like: DRAM_ACCESSES.DCT1_PAGE_HIT}
  - {umask: 0x10, like: DRAM_ACCESSES.DCT1_PAGE_MISS}
  - {umask: 0x20, like: DRAM_ACCESSES.DCT1_PAGE_CONFLICT}
  - {umask: 0x40, like: DRAM_ACCESSES.WRITE_REQUEST}
  - {umask: 0x80, like: DRAM_ACCESSES.READ_REQUEST}
- name: DRAM_CONTROLLER_PAGE_TABLE_EVENTS
  code: 0xe1
  min_count: 500
  mask_type: bitmask
  default: 0x0f
  masks:
  - {umask: 0x01, like: DRAM_CONTROLLER_PAGE_TABLE_EVENTS.DCT_PAGE_TABLE_OVERFLOW}
  - {umask: 0x02, like: DRAM_CONTROLLER_PAGE_TABLE_EVENTS.STALE_TABLE_ENTRY_HITS}
  - {umask: 0x04, like: DRAM_CONTROLLER_PAGE_TABLE_EVENTS.PAGE_TABLE_IDLE_CYCLE_LIMIT_INCREMENTED}
  - {umask: 0x08, like: DRAM_CONTROLLER_PAGE_TABLE_EVENTS.PAGE_TABLE_IDLE_CYCLE_LIMIT_DECREMENTED}
- name: MEMORY_CONTROLLER_TURNAROUNDS
  code: 0xe3
  min_count: 500
  mask_type: bitmask
  default: 0x3f
  masks:
  - {umask: 0x01, like: MEMORY_CONTROLLER_TURNAROUNDS.DCT0_READ_TO_WRITE}
  - {umask: 0x02, like: MEMORY_CONTROLLER_TURNAROUNDS.DCT0_WRITE_TO_READ}
  - {umask: 0x04, like: MEMORY_CONTROLLER_TURNAROUNDS.DCT0_DIMM}
  - {umask: 0x08, like: MEMORY_CONTROLLER_TURNAROUNDS.DCT1_READ_TO_WRITE}
  - {umask: 0x10, like: MEMORY_CONTROLLER_TURNAROUNDS.DCT1_WRITE_TO_READ}
  - {umask: 0x20, like: MEMORY_CONTROLLER_TURNAROUNDS.DCT1_DIMM}
- name: MEMORY_CONTROLLER_RBD_QUEUE_EVENTS
  code: 0xe4
  min_count: 500
  mask_type: bitmask
  masks:
  - {umask: 0x04, like: MEMORY_CONTROLLER_RBD_QUEUE.COUNTER_REACHED}
- name: THERMAL_STATUS
  code: 0xe8
  min_count: 500
  mask_type: bitmask
  default: 0x80
  masks:
  - {umask: 0x01, like: THERMAL_STATUS.MEMHOT_L_ASSERTIONS}
  - {umask: 0x04, like: THERMAL_STATUS.HTC_TRANSITIONS}
  - {umask: 0x20, like: THERMAL_STATUS.CLOCKS_HTC_P_STATE_INACTIVE}
  - {umask: 0x40, like: THERMAL_STATUS.CLOCKS_HTC_P_STATE_ACTIVE}
  - {umask: 0x80, like: THERMAL_STATUS.PROCHOT_L_ASSERTIONS}
- name: CPU_IO_REQUESTS_TO_MEMORY_IO
  code: 0xe9
  min_count: 500
  mask_type: bitmask
  default: 0xa2
  masks:
  - {umask: 0xa1, like: CPU_IO_REQUESTS_TO_MEMORY_IO.I_O_TO_I_O}
  - {umask: 0xa2, like: CPU_IO_REQUESTS_TO_MEMORY_IO.I_O_TO_MEM}
  - {umask: 0xa3}
  - {umask: 0xa4, like: CPU_IO_REQUESTS_TO_MEMORY_IO.CPU_TO_I_O}
  - {umask: 0xa5}
  - {umask: 0xa8, like: CPU_IO_REQUESTS_TO_MEMORY_IO.CPU_TO_MEM}
  - {umask: 0xaa}
  - {umask: 0xac}
  - {umask: 0xaf, like: CPU_IO_REQUESTS_TO_MEMORY_IO.ALL}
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
  default: 0x3f
  masks:
  - {umask: 0x01, like: SIZED_COMMANDS.NON_POSTED_WRITE_BYTE}
  - {umask: 0x02, like: SIZED_COMMANDS.NON_POSTED_WRITE_DWORD}
  - {umask: 0x04, like: SIZED_COMMANDS.POSTED_WRITE_BYTE}
  - {umask: 0x08, like: SIZED_COMMANDS.POSTED_WRITE_DWORD}
  - {umask: 0x10, like: SIZED_COMMANDS.READ_BYTE_4_BYTES}
  - {umask: 0x20, like: SIZED_COMMANDS.READ_DWORD_1_16_DWORDS}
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
  - {umask: 0x40, like: PROBE.UPSTREAM_ISOC_WRITES}
  - {umask: 0x80, like: PROBE.UPSTREAM_NON_ISOC_WRITES}
- name: DEV_EVENTS
  code: 0xee
  min_count: 500
  mask_type: bitmask
  default: 0x70
  masks:
  - {umask: 0x10, like: DEV.DEV_HIT}
  - {umask: 0x20, like: DEV.DEV_MISS}
  - {umask: 0x40, like: DEV.DEV_ERROR}
- name: MEMORY_CONTROLLER_REQUESTS
  code: 0x1f0
  min_count: 500
  mask_type: bitmask
  default: 0x78
  masks:
  - {umask: 0x08, like: MEMORY_CONTROLLER_REQUESTS.32_BYTES_WRITES}
  - {umask: 0x10, like: MEMORY_CONTROLLER_REQUESTS.64_BYTES_WRITES}
  - {umask: 0x20, like: MEMORY_CONTROLLER_REQUESTS.32_BYTES_READS}
  - {umask: 0x40, like: MEMORY_CONTROLLER_REQUESTS.64_BYTES_READS}
- name: SIDEBAND_SIGNALS_AND_SPECIAL_CYCLES
  code: 0x1e9
  min_count: 500
  mask_type: bitmask
  default: 0x1f
  masks:
  - {umask: 0x01, like: SIDEBAND_SIGNALS.HALT}
  - {umask: 0x02, like: SIDEBAND_SIGNALS.STOPGRANT}
  - {umask: 0x04, like: SIDEBAND_SIGNALS.SHUTDOWN}
  - {umask: 0x08, like: SIDEBAND_SIGNALS.WBINVD}
  - {umask: 0x10, like: SIDEBAND_SIGNALS.INVD}
- name: INTERRUPT_EVENTS
  code: 0x1ea
  min_count: 500
  mask_type: bitmask
  default: 0xff
  masks:
  - {umask: 0x01, like: INTERRUPT_EVENTS.FIXED_AND_LPA}
  - {umask: 0x02, like: INTERRUPT_EVENTS.LPA}
  - {umask: 0x04, like: INTERRUPT_EVENTS.SMI}
  - {umask: 0x08, like: INTERRUPT_EVENTS.NMI}
  - {umask: 0x10, like: INTERRUPT_EVENTS.INIT}
  - {umask: 0x20, like: INTERRUPT_EVENTS.STARTUP}
  - {umask: 0x40, like: INTERRUPT_EVENTS.INT}
  - {umask: 0x80, like: INTERRUPT_EVENTS.EOI}
- name: HYPERTRANSPORT_LINK_0_TRANSMIT_BANDWIDTH
  code: 0xf6
  min_count: 500
  mask_type: bitmask
  default: 0x3f
  masks:
  - {umask: 0x01, like: HYPERTRANSPORT_LINK0.COMMAND_DWORD_SENT}
  - {umask: 0x02, like: HYPERTRANSPORT_LINK0.ADDRESS_DWORD_SENT}
  - {umask: 0x04, like: HYPERTRANSPORT_LINK0.DATA_DWORD_SENT}
  - {umask: 0x08, like: HYPERTRANSPORT_LINK0.BUFFER_RELEASE_DWORD_SENT}
  - {umask: 0x10, like: HYPERTRANSPORT_LINK0.NOP_DWORD_SENT}
  - {umask: 0x20, like: HYPERTRANSPORT_LINK0.PER_PACKET_CRC_SENT}
