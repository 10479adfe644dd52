//! Formats that we know but do not read, so that a refusal can name them and say what to try.
//!
//! A format is guessed from a magic number or from telling words in the file's head. The table does
//! more than word a message: it is tried before the formats that have no magic number, and so keeps
//! a report whose lines end in numbers from being read as folded stacks. A signature that is too
//! loose would refuse good files of those formats.

use super::{Problem, text};

/// How a format is told by the start of a file.
enum Signature {
    /// The file has these bytes at this position.
    Magic(usize, &'static [u8]),
    /// The text starts with the first string, and has each of the others somewhere.
    Text(&'static str, &'static [&'static str]),
    /// For each of these strings, the text has a line that starts with it.
    Lines(&'static [&'static str]),
}

struct Unread {
    /// The words that follow "it is" in the refusal.
    name: &'static str,
    /// The format's signatures, of which one must fit.
    signatures: &'static [Signature],
    hint: &'static str,
}

const ORIGINAL: &str = "give the profile that it was made from";

/// The formats, of which the first that fits is named.
#[rustfmt::skip]
const UNREAD: &[Unread] = {
    use Signature::{Lines, Magic, Text};
    &[
        Unread {
            name: "a program, not a profile",
            signatures: &[Magic(0, b"\x7fELF")],
            hint: "profile it with 'operf PROGRAM'",
        },
        Unread {
            name: "a Java Flight Recorder file",
            signatures: &[Magic(0, b"FLR\0")],
            hint: "fold it with async-profiler's 'jfrconv -o collapsed', and give that",
        },
        Unread {
            name: "a Java heap dump",
            signatures: &[Magic(0, b"JAVA PROFILE 1.0")],
            hint: "open it with a heap analyser, such as VisualVM",
        },
        Unread {
            name: "a .NET trace",
            signatures: &[Magic(0, b"Nettrace")],
            hint: "convert it with 'dotnet-trace convert --format Speedscope', and open that in speedscope",
        },
        Unread {
            name: "a Windows event trace (ETL)",
            // After the header of its first buffer comes the mark of a system event.
            signatures: &[Magic(72, b"\x02\x00\x02\xc0"), Magic(72, b"\x02\x00\x01\xc0")],
            hint: "open it with Windows Performance Analyzer or PerfView",
        },
        Unread {
            name: "gprof's gmon.out",
            signatures: &[Magic(0, b"gmon\x01\0\0\0"), Magic(0, b"gmon\0\0\0\x01")],
            hint: "read it with 'gprof PROGRAM gmon.out'",
        },
        Unread {
            name: "simpleperf's report in protobuf",
            signatures: &[Magic(0, b"SIMPLEPERF")],
            hint: "give the perf.data that it was made from",
        },
        Unread {
            name: "a jitdump, which holds code and no samples",
            signatures: &[Magic(0, b"DTiJ")],
            hint: "give the perf.data that was recorded with it",
        },
        Unread {
            name: "a gperftools profile from a big-endian machine",
            signatures: &[Magic(0, b"\0\0\0\0\0\0\0\x03\0\0\0\0"), Magic(0, b"\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\x03")],
            hint: "convert it with 'pprof -proto PROGRAM FILE', and give that",
        },
        Unread {
            name: "a Python profile from cProfile",
            // A dictionary in marshal's format, whose first key is a tuple of three.
            signatures: &[Magic(0, b"\xfb\xa9\x03"), Magic(0, b"\xfb)\x03"), Magic(0, b"{(\x03\0\0\0")],
            hint: "it has no whole stacks; read it with 'python3 -m pstats FILE'",
        },
        Unread {
            name: "a zip archive",
            signatures: &[Magic(0, b"PK\x03\x04")],
            hint: "unpack it, and give the profile in it",
        },
        Unread {
            name: "a tar archive",
            signatures: &[Magic(257, b"ustar\0"), Magic(257, b"ustar  \0")],
            hint: "unpack it, and give the profile in it, or an oparchive as archive:FOLDER",
        },
        Unread {
            name: "a 7-Zip archive",
            signatures: &[Magic(0, b"7z\xbc\xaf\x27\x1c")],
            hint: "unpack it, and give the profile in it",
        },
        Unread {
            name: "packed with xz",
            signatures: &[Magic(0, b"\xfd7zXZ\0")],
            hint: "pipe it through 'xz -dc', and give file:-",
        },
        Unread {
            name: "packed with zstd",
            signatures: &[Magic(0, b"\x28\xb5\x2f\xfd")],
            hint: "pipe it through 'zstd -dc', and give file:-",
        },
        Unread {
            name: "packed with bzip2",
            signatures: &[Magic(4, b"1AY&SY")],
            hint: "pipe it through 'bzip2 -dc', and give file:-; unpack perf's archive of binaries into ~/.debug",
        },
        Unread {
            name: "packed with LZ4",
            signatures: &[Magic(0, b"\x04\x22\x4d\x18")],
            hint: "pipe it through 'lz4 -dc', and give file:-",
        },
        Unread {
            name: "a pointer of Git LFS, and not the file itself",
            signatures: &[Text("version https://git-lfs", &[])],
            hint: "fetch the file with 'git lfs pull'",
        },
        Unread {
            name: "a profile from Callgrind or Cachegrind, or in their format",
            signatures: &[Text("# callgrind format", &[]), Lines(&["events: ", "cmd: "]), Lines(&["events: ", "fn="])],
            hint: "it has no whole stacks; read it with callgrind_annotate or KCachegrind",
        },
        Unread {
            name: "a heap profile from Massif",
            signatures: &[Lines(&["time_unit: ", "snapshot="])],
            hint: "read it with ms_print",
        },
        Unread {
            name: "a heaptrack recording",
            signatures: &[Text("v ", &["\nX ", "\nI "])],
            hint: "fold it with 'heaptrack_print -F OUT FILE', and give that",
        },
        Unread {
            name: "a heap profile from jemalloc",
            signatures: &[Text("heap_v2/", &["t*:"])],
            hint: "fold it with 'jeprof --collapsed PROGRAM FILE', and give that",
        },
        Unread {
            name: "a Go profile written as text",
            signatures: &[
                Text("heap profile:", &["@ heap/"]),
                Text("goroutine profile: total ", &[]),
                Text("threadcreate profile: total ", &[]),
                Text("--- contention:", &[]),
                Text("--- mutex:", &[]),
            ],
            hint: "write it again without debug=1, or convert it with 'go tool pprof -proto PROGRAM FILE'",
        },
        Unread {
            name: "a heap profile of a kind that only pprof reads",
            signatures: &[Text("heap profile:", &[])],
            hint: "convert it with 'pprof -proto PROGRAM FILE', and give that",
        },
        Unread {
            name: "a Go execution trace",
            signatures: &[Magic(7, b" trace\0")],
            hint: "make a profile of it with 'go tool trace -pprof=sched FILE', and give that",
        },
        Unread {
            name: "V8's log, from 'node --prof'",
            signatures: &[Text("v8-version,", &[])],
            hint: "record with 'node --cpu-prof', or read it with 'node --prof-process'",
        },
        Unread {
            name: "a V8 heap snapshot",
            signatures: &[Text("{", &["\"snapshot\"", "\"node_fields\""])],
            hint: "open it in the Memory panel of Chrome's DevTools",
        },
        Unread {
            name: "a V8 heap profile",
            signatures: &[Text("{", &["\"head\"", "\"selfSize\""])],
            hint: "open it in the Memory panel of Chrome's DevTools",
        },
        Unread {
            name: "a .cpuprofile in V8's layout from before 2016",
            signatures: &[Text("{", &["\"head\"", "\"functionName\""])],
            hint: "record with 'node --cpu-prof', or open it in speedscope",
        },
        Unread {
            name: "a Chrome trace",
            signatures: &[Text("{", &["\"traceEvents\""]), Text("[", &["\"ph\"", "\"pid\""])],
            hint: "open it in Perfetto; for JavaScript, record with 'node --cpu-prof'",
        },
        Unread {
            name: "a speedscope file",
            signatures: &[Text("{", &["speedscope.app/file-format"]), Text("{", &["\"profiles\"", "\"startValue\""])],
            hint: "have its profiler write folded stacks, as 'py-spy record -f raw' does",
        },
        Unread {
            name: "a profile for the Firefox Profiler",
            signatures: &[Text("{", &["\"meta\"", "\"interval\""])],
            hint: "open it in the Firefox Profiler",
        },
        Unread {
            name: "opreport's JSON report",
            signatures: &[Text("{", &["\"version\"", "\"runs\"", "\"lost_samples\""])],
            hint: ORIGINAL,
        },
        Unread {
            name: "a web page",
            signatures: &[Text("<!DOCTYPE html", &[]), Text("<!doctype html", &[]), Text("<html", &[])],
            hint: "give the profile that it shows, or download the raw file",
        },
        Unread {
            name: "a picture in SVG, such as a flame graph",
            signatures: &[Text("<", &["<svg"])],
            hint: "give the folded stacks or the profile that it was drawn from",
        },
        Unread {
            name: "the text of 'perf report'",
            signatures: &[Lines(&["# Samples: ", "# Event count"]), Lines(&["# Overhead  "]), Lines(&["# Children  "])],
            hint: "give the perf.data, or the output of 'perf script'",
        },
        Unread {
            name: "the text of 'perf stat', which has no samples",
            signatures: &[Lines(&["Performance counter stats for "])],
            hint: "record samples with 'operf COMMAND'",
        },
        Unread {
            name: "the text of ftrace",
            signatures: &[Text("# tracer: ", &[])],
            hint: "record the same events with 'operf -e' or 'perf record -e'",
        },
        Unread {
            name: "gprof's report",
            signatures: &[Text("Flat profile:", &[])],
            hint: "profile the program with 'operf -g PROGRAM'",
        },
        Unread {
            name: "pprof's report",
            signatures: &[Lines(&["Showing nodes accounting for "])],
            hint: ORIGINAL,
        },
        Unread {
            name: "opreport's text report",
            signatures: &[Text("CPU: ", &["\nCounted "])],
            hint: ORIGINAL,
        },
    ]
};

/// The refusal of a file that starts with `head`, if it is of one of these formats.
pub fn refusal(head: &[u8]) -> Option<Problem> {
    let text = text::of_head(head);
    let text = text.trim_ascii_start();
    let fits = |signature: &Signature| match *signature {
        Signature::Magic(at, magic) => head.get(at..).is_some_and(|rest| rest.starts_with(magic)),
        Signature::Text(start, parts) => {
            text.starts_with(start.as_bytes())
                && parts.iter().all(|part| text::contains(text, part))
        }
        Signature::Lines(starts) => starts.iter().all(|start| {
            text::lines(text).any(|line| line.trim_ascii_start().starts_with(start.as_bytes()))
        }),
    };
    let format = UNREAD.iter().find(|format| format.signatures.iter().any(fits))?;
    Some(Problem::Refused(format!("it is {}", format.name), format.hint))
}
