name: Intel Emerald Rapids
layout: intel
counters: 8
cpus:
- {vendor: GenuineIntel, family: 0x06, models: [0xcf]}
include: [intel/shared/goldencove, intel/shared/goldencove_server]
