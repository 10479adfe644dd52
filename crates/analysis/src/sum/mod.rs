//! Adds up the inputs of a report as they are read, within a limit of memory.

mod bare_names;
mod combine;

use operf_profile::{ImportingNote, Name, Note, Profile, Run};

/// The most that several inputs may take together, by [`Profile::footprint`].
const MEMORY_LIMIT: usize = 384 << 20;

/// The inputs have too little in common to be held together.
#[derive(Debug, thiserror::Error)]
#[error(
    "with {0}, the inputs together are past the limit of {limit} MB of decoded data\n\
     hint: report on fewer at a time",
    limit = MEMORY_LIMIT >> 20
)]
pub struct SumTooLarge(Name);

/// The sessions and files that have been read so far.
pub struct Sum {
    profiles: Vec<Profile>,
    bytes: usize,
    has_files: bool,
    separates_runs: bool,
    runs: usize,
}

impl Sum {
    /// `has_files` says that not all the inputs will be sessions.
    /// `separates_runs` labels each sample with its run, for as long as there is room for that.
    pub fn new(has_files: bool, separates_runs: bool) -> Self {
        Self { profiles: Vec::new(), bytes: 0, has_files, separates_runs, runs: 0 }
    }

    /// Adds the profile of `input`. A first one is never refused, as its reader has a limit too.
    pub fn add(&mut self, mut profile: Profile, input: impl Into<Name>) -> Result<(), SumTooLarge> {
        let input = input.into();
        if self.separates_runs {
            // A format that describes no recording still holds one.
            if profile.runs.is_empty() && profile.has_samples() {
                profile.runs.push(Run { target: input.clone(), ..Run::default() });
            }
            profile.label_runs(self.runs, profile.runs.len());
        }
        self.runs += profile.runs.len();
        let bytes = profile.footprint();
        if !self.profiles.is_empty() && !self.make_room_for(bytes) {
            return Err(SumTooLarge(input));
        }
        self.bytes += bytes;
        self.profiles.push(profile);
        Ok(())
    }

    /// Shrinks the inputs so far, if need be, and returns whether `bytes` more then fit.
    fn make_room_for(&mut self, bytes: usize) -> bool {
        let fits = |sum: &Self| sum.bytes + bytes <= MEMORY_LIMIT;
        if !fits(self) {
            // The profiles of a fleet are much alike, so their sum is far smaller than they are.
            let sum = self.take();
            self.keep_only(sum);
        }
        if !fits(self) && self.separates_runs {
            // Give up telling the runs apart: a comparison that does not know the spread, and says
            // so, is better than none.
            let mut sum = self.take();
            sum.unlabel_runs();
            self.keep_only(sum.without_unused_rows());
        }
        fits(self)
    }

    fn keep_only(&mut self, sum: Profile) {
        self.bytes = sum.footprint();
        self.profiles = vec![sum];
    }

    fn take(&mut self) -> Profile {
        // Sessions alone keep a column for each count, as in OProfile.
        if self.has_files {
            combine::share_events(&mut self.profiles);
        }
        combine::combine(std::mem::take(&mut self.profiles))
    }

    /// The sum, with a note for what it had to assume.
    pub fn finish(mut self) -> Profile {
        let is_mixed = self.has_files && self.profiles.len() > 1;
        let mut profile = self.take();
        if is_mixed {
            bare_names::join(&mut profile);
            let named = combine::name_events(&mut profile);
            profile.notes.extend(named.map(|event| {
                Note::from(ImportingNote::EventAssumed { event: Name::from(event).to_string() })
            }));
        }
        profile
    }
}
