name: Arm Neoverse V2
layout: arm
counters: 6
cpus:
- {vendor: arm64, family: 0x41, models: [0xd4f]}
include: [arm/shared/cortex_neoverse, arm/shared/neoverse, arm/shared/neoverse_2]
