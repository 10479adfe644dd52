//! Targets, the events to open for them, and their rings.
