//! A function as every source of names gives it: by its linked address, without a file offset.

#[derive(Clone)]
pub(crate) struct LinkedSymbol {
    pub name: Vec<u8>,
    pub address: u64,
    pub size: u64,
}
