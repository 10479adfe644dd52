//! Records in, counts out.
