//! Made-up machines, and short ways to ask a catalog.

use operf_events::{Catalog, Event, Purpose};
use operf_test_support::Scratch;

pub const INTEL_FORMAT: &[(&str, &str)] = &[
    ("event", "config:0-7"),
    ("umask", "config:8-15"),
    ("edge", "config:18"),
    ("inv", "config:23"),
    ("cmask", "config:24-31"),
    ("offcore_rsp", "config1:0-63"),
    ("ldlat", "config1:0-15"),
    ("frontend", "config1:0-23"),
];

/// A folder with a `proc` and a `sys` in it.
#[derive(Default)]
pub struct Machine(pub Scratch);

impl Machine {
    pub fn x86(vendor: &str, family: u64, model: u64, stepping: u64) -> Self {
        let machine = Self::default();
        let first = format!(
            "processor\t: 0\nvendor_id\t: {vendor}\ncpu family\t: {family}\nmodel\t\t: {model}\n\
             model name\t: Brand X\nstepping\t: {stepping}\ncpu MHz\t\t: 2400.500\n"
        );
        machine.0.write("proc/cpuinfo", first + "\nprocessor\t: 1\n");
        machine
    }

    pub fn pmu_file(&self, pmu: &str, file: &str, content: &str) -> &Self {
        self.0.write(format!("sys/bus/event_source/devices/{pmu}/{file}"), format!("{content}\n"));
        self
    }

    pub fn pmu(
        &self,
        name: &str,
        number: u32,
        cpus: Option<&str>,
        format: &[(&str, &str)],
    ) -> &Self {
        self.pmu_file(name, "type", &number.to_string());
        for (field, bits) in format {
            self.pmu_file(name, &format!("format/{field}"), bits);
        }
        cpus.map_or(self, |cpus| self.pmu_file(name, "cpus", cpus))
    }

    /// A cluster of Arm cores that starts at `first_cpu`.
    pub fn arm_cluster(&self, number: u32, first_cpu: u32, implementer: u64, part: u64) -> &Self {
        let midr = implementer << 24 | 0xf << 16 | part << 4;
        let register =
            format!("sys/devices/system/cpu/cpu{first_cpu}/regs/identification/midr_el1");
        self.0.write(register, format!("{midr:#018x}\n"));
        let cpus = format!("{first_cpu}-{}", first_cpu + 1);
        self.pmu(&format!("armv8_pmuv3_{number}"), number, Some(&cpus), &[("event", "config:0-15")])
    }

    pub fn catalog(&self) -> Catalog {
        Catalog::of_machine(self.0.dir(), None).unwrap()
    }
}

#[track_caller]
pub fn sampled(catalog: &Catalog, spec: &str) -> Event {
    catalog.resolve(spec, Purpose::Sampling).unwrap_or_else(|error| panic!("{spec}: {error}"))
}

#[track_caller]
pub fn config(catalog: &Catalog, spec: &str) -> u64 {
    sampled(catalog, spec).encodings[0].config
}

#[track_caller]
pub fn assert_refused(catalog: &Catalog, spec: &str, words: &[&str]) {
    let message = catalog.resolve(spec, Purpose::Sampling).expect_err(spec).to_string();
    for word in words.iter().chain(&["\nhint: "]) {
        assert!(message.contains(word), "{spec}: no {word:?} in {message}");
    }
}

pub fn number(text: &str) -> u64 {
    text.strip_prefix("0x")
        .map_or_else(|| text.parse(), |hex| u64::from_str_radix(hex, 16))
        .unwrap()
}

/// Makes the programs that a script starts see a kernel that answers `errno` to these opens.
/// `condition` is C, over `attr`; with `errno` 0 the clock stands in for the event instead.
pub fn preload(scratch: &Scratch, condition: &str, errno: &str) -> String {
    let source = format!(
        r#"#define _GNU_SOURCE
        #include <dlfcn.h>
        #include <errno.h>
        #include <linux/perf_event.h>
        #include <stdarg.h>
        #include <sys/syscall.h>
        long syscall(long number, ...) {{
            long word[6];
            va_list list;
            va_start(list, number);
            for (int i = 0; i < 6; i++) word[i] = va_arg(list, long);
            va_end(list);
            struct perf_event_attr attr;
            if (number == SYS_perf_event_open) {{
                attr = *(struct perf_event_attr *)word[0];
                word[0] = (long)&attr;
                if ({condition}) {{
                    if ({errno}) return errno = {errno}, -1;
                    attr.type = PERF_TYPE_SOFTWARE, attr.config = PERF_COUNT_SW_CPU_CLOCK;
                }}
            }}
            long (*next)(long, ...) = dlsym(RTLD_NEXT, "syscall");
            return next(number, word[0], word[1], word[2], word[3], word[4], word[5]);
        }}"#
    );
    let library = scratch.cc("preload.so", &source, "-shared -fPIC -ldl");
    format!("export LD_PRELOAD='{}';", library.display())
}

pub const IS_HARDWARE: &str =
    "attr.type != PERF_TYPE_SOFTWARE && attr.type != PERF_TYPE_TRACEPOINT";

/// Touches the number of fresh pages that its argument gives.
pub const TOUCH_PAGES: &str = r#"
    #include <stdlib.h>
    #include <sys/mman.h>
    #include <unistd.h>
    static void *touch(void *pages) {
        long size = (long)pages * getpagesize();
        volatile char *memory = mmap(0, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        madvise((void *)memory, size, MADV_NOHUGEPAGE);
        for (long at = 0; at < size; at += getpagesize()) memory[at] = 1;
        return 0;
    }
    #ifndef OWN_MAIN
    int main(int argc, char **argv) { touch((void *)atol(argv[1])); }
    #endif
"#;

/// The count in the row of `--brief-format` output that starts with `start`.
#[track_caller]
pub fn brief_count(output: &str, start: &str) -> u64 {
    let row = output.lines().find_map(|line| line.strip_prefix(start)?.strip_prefix(','));
    number(row.unwrap_or_else(|| panic!("no {start} in {output}")).split(',').next().unwrap())
}
