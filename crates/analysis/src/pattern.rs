//! Globs as OProfile reads them: they match whole paths, and `*` crosses `/`.

/// A glob that also matches its own text, so that `[vdso]` needs no escaping.
#[derive(Clone, Debug)]
pub struct Pattern {
    text: Vec<u8>,
    glob: Option<glob::Pattern>,
}

impl Pattern {
    /// Text that is no valid glob matches only itself.
    pub fn new(text: &[u8]) -> Self {
        let mut characters: Vec<char> =
            String::from_utf8_lossy(text).replace("[^", "[!").chars().collect();
        // The library gives `**` a meaning of its own.
        characters.dedup_by(|next, last| *next == '*' && *last == '*');
        let glob = glob::Pattern::new(&String::from_iter(characters)).ok();
        Self { text: text.to_vec(), glob }
    }

    /// Matches only `text`.
    pub fn literal(text: &[u8]) -> Self {
        Self { text: text.to_vec(), glob: None }
    }

    /// The pattern as the user wrote it.
    pub(crate) fn text(&self) -> &[u8] {
        &self.text
    }

    /// Whether all of `name` matches.
    pub fn matches(&self, name: &[u8]) -> bool {
        self.text == name
            || self.glob.as_ref().is_some_and(|glob| glob.matches(&String::from_utf8_lossy(name)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn globs_match_whole_paths_across_slashes() {
        let matches =
            |glob: &str, name: &str| Pattern::new(glob.as_bytes()).matches(name.as_bytes());
        assert!(matches("*libc*", "/usr/lib/libc.so.6"));
        assert!(matches("/usr/**.so.[0-9]", "/usr/lib/libc.so.6"));
        assert!(matches("*.so.[^5]", "/usr/lib/libc.so.6"));
        assert!(!matches("libc*", "/usr/lib/libc.so.6"));
        assert!(matches("[vdso]", "[vdso]"));
        assert!(matches("/bin/[", "/bin/["));
    }
}
