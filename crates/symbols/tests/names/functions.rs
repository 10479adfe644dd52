//! Names from ELF symbol tables, and files that change under them.

use super::*;

fn check_layout(flags: &str) {
    let scratch = Scratch::default();
    scratch.cc("p", PROGRAM, flags);
    let table = table(&scratch, "p");
    for name in ["hidden", "shown", "main"] {
        let address = address(&scratch, "p", name);
        assert_eq!(name_at(&table, address + 4).as_deref(), Some(name), "{flags}");
        assert!(table.functions().any(|f| f.address == address && f.name == name.into()));
    }
}

#[test]
fn functions_are_named_with_or_without_pie() {
    ["-pie -fpie", "-no-pie"].into_iter().for_each(check_layout);
}

#[test]
#[ignore = "needs lld, mold, gold and the static and 32-bit C libraries"]
fn functions_are_named_in_every_linkers_layout() {
    let flags = ["-fuse-ld=lld", "-fuse-ld=mold", "-fuse-ld=gold", "-static"];
    flags.into_iter().chain(cfg!(target_arch = "x86_64").then_some("-m32")).for_each(check_layout);
}

#[test]
fn dynamic_symbols_are_found_without_section_headers() {
    for hash in ["gnu", "sysv"] {
        let scratch = Scratch::default();
        let path = scratch.cc("p", PROGRAM, &format!("-rdynamic -Wl,--hash-style={hash}"));
        let mut bytes = std::fs::read(path).unwrap();
        bytes[0x28..0x30].fill(0);
        scratch.write("bare", bytes);
        let table = table(&scratch, "bare");
        for (name, found) in [("main", Some("main")), ("shown", Some("shown")), ("hidden", None)] {
            assert_eq!(name_at(&table, address(&scratch, "p", name)).as_deref(), found);
        }
        assert!(table.functions().any(|function| function.name == "puts@plt".into()));
    }
}

#[test]
fn sizes_nesting_and_aliases_decide_the_name() {
    let scratch = Scratch::default();
    let assembly = "
        .text; .balign 16
        .globl __outer, strong; .weak outer, feeble
        local: __outer: outer: .skip 16
        inner: .skip 8
        label: .skip 40
        .size local, 64; .size __outer, 64; .size outer, 64; .size inner, 4
        .skip 16
        feeble: strong: .skip 16
        .size feeble, 16; .size strong, 16
        .globl sizeless; .type sizeless, %function
        sizeless: .skip 128
        .cfi_startproc; .skip 64; .cfi_endproc";
    scratch.write("a.s", format!("{assembly}\n"));
    scratch.sh("cc -shared -nostdlib a.s -o a.so; cc -s -shared -nostdlib a.s -o stripped.so");
    let (full, start) = (table(&scratch, "a.so"), address(&scratch, "a.so", "local"));
    let names = [0, 16, 20, 24, 64, 80, 100, 230].map(|at| name_at(&full, start + at));
    let names = names.map(Option::unwrap_or_default);
    assert_eq!(names, ["outer", "inner", "outer", "outer", "", "strong", "sizeless", ""]);
    assert_eq!(name_at(&table(&scratch, "stripped.so"), start + 200), None);
}

#[test]
#[cfg(target_arch = "x86_64")]
fn a_vdso_body_takes_the_name_of_the_only_jump_to_it() {
    let scratch = Scratch::default();
    let jump = |name, to| format!(".globl {name}; {name}: jmp {to}; .size {name}, .-{name}\n");
    let body = |name| format!("{name}: .cfi_startproc; .skip 200; .cfi_endproc\n");
    let parts = [body("own"), body("both"), jump("a", "own"), jump("b", "both"), jump("c", "both")];
    scratch.write("v.s", parts.concat());
    scratch.sh("cc -shared -nostdlib v.s -o full; strip full -o vdso");
    let vdso = Binary::from_bytes(std::fs::read(scratch.path("vdso")).unwrap()).unwrap();
    let vdso = SymbolTable::load(Arc::new(vdso), &search(&scratch));
    assert_eq!(name_at(&vdso, address(&scratch, "full", "own") + 199).unwrap(), "a");
    assert_eq!(name_at(&vdso, address(&scratch, "full", "both")), None);
}

#[test]
fn only_a_change_of_content_makes_another_file() {
    for flags in ["-Wl,--build-id", "-Wl,--build-id=none"] {
        let scratch = Scratch::default();
        let binary = open(&scratch.cc("p", PROGRAM, flags));
        let other = open(&scratch.cc("q", &PROGRAM.replace("sink = n", "sink = 7"), flags));
        scratch.sh("cp p copy; touch -d 2001-01-01 p copy; chmod 700 p; mv p moved");
        assert!(binary.is_unchanged());
        assert!(open(&scratch.path("copy")).is_same_as(binary.identity()));
        assert!(!other.is_same_as(binary.identity()));
        scratch.sh("cat q > moved");
        assert!(!binary.is_unchanged());
    }
}

#[test]
fn names_are_not_read_from_a_rewritten_file() {
    let scratch = Scratch::default();
    let long = |letter: &str| format!("{PROGRAM} void {}(void) {{}}", letter.repeat(300_000));
    scratch.cc("p", &long("a"), "");
    scratch.cc("q", &long("b").replace("shown", "wrong"), "");
    let (asked, unasked) = (table(&scratch, "p"), table(&scratch, "p"));
    let shown = address(&scratch, "p", "shown");
    assert_eq!(name_at(&asked, shown).unwrap(), "shown");
    scratch.sh("cat q > p");
    assert_eq!(name_at(&asked, shown).unwrap(), "shown");
    assert_eq!(name_at(&unasked, shown), None);
}

#[test]
fn a_fifo_is_refused() {
    let scratch = Scratch::default();
    scratch.sh("mkfifo pipe");
    let pipe = scratch.path("pipe");
    // A plain `open` of a FIFO waits for a writer, so it happens on a thread that we can abandon.
    let opening = std::thread::spawn(move || Binary::open(&pipe).err());
    operf_test_support::wait_until("the FIFO is refused", || opening.is_finished());
    let error = opening.join().unwrap().unwrap();
    assert_eq!(error.to_string(), "not a regular file");
}
