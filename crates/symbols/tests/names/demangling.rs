//! The spelling of demangled names.

use operf_symbols::{Demangling, demangle};

fn check(style: Demangling, cases: &[(&str, &str)]) {
    for (symbol, expected) in cases {
        assert_eq!(str::from_utf8(&demangle(symbol.as_bytes(), style)).unwrap(), *expected);
    }
}

#[test]
fn cxx_is_spelt_as_cxxfilt_spells_it() {
    let cases = [
        ("_ZZ4mainENKUlvE_clEv", "main::{lambda()#1}::operator()() const"),
        ("_Z1fSt6vectorIiSaIiEE@plt", "f(std::vector<int, std::allocator<int> >)@plt"),
        ("_Z1fv.isra.0.cold", "f() [clone .isra.0] [clone .cold]"),
        ("_ZN1AILj4ELln2EJEE1fEv", "A<4u, -2l>::f()"),
        ("_ZN1AC2IiEET_b", "A::A<int>(int, bool)"),
        ("_Z1fSt8functionIFviEE", "f(std::function<void (int)>)"),
        ("_ZNSo5flushEv", "std::basic_ostream<char, std::char_traits<char> >::flush()"),
        ("_ZNSoD1Ev", "std::basic_ostream<char, std::char_traits<char> >::~basic_ostream()"),
        ("_Z1fPK1ARKNS_1BE", "f(A const*, A::B const&)"),
        ("_Z1fP1APNS_1BE", "f(A*, A::B*)"),
        (
            "_Z1fIcEN1AIXsrSt9__is_charIT_E7__valueEE4typeES2_S3_",
            "A<std::__is_char<char>::__value>::type f<char>(char, std::__is_char<char>)",
        ),
        ("i", "i"),
    ];
    check(Demangling::Normal, &cases);
    check(Demangling::None, &[("_Z1fv", "_Z1fv")]);
}

#[test]
fn rust_loses_its_hashes() {
    let cases = [
        ("_ZN4mill5grind17h0123456789abcdefE.llvm.123", "mill::grind"),
        ("_RINvNtCs1234_4mill6stones5grindmEB4_", "mill::stones::grind::<u32>"),
    ];
    check(Demangling::Normal, &cases);
}

#[test]
fn the_smart_form_drops_only_defaults() {
    let cases = [
        ("_ZN12_GLOBAL__N_11fEPKSt6vectorIiSaIiEE", "f(vector<int> const*)"),
        ("_Z1fNSt7__cxx114listIlSaIlEEERSo", "f(__cxx11::list<long>, ostream&)"),
        ("_Z1fSt3setIiSt7greaterIiESaIiEE", "f(set<int, greater<int>>)"),
        ("_Z1fN9__gnu_cxx17__normal_iteratorIPiSt6vectorIiSaIiEEEE", "f(vector<int>::iterator)"),
        ("_ZNSolsEi", "ostream::operator<<(int)"),
    ];
    check(Demangling::Smart, &cases);
}

#[test]
fn names_that_nest_or_double_without_end_stay_mangled() {
    let digits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ".chars();
    let doubling: String = digits.map(|digit| format!("S_IS{digit}_S{digit}_E")).collect();
    for name in [format!("_Z1f{}i", "P".repeat(50_000)), format!("_Z1f1AIiE{doubling}")] {
        check(Demangling::Smart, &[(&name, &name)]);
    }
}
