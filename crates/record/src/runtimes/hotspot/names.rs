//! Turns the JVM's internal names into those that a Java programmer writes.

/// Decodes the JVM's modified UTF-8, which encodes each half of a surrogate pair apart.
///
/// Returns `None` for invalid text or control characters, which a freed symbol mostly has.
pub fn decode(mut bytes: &[u8]) -> Option<String> {
    let mut units = Vec::with_capacity(bytes.len());
    while let Some(&first) = bytes.split_off_first() {
        let (bits, followers) = match first {
            0x20..0x7f => (first, 0),
            0xc2..0xe0 => (first & 0x1f, 1),
            0xe0..0xf0 => (first & 0x0f, 2),
            _ => return None,
        };
        let add =
            |unit: u16, &byte: &u8| (byte >> 6 == 2).then(|| unit << 6 | u16::from(byte & 63));
        units.push(bytes.split_off(..followers)?.iter().try_fold(bits.into(), add)?);
    }
    String::from_utf16(&units).ok().filter(|text| !text.is_empty())
}

/// A class's name without the address and the count that a hidden class gets anew in each run.
fn lasting_part(class: &str) -> &str {
    let is_address = |digits: &str| digits.bytes().all(|byte| byte.is_ascii_hexdigit());
    let class = class.rsplit_once("+0x").filter(|it| is_address(it.1)).map_or(class, |it| it.0);
    let uncounted = class.trim_end_matches(|letter: char| letter.is_ascii_digit());
    uncounted.strip_suffix('$').filter(|rest| rest.ends_with("$$Lambda")).unwrap_or(class)
}

/// A method's full name, as in `java.util.HashMap.get`.
pub fn of_method(class: &str, method: &str) -> String {
    format!("{}.{method}", lasting_part(class).replace('/', "."))
}

/// The path of a class's source, as in `java/util/HashMap.java`, or of the class if it names none.
pub fn of_file(class: &str, source: Option<&str>) -> String {
    match (source, class.rsplit_once('/')) {
        (None, _) => format!("{}.class", lasting_part(class)),
        (Some(source), Some((package, _))) if !source.contains('/') => {
            format!("{package}/{source}")
        }
        (Some(source), _) => source.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hidden_classes_have_the_same_name_in_every_run_and_version() {
        for class in ["a/B$$Lambda$14", "a/B$$Lambda$7+0x0000000800c03000", "a/B$$Lambda+0x7f00c0"]
        {
            assert_eq!(of_method(class, "run"), "a.B$$Lambda.run");
            assert_eq!(of_file(class, None), "a/B$$Lambda.class");
        }
        assert_eq!(of_method("a/B$1", "<init>"), "a.B$1.<init>");
    }

    #[test]
    fn a_source_file_is_in_the_folder_of_its_package() {
        assert_eq!(of_file("java/util/Map$Entry", Some("Map.java")), "java/util/Map.java");
        assert_eq!(of_file("Shop", Some("Shop.java")), "Shop.java");
    }

    #[test]
    fn symbols_are_modified_utf8_and_nothing_else() {
        assert_eq!(
            decode(b"gr\xc3\xb6\xed\xa0\xb5\xed\xb1\xa5").as_deref(),
            Some("gr\u{f6}\u{1d465}")
        );
        for garbage in [&b""[..], b"a\0b", b"\xc3", b"\xc3a", b"\xed\xa0\xb5", b"\xf0\x9d\x91\xa5"]
        {
            assert_eq!(decode(garbage), None, "{garbage:?}");
        }
    }
}
