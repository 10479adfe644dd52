//! The answers to a lookup of a kernel address.

use operf_profile::Name;

/// The kernel itself, a module, or a family of generated code such as `bpf`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KernelImage {
    /// The name of the module or family; `None` for the kernel itself.
    pub module: Option<Name>,
    /// The address of `_text`, or the module's load address. It is 0 for generated code.
    pub base: u64,
}

/// A function in the running kernel.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KernelSymbol {
    /// The name of the module or family; `None` for the kernel itself.
    pub module: Option<Name>,
    /// The address of `_text`, or the module's load address. It is 0 for generated code.
    pub image_base: u64,
    /// Its symbol.
    pub name: Name,
    /// The address of its first byte.
    pub start: u64,
    /// Its length in bytes.
    pub size: u64,
}
