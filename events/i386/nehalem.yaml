name: Intel Nehalem microarchitecture
layout: intel
counters: 4
include: [i386/shared/nehalem]
