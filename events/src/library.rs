//! All the tables that there are: those built in, and those of a user's folder.

use std::path::{Path, PathBuf};

use crate::Error;
use crate::cpu::CpuId;
use crate::schema::{Mistake, Model, TableFile, yaml_files};
use crate::table::Table;
use crate::user_text::Budget;

static INDEX: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/index"));
static TABLES: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/tables"));

/// The most files in a user's folder. Includes are followed by recursion, so this bounds that too.
const MOST_FILES: usize = 512;

#[derive(Debug)]
struct UserFile {
    table: String,
    path: PathBuf,
    text: String,
    content: TableFile,
}

#[derive(Debug)]
pub(crate) struct Library {
    /// The CPU models that have tables. The user's come last.
    pub models: Vec<Model>,
    /// Where each table starts in [`TABLES`].
    built_in: Vec<(&'static str, usize)>,
    user_files: Vec<UserFile>,
}

impl UserFile {
    fn read(folder: &Path, path: PathBuf, budget: &Budget) -> Result<Self, Error> {
        let unreadable = |cause| Error::UnreadableTable { path: path.clone(), cause };
        let text = budget.read(&path).map_err(unreadable)?;
        let content = TableFile::parse(&text).map_err(|mistake| Error::in_table(&path, mistake))?;
        let table = path.strip_prefix(folder).unwrap_or(&path).with_extension("");
        Ok(Self { table: table.display().to_string(), path, text, content })
    }

    fn mistake(&self, word: &str, problem: String) -> Error {
        Error::in_table(&self.path, Mistake::at_word(&self.text, word, problem))
    }
}

impl Library {
    pub fn open(user_folder: Option<&Path>) -> Result<Self, Error> {
        let (models, built_in) = postcard::from_bytes(INDEX).expect("the build script wrote it");
        let mut library = Self { models, built_in, user_files: Vec::new() };
        if let Some(folder) = user_folder {
            library.add_folder(folder)?;
            library.check_user_files()?;
        }
        Ok(library)
    }

    fn add_folder(&mut self, folder: &Path) -> Result<(), Error> {
        let unreadable = |cause| Error::UnreadableTable { path: folder.to_owned(), cause };
        let paths = yaml_files(folder).map_err(|error| unreadable(error.to_string()))?;
        if paths.len() > MOST_FILES {
            return Err(unreadable(format!("it is past the limit of {MOST_FILES} files")));
        }
        let budget = Budget::default();
        for path in paths {
            let file = UserFile::read(folder, path, &budget)?;
            if let Some(mut model) = Model::of(&file.table, &file.content) {
                if let Some(index) = self.models.iter().position(|old| old.path == model.path) {
                    model.cpus.extend(self.models.remove(index).cpus);
                }
                self.models.push(model);
            }
            self.user_files.push(file);
        }
        Ok(())
    }

    /// Finds the mistakes that only show once files are put together.
    fn check_user_files(&self) -> Result<(), Error> {
        let is_built_in = |name: &str| self.built_in.iter().any(|(table, _)| *table == name);
        let is_included =
            |name: &String| self.user_files.iter().any(|file| file.content.include.contains(name));
        for file in &self.user_files {
            for part in &file.content.include {
                if !is_built_in(part) && !self.user_files.iter().any(|file| &file.table == part) {
                    return Err(file.mistake(part, format!("there is no table {part} to include")));
                }
            }
            if file.content.name.is_none() && !is_built_in(&file.table) && !is_included(&file.table)
            {
                let problem = "nothing uses this file: give it a `name` and a `layout`, include it, \
                               or give it the path of a cpu type, such as amd/zen4.yaml";
                return Err(Error::in_table(
                    &file.path,
                    Mistake { line: 1, problem: problem.into() },
                ));
            }
            let table = self.load(&file.table);
            for name in file.content.events.iter().map(|event| &event.name) {
                if table.exactly(name).is_some_and(|event| event.has_false_default()) {
                    return Err(
                        file.mistake(name, format!("event {name} has no such `default` mask"))
                    );
                }
            }
        }
        Ok(())
    }

    pub fn model(&self, path: &str) -> Option<&Model> {
        self.models.iter().find(|model| model.path == path)
    }

    /// The model whose rule fits most closely, and how closely. A user's model wins a tie.
    pub fn best_match(
        &self,
        cpu: &CpuId,
        pmu: &str,
        is_candidate: impl Fn(&Model) -> bool,
    ) -> Option<(&Model, u8)> {
        let closeness =
            |model: &Model| model.cpus.iter().filter_map(|rule| cpu.fit(rule, pmu)).max();
        let candidates = self.models.iter().filter(|model| is_candidate(model));
        candidates.filter_map(|model| Some((model, closeness(model)?))).max_by_key(|found| found.1)
    }

    /// A table with all that it includes. A user's file goes on top of ours of the same path.
    pub fn load(&self, path: &str) -> Table {
        let mut table = Table::default();
        self.load_into(&mut table, path, &mut Vec::new());
        table
    }

    fn load_into(&self, table: &mut Table, path: &str, loaded: &mut Vec<String>) {
        if loaded.iter().any(|done| done == path) {
            return;
        }
        loaded.push(path.to_owned());
        let ours = self.built_in.iter().filter(|(name, _)| *name == path).map(|&(_, start)| {
            postcard::from_bytes(&TABLES[start..]).expect("the build script wrote it")
        });
        let theirs = self.user_files.iter().filter(|file| file.table == path);
        for file in ours.chain(theirs.map(|file| file.content.clone())) {
            for part in &file.include {
                self.load_into(table, part, loaded);
            }
            table.add(file.events);
        }
    }
}
