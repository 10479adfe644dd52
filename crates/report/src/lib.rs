//! Renderings of an analysed profile.
