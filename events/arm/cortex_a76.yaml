name: Arm Cortex-A76
layout: arm
counters: 6
cpus:
- {vendor: arm64, family: 0x41, models: [0xd0b]}
include: [arm/shared/cortex_neoverse, arm/shared/neoverse]
events:
- {name: LDST_SPEC, code: 0x72}
