//! Reads the text of `perf script`: for each sample a heading, and then its frames, innermost
//! first.
//!
//! ```text
//! gzip 4711/4711 [002] 1234.567890:     250000 cpu-clock:
//!             55d0c8e0 deflate+0x1a0 (/usr/bin/gzip)
//!             55d0d1f4 main+0x84 (/usr/bin/gzip)
//! ```
//!
//! The text has no grammar: `-F` can leave out any field, names can hold spaces and colons, and a
//! pasted copy may have lost its padding. So two things are guessed. [`line`] guesses the kind of
//! each line from its indentation and its words. [`heading`] guesses which fields a heading has
//! from their forms and the widths of perf's columns. Both are much surer if the headings have
//! times, as they do by default.
//!
//! Every sample's thread, event, weight and stack depend on those guesses. A line that fits no form
//! is skipped and counted in a note. `tests/formats/perf_script.rs` has the forms that must be
//! read.

mod frame;
mod heading;
mod line;
mod samples;
mod words;

use operf_profile::{ImportingNote, Name, Profile, Run, RunState};

use super::source::Source;
use super::text::split_once;
use super::{Options, Problem, text};
use heading::Heading;
use line::Line;
use samples::{Sample, Samples};

/// A line near the start of what `--header` prints. That header can be longer than the head of the
/// file, which then shows no sample.
const HEADER: &str = "# captured on";

/// Whether any line is a heading with a time.
fn has_times(text: &[u8]) -> bool {
    let is_timed = |line| matches!(Line::parse(line, true), Line::Heading(_));
    text::lines(text).any(is_timed)
}

/// Whether at least half the lines that matter are those of samples.
pub fn recognises(head: &[u8]) -> bool {
    let text = text::of_head(head);
    let has_times = has_times(&text);
    let (mut fitting, mut others) = (0, 0);
    for line in text::lines(&text) {
        match Line::parse(line, has_times) {
            Line::Blank | Line::Remark | Line::Source | Line::Ignored | Line::Lost(_) => {}
            Line::Frame => fitting += 1,
            Line::Heading(it) if it.frame().is_some() || it.is_convincing() => fitting += 1,
            Line::Heading(_) | Line::Unknown => others += 1,
        }
    }
    fitting >= others && (fitting > 0 || text::contains(&text, HEADER))
}

/// The lines that made no sense.
#[derive(Clone, Copy)]
struct SkippedLines {
    first_line: u64,
    count: u64,
}

struct Reader<'a> {
    samples: Samples<'a>,
    has_times: bool,
    /// The sample whose lines are being read.
    open: Option<Sample>,
    run: Run,
    skipped: Option<SkippedLines>,
    is_last_line_skipped: bool,
}

impl Reader<'_> {
    fn add(&mut self, number: u64, line: &[u8]) -> Result<(), Problem> {
        self.is_last_line_skipped = false;
        match (Line::parse(line, self.has_times), &mut self.open) {
            (Line::Heading(heading), _) => {
                self.close()?;
                self.has_times |= heading.time_ns.is_some();
                self.open = Some(Sample::new(number, &heading));
            }
            (Line::Frame, Some(sample)) => sample.add_frame(line.trim_ascii())?,
            // Where there are no headings, only blank lines separate the call chains.
            (Line::Frame, None) if !self.has_times => {
                let sample = self.open.insert(Sample::new(number, &Heading::default()));
                sample.add_frame(line.trim_ascii())?;
            }
            (Line::Blank, _) if !self.has_times => self.close()?,
            (Line::Source, Some(sample)) => sample.add_source(line.trim_ascii()),
            (Line::Remark, _) => self.add_header_line(line),
            (Line::Lost(count), _) => {
                let lost = &mut self.run.outcome.losses.samples;
                *lost = lost.saturating_add(count);
            }
            (Line::Blank | Line::Ignored, _) => {}
            (Line::Frame | Line::Source | Line::Unknown, _) => self.skip(number),
        }
        Ok(())
    }

    fn skip(&mut self, number: u64) {
        self.skipped.get_or_insert(SkippedLines { first_line: number, count: 0 }).count += 1;
        self.is_last_line_skipped = true;
    }

    /// Ends the sample whose lines were being read.
    fn close(&mut self) -> Result<(), Problem> {
        match self.open.take() {
            Some(sample) if sample.is_doubtful() => self.skip(sample.line_number),
            Some(sample) => self.samples.add(&sample)?,
            None => {}
        }
        Ok(())
    }

    /// Takes what a line of `--header` says of the recording.
    fn add_header_line(&mut self, line: &[u8]) {
        let Some((key, value)) = split_once(line, b':') else { return };
        let value = Name::from(value.trim_ascii());
        match key.trim_ascii() {
            b"# hostname" => self.run.machine.host = value.to_string(),
            b"# os release" => self.run.machine.kernel = value.to_string(),
            b"# cpudesc" => self.run.machine.cpu_name = value.to_string(),
            b"# cmdline" => self.run.target = value,
            _ => {}
        }
    }
}

pub fn read(source: Source<'_>, options: &Options) -> Result<Profile, Problem> {
    let path = source.path.display().to_string();
    let mut reader = Reader {
        samples: Samples::new(options),
        has_times: has_times(&text::of_head(source.head())),
        open: None,
        run: Run::default(),
        skipped: None,
        is_last_line_skipped: false,
    };
    let has_end =
        text::for_each_line(source.into_stream(), |number, line| reader.add(number, line))?;
    // A text without a last line end was cut short, or pasted. If it was pasted, its last sample
    // looks like the others.
    let cut_sample = reader.open.take_if(|sample| !has_end && reader.samples.has_new_shape(sample));
    let is_cut = cut_sample.is_some() || (!has_end && reader.is_last_line_skipped);
    reader.close()?;

    let mut notes = Vec::new();
    if is_cut {
        reader.run.outcome.state = RunState::Cut;
        notes.push(ImportingNote::InputCut { path: path.clone() }.into());
    }
    if let Some(SkippedLines { first_line, count: lines }) = reader.skipped {
        notes.push(ImportingNote::LinesSkipped { path, lines, first_line }.into());
    }
    Ok(Profile { notes, ..reader.samples.finish(reader.run) })
}
