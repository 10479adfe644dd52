//! The `opreport` tool.

fn main() {}
