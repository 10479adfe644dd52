//! What an image is called, and which of several recordings' images are the same.

use std::path::PathBuf;

use operf_profile::{FileIdentity, Image, ImageId, ImageKind, Name, Naming, Profile, Table};
use rustc_hash::FxHashMap;

/// Whether two images are the same build at the same path, as far as anything is known.
pub(crate) fn same_image(a: &Image, b: &Image) -> bool {
    let has_range = |image: &Image| matches!(image.kind, ImageKind::Anonymous { .. });
    a.path == b.path
        && (a.kind == b.kind || !(has_range(a) || has_range(b)))
        && same_build(&a.identity, &b.identity)
}

/// Compares by build id, or else by size and fingerprint or time. What either lacks counts as
/// equal.
pub(crate) fn same_build(a: &FileIdentity, b: &FileIdentity) -> bool {
    if !a.build_id.is_empty() && !b.build_id.is_empty() {
        return a.build_id == b.build_id;
    }
    let same_time = a.mtime.zip(b.mtime).is_none_or(|(a, b)| a == b);
    a.size.zip(b.size).is_none_or(|(a, b)| a == b)
        && a.fingerprint.zip(b.fingerprint).map_or(same_time, |(a, b)| a == b)
}

/// Makes every reference to one image use one id. The other rows stay, unused.
pub fn unify_images(profile: &mut Profile) {
    // An image with little identity matches any build. It comes last, so that it cannot join two.
    let mut order: Vec<(ImageId, &Image)> = profile.images.iter().collect();
    order.sort_by_key(|(_, image)| {
        (image.identity.build_id.is_empty(), image.identity == FileIdentity::default())
    });
    let mut unified: Table<ImageId, ImageId> = profile.images.iter().map(|(id, _)| id).collect();
    let mut distinct = FxHashMap::<_, Vec<ImageId>>::default();
    for (id, image) in order {
        let builds = distinct.entry(image.recorded_name()).or_default();
        match builds.iter().find(|&&other| same_image(&profile.images[other], image)) {
            Some(&other) => unified[id] = other,
            None => builds.push(id),
        }
    }
    // If any of the joined images holds bare offsets, the one that is kept must be named from its
    // file.
    for (id, &kept) in unified.iter() {
        if profile.images[id].naming == Naming::FromFile {
            profile.images[kept].naming = Naming::FromFile;
        }
    }
    let locations = profile.locations.rows_mut().iter_mut().map(|row| &mut row.image);
    let functions = profile.functions.rows_mut().iter_mut().map(|row| &mut row.image);
    let applications = profile.label_sets.rows_mut().iter_mut().map(|row| &mut row.application);
    for image in locations.chain(functions).chain(applications) {
        *image = unified[*image];
    }
    let stripped = std::mem::take(&mut profile.stripped);
    profile.stripped.extend(stripped.iter().map(|(image, bounds)| (unified[image], bounds)));
}

/// What a person calls an image: `kernel`, `jit`, or the base name of its file.
pub fn brief_image_name(image: &Image) -> String {
    match image.kind {
        ImageKind::Kernel => "kernel".into(),
        ImageKind::Anonymous { .. } => "jit".into(),
        // Every package has such a file, so it is known by its folder.
        ImageKind::Source if [&b"__init__.py"[..], b"index.js"].contains(&image.short_name()) => {
            let steps = Vec::from_iter(image.path.as_path().iter());
            Name::from(&*PathBuf::from_iter(&steps[steps.len().saturating_sub(2)..])).to_string()
        }
        _ => Name::printable(image.short_name()).into(),
    }
}
