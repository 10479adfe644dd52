//! Where samples fall: images, their functions and locations, and stacks of locations.

use crate::{Address, Aliases, FileOffset, Name, Pid, define_id};

define_id!(
    /// A row of [`Profile::images`](crate::Profile::images).
    pub ImageId
);
define_id!(
    /// A row of [`Profile::functions`](crate::Profile::functions).
    pub FunctionId
);
define_id!(
    /// A row of [`Profile::locations`](crate::Profile::locations).
    pub LocationId
);
define_id!(
    /// A row of [`Profile::stacks`](crate::Profile::stacks).
    pub StackId
);

/// Something that holds code: a program, a library, the kernel, a module or anonymous memory.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Image {
    /// The path as the process saw it, or OProfile's name for code without a file: `/no-vmlinux`,
    /// `/ext4`, `anon`.
    pub path: Name,
    /// What sort of code it holds.
    pub kind: ImageKind,
    /// Tells whether a file found later is the one that ran.
    pub identity: FileIdentity,
    /// Where its functions' names come from.
    pub naming: Naming,
}

impl Image {
    /// The path of the kernel when no file was given for it.
    pub const NO_VMLINUX: &str = "/no-vmlinux";

    /// The path of the kernel when its own list of symbols was given in place of a file.
    pub const KALLSYMS: &str = "/proc/kallsyms";

    /// The path of an image or application when an imported file has only function names.
    pub const NO_IMAGE: &str = "/no-image";

    /// The most bytes that the kernel keeps of a thread's name, which it calls `comm`.
    pub const COMM_LENGTH: usize = 15;

    /// An image with no file behind it, whose names are all in the profile.
    pub fn without_file(path: impl Into<Name>, kind: ImageKind) -> Self {
        Self { path: path.into(), kind, identity: FileIdentity::default(), naming: Naming::Stored }
    }

    /// The kernel, with no file given for it.
    pub fn kernel() -> Self {
        Self::without_file(Self::NO_VMLINUX, ImageKind::Kernel)
    }

    /// The module that the kernel calls `name`.
    pub fn module(name: &[u8]) -> Self {
        Self::without_file([b"/", name].concat(), ImageKind::Module)
    }

    /// Whether it is [`Self::NO_IMAGE`].
    pub fn is_no_image(&self) -> bool {
        self.path.as_bytes() == Self::NO_IMAGE.as_bytes()
    }

    /// Whether a runtime gives this path to source that is in no file, such as Python's `<string>`
    /// and Node's `node:fs` and `[eval]`.
    pub fn is_pseudo_file(path: &[u8]) -> bool {
        matches!(path, [b'<', .., b'>'] | [b'[', ..]) || path.starts_with(b"node:")
    }

    /// The last component of the path. A name that is no path is kept whole, such as that of the
    /// kernel thread `kworker/0:1`.
    pub fn short_name(&self) -> &[u8] {
        let (whole, last) = (self.path.as_bytes(), self.path.base_name());
        let is_thread = self.kind == ImageKind::Label
            && whole.len() <= Self::COMM_LENGTH
            && whole.first().is_some_and(u8::is_ascii_alphabetic)
            && last.iter().any(u8::is_ascii_digit);
        let is_pseudo_file = self.kind == ImageKind::Source && Self::is_pseudo_file(whole);
        if is_thread || is_pseudo_file { whole } else { last }
    }

    /// The name in reports: the path, and for anonymous memory also its process and range.
    pub fn recorded_name(&self) -> Name {
        // A fleet has the JIT code of all processes in one image, which has no range.
        let ImageKind::Anonymous { tgid, start, last: last @ Address(1..) } = self.kind else {
            return self.path.clone();
        };
        let range = format!(" (tgid:{tgid} range:{start:#x}-{last:#x})");
        [self.path.as_bytes(), range.as_bytes()].concat().into()
    }
}

/// The kinds of image. Each has its own rule for what the offsets of its locations count from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ImageKind {
    /// A program or library. Offsets are positions in the file.
    File,
    /// The kernel. Offsets count from `_text`, or are plain addresses if that was hidden.
    Kernel,
    /// A kernel module, or code that the kernel generated. Offsets count from its load address.
    Module,
    /// The kernel's library in user space. Offsets are positions in it.
    Vdso,
    /// Memory with no file, such as JIT code. Offsets count from `start`.
    Anonymous {
        /// The process.
        tgid: Pid,
        /// The first address.
        start: Address,
        /// The last address, inclusive.
        last: Address,
    },
    /// A source file of a runtime such as Python or Java. It has no offsets: its functions are
    /// [`FunctionKind::Named`], and its locations are their lines.
    Source,
    /// Only a name: an application known by its `comm`, or `[unknown]` for addresses in no mapping.
    Label,
    /// A pseudo-image for a [`Marker`]. It has one function, named like the image.
    Marker(Marker),
}

impl ImageKind {
    /// Whether the code runs in kernel mode.
    pub fn is_kernel(self) -> bool {
        matches!(self, Self::Kernel | Self::Module)
    }
}

/// A frame that is no call, but a remark about the stack, such as `[truncated]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Marker {
    /// The outermost frame of a stack whose further callers could not be found.
    Truncated,
    /// Stands for frames that were dropped to stay within the memory budget.
    Pruned,
    /// The innermost frame of a thread that slept.
    Blocked,
    /// The innermost frame of a thread that could have run, but had no CPU.
    WaitingForCpu,
    /// The only frame for time of a thread that no sample accounts for.
    Unsampled,
    /// Stands for a runtime's frames that had changed before they could be read.
    Torn,
}

impl Marker {
    /// The frame's name.
    pub fn name(self) -> &'static str {
        match self {
            Self::Truncated => "[truncated]",
            Self::Pruned => "[pruned]",
            Self::Blocked => "[blocked]",
            Self::WaitingForCpu => "[waiting for cpu]",
            Self::Unsampled => "[unsampled]",
            Self::Torn => "[torn]",
        }
    }

    /// The marker whose frame has this name.
    pub fn named(name: &[u8]) -> Option<Self> {
        let all = [
            Self::Truncated,
            Self::Pruned,
            Self::Blocked,
            Self::WaitingForCpu,
            Self::Unsampled,
            Self::Torn,
        ];
        all.into_iter().find(|marker| marker.name().as_bytes() == name)
    }
}

/// What is known of the file that ran. Any part may be missing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct FileIdentity {
    /// The GNU build id; empty if there is none.
    pub build_id: Vec<u8>,
    /// The length in bytes.
    pub size: Option<u64>,
    /// The modification time, in seconds since the epoch.
    pub mtime: Option<i64>,
    /// For a file without a build id: a checksum of its headers and of parts of its code.
    pub fingerprint: Option<u32>,
}

/// Where the names of an image's functions come from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Naming {
    /// They were looked up while recording, and are in the profile.
    Stored,
    /// The profile has only offsets, and a report must look the names up in the image's file.
    FromFile,
    /// The recorder could not read the file, for this reason.
    Unavailable(String),
}

/// A named range of an image.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Function {
    /// The image that holds it.
    pub image: ImageId,
    /// Its symbol, still mangled.
    pub name: Name,
    /// Its first byte.
    pub start: FileOffset,
    /// Its length in bytes; 0 if unknown.
    pub size: u64,
    /// The link-time address of its first byte, which is what a disassembler shows.
    pub address: u64,
    /// Whether `start`, `size` and `address` are known.
    pub kind: FunctionKind,
    /// Its source file, if the profile states one. Otherwise its binary's debug information may.
    pub source: Option<FunctionSource>,
    /// The other symbols of the same code.
    pub aliases: Aliases,
}

/// How a function is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FunctionKind {
    /// As machine code at a place in its image.
    Compiled,
    /// By its name alone, as in folded stacks. Its locations are told apart by their lines.
    Named,
}

/// Where a function is written.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FunctionSource {
    /// The path at the time of compiling.
    pub file: Name,
    /// The line of its heading, from 1; 0 if unknown.
    pub first_line: u32,
}

impl Function {
    /// A function of machine code. If `start` and `size` are both 0, it is [`FunctionKind::Named`].
    pub fn new(image: ImageId, name: Name, start: FileOffset, size: u64, address: u64) -> Self {
        let has_place = start.0 != 0 || size != 0;
        let kind = if has_place { FunctionKind::Compiled } else { FunctionKind::Named };
        Self { image, name, start, size, address, kind, source: None, aliases: Aliases::default() }
    }

    /// A function of which only the name is known.
    pub fn named(image: ImageId, name: Name) -> Self {
        Self::new(image, name, FileOffset(0), 0, 0)
    }

    /// A function that starts at `first_line` of `file`, which is the path of its [`ImageKind::Source`].
    pub fn in_source(image: ImageId, name: Name, file: Name, first_line: u32) -> Self {
        Self { source: Some(FunctionSource { file, first_line }), ..Self::named(image, name) }
    }

    /// The one function of a marker's image.
    pub fn of_marker(image: ImageId, marker: Marker) -> Self {
        Self::named(image, marker.name().into())
    }
}

/// A byte of an instruction, or a line of a function.
///
/// In a caller's frame the byte is the one before the return address. That lies within the call
/// instruction, whereas the return address may belong to the next line or even the next function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    /// The image that holds it.
    pub image: ImageId,
    /// Where in the image. JIT code can give one offset several locations, each with its function.
    pub offset: FileOffset,
    /// The function that covers it, if one is known. It lies in the same image.
    pub function: Option<FunctionId>,
    /// The line in its function's [`FunctionSource`]; 0 if only a binary could tell.
    pub line: u32,
}

impl Location {
    /// An offset in an image.
    pub fn new(image: ImageId, offset: FileOffset, function: Option<FunctionId>) -> Self {
        Self { image, offset, function, line: 0 }
    }
}

/// A node in the tree of stacks. A sample without a stack is a single frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Frame {
    /// The rest of the stack, outwards.
    pub caller: Option<StackId>,
    /// Where this frame was executing.
    pub location: LocationId,
}
