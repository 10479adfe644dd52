//! `--focus`, `--ignore` and `--hide`: keeps, drops and shortens stacks by the frames in them.
//!
//! This changes the profile itself, so every view and export follows it.

use std::rc::Rc;

use operf_binaries::Binaries;
use operf_profile::{
    FileOffset, Function, Image, ImageId, ImageKind, Location, LocationId, Name, Note, Observation,
    Profile, ProfileBuilder, ReportingNote, StackId, Table,
};

use crate::comma_list::split_list;
use crate::images::brief_image_name;
use crate::names::{Matches, Names, pattern_of};
use crate::pattern::Pattern;
use crate::settings::{Settings, StackFilter};
use crate::symbols::{SymbolId, SymbolKind, Symbols};

/// How many functions the note about an ambiguous name lists.
const MOST_LISTED: usize = 5;

/// Applies [`Settings::stacks`] to a profile, and adds notes on what that did.
pub(crate) fn apply(profile: Profile, settings: &Settings) -> Profile {
    let StackFilter { focus, ignore, hide } = &settings.stacks;
    if settings.stacks.is_empty() {
        return profile;
    }
    let profile = Rc::new(profile);
    let mut finder = FrameFinder::new(&profile, settings);
    let focused = (!focus.is_empty()).then(|| finder.locations("--focus", focus));
    let ignored = finder.locations("--ignore", ignore);
    let hidden = finder.locations("--hide", hide);
    let notes = finder.into_notes();

    let mut profile = Rc::unwrap_or_clone(profile);
    profile.notes.extend(notes);
    keep_stacks(&mut profile, focused.as_ref(), &ignored);
    if hidden.rows().contains(&true) { hide_frames(profile, &hidden) } else { profile }
}

/// Works out which locations the values of the flags stand for.
struct FrameFinder {
    profile: Rc<Profile>,
    symbols: Rc<Symbols>,
    names: Names,
    notes: Vec<Note>,
}

impl FrameFinder {
    fn new(profile: &Rc<Profile>, settings: &Settings) -> Self {
        let symbols = Rc::new(Symbols::of(profile));
        let profile = Rc::clone(profile);
        let names = Names::new(
            Rc::clone(&profile),
            Rc::clone(&symbols),
            settings.clone(),
            Binaries::default(),
        );
        Self { profile, symbols, names, notes: Vec::new() }
    }

    /// Consumes the finder, which also releases its references to the profile.
    fn into_notes(self) -> Vec<Note> {
        self.notes
    }

    fn locations(&mut self, flag: &str, values: &[String]) -> Table<LocationId, bool> {
        let mut is_meant = self.symbols.rows.map(|_| false);
        for value in values {
            // A C++ name has commas of its own, so a value is a list only if it is no name.
            let items = match value.contains(',') && self.symbols(value).is_empty() {
                true => split_list(value.as_ref()),
                false => vec![value.into()],
            };
            for item in items {
                let name = item.to_string_lossy();
                let found = self.symbols(&name);
                if found.is_empty() {
                    let note =
                        ReportingNote::NoFrameMatches { flag: flag.into(), name: name.into() };
                    self.notes.push(note.into());
                }
                for id in found {
                    is_meant[id] = true;
                }
            }
        }
        self.symbols.of_location.map(|&symbol| is_meant[symbol])
    }

    /// The functions that `text` stands for, and all the code of the images that it stands for.
    fn symbols(&mut self, text: &str) -> Vec<SymbolId> {
        let rows = &self.symbols.rows;
        let is_function = |id: SymbolId| matches!(rows[id].kind, SymbolKind::Function(_));
        let mut found = match self.names.matching(text, is_function) {
            Matches::Sure(found) => found,
            Matches::Ambiguous(functions) => {
                let first = Vec::from_iter(functions.keys().take(MOST_LISTED).cloned()).join(", ");
                let functions_meant = functions.len() as u64;
                let note = ReportingNote::SeveralFunctionsMatch {
                    name: text.into(),
                    functions: functions_meant,
                    first,
                };
                self.notes.push(note.into());
                functions.into_values().flatten().collect()
            }
        };
        let images = self.images(text, !found.is_empty());
        let is_code = |id| is_function(id) || rows[id].kind == SymbolKind::Unnamed;
        let in_images = rows.iter().filter(|&(id, symbol)| images[symbol.image] && is_code(id));
        found.extend(in_images.map(|(id, _)| id));
        found
    }

    /// Whether `text` stands for each image. Programs are left out if the text names functions too,
    /// since `sort*` is not meant for the whole of a program called `sorter`.
    fn images(&self, text: &str, names_functions: bool) -> Table<ImageId, bool> {
        let pattern = pattern_of(text).unwrap_or_else(|| Pattern::literal(text.as_bytes()));
        let mut is_meant = self.profile.images.map(|image| {
            let brief = brief_image_name(image);
            let names = [image.path.as_bytes(), image.path.base_name(), brief.as_bytes()];
            names.iter().any(|name| pattern.matches(name))
                || image.kind.is_kernel() && ["kernel", "[kernel]"].contains(&text)
        });
        if names_functions {
            for labels in self.profile.label_sets.rows() {
                is_meant[labels.application] = false;
            }
        }
        is_meant
    }
}

/// Whether each stack has one of the locations.
fn passes_through(profile: &Profile, locations: &Table<LocationId, bool>) -> Table<StackId, bool> {
    let mut passes = Table::<StackId, bool>::default();
    for frame in profile.stacks.rows() {
        passes.push(locations[frame.location] || frame.caller.is_some_and(|caller| passes[caller]));
    }
    passes
}

/// Drops the samples and arcs that are out of focus or ignored, and notes the share that is left.
fn keep_stacks(
    profile: &mut Profile,
    focused: Option<&Table<LocationId, bool>>,
    ignored: &Table<LocationId, bool>,
) {
    let in_focus = focused.map(|locations| passes_through(profile, locations));
    let is_ignored = passes_through(profile, ignored);
    let is_kept = |stack| in_focus.as_ref().is_none_or(|it| it[stack]) && !is_ignored[stack];

    #[derive(Default)]
    struct Weights {
        kept: f64,
        dropped: f64,
    }
    let mut weights = profile.metrics.map(|_| Weights::default());
    let is_past = profile.label_sets.map(|labels| labels.until().is_some());
    for sample in profile.observations.iter().filter(|sample| !is_past[sample.labels]) {
        let Weights { kept, dropped } = &mut weights[sample.metric];
        let sum = if is_kept(sample.stack) { kept } else { dropped };
        *sum += sample.tally.weight as f64;
    }
    for (metric, &Weights { kept, dropped }) in weights.iter().filter(|(_, it)| it.dropped > 0.0) {
        let event = Name::from(&*profile.metrics[metric].name).to_string();
        let parts_per_million = (kept / (kept + dropped) * 1e6).round() as u64;
        profile.notes.push(ReportingNote::StacksChosen { event, parts_per_million }.into());
    }
    profile.observations.retain(|sample| is_kept(sample.stack));
    // An arc's two ends are all that is known of its stack.
    profile.arcs.retain(|arc| {
        let has =
            |locations: &Table<LocationId, bool>| locations[arc.caller] || locations[arc.callee];
        focused.is_none_or(has) && !has(ignored)
    });
}

fn hide_frames(mut profile: Profile, hidden: &Table<LocationId, bool>) -> Profile {
    profile.arcs.retain(|arc| !hidden[arc.caller] && !hidden[arc.callee]);
    let observations = std::mem::take(&mut profile.observations);
    let frames = profile.stacks.rows().to_vec();
    let mut builder = ProfileBuilder::from(profile);
    let mut shortened = Table::<StackId, Option<StackId>>::default();
    for frame in frames {
        let caller = frame.caller.and_then(|caller| shortened[caller]);
        let stack = if hidden[frame.location] {
            caller
        } else {
            Some(builder.frame(caller, frame.location))
        };
        shortened.push(stack);
    }
    let mut all_hidden = None;
    for sample in observations {
        let stack = shortened[sample.stack]
            .unwrap_or_else(|| *all_hidden.get_or_insert_with(|| hidden_stack(&mut builder)));
        builder.observe(Observation { stack, ..sample });
    }
    builder.finish()
}

fn hidden_stack(builder: &mut ProfileBuilder) -> StackId {
    let name = StackFilter::ALL_HIDDEN;
    let image = builder.image(Image::without_file(name, ImageKind::Label));
    let function = builder.function(Function::named(image, name.into()));
    let location = builder.location(Location::new(image, FileOffset(0), Some(function)));
    builder.frame(None, location)
}
