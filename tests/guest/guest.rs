//! Boots the guest with our arm64 binaries and runs many steps in it, since a boot takes seconds.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use operf_test_support::{Finished, Scratch};

/// A guest that is being prepared. Its files are in `/bin` and so in `PATH`.
pub struct Guest {
    scratch: Scratch,
    options: String,
    script: String,
}

/// What the steps left behind.
pub struct Results(Scratch);

fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

impl Guest {
    /// A guest with these of our tools. `options` go to the runner: `--icount --smp 1` makes the
    /// PMU exact, and `--cpu`, `--module` and `--append` choose the machine.
    pub fn new(tools: &[&str], options: &str) -> Self {
        let mut guest = Self {
            scratch: Scratch::default(),
            options: options.to_owned(),
            script: String::new(),
        };
        for tool in tools {
            let binary = checkout().join("target/aarch64-unknown-linux-gnu/release").join(tool);
            assert!(binary.exists(), "no {}: run .ci/build-arm64", binary.display());
            guest.install(binary, tool);
        }
        guest
    }

    fn install(&mut self, file: PathBuf, name: &str) {
        write!(self.options, " --file '{}:/bin/{name}'", file.display()).unwrap();
    }

    /// Cross-compiles C `source` into `/bin/NAME`, with `-O1 -g -static` and then `flags`.
    pub fn cc(&mut self, name: &str, source: &str, flags: &str) -> &mut Self {
        self.scratch.write(format!("{name}.c"), source);
        self.scratch
            .sh(&format!("aarch64-linux-gnu-gcc -O1 -g -static -I. {name}.c -o {name} {flags}"));
        self.install(self.scratch.path(name), name);
        self
    }

    /// Adds a script that root runs with `sh -e` in an empty folder. `su user -c` drops privilege.
    pub fn step(&mut self, name: &str, script: &str) -> &mut Self {
        self.scratch.write(format!("steps/{name}"), script);
        let run = format!("mkdir -m 777 /tmp/{name}; cd /tmp/{name}; sh -e /steps/{name}");
        writeln!(
            self.script,
            "{run} > /out/{name}.out 2> /out/{name}.err; echo $? > /out/{name}.status"
        )
        .unwrap();
        self
    }

    /// Boots, runs the steps in order and powers off.
    pub fn run(self) -> Results {
        let runner = checkout().join("../shared/pmu-guest/run-in-guest");
        self.scratch.write("script", &self.script);
        // The runner keeps its kernel in the user's cache, which a scratch folder would replace.
        let cache = std::env::var("XDG_CACHE_HOME").unwrap_or_default();
        let arguments = format!("{} --file steps:/steps --out results script", self.options);
        self.scratch.sh(&format!("XDG_CACHE_HOME='{cache}' '{}' {arguments}", runner.display()));
        Results(self.scratch)
    }
}

impl Results {
    /// A step's output, whatever its status.
    pub fn of(&self, step: &str) -> Finished {
        let read =
            |ending| fs::read_to_string(self.0.path(format!("results/{step}.{ending}"))).unwrap();
        Finished {
            status: read("status").trim().parse().ok(),
            stdout: read("out"),
            stderr: read("err"),
        }
    }

    /// The output of a step that must have succeeded.
    #[track_caller]
    pub fn passed(&self, step: &str) -> Finished {
        let finished = self.of(step);
        assert_eq!(finished.status, Some(0), "{step}\n{}{}", finished.stdout, finished.stderr);
        finished
    }
}
