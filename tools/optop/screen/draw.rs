//! Lays the state out on the screen.

use operf_profile::Name;
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout};
use ratatui::style::{Style, Stylize};
use ratatui::text::Line;
use ratatui::widgets::{List, Paragraph};

use super::state::State;
use crate::table::{Row, heading};

const KEYS: &str = "Enter step in  Esc back  / filter  s sort  p pause  w save  ? help  q quit";

/// The help, which fits a terminal of 80 columns and 14 rows.
const HELP: &str = "\
Up, Down, k, j  move; so do PgUp, PgDn, Home and End
Enter, Right    step into a function's callers, or into a process or an image
Esc, Left       step back; Esc first clears the filter
/               show only the rows that contain a text
s               list functions, processes or images
t               rank functions by self or by total
e, Tab          show the next event
p, Space        pause the view, or go on
z               forget the samples so far
w               save the samples shown as the current session
q, Ctrl-C       quit
self is a function's own share of recent samples; total includes its callees.
Among callers, both are the callee's shares when called from there.
[k] marks the kernel. Any key closes this help.";

fn line(row: &Row) -> Line<'_> {
    let label = row.label.as_str();
    Line::from_iter([
        row.figures.as_str().bold(),
        if row.is_kernel {
            label.cyan()
        } else if row.is_source {
            label.magenta()
        } else {
            label.into()
        },
    ])
}

pub fn draw(frame: &mut Frame<'_>, state: &mut State) {
    if state.shows_help {
        return frame.render_widget(Paragraph::new(HELP), frame.area());
    }
    let parts = [Constraint::Length(4), Constraint::Fill(1), Constraint::Length(1)];
    let [head, body, foot] = Layout::vertical(parts).areas(frame.area());
    let paused = if state.is_paused { "PAUSED".reversed() } else { "".into() };
    let lines = vec![
        heading(&state.snapshot).into(),
        Line::from_iter([format!("{} ", state.table.summary).into(), paused]),
        state.view.title().bold().into(),
        state.table.titles.as_str().dim().into(),
    ];
    frame.render_widget(Paragraph::new(lines), head);

    state.page = body.height.into();
    let list =
        List::new(state.table.rows.iter().map(line)).highlight_style(Style::new().reversed());
    frame.render_stateful_widget(list, body, &mut state.cursor);

    let footer = match &state.notice {
        Some(notice) => Name::from(notice.replace('\n', "; ")).to_string().bold(),
        None if state.is_typing => format!("Filter: {}_", Name::from(&*state.view.filter)).bold(),
        None => KEYS.dim(),
    };
    frame.render_widget(footer, foot);
}
