//! On real programs, our top functions are perf's.

use std::collections::HashMap;

use operf_test_support::Scratch;

/// The percentage of each function, from lines that hold a count of samples and end in a name.
fn shares(report: &str, count_column: usize) -> HashMap<String, f64> {
    let mut shares = HashMap::new();
    for words in report.lines().map(|line| line.split_whitespace().collect::<Vec<_>>()) {
        if let Some(Ok(share)) = words.get(count_column).map(|word| word.parse::<f64>()) {
            // Code without symbols is one row of ours, and one of perf's for each address.
            let name =
                words.last().filter(|name| !name.starts_with("0x") && !name.starts_with('/'));
            *shares.entry((*name.unwrap_or(&"unnamed")).to_owned()).or_default() += share;
        }
    }
    let total: f64 = shares.values().sum();
    shares.values_mut().for_each(|share| *share *= 100.0 / total);
    shares
}

/// Runs both profilers on the same run of `command`, since two runs differ by more than they do.
fn assert_agreement(scratch: &Scratch, command: &str) {
    let perf = "perf record -q -o perf.data -N --no-bpf-event -e cpu-clock:u -c 330000";
    scratch.sh(&format!("{perf} -- operf -e CPU_CLOCK:250000:0:0:1 {command}"));
    let ours = shares(&scratch.sh("opreport -l -n -m lib -D none").stdout, 0);
    let theirs = "perf report -q -n --stdio --no-demangle --sort comm,sym | awk '$3 != \"operf\"'";
    let theirs = shares(&scratch.sh(theirs).stdout, 1);
    for (one, other) in [(&ours, &theirs), (&theirs, &ours)] {
        let mut top: Vec<_> = one.iter().collect();
        top.sort_by(|left, right| right.1.total_cmp(left.1));
        for (name, share) in top.into_iter().take(5) {
            let others = other.get(name).copied().unwrap_or(0.0);
            assert!(
                (share - others).abs() < 2.5 + share / 8.0,
                "{command}: {name} has {share}% and {others}%"
            );
        }
    }
}

#[test]
#[ignore = "needs perf, gzip, python3 and g++"]
fn top_functions_agree_with_perf() {
    let scratch = Scratch::default();
    scratch.sh("seq 2000000 > numbers");
    assert_agreement(&scratch, "gzip -9 numbers");
    assert_agreement(&scratch, "python3 -c 'sum(len(str(n * n)) for n in range(5000000))'");
    scratch.write("big.cc", "#include <regex>\nint main(int, char **v) { return std::regex_match(v[0], std::regex(v[1])); }");
    assert_agreement(&scratch, "g++ -O1 -c big.cc");
}
