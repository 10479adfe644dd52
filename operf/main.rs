//! The `operf` tool.

fn main() {}
