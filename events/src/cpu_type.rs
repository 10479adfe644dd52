//! OProfile's cpu types, whose numbers are in its sample files.

use std::sync::LazyLock;

use crate::library::Library;

/// OProfile's types in the order of their numbers, ten to a line.
const NUMBERED: &str = "\
    i386/ppro i386/pii i386/piii i386/athlon timer i386/p4 x86-64/hammer i386/p4-ht alpha/ev67 i386/p6_mobile
    arm/xscale1 arm/xscale2 ppc64/power4 ppc64/power5 ppc64/power5+ ppc64/970 mips/20K mips/24K mips/25K mips/34K
    mips/5K mips/r10000 mips/r12000 mips/rm7000 mips/rm9000 mips/sb1 mips/vr5432 mips/vr5500 ppc/e500 ppc/e500v2
    i386/core ppc/7450 i386/core_2 ppc64/power6 ppc64/970MP x86-64/family10 arm/mpcore arm/armv6 ppc64/power5++ ppc/e300
    arm/armv7 i386/arch_perfmon x86-64/family11h ppc64/power7 i386/core_i7 i386/atom mips/loongson2 i386/nehalem arm/armv7-ca9 mips/74K
    mips/1004K x86-64/family12h x86-64/family14h x86-64/family15h i386/westmere arm/armv7-scorpion arm/armv7-scorpionmp i386/sandybridge tile/tile64 tile/tilepro
    tile/tilegx s390/z10 s390/z196 i386/ivybridge arm/armv7-ca5 arm/armv7-ca7 arm/armv7-ca15 i386/haswell s390/zEC12 x86-64/generic
    ppc64/architected_events_v1 ppc64/power8 ppc/e500mc ppc/e6500 i386/silvermont arm/armv7-krait arm/armv8-xgene i386/broadwell arm/armv8-ca57 arm/armv8-ca53
    i386/skylake i386/goldmont i386/goldmontplus s390/z13 arm/armv7-ca17 ppc64/power9 i386/knightslanding arm/armv8-thunderx2";

/// The type of a CPU that no table is for.
pub(crate) const TIMER: &str = "timer";

/// The printed names of the types that have no table here.
const WITHOUT_TABLE: [(&str, &str); 11] = [
    (TIMER, "CPU with timer interrupt"),
    ("i386/p4", "P4 / Xeon"),
    ("i386/p4-ht", "P4 / Xeon with 2 hyper-threads"),
    ("ppc64/970", "ppc64 970"),
    ("ppc64/970MP", "ppc64 970MP"),
    ("ppc64/power4", "ppc64 POWER4"),
    ("ppc64/power5", "ppc64 POWER5"),
    ("ppc64/power5+", "ppc64 POWER5+"),
    ("ppc64/power5++", "ppc64 POWER5++"),
    ("ppc64/power6", "ppc64 POWER6"),
    ("ppc64/power7", "ppc64 POWER7"),
];

/// A kind of CPU: one of OProfile's, or one that has a table here.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CpuType {
    /// Such as `x86-64/generic` or `amd/zen4`.
    pub name: String,
    /// Such as `AMD64 generic`; `name` again if no better is known.
    pub printed_name: String,
    /// The type's number, if it is one of OProfile's.
    pub number: Option<u32>,
}

static NAMES: LazyLock<Vec<&str>> = LazyLock::new(|| NUMBERED.split_ascii_whitespace().collect());

/// OProfile's number for a type.
pub(crate) fn number_of(name: &str) -> Option<u32> {
    NAMES.iter().position(|each| *each == name).map(|number| number as u32)
}

pub(crate) fn name_of(number: u32) -> Option<&'static str> {
    NAMES.get(number as usize).copied()
}

impl CpuType {
    /// The type with this number in OProfile's sample files.
    pub fn by_number(number: u32) -> Option<Self> {
        Self::by_name(name_of(number)?)
    }

    /// One of OProfile's types or of the built-in tables.
    pub fn by_name(name: &str) -> Option<Self> {
        let library = Library::open(None).ok()?;
        let found = Self::new(&library, name);
        (found.number.is_some() || library.model(name).is_some()).then_some(found)
    }

    pub(crate) fn new(library: &Library, name: &str) -> Self {
        let known = || WITHOUT_TABLE.iter().find(|(each, _)| *each == name).map(|found| found.1);
        let printed = library.model(name).map(|model| &*model.name).or_else(known).unwrap_or(name);
        Self { name: name.to_owned(), printed_name: printed.to_owned(), number: number_of(name) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_of_oprofiles_numbers_have_names() {
        let printed = |number| CpuType::by_number(number).map(|found| found.printed_name);
        assert!((0..88).all(|number| CpuType::by_number(number).unwrap().number == Some(number)));
        assert_eq!(printed(69).unwrap(), "AMD64 generic");
        assert_eq!(printed(43).unwrap(), "ppc64 POWER7");
        assert_eq!(printed(61).unwrap(), "s390/z10");
        assert_eq!(printed(88), None);
    }
}
