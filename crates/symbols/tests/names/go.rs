//! Names and frame sizes from Go's `pclntab`.

use operf_symbols::GoTable;

use super::*;

#[test]
#[ignore = "needs go and lld"]
fn stripped_go_programs_keep_their_names_and_frames() {
    let scratch = Scratch::default();
    scratch.write(
        "p.go",
        "package main\n//go:noinline\nfunc work() { println(1) }\nfunc main() { work() }\n",
    );
    let external = "-buildmode=pie -ldflags '-linkmode=external -extldflags=-fuse-ld=lld'";
    for flags in ["", "-buildmode=pie", external] {
        scratch.sh(&format!(
            "GOCACHE=$PWD/go GOPATH=$PWD/path go build {flags} -o full p.go; strip full -o p"
        ));
        let (table, work) = (table(&scratch, "p"), address(&scratch, "full", "main.work"));
        let offset = table.binary().offset_of(work).unwrap();
        let found = table.lookup(offset).expect(flags);
        assert_eq!(found.name, "main.work".into());
        let go = GoTable::load(table.binary()).unwrap();
        assert_eq!(go.frame(work).unwrap().size, 0);
        assert!(go.frame(work + found.size / 2).unwrap().size > 0);
        let frame = |name| go.frame(address(&scratch, "full", name)).unwrap();
        assert!(frame("runtime.goexit.abi0").is_top && !frame("main.work").is_top);
        assert!(frame("runtime.systemstack.abi0").writes_sp && !frame("main.work").writes_sp);
    }
}

/// Assembles a table with one function, in the layout that `magic` stands for.
pub fn made_up(scratch: &Scratch, magic: u32) {
    let parts = "names-t, moves-t, moves-t, moves-t, index-t";
    let (header, index, entry, base) = match magic {
        0xffff_fffb => ("".into(), ".quad f, record-t, f+64", ".quad f", ["t", "t"]),
        0xffff_fffa => {
            (format!(", 0, {parts}"), ".quad f, record-index, f+64", ".quad f", ["names", "moves"])
        }
        _ => {
            (format!(", 0, f, {parts}"), ".long 0, record-index, 64", ".long 0", ["names", "moves"])
        }
    };
    let first_line = if magic == 0xffff_fff1 { ".long 0" } else { "" };
    let [names, moves] = base;
    let assembly = format!(
        ".text; .globl _start; _start: f: .skip 64
        .section .gopclntab, \"a\"
        t: .long {magic}; .byte 0, 0, 1, 8; .quad 1 {header}
        index: {index}
        record: {entry}; .long name-{names}, 0, 0, move-{moves}, 0, 0, 0, 0; {first_line}; .byte 0, 1, 0, 0
        names: .byte 0; name: .asciz \"main.f\"
        moves: .byte 0; move: .byte 2, 4, 48, 28, 0\n"
    );
    scratch.write("go.s", assembly);
    scratch.sh("cc -s -static -nostdlib go.s -o go");
}

#[test]
fn every_layout_of_the_table_is_read() {
    for magic in [0xffff_fffb, 0xffff_fffa, 0xffff_fff0, 0xffff_fff1] {
        let scratch = Scratch::default();
        made_up(&scratch, magic);
        let table = table(&scratch, "go");
        let start = table.binary().entry();
        assert_eq!(name_at(&table, start + 31).unwrap(), "main.f");
        assert_eq!(name_at(&table, start + 32), None);
        let frame = GoTable::load(table.binary()).unwrap().frame(start + 4).unwrap();
        assert_eq!((frame.size, frame.is_top), (24, magic != 0xffff_fffb));
    }
}
