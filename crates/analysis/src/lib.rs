//! Choosing, merging and ranking the samples of a profile.
