//! Where reports go, and in which layout.

use std::fs::File;
use std::io::{self, BufWriter, Write};

use anyhow::{Context, Result, anyhow};

use crate::flags::{Flags, Format};
use crate::layout::Invocation;
use crate::mode::Mode;
use crate::report::Report;
use crate::{oprofile_layout, records, summary};

pub struct Output<'a> {
    invocation: Invocation<'a>,
    out: BufWriter<Box<dyn Write>>,
    is_first: bool,
}

impl<'a> Output<'a> {
    pub fn open(flags: &'a Flags, mode: &'a Mode) -> Result<Self> {
        let out: Box<dyn Write> = match &flags.output_file {
            Some(path) => Box::new(File::create(path).map_err(|error| {
                anyhow!("cannot write {}: {error}\nhint: give --output-file a path in a folder that you may write", path.display())
            })?),
            None => Box::new(io::stdout()),
        };
        let invocation = Invocation { flags, mode, subject: mode.subject() };
        Ok(Self { invocation, out: BufWriter::new(out), is_first: true })
    }

    /// Tells a script that counting is on, and how to end it.
    pub fn say_how_to_stop(&self) -> io::Result<()> {
        let line = format!(
            "ocount: Press Ctl-c or 'kill -SIGINT {}' to stop counting",
            std::process::id()
        );
        if self.invocation.flags.format.is_some() {
            operf_cli::notice(line);
            return Ok(());
        }
        writeln!(io::stdout(), "{line}")
    }

    pub fn write(&mut self, report: &Report<'_>) -> Result<()> {
        let invocation = &self.invocation;
        let out = &mut self.out;
        let written = match invocation.flags.format {
            Some(Format::Json) => records::write_json(invocation, report, out),
            Some(Format::Csv) => records::write_csv(invocation, report, self.is_first, out),
            None if invocation.flags.wants_oprofile_layout() => {
                oprofile_layout::write(invocation, report, out)
            }
            None => summary::write(invocation, report, out),
        };
        self.is_first = false;
        written.and_then(|()| out.flush()).context("cannot write the counts")
    }
}
