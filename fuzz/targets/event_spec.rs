//! The values of `--events`, against the tables of an Intel, an AMD and an Arm CPU.
#![no_main]

use operf_events::{Catalog, Purpose};

thread_local! {
    static CATALOGS: [Catalog; 3] = ["intel/skylake", "amd/zen4", "arm/cortex_a57"]
        .map(|name| Catalog::of_cpu_type(name).unwrap());
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [choice, text @ ..] = input else { return };
    let purpose = if choice & 1 == 0 { Purpose::Sampling } else { Purpose::Counting };
    CATALOGS.with(|catalogs| {
        let catalog = &catalogs[usize::from(choice >> 1) % catalogs.len()];
        match catalog.resolve_lists(&[String::from_utf8_lossy(text)], purpose) {
            Ok(events) => _ = catalog.assign_counters(&events),
            Err(error) => assert!(!error.to_string().is_empty()),
        }
    });
});
