name: Intel Nehalem-EX
layout: intel
counters: 4
cpus:
- {vendor: GenuineIntel, family: 0x06, models: [0x2e]}
include: [intel/shared/nehalem_westmere, intel/shared/nehalem]
