//! Names, source lines and unwind rules from binaries, the kernel and JIT runtimes.
