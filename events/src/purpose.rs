//! Whether events are to be sampled or counted.

/// What events are wanted for, which decides their grammar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// `NAME[:COUNT[:MASK[:KERNEL[:USER]]]]`
    Sampling,
    /// `NAME[:MASK[:KERNEL[:USER]]]`
    Counting,
}

impl Purpose {
    pub(crate) fn grammar(self) -> &'static str {
        match self {
            Self::Sampling => {
                "NAME[:COUNT[:MASK[:KERNEL[:USER]]]], where KERNEL and USER are 0 or 1; an empty field is the default"
            }
            Self::Counting => {
                "NAME[:MASK[:KERNEL[:USER]]], where KERNEL and USER are 0 or 1; an empty field is the default"
            }
        }
    }
}
