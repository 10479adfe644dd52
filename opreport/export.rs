//! Writes the formats that are for other programs, and chooses a format by the output's extension.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use anyhow::ensure;
use clap::ValueEnum;
use operf_analysis::{Selection, StackUse};
use operf_cli::warning;
use operf_export as export;
use operf_input::WithProgress;

use crate::flags::{Flags, Format};
use crate::stack_views::{require_one_event, warn_about_stacks};
use crate::views::{Export, View};

const BUFFER_BYTES: usize = 256 << 10;

/// The end of a file's name, and the format that it stands for. The first that fits wins.
const EXTENSIONS: [(&str, &str); 11] = [
    (".html", "html"),
    (".svg", "flamegraph"),
    (".pprof", "pprof"),
    (".pb.gz", "pprof"),
    (".firefox", "firefox"),
    (".firefox.json", "firefox"),
    (".json.gz", "firefox"),
    (".syscap", "syscap"),
    (".json", "json"),
    (".csv", "csv"),
    (".folded", "folded"),
];

fn ends_with(path: &Path, end: &str) -> bool {
    path.as_os_str().as_bytes().to_ascii_lowercase().ends_with(end.as_bytes())
}

impl Flags {
    /// Lets the output's extension stand for `--format`, unless the other flags ask for a report
    /// that the format cannot hold: such a command line means text, as it did in OProfile.
    pub fn take_format_from_extension(&mut self, compares: bool) {
        if self.format.is_some() || self.xml {
            return;
        }
        let Some(path) = self.output_file.clone() else { return };
        let Some((_, name)) = EXTENSIONS.iter().find(|(end, _)| ends_with(&path, end)) else {
            return;
        };
        let is_text_possible = self.view(compares).is_ok();
        self.format = Format::from_str(name, false).ok();
        if is_text_possible && self.view(compares).is_err() {
            self.format = None;
            warning(format_args!(
                "{} gets text, as {name} cannot hold this report",
                path.display()
            ));
        }
    }

    /// Checks, before any work is done, that the report has somewhere to go.
    pub fn check_destination(&self, view: View) -> anyhow::Result<()> {
        let is_binary = matches!(view, View::Export(Export::Pprof | Export::Syscap));
        ensure!(
            !(is_binary && self.output_file.is_none() && io::stdout().is_terminal()),
            "this format is binary, and standard output is a terminal\nhint: name a file with -o"
        );
        Ok(())
    }

    /// Writes an export with progress shown, and compresses it if the file's name ends in `.gz`.
    pub fn write_export(
        &self,
        write: impl FnOnce(&mut BufWriter<&mut (dyn Write + Send)>) -> io::Result<()>,
    ) -> anyhow::Result<()> {
        // The pprof format is compressed already.
        let compresses = self.format != Some(Format::Pprof)
            && self.output_file.as_deref().is_some_and(|path| ends_with(path, ".gz"));
        self.write_output(|file| {
            let mut out: Box<dyn Write + Send> = match file.get_ref().is_terminal() {
                true => Box::new(file),
                false => Box::new(WithProgress::new(file)),
            };
            if compresses {
                return export::gzipped(&mut out, write);
            }
            let mut out =
                BufWriter::with_capacity(BUFFER_BYTES, &mut out as &mut (dyn Write + Send));
            write(&mut out)?;
            out.flush()
        })
    }
}

pub fn write(flags: &Flags, format: Export, selection: &Selection) -> anyhow::Result<()> {
    warn_about_stacks(selection, StackUse::Optional);
    ensure!(
        format != Export::Syscap || !selection.columns().iter().any(|it| it.event.is_heap()),
        "the samples of a Sysprof capture cannot hold the bytes of a heap\n\
         hint: use --format=pprof or --format=firefox"
    );
    if format == Export::Syscap && !selection.totals().is_empty() {
        require_one_event(selection, "a Sysprof capture has one event")?;
        let count = selection.totals().get(0).count;
        let limit = export::SYSCAP_SAMPLE_LIMIT;
        if count > limit {
            warning(format_args!(
                "the {count} samples are scaled down to {limit}, in the same shares"
            ));
        }
    }
    let threshold = flags.symbol.threshold;
    flags.write_export(|out| match format {
        Export::Pprof => export::write_pprof(out, selection),
        Export::Firefox => export::write_firefox(out, selection),
        Export::Syscap => export::write_syscap(out, selection),
        Export::Json => export::write_json(out, selection, threshold, flags.callgraph),
        Export::Csv => export::write_csv(out, selection, threshold, !flags.no_header),
    })
}
