//! Names and lines of programs that the tests build, and of made-up kernels and JIT files.

mod damage;
mod debug_files;
mod demangling;
mod functions;
mod go;
mod jit;
mod kernel;
mod lines;
mod stubs;

use std::path::Path;
use std::sync::Arc;

use operf_symbols::{Binary, DebugSearch, SourceMap, SymbolTable};
use operf_test_support::Scratch;

const PROGRAM: &str = "#include <stdio.h>
volatile int sink;
static inline __attribute__((always_inline)) void leaf(int n) { sink = n; }
static inline __attribute__((always_inline)) void middle(int n) { leaf(n); }
static __attribute__((noinline)) void hidden(int n) { middle(n); }
__attribute__((noinline)) void shown(int n) { hidden(n); puts(\"x\"); }
int main(int n, char **words) { shown(n); return 0; }
";

fn open(path: &Path) -> Arc<Binary> {
    Arc::new(Binary::open(path).unwrap())
}

fn search(scratch: &Scratch) -> DebugSearch {
    DebugSearch::new([scratch.path("root"), "/".into()])
        .with_debuginfod_cache(scratch.path("cache"))
}

fn table(scratch: &Scratch, file: &str) -> SymbolTable {
    SymbolTable::load(open(&scratch.path(file)), &search(scratch))
}

fn source(scratch: &Scratch, file: &str) -> SourceMap {
    SourceMap::load(open(&scratch.path(file)), &search(scratch))
}

/// Where `nm` says that a symbol is.
fn address(scratch: &Scratch, file: &str, symbol: &str) -> u64 {
    let listing = scratch.sh(&format!("nm {file}")).stdout;
    let line = listing.lines().find(|line| line.ends_with(&format!(" {symbol}"))).expect(symbol);
    u64::from_str_radix(line.split(' ').next().unwrap(), 16).unwrap()
}

fn name_at(table: &SymbolTable, address: u64) -> Option<String> {
    Some(table.lookup(table.binary().offset_of(address)?)?.name.to_string())
}
