//! Feeds a pairer the hits of programs that switch stacks.

use operf_profile::{Pid, Tid};

use crate::pairing::tests::{at, id, paths};
use crate::{Budget, Hit, Keep, Pairer, StackSwitch};

const MAIN: u64 = 0x7f_0000;
/// Two stacks that lie side by side.
const UPPER: u64 = 0x2_0000;
const LOWER: u64 = 0x1_c000;

/// A process whose hits are a nanosecond apart.
#[derive(Default)]
struct Stage {
    pairer: Pairer,
    time: u64,
    tid: u32,
}

impl Stage {
    fn hit(&mut self, stack_pointer: u64) -> Hit<'static> {
        self.time += 1;
        Hit {
            pid: Pid(7),
            tid: Tid(7 + self.tid),
            return_address: 1,
            ..at(self.time, stack_pointer)
        }
    }

    fn enter(&mut self, function: usize, stack_pointer: u64) -> &mut Self {
        let hit = self.hit(stack_pointer);
        self.pairer.enter(&hit, id(function), function as u64);
        self
    }

    fn leave(&mut self, function: usize, stack_pointer: u64) -> &mut Self {
        let hit = self.hit(stack_pointer);
        self.pairer.return_by_key(&hit, id(function), function as u64);
        self
    }

    fn switch(&mut self, from: u64, to: u64, saves_old: bool) -> &mut Self {
        let hit = self.hit(from);
        self.pairer.switch_stack(&hit, StackSwitch { to, saves_old });
        self
    }

    fn paths(&mut self) -> Vec<String> {
        self.pairer.abandon_all();
        paths(&self.pairer)
    }
}

#[test]
fn a_call_on_the_next_stack_is_no_callee() {
    // A jump comes back to where `setjmp` was called, which is further up than where it left.
    for (saves_old, above) in [(true, 8), (false, 400)] {
        let mut stage = Stage::default();
        stage.switch(MAIN, UPPER, saves_old).enter(0, UPPER - 500);
        stage.switch(UPPER - 1000, LOWER, saves_old).enter(1, LOWER - 500).leave(1, LOWER - 500);
        stage.tid = 2;
        stage.switch(MAIN / 2, UPPER - 1000 + above, saves_old);
        stage.enter(2, UPPER - 600).leave(2, UPPER - 600).leave(0, UPPER - 500);
        assert_eq!(stage.paths(), ["a 1 7 6 0 0", "a/c 1 1 1 0 0", "b 1 1 1 0 0"]);
        assert!(!stage.pairer.given_up().has_stopped_nesting);
    }
}

#[test]
fn a_fiber_may_have_its_stack_in_a_frame_of_its_scheduler() {
    let mut stage = Stage::default();
    stage.enter(0, MAIN).enter(1, MAIN - 9000).switch(MAIN - 9500, MAIN - 1000, true);
    stage.enter(2, MAIN - 1500).leave(2, MAIN - 1500).switch(MAIN - 1200, MAIN - 9492, false);
    stage.leave(1, MAIN - 9000).leave(0, MAIN);
    assert_eq!(stage.paths(), ["a 1 7 2 0 0", "a/b 1 5 5 0 0", "c 1 1 1 0 0"]);
}

#[test]
fn a_jump_up_the_same_stack_abandons_what_it_passes() {
    let mut stage = Stage::default();
    stage.enter(0, MAIN).enter(1, MAIN - 500).switch(MAIN - 900, MAIN - 100, false);
    stage.enter(2, MAIN - 700).leave(2, MAIN - 700).leave(0, MAIN);
    assert_eq!(stage.paths(), ["a 1 5 4 0 0", "a/b 0 0 0 1 0", "a/c 1 1 1 0 0"]);
}

#[test]
fn a_handler_may_jump_back_from_a_stack_on_either_side() {
    for handler in [MAIN + 0x9000, LOWER] {
        let mut stage = Stage::default();
        stage.enter(0, MAIN).enter(1, handler).switch(handler - 200, MAIN - 100, false);
        stage.enter(2, MAIN - 700).leave(2, MAIN - 700).leave(0, MAIN);
        assert_eq!(stage.paths(), ["a 1 5 4 0 0", "a/b 0 0 0 1 0", "a/c 1 1 1 0 0"]);
    }
}

#[test]
fn after_an_unseen_switch_calls_are_timed_but_have_no_callers() {
    let mut stage = Stage::default();
    for _ in 0..3 {
        stage.enter(0, UPPER).enter(1, LOWER).leave(0, UPPER).leave(1, LOWER);
    }
    assert!(stage.pairer.given_up().has_stopped_nesting);
    assert_eq!(stage.paths(), ["a 3 6 6 0 0", "a/b 0 0 0 1 0", "b 2 4 4 0 1"]);
}

#[test]
fn any_number_of_long_jumps_leave_the_enclosing_call_open() {
    let mut stage = Stage::default();
    stage.enter(0, MAIN);
    for _ in 0..20_000 {
        stage.enter(1, MAIN - 96).enter(2, MAIN - 400);
    }
    assert!(stage.pairer.lanes.values().all(|lane| lane.open.len() == 3));
    stage.leave(0, MAIN);
    assert_eq!(stage.paths(), ["a 1 40001 40001 0 0", "a/b 0 0 0 20000 0", "a/c 0 0 0 20000 0"]);
}

#[test]
fn fibers_that_never_resume_stay_within_the_budget() {
    let keep = Keep { slowest: 0, all: false, memory_limit: Some(1 << 20) };
    let mut stage = Stage { pairer: Pairer::new(Budget::for_text(keep)), ..Stage::default() };
    stage.enter(0, MAIN);
    for top in (1..=100_000).map(|fiber| MAIN + fiber * 0x1_0000) {
        stage.switch(MAIN - 500, top, true).enter(1, top - 8).switch(top - 500, MAIN - 500, true);
    }
    assert!(stage.pairer.stacks.parked.len() < 20_000 && stage.pairer.given_up().open_calls > 0);
    stage.leave(0, MAIN);
    assert_eq!(stage.paths(), ["a 1 300001 300001 0 0", "b 0 0 0 100000 0"]);
}
