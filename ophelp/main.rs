//! The `ophelp` tool.

fn main() {}
