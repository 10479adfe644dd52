//! Fits names and paths into a number of columns.

pub use operf_analysis::shorter_forms;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

const ELLIPSIS: char = '…';

/// The longest form of a function's name that takes at most `width` columns. If none does, the
/// shortest loses its end.
pub fn fit(name: &str, width: usize) -> String {
    if name.width() <= width {
        return name.into();
    }
    if name.starts_with('/') {
        return fit_path(name, width);
    }
    let forms = shorter_forms(name);
    let best = forms.iter().find(|form| form.width() <= width).or(forms.last());
    fit_text(best.map_or(name, String::as_str), width)
}

/// The start of any text, in at most `width` columns.
pub fn fit_text(text: &str, width: usize) -> String {
    if text.width() <= width {
        return text.into();
    }
    cut(text.chars(), width).into_iter().collect()
}

/// The end of a path, in at most `width` columns.
pub fn fit_path(path: &str, width: usize) -> String {
    if path.width() <= width {
        return path.into();
    }
    cut(path.chars().rev(), width).into_iter().rev().collect()
}

/// The start and the end of any text, in at most `width` columns.
pub fn fit_middle(text: &str, width: usize) -> String {
    if text.width() <= width {
        return text.into();
    }
    let mut start = cut(text.chars(), width / 3);
    // The end brings its own ellipsis.
    start.pop();
    let start = String::from_iter(start);
    let end = fit_path(text, width - start.width());
    start + &end
}

/// The first characters and an ellipsis, which together take at most `width` columns.
fn cut(characters: impl Iterator<Item = char>, width: usize) -> Vec<char> {
    let mut used = 0;
    let kept = characters.take_while(|character| {
        used += character.width().unwrap_or(0);
        used < width
    });
    kept.chain((width > 0).then_some(ELLIPSIS)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fitting_takes_the_longest_form_and_keeps_the_end_of_a_path() {
        let name = "shop::Cart<int>::total(int)";
        let fitted = [99, 26, 17, 11, 8].map(|width| fit(name, width));
        assert_eq!(
            fitted,
            [name, "shop::Cart<int>::total", "shop::Cart::total", "Cart::total", "Cart::t…"]
        );
        assert_eq!(fit("/usr/lib/libc.so.6", 11), "…/libc.so.6");
        assert_eq!(fit_middle("cc1 a.c b.c c.c last.c", 12), "cc1…c last.c");
        assert_eq!(fit("日本語の名前", 6), "日本…");
    }

    #[test]
    fn any_text_fits_any_width() {
        let parts = [
            "<", ">", "(", ")", "{", "}", "[", "]", "::", " ", ",", "operator", "é", "日", "a.b",
            "/", "-", "impl ", "&",
        ];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..50_000 {
            let name: String =
                (0..random.usize(..10)).map(|_| parts[random.usize(..parts.len())]).collect();
            let width = random.usize(..12);
            assert!(fit(&name, width).width() <= width, "{name} in {width}");
        }
    }
}
