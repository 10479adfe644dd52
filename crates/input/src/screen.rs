//! Whether a report is for a person at a terminal, and what that terminal is like.

use std::env;
use std::io::{self, IsTerminal};

use operf_report::pretty::Screen;

/// The width of a pretty report when there is no terminal to ask.
const DEFAULT_WIDTH: usize = 100;
/// The least width. A narrower row would lose its figures, so the terminal is left to wrap it.
const LEAST_WIDTH: usize = 60;

/// The screen for a pretty report, or `None` for plain text. `is_pretty` is the user's choice, if
/// there is one, and `to_stdout` says that the report does not go to a file.
pub fn screen(is_pretty: Option<bool>, to_stdout: bool) -> Option<Screen> {
    let is_terminal = to_stdout && io::stdout().is_terminal();
    is_pretty.unwrap_or(is_terminal).then(|| {
        let stated = env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok());
        let width = stated.or_else(|| terminal_size::terminal_size().map(|(it, _)| it.0.into()));
        let is_colour_refused = env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
            || env::var_os("TERM").is_some_and(|name| name == "dumb");
        Screen {
            width: width.unwrap_or(DEFAULT_WIDTH).max(LEAST_WIDTH),
            has_colour: is_terminal && !is_colour_refused,
        }
    })
}
