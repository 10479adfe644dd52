//! Checks the YAML tables and descriptions, and turns them into a form that loads in microseconds.

#[path = "src/schema.rs"]
mod schema;

use std::collections::BTreeMap;
use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

use schema::{Model, TableFile};

const TABLE_FOLDERS: [&str; 7] = ["amd", "arm", "i386", "intel", "power", "ppc64", "x86-64"];

fn main() -> Result<(), Box<dyn Error>> {
    let out = PathBuf::from(std::env::var_os("OUT_DIR").ok_or("OUT_DIR is not set")?);
    let mut models = Vec::new();
    let mut tables = Vec::new();
    let mut packed = Vec::new();
    for folder in TABLE_FOLDERS {
        for path in watched_files(folder)? {
            let file = TableFile::parse(&fs::read_to_string(&path)?)
                .map_err(|mistake| format!("{}: {mistake}", path.display()))?;
            let name = path.with_extension("").display().to_string();
            models.extend(Model::of(&name, &file));
            let start = packed.len();
            packed = postcard::to_extend(&file, packed)?;
            tables.push((name, start));
        }
    }
    fs::write(out.join("tables"), packed)?;
    fs::write(out.join("index"), postcard::to_stdvec(&(models, tables))?)?;

    // Each architecture has its own descriptions, since a name can mean different things on two.
    for path in watched_files("descriptions")? {
        let texts: BTreeMap<String, String> = schema::from_yaml(&fs::read_to_string(&path)?)
            .map_err(|mistake| format!("{}: {mistake}", path.display()))?;
        fs::write(out.join(path.file_stem().unwrap_or_default()), postcard::to_stdvec(&texts)?)?;
    }
    Ok(())
}

fn watched_files(folder: &str) -> std::io::Result<Vec<PathBuf>> {
    println!("cargo::rerun-if-changed={folder}");
    schema::yaml_files(Path::new(folder))
}
