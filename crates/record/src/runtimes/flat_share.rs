//! Detects a recording without stacks whose samples are mostly in an interpreter. Such a profile
//! says little about the program, so the user is advised to record stacks.

use operf_profile::{
    Function, FunctionId, Id, Image, ImageId, ImageKind, LabelSetId, LocationId, RuntimeNote,
    StackId, Table, Ticket, Update,
};
use rustc_hash::FxHashMap;

use super::node;

/// Fewer samples than this are hardly more than the start of a runtime.
const FEWEST_SAMPLES: u64 = 100;
/// The most unnamed locations in JIT code whose samples are counted.
const MOST_UNNAMED: usize = 1 << 16;
/// What a JVM's perf map calls its interpreter.
const HOTSPOT_INTERPRETER: &[u8] = b"Interpreter";

/// The interpreter that a function or a location belongs to.
#[derive(Clone, Copy)]
enum Part {
    Python,
    Node,
    HotSpot,
    /// JIT code that has no name so far, and so may be HotSpot's interpreter.
    Unnamed(Ticket),
}

/// Counts the samples of a run, and those in each interpreter.
#[derive(Default)]
pub struct InterpreterShare {
    segment: SegmentRows,
    samples: u64,
    python: u64,
    node: u64,
    java: u64,
    /// The samples in Java's code that has no name. They stop counting if it gets one.
    unnamed: FxHashMap<Ticket, u64>,
}

/// What is known of the rows of the current segment.
#[derive(Default)]
struct SegmentRows {
    functions: Table<FunctionId, Option<Part>>,
    locations: Table<LocationId, Option<Part>>,
    /// The innermost location of each stack.
    stacks: Table<StackId, LocationId>,
    is_java: Table<LabelSetId, bool>,
}

fn is_cpython(image: &Image) -> bool {
    let name = image.path.base_name();
    let version = name.strip_prefix(b"lib").unwrap_or(name).strip_prefix(b"python");
    image.kind == ImageKind::File
        && version.is_some_and(|it| it.first().is_none_or(u8::is_ascii_digit))
}

fn part_of(function: &Function, image: &Image) -> Option<Part> {
    match function.name.as_bytes() {
        HOTSPOT_INTERPRETER if image.kind != ImageKind::File => Some(Part::HotSpot),
        name => node::is_interpreter(name).then_some(Part::Node),
    }
}

impl InterpreterShare {
    /// Counts the next update of a run. `image_of` gives the images of its segment.
    pub fn add<'a>(&mut self, update: &Update, image_of: impl Fn(ImageId) -> &'a Image) {
        self.add_rows(update, image_of);
        for late in &update.late_names {
            if late.name.as_bytes() != HOTSPOT_INTERPRETER {
                self.unnamed.remove(&late.ticket);
            }
        }
        let rows = &self.segment;
        for dated in &update.window.observations {
            let row = &dated.observation;
            self.samples += row.tally.count;
            let sum = match rows.locations[rows.stacks[row.stack]] {
                Some(Part::Python) => Some(&mut self.python),
                Some(Part::Node) => Some(&mut self.node),
                _ if !rows.is_java[row.labels] => None,
                Some(Part::HotSpot) => Some(&mut self.java),
                Some(Part::Unnamed(ticket)) => self.unnamed.get_mut(&ticket),
                None => None,
            };
            if let Some(sum) = sum {
                *sum += row.tally.count;
            }
        }
        if update.ends_segment {
            self.segment = SegmentRows::default();
        }
    }

    fn add_rows<'a>(&mut self, update: &Update, image_of: impl Fn(ImageId) -> &'a Image) {
        let SegmentRows { functions, locations, stacks, is_java } = &mut self.segment;
        functions.extend(update.functions.iter().map(|it| part_of(it, image_of(it.image))));
        let tickets = FxHashMap::from_iter(update.tickets.iter().copied());
        for location in &update.locations {
            let image = image_of(location.image);
            let ticket = tickets.get(&LocationId::from_index(locations.len()));
            locations.push(match (location.function, ticket) {
                _ if is_cpython(image) => Some(Part::Python),
                (Some(function), _) => functions[function],
                (None, Some(&ticket)) if self.unnamed.len() < MOST_UNNAMED => {
                    self.unnamed.entry(ticket).or_default();
                    Some(Part::Unnamed(ticket))
                }
                (None, _) => None,
            });
        }
        stacks.extend(update.stacks.iter().map(|frame| frame.location));
        let programs = update.label_sets.iter().map(|labels| image_of(labels.application));
        is_java.extend(programs.map(|program| program.path.base_name() == b"java"));
    }

    /// The advice to record stacks, if one runtime has over half of the samples.
    pub fn note(&self) -> Option<RuntimeNote> {
        if self.samples < FEWEST_SAMPLES {
            return None;
        }
        let java = self.java + self.unnamed.values().sum::<u64>();
        let shares = [("Python", self.python), ("Java", java), ("Node", self.node)];
        let (runtime, _) = shares.into_iter().find(|&(_, samples)| samples > self.samples / 2)?;
        Some(RuntimeNote::MostlyInterpreter { runtime: runtime.into() })
    }
}
