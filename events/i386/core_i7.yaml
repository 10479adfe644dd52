name: Intel Core/i7
layout: intel
counters: 4
cpus:
- {vendor: GenuineIntel, family: 0x06, models: [0x1a, 0x1e, 0x1f, 0x2e]}
include: [i386/shared/nehalem]
