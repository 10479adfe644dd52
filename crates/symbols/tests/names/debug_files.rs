//! The search for separate debug files.

use super::*;

fn split(flags: &str) -> (Scratch, u64) {
    let scratch = Scratch::default();
    scratch.cc("full", PROGRAM, flags);
    scratch.sh("objcopy --only-keep-debug full p.debug; strip full -o p");
    let hidden = address(&scratch, "full", "hidden");
    (scratch, hidden)
}

fn is_found_at(scratch: &Scratch, place: &str, hidden: u64) -> bool {
    scratch.sh(&format!("mkdir -p $(dirname {place}); mv p.debug {place}"));
    let is_named = name_at(&table(scratch, "p"), hidden).is_some_and(|name| name == "hidden");
    assert_eq!(source(scratch, "p").line(hidden).is_some(), is_named);
    scratch.sh(&format!("mv {place} p.debug"));
    is_named
}

#[test]
#[ignore = "needs objcopy"]
fn a_build_id_leads_to_the_debug_file() {
    let (scratch, hidden) = split("-Wl,--build-id=0xabcdef12");
    let places = ["root/usr/lib/debug/.build-id/ab/cdef12.debug", "cache/abcdef12/debuginfo"];
    assert!(places.iter().all(|place| is_found_at(&scratch, place, hidden)));
    scratch.cc("p.debug", PROGRAM, "-Wl,--build-id=0xabcdef13");
    assert!(!is_found_at(&scratch, places[0], hidden));
}

#[test]
#[ignore = "needs objcopy"]
fn a_debuglink_leads_to_the_file_with_its_checksum() {
    let (scratch, hidden) = split("-Wl,--build-id=none");
    scratch.sh("cp p.debug linked; objcopy --add-gnu-debuglink=linked p; rm linked");
    let global = format!("root/usr/lib/debug{}/linked", scratch.dir().display());
    for place in ["linked", ".debug/linked", &global] {
        assert!(is_found_at(&scratch, place, hidden), "{place}");
    }
    scratch.sh("echo >> p.debug");
    assert!(!is_found_at(&scratch, "linked", hidden));
}

#[test]
#[ignore = "needs objcopy and xz"]
fn mini_debug_info_adds_to_the_dynamic_symbols() {
    let (scratch, hidden) = split("-rdynamic");
    scratch.sh("objcopy -S -K hidden p.debug m; xz m; objcopy --add-section .gnu_debugdata=m.xz p");
    let table = table(&scratch, "p");
    assert_eq!(name_at(&table, hidden).unwrap(), "hidden");
    assert_eq!(name_at(&table, address(&scratch, "full", "shown")).unwrap(), "shown");
}
