//! Builds the tree of the stacks that a report's samples have.

use operf_profile::{
    FileOffset, Function, FunctionKind, Id, Image, ImageKind, Location, LocationId, Profile,
    ProfileBuilder, Reach, StackId,
};
use rustc_hash::FxHashMap;

use super::series::{SeriesSet, day_condition};
use crate::binary::{column_list, row};
use crate::rows::FunctionRow;
use crate::schema::{FUNCTIONS, SAMPLES, STACKS};
use crate::{Fleet, FleetError, Result, sql};

/// The most that a report holds, which is about ten million distinct stacks. None is ever pruned.
pub const PROFILE_LIMIT: usize = 2 << 30;
/// The name of a frame that stands for rows which the tables lack.
const MISSING: &str = "[missing]";
/// How many functions one statement asks for.
const FUNCTIONS_AT_ONCE: usize = 100_000;
/// What an entry of one of the maps takes, at most.
const ENTRY_BYTES: usize = 40;

row! {
    struct FramesRow {
        stack: u64,
        functions: Vec<u64>,
        positions: Vec<u32>,
    }
}

/// A frame as it is stored: a function's id, and a position in that function. `None` stands for the
/// single frame of a stack whose row is missing.
type StoredFrame = Option<(u64, u32)>;

/// The stacks that have been read.
///
/// Frames are added before their functions are known, so their locations get only provisional ids
/// here. [`Stacks::finish`] makes the real locations, and renumbers the frames.
#[derive(Default)]
pub struct Stacks {
    by_id: FxHashMap<u64, StackId>,
    locations: FxHashMap<StoredFrame, LocationId>,
    /// The location of position 0 in each function that was found.
    functions: FxHashMap<u64, Location>,
    /// The frames of the previous stack. The next one shares most of them, and need not look those
    /// up.
    previous: Vec<(StoredFrame, StackId)>,
}

impl Stacks {
    /// About how many bytes they take, besides what is in the profile.
    pub fn footprint(&self) -> usize {
        (self.by_id.len() + 2 * self.locations.len() + self.functions.len()) * ENTRY_BYTES
    }

    fn check_room(&self, builder: &mut ProfileBuilder) -> Result<()> {
        FleetError::check_size(builder.footprint() + self.footprint(), PROFILE_LIMIT)
    }

    fn frame(
        &mut self,
        builder: &mut ProfileBuilder,
        caller: Option<StackId>,
        stored: StoredFrame,
    ) -> StackId {
        let next = LocationId::from_index(self.locations.len());
        builder.frame(caller, *self.locations.entry(stored).or_insert(next))
    }

    fn add(&mut self, builder: &mut ProfileBuilder, row: FramesRow) {
        let stored_frames = row.functions.into_iter().zip(row.positions).map(Some);
        let mut stack = None;
        for (depth, stored) in stored_frames.enumerate() {
            if self.previous.get(depth).is_none_or(|&(known, _)| known != stored) {
                self.previous.truncate(depth);
                let frame = self.frame(builder, stack, stored);
                self.previous.push((stored, frame));
            }
            stack = Some(self.previous[depth].1);
        }
        if let Some(stack) = stack {
            self.by_id.insert(row.stack, stack);
        }
    }

    /// The stack with this id, or `[missing]` if its row has not been read.
    #[inline]
    pub fn get(&mut self, builder: &mut ProfileBuilder, id: u64) -> StackId {
        self.by_id.get(&id).copied().unwrap_or_else(|| self.frame(builder, None, None))
    }

    /// Reads the stacks that the samples of `set` have, as far as `reach` looks at them.
    pub fn read(
        &mut self,
        fleet: &Fleet,
        set: &SeriesSet,
        reach: Reach,
        builder: &mut ProfileBuilder,
    ) -> Result<()> {
        let frames = match reach {
            Reach::Callers => "functions, positions",
            Reach::Innermost => "arraySlice(functions, -1), arraySlice(positions, -1)",
        };
        // A stack and its samples are on the same shard.
        let query = format!(
            "SELECT stack, {frames} FROM {} WHERE {} AND {} \
             AND stack IN (SELECT stack FROM {} WHERE {}) LIMIT 1 BY stack",
            fleet.all(&STACKS),
            day_condition(&set.times),
            set.service_condition(),
            fleet.local(&SAMPLES),
            if set.is_selective {
                set.sample_condition(&set.packed_lookup())
            } else {
                set.rough_condition()
            }
        );
        fleet.server.select(&query, |row| {
            self.add(builder, row);
            self.check_room(builder)
        })?;
        self.read_functions(fleet, set, builder)
    }

    fn read_functions(
        &mut self,
        fleet: &Fleet,
        set: &SeriesSet,
        builder: &mut ProfileBuilder,
    ) -> Result<()> {
        let mut ids =
            Vec::from_iter(self.locations.keys().flatten().map(|&(function, _)| function));
        ids.sort_unstable();
        ids.dedup();
        ids.retain(|id| !self.functions.contains_key(id));
        for ids in ids.chunks(FUNCTIONS_AT_ONCE) {
            // The order makes reports break their ties alike, however the shards answer.
            let query = format!(
                "SELECT {} FROM {} WHERE {} AND function IN (SELECT toUInt64(arrayJoin([{}]))) \
                 ORDER BY image_path, start, function LIMIT 1 BY function",
                column_list::<FunctionRow>(),
                fleet.all(&FUNCTIONS),
                day_condition(&set.times),
                sql::list(ids)
            );
            fleet.server.select(&query, |row: FunctionRow| {
                self.functions.insert(row.function, row.add_to(builder));
                self.check_room(builder)
            })?;
        }
        Ok(())
    }

    /// The profile with its locations, and how many of its samples have a frame that is missing.
    pub fn finish(self, mut builder: ProfileBuilder) -> (Profile, u64) {
        let mut found = Vec::with_capacity(self.locations.len());
        for (stored, number) in self.locations {
            let location = if let Some((function, position)) = stored
                && let Some(&start) = self.functions.get(&function)
            {
                location_in(builder.profile(), start, position)
            } else {
                missing_location(&mut builder)
            };
            found.push((location, number));
        }
        // The order of locations breaks ties in reports, so it must not be that of their arrival.
        found.sort_unstable_by_key(|(it, _)| (it.image, it.function, it.offset, it.line));
        let mut ids = vec![LocationId::from_index(0); found.len()];
        for (location, number) in found {
            ids[number.index()] = builder.location(location);
        }
        let mut profile = builder.finish();
        for frame in profile.stacks.rows_mut() {
            frame.location = ids[frame.location.index()];
        }
        let missing = samples_with_missing_frames(&profile);
        (profile, missing)
    }
}

fn samples_with_missing_frames(profile: &Profile) -> u64 {
    let Some((image, _)) = profile.images.iter().find(|(_, image)| **image == missing_image())
    else {
        return 0;
    };
    let mut has_missing = Vec::new();
    for frame in profile.stacks.rows() {
        let is_below = frame.caller.is_some_and(|caller| has_missing[caller.index()]);
        has_missing.push(is_below || profile.locations[frame.location].image == image);
    }
    let affected = profile.observations.iter().filter(|it| has_missing[it.stack.index()]);
    affected.map(|it| it.tally.count).fold(0, u64::saturating_add)
}

fn missing_image() -> Image {
    Image::without_file(MISSING, ImageKind::Label)
}

/// The location at `position` of the function that begins at `start`.
fn location_in(profile: &Profile, start: Location, position: u32) -> Location {
    match start.function.map(|id| profile.functions[id].kind) {
        Some(FunctionKind::Named) => Location { line: position, ..start },
        _ => Location { offset: FileOffset(start.offset.0.wrapping_add(position.into())), ..start },
    }
}

fn missing_location(builder: &mut ProfileBuilder) -> Location {
    let image = builder.image(missing_image());
    let function = builder.function(Function::named(image, MISSING.into()));
    Location::new(image, FileOffset(0), Some(function))
}
