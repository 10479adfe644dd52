name: Arm Cortex-A57
layout: arm
counters: 6
cpus:
- {vendor: arm64, family: 0x41, models: [0xd07]}
include: [arm/shared/cortex_neoverse, arm/shared/cortex_a57]
