//! Lists with commas, as the values of flags and specifications have them.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};

/// Splits at commas, where `\,` is a literal one. Empty items are dropped.
pub fn split_list(list: &OsStr) -> Vec<OsString> {
    let mut items = Vec::new();
    let mut item = Vec::new();
    for piece in list.as_bytes().split(|&byte| byte == b',') {
        item.extend_from_slice(piece);
        match item.last_mut() {
            Some(last @ b'\\') => *last = b',',
            Some(_) => items.push(OsString::from_vec(std::mem::take(&mut item))),
            None => {}
        }
    }
    // Only a list that ends in a backslash leaves something behind.
    if let Some(last) = item.last_mut() {
        *last = b'\\';
        items.push(OsString::from_vec(item));
    }
    items
}

/// [`split_list`] for text.
pub(crate) fn items_of(list: &str) -> Vec<String> {
    split_list(list.as_ref()).iter().map(|item| item.to_string_lossy().into_owned()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_split_at_unescaped_commas() {
        assert_eq!(split_list(r"a,f(x\, y),,b\".as_ref()), ["a", "f(x, y)", r"b\"]);
    }
}
