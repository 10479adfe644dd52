//! What goes into an archive, and where.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::{CStr, OsStr};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::ensure;
use operf_analysis::{NoteSources, Specification, unify_images};
use operf_binaries::{Binaries, RetryUnnamed};
use operf_cli::warning;
use operf_formats::oprofile::{self, ARCHIVE_SESSION_DIR, Abi, NAMES_FILE, Tree};
use operf_input::{Loaded, warn};
use operf_profile::{Image, Note, Profile, Query, Reach, ReadingNote};
use operf_store as store;
use operf_symbols::{Binary, Member, installed_debug_path};

use crate::flags::{Flags, Format};

const LOG: &str = "samples/operf.log";

/// What a file of the archive holds.
pub enum Content {
    Copy(PathBuf),
    Bytes(Vec<u8>),
    Profile(Box<Profile>),
}

/// The contents of an archive. Paths in it are given as if it were `/`.
#[derive(Default)]
pub struct Plan {
    /// The sessions' folders in the archive.
    pub sessions: BTreeSet<PathBuf>,
    /// The folders that those sessions come from.
    pub originals: Vec<PathBuf>,
    pub files: BTreeMap<PathBuf, Content>,
    /// The files whose samples are archived in another form.
    pub rewritten: Vec<PathBuf>,
}

impl Plan {
    pub fn of(flags: &Flags) -> anyhow::Result<Self> {
        let mut specification = flags.source.specification()?;
        specification.filter.exclude_dependent = flags.exclude_dependent;
        if !specification.has_other_sources() && copies_everything(&specification, flags.format) {
            // This reading only finds the binaries. It asks for little, so that it does not warn of
            // detail that it had to give up.
            specification.shown = Query { timings: true, ..Query::totals(Reach::Callers) };
        }
        let Loaded { profile, binaries, .. } = flags.source.load(&specification)?;
        let mut plan = Self::default();
        let profile = profile.without_unused_rows();
        let imported = specification.has_other_sources().then(|| profile.clone());
        plan.add_binaries(profile, &binaries);
        // Loading has printed the notes of the profile, so only those of the binaries are left.
        warn(NoteSources::new(&Profile::default(), Some(&binaries)));

        match imported {
            Some(profile) => plan.add_imported(profile, &specification, flags)?,
            None => plan.add_sessions(&specification, flags)?,
        }
        Ok(plan)
    }

    /// Stores the sum of files and fleets, with any sessions named beside them, as the current
    /// session.
    fn add_imported(
        &mut self,
        profile: Profile,
        specification: &Specification,
        flags: &Flags,
    ) -> anyhow::Result<()> {
        let place = archived_session_dir().join("samples/current");
        self.rewritten.extend(specification.files().into_iter().map(PathBuf::from));
        self.sessions.insert(place.clone());
        self.files.insert(archived_session_dir().join("abi"), host_abi());
        if specification.reads_sessions() {
            self.originals = flags.source.session_folders(specification)?;
        }
        self.add_profile(profile, &place, flags.format)
    }

    /// Stores each session under its own name, with the log and the `abi` file beside them.
    fn add_sessions(&mut self, specification: &Specification, flags: &Flags) -> anyhow::Result<()> {
        let archived = archived_session_dir();
        self.originals = flags.source.session_folders(specification)?;
        for folder in self.originals.clone() {
            let real = folder.canonicalize().unwrap_or_else(|_| folder.clone());
            let name = folder.file_name().or(real.file_name()).unwrap_or("current".as_ref());
            let place = archived.join("samples").join(name);
            ensure!(
                self.sessions.insert(place.clone()),
                "two sessions are called {}\nhint: archive them one at a time",
                name.display()
            );
            self.add_session(&folder, &place, specification, flags.format)?;
        }
        let session_dir = flags.source.session_dir(specification);
        let existing =
            |name| Some(session_dir.join(name)).filter(|path| path.is_file()).map(Content::Copy);
        if let Some(log) = existing(LOG) {
            self.files.insert(archived.join(LOG), log);
        }
        self.files.insert(archived.join("abi"), existing("abi").unwrap_or_else(host_abi));
        Ok(())
    }

    fn add_session(
        &mut self,
        folder: &Path,
        place: &Path,
        specification: &Specification,
        format: Format,
    ) -> anyhow::Result<()> {
        let filter = &specification.filter;
        let clock = specification.clock;
        let history = store::history::kept_segments(folder)?;
        // A history is copied as it is, so that `since:` and `until:` still work on the archive.
        if !history.is_empty() && copies_everything(specification, format) {
            self.add_run_files(history, place);
            return Ok(());
        }
        // A comparison with the archive needs to know how its runs vary.
        let mut query = Query { separates_runs: format == Format::Same, clock, ..Query::default() };
        filter.narrow(&mut query);
        let mut ours = store::read_session(folder, &query)?.profile;
        let tree = Tree::read(folder)?;
        self.rewritten.extend(store::run_files(folder)?);
        filter.apply(&mut ours);
        let has_samples = ours.has_samples();
        let tree_files = tree.files_for(|profile| filter.apply(profile));
        if has_samples && format == Format::Oprofile {
            self.rewritten.extend(tree_files.iter().map(|path| folder.join(path)));
            let mut theirs = tree.profile();
            filter.apply(&mut theirs);
            return self.add_profile(Profile::merge(vec![ours, theirs]), place, format);
        }
        self.files.extend(
            tree_files.iter().map(|path| (place.join(path), Content::Copy(folder.join(path)))),
        );
        let shortfalls = Vec::from_iter(ours.notes.extract_if(.., |note| is_shortfall(note)));
        // Copy the files if their sum would lose something. Of a heap, it has only the last state.
        if (!shortfalls.is_empty() || ours.has_heap()) && copies_everything(specification, format) {
            self.add_run_files(store::run_files(folder)?, place);
            return Ok(());
        }
        // The archive's own reports must say what it lacks.
        if let Some(run) = ours.runs.first_mut() {
            for note in shortfalls {
                run.outcome.note(note);
            }
        }
        if has_samples { self.add_profile(ours, place, format) } else { Ok(()) }
    }

    fn add_run_files(&mut self, files: Vec<PathBuf>, place: &Path) {
        // Loading has warned of the files that cannot even be opened.
        let files = files.into_iter().filter(|path| operf_symbols::open_regular(path).is_ok());
        let copy = |path: PathBuf| Some((place.join(path.file_name()?), Content::Copy(path)));
        self.files.extend(files.filter_map(copy));
    }

    fn add_profile(
        &mut self,
        mut profile: Profile,
        place: &Path,
        format: Format,
    ) -> anyhow::Result<()> {
        if format == Format::Same {
            let profile = Box::new(profile.without_unused_rows());
            self.files.insert(place.join(store::run_file_name(1)), Content::Profile(profile));
            return Ok(());
        }
        ensure!(
            !profile.observations.iter().any(|sample| profile.metrics[sample.metric].is_heap()),
            "OProfile's files cannot hold the bytes of a heap\nhint: leave out --format=oprofile"
        );
        unify_images(&mut profile);
        let export = oprofile::export(profile.without_unused_rows())?;
        if export.lost_weights {
            warning(
                "these samples differ in weight, which OProfile's files cannot say, so shares will change\n\
                 hint: record with a count instead of --frequency",
            );
        }
        self.files.extend(
            export.files.into_iter().map(|(path, bytes)| (place.join(path), Content::Bytes(bytes))),
        );
        self.files.insert(place.join(NAMES_FILE), Content::Profile(Box::new(export.names)));
        Ok(())
    }

    fn add_binaries(&mut self, mut profile: Profile, binaries: &Binaries) {
        // Asking for inlined frames finds the split DWARF that reports will need.
        binaries.name_functions(&mut profile, Reach::Callers, RetryUnnamed::Always);
        binaries.expand_inlined(&mut profile, Reach::Callers);
        for image in profile.images.rows() {
            let Some(file) = binaries.file(image) else { continue };
            // A JIT object is part of its session.
            if image.path.as_bytes().ends_with(b".jo") {
                continue;
            }
            match file.archive() {
                Some(archive) => self.add_copy(place_of_archive(image).into(), archive),
                None => self.add_copy(image.path.as_path().into(), &file.path),
            }
            self.add_debug_files(image, &file.binary, binaries);
        }
    }

    /// Adds the files that hold a binary's symbols and DWARF, each where a report will look
    /// for it.
    fn add_debug_files(&mut self, image: &Image, binary: &Binary, binaries: &Binaries) {
        let mut others = binaries.debug_files(image);
        if let Some(debug) = binaries.debug_search().find(binary) {
            let path = debug.path();
            others.push(path.into());
            if let Some(place) = debuglink_place(image, binary) {
                self.add_copy(place, path);
                if !is_by_build_id(path) {
                    others.retain(|other| other != path);
                }
            }
        }
        for path in others {
            let from_root = binaries.root().and_then(|root| path.strip_prefix(root).ok());
            let file = Binary::open(&path).ok();
            let place = file
                .and_then(|file| installed_debug_path(&file.identity().build_id))
                .unwrap_or_else(|| Path::new("/").join(from_root.unwrap_or(&path)));
            self.add_copy(place, &path);
        }
    }

    fn add_copy(&mut self, place: PathBuf, original: &Path) {
        // A profile can name any path, and no such file may end up among the archive's sessions.
        if place.starts_with(archived_session_dir()) {
            return warning(format_args!("{} is left out: the sessions go there", place.display()));
        }
        match self.files.get(&place) {
            Some(Content::Copy(other)) if other != original => warning(format_args!(
                "{} is left out: the archive has room for one file at {}",
                original.display(),
                place.display()
            )),
            _ => _ = self.files.insert(place, Content::Copy(original.into())),
        }
    }
}

/// The folder in the archive that holds `samples`.
fn archived_session_dir() -> PathBuf {
    Path::new("/").join(ARCHIVE_SESSION_DIR)
}

fn host_abi() -> Content {
    Content::Bytes(Abi::host().to_string().into())
}

/// Whether the note says that a session's files hold more than was read of them.
fn is_shortfall(note: &Note) -> bool {
    let Note::Reading(note) = note else { return false };
    note.is_about_lost_detail() || matches!(note, ReadingNote::UnreadableFile { .. })
}

fn copies_everything(specification: &Specification, format: Format) -> bool {
    specification.filter.keeps_everything()
        && specification.clock.is_open()
        && format == Format::Same
}

/// The recorded path of the file that holds an image: the archive that it was embedded in, or its
/// own.
fn place_of_archive(image: &Image) -> &Path {
    let path = image.path.as_path();
    Member::of_path(path).map_or(path, |member| member.archive)
}

/// Where the binary's `.gnu_debuglink` leads.
fn debuglink_place(image: &Image, binary: &Binary) -> Option<PathBuf> {
    let link = binary.section(".gnu_debuglink")?;
    let name = Path::new(OsStr::from_bytes(CStr::from_bytes_until_nul(&link).ok()?.to_bytes()));
    Some(place_of_archive(image).parent()?.join(".debug").join(name.file_name()?))
}

/// Whether a debug file was found by build id. It then need not have the checksum that
/// `.gnu_debuglink` asks for, and is archived by its build id too.
fn is_by_build_id(path: &Path) -> bool {
    path.iter().any(|component| component == ".build-id" || component == "debuginfo")
}
