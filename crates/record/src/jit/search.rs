//! Finds the owners of addresses that are not in memory, by replaying the runtime's file.
//!
//! One pass answers all the questions that were waiting when it began. It keeps only the functions
//! that cover their addresses, and skips the blocks that can neither add to those nor free one.

use std::collections::VecDeque;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use operf_profile::Address;

use super::listing::{CHUNK_BYTES, Position, addresses_of, function_of};
use super::owners::Functions;
use crate::code::JitFunction;

/// Who owned an address at some point.
#[derive(Clone, Debug)]
pub enum Owner {
    Function(Arc<JitFunction>),
    Nobody,
    /// The part of the file that would tell was overwritten.
    Lost,
}

struct Question<T> {
    address: Address,
    position: Position,
    key: T,
}

/// The searches for one process. Each question has a key, which comes back with its answer.
pub struct Searches<T> {
    /// In order of position.
    waiting: VecDeque<Question<T>>,
    pass: Option<Pass<T>>,
}

impl<T> Default for Searches<T> {
    fn default() -> Self {
        Self { waiting: VecDeque::new(), pass: None }
    }
}

impl<T> Searches<T> {
    /// Asks who owned an address at a position, which must not be before that of the last question.
    pub fn ask(&mut self, address: Address, position: Position, key: T) {
        self.waiting.push_back(Question { address, position, key });
    }

    /// Reads about `quota` bytes at most, and returns the answers that this brings.
    pub fn advance(&mut self, mut quota: u64) -> Vec<(T, Owner)> {
        let mut answers = Vec::new();
        while quota > 0 {
            let Some(mut pass) = self.pass.take().or_else(|| Pass::new(&mut self.waiting)) else {
                break;
            };
            pass.advance(&mut quota, &mut answers);
            self.pass = (!pass.questions.is_empty()).then_some(pass);
        }
        answers
    }

    /// Answers every question.
    pub fn finish(&mut self) -> Vec<(T, Owner)> {
        // To begin again with all the questions is quicker than to end this pass and make another.
        if let Some(Pass { mut questions, .. }) = self.pass.take_if(|_| !self.waiting.is_empty()) {
            questions.append(&mut self.waiting);
            self.waiting = questions;
        }
        self.advance(u64::MAX)
    }
}

/// One replay of a listing and of those that it continues.
struct Pass<T> {
    /// The unanswered questions, all about one listing, in order of position.
    questions: VecDeque<Question<T>>,
    /// The addresses of the questions, sorted.
    wanted: Vec<Address>,
    /// Where to stop in each listing, newest first. The last is the one being read.
    route: Vec<Position>,
    /// How far that listing has been read.
    offset: u64,
    /// The owners of the wanted addresses at that point.
    functions: Functions,
    has_missed_entries: bool,
}

impl<T> Pass<T> {
    fn new(waiting: &mut VecDeque<Question<T>>) -> Option<Self> {
        let listing = &waiting.front()?.position.listing;
        let is_alike = |question: &&Question<T>| Rc::ptr_eq(&question.position.listing, listing);
        let count = waiting.iter().take_while(is_alike).count();
        let questions: VecDeque<_> = waiting.drain(..count).collect();
        let mut wanted: Vec<_> = questions.iter().map(|question| question.address).collect();
        wanted.sort_unstable();
        let last = questions.back().map(|question| question.position.clone());
        Some(Self {
            questions,
            wanted,
            route: std::iter::successors(last, |later| later.listing.before.clone()).collect(),
            offset: 0,
            functions: Functions::default(),
            has_missed_entries: false,
        })
    }

    fn wants(&self, addresses: &Range<Address>) -> bool {
        let first = self.wanted.partition_point(|&address| address < addresses.start);
        self.wanted.get(first).is_some_and(|address| addresses.contains(address))
    }

    fn advance(&mut self, quota: &mut u64, answers: &mut Vec<(T, Owner)>) {
        while *quota > 0
            && let Some(Position { listing, offset: end }) = self.route.last().cloned()
        {
            let block = listing.addresses().blocks(self.offset..end).find(|(_, addresses)| {
                let addresses = Address(*addresses.start())..Address(*addresses.end()).plus(1);
                self.wants(&addresses) || self.functions.last_in(addresses).is_some()
            });
            let Some((offsets, _)) = block else {
                self.answer_up_to(u64::MAX, answers);
                self.route.pop();
                self.offset = 0;
                continue;
            };
            self.answer_up_to(offsets.start, answers);
            let allowed = CHUNK_BYTES.min(*quota);
            let Some((chunk, next)) = listing.read_again(offsets.clone(), allowed) else {
                self.functions = Functions::default();
                self.has_missed_entries = true;
                self.offset = offsets.end;
                continue;
            };
            for entry in chunk.iter() {
                self.answer_up_to(entry.offset, answers);
                if self.wants(&addresses_of(&entry)) {
                    self.functions.insert(function_of(&entry));
                } else {
                    self.functions.free(addresses_of(&entry));
                }
            }
            *quota -= if next < offsets.end { allowed } else { allowed.min(next - offsets.start) };
            self.offset = next;
        }
    }

    /// Answers the questions that nothing at or after `offset` bears on.
    fn answer_up_to(&mut self, offset: u64, answers: &mut Vec<(T, Owner)>) {
        while self.route.len() == 1
            && let Some(Question { address, key, .. }) =
                self.questions.pop_front_if(|question| question.position.offset <= offset)
        {
            let answer = match self.functions.at(address) {
                Some(function) => Owner::Function(Arc::clone(function)),
                None if self.has_missed_entries => Owner::Lost,
                None => Owner::Nobody,
            };
            answers.push((key, answer));
        }
    }
}
