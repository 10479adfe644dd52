//! Reads the switches that a Node process was given, to tell the user's from ours.

pub const OPTIONS_VARIABLE: &str = "NODE_OPTIONS";
/// Node accepts underscores for dashes, and we use them to tell our switch from a user's.
pub const MAP_SWITCH: &str = "--perf_basic_prof";

/// Node's switches whose value is the next word.
const WITH_VALUE: &str = "-r --require --import --loader --experimental-loader -e --eval -p --print \
    -C --conditions --env-file --title --watch-path --input-type --disable-warning";

/// Whether V8 could make its log in a folder. Permissions do not tell, least of all for root.
pub fn takes_files(folder: &std::path::Path) -> bool {
    tempfile::tempfile_in(folder).is_ok()
}

/// The switches of one node, other than [`MAP_SWITCH`], with dashes for underscores.
pub struct Switches(Vec<String>);

impl Switches {
    /// Collects the switches in `NODE_OPTIONS`, and among the `arguments` that come before the script.
    pub fn of<'a>(options: &str, arguments: impl IntoIterator<Item = &'a str>) -> Self {
        let mut is_value = false;
        let own = arguments.into_iter().take_while(|&word| {
            let takes_value = WITH_VALUE.split_whitespace().any(|switch| switch == word);
            std::mem::replace(&mut is_value, takes_value) || word.starts_with('-') && word != "--"
        });
        let words = own.map(String::from).chain(options.split([' ', '"']).map(String::from));
        Self(words.filter(|word| word != MAP_SWITCH).map(|word| word.replace('_', "-")).collect())
    }

    pub fn any_starts_with(&self, starts: &[&str]) -> bool {
        self.0.iter().any(|word| starts.iter().any(|start| word.starts_with(start)))
    }

    /// Whether the user has chosen how this node lists its code.
    pub fn choose_listing(&self) -> bool {
        self.any_starts_with(&["--perf-basic-prof", "--perf-prof", "--no-perf-basic-prof"])
    }

    /// Whether V8 would write its log without our switch too.
    pub fn ask_for_log(&self) -> bool {
        self.any_starts_with(&["--perf-", "--prof", "--log", "--ll-prof"])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_comes_before_the_script_is_a_switch() {
        assert!(!Switches::of("", ["app.js", "--log-level=3", "--prof"]).ask_for_log());
        assert!(Switches::of("", ["-r", "setup.js", "--prof", "app.js"]).ask_for_log());
    }

    #[test]
    fn our_switch_is_not_the_users() {
        assert!(!Switches::of(MAP_SWITCH, []).choose_listing());
        assert!(Switches::of(&format!("{MAP_SWITCH} --perf-basic-prof"), []).choose_listing());
    }
}
