//! Evaluates the DWARF expressions in rules, which PLT stubs and signal frames need.

use gimli::{
    Encoding, EndianSlice, Evaluation, EvaluationResult, EvaluationStorage, Format, NativeEndian,
    Piece, Reader, Value,
};

/// Real expressions have a dozen operations; a damaged one may loop.
const MOST_OPERATIONS: u32 = 200;

/// The registers and memory of a frame, as far as they are known.
pub trait Machine {
    /// A register, by its DWARF number.
    fn register(&self, number: u16) -> Option<u64>;
    /// The word at an address.
    fn word(&self, address: u64) -> Option<u64>;
    /// The bytes in a word.
    fn word_size(&self) -> u8;
}

/// Keeps evaluation free of allocation.
struct OnStack;

impl<R: Reader> EvaluationStorage<R> for OnStack {
    type Stack = [Value; 16];
    type ExpressionStack = [(R, R); 1];
    type Result = [Piece<R>; 1];
}

/// The value of `expression`, which starts with `initial` on its stack.
pub fn evaluate(expression: &[u8], initial: Option<u64>, machine: &impl Machine) -> Option<u64> {
    let encoding =
        Encoding { address_size: machine.word_size(), format: Format::Dwarf32, version: 4 };
    let mut evaluation =
        Evaluation::<_, OnStack>::new_in(EndianSlice::new(expression, NativeEndian), encoding);
    evaluation.set_max_iterations(MOST_OPERATIONS);
    if let Some(value) = initial {
        evaluation.set_initial_value(value);
    }
    let mut state = evaluation.evaluate();
    loop {
        state = match state.ok()? {
            EvaluationResult::Complete => break,
            EvaluationResult::RequiresRegister { register, .. } => {
                evaluation.resume_with_register(Value::Generic(machine.register(register.0)?))
            }
            EvaluationResult::RequiresMemory { address, size, .. }
                if size == machine.word_size() =>
            {
                evaluation.resume_with_memory(Value::Generic(machine.word(address)?))
            }
            _ => return None,
        };
    }
    evaluation.value_result()?.to_u64(u64::MAX >> (64 - 8 * u32::from(machine.word_size()))).ok()
}
