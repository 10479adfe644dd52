//! The graphical reports: the viewer and the flame graph, of one profile or of two.

use operf_analysis::{Comparison, Selection, StackUse};
use operf_profile::Name;
use operf_report::{Side, Subject, write_flame_graph, write_html};

use crate::flags::Flags;
use crate::select::{Input, Selected};
use crate::stack_views::{require_one_event, warn_about_stacks};
use crate::views::Picture;

pub fn report(flags: &Flags, picture: Picture, selected: &Selected) -> anyhow::Result<()> {
    let Selected { old, new, old_input, new_input, .. } = selected;
    if picture == Picture::FlameGraph {
        require_one_event(new, "a flame graph shows one event")?;
        warn_about_stacks(new, StackUse::Required);
    }
    let narrowing = narrowing(flags, selected);
    let before = old.as_ref().zip(old_input.as_ref()).map(|(old, input)| side(old, input));
    let shown = side(new, new_input);
    let write = |comparison: Option<&Comparison>| {
        let subject = Subject { shown, before, comparison, narrowing: narrowing.as_deref() };
        flags.write_output(|out| match picture {
            Picture::Viewer => write_html(out, subject, !flags.no_source),
            Picture::FlameGraph => write_flame_graph(out, subject, 0, flags.symbol.threshold),
        })
    };
    // Timed calls get no verdict, but the viewer can show those of two sessions together.
    let has_only_timings = old.iter().chain([new]).all(|side| side.columns().is_empty());
    match old {
        Some(old) if !has_only_timings || flags.fail_above.is_some() => {
            crate::compare::judge(flags, old, new, |it| write(Some(it)))
        }
        _ => write(None),
    }
}

fn side<'a>(selection: &'a Selection, input: &'a Input) -> Side<'a> {
    Side {
        selection,
        specification: &input.specification,
        recorded_samples: input.recorded_samples,
    }
}

/// The words and flags that leave samples out, as text for the picture; `None` if there are none.
fn narrowing(flags: &Flags, selected: &Selected) -> Option<String> {
    let mut words = Vec::from_iter(flags.symbol.exclude_dependent.then(|| "-x".to_owned()));
    let symbols = [("-i", &flags.symbol.include_symbols), ("-e", &flags.symbol.exclude_symbols)];
    for (flag, values) in symbols {
        words.extend(values.iter().map(|value| format!("{flag} {}", value.display())));
    }
    let stacks = &selected.new.settings().stacks;
    for (flag, values) in
        [("--focus", &stacks.focus), ("--ignore", &stacks.ignore), ("--hide", &stacks.hide)]
    {
        words.extend(values.iter().map(|value| format!("{flag}={value}")));
    }
    let mut inputs = selected.old_input.iter().chain([&selected.new_input]);
    if inputs.any(|input| !input.specification.filter.keeps_everything()) {
        words.extend(flags.source.words.iter().map(|word| word.display().to_string()));
    }
    (!words.is_empty()).then(|| Name::from(words.join(" ")).to_string())
}
