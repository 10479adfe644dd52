//! Tells whether a program or library is CPython, and which.

use std::ops::Range;

use operf_symbols::{Architecture, Binary, Definition};

use super::layout::PythonLayout;
use super::versions::VERSIONS;

/// The symbols that tell CPython and its version, in the order of [`Symbols::new`].
const SYMBOLS: [&str; 8] = [
    "PyEval_EvalFrameEx",
    "_PyEval_EvalFrameDefault",
    "_PyRuntime",
    "_Py_ForgetReference",
    "PyConfig_Read",
    "PyFrame_GetCode",
    "Py_NewRef",
    "Py_Version",
];
/// The table of offsets at the start of `_PyRuntime` has all that we need within this many bytes.
const PUBLISHED_BYTES: u64 = 512;

/// The definitions of [`SYMBOLS`] in one binary.
struct Symbols {
    old_evaluator: Option<Definition>,
    evaluator: Option<Definition>,
    runtime_state: Option<Definition>,
    /// Only a build with `--with-trace-refs` has this.
    forget_reference: Option<Definition>,
    /// Functions that came with 3.8, 3.9 and 3.10, which do not state their version.
    added_by_version: [Option<Definition>; 3],
    /// The version number, from 3.11 on.
    version: Option<Definition>,
}

impl Symbols {
    fn new(definitions: [Option<Definition>; 8]) -> Self {
        let [
            old_evaluator,
            evaluator,
            runtime_state,
            forget_reference,
            added_by_version @ ..,
            version,
        ] = definitions;
        Self {
            old_evaluator,
            evaluator,
            runtime_state,
            forget_reference,
            added_by_version,
            version,
        }
    }
}

/// One binary of CPython. Addresses are as it was linked.
pub struct Build {
    pub minor: u8,
    pub layout: PythonLayout,
    /// Where `_PyRuntime` is.
    pub state: u64,
    /// The C function that runs bytecode.
    pub evaluator: Range<u64>,
    /// Whether the file is CPython alone, and not a program that has linked it in.
    pub is_alone: bool,
}

/// Whether a file's name is one that CPython gives its program or its library.
pub fn is_named_python(file_name: &[u8]) -> bool {
    let rest = file_name.strip_prefix(b"lib").unwrap_or(file_name).strip_prefix(b"python");
    rest.is_some_and(|rest| matches!(rest, [] | [b'2' | b'3', ..]))
}

/// Whether a binary has the section in which CPython 3.10 and later keep `_PyRuntime`.
pub fn has_runtime_section(binary: &Binary) -> bool {
    binary.section_header(".PyRuntime").is_some()
}

impl Build {
    /// Returns `None` if the binary is no Python, and an error that describes a Python that we
    /// cannot read.
    pub fn examine(binary: &Binary, file_name: &[u8]) -> Option<Result<Self, String>> {
        if file_name.starts_with(b"libpypy") {
            return Some(Err("PyPy".into()));
        }
        let mut symbols = Symbols::new(binary.exported(SYMBOLS));
        if symbols.old_evaluator.is_none() && symbols.evaluator.is_none() {
            if !has_runtime_section(binary) {
                return None;
            }
            // A program that has linked Python in, and loads no extensions, need export nothing.
            symbols = Symbols::new(binary.listed(SYMBOLS));
        }
        Some(Self::of(binary, symbols, is_named_python(file_name)))
    }

    fn of(binary: &Binary, symbols: Symbols, is_alone: bool) -> Result<Self, String> {
        let Symbols { evaluator, runtime_state, .. } = symbols;
        let read = |at: u64, size| binary.read_at(binary.offset_of(at)?, size);
        let stated_version = symbols.version.and_then(|it| read(it.address, 4));
        let minor = match (stated_version.as_deref(), symbols.added_by_version) {
            (Some(&[_, _, minor, 3]), _) => minor,
            (None, [Some(_), Some(_), Some(_)]) => 10,
            (None, [Some(_), Some(_), None]) => 9,
            (None, [Some(_), None, None]) => 8,
            _ if evaluator.is_none() && has_runtime_section(binary) => {
                return Err("a CPython without symbols".into());
            }
            _ => return Err("a CPython from before 3.8".into()),
        };
        let unknown = |kind: &str| format!("{kind} CPython 3.{minor}");
        let version = VERSIONS.iter().find(|version| version.minor == minor);
        let version = version.ok_or_else(|| unknown("the newer"))?;
        let is_ours = matches!(binary.architecture(), Architecture::X86_64 | Architecture::Aarch64);
        if !is_ours {
            return Err(format!("CPython 3.{minor} for neither x86-64 nor arm64"));
        }
        let (evaluator, state) =
            evaluator.zip(runtime_state).ok_or_else(|| unknown("an unusual"))?;
        let layout = match &version.published {
            Some(published) => {
                let table = read(state.address, PUBLISHED_BYTES).unwrap_or_default();
                published.apply(&table, version.layout).map_err(unknown)?
            }
            // Such a build has two more pointers at the head of each object.
            None if symbols.forget_reference.is_some() => {
                return Err(unknown("a --with-trace-refs"));
            }
            None => version.layout,
        };
        Ok(Self {
            minor,
            layout,
            state: state.address,
            evaluator: evaluator.address..evaluator.address.saturating_add(evaluator.size),
            is_alone,
        })
    }
}
