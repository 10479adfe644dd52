//! Counts and samples a program whose figures are known, in the way that the other tools do.

mod counting;
mod sampling;
mod workload;

use std::io::{self, Write};

use operf_capture::CaptureError;
use operf_events::{Catalog, Event, Purpose};
use operf_kernel::{Abilities, OpenError};
use operf_sys::cpus;
use operf_sys::limits::kernel_setting;

use workload::Workload;
pub use workload::run_loops;

/// The exit status if a check failed, and if none could be made.
const FAILED: u8 = 1;
const NOTHING_CHECKED: u8 = 2;

/// What a check saw, and whether that is right.
struct Finding {
    is_right: bool,
    text: String,
}

impl Finding {
    /// Compares a figure with the true one, which it may miss by this share.
    fn of_amount(what: &str, measured: f64, truth: f64, tolerance: f64) -> Self {
        let is_right = (measured / truth - 1.0).abs() <= tolerance;
        Self { is_right, text: format!("{measured:.0} {what} (expected {truth:.0})") }
    }

    fn and(self, other: Self) -> Self {
        let text = format!("{}; {}", self.text, other.text);
        Self { is_right: self.is_right && other.is_right, text }
    }
}

/// Why a check saw nothing.
enum Obstacle {
    /// The machine lacks something, or does not let us.
    Lack(String),
    /// Something went wrong that should have worked.
    Fault(anyhow::Error),
}

impl From<anyhow::Error> for Obstacle {
    fn from(error: anyhow::Error) -> Self {
        let of_capture = match error.downcast_ref() {
            Some(CaptureError::Open(error)) => Some(error),
            _ => None,
        };
        match of_capture.or(error.downcast_ref()) {
            Some(lack @ (OpenError::Refused { .. } | OpenError::OnlyOnWholeCpus(_))) => {
                Self::Lack(lack.to_string())
            }
            _ => Self::Fault(error),
        }
    }
}

/// What the checks share.
struct Bench<'a> {
    catalog: &'a Catalog,
    workload: Workload,
}

impl Bench<'_> {
    /// The events of a list, as long as none has to be replaced by another.
    fn events(&self, list: &str, purpose: Purpose) -> Result<Vec<Event>, Obstacle> {
        let events = self.catalog.resolve_lists(&[list], purpose).map_err(anyhow::Error::from)?;
        let fit = |event: Event| match self.catalog.fit_to_machine(event.clone(), purpose) {
            Ok(event) if event.is_partial => {
                Err(Obstacle::Lack(format!("only some kinds of core have {}", event.name)))
            }
            Ok(event) => Ok(event),
            Err(why) => Err(Obstacle::Lack(why.to_string())),
        };
        events.into_iter().map(fit).collect()
    }
}

type Check = fn(&Bench<'_>) -> Result<Finding, Obstacle>;

const CHECKS: [(&str, Check); 9] = [
    ("counting the clock", counting::clock),
    ("counting instructions", counting::instructions),
    ("counting branches", counting::branches),
    ("counting a group", counting::group),
    ("sampling the clock", sampling::clock),
    ("sampling two events", sampling::cycles_and_instructions),
    ("stacks by the clock", sampling::stacks_by_clock),
    ("stacks by cycles", sampling::stacks_by_cycles),
    ("precise stacks", sampling::precise_stacks),
];

/// Makes every check, and returns the exit status.
pub fn run(catalog: &Catalog) -> anyhow::Result<u8> {
    let mut out = io::stdout().lock();
    describe_machine(catalog, &mut out)?;
    let bench = Bench { catalog, workload: Workload::calibrated()? };
    let mut passed = 0;
    let mut failed = 0;
    for (name, check) in CHECKS {
        let (verdict, text) = match check(&bench) {
            Ok(Finding { is_right: true, text }) => ("pass", text),
            Ok(Finding { is_right: false, text }) => ("FAIL", text),
            Err(Obstacle::Fault(error)) => ("FAIL", format!("{error:#}")),
            Err(Obstacle::Lack(reason)) => ("skip", reason),
        };
        passed += usize::from(verdict == "pass");
        failed += usize::from(verdict == "FAIL");
        writeln!(out, "{verdict}  {name:<22} {}", text.lines().next().unwrap_or_default())?;
    }
    writeln!(out, "{passed} passed, {failed} failed, {} skipped", CHECKS.len() - passed - failed)?;
    Ok(match (passed, failed) {
        (0, 0) => NOTHING_CHECKED,
        (_, 0) => 0,
        _ => FAILED,
    })
}

fn describe_machine(catalog: &Catalog, out: &mut impl Write) -> anyhow::Result<()> {
    let system = nix::sys::utsname::uname()?;
    let release = system.release().display();
    let architecture = system.machine().display();
    let known = |value: Option<u64>| value.map_or("unknown".to_owned(), |value| value.to_string());
    let paranoid = kernel_setting::<String>("perf_event_paranoid").unwrap_or("unknown".to_owned());
    let rate = known(Abilities::get().max_sample_rate);
    let cpus = known(cpus::online().ok().map(|cpus| cpus.len() as u64));
    let user = if nix::unistd::geteuid().is_root() { "root" } else { "an ordinary user" };
    writeln!(out, "Self-test of operf {}, as {user}", env!("CARGO_PKG_VERSION"))?;
    writeln!(
        out,
        "Kernel: Linux {release} {architecture}, perf_event_paranoid {paranoid}, perf_event_max_sample_rate {rate}"
    )?;
    writeln!(out, "CPU: {} ({}), {cpus} online", catalog.model_name(), catalog.cpu_type().name)?;
    Ok(())
}
