//! What is installed beside the tools. `.ci/packages` tries the ways to install the tools themselves.

#![warn(clippy::disallowed_methods)]

mod completions;
mod man_pages;

const CHECKOUT: &str = env!("CARGO_MANIFEST_DIR");

/// The names of the binaries in the manifest.
fn tools() -> Vec<&'static str> {
    let sections = include_str!("../../Cargo.toml").split("[[bin]]\nname = \"").skip(1);
    let tools = Vec::from_iter(sections.map(|section| section.split('"').next().unwrap()));
    assert!(tools.contains(&"operf"));
    tools
}

fn read(path: &str) -> String {
    std::fs::read_to_string(format!("{CHECKOUT}/{path}")).expect(path)
}
