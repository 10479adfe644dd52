//! The values of flags that take a number of bytes.

/// Parses a number of bytes with a unit of K, M or G. A bare number is multiplied by `plain`.
pub fn size(text: &str, plain: u64) -> Option<u64> {
    let digits = text.find(|character: char| !character.is_ascii_digit()).unwrap_or(text.len());
    let (number, unit) = text.split_at(digits);
    let factor = match unit.trim().to_ascii_uppercase().trim_end_matches("IB").trim_end_matches('B')
    {
        "" if unit.is_empty() => plain,
        "" => 1,
        "K" => 1 << 10,
        "M" => 1 << 20,
        "G" => 1 << 30,
        _ => return None,
    };
    number.parse::<u64>().ok()?.checked_mul(factor)
}

/// Reads the value of `--memory-limit`, as bytes.
pub fn memory_limit(text: &str) -> Result<usize, &'static str> {
    const MEGABYTE: u64 = 1 << 20;
    const TERABYTE: u64 = 1 << 40;
    let bytes = size(text, MEGABYTE).filter(|bytes| (MEGABYTE..=TERABYTE).contains(bytes));
    bytes
        .and_then(|bytes| bytes.try_into().ok())
        .ok_or("give megabytes, or a size such as 512M or 2G, from 1M to 1024G")
}
