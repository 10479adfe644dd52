//! Runs a command with the loader's profiling switched on for one library.

use std::ffi::OsString;
use std::os::fd::AsFd;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, ensure};
use operf_import::ld_profile;
use operf_profile::Profile;
use operf_symbols::Binary;
use operf_sys::{Child, CommandLine, StopSignals, wait_until_readable};

use crate::library::{profile_name, soname};

/// How often we look for the end of the command, where the kernel cannot tell us.
const END_CHECK_INTERVAL: Duration = Duration::from_millis(100);

pub fn profile_command(library: Binary, words: &[OsString], save: bool) -> anyhow::Result<Profile> {
    ensure!(
        library.has_plt_relocations(),
        "the loader cannot profile {}, which makes no call through a PLT\n\
         hint: build it without -fno-plt, or use `operf --callgraph`, which needs nothing of it",
        library.path().display()
    );
    // The loader adds to a file that exists, so each run has a folder of its own.
    let folder = tempfile::tempdir().context("cannot make a folder for the profile")?;
    let mut environment = vec![
        ("LD_PROFILE".into(), soname(&library)),
        ("LD_PROFILE_OUTPUT".into(), folder.path().into()),
    ];
    environment.extend(search_path(&library).map(|path| ("LD_LIBRARY_PATH".into(), path)));
    let mut signals = StopSignals::catch()?;
    let command = CommandLine { environment, ..CommandLine::of(words) };
    let mut child = command.prepare()?.start()?;
    wait_for(&child, &mut signals);
    operf_live::fate_of(&mut child)?;

    let name = profile_name(&library);
    let path = folder.path().join(&name);
    ensure!(
        path.exists(),
        "the command left no profile of {}\n\
         hint: check with `ldd` that it uses the library; the loader must be glibc's, and does not \
         profile static or set-uid programs",
        soname(&library).display()
    );
    if save {
        std::fs::copy(&path, &name).with_context(|| format!("cannot write {}", name.display()))?;
    }
    Ok(ld_profile::read_for(&path, library)?)
}

/// The `LD_LIBRARY_PATH` that puts the library's folder first, so that the command finds this copy.
/// `None` for a system folder, which in first position would hide the libraries that a program
/// brings along.
fn search_path(library: &Binary) -> Option<OsString> {
    let folder = library.path().parent()?.canonicalize().ok()?;
    let system = ld_profile::system_folders(Path::new("/"));
    if system.iter().any(|it| it.canonicalize().is_ok_and(|it| it == folder)) {
        return None;
    }
    let inherited = std::env::var_os("LD_LIBRARY_PATH").filter(|path| !path.is_empty());
    let inherited = inherited.iter().flat_map(std::env::split_paths);
    std::env::join_paths([folder].into_iter().chain(inherited)).ok()
}

/// Waits for the command to end. A server is profiled until Ctrl-C, so the first stop signal is
/// passed on to the command. A second ends the wait.
fn wait_for(child: &Child, signals: &mut StopSignals) {
    let process = child.process();
    let mut has_passed_on = false;
    while !process.has_ended() {
        let wakers = [signals.as_fd()].into_iter().chain(process.pidfd());
        // Whatever ends the wait, even an error, the next step is to check again.
        let _ = wait_until_readable(wakers, END_CHECK_INTERVAL);
        if let Some(request) = signals.take() {
            if has_passed_on || request.pass_on(process).is_err() {
                return;
            }
            has_passed_on = true;
        }
    }
}
