name: Arm Neoverse N2
layout: arm
counters: 6
cpus:
- {vendor: arm64, family: 0x41, models: [0xd49]}
include: [arm/shared/cortex_neoverse, arm/shared/neoverse, arm/shared/neoverse_2]
