//! What the page filters by. A task is a label set; facets sort tasks by program, thread and so on.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;
use operf_analysis::APPLICATION_KEY;
use operf_profile::{LabelKey, LabelSet, Name, Profile};
use serde::Serialize;

use crate::short_names::fit_text;
use crate::subject::Subject;

/// The most columns that a name takes in a menu, which leaves room for the number after it.
const LONGEST_NAME: usize = 32;

/// A label set that has samples. The others are skipped, as what a specification left out must not
/// get into the page.
pub struct Task<'a> {
    /// The task's number in the page. The tasks of a comparison's first profile come first.
    pub number: usize,
    pub is_before: bool,
    pub labels: &'a LabelSet,
    profile: &'a Profile,
}

pub fn tasks(subject: Subject<'_>) -> Vec<Task<'_>> {
    let mut tasks = Vec::new();
    let mut first = 0;
    for (at, side) in subject.sides().enumerate() {
        let profile = side.selection.profile();
        let is_before = at == 0 && subject.before.is_some();
        let mut is_used = profile.label_sets.map(|_| false);
        for sample in side.selection.chosen().with_history() {
            is_used[sample.labels] = true;
        }
        for (number, (id, labels)) in (first..).zip(profile.label_sets.iter()) {
            if is_used[id] {
                tasks.push(Task { number, is_before, labels, profile });
            }
        }
        first += profile.label_sets.len();
    }
    tasks
}

/// One way in which tasks differ, for which the page has a menu.
#[derive(Serialize)]
pub struct Facet {
    /// The key of `label:KEY=VALUE`.
    key: String,
    name: String,
    choices: Vec<Choice>,
}

#[derive(Default, Serialize)]
struct Choice {
    /// The value of `label:KEY=VALUE`.
    value: String,
    text: String,
    tasks: Vec<usize>,
    #[serde(skip)]
    is_in_before: bool,
    #[serde(skip)]
    is_in_after: bool,
}

/// The choices of a facet by their values, in the order of their first tasks.
#[derive(Default)]
struct Choices(IndexMap<String, Choice>);

impl Choices {
    fn add(&mut self, task: &Task<'_>, value: String, text: String) {
        let choice = self.0.entry(value.clone()).or_default();
        // A process keeps its number through exec, and is known by its last name.
        choice.value = value;
        choice.text = text;
        choice.is_in_before |= task.is_before;
        choice.is_in_after |= !task.is_before;
        if choice.tasks.last() != Some(&task.number) {
            choice.tasks.push(task.number);
        }
    }

    fn add_name(&mut self, task: &Task<'_>, name: String) {
        let text = fit_text(&name, LONGEST_NAME);
        self.add(task, name, text);
    }

    /// The choices for a comparison. The values that only one profile has become a single choice, so
    /// that `app-1.0` is compared with `app-1.1`. If one profile lacks the label there are no choices, as
    /// any of them would empty that side.
    fn paired(self) -> Vec<Choice> {
        let (mut choices, lone): (Vec<_>, Vec<_>) =
            self.0.into_values().partition(|it| it.is_in_before && it.is_in_after);
        let (earlier, later): (Vec<_>, Vec<_>) = lone.into_iter().partition(|it| it.is_in_before);
        if !earlier.is_empty() && !later.is_empty() {
            let list = |side: &[Choice]| {
                fit_text(&Vec::from_iter(side.iter().map(|it| &*it.text)).join(", "), LONGEST_NAME)
            };
            let text = format!("{} → {}", list(&earlier), list(&later));
            let tasks = earlier.into_iter().chain(later).flat_map(|it| it.tasks);
            let tasks = Vec::from_iter(BTreeSet::from_iter(tasks));
            choices.push(Choice { value: text.clone(), text, tasks, ..Choice::default() });
        } else if !choices.is_empty() {
            choices.extend(earlier.into_iter().chain(later));
        }
        choices
    }
}

/// Whether the page may have a menu for a label.
fn has_menu(key: &LabelKey, is_comparison: bool) -> bool {
    match key {
        // A page gets mailed, and arguments may hold secrets.
        LabelKey::Command => false,
        // Costs are means of all runs, so one run alone would show a fraction of its cost.
        _ if key.is_of_run() => false,
        // The end of a level's amount belongs to the timeline.
        _ if key.is_until() => false,
        // Process and thread ids do not carry over from one run to the next.
        LabelKey::Tgid | LabelKey::Tid => !is_comparison,
        _ => true,
    }
}

/// A facet for each label that tells some tasks from others.
pub fn facets(tasks: &[Task<'_>], is_comparison: bool) -> Vec<Facet> {
    let mut programs = Choices::default();
    let mut by_key = BTreeMap::<LabelKey, Choices>::new();
    for task in tasks {
        let LabelSet { application, thread_name, others, .. } = task.labels;
        let program = Name::printable(task.profile.images[*application].path.base_name());
        programs.add_name(task, program.to_string());
        let other_keys = others.iter().map(|label| LabelKey::named(label.key.as_bytes()));
        for key in BTreeSet::from_iter(LabelKey::WELL_KNOWN.into_iter().chain(other_keys)) {
            if !has_menu(&key, is_comparison) {
                continue;
            }
            // An id is shown with the name of its process or thread.
            let owner = match key {
                LabelKey::Tgid => Some(program.to_string()),
                LabelKey::Tid if *thread_name == Name::default() => Some("unnamed".into()),
                LabelKey::Tid => Some(thread_name.to_string()),
                _ => None,
            };
            let values = task.labels.values(&key);
            let choices = by_key.entry(key).or_default();
            for value in values.iter().map(ToString::to_string) {
                match &owner {
                    Some(owner) => {
                        let text = format!("{} ({value})", fit_text(owner, LONGEST_NAME));
                        choices.add(task, value, text);
                    }
                    None => choices.add_name(task, value),
                }
            }
        }
    }
    let facet = |key: &[u8], name: &str, choices: Choices| Facet {
        key: Name::printable(key).into(),
        name: fit_text(name, LONGEST_NAME),
        choices: if is_comparison { choices.paired() } else { choices.0.into_values().collect() },
    };
    let mut facets = vec![facet(APPLICATION_KEY.as_bytes(), "Program", programs)];
    facets.extend(by_key.into_iter().map(|(key, it)| facet(key.name(), &menu_name(&key), it)));
    facets.retain(|facet| facet.choices.iter().any(|choice| choice.tasks.len() < tasks.len()));
    without_repeats(facets)
}

fn menu_name(key: &LabelKey) -> String {
    match key {
        LabelKey::Thread => "Thread name".into(),
        LabelKey::Tgid => "Process".into(),
        LabelKey::Tid => "Thread".into(),
        LabelKey::Cpu => "CPU".into(),
        _ => Name::printable(key.name()).into(),
    }
}

/// Leaves out a menu that divides the tasks exactly as another does.
fn without_repeats(mut facets: Vec<Facet>) -> Vec<Facet> {
    let repeats =
        [("tid", "pid"), ("thread", APPLICATION_KEY), ("thread", "tid"), (APPLICATION_KEY, "pid")];
    for (needless, kept) in repeats {
        let groups = |key: &str| {
            let facet = facets.iter().find(|facet| facet.key == key)?;
            Some(BTreeSet::from_iter(facet.choices.iter().map(|choice| &choice.tasks)))
        };
        if groups(needless) == groups(kept) {
            facets.retain(|facet| facet.key != needless);
        }
    }
    facets
}
