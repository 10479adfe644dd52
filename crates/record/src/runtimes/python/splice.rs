//! Puts Python's frames in the place of the interpreter's, between the frames of other code.

use super::own_code::Role;

/// A Python call, with the frame that shows it.
#[derive(Clone, Copy, Debug)]
pub struct Call<Frame> {
    pub frame: Frame,
    /// Whether a call of the C evaluator began with it.
    pub is_entry: bool,
}

/// The end at which the native stack and the Python calls are known to line up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alignment {
    Outermost,
    Innermost,
    Neither,
}

/// What a native stack says of the Python that it runs.
#[derive(Clone, Copy, Debug)]
pub struct NativeShape {
    /// How many frames of the evaluator the stack has.
    pub evaluators: usize,
    /// Whether the innermost evaluator has called code other than the interpreter's.
    pub ends_in_other_code: bool,
    /// Whether such code lies between two evaluators.
    pub has_callbacks: bool,
    /// Whether the stack lacks its outermost frames.
    pub is_cut: bool,
}

impl NativeShape {
    pub fn of<Frame>(native: &[(Frame, Role)], is_cut: bool) -> Self {
        let is_evaluator = |(_, role): &(Frame, Role)| *role == Role::Evaluator;
        let has_other_code = |part: &[(Frame, Role)]| part.iter().any(|it| it.1 == Role::Other);
        let innermost = native.iter().position(is_evaluator).unwrap_or(native.len());
        let outermost = native.iter().rposition(is_evaluator).unwrap_or(native.len());
        Self {
            evaluators: native.iter().filter(|frame| is_evaluator(frame)).count(),
            ends_in_other_code: has_other_code(&native[..innermost]),
            has_callbacks: has_other_code(&native[innermost..outermost]),
            is_cut,
        }
    }
}

/// Appends the joint stack to `frames`. All stacks are innermost first.
///
/// Each native frame of the evaluator stands for the calls up to and including the next entry.
pub fn splice<Frame: Copy>(
    native: &[(Frame, Role)],
    calls: &[Call<Frame>],
    alignment: Alignment,
    frames: &mut Vec<Frame>,
) {
    let groups = || calls.split_inclusive(|call| call.is_entry);
    let evaluators = native.iter().filter(|(_, role)| *role == Role::Evaluator).count();
    // Where the counts differ, the innermost evaluators get no calls, or the innermost gets more.
    let (mut idle_evaluators, mut extra_groups) = match alignment {
        Alignment::Innermost => (0, 0),
        Alignment::Neither => (evaluators, 0),
        Alignment::Outermost => (
            evaluators.saturating_sub(groups().count()),
            groups().count().saturating_sub(evaluators),
        ),
    };
    let mut groups = groups();
    for &(frame, role) in native {
        match role {
            Role::Other => frames.push(frame),
            Role::Interpreter => {}
            Role::Evaluator if idle_evaluators > 0 => idle_evaluators -= 1,
            Role::Evaluator => {
                let own = groups.by_ref().take(1 + std::mem::take(&mut extra_groups));
                frames.extend(own.flatten().map(|call| call.frame));
            }
        }
    }
    frames.extend(groups.flatten().map(|call| call.frame));
}

#[cfg(test)]
mod tests {
    use super::*;

    /// In `native`, `E` is the evaluator and `i` the interpreter. In `calls`, a capital is an entry.
    fn spliced(native: &str, calls: &str, alignment: Alignment) -> String {
        let role = |frame| match frame {
            'E' => Role::Evaluator,
            'i' => Role::Interpreter,
            _ => Role::Other,
        };
        let native = Vec::from_iter(native.chars().map(|frame| (frame, role(frame))));
        let calls = calls.chars().map(|frame| Call { frame, is_entry: frame.is_uppercase() });
        let mut frames = Vec::new();
        splice(&native, &Vec::from_iter(calls), alignment, &mut frames);
        String::from_iter(frames)
    }

    #[test]
    fn other_code_keeps_its_place_between_the_calls() {
        assert_eq!(spliced("1iEi23iEiEi4", "aBCdeF", Alignment::Outermost), "1aB23CdeF4");
    }

    #[test]
    fn an_evaluator_that_has_yet_to_begin_gets_no_calls() {
        assert_eq!(spliced("Ei2iEi4", "aB", Alignment::Outermost), "2aB4");
    }

    #[test]
    fn calls_go_on_where_the_native_stack_is_cut() {
        assert_eq!(spliced("1Ei2", "aBcD", Alignment::Innermost), "1aB2cD");
    }
}
