//! The tables against the facts that they were made from.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use operf_events::{Catalog, Purpose};

use crate::support::{Machine, number, sampled};

type Row = BTreeMap<String, String>;

fn facts() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/events")
}

fn rows(path: &Path) -> Vec<Row> {
    let mut reader = csv::ReaderBuilder::new().delimiter(b'\t').from_path(path).unwrap();
    reader.deserialize().map(Result::unwrap).collect()
}

/// Each table in these folders, with its cpu type.
fn tables(base: &Path, folders: [&str; 4]) -> Vec<(String, Vec<Row>)> {
    let files = folders.iter().flat_map(|folder| base.join(folder).read_dir().unwrap());
    let table = |path: PathBuf| {
        (path.strip_prefix(base).unwrap().with_extension("").display().to_string(), rows(&path))
    };
    files.map(|entry| table(entry.unwrap().path())).collect()
}

#[test]
#[ignore = "needs the reference folder"]
fn every_vendor_row_encodes_to_its_value() {
    let tables = tables(&facts(), ["intel", "amd", "arm", "power"]);
    assert_eq!(tables.len(), 65);
    for (cpu_type, rows) in tables {
        let catalog = Catalog::of_cpu_type(&cpu_type).unwrap();
        let listed: usize = catalog.list().iter().map(|event| event.masks.len().max(1)).sum();
        assert_eq!(listed, rows.len(), "{cpu_type}");
        for row in rows {
            let name = format!("{}.{}", row["event"], row["mask"]).replace(".-", "");
            let event = sampled(&catalog, &name);
            for other_case in [name.to_lowercase(), name.to_uppercase()] {
                assert_eq!(sampled(&catalog, &other_case).encodings, event.encodings, "{name}");
            }
            let encoding = &event.encodings[0];
            let expected = (
                number(&row["config"]),
                number(&row["config1"].replace('-', "0")),
                row["precise"] == "2" || row["msr"] == "0x3f6" && encoding.config1 != 0,
            );
            assert_eq!(
                (encoding.config, encoding.config1, encoding.precise > 0),
                expected,
                "{cpu_type} {name}"
            );
            assert!(
                matches!(&*row["period"], "-" | "0")
                    || event.default_count == number(&row["period"]),
                "{name}"
            );
        }
    }
}

#[test]
#[ignore = "needs the reference folder"]
fn every_oprofile_row_encodes_to_its_value() {
    let mut tables = tables(&facts().join("legacy"), ["i386", "x86-64", "arm", "ppc64"]);
    // Pentium 4 and the grouped POWER tables have no perf encodings.
    tables.retain(|(_, rows)| rows.iter().all(|row| row["config"] != "-"));
    assert_eq!(tables.len(), 36);
    for (cpu_type, rows) in tables {
        let catalog = Catalog::of_cpu_type(&cpu_type).unwrap();
        let (mut names, mut events) = (BTreeSet::new(), BTreeSet::new());
        for row in &rows {
            let is_first_row = events.insert(&row["event"]);
            // Of two events of one name, the first wins.
            if cpu_type.starts_with("ppc64") && !is_first_row {
                continue;
            }
            let has_own_name = row["mask"] != "-" && names.insert((&row["event"], &row["mask"]));
            let spec = format!(
                "{}::{}",
                row["event"],
                if has_own_name { &row["mask"] } else { &row["umask"] }
            );
            let event = sampled(&catalog, &spec);
            let encoding = &event.encodings[0];
            assert_eq!(
                (encoding.config, encoding.precise > 0),
                (number(&row["config"]), row["precise"] == "1"),
                "{cpu_type} {spec}"
            );
            if is_first_row {
                let lowest = format!("{}:{}", row["event"], row["min_count"]);
                let default = sampled(&catalog, &lowest);
                let default_mask = default.mask_name.unwrap_or(format!("{:#x}", default.unit_mask));
                assert_eq!(default_mask, row["default_mask"], "{cpu_type} {lowest}");
                let too_low =
                    format!("{}:{}", row["event"], number(&row["min_count"]).clamp(1, 100_000) - 1);
                assert!(
                    catalog.resolve(&too_low, Purpose::Sampling).is_err(),
                    "{cpu_type} {too_low}"
                );
            }
        }
    }
}

#[test]
#[ignore = "needs the reference folder"]
fn every_cpu_is_detected() {
    for row in rows(&facts().join("cpus.tsv")).iter().filter(|row| row["vendor"] != "-") {
        let values = |column: &str, any| {
            row[column].replace('*', any).split([',', '-']).map(number).collect::<Vec<_>>()
        };
        for model in values("model", "0xee") {
            let (family, stepping) = (values("family", "0x77")[0], values("stepping", "1")[0]);
            let machine = Machine::x86(&row["vendor"], family, model, stepping);
            if row["vendor"] == "arm64" {
                machine.arm_cluster(8, 0, family, model);
            } else if row["vendor"] == "ppc64" {
                machine
                    .0
                    .write("proc/cpuinfo", format!("revision\t: 2.2 (pvr {model:04x} 1202)\n"));
            } else {
                machine.pmu(&row["pmu"], 4, Some("0"), &[]);
            }
            let catalog = machine.catalog();
            let table = if row["table"] == "-" { &row["oprofile_type"] } else { &row["table"] };
            assert_eq!(&catalog.cpu_type().name, table, "{row:?}");
            assert!(
                row["oprofile_pretty"] == "-"
                    || catalog.oprofile_type().printed_name == row["oprofile_pretty"],
                "{row:?}"
            );
        }
    }
}
