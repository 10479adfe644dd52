//! Tests of shortened names, in each language.

use super::*;

#[track_caller]
fn expect(name: &str, forms: &[&str]) {
    assert_eq!(shorter_forms(name), forms);
}

#[track_caller]
fn expect_shortest(name: &str, shortest: &str) {
    assert_eq!(shorter_forms(name).last().map_or(name, String::as_str), shortest);
}

#[test]
fn parameters_go_first_then_template_arguments_then_namespaces() {
    expect(
        "llvm::detail::Model<llvm::Function, llvm::GVNPass, llvm::Manager<llvm::Function> >::run(llvm::Function&) const",
        &[
            "llvm::detail::Model<llvm::Function, llvm::GVNPass, llvm::Manager<llvm::Function> >::run",
            "llvm::detail::Model<Function, GVNPass, Manager>::run",
            "llvm::detail::Model::run",
            "detail::Model::run",
            "Model::run",
        ],
    );
}

#[test]
fn dotted_names_lose_packages_and_locals_but_never_their_class() {
    expect("java.util.HashMap.get", &["util.HashMap.get", "HashMap.get"]);
    expect("java.util.HashMap.<init>", &["util.HashMap.<init>", "HashMap.<init>"]);
    expect("Cart.total.<locals>.<lambda>", &["Cart.total.<lambda>"]);
    for name in ["<module>", "Cart.total", "parse.part.0.cold", "(anonymous app.js:4:13)"] {
        expect(name, &[]);
    }
}

#[test]
fn operators_are_not_taken_for_brackets() {
    for operator in ["<", ">", "<<", ">>", "<=", ">=", "<=>", "->", "()", "[]", ",", "/", ">>="] {
        let name = format!("shop::Key::operator{operator}(shop::Key const&) const");
        expect_shortest(&name, &format!("Key::operator{operator}"));
    }
    expect_shortest("bool std::operator< <char>(std::s<char> const&)", "std::operator<");
    expect_shortest("a::B::operator std::vector<int>() const", "B::operator std::vector<int>");
    expect_shortest("operator new[](unsigned long)", "operator new[]");
    expect_shortest("operator/(Big, Big)", "operator/");
    expect_shortest("a::call<&a::K::operator>, (1>2)>::run(int)", "call::run");
    expect_shortest("a::cooperator<int>::run(int)", "cooperator::run");
}

#[test]
fn return_types_qualifiers_and_lambdas_keep_the_function() {
    expect_shortest("std::v<int>::iterator std::find<I, int>(I, I, int const&)", "std::find");
    expect(
        "std::sort<a::It<int>, main()::<lambda(auto:1&)> >",
        &["std::sort<It, {lambda}>", "std::sort"],
    );
    expect_shortest("decltype(f(x)) apply<F>(F&&)", "apply");
    expect_shortest(
        "(anonymous namespace)::Parser::next(int) [clone .cold]",
        "Parser::next [clone .cold]",
    );
    expect_shortest("non-virtual thunk to Shape::draw()", "non-virtual thunk to Shape::draw");
    expect_shortest(
        "db::Table::scan(int) const::{lambda(db::Row const&)#2}::operator()(db::Row const&) const",
        "Table::scan::{lambda#2}::operator()",
    );
}

#[test]
fn rust_keeps_the_type_that_implements() {
    expect(
        "<alloc::vec::Vec<T,A> as core::ops::drop::Drop>::drop",
        &["<Vec as Drop>::drop", "Vec::drop"],
    );
    expect_shortest(
        "<rustc_middle::ty::TyCtxt>::query::<fn(u8) -> a::B>::{closure#0}",
        "TyCtxt::query::{closure#0}",
    );
    expect_shortest("core::fmt::num::<impl core::fmt::Display for u8>::fmt", "u8::fmt");
    expect_shortest("<&a::B as a::C>::run", "&B::run");
    expect(
        "core::ptr::drop_in_place<alloc::vec::Vec<u8>>",
        &["core::ptr::drop_in_place<Vec>", "core::ptr::drop_in_place", "ptr::drop_in_place"],
    );
}

#[test]
fn other_languages_lose_packages_and_folders() {
    expect_shortest("example.org/shop/cart.(*Cart).Total", "cart.(*Cart).Total");
    expect_shortest("long org.shop.Cart.total(java.util.List, int)", "Cart.total");
    expect_shortest("JS:*render /srv/app/lib/page.js:10:3", "JS:*render page.js:10:3");
    expect_shortest("total (/srv/shop/cart.py:7)", "total (cart.py:7)");
    for whole in ["main", "sum.isra.0", "[kernel]", "<module>", "broken<(", ""] {
        expect(whole, &[]);
    }
}

#[test]
fn all_copies_of_a_function_have_one_plain_name() {
    let names = [
        ("int* std::find<int*, int>(int*, int*, int const&)", "std::find", "find"),
        ("db::Table<int>::name[abi:cxx11]() const [clone .cold]", "db::Table::name", "Table::name"),
        ("<alloc::vec::Vec<T> as core::ops::Drop>::drop", "alloc::vec::Vec::drop", "Vec::drop"),
        ("sum.part.0.isra.1.cold", "sum", "sum"),
        ("example.org/cart.(*Cart).Total[go.shape.int]", "example.org/cart.(*Cart).Total", "Total"),
        ("long org.shop.Cart.total(int)", "org.shop.Cart.total", "Cart.total"),
        ("JS:~render /srv/page.js:10:3", "render /srv/page.js:10:3", "render"),
        ("py::total:/srv/cart.py", "py::total:/srv/cart.py", "total"),
        ("[waiting for cpu]", "[waiting for cpu]", "[waiting for cpu]"),
    ];
    for (name, plain, bare) in names {
        assert_eq!(plain_name(name), plain);
        assert!(bare_names(plain).any(|it| it == bare), "{plain}");
    }
    assert!(bare_names("render /srv/page.js").all(|it| it.starts_with("render")));
}
