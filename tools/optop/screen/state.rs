//! What is on the screen, and what each key does to it.

use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use ratatui::widgets::ListState;

use crate::flags::Grouping;
use crate::recent::Snapshot;
use crate::table::Table;
use crate::view::{RowKey, View};

const NEEDS_STACKS: &str = "that needs call stacks; start again without --no-callgraph";

/// What a key asks of the world beyond the screen.
pub enum Request {
    Quit,
    Suspend,
    Repaint,
    Clear,
    Save,
}

pub struct State {
    pub view: View,
    pub snapshot: Snapshot,
    pub table: Table,
    pub cursor: ListState,
    /// How many rows fitted when the screen was last drawn.
    pub page: usize,
    pub is_paused: bool,
    pub is_typing: bool,
    pub shows_help: bool,
    /// A message in the footer, which stays until the next key.
    pub notice: Option<String>,
    /// The row that the user moved to. The cursor follows it as the ranks change.
    followed: Option<RowKey>,
    /// The filter at each step into a row. It is put aside, since it would hide the callers.
    filters: Vec<String>,
}

impl State {
    pub fn new(view: View, snapshot: Snapshot) -> Self {
        Self {
            table: Table::new(&snapshot, &view),
            view,
            snapshot,
            cursor: ListState::default(),
            page: 1,
            is_paused: false,
            is_typing: false,
            shows_help: false,
            notice: None,
            followed: None,
            filters: Vec::new(),
        }
    }

    pub fn show(&mut self, snapshot: Snapshot) {
        self.snapshot = snapshot;
        self.refresh();
    }

    fn refresh(&mut self) {
        self.table = Table::new(&self.snapshot, &self.view);
        let followed =
            self.table.rows.iter().position(|it| Some(&it.key) == self.followed.as_ref());
        self.cursor.select(followed.or(Some(0)));
    }

    pub fn press(&mut self, KeyEvent { code, modifiers, .. }: KeyEvent) -> Option<Request> {
        self.notice = None;
        if modifiers.contains(KeyModifiers::CONTROL) {
            return match code {
                KeyCode::Char('c') => Some(Request::Quit),
                KeyCode::Char('z') => Some(Request::Suspend),
                KeyCode::Char('l') => Some(Request::Repaint),
                _ => None,
            };
        }
        if std::mem::take(&mut self.shows_help) {
            return None;
        }
        if self.is_typing {
            self.edit_filter(code);
            return None;
        }
        let page = self.page as isize;
        match code {
            KeyCode::Char('q' | 'Q') => return Some(Request::Quit),
            KeyCode::Char('z') => return Some(Request::Clear),
            KeyCode::Char('w') => return Some(Request::Save),
            KeyCode::Char('?' | 'h') | KeyCode::F(1) => self.shows_help = true,
            KeyCode::Char('p' | ' ') => self.is_paused ^= true,
            KeyCode::Char('/') => self.is_typing = true,
            KeyCode::Up | KeyCode::Char('k') => self.move_by(-1),
            KeyCode::Down | KeyCode::Char('j') => self.move_by(1),
            KeyCode::PageUp => self.move_by(-page),
            KeyCode::PageDown => self.move_by(page),
            KeyCode::Home => self.move_by(isize::MIN),
            KeyCode::End => self.move_by(isize::MAX),
            _ => self.change_view(code),
        }
        None
    }

    fn edit_filter(&mut self, code: KeyCode) {
        match code {
            KeyCode::Char(character) => self.view.filter.push(character),
            KeyCode::Backspace => drop(self.view.filter.pop()),
            KeyCode::Esc => {
                self.view.filter.clear();
                self.is_typing = false;
            }
            KeyCode::Enter => self.is_typing = false,
            _ => return,
        }
        self.refresh();
    }

    fn move_by(&mut self, rows: isize) {
        let wanted = self.cursor.selected().unwrap_or(0).saturating_add_signed(rows);
        let index = wanted.min(self.table.rows.len().saturating_sub(1));
        self.followed = self.table.rows.get(index).map(|row| row.key.clone());
        self.cursor.select(Some(index));
    }

    fn change_view(&mut self, code: KeyCode) {
        let view = &mut self.view;
        match code {
            KeyCode::Enter | KeyCode::Right => self.step_in(),
            KeyCode::Esc if !view.filter.is_empty() => view.filter.clear(),
            KeyCode::Esc | KeyCode::Left | KeyCode::Backspace if !view.steps.is_empty() => {
                self.followed = view.steps.pop();
                view.filter = self.filters.pop().unwrap_or_default();
            }
            KeyCode::Char('s') => {
                view.grouping = match view.grouping {
                    Grouping::Symbol => Grouping::Process,
                    Grouping::Process => Grouping::Image,
                    Grouping::Image => Grouping::Symbol,
                };
                view.steps.clear();
                self.filters.clear();
            }
            KeyCode::Char('t') if self.table.has_stacks => view.by_total ^= true,
            KeyCode::Char('t') if self.table.events > 0 => self.notice = Some(NEEDS_STACKS.into()),
            KeyCode::Char('e') | KeyCode::Tab => view.event += 1,
            _ => return,
        }
        self.refresh();
    }

    fn step_in(&mut self) {
        let Some(row) = self.table.rows.get(self.cursor.selected().unwrap_or(0)) else { return };
        if matches!(row.key, RowKey::Function { .. }) && !self.table.has_stacks {
            self.notice = Some(NEEDS_STACKS.into());
            return;
        }
        self.view.steps.push(row.key.clone());
        self.filters.push(std::mem::take(&mut self.view.filter));
        self.followed = None;
    }
}
