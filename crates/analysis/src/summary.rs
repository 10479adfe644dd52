//! Samples by application and image.

use std::collections::BTreeMap;

use operf_profile::{ImageId, Name};

use crate::counts::{Counts, percent};
use crate::selection::Selection;

/// The samples of one image.
#[derive(Debug)]
pub struct ImageRow {
    /// The image.
    pub image: ImageId,
    /// The image's name as recorded.
    pub name: Name,
    /// The image's samples.
    pub counts: Counts,
}

/// The samples of one application.
#[derive(Debug)]
pub struct ApplicationRow {
    /// The application and all its samples.
    pub total: ImageRow,
    /// The images that its samples fell in.
    pub images: Vec<ImageRow>,
}

/// The applications whose first column reaches `threshold` percent, largest first.
pub fn summary(selection: &Selection, threshold: f64, reverse: bool) -> Vec<ApplicationRow> {
    let mut applications = BTreeMap::<ImageId, BTreeMap<ImageId, Counts>>::new();
    selection.layout().for_each_location(|column, application, location, tally| {
        let image = selection.profile().locations[location].image;
        let images =
            applications.entry(selection.layout().listed_under(application, image)).or_default();
        images.entry(image).or_default().add(column, tally);
    });
    let row = |(image, counts)| ImageRow {
        image,
        name: selection.profile().images[image].recorded_name(),
        counts,
    };
    let rank = |row: &ImageRow| {
        let weight = i128::from(row.counts.get(0).weight);
        if reverse { weight } else { -weight }
    };
    let mut rows = Vec::new();
    for (application, images) in applications {
        let total = row((application, Counts::sum(images.values())));
        if percent(total.counts.get(0), selection.totals().get(0)) >= threshold {
            let mut images: Vec<_> = images.into_iter().map(row).collect();
            images
                .sort_by_cached_key(|row| (rank(row), row.image != application, row.name.clone()));
            rows.push(ApplicationRow { total, images });
        }
    }
    rows.sort_by_cached_key(|row| (rank(&row.total), row.total.name.clone()));
    rows
}
