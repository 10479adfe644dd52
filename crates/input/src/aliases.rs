//! What a user must know after naming a function that may have several names.

use operf_analysis::Selection;
use operf_cli::warning;
use operf_profile::Aliases;

/// Warns if `name` chooses a function that is shown under another name.
pub fn warn_about_alias(selection: &Selection, name: &str) {
    for id in selection.names().chosen_by_alias(name) {
        warning(format_args!(
            "'{name}' is the same code as '{}', and has the samples of all its names\n\
             hint: `opreport -l --aliases` lists them",
            selection.names().all_of(id)[0]
        ));
    }
}

/// Warns if some function has more aliases than the session kept, since a name that was not found
/// may be one of those.
pub fn warn_about_cut_aliases(selection: &Selection) {
    let mut symbols = selection.symbols().iter();
    if let Some((id, _)) = symbols.find(|&(id, _)| selection.names().has_more_aliases(id)) {
        let label = selection.names().label(selection.symbols()[id].image, id);
        warning(format_args!(
            "some functions have more names than a session keeps (at most {}), such as the one at {:#x} in {}\n\
             hint: `nm -n` on the binary shows whether the name is at such an address",
            Aliases::MOST_NAMES,
            label.address,
            label.image
        ));
    }
}
