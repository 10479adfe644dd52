name: Intel Snow Ridge
layout: intel
counters: 4
cpus:
- {vendor: GenuineIntel, family: 0x06, models: [0x86]}
include: [intel/shared/tremont]
