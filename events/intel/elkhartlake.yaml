name: Intel Elkhart Lake
layout: intel
counters: 4
cpus:
- {vendor: GenuineIntel, family: 0x06, models: [0x96, 0x9c]}
include: [intel/shared/tremont]
