//! arm64 signs return addresses in the bits above the kernel's address size, which varies.

use operf_profile::{Metric, Unit};
use operf_record::{Architecture, Settings};
use operf_wire::field;

use crate::stage::*;

#[test]
fn return_addresses_lose_their_signature_at_every_address_size() {
    for bits in [36, 39, 42, 47, 48, 52] {
        let settings = Settings { architecture: Some(Architecture::Arm64), ..Settings::default() };
        let mut stage = Stage::new(settings, Unit::Count);
        // x29, x30, the stack pointer and the program counter.
        let fields = field::REGS_USER | field::STACK_USER;
        stage.add_event(Metric::new("signed", Unit::Count), fields, 0b1111 << 29);
        let low = 0x40_0000;
        let high = (1 << bits) - (1 << 20);
        let stack = 0x7000_0000;
        let signed = |address: u64| address | ((1 << 55) - (1 << bits));
        // Code in memory is taken to keep frame pointers, so the test needs no arm64 program.
        let registers = [2, stack, 0, stack, low + 0x10];
        // Two frame records, with the size of the copy before and after them.
        let copy = [32, stack + 16, signed(high + 0x24), 0, signed(low + 0x34), 32];
        let mut ring = ring(OWN);
        ring.exec(1, 7, 0x10_0000, "/app").map(1, 7, low, "//anon").map(1, 7, high, "//anon");
        ring.sample_with(2, (7, 7), low + 0x10, &[&registers[..], &copy].concat());
        stage.drain(&[&ring]);
        let stacks = folded(&stage.finish());
        assert_eq!(stacks, ["/app;[truncated];anon+33;anon+23;anon+10 1"], "{bits} bits");
    }
}
