//! Source lines and inlined calls from DWARF.

use super::*;

/// The deepest chain in a function, as `name:line<call`.
fn deepest_chain(scratch: &Scratch, symbol: &str) -> Vec<String> {
    let (source, start) = (source(scratch, "p"), address(scratch, "p", symbol));
    let chain = (start..start + 12).map(|at| source.inlined(at)).max_by_key(Vec::len).unwrap();
    let describe = |f: operf_symbols::InlinedFunction| {
        format!("{}:{}<{}", f.name, f.line.unwrap().line, f.call.unwrap().line)
    };
    chain.into_iter().map(describe).collect()
}

fn check(flags: &str, afterwards: &str) {
    let scratch = Scratch::default();
    scratch.cc("p", PROGRAM, flags);
    scratch.sh(afterwards);
    let line = source(&scratch, "p").line(address(&scratch, "p", "main")).expect(afterwards);
    assert_eq!((line.file.as_path(), line.line), (scratch.path("p.c").as_path(), 7));
    assert_eq!(
        deepest_chain(&scratch, "hidden"),
        ["leaf:3<4", "middle:4<5"],
        "{flags} {afterwards}"
    );
}

#[test]
fn lines_and_inlined_calls_come_from_each_version_of_dwarf() {
    (2..=5).for_each(|version| check(&format!("-gdwarf-{version}"), ""));
}

#[test]
#[ignore = "needs objcopy with zstd, dwp and dwz"]
fn dwarf_may_be_compressed_split_or_shared() {
    for method in ["zlib", "zlib-gnu", "zstd"] {
        check("", &format!("objcopy --compress-debug-sections={method} p"));
    }
    check("-gdwarf-4 -gsplit-dwarf", "");
    check("-gdwarf-5 -gsplit-dwarf", "");
    check("-gdwarf-4 -gsplit-dwarf", "dwp -e p; rm *.dwo");
    check("", "cp p q; dwz -m shared p q");
    check("", "cp p q; dwz -5 -m shared p q");
}

#[test]
#[ignore = "needs g++"]
fn an_inlined_function_without_a_symbol_keeps_its_scope() {
    let scratch = Scratch::default();
    let program = "volatile int sink;
        namespace geo { namespace { struct Box { static void put(int n) { sink = n; } }; } }
        int main(int n, char **) { geo::Box::put(n); }";
    scratch.write("p.cc", program);
    for flags in ["", "-flto"] {
        scratch.sh(&format!("g++ -O2 -g {flags} p.cc -o p"));
        assert_eq!(deepest_chain(&scratch, "main"), ["geo::(anonymous namespace)::Box::put:2<3"]);
    }
}

#[test]
fn discarded_code_lends_no_lines() {
    let scratch = Scratch::default();
    let program = format!("{PROGRAM}void unused(void) {{\n{}}}", "leaf(1);\n".repeat(9000));
    scratch.cc("p", &program, "-fpie -pie -ffunction-sections -Wl,--gc-sections");
    let source = source(&scratch, "p");
    assert_eq!(source.line(address(&scratch, "p", "main")).unwrap().line, 7);
    assert_eq!(source.line(address(&scratch, "p", "_start")), None);
    assert_eq!(source.inlined(address(&scratch, "p", "main")), []);
}
