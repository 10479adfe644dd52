//! `opsprof`: reports on a shared library from what the loader records under `LD_PROFILE`.

mod flags;
mod functions;
mod library;
mod reports;
mod run;

use std::path::Path;
use std::process::ExitCode;

use operf_import::ld_profile;

use flags::Flags;
use functions::Functions;
use library::{open_library, profile_name};

fn main() -> ExitCode {
    operf_cli::run("opsprof", || flags::parse()?.map_or(Ok(()), |flags| report(&flags)))
}

fn report(flags: &Flags) -> anyhow::Result<()> {
    let library = open_library(&flags.library)?;
    let profile = if flags.run {
        run::profile_command(library, &flags.rest, flags.save)?
    } else {
        let path = flags.rest.first().cloned().unwrap_or_else(|| profile_name(&library));
        ld_profile::read_for(Path::new(&path), library)?
    };
    operf_input::warn(operf_analysis::NoteSources::new(&profile, None));
    let functions = Functions::of(&profile, flags.demangling());
    operf_input::write_output(None, |out| {
        if flags.flat_profile {
            reports::write_flat(out, &functions)?;
        }
        if flags.graph {
            reports::write_graph(out, &functions)?;
        }
        if flags.call_pairs {
            reports::write_pairs(out, &functions)?;
        }
        Ok(())
    })
}
