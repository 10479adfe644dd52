//! The output of `objdump -d`, with figures.

use std::collections::BTreeMap;
use std::io::{self, BufRead, Write};
use std::ops::Range;

use operf_analysis::{Counts, Row};

use super::Annotator;

/// A stretch of code that belongs to one row.
#[derive(Clone, Debug)]
pub struct Span<'a> {
    /// The link-time addresses, as a disassembler shows them.
    pub addresses: Range<u64>,
    /// The row that starts here, whose total goes in a comment at the first address.
    pub starts: Option<&'a Row<'a>>,
}

/// What to show of one run of `objdump`.
#[derive(Debug, Default)]
pub struct Disassembly<'a> {
    /// The code to show, by its first address.
    pub spans: BTreeMap<u64, Span<'a>>,
    /// The samples that no instruction has shown yet, by address.
    pub samples: BTreeMap<u64, &'a Counts>,
}

/// A line of `objdump` that has an address, with the labels and source lines before it.
struct Instruction {
    introduction: Vec<Vec<u8>>,
    address: u64,
    text: Vec<u8>,
}

fn hexadecimal(digits: &[u8]) -> Option<u64> {
    u64::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
}

/// The address of `  401150:<tab>mov ...`.
fn instruction_address(line: &[u8]) -> Option<u64> {
    let colon = line.iter().position(|&byte| byte == b':')?;
    hexadecimal(line[..colon].trim_ascii_start()).filter(|_| line.get(colon + 1) == Some(&b'\t'))
}

/// The address of `0000000000401150 <name>:`.
fn label_address(line: &[u8]) -> Option<u64> {
    let space = line.iter().position(|&byte| byte == b' ')?;
    hexadecimal(&line[..space])
        .filter(|_| line[space..].starts_with(b" <") && line.ends_with(b">:"))
}

impl Annotator<'_> {
    /// Copies the parts of `listing` that lie in the spans, and takes their samples.
    pub fn write_assembly(
        &self,
        out: &mut impl Write,
        listing: impl BufRead,
        disassembly: &mut Disassembly<'_>,
    ) -> io::Result<()> {
        // Labels and source lines belong to the instruction after them.
        let mut waiting: Vec<Vec<u8>> = Vec::new();
        // An instruction is written once the next shows where it ends.
        let mut held = None;
        for line in listing.split(b'\n') {
            let text = line?;
            let Some(address) = instruction_address(&text) else {
                waiting.push(text);
                continue;
            };
            let introduction = std::mem::take(&mut waiting);
            if let Some(previous) = held.replace(Instruction { introduction, address, text }) {
                self.write_instruction(out, &previous, address, disassembly)?;
            }
        }
        match held {
            Some(last) => self.write_instruction(out, &last, u64::MAX, disassembly),
            None => Ok(()),
        }
    }

    fn write_instruction(
        &self,
        out: &mut impl Write,
        instruction: &Instruction,
        next_address: u64,
        disassembly: &mut Disassembly<'_>,
    ) -> io::Result<()> {
        let Disassembly { spans, samples } = disassembly;
        let address = instruction.address;
        let before = spans.range(..=address).next_back();
        let Some((_, span)) = before.filter(|(_, span)| span.addresses.contains(&address)) else {
            return Ok(());
        };
        let starts = span.starts.filter(|_| span.addresses.start == address);
        self.write_introduction(out, &instruction.introduction, address, starts)?;
        // The samples of a hidden callee are at the last byte of the call.
        let last_byte = next_address.min(span.addresses.end).saturating_sub(1).max(address);
        let counts = Counts::sum([address, last_byte].iter().filter_map(|at| samples.remove(at)));
        self.write_margin(out, Some(&counts))?;
        out.write_all(&instruction.text)?;
        writeln!(out)
    }

    /// Writes the labels and source lines before an instruction. The total of the row that `starts`
    /// there goes after that row's label.
    fn write_introduction(
        &self,
        out: &mut impl Write,
        lines: &[Vec<u8>],
        address: u64,
        mut starts: Option<&Row<'_>>,
    ) -> io::Result<()> {
        for line in lines {
            let row = starts.take_if(|_| label_address(line) == Some(address));
            if row.is_none() {
                self.write_margin(out, None)?;
            }
            out.write_all(line)?;
            self.end_line(out, row.as_slice())?;
        }
        // `objdump` printed no label, as the name is not in the file's own symbol table.
        if let Some(row) = starts {
            write!(out, "{address:016x} <{}>:", row.label.name)?;
            self.end_line(out, &[row])?;
        }
        Ok(())
    }
}
