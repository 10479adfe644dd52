//! `optop`: shows where a command, a process, a cgroup or the whole system spends its time right now.
//!
//! The driver reads the rings and names the samples. A thread of its own shows them, and hears keys.

mod command_output;
mod flags;
mod message;
mod plain;
mod recent;
mod save;
mod screen;
mod table;
mod view;

use std::process::ExitCode;
use std::sync::mpsc::sync_channel;

use operf_capture::{AskJvms, Capture, Plan};
use operf_cli::notice;
use operf_events::{Catalog, Purpose};
use operf_live::{Driver, Watch};
use operf_record::{KernelNames, Namer, Settings};
use operf_sys::StopSignals;

use command_output::CommandOutput;
use flags::Flags;
use message::ToDisplay;
use recent::Recent;

fn main() -> ExitCode {
    operf_cli::run("optop", || flags::parse()?.map_or(Ok(()), |flags| top(&flags)))
}

fn top(flags: &Flags) -> anyhow::Result<()> {
    let catalog = Catalog::host()?;
    let selection = catalog.select(&flags.events, Purpose::Sampling)?;
    let mut plan = Plan::new(selection.events, &flags.pace(), flags.stacks())?;
    let kernel_left_out = plan.kernel_left_out;
    let mut signals = StopSignals::catch()?;
    let mut choice = flags.choice();
    let node = plan.prepare_node(&mut choice.command);
    let (found, output) = if flags.batch || flags.command.is_empty() {
        (choice.find(), None)
    } else {
        CommandOutput::divert(|| choice.find())?
    };
    let (subject, waiting) = found?;
    let (driver, outlet) = Driver::new(Namer::new(KernelNames::running(None)?));
    // The recorder gets half of the memory, and the samples that are shown get the rest.
    let settings = Settings {
        memory_limit: flags.memory_bytes() / 2,
        reads_runtimes: true,
        ..Settings::default()
    };
    let capture = Capture::start(plan, &subject.target, settings, AskJvms::Target, outlet)?;
    if flags.save {
        // Fail now if the session cannot be saved. It is locked again when the time comes.
        save::lock(flags)?;
    }
    operf_live::before_start("optop", &selection.fallbacks, kernel_left_out);
    if let Some(change) = node {
        notice(format_args!("optop: {change}"));
    }

    let mut command = waiting.map(|waiting| waiting.start()).transpose()?;
    let mut recent = Recent::new(subject.begin_run(&catalog), flags);
    let watch = Watch::new(&subject.target, command.as_ref(), &mut signals, flags.duration);
    let (sender, messages) = sync_channel(0);
    let (summary, shown) = std::thread::scope(|scope| {
        let keys = sender.clone();
        let recent = &mut recent;
        let display = scope.spawn(move || {
            let shown = if flags.batch {
                plain::show(flags, recent, messages)
            } else {
                screen::show(flags, recent, messages, keys)
            };
            message::stop();
            shown
        });
        let summary = driver.run(capture, watch, flags.delay, &mut ToDisplay(sender), |_| {});
        (summary, display.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    });

    if let Some(output) = output {
        output.show_tail();
    }
    if let Some(command) = &mut command {
        operf_live::fate_of(command)?;
    }
    summary.stray_logs.iter().for_each(operf_cli::warning);
    let profile = shown?;
    operf_input::warn_about_runs(&profile.runs);
    if flags.save {
        notice(format_args!("optop: {}", save::save(flags, &view::View::new(flags), &profile)?));
    }
    Ok(())
}
