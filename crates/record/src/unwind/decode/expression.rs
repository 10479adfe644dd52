//! Writes DWARF expressions, for the rules that are more than a register and an offset.

use gimli::DwOp;
use gimli::constants::{DW_OP_breg0, DW_OP_const8s, DW_OP_deref, DW_OP_plus};

use super::value::{Root, Value};

/// The bytes of a DWARF expression that is being built.
pub struct Expression(Vec<u8>);

impl Expression {
    /// The expression for a value, if that is computed from a register.
    pub fn of(value: Value) -> Option<Self> {
        let Root::Register(register) = value.root else { return None };
        let start = Self(vec![DW_OP_breg0.0 + register as u8, 0]);
        Some(value.load_offsets().fold(start, Self::load_at).plus(value.offset()))
    }

    /// Applies an operation to the result so far and a constant.
    pub fn with(mut self, constant: i64, operation: DwOp) -> Self {
        self.0.push(DW_OP_const8s.0);
        self.0.extend(constant.to_ne_bytes());
        self.0.push(operation.0);
        self
    }

    pub fn plus(self, addend: i64) -> Self {
        self.with(addend, DW_OP_plus)
    }

    /// Replaces the result so far by the word in memory at that address plus `offset`.
    pub fn load_at(self, offset: i64) -> Self {
        let mut sum = self.plus(offset);
        sum.0.push(DW_OP_deref.0);
        sum
    }
}

impl From<Expression> for Box<[u8]> {
    fn from(expression: Expression) -> Self {
        expression.0.into()
    }
}
