name: Arm Neoverse N1
layout: arm
counters: 6
cpus:
- {vendor: arm64, family: 0x41, models: [0xd0c]}
include: [arm/shared/cortex_neoverse, arm/shared/neoverse]
events:
- {name: SAMPLE_COLLISION, code: 0x4003}
- {name: SAMPLE_FEED, code: 0x4001}
- {name: SAMPLE_FILTRATE, code: 0x4002}
- {name: SAMPLE_POP, code: 0x4000}
