//! `--xml`: OProfile's XML report, whose header repeats some of the command line.

use std::ffi::OsString;

use clap::ValueEnum;
use operf_analysis::{Listing, ListingOptions, Order, Selection, SortKey};
use operf_report::{XmlRequest, write_xml};

use crate::flags::Flags;

pub fn write(flags: &Flags, selection: &Selection) -> anyhow::Result<()> {
    let joined = |values: &[OsString]| values.join(",".as_ref()).to_string_lossy().into_owned();
    let switch = |given: bool| if given { "true".into() } else { String::new() };
    let merged = flags.symbol.merge.iter().filter_map(ValueEnum::to_possible_value);
    let merged: Vec<OsString> = merged.map(|value| value.get_name().into()).collect();
    let mut options = vec![
        ("session", joined(&flags.source.words)),
        ("debuginfo", switch(flags.debug_info)),
        ("details", switch(flags.details)),
        ("excludedependent", switch(flags.symbol.exclude_dependent)),
        ("excludesymbols", joined(&flags.symbol.exclude_symbols)),
        ("imagepath", joined(&flags.source.image_path)),
        ("includesymbols", joined(&flags.symbol.include_symbols)),
        ("merge", joined(&merged)),
    ];
    options.retain(|(_, value)| !value.is_empty());
    let request = XmlRequest {
        title: operf_input::command_line("opreport"),
        options,
        source_lines: flags.debug_info,
        details: flags.details,
    };
    let order =
        Order { keys: vec![SortKey::Application, SortKey::Image], reverse: flags.reverse_sort };
    let listing = Listing::of(selection, &ListingOptions { order, ..flags.listing_options() });
    flags.write_output(|out| write_xml(out, &listing, &request))
}
