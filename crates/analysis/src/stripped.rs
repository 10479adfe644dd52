//! Functions without a symbol: a report pools them for each image, or lists each as
//! `IMAGE+0xSTART`.
//!
//! A recording holds only the bounds of such functions. A profile that was exported and read back
//! holds only their `IMAGE+0xSTART` names.

use operf_profile::{Function, FunctionKind, Image, Name, Profile};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::comma_list::items_of;
use crate::images::same_build;
use crate::settings::{Settings, StrippedCode};

impl StrippedCode {
    /// The choice for a comparison. An address means the same function only in the same build, so
    /// functions stay apart only in builds that both sides have. Folded stacks name no builds, so
    /// their `IMAGE+0xSTART` frames are renamed here to pool them.
    pub fn for_comparing(mut sides: [&mut Profile; 2]) -> Self {
        pool_bare_names(&mut sides);
        let [before, after] = sides.map(|side| builds_with_stripped_functions(side));
        let is_shared = |(name, build): &(&[u8], Option<&Image>)| {
            build.zip(after.get(name).copied().flatten()).is_some_and(|(a, b)| is_proven_same(a, b))
        };
        Self::ApartIn(before.into_iter().filter(is_shared).map(|(name, _)| name.into()).collect())
    }

    fn is_apart_in(&self, image: &Image) -> bool {
        match self {
            Self::Pooled => false,
            Self::Apart => true,
            Self::ApartIn(names) => names.contains(&image.path.base_name().into()),
        }
    }
}

fn name_at(image: &Image, address: u64) -> Name {
    [image.path.base_name(), format!("+{address:#x}").as_bytes()].concat().into()
}

/// The `IMAGE` of `IMAGE+0xSTART`.
fn image_in(name: &[u8]) -> Option<&[u8]> {
    let digits = name.iter().rev().take_while(|byte| byte.is_ascii_hexdigit()).count();
    name[..name.len() - digits].strip_suffix(b"+0x").filter(|_| digits > 0)
}

/// Whether a function has no other name than `IMAGE+0xSTART`.
pub(crate) fn is_stripped(function: &Function, image: &Image) -> bool {
    image_in(function.name.as_bytes()) == Some(image.path.base_name())
}

/// Adds a function to the profile for each stripped one that is listed apart, and unnames the
/// locations of those that are pooled. One that a flag names is always apart, or it could not be
/// chosen.
pub(crate) fn arrange(profile: &mut Profile, settings: &Settings) {
    let lists = settings.include_symbols.iter().chain(&settings.exclude_symbols);
    let items = Vec::from_iter(lists.clone().flat_map(|list| items_of(list)));
    let named = lists.chain(&items).chain(settings.stacks.values());
    let named: FxHashSet<&str> =
        named.map(String::as_str).filter(|name| image_in(name.as_bytes()).is_some()).collect();
    let is_named = |name: &Name| named.contains(&*Name::printable(name.as_bytes()));
    let Profile { images, functions, stripped, locations, .. } = profile;
    let is_apart = images.map(|image| settings.stripped.is_apart_in(image));
    let is_pooled = functions.map(|function| {
        function.kind == FunctionKind::Named
            && !is_apart[function.image]
            && is_stripped(function, &images[function.image])
            && !is_named(&function.name)
    });
    let mut made = FxHashMap::default();
    for location in locations.rows_mut() {
        let image = location.image;
        location.function = match location.function {
            Some(id) => Some(id).filter(|&id| !is_pooled[id]),
            None if !is_apart[image] && named.is_empty() => None,
            None => stripped.covering(image, location.offset).and_then(|bounds| {
                *made.entry((image, bounds.start)).or_insert_with(|| {
                    let name = name_at(&images[image], bounds.address);
                    (is_apart[image] || is_named(&name)).then(|| {
                        let row =
                            Function::new(image, name, bounds.start, bounds.size, bounds.address);
                        functions.push(row)
                    })
                })
            }),
        };
    }
}

/// Like [`same_build`], but only a build id or a fingerprint counts as evidence.
fn is_proven_same(a: &Image, b: &Image) -> bool {
    let (a, b) = (&a.identity, &b.identity);
    let has_proof = !a.build_id.is_empty() && !b.build_id.is_empty()
        || a.fingerprint.is_some() && b.fingerprint.is_some();
    has_proof && same_build(a, b)
}

/// The images that have stripped functions, by base name; `None` where several builds have that
/// name.
fn builds_with_stripped_functions(profile: &Profile) -> FxHashMap<&[u8], Option<&Image>> {
    let Profile { images, functions, stripped, locations, .. } = profile;
    let mut has_stripped = images.map(|_| false);
    let mut is_used = images.map(|_| false);
    for location in locations.rows() {
        is_used[location.image] = true;
        has_stripped[location.image] |= match location.function {
            Some(id) => is_stripped(&functions[id], &images[location.image]),
            None => stripped.covering(location.image, location.offset).is_some(),
        };
    }
    let mut builds = FxHashMap::default();
    for (_, image) in images.iter().filter(|&(id, _)| has_stripped[id]) {
        builds.entry(image.path.base_name()).or_insert(Some(image));
    }
    for (_, image) in images.iter().filter(|&(id, _)| is_used[id]) {
        if let Some(build) = builds.get_mut(image.path.base_name()) {
            *build = build.filter(|build| is_proven_same(build, image));
        }
    }
    builds
}

/// Renames each `IMAGE+0xSTART` frame of folded stacks to the image's path, which is what the rest
/// of that image's unnamed code is called.
fn pool_bare_names(sides: &mut [&mut Profile; 2]) {
    let images = sides.iter().flat_map(|side| side.images.rows());
    let paths: FxHashMap<Name, Name> =
        images.map(|image| (image.path.base_name().into(), image.path.clone())).collect();
    for Profile { images, functions, .. } in sides.iter_mut().map(|side| &mut **side) {
        for function in functions.rows_mut() {
            if images[function.image].is_no_image()
                && let Some(image) = image_in(function.name.as_bytes()).map(Name::from)
            {
                function.name = paths.get(&image).cloned().unwrap_or(image);
            }
        }
    }
}
