//! Gives `--version` its date, from `SOURCE_DATE_EPOCH` in a reproducible build.

use jiff::Timestamp;

fn main() {
    println!("cargo::rerun-if-env-changed=SOURCE_DATE_EPOCH");
    let fixed = std::env::var("SOURCE_DATE_EPOCH").ok().and_then(|text| text.parse().ok());
    let built = fixed.and_then(|seconds| Timestamp::from_second(seconds).ok());
    let date = built.unwrap_or_else(Timestamp::now).strftime("%b %e %Y %H:%M:%S");
    println!("cargo::rustc-env=BUILD_DATE={date}");
}
