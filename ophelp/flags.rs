//! ophelp's command line.

use clap::Parser;

/// Lists the events that operf and ocount take, and checks specifications of them.
#[derive(Debug, Parser)]
#[command(name = "ophelp")]
pub struct Flags {
    /// Use this cpu type, by name or number, instead of this machine's
    #[arg(short, long, value_name = "TYPE")]
    pub cpu_type: Option<String>,
    /// Print OProfile's name for the CPU
    #[arg(short = 'r', long, group = "question")]
    pub get_cpu_type: bool,
    /// Print the event that is used if none is named
    #[arg(short = 'd', long, group = "question")]
    pub get_default_event: bool,
    /// Check the SPECs, and print a counter for each
    #[arg(short = 'e', long, group = "question", requires = "specs")]
    pub check_events: bool,
    /// With --check-events and a depth above 0: demand 15 times the minimum count
    #[arg(long, value_name = "DEPTH", default_value_t = 0, hide_default_value = true)]
    pub callgraph: u32,
    /// Read SPECs as ocount does, without a count
    #[arg(short, long)]
    pub ignore_count: bool,
    /// Print the unit mask that SPEC puts in force
    #[arg(short, long, group = "question", requires = "specs")]
    pub unit_mask: bool,
    /// Print that mask as a number, with its counter mask and flags if it has any
    #[arg(short = 'E', long, alias = "e", group = "question", requires = "specs")]
    pub extra_mask: bool,
    /// Print how each SPEC is passed to the kernel
    #[arg(long, group = "question", requires = "specs")]
    pub encode: bool,
    /// List the cpu types that have a table
    #[arg(long, group = "question")]
    pub list_cpus: bool,
    /// List only what has WORD in its name or description
    #[arg(long, value_name = "WORD")]
    pub search: Option<String>,
    /// Write the list as XML
    #[arg(short = 'X', long, conflicts_with_all = ["list_cpus", "encode"])]
    pub xml: bool,
    /// Write the list of events or of CPUs, or the encodings, as JSON
    #[arg(long, conflicts_with_all = ["xml", "get_cpu_type", "get_default_event", "check_events", "unit_mask", "extra_mask"])]
    pub json: bool,
    /// NAME[:COUNT[:MASK[:KERNEL[:USER]]]]; by itself, the event's code is printed
    #[arg(id = "specs", value_name = "SPEC", conflicts_with_all = ["search", "list_cpus"])]
    pub specs: Vec<String>,
}
