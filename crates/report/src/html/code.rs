//! The page's functions, and its sites: the lines of those functions that were hit.
//!
//! The two profiles of a comparison share these tables, so that a function has one number in both.

use indexmap::IndexSet;
use operf_analysis::{
    Comparison, PairId, ReportNote, Selection, StackFilter, SymbolId, SymbolKind, symbols_in_stacks,
};
use operf_profile::{Id, ImageId, LocationId, Table};
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::source::Files;
use crate::frame_kind::{FrameKind, frame_kinds};
use crate::subject::Subject;
use crate::viewer_files::Named;

#[derive(Serialize)]
pub struct Function<'a> {
    #[serde(flatten)]
    named: Named<'a>,
    image: Option<usize>,
    kind: FrameKind,
    /// Whether the name stands for many functions, as that of unnamed code or of a marker does.
    vague: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    aliases: Vec<Box<str>>,
    #[serde(rename = "aliasesCut", skip_serializing_if = "std::ops::Not::not")]
    aliases_cut: bool,
}

#[derive(Serialize)]
pub struct PageImage {
    path: String,
    /// Why the image's file could not be asked for source lines, if it could not.
    #[serde(skip_serializing_if = "Option::is_none")]
    problem: Option<String>,
}

#[derive(Default, Serialize)]
pub struct Sites {
    functions: Vec<usize>,
    files: Vec<usize>,
    lines: Vec<u32>,
}

/// A line of a function, as indexes into the page's tables.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Site {
    function: usize,
    file: usize,
    line: u32,
}

impl Site {
    fn without_line(function: usize) -> Self {
        Self { function, file: 0, line: 0 }
    }
}

/// One profile, with the maps from its ids to the page's.
pub struct SideIndex<'a> {
    pub selection: &'a Selection,
    /// A number that is equal for symbols that are one function. In a comparison it is their pair's.
    identities: Table<SymbolId, usize>,
    /// The symbol at the root of each application's stacks.
    roots: FxHashMap<ImageId, SymbolId>,
    sites: Table<LocationId, Option<u32>>,
    with_source: bool,
}

pub struct Code<'a> {
    /// The one or two profiles, the earlier first.
    pub sides: Vec<SideIndex<'a>>,
    /// Each image, with the side that it was found in.
    images: IndexSet<(usize, ImageId)>,
    /// The functions, in the order of their names.
    pub functions: Vec<Function<'a>>,
    pub sites: Sites,
    pub files: Files,
    /// The index in `functions` of each identity.
    function_of: FxHashMap<usize, usize>,
    site_numbers: FxHashMap<Site, u32>,
}

impl<'a> SideIndex<'a> {
    fn new(
        selection: &'a Selection,
        identities: Table<SymbolId, usize>,
        with_source: bool,
    ) -> Self {
        let mut roots = FxHashMap::default();
        for (id, symbol) in selection.symbols().iter() {
            if symbol.kind == SymbolKind::Application {
                roots.insert(symbol.image, id);
            }
        }
        let sites = selection.profile().locations.map(|_| None);
        Self { selection, identities, roots, sites, with_source }
    }
}

impl<'a> Code<'a> {
    pub fn of(subject: Subject<'a>, with_source: bool) -> Self {
        let selection = subject.shown.selection;
        let sides = match subject.before.zip(subject.comparison) {
            // The source on disk is at best that of the second profile.
            Some((before, Comparison { pairing, .. })) => vec![
                SideIndex::new(before.selection, pairing.before.map(|pair| pair.index()), false),
                SideIndex::new(selection, pairing.after.map(|pair| pair.index()), with_source),
            ],
            None => {
                vec![SideIndex::new(
                    selection,
                    (0..selection.symbols().len()).collect(),
                    with_source,
                )]
            }
        };
        let mut images = IndexSet::new();
        let mut found = FxHashMap::default();
        // The later profile goes first, so a function that both have gets its image from there.
        for (side, SideIndex { selection, identities, .. }) in sides.iter().enumerate().rev() {
            let is_used = symbols_in_stacks(selection);
            let kinds = frame_kinds(selection);
            for (id, symbol) in selection.symbols().iter() {
                if !is_used[id] || symbol.kind == SymbolKind::KernelEntry {
                    continue;
                }
                // A comparison gives one name to a function and the compiler's copies of it.
                let name = subject.comparison.map_or(selection.name(id), |comparison| {
                    &comparison.pairing.names[PairId::from_index(identities[id])].function
                });
                found.entry(identities[id]).or_insert_with(|| Function {
                    named: Named::new(name),
                    image: Some(images.insert_full((side, symbol.image)).0),
                    kind: kinds[id],
                    vague: symbol.kind == SymbolKind::Unnamed || kinds[id] == FrameKind::Marker,
                    aliases: selection.names().aliases(id),
                    aliases_cut: selection.names().has_more_aliases(id),
                });
            }
        }
        let mut found = Vec::from_iter(found);
        found.sort_unstable_by_key(|(identity, function)| (function.named.name, *identity));
        Self {
            sides,
            images,
            function_of: found
                .iter()
                .enumerate()
                .map(|(at, (identity, _))| (*identity, at))
                .collect(),
            functions: found.into_iter().map(|(_, function)| function).collect(),
            sites: Sites::default(),
            files: Files::default(),
            site_numbers: FxHashMap::default(),
        }
    }

    /// The images of the functions. Their problems are known once every site has been added.
    pub fn images(&self) -> Vec<PageImage> {
        let describe = |&(side, id): &(usize, ImageId)| {
            let selection = self.sides[side].selection;
            let image = &selection.profile().images[id];
            let problem = selection.binaries().known_problem(image);
            PageImage {
                path: image.recorded_name().to_string(),
                problem: problem.map(|it| ReportNote { part: None, note: it.into() }.line()),
            }
        };
        self.images.iter().map(describe).collect()
    }

    /// The function that a pair of a comparison became.
    pub fn function_of_pair(&self, pair: PairId) -> Option<usize> {
        self.function_of.get(&pair.index()).copied()
    }

    /// The site at the root of an application's stacks.
    pub fn root_site(&mut self, side: usize, application: ImageId) -> u32 {
        let function = self.function_of_symbol(side, self.sides[side].roots[&application]);
        self.intern(Site::without_line(function))
    }

    /// The site that the page gives a stack of which the user has hidden every frame.
    pub fn hidden_site(&mut self) -> u32 {
        let name = StackFilter::ALL_HIDDEN;
        let known = self.functions.iter().position(|function| function.named.name == name);
        let function = known.unwrap_or(self.functions.len());
        if known.is_none() {
            self.functions.push(Function {
                named: Named::new(name),
                image: None,
                kind: FrameKind::Marker,
                vague: true,
                aliases: Vec::new(),
                aliases_cut: false,
            });
        }
        self.intern(Site::without_line(function))
    }

    /// The site of a frame of a sample.
    pub fn site_at(&mut self, side: usize, location: LocationId) -> u32 {
        let SideIndex { selection, with_source, ref sites, .. } = self.sides[side];
        if let Some(site) = sites[location] {
            return site;
        }
        let profile = selection.profile();
        let symbol = selection.symbol_at(location);
        let mut site = Site::without_line(self.function_of_symbol(side, symbol));
        if with_source
            && profile.locations[location].function.is_some()
            && let Some(source) =
                selection.names().source_line(symbol, profile.link_address(location))
            && source.line > 0
        {
            site.file = self.files.add(&source, &profile.images[profile.locations[location].image]);
            site.line = source.line;
        }
        let number = self.intern(site);
        self.sides[side].sites[location] = Some(number);
        number
    }

    fn function_of_symbol(&self, side: usize, symbol: SymbolId) -> usize {
        self.function_of[&self.sides[side].identities[symbol]]
    }

    /// Returns the number of a site, and adds the site if it is new.
    fn intern(&mut self, site: Site) -> u32 {
        *self.site_numbers.entry(site).or_insert_with(|| {
            self.sites.functions.push(site.function);
            self.sites.files.push(site.file);
            self.sites.lines.push(site.line);
            self.sites.lines.len() as u32 - 1
        })
    }
}
