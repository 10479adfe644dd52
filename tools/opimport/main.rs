//! `opimport`: rewrites one of OProfile's sample files from another machine's layout to this one's.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, anyhow, ensure};
use clap::Parser;
use operf_cli::{Help, notice};
use operf_formats::oprofile::{Abi, SampleFile, SampleFileError, read_file};

/// Converts a sample file that OProfile wrote on another architecture.
///
/// Sessions recorded by this operf read the same everywhere, and need no conversion.
#[derive(Parser, Debug)]
#[command(name = "opimport")]
struct Flags {
    /// The abi file of the session that INPUT is from
    #[arg(short, long, value_name = "FILE")]
    abi: PathBuf,
    /// Where to write the converted file
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Convert even if the layout is already this machine's
    #[arg(short, long)]
    force: bool,
    /// Say what is done
    #[arg(short = 'V', long)]
    verbose: bool,
    /// The sample file
    input: PathBuf,
}

fn main() -> ExitCode {
    operf_cli::run("opimport", || {
        operf_cli::parse::<Flags>(Help::Reporter)?.map_or(Ok(()), |flags| import(&flags))
    })
}

fn import(flags: &Flags) -> anyhow::Result<()> {
    let input = flags.input.display();
    if flags.input.extension().is_some_and(|extension| extension == "jo") {
        notice(format_args!("opimport: {input} is skipped: JIT objects need no conversion"));
        return Ok(());
    }
    let read_abi = || anyhow::Ok(String::from_utf8(read_file(&flags.abi)?)?.parse::<Abi>()?);
    let abi = read_abi().map_err(|cause| {
        anyhow!(
            "cannot use {} as an abi file: {cause}\nhint: it is the file 'abi' beside 'samples', in UTF-8",
            flags.abi.display()
        )
    })?;
    ensure!(
        flags.force || abi != Abi::host(),
        "the layout is identical to this machine's, so {input} needs no conversion\n\
         hint: --force converts it anyway"
    );
    let bytes = read_file(&flags.input).with_context(|| format!("cannot read {input}"))?;
    let file = SampleFile::decode(&bytes, &abi).map_err(|cause| match cause {
        SampleFileError::ByteOrder | SampleFileError::Length => anyhow!(
            "cannot convert {input}: it is damaged, or is not laid out as {} says\n\
             hint: give the abi file of the session that it is from",
            flags.abi.display()
        ),
        _ => anyhow!("cannot convert {input}: {cause}"),
    })?;
    if let Some(folder) = flags.output.parent() {
        std::fs::create_dir_all(folder)
            .with_context(|| format!("cannot make {}", folder.display()))?;
    }
    operf_input::write_output(Some(&flags.output), |out| out.write_all(&file.encode()))?;
    if flags.verbose {
        notice(format_args!("opimport: converted {input} to {}", flags.output.display()));
    }
    Ok(())
}
