//! What the user has chosen to look at.

use operf_profile::{LabelSet, Name, Pid, Profile};

use crate::flags::{Flags, Grouping};

/// Identifies a row by what stays the same from frame to frame.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RowKey {
    /// The image is unknown for a function that the command line names.
    Function {
        name: String,
        image: Option<Name>,
    },
    Process {
        pid: Option<Pid>,
        program: Name,
    },
    Image(Name),
}

pub struct View {
    pub grouping: Grouping,
    /// Whether functions are ranked with their callees.
    pub by_total: bool,
    pub filter: String,
    /// The index of the event that is shown, modulo the number of events.
    pub event: usize,
    /// The rows that were stepped into, in order.
    pub steps: Vec<RowKey>,
}

impl View {
    pub fn new(flags: &Flags) -> Self {
        let callee = flags.callers.clone().map(|name| RowKey::Function { name, image: None });
        Self {
            grouping: flags.sort,
            by_total: false,
            filter: flags.filter.clone().unwrap_or_default(),
            event: 0,
            steps: callee.into_iter().collect(),
        }
    }

    /// The samples of the process that was stepped into, or else all.
    pub fn samples(&self, profile: &Profile) -> Profile {
        let mut chosen = profile.clone();
        if let Some(RowKey::Process { pid, program }) = self.steps.first() {
            chosen.observations.retain(|sample| {
                let LabelSet { tgid, application, .. } = profile.label_sets[sample.labels];
                tgid == *pid && profile.images[application].path == *program
            });
        }
        chosen
    }

    /// Says what the rows are.
    pub fn title(&self) -> String {
        let step = |key: &RowKey| match key {
            RowKey::Function { name, .. } => format!("callers of {name}"),
            RowKey::Process { pid, program } => {
                format!("{} ({})", Name::printable(program.base_name()), pid.unwrap_or_default())
            }
            RowKey::Image(path) => Name::printable(path.base_name()).into_owned(),
        };
        let first = match self.grouping {
            Grouping::Symbol if self.by_total => "Functions by total",
            Grouping::Symbol => "Functions",
            Grouping::Process => "Processes",
            Grouping::Image => "Images",
        };
        // The last steps matter most, and a line has room for few.
        let hidden = self.steps.len().saturating_sub(2);
        let mut parts = vec![if hidden > 0 { "..." } else { first }.to_owned()];
        parts.extend(self.steps[hidden..].iter().map(step));
        let mut title = parts.join(" > ");
        if !self.filter.is_empty() {
            title += &format!(", containing '{}'", self.filter);
        }
        Name::from(title).to_string()
    }
}
