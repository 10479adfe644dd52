//! Reads folded stacks, the input of flame graph tools: a line of `outer;...;inner COUNT` for each.

mod figures;

use operf_profile::{Image, LabelSet, LocationId, Observation, Profile, StackId};
use rustc_hash::FxHashMap;

use super::assembly::{Assembly, ENTRY_BYTES, NO_OFFSET, UNKNOWN, no_image, unnamed_event};
use super::source::Source;
use super::text::{self, is_remark};
use crate::{Options, Problem};
use figures::{Figure, Figures};

/// What `stackcollapse-perf.pl --kernel` adds to a kernel function's name.
const KERNEL_MARK: &[u8] = b"_[k]";
const HINT: &str =
    "each line must be FRAME;FRAME;... and a number such as 1200 or 0.25, or a comment after '# '";

/// What comes before a line's last word, and that word as a figure.
fn split_count(line: &[u8]) -> Option<(&[u8], Figure)> {
    let (rest, word) = line.split_at(line.iter().rposition(u8::is_ascii_whitespace)?);
    Some((rest.trim_ascii_end(), Figure::parse(&word[1..])?))
}

/// Whether at least half the lines look like stacks. Other tools' reports have some lines that end
/// in a number too.
pub fn recognises(head: &[u8]) -> bool {
    let text = text::of_head(head);
    let lines = text::lines(&text).map(<[u8]>::trim_ascii);
    let (mut stacks, mut others) = (0, 0);
    for line in lines.filter(|line| !is_remark(line)) {
        let has_frames = line.contains(&b';') && line.last().is_some_and(u8::is_ascii_digit);
        // One line can be longer than the head.
        let is_cut = line.len() > text.len() / 2 && line.len() > 4096 && line.contains(&b';');
        if has_frames || is_cut || split_count(line).is_some() {
            stacks += 1;
        } else {
            others += 1;
        }
    }
    stacks > 0 && stacks >= others
}

/// Turns the frames of each line into a stack.
#[derive(Default)]
struct Stacks {
    assembly: Assembly,
    locations: FxHashMap<Box<[u8]>, LocationId>,
    /// The frames of the previous line, outermost first. Sorted lines share most of theirs.
    previous: Vec<(LocationId, StackId)>,
}

impl Stacks {
    fn location(&mut self, frame: &[u8]) -> Result<LocationId, Problem> {
        if let Some(&known) = self.locations.get(frame) {
            return Ok(known);
        }
        let (name, image) = match frame.strip_suffix(KERNEL_MARK) {
            Some(name) => (name, Image::kernel()),
            None => (frame, no_image()),
        };
        self.assembly.charge(frame.len() + ENTRY_BYTES)?;
        let image = self.assembly.image(image)?;
        let location = self.assembly.named_location(image, NO_OFFSET, name);
        self.locations.insert(frame.into(), location);
        Ok(location)
    }

    fn stack(&mut self, frames: &[u8]) -> Result<Option<StackId>, Problem> {
        let frames = frames.split(|&byte| byte == b';').map(<[u8]>::trim_ascii);
        let mut stack = None;
        for (depth, frame) in frames.filter(|frame| !frame.is_empty()).enumerate() {
            let location = self.location(frame)?;
            if self.previous.get(depth).is_none_or(|&(previous, _)| previous != location) {
                self.previous.truncate(depth);
                self.previous.push((location, self.assembly.builder.frame(stack, location)));
                self.assembly.check_limit()?;
            }
            let (_, so_far) = self.previous[depth];
            stack = Some(so_far);
        }
        Ok(stack)
    }
}

pub fn read(source: Source<'_>, _: &Options) -> Result<Profile, Problem> {
    let mut stacks = Stacks::default();
    let mut figures = Figures::default();
    let application = stacks.assembly.image(no_image())?;
    let labels = stacks.assembly.builder.label_set(LabelSet::of(application));
    let metric = stacks.assembly.builder.metric(unnamed_event());
    let mut lines = 0_u64;
    let mut lines_with_two_counts = 0;
    text::for_each_line(source.into_stream(), |number, line| {
        let line = line.trim_ascii();
        if is_remark(line) {
            return Ok(());
        }
        // Samples with an empty stack leave only their count.
        let alone = || Some((&line[..0], Figure::parse(line)?));
        let Some((frames, figure)) = split_count(line).or_else(alone) else {
            let end = String::from_utf8_lossy(&line[line.len().saturating_sub(40)..]);
            let cause = format!("line {number} of its folded stacks has no count: '{end}'");
            return Err(Problem::Refused(cause, HINT));
        };
        lines += 1;
        lines_with_two_counts += u64::from(split_count(frames).is_some());
        let has_frames = frames.iter().any(|&byte| byte != b';' && !byte.is_ascii_whitespace());
        let stack = stacks.stack(if has_frames { frames } else { UNKNOWN })?;
        let tally = figures.add(figure, number);
        if let Some(stack) = stack.filter(|_| tally.weight > 0) {
            stacks.assembly.builder.observe(Observation { metric, labels, stack, tally });
        }
        stacks.assembly.check_limit()
    })?;
    if lines > 1 && lines == lines_with_two_counts {
        return Err(Problem::Refused(
            "each line has two counts, as in a difference of folded stacks".into(),
            "compare the two original files: opreport -l { file:OLD } { file:NEW }",
        ));
    }
    let mut profile = stacks.assembly.builder.finish();
    figures.settle(&mut profile, metric)?;
    Ok(profile)
}
