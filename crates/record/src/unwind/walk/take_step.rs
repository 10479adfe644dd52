//! Takes one step of any kind, and checks the result of those that may be wrong.

use operf_symbols::unwind::{Machine, Saved};

use crate::unwind::{ProcessCode, Reach, RuleOrigin, State, Step, StepId};

impl State<'_> {
    /// Takes a step: becomes the caller's frame, and returns the address at which that resumes. On
    /// failure the state stays as it is, and the error says how far the walk got.
    #[inline]
    pub(super) fn step(&mut self, id: StepId, code: &mut impl ProcessCode) -> Result<u64, Reach> {
        match *code.step(id) {
            Step::Rule { origin: RuleOrigin::Decoded { else_frame_pointer }, .. } => {
                self.follow_decoded_rule(id, else_frame_pointer, code)
            }
            Step::Rule { ref rule, .. } => self.follow_rule(rule),
            Step::FramePointer => self.follow_frame_pointer(),
            Step::FramePointerUnlessLeaf => {
                let architecture = self.memory.architecture;
                let top = self.register(architecture.stack_pointer()).ok_or(Reach::NoRule)?;
                let word = self.memory.word(top).ok_or(Reach::NoRule)?;
                // A frame pointer that points at the top has been set up, whatever it saved there.
                let is_saved_frame = self.register(architecture.frame_pointer()) == Some(top);
                match code.is_code(word) && !is_saved_frame {
                    true => Err(Reach::NoRule),
                    false => self.follow_frame_pointer(),
                }
            }
            Step::OtherStack { .. } => Err(Reach::OtherStack),
            Step::Outermost | Step::FiberExit => Err(Reach::Whole),
            Step::Unknown => Err(Reach::NoRule),
        }
    }

    /// Follows a rule that was decoded from instructions. Such a rule can be wrong, so it is
    /// accepted only if it leads to a plausible return address.
    #[inline(never)]
    fn follow_decoded_rule(
        &mut self,
        id: StepId,
        else_frame_pointer: bool,
        code: &mut impl ProcessCode,
    ) -> Result<u64, Reach> {
        let architecture = self.memory.architecture;
        let Step::Rule { rule, .. } = code.step(id) else { return Err(Reach::NoRule) };
        let has_callers_frame_pointer = rule.saved(architecture.frame_pointer()).is_none();
        // The rule is also borne out if the frame pointer points at the frame record that it gives.
        // That is all the proof there is above HotSpot's interpreter, which pushes its return
        // addresses and jumps, so that no call precedes them.
        let word = architecture.word_size() as i64;
        let record = self.cfa(rule).and_then(|it| it.checked_add_signed(-2 * word));
        let is_frame_pointer_right = else_frame_pointer
            && rule.saved(architecture.frame_pointer()) == Some(&Saved::At(-2 * word))
            && record == self.register(architecture.frame_pointer());
        let mut caller = self.clone();
        let address = caller.follow_rule(rule)? & architecture.address_mask(|| code.last_address());
        if is_frame_pointer_right && code.is_code(address) || code.is_return_address(address) {
            *self = caller;
            Ok(address)
        } else if else_frame_pointer && has_callers_frame_pointer && !code.is_code(address) {
            // The code was jumped to, and runs in the frame of whatever set the frame pointer.
            self.follow_frame_pointer()
        } else {
            Err(Reach::NoRule)
        }
    }
}
