//! Event specifications, CPU detection and the table of each CPU model.
